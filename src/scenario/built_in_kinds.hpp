#pragma once

#include <wits/scenario/scenario_kinds.hpp>

namespace wits {

AgentMaker read_vehicle(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_nav_agent(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_guard(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_scripted(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_fighter(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_traveller(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_villager(Archive& archive, const ScenarioSetup& setup);

void add_built_in_script_actions(Registry<ScriptReader>& script);

/// The keys that every kind which only walks has.
struct WalkerBody {
  float speed = 3;
  float radius = 0.4F;

  static WalkerBody read(Archive& archive);
  /// The world must have `Locomotion`.
  Result<void> give_to(EntityId entity, World& world) const;
};

/// A route is a list of places, or the name of one that the map has.
void read_route(Archive& archive, std::string_view key, const Level& level, Vector<Vec3>& route);

}  // namespace wits

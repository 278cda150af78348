#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <wits/core/detail/decider.hpp>
#include <wits/scenario/detail/referee.hpp>
#include <wits/scenario/scenario_kinds.hpp>

namespace wits::detail {

AgentMaker read_vehicle(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_nav_agent(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_guard(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_character(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_scripted(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_fighter(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_traveller(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_villager(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_creature(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_actor(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_soldier(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_intruder(Archive& archive, const ScenarioSetup& setup);

void add_soldier_script_actions(Registry<ScriptReader>& script);
void add_built_in_script_actions(Registry<ScriptReader>& script);
void add_crowd_script_actions(Registry<ScriptReader>& script);
void add_creature_script_actions(Registry<ScriptReader>& script);
/// For all that `kinds` holds so far.
void add_built_in_outcomes(ScenarioKinds& kinds);

/// Keys of the scenario itself.
Result<void> read_styles(const Value& tree, const ScenarioSetup& setup);
void read_links_and_zones(Archive& archive, const ScenarioSetup& setup);
/// `tree` is a species file, or the same within the scenario.
Result<void> read_species(const Value& tree, std::string_view file, const ScenarioSetup& setup);
void read_factions(Archive& archive, const ScenarioSetup& setup);
void read_spot(Archive& archive, const ScenarioSetup& setup);

inline void refuse_unless(Archive& archive, std::string_view key, const Result<void>& done) {
  if (!done) archive.refuse(done.error().code, key, done.error().message);
}

/// A refusal names the path.
inline Result<std::string> read_named_file(const FileResolver& read_file, const std::string& path) {
  if (!read_file) return Error(ErrorCode::io, "", "no file resolver was given, so it cannot be read");
  Result<std::string> bytes = read_file(path);
  if (bytes) return bytes;
  return Error(bytes.error().code, "", concat(path, ": ", bytes.error().cause));
}

/// The `agent` of a script line.
inline EntityId read_agent(Archive& archive) {
  EntityId agent;
  archive.field("agent", agent, limits::any.not_empty().required());
  return agent;
}

/// Adds the system, on the scenario's map, if need be.
CharacterSystem& characters_of(const ScenarioSetup& setup);
/// A faction that no file describes is hostile to every other.
void default_to_war(World& world, const Name& faction);

/// The keys that every kind which fights or can be hurt has.
struct Side {
  Name faction{};
  Toughness toughness{};

  /// Starts from the kind's defaults.
  void read(Archive& archive, const ScenarioSetup& setup);
  /// Tells the referee.
  void enrol(EntityId entity, World& world) const;
};

/// The kind "scripted", for those that are made of it.
AgentMaker read_steps(Archive& archive, const ScenarioSetup& setup, Side side);

/// The keys that every kind which only walks has.
struct WalkerBody {
  float speed = 3;
  float radius = 0.4F;

  static WalkerBody read(Archive& archive);
  /// The world must have `CrowdSystem`.
  Result<void> give_to(EntityId entity, World& world) const;
};

/// The item that the current string names; null, with a refusal, if there is none.
template <class T>
const T* read_named(Archive& archive, const Vector<Named<T>>& items, std::string_view what) {
  const Name& name = archive.source()->as_string();
  const std::uint32_t index = index_by_name(items, name);
  if (index != no_index) return &items[index].value;
  archive.refuse(ErrorCode::unknown_name, {}, unknown_among(items, name, what));
  return nullptr;
}

/// A route is a list of places, or the name of one that the map has.
void read_route(Archive& archive, std::string_view key, const Level& level, Vector<Vec3>& route);

}  // namespace wits::detail

#pragma once

#include <wits/scenario/scenario_kinds.hpp>

namespace wits {

AgentMaker read_vehicle(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_guard(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_scripted(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_fighter(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_traveller(Archive& archive, const ScenarioSetup& setup);
AgentMaker read_villager(Archive& archive, const ScenarioSetup& setup);

void add_built_in_script_actions(Registry<ScriptReader>& script);

/// A route is a list of places, or the name of one that the map has.
void read_route(Archive& archive, std::string_view key, const Level& level, Vector<Vec3>& route);

}  // namespace wits

#pragma once

// A line about an agent that has been removed does nothing.
#include <optional>
#include <string_view>
#include <wits/kits/combat/combat_system.hpp>
#include <wits/kits/soldiers/soldier_system.hpp>
#include <wits/nav/detail/mesh_level.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>
#include <wits/tactics/orders.hpp>

namespace wits::detail {

inline ScriptAction read_noise(Archive& archive, const ScenarioSetup& setup) {
  NoiseEvent noise;
  EntityId agent;
  archive.field("agent", agent);
  archive.field("position", noise.position, agent ? limits::coordinate : limits::coordinate.required());
  archive.field("loudness", noise.loudness, Limits::at_least(0));
  archive.field("range", noise.range, limits::distance);
  archive.field("kind", noise.kind, limits::name);
  const bool is_at_agent = archive.source("position") == nullptr;
  noise.source = agent;
  return
      [=, &world = setup.world, &perception = setup.world.add_system<PerceptionSystem>()]() -> Result<void> {
        if (agent && !world.entities().contains(agent)) return {};
        NoiseEvent made = noise;
        if (is_at_agent) made.position = world.entities()[agent].position;
        return perception.make_noise(made);
      };
}

inline ScriptAction read_teleport(Archive& archive, const ScenarioSetup& setup) {
  const EntityId agent = read_agent(archive);
  Vec3 position{};
  archive.field("position", position, limits::coordinate.required());
  return [=, &world = setup.world]() -> Result<void> {
    auto* crowd = world.find<CrowdSystem>();
    if (crowd != nullptr && crowd->find(agent) != nullptr) return crowd->teleport(agent, position);
    if (Vehicle* body = world.entities().find(agent)) body->position = position;
    return {};
  };
}

inline ScriptAction read_remove(Archive& archive, const ScenarioSetup& setup) {
  return [agent = read_agent(archive), &world = setup.world]() -> Result<void> {
    world.entities().remove(agent);
    return {};
  };
}

inline ScriptAction read_state(Archive& archive, const ScenarioSetup& setup) {
  const EntityId agent = read_agent(archive);
  Name state;
  archive.field("state", state, limits::name.required());
  auto* combat = setup.world.find<CombatSystem>();
  auto* brains = setup.world.find<BrainRegistry>();
  const StateMachine* machine = combat != nullptr ? combat->machine(agent) : nullptr;
  const bool is_guard = machine != nullptr;
  auto* troops = setup.world.find<SoldierSystem>();
  const bool is_soldier = troops != nullptr && troops->find(agent) != nullptr;
  if (is_soldier) machine = troops->machine(agent);
  if (machine == nullptr && brains != nullptr) machine = brains->find<StateMachine>(agent);
  archive.require(machine != nullptr, "agent", "has no state machine");
  if (machine != nullptr && index_by_name(machine->chart().states(), state) == no_index) {
    archive.refuse(ErrorCode::unknown_name, "state",
                   unknown_among(machine->chart().states(), state, "state"));
  }
  return [=, &world = setup.world]() -> Result<void> {
    if (!world.entities().contains(agent)) return {};
    const auto* characters = world.find<CharacterSystem>();
    if (characters != nullptr && !characters->is_alive(agent)) return {};
    if (is_guard) return combat->set_state(agent, state);
    if (is_soldier) return troops->set_state(agent, state);
    if (!brains->contains(agent)) return {};
    return brains->visit<StateMachine>(agent, [&](StateMachine& held, const TaskContext& context) {
      return held.change_to(state, context);
    });
  };
}

/// With no kind, it takes the standing order away.
inline ScriptAction read_order(Archive& archive, const ScenarioSetup& setup) {
  const EntityId agent = read_agent(archive);
  std::optional<Order> order;
  const bool says_more = archive.source()->members().size() > 3;
  if (says_more) order.emplace().fields(archive);
  archive.require(!order || order->target != agent, "target", "is the agent itself");
  return [=, &world = setup.world, &orders = setup.world.add_system<OrderSystem>()]() -> Result<void> {
    const auto is_gone = [&](EntityId entity) { return entity && !world.entities().contains(entity); };
    if (is_gone(agent) || (order && is_gone(order->target))) return {};
    if (order) return orders.accepts(agent, order->tier) ? orders.give(agent, *order) : Result<void>{};
    orders.cancel(agent);
    return {};
  };
}

inline ScriptAction read_message(Archive& archive, const ScenarioSetup& setup) {
  Message message{.receiver = read_agent(archive)};
  double delay = 0;
  archive.field("name", message.name, limits::name.required());
  archive.field("from", message.sender);
  archive.field("data", message.data);
  archive.field("delay", delay, Limits::between(0, 1e15));
  return [=, &world = setup.world] { return world.send(message, delay); };
}

inline Geometry geometry_of(const Level& level) {
  const KeptLevel* kept = level.map ? KeptLevel::of(*level.map) : nullptr;
  return kept != nullptr ? kept->geometry() : Geometry{};
}

inline std::string_view words_for(const Geometry& geometry) {
  return geometry.mesh ? "triangles" : geometry.grid ? "a grid" : "a finished map with no level in it";
}

inline ScriptAction read_level_change(Archive& archive, const ScenarioSetup& setup) {
  Name file;
  Value options;
  archive.field("file", file, limits::name.required());
  archive.field("options", options);
  const Shared<NavMap>& map = setup.level.map;
  archive.require(map != nullptr, "do", "the scenario has no \"map\" to change");
  if (!archive.ok() || !map || !setup.read_level) return {};
  const Geometry old = geometry_of(setup.level);
  archive.require(old.mesh || old.grid, "do",
                  "the map is a finished one, such as a saved navmesh, and has no level to change");
  if (!archive.ok()) return {};
  const Result<Level> level = setup.read_level(file, archive.source("options"));
  const Geometry next = level ? geometry_of(*level) : Geometry{};
  if (!level) archive.refuse(level.error().code, "file", level.error().message);
  archive.require(
      words_for(next) == words_for(old), "file",
      concat(quote(file), " is ", words_for(next), ", but the map was made from ", words_for(old)));
  // The level is state only while a system holds its map, which no agent may have asked for.
  auto& nav = setup.world.add_system<NavSystem>();
  if (nav.find_map("default") == nullptr) nav.set_map("default", map).value();
  return [map, next] {
    return next.mesh ? map->change_level(next.mesh->mesh, next.mesh->areas) : map->change_level(*next.grid);
  };
}

WITS_IMPL void add_built_in_script_actions(Registry<ScriptReader>& script) {
  script.add("noise", &read_noise).value();
  script.add("teleport", &read_teleport).value();
  script.add("remove", &read_remove).value();
  script.add("state", &read_state).value();
  script.add("order", &read_order).value();
  script.add("message", &read_message).value();
  script.add("level", &read_level_change).value();
}

}  // namespace wits::detail

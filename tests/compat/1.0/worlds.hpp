#pragma once

#include <wits/scenario.hpp>

#include "game.hpp"

/// `sight` is the line of `wits run --trace` for the tick at which the world was stored.
inline void expect_as_seen(const wits::World& world, const std::string& sight) {
  const wits::Value seen = wits::parse_json(stored(sight)).value();
  EXPECT(seen.find("tick")->to_uint64() == world.tick());
  EXPECT(!seen.find("agents")->elements().empty());
  for (const wits::Value& agent : seen.find("agents")->elements()) {
    const wits::EntityId id = world.entities().find_by_name(agent.find("id")->as_string());
    EXPECT(id);
    const wits::Vehicle& body = world.entities()[id];
    EXPECT(body.position == wits::from_json<wits::Vec3>(agent.find("position")->to_json()).value());
    EXPECT(body.velocity == wits::from_json<wits::Vec3>(agent.find("velocity")->to_json()).value());
    EXPECT(world.activity(id).empty() || world.activity(id) == agent.find("state")->as_string());
  }
}

inline void open_world(const std::string& name, const wits::LevelReader& read_level = {}) {
  const auto beside = [](std::string_view path) -> wits::Result<std::string> { return stored(path); };
  wits::Scenario scenario =
      wits::Scenario::read(stored(name + ".json"), {.read_file = beside, .read_level = read_level}).value();
  scenario.world().load(stored(name + ".save.json")).value();
  expect_as_seen(scenario.world(), name + ".seen.json");
  for (int tick = 0; tick < 20; ++tick) scenario.step().value();
}

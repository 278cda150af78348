#pragma once

#include <cli/read_file.hpp>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <wits/kits/soldiers.hpp>
#include <wits/scenario.hpp>

#include "tactics/house.hpp"

/// Fights between a squad that has cover and commands and an equal one that has neither.
namespace wits::test {

/// By faction, those who are alive and not out of the fight for good: a human crippled with no medkit left.
inline std::map<Name, int> survivors(Scenario& scenario) {
  std::map<Name, int> able;
  const SoldierSystem& troops = *scenario.world().find<SoldierSystem>();
  for (const EntityId agent : scenario.agents()) {
    const Name& faction = scenario.world().find<Relations>()->group(agent);
    const bool is_crippled =
        faction != "pack" && troops.actor(agent)->health < 0.2 && troops.find(agent)->inventory.medkits == 0;
    if (!troops.actor(agent)->is_dead() && !is_crippled) ++able[faction];
  }
  return able;
}

/// A field the size of squad.json's, with walls and crates strewn between the places where its squads start.
inline Shared<NavMap> strewn_field(std::uint64_t seed, double share_of_crates) {
  Random random = Random::mixed(seed, 0);
  test::Level level;
  level.floor({0, 0, 0}, {56, 0, 38});
  for (float x = 11; x < 44; x += 5) {
    for (float z = 9; z < 35; z += 5) {
      const Vec3 corner{x + static_cast<float>(random.below(3)), 0, z + static_cast<float>(random.below(2))};
      const auto length = static_cast<float>(2 + random.below(2));
      const float height = random.next() < share_of_crates ? 1 : 3;
      const Vec3 size = random.below(4) == 0 ? Vec3{2, height, 1} : Vec3{1, height, length};
      const bool is_at_goal = ground_distance(corner, {28, 0, 22}) < 4;
      if (random.below(3) != 0 && !is_at_goal) level.box(corner, corner + size);
    }
  }
  return storeys_of(level);
}

struct Duel {
  Name type = "human";   ///< of both squads
  Name trained = "red";  ///< the faction that has cover and commands
  Shared<NavMap> map{};  ///< in place of the file's, and then without the pack

  [[nodiscard]] Name untrained() const { return trained == "red" ? "blue" : "red"; }

  /// `path` is that of squad.json.
  [[nodiscard]] Scenario set_up(const std::string& path, std::uint64_t seed) const {
    Value file = parse_json(cli::read_file(path).value(), {.authored = true}).value();
    Value agents = Value::array();
    for (Value agent : file["agents"].elements()) {
      if (agent["faction"] == Value(untrained())) {
        agent.set("figures", Value::object({{"uses", Value::object({{"cover", false}})}}));
        agent.set("squad_options", Value::object({{"gives_orders", false}}));
      }
      if (agent["faction"] != "pack")
        agents.push_back(agent.set("type", type));
      else if (!map)
        agents.push_back(agent);
    }
    file.set("agents", agents).set("expect", Value::array());
    ScenarioOptions options{
        .file = path,
        .read_file = [](std::string_view name) { return cli::read_file(std::string(name)); },
        .seed = seed};
    if (map) {
      map->apply({});
      file.set("script", Value::array());
      options.read_level = [map = map](const LevelSource&) -> Result<wits::Level> {
        return wits::Level{map};
      };
    }
    return Scenario::read(file.to_json(), options).value();
  }

  /// Whether the trained squad is the only one of the two that can go on.
  bool is_won(Scenario& scenario) const {
    std::map<Name, int> able = survivors(scenario);
    while (able[trained] > 0 && able[untrained()] > 0 && scenario.world().tick() < scenario.ticks()) {
      scenario.step().value();
      able = survivors(scenario);
    }
    return able[trained] > 0 && able[untrained()] == 0;
  }
};

}  // namespace wits::test

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/scenario.hpp>

#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

Scenario shipped(const std::string& name) {
  const std::string path = source_folder() + "/examples/scenarios/" + name;
  const auto read = [](std::string_view file) -> Result<std::string> { return read_file(std::string(file)); };
  Result<Scenario> scenario = Scenario::read(read_file(path), {.file = path, .read_file = read});
  REQUIRE_OK(scenario);
  return *std::move(scenario);
}

Result<Scenario> with_agents(const std::string& agents) {
  return Scenario::read(R"({"schema": "wits-scenario", "version": 1, "dt": 0.05, "agents": [)" + agents +
                        "]}");
}

/// Returns the events of those ticks that have this name.
std::vector<Event> run(Scenario& scenario, std::uint64_t ticks, std::string_view name = {}) {
  std::vector<Event> events;
  for (std::uint64_t tick = 0; tick < ticks; ++tick) {
    scenario.step().value();
    for (const Event& event : scenario.world().events()) {
      if (event.name == name) events.push_back(event);
    }
  }
  return events;
}

}  // namespace

TEST_CASE("the arena and the town meet what they expect") {
  Scenario scenario = shipped(GENERATE("arena.json", "town.json"));
  run(scenario, scenario.ticks());
  REQUIRE_FALSE(scenario.expectations().empty());
  for (const ExpectationResult& result : scenario.expectations()) {
    INFO(result.description);
    CHECK(result.status == ExpectationStatus::met);
  }
}

TEST_CASE("the arena and the town resume bit for bit in a fresh world and rewind") {
  const std::string name = GENERATE("arena.json", "town.json");
  constexpr std::uint64_t span = 67;
  Scenario scenario = shipped(name);
  Checkpoint checkpoint;
  while (scenario.world().tick() < scenario.ticks()) {
    INFO(name << " from tick " << scenario.world().tick());
    Scenario resumed = shipped(name);
    REQUIRE_OK(resumed.world().load(scenario.world().save()));
    REQUIRE(resumed.world().hash() == scenario.world().hash());
    resumed.world().checkpoint(checkpoint);
    run(scenario, span);
    run(resumed, span);
    REQUIRE(resumed.world().hash() == scenario.world().hash());
    resumed.world().rewind(checkpoint);
    run(resumed, span);
    REQUIRE(resumed.world().hash() == scenario.world().hash());
    for (const EntityId agent : scenario.agents())
      REQUIRE(resumed.world().explain(agent) == scenario.world().explain(agent));
  }
}

TEST_CASE("a boss changes phase only as blows take its hit points") {
  const auto changes = [](const std::string& damage) {
    Scenario scenario = *with_agents(R"({"id": "hero", "kind": "fighter", "team": "heroes", "hit_points": 1e6,
        "speed": 6, "damage": )" + damage +
                                     R"(}, {"id": "boss", "kind": "fighter", "position": [3, 0, 0],
        "hit_points": 100, "boss": {"phases": [{"health_threshold": 1}, {"health_threshold": 0.5}]}})");
    return run(scenario, 400, "phase_changed");
  };
  CHECK(changes("0").empty());
  const std::vector<Event> events = changes("20");
  REQUIRE(events.size() == 1);
  CHECK(events[0].amount == Approx(0.4));
}

TEST_CASE("fighters that strike in the same step both fall") {
  Scenario scenario = *with_agents(R"({"id": "a", "kind": "fighter", "team": "a", "damage": 30},
      {"id": "b", "kind": "fighter", "position": [1, 0, 0], "damage": 30})");
  CHECK(run(scenario, 2, "died").size() == 2);
}

TEST_CASE("an encounter spawns its formation round the traveller but never in a safe place") {
  Scenario scenario = *with_agents(R"({"id": "wolf", "kind": "fighter", "count": 0, "team": ""},
      {"id": "ann", "kind": "traveller", "route": [[50, 0, 0]], "director": {"base_chance": 1},
       "safe": [{"position": [0, 0, 0], "radius": 10}],
       "encounters": {"entries": [{"id": "ring", "payload": "wolf", "formation": {"count": 4, "radius": 5}}]}})");
  const std::vector<Event> spawned = run(scenario, 200, "spawned");
  REQUIRE(spawned.size() == 4);
  const Vec3 center = (spawned[0].position + spawned[2].position) * 0.5F;
  CHECK(center == Near{{10.6F, 0, 0}, 0.6F});
  for (const Event& event : spawned) CHECK(distance(event.position, center) == Approx(5).margin(1e-3));
  CHECK(run(scenario, 150, "encounter_ended").size() == 1);
}

TEST_CASE("a villager with no slot says so once and stands") {
  Scenario scenario =
      *with_agents(R"({"id": "ann", "kind": "villager", "schedule": {"slot_selection": "state-aware",
      "entries": [{"id": "night", "start_minute": 0, "end_minute": 60, "map_id": "world", "position": [9, 0, 0]}]}})");
  CHECK(run(scenario, 20, "unscheduled").size() == 1);
  CHECK(scenario.state(scenario.agents()[0]) == "unscheduled");
}

TEST_CASE("bad keys of fighters and travellers and villagers are refused with their place") {
  const auto refused = [](const std::string& kind, const std::string& keys) {
    return refusal(with_agents(R"({"id": "a", "kind": ")" + kind + "\", " + keys + "}"));
  };
  CHECK(refused("fighter", R"("hit_point": 3)") == Has{"\"hit_points\""});
  CHECK(refused("fighter", R"("hit_points": 0)") == Has{"agents[0].hit_points"});
  CHECK(refused("fighter", R"("preset": "mele")") == Has{"agents[0].preset"});
  CHECK(refused("fighter", R"("preset": "melee", "tactics": {})") == Has{"only one of"});
  CHECK(refused("fighter", R"("tactics": {"attack_range": -1})") == Has{"agents[0].tactics.attack_range"});
  CHECK(refused("fighter", R"("boss": {"phases": []})") == Has{"agents[0].boss.phases"});
  CHECK(refused("fighter", R"("summons": {"fighter": "a"})") == Has{"only for a \"boss\""});
  CHECK(
      refused("fighter", R"("boss": {"phases": [{"health_threshold": 1}]}, "summons": {"fighter": "imp"})") ==
      Has{"agents[0].summons.fighter"});
  CHECK(refused("traveller", R"("speed": 1)") == Has{"encounters"});
  CHECK(refused("traveller", R"("encounters": {"entries": [{"id": "x", "payload": 3}]})") ==
        Has{"must name a fighter"});
  CHECK(refused("traveller", R"("encounters": {"entries": []}, "stride": 0)") == Has{"agents[0].stride"});
  CHECK(refused("villager", R"("speed": 1)") == Has{"schedule"});
  CHECK(refused("villager", R"("schedule": {"entries": []})") == Has{"home"});
}

TEST_CASE("a save that names an entry that is gone is refused and changes nothing") {
  Scenario saved = *with_agents(R"({"id": "orc", "kind": "fighter"})");
  Scenario other = *with_agents(R"({"id": "elf", "kind": "fighter", "preset": "pack"})");
  run(other, 5);
  const std::uint64_t before = other.world().hash();
  CHECK(refusal(other.world().load(saved.world().save())) == Has{"its agents have changed"});
  std::string renamed = other.world().save();
  const std::string_view entry = R"("entry":"elf")";
  renamed.replace(renamed.find(entry), entry.size(), R"("entry":"orc")");
  CHECK(refusal(other.world().load(renamed)) == Has{"fighters[0].entry"});
  CHECK(other.world().hash() == before);
}

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/encounters.hpp>

#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

const std::string yuka_snapshot =
    R"({"schema":"arcade-ai-yuka-encounters","version":1,"rngState":12345,"lastProbeStep":9,)"
    R"("lastEncounterStep":6,"misses":3,"history":["b","a","b"],"lastSpawnSteps":[["b",6],["c",1],["a",4]],)"
    R"("spawnCounts":[["wood","b",2],["wood","a",1],["cave","c",1]]})";

Value with(std::string_view changes) {
  Value snapshot = *parse_json(yuka_snapshot);
  const Value changed = *parse_json(changes);
  for (const auto& [key, value] : changed.members()) snapshot.set(key, value);
  return snapshot;
}

EncounterDirector eager_director(Random random, std::uint32_t history_size) {
  return *EncounterDirector::create(
      random, {.base_chance = 0.7, .min_steps_between_encounters = 0, .history_size = history_size});
}

}  // namespace

TEST_CASE("a snapshot in the shape of yuka-kit goes back out unchanged") {
  EncounterDirector director = eager_director({}, 3);
  REQUIRE_OK(director.restore(*validate_encounter_director_snapshot_json(yuka_snapshot)));
  CHECK(to_json(director.snapshot()) == yuka_snapshot);
  CHECK(to_json(director) == yuka_snapshot);
  CHECK(to_json(EncounterDirector::create(Random(5))->snapshot()) ==
        R"({"schema":"arcade-ai-yuka-encounters","version":1,"rngState":5,"lastProbeStep":-1,)"
        R"("lastEncounterStep":null,"misses":0,"history":[],"lastSpawnSteps":[],"spawnCounts":[]})");

  director.consider({.step = 10, .map_id = "wood", .danger = 9}, *EncounterTable::create({{.id = "c"}}))
      .value();
  const Value after = to_value(director);
  CHECK(after["lastSpawnSteps"].to_json() == R"([["b",6],["c",10],["a",4]])");
  CHECK(after["spawnCounts"].to_json() == R"([["wood","b",2],["wood","a",1],["wood","c",1],["cave","c",1]])");
}

TEST_CASE("a snapshot may lack its counts and may hold more history than is kept") {
  EncounterDirector director = eager_director({}, 1);
  REQUIRE_OK(load_json(director, yuka_snapshot));
  REQUIRE_OK(load_json(director, yuka_snapshot.substr(0, yuka_snapshot.find(",\"spawnCounts")) + "}"));
  CHECK(director.snapshot().spawn_counts.empty());
  CHECK(director.snapshot().history == Vector<Name>{"b"});
}

TEST_CASE("an impossible snapshot is refused with its path and changes nothing") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"schema":"other"})", "schema: expected"},
      {R"({"version":2})", "version"},
      {R"({"extra":0})", "unknown key"},
      {R"({"rngState":0})", "rngState"},
      {R"({"rngState":4294967296})", "rngState"},
      {R"({"lastProbeStep":-2})", "lastProbeStep"},
      {R"({"lastProbeStep":9007199254740992})", "lastProbeStep"},
      {R"({"lastProbeStep":9.5})", "lastProbeStep: must be a whole number"},
      {R"({"lastProbeStep":5,"misses":0})", "lastEncounterStep: must not be after"},
      {R"({"misses":4})", "misses: is more than"},
      {R"({"lastEncounterStep":null,"misses":11})", "misses: is more than"},
      {R"({"lastEncounterStep":null})", "history: must be empty"},
      {R"({"lastEncounterStep":null,"history":[]})", "lastSpawnSteps: must be empty"},
      {R"({"lastEncounterStep":null,"history":[],"lastSpawnSteps":[]})", "spawnCounts: must be empty"},
      {R"({"lastEncounterStep":5})", "the largest step must equal"},
      {R"({"lastSpawnSteps":[]})", "the largest step must equal"},
      {R"({"lastSpawnSteps":[["b",6],["b",1]]})", "lastSpawnSteps: element 1 repeats an earlier id"},
      {R"({"lastSpawnSteps":[["b",6],["a",6]]})", "lastSpawnSteps: element 1 repeats an earlier step"},
      {R"({"lastSpawnSteps":[["b"]]})", "lastSpawnSteps[0]: must have 2 elements"},
      {R"({"history":[""]})", "history[0]: must not be empty"},
      {R"({"history":["b","z"]})", "history: \"z\" is not in lastSpawnSteps"},
      {R"({"history":["a"]})", "history: \"a\" is first"},
      {R"({"history":["b","c","a"]})", "history: \"a\" does not fit"},
      {R"({"history":["b","b","b","a"]})", "history: \"a\" does not fit"},
      {R"({"history":["b","a","c","c","c"]})", "history: \"c\" does not fit"},
      {R"({"history":["b","c"]})", "history: \"a\" is left out"},
      {R"({"spawnCounts":[["m","a",0]]})", "spawnCounts[0][2]"},
      {R"({"spawnCounts":[["m","z",1]]})", "spawnCounts: \"z\" is not in lastSpawnSteps"},
      {R"({"spawnCounts":[["m","a",1],["m","a",1]]})", "repeats an earlier map and id"},
      {R"({"spawnCounts":[["m","c",2],["n","c",1]]})", "spawnCounts: \"c\" has more spawns"},
      {R"({"spawnCounts":[["m","b",5]]})", "spawnCounts: \"b\" has more spawns"},
      {R"({"spawnCounts":[["m","b",9007199254740991]]})", "spawnCounts: \"b\" has more spawns"},
  };
  EncounterDirector live = eager_director({}, 3);
  const std::string before = to_json(live);
  for (const auto& [changes, error] : cases) {
    CHECK(refusal(validate_encounter_director_snapshot(with(changes))) == Has{error});
    CHECK_FALSE(load_value(live, with(changes)));
    CHECK(to_json(live) == before);
  }
  REQUIRE_OK(validate_encounter_director_snapshot(with(R"({"spawnCounts":[["m","b",4]]})")));
  CHECK(refusal(live.restore({.misses = 1})) == Has{"misses"});
  CHECK(to_json(live) == before);
}

TEST_CASE("every snapshot written is accepted back and resumes the same draws") {
  const EncounterTable table = *EncounterTable::create(
      {{.id = "a", .weight = 9}, {.id = "b", .cooldown_steps = 4}, {.id = "c", .max_spawns_per_map = 2}});
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random = Random::mixed(seed, 0);
    const std::uint32_t history_size = random.below(8);
    EncounterDirector director = eager_director(Random::mixed(seed, 1), history_size);
    EncounterDirector resumed = eager_director({}, history_size);
    EncounterProbe probe;
    for (int turn = 0; turn < 50; ++turn) {
      REQUIRE_OK(load_json(resumed, to_json(director.snapshot())));
      REQUIRE(hash_of(resumed) == hash_of(director));
      probe.map_id = std::to_string(random.below(3));
      probe.safe = random.below(9) == 0;
      REQUIRE(to_json(*resumed.consider(probe, table)) == to_json(*director.consider(probe, table)));
      probe.step += random.below(3);
    }
  }
}

TEST_CASE("whatever snapshot is accepted runs on and stays acceptable") {
  const EncounterTable table = *EncounterTable::create({{.id = "0"}, {.id = "1"}, {.id = "2"}});
  Random random("snapshots");
  int accepted = 0;
  for (int trial = 0; trial < 6000; ++trial) {
    EncounterDirectorSnapshot snapshot{.last_probe_step = 6, .last_encounter_step = 6};
    snapshot.last_spawn_steps = {{"0", 6}, {"1", random.below(6)}, {"2", random.below(6)}};
    for (std::uint32_t left = random.below(6); left > 0; --left)
      snapshot.history.emplace_back(std::to_string(random.below(3)));
    for (const char* id : {"0", "1", "2"}) {
      if (const std::uint32_t count = random.below(4)) snapshot.spawn_counts.push_back({"m", id, count});
    }
    EncounterDirector director = eager_director(random, random.below(8));
    if (!director.restore(snapshot)) continue;
    ++accepted;
    for (int step = 7; step < 12; ++step) {
      director.consider({.step = step, .map_id = "m"}, table).value();
      REQUIRE_OK(validate(director));
    }
  }
  CHECK(accepted > 500);
  CHECK(accepted < 3000);
}

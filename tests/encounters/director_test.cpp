#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>
#include <wits/encounters.hpp>
#include <wits/world.hpp>

#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

constexpr EncounterDirectorOptions certain{
    .base_chance = 1, .min_steps_between_encounters = 0, .repeat_penalty = 1};

struct Journey {
  explicit Journey(Vector<EncounterEntry> entries, const EncounterDirectorOptions& options = certain,
                   Random random = Random("wits"))
      : table(*EncounterTable::create(std::move(entries))),
        director(*EncounterDirector::create(random, options)) {}

  /// The encounter's id, or the outcome if there is none.
  std::string at(std::int64_t step, EncounterProbe probe = {}) {
    probe.step = step;
    if (probe.map_id.empty()) probe.map_id = "forest";
    const EncounterDecision decision = *director.consider(probe, table);
    return decision.plan ? decision.plan->encounter_id.str() : to_value(decision.outcome).as_string().str();
  }

  EncounterTable table;
  EncounterDirector director;
};

}  // namespace

TEST_CASE("the gates shut in order and each but the first records the step") {
  Journey journey({{.id = "wolves"}}, {.base_chance = 1});
  CHECK(journey.at(0) == "wolves");
  const std::uint32_t draws = journey.director.snapshot().random.snapshot();
  CHECK(journey.at(0, {.safe = true}) == "duplicate-step");
  CHECK(journey.at(1, {.safe = true, .encounter_active = true}) == "safe");
  CHECK(journey.at(1) == "duplicate-step");
  CHECK(journey.at(2, {.danger = 0}) == "safe");
  CHECK(journey.at(3, {.encounter_active = true}) == "active-encounter");
  journey.table = {};
  CHECK(journey.at(4) == "cooldown");
  CHECK(journey.at(5) == "no-eligible-entry");
  CHECK(journey.at(2) == "duplicate-step");
  CHECK(journey.director.snapshot().last_probe_step == 5);
  CHECK(journey.director.snapshot().misses == 0);
  CHECK(journey.director.snapshot().random.snapshot() == draws);
}

TEST_CASE("each gate of an entry is named in the explanation") {
  Journey journey({{.id = "spent", .max_spawns_per_map = 1}});
  CHECK(journey.at(0) == "spent");
  journey.table = *EncounterTable::create({{.id = "resting"}});
  CHECK(journey.at(1) == "resting");
  int asked = 0;
  const auto never = [&](const EncounterProbe& probe) { return ++asked, probe.level != 5; };
  journey.table = *EncounterTable::create({
      {.id = "off", .weight = 0, .can_spawn = never},
      {.id = "hard", .min_level = 6},
      {.id = "easy", .max_level = 4},
      {.id = "elsewhere", .maps = {"cave"}},
      {.id = "spent", .max_spawns_per_map = 1},
      {.id = "stormy", .required_tags = {"night", "rain"}},
      {.id = "sunny", .forbidden_tags = {"night"}},
      {.id = "resting", .cooldown_steps = 2},
      {.id = "vetoed", .can_spawn = never},
      {.id = "owls", .min_level = 5, .max_level = 5, .maps = {"cave", "forest"}, .required_tags = {"night"}},
  });
  const EncounterProbe probe{.step = 2, .map_id = "forest", .level = 5, .tags = {"night"}};
  const std::uint64_t before = hash_of(journey.director);
  const EncounterReport report = *journey.director.explain(probe, journey.table);
  std::string reasons;
  for (const EncounterCandidate& candidate : report.candidates) {
    reasons += to_value(candidate.eligibility).as_string().str() + ":" + candidate.tag.str() + " ";
  }
  CHECK(reasons ==
        "no-weight: level: level: map: map-budget: missing-tag:rain forbidden-tag:night cooldown: can-spawn: "
        "eligible: ");
  CHECK(asked == 1);
  CHECK(hash_of(journey.director) == before);
  CHECK(to_json(*journey.director.consider(probe, journey.table)) == to_json(report.decision));
  const EncounterReport later = *journey.director.explain({.step = 3, .map_id = "cave"}, journey.table);
  CHECK(later.candidates[4].eligibility == EncounterEligibility::eligible);
  CHECK(later.candidates[7].eligibility == EncounterEligibility::eligible);
}

TEST_CASE("draws go to the roll and then each weighted entry and then the formation") {
  Journey journey({{.id = "wolves", .weight = 3, .formation = {.count = 4}, .payload = "pack"},
                   {.id = "off", .weight = -1},
                   {.id = "bandit"}},
                  certain, Random(1));
  const EncounterProbe probe{.step = 7, .map_id = "forest", .player_position = {1, 2, 3}};
  const EncounterReport report = *journey.director.explain(probe, journey.table);
  CHECK(*report.decision.roll == 270369 / 0x1p32);
  CHECK(*report.candidates[0].score == Approx(3 / -std::log(67634689 / 0x1p32)));
  CHECK_FALSE(report.candidates[1].score);
  CHECK(*report.candidates[2].score == Approx(1 / -std::log(2647435461 / 0x1p32)));
  CHECK(report.decision.plan->encounter_id == "bandit");
  CHECK(report.decision.plan->formation_seed == 307599695);

  const SpawnPlan plan =
      *journey.director.consider(probe, *EncounterTable::create({journey.table.entries()[0]}))->plan;
  CHECK(plan.step == 7);
  CHECK(plan.map_id == "forest");
  CHECK(plan.origin == Vec3{1, 2, 3});
  CHECK(plan.payload == "pack");
  CHECK(plan.formation_seed == 2647435461);
  CHECK(generate_formation(plan)->positions.size() == 4);
}

TEST_CASE("pity raises the chance with each lost roll and a spawn resets it") {
  Journey journey({{.id = "wolves"}}, {.min_steps_between_encounters = 0});
  int misses = 0;
  int spawns = 0;
  for (int step = 0; step < 300; ++step) {
    const EncounterDecision decision =
        *journey.director.consider({.step = step, .map_id = "forest", .danger = 0.5}, journey.table);
    REQUIRE(*decision.chance == Approx(0.08 * 0.5 * (1 + misses / 12.0)));
    REQUIRE(decision.plan.has_value() == (*decision.roll < *decision.chance));
    misses = decision.plan ? 0 : misses + 1;
    spawns += decision.plan ? 1 : 0;
  }
  CHECK(spawns > 10);
  CHECK(Journey({{.id = "wolves"}}, {.base_chance = -3}).at(0, {.danger = 1e308}) == "roll");
  Journey clamped({{.id = "wolves"}}, {.base_chance = 3});
  CHECK(clamped.director.consider({.map_id = "forest", .danger = 0.5}, clamped.table)->chance == 0.5);
}

TEST_CASE("a full repeat penalty bars an encounter until it leaves the history") {
  Journey journey(
      {{.id = "a"}, {.id = "b"}, {.id = "c"}},
      {.base_chance = 1, .min_steps_between_encounters = 0, .history_size = 2, .repeat_penalty = 0});
  std::vector<std::string> met;
  met.reserve(30);
  for (int step = 0; step < 30; ++step) met.push_back(journey.at(step));
  for (std::size_t at = 3; at < met.size(); ++at) CHECK((met[at] == met[at - 3] && met[at] != met[at - 1]));
  CHECK(journey.director.snapshot().history == Vector<Name>{met[29], met[28]});

  journey.table = *EncounterTable::create({{.id = met[29]}});
  CHECK(journey.at(30) == "no-eligible-entry");
  CHECK(journey.director.snapshot().misses == 0);
}

TEST_CASE("frequencies follow the weights and the repeat penalty") {
  constexpr int steps = 20000;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random = Random::mixed(seed, 0);
    Vector<EncounterEntry> entries;
    double total = 0;
    for (const char* id : {"a", "b", "c", "d", "e"}) {
      entries.push_back({.id = id, .weight = random.between(0.2, 9)});
      total += entries.back().weight;
    }
    Journey journey(entries, certain, random);
    std::map<std::string, int> met;
    for (int step = 0; step < steps; ++step) ++met[journey.at(step)];
    for (const EncounterEntry& entry : entries) {
      const double share = entry.weight / total;
      CHECK(met[entry.id.str()] == Approx(steps * share).margin(4 * std::sqrt(steps * share * (1 - share))));
    }
  }
  Journey pair({{.id = "a"}, {.id = "b"}},
               {.base_chance = 1, .min_steps_between_encounters = 0, .history_size = 1});
  int repeats = 0;
  std::string last;
  for (int step = 0; step < steps; ++step) {
    const std::string previous = std::exchange(last, pair.at(step));
    repeats += previous == last ? 1 : 0;
  }
  CHECK(repeats == Approx(steps * 0.2 / 1.2).margin(220));
}

TEST_CASE("at the record limit known encounters go on and new ones are refused", "[slow]") {
  EncounterDirectorSnapshot full{.last_probe_step = 99999, .last_encounter_step = 99999};
  const bool by_ids = GENERATE(true, false);
  for (std::int64_t index = 0; index < 100000; ++index) {
    if (by_ids) full.last_spawn_steps.push_back({std::to_string(index), index});
    if (!by_ids) full.spawn_counts.push_back({std::to_string(index), "0"});
  }
  if (!by_ids) full.last_spawn_steps = {{"0", 99999}};
  Journey journey({{.id = "0"}, {.id = "new", .min_level = 9}});
  REQUIRE_OK(journey.director.restore(full));
  const std::uint64_t before = hash_of(journey.director);
  const EncounterProbe probe{.step = 100000, .map_id = "elsewhere", .level = by_ids ? 9.0 : 1.0};
  CHECK(refusal(journey.director.consider(probe, journey.table)) ==
        Has{by_ids ? "limit of 100000 encounter ids" : "limit of 100000 map budgets"});
  CHECK(hash_of(journey.director) == before);
  CHECK(journey.at(100000, {.map_id = "7"}) == "0");
  REQUIRE_OK(validate(journey.director));
}

TEST_CASE("history never outgrows what a snapshot may hold") {
  Journey journey({{.id = "a"}},
                  {.base_chance = 1, .min_steps_between_encounters = 0, .history_size = 200000});
  REQUIRE_OK(journey.director.restore({.last_probe_step = 99999,
                                       .last_encounter_step = 99999,
                                       .history = Vector<Name>(100000, "a"),
                                       .last_spawn_steps = {{"a", 99999}}}));
  CHECK(journey.at(100000) == "a");
  CHECK(journey.director.snapshot().history.size() == 100000);
}

TEST_CASE("bad options and tables and probes are refused by name") {
  CHECK(refusal(EncounterDirector::create({}, {.pity_steps = 0})) == Has{"pity_steps"});
  CHECK(refusal(EncounterDirector::create({}, {.base_chance = std::nan("")})) == Has{"base_chance"});
  CHECK(refusal(EncounterTable::create({{.id = "a"}, {}})) == "entries[1].id: must not be empty");
  CHECK(refusal(EncounterTable::create({{.id = "a"}, {.id = "a"}})) ==
        "entries: element 1 repeats an earlier id");
  CHECK(refusal(EncounterTable::create({{.id = "a", .weight = std::numeric_limits<double>::infinity()}})) ==
        Has{"entries[0].weight"});
  CHECK(refusal(EncounterTable::create({{.id = "a", .min_level = 2, .max_level = 1}})) == Has{"max_level"});
  Journey journey({{.id = "a"}});
  const auto consider = [&](const EncounterProbe& probe) {
    return refusal(journey.director.consider(probe, journey.table));
  };
  CHECK(consider({.step = -1, .map_id = "m"}) == Has{"probe.step"});
  CHECK(consider({}) == "probe.map_id: must not be empty");
  CHECK(consider({.map_id = "m", .danger = std::nan("")}) == Has{"probe.danger"});
  CHECK(journey.director.snapshot().last_probe_step == -1);
}

TEST_CASE("a table is read from a file as people write it") {
  Result<EncounterTable> table = EncounterTable::read(
      "\xEF\xBB\xBF{\"entries\": [ // by night\r\n"
      R"({"id": "wolves", "weight": 3, "minLevel": 2.0, "maps": ["forest"], "max_spawns_per_map": 2,
          "formation": {"pattern": "wedge", "count": 3}, "payload": {"enemy": "wolf"}},
         {"id": "bandit"},]})");
  REQUIRE_OK(table);
  const EncounterEntry& wolves = table->entries()[0];
  CHECK(wolves.min_level == 2);
  CHECK(wolves.formation == SpawnFormation{.pattern = SpawnPattern::wedge, .count = 3});
  CHECK(wolves.payload["enemy"] == "wolf");
  CHECK(hash_of(*from_json<EncounterTable>(to_json(*table))) == hash_of(*table));
  CHECK(refusal(table->set_can_spawn("bandits", {})) == Has{"did you mean \"bandit\""});
  REQUIRE_OK(table->set_can_spawn("bandit", [](const EncounterProbe&) { return false; }));
  CHECK(EncounterDirector().consider({.map_id = "forest"}, *table)->outcome ==
        EncounterOutcome::no_eligible_entry);

  const auto read = [](const std::string& entry) {
    return refusal(EncounterTable::read("{\"entries\": [\n" + entry + "]}", "road.json"));
  };
  CHECK(read(R"({"id": "a", "wieght": 1})") == Has{"road.json:2:"});
  CHECK(read(R"({"id": "a", "wieght": 1})") == Has{"did you mean \"weight\""});
  CHECK(read(R"({"weight": 1})") == Has{"\"id\" is missing"});
  CHECK(read(R"({"id": "a", "maps": []})") == Has{"entries[0].maps: must not be empty"});
  CHECK(read(R"({"id": "a", "formation": {"pattern": "rnig"}})") == Has{"did you mean \"ring\""});
}

TEST_CASE("a warm director allocates nothing") {
  Journey journey(
      {{.id = "wolves with a rather long name", .payload = Value::object({{"count", 3}})}, {.id = "b"}});
  EncounterProbe probe{.map_id = "forest", .tags = {"night"}};
  Checkpoint checkpoint;
  const auto walk = [&] {
    for (int step = 0; step < 100; ++step, ++probe.step)
      journey.director.consider(probe, journey.table).value();
    checkpoint.capture(journey.director);
    checkpoint.restore(journey.director);
  };
  walk();
  walk();
  CHECK(count_allocations(walk) == 0);
}

TEST_CASE("a small seed rolls as yuka-kit's does, and one that a world derives rolls fairly") {
  const EncounterTable table = *EncounterTable::create({{.id = "wolves"}});
  const auto first = [&](Random random) {
    return *EncounterDirector::create(random)->consider({.map_id = "wood"}, table);
  };
  const EncounterDecision lucky = first(Random(1));
  CHECK(lucky.roll == 270369 / 4294967296.0);
  CHECK(lucky.plan->formation_seed == 2647435461U);

  int won = 0;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    const World world({.seed = seed % 100});
    won += first(world.random_for({static_cast<std::uint32_t>(seed / 100), 1}, "encounters")).plan ? 1 : 0;
  }
  CHECK((won > 20 && won < 60));  // 40 are expected, give or take 6
}

TEST_CASE("a table may give a formation's facing under yuka-kit's key") {
  const auto read = [](const std::string& keys) {
    return EncounterTable::read(R"({"entries": [{"id": "a", "formation": {)" + keys + "}}]}");
  };
  CHECK(read(R"("facingRadians": 1.5)")->entries()[0].formation.facing == 1.5);
  CHECK(refusal(read(R"("facingRadians": 1.5, "facing": 2)")) == Has{"unknown key \"facing\""});
}

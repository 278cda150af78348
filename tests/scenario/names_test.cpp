// Near misses of names, in the rule itself and in the calls of each kit.
#include <algorithm>
#include <cstdint>
#include <string>
#include <support/test.hpp>
#include <vector>
#include <wits/core/names.hpp>
#include <wits/crowd.hpp>
#include <wits/encounters.hpp>
#include <wits/kits/combat.hpp>
#include <wits/kits/creatures.hpp>
#include <wits/kits/soldiers.hpp>
#include <wits/routines.hpp>
#include <wits/world.hpp>

using namespace wits;
using namespace wits::test;

namespace {

Has slip_of(const std::string& given, const std::string& meant) {
  return {'"' + given + "\"; did you mean \"" + meant + '"'};
}

std::string word_of_few_letters(Random& random) {
  std::string word;
  for (std::uint32_t left = 3 + random.below(7); left > 0; --left) word += "abcdeS_1"[random.below(8)];
  return word;
}

}  // namespace

TEST_CASE("a near miss differs in case, in separators, or by a letter or two") {
  const auto [one, other] = GENERATE(table<std::string, std::string>({{"Watch", "watch"},
                                                                      {"dgo", "dog"},
                                                                      {"odg", "dog"},
                                                                      {"dogg", "dog"},
                                                                      {"dogs", "dog"},
                                                                      {"reed", "red"},
                                                                      {"wlf", "wolf"},
                                                                      {"bleu", "blue"},
                                                                      {"blie", "blue"},
                                                                      {"xatch", "watch"},
                                                                      {"theives", "thieves"},
                                                                      {"theivs", "thieves"},
                                                                      {"squad_1", "squad1"},
                                                                      {"sqaud2", "squad2"},
                                                                      {"rde-a", "red-a"},
                                                                      {"takeCovr", "take_cover"},
                                                                      {"watch ", "watch"},
                                                                      {"Стража", "стража"},
                                                                      {"стржаа", "стража"},
                                                                      {"Élite", "élite"},
                                                                      {"blodsuker", "bloodsucker"}}));
  CAPTURE(one, other);
  CHECK(is_near_miss(one, other));
  CHECK(is_near_miss(other, one));
}

TEST_CASE("siblings and everyday words are no near misses") {
  const std::vector<std::string> apart{
      "cat",      "rat",      "bat",      "dog",     "hog",      "cow",      "crow",       "ox",
      "fox",      "owl",      "fowl",     "bear",    "boar",     "hare",     "mare",       "goose",
      "moose",    "mouse",    "horse",    "horde",   "wolf",     "orc",      "orca",       "lizard",
      "wizard",   "squad",    "squad1",   "squad2",  "squad12",  "squad1-2", "red-a",      "red-b",
      "red",      "teamA",    "teamB",    "big_cat", "big_rat",  "north",    "south",      "northern",
      "southern", "east",     "west",     "traders", "raiders",  "rangers",  "dead",       "undead",
      "male",     "female",   "armed",    "unarmed", "interior", "exterior", "legion_vii", "legion_viii",
      "grass",    "glass",    "grain",    "cover",   "clover",   "shot",     "shout",      "кот",
      "кит",      "第一部隊", "第二部隊", ""};
  for (const std::string& one : apart) {
    for (const std::string& other : apart) {
      if (is_near_miss(one, other)) FAIL_CHECK(one << " and " << other);
    }
  }
}

TEST_CASE("among many names, a call finds exactly the near misses that comparing each would") {
  Random random(GENERATE(1U, 2U));
  World world;
  auto& relations = world.add_system<Relations>();
  const EntityId entity = world.entities().add({}).value();
  std::vector<std::string> defined;
  while (defined.size() < 150) {
    defined.push_back(word_of_few_letters(random));
    relations.define_group(defined.back(), {}).value();
  }
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string name = defined[random.below(150)];
    for (std::uint32_t edits = random.below(4); edits > 0; --edits)
      name.replace(random.below(static_cast<std::uint32_t>(name.size()) + 1), random.below(2),
                   random.below(2), "abcS"[random.below(4)]);
    const bool is_slip =
        std::ranges::count(defined, name) == 0 &&
        std::ranges::any_of(defined, [&](const std::string& known) { return is_near_miss(name, known); });
    CAPTURE(name);
    CHECK(!relations.set_group(entity, name) == is_slip);
    refused += is_slip ? 1 : 0;
  }
  CHECK(refused > 30);
}

TEST_CASE("the calls refuse a near miss of what is defined, and change nothing") {
  World world;
  auto& troops = world.add_system<SoldierSystem>();
  auto& ai = world.add_system<CreatureSystem>();
  Relations& relations = ai.relations();
  REQUIRE_OK(relations.define_group("watch", {.hostile_to = {"thieves"}}));
  const EntityId guard = troops.spawn({.faction = "watch", .squad = "gatehouse"}).value();
  const EntityId sheep = ai.spawn("sheep").value();
  const EntityId hero = world.entities().add({}).value();
  const std::string before = world.save();

  CHECK(refusal(troops.spawn({.faction = "Watch"})) == slip_of("Watch", "watch"));
  CHECK(refusal(troops.spawn({.squad = "gatehuose"})) == slip_of("gatehuose", "gatehouse"));
  CHECK(refusal(troops.spawn({.kind = "mutant", .creature = "snrok"})) == slip_of("snrok", "snork"));
  CHECK(refusal(troops.add_actor(hero, "theives")) == slip_of("theives", "thieves"));
  CHECK(refusal(relations.set_group(hero, "theives")) == slip_of("theives", "thieves"));
  CHECK(refusal(relations.set_group_attitude("watch", "Thieves", Attitude::friendly)) ==
        slip_of("Thieves", "thieves"));
  CHECK(refusal(relations.define_group("mob", {.fears = {"wacth"}})) == slip_of("wacth", "watch"));
  CHECK(refusal(relations.define_group("theives", {})) == slip_of("theives", "thieves"));
  CHECK(refusal(troops.define_roster({.factions = {{"mob", {.fears = {"wacth"}}}}})) ==
        slip_of("wacth", "watch"));
  CHECK(refusal(ai.add_place("watre", {})) == slip_of("watre", "water"));
  CHECK(refusal(ai.places().add({.kind = "Cover"})) == slip_of("Cover", "cover"));
  CHECK(refusal(ai.set_input(sheep, "hungre", 1)) == slip_of("hungre", "hunger"));
  CHECK(refusal(ai.declare_input("Hunger")) == slip_of("Hunger", "hunger"));
  CHECK(refusal(ai.define_species({.id = "shepe"})) == slip_of("shepe", "sheep"));
  CHECK(refusal(ai.define_species({.id = "yak", .eats = {"gras"}})) == slip_of("gras", "grass"));
  CHECK(refusal(ai.perception().make_noise({.kind = "gunfrie"})) == slip_of("gunfrie", "gunfire"));
  CHECK(refusal(ai.crowd().define_style("porter", {.profile = {.costs = {{"door", 2}}}})) ==
        slip_of("door", "Door"));
  soldiers::Kind kind;
  kind.armory.weapons.push_back({"rifel"});
  CHECK(refusal(troops.define_kind("gunner", kind)) == slip_of("rifel", "rifle"));
  CHECK(world.save() == before);

  kind = {.conditions = {.drives = {{"stamina"}}}};
  REQUIRE_OK(troops.define_kind("runner", kind));
  CHECK(refusal(troops.adjust_condition(guard, "stamnia", 1)) == slip_of("stamnia", "stamina"));
  BossBrainOptions boss{.phases = {{1, {{"sumon"}}}}};
  CHECK(refusal(BossBrain::create(boss)) == slip_of("sumon", "summon"));
  boss.names = {"sumon"};
  CHECK(refusal(BossBrain::create(boss)) == "accepted");
}

TEST_CASE("a definition is judged against the names in play, and no longer against what it replaces") {
  World world;
  auto& relations = world.add_system<Relations>();
  REQUIRE_OK(relations.define_group("watch", {.hostile_to = {"theives"}}));
  REQUIRE_OK(relations.define_group("watch", {.hostile_to = {"thieves"}}));
  const EntityId entity = world.entities().add({}).value();
  CHECK(refusal(relations.set_group(entity, "theives")) == slip_of("theives", "thieves"));
  REQUIRE_OK(relations.set_group(entity, "smugglers"));
  CHECK(refusal(relations.define_group("navy", {.hunts = {"smuglers"}})) == slip_of("smuglers", "smugglers"));
}

TEST_CASE("a declared name is taken, and is no part of the state") {
  World world;
  CHECK(refusal(declare_name(world, "")) == Has{"must not be empty"});
  auto& troops = world.add_system<SoldierSystem>();
  REQUIRE_OK(world.find<Relations>()->define_group("watch", {}));
  const std::uint64_t hash = world.hash();
  CHECK(refusal(declare_name(world, "")) == Has{"empty"});
  REQUIRE_OK(declare_name(world, "Watch"));
  CHECK(world.hash() == hash);
  CHECK(refusal(troops.spawn({.faction = "Watch"})) == "accepted");

  auto& perception = *world.find<PerceptionSystem>();
  const auto bang = [&] { perception.make_noise({.kind = "thunderclap"}).value(); };
  bang();
  world.step(0.1).value();
  bang();
  world.step(0.1).value();
  CHECK(count_allocations(bang) == 0);
}

TEST_CASE("labels set from C++, and schedules and encounter tables by themselves, are judged too") {
  World world;
  world.add_system<CrowdSystem>();
  auto& nav = world.add_system<NavSystem>();
  CHECK(refusal(nav.set_link({.id = "gate", .label = "door"})) ==
        Has{R"(unknown label "door"; did you mean "Door")"});
  CHECK(refusal(nav.set_zone({.id = "hall", .label = "Stiars"})) == Has{R"(did you mean "Stairs")"});
  CHECK(nav.links().all().empty());

  const std::string slots = R"("home": {"map_id": "village", "position": [0, 0, 0]}, "entries": [
    {"id": "work", "start_minute": 0, "end_minute": 9, "map_id": "vilage", "position": [1, 0, 0]}]})";
  CHECK(refusal(RoutineSchedule::read("{" + slots, "day.json")) ==
        Has{R"(unknown map "vilage"; did you mean "village")"});
  REQUIRE_OK(RoutineSchedule::read(R"({"names": ["vilage"], )" + slots));
  CHECK(refusal(EncounterTable::read(
            R"({"entries": [{"id": "a", "weight": 1, "maps": ["forest", "Forest"]}]})")) ==
        Has{R"(unknown map "Forest"; did you mean "forest")"});
}

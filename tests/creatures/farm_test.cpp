// examples/scenarios/farm.json, and the scenario kinds that it uses.
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <wits/scenario.hpp>

#include "paddock.hpp"

using namespace wits;
using namespace wits::test;

namespace {

Scenario load_farm() {
  const std::string path = source_folder() + "/examples/scenarios/farm.json";
  const auto read = [](std::string_view file) -> Result<std::string> { return read_file(std::string(file)); };
  return Scenario::read(read_file(path), {.file = path, .read_file = read}).value();
}

void run(Scenario& scenario, std::uint64_t ticks) {
  for (std::uint64_t tick = 0; tick < ticks; ++tick) scenario.step().value();
}

Result<Scenario> scenario_with(const std::string& keys) {
  return Scenario::read(R"({"schema": "wits-scenario", "version": 1, "dt": 0.05,)" + ("\n" + keys) + "}",
                        {.file = "s.json"});
}

/// The longest that one animal has gone without each thing, in seconds.
struct Welfare {
  struct Wait {
    double last = 0;
    double longest = 0;

    void note(double now, bool happens) {
      longest = math::larger(longest, now - last);
      if (happens) last = now;
    }
  };

  Wait meal;
  Wait drink;
  Wait headway;  ///< while it has somewhere to go
  Wait outing;   ///< 2 m from where it was
  Vec3 headway_from{};
  Vec3 outing_from{};
  int seconds_in_wall = 0;

  void note(Scenario& farm, CreatureSystem& ai, EntityId animal) {
    const double now = farm.world().now();
    const auto is_met = [&](std::string_view need) {
      return !ai.need(animal, need) || *ai.need(animal, need) < 0.3;
    };
    meal.note(now, is_met("hunger"));
    drink.note(now, is_met("thirst"));
    const Vec3 here = std::as_const(farm).world().entities()[animal].position;
    const bool makes_way =
        ai.crowd().status(animal) != TripStatus::under_way || distance(here, headway_from) > 0.5;
    headway.note(now, makes_way);
    if (makes_way) headway_from = here;
    outing.note(now, distance(here, outing_from) > 2);
    if (outing.last == now) outing_from = here;
    seconds_in_wall += farm.level().map->is_walkable(here) ? 0 : 1;
  }
};

}  // namespace

TEST_CASE("the farm meets what it expects, and resumes from a save bit for bit") {
  Scenario farm = load_farm();
  run(farm, 1500);
  auto& ai = *farm.world().find<CreatureSystem>();
  REQUIRE(ai.policy("horse")->is_trained());
  REQUIRE(ai.perception().trail(farm.world().entities().find_by_name("fox")).size() > 1);
  Scenario resumed = load_farm();
  CHECK(resumed.world().load(farm.world().save()).value().changed.empty());
  run(farm, 900);
  run(resumed, 900);
  CHECK(resumed.world().save() == farm.world().save());
  REQUIRE_FALSE(farm.expectations().empty());
  for (const ExpectationResult& expected : farm.expectations()) {
    CAPTURE(expected.description);
    CHECK(expected.status == ExpectationStatus::met);
  }
}

TEST_CASE("in an hour on the farm every animal is fed and watered, and none is stuck", "[slow]") {
  Scenario farm = load_farm();
  auto& ai = *farm.world().find<CreatureSystem>();
  std::map<EntityId, Welfare> welfare;
  for (int second = 0; second < 3600; ++second) {
    run(farm, 20);
    for (const EntityId animal : farm.agents()) welfare[animal].note(farm, ai, animal);
  }
  REQUIRE(welfare.size() == 36);
  for (const auto& [animal, waits] : welfare) {
    const std::string who = ai.describe(animal).value();
    CAPTURE(who);
    // From 0.3, hunger takes 168 s to reach 1, and thirst 252 s.
    CHECK(waits.meal.longest < 168);
    CHECK(waits.drink.longest < 252);
    CHECK(waits.headway.longest < 15);
    CHECK(waits.outing.longest < 180);
    CHECK(waits.seconds_in_wall == 0);
  }
}

TEST_CASE("a scenario gives its creatures species, feelings and orders, and has actors for them to notice") {
  Scenario scenario = scenario_with(R"("species": [{"id": "wolf", "runSpeed": 9}],
    "places": [{"kind": "water", "position": [100, 0, 0]}],
    "agents": [
      {"id": "wolf", "kind": "actor", "species": "wolf", "speed": 2, "steps": [{"do": "go_to", "target": [0, 0, 10]}]},
      {"id": "cow", "kind": "creature", "species": "cow", "position": [0, 0, 12], "moods": {"boldness": 0}},
      {"id": "pig", "kind": "creature", "species": "pig", "position": [104, 0, 0], "needs": {"thirst": 1}},
      {"id": "dog", "kind": "creature", "species": "dog", "position": [-50, 0, 0],
       "order": {"kind": "move_to", "position": [-55, 0, 0]}}],
    "expect": [{"agent": "cow", "event": "scared"}, {"agent": "pig", "state": "drink"},
               {"agent": "dog", "event": "arrived"}, {"agent": "wolf", "near": [0, 0, 10]}])")
                          .value();
  run(scenario, 200);
  for (const ExpectationResult& expected : scenario.expectations()) {
    CAPTURE(expected.description);
    CHECK(expected.status == ExpectationStatus::met);
  }
}

TEST_CASE("a scenario's mistakes about creatures are refused with their lines") {
  const std::string cow = R"("agents": [{"id": "a", "kind": "creature", "species": "cow")";
  CHECK(refusal(scenario_with(R"("species": {"id": "yak", "raduis": 1})")) ==
        Has{"s.json:2:36: unknown key \"raduis\""});
  CHECK(refusal(scenario_with(R"("species": "yak.json")")) == Has{"s.json:2:12: species: no file resolver"});
  CHECK(refusal(scenario_with(R"("agents": [{"id": "a", "kind": "creature", "species": "coww"}])")) ==
        Has{"s.json:2:55: agents[0].species: unknown species \"coww\"; did you mean \"cow\"?"});
  CHECK(refusal(scenario_with(cow + R"(, "needs": {"hungre": 1}}])")) == Has{"did you mean \"hunger\"?"});
  CHECK(refusal(scenario_with(cow + R"(, "moods": {"boldnes": 1}}])")) == Has{"did you mean \"boldness\"?"});
  CHECK(refusal(scenario_with(
            cow + R"(}], "script": [{"tick": 1, "do": "teach", "agent": "a", "action": "rset"}])")) ==
        Has{"script[0].action: unknown action \"rset\""});
  CHECK(refusal(scenario_with(
            cow + R"(}], "script": [{"tick": 1, "do": "order", "agent": "a", "kidn": "hold"}])")) ==
        Has{"the key \"kind\" is missing"});
}

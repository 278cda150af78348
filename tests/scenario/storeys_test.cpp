#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <wits/scenario.hpp>

#include "tactics/house.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// How often the event is raised in three seconds, by two agents in the house with these keys.
std::ptrdiff_t count_in_house(const View& view, const std::string& first, const std::string& second,
                              const Name& event) {
  const std::string text =
      R"({"schema": "wits-scenario", "version": 1, "dt": 0.05, "map": {"file": "house"}, "agents": [)"
      R"({"id": "first", "position": )" +
      to_json(view.from) + ", " + first + R"(}, {"id": "second", "position": )" + to_json(view.to) + ", " +
      second + "}]}";
  const auto read_file = [](std::string_view) -> Result<std::string> { return std::string(); };
  const auto read_level = [](const LevelSource&) -> Result<wits::Level> { return wits::Level{house()}; };
  Scenario scenario = Scenario::read(text, {.read_file = read_file, .read_level = read_level}).value();
  std::ptrdiff_t count = 0;
  for (int tick = 0; tick < 60; ++tick) {
    scenario.step().value();
    count += std::ranges::count(scenario.world().events(), event, &Event::name);
  }
  return count;
}

}  // namespace

TEST_CASE("fighters shoot, and the referee lets shots hurt, where a ray is clear") {
  for (const View& view : house_views) {
    INFO(view.what);
    CHECK(
        (count_in_house(
             view,
             R"("kind": "fighter", "speed": 0.01, "tactics": {"tactic": "ranged", "attack_range": 9, "preferred_range": 1})",
             R"("kind": "fighter", "team": "heroes", "speed": 0.01, "tactics": {"detection_range": 0})",
             "hit") > 0) == view.is_seen);
    CHECK((count_in_house(
               view,
               R"("kind": "soldier", "faction": "guards", "accuracy": 1, "wall_cover": null, "heading": )" +
                   to_json(on_ground(view.to - view.from)),
               R"("kind": "intruder", "faction": "thieves")", "hurt") > 0) == view.is_seen);
  }
}

TEST_CASE("a fighter's arm does not reach one whom it sees on another storey") {
  const View view{"up to the deck's edge", {18.6F, 0, 10}, {20.3F, 3, 10}, true};
  const std::string brute = R"("kind": "fighter", "speed": 0.01, "tactics": {"tactic": "melee"})";
  const std::string hero = brute + R"(, "team": "heroes")";
  CHECK(count_in_house(view, brute, hero, "spotted") > 0);
  CHECK(count_in_house(view, brute, hero, "hit") == 0);
}

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "tool.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string crowd_file(const std::string& name) { return source_folder() + "/tests/cli/crowds/" + name; }

/// Where each agent was after each tick of a scenario, and how often each event was raised.
struct Traced {
  Traced(const Tool& tool, const std::string& file, int ticks = 0) {
    std::vector<std::string> command{"run", file, "--trace", "trace", "--json"};
    if (ticks > 0) command.insert(command.end(), {"--ticks", std::to_string(ticks)});
    const Outcome outcome = tool.run(command);
    INFO(outcome.errors);
    REQUIRE(outcome.status == 0);
    events = outcome.json()["events"];
    std::istringstream lines(tool.read("trace"));
    for (std::string line; std::getline(lines, line);) {
      const Value tick = parse_json(line).value();
      for (const Value& agent : tick["agents"].elements()) {
        const Value& at = agent["position"];
        places[agent["id"].as_string().str()].emplace_back(at.elements()[0].as_number(), at[1].as_number(),
                                                           at[2].as_number());
      }
    }
  }

  [[nodiscard]] double count(std::string_view event) const {
    return events[event].is_null() ? 0 : events[event].as_number();
  }

  Value events;
  std::map<std::string, std::vector<Vec3>> places;
};

}  // namespace

TEST_CASE_METHOD(Tool, "everyone gets through corridors with bends and past those who stand in the way") {
  struct Case {
    const char* name;
    int seconds;
    int arrivals;
  };
  const Case each =
      GENERATE(Case{"bent-corridor-deadlock", 40, 4}, Case{"corridor-one-bend-stall", 45, 2},
               Case{"corridor-two-bends-livelock", 45, 2}, Case{"endless-pacing", 20, 2},
               Case{"idle-blocks-bend", 30, 1}, Case{"idle-heavy-by-door", 20, 2},
               Case{"jammed-door-never-reported", 40, 30}, Case{"route-orbits-blocked-waypoint", 20, 1},
               Case{"link-exit-through-body", 20, 1}, Case{"crowd-enters-keep-out", 40, 40});
  INFO(each.name);
  const Traced traced(*this, crowd_file(std::string(each.name) + ".json"), 20 * each.seconds);
  CHECK(traced.count("arrived") == each.arrivals);
  CHECK(traced.count("unreachable") == 0);
}

TEST_CASE_METHOD(Tool, "a crowd is not pushed into a keep-out zone") {
  float farthest = 0;
  for (const auto& [id, places] : Traced(*this, crowd_file("crowd-enters-keep-out.json")).places) {
    for (const Vec3 place : places)
      farthest = std::max(farthest, std::abs(place.x - 15) < 3 ? std::abs(place.z - 6) : 0);
  }
  CHECK(farthest > 1);
  CHECK(farthest < 1.8F);
}

TEST_CASE_METHOD(Tool, "a climber comes out beside one who stands at the top of the ladder") {
  const Traced traced(*this, crowd_file("link-exit-through-body.json"));
  float least = 100;
  for (const Vec3 place : traced.places.at("a"))
    least = std::min(least, distance(place, traced.places.at("p").front()));
  CHECK(least > 0.76F);
}

TEST_CASE_METHOD(Tool, "an obstacle that is put on an agent does not take it through a wall") {
  const std::vector<Vec3> places =
      Traced(*this, crowd_file("obstacle-pushes-through-wall.json")).places.at("a");
  CHECK(std::ranges::max(places, {}, [](Vec3 place) { return place.x; }).x < 9.61F);
  CHECK(std::abs(places.back().z - 5.5F) > 3.3F);
}

TEST_CASE_METHOD(Tool, "a goal that is sent on every tick neither starves the search nor is reached again") {
  const double sway = GENERATE(3.0, 0.0);
  Value scenario = parse_json(read_file(crowd_file("scenario-send-starves.json"))).value();
  write("scenario-send-starves.obj", read_file(crowd_file("scenario-send-starves.obj")));
  Value script = Value::array();
  for (int tick = 1; tick < 600; ++tick) {
    for (int agent = 0; agent < (sway > 0 ? 20 : 1); ++agent) {
      script.push_back(Value::object({{"tick", tick},
                                      {"do", "send"},
                                      {"agent", "c" + std::to_string(agent)},
                                      {"target", Vec3{6 + sway * std::sin(tick / 20.0), 0, 11}}}));
    }
  }
  write("s.json", to_json(scenario.set("script", script)));
  const Traced traced(*this, "s.json");
  const auto is_down = [](const auto& agent) { return agent.second.back().y < 0.5F; };
  CHECK(std::ranges::count_if(traced.places, is_down) == (sway > 0 ? 20 : 1));
  if (sway == 0) CHECK(traced.count("arrived") == 1);
}

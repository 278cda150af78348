#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <utility>
#include <vector>
#include <wits/actions.hpp>
#include <wits/scenario.hpp>

#include "tactics/house.hpp"

namespace wits::test {

/// An empty room with no wall round it, as the `map` of a scenario.
inline std::string room(std::size_t width, std::size_t depth) {
  return R"("map": {"rows": )" + to_json(std::vector<Name>(depth, std::string(width, '.'))) + "}";
}

/// A scenario that runs at 20 steps a second, with every event kept. The map file "house" is `house()`.
struct Play {
  struct Told {
    Event event;
    double time;
  };

  /// `keys` are those of a scenario, without its braces.
  static Result<Scenario> read(const std::string& keys, const ScenarioKinds* kinds = nullptr) {
    const auto read_file = [](std::string_view) -> Result<std::string> { return std::string(); };
    const auto read_level = [](const LevelSource&) -> Result<wits::Level> { return wits::Level{house()}; };
    return Scenario::read(
        R"({"schema": "wits-scenario", "version": 1, "dt": 0.05, "ticks": 100000, )" + keys + "}",
        {.read_file = read_file, .read_level = read_level, .kinds = kinds});
  }

  explicit Play(Result<Scenario> read) : scenario(std::move(checked(read))) {}
  explicit Play(const std::string& keys, const ScenarioKinds* kinds = nullptr) : Play(read(keys, kinds)) {}

  World& world() { return scenario.world(); }
  CharacterSystem& characters() { return *world().find<CharacterSystem>(); }
  EntityId id(std::string_view name) { return world().entities().find_by_name(name); }
  Vec3 at(std::string_view name) { return world().entities()[id(name)].position; }
  const Character& operator[](std::string_view name) { return *characters().find(id(name)); }
  Name state(std::string_view name) { return scenario.state(id(name)); }

  Play& run(double seconds) {
    for (const double end = world().now() + seconds; !time_reached(world().now(), end);) {
      scenario.step().value();
      for (const Event& event : world().events()) told.push_back({event, world().now()});
    }
    return *this;
  }
  template <class Holds>
  bool run_until(double seconds, Holds holds) {
    for (const double end = world().now() + seconds; !holds() && world().now() < end;) run(0.05);
    return holds();
  }

  /// An empty agent or detail is any.
  std::ptrdiff_t count(std::string_view event, std::string_view agent = {}, std::string_view detail = {}) {
    const EntityId who = agent.empty() ? EntityId{} : id(agent);
    return std::ranges::count_if(told, [&](const Told& one) {
      return one.event.name == event && (!who || one.event.agent == who) &&
             (detail.empty() || one.event.detail == detail);
    });
  }
  [[nodiscard]] std::size_t agents_that(std::string_view event, double since) const {
    std::set<EntityId> agents;
    for (const Told& one : told) {
      if (one.event.name == event && one.time > since) agents.insert(one.event.agent);
    }
    return agents.size();
  }

  Scenario scenario;
  std::vector<Told> told;

 private:
  static Scenario& checked(Result<Scenario>& read) {
    REQUIRE_OK(read);
    return *read;
  }
};

/// An agent's `brain`, from the root of a tree.
inline std::string tree(const std::string& root) {
  return R"("brain": {"schema": "wits-tree", "root": )" + root + "}";
}

/// A tree's node for a task with these parameters.
inline std::string task(const std::string& name, const std::string& parameters = {}) {
  return R"({"type": "task", "name": ")" + name + R"(", "parameters": {)" + parameters + "}}";
}

}  // namespace wits::test

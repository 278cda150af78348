#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>
#include <wits/grid.hpp>
#include <wits/kits/creatures.hpp>
#include <wits/world.hpp>

#include "support/test.hpp"

namespace wits::test {

/// A world of creatures that steps 30 times a second, and keeps its events.
struct Paddock {
  static constexpr double dt = 1.0 / 30;

  explicit Paddock(int seed = 1)
      : world({.seed = static_cast<std::uint64_t>(seed)}), ai(world.add_system<CreatureSystem>()) {}

  EntityId add(std::string_view species, float x, float z, double yaw = 0) {
    return ai.spawn(species, {.position = {x, 0, z}, .yaw = yaw}).value();
  }
  EntityId add_actor(std::string_view species, float x, float z) {
    return ai.spawn(species, {.position = {x, 0, z}, .is_actor = true}).value();
  }

  void step() {
    world.step(dt).value();
    events.insert(events.end(), world.events().begin(), world.events().end());
  }
  void run(double seconds, FunctionRef<void()> before_each = [] {}) {
    for (double left = seconds; left > dt / 2; left -= dt) {
      before_each();
      step();
    }
  }
  /// Moves an actor, as its game would.
  void walk(EntityId actor, Vec3 velocity) {
    ai.set_transform(actor, at(actor) + velocity * static_cast<float>(dt), velocity, yaw_of(velocity))
        .value();
  }

  [[nodiscard]] Vec3 at(EntityId entity) const { return world.entities()[entity].position; }
  [[nodiscard]] float apart(EntityId a, EntityId b) const { return ground_distance(at(a), at(b)); }
  [[nodiscard]] std::string doing(EntityId creature) const { return ai.find(creature)->action.str(); }
  [[nodiscard]] double need(EntityId creature, std::string_view name) const {
    return ai.need(creature, name).value();
  }
  [[nodiscard]] double input(EntityId creature, std::string_view name) const {
    return ai.input(creature, name).value();
  }

  /// A null `other` is any.
  [[nodiscard]] std::ptrdiff_t count(std::string_view name, EntityId agent, EntityId other = {}) const {
    return std::ranges::count_if(events, [&](const Event& event) {
      return event.name == name && event.agent == agent && (!other || event.other == other);
    });
  }

  void use_grid(const Vector<Name>& rows) { ai.crowd().set_map(share(Grid::from_rows(rows).value())); }

  World world;
  CreatureSystem& ai;
  std::vector<Event> events;
};

}  // namespace wits::test

#pragma once

#include <limits>
#include <string>
#include <wits/perception.hpp>
#include <wits/world.hpp>

#include "support/test.hpp"

namespace wits::test {

/// Looks in every step.
inline constexpr Senses keen{.sight = {.range = 10}, .rate = std::numeric_limits<double>::infinity()};

struct PerceptionScene {
  World world;
  PerceptionSystem& perception = world.add_system<PerceptionSystem>();

  EntityId add_guard(Vec3 position = {}, const Senses& senses = keen, const ObserverOptions& options = {}) {
    const EntityId guard = *world.entities().add({.position = position});
    perception.add_observer(guard, senses, options).value();
    return guard;
  }

  EntityId add_hero(Vec3 position, const PerceivableOptions& options = {}) {
    const EntityId hero = *world.entities().add({.position = position});
    perception.add_target(hero, options).value();
    return hero;
  }

  Vehicle& body(EntityId entity) { return world.entities()[entity]; }

  /// The step's events, such as "spotted:sight lost:wall ".
  std::string step(double dt = 1.0 / 60) {
    world.step(dt).value();
    std::string events;
    for (const Event& event : world.events()) events += event.name.str() + ":" + event.detail.str() + " ";
    return events;
  }
};

}  // namespace wits::test

#pragma once

#include <string>
#include <wits/goals.hpp>
#include <wits/kits/creatures.hpp>

#include "session.hpp"

// What the user can do to a world. Each is a call that a game would make.
namespace sandbox {

/// Null unless the entity is a creature with a mind of its own.
inline const wits::Creature* find_animal(const wits::World& world, EntityId entity) {
  const auto* creatures = world.find<wits::CreatureSystem>();
  const wits::Creature* creature = creatures != nullptr ? creatures->find(entity) : nullptr;
  return creature != nullptr && !creature->is_actor ? creature : nullptr;
}

inline Result<void> pause_brain(wits::World& world, EntityId agent, bool paused) {
  auto* brains = world.find<wits::BrainRegistry>();
  return brains != nullptr && brains->contains(agent) ? brains->set_paused(agent, paused) : Result<void>{};
}

/// An animal is given an order. Any other agent has its brain paused, and is walked there by the crowd.
inline Result<void> send(wits::World& world, EntityId agent, Vec3 goal) {
  if (find_animal(world, agent) != nullptr) {
    return world.find<wits::CreatureSystem>()->order(
        agent, {.kind = wits::OrderKind::move_to, .position = goal, .distance = 0.5F, .run = true});
  }
  WITS_TRY(pause_brain(world, agent, true));
  return world.find<wits::CrowdSystem>()->go_to(agent, goal);
}

/// Undoes `send`.
inline Result<void> release(wits::World& world, EntityId agent) {
  if (find_animal(world, agent) != nullptr) return world.find<wits::CreatureSystem>()->clear_order(agent);
  world.find<wits::CrowdSystem>()->let_go(agent);
  return pause_brain(world, agent, false);
}

inline Result<void> make_noise(wits::World& world, Vec3 position, float range) {
  return world.find<wits::PerceptionSystem>()->make_noise({.position = position, .range = range});
}

inline Result<void> teach(wits::World& world, EntityId animal, const wits::Name& action) {
  auto& creatures = *world.find<wits::CreatureSystem>();
  WITS_TRY(creatures.teach(animal, action));
  WITS_TRY(creatures.learn(find_animal(world, animal)->species));
  return {};
}

/// A solid zone, which walkers go round; a sphere, which steered vehicles avoid; or both.
struct Obstacle {
  wits::Name zone{};
  EntityId sphere{};
  Vec3 center{};

  explicit operator bool() const { return sphere || !zone.empty(); }
};

inline Obstacle obstacle_at(const wits::World& world, Vec3 point) {
  Obstacle found;
  world.find<wits::NavSystem>()->zones().for_each_at(point, [&](const wits::Zone& zone) {
    if (zone.kind == wits::ZoneKind::obstacle) found = {zone.id, zone.follows, zone.center};
  });
  // A scenario's `obstacles` are its only bodies that have no name.
  world.entities().for_each([&](EntityId id, const wits::Vehicle& body) {
    const Vec3 level{point.x, body.position.y, point.z};
    if (!found && body.name.empty() && wits::distance(level, body.position) <= body.bounding_radius)
      found = {{}, id, body.position};
  });
  return found;
}

inline Result<void> add_obstacle(wits::World& world, Vec3 center, float radius) {
  const Result<EntityId> sphere =
      world.entities().add({.position = center, .bounding_radius = radius, .active = false});
  WITS_TRY(sphere);
  WITS_TRY(world.find<wits::SteeringSystem>()->add_obstacle(*sphere));
  return world.find<wits::NavSystem>()->set_zone({.id = "obstacle-" + std::to_string(sphere->index),
                                                  .kind = wits::ZoneKind::obstacle,
                                                  .center = center,
                                                  .radius = radius,
                                                  .follows = *sphere});
}

inline Result<void> move_obstacle(wits::World& world, const Obstacle& obstacle, Vec3 center) {
  auto& nav = *world.find<wits::NavSystem>();
  wits::Zone zone =
      nav.zones().find(obstacle.zone) != nullptr ? *nav.zones().find(obstacle.zone) : wits::Zone{};
  if (wits::Vehicle* body = world.entities().find(obstacle.sphere)) body->position = center - zone.offset;
  zone.center = center;
  return zone.id.empty() ? Result<void>{} : nav.set_zone(zone);
}

inline Result<void> remove_obstacle(wits::World& world, const Obstacle& obstacle) {
  world.find<wits::NavSystem>()->remove_zone(obstacle.zone);
  const wits::Vehicle* body = world.entities().find(obstacle.sphere);
  if (body != nullptr && body->name.empty()) world.entities().remove(obstacle.sphere);
  return {};
}

}  // namespace sandbox

#pragma once

#include <initializer_list>
#include <utility>
#include <wits/steering.hpp>
#include <wits/world.hpp>

namespace wits::test {

struct Field {
  explicit Field(WorldOptions options = {}) : world(std::move(options)) {}

  EntityId add(const Vehicle& vehicle, std::initializer_list<Behavior> behaviors = {}) {
    const EntityId id = *world.entities().add(vehicle);
    steering.manage(id).value();
    for (const Behavior& behavior : behaviors) steering.add(id, behavior).value();
    return id;
  }
  void run(int steps, double dt = 0.05) {
    for (int step = 0; step < steps; ++step) world.step(dt).value();
  }
  Vehicle& operator[](EntityId id) { return world.entities()[id]; }

  World world;
  SteeringSystem& steering = world.add_system<SteeringSystem>();
};

/// Seeded vehicles, places and steps, over the ranges that games use.
struct Dice {
  bool chance(double share) { return random.between(0, 1) < share; }
  float between(double low, double high) { return static_cast<float>(random.between(low, high)); }
  /// Each order of magnitude is as likely.
  float scale(double low, double high) {
    return static_cast<float>(math::exp(random.between(math::log(low), math::log(high))));
  }
  Vec3 direction() { return unit(Vec3{between(-1, 1), between(-1, 1), between(-1, 1)}); }
  double step() { return 1.0 / scale(10, 240); }
  Vehicle vehicle() {
    Vehicle body{.mass = chance(0.3) ? 1 : scale(0.02, 100), .max_speed = scale(0.5, 100)};
    body.max_force = chance(0.1) ? math::infinity : body.mass * scale(0.5, 300);
    if (chance(0.4)) {
      body.position = direction();
      body.position *= scale(10, 1e6);
    }
    return body;
  }

  Random random;
};

/// No less than the gap between floats at a point, in metres.
inline float float_gap_at(Vec3 point) { return length(point) * 1.2e-7F; }

}  // namespace wits::test

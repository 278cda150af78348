#pragma once

#include <string_view>
#include <wits/steering/steering_context.hpp>

/// Behaviours that steer by the entities within the vehicle's `neighborhood_radius`. Alone, they give no
/// force.
namespace wits {

/// Moves away from neighbours, the nearest most. One on the very same spot has no effect.
struct Separation {
  static constexpr std::string_view kind = "separation";
  static constexpr bool thread_safe = true;
  static constexpr bool uses_neighbors = true;

  static Vec3 force(const SteeringContext& context) { return context.neighborhood().repulsion; }
};

/// Turns to the neighbours' mean heading.
struct Alignment {
  static constexpr std::string_view kind = "alignment";
  static constexpr bool thread_safe = true;
  static constexpr bool uses_neighbors = true;

  static Vec3 force(const SteeringContext& context) {
    const Neighborhood& others = context.neighborhood();
    return others.count > 0 ? others.mean_heading - context.vehicle().heading : Vec3{};
  }
};

/// Seeks the neighbours' mean position, with a force of length 1.
struct Cohesion {
  static constexpr std::string_view kind = "cohesion";
  static constexpr bool thread_safe = true;
  static constexpr bool uses_neighbors = true;

  static Vec3 force(const SteeringContext& context) {
    const Neighborhood& others = context.neighborhood();
    const Vehicle& self = context.vehicle();
    return others.count > 0 ? unit(others.to_center * self.max_speed - self.velocity) : Vec3{};
  }
};

}  // namespace wits

#pragma once

#include <string_view>
#include <wits/steering/forces.hpp>
#include <wits/steering/steering_context.hpp>

/// Behaviours that steer by the vehicle's `Path`.
namespace wits {

/// Seeks each waypoint in turn, and arrives at the last. With no waypoints, it brakes.
struct FollowPath {
  static constexpr std::string_view kind = "follow_path";
  static constexpr bool thread_safe = true;
  static constexpr bool directional = true;

  float next_waypoint_distance = 1;  ///< metres within which a waypoint counts as passed, 0 or more

  [[nodiscard]] Vec3 force(const SteeringContext& context) const {
    const Vehicle& self = context.vehicle();
    Path* path = context.path();
    if (path == nullptr || path->waypoints.empty()) return -self.velocity;
    if (distance(path->waypoints[path->index], self.position) < next_waypoint_distance) path->advance();
    const Vec3 waypoint = path->waypoints[path->index];
    return path->is_finished() ? arrive_force(self, waypoint, 3, 0) : seek_force(self, waypoint);
  }
  void fields(Archive& archive) {
    archive.field("next_waypoint_distance", next_waypoint_distance, limits::distance);
  }
};

/// Steers back when the vehicle is about to stray from the path.
struct OnPath {
  static constexpr std::string_view kind = "on_path";
  static constexpr bool thread_safe = true;
  static constexpr bool directional = true;

  float radius = 0.1F;          ///< metres that it may stray, 0 or more
  float prediction_factor = 1;  ///< seconds looked ahead, 0 to 1,000

  [[nodiscard]] Vec3 force(const SteeringContext& context) const {
    const Vehicle& self = context.vehicle();
    const Path* path = context.path();
    if (path == nullptr || path->waypoints.empty()) return {};
    const Vec3 ahead = self.position + self.velocity * prediction_factor;
    const Vec3 on_path = path->closest_point(ahead);
    return distance(ahead, on_path) > radius ? seek_force(self, on_path) : Vec3{};
  }
  void fields(Archive& archive) {
    archive.field("radius", radius, limits::distance);
    archive.field("prediction_factor", prediction_factor, Limits::between(0, 1e3));
  }
};

}  // namespace wits

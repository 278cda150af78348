#pragma once

#include <cstddef>
#include <optional>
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

  /// The last waypoint, once it is headed for. A loop that has nowhere else to go ends where it is.
  [[nodiscard]] std::optional<Destination> destination(const SteeringContext& context) const {
    const Path* path = context.path();
    if (path == nullptr || path->waypoints.empty()) return {};
    if (!path->is_finished() && path->waypoints.size() > 1 && !has_reached(context.vehicle(), *path))
      return {};
    return Destination{path->waypoints[path->index]};
  }
  [[nodiscard]] Vec3 force(const SteeringContext& context) const {
    const Vehicle& self = context.vehicle();
    Path* path = context.path();
    if (path == nullptr || path->waypoints.empty()) return -self.velocity;
    for (std::size_t left = path->waypoints.size(); left > 0; --left) {
      if (path->is_finished() || !has_reached(self, *path)) break;
      path->advance();
    }
    const std::optional<Destination> end = destination(context);
    return end ? arrive_force(self, end->point, end->deceleration, end->tolerance)
               : seek_force(self, path->waypoints[path->index]);
  }
  void fields(Archive& archive) {
    archive.field("next_waypoint_distance", next_waypoint_distance, limits::distance);
  }

 private:
  [[nodiscard]] bool has_reached(const Vehicle& self, const Path& path) const {
    return distance(path.waypoints[path.index], self.position) < next_waypoint_distance;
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

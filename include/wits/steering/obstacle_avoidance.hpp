#pragma once

#include <cmath>
#include <string_view>
#include <wits/steering/steering_context.hpp>

namespace wits {

/// Swerves and brakes for the first obstacle in the vehicle's way (see `SteeringSystem::add_obstacle`).
/// It is the same to either side, and passes one dead ahead on its own +x side.
struct ObstacleAvoidance {
  static constexpr std::string_view kind = "obstacle_avoidance";
  static constexpr bool thread_safe = true;

  float min_box_length = 4;     ///< metres looked ahead at rest, and twice that at top speed; above 0
  float braking_weight = 0.2F;  ///< 0 to 1,000

  [[nodiscard]] Vec3 force(const SteeringContext& context) const {
    const Vehicle& self = context.vehicle();
    const float speed_share = self.max_speed > 1e-6F ? length(self.velocity) / self.max_speed : 0;
    const float box_length = min_box_length * (1 + speed_share);
    const LocalFrame frame = local_frame(self.heading);

    Vec3 local_force{};
    EntityId first{};
    float first_hit = 0;
    context.visit_obstacles(box_length + self.bounding_radius, [&](EntityId id, Vec3 center, float radius) {
      const Vec3 local = frame.to_local(center - self.position);
      const float clearance = radius + self.bounding_radius;
      const float chord_squared = clearance * clearance - local.x * local.x - local.y * local.y;
      if (id == context.self() || local.z <= 0 || local.z >= box_length || chord_squared <= 0) return;
      const float half_chord = math::sqrt(chord_squared);
      const float hit = local.z >= half_chord ? local.z - half_chord : local.z + half_chord;
      if (first && (hit > first_hit || (hit == first_hit && first <= id))) return;
      first = id;
      first_hit = hit;
      const float swerve = (radius + std::abs(local.x)) * (2 - local.z / box_length);
      local_force = {local.x > 0 ? -swerve : swerve, 0, (radius - local.z) * braking_weight};
    });
    return frame.to_world(local_force);
  }

  void fields(Archive& archive) {
    archive.field("min_box_length", min_box_length, Limits::above(0, 1e6));
    archive.field("braking_weight", braking_weight, Limits::between(0, 1e3));
  }
};

}  // namespace wits

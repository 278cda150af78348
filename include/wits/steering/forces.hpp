#pragma once

#include <wits/core/vehicle.hpp>

/// The forces that the behaviours are made of, in newtons. They need no world.
namespace wits {

WITS_INLINE Vec3 seek_force(const Vehicle& vehicle, Vec3 target) {
  return unit(target - vehicle.position) * vehicle.max_speed - vehicle.velocity;
}

/// Zero beyond `panic_distance`. On the very spot, it flees along +z.
WITS_INLINE Vec3 flee_force(const Vehicle& vehicle, Vec3 threat, float panic_distance) {
  const Vec3 away = vehicle.position - threat;
  const float size_squared = length_squared(away);
  if (size_squared > panic_distance * panic_distance) return {};
  return (size_squared > 0 ? unit(away) : Vec3{0, 0, 1}) * vehicle.max_speed - vehicle.velocity;
}

/// Wants the speed that would cover the distance in `deceleration` seconds, and none within `tolerance`.
WITS_INLINE Vec3 arrive_force(const Vehicle& vehicle, Vec3 target, float deceleration, float tolerance) {
  const Vec3 offset = target - vehicle.position;
  const float size = length(offset);
  if (size <= tolerance) return -vehicle.velocity;
  return offset * (math::smaller(size / deceleration, vehicle.max_speed) / size) - vehicle.velocity;
}

/// Where `point` will be, moving with `mover`, when the vehicle could meet it. `factor` scales the time.
WITS_INLINE Vec3 predict_position(const Vehicle& vehicle, Vec3 point, const Vehicle& mover, float factor) {
  const float closing_speed = vehicle.max_speed + length(mover.velocity);
  if (closing_speed < 1e-12F) return point;
  return point + mover.velocity * (factor * distance(point, vehicle.position) / closing_speed);
}

}  // namespace wits

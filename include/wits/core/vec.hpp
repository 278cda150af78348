#pragma once

#include <cmath>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <wits/core/detail/glm_settings.hpp>
#include <wits/core/math.hpp>

namespace wits {

/// Metres, y up. These are glm's packed types, whatever alignment the game asks of `glm::vec3`.
using Vec3 = glm::vec<3, float, glm::packed_highp>;
using Vec2 = glm::vec<2, float, glm::packed_highp>;

/// No coordinate is farther than this from the origin, in metres, so squared distances stay finite.
inline constexpr float world_extent = 1e9F;

WITS_INLINE float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
WITS_INLINE Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
WITS_INLINE float length_squared(Vec3 v) { return dot(v, v); }
WITS_INLINE float length(Vec3 v) { return math::sqrt(dot(v, v)); }
WITS_INLINE float distance_squared(Vec3 a, Vec3 b) { return length_squared(a - b); }
WITS_INLINE float distance(Vec3 a, Vec3 b) { return length(a - b); }

/// Drops the height.
WITS_INLINE Vec3 on_ground(Vec3 v) { return {v.x, 0, v.z}; }
WITS_INLINE float ground_distance(Vec3 a, Vec3 b) { return length(on_ground(a - b)); }

/// Zero stays zero.
WITS_INLINE Vec3 unit(Vec3 v) {
  const float size = length(v);
  return size > 0 ? v * (1 / size) : Vec3{};
}

/// The same direction, no longer than `limit`.
WITS_INLINE Vec3 truncate(Vec3 v, float limit) {
  const float size_squared = length_squared(v);
  return size_squared > limit * limit ? v * (limit / math::sqrt(size_squared)) : v;
}

WITS_INLINE Vec3 closest_point_on_segment(Vec3 point, Vec3 from, Vec3 to) {
  const Vec3 along = to - from;
  const float size_squared = length_squared(along);
  if (size_squared == 0) return from;
  return from + along * math::clamp(dot(point - from, along) / size_squared, 0.0F, 1.0F);
}

inline bool is_finite(Vec3 v) { return math::is_finite(v.x) && math::is_finite(v.y) && math::is_finite(v.z); }

/// Whether every coordinate is a number within `world_extent`.
inline bool is_in_world(Vec3 v) {
  return is_finite(v) && std::abs(v.x) <= world_extent && std::abs(v.y) <= world_extent &&
         std::abs(v.z) <= world_extent;
}

/// Radians about y: 0 faces +z and π/2 faces +x.
inline double yaw_of(Vec3 direction) { return math::atan2(direction.x, direction.z); }
inline Vec3 direction_of_yaw(double yaw) {
  return {static_cast<float>(math::sin(yaw)), 0, static_cast<float>(math::cos(yaw))};
}

/// The axes of something that faces along a unit heading.
struct LocalFrame {
  Vec3 side{};  ///< +x when facing +z
  Vec3 up{};
  Vec3 forward{};

  [[nodiscard]] WITS_INLINE Vec3 to_world(Vec3 local) const {
    return side * local.x + up * local.y + forward * local.z;
  }
  [[nodiscard]] WITS_INLINE Vec3 to_local(Vec3 world) const {
    return {dot(world, side), dot(world, up), dot(world, forward)};
  }
};

WITS_INLINE LocalFrame local_frame(Vec3 heading) {
  Vec3 side = unit(Vec3{heading.z, 0, -heading.x});
  if (length_squared(side) == 0) side = {1, 0, 0};
  return {side, cross(heading, side), heading};
}

/// Turns a unit heading the short way towards a direction of any length, by at most `max_angle`
/// radians. A zero direction leaves it alone; an about-turn goes round by the heading's side.
Vec3 turn_towards(Vec3 heading, Vec3 direction, double max_angle);

/// Radians in [0, π] between two directions of any length; 0 if either is zero.
double angle_between(Vec3 a, Vec3 b);

}  // namespace wits

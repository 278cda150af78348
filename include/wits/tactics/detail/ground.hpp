#pragma once

#include <optional>
#include <wits/nav/map.hpp>

namespace wits::detail {

/// Where a disc ends that walks straight to a point seen from above, on any slope; none if it is stopped.
inline std::optional<Vec3> walk_straight(const NavMap& map, Vec3 from, Vec3 to, float radius) {
  const NavHit hit = map.clear_line(from, to, radius);
  return hit.fraction >= 1 ? std::optional(hit.point) : std::nullopt;
}

inline bool stops_feet(const NavMap& map, Vec3 from, Vec3 to) { return !walk_straight(map, from, to, 0); }

/// The point, put on its floor if it has one.
inline Vec3 on_floor(const NavMap* map, Vec3 point) {
  if (map != nullptr) point.y = map->height(point).value_or(point.y);
  return point;
}

inline Vec3 within_world(Vec3 point) {
  for (int axis = 0; axis < 3; ++axis) point[axis] = math::clamp(point[axis], -world_extent, world_extent);
  return point;
}

}  // namespace wits::detail

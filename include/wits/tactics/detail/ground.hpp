#pragma once

#include <optional>
#include <wits/nav/map.hpp>

namespace wits::detail {

inline bool stops_feet(const NavMap& map, Vec3 from, Vec3 to) { return !map.walk_straight(from, to); }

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

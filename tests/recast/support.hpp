#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <wits/adapters/recast.hpp>

#include "nav/support.hpp"

namespace wits::test {

inline void add_floor(TriangleMesh& level, Vec2 low, Vec2 high, float y = 0) {
  const auto first = static_cast<std::uint32_t>(level.vertices.size());
  for (const Vec2 corner : {low, Vec2{low.x, high.y}, high, Vec2{high.x, low.y}})
    level.vertices.emplace_back(corner.x, y, corner.y);
  level.triangles.push_back({first, first + 1, first + 2});
  level.triangles.push_back({first, first + 2, first + 3});
}

/// A slab too low to walk under and too high to step on.
inline void add_wall(TriangleMesh& level, Vec2 low, Vec2 high) { add_floor(level, low, high, 1); }

inline TriangleMesh floor_of(float width, float depth) {
  TriangleMesh level;
  add_floor(level, {0, 0}, {width, depth});
  return level;
}

/// In tiles of 4 m.
inline Shared<NavMesh> baked(const TriangleMesh& level, NavMeshOptions options = {}) {
  options.tile_cells = 20;
  return bake_navmesh(level, options).value();
}

inline bool reaches(const NavMap& map, Vec3 start, Vec3 goal) {
  const NavPath path = map.find_path(start, goal);
  return path.status == PathStatus::found && std::abs(path.points.back().position.y - goal.y) < 0.5F;
}

inline bool legs_are_clear(const NavMap& map, const NavPath& path, float radius = 0) {
  for (std::size_t leg = 1; leg < path.points.size(); ++leg) {
    const RoutePoint& end = path.points[leg];
    if (!end.ends_link() && !map.is_clear(path.points[leg - 1].position, end.position, radius)) return false;
  }
  return true;
}

/// The least distance, seen from above, from the path to a rectangle.
inline float gap_to(const NavPath& path, Vec2 low, Vec2 high) {
  float least = math::infinity;
  for_each_step(path.points, [&](Vec3 place) {
    const Vec3 nearest{math::clamp(place.x, low.x, high.x), 0, math::clamp(place.z, low.y, high.y)};
    least = math::smaller(least, ground_distance(place, nearest));
  });
  return least;
}

}  // namespace wits::test

#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "support.hpp"

namespace wits::test {

/// A level of boxes and loose triangles, as a mesh and as a physics engine would answer for it.
struct Level {
  TriangleMesh mesh;
  Vector<NavBounds> boxes;

  /// Corners anticlockwise from the front.
  Level& quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), {a, b, c, d});
    mesh.triangles.push_back({first, first + 1, first + 2});
    mesh.triangles.push_back({first, first + 2, first + 3});
    return *this;
  }

  /// Level at `low.y` along its low x edge, and at `high.y` along the other.
  Level& floor(Vec3 low, Vec3 high) {
    return quad(low, {low.x, low.y, high.z}, high, {high.x, high.y, low.z});
  }

  Level& box(Vec3 low, Vec3 high) {
    boxes.push_back({low, high});
    for (int axis = 0; axis < 3; ++axis) {
      Vec3 u{};
      Vec3 v{};
      u[(axis + 1) % 3] = (high - low)[(axis + 1) % 3];
      v[(axis + 2) % 3] = (high - low)[(axis + 2) % 3];
      quad(low, low + v, low + u + v, low + u).quad(high, high - u, high - u - v, high - v);
    }
    return *this;
  }

  /// The collider is the triangle's number over 2, which is the quad's.
  [[nodiscard]] std::optional<LevelHit> raycast(Vec3 origin, Vec3 direction, float reach) const {
    for (const NavBounds& solid : boxes) {
      if (solid.covers(origin) && origin.y > solid.low.y && origin.y < solid.high.y)
        return LevelHit{0, -direction, UINT64_MAX};
    }
    std::optional<LevelHit> first;
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
      const Vec3 a = mesh.vertices[mesh.triangles[index][0]];
      const Vec3 u = mesh.vertices[mesh.triangles[index][1]] - a;
      const Vec3 v = mesh.vertices[mesh.triangles[index][2]] - a;
      const float facing = -dot(direction, cross(u, v));
      if (std::abs(facing) < 1e-9F) continue;
      const Vec3 turn = cross(origin - a, direction);
      const float along_u = dot(v, turn) / facing;
      const float along_v = -dot(u, turn) / facing;
      const float way = dot(origin - a, cross(u, v)) / facing;
      if (along_u < -1e-4F || along_v < -1e-4F || along_u + along_v > 1.0001F || way < 0 || way > reach)
        continue;
      reach = way;
      first = {way, cross(u, v) * (facing > 0 ? 1.0F : -1.0F), index / 2};
    }
    return first;
  }

  [[nodiscard]] LevelRays rays() const {
    return {.raycast = [this](Vec3 origin, Vec3 direction, float reach) {
      return raycast(origin, direction, reach);
    }};
  }

  /// The triangles that come near a box, seen from above.
  [[nodiscard]] Level within(const NavBounds& area) const {
    Level part;
    for (const auto& corners : mesh.triangles) {
      NavBounds extent{mesh.vertices[corners[0]], mesh.vertices[corners[0]]};
      for (const std::uint32_t corner : corners) extent.include(mesh.vertices[corner]);
      if (!extent.overlaps(area)) continue;
      const auto first = static_cast<std::uint32_t>(part.mesh.vertices.size());
      for (const std::uint32_t corner : corners) part.mesh.vertices.push_back(mesh.vertices[corner]);
      part.mesh.triangles.push_back({first, first + 1, first + 2});
    }
    return part;
  }

  /// Judges a route by the triangles alone: nothing may cross its legs from the knees to the head, and
  /// there must be ground within `step` of its feet all the way.
  [[nodiscard]] std::string fault_in(const Vector<RoutePoint>& points, float step, float head) const {
    for (std::size_t leg = 1; leg < points.size(); ++leg) {
      if (points[leg].ends_link()) continue;
      const Vec3 from = points[leg - 1].position;
      const Vec3 to = points[leg].position;
      NavBounds area{from, from};
      area.include(to);
      const Level nearby = within(area);
      for (const float lift : {step, (step + head) / 2, head}) {
        if (nearby.raycast(from + Vec3{0, lift, 0}, unit(to - from), distance(from, to)))
          return "a wall between " + to_json(from) + " and " + to_json(to);
      }
      const int samples = 1 + static_cast<int>(distance(from, to) / 0.15F);
      for (int sample = 0; sample <= samples; ++sample) {
        const Vec3 feet = from + (to - from) * (static_cast<float>(sample) / static_cast<float>(samples));
        if (!nearby.raycast(feet + Vec3{0, step, 0}, {0, -1, 0}, 2 * step))
          return "no ground at " + to_json(feet);
      }
    }
    return "none";
  }
};

}  // namespace wits::test

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <wits/core/archive.hpp>
#include <wits/nav/triangle_mesh.hpp>

namespace wits {

/// Where a ray or a ball meets a surface.
struct RayHit {
  float distance = 0;  ///< metres from the start: how far the ray or the ball's centre went
  Vec3 point{};        ///< on the surface
  Vec3 normal{};       ///< a unit vector out of the surface, on the side that was met; zero if not known

  friend bool operator==(const RayHit&, const RayHit&) = default;

  void fields(Archive& archive) {
    archive.field("distance", distance);
    archive.field("point", point);
    archive.field("normal", normal);
  }
};

namespace detail {
class MeshLevel;
struct BoxTree;
}  // namespace detail

/// Answers rays, moving balls and nearest points against triangles, whichever way they face. Each answer is
/// that of testing every triangle, with the same bits everywhere. Queries are thread-safe and allocate
/// nothing, and copies share their memory. A position that is NaN or beyond the world meets nothing.
class TriangleTree {
 public:
  /// No triangles.
  TriangleTree() = default;
  /// Copies the triangles. Refuses a vertex that is not in the world, and a corner with no such vertex.
  static Result<TriangleTree> create(const TriangleMesh& mesh);

  /// Whether no triangle lies between two points; the same in both directions. No ray slips between
  /// triangles that share an edge. An end that is on a surface is not hidden by it, except that one on a
  /// floor is hidden from below.
  [[nodiscard]] bool is_visible(Vec3 from, Vec3 to) const;
  /// The first thing that makes `is_visible` false.
  [[nodiscard]] std::optional<RayHit> cast_ray(Vec3 from, Vec3 to) const;
  /// Where a ball of `radius` metres, above 0, first touches a triangle as its centre moves. One that starts
  /// too near a triangle is stopped at once, unless it is getting no nearer to it.
  [[nodiscard]] std::optional<RayHit> cast_ball(Vec3 from, Vec3 to, float radius) const;
  /// The nearest point of any triangle within `max_distance` metres. Its normal points at `point`.
  [[nodiscard]] std::optional<RayHit> nearest(Vec3 point, float max_distance = math::infinity) const;

 private:
  friend class detail::MeshLevel;

  /// The triangles that it was created with, less those at these indices, and with those of a valid mesh.
  [[nodiscard]] TriangleTree changed(std::span<const std::uint32_t> removed, const TriangleMesh& added) const;
  template <class Visit>
  void for_each_near(Vec3 from, Vec3 to, const float& radius, const float& reach, Visit visit) const;

  Shared<const detail::BoxTree> first_;
  Shared<const Vector<bool>> is_removed_;
  Shared<const detail::BoxTree> added_;
};

}  // namespace wits

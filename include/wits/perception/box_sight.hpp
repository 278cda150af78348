#pragma once

#include <span>
#include <wits/core/archive.hpp>

namespace wits {

/// An axis-aligned rectangle, in any one unit.
struct Aabb2D {
  Vec2 center{};
  Vec2 size{};  ///< full width and height, 0 to 10⁹

  void fields(Archive& archive) {
    archive.field("center", center, limits::coordinate);
    archive.field("size", size, limits::distance);
  }
};

/// A box, grown by `padding` on each side, blocks only if the line enters it between 1% and 99% of the
/// way. So one that holds `from`, or that `to` just touches, does not. An end that is not finite sees
/// nothing. Asserts that `padding` is 0 to 10⁹.
bool has_aabb_line_of_sight_2d(Vec2 from, Vec2 to, std::span<const Aabb2D> obstacles, float padding = 0);

struct ProjectileClearanceOptions {
  float radius = 0;         ///< of the projectile, 0 to 10⁹
  float muzzle_offset = 0;  ///< how far along the line it appears, 0 to 10⁹
  float target_radius = 0;  ///< it stops on touching a target of this size, 0 to 10⁹

  void fields(Archive& archive) {
    archive.field("radius", radius, limits::distance);
    archive.field("muzzle_offset", muzzle_offset, limits::distance);
    archive.field("target_radius", target_radius, limits::distance);
  }
};

/// Whether the projectile touches no box from muzzle to impact. One that appears inside a box is blocked,
/// and so is one with an end that is not finite. Asserts that the options are valid.
bool has_aabb_projectile_clearance_2d(Vec2 from, Vec2 to, std::span<const Aabb2D> obstacles,
                                      const ProjectileClearanceOptions& options = {});

}  // namespace wits

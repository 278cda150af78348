#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <wits/core/serialize.hpp>
#include <wits/perception/box_sight.hpp>

namespace wits {
namespace detail {

/// The first t in [begin, end] at which `from + t * (to - from)` is in or on the padded box.
inline std::optional<double> entry(Vec2 from, Vec2 to, double begin, double end, const Aabb2D& box,
                                   double padding) {
  for (int axis = 0; axis < 2; ++axis) {
    const double reach = box.size[axis] / 2.0 + padding;
    const double offset = double{box.center[axis]} - from[axis];
    const double travel = double{to[axis]} - from[axis];
    if (travel == 0) {
      if (!(std::abs(offset) <= reach)) return {};
      continue;
    }
    const double enters = (offset - std::copysign(reach, travel)) / travel;
    const double leaves = (offset + std::copysign(reach, travel)) / travel;
    if (!(enters <= end && leaves >= begin)) return {};
    begin = math::larger(begin, enters);
    end = math::smaller(end, leaves);
  }
  return begin;
}

inline bool ends_are_finite(Vec2 from, Vec2 to) {
  return is_finite({from.x, 0, from.y}) && is_finite({to.x, 0, to.y});
}

}  // namespace detail

WITS_IMPL bool has_aabb_line_of_sight_2d(Vec2 from, Vec2 to, std::span<const Aabb2D> obstacles,
                                         float padding) {
  if (!(padding >= 0 && padding <= world_extent)) validate("padding", padding, limits::distance).value();
  return detail::ends_are_finite(from, to) && std::ranges::none_of(obstacles, [&](const Aabb2D& box) {
           const std::optional<double> at = detail::entry(from, to, 0, 1, box, padding);
           return at && *at > 0.01 && *at < 0.99;
         });
}

WITS_IMPL bool has_aabb_projectile_clearance_2d(Vec2 from, Vec2 to, std::span<const Aabb2D> obstacles,
                                                const ProjectileClearanceOptions& options) {
  validate(options).value();
  if (!detail::ends_are_finite(from, to)) return false;
  const double x = double{to.x} - from.x;
  const double y = double{to.y} - from.y;
  const double apart = math::sqrt(x * x + y * y);
  const double muzzle = std::min<double>(apart, options.muzzle_offset);
  const double impact = math::larger(muzzle, apart - options.radius - options.target_radius);
  const double whole = apart > 0 ? apart : 1;
  return std::ranges::none_of(obstacles, [&](const Aabb2D& box) {
    return detail::entry(from, to, muzzle / whole, impact / whole, box, options.radius).has_value();
  });
}

}  // namespace wits

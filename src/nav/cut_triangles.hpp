#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "floors.hpp"

namespace wits::detail {

/// x and z are in cells, and y in metres.
using CutCorner = std::array<double, 3>;

/// A convex polygon.
struct CutPolygon {
  std::array<CutCorner, 12> corners;  // Clearing those past `count` would be much of a bake's time.
  std::size_t count = 0;

  /// What lies on the side of a plane where `sign * (coordinate - at)` is positive.
  [[nodiscard]] CutPolygon cut(std::size_t axis, double at, double sign) const {
    return cut([=](const CutCorner& corner) { return sign * (corner[axis] - at); });
  }

  /// The same for any plane.
  template <class Side>
  [[nodiscard]] CutPolygon cut(Side side_of) const {
    CutPolygon kept;
    for (std::size_t index = 0; index < count && kept.count + 2 <= corners.size(); ++index) {
      const CutCorner& from = corners[index];
      const CutCorner& to = corners[index + 1 < count ? index + 1 : 0];
      const double from_side = side_of(from);
      const double to_side = side_of(to);
      if (from_side >= 0) kept.corners[kept.count++] = from;
      if ((from_side >= 0) == (to_side >= 0)) continue;
      const double share = from_side / (from_side - to_side);
      for (std::size_t part = 0; part < 3; ++part)
        kept.corners[kept.count][part] = from[part] + (to[part] - from[part]) * share;
      ++kept.count;
    }
    return kept;
  }

  [[nodiscard]] std::pair<double, double> extent(std::size_t axis) const {
    std::pair<double, double> range{endless, -endless};
    for (std::size_t index = 0; index < count; ++index)
      range = {math::smaller(range.first, corners[index][axis]),
               math::larger(range.second, corners[index][axis])};
    return range;
  }
};

struct CutTriangle {
  std::array<CutCorner, 3> corners{};
  Place inwards{};  ///< a unit vector into the solid behind it, seen from above
  std::optional<FloorSample> floor{};
  std::uint32_t shell = 0;  ///< equal for triangles that hang together
  std::uint32_t index = 0;
  std::int32_t first_row = 0;
  std::int32_t last_row = 0;
};

}  // namespace wits::detail

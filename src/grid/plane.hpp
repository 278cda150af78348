#pragma once

#include <cmath>
#include <cstdint>
#include <wits/grid/grid.hpp>

namespace wits::detail {

/// A place or an offset on a grid, in cells. Doubles hold any world position without loss.
struct GridPoint {
  double x = 0;
  double y = 0;

  friend GridPoint operator+(GridPoint a, GridPoint b) { return {a.x + b.x, a.y + b.y}; }
  friend GridPoint operator-(GridPoint a, GridPoint b) { return {a.x - b.x, a.y - b.y}; }
  friend GridPoint operator*(GridPoint a, double factor) { return {a.x * factor, a.y * factor}; }
  [[nodiscard]] double squared() const { return x * x + y * y; }
  [[nodiscard]] double length() const { return math::sqrt(squared()); }
};

inline GridPoint to_plane(const Grid& /*grid*/, GridCell cell) { return {cell.x + 0.5, cell.y + 0.5}; }

inline GridPoint to_plane(const Grid& grid, Vec3 position) {
  const GridPlacement& placement = grid.placement();
  return {(double{position.x} - placement.origin.x) / placement.cell_size,
          (double{position.z} - placement.origin.z) / placement.cell_size};
}

inline Vec3 to_world(const Grid& grid, GridPoint point, float height) {
  const GridPlacement& placement = grid.placement();
  return {static_cast<float>(placement.origin.x + point.x * placement.cell_size), height,
          static_cast<float>(placement.origin.z + point.y * placement.cell_size)};
}

/// False for NaN.
inline bool is_inside(const Grid& grid, GridPoint point) {
  return point.x >= 0 && point.y >= 0 && point.x < grid.width() && point.y < grid.height();
}

/// For a point within the range of a cell's coordinates.
inline GridCell cell_under(GridPoint point) {
  return {static_cast<std::int32_t>(std::floor(point.x)), static_cast<std::int32_t>(std::floor(point.y))};
}

/// The point of a cell that is nearest, keeping `inset` from its edges.
inline GridPoint clamp_to_cell(GridPoint point, GridCell cell, double inset = 0) {
  return {math::clamp(point.x, cell.x + inset, cell.x + 1 - inset),
          math::clamp(point.y, cell.y + inset, cell.y + 1 - inset)};
}

/// In cells: how far rounding to floats may have moved a position on this grid.
inline double rounding_slack(const Grid& grid) {
  const Vec3 origin = grid.placement().origin;
  const double farthest = math::larger(std::abs(origin.x), std::abs(origin.z)) / double{grid.cell_size()} +
                          math::larger(grid.width(), grid.height());
  return math::smaller(farthest * 0x1p-22, 0.02);
}

inline double radius_in_cells(const Grid& grid, float radius) {
  WITS_ASSERT(math::is_finite(radius) && radius >= 0, "a radius must be a number, 0 or more");
  return double{radius} / grid.cell_size();
}

}  // namespace wits::detail

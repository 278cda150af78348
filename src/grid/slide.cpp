#include <cmath>
#include <cstdint>
#include <optional>
#include <wits/grid/geometry.hpp>

#include "plane.hpp"

namespace wits {
namespace {

using detail::GridPoint;

// All in cells.
constexpr double longest_step = 0.25;
constexpr double shortest_step = 1.0 / 256;
constexpr double skin = 1e-7;  ///< between a centre and a wall, so that "away" has a direction

/// Moves by under a cell, one axis at a time, so the centre only ever passes to an open neighbour.
GridPoint move_center(const Grid& grid, GridPoint center, GridPoint offset) {
  for (const GridPoint part : {GridPoint{offset.x, 0}, GridPoint{0, offset.y}}) {
    const GridPoint moved = center + part;
    const GridCell entered = detail::cell_under(moved);
    center =
        detail::clamp_to_cell(moved, grid.is_walkable(entered) ? entered : detail::cell_under(center), skin);
  }
  return center;
}

/// From the nearest point of any wall to the centre, if that is within `radius`.
std::optional<GridPoint> away_from_wall(const Grid& grid, GridPoint center, double radius) {
  const GridCell low = detail::cell_under(center - GridPoint{radius, radius});
  const GridCell high = detail::cell_under(center + GridPoint{radius, radius});
  std::optional<GridPoint> nearest;
  for (std::int32_t y = math::larger(low.y, -1); y <= math::smaller(high.y, grid.height()); ++y) {
    for (std::int32_t x = math::larger(low.x, -1); x <= math::smaller(high.x, grid.width()); ++x) {
      if (grid.is_walkable({x, y})) continue;
      const GridPoint away = center - detail::clamp_to_cell(center, {x, y});
      if (away.squared() < (nearest ? nearest->squared() : radius * radius)) nearest = away;
    }
  }
  return nearest;
}

/// Pushes a disc clear, or gives none if it does not fit. Taking the nearest wall first means that the
/// seam between two cells of one wall never pushes along it.
std::optional<GridPoint> settle(const Grid& grid, GridPoint center, double radius) {
  constexpr int most_pushes = 8;
  for (int push = 0; push < most_pushes; ++push) {
    const std::optional<GridPoint> away = away_from_wall(grid, center, math::larger(radius - 2 * skin, 0.0));
    if (!away) return center;
    const double gap = away->length();
    center = move_center(grid, center, *away * (math::smaller(radius - gap, 2 * longest_step) / gap));
  }
  return {};
}

std::optional<GridPoint> take_step(const Grid& grid, GridPoint center, GridPoint offset, double radius) {
  const GridPoint moved = move_center(grid, center, offset);
  if (const std::optional<GridPoint> settled = settle(grid, moved, radius)) return settled;
  // A disc that is already somewhere too tight may move as long as it gets no closer to a wall.
  const std::optional<GridPoint> overlap =
      away_from_wall(grid, center, math::larger(radius - 2 * detail::rounding_slack(grid), 0.0));
  return overlap ? settle(grid, moved, overlap->length()) : std::nullopt;
}

/// Rounds to floats without leaving the point's cell.
Vec3 position_in_cell(const Grid& grid, GridPoint point, float height) {
  const GridCell cell = detail::cell_under(point);
  const Vec3 middle = grid.center_of(cell);
  Vec3 position = detail::to_world(grid, point, height);
  if (grid.cell_at(position).x != cell.x) position.x = std::nextafter(position.x, middle.x);
  if (grid.cell_at(position).y != cell.y) position.z = std::nextafter(position.z, middle.z);
  return position;
}

}  // namespace

Vec3 slide(const Grid& grid, Vec3 from, Vec3 to, float radius) {
  if (!is_finite(to)) to = from;
  if (line_of_sight(grid, from, to, radius)) return to;
  const double sides = grid.width() + grid.height();
  const double size = math::smaller(detail::radius_in_cells(grid, radius), sides);
  GridPoint center = detail::to_plane(grid, from);
  const GridPoint wanted = detail::to_plane(grid, to) - center;
  if (!grid.is_walkable(grid.cell_at(from))) {
    const std::optional<GridCell> refuge = nearest_walkable(grid, from);
    if (!refuge) return from;
    return position_in_cell(grid, detail::clamp_to_cell(center, *refuge, math::clamp(size, skin, 0.5)), to.y);
  }

  center = detail::clamp_to_cell(center, detail::cell_under(center), skin);
  const GridPoint heading = wanted.squared() > 0 ? wanted * (1 / wanted.length()) : GridPoint{};
  double left = math::smaller(wanted.length(), 4 * sides);
  for (double step = longest_step; left > 0 && step >= shortest_step;) {
    step = math::smaller(step, left);
    const std::optional<GridPoint> next = take_step(grid, center, heading * step, size);
    if (!next) {
      step /= 2;
      continue;
    }
    const bool is_stopped = (*next - center).squared() == 0;
    center = *next;
    left = is_stopped ? 0 : left - step;
  }
  return position_in_cell(grid, center, to.y);
}

}  // namespace wits

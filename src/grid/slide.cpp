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
GridPoint move_centre(const Grid& grid, GridPoint centre, GridPoint offset) {
  for (const GridPoint part : {GridPoint{offset.x, 0}, GridPoint{0, offset.y}}) {
    const GridPoint moved = centre + part;
    const GridCell entered = detail::cell_under(moved);
    centre =
        detail::clamp_to_cell(moved, grid.is_walkable(entered) ? entered : detail::cell_under(centre), skin);
  }
  return centre;
}

/// From the nearest point of any wall to the centre, if that is within `radius`.
std::optional<GridPoint> away_from_wall(const Grid& grid, GridPoint centre, double radius) {
  const GridCell low = detail::cell_under(centre - GridPoint{radius, radius});
  const GridCell high = detail::cell_under(centre + GridPoint{radius, radius});
  std::optional<GridPoint> nearest;
  for (std::int32_t y = math::larger(low.y, -1); y <= math::smaller(high.y, grid.height()); ++y) {
    for (std::int32_t x = math::larger(low.x, -1); x <= math::smaller(high.x, grid.width()); ++x) {
      if (grid.is_walkable({x, y})) continue;
      const GridPoint away = centre - detail::clamp_to_cell(centre, {x, y});
      if (away.squared() < (nearest ? nearest->squared() : radius * radius)) nearest = away;
    }
  }
  return nearest;
}

/// Pushes a disc clear, or gives none if it does not fit. Taking the nearest wall first means that the
/// seam between two cells of one wall never pushes along it.
std::optional<GridPoint> settle(const Grid& grid, GridPoint centre, double radius) {
  constexpr int most_pushes = 8;
  for (int push = 0; push < most_pushes; ++push) {
    const std::optional<GridPoint> away = away_from_wall(grid, centre, math::larger(radius - 2 * skin, 0.0));
    if (!away) return centre;
    const double gap = away->length();
    centre = move_centre(grid, centre, *away * (math::smaller(radius - gap, 2 * longest_step) / gap));
  }
  return {};
}

std::optional<GridPoint> take_step(const Grid& grid, GridPoint centre, GridPoint offset, double radius) {
  const GridPoint moved = move_centre(grid, centre, offset);
  if (const std::optional<GridPoint> settled = settle(grid, moved, radius)) return settled;
  // A disc that is already somewhere too tight may move as long as it gets no closer to a wall.
  const std::optional<GridPoint> overlap =
      away_from_wall(grid, centre, math::larger(radius - 2 * detail::rounding_slack(grid), 0.0));
  return overlap ? settle(grid, moved, overlap->length()) : std::nullopt;
}

/// Rounds to floats without leaving the point's cell.
Vec3 position_in_cell(const Grid& grid, GridPoint point, float height) {
  const GridCell cell = detail::cell_under(point);
  const Vec3 middle = grid.centre_of(cell);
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
  GridPoint centre = detail::to_plane(grid, from);
  const GridPoint wanted = detail::to_plane(grid, to) - centre;
  if (!grid.is_walkable(grid.cell_at(from))) {
    const std::optional<GridCell> refuge = nearest_walkable(grid, from);
    if (!refuge) return from;
    return position_in_cell(grid, detail::clamp_to_cell(centre, *refuge, math::clamp(size, skin, 0.5)), to.y);
  }

  centre = detail::clamp_to_cell(centre, detail::cell_under(centre), skin);
  const GridPoint heading = wanted.squared() > 0 ? wanted * (1 / wanted.length()) : GridPoint{};
  double left = math::smaller(wanted.length(), 4 * sides);
  for (double step = longest_step; left > 0 && step >= shortest_step;) {
    step = math::smaller(step, left);
    const std::optional<GridPoint> next = take_step(grid, centre, heading * step, size);
    if (!next) {
      step /= 2;
      continue;
    }
    const bool is_stopped = (*next - centre).squared() == 0;
    centre = *next;
    left = is_stopped ? 0 : left - step;
  }
  return position_in_cell(grid, centre, to.y);
}

}  // namespace wits

#pragma once

#include <optional>
#include <wits/grid/grid.hpp>

/// Straight lines and discs on a grid. Walls have no top, so heights play no part. A radius is in
/// metres and must be a number, 0 or more. None of these allocates.
namespace wits {

/// Whether a disc can go straight from one place to the other; it may touch a wall. As in a search, a
/// line through a corner needs the cells on both sides. The answer is the same in both directions.
bool line_of_sight(const Grid& grid, Vec3 from, Vec3 to, float radius = 0);
/// Between the centres of two cells.
bool line_of_sight(const Grid& grid, GridCell from, GridCell to, float radius = 0);

struct GridHit {
  float distance = 0;  ///< metres along the ray
  Vec3 point{};
  Vec3 normal{};    ///< of the wall's face; zero if the ray began in a wall
  GridCell cell{};  ///< blocked, or outside the grid
};

/// The first wall or edge of the grid within `max_distance` metres. The direction may have any length.
std::optional<GridHit> raycast(const Grid& grid, Vec3 origin, Vec3 direction,
                               float max_distance = math::infinity);

/// Whether no cell that stops sight lies between two places: one that is outside the grid, or is blocked and
/// not see-through. An end may be on a wall's face. The answer is the same in both directions.
bool is_visible(const Grid& grid, Vec3 from, Vec3 to);
/// The first cell on the way that stops sight.
std::optional<GridHit> cast_sight(const Grid& grid, Vec3 from, Vec3 to);

/// The walkable cell whose centre is nearest; none if the grid has no walkable cell.
std::optional<GridCell> nearest_walkable(const Grid& grid, GridCell cell);
std::optional<GridCell> nearest_walkable(const Grid& grid, Vec3 position);
/// The cell nearest to `goal` that a path from `from` can reach; none if `from` is blocked.
std::optional<GridCell> nearest_reachable(const Grid& grid, GridCell from, GridCell goal);

/// Drops the points that a disc can skip in a straight line. A shortcut never costs more than the
/// stretch it replaces, and its line crosses no cell dearer than that stretch did.
void smooth_path(const Grid& grid, Vector<GridCell>& cells, float radius = 0);
void smooth_path(const Grid& grid, Vector<Vec3>& points, float radius = 0);

/// Moves a disc towards `to`, sliding along walls, and returns where it ends, at the height of `to`.
/// The centre always ends in a walkable cell: one that starts elsewhere is put on the nearest.
Vec3 slide(const Grid& grid, Vec3 from, Vec3 to, float radius = 0);

}  // namespace wits

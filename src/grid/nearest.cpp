#include <cstdint>
#include <optional>
#include <utility>
#include <wits/grid/geometry.hpp>

#include "plane.hpp"

namespace wits {
namespace {

using detail::GridPoint;

/// Looks through ever larger squares round the target. Of cells equally near, the one nearer to
/// `favoured` wins. Some cell must be accepted.
template <class Accepts>
GridCell nearest_cell(const Grid& grid, GridPoint target, GridPoint favoured, Accepts accepts) {
  const GridPoint inside{math::clamp(target.x, 0.5, grid.width() - 0.5),
                         math::clamp(target.y, 0.5, grid.height() - 0.5)};
  const GridCell middle = detail::cell_under(inside);
  const GridPoint outside = target - inside;
  GridCell best;
  std::pair<double, double> best_rank{math::infinity, 0};
  const auto consider = [&](GridCell cell) {
    if (!accepts(cell)) return;
    const GridPoint center = detail::to_plane(grid, cell);
    // The squared distance, less the part that all cells share, which would swamp it for a far target.
    const GridPoint offset = inside - center;
    const std::pair rank{offset.squared() + 2 * (offset.x * outside.x + offset.y * outside.y),
                         (center - favoured).squared()};
    if (rank >= best_rank) return;
    best = cell;
    best_rank = rank;
  };
  consider(middle);
  const std::int32_t rings = math::larger(grid.width(), grid.height());
  for (std::int32_t ring = 1; ring < rings && (ring - 0.5) * (ring - 0.5) <= best_rank.first; ++ring) {
    const GridCell low{math::larger(middle.x - ring, 0), math::larger(middle.y - ring + 1, 0)};
    const GridCell high{math::smaller(middle.x + ring, grid.width() - 1),
                        math::smaller(middle.y + ring - 1, grid.height() - 1)};
    for (const std::int32_t side : {-ring, ring}) {
      if (grid.contains({0, middle.y + side})) {
        for (std::int32_t x = low.x; x <= high.x; ++x) consider({x, middle.y + side});
      }
      if (grid.contains({middle.x + side, 0})) {
        for (std::int32_t y = low.y; y <= high.y; ++y) consider({middle.x + side, y});
      }
    }
  }
  return best;
}

std::optional<GridCell> walkable_near(const Grid& grid, GridPoint target) {
  if (grid.walkable_count() == 0 || !math::is_finite(target.squared())) return {};
  return nearest_cell(grid, target, target, [&](GridCell cell) { return grid.is_walkable(cell); });
}

}  // namespace

std::optional<GridCell> nearest_walkable(const Grid& grid, GridCell cell) {
  return walkable_near(grid, detail::to_plane(grid, cell));
}

std::optional<GridCell> nearest_walkable(const Grid& grid, Vec3 position) {
  return walkable_near(grid, detail::to_plane(grid, position));
}

std::optional<GridCell> nearest_reachable(const Grid& grid, GridCell from, GridCell goal) {
  if (!grid.is_walkable(from)) return {};
  return nearest_cell(grid, detail::to_plane(grid, goal), detail::to_plane(grid, from),
                      [&](GridCell cell) { return grid.are_connected(from, cell); });
}

}  // namespace wits

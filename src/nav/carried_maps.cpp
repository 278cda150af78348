#include "carried_maps.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "grid_level.hpp"

namespace wits::detail {
namespace {

/// Each row is pairs of a cost and how many cells have it. A cost of 0 is a wall.
struct CarriedGrid {
  GridPlacement placement;
  std::int32_t width = 0;
  bool indexed = false;
  Vector<Vector<float>> rows;
  Vector<CellState> odd_cells;  ///< those that are see-through, or are walls with a cost

  void fields(Archive& archive) {
    archive.field("placement", placement);
    archive.field("width", width, Limits::between(0, Grid::max_side));
    archive.field("indexed", indexed);
    archive.field("rows", rows, Limits::between(0, Grid::max_cost));
    archive.field("odd_cells", odd_cells, limits::any.optional());
  }
};

Result<Shared<NavMap>> rebuild_grid(const Value& contents) {
  const Result<CarriedGrid> carried = from_value<CarriedGrid>(contents);
  WITS_TRY(carried);
  const auto height = static_cast<std::int64_t>(carried->rows.size());
  if (height == 0) return make_nav_map(share(Grid{}));
  WITS_TRY(Grid::check_size(carried->width, height));
  Vector<float> costs;
  for (const Vector<float>& runs : carried->rows) {
    const std::size_t end = costs.size() + static_cast<std::size_t>(carried->width);
    for (std::size_t run = 0; run + 1 < runs.size() && costs.size() <= end; run += 2)
      costs.insert(costs.end(), static_cast<std::size_t>(runs[run + 1]), runs[run]);
    if (costs.size() != end)
      return Error(ErrorCode::invalid_value, "rows", "each must be as long as the width");
  }
  Result<Grid> grid = Grid::from_costs(carried->width, height, costs, carried->placement);
  WITS_TRY(grid);
  for (const CellState& state : carried->odd_cells) WITS_TRY(state.write_to(*grid));
  if (carried->indexed) grid->build_index();
  return make_nav_map(share(std::move(*grid)));
}

}  // namespace

Value carry_grid(const Grid& grid, bool indexed) {
  CarriedGrid carried{grid.placement(), grid.width(), indexed, {}, {}};
  for (std::int32_t y = 0; y < grid.height(); ++y) {
    Vector<float>& runs = carried.rows.emplace_back();
    for (std::int32_t x = 0; x < grid.width(); ++x) {
      const float cost = grid.is_walkable({x, y}) ? grid.cost({x, y}) : 0;
      if (runs.empty() || runs[runs.size() - 2] != cost) runs.insert(runs.end(), {cost, 0});
      ++runs.back();
      if (const CellState state = CellState::in(Internals::storage(grid), {x, y}); state.is_odd())
        carried.odd_cells.push_back(state);
    }
  }
  return Value::object({{"grid", to_value(carried)}});
}

Result<Shared<NavMap>> rebuild_map(const Value& contents) {
  if (const Value* grid = contents.find("grid")) return rebuild_grid(*grid);
  if (const Value* mesh = contents.find("mesh")) return rebuild_mesh(*mesh);
  if (const Value* rays = contents.find("rays")) return rebuild_rays(*rays);
  if (const Value* bake = contents.find("bake")) return rebuild_columns(*bake);
  return Error(ErrorCode::unsupported, "contents", "is of no kind of map that this wits can rebuild");
}

}  // namespace wits::detail

#include "grid_level.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include "carried_maps.hpp"

namespace wits::detail {
namespace {

std::pair<std::int32_t, std::int32_t> row_order(const CellState& state) {
  return {state.cell.y, state.cell.x};
}

/// Visits the cells that are not alike in two changes, with what the second has there if it has the cell.
template <class Visit>
void for_each_unlike(std::span<const CellState> one, std::span<const CellState> other, Visit visit) {
  while (!one.empty() || !other.empty()) {
    if (other.empty() || (!one.empty() && row_order(one.front()) < row_order(other.front()))) {
      visit(one.front().cell, nullptr);
      one = one.subspan(1);
      continue;
    }
    const bool is_in_both = !one.empty() && one.front().cell == other.front().cell;
    if (!is_in_both || one.front() != other.front()) visit(other.front().cell, other.data());
    one = one.subspan(is_in_both ? 1 : 0);
    other = other.subspan(1);
  }
}

}  // namespace

CellState CellState::in(const GridStorage& storage, GridCell cell) {
  const std::uint32_t slot = storage.slot(cell);
  return {cell, storage.costs[slot], !storage.see_through.empty() && storage.see_through[slot] != 0};
}

Result<void> CellState::write_to(Grid& grid) const {
  WITS_TRY(grid.set_cost(cell, std::abs(cost)));
  WITS_TRY(grid.set_walkable(cell, cost > 0));
  return grid.set_see_through(cell, see_through);
}

void CellState::fields(Archive& archive) {
  archive.field("cell", cell);
  archive.field("cost", cost, Limits::between(-Grid::max_cost, Grid::max_cost));
  archive.field("see_through", see_through);
  if (archive.is_validating())
    archive.require(std::abs(cost) >= Grid::min_cost, "cost", "must be 0.001 or more, or that negated");
}

void GridChange::fields(Archive& archive) {
  archive.field("placement", placement);
  archive.field("size", size);
  archive.field("indexed", indexed);
  archive.field("hash", hash);
  archive.field("cells", cells);
  for (std::size_t index = 0; index < cells.size() && archive.is_validating(); ++index) {
    const GridCell cell = cells[index].cell;
    archive.require(cell.x >= 0 && cell.y >= 0 && cell.x < size.x && cell.y < size.y &&
                        (index == 0 || row_order(cells[index - 1]) < row_order(cells[index])),
                    "cells", "must be inside the grid, and listed once each, row by row");
  }
}

GridLevel::GridLevel(NavMap& map, Shared<const Grid> grid)
    : KeptLevel(map),
      grid_(std::move(grid)),
      user_(Internals::storage(*grid_).users.token),
      first_hash_(grid_->hash()) {
  const GridStorage& storage = Internals::storage(*grid_);
  first_cells_.width = storage.width;
  first_cells_.height = storage.height;
  first_cells_.stride = storage.stride;
  first_cells_.costs = storage.costs;
  first_cells_.see_through = storage.see_through;
  first_cells_.index = storage.index;
  compare(*grid_, first_);
  told_ = now_ = first_;
  note_grid();
}

void GridLevel::note_grid() {
  seen_changes_ = grid_->changes();
  seen_hash_ = grid_->hash();
}

CellState GridLevel::first_state(GridCell cell) const {
  return cell.x < first_cells_.width && cell.y < first_cells_.height ? CellState::in(first_cells_, cell)
                                                                     : CellState{cell, -1};
}

void GridLevel::compare(const Grid& grid, GridChange& change) const {
  const GridStorage& storage = Internals::storage(grid);
  change.placement = grid.placement();
  change.size = {grid.width(), grid.height()};
  change.indexed = grid.has_index();
  change.hash = split_hash(grid.hash());
  change.cells.clear();
  const bool is_laid_alike = storage.width == first_cells_.width && storage.height == first_cells_.height &&
                             storage.see_through.size() == first_cells_.see_through.size();
  const auto is_row_alike = [&](const auto& ours, const auto& first, std::int32_t y) {
    const std::uint32_t slot = storage.slot({0, y});
    return ours.empty() || std::memcmp(&ours[slot], &first[slot],
                                       static_cast<std::size_t>(storage.width) * sizeof(ours[0])) == 0;
  };
  for (std::int32_t y = 0; y < grid.height(); ++y) {
    if (is_laid_alike && is_row_alike(storage.costs, first_cells_.costs, y) &&
        is_row_alike(storage.see_through, first_cells_.see_through, y))
      continue;
    for (std::int32_t x = 0; x < grid.width(); ++x) {
      if (const CellState state = CellState::in(storage, {x, y}); state != first_state({x, y}))
        change.cells.push_back(state);
    }
  }
}

NavBounds GridLevel::area_between(const GridChange& one, const GridChange& other) const {
  if (!one.has_frame_of(other)) return map().bounds();
  std::optional<NavBounds> area;
  for_each_unlike(one.cells, other.cells, [&](GridCell cell, const CellState*) {
    const NavBounds box =
        NavBounds::around(grid_->center_of(cell), {grid_->cell_size(), 0, grid_->cell_size()});
    if (!area) area = box;
    area->include(box);
  });
  return area.value_or(map().bounds());
}

void GridLevel::catch_up() {
  if (seen_changes_ == grid_->changes() && seen_hash_ == grid_->hash() && now_.indexed == grid_->has_index())
    return;
  // The game has assigned another grid to this one.
  if (grid_->changes() <= seen_changes_) earlier_changes_ += seen_changes_ - grid_->changes() + 1;
  is_edited_ = true;
  note_grid();
  compare(*grid_, scratch_);
  std::swap(now_, scratch_);
  tell_map(area_between(scratch_, now_));
}

void GridLevel::gather_news() {
  catch_up();
  if (told_.cells != now_.cells || !told_.has_frame_of(now_))
    add_news(area_between(told_, now_), std::uint64_t{told_.hash[0]} << 32U | told_.hash[1]);
  told_ = now_;
}

/// The game's own pointer must see a rewind, or its next edit might seem to change nothing. But a grid that
/// it never edits may be serving other worlds.
Grid& GridLevel::editable_grid() {
  constexpr long grid_and_this_map = 2;
  if (!is_edited_ && user_.use_count() > grid_and_this_map) {
    grid_ = share(*grid_);
    user_ = Internals::storage(*grid_).users.token;
  }
  is_edited_ = true;
  return const_cast<Grid&>(*grid_);
}

Result<Grid> GridLevel::build(const GridChange& change) const {
  if (change.size == GridCell{}) return Grid{};
  WITS_TRY(Grid::check_size(change.size.x, change.size.y));
  const auto for_each_cell = [&](auto visit) {
    auto next = change.cells.begin();
    for (std::int32_t y = 0; y < change.size.y; ++y) {
      for (std::int32_t x = 0; x < change.size.x; ++x)
        visit(next != change.cells.end() && next->cell == GridCell{x, y} ? *next++ : first_state({x, y}));
    }
  };
  Vector<float> costs;
  for_each_cell([&](const CellState& state) { costs.push_back(math::larger(state.cost, 0.0F)); });
  Result<Grid> grid = Grid::from_costs(change.size.x, change.size.y, costs, change.placement);
  WITS_TRY(grid);
  for_each_cell([&](const CellState& state) {
    if (state.is_odd()) state.write_to(*grid).value();
  });
  return grid;
}

Result<void> GridLevel::become(const GridChange& change) {
  if (change == now_) return {};
  if (change.has_frame_of(now_)) {
    Grid& grid = editable_grid();
    for_each_unlike(now_.cells, change.cells, [&](GridCell cell, const CellState* state) {
      (state != nullptr ? *state : first_state(cell)).write_to(grid).value();
    });
  } else {
    Result<Grid> built = build(change);
    WITS_TRY(built);
    earlier_changes_ += grid_->changes() + 1;
    editable_grid() = std::move(*built);
  }
  Grid& grid = editable_grid();
  Shared<const GridIndex>& index = const_cast<GridStorage&>(Internals::storage(grid)).index;
  if (!change.indexed || !index) index = change == first_ ? first_cells_.index : nullptr;
  if (change.indexed && !index) grid.build_index();
  note_grid();
  const NavBounds area = area_between(now_, change);
  now_ = change;
  now_.hash = split_hash(grid.hash());
  tell_map(area);
  return {};
}

Result<void> GridLevel::change_level(const Grid& grid) {
  catch_up();
  compare(grid, scratch_);
  return become(scratch_);
}

Result<void> GridLevel::rebake(const NavBounds& /*area*/) {
  catch_up();
  return {};
}

void GridLevel::change_fields(Archive& archive) {
  GridChange& wanted = archive.is_loading() ? scratch_ : now_;
  archive.field("grid", wanted);
  bool is_told = told_ == now_;
  archive.member("announced", limits::any, [&] {
    is_told = !archive.present(!is_told);
    if (!is_told) archive.value(told_);
  });
  if (!archive.is_loading() || !archive.ok()) return;
  if (const Result<void> made = become(wanted); !made)
    return archive.refuse(made.error().code, "grid", made.error().message);
  if (is_told) told_ = now_;
}

void GridLevel::undo_changes() {
  become(first_).value();
  told_ = first_;
}

Value GridLevel::contents() const {
  GridChange present;
  compare(*grid_, present);
  return present == first_ ? carry_grid(*grid_, first_.indexed)
                           : carry_grid(build(first_).value(), first_.indexed);
}

}  // namespace wits::detail

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <wits/core/serialize.hpp>
#include <wits/grid/flow_field.hpp>

#include "work.hpp"

namespace wits {

Result<void> FlowField::update(const Grid& grid, std::span<const GridCell> goals,
                               const FlowFieldOptions& options) {
  if (is_current(grid) && options == options_ &&
      std::equal(goals.begin(), goals.end(), goals_.begin(), goals_.end()))
    return {};
  WITS_TRY(validate(options));
  grid_hash_ = grid.hash();
  goals_.assign(goals.begin(), goals.end());
  options_ = options;
  flood(grid);
  return {};
}

// Dijkstra's search outwards from the goals. An agent walks each move backwards, so a move is priced by
// the cell that the flood leaves.
void FlowField::flood(const Grid& grid) {
  const detail::GridStorage& storage = detail::Internals::storage(grid);
  const detail::CostScale scale(grid);
  const bool is_pruned = grid.is_uniform() && options_.diagonal;
  const unsigned allowed = options_.diagonal ? detail::all_moves : detail::straight_moves;
  cost_per_price_ = 1 / static_cast<double>(scale.price(1, detail::direction_of(1, 0)));
  const auto dearest = static_cast<std::uint64_t>(
      math::smaller(options_.max_cost / cost_per_price_, static_cast<double>(scale.ceiling)));
  labels_.assign(storage.costs.size(), {});
  detail::OpenList& open = work_.get().open;
  open.reset(0, scale.bucket_shift);
  for (const GridCell goal : goals_) {
    if (!grid.is_walkable(goal)) continue;
    labels_[storage.slot(goal)] = {0, 0};
    open.push(0, detail::pack_cell(goal));
  }
  while (!open.empty()) {
    const GridCell cell = detail::unpack_cell(open.pop());
    const std::uint32_t slot = storage.slot(cell);
    const detail::GridLabel label = labels_[slot];
    if (label.is_closed()) continue;
    labels_[slot].close();
    unsigned moves = storage.moves[slot] & allowed;
    if (is_pruned && label.price() > 0) moves = detail::onward_moves[label.arrival()][moves];
    for (; moves != 0; moves &= moves - 1) {
      const auto direction = static_cast<unsigned>(std::countr_zero(moves));
      const GridCell next = detail::stepped(cell, direction);
      const std::uint64_t price = label.price() + scale.price(storage.costs[slot], direction);
      if (price > dearest || price >= labels_[storage.slot(next)].price()) continue;
      labels_[storage.slot(next)] = {price, direction};
      open.push(price, detail::pack_cell(next));
    }
  }
}

double FlowField::cost(const Grid& grid, GridCell cell) const {
  if (!next(grid, cell)) return std::numeric_limits<double>::infinity();
  return static_cast<double>(labels_[detail::Internals::storage(grid).slot(cell)].price()) * cost_per_price_;
}

std::optional<GridCell> FlowField::next(const Grid& grid, GridCell cell) const {
  WITS_ASSERT(is_current(grid), "the flow field was not made for the grid as it is now; call update first");
  if (!grid.contains(cell)) return {};
  const detail::GridLabel label = labels_[detail::Internals::storage(grid).slot(cell)];
  if (label.price() == detail::GridLabel{}.price()) return {};
  return label.price() == 0 ? cell : detail::stepped(cell, label.arrival(), -1);
}

Vec3 FlowField::direction(const Grid& grid, Vec3 position) const {
  const GridCell cell = grid.cell_at(position);
  const GridCell ahead = next(grid, cell).value_or(cell);
  return ahead == cell ? Vec3{} : unit(on_ground(grid.center_of(ahead) - position));
}

}  // namespace wits

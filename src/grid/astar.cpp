#include <bit>
#include <cstdint>

#include "work.hpp"

namespace wits::detail {
namespace {

void trace_back(const GridStorage& storage, GridWork& work) {
  unsigned heading = 8;
  for (GridCell cell = work.goal; cell != work.request.from; cell = stepped(cell, heading, -1)) {
    const unsigned arrival = work.labels[storage.slot(cell)].arrival();
    if (arrival != heading) work.corners.push_back(cell);
    heading = arrival;
  }
  work.corners.push_back(work.request.from);
}

template <bool IsUniform>
bool expand(const GridStorage& storage, GridWork& work, std::uint32_t limit) {
  const GridCell goal = work.goal;
  const MovePrices estimate = work.estimate;
  const bool diagonal = work.request.options.diagonal;
  const unsigned allowed = diagonal ? all_moves : straight_moves;
  GridLabel* const labels = work.labels.data();
  for (std::uint32_t count = work.expansions; count < limit;) {
    const GridCell cell = unpack_cell(work.open.pop());
    const std::uint32_t slot = storage.slot(cell);
    const GridLabel label = labels[slot];
    if (label.is_closed()) continue;
    labels[slot].close();
    work.expansions = ++count;
    if (cell == goal) return true;

    unsigned moves = storage.moves[slot] & allowed;
    if (IsUniform && diagonal && count > 1) moves = onward_moves[label.arrival()][moves];
    for (; moves != 0; moves &= moves - 1) {
      const auto direction = static_cast<unsigned>(std::countr_zero(moves));
      const GridCell next = stepped(cell, direction);
      const std::uint32_t next_slot = storage.slot(next);
      const std::uint64_t uniform =
          is_diagonal(direction) ? uniform_prices.diagonal : uniform_prices.straight;
      const std::uint64_t price =
          label.price() + (IsUniform ? uniform : work.scale.price(storage.costs[next_slot], direction));
      if (price >= labels[next_slot].price()) continue;
      labels[next_slot] = {price, direction};
      work.open.push(price - work.base + estimate.between(next, goal), pack_cell(next));
    }
  }
  return false;
}

}  // namespace

void begin_astar(const Grid& grid, GridWork& work) {
  const GridStorage& storage = Internals::storage(grid);
  const bool is_uniform = grid.is_uniform();
  work.scale = CostScale(grid);
  work.estimate = is_uniform ? uniform_prices
                             : MovePrices{work.scale.price(storage.cheapest, direction_of(1, 0)),
                                          work.scale.price(storage.cheapest, direction_of(1, 1))};
  if (!work.request.options.diagonal) work.estimate.diagonal = 2 * work.estimate.straight;
  work.renew_labels(storage.costs.size(),
                    is_uniform ? storage.costs.size() * uniform_prices.diagonal : work.scale.ceiling);

  const GridCell from = work.request.from;
  const std::uint64_t key = work.estimate.between(from, work.goal);
  work.labels[storage.slot(from)] = {work.base, 0};
  work.open.reset(key, is_uniform ? uniform_bucket_shift : work.scale.bucket_shift);
  work.open.push(key, pack_cell(from));
}

bool run_astar(const Grid& grid, GridWork& work, std::uint32_t limit) {
  const GridStorage& storage = Internals::storage(grid);
  if (!(grid.is_uniform() ? expand<true>(storage, work, limit) : expand<false>(storage, work, limit)))
    return false;
  trace_back(storage, work);
  return true;
}

}  // namespace wits::detail

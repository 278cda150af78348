#include <cstdint>

#include "work.hpp"

namespace wits::detail {

void begin_jps(const Grid& grid, GridWork& work) {
  const GridStorage& storage = Internals::storage(grid);
  const GridCell from = work.request.from;
  const std::uint64_t estimate = uniform_prices.between(from, work.goal);
  work.prepare_jumps(storage, storage.costs.size());
  work.labels[storage.slot(from)] = {work.base, 0};
  work.open.reset(estimate, jump_bucket_shift);
  work.visit({work.base, pack_cell(from), 0, 4 * storage.slot(from)}, estimate);
}

bool run_jps(const Grid& grid, GridWork& work, std::uint32_t limit) {
  const GridStorage& storage = Internals::storage(grid);
  const GridCell goal = work.goal;
  GridLabel* const labels = work.labels.data();
  while (work.expansions < limit) {
    const std::uint32_t current = work.open.pop();
    const GridVisit visit = work.visits[current];
    if (visit.price > labels[visit.node / 4].price()) continue;
    ++work.expansions;
    const GridCell cell = unpack_cell(visit.cell);
    if (cell == goal) return work.trace_visits(current);

    unsigned moves = storage.moves[visit.node / 4];
    if (current != 0) moves = onward_moves[visit.node % 4][moves];
    for (const GridJump jump : scan_jumps(storage, cell, moves, goal, work.scan_room.data())) {
      const GridCell next = unpack_cell(jump.cell);
      const std::uint32_t slot = storage.slot(next);
      const std::uint64_t price = visit.price + uniform_prices.between(cell, next);
      if (price >= labels[slot].price()) continue;
      labels[slot] = {price, 0};
      WITS_PREFETCH(&storage.moves[slot]);
      work.visit({price, jump.cell, current, 4 * slot + jump.entry}, uniform_prices.between(next, goal));
    }
  }
  return false;
}

}  // namespace wits::detail

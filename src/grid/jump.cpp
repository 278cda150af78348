#include "jump_scan.hpp"
#include "work.hpp"

namespace wits::detail {

void begin_jps(const Grid& grid, GridWork& work) {
  const GridStorage& storage = grid.storage();
  work.renew_labels(storage.costs.size(), storage.costs.size() * uniform_prices.diagonal);
  const GridCell from = work.request.from;
  const std::uint64_t key = uniform_prices.between(from, work.goal);
  work.labels[storage.slot(from)] = {work.base, 0};
  work.open.reset(key, jump_bucket_shift);
  work.open.push(key, 0);
  work.visits.assign(1, {.price = work.base,
                         .cell = pack_cell(from),
                         .node = storage.slot(from),
                         .moves = storage.moves[storage.slot(from)]});
}

bool run_jps(const Grid& grid, GridWork& work, std::uint32_t limit) {
  const GridStorage& storage = grid.storage();
  const GridCell goal = work.goal;
  GridLabel* const labels = work.labels.data();
  std::uint32_t current = 0;
  JumpScan scan(storage, goal, [&](GridCell cell, std::uint64_t price, unsigned direction) {
    const std::uint32_t slot = storage.slot(cell);
    if (price >= labels[slot].price()) return;
    labels[slot] = {price, 0};
    work.visit({price, pack_cell(cell), current, slot, onward_moves[direction][storage.moves[slot]]},
               uniform_prices.between(cell, goal));
  });
  while (work.expansions < limit) {
    current = work.open.pop();
    const GridVisit visit = work.visits[current];
    if (visit.price > labels[visit.node].price()) continue;
    ++work.expansions;
    if (visit.cell == pack_cell(goal)) return work.trace_visits(current);
    scan.from(unpack_cell(visit.cell), visit.price, visit.moves);
  }
  return false;
}

}  // namespace wits::detail

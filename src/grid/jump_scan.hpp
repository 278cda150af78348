#pragma once

#include <bit>

#include "moves.hpp"

namespace wits::detail {

/// Finds the jump points that follow a cell: the places, just past the end of a wall, where a shortest
/// path may turn. A diagonal run reports what its straight offshoots find, and is never one itself.
/// `found(cell, price, direction)` hears of each, and of `goal` if a run meets it.
template <class Found>
class JumpScan {
 public:
  JumpScan(const GridStorage& storage, GridCell goal, Found found)
      : storage_(storage), goal_(goal), found_(found) {}

  WITS_INLINE void from(GridCell cell, std::uint64_t price, unsigned moves) {
    for (unsigned left = moves & straight_moves; left != 0; left &= left - 1) {
      const auto direction = static_cast<unsigned>(std::countr_zero(left));
      const StopLines::Run run = storage_.jumps.run_from(storage_.jumps.position(cell, direction));
      if (cell.x == goal_.x || cell.y == goal_.y) try_goal(cell, price, direction, run);
      follow(cell, price, direction, run);
    }
    for (unsigned left = moves & ~straight_moves; left != 0; left &= left - 1)
      run_diagonal(cell, price, static_cast<unsigned>(std::countr_zero(left)));
  }

 private:
  WITS_INLINE void follow(GridCell cell, std::uint64_t price, unsigned direction, StopLines::Run run) {
    if (!run.is_marked) return;
    found_(stepped(cell, direction, run.steps),
           price + static_cast<unsigned>(run.steps) * uniform_prices.straight, direction);
  }

  void try_goal(GridCell cell, std::uint64_t price, unsigned direction, StopLines::Run run) {
    const std::int32_t steps = std::abs(goal_.x - cell.x) + std::abs(goal_.y - cell.y);
    if (steps < run.steps && stepped(cell, direction, steps) == goal_)
      follow(cell, price, direction, {steps, true});
  }

  WITS_INLINE void run_diagonal(GridCell cell, std::uint64_t price, unsigned direction) {
    const StopLines& jumps = storage_.jumps;
    const GridCell step = grid_steps[direction];
    const unsigned across = direction_of(step.x, 0);
    const unsigned down = direction_of(0, step.y);
    std::uint32_t across_bit = jumps.position(cell, across);
    std::uint32_t down_bit = jumps.position(cell, down);
    const std::uint32_t across_step = jumps.offset(step, across);
    const std::uint32_t down_step = jumps.offset(step, down);
    std::int32_t until_goal_line = math::smaller((goal_.x - cell.x) * step.x, (goal_.y - cell.y) * step.y);
    do {
      cell = {cell.x + step.x, cell.y + step.y};
      price += uniform_prices.diagonal;
      across_bit += across_step;
      down_bit += down_step;
      const StopLines::Run across_run = jumps.run_from(across_bit);
      const StopLines::Run down_run = jumps.run_from(down_bit);
      if (--until_goal_line == 0) {
        try_goal(cell, price, across, across_run);
        try_goal(cell, price, down, down_run);
      }
      follow(cell, price, across, across_run);
      follow(cell, price, down, down_run);
    } while ((storage_.moves[storage_.slot(cell)] & 1U << direction) != 0);
  }

  const GridStorage& storage_;
  GridCell goal_;
  Found found_;
};

}  // namespace wits::detail

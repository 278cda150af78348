#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "moves.hpp"

namespace wits::detail {

struct GridJump {
  std::uint32_t cell = 0;   ///< packed
  std::uint32_t entry = 0;  ///< the direction that it arrives in; an index adds 4 times the corner
};

/// The most jumps that one scan can find, and one more to scribble on.
inline std::size_t scan_capacity(const GridStorage& storage) {
  return 8 * static_cast<std::size_t>(math::smaller(storage.width, storage.height)) + 8;
}

/// What a scan asks of its search, where the grid is all that there is.
struct PlainScan {
  /// Whether a diagonal run ends at this slot, which is then a jump point. No other is reached by a diagonal.
  static bool halts_at(std::uint32_t /*slot*/) { return false; }
  /// A straight run has passed over `steps` cells, from the packed cell `from` on.
  static void passed(std::uint32_t /*from*/, unsigned /*direction*/, std::int32_t /*steps*/) {}
};

/// Finds the jump points that follow a cell by the given moves: the places, just past the end of a wall,
/// where a shortest path may turn. The goal counts as one. A diagonal run reports what its straight
/// offshoots find. Each run is written to `room` and kept only if it found something, to save a branch.
template <class Scan = PlainScan>
WITS_INLINE std::span<GridJump> scan_jumps(const GridStorage& storage, GridCell cell, unsigned moves,
                                           GridCell goal, GridJump* room, Scan&& scan = {}) {
  const StopLines& lines = storage.jumps;
  GridJump* out = room;
  const auto keep = [&](std::uint32_t from, unsigned direction, StopLines::Run run) {
    *out = {from + static_cast<std::uint32_t>(run.steps) * pack_cell(grid_steps[direction]), direction};
    out += run.marks;
    scan.passed(from, direction, run.steps);
  };
  const auto stop_at_goal = [&](GridCell from, unsigned direction, StopLines::Run& run) {
    const std::int32_t steps = std::abs(goal.x - from.x) + std::abs(goal.y - from.y);
    if (steps < run.steps && stepped(from, direction, steps) == goal) run = {steps, 1};
  };
  for (unsigned left = moves & straight_moves; left != 0; left &= left - 1) {
    const auto direction = static_cast<unsigned>(std::countr_zero(left));
    StopLines::Run run = lines.run_from(lines.position(cell, direction));
    if (cell.x == goal.x || cell.y == goal.y) stop_at_goal(cell, direction, run);
    keep(pack_cell(cell), direction, run);
  }
  for (unsigned left = moves & ~straight_moves; left != 0; left &= left - 1) {
    const auto diagonal = static_cast<unsigned>(std::countr_zero(left));
    const GridCell step = grid_steps[diagonal];
    const unsigned across = diagonal / 2 % 2;
    const unsigned down = 2 + diagonal % 2;
    const std::uint32_t across_step = lines.offset(step, across);
    const std::uint32_t down_step = lines.offset(step, down);
    const std::uint32_t slot_step = lines.offset(step, 0);
    const std::uint32_t on_goal_line = pack_cell(bend_between(cell, goal));
    std::uint32_t across_bit = lines.position(cell, across);
    std::uint32_t down_bit = lines.position(cell, down);
    std::uint32_t slot = storage.slot(cell);
    std::uint32_t at = pack_cell(cell);
    do {
      at += pack_cell(step);
      slot += slot_step;
      across_bit += across_step;
      down_bit += down_step;
      // A cell that halts is marked, and that bit is in the cache line that the run needs.
      if (lines.is_marked(across_bit) && scan.halts_at(slot)) {
        *out++ = {at, diagonal};
        break;
      }
      StopLines::Run across_run = lines.run_from(across_bit);
      StopLines::Run down_run = lines.run_from(down_bit);
      if (at == on_goal_line) [[unlikely]] {
        stop_at_goal(unpack_cell(at), across, across_run);
        stop_at_goal(unpack_cell(at), down, down_run);
      }
      keep(at, across, across_run);
      keep(at, down, down_run);
    } while ((storage.moves[slot] & 1U << diagonal) != 0);
  }
  return {room, out};
}

}  // namespace wits::detail

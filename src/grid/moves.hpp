#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <wits/grid/grid.hpp>

namespace wits::detail {

/// The eight directions, straight ones first. A set of moves has one bit for each.
inline constexpr std::array<GridCell, 8> grid_steps{
    {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};
inline constexpr unsigned straight_moves = 0x0F;
inline constexpr unsigned all_moves = 0xFF;
inline constexpr double root_two = 1.4142135623730951;

constexpr bool is_diagonal(unsigned direction) { return direction >= 4; }

/// Of a step by -1, 0 or 1 on each axis.
constexpr unsigned direction_of(int dx, int dy) {
  if (dy == 0) return dx > 0 ? 0 : 1;
  if (dx == 0) return dy > 0 ? 2 : 3;
  return 4U + (dx < 0 ? 2U : 0U) + (dy < 0 ? 1U : 0U);
}

constexpr unsigned move_bit(int dx, int dy) { return 1U << direction_of(dx, dy); }
constexpr int sign_of(int value) { return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0); }

constexpr GridCell stepped(GridCell cell, unsigned direction, int count = 1) {
  return {cell.x + grid_steps[direction].x * count, cell.y + grid_steps[direction].y * count};
}

/// A packed step can be added to a packed cell.
inline std::uint32_t pack_cell(GridCell cell) {
  return (static_cast<std::uint32_t>(cell.y) << 16U) + static_cast<std::uint32_t>(cell.x);
}
inline GridCell unpack_cell(std::uint32_t packed) {
  return {static_cast<std::int32_t>(packed & 0xFFFFU), static_cast<std::int32_t>(packed >> 16U)};
}

/// Where a way that takes its diagonal moves first turns straight.
inline GridCell bend_between(GridCell from, GridCell to) {
  const int count = math::smaller(std::abs(to.x - from.x), std::abs(to.y - from.y));
  return {from.x + (to.x < from.x ? -count : count), from.y + (to.y < from.y ? -count : count)};
}

/// Where costs are equal, some shortest path takes each diagonal move as early as it can. Such a path
/// leaves a straight line only just past the end of a wall.
constexpr unsigned moves_after(unsigned arrival, unsigned moves) {
  const int dx = grid_steps[arrival].x;
  const int dy = grid_steps[arrival].y;
  unsigned wanted = move_bit(dx, dy);
  if (is_diagonal(arrival)) return moves & (wanted | move_bit(dx, 0) | move_bit(0, dy));
  for (const int side : {-1, 1}) {
    const int side_x = dy * side;
    const int side_y = dx * side;
    if ((moves & move_bit(side_x - dx, side_y - dy)) == 0)
      wanted |= move_bit(side_x, side_y) | move_bit(side_x + dx, side_y + dy);
  }
  return moves & wanted;
}

/// `moves_after`, by the direction of arrival and then by the cell's moves.
inline constexpr auto onward_moves = [] {
  std::array<std::array<std::uint8_t, 256>, 8> table{};
  for (unsigned arrival = 0; arrival < 8; ++arrival) {
    for (unsigned moves = 0; moves < 256; ++moves)
      table[arrival][moves] = static_cast<std::uint8_t>(moves_after(arrival, moves));
  }
  return table;
}();

/// Works out a cell's moves, and the runs that stop there, from which slots are open. With `halts`, all do.
template <class IsOpen>
void set_moves(GridStorage& storage, GridCell cell, bool halts, IsOpen is_slot_open) {
  const auto is_open = [&](int dx, int dy) { return is_slot_open(storage.slot({cell.x + dx, cell.y + dy})); };
  unsigned moves = 0;
  if (is_open(0, 0)) {
    for (const GridCell step : grid_steps) {
      if (is_open(step.x, step.y) && is_open(step.x, 0) && is_open(0, step.y))
        moves |= move_bit(step.x, step.y);
    }
  }
  storage.moves[storage.slot(cell)] = static_cast<std::uint8_t>(moves);
  for (unsigned direction = 0; direction < 4; ++direction) {
    const bool can_turn = (onward_moves[direction][moves] & ~(1U << direction)) != 0;
    storage.jumps.set(cell, direction, is_open(0, 0), can_turn || halts);
  }
}

/// Whole-number prices of a straight and a diagonal move.
struct MovePrices {
  std::uint64_t straight = 0;
  std::uint64_t diagonal = 0;

  /// The price of the shortest way across open ground.
  [[nodiscard]] std::uint64_t between(GridCell a, GridCell b) const {
    const auto dx = static_cast<std::uint64_t>(std::abs(a.x - b.x));
    const auto dy = static_cast<std::uint64_t>(std::abs(a.y - b.y));
    return math::larger(dx, dy) * straight + math::smaller(dx, dy) * (diagonal - straight);
  }
};

/// Their ratio is within 6·10⁻¹¹ of √2, so the longest possible path is within 0.004 of the best.
inline constexpr MovePrices uniform_prices{80782, 114243};
inline constexpr unsigned uniform_bucket_shift = 10;
inline constexpr unsigned jump_bucket_shift = 12;

/// Turns a grid's costs into whole numbers, as fine as lets the dearest possible path fit in 58 bits.
class CostScale {
 public:
  CostScale() = default;
  explicit CostScale(const Grid& grid);

  [[nodiscard]] std::uint64_t price(float cost, unsigned direction) const {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(cost * factors_[direction / 4]));
  }

  std::uint64_t ceiling = 0;  ///< above the price of any path
  unsigned bucket_shift = 0;  ///< for an `OpenList`

 private:
  std::array<double, 2> factors_{};
};

/// The cost that a character stands for in a Moving AI map: 0 if blocked, negative if it is not one.
constexpr float moving_ai_cost(char letter) {
  if (letter == '.' || letter == 'G' || letter == 'S') return 1;
  return letter == '@' || letter == 'O' || letter == 'T' || letter == 'W' ? 0.0F : -1.0F;
}

}  // namespace wits::detail

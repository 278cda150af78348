#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <wits/core/memory.hpp>
#include <wits/grid/cell.hpp>

namespace wits::detail {

/// Where a straight run must stop: at a wall, or at a marked open cell. Each of the four straight
/// directions has its own bits, laid out along it, so that a run reads 64 cells at a time.
class StopLines {
 public:
  struct Run {
    std::int32_t steps = 0;  ///< to the cell that stops it
    bool is_marked = false;  ///< or else that cell is a wall
  };

  /// Every cell starts as a wall.
  void reset(std::int32_t width, std::int32_t height) {
    const std::int32_t row = width + 2;
    const std::int32_t column = height + 2;
    const std::int32_t area = row * column;
    layouts_ = {{{row + 1, 1, row},
                 {2 * area - row - 2, -1, -row},
                 {2 * area + column + 1, column, 1},
                 {4 * area - column - 2, -column, -1}}};
    words_.assign(static_cast<std::size_t>(area) / 16 + 3, {});
  }

  void set(GridCell cell, unsigned direction, bool is_open, bool is_marked) {
    const std::uint32_t bit = position(cell, direction);
    const std::uint64_t mask = std::uint64_t{1} << (bit % 64);
    Word& word = words_[bit / 64];
    word.stops = is_open && !is_marked ? word.stops & ~mask : word.stops | mask;
    word.marks = is_open && is_marked ? word.marks | mask : word.marks & ~mask;
  }

  [[nodiscard]] std::uint32_t position(GridCell cell, unsigned direction) const {
    return static_cast<std::uint32_t>(layouts_[direction].first) + offset(cell, direction);
  }
  /// What a step adds to a position, modulo 2³².
  [[nodiscard]] std::uint32_t offset(GridCell step, unsigned direction) const {
    return static_cast<std::uint32_t>(step.x * layouts_[direction].per_x +
                                      step.y * layouts_[direction].per_y);
  }

  [[nodiscard]] WITS_INLINE Run run_from(std::uint32_t start) const {
    for (std::uint32_t bit = start + 1;; bit += 64) {
      const std::uint64_t ahead = words_[bit / 64].stops >> (bit % 64) | words_[bit / 64 + 1].stops
                                                                             << 1U << (63 - bit % 64);
      if (ahead == 0) continue;
      bit += static_cast<std::uint32_t>(std::countr_zero(ahead));
      return {static_cast<std::int32_t>(bit - start), is_marked(bit)};
    }
  }

  [[nodiscard]] bool is_marked(std::uint32_t bit) const {
    return (words_[bit / 64].marks >> (bit % 64) & 1U) != 0;
  }
  [[nodiscard]] std::size_t bytes() const { return words_.capacity() * sizeof(Word); }

 private:
  struct Layout {
    std::int32_t first = 0;
    std::int32_t per_x = 0;
    std::int32_t per_y = 0;
  };
  struct Word {
    std::uint64_t stops = UINT64_MAX;
    std::uint64_t marks = 0;
  };

  std::array<Layout, 4> layouts_{};
  Vector<Word> words_;
};

}  // namespace wits::detail

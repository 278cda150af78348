#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <wits/core/memory.hpp>
#include <wits/grid/cell.hpp>

namespace wits::detail {

/// Where a straight run must stop: at a wall, or at a marked open cell. Each of the four straight
/// directions has its own bits, laid out along it, so that a run reads 56 cells at a time.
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
    stops_.assign(static_cast<std::size_t>(area) / 2 + 16, 0xFF);
    marks_.assign(stops_.size(), 0);
  }

  void set(GridCell cell, unsigned direction, bool is_open, bool is_marked) {
    const std::uint32_t bit = position(cell, direction);
    const auto write = [&](Vector<std::uint8_t>& bits, bool value) {
      bits[bit / 8] =
          static_cast<std::uint8_t>((bits[bit / 8] & ~(1U << bit % 8)) | unsigned{value} << bit % 8);
    };
    write(stops_, !is_open || is_marked);
    write(marks_, is_open && is_marked);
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
    static_assert(std::endian::native == std::endian::little);
    for (std::uint32_t bit = start + 1;; bit += 56) {
      std::uint64_t ahead = 0;
      std::memcpy(&ahead, stops_.data() + bit / 8, sizeof ahead);
      ahead >>= bit % 8;
      if (ahead == 0) [[unlikely]]
        continue;
      bit += static_cast<std::uint32_t>(std::countr_zero(ahead));
      return {static_cast<std::int32_t>(bit - start), is_marked(bit)};
    }
  }

  [[nodiscard]] bool is_marked(std::uint32_t bit) const {
    return (unsigned{marks_[bit / 8]} >> bit % 8 & 1U) != 0;
  }
  [[nodiscard]] std::size_t bytes() const { return stops_.capacity() + marks_.capacity(); }

 private:
  struct Layout {
    std::int32_t first = 0;
    std::int32_t per_x = 0;
    std::int32_t per_y = 0;
  };

  std::array<Layout, 4> layouts_{};
  Vector<std::uint8_t> stops_;
  Vector<std::uint8_t> marks_;
};

}  // namespace wits::detail

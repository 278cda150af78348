#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <wits/core/memory.hpp>
#include <wits/grid/cell.hpp>

namespace wits::detail {

/// Where a straight run must stop: at a wall, or at a marked open cell. Each of the four straight
/// directions has its own bits, laid out along it, so that a run reads up to 64 cells at a time.
class StopLines {
 public:
  struct Run {
    std::int32_t steps = 0;   ///< to the cell that stops it
    std::uint32_t marks = 0;  ///< 1 if that cell is marked, and 0 if it is a wall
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
    // A mask from a table is quicker than a shift by a variable.
    std::size_t byte = (start + 1) / 8;
    std::uint64_t ahead = word_at(stops_, byte) & from_bit[(start + 1) % 8];
    while (ahead == 0) [[unlikely]]
      ahead = word_at(stops_, byte += 8);
    const auto bit =
        static_cast<std::uint32_t>(8 * byte) + static_cast<std::uint32_t>(std::countr_zero(ahead));
    return {static_cast<std::int32_t>(bit - start),
            (word_at(marks_, byte) & ahead & (0 - ahead)) != 0 ? 1U : 0U};
  }

  [[nodiscard]] bool is_marked(std::uint32_t bit) const {
    return (unsigned{marks_[bit / 8]} >> bit % 8 & 1U) != 0;
  }
  /// The first direction's bits lie as the grid's slots do, and take a sixteenth of the cache that costs do.
  [[nodiscard]] WITS_INLINE bool is_open(std::uint32_t slot) const {
    return ((unsigned{stops_[slot / 8]} ^ marks_[slot / 8]) >> slot % 8 & 1U) == 0;
  }
  /// The same for 64 slots, from the lowest bit up.
  [[nodiscard]] std::uint64_t open_from(std::uint32_t slot) const {
    const auto open_at = [&](std::size_t byte) { return ~(word_at(stops_, byte) ^ word_at(marks_, byte)); };
    return open_at(slot / 8) >> slot % 8 | open_at(slot / 8 + 1) << (8 - slot % 8);
  }
  [[nodiscard]] std::size_t bytes() const { return stops_.capacity() + marks_.capacity(); }

 private:
  struct Layout {
    std::int32_t first = 0;
    std::int32_t per_x = 0;
    std::int32_t per_y = 0;
  };

  static constexpr std::array<std::uint64_t, 8> from_bit{~0ULL,  ~1ULL,  ~3ULL,  ~7ULL,
                                                         ~15ULL, ~31ULL, ~63ULL, ~127ULL};

  WITS_INLINE static std::uint64_t word_at(const Vector<std::uint8_t>& bits, std::size_t byte) {
    std::uint64_t word = 0;
    std::memcpy(&word, bits.data() + byte, sizeof word);
    return word;
  }

  std::array<Layout, 4> layouts_{};
  Vector<std::uint8_t> stops_;
  Vector<std::uint8_t> marks_;
};

}  // namespace wits::detail

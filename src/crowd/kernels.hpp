#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <wits/core/detail/cell_order.hpp>

#include "tuning.hpp"

namespace wits::detail {

/// For each byte, the places of its set bits, lowest first.
alignas(32) inline constexpr auto set_bits = [] {
  std::array<std::array<std::uint32_t, 8>, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    for (std::uint32_t bits = byte, count = 0; bits != 0; bits &= bits - 1)
      table[byte][count++] = static_cast<std::uint32_t>(std::countr_zero(bits));
  }
  return table;
}();

/// The sorted positions of those that one body may touch in this step. Of each pair, the smaller body lists
/// the other, so that a few places are enough.
struct Touchable {
  static constexpr std::uint32_t capacity = 11;

  std::uint32_t count = 0;
  std::array<std::uint32_t, capacity> others{};
};

/// A body as those who pass it see it. The kernel reads four members at a time.
struct alignas(64) Passer {
  float x = 0;
  float z = 0;
  float radius = 0;
  float standing = 0;

  float velocity_x = 0;
  float velocity_z = 0;
  float wish_x = 0;  ///< its wanted velocity, less its own
  float wish_z = 0;

  float bearing_x = 0;
  float bearing_z = 0;
  float favour = 0;
  float hindrance = 0;

  float yielding = 0;
  float look = 0;  ///< metres of gap within which it notices another; 0 asks for no swerve
  float horizon = 0;
  std::uint32_t mover = 0;
};

/// What the kernel finds for one body.
struct Swerve {
  float x = 0;  ///< metres a second
  float z = 0;
  float favour = 0;  ///< the mean among itself and those that go its way
  float yielding = 0;

  float company = 0;
  float rivalry = 0;  ///< above 0 if it has more favour than those who oppose it
  std::array<float, 2> unused{};
};

/// Bodies in cell order.
struct CrowdView {
  /// Floats after each column, for the widest vector.
  static constexpr std::uint32_t padding = 16;
  static constexpr std::uint32_t columns_per_reach = 4;

  /// `margin` is the metres that it may move or be pushed.
  enum Column : std::uint8_t { x, z, feet, head, radius, margin, column_count };

  const CellOrder* cells = nullptr;
  std::array<float*, column_count> columns{};
  Passer* passers = nullptr;
  Touchable* touchable = nullptr;
  Swerve* swerves = nullptr;
};

/// Fills in `touchable` and `swerves` for the sorted positions [begin, end). A body's sums run over its own
/// neighbours in cell order, in one lane, so every width gives the same bits.
using CrowdKernel = void (*)(const CrowdView& crowd, std::uint32_t begin, std::uint32_t end);

/// The widest that this CPU runs, of at most `max_lanes`; 0 asks for its quickest.
CrowdKernel choose_crowd_kernel(std::uint32_t max_lanes);

}  // namespace wits::detail

#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <wits/core/detail/cell_order.hpp>

#include "tuning.hpp"

namespace wits::detail {

/// The sorted positions of those that one body may touch in this step. Of each pair, the smaller body lists
/// the other, so that a few places are enough.
struct Touchable {
  std::uint32_t count = 0;
  std::array<std::uint32_t, 15> others{};
};

/// Bodies in cell order, one array for each quantity, each padded by `padding` floats.
struct CrowdView {
  static constexpr std::uint32_t padding = 16;
  static constexpr std::uint32_t columns_per_reach = 4;
  /// Lanes share a run of candidates only if their cells are this close.
  static constexpr std::uint32_t widest_block = 32;

  enum Column : std::uint8_t {
    x,
    z,
    feet,
    head,
    radius,
    velocity_x,
    velocity_z,
    wanted_x,
    wanted_z,
    bearing_x,
    bearing_z,
    standing,
    margin,  ///< metres that it may move or be pushed
    look,    ///< metres of gap within which it notices another
    horizon,
    // The answers.
    swerve_x,
    swerve_z,
    company,
    column_count,
  };

  const CellOrder* cells = nullptr;
  std::array<float*, column_count> columns{};
  Touchable* touchable = nullptr;

  [[nodiscard]] WITS_INLINE std::uint32_t key(std::uint32_t at) const {
    return cells->keys()[cells->order()[at]];
  }
};

/// Fills in the answers and `touchable` for the sorted positions [begin, end). One lane is one body and lanes
/// never mix, so every width gives the same bits.
using CrowdKernel = void (*)(const CrowdView& crowd, std::uint32_t begin, std::uint32_t end);

/// The widest that this CPU runs, of at most `max_lanes`; 0 sets no limit.
CrowdKernel choose_crowd_kernel(std::uint32_t max_lanes);

}  // namespace wits::detail

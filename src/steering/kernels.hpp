#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <wits/core/detail/cell_order.hpp>
#include <wits/steering/behavior.hpp>

namespace wits {

/// Arrays that a kernel reads are padded by this many floats, the widest vector.
inline constexpr std::size_t widest_lanes = 16;

/// Below this squared speed, in m²/s², a vehicle keeps its heading.
inline constexpr float resting_speed_squared = 1e-8F;

/// Repulsion grows no further inside this squared distance, in m², so that it stays finite.
inline constexpr float closest_distance_squared = 1e-12F;

/// A force is usable if its square, in N², is below this, which NaN is not.
inline constexpr float unusable_force_squared = 1e32F;

/// Bodies in cell order, one array for each quantity.
struct FlockView {
  /// Cells are this many times narrower than the largest radius, which trims each run of candidates.
  static constexpr std::uint32_t columns_per_radius = 4;
  /// Lanes share a run of candidates only if their cells are this close.
  static constexpr std::uint32_t widest_block = 48;

  const detail::CellOrder* cells = nullptr;
  std::array<const float*, 3> position{};
  std::array<const float*, 3> heading{};
  const float* radius_squared = nullptr;  ///< negative for a body that needs no neighbours

  bool is_level = false;  ///< all are at one height, with level headings
  Neighborhood* found = nullptr;

  [[nodiscard]] WITS_INLINE std::uint32_t key(std::uint32_t at) const {
    return cells->keys()[cells->order()[at]];
  }
};

/// Vehicles whose forces are being summed, one array for each quantity.
struct MotionBatch {
  using Vectors = detail::ForceRound::Vectors;
  using Column = Vectors::value_type;

  alignas(64) Vectors force{};  ///< the sum so far
  Column max_force{};
};

/// One lane is one vehicle and lanes never mix, so every width gives the same bits.
struct SteeringKernels {
  std::string_view name;
  std::uint32_t lanes;
  /// Fills in `found` for the sorted positions [begin, end).
  void (*survey)(const FlockView& flock, std::uint32_t begin, std::uint32_t end);
  /// Adds as much of `asked` as `max_force` leaves room for. Returns whether it left out an unusable force.
  bool (*add_force)(MotionBatch& batch, const MotionBatch::Vectors& asked, std::size_t count);
};

/// The widest that this CPU runs, of at most `max_lanes`; 0 sets no limit.
SteeringKernels choose_steering_kernels(std::uint32_t max_lanes);

}  // namespace wits

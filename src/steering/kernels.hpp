#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <wits/core/detail/cell_order.hpp>

#include "core/vehicle_pages.hpp"
#include "recipe.hpp"

namespace wits::detail {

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

  const CellOrder* cells = nullptr;
  std::array<float*, 3> position{};
  std::array<float*, 3> heading{};
  float* radius_squared = nullptr;  ///< negative for a body that needs no neighbours, or sees beyond `reach`
  float reach = 0;                  ///< metres
  bool is_level = false;            ///< all are at one height, with level headings
  /// By slot. To save memory, a record first holds its body: the radius in `count`, the position in
  /// `repulsion` and the heading in `mean_heading`.
  Neighborhood* found = nullptr;

  [[nodiscard]] WITS_INLINE std::uint32_t key(std::uint32_t at) const {
    return cells->keys()[cells->order()[at]];
  }
};

/// Vehicles whose forces are being summed, one array for each quantity.
struct MotionBatch {
  using Vectors = ForceRound::Vectors;
  using Column = Vectors::value_type;

  alignas(64) Vectors force{};  ///< the sum so far
  Column max_force{};
  Column presence{};  ///< positive for a vehicle that is steered and active
};

/// One page of entity slots.
struct PageView {
  Vehicle* bodies = nullptr;
  const Vehicle* next_bodies = nullptr;  ///< to fetch ahead
  Recipe* recipes = nullptr;
  const Neighborhood* found = nullptr;
  std::uint32_t flags = 0;  ///< all that any of the recipes has
};

/// One lane is one vehicle and lanes never mix, so every width gives the same bits.
struct SteeringKernels {
  std::string_view name;
  std::uint32_t lanes;
  /// Copies the bodies at the sorted positions [begin, end) from `found` into the columns.
  void (*fill_columns)(const FlockView& flock, std::uint32_t begin, std::uint32_t end);
  /// Fills in `found` for the sorted positions [begin, end).
  void (*survey)(const FlockView& flock, std::uint32_t begin, std::uint32_t end);
  /// Sets each recipe's `outcome`, and its `force` to that of its leading behaviours.
  void (*sum_leading)(const PageView& page);
  /// Adds as much of `asked` as `max_force` leaves room for. Returns whether it left out an unusable force.
  bool (*add_force)(MotionBatch& batch, const MotionBatch::Vectors& asked, std::size_t count);
  /// Moves the bodies. Returns whether it left a heading alone, for its turn rate or its extras.
  bool (*integrate)(const PageView& page, float dt);
};

/// The widest that this CPU runs, of at most `max_lanes`; 0 asks for its quickest.
SteeringKernels choose_steering_kernels(std::uint32_t max_lanes);

}  // namespace wits::detail

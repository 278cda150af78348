#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <wits/steering/detail/steered.hpp>

namespace wits::detail {

/// What the kernels read and write of one vehicle's row. They work out its leading behaviours themselves,
/// for as long as those are the commonest kinds, and so need not fetch the row or the behaviours.
struct Recipe {
  static constexpr std::uint32_t longest = 4;

  /// `flags` has four bits for each leading behaviour, of which an active one sets one.
  static constexpr std::uint32_t separation = 1;
  static constexpr std::uint32_t alignment = 2;
  static constexpr std::uint32_t cohesion = 4;
  static constexpr std::uint32_t seek = 8;
  static constexpr std::uint32_t at_priority(std::uint32_t kinds, std::uint32_t priority) {
    return kinds << (4 * priority);
  }

  static constexpr std::uint32_t is_steered = 1U << 16U;
  static constexpr std::uint32_t uses_neighbors = 1U << 17U;
  static constexpr std::uint32_t has_extras = 1U << 18U;
  /// There are behaviours after the leading ones: all of them thread-safe, or else not.
  static constexpr std::uint32_t has_threaded_rest = 1U << 19U;
  static constexpr std::uint32_t has_serial_rest = 1U << 20U;
  /// A behaviour arrives or follows a path; see `guidance.hpp`.
  static constexpr std::uint32_t is_guided = 1U << 21U;
  /// What guidance has planned for this step.
  static constexpr std::uint32_t stops = 1U << 22U;
  static constexpr std::uint32_t keeps_remainder = 1U << 23U;
  static constexpr std::uint32_t leading_shift = 24;

  std::array<float, longest> weights{};
  Vec3 target{};  ///< of the one seek among the leading behaviours
  std::uint32_t flags = 0;
  Vec3 force{};  ///< of the last step
  /// 0 if the last step left the vehicle out, 1 if not, and 2 + n if behaviour n gave an unusable force.
  float outcome = 0;

  [[nodiscard]] std::uint32_t leading() const { return flags >> leading_shift; }
  /// The behaviour that the vehicle is guided by, or null: its first `FollowPath`, or else the first that
  /// arrives. It is active, and has a positive weight.
  [[nodiscard]] static const Behavior* guide_of(std::span<const Behavior> behaviors);
  /// Sets all but `force` and `outcome`.
  void sum_up(const Steered& row);
};

}  // namespace wits::detail

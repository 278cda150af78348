#pragma once

#include <cstdint>
#include <optional>
#include <wits/core/detail/prefetch.hpp>
#include <wits/steering/behavior.hpp>

namespace wits::detail {

/// What only some steered vehicles have.
struct SteeringExtras {
  std::optional<Path> path;
  Vector<Vec3> recent_velocities;  ///< a ring; empty unless the heading is smoothed
  std::uint32_t oldest_velocity = 0;
  std::optional<Vec3> facing_point;

  /// The heading after a step that ends at this position and velocity, before the turn rate is applied.
  /// Zero keeps the old one.
  Vec3 wanted_heading(Vec3 position, Vec3 velocity);

  void fields(Archive& archive);
};

/// A `SteeringSystem`'s data for one vehicle.
struct Steered {
  Vector<Behavior> behaviors;  ///< highest priority first
  Owned<SteeringExtras> extras;

  Random random;
  std::uint32_t behaviors_added = 0;
  Vec3 remainder{};  ///< metres of a slow approach that the position is too coarse to hold

  void prefetch_held() const { prefetch_items(behaviors); }
};

}  // namespace wits::detail

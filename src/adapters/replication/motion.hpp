#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/core/vehicle.hpp>

#include "bits.hpp"

namespace wits::detail::net {

/// A peer numbers the agents that it owns with slots, which are shorter than their ids.
inline constexpr std::uint32_t max_slots = 1U << 20U;

std::int64_t to_steps(float metres, float precision);
/// Clamped to ±`most`.
float from_steps(std::int64_t steps, float precision, float most = world_extent);

/// How a body moved at one time.
struct Motion {
  Vec3 position{};
  Vec3 velocity{};
  Vec3 heading{0, 0, 1};
  double time = 0;

  /// Carried on at its velocity, for `limit` seconds at most.
  [[nodiscard]] Vec3 position_at(double now, double limit) const {
    return position + velocity * static_cast<float>(math::clamp(now - time, 0.0, limit));
  }
};

/// A motion as it crosses.
struct Sample {
  static constexpr std::size_t columns = 6;

  std::uint32_t slot = 0;
  std::array<std::int64_t, columns> steps{};  ///< position and velocity
  bool faces_velocity = false;
  std::uint32_t yaw = 0;  ///< in 128ths of a turn, unless it does

  static Sample of(std::uint32_t slot, const Vehicle& body, float precision);
  [[nodiscard]] Motion motion(double time, float precision) const;
};

/// No fewer than this many of the samples, in any choice, fit in so many bytes.
std::size_t samples_that_fit(std::span<const Sample> samples, std::size_t bytes);
/// They must be in slot order. Each column is written from its least value, in just the bits that it needs.
void write_samples(BitWriter& out, std::span<const Sample> samples);
void read_samples(BitReader& in, Vector<Sample>& samples);

}  // namespace wits::detail::net

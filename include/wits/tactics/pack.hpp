#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <wits/core/time.hpp>

namespace wits {

enum class PackLevel : std::uint8_t { none, alerted, combat, panic };
constexpr std::array<std::string_view, 4> enum_names(PackLevel /*level*/) {
  return {"none", "alerted", "combat", "panic"};
}

/// How roused a pack is. Each level lapses by itself, so a lower call neither lowers nor prolongs a higher.
class PackAlert {
 public:
  static constexpr double default_duration = 5;  ///< seconds

  /// Does nothing for `none`, or unless the sum of the two times is a number.
  void raise(PackLevel level, double now, double duration = default_duration) {
    const auto rank = static_cast<std::size_t>(level);
    if (rank == 0 || rank > until_.size() || !math::is_finite(now + duration)) return;
    until_[rank - 1] = math::larger(until_[rank - 1], now + duration);
  }

  [[nodiscard]] PackLevel level(double now) const {
    std::size_t rank = until_.size();
    while (rank > 0 && time_reached(now, until_[rank - 1])) --rank;
    return static_cast<PackLevel>(rank);
  }

  void transfer(Archive& archive) { archive.value(until_, limits::duration); }

 private:
  std::array<double, 3> until_{};
};

/// Radii are metres, above 0 and up to 10⁶, and weights are 0 to 10⁶.
struct PackSteering {
  float separation_radius = 1.25F;
  float separation_weight = 1.5F;
  float neighbor_radius = 4.6875F;
  float cohesion_weight = 0.5F;
  float alignment_weight = 0;
  float blend = 0.35F;  ///< 0 to 1: the pack's share of the heading

  void fields(Archive& archive) {
    archive.field("separation_radius", separation_radius, Limits::above(0, 1e6));
    archive.field("separation_weight", separation_weight, Limits::between(0, 1e6));
    archive.field("neighbor_radius", neighbor_radius, Limits::above(0, 1e6));
    archive.field("cohesion_weight", cohesion_weight, Limits::between(0, 1e6));
    archive.field("alignment_weight", alignment_weight, Limits::between(0, 1e6));
    archive.field("blend", blend, limits::fraction);
  }
};

struct PackMate {
  Vec3 position{};
  Vec3 velocity{};
};

/// The weighted sum of three level unit vectors: away from the nearest mates, towards the middle of those
/// in range, and along their mean heading. A mate on the very spot, such as oneself, does not count.
inline Vec3 pack_force(Vec3 self, std::span<const PackMate> mates, const PackSteering& steering = {}) {
  Vec3 away{};
  Vec3 towards{};
  Vec3 along{};
  for (const PackMate& mate : mates) {
    const Vec3 offset = on_ground(mate.position - self);
    const float gap = length(offset);
    if (!(gap > 0)) continue;
    if (gap < steering.separation_radius) away -= unit(offset) * (1 - gap / steering.separation_radius);
    if (gap > steering.neighbor_radius) continue;
    towards += offset;
    along += unit(on_ground(mate.velocity));
  }
  return unit(away) * steering.separation_weight + unit(towards) * steering.cohesion_weight +
         unit(along) * steering.alignment_weight;
}

/// The level unit heading that blends a wanted direction, of any length, with that force.
inline Vec3 pack_heading(Vec3 wanted, Vec3 self, std::span<const PackMate> mates,
                         const PackSteering& steering = {}) {
  const Vec3 own = unit(on_ground(wanted));
  const Vec3 blended = own * (1 - steering.blend) + unit(pack_force(self, mates, steering)) * steering.blend;
  return length_squared(blended) > 0 ? unit(blended) : own;
}

}  // namespace wits

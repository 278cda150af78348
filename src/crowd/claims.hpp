#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/core/memory.hpp>
#include <wits/core/vec.hpp>

namespace wits::detail {

/// A short piece of the way that one agent means to walk.
struct Claim {
  Vec3 from{};
  Vec3 to{};
  Vec3 direction{};         ///< a unit vector
  float radius = 0;         ///< the agent's
  float breadth = 0;        ///< metres that its centre can move aside, at the narrowest place near here
  float seconds = 0;        ///< until it would be here
  std::uint32_t owner = 0;  ///< its index in the roster
  bool is_last = false;     ///< of a detour, so that it will stay here

  /// Metres between the piece and a body's centre, over those at which the two would touch. Infinite on
  /// another floor.
  [[nodiscard]] float clearance(Vec3 position, float other_radius) const {
    constexpr float headroom = 1.5F;  // metres
    const Vec3 offset = position - closest_point_on_segment(position, from, to);
    return std::abs(offset.y) < headroom ? length(on_ground(offset)) / (radius + other_radius)
                                         : math::infinity;
  }
};

/// The claims of one round of turns, by where they lie.
class Claims {
 public:
  /// Queries find each claim whose `clearance` is up to this.
  static constexpr float reach = 1.35F;

  void make_room(std::size_t claims);
  /// Forgets them all. Cells have a side of this many metres.
  void reset(float cell_size);
  void add(const Claim& claim);

  [[nodiscard]] bool empty() const { return claims_.empty(); }
  [[nodiscard]] std::span<const Claim> all() const { return claims_; }

  /// Visits those that are near a body, some of them more than once, and others too.
  template <class Visit>
  void for_each_near(Vec3 position, float radius, Visit visit) const {
    if (claims_.empty()) return;
    for_each_slot(position, position, radius, [&](std::size_t slot) {
      for (std::uint32_t entry = heads_[slot]; entry != 0; entry = entries_[entry - 1].next)
        visit(claims_[entries_[entry - 1].claim]);
    });
  }

 private:
  struct Entry {
    std::uint32_t claim;
    std::uint32_t next;  ///< one more than its index; 0 ends the list
    std::uint32_t slot;
  };

  template <class Visit>
  void for_each_slot(Vec3 from, Vec3 to, float radius, Visit visit) const {
    const auto cell = [&](float metres) {
      return static_cast<std::int64_t>(double{metres} * per_metre_ + 0x1p40);
    };
    const float margin = reach * radius;
    const std::int64_t last_x = cell(math::larger(from.x, to.x) + margin);
    const std::int64_t last_z = cell(math::larger(from.z, to.z) + margin);
    for (std::int64_t z = cell(math::smaller(from.z, to.z) - margin); z <= last_z; ++z) {
      for (std::int64_t x = cell(math::smaller(from.x, to.x) - margin); x <= last_x; ++x)
        visit(static_cast<std::size_t>(x + z * 4451) % slot_count);
    }
  }

  static constexpr std::size_t slot_count = 1U << 13U;

  double per_metre_ = 1;
  Vector<Claim> claims_;
  Vector<Entry> entries_;
  Vector<std::uint32_t> heads_;
};

}  // namespace wits::detail

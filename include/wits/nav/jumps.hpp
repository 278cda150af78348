#pragma once

#include <cmath>
#include <wits/core/archive.hpp>

namespace wits {

/// Which jumps and drops `NavMap::find_jumps` looks for. The defaults find none.
struct JumpOptions {
  float across = 0;     ///< metres, 0 to 20: the widest gap between two floors
  float down = 0;       ///< metres, 0 to 100: the deepest drop
  float radius = 0.4F;  ///< metres, 0 to 10: the widest body that may jump
  float height = 1.8F;  ///< metres, 0.05 to 100: the body that must clear the level

  [[nodiscard]] bool finds_any() const { return across > 0 || down > 0; }

  friend bool operator==(const JumpOptions&, const JumpOptions&) = default;

  void fields(Archive& archive) {
    archive.field("across", across, Limits::between(0, 20));
    archive.field("down", down, Limits::between(0, 100));
    archive.field("radius", radius, Limits::between(0, 10));
    archive.field("height", height, Limits::between(0.05F, 100));
  }
};

namespace detail {

/// Metres above the straight line, at a share of a leap that is this long and changes height by `climb`.
inline float leap_rise(float metres, float climb, float progress) {
  const float arc = 0.4F + 0.15F * metres + 0.25F * std::abs(climb);
  return 4 * arc * progress * (1 - progress);
}

class JumpFinder;

}  // namespace detail
}  // namespace wits

#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <wits/perception/target_id.hpp>

namespace wits {

/// Later versions may add senses, so give a `switch` a default.
enum class Sense : std::uint8_t { sight, hearing, touch, smell };

constexpr std::array<std::string_view, 4> enum_names(Sense /*sense*/) {
  return {"sight", "hearing", "touch", "smell"};
}

/// Makes an observer take time to notice. With `s` the strength of its strongest sense of a target, from 0
/// to 1, its awareness changes by `gain × s² × (1 + 4s) − decay × (1 − s)` a second.
struct AwarenessOptions {
  double gain = 2.5;           ///< 0 to 10⁶
  double decay = 0.2;          ///< 0 to 10⁶
  double memory_seconds = 12;  ///< a target unsensed for this long is lost; 0 to infinity
  double spotted_at = 0.6;     ///< above 0 and at most 1
  double lost_below = 0.15;    ///< 0 to `spotted_at`

  friend bool operator==(const AwarenessOptions&, const AwarenessOptions&) = default;

  void fields(Archive& archive) {
    archive.field("gain", gain, Limits::between(0, 1e6));
    archive.field("decay", decay, Limits::between(0, 1e6));
    archive.field("memory_seconds", memory_seconds, limits::duration.or_infinite());
    archive.field("spotted_at", spotted_at, Limits::above(0, 1));
    archive.field("lost_below", lost_below, limits::fraction);
    archive.require(lost_below <= spotted_at, "lost_below", "must not be more than spotted_at");
  }
};

/// The part of a memory record that a decision needs.
struct Awareness {
  EntityId target{};
  double level = 0;     ///< 0 to 1
  double stimulus = 0;  ///< 0 to 1: the strongest sense of it at the last look
  bool spotted = false;
  Vec3 position{};  ///< metres: where it was last sensed, which for smell is a mark of its trail
  double time = 0;  ///< seconds: when
  Sense sense = Sense::sight;
};

}  // namespace wits

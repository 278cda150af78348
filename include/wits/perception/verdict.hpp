#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace wits {

/// Whether a sense finds a target, or the first thing that stops it. Later versions may add verdicts, so
/// give a `switch` a default.
enum class SenseVerdict : std::uint8_t {
  sensed,
  range,     ///< too far to see even in full light, or to hear even with nothing in the way
  cone,      ///< too far to one side
  darkness,  ///< near enough in full light, but not in this light
  wall,      ///< the line of sight is blocked, or the noise is muffled below the threshold
  silent,    ///< it has made no noise of late, or left no scent
  inactive,  ///< the observer or the target is
  ignored,   ///< not a target that this observer looks for
};

constexpr std::array<std::string_view, 8> enum_names(SenseVerdict /*verdict*/) {
  return {"sensed", "range", "cone", "darkness", "wall", "silent", "inactive", "ignored"};
}

}  // namespace wits

#pragma once

#include <hwy/targets.h>

#include <cstdint>

namespace wits::detail {

/// Whether to run a Highway target of `lanes` floats. `max_lanes` is as in `WorldOptions`.
inline bool should_run(std::int64_t target, std::uint32_t lanes, std::uint32_t max_lanes) {
  // On 32-bit Arm, NEON only estimates a quotient or a root, and flushes small numbers to zero.
  if (HWY_ARCH_ARM_V7) return false;
  const std::int64_t supported = hwy::SupportedTargets();
  if ((supported & target) == 0) return false;
  if (max_lanes != 0) return lanes <= max_lanes;
  // Before Ice Lake, 512-bit arithmetic lowers the core's clock by more than it saves, for the game too.
  return target != HWY_AVX3 || (supported & HWY_AVX3_DL) != 0;
}

}  // namespace wits::detail

#include "crowd/kernels.hpp"

#include <cstdint>

#ifdef WITS_HAS_HIGHWAY

// Highway includes this file again for each target. Those whose vectors have no fixed size are left out.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS ~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crowd/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/lane_choice.hpp"

HWY_BEFORE_NAMESPACE();
namespace wits::detail::HWY_NAMESPACE {
#include "core/lanes_inl.hpp"
#include "core/records_inl.hpp"
#include "crowd/swerve_inl.hpp"
}  // namespace wits::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

#if !defined(WITS_HAS_HIGHWAY) || HWY_ONCE

namespace wits::detail {

namespace portable {
#define WITS_PORTABLE_LANES
#include "core/lanes_inl.hpp"
#include "core/records_inl.hpp"
#include "crowd/swerve_inl.hpp"
}  // namespace portable

CrowdKernel choose_crowd_kernel([[maybe_unused]] std::uint32_t max_lanes) {
#ifdef WITS_HAS_HIGHWAY
  struct Target {
    std::int64_t bit;
    std::uint32_t lanes;
    CrowdKernel kernel;
  };
  for (const Target target : {Target{HWY_AVX3, 16, HWY_CHOOSE_AVX3(find_swerves)},
                              Target{HWY_AVX2, 8, HWY_CHOOSE_AVX2(find_swerves)},
                              Target{HWY_SSE4, 4, HWY_CHOOSE_SSE4(find_swerves)},
                              Target{HWY_NEON, 4, HWY_CHOOSE_NEON(find_swerves)}}) {
    if (target.kernel != nullptr && should_run(target.bit, target.lanes, max_lanes)) return target.kernel;
  }
#endif
  return &portable::find_swerves;
}

}  // namespace wits::detail

#endif

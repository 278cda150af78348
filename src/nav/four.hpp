#pragma once

#include <array>
#include <cstddef>
#include <wits/core/math.hpp>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#endif

namespace wits::detail {

/// Four floats, none of them NaN, worked on at once. A tree's branch is too little work to pay for choosing a
/// kernel at run time, so this uses only what every CPU of the target has. Both forms give the same bits.
#if defined(__SSE2__) || defined(_M_X64)
// NOLINTBEGIN(portability-simd-intrinsics): the portable form follows.
struct Four {
  __m128 lanes;

  WITS_INLINE static Four all(float value) { return {_mm_set1_ps(value)}; }
  /// The address is a multiple of 16.
  WITS_INLINE static Four at(const float* first) { return {_mm_load_ps(first)}; }
  WITS_INLINE Four operator-(Four other) const { return {_mm_sub_ps(lanes, other.lanes)}; }
  WITS_INLINE Four operator*(Four other) const { return {_mm_mul_ps(lanes, other.lanes)}; }
  [[nodiscard]] WITS_INLINE Four smaller(Four other) const { return {_mm_min_ps(lanes, other.lanes)}; }
  [[nodiscard]] WITS_INLINE Four larger(Four other) const { return {_mm_max_ps(lanes, other.lanes)}; }
  /// A bit for each lane.
  [[nodiscard]] WITS_INLINE unsigned at_most(Four other) const {
    return static_cast<unsigned>(_mm_movemask_ps(_mm_cmple_ps(lanes, other.lanes)));
  }
};
// NOLINTEND(portability-simd-intrinsics)
#else
struct Four {
  std::array<float, 4> lanes;

  static Four all(float value) { return {{value, value, value, value}}; }
  static Four at(const float* first) { return {{first[0], first[1], first[2], first[3]}}; }
  Four operator-(Four other) const {
    return with(other, [](float a, float b) { return a - b; });
  }
  Four operator*(Four other) const {
    return with(other, [](float a, float b) { return a * b; });
  }
  [[nodiscard]] Four smaller(Four other) const { return with(other, math::smaller<float>); }
  [[nodiscard]] Four larger(Four other) const { return with(other, math::larger<float>); }
  [[nodiscard]] unsigned at_most(Four other) const {
    unsigned bits = 0;
    for (std::size_t lane = 0; lane < 4; ++lane) bits |= (lanes[lane] <= other.lanes[lane] ? 1U : 0U) << lane;
    return bits;
  }

  template <class Join>
  [[nodiscard]] WITS_INLINE Four with(Four other, Join join) const {
    for (std::size_t lane = 0; lane < 4; ++lane) other.lanes[lane] = join(lanes[lane], other.lanes[lane]);
    return other;
  }
};
#endif

}  // namespace wits::detail

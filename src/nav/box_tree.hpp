#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <wits/nav/bounds.hpp>
#include <wits/nav/triangle_tree.hpp>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#endif

namespace wits::detail {

Result<void> check_mesh(const TriangleMesh& mesh);

/// A triangle, ready for queries.
struct Facet {
  std::array<Vec3, 3> corners{};
  /// Metres within which a point counts as on it: a few times what rounding to floats can have moved it.
  float skin = 0;
};

/// A bounding-volume tree with four children to a node, and one triangle to a leaf. Its boxes are padded and
/// its tests lean towards a hit, so it only ever leaves out triangles that a query would not meet.
struct BoxTree {
  static constexpr std::uint32_t leaf = 1U << 31U;
  /// Splits below half of this are even, so 2³¹ triangles fit.
  static constexpr std::size_t most_depth = 64;

  struct alignas(64) Branch {
    /// The low x, y and z of each child's box, and then the high. An absent child's box is inside out.
    std::array<std::array<float, 4>, 6> sides{};
    std::array<std::uint32_t, 4> children{};  ///< a branch, or `leaf` and a facet
  };

  /// The mesh must be valid.
  explicit BoxTree(const TriangleMesh& mesh);

  Vector<Facet> facets;     ///< in the mesh's order
  Vector<Branch> branches;  ///< the root first
};

/// A segment, grown by a radius, against four boxes at a time.
class BoxProbe {
 public:
  BoxProbe(Vec3 from, Vec3 to) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const float along = to[static_cast<int>(axis)] - from[static_cast<int>(axis)];
      from_[axis] = from[static_cast<int>(axis)];
      // Never infinite, which would make NaN of a start on a box's side.
      per_meter_[axis] = std::abs(along) > 1e-20F ? 1 / along : 1e20F;
      near_[axis] = per_meter_[axis] < 0 ? axis + 3 : axis;
      far_[axis] = per_meter_[axis] < 0 ? axis : axis + 3;
    }
  }

  /// A bit for each child that is within `radius` of the first `reach` of the segment.
  template <bool IsWide>
  [[nodiscard]] WITS_INLINE unsigned touched(const BoxTree::Branch& branch, float radius, float reach) const {
    constexpr float leeway = 1 + 0x1p-20F;
#if defined(__SSE2__) || defined(_M_X64)
    // NOLINTBEGIN(portability-simd-intrinsics): the loop below is the portable form.
    __m128 enter = _mm_setzero_ps();
    __m128 leave = _mm_set1_ps(reach);
    const auto clip = [&](std::size_t axis) {
      __m128 to_near = _mm_sub_ps(_mm_load_ps(branch.sides[near_[axis]].data()), _mm_set1_ps(from_[axis]));
      __m128 to_far = _mm_sub_ps(_mm_load_ps(branch.sides[far_[axis]].data()), _mm_set1_ps(from_[axis]));
      if constexpr (IsWide) {
        const __m128 grown = _mm_set1_ps(std::copysign(radius * leeway, per_meter_[axis]));
        to_near = _mm_sub_ps(to_near, grown);
        to_far = _mm_add_ps(to_far, grown);
      }
      enter = _mm_max_ps(enter, _mm_mul_ps(to_near, _mm_set1_ps(per_meter_[axis])));
      leave = _mm_min_ps(leave, _mm_mul_ps(to_far, _mm_set1_ps(per_meter_[axis])));
    };
    clip(0);
    clip(1);
    clip(2);
    return static_cast<unsigned>(
        _mm_movemask_ps(_mm_cmple_ps(enter, _mm_mul_ps(leave, _mm_set1_ps(leeway)))));
    // NOLINTEND(portability-simd-intrinsics)
#else
    unsigned bits = 0;
    for (std::size_t child = 0; child < 4; ++child) {
      float enter = 0;
      float leave = reach;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const float grown = IsWide ? std::copysign(radius * leeway, per_meter_[axis]) : 0;
        enter =
            math::larger(enter, (branch.sides[near_[axis]][child] - from_[axis] - grown) * per_meter_[axis]);
        leave =
            math::smaller(leave, (branch.sides[far_[axis]][child] - from_[axis] + grown) * per_meter_[axis]);
      }
      bits |= enter <= leave * leeway ? 1U << child : 0;
    }
    return bits;
#endif
  }

  /// Calls `visit(index)` for each facet that may be that near, until it returns true. It may lessen `radius`
  /// and `reach` as it goes.
  template <bool IsWide, class Visit>
  WITS_INLINE bool search(const BoxTree& tree, const float& radius, const float& reach, Visit visit) const {
    std::array<std::uint32_t, 3 * BoxTree::most_depth + 4> waiting;  // NOLINT(*-member-init): a hot path.
    std::size_t count = 0;
    for (std::uint32_t next = 0;; next = waiting[--count]) {
      while ((next & BoxTree::leaf) == 0) {
        const BoxTree::Branch& branch = tree.branches[next];
        unsigned bits = touched<IsWide>(branch, radius, reach);
        if (bits == 0) break;
        next = branch.children[static_cast<std::size_t>(std::countr_zero(bits))];
        for (bits &= bits - 1; bits != 0; bits &= bits - 1) {
          waiting[count++] = next;
          next = branch.children[static_cast<std::size_t>(std::countr_zero(bits))];
        }
      }
      if ((next & BoxTree::leaf) != 0 && visit(next & ~BoxTree::leaf)) return true;
      if (count == 0) return false;
    }
  }

 private:
  std::array<float, 3> from_{};
  std::array<float, 3> per_meter_{};
  std::array<std::size_t, 3> near_{};
  std::array<std::size_t, 3> far_{};
};

}  // namespace wits::detail

#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <wits/nav/bounds.hpp>
#include <wits/nav/triangle_tree.hpp>

#include "four.hpp"

namespace wits::detail {

Result<void> check_mesh(const TriangleMesh& mesh);

/// A triangle, ready for queries.
struct Facet {
  std::array<Vec3, 3> corners{};
  /// Metres within which a point counts as on it: a few times what rounding to floats can have moved it.
  float skin = 0;
  std::uint32_t index = 0;  ///< in the mesh
  bool ends_leaf = false;
};

/// A bounding-volume tree with eight children to a node. Its boxes are padded and
/// its tests lean towards a hit, so it only ever leaves out triangles that a query would not meet.
struct BoxTree {
  static constexpr std::uint32_t leaf = 1U << 31U;
  static constexpr std::size_t most_in_leaf = 2;
  static constexpr std::size_t width = 8;
  /// Splits below half of this are even, so 2³¹ triangles fit.
  static constexpr std::size_t most_depth = 64;

  struct alignas(32) Branch {
    /// The low x, y and z of each child's box, and then the high. An absent child's box is inside out.
    std::array<std::array<float, width>, 6> sides{};
    std::array<std::uint32_t, width> children{};  ///< a branch, or `leaf` and its first facet
  };

  /// The mesh must be valid.
  explicit BoxTree(const TriangleMesh& mesh);

  Vector<Facet> facets;     ///< leaf by leaf
  Vector<Branch> branches;  ///< the root first
};

/// A segment, grown by a radius, against the boxes of a branch.
class BoxProbe {
 public:
  WITS_INLINE BoxProbe(Vec3 from, Vec3 to) {
    set_axis(0, from.x, to.x - from.x);
    set_axis(1, from.y, to.y - from.y);
    set_axis(2, from.z, to.z - from.z);
  }

  /// A bit for each child that is within `radius` of the first `reach` of the segment.
  template <bool IsWide>
  [[nodiscard]] WITS_INLINE unsigned touched(const BoxTree::Branch& branch, float radius, float reach) const {
    return four_touched<IsWide>(branch, 0, radius, reach) | four_touched<IsWide>(branch, 4, radius, reach)
                                                                << 4U;
  }

  /// Calls `visit(facet)` for each facet that may be that near, until it returns true. It may lessen `radius`
  /// and `reach` as it goes.
  template <bool IsWide, class Visit>
  WITS_INLINE bool search(const BoxTree& tree, const float& radius, const float& reach, Visit visit) const {
    std::array<std::uint32_t, BoxTree::width * BoxTree::most_depth> waiting;  // NOLINT(*-member-init): hot.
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
      for (bool is_leaf = (next & BoxTree::leaf) != 0; is_leaf; ++next) {
        const Facet& facet = tree.facets[next & ~BoxTree::leaf];
        if (visit(facet)) return true;
        is_leaf = !facet.ends_leaf;
      }
      if (count == 0) return false;
    }
  }

 private:
  /// Makes up for rounding in the tests.
  static constexpr float leeway = 1 + 0x1p-20F;

  WITS_INLINE void set_axis(std::size_t axis, float from, float along) {
    // Never infinite, which would make NaN of a start on a box's side.
    const float rate = std::abs(along) > 1e-20F ? 1 / along : 1e20F;
    const std::size_t backwards = std::size_t{std::bit_cast<std::uint32_t>(rate) >> 31U} * 3;
    from_[axis] = Four::all(from);
    near_rate_[axis] = Four::all(rate);
    far_rate_[axis] = Four::all(rate * leeway);
    near_[axis] = axis + backwards;
    far_[axis] = axis + 3 - backwards;
  }

  template <bool IsWide>
  [[nodiscard]] WITS_INLINE unsigned four_touched(const BoxTree::Branch& branch, std::size_t first,
                                                  float radius, float reach) const {
    Four enter = Four::all(0);
    Four leave = Four::all(reach * leeway);
    clip<IsWide>(branch, first, 0, radius, enter, leave);
    clip<IsWide>(branch, first, 1, radius, enter, leave);
    clip<IsWide>(branch, first, 2, radius, enter, leave);
    return enter.at_most(leave);
  }

  template <bool IsWide>
  WITS_INLINE void clip(const BoxTree::Branch& branch, std::size_t first, std::size_t axis, float radius,
                        Four& enter, Four& leave) const {
    Four to_near = Four::at(&branch.sides[near_[axis]][first]) - from_[axis];
    Four to_far = Four::at(&branch.sides[far_[axis]][first]) - from_[axis];
    if constexpr (IsWide) {
      const float grown = near_[axis] == axis ? radius * leeway : -radius * leeway;
      to_near = to_near - Four::all(grown);
      to_far = to_far - Four::all(-grown);
    }
    enter = enter.larger(to_near * near_rate_[axis]);
    leave = leave.smaller(to_far * far_rate_[axis]);
  }

  // NOLINTBEGIN(*-member-init): the constructor sets them.
  std::array<Four, 3> from_;
  std::array<Four, 3> near_rate_;  ///< of the segment for each metre
  std::array<Four, 3> far_rate_;
  // NOLINTEND(*-member-init)
  std::array<std::size_t, 3> near_{};
  std::array<std::size_t, 3> far_{};
};

}  // namespace wits::detail

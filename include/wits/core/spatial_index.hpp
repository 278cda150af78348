#pragma once

#include <cstdint>
#include <span>
#include <wits/core/detail/cell_order.hpp>
#include <wits/core/function.hpp>

namespace wits {

/// Finds the points near a place. It has no bounds and nothing to tune, and rebuilding takes linear
/// time and reuses its memory. Queries may run on several threads at once.
class SpatialIndex {
 public:
  /// Points for which `is_in_world` is false are never found.
  void build(std::span<const Vec3> points);

  /// Replaces `found` with the indices of the points within `radius` (inclusive, in 3D), ascending.
  void query(Vec3 center, float radius, Vector<std::uint32_t>& found) const;

  /// Calls `visit(index)` for the same points, in no set order and perhaps more than once.
  void visit_near(Vec3 center, float radius, FunctionRef<void(std::uint32_t)> visit) const;

 private:
  template <class Visit>
  void scan(Vec3 center, float radius, Visit visit) const;

  struct Entry {
    Vec3 position{};
    std::uint32_t index = 0;
  };

  detail::CellOrder cells_;
  Vector<Entry> sorted_;
  Vector<std::uint32_t> usable_;
  Vector<Vec2> ground_;
};

}  // namespace wits

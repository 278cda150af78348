#pragma once

#include <wits/core/archive.hpp>

namespace wits {

/// A box along the axes, in metres. Its faces belong to it.
struct NavBounds {
  Vec3 low{};
  Vec3 high{};

  static NavBounds around(Vec3 center, Vec3 size) { return {center - size * 0.5F, center + size * 0.5F}; }

  /// As seen from above.
  [[nodiscard]] bool covers(Vec3 point) const {
    return point.x >= low.x && point.x <= high.x && point.z >= low.z && point.z <= high.z;
  }
  /// As seen from above.
  [[nodiscard]] bool overlaps(const NavBounds& other) const {
    return other.high.x >= low.x && other.low.x <= high.x && other.high.z >= low.z && other.low.z <= high.z;
  }

  void include(Vec3 point) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = math::smaller(low[axis], point[axis]);
      high[axis] = math::larger(high[axis], point[axis]);
    }
  }

  void include(const NavBounds& other) {
    include(other.low);
    include(other.high);
  }

  friend bool operator==(const NavBounds&, const NavBounds&) = default;

  void fields(Archive& archive) {
    archive.field("low", low, Limits::between(-1e10, 1e10).required());
    archive.field("high", high, Limits::between(-1e10, 1e10).required());
    archive.require(low.x <= high.x && low.y <= high.y && low.z <= high.z, "high",
                    "must not be below `low` on any axis");
  }
};

}  // namespace wits

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <wits/core/archive.hpp>

namespace wits {

/// Waypoints, and how far along them a vehicle is.
struct Path {
  Vector<Vec3> waypoints{};  ///< metres
  bool loop = false;
  std::uint32_t index = 0;  ///< of the waypoint being headed for

  /// True once the last waypoint is the one being headed for, which is before it is reached.
  [[nodiscard]] bool is_finished() const { return !loop && std::size_t{index} + 1 >= waypoints.size(); }

  /// Past the end it wraps if it loops, and otherwise stays.
  void advance() {
    if (!is_finished()) index = index + 1 < waypoints.size() ? index + 1 : 0;
  }

  /// The closing segment counts if it loops, and the first segment wins a tie. Needs a waypoint.
  [[nodiscard]] Vec3 closest_point(Vec3 point) const {
    WITS_ASSERT(!waypoints.empty(), "the path is empty");
    Vec3 best = waypoints.front();
    const std::size_t segments = waypoints.size() - (loop ? 0 : 1);
    for (std::size_t from = 0; from < segments; ++from) {
      const Vec3 found =
          closest_point_on_segment(point, waypoints[from], waypoints[(from + 1) % waypoints.size()]);
      if (distance_squared(found, point) < distance_squared(best, point)) best = found;
    }
    return best;
  }

  void fields(Archive& archive) {
    archive.field("waypoints", waypoints, limits::coordinate.required());
    archive.field("loop", loop);
    const bool says_start = archive.is_authored() && archive.source("start_index") != nullptr;
    const std::string_view index_key = says_start ? "start_index" : "index";
    archive.field(index_key, index);
    archive.require(index == 0 || index < waypoints.size(), index_key, "is past the last waypoint");
  }
};

}  // namespace wits

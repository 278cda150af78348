#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <wits/nav/bounds.hpp>

namespace wits::detail {

inline constexpr std::size_t most_areas = 16;

/// Has a short list of boxes hold one more. It joins one that it overlaps or, in a full list, the nearest.
inline void add_area(Vector<NavBounds>& areas, const NavBounds& area) {
  const auto gap = [&](const NavBounds& other) {
    return other.overlaps(area) ? -1 : distance_squared(other.low + other.high, area.low + area.high);
  };
  const auto nearest = std::ranges::min_element(areas, {}, gap);
  if (nearest != areas.end() && (nearest->overlaps(area) || areas.size() >= most_areas)) {
    nearest->include(area);
  } else {
    areas.push_back(area);
  }
}

/// Of one or more.
inline NavBounds box_round(std::span<const NavBounds> areas) {
  NavBounds box = areas.front();
  for (const NavBounds& area : areas) box.include(area);
  return box;
}

inline NavBounds box_round(Vec3 a, Vec3 b, Vec3 c) {
  NavBounds box{a, a};
  box.include(b);
  box.include(c);
  return box;
}

}  // namespace wits::detail

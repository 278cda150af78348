#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <wits/nav.hpp>

#include "support/test.hpp"

namespace wits::test {

inline Shared<NavMap> map_of(std::initializer_list<std::string_view> rows) {
  return make_nav_map(share(Grid::from_rows(rows).value()));
}

/// The centre of a cell of 1 m.
inline Vec3 at(int x, int z) { return {static_cast<float>(x) + 0.5F, 0, static_cast<float>(z) + 0.5F}; }

inline void lay(NavMap& map, std::initializer_list<NavLink> links, std::initializer_list<Zone> zones = {}) {
  NavOverlay overlay;
  for (const NavLink& link : links) overlay.links.set(link).value();
  for (const Zone& zone : zones) overlay.zones.set(zone).value();
  map.apply(overlay);
}

/// The ids of the links that a path crosses, run together.
inline std::string links_of(const NavPath& path) {
  std::string ids;
  for (const RoutePoint& point : path.points) ids += point.link.view();
  return ids;
}

/// Visits places 2 cm apart along the legs that are walked.
template <class Visit>
void for_each_step(const Vector<RoutePoint>& points, Visit visit) {
  for (std::size_t leg = 1; leg < points.size(); ++leg) {
    if (points[leg].ends_link()) continue;
    const Vec3 from = points[leg - 1].position;
    const Vec3 along = points[leg].position - from;
    const int steps = 1 + static_cast<int>(length(along) / 0.02F);
    for (int step = 0; step <= steps; ++step)
      visit(from + along * (static_cast<float>(step) / static_cast<float>(steps)));
  }
}

inline float least_clearance(const NavMap& map, const Vector<RoutePoint>& points) {
  float least = 2;
  for_each_step(points, [&](Vec3 place) { least = map.clearance(place, least); });
  return least;
}

}  // namespace wits::test

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "terrain.hpp"

namespace wits::detail {
namespace {

/// Whether the straight walk between the ends of a stretch enters a disc that the stretch does not.
bool meets_new_toll(const Terrain& terrain, const Tolls& tolls, std::span<const RoutePoint> stretch) {
  const auto entered = [&](Vec3 from, Vec3 to) {
    Tolls::Set all = 0;
    const auto walk_to = [&](Vec3 point) { all |= tolls.entered(std::exchange(from, point), point); };
    terrain.map.follow_ground(from, to, walk_to);
    walk_to(to);
    return all;
  };
  Tolls::Set unpaid = entered(stretch.front().position, stretch.back().position);
  for (std::size_t index = 1; index < stretch.size() && unpaid != 0; ++index)
    unpaid &= ~entered(stretch[index - 1].position, stretch[index].position);
  return unpaid != 0;
}

/// Finds each shortcut by doubling its reach and then halving, so a long straight costs few tests.
void pull_once(const Terrain& terrain, const Tolls* tolls, Vector<RoutePoint>& points,
               Vector<double>& costs) {
  const bool is_even = terrain.is_even();
  costs.assign(points.size(), 0);
  std::size_t priced = 0;  ///< `costs` add up from the anchor to here
  const auto costs_no_more = [&](std::size_t first, std::size_t last) {
    const double straight = terrain.cost_of_walk(points[first].position, points[last].position);
    if (terrain.is_least_possible(straight, points[first].position, points[last].position)) return true;
    for (priced = math::larger(priced, first); priced < last; ++priced)
      costs[priced + 1] =
          costs[priced] + terrain.cost_of_walk(points[priced].position, points[priced + 1].position);
    return straight <= (costs[last] - costs[first]) * (1 + 1e-4);
  };
  const auto can_skip = [&](std::size_t first, std::size_t last) {
    return terrain.may_walk(points[first].position, points[last].position) &&
           (is_even || costs_no_more(first, last)) &&
           (tolls == nullptr ||
            !meets_new_toll(terrain, *tolls, std::span(points).subspan(first, last - first + 1)));
  };
  std::size_t kept = 1;
  std::size_t walk_end = 0;  ///< the next point that a link leads to
  for (std::size_t anchor = 0; anchor + 1 < points.size();) {
    walk_end = math::larger(walk_end, anchor + 1);
    while (walk_end < points.size() && !points[walk_end].ends_link()) ++walk_end;
    const std::size_t beyond = walk_end - anchor;
    std::size_t good = 1;
    for (std::size_t bad = beyond; good + 1 < bad;) {
      const std::size_t tried = bad == beyond ? math::smaller(2 * good, bad - 1) : (good + bad) / 2;
      (can_skip(anchor, anchor + tried) ? good : bad) = tried;
    }
    anchor += good;
    points[kept++] = points[anchor];
  }
  points.resize(kept);
}

}  // namespace

void pull_string(const Terrain& terrain, const Tolls* tolls, Vector<RoutePoint>& points,
                 Vector<double>& costs) {
  for (std::size_t before = SIZE_MAX; points.size() > 2 && points.size() < before;) {
    before = points.size();
    pull_once(terrain, tolls, points, costs);
  }
}

}  // namespace wits::detail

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
  for (std::size_t index = 1; index < points.size() && !is_even; ++index) {
    if (points[index].ends_link()) continue;
    costs[index] =
        costs[index - 1] + terrain.cost_of_walk(points[index - 1].position, points[index].position);
  }
  const auto can_skip = [&](std::size_t first, std::size_t last) {
    const Vec3 from = points[first].position;
    const Vec3 to = points[last].position;
    return terrain.may_walk(from, to) &&
           (is_even || terrain.cost_of_walk(from, to) <= (costs[last] - costs[first]) * (1 + 1e-4)) &&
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

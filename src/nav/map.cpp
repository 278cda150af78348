#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <wits/nav/search.hpp>

namespace wits {
NavPath NavMap::find_path(Vec3 from, Vec3 to, const NavProfile& profile,
                          const NavPathOptions& options) const {
  return NavSearch().find(*this, from, to, profile, options);
}

float NavMap::clearance(Vec3 point, float limit) const {
  if (!(limit > 0)) return 0;
  const float to_wall = surface_clearance(point, limit);
  return has_obstacles() ? zones().obstacle_distance(point, to_wall) : to_wall;
}

std::optional<Vec3> NavMap::nearest_point(Vec3 point, float radius, float max_distance) const {
  if (!is_in_world(point) || !(max_distance >= 0)) return {};
  return surface_nearest(point, radius, max_distance, [&](Vec3 place) {
    return !has_obstacles() || !zones().sweep(place, place, radius);
  });
}

std::optional<Vec3> NavMap::random_point_near(Vec3 center, float range, Random& random, float radius) const {
  if (!(range >= 0) || !is_in_world(center)) return {};
  const NavBounds box = bounds();
  range = math::smaller(range, ground_distance(center, box.low) + ground_distance(box.low, box.high));
  center.y = height(center).value_or(center.y);
  const std::optional<Vec3> start = nearest_point(center, radius, range);
  if (!start) return {};
  constexpr int tries = 24;
  NavHit hit;
  for (int attempt = 0; attempt < tries && !hit.is_clear; ++attempt) {
    const Vec3 direction = direction_of_yaw(random.between(0, math::two_pi));
    hit = clear_line(*start, center + direction * (range * static_cast<float>(math::sqrt(random.next()))),
                     radius);
  }
  if (hit.is_clear) return hit.point;
  // In a tight place few draws land in sight, so take a share of the last one's way.
  return slide(*start, *start + (hit.point - *start) * static_cast<float>(random.next()), radius);
}

void NavMap::for_each_edge(FunctionRef<void(Vec3, Vec3, Vec3)> visit) const {
  for_each_polygon([&](std::span<const Vec3> corners) {
    Vec3 middle{};
    for (const Vec3 corner : corners) middle += (corner - corners[0]) / static_cast<float>(corners.size());
    for (std::size_t index = 0; index < corners.size(); ++index) {
      const Vec3 from = corners[index];
      const Vec3 to = corners[(index + 1) % corners.size()];
      const Vec3 side = local_frame(unit(on_ground(to - from))).side;
      visit(from, to, dot(side, from - corners[0] - middle) > 0 ? side : -side);
    }
  });
}

std::optional<ZoneHit> NavMap::obstacle_on_walk(Vec3 from, Vec3 to, float radius) const {
  from.y = height(from).value_or(from.y);
  to.y = height(to).value_or(to.y);
  const float whole = ground_distance(from, to);
  std::optional<ZoneHit> hit;
  Vec3 reached = from;
  const auto walk_to = [&](Vec3 point) {
    if (hit) return;
    hit = zones().sweep(reached, point, radius);
    if (hit && whole > 0)
      hit->fraction =
          (ground_distance(from, reached) + hit->fraction * ground_distance(reached, point)) / whole;
    reached = point;
  };
  follow_ground(from, to, walk_to);
  walk_to(to);
  return hit;
}

NavHit NavMap::clear_line(Vec3 from, Vec3 to, float radius) const {
  const NavHit wall = surface_line(from, to, radius);
  if (!has_obstacles() || !(wall.fraction > 0)) return wall;
  const std::optional<ZoneHit> zone = obstacle_on_walk(from, wall.point, radius);
  if (!zone) return wall;
  // Stopping at the full radius leaves room for rounding.
  const std::optional<ZoneHit> touch = zones().sweep(from, wall.point, radius, true);
  const float fraction = math::smaller(zone->fraction, touch ? touch->fraction : 1);
  return {false, wall.fraction * fraction,
          surface_line(from, from + (wall.point - from) * fraction, radius).point, zone->normal};
}

std::optional<Vec3> NavMap::surface_walk(Vec3 from, Vec3 to, float radius) const {
  const NavHit hit = surface_line(from, to, radius);
  return hit.fraction >= 1 ? std::optional(hit.point) : std::nullopt;
}

std::optional<Vec3> NavMap::walk_straight(Vec3 from, Vec3 to, float radius) const {
  const std::optional<Vec3> end = surface_walk(from, to, radius);
  return end && has_obstacles() && obstacle_on_walk(from, *end, radius) ? std::nullopt : end;
}

Vec3 NavMap::slide_past_obstacles(Vec3 from, Vec3 to, float radius) const {
  constexpr int most_contacts = 3;
  from.y = height(from).value_or(from.y);
  const Vec3 start = from;
  // Each contact turns the move outwards by more than rounding could turn it in.
  const float skin = 1e-5F + math::larger(std::abs(from.x), std::abs(from.z)) * 0x1p-22F;
  for (int contact = 0; contact < most_contacts; ++contact) {
    const Vec3 end = surface_slide(from, to, radius);
    const std::optional<ZoneHit> hit = zones().sweep(from, end, radius, true);
    if (!hit) return end;
    const Vec3 rest = on_ground(end - from) * (1 - hit->fraction);
    from = surface_slide(from, from + (end - from) * hit->fraction, radius);
    to = from + rest + hit->normal * (skin - dot(rest, hit->normal));
    // A step in the floor can bring it into an obstacle sooner than the straight line did.
    if (zones().sweep(from, from, radius) && !zones().sweep(start, start, radius)) return start;
  }
  return from;
}

Result<void> NavMap::check_link(const NavLink& link, float radius) const {
  for (const auto& [key, end] : {std::pair{"from", link.from}, std::pair{"to", link.to}}) {
    if (nearest_point(end, radius, link.snap_distance)) continue;
    return Error(ErrorCode::not_found, key,
                 detail::concat("link ", detail::quote(link.id), " has no walkable ground within ",
                                link.snap_distance, " m of ", to_json(end)));
  }
  return {};
}

}  // namespace wits

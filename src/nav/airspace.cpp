#include "airspace.hpp"

#include <cmath>
#include <optional>
#include <wits/nav/detail/level.hpp>

namespace wits {

bool NavSearch::asks_game(const NavMap& map) { return map.kept_level_ && map.kept_level_->asks_game(); }

namespace detail {

Airspace::Airspace(const NavMap* map, const ZoneSet& zones, Vec3 home, float radius, const NavSystem* asker)
    : map_(map),
      zones_(map != nullptr ? &map->zones() : &zones),
      asker_(asker),
      tree_(map != nullptr ? map->triangles() : nullptr),
      home_(home),
      radius_(math::larger(radius, least_radius)),
      margin_(0.02F * radius_ + math::larger(std::abs(home.x), std::abs(home.z)) * 0x1p-22F) {
  if (map == nullptr || tree_ != nullptr) return;
  constexpr float lowest_storey = 2;  // metres
  const bool may_have_storeys = map->kind() != "grid" && map->kind() != "waypoint" &&
                                map->bounds().high.y - map->bounds().low.y > lowest_storey;
  casts_rays_ = may_have_storeys || NavSearch::asks_game(*map);
}

template <class Visit>
void Airspace::for_each_obstacle(Vec3 from, Vec3 to, float reach, Visit visit) const {
  if (!zones_->has(ZoneKind::obstacle)) return;
  for (const Zone& zone : zones_->all()) {
    if (!zone.active || zone.kind != ZoneKind::obstacle) continue;
    const float range = reach + zone.radius + zone.half_size.x + zone.half_size.y;
    const auto is_aside = [&](int axis) {
      return zone.center[axis] + range < math::smaller(from[axis], to[axis]) ||
             zone.center[axis] - range > math::larger(from[axis], to[axis]);
    };
    if (!is_aside(0) && !is_aside(2) && !(zone.follows && gap_from(zone, home_).metres <= 0)) visit(zone);
  }
}

NavBounds Airspace::bounds(Vec3 from, Vec3 to) const {
  NavBounds box{from, from};
  box.include(to);
  if (has_level()) box.include(map_->bounds());
  const float lowest = box.low.y;
  for_each_obstacle(from, to, 100 + distance(from, to), [&](const Zone& zone) {
    NavBounds area = zone.bounds();
    const auto top = static_cast<float>(zones_->heights(zone).top);
    area.low.y = area.high.y = math::is_finite(top) ? top : lowest;
    box.include(area);
  });
  // A map's bounds may end at its highest floor, and walls rise above that.
  const float beside = 4 * radius_;
  box.low -= Vec3{beside, 0, beside};
  box.high += Vec3{beside, beside + (has_level() ? 8.0F : 0.0F), beside};
  box.low.y = lowest;
  return box;
}

Airspace::Gap Airspace::gap_from(const Zone& zone, Vec3 point) const {
  const Vec3 ahead = zone.yaw == 0 ? Vec3{0, 0, 1} : direction_of_yaw(zone.yaw);
  const Vec3 side{ahead.z, 0, -ahead.x};
  const Vec3 offset = on_ground(point - zone.center);
  const float over_x = std::abs(dot(offset, side)) - zone.half_size.x;
  const float over_z = std::abs(dot(offset, ahead)) - zone.half_size.y;
  const Gap across{over_x, dot(offset, side) < 0 ? -side : side};
  const Gap along{over_z, dot(offset, ahead) < 0 ? -ahead : ahead};
  const auto joined = [](const Gap& one, const Gap& other) {
    if (one.metres <= 0 || other.metres <= 0) return one.metres >= other.metres ? one : other;
    const Vec3 out = one.normal * one.metres + other.normal * other.metres;
    return Gap{length(out), unit(out)};
  };
  Gap outline = joined(across, along);
  outline.metres -= zone.radius;
  const ZoneHeights heights = zones_->heights(zone);
  const auto above = static_cast<float>(point.y - heights.top);
  const auto below = static_cast<float>(heights.underside - point.y);
  // The way out of a zone is never down, where the ground may be.
  return joined(outline, below > 0 ? Gap{below, {0, -1, 0}} : Gap{above, {0, 1, 0}});
}

std::optional<RayHit> Airspace::ray(Vec3 from, Vec3 to) const {
  if (tree_ != nullptr) return tree_->cast_ray(from, to);
  if (!casts_rays_) return {};
  return asker_ != nullptr ? asker_->cast_ray(from, to) : map_->cast_ray(from, to);
}

bool Airspace::is_visible(Vec3 from, Vec3 to) const {
  return (tree_ != nullptr ? tree_->is_visible(from, to) : !ray(from, to)) && !zones_->cast_ray(from, to);
}

std::optional<Airspace::Gap> Airspace::nearest_by_rays(Vec3 point, float limit) const {
  std::optional<Gap> best;
  for (int index = 0; index < 27; ++index) {
    const int row = index / 3 % 3;
    const int layer = index / 9;
    const Vec3 way = unit(
        Vec3{static_cast<float>(index % 3 - 1), static_cast<float>(row - 1), static_cast<float>(layer - 1)});
    const std::optional<RayHit> hit = way != Vec3{} ? ray(point, point + way * limit) : std::nullopt;
    if (hit && (!best || hit->distance < best->metres)) best = {hit->distance, -way};
  }
  return best;
}

std::optional<Airspace::Gap> Airspace::nearest(Vec3 point, float limit) const {
  std::optional<Gap> best = casts_rays_ ? nearest_by_rays(point, limit) : std::nullopt;
  if (const std::optional<RayHit> hit = tree_ != nullptr ? tree_->nearest(point, limit) : std::nullopt)
    best = {hit->distance, hit->normal};
  for_each_obstacle(point, point, limit, [&](const Zone& zone) {
    const Gap gap = gap_from(zone, point);
    if (gap.metres < (best ? best->metres : limit)) best = gap;
  });
  return best;
}

/// Distance is convex along a line, so Newton's steps never pass the first contact.
std::optional<Airspace::Touch> Airspace::sweep_zone(const Zone& zone, Vec3 from, Vec3 to,
                                                    float radius) const {
  float fraction = 0;
  for (int step = 0; fraction <= 1; ++step) {
    const Gap gap = gap_from(zone, from + (to - from) * fraction);
    const float closing = -dot(gap.normal, to - from);
    if (closing <= 1e-6F * distance(from, to)) break;
    if (gap.metres - radius < 0.01F * margin_ || step == 32) return Touch{fraction, gap.normal};
    fraction += (gap.metres - radius) / closing;
  }
  return {};
}

std::optional<Airspace::Touch> Airspace::sweep_level(Vec3 from, Vec3 to, float radius) const {
  const float metres = distance(from, to);
  if (!has_level() || !(metres > 0)) return {};
  if (tree_ != nullptr) {
    const std::optional<RayHit> hit = tree_->cast_ball(from, to, radius);
    return hit ? std::optional(Touch{hit->distance / metres, hit->normal}) : std::nullopt;
  }
  // A ray from the ball's nose, and from two rings round it.
  const Vec3 way = (to - from) / metres;
  const Vec3 side = unit(cross(way, std::abs(way.y) < 0.9F ? Vec3{0, 1, 0} : Vec3{1, 0, 0}));
  std::optional<Touch> first;
  for (int index = 0; index <= 16; ++index) {
    const float spread = index == 0 ? 0 : index % 2 == 0 ? 0.98F : 0.7F;
    const Vec3 turn = direction_of_yaw(math::two_pi * static_cast<float>(index) / 16);
    const Vec3 offset = (side * turn.x + cross(way, side) * turn.z) * (spread * radius);
    const float lead = radius * math::sqrt(1 - spread * spread);
    const std::optional<RayHit> hit = ray(from + offset, to + offset + way * lead);
    if (!hit || (index > 0 && hit->distance == 0)) continue;
    const float fraction = math::larger(hit->distance - lead, 0.0F) / metres;
    if (!first || fraction < first->fraction)
      first = {fraction, dot(hit->normal, way) < 0 ? hit->normal : -way};
  }
  return first;
}

std::optional<Airspace::Touch> Airspace::sweep(Vec3 from, Vec3 to, float spare) const {
  std::optional<Touch> first = sweep_level(from, to, radius_ + spare);
  for_each_obstacle(from, to, radius_ + spare, [&](const Zone& zone) {
    const std::optional<Touch> touch = sweep_zone(zone, from, to, radius_ + spare);
    if (touch && (!first || touch->fraction < first->fraction)) first = touch;
  });
  return first;
}

bool Airspace::is_walled_off(Vec3 from, Vec3 to) const {
  bool is_barred = false;
  for_each_obstacle(from, to, radius_, [&](const Zone& zone) {
    is_barred = is_barred || (!math::is_finite(zone.half_height) && sweep_zone(zone, from, to, radius_));
  });
  return is_barred;
}

std::optional<Vec3> Airspace::settle(Vec3 point) const {
  constexpr int most_pushes = 10;
  for (int push = 0; push < most_pushes; ++push) {
    const std::optional<Gap> gap = nearest(point, radius_ + 0.75F * margin_);
    if (!gap) return point;
    if (gap->normal == Vec3{} || gap->metres < -radius_) break;
    point += gap->normal * (radius_ + margin_ - gap->metres);
  }
  return {};
}

Vec3 Airspace::off_floor(Vec3 point) const {
  const Vec3 lift{0, 0.02F, 0};
  const std::optional<RayHit> floor = ray(point + lift, point - lift * 0.5F);
  return floor && floor->distance > 0 ? Vec3{point.x, floor->point.y + lift.y, point.z} : point;
}

Vec3 Airspace::slide(Vec3 from, Vec3 to) const {
  Vec3 last_normal{};
  for (int turn = 0; turn < 4; ++turn) {
    const std::optional<Touch> touch = sweep(from, to);
    if (!touch) return to;
    from += (to - from) * touch->fraction;
    Vec3 rest = to - from;
    rest -= touch->normal * dot(rest, touch->normal);
    if (dot(rest, last_normal) < 0) {
      const Vec3 crease = unit(cross(last_normal, touch->normal));
      rest = crease * dot(rest, crease);
    }
    // A little outwards, so that rounding does not meet the same surface again.
    to = from + rest + unit(touch->normal + last_normal) * (0.1F * margin_);
    last_normal = touch->normal;
  }
  return from;
}

}  // namespace detail
}  // namespace wits

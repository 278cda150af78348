#include "footing.hpp"

#include <cmath>
#include <optional>

namespace wits::detail {

Footing Footing::on(const NavMap* map, const ZoneSet& zones, const NavProfile& profile) {
  const ZoneSet& laid = map != nullptr ? map->zones() : zones;
  if (!laid.has_active()) return {map};
  const bool is_bounded =
      (profile.obeys_restrictions && (laid.has(ZoneKind::keep_out) || laid.has(ZoneKind::keep_in))) ||
      (!profile.refuses.empty() && (laid.has(ZoneKind::cost) || laid.has(ZoneKind::danger)));
  const bool is_fenced = map == nullptr && (is_bounded || laid.has(ZoneKind::obstacle));
  return {map, is_fenced ? &zones : nullptr, is_bounded ? &profile : nullptr};
}

/// Of those that the map's own queries leave out.
std::optional<ZoneHit> Footing::first_zone(Vec3 from, Vec3 to, float radius) const {
  std::optional<ZoneHit> first;
  if (!has_walls()) return first;
  if (leaves_obstacle) {
    first = zones().sweep_out(from, to, radius);
  } else if (open_zones != nullptr) {
    first = open_zones->sweep(from, to, radius, true);
  }
  if (bounded == nullptr) return first;
  const std::optional<ZoneHit> bound = zones().sweep_bounds(from, to, *bounded);
  return bound && (!first || bound->fraction < first->fraction) ? bound : first;
}

Vec3 Footing::slide_among_zones(Vec3 from, Vec3 to, float radius) const {
  constexpr int most_contacts = 3;
  const float skin = 1e-4F + math::larger(std::abs(from.x), std::abs(from.z)) * 0x1p-22F;
  const auto past_walls = [&](Vec3 end) {
    if (map == nullptr) return end;
    return leaves_obstacle ? map->surface_slide(from, end, radius) : map->slide(from, end, radius);
  };
  for (int contact = 0; contact < most_contacts; ++contact) {
    const Vec3 end = past_walls(to);
    const std::optional<ZoneHit> hit = first_zone(from, end, radius);
    if (!hit) return end;
    const Vec3 rest = on_ground(end - from) * (1 - hit->fraction);
    const Vec3 touch = past_walls(from + (end - from) * hit->fraction);
    // A wall may have bent that part of the way.
    if (const std::optional<ZoneHit> sooner = first_zone(from, touch, radius);
        !sooner || sooner->fraction > 0.99F)
      from = touch;
    to = from + rest + hit->normal * (skin - dot(rest, hit->normal));
  }
  return from;
}

bool Footing::is_clear(Vec3 from, Vec3 to, float radius) const {
  if (map != nullptr &&
      !(leaves_obstacle ? map->surface_is_clear(from, to, radius) : map->is_clear(from, to, radius)))
    return false;
  return !first_zone(from, to, radius);
}

bool Footing::has_room(Vec3 place, float radius) const {
  if (!has_walls()) return true;
  if (map != nullptr ? !map->is_walkable(place, radius) : open_zones->sweep(place, place, radius).has_value())
    return false;
  return bounded == nullptr || zones().is_accessible(place);
}

float Footing::clear_share(Vec3 from, Vec3 to, float radius) const {
  const std::optional<ZoneHit> zone = first_zone(from, to, radius);
  return math::smaller(map != nullptr ? map->clear_line(from, to, radius).fraction : 1,
                       zone ? zone->fraction : 1);
}

std::optional<Footing::Breadth> Footing::breadth(Vec3 place, Vec3 direction, float radius, float most) const {
  // A route touches the walls that it turns at.
  const float slim = 0.97F * radius;
  const Vec3 side = left_of(direction) * most;
  if (is_clear(place, place + side, slim)) return Breadth{most, 0};
  if (is_clear(place, place - side, slim)) return Breadth{0, most};
  if (!is_clear(place, place, slim)) return {};
  const float left = clear_share(place, place + side, slim);
  return Breadth{most * left, most * (1 - left) * clear_share(place, place - side * (1 - left), slim)};
}

}  // namespace wits::detail

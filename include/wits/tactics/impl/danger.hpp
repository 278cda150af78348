#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string_view>
#include <wits/tactics/danger.hpp>
#include <wits/tactics/detail/ground.hpp>

namespace wits {
namespace detail {

inline bool is_danger_of(const Zone& zone, std::string_view type) {
  return zone.kind == ZoneKind::danger && (type.empty() || zone.tag == type);
}

struct EscapeSearch {
  const ZoneSet& zones;
  const NavMap* map;
  const EscapeOptions& options;

  [[nodiscard]] bool is_safe(Vec3 point) const {
    return is_in_world(point) && zones.is_accessible(point) &&
           !(options.from_danger && is_threatened(zones, point));
  }

  [[nodiscard]] bool has_room(Vec3 point, Vec3 direction) const {
    const Vec3 ahead = direction * options.radius;
    const Vec3 aside{ahead.z, 0, -ahead.x};
    return is_safe(point) && is_safe(point - ahead) && is_safe(point + ahead) && is_safe(point + aside) &&
           is_safe(point - aside) && (map == nullptr || map->is_walkable(point, options.radius));
  }

  /// Rings outwards, and on each ring to both sides of `preferred`.
  [[nodiscard]] std::optional<Vec3> around(Vec3 center, Vec3 preferred) const {
    constexpr int bearings = 16;
    std::array<Vec3, bearings> directions{};
    const double yaw = length_squared(preferred) > 0 ? yaw_of(preferred) : math::pi / 2;
    for (int index = 0; index < bearings; ++index) {
      const int turns = (index + 1) / 2 * (index % 2 == 0 ? 1 : -1);
      directions[static_cast<std::size_t>(index)] = direction_of_yaw(yaw + math::two_pi * turns / bearings);
    }
    const auto rings = static_cast<int>(math::clamp(std::ceil(options.range * 2), 1.0F, 64.0F));
    std::optional<Vec3> round_a_wall;
    for (int ring = 1; ring <= rings; ++ring) {
      const float reach = options.range * static_cast<float>(ring) / static_cast<float>(rings);
      for (const Vec3 direction : directions) {
        const Vec3 point = detail::on_floor(map, center + direction * reach);
        if (!has_room(point, direction)) continue;
        if (map == nullptr || !detail::stops_feet(*map, center, point)) return point;
        if (!round_a_wall) round_a_wall = point;
      }
    }
    return round_a_wall;
  }

  /// Where the line from a point outside the zone to its centre enters it.
  [[nodiscard]] Vec3 way_into(const Zone& zone, Vec3 outside) const {
    Vec3 inside = zone.center;
    for (int halving = 0; halving < 40; ++halving) {
      const Vec3 middle = (inside + outside) * 0.5F;
      bool is_inside = false;
      zones.for_each_at(middle, [&](const Zone& holder) { is_inside = is_inside || &holder == &zone; });
      (is_inside ? inside : outside) = middle;
    }
    return inside;
  }
};

}  // namespace detail

WITS_IMPL float threat_at(const ZoneSet& zones, Vec3 point, std::string_view type) {
  float sum = 0;
  zones.for_each_at(point,
                    [&](const Zone& zone) { sum += detail::is_danger_of(zone, type) ? zone.threat : 0; });
  return sum;
}

WITS_IMPL Vec3 away_from_danger(const ZoneSet& zones, Vec3 point, std::string_view type) {
  Vec3 sum{};
  float weight = 0;
  zones.for_each_at(point, [&](const Zone& zone) {
    if (!detail::is_danger_of(zone, type)) return;
    sum += unit(on_ground(point - zone.center)) * zone.threat;
    weight += zone.threat;
  });
  return length(sum) > weight * 1e-5F ? unit(sum) : Vec3{};
}

WITS_IMPL std::optional<Vec3> escape_point(const ZoneSet& zones, Vec3 point, const NavMap* map,
                                           const EscapeOptions& options) {
  validate(options).value();
  if (!is_in_world(point)) return {};
  const detail::EscapeSearch search{zones, map, options};
  if (search.is_safe(point)) return point;
  std::optional<Vec3> found = search.around(point, zones.safe_direction(point).value_or(Vec3{}));
  for (const Zone& zone : zones.all()) {
    if (found || !zone.active || zone.kind != ZoneKind::keep_in) continue;
    found = search.around(search.way_into(zone, point), on_ground(zone.center - point));
  }
  return found;
}

}  // namespace wits

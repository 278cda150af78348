#pragma once

#include <cstdint>
#include <optional>
#include <wits/tactics/detail/ground.hpp>
#include <wits/tactics/loopholes.hpp>

namespace wits {

WITS_IMPL Loopholes make_loopholes(PlaceId place, const Place& spot, std::uint64_t seed,
                                   const LoopholeOptions& options) {
  validate(options).value();
  Random random = Random::mixed(seed, place.number);
  Loopholes made{.count = 1 + random.below(options.max_count)};
  const double first = random.between(0, math::two_pi);
  for (std::uint32_t index = 0; index < made.count; ++index) {
    const double turns = (index + random.between(-0.15, 0.15)) / made.count;
    const Vec3 direction = direction_of_yaw(first + math::two_pi * turns);
    made.items[index] = {spot.position + direction * options.offset, direction, options.arc / 2};
  }
  return made;
}

WITS_IMPL Loopholes wall_loopholes(const NavMap& map, const Place& spot, float radius,
                                   const LoopholeOptions& options, const NavSystem* nav) {
  constexpr float stride = 0.25F;         // metres
  constexpr float farthest_wall = 3;      // metres beyond the radius
  constexpr float view_past_wall = 1.5F;  // metres
  constexpr float outward_lean = 0.25F;   // so that an enemy is fought from its own side
  validate(options).value();
  validate("radius", radius, NavProfile::radius_limits).value();
  Loopholes found;
  const LocalFrame frame = local_frame(unit(on_ground(spot.facing)));
  const auto sight = detail::Sight::for_cover(&map, nav);
  const Vec3 chest = detail::raised(spot.position, stature::crouching);
  const std::optional<RayHit> wall = sight.cast(chest, chest + frame.forward * (radius + farthest_wall));
  if (!wall) return found;
  const Vec3 view = frame.forward * (wall->distance + view_past_wall);
  const auto has_view = [&](Vec3 feet) {
    const Vec3 eye = detail::raised(feet, stature::eye);
    const Vec3 elbow = frame.side * (radius / 2);
    return sight.is_clear(eye, eye + view + frame.forward * (radius / 2)) &&
           sight.is_clear(eye + elbow, eye + elbow + view) && sight.is_clear(eye - elbow, eye - elbow + view);
  };
  if (has_view(spot.position)) {
    found.items[found.count++] = {spot.position, frame.forward, options.arc / 2};
    return found;
  }
  const auto strides = static_cast<int>(options.max_step / stride);
  for (const Vec3 side : {frame.side, -frame.side}) {
    for (int step = 1; step <= strides && found.count < options.max_count; ++step) {
      const Vec3 aside = side * (stride * static_cast<float>(step));
      const std::optional<Vec3> stand = map.walk_straight(spot.position, spot.position + aside, radius);
      if (!stand) break;
      if (!has_view(*stand)) continue;
      found.items[found.count++] = {*stand, unit(frame.forward + side * outward_lean), options.arc / 2};
      break;
    }
  }
  return found;
}

WITS_IMPL std::optional<Loophole> best_loophole(const Loopholes& loopholes, const Place& spot, Vec3 enemy,
                                                const NavMap* map, float radius, const NavSystem* nav) {
  std::optional<Loophole> best;
  double least = math::two_pi;
  for (const Loophole& loophole : loopholes.all()) {
    const double off = angle_between(loophole.direction, on_ground(enemy - spot.position));
    if (!is_in_world(enemy) || off > loophole.half_arc || off >= least) continue;
    if (map != nullptr && (!map->walk_straight(spot.position, loophole.position, radius) ||
                           !detail::Sight::for_cover(map, nav).sees(loophole.position, enemy)))
      continue;
    best = loophole;
    least = off;
  }
  return best;
}

}  // namespace wits

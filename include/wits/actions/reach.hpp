#pragma once

#include <cmath>
#include <optional>
#include <wits/perception/perception_system.hpp>
#include <wits/tactics/sight.hpp>

/// The one line that every kit's looks, shots and blows take: from the eye of one body to where senses aim at
/// the other.
namespace wits::detail {

/// Metres. Those whose floors differ by more are on different storeys.
inline constexpr float arms_height = 2;

inline Vec3 eye_of(const Stage& stage, EntityId looker) {
  const PerceptionSystem* perception = stage.find<PerceptionSystem>();
  const Senses* senses = perception != nullptr ? perception->senses_of(looker) : nullptr;
  return raised(stage.entities()[looker].position, senses != nullptr ? senses->eye_height : stature::eye);
}

/// `feet` is where the target is, or is believed to be. The target may be null.
inline Vec3 aim_at(const Stage& stage, EntityId target, Vec3 feet) {
  const PerceptionSystem* perception = stage.find<PerceptionSystem>();
  const PerceivableOptions* seen = perception != nullptr ? perception->target_options(target) : nullptr;
  return raised(feet, seen != nullptr ? seen->height : stature::standing);
}

inline bool has_line_to(const Stage& stage, EntityId looker, EntityId target, Vec3 feet) {
  return Sight{.nav = stage.find<NavSystem>()}.is_clear(eye_of(stage, looker), aim_at(stage, target, feet));
}

/// Metres between the floors under two places if those are different storeys, and otherwise 0.
inline float storey_gap(const NavSystem& nav, Vec3 one, Vec3 other) {
  const NavMap* map = nav.maps().empty() ? nullptr : nav.find_map(nav.map_at(one));
  if (map == nullptr || std::abs(one.y - other.y) <= arms_height) return 0;
  const float floor = map->height(one).value_or(one.y);
  const bool is_flat = map->bounds().low.y == map->bounds().high.y;
  const float gap = std::abs(map->height(other).value_or(is_flat ? floor : other.y) - floor);
  return gap > arms_height ? gap : 0;
}

/// Whether a wall or a floor would stop a blow.
inline bool is_blow_stopped(const Stage& stage, EntityId attacker, EntityId victim, Vec3 feet) {
  const NavSystem* nav = stage.find<NavSystem>();
  if (nav == nullptr) return false;
  const Vec3 eye = eye_of(stage, attacker);
  const std::optional<RayHit> hit = nav->cast_ray(eye, aim_at(stage, victim, feet));
  if (!hit) return false;
  // A plain grid's walls are whole cells, which a body may overlap, so there the line need only reach that.
  const NavMap* map = nav->maps().empty() ? nullptr : nav->find_map(nav->map_at(eye));
  if (map == nullptr || map->triangles() != nullptr || map->bounds().low.y != map->bounds().high.y)
    return true;
  constexpr float bare_place = 0.5F;  // metres
  constexpr float leeway = 0.15F;
  const Vehicle* body = stage.entities().find(victim);
  return ground_distance(hit->point, feet) > (body != nullptr ? body->bounding_radius : bare_place) + leeway;
}

/// Whether a blow of `range` metres lands. Height counts towards the range only between storeys.
inline bool blow_lands(const Stage& stage, EntityId attacker, EntityId victim, Vec3 feet, float range) {
  const Vec3 here = stage.entities()[attacker].position;
  const NavSystem* nav = stage.find<NavSystem>();
  const float rise = nav != nullptr ? storey_gap(*nav, here, feet) : 0;
  return distance(here, Vec3{feet.x, here.y + rise, feet.z}) <= range &&
         !is_blow_stopped(stage, attacker, victim, feet);
}

}  // namespace wits::detail

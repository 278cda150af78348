#pragma once

#include <cmath>
#include <optional>
#include <wits/core/ask.hpp>
#include <wits/perception/perception_system.hpp>
#include <wits/tactics/sight.hpp>

/// The one line that every kit's looks, shots and blows take: from the eye of one body to where senses aim at
/// the other.
namespace wits::detail {

/// Metres. Those whose feet differ in height by more are on different storeys.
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

/// True unless the game has given perception a raycast, and that meets something.
inline bool game_has_line(const Stage& stage, const SightLine& line) {
  const PerceptionSystem* perception = stage.find<PerceptionSystem>();
  return perception == nullptr || ask(stage, {"line_of_sight", line.observer, line.target},
                                      Internals::line_of_sight(*perception), line)
                                      .value_or(true);
}

inline bool has_line_to(const Stage& stage, EntityId looker, EntityId target, Vec3 feet) {
  const SightLine line{eye_of(stage, looker), aim_at(stage, target, feet), looker, target};
  return Sight{.nav = stage.find<NavSystem>()}.is_clear(line.from, line.to) && game_has_line(stage, line);
}

inline bool is_plain_grid(const NavMap& map) {
  return map.triangles() == nullptr && map.bounds().low.y == map.bounds().high.y && map.kind() == "grid";
}

/// Metres between the floors under two places if those are different storeys, and otherwise 0.
inline float storey_gap(const NavSystem& nav, Vec3 one, Vec3 other) {
  const NavMap* map = nav.maps().empty() ? nullptr : nav.find_map(nav.map_at(one));
  if (map == nullptr || std::abs(one.y - other.y) <= arms_height || is_plain_grid(*map)) return 0;
  const float floor = map->height(one).value_or(one.y);
  const float gap = std::abs(map->height(other).value_or(other.y) - floor);
  return gap > arms_height ? gap : 0;
}

/// Whether a wall or a floor would stop a blow.
inline bool is_blow_stopped(const Stage& stage, EntityId attacker, EntityId victim, Vec3 feet) {
  const SightLine line{eye_of(stage, attacker), aim_at(stage, victim, feet), attacker, victim};
  if (!game_has_line(stage, line)) return true;
  const NavSystem* nav = stage.find<NavSystem>();
  if (nav == nullptr) return false;
  const Vec3 here = stage.entities()[attacker].position;
  const NavMap* map = nav->maps().empty() ? nullptr : nav->find_map(nav->map_at(here));
  const auto falls_short = [&](Vec3 stop) {
    constexpr float bare_place = 0.5F;  // metres
    constexpr float leeway = 0.15F;
    const Vehicle* body = stage.entities().find(victim);
    return ground_distance(stop, feet) > (body != nullptr ? body->bounding_radius : bare_place) + leeway;
  };
  // One that stands against a wall may be off a navmesh, so the walk need only reach its body.
  if (has_only_floors(map) && falls_short(map->clear_line(here, feet).point)) return true;
  const std::optional<RayHit> hit = nav->cast_ray(line.from, line.to);
  // So too on a plain grid, whose walls are whole cells that a body may overlap.
  return hit && (map == nullptr || !is_plain_grid(*map) || falls_short(hit->point));
}

/// Metres that a blow must carry. Height counts only beyond what an arm makes up for.
inline float reach_between(Vec3 attacker, Vec3 victim) {
  return std::abs(attacker.y - victim.y) > arms_height ? distance(attacker, victim)
                                                       : ground_distance(attacker, victim);
}

/// Whether a blow by hand of `range` metres lands.
inline bool blow_lands(const Stage& stage, EntityId attacker, EntityId victim, Vec3 feet, float range) {
  return reach_between(stage.entities()[attacker].position, feet) <= range &&
         !is_blow_stopped(stage, attacker, victim, feet);
}

}  // namespace wits::detail

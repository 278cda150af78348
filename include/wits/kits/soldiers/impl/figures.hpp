#pragma once

#include <wits/kits/soldiers/figures.hpp>

namespace wits::soldiers {
namespace detail {

using namespace wits::detail;

inline constexpr Limits second_limits = Limits::between(0, 1e6);
inline constexpr Limits metre_limits = Limits::between(0, 1e6);
inline constexpr Limits amount_limits = Limits::between(0, 1e6);
inline constexpr Limits pace_limits = Limits::between(0.01F, 100);

}  // namespace detail

WITS_IMPL void BodyFigures::fields(Archive& archive) {
  archive.field("speed", speed, Limits::between(0, 1000));
  archive.field("acceleration", acceleration, Limits::between(0.01F, 1e6));
  archive.field("turn_rate", turn_rate, Limits::above(0).or_infinite());
  archive.field("radius", radius, Limits::between(0, 100));
  archive.field("style", style, limits::name);
  archive.field("arrival", arrival, detail::metre_limits);
}

WITS_IMPL void RestFigures::fields(Archive& archive) {
  archive.field("fatigue", fatigue, detail::amount_limits);
  archive.field("camp_reaction", camp_reaction, detail::second_limits);
  archive.field("sleep_reaction", sleep_reaction, detail::second_limits);
  archive.field("sleep_opacity", sleep_opacity, limits::fraction);
  archive.field("zone_check", zone_check, detail::second_limits);
  archive.field("hazard_pace", hazard_pace, detail::pace_limits);
}

WITS_IMPL void PatrolFigures::fields(Archive& archive) {
  archive.field("pace", pace, detail::pace_limits);
  archive.field("waypoint_radius", waypoint_radius, detail::metre_limits);
  archive.field("pause", pause, detail::second_limits);
  archive.field("retry", retry, detail::second_limits);
  archive.field("catch_up_pace", catch_up_pace, detail::pace_limits);
}

WITS_IMPL void LairFigures::fields(Archive& archive) {
  archive.field("stay", stay, detail::metre_limits);
  archive.field("patrol", patrol, detail::metre_limits);
  archive.field("chase", chase, detail::metre_limits);
}

WITS_IMPL void SearchFigures::fields(Archive& archive) {
  archive.field("alert_time", alert_time, detail::second_limits);
  archive.field("time", time, detail::second_limits);
  archive.field("pace", pace, detail::pace_limits);
  archive.field("radius", radius, Limits::between(0.01F, 1e6));
  archive.field("look_time", look_time, Limits::above(0, 1e6));
  archive.field("intel_age", intel_age, detail::second_limits);
  archive.field("share_interval", share_interval, detail::second_limits);
}

WITS_IMPL void CombatFigures::fields(Archive& archive) {
  archive.field("range", range, detail::metre_limits);
  archive.field("target_lock", target_lock, detail::second_limits);
  archive.field("wounded_health", wounded_health, limits::fraction);
  archive.field("gunfire_range", gunfire_range, detail::metre_limits);
  archive.field("melee_range", melee_range, detail::metre_limits);
  archive.field("melee_damage", melee_damage, detail::amount_limits);
  archive.field("melee_interval", melee_interval, detail::second_limits);
}

WITS_IMPL void CoverFigures::fields(Archive& archive) {
  archive.field("search_interval", search_interval, detail::second_limits);
  archive.field("retry_interval", retry_interval, detail::second_limits);
  archive.field("nearness", nearness, detail::amount_limits);
  archive.field("overrun", overrun, detail::metre_limits);
  archive.field("walk_limit", walk_limit, detail::second_limits);
  archive.field("min_wait", min_wait, detail::second_limits);
  archive.field("max_wait", max_wait, detail::second_limits);
  archive.field("peek", peek, detail::second_limits);
  archive.field("peek_pace", peek_pace, detail::pace_limits);
  archive.field("fire", fire, detail::second_limits);
  archive.field("back", back, detail::second_limits);
  archive.field("wall_tag", wall_tag);
  archive.field("dash", dash, detail::metre_limits.optional());
  archive.field("calming", calming, detail::amount_limits.optional());
  archive.require(min_wait <= max_wait, "min_wait", "must not be more than max_wait");
}

WITS_IMPL void FlightFigures::fields(Archive& archive) {
  archive.field("retreat_time", retreat_time, detail::second_limits);
  archive.field("retreat_fire_interval", retreat_fire_interval, detail::second_limits);
  archive.field("pace", pace, detail::pace_limits);
  archive.field("panic_boost", panic_boost, detail::pace_limits);
  archive.field("safe_distance", safe_distance, detail::metre_limits);
  archive.field("safe_time", safe_time, detail::second_limits);
  archive.field("evade_time", evade_time, detail::second_limits);
  archive.field("grenade_distance", grenade_distance, detail::metre_limits);
}

WITS_IMPL void WoundedFigures::fields(Archive& archive) {
  archive.field("time", time, detail::second_limits);
  archive.field("pace", pace, detail::pace_limits);
  archive.field("last_stand", last_stand, detail::metre_limits);
}

WITS_IMPL void ChargeFigures::fields(Archive& archive) {
  archive.field("wind_up", wind_up, detail::second_limits);
  archive.field("time", time, detail::second_limits);
  archive.field("pace", pace, detail::pace_limits);
  archive.field("damage", damage, detail::amount_limits);
}

WITS_IMPL void StalkFigures::fields(Archive& archive) {
  archive.field("opacity", opacity, limits::fraction);
  archive.field("pace", pace, detail::pace_limits);
  archive.field("reveal", reveal, detail::metre_limits);
}

WITS_IMPL void LeapFigures::fields(Archive& archive) {
  archive.field("wind_up", wind_up, detail::second_limits);
  archive.field("flight", flight, Limits::between(0.01, 1e6));
  archive.field("damage", damage, detail::amount_limits);
}

WITS_IMPL void PsiFigures::fields(Archive& archive) {
  archive.field("channel", channel, detail::second_limits);
  archive.field("range", range, detail::metre_limits);
  archive.field("radius", radius, detail::metre_limits);
  archive.field("damage", damage, detail::amount_limits);
}

WITS_IMPL void InvestigateFigures::fields(Archive& archive) {
  archive.field("pace", pace, detail::pace_limits);
  archive.field("walk_limit", walk_limit, detail::second_limits);
  archive.field("look_time", look_time, Limits::above(0, 1e6));
  archive.field("turns", turns, Limits::between(0, 100));
}

WITS_IMPL void HelpFigures::fields(Archive& archive) {
  archive.field("walk_limit", walk_limit, detail::second_limits);
  archive.field("time", time, detail::second_limits);
  archive.field("reach", reach, detail::metre_limits);
  archive.field("cooldown", cooldown, detail::second_limits);
}

WITS_IMPL void ExecutionFigures::fields(Archive& archive) {
  archive.field("walk_limit", walk_limit, detail::second_limits);
  archive.field("range", range, detail::metre_limits);
  archive.field("aim", aim, detail::second_limits);
  archive.field("taunt", taunt, detail::second_limits);
  archive.field("shots", shots, Limits::between(0, 1e6));
  archive.field("pause", pause, detail::second_limits);
  archive.field("cooldown", cooldown, detail::second_limits);
}

WITS_IMPL void MealFigures::fields(Archive& archive) {
  archive.field("interval", interval, detail::second_limits);
  archive.field("health", health, limits::fraction);
  archive.field("chance", chance, limits::fraction);
  archive.field("range", range, detail::metre_limits);
  archive.field("reach", reach, detail::metre_limits);
  archive.field("walk_limit", walk_limit, detail::second_limits);
  archive.field("time", time, detail::second_limits);
  archive.field("morale", morale, Limits::between(-2, 2));
  archive.field("creatures", creatures, limits::name.at_most_count(256));
}

WITS_IMPL void PlanFigures::fields(Archive& archive) {
  archive.field("rank", rank);
  archive.field("interval", interval, detail::second_limits);
  archive.field("heal_health", heal_health, limits::fraction);
  archive.field("max_depth", max_depth, Limits::between(1, 1024));
}

}  // namespace wits::soldiers

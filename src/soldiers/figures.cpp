#include <wits/kits/soldiers/figures.hpp>

namespace wits::soldiers {
namespace {

constexpr Limits second_limits = Limits::between(0, 1e6);
constexpr Limits metre_limits = Limits::between(0, 1e6);
constexpr Limits amount_limits = Limits::between(0, 1e6);
constexpr Limits pace_limits = Limits::between(0.01F, 100);

}  // namespace

void BodyFigures::fields(Archive& archive) {
  archive.field("speed", speed, Limits::between(0, 1000));
  archive.field("acceleration", acceleration, Limits::between(0.01F, 1e6));
  archive.field("turn_rate", turn_rate, Limits::above(0).or_infinite());
  archive.field("radius", radius, Limits::between(0, 100));
  archive.field("style", style, limits::name);
  archive.field("arrival", arrival, metre_limits);
}

void RestFigures::fields(Archive& archive) {
  archive.field("fatigue", fatigue, amount_limits);
  archive.field("camp_reaction", camp_reaction, second_limits);
  archive.field("sleep_reaction", sleep_reaction, second_limits);
  archive.field("sleep_opacity", sleep_opacity, limits::fraction);
  archive.field("zone_check", zone_check, second_limits);
  archive.field("hazard_pace", hazard_pace, pace_limits);
}

void PatrolFigures::fields(Archive& archive) {
  archive.field("pace", pace, pace_limits);
  archive.field("waypoint_radius", waypoint_radius, metre_limits);
  archive.field("pause", pause, second_limits);
  archive.field("retry", retry, second_limits);
  archive.field("catch_up_pace", catch_up_pace, pace_limits);
}

void LairFigures::fields(Archive& archive) {
  archive.field("stay", stay, metre_limits);
  archive.field("patrol", patrol, metre_limits);
  archive.field("chase", chase, metre_limits);
}

void SearchFigures::fields(Archive& archive) {
  archive.field("alert_time", alert_time, second_limits);
  archive.field("time", time, second_limits);
  archive.field("pace", pace, pace_limits);
  archive.field("radius", radius, Limits::between(0.01F, 1e6));
  archive.field("look_time", look_time, Limits::above(0, 1e6));
  archive.field("intel_age", intel_age, second_limits);
  archive.field("share_interval", share_interval, second_limits);
}

void CombatFigures::fields(Archive& archive) {
  archive.field("range", range, metre_limits);
  archive.field("target_lock", target_lock, second_limits);
  archive.field("wounded_health", wounded_health, limits::fraction);
  archive.field("gunfire_range", gunfire_range, metre_limits);
  archive.field("melee_range", melee_range, metre_limits);
  archive.field("melee_damage", melee_damage, amount_limits);
  archive.field("melee_interval", melee_interval, second_limits);
}

void CoverFigures::fields(Archive& archive) {
  archive.field("search_interval", search_interval, second_limits);
  archive.field("retry_interval", retry_interval, second_limits);
  archive.field("nearness", nearness, amount_limits);
  archive.field("overrun", overrun, metre_limits);
  archive.field("walk_limit", walk_limit, second_limits);
  archive.field("min_wait", min_wait, second_limits);
  archive.field("max_wait", max_wait, second_limits);
  archive.field("peek", peek, second_limits);
  archive.field("peek_pace", peek_pace, pace_limits);
  archive.field("fire", fire, second_limits);
  archive.field("back", back, second_limits);
  archive.field("wall_tag", wall_tag);
  archive.require(min_wait <= max_wait, "min_wait", "must not be more than max_wait");
}

void FlightFigures::fields(Archive& archive) {
  archive.field("retreat_time", retreat_time, second_limits);
  archive.field("retreat_fire_interval", retreat_fire_interval, second_limits);
  archive.field("pace", pace, pace_limits);
  archive.field("panic_boost", panic_boost, pace_limits);
  archive.field("safe_distance", safe_distance, metre_limits);
  archive.field("safe_time", safe_time, second_limits);
  archive.field("evade_time", evade_time, second_limits);
  archive.field("grenade_distance", grenade_distance, metre_limits);
}

void WoundedFigures::fields(Archive& archive) {
  archive.field("time", time, second_limits);
  archive.field("pace", pace, pace_limits);
  archive.field("last_stand", last_stand, metre_limits);
}

void ChargeFigures::fields(Archive& archive) {
  archive.field("wind_up", wind_up, second_limits);
  archive.field("time", time, second_limits);
  archive.field("pace", pace, pace_limits);
  archive.field("damage", damage, amount_limits);
}

void StalkFigures::fields(Archive& archive) {
  archive.field("opacity", opacity, limits::fraction);
  archive.field("pace", pace, pace_limits);
  archive.field("reveal", reveal, metre_limits);
}

void LeapFigures::fields(Archive& archive) {
  archive.field("wind_up", wind_up, second_limits);
  archive.field("flight", flight, Limits::between(0.01, 1e6));
  archive.field("damage", damage, amount_limits);
}

void PsiFigures::fields(Archive& archive) {
  archive.field("channel", channel, second_limits);
  archive.field("range", range, metre_limits);
  archive.field("radius", radius, metre_limits);
  archive.field("damage", damage, amount_limits);
}

void InvestigateFigures::fields(Archive& archive) {
  archive.field("pace", pace, pace_limits);
  archive.field("walk_limit", walk_limit, second_limits);
  archive.field("look_time", look_time, Limits::above(0, 1e6));
  archive.field("turns", turns, Limits::between(0, 100));
}

void HelpFigures::fields(Archive& archive) {
  archive.field("walk_limit", walk_limit, second_limits);
  archive.field("time", time, second_limits);
  archive.field("reach", reach, metre_limits);
  archive.field("cooldown", cooldown, second_limits);
}

void ExecutionFigures::fields(Archive& archive) {
  archive.field("walk_limit", walk_limit, second_limits);
  archive.field("range", range, metre_limits);
  archive.field("aim", aim, second_limits);
  archive.field("taunt", taunt, second_limits);
  archive.field("shots", shots, Limits::between(0, 1e6));
  archive.field("pause", pause, second_limits);
  archive.field("cooldown", cooldown, second_limits);
}

void MealFigures::fields(Archive& archive) {
  archive.field("interval", interval, second_limits);
  archive.field("health", health, limits::fraction);
  archive.field("chance", chance, limits::fraction);
  archive.field("range", range, metre_limits);
  archive.field("reach", reach, metre_limits);
  archive.field("walk_limit", walk_limit, second_limits);
  archive.field("time", time, second_limits);
  archive.field("morale", morale, Limits::between(-2, 2));
  archive.field("creatures", creatures, limits::name.at_most_count(256));
}

void PlanFigures::fields(Archive& archive) {
  archive.field("rank", rank);
  archive.field("interval", interval, second_limits);
  archive.field("heal_health", heal_health, limits::fraction);
  archive.field("max_depth", max_depth, Limits::between(1, 1024));
}

}  // namespace wits::soldiers

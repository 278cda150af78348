#pragma once

// The field lists of a character's parts, and the few rules of its knowledge.
#include <optional>
#include <wits/characters/character.hpp>
#include <wits/nav/profile.hpp>

namespace wits {
namespace detail {

inline constexpr Limits game_time = Limits::between(-1e15, 1e15);
inline constexpr Limits route_limits = limits::coordinate.at_most_count(65536);

WITS_IMPL void Assault::fields(Archive& archive) {
  archive.field("target", target);
  archive.field("reach", reach, limits::distance);
  archive.field("ring", ring, Limits::between(0, 4e9));
  archive.field("bearing", bearing, Limits::between(-4, 4));
  archive.field("lacks_room", lacks_room);
  archive.field("has_turn", has_turn);
  archive.field("pressed_at", pressed_at, game_time);
  archive.field("placed_at", placed_at, game_time);
  archive.field("waiting_since", waiting_since, game_time);
  archive.field("token", token);
}

/// Lists a part that is seldom in use, and otherwise as it starts.
template <class Part>
void list_seldom(Archive& archive, std::string_view key, Part& part, bool is_in_use) {
  if (archive.seldom(key, is_in_use)) return archive.field(key, part);
  if (archive.is_loading()) part = {};
}

}  // namespace detail

WITS_IMPL void EnemyRules::fields(Archive& archive) {
  constexpr Limits seconds = limits::duration.or_infinite();
  archive.field("foes", foes);
  archive.field("target", target);
  archive.field("sight_without_senses", sight_without_senses, limits::distance);
  archive.field("commitment", commitment, seconds);
  archive.field("memory", memory, seconds);
  archive.field("news_lifetime", news_lifetime, seconds);
  archive.field("loyalty", loyalty, seconds);
  archive.field("share_interval", share_interval, seconds);
  archive.field("tracks", tracks);
  archive.field("heeds_orders", heeds_orders);
  archive.field("heeds_squad", heeds_squad);
  archive.field("territory", territory, limits::coordinate);
  archive.field("territory_radius", territory_radius, limits::distance.or_infinite());
}

WITS_IMPL void LostChase::fields(Archive& archive) {
  archive.field("enemy", enemy);
  archive.field("position", position, limits::coordinate);
  archive.field("level", level);
  archive.field("until", until, detail::game_time);
  archive.field("count", count);
  archive.field("stands", stands);
  archive.field("was_outrun", was_outrun);
  archive.field("was_blocked", was_blocked);
}

WITS_IMPL void Knowledge::take(Lead source, EntityId who, Vec3 position, double time) {
  is_posted = is_posted && enemy.entity == who && enemy.position == position;
  enemy = {who, position, source == Lead::sight};
  lead = source;
  news_at = time;
}

WITS_IMPL void Knowledge::drop() {
  is_posted = is_posted && lead == Lead::none;
  enemy = {};
  lead = Lead::none;
}

WITS_IMPL void Knowledge::stand_down(double now) {
  if (!enemy.in_view) drop();
  gave_up_at = now;
}

WITS_IMPL std::optional<Vec3> Knowledge::clue() const {
  const bool has_lead = enemy.position && !is_out_of_reach();
  if (has_new_noise() && !enemy.in_view && (!has_lead || noise_at > news_at)) return noise;
  return has_lead ? enemy.position : std::nullopt;
}

WITS_IMPL double Knowledge::clue_time() const {
  const bool has_lead = enemy.position && !is_out_of_reach();
  return math::larger(has_new_noise() ? noise_at : never, has_lead ? news_at : never);
}

WITS_IMPL void Knowledge::list_enemy(Archive& archive) {
  archive.field("enemy", enemy);
  archive.field("lead", lead);
  archive.require(enemy.position.has_value() == (lead != Lead::none), "lead",
                  "must be \"none\" exactly when no position is known");
  archive.require(enemy.position || !enemy.in_view, "enemy", "one in view needs a position");
  archive.field("news_at", news_at, detail::game_time);
  archive.field("seen_at", seen_at, detail::game_time);
  archive.field("gave_up_at", gave_up_at, detail::game_time);
  archive.field("visible_enemies", visible_enemies);
}

WITS_IMPL void Knowledge::fields(Archive& archive) {
  list_enemy(archive);
  archive.field("has_new_order", has_new_order);
  archive.field("is_posted", is_posted);
  archive.field("order_serial", order_serial);
  archive.field("noise", noise, limits::coordinate);
  archive.field("noise_at", noise_at, detail::game_time);
  archive.field("attacker", attacker);
  archive.field("hit_at", hit_at, detail::game_time);
  archive.field("commitment", commitment);
  archive.field("report", report);
  detail::list_seldom(archive, "lost_chase", lost_chase, lost_chase.count > 0);
}

WITS_IMPL void CharacterOptions::fields(Archive& archive) {
  archive.field("name", name);
  archive.field("position", position, limits::coordinate);
  archive.field("heading", heading, limits::coordinate);
  archive.field("brain", brain, limits::name);
  archive.field("faction", faction);
  archive.field("species", species);
  archive.field("senses", senses);
  archive.field("target", target);
  archive.field("route", route, detail::route_limits);
  archive.field("squad", squad);
  archive.field("style", style, limits::name);
  archive.field("speed", speed, limits::speed);
  archive.field("radius", radius, NavProfile::radius_limits);
  archive.field("perceivable", perceivable);
}

WITS_IMPL void ActorOptions::fields(Archive& archive) {
  archive.field("faction", faction);
  archive.field("species", species);
  archive.field("health", health, Limits::above(0, 1));
  archive.field("food", food, limits::fraction);
  archive.field("perceivable", perceivable);
}

WITS_IMPL void ZoneStay::fields(Archive& archive) {
  archive.field("zone", zone, limits::name);
  archive.field("label", label);
  archive.field("since", since, detail::game_time);
  archive.field("is_inside", is_inside);
}

WITS_IMPL void Character::list_health(Archive& archive) {
  archive.field("health", health, limits::fraction);
  archive.field("food", food, limits::fraction);
  archive.field("death", death);
}

WITS_IMPL void Character::list_route(Archive& archive) {
  archive.field("route", route, limits::coordinate);
  archive.field("next_waypoint", next_waypoint);
  archive.require(next_waypoint == 0 || next_waypoint < route.size(), "next_waypoint",
                  "is past the end of the route");
}

WITS_IMPL void Character::fields(Archive& archive) {
  archive.field("mind", mind);
  list_health(archive);
  archive.field("attack_tokens", attack_tokens, Limits::at_least(1));
  archive.field("home", home, limits::coordinate);
  list_route(archive);
  archive.field("rules", rules);
  archive.field("knows", knows);
  archive.field("recovery", recovery);
  archive.field("search", search);
  detail::list_seldom(archive, "assault", assault, static_cast<bool>(assault.target));
  archive.field("zones", zones, limits::any.at_most_count(max_zones));
}

}  // namespace wits

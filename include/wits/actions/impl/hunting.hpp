#pragma once

// Patrolling, chasing and searching.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <wits/actions/hunting.hpp>
#include <wits/characters/detail/reach.hpp>
#include <wits/steering/wander.hpp>

namespace wits::actions {

WITS_IMPL void Patrol::start(const TaskContext& context) {
  const Vec3 here = context.body().position;
  if (has_own_route()) {
    const auto nearest =
        std::ranges::min_element(*route, {}, [&](Vec3 point) { return distance(point, here); });
    next = static_cast<std::uint32_t>(nearest - route->begin());
    return;
  }
  const Character* self = detail::character_of(context);
  if (self != nullptr && !self->route.empty()) return;
  // On open ground, only a brain of the game's keeps to its home. A guard wanders off.
  roams = context.get<CrowdSystem>().map() != nullptr ||
          (self != nullptr && self->mind == context.get<CharacterSystem>().name());
  if (!roams) return detail::steer_by(context, Wander{});
  roam = {.center = self != nullptr ? self->home : here, .radius = radius, .pace = pace};
  roam.start(context);
}

WITS_IMPL Status Patrol::update(const TaskContext& context) {
  Character* self = has_own_route() ? nullptr : detail::character_of(context);
  std::span<const Vec3> waypoints;
  if (has_own_route()) waypoints = *route;
  if (self != nullptr) waypoints = self->route;
  if (waypoints.empty()) return roams ? roam.update(context) : Status::running;

  if (is_pausing) {
    is_pausing = roam.look.update(context) == Status::running;
    if (is_pausing) return Status::running;
    LookAround::stop(context);
  }
  std::uint32_t& index = self != nullptr ? self->next_waypoint : next;
  index %= static_cast<std::uint32_t>(waypoints.size());
  if (detail::walk_to(context, waypoints[index], {.tolerance = 0.5F, .pace = pace}) == Status::running)
    return Status::running;
  index = (index + 1) % static_cast<std::uint32_t>(waypoints.size());
  is_pausing = pause > 0;
  if (is_pausing) {
    roam.look = {.seconds = pause};
    roam.look.start(context);
  }
  return Status::running;
}

WITS_IMPL void Patrol::list_figures(Archive& archive) {
  archive.field("pace", pace, detail::pace_limits);
  archive.field("pause", pause, limits::duration.about("How long it looks around at each waypoint."));
  archive.field("radius", radius, limits::distance.about("How far it roams from home, if it has no route."));
}

WITS_IMPL void Patrol::parameters(Archive& archive) {
  constexpr Limits points =
      limits::coordinate.at_most_count(65536).about("The waypoints. By default, those of the character.");
  archive.member("route", points, [&] {
    Vector<Vec3> waypoints = route ? *route : Vector<Vec3>{};
    archive.value(waypoints, points);
    if (archive.is_loading()) route = share(std::move(waypoints));
  });
  list_figures(archive);
}

WITS_IMPL void Patrol::fields(Archive& archive) {
  list_figures(archive);
  archive.field("roams", roams);
  archive.field("is_pausing", is_pausing);
  archive.field("next", next);
  if (roams || is_pausing) archive.field("roam", roam);
}

WITS_IMPL bool Chase::can_start(const TaskContext& context) {
  if (!detail::has_subject(context, {})) return false;
  const Character* self = detail::character_of(context);
  if (self == nullptr || !self->knows.is_out_of_reach()) return true;
  context.note_failure("it has given up chasing this enemy");
  return false;
}

WITS_IMPL bool Chase::pursue(const TaskContext& context, const Focus& enemy) {
  if (detail::take_stand(context, enemy, reach, pace)) {
    watch = {};
    return true;
  }
  (void)Follow{.trip = {.tolerance = 0, .pace = pace}}.update(context);
  return !watch.gives_up(context, enemy, lose_range, slack);
}

WITS_IMPL Status Chase::update(const TaskContext& context) {
  const Focus enemy = Subject{}.resolve(context);
  if (!enemy.position) return detail::fail(context, detail::no_subject);
  const Vec3 here = context.body().position;
  const float gap = detail::reach_between(here, *enemy.position);
  if (enemy.in_view && gap <= reach) return Status::succeeded;
  if (!can_start(context)) return Status::failed;
  constexpr float at_the_place = 0.75F;  // metres
  if (!enemy.in_view && !enemy.is_known && gap <= at_the_place)
    return detail::fail(context, "nobody is where it last knew of its enemy");
  return pursue(context, enemy) ? Status::running : Status::failed;
}

WITS_IMPL void Chase::parameters(Archive& archive) {
  archive.field("reach", reach, limits::distance.about("It succeeds this near to an enemy in view."));
  archive.field("pace", pace, detail::pace_limits);
  archive.field("lose_range", lose_range,
                limits::distance.or_infinite().about("It keeps to any route that is shorter than this."));
  archive.field("slack", slack,
                limits::distance.about("How much a longer route may grow before it gives up."));
}

WITS_IMPL void Chase::fields(Archive& archive) {
  parameters(archive);
  archive.field("watch", watch);
}

WITS_IMPL std::optional<Vec3> Investigate::clue_of(const TaskContext& context) {
  const Character* self = detail::character_of(context);
  if (self == nullptr) return std::nullopt;
  // Its enemy may have died since it last sensed.
  const EntityId enemy = self->knows.enemy.entity;
  return !enemy || context.get<CharacterSystem>().is_alive(enemy) ? self->knows.clue() : std::nullopt;
}

WITS_IMPL bool Investigate::can_start(const TaskContext& context) {
  if (clue_of(context)) return true;
  const Character* self = detail::character_of(context);
  context.note_failure(self != nullptr ? "there is nothing to look into" : detail::no_character);
  return false;
}

WITS_IMPL void Investigate::start(const TaskContext& context) {
  const Character* self = detail::character_of(context);
  const std::optional<Vec3> clue = clue_of(context);
  place = clue.value_or(context.body().position);
  evidence_time = clue ? self->knows.clue_time() : Knowledge::never;
  has_arrived = false;
  searched_for = 0;
}

WITS_IMPL Status Investigate::update(const TaskContext& context) {
  Character* self = detail::character_of(context);
  if (self == nullptr) return detail::fail(context, detail::no_character);
  Knowledge& knows = self->knows;
  if (knows.clue_time() > evidence_time && clue_of(context)) {
    if (has_arrived) stop(context);
    start(context);
  }
  if (evidence_time == Knowledge::never) return detail::fail(context, "there is nothing to look into");
  if (!has_arrived) {
    const Status walk = detail::walk_to(context, place, {.tolerance = 0.75F, .pace = pace});
    const auto& crowd = context.get<CrowdSystem>();
    const bool is_on_its_way = walk == Status::failed && crowd.find(context.self)->reason != "stuck" &&
                               crowd.distance_left(context.self).value_or(0) > 1;
    if (walk == Status::running || is_on_its_way) return Status::running;
    if (walk == Status::failed && knows.enemy.position == place && !knows.is_out_of_reach())
      context.get<CharacterSystem>().give_up_chase(context.self, false);
    has_arrived = true;
    roam = {.radius = radius, .pace = search_pace, .looks_first = true};
    roam.start(context);
  }
  searched_for += context.dt;
  if (!time_reached(searched_for, seconds)) return roam.update(context);
  (void)context.stage->raise({event_names::gave_up, context.self, knows.enemy.entity, place});
  knows.stand_down(context.now);
  return Status::succeeded;
}

WITS_IMPL void Investigate::parameters(Archive& archive) {
  archive.field("seconds", seconds, limits::duration.about("How long it looks around once it is there."));
  archive.field("radius", radius, limits::distance.about("How far from the place it looks."));
  archive.field("pace", pace, Limits::above(0, 1).about("The share of its top speed on the way there."));
  archive.field("search_pace", search_pace, Limits::above(0, 1).about("The same while it looks around."));
}

WITS_IMPL void Investigate::fields(Archive& archive) {
  parameters(archive);
  archive.field("place", place, limits::coordinate);
  archive.field("evidence_time", evidence_time);
  archive.field("has_arrived", has_arrived);
  archive.field("searched_for", searched_for, limits::duration);
  if (has_arrived) archive.field("roam", roam);
}

WITS_IMPL Status StandDown::update(const TaskContext& context) {
  Character* self = detail::character_of(context);
  if (self == nullptr) return detail::fail(context, detail::no_character);
  self->knows.stand_down(context.now);
  return Status::succeeded;
}

}  // namespace wits::actions

#pragma once

#include <optional>
#include <wits/actions/strike.hpp>
#include <wits/characters/detail/reach.hpp>

namespace wits {
namespace detail {

WITS_IMPL std::optional<Stand> take_stand(const TaskContext& context, const Focus& focus, float reach,
                                          float pace) {
  auto* characters = context.stage->find<CharacterSystem>();
  if (characters == nullptr || (!focus.in_view && !focus.is_known)) return std::nullopt;
  const std::optional<Stand> stand = characters->stand_for(context.self, focus.entity, reach);
  if (stand) (void)characters->crowd().go_to(context.self, stand->position, {stand->tolerance, pace});
  return stand;
}

WITS_IMPL bool ChaseWatch::gives_up(const TaskContext& context, const Focus& focus, float lose_range,
                                    float slack) {
  const auto& crowd = context.get<CrowdSystem>();
  const NavAgent* agent = crowd.find(context.self);
  if (agent == nullptr || !focus.position) return false;
  const float straight = ground_distance(context.body().position, *focus.position);
  const std::optional<float> left = agent->has_goal() ? crowd.distance_left(context.self) : straight;
  if (!left) return false;

  constexpr float patience = 1.5F;  // seconds
  constexpr float at_the_end = 1;   // metres
  const bool falls_short = agent->status == TripStatus::unreachable || agent->reason == "disconnected";
  const bool is_stopped = falls_short ? *left < at_the_end || agent->reason == "stuck"
                                      : (agent->status == TripStatus::arrived && agent->reason != "taken") ||
                                            (!agent->has_goal() && straight < at_the_end);
  // A moving enemy makes each route new, so a stall fades only as fast as it grew.
  // With no way to it, the end of the route may move too, and never be reached.
  constexpr float near_the_end = 8;  // metres
  const float rate = is_stopped ? 1 : !falls_short ? -1 : *left < near_the_end ? 0.4F : 0.1F;
  stalled = math::clamp(stalled + rate * static_cast<float>(context.dt), 0.0F, patience);
  if (!least_left && focus.is_known && straight > lose_range) least_left = 0.0F;
  if (!falls_short) least_left = math::smaller(least_left.value_or(*left), *left);
  const bool is_outrun = !falls_short && *left > math::larger(lose_range, least_left.value_or(0) + slack);
  if (!is_outrun && stalled < patience) return false;

  *this = {};
  const Character* character = character_of(context);
  if (character != nullptr && character->knows.enemy.entity == focus.entity)
    context.get<CharacterSystem>().give_up_chase(context.self, is_outrun);
  context.note_failure(is_outrun ? "its route has grown too long" : "it can get no nearer");
  return true;
}

}  // namespace detail

namespace actions {

WITS_IMPL bool Strike::reaches(const TaskContext& context, const Focus& focus) const {
  if (!focus.in_view || !focus.position) return false;
  if (!ranged) return detail::blow_lands(*context.stage, context.self, focus.entity, *focus.position, range);
  return detail::reach_between(context.body().position, *focus.position) <= range &&
         detail::has_line_to(*context.stage, context.self, focus.entity, *focus.position);
}

WITS_IMPL const char* Strike::obstacle(const TaskContext& context, const Focus& focus) const {
  if (!focus.position) return detail::no_subject;
  if (focus.entity == context.self) return "its subject is itself";
  const auto* characters = context.stage->find<CharacterSystem>();
  if (characters == nullptr) return nullptr;
  if (focus.entity && !characters->is_alive(focus.entity)) return "its subject is dead";
  const Character* self = characters->find(context.self);
  const bool is_hopeless =
      closes_in && !subject.is_given() && self != nullptr && self->knows.is_out_of_reach();
  return is_hopeless && !reaches(context, focus) ? "it has given up chasing this enemy" : nullptr;
}

WITS_IMPL bool Strike::can_start(const TaskContext& context) const {
  const char* why = obstacle(context, subject.resolve(context));
  if (why != nullptr) context.note_failure(why);
  return why == nullptr;
}

WITS_IMPL bool Strike::close_in(const TaskContext& context, const Focus& focus, bool is_in_reach) const {
  auto& crowd = context.get<CrowdSystem>();
  const Vec3 here = context.body().position;
  const Vec3 there = focus.position.value_or(here);
  const Vec3 level{there.x, here.y, there.z};
  (void)crowd.face(context.self, focus.in_view ? std::optional(level) : std::nullopt);
  if (const std::optional<Stand> stand = detail::take_stand(context, focus, stands_at.value_or(range)))
    return true;
  if (ranged && is_in_reach) {
    crowd.stop(context.self);
  } else if (crowd.map() == nullptr && focus.is_known) {
    // It stops short of another agent, which it would otherwise push along.
    const bool is_solid = crowd.find(focus.entity) != nullptr;
    const float touching =
        is_solid ? context.body().bounding_radius + context.get<EntityManager>()[focus.entity].bounding_radius
                 : 0;
    detail::steer_by(context, Arrive{.target = level + truncate(here - level, touching), .tolerance = 0.5F});
  } else {
    // Half of its range is near enough only where nothing is between them.
    const bool is_hindered = !is_in_reach && ground_distance(here, there) <= range;
    const float tolerance = is_hindered || !focus.in_view ? math::smaller(0.5F * range, 0.5F) : 0.5F * range;
    (void)crowd.go_to(context.self, there, {.tolerance = tolerance});
  }
  return false;
}

WITS_IMPL bool Strike::deal_blow(const TaskContext& context, const Focus& focus) const {
  const Blow blow{context.self, focus.entity, ranged ? BlowKind::shot : BlowKind::melee,
                  damage,       weapon,       focus.position.value_or(Vec3{})};
  if (auto* characters = context.stage->find<CharacterSystem>()) {
    const Result<BlowOutcome> outcome = characters->strike(blow, {range, cooldown, takes_turns});
    return outcome && *outcome == BlowOutcome::struck;
  }
  return context.stage->raise({kind, blow.attacker, blow.target, blow.position, weapon, damage}).has_value();
}

WITS_IMPL Status Strike::update(const TaskContext& context) {
  const Focus focus = subject.resolve(context);
  if (const char* why = obstacle(context, focus)) return detail::fail(context, why);
  const bool is_in_reach = reaches(context, focus);
  const bool has_a_place = closes_in && close_in(context, focus, is_in_reach);

  wait = math::larger(wait - context.dt, 0.0);
  if (is_in_reach && time_reached(0, wait) && context.dt > 0 && deal_blow(context, focus)) {
    wait = cooldown;
    if (blows > 0 && ++dealt >= blows) return Status::succeeded;
  }
  if (is_in_reach || has_a_place || !closes_in || subject.is_given()) {
    watch = {};
    return Status::running;
  }
  const bool has_found_nobody = !focus.in_view && !focus.is_known &&
                                context.get<CrowdSystem>().status(context.self) == TripStatus::arrived;
  if (has_found_nobody) return detail::fail(context, "nobody is where it last knew of its enemy");
  // However far off the enemy is at first, it is let go only once the route has grown.
  constexpr float long_route = 25;  // metres
  constexpr float slack = 10;
  return watch.gives_up(context, focus, watch.least_left ? range + long_route : math::infinity, slack)
             ? Status::failed
             : Status::running;
}

WITS_IMPL void Strike::list_blows(Archive& archive) {
  archive.field("range", range, limits::distance.about("How far its blows reach, between the two centres."));
  archive.field("cooldown", cooldown, limits::duration.about("The time between blows."));
  archive.field("damage", damage, Limits::between(0, 1e9).in("hit points").about("What each blow deals."));
  archive.field("weapon", weapon, limits::any.about("A name for the game, which each blow carries."));
  archive.field("ranged", ranged, limits::any.about("Whether its blows are shots, which may miss."));
  archive.field("takes_turns", takes_turns,
                limits::any.about("Whether each blow needs one of the target's attack tokens."));
}

WITS_IMPL void Strike::parameters(Archive& archive) {
  subject.list(archive);
  list_blows(archive);
  archive.field("closes_in", closes_in, limits::any.about("Whether it walks and turns to its subject."));
  archive.field("blows", blows, limits::any.about("It succeeds after this many blows. With 0 it goes on."));
}

WITS_IMPL void Strike::fields(Archive& archive) {
  parameters(archive);
  archive.field("wait", wait, limits::duration);
  archive.field("dealt", dealt);
  archive.field("stands_at", stands_at, limits::distance);
  archive.field("watch", watch);
}

}  // namespace actions
}  // namespace wits

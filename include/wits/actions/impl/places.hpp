#pragma once

#include <optional>
#include <span>
#include <utility>
#include <wits/actions/places.hpp>
#include <wits/tactics/query_parts.hpp>

namespace wits::actions {

WITS_IMPL PositionQuery QueryRecipe::compile() const {
  PositionQuery query{.filters = {query::available(), query::walkable()}, .slack = slack};
  if (!places.empty()) query.generators.push_back(query::places(places, range));
  if (spacing > 0) query.generators.push_back(query::lattice(range, spacing));
  if (safe) query.filters.push_back(query::safe());
  if (away_from_threat > 0) query.filters.push_back(query::away_from_threats(away_from_threat));
  // At the very edge of a shadow, a body that stops a little short would show.
  const auto hides_a_body = [](const Candidate& one, const QueryContext& asking) {
    const Vec3 threat = asking.threats[0];
    const Vec3 along = unit(on_ground(one.position - threat));
    const Vec3 side = Vec3{along.z, 0, -along.x} * asking.radius;
    const detail::Sight sight{asking.map, asking.nav};
    return one.place ||
           (!sight.sees(threat, one.position + side) && !sight.sees(threat, one.position - side));
  };
  if (hidden) query.final_filters = {query::hidden(), {"hides_a_body", hides_a_body, 4}};
  if (sees_threat) query.final_filters.push_back(query::sees_threat());
  query.final_filters.push_back(query::reachable(2 * range));
  query.scorers = {
      query::close_to_self(range, close_to_self),
      query::far_from_threats(2 * range, far_from_threat),
      {"registered", [](const Candidate& one, const QueryContext&) { return one.place ? 1.0 : 0.0; },
       registered}};
  constexpr float by_a_wall = 2;  // metres
  if (close_to_walls != 0) query.scorers.push_back(query::close_to_walls(by_a_wall, close_to_walls));
  return query;
}

WITS_IMPL void QueryRecipe::fields(Archive& archive) {
  constexpr Limits weight = Limits::between(-1e6, 1e6);
  constexpr float most_points_a_side = 32;
  archive.field("places", places, limits::any.about("The kind of registered place to consider, or none."));
  archive.field("range", range, Limits::above(0, 1e5).in("metres").about("How far it looks."));
  archive.field(
      "spacing", spacing,
      limits::distance.about("The gap in a lattice of bare points to consider. With 0 there is none."));
  archive.require(spacing == 0 || range <= most_points_a_side * spacing, "spacing",
                  "must be 0, or at least a 32nd of the range");
  archive.require(spacing > 0 || !places.empty(), "spacing", "cannot be 0 when \"places\" is empty");
  archive.field("hidden", hidden, limits::any.about("Whether it must be out of the threat's sight."));
  archive.field("sees_threat", sees_threat,
                limits::any.about("Whether the threat must be in sight from it."));
  archive.field("away_from_threat", away_from_threat,
                Limits::between(0, 1e6).in("metres").about("The least distance from the threat."));
  archive.field("safe", safe, limits::any.about("Whether it must be outside danger zones."));
  archive.field("close_to_self", close_to_self, weight.about("The weight of being near."));
  archive.field("far_from_threat", far_from_threat, weight.about("The weight of being far from the threat."));
  archive.field("close_to_walls", close_to_walls, weight.about("The weight of being by a wall."));
  archive.field("registered", registered, weight.about("The weight of being a registered place."));
  archive.field("slack", slack,
                Limits::between(0, 1e6).about("It picks at random among scores this near the best."));
}

WITS_IMPL TakeCover::TakeCover(const QueryRecipe& recipe) {
  validate(recipe).value();
  question_ = share(Question{recipe, recipe.compile()});
}

WITS_IMPL bool TakeCover::can_start(const TaskContext& context) const {
  const Character* self = detail::character_of(context);
  if (self != nullptr && self->search.ready(context.now)) return detail::has_subject(context, subject);
  context.note_failure(self != nullptr ? "no place passes its query" : detail::no_character);
  return false;
}

WITS_IMPL bool TakeCover::pick(const TaskContext& context, Vec3 threat) {
  auto& characters = context.get<CharacterSystem>();
  PlaceSystem& places = characters.places();
  const auto& nav = context.get<NavSystem>();
  const Vehicle& body = context.body();
  const NavMap* map = nav.maps().empty() ? nullptr : nav.find_map(nav.map_at(body.position));
  const Result<const Candidate*> best = characters.position_search().find(
      question_->query, {context.self, body.position, std::span(&threat, 1), &places, map, &nav.zones(),
                         math::smaller(body.bounding_radius, 1000.0F), &context.random(), &nav});
  if (!best || *best == nullptr) return false;
  const PlaceId held = place ? place : places.held_by(context.self);
  const Place* old = places.find(held);
  if (old != nullptr && held != (*best)->place && old->kind == question_->recipe.places)
    places.release(held, context.self);
  goal = (*best)->position;
  place = (*best)->place;
  threat_was = threat;
  if (place) (void)places.claim(place, context.self);
  return true;
}

WITS_IMPL Status TakeCover::update(const TaskContext& context) {
  if (!can_start(context)) return Status::failed;
  const Vec3 threat = subject.resolve(context).position.value_or(threat_was);
  PlaceSystem& places = context.get<CharacterSystem>().places();
  constexpr float threat_moved = 3;  // metres
  const bool has_lost_place =
      place && !places.renew(place, context.self) && !places.is_claiming(place, context.self);
  const bool needs_goal = !goal || has_lost_place || distance(threat, threat_was) > threat_moved;
  const bool has_goal = !needs_goal || pick(context, threat);
  const Status walk = has_goal
                          ? detail::walk_to(context, goal.value_or(Vec3{}), {.tolerance = 0.2F, .pace = pace})
                          : detail::fail(context, "no place passes its query");
  if (walk == Status::succeeded && question_->recipe.hidden && !place && threat != threat_was &&
      detail::Sight{.nav = context.find<NavSystem>()}.sees(threat, context.body().position)) {
    goal.reset();
    return Status::running;
  }
  constexpr double retry_seconds = 0.5;
  if (walk == Status::failed) detail::character_of(context)->search.start(context.now, retry_seconds);
  return walk;
}

WITS_IMPL void TakeCover::stop(const TaskContext& context, Status outcome) const {
  detail::stop_moving(context);
  if (place && outcome != Status::succeeded) context.get<PlaceSystem>().release(place, context.self);
}

WITS_IMPL void TakeCover::parameters(Archive& archive) {
  subject.list(archive);
  archive.field("pace", pace, detail::pace_limits);
  archive.member("query", limits::any.about("What makes a place good. Its subject is the threat."), [&] {
    QueryRecipe recipe = question_->recipe;
    archive.value(recipe);
    if (archive.is_loading() && archive.ok()) question_ = share(Question{recipe, recipe.compile()});
  });
}

WITS_IMPL void TakeCover::fields(Archive& archive) {
  subject.list(archive);
  archive.field("pace", pace, detail::pace_limits);
  archive.field("goal", goal, limits::coordinate);
  archive.field("place", place);
  archive.field("threat_was", threat_was, limits::coordinate);
}

WITS_IMPL bool UsePlace::can_start(const TaskContext& context) const {
  const auto* places = context.find<PlaceSystem>();
  if (places != nullptr && places->nearest(context.body().position, range, place_kind, context.self))
    return true;
  context.note_failure("no place of its kind is free and in range");
  return false;
}

WITS_IMPL Status UsePlace::update(const TaskContext& context) {
  auto* places = context.find<PlaceSystem>();
  if (places == nullptr ||
      (!places->renew(place, context.self) && !places->is_claiming(place, context.self))) {
    if (!can_start(context)) return Status::failed;
    origin = context.body().position;
    place = places->nearest(origin, range, place_kind, context.self);
    has_arrived = false;
    used_for = 0;
    (void)places->claim(place, context.self);
  }
  const Place* spot = places->find(place);
  if (spot == nullptr || !places->holds(place, context.self)) return Status::running;
  if (!has_arrived) {
    const Status walk = detail::walk_to(context, spot->position, {math::larger(spot->radius, 0.1F), pace});
    has_arrived = walk == Status::succeeded;
    const NavAgent* agent = context.get<CrowdSystem>().find(context.self);
    if (walk != Status::failed && (has_arrived || agent->reason != "disconnected")) return Status::running;
    return try_farther(context) ? Status::running
                                : detail::fail(context, "it can get to no place of its kind");
  }
  used_for += context.dt;
  return time_reached(used_for, seconds) ? Status::succeeded : Status::running;
}

WITS_IMPL bool UsePlace::try_farther(const TaskContext& context) {
  auto& places = context.get<PlaceSystem>();
  const auto rank_of = [&](PlaceId id) { return std::pair(distance(places.find(id)->position, origin), id); };
  PlaceId next;
  places.visit_near(origin, range, place_kind, [&](PlaceId id, const Place&) {
    if (rank_of(id) > rank_of(place) && (!next || rank_of(id) < rank_of(next)) &&
        places.is_available(id, context.self))
      next = id;
  });
  stop(context);
  place = next;
  return next && places.claim(next, context.self);
}

WITS_IMPL void UsePlace::stop(const TaskContext& context) const {
  detail::stop_moving(context);
  if (place) context.get<PlaceSystem>().release(place, context.self);
}

WITS_IMPL void UsePlace::parameters(Archive& archive) {
  archive.field("kind", place_kind, limits::any.about("The kind of place. By default, any."));
  archive.field("range", range, limits::distance.about("How far it looks for one."));
  archive.field("seconds", seconds, limits::duration.or_infinite().about("How long it stays there."));
  archive.field("pace", pace, detail::pace_limits);
}

WITS_IMPL void UsePlace::fields(Archive& archive) {
  parameters(archive);
  archive.field("place", place);
  archive.field("origin", origin, limits::coordinate);
  archive.field("has_arrived", has_arrived);
  archive.field("used_for", used_for, limits::duration);
}

}  // namespace wits::actions

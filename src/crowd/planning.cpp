// When trips begin and end, and when their routes are planned.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "crowd.hpp"
#include "following.hpp"

namespace wits::detail {
namespace {

bool route_passes(const Walker& walker, Vec3 position, const NavBounds& area, float margin) {
  const Vec3 center = on_ground(area.low + area.high) * 0.5F;
  const float reach = 0.5F * ground_distance(area.low, area.high) + margin;
  Vec3 from = on_ground(position);
  for (const RoutePoint& point : std::span(walker.agent.route).subspan(walker.agent.route_index)) {
    const Vec3 to = on_ground(point.position);
    if (!(distance(closest_point_on_segment(center, from, to), center) > reach)) return true;
    from = to;
  }
  return walker.agent.route.empty();
}

/// A place in the queue for a goal counts as there, and so does having been nudged off it.
bool stays_arrived(const Walker& walker, const Vehicle& body, bool is_same_goal) {
  const NavAgent& agent = walker.agent;
  // It is not where it is by its own doing, and goes back by itself.
  if (is_same_goal && agent.order == MoveOrder::go_to &&
      (body.moved_by_game ? walker.post.has_value() : body.position == walker.left_at))
    return true;
  const bool is_as_planned = distance(agent.goal, walker.planned_goal) <= radius_of(body);
  if (!agent.reason.empty() && is_as_planned) return true;
  const float excess =
      ground_distance(body.position, agent.goal) - agent.trip.tolerance - 4 * radius_of(body);
  // Beside a goal in a wall, it stops within its tolerance of the route's end, which is itself that far off.
  if (walker.rests && is_as_planned && excess <= agent.trip.tolerance) return true;
  return is_same_goal && excess <= 0;
}

/// One that began deep in a wall plans again once it has stepped out.
bool will_step_out(const Walker& walker, const Vehicle& body, PathReason reason) {
  if (reason != PathReason::start_outside && reason != PathReason::start_blocked) return false;
  return walker.is_off_footing() ||
         (walker.left_at != body.position && !walker.agent.options.paused && body.active);
}

/// Whether it is making straight for a goal that is close by, with nothing between for a new route to go
/// round.
bool is_on_heels(const Walker& walker, const Vehicle& body, const NavMap* map) {
  constexpr float close_by = 5;  // metres
  const Vec3 goal = walker.agent.goal;
  return map != nullptr && !walker.agent.route.empty() && walker.is_on_last_leg() &&
         walker.route_end == RouteEnd::goal && distance(body.position, goal) < close_by &&
         map->is_clear(body.position, goal, radius_of(body)) &&
         map->zones().allows(body.position, goal, walker.style->profile);
}

bool keeps_its_way(Replan reason) {
  return reason == Replan::stuck || reason == Replan::blocked || reason == Replan::route_continues;
}

/// Evenly among the points that follow those that it keeps.
void lay_milestones(Walker& walker, std::span<const RoutePoint> points, std::size_t kept) {
  constexpr std::size_t least_gap = NavAgent::max_planned_points - 6;
  const std::size_t gap = math::larger(least_gap, (points.size() - kept) / Milestone::most + 1);
  walker.milestones.clear();
  float left = 0;
  for (std::size_t index = points.size() - 1; index > kept; --index) {
    left += leg_length(points[index - 1].position, points[index]);
    if ((index - kept) % gap == 0) walker.milestones.push_back({points[index - 1].position, left});
  }
}

/// Takes as much of a path as an agent keeps, and milestones along the rest.
void keep_route(Walker& walker, const PathAnswer& answer, bool is_short, bool is_to_milestone) {
  NavAgent& agent = walker.agent;
  const NavPath& path = answer.path;
  std::size_t kept = math::smaller(path.points.size(), NavAgent::max_planned_points);
  // A route is not cut at the entrance of a link, which would hide that the link is coming.
  while (kept < path.points.size() && kept > 2 && path.points[kept].ends_link()) --kept;
  const bool is_first = agent.route.empty();
  walker.drop_route();
  agent.route.assign(path.points.begin(), path.points.begin() + static_cast<std::ptrdiff_t>(kept));
  if (is_first) ++agent.route_serial;
  walker.route_end = ground_distance(path.points.back().position, answer.goal) > 0.01F ? RouteEnd::beside_goal
                                                                                       : RouteEnd::goal;
  if (is_short) walker.route_end = RouteEnd::short_of_goal;
  if (kept < path.points.size() || is_to_milestone) walker.route_end = RouteEnd::cut;
  walker.head_for(0);
  if (!walker.is_on_last_leg() && !walker.nears_link()) walker.head_for(1);
  walker.beyond = length_along(agent.route.back().position, std::span(path.points).subspan(kept));
  if (is_to_milestone) {
    walker.beyond += walker.milestones.back().left;
    if (kept == path.points.size()) walker.milestones.pop_back();
  } else {
    lay_milestones(walker, path.points, kept);
  }
}

/// The same way planned again has the old record to beat. Another way starts its own, but is no progress.
void measure_new_route(Walker& walker, Vec3 position) {
  constexpr float other_way = 8;  // metres longer
  const Replan cause = walker.asked_for;
  const float left = walker.route_left(position) + walker.beyond;
  const bool is_same_way = keeps_its_way(cause) || (cause == Replan::retry && walker.is_retrying &&
                                                    left < walker.progress.record + other_way);
  // Having been jostled forwards since it gave up is no sign that the way is open.
  const bool was_jostled = walker.is_retrying && cause == Replan::retry &&
                           left < walker.progress.record + 2 * walker.style->profile.radius;
  if (!is_same_way || was_jostled || walker.progress.record == Progress::unmeasured)
    walker.measure_from(left);
  if (cause == Replan::crowded) walker.progress.doubt = 0;
  if (cause == Replan::blocked) walker.progress.least_left = left;
}

}  // namespace

const NavMap* Crowd::map_of(const Walker& walker, Vec3 position) const {
  if (nav.maps().empty() || walker.flies()) return nullptr;
  if (!walker.agent.options.map.empty()) return nav.find_map(walker.agent.options.map);
  if (nav.maps().size() == 1) return nav.maps().front().value.get();
  const NavMap* known = walker.map.empty() ? nullptr : nav.find_map(walker.map);
  return known != nullptr ? known : nav.find_map(nav.map_at(position));
}

void Crowd::raise(EntityId entity, const Walker& walker, std::uint64_t& count, Event event) {
  count = math::smaller(count + 1, std::uint64_t{1} << 53U);
  if (walker.agent.options.quiet) return;
  event.agent = entity;
  event.other = walker.agent.followed;
  (void)stage.raise(std::move(event));
}

void Crowd::announce(EntityId entity, Walker& walker, Vec3 position) {
  if (!std::exchange(walker.has_news, false)) return;
  if (std::exchange(walker.asked_for, Replan::none) != Replan::none) nav.cancel(entity);
  if (!walker.has_orders) return;
  if (walker.agent.status == TripStatus::arrived) {
    raise(entity, walker, counts.arrived,
          {.name = event_names::arrived, .position = position, .detail = walker.agent.reason});
  } else if (!std::exchange(walker.has_reported, true)) {
    raise(entity, walker, counts.unreachable,
          {.name = event_names::unreachable, .position = position, .detail = walker.agent.reason});
  }
}

void Crowd::abandon_trip(EntityId entity, Walker& walker, MoveOrder order) {
  if (std::exchange(walker.asked_for, Replan::none) != Replan::none) nav.cancel(entity);
  NavAgent& agent = walker.agent;
  if (order == MoveOrder::stop && agent.order == order) return;
  walker.drop_route();
  walker.expect_progress();
  walker.plan_now = walker.plan_soon = Replan::none;
  walker.flocking = {};
  walker.is_retrying = false;
  walker.milestones.clear();
  walker.conduct.end_turn();
  walker.forget_post();
  if (std::exchange(walker.conduct.asks_way_home, false)) nav.cancel(entity);
  agent.order = order;
  agent.status = TripStatus::none;
  agent.goal = {};
  agent.followed = {};
  agent.reason = {};
}

void Crowd::begin_trip(EntityId entity, Walker& walker, Replan reason) {
  walker.is_retrying = reason == Replan::retry && walker.agent.reason == "stuck";
  if (!walker.is_retrying) {
    walker.agent.status = TripStatus::under_way;
    walker.agent.reason = {};
    walker.expect_progress();
  }
  walker.forget_post();
  walker.conduct.end_turn();
  walker.plan_now = reason;
  walker.planned_goal = walker.agent.goal;
  walker.has_reported = walker.has_reported && reason == Replan::retry;
  walker.rests = false;
  // Agents that set off together look ahead in different steps.
  walker.look_wait = static_cast<float>(entity.index % 16) / 64;
}

void Crowd::aim(EntityId entity, Walker& walker, MoveOrder order, Vec3 goal, const TripOptions& trip) {
  NavAgent& agent = walker.agent;
  if (agent.order != order) abandon_trip(entity, walker, order);
  const bool is_repeat = agent.goal == goal && agent.trip.tolerance == trip.tolerance;
  const bool tags_along =
      order == MoveOrder::follow || (trip.tolerance >= 1 && distance(agent.goal, goal) < 0.5F);
  const TripStatus before = agent.status;
  const Vehicle& body = body_of(entity);
  if (!is_repeat && walker.is_on_last_leg() && walker.route_end == RouteEnd::goal)
    walker.progress.lengthen(ground_distance(body.position, goal) -
                             ground_distance(body.position, agent.goal));
  agent.goal = goal;
  agent.trip = trip;
  const bool has_moved = walker.has_goal_moved(body.position);
  const Replan for_new_goal = order == MoveOrder::follow ? Replan::target_moved : Replan::new_target;
  if (before == TripStatus::under_way) {
    if (has_moved && walker.plan_now == Replan::none) walker.plan_now = for_new_goal;
    return;
  }
  if (before == TripStatus::arrived && stays_arrived(walker, body, is_repeat) &&
      (walker.rests || has_flown_to(entity, walker, trip.tolerance + 4 * radius_of(body)).value_or(true)))
    return;

  // One that has caught up with a moving goal has nothing new to report until it has fallen well behind.
  const bool has_caught_up = before == TripStatus::arrived && agent.reason.empty() && tags_along;
  const float reach =
      trip.tolerance + (has_caught_up ? body.max_speed * trip.pace * Walker::tagging_seconds : 0);
  const bool is_there = walker.passage != Passage::crossing &&
                        has_flown_to(entity, walker, reach)
                            .value_or(is_at_goal(map_of(walker, body.position), body.position, goal, reach));
  if (before == TripStatus::unreachable && !has_moved && !is_there) return;
  if (before == TripStatus::arrived && is_there && (tags_along || !has_moved)) {
    if (!is_repeat) walker.expect_progress();
    walker.rests = walker.rests && is_repeat;
    walker.planned_goal = goal;
    return;
  }
  begin_trip(entity, walker, before != TripStatus::none ? for_new_goal : Replan::new_target);
  if (!is_there || agent.options.remote) return;
  walker.end_trip(TripStatus::arrived);
  announce(entity, walker, body.position);
}

/// A route that the change touches is planned again at once. Any other may have been bettered, which can
/// wait.
void Crowd::notice(const NavChange& change, Walker& walker, Vec3 position) const {
  const NavMap* map = map_of(walker, position);
  // A flier that skims has no route to mend.
  const bool needs_air = walker.flies() && walker.agent.order != MoveOrder::follow_route &&
                         (!walker.agent.route.empty() || walker.agent.status == TripStatus::unreachable);
  const NavMap* changed = nav.find_map(change.map);
  if (changed != nullptr && changed != map && !needs_air) return;
  if (change.kind != NavChangeKind::link) walker.is_placed = false;
  const Replan reason = change.kind == NavChangeKind::baked  ? Replan::map_baked
                        : change.kind == NavChangeKind::link ? Replan::link_changed
                                                             : Replan::obstacle_moved;
  if (walker.agent.status == TripStatus::unreachable && !walker.is_retrying) {
    walker.plan_soon = Replan::retry;
  } else if (walker.is_under_way() && walker.plan_now == Replan::none) {
    const bool is_urgent =
        change.kind != NavChangeKind::zone || route_passes(walker, position, change.area, 1);
    (is_urgent ? walker.plan_now : walker.plan_soon) = reason;
  }
}

void Crowd::keep_up(EntityId entity, Walker& walker) {
  NavAgent& agent = walker.agent;
  if (agent.order == MoveOrder::follow) {
    if (const Vehicle* other = std::as_const(stage).entities().find(agent.followed)) {
      aim(entity, walker, MoveOrder::follow, other->position, agent.trip);
    } else if (agent.reason != "target_gone") {
      walker.has_reported = false;
      walker.end_trip(TripStatus::unreachable, "target_gone");
      announce(entity, walker, body_of(entity).position);
    }
  }
  walker.plan_wait = math::larger(walker.plan_wait - static_cast<float>(stage.dt()), 0.0F);
  if (walker.plan_wait > 0 || walker.plan_now != Replan::none) return;
  if (agent.status != TripStatus::unreachable || walker.is_retrying) {
    walker.plan_now = std::exchange(walker.plan_soon, Replan::none);
  } else if (agent.options.retry && agent.reason != "target_gone") {
    // A search that failed would fail again until something changes, but whatever it was stuck on may be
    // gone.
    if (agent.reason == "stuck" ||
        (walker.plan_soon != Replan::none && map_of(walker, body_of(entity).position) == nullptr)) {
      begin_trip(entity, walker, Replan::retry);
    } else {
      walker.plan_now = std::exchange(walker.plan_soon, Replan::none);
    }
  }
}

bool Crowd::request_route(EntityId entity, const Walker& walker, Vec3 from, Vec3 to, Replan reason) {
  const Name& own_map = walker.agent.options.map;
  request_.from = from;
  request_.to = to;
  request_.profile = walker.style->nav_profile;
  request_.radius = radius_of(body_of(entity));
  request_.map = !own_map.empty() ? own_map : nav.maps().size() > 1 ? walker.map : Name{};
  holdups.price(walker, body_of(entity), reason, request_.tolls);
  return nav.request(entity, request_).has_value();
}

void Crowd::plan(EntityId entity, Walker& walker) {
  if (std::exchange(walker.conduct.asks_way_home, false)) nav.cancel(entity);
  const Replan reason = std::exchange(walker.plan_now, Replan::none);
  NavAgent& agent = walker.agent;
  if (agent.order == MoveOrder::follow_route) return;
  const Vehicle& body = body_of(entity);
  walker.planned_goal = agent.goal;
  if (reason == Replan::target_moved && is_on_heels(walker, body, map_of(walker, body.position))) return;
  walker.plan_soon = Replan::none;
  walker.plan_wait = Walker::retry_seconds;
  walker.last_plan = reason;
  if (walker.flies()) return plan_flight(entity, walker, reason);
  if (nav.maps().empty() && agent.options.map.empty()) {
    if (std::exchange(walker.asked_for, Replan::none) != Replan::none) nav.cancel(entity);
    return walker.drop_route();
  }

  if (nav.maps().size() > 1 && agent.options.map.empty()) {
    // It keeps to its map while that holds its goal, so as not to be caught by a smaller one that lies
    // within.
    const NavMap* own = walker.map.empty() ? nullptr : nav.find_map(walker.map);
    const bool serves =
        own != nullptr && own->bounds().covers(agent.goal) && own->bounds().covers(body.position);
    const Name at_goal = nav.map_at(agent.goal);
    if (!serves)
      walker.map = nav.find_map(at_goal)->is_walkable(body.position) ? at_goal : nav.map_at(body.position);
  }
  agent.route.reserve(NavAgent::max_planned_points);
  // An answer that was on its way is for the same place, or else has gone stale and is not waited for.
  const bool goes_by_milestone = !walker.milestones.empty() && keeps_its_way(reason) &&
                                 (walker.asked_for == Replan::none || keeps_its_way(walker.asked_for));
  if (!goes_by_milestone && !walker.milestones.empty() && walker.asked_for != Replan::none &&
      keeps_its_way(walker.asked_for))
    nav.cancel(entity);
  if (!keeps_its_way(reason) && reason != Replan::crowded && reason != Replan::tight_turn)
    walker.milestones.clear();
  if (request_route(entity, walker, body.position,
                    goes_by_milestone ? walker.milestones.back().position : agent.goal, reason)) {
    walker.asked_for = reason;
  } else {
    walker.end_trip(TripStatus::unreachable, "no_map");
    announce(entity, walker, body.position);
  }
}

void Crowd::decide() {
  awaiting_.clear();
  if (stage.dt() == 0 && nav.changes().empty()) return;
  refresh_roster();
  swarming_.clear();
  want_doors();
  if (!nav.changes().empty()) holdups.forget_bends();
  // With no map, nothing announces a change to the zones.
  const bool may_have_obstacles = nav.maps().empty() && nav.zones().has(ZoneKind::obstacle);
  for (std::size_t index = 0; index < roster_.size(); ++index) {
    const Walker& later = *roster_[math::smaller(index + 8, roster_.size() - 1)].walker;
    later.prefetch_up_to(&later.agent.goal);
    prefetch_object(later.agent.options.remote);
    const auto [entity, walker] = roster_[index];
    if (!stage.entities().contains(entity)) continue;
    if (walker->agent.options.remote) continue;
    for (const NavChange& change : nav.changes()) notice(change, *walker, body_of(entity).position);
    if (may_have_obstacles) walker->is_placed = false;
    if (stage.dt() == 0) continue;
    if (walker->style->family == StyleFamily::group && body_of(entity).active)
      swarming_.push_back({entity, walker});
    if (walker->agent.has_goal()) keep_up(entity, *walker);
    const bool is_grounded = walker->passage == Passage::none || walker->passage == Passage::queueing;
    if (walker->plan_now != Replan::none && is_grounded && (!walker->is_airborne || walker->flies()))
      plan(entity, *walker);
    if (walker->asked_for != Replan::none) awaiting_.push_back(entity);
  }
  steer_swarms();
  swing_doors(static_cast<float>(stage.dt()));
}

void Crowd::take_answers() {
  for (const EntityId entity : awaiting_) {
    Walker* walker = find(entity);
    if (walker == nullptr || walker->asked_for == Replan::none) continue;
    const PathAnswer* answer = nav.take_answer(entity);
    if (answer != nullptr && walker->passage != Passage::crossing) {
      take_path(entity, *walker, *answer);
    } else if (!nav.is_pending(entity)) {
      walker->plan_now = walker->asked_for;
    }
    if (!nav.is_pending(entity)) walker->asked_for = Replan::none;
  }
  awaiting_.clear();
}

void Crowd::take_path(EntityId entity, Walker& walker, const PathAnswer& answer) {
  NavAgent& agent = walker.agent;
  const NavPath& path = answer.path;
  const Vehicle& body = body_of(entity);
  const Name reason = path.reason != PathReason::none ? name_of(path.reason) : "disconnected";
  const bool is_newest = !nav.is_pending(entity);
  const auto is_usable = [](const RoutePoint& point) { return is_in_world(point.position); };
  if (!agent.has_goal()) return;
  const bool is_to_milestone = !walker.milestones.empty() && answer.goal == walker.milestones.back().position;
  if (is_to_milestone && (path.status != PathStatus::found || path.points.size() < 2)) {
    walker.milestones.clear();
    walker.plan_now = walker.asked_for;
    return;
  }
  if (!path.has_route() || !std::ranges::all_of(path.points, is_usable)) {
    if (will_step_out(walker, body, path.reason)) {
      walker.plan_now = walker.asked_for;
    } else if (is_newest) {
      walker.end_trip(TripStatus::unreachable, reason);
      announce(entity, walker, body.position);
    }
    return;
  }

  const Vec3 end = path.points.back().position;
  const bool is_short =
      path.status == PathStatus::partial && distance(end, answer.goal) >= agent.trip.tolerance;
  const bool is_no_better =
      is_short && distance(end, body.position) <= math::larger(2 * radius_of(body), 0.5F);
  if (!walker.is_under_way() && is_no_better) return;
  const Replan cause = walker.asked_for;
  if ((cause == Replan::crowded || cause == Replan::tight_turn) && !holdups.is_relief(walker, body, path))
    return;

  keep_route(walker, answer, is_short, is_to_milestone);
  measure_new_route(walker, body.position);
  if (!walker.is_retrying) {
    agent.status = TripStatus::under_way;
    if (!is_to_milestone) agent.reason = is_short ? reason : Name{};
  }
  constexpr float seconds_a_try = 10;
  if (walker.style->family == StyleFamily::vehicle && is_newest && walker.plan_now == Replan::none &&
      walker.conduct.reroute_wait < 2.5F * seconds_a_try &&
      holdups.note_bends(walker,
                         Footing::on(map_of(walker, body.position), nav.zones(), walker.style->profile),
                         radius_of(body))) {
    walker.plan_now = Replan::tight_turn;
    walker.conduct.reroute_wait += seconds_a_try;
  }

  raise(entity, walker, counts.replanned,
        {.name = event_names::replanned, .position = body.position, .detail = name_of(walker.asked_for)});
  if (is_short && is_newest && walker.has_orders && !std::exchange(walker.has_reported, true))
    raise(entity, walker, counts.unreachable,
          {.name = event_names::unreachable, .position = body.position, .detail = reason});
}

}  // namespace wits::detail

// Who is in the crowd, and the orders that they are given.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "crowd.hpp"

namespace wits {
namespace {

using detail::Crowd;
using detail::Passage;
using detail::Replan;
using detail::Walker;

Result<Walker*> agent_in(Crowd& crowd, EntityId agent) {
  WITS_TRY(crowd.stage.entities().expect(agent, "agent"));
  if (Walker* walker = crowd.walkers.find(agent)) return walker;
  return Error(ErrorCode::not_found, "agent", "the entity is not in the crowd");
}

Result<void> check_options(const Crowd& crowd, const NavAgentOptions& options) {
  WITS_TRY(validate(options));
  if (crowd.styles.find(options.style) != nullptr) return {};
  return Error(ErrorCode::unknown_name, "style", crowd.styles.unknown(options.style));
}

/// Quick for the good values that come every step.
Result<void> check_trip(Vec3 goal, const TripOptions& trip) {
  if (is_in_world(goal) && trip.tolerance >= 0 && trip.tolerance <= world_extent && trip.pace > 0 &&
      trip.pace <= 1)
    return {};
  WITS_TRY(validate("goal", goal, limits::coordinate));
  return validate(trip);
}

Walker& enrol(Crowd& crowd, EntityId entity, const NavAgentOptions& options) {
  crowd.bystanders.erase(entity);
  crowd.note_membership_changed();
  Walker& walker = crowd.walkers.emplace(entity, Walker{});
  walker.agent.options = options;
  walker.style = crowd.styles.find(options.style)->get();
  crowd.dress(entity, walker);
  return walker;
}

/// The entity must exist.
Walker& ordered(Crowd& crowd, EntityId entity) {
  Walker* known = crowd.walkers.find(entity);
  Walker& walker = known != nullptr ? *known : enrol(crowd, entity, {.own_body = true, .quiet = true});
  if (!std::exchange(walker.has_orders, true)) crowd.abandon_trip(entity, walker, MoveOrder::stop);
  return walker;
}

/// Carries on from where another peer left off.
void take_over(Crowd& crowd, EntityId entity, Walker& walker) {
  NavAgent& agent = walker.agent;
  const std::uint32_t index = agent.route_index;
  walker.ride.reset();
  walker.passage = Passage::none;
  walker.is_placed = false;
  walker.is_airborne = walker.flies();
  walker.has_reported = agent.status == TripStatus::unreachable;
  walker.rests = !agent.reason.empty();
  walker.planned_goal = agent.goal;
  walker.waypoint_radius = math::larger(walker.waypoint_radius, 0.5F);
  walker.head_for(index);
  if (!agent.link.empty() && index > 0 && agent.route[index].link == agent.link) {
    const Vec3 entrance = agent.route[index - 1].position;
    walker.passage = Passage::crossing;
    walker.crossing.edit() = {entrance, entrance, agent.route[index].position, agent.route[index].via};
  } else {
    agent.link = {};
    agent.link_progress = 0;
  }
  if (walker.is_under_way()) crowd.begin_trip(entity, walker, Replan::new_target);
}

void hand_over(Crowd& crowd, EntityId entity, Walker& walker) {
  crowd.nav.cancel(entity);
  walker.ride.reset();
  walker.passage = Passage::none;
  walker.route_end = detail::RouteEnd::goal;
  walker.plan_now = walker.plan_soon = walker.asked_for = Replan::none;
  walker.has_moved = walker.is_retrying = false;
  walker.conduct = {};
  walker.post.reset();
  walker.lookout.reset();
}

void put(Crowd& crowd, EntityId entity, Walker& walker, Vec3 position) {
  Vehicle& body = crowd.stage.entities()[entity];
  body.position = position;
  body.velocity = walker.swerve = walker.urge = {};
  walker.is_placed = walker.has_moved = false;
  if (walker.conduct.asks_way_home) crowd.nav.cancel(entity);
  walker.conduct = {};
  walker.post.reset();
}

}  // namespace

detail::Crowd::Crowd(Stage& world)
    : stage(world),
      nav(world.add_system<NavSystem>()),
      steering(world.add_system<SteeringSystem>()),
      avoidance_(world.max_vector_lanes()) {
  define_built_in_styles();
  nav.set_door_test([this](std::string_view link) { return door_openness(link) < 0.5F; });
}

CrowdSystem::CrowdSystem(Stage& stage, const CrowdOptions& options)
    : crowd_(make_shared_object<Crowd>(stage)) {
  set_options(options).value();
}

Result<void> CrowdSystem::set_options(const CrowdOptions& options) {
  WITS_TRY(validate(options));
  crowd_->options = options;
  return {};
}

const CrowdOptions& CrowdSystem::options() const { return crowd_->options; }

void CrowdSystem::set_map(const Shared<NavMap>& map) {
  if (!map) {
    crowd_->nav.remove_map("default");
  } else if (map.get() != crowd_->nav.find_map("default")) {
    crowd_->nav.set_map("default", map).value();
  }
}

const NavMap* CrowdSystem::map() const { return crowd_->nav.find_map(); }

void CrowdSystem::set_ground_height(Function<float(float x, float z)> height) {
  crowd_->ground_height = std::move(height);
}

Result<EntityId> CrowdSystem::spawn(Vec3 position, const NavAgentOptions& options) {
  WITS_TRY(check_options(*crowd_, options));
  Result<EntityId> entity = crowd_->stage.entities().add({.position = position});
  if (entity) enrol(*crowd_, *entity, options);
  return entity;
}

Result<void> CrowdSystem::add(EntityId entity, const NavAgentOptions& options) {
  Crowd& crowd = *crowd_;
  WITS_TRY(crowd.stage.entities().expect(entity));
  WITS_TRY(check_options(crowd, options));
  Walker* walker = crowd.walkers.find(entity);
  if (walker == nullptr) {
    enrol(crowd, entity, options);
    return {};
  }

  const NavAgentOptions old = std::exchange(walker->agent.options, NavAgentOptions(options));
  const NavAgentOptions& now = walker->agent.options;
  const bool is_restyled = now.style != old.style;
  walker->style = crowd.styles.find(now.style)->get();
  if (is_restyled || now.speed != old.speed || now.radius != old.radius || now.turn_rate != old.turn_rate ||
      now.own_body != old.own_body)
    crowd.dress(entity, *walker);
  if (now.remote != old.remote) (now.remote ? hand_over : take_over)(crowd, entity, *walker);
  if (is_restyled || now.radius != old.radius || now.map != old.map) Crowd::restyle(*walker);
  if (is_restyled && !now.remote)
    crowd.raise(entity, *walker, crowd.counts.style_changed,
                {.name = event_names::style_changed,
                 .position = crowd.body_of(entity).position,
                 .detail = now.style});
  return {};
}

Result<void> CrowdSystem::adopt(EntityId entity) {
  return find(entity) != nullptr ? Result<void>{} : add(entity, {.own_body = true, .quiet = true});
}

Result<void> CrowdSystem::add_body(EntityId entity, float height) {
  WITS_TRY(crowd_->stage.entities().expect(entity));
  WITS_TRY(validate(detail::Bystander{height}));
  remove(entity);
  crowd_->bystanders.emplace(entity, detail::Bystander{height});
  return {};
}

bool CrowdSystem::has_body(EntityId entity) const { return crowd_->bystanders.find(entity) != nullptr; }

bool CrowdSystem::remove(EntityId entity) {
  if (!crowd_->walkers.erase(entity)) return crowd_->bystanders.erase(entity);
  crowd_->nav.cancel(entity);
  crowd_->note_membership_changed();
  return true;
}

Result<void> CrowdSystem::change_options(EntityId agent, FunctionRef<void(NavAgentOptions&)> change) {
  WITS_TRY(crowd_->stage.entities().expect(agent, "agent"));
  NavAgentOptions options =
      find(agent) != nullptr ? find(agent)->options : NavAgentOptions{.own_body = true, .quiet = true};
  change(options);
  return add(agent, options);
}

Result<void> CrowdSystem::set_style(EntityId agent, const Name& style) {
  return change_options(agent, [&](NavAgentOptions& options) { options.style = style; });
}

Result<void> CrowdSystem::set_paused(EntityId agent, bool paused) {
  return change_options(agent, [&](NavAgentOptions& options) { options.paused = paused; });
}

Result<void> CrowdSystem::set_remote(EntityId agent, bool remote) {
  return change_options(agent, [&](NavAgentOptions& options) { options.remote = remote; });
}

Result<void> CrowdSystem::go_to(EntityId agent, Vec3 goal, const TripOptions& trip) {
  WITS_TRY(crowd_->stage.entities().expect(agent, "agent"));
  WITS_TRY(check_trip(goal, trip));
  crowd_->aim(agent, ordered(*crowd_, agent), MoveOrder::go_to, goal, trip);
  return {};
}

Result<void> CrowdSystem::follow(EntityId agent, EntityId other, const TripOptions& trip) {
  WITS_TRY(crowd_->stage.entities().expect(agent, "agent"));
  WITS_TRY(crowd_->stage.entities().expect(other, "other"));
  if (other == agent) return Error(ErrorCode::invalid_value, "other", "an agent cannot follow itself");
  const Vec3 goal = crowd_->body_of(other).position;
  WITS_TRY(check_trip(goal, trip));
  Walker& walker = ordered(*crowd_, agent);
  if (walker.agent.followed != other) crowd_->abandon_trip(agent, walker, MoveOrder::follow);
  walker.agent.followed = other;
  crowd_->aim(agent, walker, MoveOrder::follow, goal, trip);
  return {};
}

Result<void> CrowdSystem::follow_route(EntityId agent, std::span<const Vec3> waypoints,
                                       const TripOptions& trip, float waypoint_radius) {
  WITS_TRY(crowd_->stage.entities().expect(agent, "agent"));
  WITS_TRY(validate(trip));
  WITS_TRY(validate("waypoint_radius", waypoint_radius, limits::distance));
  if (waypoints.size() > NavAgent::max_route_points)
    return Error(ErrorCode::invalid_value, "waypoints",
                 detail::concat("may be at most ", NavAgent::max_route_points));
  for (std::size_t index = 0; index < waypoints.size(); ++index) {
    if (!is_in_world(waypoints[index]))
      WITS_TRY(validate(detail::concat("waypoints[", index, "]"), waypoints[index], limits::coordinate));
  }

  Walker& walker = ordered(*crowd_, agent);
  crowd_->abandon_trip(agent, walker, waypoints.empty() ? MoveOrder::stop : MoveOrder::follow_route);
  if (waypoints.empty()) return {};
  for (const Vec3 waypoint : waypoints) walker.agent.route.push_back({waypoint});
  ++walker.agent.route_serial;
  walker.agent.goal = waypoints.back();
  walker.agent.trip = trip;
  walker.waypoint_radius = waypoint_radius;
  walker.head_for(0);
  crowd_->begin_trip(agent, walker, Replan::none);
  return {};
}

Result<void> CrowdSystem::drive(EntityId agent, Vec3 velocity, const VelocityOptions& options) {
  WITS_TRY(crowd_->stage.entities().expect(agent, "agent"));
  if (!(length_squared(velocity) < 1e12F))
    WITS_TRY(validate("velocity", velocity, Limits::between(-1e6, 1e6)));
  if (!(options.seconds >= 0)) WITS_TRY(validate(options));
  Walker& walker = ordered(*crowd_, agent);
  if (walker.agent.order != MoveOrder::drive) crowd_->abandon_trip(agent, walker, MoveOrder::drive);
  walker.agent.goal = on_ground(velocity);
  walker.agent.drive = options;
  return {};
}

void CrowdSystem::let_go(EntityId agent) {
  if (crowd_->stage.entities().contains(agent))
    crowd_->abandon_trip(agent, ordered(*crowd_, agent), MoveOrder::let_go);
}

void CrowdSystem::stop(EntityId agent) {
  if (crowd_->stage.entities().contains(agent))
    crowd_->abandon_trip(agent, ordered(*crowd_, agent), MoveOrder::stop);
}

Result<void> CrowdSystem::face(EntityId agent, std::optional<Vec3> point) {
  if (point && !is_in_world(*point)) WITS_TRY(validate("point", point, limits::coordinate));
  WITS_TRY(adopt(agent));
  crowd_->walkers.find(agent)->agent.facing = point;
  return {};
}

Result<void> CrowdSystem::teleport(EntityId agent, Vec3 position) {
  WITS_TRY(validate("position", position, limits::coordinate));
  WITS_TRY(adopt(agent));
  Walker& walker = *crowd_->walkers.find(agent);
  if (walker.passage == Passage::crossing) crowd_->leave_link(agent, walker);
  walker.passage = Passage::none;
  walker.ride.reset();
  walker.map = {};
  put(*crowd_, agent, walker, position);
  if (walker.agent.options.remote) return {};
  if (walker.is_under_way() || walker.agent.order == MoveOrder::follow) {
    if (walker.agent.order != MoveOrder::follow_route) walker.drop_route();
    crowd_->nav.cancel(agent);
    walker.asked_for = Replan::none;
    crowd_->begin_trip(agent, walker, Replan::new_target);
  } else if (walker.agent.has_goal()) {
    crowd_->abandon_trip(agent, walker, MoveOrder::stop);
  }
  return {};
}

Result<void> CrowdSystem::finish_link(EntityId agent) {
  const Result<Walker*> walker = agent_in(*crowd_, agent);
  WITS_TRY(walker);
  if ((*walker)->passage != Passage::crossing)
    return Error(ErrorCode::wrong_state, "agent", "is not on a link");
  const detail::Conduct conduct = (*walker)->conduct;
  const std::optional<Vec3> post = (*walker)->post;
  put(*crowd_, agent, **walker, (*walker)->crossing->exit);
  if (conduct.detour.is_on_link()) {
    (*walker)->conduct = conduct;
    (*walker)->post = post;
    (*walker)->left_at = (*walker)->crossing->exit;
  }
  crowd_->leave_link(agent, **walker);
  return {};
}

Result<void> CrowdSystem::set_door(std::string_view link, DoorMode mode) {
  WITS_TRY(validate("mode", mode));
  const NavLink* found = crowd_->nav.links().find(link);
  if (found == nullptr || found->kind != LinkKind::door) {
    NearestName nearest(link);
    for (const NavLink& each : crowd_->nav.links().all()) {
      if (each.kind == LinkKind::door) nearest.consider(each.id);
    }
    return Error(ErrorCode::unknown_name, "link", nearest.unknown("door"));
  }
  crowd_->door(found->id).mode = mode;
  return {};
}

Result<void> CrowdSystem::assign(EntityId entity, const NavAgent& state) {
  Crowd& crowd = *crowd_;
  WITS_TRY(crowd.stage.entities().expect(entity));
  WITS_TRY(validate(state));
  WITS_TRY(check_options(crowd, state.options));
  Walker* known = crowd.walkers.find(entity);
  Walker& walker = known != nullptr ? *known : enrol(crowd, entity, state.options);
  walker.agent = state;
  walker.style = crowd.styles.find(state.options.style)->get();
  walker.has_orders = true;
  crowd.dress(entity, walker);
  hand_over(crowd, entity, walker);
  if (!state.options.remote) take_over(crowd, entity, walker);
  return {};
}

Vec3 CrowdSystem::random_point_near(EntityId entity, Vec3 center, float range, Random& random) const {
  if (const NavMap* ground = map()) {
    const Vehicle* body = std::as_const(crowd_->stage).entities().find(entity);
    return ground->random_point_near(center, range, random, body != nullptr ? detail::radius_of(*body) : 0)
        .value_or(center);
  }
  const Vec3 bearing = direction_of_yaw(random.between(0, math::two_pi));
  const Vec3 place = center + bearing * (range * static_cast<float>(math::sqrt(random.next())));
  return is_in_world(place) && crowd_->nav.zones().is_accessible(place) ? place : center;
}

void CrowdSystem::prefetch(EntityId entity) const { crowd_->walkers.prefetch(entity); }

void CrowdSystem::free_holdings(EntityId entity) {
  if (find(entity) == nullptr || !crowd_->stage.entities().contains(entity)) return;
  face(entity, {}).value();
  stop(entity);
}

void CrowdSystem::decide() { crowd_->decide(); }
void CrowdSystem::move() { crowd_->move(); }
void CrowdSystem::commit() { crowd_->commit(); }
void CrowdSystem::fields(Archive& archive) { crowd_->fields(archive); }

}  // namespace wits

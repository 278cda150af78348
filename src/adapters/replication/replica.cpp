// How an agent that another peer moves appears in this world.
#include <cmath>
#include <utility>

#include "session.hpp"

namespace wits::detail::net {
namespace {

Vec3 kept_in_world(Vec3 point) {
  for (int axis = 0; axis < 3; ++axis) point[axis] = math::clamp(point[axis], -world_extent, world_extent);
  return point;
}

}  // namespace

/// An agent whose style this peer lacks is still worth having, as a walker. The game is told once.
void Session::stand_in_for_style(SharedAgent& agent, Name& style) {
  if (crowd_.find_style(style) != nullptr) {
    agent.missing_style = {};
    return;
  }
  if (std::exchange(agent.missing_style, style) != style) {
    ++stats_.refused;
    announce(event_names::style_missing, agent.entity, agent.owner, style);
  }
  style = NavAgentOptions{}.style;
}

bool Session::assign(SharedAgent& agent, bool is_remote) {
  assigned_ = agent.state.nav;
  assigned_.options.remote = is_remote;
  assigned_.followed = resolve(agent.state.followed);
  stand_in_for_style(agent, assigned_.options.style);
  if (!crowd_.assign(agent.entity, assigned_)) {
    ++stats_.refused;
    return false;
  }
  copy_build(agent.state.body, stage_.entities()[agent.entity]);
  return true;
}

void Session::show(SharedAgent& agent) {
  EntityManager& entities = stage_.entities();
  if (!entities.contains(agent.entity)) {
    Vehicle body = agent.state.body;
    body.position = agent.motion.position;
    body.heading = agent.motion.heading;
    EntityId entity = options_.find_entity ? options_.find_entity(agent.owner, body) : EntityId{};
    if (!entities.contains(entity) || find(entity) != nullptr) {
      const Result<EntityId> added = entities.add(body);
      if (!added) return;
      entity = *added;
    }
    bind(agent, entity);
    agent.correction = {};
    entities[entity].heading = body.heading;
    glide(agent, 0, 0);
    announce(event_names::agent_joined, entity, agent.owner);
  }
  assign(agent, true);
}

/// Only its authority can remove an agent, and its style, or whom it follows, may have come since.
void Session::show_again(SharedAgent& agent) {
  const NavAgent* shown = is_in_crowd(agent) ? crowd_.find(agent.entity) : nullptr;
  if (shown == nullptr || !shown->options.remote ||
      (!agent.missing_style.empty() && crowd_.find_style(agent.missing_style) != nullptr) ||
      (agent.state.followed && !shown->followed && resolve(agent.state.followed)))
    show(agent);
}

Vec3 Session::predict(const SharedAgent& agent, double time) const {
  const Motion& motion = agent.motion;
  const Vec3 ahead = kept_in_world(motion.position_at(time, options_.max_prediction));
  const NavAgent& nav = agent.state.nav;
  if (nav_.maps().empty() || ahead == motion.position || !nav.link.empty()) return ahead;
  const NavMap* map = nav_.find_map(nav.options.map.empty() ? nav_.map_at(motion.position) : nav.options.map);
  const bool is_afoot =
      map != nullptr && map->is_walkable(motion.position) &&
      std::abs(map->height(motion.position).value_or(math::infinity) - motion.position.y) < 0.25F;
  return is_afoot ? map->slide(motion.position, ahead) : ahead;
}

void Session::correct(SharedAgent& agent, Motion motion, const Link& link) {
  const Vec3 drawn = predict(agent, arrival_time()) + agent.correction;
  motion.time = math::smaller(link.channel.local_time(motion.time), arrival_time());
  // What a wrong guess since the last sample can account for is no jump.
  const double gap = math::clamp(motion.time - agent.motion.time, 0.0, options_.max_prediction);
  const double misjudged = (length(motion.velocity) + length(agent.motion.velocity)) * gap;
  agent.motion = motion;
  agent.correction = drawn - predict(agent, arrival_time());
  if (!(length(agent.correction) <= options_.snap_distance + misjudged)) agent.correction = {};
}

void Session::glide(SharedAgent& agent, double dt, float fading) {
  Vehicle* body = stage_.entities().find(agent.entity);
  if (body == nullptr) return;
  const auto most =
      static_cast<float>((2 + 2 * math::larger(body->max_speed, length(agent.motion.velocity))) * dt);
  const bool is_eased = fading > 0 && length_squared(agent.correction) > 1e-8F;
  agent.correction = is_eased ? agent.correction - truncate(agent.correction * (1 - fading), most) : Vec3{};
  body->position = kept_in_world(predict(agent, now_) + agent.correction);
  body->velocity = now_ - agent.motion.time <= options_.max_prediction ? agent.motion.velocity : Vec3{};
  const Vec3 wanted = agent.motion.heading;
  if (dt > 0 && body->heading != wanted) {
    const double left = angle_between(body->heading, wanted);
    body->heading = left * fading > 0.01 ? turn_towards(body->heading, wanted, left * (1 - fading)) : wanted;
  }
}

}  // namespace wits::detail::net

// A swarm's leader is its first member that has been sent somewhere. Those sent to the same place, and those
// with no orders, flock behind it.
#include <algorithm>

#include "crowd.hpp"

namespace wits::detail {
namespace {

constexpr float flock_range = 8;  // metres from the leader

}  // namespace

Crowd::Swarm& Crowd::swarm_of(const Walker& walker) {
  const Name& group = walker.agent.options.group;
  const auto at = std::ranges::lower_bound(swarms_, group, {}, &Swarm::group);
  return at != swarms_.end() && at->group == group ? *at : *swarms_.insert(at, {group, {}});
}

void Crowd::steer_swarms() {
  swarms_.clear();
  for (const auto [entity, walker] : swarming_) {
    Swarm& swarm = swarm_of(*walker);
    if (!swarm.leader && walker->has_orders && walker->agent.has_goal()) swarm.leader = entity;
  }
  const auto flocks = [&](const Member& member, const Swarm& swarm) {
    if (!swarm.leader || member.entity == swarm.leader || !member.walker->is_under_way()) return false;
    const Walker& leader = *walkers.find(swarm.leader);
    const bool goes_along =
        !member.walker->has_orders || distance(member.walker->agent.goal, leader.agent.goal) < flock_range;
    return goes_along && leader.is_under_way() &&
           distance(body_of(member.entity).position, body_of(swarm.leader).position) < flock_range;
  };

  for (const Member& member : swarming_) {
    Swarm& swarm = swarm_of(*member.walker);
    const Vehicle& body = body_of(member.entity);
    if (!member.walker->has_orders && swarm.leader) {
      aim(member.entity, *member.walker, MoveOrder::follow, body_of(swarm.leader).position,
          {.tolerance = 4 * radius_of(body)});
      member.walker->agent.followed = swarm.leader;
    } else if (!member.walker->has_orders && member.walker->agent.has_goal()) {
      abandon_trip(member.entity, *member.walker, MoveOrder::stop);
    }
    if (!flocks(member, swarm)) continue;
    swarm.position_sum += body.position - body_of(swarm.leader).position;
    swarm.velocity_sum += body.velocity;
    ++swarm.size;
  }

  for (const Member& member : swarming_) {
    const Swarm& swarm = swarm_of(*member.walker);
    const Vehicle& body = body_of(member.entity);
    Vec3 pull{};
    if (member.entity == swarm.leader && swarm.size > 0) {
      // The leader holds back, so that stragglers can close up.
      pull = body.velocity * -0.15F;
    } else if (flocks(member, swarm)) {
      const Vehicle& leader = body_of(swarm.leader);
      const Vec3 from_leader = body.position - leader.position;
      const Vec3 cohesion = swarm.position_sum / swarm.size - from_leader;
      const Vec3 alignment = (swarm.velocity_sum + leader.velocity) / (swarm.size + 1) - body.velocity;
      const float too_far_ahead = math::larger(dot(from_leader, leader.heading) + 3 * radius_of(body), 0.0F);
      pull = cohesion * 0.6F + alignment * 0.3F - leader.heading * (1.5F * too_far_ahead);
    }
    // Its own route always counts for more, and alone decides the last stretch.
    const float nearness = math::smaller(ground_distance(body.position, member.walker->agent.goal) / 3, 1.0F);
    member.walker->flocking = truncate(
        on_ground(pull), 0.6F * body.max_speed * member.walker->agent.trip.pace * nearness * nearness);
  }
}

}  // namespace wits::detail

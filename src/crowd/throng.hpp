#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>

#include "avoidance.hpp"
#include "claims.hpp"
#include "walker.hpp"

namespace wits::detail {

struct Member {
  EntityId entity;
  Walker* walker;
};

/// The bodies after a part of a step, by index: the agents, and then those that the game moves.
struct Throng {
  std::span<const Member> agents;
  std::span<const EntityId> bystanders;
  std::span<Mover> movers;
  const Avoidance* avoidance = nullptr;

  [[nodiscard]] bool is_agent(std::uint32_t index) const { return index < agents.size(); }
  [[nodiscard]] Walker& walker(std::uint32_t index) const { return *agents[index].walker; }
  [[nodiscard]] EntityId entity(std::uint32_t index) const {
    return is_agent(index) ? agents[index].entity : bystanders[index - agents.size()];
  }
  [[nodiscard]] std::optional<std::uint32_t> index_of(EntityId id) const {
    const auto agent =
        std::ranges::lower_bound(agents, id.index, {}, [](const Member& each) { return each.entity.index; });
    if (agent != agents.end() && agent->entity == id)
      return static_cast<std::uint32_t>(agent - agents.begin());
    const auto body = std::ranges::lower_bound(bystanders, id.index, {}, &EntityId::index);
    if (body == bystanders.end() || *body != id) return {};
    return static_cast<std::uint32_t>(std::ssize(agents) + (body - bystanders.begin()));
  }
  /// Whether it stands still and can be neither pushed nor asked to move.
  [[nodiscard]] bool is_fixture(std::uint32_t index) const {
    const Mover& mover = movers[index];
    return mover.is_pinned && length(mover.velocity) <= 0.25F * mover.radius &&
           (!is_agent(index) || walker(index).passage != Passage::crossing ||
            walker(index).agent.options.paused);
  }
  /// Whether it can be given a detour.
  [[nodiscard]] bool can_make_way(std::uint32_t index) const {
    return movers[index].travels || movers[index].is_idle;
  }
  /// The level direction in which an agent's detour or trip next takes it, though it may be waiting.
  [[nodiscard]] Vec3 course(std::uint32_t index) const {
    const Walker& own = walker(index);
    const Vec3 here = movers[index].position;
    if (!own.conduct.detour.is_done()) return unit(on_ground(own.conduct.detour.ahead().front() - here));
    if (!own.is_under_way()) return {};
    // One that stands on a corner is about to leave it.
    if (own.agent.route.empty()) return unit(on_ground(own.agent.goal - here));
    RouteWalk walk(here, own.route_ahead());
    walk.go_to(movers[index].radius);
    return unit(on_ground(walk.direction()));
  }

  /// Between a body and the route that an agent keeps, as `Claim::clearance` gives it.
  [[nodiscard]] float route_clearance(std::uint32_t index, Vec3 place, float radius) const {
    const std::span<const RoutePoint> route = walker(index).route_ahead();
    Claim leg{.to = movers[index].position, .radius = movers[index].radius};
    float least = math::infinity;
    for (const RoutePoint& point : route.first(math::smaller(route.size(), NavAgent::max_planned_points))) {
      leg.from = point.ends_link() ? point.position : leg.to;
      leg.to = point.position;
      least = math::smaller(least, leg.clearance(place, radius));
    }
    return least;
  }

  /// Visits the others on its level whose bodies come within `reach` metres of a point, and some more.
  template <class Visit>
  void for_each_near(std::uint32_t own, Vec3 point, float reach, Visit visit) const {
    const float height = movers[own].height;
    avoidance->for_each_near(point, reach, [&](std::uint32_t index) {
      const Mover& other = movers[index];
      const float range = reach + other.radius;
      if (index != own && length_squared(on_ground(other.position - point)) < range * range &&
          point.y < other.position.y + other.height && other.position.y < point.y + height)
        visit(index);
    });
  }
};

}  // namespace wits::detail

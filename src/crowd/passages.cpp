// Links, and getting back onto the ground.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/ask.hpp>

#include "crowd.hpp"

namespace wits::detail {
namespace {

constexpr float teleport_seconds = 0.6F;  // to shrink on one pad and grow on the other
constexpr float stairs_pace = 0.7F;
constexpr float longest_step_out = 10;  // metres; from farther off it is simply put on the ground
constexpr float longest_turn = 4;       // seconds that one side of a link waits before the other must stop

bool is_walked(LinkKind kind) {
  return kind == LinkKind::ramp || kind == LinkKind::stairs || kind == LinkKind::door;
}

/// A crossing as three straight legs: to the entrance, to the knee of a ladder, and to the exit.
struct Course {
  explicit Course(const Crossing& crossing)
      : points{crossing.start, crossing.entrance, crossing.entrance, crossing.exit} {
    if (crossing.kind == LinkKind::ladder) {
      const bool goes_up = crossing.exit.y > crossing.entrance.y;
      points[2] = goes_up ? crossing.entrance : crossing.exit;
      points[2].y = goes_up ? crossing.exit.y : crossing.entrance.y;
    } else if (!crossing.is_exact) {
      points[1] = points[2] = crossing.start;
    }
    for (std::size_t leg = 0; leg < 3; ++leg) metres += distance(points[leg], points[leg + 1]);
  }

  [[nodiscard]] Vec3 at(float progress) const {
    float left = progress * metres;
    for (std::size_t leg = 0; leg < 3 && progress < 1; ++leg) {
      const float size = distance(points[leg], points[leg + 1]);
      if (left < size) return points[leg] + (points[leg + 1] - points[leg]) * (left / size);
      left -= size;
    }
    return points.back();
  }

  std::array<Vec3, 4> points;
  float metres = 0;
};

/// Metres above its course.
float rise_of_jump(const Crossing& crossing, const Course& course, float progress) {
  if (!crossing.is_exact) return leap_rise(course.metres, crossing.exit.y - crossing.start.y, progress);
  const float leap = distance(crossing.entrance, crossing.exit);
  const float share = math::larger(1 - (1 - progress) * course.metres / math::larger(leap, 1e-3F), 0.0F);
  return leap_rise(leap, crossing.exit.y - crossing.entrance.y, share);
}

/// Events name a lift, and not the pair of its stops.
Name link_in_events(const Walker& walker) {
  const Name& link = walker.agent.link;
  return walker.crossing.kind == LinkKind::lift ? Name(lift_of_link(link)) : link;
}

/// Neither paused nor moved by a lift.
bool is_in_own_hands(const Walker& walker) {
  return !walker.agent.options.paused && walker.ride.phase == RidePhase::none;
}

float crossing_speed(const Walker& walker, float top_speed) {
  const float walking = math::smaller(top_speed * walker.agent.trip.pace, walker.crossing.speed_limit);
  switch (walker.crossing.kind) {
    case LinkKind::ladder:
      return walker.style->climb_speed;
    case LinkKind::jump:
      return walker.style->jump_speed;
    case LinkKind::stairs:
      return stairs_pace * walking;
    default:
      return walking;
  }
}

void step_out(Walker& walker, Mover& mover, const NavMap* map, float dt) {
  const Vec3 refuge = walker.crossing.exit;
  const Vec3 offset = on_ground(refuge - mover.position);
  const float fall = 2 * walker.style->climb_speed * dt;
  const float drop = refuge.y - mover.position.y;
  const bool is_down = std::abs(drop) <= fall;
  mover.position.y = is_down ? refuge.y : mover.position.y + (drop < 0 ? -fall : fall);
  mover.climb = math::clamp(drop, -fall, fall) / dt;
  if (is_down) walker.crossing.seconds += dt;

  const bool has_room =
      length(offset) < 0.02F ||
      (map != nullptr && map->is_walkable({mover.position.x, refuge.y, mover.position.z}, mover.radius));
  const float speed = math::smaller(math::sqrt(mover.acceleration * length(offset)), length(offset) / dt);
  mover.wanted = has_room ? Vec3{} : unit(offset) * math::smaller(speed, mover.top_speed);
  mover.standing += 1;
  mover.caution = mover.turning_radius = 0;
  const bool is_overdue = walker.crossing.seconds > 5;
  if (is_overdue) mover.position = refuge;
  if (!is_down || !(has_room || is_overdue)) return;
  walker.passage = Passage::none;
  walker.is_airborne = walker.is_placed = false;
  mover.wanted = mover.velocity = {};
  if (walker.is_under_way() && walker.plan_now == Replan::none) walker.plan_now = Replan::blocked;
}

/// The nearest place that is clear of every obstacle, among rings round this one.
Vec3 clear_of(const ZoneSet& obstacles, Vec3 position, float radius) {
  constexpr int directions = 16;
  float range = 0.1F;
  for (int ring = 0; ring < 80; ++ring, range *= 1.25F) {
    for (int turn = 0; turn < directions; ++turn) {
      const Vec3 place = position + direction_of_yaw(math::two_pi * turn / directions) * range;
      if (is_in_world(place) && !obstacles.sweep(place, place, radius + 0.03F)) return place;
    }
  }
  return position;
}

}  // namespace

/// For one that is new, or was moved by the game, or whose ground has changed.
void Crowd::find_footing(Walker& walker, Mover& mover) const {
  walker.is_placed = true;
  walker.room = -1;
  if (nav.maps().size() > 1 && walker.map.empty()) walker.map = nav.map_at(mover.position);
  const NavMap* map = mover.footing.map;
  const Vec3 here = mover.position;
  const ZoneSet& zones = map != nullptr ? map->zones() : nav.zones();
  const bool is_in_obstacle = zones.has(ZoneKind::obstacle) && zones.sweep(here, here, 0.9F * mover.radius);
  Vec3 refuge = here;
  if (map != nullptr) {
    if (!walker.is_airborne && !is_in_obstacle && map->height(here)) return;
    refuge = map->nearest_point(here, mover.radius).value_or(here);
  } else if (is_in_obstacle) {
    refuge = clear_of(zones, here, mover.radius);
  }
  if (ground_distance(here, refuge) > longest_step_out && !walker.is_airborne) {
    mover.position = refuge;
  } else if (walker.is_airborne || ground_distance(here, refuge) > 0.02F) {
    walker.passage = Passage::stepping_out;
    walker.crossing = {.exit = refuge};
  }
}

Crowd::LinkUse Crowd::use_of(const Walker& walker, const Name& link, Vec3 entrance, Vec3 exit) {
  const auto use = [&](const NavLink& found, std::span<const NavLink> among, std::size_t first) {
    return LinkUse{&found, &traffic_[first + static_cast<std::size_t>(&found - among.data())],
                   dot(exit - entrance, found.to - found.from) > 0 ? 1U : 0U};
  };
  if (const NavLink* laid = nav.links().find(link)) return use(*laid, nav.links().all(), 0);
  const NavMap* walked = map_of(walker, entrance);
  std::size_t first = nav.links().all().size();
  for (const auto& [name, map] : nav.maps()) {
    for (const std::span<const NavLink> own : {map->own_links(), map->jumps().all()}) {
      const auto at = std::ranges::lower_bound(own, link, {}, &NavLink::id);
      if (map.get() == walked && at != own.end() && at->id == link) return use(*at, own, first);
      first += own.size();
    }
  }
  return {};
}

/// A link takes one way at a time, in single file.
void Crowd::try_to_enter(const Member& member, Mover& mover, float dt) {
  Walker& walker = *member.walker;
  const NavAgent& agent = walker.agent;
  const Vec3 entrance = agent.route[agent.route_index].position;
  const RoutePoint& next = agent.route[agent.route_index + 1];
  const auto [link, traffic, side] = use_of(walker, next.link, entrance, next.position);
  const float waited = std::exchange(walker.crossing.seconds, walker.crossing.seconds + dt);
  const NavMap* map = map_of(walker, entrance);
  // The map locks its own copy of a jump that an obstacle bars.
  const NavLink* fitted = map != nullptr ? map->links().find(next.link) : nullptr;
  if (traffic == nullptr || link->locked || !link->enabled || (fitted != nullptr && fitted->locked)) {
    if (walker.asked_for == Replan::none) walker.plan_now = Replan::link_changed;
    return;
  }
  const float others_wait = traffic->longest_wait[1 - side];
  const bool is_free = traffic->room[side] >= mover.radius && traffic->room[1 - side] == math::infinity;
  if (!is_free || (others_wait > longest_turn && others_wait > waited)) return;
  if (link->kind == LinkKind::door && !admits(link->id, false)) return;
  if (link->kind != LinkKind::teleporter && is_door_between(walker, mover.position, next.position)) return;

  traffic->room[side] = -1;
  begin_crossing(member, mover, link->kind, traffic->slowest);
  walker.crossing.is_exact = map != nullptr && map->jumps().find(link->id) == link;
}

void Crowd::begin_crossing(const Member& member, const Mover& mover, LinkKind kind, float speed_limit) {
  Walker& walker = *member.walker;
  NavAgent& agent = walker.agent;
  const RoutePoint& next = agent.route[agent.route_index + 1];
  walker.passage = Passage::crossing;
  walker.crossing = {mover.position, agent.route[agent.route_index].position, next.position, kind, 0,
                     speed_limit};
  agent.link = next.link;
  agent.link_progress = 0;
  walker.head_for(agent.route_index + 1);
  raise(member.entity, walker, counts.link_started,
        {.name = event_names::link_started,
         .position = mover.position,
         .detail = name_of(kind),
         .link = link_in_events(walker)});
}

void Crowd::leave_link(EntityId entity, Walker& walker) {
  raise(entity, walker, counts.link_finished,
        {.name = event_names::link_finished,
         .position = walker.crossing.exit,
         .detail = name_of(walker.crossing.kind),
         .link = link_in_events(walker)});
  walker.ride = {};
  walker.passage = Passage::none;
  walker.agent.link = {};
  walker.agent.link_progress = 0;
  walker.is_placed = false;
  walker.swerve = walker.urge = {};
  walker.expect_progress();
}

void Crowd::cross(const Member& member, Mover& mover, float dt) {
  Walker& walker = *member.walker;
  const Crossing& crossing = walker.crossing;
  float& progress = walker.agent.link_progress;
  mover.is_pinned = true;
  mover.footing = {};
  mover.velocity = mover.wanted = {};
  if (walker.agent.options.manual_links && !is_walked(crossing.kind) && crossing.kind != LinkKind::lift)
    return;

  Vec3 next{};
  if (crossing.kind == LinkKind::teleporter) {
    progress = math::smaller(progress + dt / teleport_seconds, 1.0F);
    mover.position = next = progress < 0.5F ? crossing.start : crossing.exit;
    // Growing, it eases aside whoever stands on the pad.
    mover.radius = radius_of(body_of(member.entity)) * math::larger(std::abs(2 * progress - 1), 0.01F);
  } else {
    const Course course(crossing);
    const float stride = crossing_speed(walker, mover.top_speed) * dt;
    progress = stride < course.metres ? math::smaller(progress + stride / course.metres, 1.0F) : 1;
    next = course.at(progress);
    if (crossing.kind == LinkKind::jump) next.y += rise_of_jump(crossing, course, progress);
  }
  mover.velocity = mover.wanted = on_ground(next - mover.position) / dt;
  mover.climb = (next.y - mover.position.y) / dt;
  mover.position.y = next.y;
  if (progress == 1) leave_link(member.entity, walker);
}

float Crowd::ground_under(EntityId entity, Vec3 position, float otherwise) const {
  const float height =
      ask(stage, {"ground_height", entity}, ground_height, position.x, position.z).value_or(otherwise);
  return math::is_finite(height) ? math::clamp(height, -world_extent, world_extent) : otherwise;
}

void Crowd::run_passages(float dt) {
  if (in_passage_.empty()) return;
  std::size_t link_count = nav.links().all().size();
  for (const auto& [name, map] : nav.maps())
    link_count += map->own_links().size() + map->jumps().all().size();
  traffic_.assign(link_count, {});
  for (const std::uint32_t index : in_passage_) {
    const Walker& walker = *roster_[index].walker;
    const NavAgent& agent = walker.agent;
    if (walker.passage == Passage::crossing) {
      const auto [link, traffic, side] =
          use_of(walker, agent.link, walker.crossing.entrance, walker.crossing.exit);
      const Mover& mover = movers_[index];
      // Only walks are shared, and not with one that has stopped.
      const float room = is_walked(walker.crossing.kind) && !agent.options.paused
                             ? ground_distance(mover.position, walker.crossing.entrance) - 3 * mover.radius
                             : -1;
      if (traffic == nullptr) continue;
      traffic->room[side] = math::smaller(traffic->room[side], room);
      traffic->slowest = math::smaller(
          traffic->slowest, math::smaller(mover.top_speed * agent.trip.pace, walker.crossing.speed_limit));
    } else if (walker.passage == Passage::queueing && !agent.options.paused) {
      const RoutePoint& next = agent.route[agent.route_index + 1];
      const auto [link, traffic, side] =
          use_of(walker, next.link, agent.route[agent.route_index].position, next.position);
      if (traffic != nullptr)
        traffic->longest_wait[side] = math::larger(traffic->longest_wait[side], walker.crossing.seconds);
    }
  }

  for (const std::uint32_t index : in_passage_) {
    const Member& member = roster_[index];
    Walker& walker = *member.walker;
    Mover& mover = movers_[index];
    if (!is_in_own_hands(walker)) continue;
    if (walker.passage == Passage::queueing) try_to_enter(member, mover, dt);
    if (walker.passage == Passage::crossing) {
      cross(member, mover, dt);
    } else if (walker.flies()) {
      walker.is_airborne = true;
      fly(member, mover, dt);
    } else if (walker.passage == Passage::stepping_out) {
      const NavMap* map = map_of(walker, mover.position);
      if (map == nullptr && walker.is_airborne)
        walker.crossing.exit.y = ground_under(member.entity, walker.crossing.exit, 0);
      step_out(walker, mover, map, dt);
    }
  }
}

}  // namespace wits::detail

// Crossing links.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "crowd.hpp"

namespace wits::detail {
namespace {

constexpr float teleport_seconds = 0.6F;  // to shrink on one pad and grow on the other
constexpr float stairs_pace = 0.7F;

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
  return walker.crossing->kind == LinkKind::lift ? Name(lift_of_link(link)) : link;
}

/// Neither paused nor moved by a lift.
bool is_in_own_hands(const Walker& walker) {
  return !walker.agent.options.paused && walker.ride->phase == RidePhase::none;
}

float crossing_speed(const Walker& walker, float top_speed) {
  const float walking = math::smaller(top_speed * walker.agent.trip.pace, walker.crossing->speed_limit);
  switch (walker.crossing->kind) {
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

/// Whether a body at this place would be in another.
bool is_in(Vec3 place, const Mover& mover, const Mover& other, float share = 1) {
  return place.y < other.position.y + other.height && other.position.y < place.y + mover.height &&
         ground_distance(place, other.position) < share * (mover.radius + other.radius);
}

/// Only a link's own line may pass through the level, so one that has no clear way straight to the exit first
/// steps onto that line. Returns false if it must come nearer for that.
bool find_way_on(const Mover& mover, Crossing& crossing, bool has_own_exit) {
  const auto is_clear_to = [&](Vec3 place) {
    return mover.footing.is_clear(mover.position, place, 0.9F * mover.radius);
  };
  if (crossing.kind == LinkKind::teleporter || !has_own_exit) return true;
  if (!crossing.is_exact && crossing.kind != LinkKind::ladder) {
    const Vec3 abreast = closest_point_on_segment(mover.position, crossing.entrance, crossing.exit);
    if (ground_distance(abreast, mover.position) < 0.1F * mover.radius || is_clear_to(crossing.exit))
      return true;
    crossing.is_exact = true;
    if (is_walked(crossing.kind) && is_clear_to(abreast)) crossing.entrance = abreast;
  }
  return ground_distance(mover.position, crossing.entrance) < 0.25F * mover.radius ||
         is_clear_to(crossing.entrance) ||
         (!mover.footing.has_room(crossing.entrance, 0.9F * mover.radius) &&
          mover.footing.is_clear(mover.position, crossing.entrance, 0));
}

}  // namespace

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
bool Crowd::try_to_enter(const Member& member, Mover& mover, Vec3 entrance, const RoutePoint& next) {
  Walker& walker = *member.walker;
  const auto [link, traffic, side] = use_of(walker, next.link, entrance, next.position);
  walker.progress.blocker = traffic != nullptr ? traffic->user : EntityId{};
  const NavMap* map = map_of(walker, entrance);
  // The map locks its own copy of a jump that an obstacle bars.
  const NavLink* fitted = map != nullptr ? map->links().find(next.link) : nullptr;
  if (traffic == nullptr || link->locked || !link->enabled || (fitted != nullptr && fitted->locked)) {
    if (walker.asked_for == Replan::none && walker.is_under_way()) walker.plan_now = Replan::link_changed;
    return false;
  }
  if (traffic->room[side] < mover.radius || traffic->room[1 - side] != math::infinity) return false;
  if (is_held_closed(link->id))
    holdups.note_closed_door(link->id, (entrance + next.position) * 0.5F, mover.radius);
  if ((link->kind == LinkKind::door && !admits(link->id, false)) ||
      (link->kind != LinkKind::teleporter && is_door_between(walker, mover.position, next.position))) {
    walker.progress.wait_at_door();
    return false;
  }
  Crossing crossing{.start = mover.position,
                    .entrance = entrance,
                    .exit = next.position,
                    .kind = link->kind,
                    .speed_limit = traffic->slowest,
                    .is_exact = map != nullptr && map->jumps().find(link->id) == link};
  const std::optional<Vec3> exit = free_exit(member, mover, crossing);
  if (!exit) return false;
  crossing.exit = *exit;
  if (!find_way_on(mover, crossing, *exit == next.position)) {
    walker.crossing.edit().seconds = 0;
    return false;
  }
  // One who has got in front of it at the entrance goes first.
  const Vec3 onwards = link->kind == LinkKind::ladder ? entrance : *exit;
  const Vec3 first_step = mover.position + truncate(on_ground(onwards - mover.position), mover.radius);
  if (const std::optional<std::uint32_t> other = body_in_the_way(mover, first_step, 0.9F);
      other && link->kind != LinkKind::teleporter && throng().is_agent(*other) &&
      (roster_[*other].walker->passage == Passage::queueing || movers_[*other].is_at_link ||
       (movers_[*other].travels && roster_[*other].walker->nears_link())) &&
      ground_distance(movers_[*other].position, onwards) < ground_distance(mover.position, onwards)) {
    walker.progress.blocker = roster_[*other].entity;
    return false;
  }

  traffic->room[side] = -1;
  traffic->user = member.entity;
  begin_crossing(member, next.link, crossing);
  return true;
}

void Crowd::queue_for_link(const Member& member, Mover& mover, float dt) {
  Walker& walker = *member.walker;
  const std::span<const RoutePoint> route = walker.route_ahead();
  walker.crossing.edit().seconds += dt;
  if (try_to_enter(member, mover, route[0].position, route[1])) walker.head_for(walker.agent.route_index + 1);
}

/// It goes on making way for the same agent, and the crossing is no progress on its own trip.
void Crowd::take_detour_link(const Member& member, Mover& mover) {
  Walker& walker = *member.walker;
  Detour& detour = walker.conduct.detour;
  const NavLink* link = detour.nears_link() ? link_of_detour(walker, mover.position) : nullptr;
  if (link == nullptr) return;
  const Progress progress = walker.progress;
  const bool has_begun =
      try_to_enter(member, mover, detour.ahead()[0], {detour.ahead()[1], link->id, link->kind});
  walker.progress = progress;
  if (!has_begun) return;
  ++detour.index;
  detour.held = 0;
  walker.drop_route();
  if (walker.is_under_way() && walker.plan_now == Replan::none) walker.plan_now = Replan::blocked;
}

/// One that a move would take a body into, or deeper into, by more than this share of the distance at which
/// they touch.
std::optional<std::uint32_t> Crowd::body_in_the_way(const Mover& mover, Vec3 to, float share) {
  if (!std::exchange(are_bodies_sorted_, true)) avoidance_.sort(movers_, 0, stage.parallel_for());
  std::optional<std::uint32_t> found;
  throng().for_each_near(index_of(mover), to, mover.radius, [&](std::uint32_t index) {
    const Mover& other = movers_[index];
    const bool goes_deeper =
        !is_in(mover.position, mover, other) ||
        ground_distance(to, other.position) < ground_distance(mover.position, other.position);
    if (goes_deeper && is_in(to, mover, other, share) && (!found || throng().is_fixture(index)))
      found = index;
  });
  return found;
}

/// The link's own exit, or a place beside it if a body that cannot be moved is there and the link leaves a
/// choice.
std::optional<Vec3> Crowd::free_exit(const Member& member, const Mover& mover, const Crossing& crossing) {
  const auto fixture_at = [&](Vec3 place) {
    const std::optional<std::uint32_t> body = body_in_the_way(mover, place, 1);
    return body && throng().is_fixture(*body) ? body : std::nullopt;
  };
  const std::optional<std::uint32_t> holder = fixture_at(crossing.exit);
  if (!holder) return crossing.exit;
  member.walker->progress.blocker = throng().entity(*holder);

  const bool climbs = crossing.kind == LinkKind::ladder && crossing.exit.y > crossing.entrance.y;
  const bool leaps = crossing.kind == LinkKind::jump && !crossing.is_exact;
  const NavMap* map = map_of(*member.walker, crossing.exit);
  if (map == nullptr || !(climbs || leaps || crossing.kind == LinkKind::teleporter)) return {};
  const Footing footing = Footing::on(map, nav.zones(), member.walker->style->profile);
  const LocalFrame frame = local_frame(direction_of_yaw(yaw_of(crossing.exit - crossing.entrance)));
  const auto is_free = [&](Vec3 place) {
    constexpr int parts = 8;
    const Vec3 from = climbs  ? Vec3{crossing.entrance.x, place.y, crossing.entrance.z}
                      : leaps ? place - frame.to_world({0, 0, 3 * mover.radius})
                              : place;
    for (int part = 0; part <= parts; ++part) {
      if (fixture_at(from + (place - from) * (static_cast<float>(part) / parts))) return false;
    }
    return true;
  };
  constexpr int directions = 12;
  for (const float range : {1.1F, 1.5F, 1.9F}) {
    for (int turn = 0; turn < directions; ++turn) {
      const Vec3 way = frame.to_world(direction_of_yaw(math::two_pi * turn / directions));
      const Vec3 place = footing.slide(
          crossing.exit, crossing.exit + way * (range * (movers_[*holder].radius + mover.radius)),
          mover.radius);
      if (is_free(place)) return place;
    }
  }
  return {};
}

void Crowd::begin_crossing(const Member& member, const Name& link, const Crossing& crossing) {
  Walker& walker = *member.walker;
  walker.passage = Passage::crossing;
  walker.crossing.edit() = crossing;
  walker.agent.link = link;
  walker.agent.link_progress = 0;
  raise(member.entity, walker, counts.link_started,
        {.name = event_names::link_started,
         .position = crossing.start,
         .detail = name_of(crossing.kind),
         .link = link_in_events(walker)});
}

void Crowd::leave_link(EntityId entity, Walker& walker) {
  raise(entity, walker, counts.link_finished,
        {.name = event_names::link_finished,
         .position = walker.crossing->exit,
         .detail = name_of(walker.crossing->kind),
         .link = link_in_events(walker)});
  walker.ride.reset();
  walker.passage = Passage::none;
  walker.agent.link = {};
  walker.agent.link_progress = 0;
  walker.is_placed = false;
  walker.swerve = walker.urge = {};
  if (Detour& detour = walker.conduct.detour; detour.is_on_link()) {
    ++detour.index;
    detour.least_left = length_along(walker.crossing->exit, detour.ahead());
  } else {
    walker.progress = {.record = walker.progress.record};
  }
}

void Crowd::cross(const Member& member, Mover& mover, float dt) {
  Walker& walker = *member.walker;
  const Crossing& crossing = *walker.crossing;
  float& progress = walker.agent.link_progress;
  mover.is_pinned = true;
  mover.footing = {};
  mover.velocity = mover.wanted = {};
  if (walker.agent.options.manual_links && !is_walked(crossing.kind) && crossing.kind != LinkKind::lift)
    return;

  const Course course(crossing);
  const bool teleports = crossing.kind == LinkKind::teleporter;
  const auto place_at = [&](float share) {
    if (teleports) return share < 0.5F ? crossing.start : crossing.exit;
    return course.at(share) +
           Vec3{0, crossing.kind == LinkKind::jump ? rise_of_jump(crossing, course, share) : 0, 0};
  };
  const auto share_after = [&](float metres) {
    return metres < course.metres ? math::smaller(progress + metres / course.metres, 1.0F) : 1;
  };
  const float stride = crossing_speed(walker, mover.top_speed) * dt;
  float share = teleports ? math::smaller(progress + dt / teleport_seconds, 1.0F) : share_after(stride);
  const bool is_on_trip = !walker.conduct.detour.is_on_link();
  if (is_on_trip) walker.progress.blocker = {};
  // A body that has not given way is nudged if it can be, and otherwise waited for.
  if (const std::optional<std::uint32_t> body = body_in_the_way(mover, place_at(share), 0.98F)) {
    if (is_on_trip) walker.progress.blocker = throng().entity(*body);
    if (!teleports) share = share_after(math::smaller(stride, 0.04F * mover.radius));
    if (body_in_the_way(mover, place_at(share), 0.97F)) {
      progress = math::larger(progress, 1e-6F);
      return walker.progress.wait(walker.is_under_way() ? dt : 0);
    }
  }
  if (is_on_trip) walker.progress.doubt = 0;
  progress = share;
  const Vec3 next = place_at(share);
  if (teleports) mover.position = next;
  mover.velocity = mover.wanted = on_ground(next - mover.position) / dt;
  mover.climb = (next.y - mover.position.y) / dt;
  mover.position.y = next.y;
  if (progress == 1) leave_link(member.entity, walker);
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
          use_of(walker, agent.link, walker.crossing->entrance, walker.crossing->exit);
      const Mover& mover = movers_[index];
      // Only walks are shared, and not with one that has stopped.
      const float room = is_walked(walker.crossing->kind) && !agent.options.paused
                             ? ground_distance(mover.position, walker.crossing->entrance) - 3 * mover.radius
                             : -1;
      if (traffic == nullptr) continue;
      traffic->room[side] = math::smaller(traffic->room[side], room);
      traffic->slowest = math::smaller(
          traffic->slowest, math::smaller(mover.top_speed * agent.trip.pace, walker.crossing->speed_limit));
      traffic->user = roster_[index].entity;
    }
  }

  for (const std::uint32_t index : in_passage_) {
    const Member& member = roster_[index];
    Walker& walker = *member.walker;
    Mover& mover = movers_[index];
    if (!is_in_own_hands(walker)) continue;
    if (mover.is_at_link) {
      take_detour_link(member, mover);
    } else if (walker.passage == Passage::queueing) {
      queue_for_link(member, mover, dt);
    }
    if (walker.passage == Passage::crossing) {
      cross(member, mover, dt);
    } else if (walker.flies()) {
      walker.is_airborne = true;
      fly(member, mover, dt);
    } else if (walker.passage == Passage::stepping_out) {
      step_out(member, mover, dt);
    } else if (walker.passage == Passage::squeezing_out) {
      squeeze_out(walker, mover, dt);
    }
  }
}

}  // namespace wits::detail

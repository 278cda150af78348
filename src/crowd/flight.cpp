// Fliers: where a goal puts them, how they get there, and what keeps them out of the level.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "../nav/airspace.hpp"
#include "crowd.hpp"
#include "tuning.hpp"

namespace wits::detail {

/// One flier and the air round it, for a moment in which the level does not change.
class Pilot {
 public:
  Pilot(const Crowd& crowd, EntityId entity, const Walker& walker, Vec3 position)
      : crowd_(crowd),
        entity_(entity),
        hover_(walker.style->hover_height),
        map_(crowd.map_round(walker, position)),
        air_(map_, crowd.nav.zones(), position, radius_of(crowd.body_of(entity)), &crowd.nav),
        here_(position) {}

  [[nodiscard]] const Airspace& air() const { return air_; }
  [[nodiscard]] bool is_ready() const { return map_ == nullptr || map_->is_ready(); }

  /// Whether it can skim to the goal over whatever is below, with no route.
  [[nodiscard]] bool may_skim_to(Vec3 goal) const {
    return !air_.has_level() && goal.y <= open_top(goal, 0) + air_.radius();
  }

  /// Where the flier's centre is when it is at this goal.
  [[nodiscard]] Vec3 berth(Vec3 goal) const {
    const Vec3 lifted = air_.off_floor(goal);
    const float floor = floor_under(lifted);
    const Vec3 low{goal.x, math::larger(lifted.y, floor), goal.z};
    const std::optional<Vec3> fitted = air_.settle(low);
    if (!fitted || air_.ray(low, *fitted)) return low;
    return low.y > floor + air_.radius() ? *fitted : risen(*fitted, floor);
  }

  [[nodiscard]] bool is_at(Vec3 place, float tolerance) const {
    return distance(here_, place) <= math::larger(tolerance, air_.margin()) && air_.is_visible(here_, place);
  }

  /// Makes a route with no search, if the way is clear. For a goal on the floor it climbs first.
  bool go_straight(Walker& walker, Vec3 place) const {
    const Vec3 from = air_.off_floor(here_);
    if (air_.nearest(place, air_.radius())) return false;
    const float rise = risen(from, floor_under(from)).y - from.y;
    const Vec3 knee = from + truncate(on_ground(place - from) * 0.5F, rise) + Vec3{0, rise, 0};
    const bool climbs = rise > air_.radius() && knee.y <= place.y + air_.radius() &&
                        !air_.sweep(from, knee) && !air_.sweep(knee, place);
    if (!climbs && air_.sweep(from, place)) return false;
    if (walker.agent.route.empty()) ++walker.agent.route_serial;
    walker.drop_route();
    walker.agent.route.push_back({from});
    if (climbs) walker.agent.route.push_back({knee});
    walker.agent.route.push_back({place});
    walker.head_for(1);
    return true;
  }

  /// Whether it is to be flown along its route in three dimensions, or to wait for one.
  [[nodiscard]] bool flies_route(const Walker& walker) const {
    const NavAgent& agent = walker.agent;
    if (!agent.has_goal() || !walker.is_under_way()) return false;
    if (agent.order == MoveOrder::follow_route && !agent.route.empty())
      return !may_skim_to(agent.route[agent.route_index].position) || !may_skim_to(agent.goal);
    return !agent.route.empty() || walker.asked_for != Replan::none || !may_skim_to(agent.goal);
  }

  /// The velocity that takes it along its route.
  Vec3 travel(Walker& walker, Mover& mover, float dt) const {
    NavAgent& agent = walker.agent;
    const bool is_given = agent.order == MoveOrder::follow_route;
    const bool is_waiting = walker.asked_for != Replan::none || walker.plan_now != Replan::none;
    const Vec3 end = berth(agent.goal);
    if ((!is_given || walker.is_on_last_leg()) && is_at(end, agent.trip.tolerance)) {
      walker.end_trip(TripStatus::arrived);
      return {};
    }
    if (agent.route.empty()) {
      if (!is_waiting) walker.plan_now = Replan::blocked;
      return {};
    }
    const auto point = [&](std::size_t index) {
      const Vec3 place = agent.route[index].position;
      if (is_given) return berth(place);
      return Vec3{place.x, math::larger(place.y, crowd_.ground_under(entity_, place, place.y)), place.z};
    };
    while (!walker.is_on_last_leg() &&
           may_pass(walker, point(agent.route_index), point(agent.route_index + 1)))
      walker.head_for(agent.route_index + 1);

    Vec3 target = point(agent.route_index);
    if (walker.is_on_last_leg() && target != end && !air_.sweep(here_, end)) target = end;
    const float gap = distance(here_, target);
    if (walker.is_on_last_leg() && target != end && gap < air_.radius() && !is_waiting)
      walker.plan_now = walker.route_end == RouteEnd::cut ? Replan::route_continues : Replan::target_moved;

    float left = gap;
    for (std::size_t index = agent.route_index + 1; index < agent.route.size(); ++index)
      left += distance(agent.route[index - 1].position, agent.route[index].position);
    const float cruise = mover.top_speed * agent.trip.pace;
    const float braking = 0.6F * mover.acceleration;
    // It can stop at a corner, in case the next leg does not come into sight before then.
    const float speed = math::smaller(math::smaller(cruise, math::sqrt(2 * braking * gap)), 0.5F * gap / dt);
    Vec3 wanted = unit(target - here_) * speed;
    if (std::abs(wanted.y) > walker.style->climb_speed)
      wanted *= walker.style->climb_speed / std::abs(wanted.y);
    mover.horizon = left;
    mover.is_finishing = target == end;
    if (cruise > 0) walker.watch_progress(left, air_.radius(), cruise, dt);
    return wanted;
  }

  /// Takes one that follows no route towards its height.
  void hover(const Walker& walker, Mover& mover, float dt) const {
    const NavAgent& agent = walker.agent;
    const bool is_placed = agent.has_goal() && !may_skim_to(agent.goal);
    if (is_placed) {
      if (agent.status == TripStatus::arrived && !walker.rests)
        climb_to(berth(agent.goal).y, walker, mover, dt);
    } else if (air_.has_level()) {
      const float floor = floor_under(air_.off_floor(here_));
      if (math::is_finite(floor)) climb_to(risen(here_, floor).y, walker, mover, dt);
    } else {
      skim(walker, mover, dt);
    }
  }

 private:
  /// The highest thing under a point, or up to `reach` metres above it, where the level has no geometry.
  [[nodiscard]] float open_top(Vec3 position, float reach) const {
    const NavSystem& nav = crowd_.nav;
    const NavMap* map = nav.maps().empty() ? nullptr : nav.find_map(nav.map_at(position));
    float top = crowd_.ground_under(entity_, position, map != nullptr ? map->bounds().low.y : 0);
    // Over a wall, a map has no floor to tell of, and the flier holds its height.
    if (map != nullptr)
      top = math::larger(top, map->height(position + Vec3{0, reach, 0})
                                  .value_or(reach > 0 || hover_ == 0 ? position.y - reach : top));
    if (!nav.zones().has(ZoneKind::obstacle)) return top;
    for (const Zone& zone : nav.zones().all()) {
      const bool is_solid =
          zone.active && zone.kind == ZoneKind::obstacle && math::is_finite(zone.half_height);
      if (is_solid && zone.center.y + zone.half_height > top &&
          zone.center.y - zone.half_height < position.y + reach && zone.bounds().covers(position))
        top = zone.center.y + zone.half_height;
    }
    return top;
  }

  /// Minus infinity over a void.
  [[nodiscard]] float floor_under(Vec3 point) const {
    if (!air_.has_level()) return open_top(point, 0);
    const float depth = math::larger(point.y - map_->bounds().low.y, 0.0F) + 1;
    const std::optional<RayHit> hit = air_.ray(point, point - Vec3{0, depth, 0});
    return hit ? hit->point.y : crowd_.ground_under(entity_, point, -math::infinity);
  }

  /// Straight above or below a point, at the hover height over a floor or as near to that as there is room.
  [[nodiscard]] Vec3 risen(Vec3 point, float floor) const {
    if (!math::is_finite(floor)) return point;
    const float least = air_.has_level() ? air_.radius() + air_.margin() : 0;
    const Vec3 top{point.x, floor + math::larger(hover_, least), point.z};
    const float headroom = top.y > point.y ? 0.5F * air_.radius() : 0;
    const Vec3 probe = top + Vec3{0, headroom, 0};
    const std::optional<Airspace::Touch> touch = air_.sweep(point, probe, 0.5F * air_.margin());
    if (!touch) return top;
    const float rise = (probe.y - point.y) * touch->fraction;
    return point + Vec3{0, headroom > 0 ? math::larger(rise - headroom, 0.0F) : rise, 0};
  }

  [[nodiscard]] bool may_pass(const Walker& walker, Vec3 corner, Vec3 next) const {
    const float gap = distance(here_, corner);
    const bool is_given = walker.agent.order == MoveOrder::follow_route;
    if (gap <= 2 * air_.margin()) return true;
    return gap <= (is_given ? walker.waypoint_radius : 4 * air_.radius() + 1) && !air_.sweep(here_, next);
  }

  static void climb_to(float height, const Walker& walker, Mover& mover, float dt) {
    const float most = walker.style->climb_speed;
    const float rise = height - mover.position.y;
    mover.climb = math::clamp(std::abs(rise) < 1e-3F ? 0 : rise / math::larger(dt, 0.25F), -most, most);
    mover.position.y += mover.climb * dt;
  }

  void skim(const Walker& walker, Mover& mover, float dt) const {
    const Vec3 ahead = truncate(mover.wanted, mover.horizon);
    float top = open_top(here_, hover_);
    for (const float seconds : {0.25F, 0.5F, 0.75F, 1.0F})
      top = math::larger(top, open_top(here_ + ahead * seconds, hover_));
    climb_to(math::larger(top + hover_, walker.agent.order == MoveOrder::go_to ? walker.agent.goal.y : top),
             walker, mover, dt);
    // It waits to be clear of what is ahead.
    mover.wanted *= math::clamp(
        (mover.position.y - top) / math::larger(0.25F * hover_, 1e-3F) + (hover_ > 0 ? 0.0F : 2.0F), 0.0F,
        1.0F);
  }

  const Crowd& crowd_;
  EntityId entity_;
  float hover_;
  const NavMap* map_;
  Airspace air_;
  Vec3 here_;
};

std::optional<bool> Crowd::has_flown_to(EntityId entity, const Walker& walker, float tolerance) const {
  if (!walker.flies()) return {};
  const Pilot pilot(*this, entity, walker, body_of(entity).position);
  if (pilot.may_skim_to(walker.agent.goal)) return {};
  return pilot.is_at(pilot.berth(walker.agent.goal), tolerance);
}

void Crowd::plan_flight(EntityId entity, Walker& walker, Replan reason) {
  const NavAgent& agent = walker.agent;
  const Vehicle& body = body_of(entity);
  const Pilot pilot(*this, entity, walker, body.position);
  const Vec3 place = pilot.berth(agent.goal);
  const bool is_held_up = reason == Replan::stuck && pilot.air().sweep(body.position, place);
  const bool skims =
      pilot.may_skim_to(agent.goal) && !is_held_up && !pilot.air().is_walled_off(body.position, place);
  if (skims) walker.drop_route();
  if (skims || (pilot.is_ready() && pilot.go_straight(walker, place))) {
    if (std::exchange(walker.asked_for, Replan::none) != Replan::none) nav.cancel(entity);
    if (reason != Replan::stuck && !skims) walker.progress.measure_afresh();
  } else if (nav.request(entity, {.from = body.position,
                                  .to = place,
                                  .radius = radius_of(body),
                                  .map = agent.options.map,
                                  .options = {.flies = true}})) {
    walker.asked_for = reason;
  } else {
    walker.end_trip(TripStatus::unreachable, "no_map");
    announce(entity, walker, body.position);
  }
}

void Crowd::fly(const Member& member, Mover& mover, float dt) {
  Walker& walker = *member.walker;
  const Pilot pilot(*this, member.entity, walker, mover.position);
  flights_.push_back({index_of(mover), mover.position});
  const bool flies_route = pilot.flies_route(walker);
  if (flies_route) {
    const Vec3 wanted = pilot.travel(walker, mover, dt);
    mover.wanted = on_ground(wanted);
    mover.climb = wanted.y;
    mover.position.y += wanted.y * dt;
  } else {
    obey(member, mover, dt);
  }
  if (walker.is_under_way() || !walker.agent.has_goal()) mover.bearing = unit(mover.wanted);
  wait_at_doors(walker, mover, flights_.back().from);
  mover.stalled = walker.progress.stalled;
  mover.has_dealings = walker.has_dealings();
  if (mover.bearing == Vec3{}) mover.standing += tuning::idle_standing;
  mover.has_scraped = false;
  announce(member.entity, walker, flights_.back().from);
  if (!flies_route) pilot.hover(walker, mover, dt);
}

/// Whatever has moved each flier in this part of the step, it gets only as far as the level lets it.
void Crowd::confine_fliers(float dt) {
  for (const auto [index, from] : flights_) {
    Mover& mover = movers_[index];
    const Walker& walker = *roster_[index].walker;
    const Airspace air = Pilot(*this, roster_[index].entity, walker, from).air();
    Vec3 wanted = mover.position;
    // One that was put too near a solid, or that a solid was put on, eases out.
    if (const std::optional<Airspace::Gap> gap =
            air.nearest(air.off_floor(from), air.radius() - air.margin()))
      wanted += gap->normal * math::smaller(air.radius() - gap->metres, walker.style->climb_speed * dt);
    const auto past_walls = [&air, start = air.off_floor(from)](Vec3 to) { return air.slide(start, to); };
    const Vec3 end = slide_along_doors(walker, mover.radius, from, past_walls(wanted), past_walls);
    if (end == mover.position || !is_in_world(end)) continue;
    mover.position = end;
    mover.velocity = truncate(on_ground(end - from) / dt, length(mover.velocity));
    mover.climb = (end.y - from.y) / dt;
  }
  flights_.clear();
}

}  // namespace wits::detail

#include "following.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "driving.hpp"
#include "tuning.hpp"

namespace wits::detail {
namespace {

constexpr float look_interval = 0.25F;  // seconds

/// No goal can be hit more exactly than floats can tell, so far from the origin.
float at_least_rounding(float tolerance, Vec3 place) {
  return math::larger(tolerance, 1e-3F + math::larger(std::abs(place.x), std::abs(place.z)) * 0x1p-21F);
}

class Follower {
 public:
  Follower(Walker& walker, Mover& mover, float dt)
      : walker_(walker),
        agent_(walker.agent),
        mover_(mover),
        map_(mover.footing.map),
        dt_(dt),
        speed_(mover.top_speed * walker.agent.trip.pace) {
    const float briskest = math::larger(walker.style->speed, mover.top_speed);
    braking_ =
        math::smaller(0.8F * mover.acceleration, briskest * briskest / (2 * walker.style->slow_radius));
  }

  Vec3 travel() {
    if (walker_.passage == Passage::queueing) return queue();
    if (has_arrived()) {
      walker_.end_trip(TripStatus::arrived);
      return {};
    }
    if (walker_.conduct.turn == Turn::waiting) {
      walker_.progress.wait(walker_.awaits_route() ? 0 : dt_);
      return {};
    }
    if (agent_.route.empty() && map_ != nullptr && !may_set_off()) return {};
    pass_corners();
    const Vec3 offset = on_ground(point(agent_.route_index) - mover_.position);
    const float gap = length(offset);
    const Vec3 aim = gap < 8 * mover_.radius + mover_.turning_radius ? offset + berth() : offset;
    if (walker_.is_on_last_leg() && ends_here(gap)) return {};
    if (walker_.nears_link() && gap <= link_reach() && is_level_with(point(agent_.route_index))) {
      walker_.passage = Passage::queueing;
      walker_.crossing.edit() = {};
      return queue();
    }

    Vec3 wanted = unit(aim) * math::smaller(speed_for(gap), speed_out_of_turn(aim));
    if (!walker_.is_on_last_leg() && !walker_.nears_link() && gap < length(wanted) * dt_)
      wanted = is_planned() && !can_walk_to(point(agent_.route_index + 1))
                   ? aim / dt_
                   : round_corner(offset, length(wanted));
    if (mover_.footing.open_zones != nullptr) wanted = skirt_obstacles(wanted, gap);
    const bool shuffles = mover_.turning_radius > 0 && manoeuvre(aim);
    mover_.horizon = gap + walker_.tail;
    mover_.is_finishing = walker_.is_on_last_leg() || walker_.progress.stalled > 0.2F;
    shuffles ? walker_.progress.wait(dt_) : watch_progress(mover_.horizon);
    return wanted + walker_.flocking;
  }

  /// One that has been pushed off its goal goes back, for as long as that gets it anywhere.
  Vec3 hold_goal() {
    if (walker_.rests || walker_.post) return {};
    const Vec3 offset = on_ground(agent_.goal - mover_.position);
    const float tolerance = at_least_rounding(agent_.trip.tolerance, agent_.goal);
    if (length_squared(offset) <= tolerance * tolerance || mover_.turning_radius > 0) {
      walker_.expect_progress();
      return {};
    }
    const float gap = length(offset);
    walker_.progress.watch(gap, 0.25F * mover_.radius, 0.25F * mover_.radius, dt_, walker_.has_company);
    if (walker_.progress.stalled > 2 * Walker::stall_seconds) {
      const bool is_far = agent_.order == MoveOrder::go_to && gap > tolerance + 2 * mover_.radius;
      if (is_far || (map_ != nullptr && !map_->is_clear(mover_.position, agent_.goal)))
        walker_.post = agent_.goal;
      walker_.rests = !is_far;
    }
    mover_.horizon = gap;
    mover_.is_finishing = true;
    const float eager = 0.1F * speed_ + (gap - tolerance) / Walker::tagging_seconds;
    return offset * (math::smaller(math::smaller(eager, speed_), stopping_speed(gap)) / gap);
  }

 private:
  [[nodiscard]] Vec3 point(std::size_t index) const {
    const bool is_goal = index + 1 >= agent_.route.size() && walker_.route_end == RouteEnd::goal;
    if (!is_goal) return agent_.route[index].position;
    return {agent_.goal.x, agent_.route.empty() ? agent_.goal.y : agent_.route.back().position.y,
            agent_.goal.z};
  }

  [[nodiscard]] bool is_level_with(Vec3 place) const {
    return map_ == nullptr || std::abs(place.y - mover_.position.y) <= math::larger(mover_.height, 1.0F);
  }

  [[nodiscard]] float link_reach() const { return detail::link_reach(mover_, speed_ * dt_); }

  [[nodiscard]] bool has_arrived() const {
    if (agent_.order == MoveOrder::follow_route && !walker_.is_on_last_leg()) return false;
    return is_at_goal(map_, mover_.position, agent_.goal, agent_.trip.tolerance);
  }

  /// While it waits for its first route, it starts out straight if the next few steps are clear.
  [[nodiscard]] bool may_set_off() const {
    if (!walker_.awaits_route()) return true;
    const Vec3 ahead = mover_.position + truncate(agent_.goal - mover_.position, speed_);
    return map_->is_clear(mover_.position, ahead, mover_.radius) &&
           map_->zones().allows(mover_.position, ahead, walker_.style->profile);
  }

  /// Whether the end of the route ends the trip.
  bool ends_here(float gap) {
    if (agent_.route.empty()) return false;
    const Vec3 end = point(agent_.route_index);
    const bool is_short = walker_.route_end == RouteEnd::short_of_goal;
    const float tolerance = is_short ? math::larger(0.5F * mover_.radius, 0.3F) : agent_.trip.tolerance;
    if (walker_.route_end == RouteEnd::cut || gap > at_least_rounding(tolerance, end) || !is_level_with(end))
      return false;
    if (gap > mover_.radius && !is_at_goal(map_, mover_.position, end, tolerance)) return false;
    if (walker_.route_end != RouteEnd::goal && walker_.awaits_route()) return true;
    walker_.end_trip(is_short ? TripStatus::unreachable : TripStatus::arrived,
                     is_short ? agent_.reason : Name{});
    walker_.rests = walker_.rests || end != agent_.goal;
    return true;
  }

  [[nodiscard]] bool can_walk_to(Vec3 place) const {
    return map_->is_clear(mover_.position, place, 0.9F * mover_.radius) &&
           (!map_->zones().has_active() ||
            map_->zones().allows(mover_.position, place, walker_.style->profile));
  }

  /// Whether it may make for the next point without touching this one.
  [[nodiscard]] bool may_cut(Vec3 corner, Vec3 next, float gap) const {
    // A route that was bent to keep cheap must be kept to.
    const bool is_priced = walker_.style->profile.exposure > 0 || map_->zones().has(ZoneKind::cost) ||
                           map_->zones().has(ZoneKind::danger);
    const float reach =
        math::larger((is_priced ? 2 : tuning::cut_radii) * mover_.radius, mover_.turning_radius);
    const bool is_past = dot(on_ground(mover_.position - corner), next - corner) > 0 && walker_.has_company;
    return (gap <= reach || is_past) && can_walk_to(next);
  }

  [[nodiscard]] bool is_planned() const { return map_ != nullptr && agent_.order != MoveOrder::follow_route; }

  /// From the next corner to a little outside it. A corner may be as sharp as the wall that it turns at, so
  /// one that turned there a little early would be left facing that wall.
  [[nodiscard]] Vec3 berth() const {
    const std::uint32_t index = agent_.route_index;
    if (!is_planned() || index == 0 || walker_.is_on_last_leg() || walker_.nears_link() ||
        agent_.route[index].ends_link())
      return {};
    const Vec3 corner = point(index);
    return (unit(on_ground(corner - point(index - 1))) - unit(on_ground(point(index + 1) - corner))) *
           (0.25F * mover_.radius);
  }

  [[nodiscard]] bool passes_corner(bool looks) const {
    const Vec3 corner = point(agent_.route_index);
    const float gap = ground_distance(mover_.position, corner);
    const float reach =
        at_least_rounding(is_planned() ? math::larger(0.5F * mover_.radius, 0.02F)
                                       : math::larger(walker_.waypoint_radius, 0.25F * mover_.turning_radius),
                          corner);
    if (gap <= reach && is_level_with(corner)) {
      const Vec3 next = point(agent_.route_index + 1);
      const Vec3 leg = unit(on_ground(next - corner));
      const Vec3 outside = berth() - leg * dot(berth(), leg);
      if (dot(mover_.position - corner, outside) >= 0 || gap <= at_least_rounding(0, corner) ||
          (walker_.progress.held > 0.5F && gap < 0.15F * mover_.radius))
        return true;
    }
    // A point of the game's own route may lie in an obstacle, which it then need only come up to.
    if (!is_planned() && mover_.footing.has_walls() && mover_.footing.zones().has(ZoneKind::obstacle) &&
        mover_.footing.zones().sweep(corner, corner, mover_.radius)) {
      const Vec3 ahead =
          mover_.position + truncate(corner - mover_.position, mover_.radius + 0.7F * mover_.turning_radius);
      if (mover_.footing.zones().sweep(mover_.position, ahead, 1.1F * mover_.radius)) return true;
    }
    const bool is_close = is_planned() && gap <= math::larger(walker_.has_company ? reach : 2 * mover_.radius,
                                                              mover_.turning_radius);
    return (looks || is_close) && may_cut(corner, point(agent_.route_index + 1), gap);
  }

  void pass_corners() {
    if (agent_.route.empty()) return;
    const bool looks = is_planned() && walker_.look_wait == 0;
    if (looks) walker_.look_wait = look_interval;
    while (!walker_.is_on_last_leg() && !walker_.nears_link() && passes_corner(looks))
      walker_.head_for(agent_.route_index + 1);
    if (looks && std::exchange(walker_.has_scraped, false) && walker_.progress.held > look_interval)
      recover();
    if (walker_.route_end == RouteEnd::cut && agent_.route_index + 2 >= agent_.route.size() &&
        walker_.asked_for == Replan::none)
      walker_.plan_now = Replan::route_continues;
  }

  /// Others may have pushed it to where a wall hides the point that it is heading for.
  void recover() {
    const std::uint32_t index = agent_.route_index;
    if (mover_.footing.is_clear(mover_.position, point(index), 0.25F * mover_.radius)) return;
    if (index > 1 && !agent_.route[index].ends_link() &&
        ground_distance(mover_.position, point(index - 1)) < tuning::cut_radii * mover_.radius &&
        mover_.footing.is_clear(mover_.position, point(index - 1), 0.25F * mover_.radius)) {
      walker_.head_for(index - 1);
    } else if (!walker_.awaits_route()) {
      walker_.plan_now = Replan::blocked;
    }
  }

  /// The most from which steps of this length can still stop in `distance`.
  [[nodiscard]] float stopping_speed(float distance) const {
    const float half_step = 0.5F * braking_ * dt_;
    const float metres = math::larger(distance, 0.0F);
    const float root = math::sqrt(2 * braking_ * metres + half_step * half_step) + half_step;
    return root > 0 ? math::smaller(2 * braking_ * metres / root, metres / dt_) : 0;
  }

  /// Slower for the end of the route, for a link and for a tight turn.
  [[nodiscard]] float speed_for(float gap) const {
    const float short_by =
        walker_.route_end == RouteEnd::short_of_goal ? 0 : math::larger(agent_.trip.tolerance - 0.3F, 0.0F);
    const float left = walker_.is_on_last_leg() && gap <= short_by ? gap : gap + walker_.tail - short_by;
    if (2 * braking_ * (math::smaller(gap, left) - speed_ * dt_) > speed_ * speed_) return speed_;
    if (walker_.is_on_last_leg()) return math::smaller(speed_, stopping_speed(left));

    const Vec3 corner = point(agent_.route_index);
    const RoutePoint& next = agent_.route[agent_.route_index + 1];
    // It takes a turn as an arc that strays from the corner by about its own radius.
    const float bend =
        1 - dot(unit(on_ground(corner - mover_.position)), unit(on_ground(next.position - corner)));
    float at_corner =
        math::sqrt(mover_.acceleration * math::larger(mover_.radius, 0.1F) / math::larger(bend, 1e-6F));
    if (next.ends_link() && next.via != LinkKind::ramp && next.via != LinkKind::jump) at_corner = 0;
    at_corner = math::larger(at_corner, 0.4F * speed_);
    const float for_corner = math::sqrt(at_corner * at_corner + 2 * braking_ * gap);
    return math::smaller(math::smaller(speed_, for_corner), stopping_speed(math::larger(left, gap)));
  }

  /// Where walls are close, it stops going sideways before it gathers speed, so as not to miss a turning.
  [[nodiscard]] float speed_out_of_turn(Vec3 aim) const {
    if (walker_.conduct.turn != Turn::going || mover_.turning_radius > 0) return speed_;
    const Vec3 direction = unit(aim);
    const float sideways = std::abs(dot(mover_.velocity, left_of(direction)));
    return sideways > 0.15F * speed_ ? math::larger(dot(mover_.velocity, direction), 0.0F) + 0.5F * sideways
                                     : speed_;
  }

  /// A step that would overshoot a corner carries the rest of its length into the next leg.
  Vec3 round_corner(Vec3 offset, float speed) {
    const Vec3 leg = on_ground(point(agent_.route_index + 1) - point(agent_.route_index));
    walker_.head_for(agent_.route_index + 1);
    return (offset + truncate(leg, speed * dt_ - length(offset))) / dt_;
  }

  /// Open ground has no routes, so it takes the least turn that clears what is ahead, and keeps to that side.
  [[nodiscard]] Vec3 skirt_obstacles(Vec3 wanted, float gap) const {
    const float reach = math::smaller(gap, speed_ + 2 * mover_.radius);
    const auto is_clear = [&](Vec3 direction) {
      return mover_.footing.is_clear(mover_.position, mover_.position + direction * reach,
                                     1.1F * mover_.radius);
    };
    const Vec3 straight = unit(wanted);
    if (reach <= mover_.room || gap <= mover_.radius || is_clear(straight)) return wanted;
    const Vec3 side{straight.z, 0, -straight.x};
    const float leaning = dot(side, mover_.velocity);
    const Vec3 favoured = leaning < 0 ? -side : side;
    const bool is_committed = std::abs(leaning) > 0.3F * speed_;
    constexpr int turns = 10;
    for (int turn = 1; turn <= turns; ++turn) {
      const Vec3 turned_to = turned(straight, -straight, 0.25F * static_cast<float>(turn));
      const Vec3 forwards = straight * dot(turned_to, straight);
      const Vec3 sideways = favoured * std::abs(dot(turned_to, side));
      if (is_clear(forwards + sideways)) return (forwards + sideways) * length(wanted);
      if (!is_committed && is_clear(forwards - sideways)) return (forwards - sideways) * length(wanted);
    }
    return wanted;
  }

  bool manoeuvre(Vec3 offset) {
    const float allowance =
        walker_.is_on_last_leg() ? 0.5F * agent_.trip.tolerance : 0.2F * mover_.turning_radius;
    const std::int32_t mark = Lookout::mark_at(length(offset) + walker_.tail, mover_.radius);
    const bool is_cramped = walker_.lookout->breadth(mark, mover_.radius) < mover_.turning_radius;
    return detail::manoeuvre(walker_, mover_, {offset, allowance, is_cramped}, dt_);
  }

  Vec3 queue() {
    const Vec3 offset = on_ground(point(agent_.route_index) - mover_.position);
    const float gap = length(offset);
    if (gap > 2 * link_reach()) walker_.passage = Passage::none;
    walker_.has_company = true;
    watch_progress(gap + walker_.tail);
    // It stands back once it is clear that it must wait, to let out those who come the other way.
    if (walker_.crossing->seconds > 0) return {};
    return gap > 0 ? offset * (math::smaller(speed_for(gap), gap / dt_) / gap) : Vec3{};
  }

  void watch_progress(float left) { walker_.watch_progress(left, mover_.radius, speed_, dt_); }

  Walker& walker_;
  NavAgent& agent_;
  Mover& mover_;
  const NavMap* map_;
  float dt_;
  float speed_;
  float braking_ = 0;  ///< metres a second squared
};

}  // namespace

bool is_at_goal(const NavMap* map, Vec3 position, Vec3 goal, float tolerance) {
  const float reach = at_least_rounding(tolerance, goal);
  return length_squared(on_ground(goal - position)) <= reach * reach &&
         (map == nullptr || map->is_clear(position, goal));
}

Vec3 pursue_goal(Walker& walker, Mover& mover, float dt) {
  if (walker.agent.status == TripStatus::unreachable && !walker.is_retrying) return {};
  Follower follower(walker, mover, dt);
  if (!walker.is_under_way()) return follower.hold_goal();
  walker.look_wait = math::larger(walker.look_wait - dt, 0.0F);
  return follower.travel();
}

}  // namespace wits::detail

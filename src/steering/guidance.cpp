#include "guidance.hpp"

#include "waypoints.hpp"

namespace wits::detail {
namespace {

/// A vehicle rests this close to its destination, in metres.
constexpr float resting_distance = 1e-3F;
/// Inside this distance, in metres, the wanted speed falls no further, or the trip would never end.
constexpr float creeping_distance = 0.25F;
/// Slower than this, in metres a second, a vehicle inside its tolerance stops.
constexpr float settling_speed = 0.05F;
/// Slower than this, in metres a second, a destination stands still.
constexpr float standing_speed = 0.01F;

// A vehicle's drift is how far it goes before its own force has changed its velocity. These bound it, as
// shares of the distance to the goal. Much tighter ones would depart from Yuka's recorded numbers.
constexpr float most_drift_away = 0.4F;
constexpr float most_drift_past_waypoint = 0.5F;
constexpr float most_drift_past_destination = 0.25F;
/// The last share holds at this distance, in metres. It is less both nearer and farther, so that the whole
/// approach turns through a bounded angle. One share at every distance would allow an endless spiral.
constexpr float loosest_distance = 2.6F;
/// While a vehicle is still moving away from its destination, it may go sideways this many times as fast.
constexpr float widest_turnaround = 8;
/// The sideways drift may be this many times what would be left of the way after drifting.
constexpr float widest_final_drift = 1.2F;

/// How far from a point the obstacles that cover it may keep a body, in metres; 0 if none does.
float blocked_around(Vec3 point, const Vehicle& body, const ObstacleSet& obstacles) {
  float farthest = 0;
  obstacles.visit_near(point, body.bounding_radius, [&](EntityId /*id*/, Vec3 center, float radius) {
    const float clearance = radius + body.bounding_radius;
    if (distance(center, point) < clearance)
      farthest = math::larger(farthest, clearance + distance(center, point));
  });
  return farthest;
}

}  // namespace

struct Guidance::Bounds {
  Vec3 offset;      ///< to the goal
  float top_speed;  ///< from which it can still slow in time
  Vec3 allowance;   ///< a velocity that widens each bound in its direction
  Goal goal;
};

Guidance::Guidance(const Vehicle& body, Vec3 remainder, Vec3 force, float weight, const Blend& blend,
                   float dt)
    : body_(body),
      remainder_(body.position + remainder == body.position ? remainder : Vec3{}),
      force_(force),
      weight_(weight),
      blend_(blend),
      dt_(dt),
      acceleration_(math::clamp(math::smaller(body.max_force, 1e15F) / body.mass, 1e-20F, 1e12F)),
      lag_(math::larger(dt, math::larger(body.mass / weight, body.max_speed / acceleration_))),
      is_force_usable_(!overcorrects()) {}

bool Guidance::is_held_back(Vec3 offset) const {
  return blend_.on_path_weight > 0 &&
         dot(blend_.on_path + body_.velocity * blend_.on_path_weight, offset) < 0;
}

Guidance Guidance::without_on_path() const {
  Guidance rest = *this;
  rest.blend_.on_path = {};
  rest.blend_.on_path_weight = 0;
  rest.is_force_usable_ = false;
  return rest;
}

Vec3 Guidance::velocity_after(Vec3 force) const {
  return truncate(body_.velocity + force * (dt_ / body_.mass), body_.max_speed);
}

/// As the behaviours would steer for this velocity, but never past it, however light the vehicle.
Vec3 Guidance::velocity_towards(Vec3 wanted) const {
  const Vec3 asked = (wanted - body_.velocity) * weight_ + blend_.push + blend_.on_path;
  if (!overcorrects()) return velocity_after(truncate(asked, body_.max_force));
  return truncate(body_.velocity + asked / (weight_ + blend_.on_path_weight), body_.max_speed);
}

Guidance::Plan Guidance::plan_for(Vec3 velocity) const {
  const Vec3 change = velocity - body_.velocity;
  const Vec3 possible = body_.max_force > 0 ? truncate(change, acceleration_ * dt_) : Vec3{};
  return {.force = possible * (body_.mass / dt_),
          .stops = velocity == Vec3{} && possible == change,
          .keeps_remainder = !body_.moved_by_game};
}

Guidance::Plan Guidance::plain_plan() const {
  const bool is_fine = length(velocity_after(force_)) * dt_ < 16 * coarseness_at(body_.position);
  return {.force = force_, .keeps_remainder = is_fine && !is_pushed() && !body_.moved_by_game};
}

float Guidance::most_speed_aside(const Bounds& bounds, float closing) const {
  const float size = length(bounds.offset);
  const float reach = size / lag_;
  if (bounds.goal == Goal::waypoint) return most_drift_past_waypoint * reach;
  const float looseness =
      size < loosest_distance ? size / loosest_distance : math::sqrt(loosest_distance / size);
  // One that needs room to brake has already turned through too much of that angle.
  const bool brakes_at_once = body_.max_speed * body_.max_speed / (2 * acceleration_) < 0.1F * size;
  const bool turns_around = bounds.goal == Goal::place && closing < 0 && brakes_at_once;
  const float turnaround = turns_around ? widest_turnaround * -closing : 0;
  return math::clamp(widest_final_drift * (reach - closing), 0.0F,
                     looseness * (most_drift_past_destination * reach + turnaround));
}

Guidance::Plan Guidance::plan_within(const Bounds& bounds, Vec3 velocity, bool is_plain) const {
  const Vec3 ahead = unit(bounds.offset);
  // Far too fast, it stops soonest by braking in a straight line.
  if (dot(body_.velocity, ahead) > 0 &&
      length(body_.velocity) - acceleration_ * dt_ > bounds.top_speed + length(bounds.allowance))
    return plan_for({});

  const float reach = length(bounds.offset) / lag_;
  const float allowed = dot(bounds.allowance, ahead);
  const float closing = dot(velocity, ahead);
  const float kept_closing = math::clamp(closing, math::smaller(allowed, 0.0F) - most_drift_away * reach,
                                         math::larger(allowed, 0.0F) + bounds.top_speed);
  const float most_aside = most_speed_aside(bounds, kept_closing);
  const Vec3 aside = velocity - ahead * closing;
  const Vec3 kept_aside = truncate(aside, most_aside + length(bounds.allowance - ahead * allowed));
  if (is_plain && kept_closing == closing && kept_aside == aside) return plain_plan();
  return plan_for(ahead * kept_closing + kept_aside);
}

Guidance::Plan Guidance::arrive(const Destination& end, Goal goal) const {
  if (blend_.is_contested) return {.force = force_};
  const Vec3 offset = offset_to(end.point);
  if (is_held_back(offset)) return without_on_path().arrive(end, goal);
  const float size = length(offset);
  const bool is_inside = size <= end.tolerance;
  const bool may_rest = !is_pushed() && length(end.velocity) < standing_speed;
  // The game's physics has no remainder, and cannot come closer than its floats do.
  const float near = resting_distance + (body_.moved_by_game ? 4 * coarseness_at(body_.position) : 0);
  if (may_rest && (size <= near || (is_inside && length(body_.velocity) < settling_speed)))
    return plan_for({});
  if (is_inside && dot(offset, body_.velocity) < 0 && is_force_usable_) return plain_plan();

  const bool creeps = may_rest && !is_inside && (size < creeping_distance || remainder_ != Vec3{});
  const float reckoned = creeps ? math::larger(size, creeping_distance) : size;
  const float speed = is_inside ? 0 : math::smaller(reckoned / end.deceleration, body_.max_speed);
  const bool is_plain = !creeps && is_force_usable_;
  return plan_within({.offset = offset,
                      .top_speed = speed_to_slow_from(0, size, acceleration_, dt_),
                      .allowance = blend_.push / weight_ + end.velocity,
                      .goal = goal},
                     is_plain ? velocity_after(force_) : velocity_towards(unit(offset) * speed), is_plain);
}

Guidance::Plan Guidance::follow(Path& path, float next_waypoint_distance,
                                const ObstacleSet& obstacles) const {
  const Vec3 offset = offset_to(path.waypoints[path.index]);
  const Traveler traveler{.body = body_,
                          .remainder = remainder_,
                          .acceleration = acceleration_,
                          .dt = dt_,
                          .radius = next_waypoint_distance,
                          .blocked = blocked_around(path.waypoints[path.index], body_, obstacles)};
  const bool is_free = blend_.on_path_weight > 0 && is_force_usable_ && is_at_gentle_corner(path, traveler);
  if (!is_free && is_held_back(offset))
    return without_on_path().follow(path, next_waypoint_distance, obstacles);
  const bool is_plain = is_force_usable_ && remainder_ == Vec3{};
  const Plan plan = is_free ? plain_plan()
                            : plan_within({.offset = offset,
                                           .top_speed = top_speed_on(path, traveler),
                                           .allowance = blend_.push / weight_,
                                           .goal = Goal::waypoint},
                                          is_plain ? velocity_after(force_)
                                                   : velocity_towards(unit(offset) * body_.max_speed),
                                          is_plain);
  pass_waypoints(path, traveler, velocity_after(plan.force), is_free);
  return plan;
}

}  // namespace wits::detail

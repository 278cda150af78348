#include "waypoints.hpp"

#include <cmath>
#include <cstddef>

namespace wits::detail {
namespace {

/// Waypoints closer than this, in metres, make no leg. No corner is reckoned nearer, so none stops a vehicle.
constexpr float shortest_leg = 0.01F;
/// A vehicle may swing wide of a corner by this share of the next leg, or by the waypoint's diameter.
constexpr float widest_swing = 0.1F;
/// A miss by less than this many times the waypoint's radius is a graze.
constexpr float widest_graze = 1.05F;
/// A corner begins this many times the waypoint's radius from it.
constexpr float corner_size = 4;

/// The speed at which it can turn from one unit direction onto a leg.
float corner_speed(Vec3 direction, Vec3 leg, const Traveler& traveler) {
  const float turn = distance(direction, unit(leg));
  if (turn < 1e-6F) return math::infinity;
  const float swing = math::larger(2 * traveler.radius, widest_swing * length(leg));
  const float change = math::smaller(math::sqrt(2 * traveler.acceleration * swing), 2 * swing / traveler.dt);
  // Many slight corners make a curve.
  return math::smaller(change / turn, math::sqrt(traveler.acceleration * length(leg) / turn));
}

/// The leg that ends at the current waypoint, or the first leg if none does.
Vec3 leg_in(const Path& path) {
  const std::size_t count = path.waypoints.size();
  const Vec3 waypoint = path.waypoints[path.index];
  if (path.index == 0 && !path.loop) return path.waypoints[1] - waypoint;
  return waypoint - path.waypoints[(path.index + count - 1) % count];
}

bool runs_along(Vec3 leg, Vec3 velocity) {
  return dot(leg, velocity) > 0.5F * length(leg) * length(velocity);
}

/// How far from the end of a leg a vehicle may go by, and have passed it. One that misses by more was never
/// on its way there, and turns for it.
float widest_miss(Vec3 leg, Vec3 velocity, const Traveler& traveler) {
  const float speed = length(velocity);
  const float too_tight = speed * math::larger(traveler.dt, speed / traveler.acceleration);
  const float drift = traveler.body.mass * traveler.body.max_speed;
  const float nearby = math::smaller(length(leg) / 2, math::larger(too_tight, drift));
  return math::larger(math::larger(nearby, 2 * traveler.blocked), runs_along(leg, velocity) ? too_tight : 0);
}

}  // namespace

float coarseness_at(Vec3 position) {
  return math::larger(std::abs(position.x), math::larger(std::abs(position.y), std::abs(position.z))) *
         0x1p-23F;
}

float speed_to_slow_from(float end_speed, float distance, float acceleration, float dt) {
  const double step = 0.5 * acceleration * dt;
  const double squared = double{end_speed} * end_speed + double{acceleration} * distance;
  return math::larger(end_speed, static_cast<float>(squared / (step + math::sqrt(step * step + squared))));
}

float top_speed_on(const Path& path, const Traveler& traveler) {
  const Vehicle& body = traveler.body;
  const std::size_t count = path.waypoints.size();
  Vec3 corner = path.waypoints[path.index];
  const Vec3 offset = corner - body.position - traveler.remainder;
  Vec3 direction = unit(offset);
  const float first = math::larger(length(offset) - traveler.radius, shortest_leg);
  // Cutting corners shortens the way by up to two radii.
  float along = first - 2 * traveler.radius;
  const auto speed_for = [&](float end_speed) {
    const float way =
        math::larger(math::larger(first, along), distance(corner, body.position) - traveler.radius);
    return speed_to_slow_from(end_speed, way, traveler.acceleration, traveler.dt);
  };

  const float fastest =
      length(body.velocity) + math::smaller(traveler.acceleration * traveler.dt, body.max_speed);
  const float horizon = fastest * (fastest / traveler.acceleration + traveler.dt);
  float top = math::infinity;
  for (std::size_t next = path.index + 1; next < (path.loop ? path.index + count + 1 : count); ++next) {
    if (along > horizon) return top;
    // A waypoint inside the radius of the last is passed along with it.
    const Vec3 leg = path.waypoints[next % count] - corner;
    if (length(leg) < math::larger(traveler.radius, shortest_leg)) continue;
    if (const float speed = corner_speed(direction, leg, traveler); speed < top)
      top = math::smaller(top, speed_for(speed));
    corner = path.waypoints[next % count];
    direction = unit(leg);
    along += length(leg);
  }
  return path.loop && top < math::infinity ? top : math::smaller(top, speed_for(0));
}

bool is_at_gentle_corner(const Path& path, const Traveler& traveler) {
  const Vehicle& body = traveler.body;
  const Vec3 waypoint = path.waypoints[path.index];
  const float leg = distance(waypoint, path.waypoints[(path.index + 1) % path.waypoints.size()]);
  const float size = corner_size * traveler.radius;
  const float drift = body.mass * body.max_speed;
  return distance(waypoint, body.position) < size && size < leg && drift < leg && drift < 2 * size &&
         body.max_speed <= body.max_force && length(body.velocity) > 0.1F * body.max_speed;
}

void pass_waypoints(Path& path, const Traveler& traveler, Vec3 velocity, bool returns_for_graze) {
  const Vec3 travel = velocity * traveler.dt;
  const float touching =
      math::larger(traveler.radius, shortest_leg) + 2 * coarseness_at(traveler.body.position);
  for (std::size_t passed = 0; passed < path.waypoints.size() && !path.is_finished(); ++passed) {
    const Vec3 offset = path.waypoints[path.index] - traveler.body.position - traveler.remainder;
    // `FollowPath` sees for itself a step that ends inside the radius.
    if (passed == 0 && distance(offset, travel) < traveler.radius) return;
    if (dot(offset - travel, velocity) > 0) return;
    const Vec3 leg = leg_in(path);
    const bool was_closing =
        dot(offset, velocity) > 0 || (passed == 0 && dot(offset, traveler.body.velocity) > 0);
    const float miss = distance(offset, closest_point_on_segment(offset, {}, travel));
    const bool goes_by = miss <= widest_miss(leg, velocity, traveler) &&
                         (was_closing || (passed > 0 && runs_along(leg, velocity)));
    const bool has_passed = goes_by || miss <= touching;
    if (!has_passed) return;
    if (returns_for_graze && miss >= traveler.radius && miss < widest_graze * traveler.radius) return;
    path.advance();
  }
}

}  // namespace wits::detail

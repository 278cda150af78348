#pragma once

#include <wits/core/vehicle.hpp>
#include <wits/steering/path.hpp>

/// How fast a vehicle may go along a path, and when it has passed a waypoint.
namespace wits::detail {

struct Traveler {
  const Vehicle& body;
  Vec3 remainder;      ///< metres to add to the body's position
  float acceleration;  ///< the most that it has, in m/s²; above 0 and finite
  float dt;
  float radius;   ///< metres within which a waypoint counts as passed
  float blocked;  ///< metres from the current waypoint that an obstacle may keep it, or 0
};

/// At least the gap between floats at this position, in metres.
float coarseness_at(Vec3 position);

/// The highest speed for one step, after which half of `acceleration` still slows it to `end_speed` within
/// `distance`. The other half is left for steering.
float speed_to_slow_from(float end_speed, float distance, float acceleration, float dt);

/// The highest speed at which it can take the corners ahead, and stop at the end. Needs a waypoint.
float top_speed_on(const Path& path, const Traveler& traveler);

/// Whether it is near its waypoint, and too light and slow to drift the length of the next leg. Yuka's
/// recorded numbers have `OnPath` take such a vehicle off its line, graze the waypoint and return for it.
bool is_at_gentle_corner(const Path& path, const Traveler& traveler);

/// Advances past each waypoint that a step at `velocity` goes through or close by.
void pass_waypoints(Path& path, const Traveler& traveler, Vec3 velocity, bool returns_for_graze);

}  // namespace wits::detail

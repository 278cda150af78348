#pragma once

#include "mover.hpp"
#include "walker.hpp"

namespace wits::detail {

/// Metres from a link's entrance within which one may start over it. `stride` is the metres of one step.
inline float link_reach(const Mover& mover, float stride) {
  return math::larger(math::larger(1.5F * mover.radius, 0.5F * mover.turning_radius),
                      math::larger(stride, 0.1F));
}

/// Whether a body is as near to a goal as a trip asks, with no wall or floor between.
bool is_at_goal(const NavMap* map, Vec3 position, Vec3 goal, float tolerance);

/// Takes an agent that has a goal one short step along its trip, and returns the velocity that it wants. It
/// changes only its two arguments, so any thread may call it.
Vec3 pursue_goal(Walker& walker, Mover& mover, float dt);
/// The same for one that has a detour.
Vec3 walk_detour(Walker& walker, Mover& mover, float dt);

}  // namespace wits::detail

#pragma once

#include "mover.hpp"
#include "walker.hpp"

namespace wits::detail {

/// Whether a body is as near to a goal as a trip asks, with no wall or floor between.
bool is_at_goal(const NavMap* map, Vec3 position, Vec3 goal, float tolerance);

/// Takes an agent that has a goal one short step along its trip, and returns the velocity that it wants. It
/// changes only its two arguments, so any thread may call it.
Vec3 pursue_goal(Walker& walker, Mover& mover, float dt);
/// The same for one that has a detour.
Vec3 walk_detour(Walker& walker, Mover& mover, float dt);

}  // namespace wits::detail

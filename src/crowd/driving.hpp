#pragma once

#include "mover.hpp"
#include "walker.hpp"

/// How a vehicle moves: only forwards or backwards, and turning only as it rolls.
namespace wits::detail {

/// The point that a vehicle makes for.
struct Aim {
  Vec3 offset{};            ///< level, from the vehicle
  float allowance = 0;      ///< metres by which it may miss
  bool is_cramped = false;  ///< there is no room to turn round
};

/// Picks its gear. Returns whether it is going to and fro, because no arc leads to its point.
bool manoeuvre(Walker& walker, Mover& cart, const Aim& aim, float dt);

/// Brings its heading and velocity nearer to a level velocity.
void roll(Mover& cart, Vec3 target, float dt);

}  // namespace wits::detail

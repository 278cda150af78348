#pragma once

#include "mover.hpp"

/// How a vehicle moves: only forwards or backwards, and turning only as it rolls.
namespace wits::detail {

/// The point that a vehicle makes for.
struct Aim {
  Vec3 offset{};            ///< level, from the vehicle
  float allowance = 0;      ///< metres by which it may miss
  float speed = 0;          ///< metres a second that it would go at
  bool is_cramped = false;  ///< there is no room to turn round
};

/// Picks its gear. `reversing` is the seconds left of a stroke that makes room for a turn.
void manoeuvre(Mover& cart, float& reversing, const Aim& aim, float dt);

/// Brings its heading and velocity nearer to a level velocity.
void roll(Mover& cart, Vec3 target, float dt);

}  // namespace wits::detail

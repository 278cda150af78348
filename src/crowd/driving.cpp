#include "driving.hpp"

#include <cmath>

namespace wits::detail {

/// It makes a stroke the other way when its point lies inside its turning circle, or something keeps it from
/// turning.
void manoeuvre(Mover& cart, float& reversing, const Aim& aim, float dt) {
  const float gap = length(aim.offset);
  cart.backs = aim.is_cramped && dot(aim.offset, cart.heading) < 0;
  const float aside = std::abs(dot(aim.offset, left_of(cart.heading)));
  const bool is_inside = gap * gap < 2 * cart.turning_radius * (aside - aim.allowance);
  const bool is_jammed = cart.has_scraped && length(cart.velocity) < 0.15F * aim.speed;
  if (is_jammed && reversing < 0.5F) {
    const bool is_aimed = (cart.backs ? -1.0F : 1.0F) * dot(aim.offset, cart.heading) > 0.95F * gap;
    reversing = reversing > 0 || is_aimed ? 0.0F : 1.0F;
  } else if (is_inside && !cart.has_scraped) {
    reversing = math::larger(reversing, 0.3F);
  }
  cart.reverses = reversing > 0;
  reversing = math::larger(reversing - dt, 0.0F);
}

void roll(Mover& cart, Vec3 target, float dt) {
  const Vec3 direction = unit(target);
  const float gear = cart.backs ? -1 : 1;
  const Vec3 front = cart.heading * gear;
  const float ahead = dot(direction, front);
  const bool makes_way = dot(target, cart.wanted) <= 0;
  const float pace = cart.reverses ? -0.4F : makes_way ? ahead : math::larger(ahead * std::abs(ahead), 0.4F);
  const float speed = dot(cart.velocity, front);
  const float gain = cart.acceleration * dt;
  const float next = speed + math::clamp(length(target) * pace * (cart.backs ? 0.6F : 1) - speed, -gain, gain);
  if (!makes_way) cart.heading = turned(front, direction, std::abs(next) * dt / cart.turning_radius) * gear;
  cart.velocity = cart.heading * (next * gear);
}

}  // namespace wits::detail

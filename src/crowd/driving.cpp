#include "driving.hpp"

#include <cmath>

namespace wits::detail {
namespace {

constexpr float stroke_seconds = 0.8F;
constexpr float stroke_pace = 0.45F;
constexpr float backing_pace = 0.7F;
/// The cosine of a turn so slight that the walls may guide it.
constexpr float slight_turn = 0.9F;

bool has_arc(const Mover& cart, Vec3 front, const Aim& aim) {
  const float gap = length(aim.offset);
  const float aside = dot(aim.offset, left_of(front));
  const float radius = cart.turning_radius;
  if (gap * gap < 2 * radius * (std::abs(aside) - aim.allowance)) return false;
  const float ahead = dot(aim.offset, front);
  if (ahead < 0 && gap < aim.allowance + cart.radius) return false;
  if (ahead >= slight_turn * gap || !cart.footing.has_walls()) return true;
  constexpr float turn = 0.4F;  // radians from each point of the arc to the next
  Vec3 place = cart.position;
  for (int count = 0; count < 12; ++count) {
    const Vec3 towards = unit(on_ground(cart.position + aim.offset - place));
    if (dot(front, towards) >= slight_turn) break;
    const Vec3 next = place + turned(front, towards, turn / 2) * (radius * turn);
    const Vec3 reached = cart.footing.slide(place, next, cart.radius);
    if (ground_distance(reached, next) > 0.4F * radius * turn) return false;
    front = turned(front, towards, turn);
    place = reached;
  }
  return true;
}

}  // namespace

bool manoeuvre(Walker& walker, Mover& cart, const Aim& aim, float dt) {
  Gear& gear = walker.gear;
  if (gear.stroke == 0)
    gear.backs =
        aim.is_cramped && dot(aim.offset, cart.heading) < (gear.backs ? 0.3F : -0.3F) * length(aim.offset);
  const Vec3 front = gear.backs ? -cart.heading : cart.heading;
  walker.stroke_left = math::larger(walker.stroke_left - dt, 0.0F);
  // Once it has begun to go to and fro, it does so until it has some room to spare.
  const float held =
      walker.conduct.detour.kind != DetourKind::none ? walker.conduct.detour.held : walker.progress.held;
  const bool is_stopped = held > 0.5F && (gear.stroke != 0 || length(cart.velocity) < 0.1F * cart.top_speed);
  const bool is_askew = dot(aim.offset, front) < (gear.stroke != 0 ? 0.98F : 0.93F) * length(aim.offset);
  if (!(is_stopped && is_askew) &&
      has_arc(cart, front, {aim.offset, gear.stroke != 0 ? 0.3F * aim.allowance : aim.allowance})) {
    gear.stroke = 0;
    walker.stroke_left = 0;
  } else {
    const auto has_room = [&](float stroke) {
      const Vec3 end = cart.position + front * (0.3F * stroke * cart.radius);
      return !cart.footing.has_walls() || cart.footing.is_clear(cart.position, end, 0.8F * cart.radius);
    };
    if (gear.stroke == 0)
      walker.progress.allow(4 * cart.turning_radius / (0.5F * stroke_pace * cart.top_speed));
    if (walker.stroke_left == 0 || (!has_room(gear.stroke) && has_room(-static_cast<float>(gear.stroke)))) {
      gear.stroke = gear.stroke < 0 ? 1 : -1;
      walker.stroke_left = stroke_seconds;
    }
  }
  cart.gear = gear;
  return gear.stroke != 0;
}

void roll(Mover& cart, Vec3 target, float dt) {
  const bool shuffles = cart.gear.stroke != 0;
  const Vec3 direction = unit(shuffles ? cart.wanted : target);
  const float lead = cart.gear.backs ? -1 : 1;
  const Vec3 front = cart.heading * lead;
  const float ahead = dot(direction, front);
  const bool makes_way = !shuffles && dot(target, cart.wanted) <= 0;
  const float pace = (makes_way ? ahead : math::larger(ahead * std::abs(ahead), 0.4F)) *
                     (cart.gear.backs ? backing_pace : 1);
  const float wanted =
      shuffles ? stroke_pace * static_cast<float>(cart.gear.stroke) * cart.top_speed : length(target) * pace;
  const float speed = dot(cart.velocity, front);
  const float gain = cart.acceleration * dt;
  const float next = speed + math::clamp(wanted - speed, -gain, gain);
  if (!makes_way) cart.heading = turned(front, direction, std::abs(next) * dt / cart.turning_radius) * lead;
  cart.velocity = cart.heading * (next * lead);
}

}  // namespace wits::detail

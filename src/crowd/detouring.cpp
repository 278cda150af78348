#include <cmath>

#include "driving.hpp"
#include "following.hpp"

namespace wits::detail {

Vec3 walk_detour(Walker& walker, Mover& mover, float dt) {
  Detour& detour = walker.conduct.detour;
  if (walker.is_under_way()) walker.progress.wait(dt);
  if (walker.conduct.turn == Turn::waiting && !detour.makes_way()) return {};
  const float speed = mover.top_speed * (detour.makes_way() ? 1 : walker.agent.trip.pace);
  const auto passes = [&] {
    if (detour.nears_link()) return false;
    const float gap = ground_distance(mover.position, detour.points[detour.index]);
    if (detour.index + 1 == detour.count) return gap <= 0.15F * mover.radius + 0.1F * mover.turning_radius;
    return gap <= 0.25F * mover.radius ||
           (gap <= 1.5F * mover.radius + 0.5F * mover.turning_radius &&
            mover.footing.is_clear(mover.position, detour.points[detour.index + 1U], 0.9F * mover.radius));
  };
  while (!detour.is_done() && passes()) ++detour.index;
  if (detour.is_done()) return {};

  const Vec3 offset = on_ground(detour.points[detour.index] - mover.position);
  const float gap = length(offset);
  mover.is_at_link = detour.nears_link() && gap <= link_reach(mover, speed * dt) &&
                     std::abs(detour.points[detour.index].y - mover.position.y) <= mover.height;
  mover.horizon = length_along(mover.position, detour.ahead());
  const bool gains = mover.horizon < detour.least_left - math::smaller(0.25F * mover.radius, 0.5F * speed);
  detour.least_left = gains ? mover.horizon : detour.least_left;
  const bool shuffles =
      mover.turning_radius > 0 && manoeuvre(walker, mover, {offset, 0.3F * mover.radius, true}, dt);
  detour.held = gains ? 0 : detour.held + (shuffles ? 0.2F * dt : dt);
  const bool goes_on = detour.index + 1 < detour.count || detour.is_cut || detour.kind == DetourKind::past;
  const float braking_from = math::sqrt(mover.acceleration * (1.4F * gap + (goes_on ? 2 * mover.radius : 0)));
  return gap > 0 ? offset * (math::smaller(math::smaller(speed, braking_from), gap / dt) / gap) : Vec3{};
}

}  // namespace wits::detail

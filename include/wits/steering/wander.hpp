#pragma once

#include <string_view>
#include <wits/steering/steering_context.hpp>

namespace wits {

/// Roams, by steering for a point that drifts round a level circle ahead of the vehicle.
struct Wander {
  static constexpr std::string_view kind = "wander";
  static constexpr bool thread_safe = true;
  static constexpr bool directional = true;

  float radius = 1;    ///< of the circle, in metres, 0 to 10⁶
  float distance = 5;  ///< to its centre, in metres, 0 to 10⁶
  float jitter = 5;    ///< how fast the point drifts, in metres a second as Yuka's does at 60 Hz, 0 to 10⁶
  Vec2 bearing{};      ///< of the point from the centre, as (side, ahead); zero draws one at random

  Vec3 force(const SteeringContext& context) {
    Random& random = context.random();
    Vec3 towards{bearing.x, 0, bearing.y};
    if (length_squared(towards) == 0) towards = direction_of_yaw(random.between(0, math::two_pi));
    // A random walk spreads with the square root of time, so this is the same at every frame rate.
    const float drift = jitter * math::sqrt(context.dt() / 60);
    const auto side = static_cast<float>(random.between(-1, 1));
    const auto ahead = static_cast<float>(random.between(-1, 1));
    towards = unit(towards * radius + Vec3{side, 0, ahead} * drift);
    bearing = {towards.x, towards.z};
    return local_frame(context.vehicle().heading).to_world(towards * radius + Vec3{0, 0, distance});
  }

  void fields(Archive& archive) {
    constexpr Limits size = Limits::between(0, 1e6);
    archive.field("radius", radius, size);
    archive.field("distance", distance, size);
    archive.field("jitter", jitter, size);
    archive.field("bearing", bearing, Limits::between(-2, 2));
  }
};

}  // namespace wits

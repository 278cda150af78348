// The shape of a room: four walls, some pillars, a shrine, a door and perhaps a chest.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>
#include <wits/core/random.hpp>
#include <wits/core/vec.hpp>

namespace dungeon {

using wits::Vec3;

inline constexpr float pillar_radius = 0.7F;
inline constexpr float body_radius = 0.35F;
inline constexpr float arm_length = 1.3F;  // metres from which a door, shrine or chest can be used

struct Room {
  float width = 0;  // along x, from the entrance to the door
  float depth = 0;
  std::vector<Vec3> pillars{};
  std::optional<Vec3> shrine{};  // each of these two is gone once used
  std::optional<Vec3> chest{};

  [[nodiscard]] Vec3 entrance() const { return {1, 0, depth / 2}; }
  [[nodiscard]] Vec3 door() const { return {width, 0, depth / 2}; }

  /// A point in the part of the room between two fractions of its width, clear of the walls.
  Vec3 random_point(wits::Random& random, double from, double to) const {
    const auto x = static_cast<float>(random.between(from, to)) * width;
    return {x, 0, static_cast<float>(random.between(2.5, depth - 2.5))};
  }

  /// The nearest place to `point` where a body fits.
  [[nodiscard]] Vec3 fit(Vec3 point) const {
    constexpr float clearance = pillar_radius + body_radius;
    for (const Vec3 pillar : pillars) {
      if (wits::distance(point, pillar) < clearance) point = pillar + wits::unit(point - pillar) * clearance;
    }
    return {std::clamp(point.x, body_radius, width - body_radius), 0,
            std::clamp(point.z, body_radius, depth - body_radius)};
  }

  /// One stride. A body that meets a wall or pillar head on steps aside.
  [[nodiscard]] Vec3 walk(Vec3 from, Vec3 stride) const {
    const Vec3 ahead = fit(from + stride);
    if (wits::distance(from, ahead) > wits::length(stride) / 4) return ahead;
    return fit(from + Vec3{-stride.z, 0, stride.x});
  }

  [[nodiscard]] bool in_sight(Vec3 from, Vec3 to) const {
    return std::none_of(pillars.begin(), pillars.end(), [&](Vec3 pillar) {
      return wits::distance(wits::closest_point_on_segment(pillar, from, to), pillar) < pillar_radius;
    });
  }
};

inline Room random_room(wits::Random& random) {
  Room room;
  room.width = static_cast<float>(random.between(18, 24));
  room.depth = static_cast<float>(random.between(12, 16));
  // One to a strip, so that two never close a gap.
  for (const double strip : {0.25, 0.5, 0.75}) {
    if (random.below(3) > 0) room.pillars.push_back(room.random_point(random, strip - 0.04, strip + 0.04));
  }
  room.shrine = room.random_point(random, 0.05, 0.12);
  if (random.below(3) == 0) room.chest = room.random_point(random, 0.88, 0.94);
  return room;
}

}  // namespace dungeon

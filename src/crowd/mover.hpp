#pragma once

#include <cmath>
#include <cstdint>
#include <wits/core/detail/prefetch.hpp>

#include "footing.hpp"

namespace wits::detail {

/// Which way a vehicle is rolling.
struct Gear {
  bool backs = false;      ///< it goes its way tail first
  std::int8_t stroke = 0;  ///< 1 or -1, with its way or against it, while it goes to and fro to turn

  void fields(Archive& archive) {
    archive.field("backs", backs);
    archive.field("stroke", stroke, Limits::between(-1, 1));
  }
};

/// A body for the length of one step. Every vector but `position` is level.
struct Mover {
  Vec3 position{};
  float radius = 0;
  Vec3 velocity{};
  float height = 0;
  Vec3 wanted{};             ///< the velocity that it would take if it were alone
  float standing = 0;        ///< the other of two that meet does this much more of the giving way, out of 1
  Vec3 bearing{};            ///< the direction of `wanted`; zero unless it is going somewhere
  float horizon = 0;         ///< metres to where it means to stop
  Vec3 swerve{};             ///< what avoidance adds to `wanted`, eased over time
  float caution = 0;         ///< scales the swerve
  Vec3 urge{};               ///< what the swerve tends to
  float glance_seconds = 0;  ///< since it last worked that out, if it is to do so now; otherwise 0
  Vec3 heading{};
  float yielding = 0;  ///< 0 to 1: how far it hangs back for a stream that its own is blocking
  float favour = 0;    ///< of two that meet head on, the one with more has the right of way
  float stalled = 0;   ///< as `Walker` counts it
  float top_speed = 0;
  float acceleration = 0;
  float most_turn = 0;       ///< radians, in this part of the step
  float turning_radius = 0;  ///< 0 for one that can move sideways
  float room = 0;            ///< metres that it can move with no need to ask its footing
  float margin = 0;          ///< metres that it may move or be pushed
  float climb = 0;           ///< metres a second, upwards
  Footing footing{};

  bool is_present = false;
  bool is_pinned = false;  ///< it moves at `velocity`, whatever it meets
  Gear gear{};
  bool minds_doors = false;  ///< its map has some
  bool is_moved_by_game = false;
  bool has_facing = false;
  bool is_settled = false;    ///< it is not going anywhere, so it may have taken another's goal
  bool is_finishing = false;  ///< it is on the last leg of its route
  bool needs_serial = false;  ///< it has news, or is off the ground
  bool has_dealings = false;  ///< it is held up, or its `Conduct` is not plain
  bool travels = false;       ///< it is on a trip, on its own feet
  bool is_idle = false;       ///< it stands on its own feet, with nowhere to go
  bool is_at_link = false;    ///< the one that its detour takes

  // What the step found.
  bool has_scraped = false;  ///< a wall
  bool has_company = false;  ///< another that is going somewhere is close by
};

/// Turns a level unit heading towards a level unit direction by at most `angle` radians, without
/// trigonometry.
WITS_INLINE Vec3 turned(Vec3 heading, Vec3 direction, float angle) {
  if (angle >= 3.1416F) return direction;
  const float half = angle / 2;
  const float tangent = half + half * half * half * (1.0F / 3 + half * half * (2.0F / 15));
  const float scale = 1 / (1 + tangent * tangent);
  const float cosine = (1 - tangent * tangent) * scale;
  const Vec3 side{heading.z, 0, -heading.x};
  const float sine = 2 * tangent * scale;
  const float across = dot(side, direction);
  // The sine tells small angles apart, where the cosine is 1 for all of them.
  if (dot(heading, direction) >= cosine && (cosine < 0.9F || std::abs(across) <= sine)) return direction;
  return unit(heading * cosine + side * (across < 0 ? -sine : sine));
}

}  // namespace wits::detail

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <wits/core/vehicle.hpp>
#include <wits/nav/map.hpp>

namespace wits {

/// Later versions may add shapes, so give a `switch` a default.
enum class FormationShape : std::uint8_t { wedge, column, line, box, circle };
constexpr std::array<std::string_view, 5> enum_names(FormationShape /*shape*/) {
  return {"wedge", "column", "line", "box", "circle"};
}

/// How followers stand round a leader who moves.
struct Formation {
  FormationShape shape = FormationShape::wedge;
  float spacing = 2;       ///< metres between neighbours, 0.01 to 1,000
  float turn_rate = 1.5F;  ///< radians a second at which the shape swings after its leader, above 0
  float min_pace = 0.4F;   ///< 0 to 1: the share of its speed that a leader slows to for stragglers

  void fields(Archive& archive) {
    archive.field("shape", shape);
    archive.field("spacing", spacing, Limits::between(0.01F, 1000));
    archive.field("turn_rate", turn_rate, Limits::above(0).or_infinite());
    archive.field("min_pace", min_pace, limits::fraction);
  }
};

/// Where follower `slot` of `count` stands, with the leader at 0 and facing +z.
Vec3 slot_offset(const Formation& formation, std::uint32_t slot, std::uint32_t count);

/// The same in the world. Where a wall is in the way, the slot closes in behind the leader, so a wedge
/// files through a door. The map may be null.
Vec3 slot_position(const Formation& formation, std::uint32_t slot, std::uint32_t count, Vec3 leader,
                   Vec3 facing, const NavMap* map = nullptr, float radius = 0.4F);

/// Gives each member a slot, so that no swap between two would shorten their walks. The spans must be
/// equally long.
void assign_slots(std::span<const Vec3> members, std::span<const Vec3> slots,
                  std::span<std::uint32_t> slot_of);

/// The share of its speed for a leader whose farthest follower is `lag` metres from its slot: 1 up to one
/// spacing, and `min_pace` from three.
inline float formation_pace(const Formation& formation, float lag) {
  const float excess = math::clamp((lag / formation.spacing - 1) / 2, 0.0F, 1.0F);
  return 1 - excess * (1 - formation.min_pace);
}

/// The velocity that keeps a follower on a moving slot: the leader's, and what closes the gap in a second.
inline Vec3 slot_velocity(const Vehicle& follower, Vec3 slot, Vec3 leader_velocity) {
  return truncate(on_ground(leader_velocity + slot - follower.position), follower.max_speed);
}

}  // namespace wits

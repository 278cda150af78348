#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <wits/nav/profile.hpp>

namespace wits {

enum class StyleFamily : std::uint8_t {
  ground,
  air,      ///< flies straight where that is clear, and otherwise plans through free space
  group,    ///< flocks with its group
  vehicle,  ///< moves only along its heading, and turns no tighter than `turning_radius`
};
constexpr std::array<std::string_view, 4> enum_names(StyleFamily /*family*/) {
  return {"ground", "air", "group", "vehicle"};
}

/// A way of moving. The defaults are the walker's.
struct MoveStyle {
  static constexpr std::string_view schema = "wits-styles";

  StyleFamily family = StyleFamily::ground;
  float speed = 3;              ///< metres a second, 0 to 10⁶
  float acceleration = 8;       ///< metres a second squared, 0.01 to 10⁶
  float turn_rate = 8;          ///< radians a second, above 0
  float mass = 1;               ///< 10⁻⁶ to 10⁹; of two that meet, the lighter gives way
  float height = 1.8F;          ///< metres, 0.01 to 1,000; bodies above one another do not meet
  float slow_radius = 1;        ///< metres over which it brakes to arrive from `speed`, 0.01 to 1,000
  float avoidance = 1;          ///< how readily it steps aside, 0 to 2
  float climb_speed = 1.5F;     ///< metres a second on ladders and in vertical flight, 0.01 to 1,000
  float jump_speed = 4;         ///< metres a second along a leap, 0.01 to 1,000
  float hover_height = 3;       ///< metres, 0 to 1,000
  float turning_radius = 2.2F;  ///< metres, 0.01 to 1,000
  NavProfile profile{};         ///< its radius, and what its paths pay and refuse
  Name label{};
  Name description{};
  Vector<Name> tags{};
  std::uint32_t color = 0x4F8FF7;  ///< 0xRRGGBB, of its path in debug drawing

  void fields(Archive& archive) {
    constexpr Limits modest = Limits::between(0.01F, 1000);
    archive.field("family", family);
    archive.field("speed", speed, limits::speed);
    archive.field("acceleration", acceleration, Limits::between(0.01F, 1e6));
    archive.field("turn_rate", turn_rate, Limits::above(0).or_infinite());
    archive.field("mass", mass, Limits::between(1e-6, 1e9));
    archive.field("height", height, modest);
    archive.field("slow_radius", slow_radius, modest);
    archive.field("avoidance", avoidance, Limits::between(0, 2));
    archive.field("climb_speed", climb_speed, modest);
    archive.field("jump_speed", jump_speed, modest);
    archive.field("hover_height", hover_height, Limits::between(0, 1000));
    archive.field("turning_radius", turning_radius, modest);
    profile.fields(archive);
    archive.field("label", label);
    archive.field("description", description);
    archive.field("tags", tags, limits::name.at_most_count(256));
    archive.field("color", color, Limits::between(0, 0xFFFFFF));
  }
};

}  // namespace wits

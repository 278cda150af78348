#pragma once

/// How agents avoid each other. Lengths are in radii or seconds of travel, so that they suit any scale.
namespace wits::detail::tuning {

inline constexpr float look_seconds = 0.75F;    ///< of travel at top speed, within which others are noticed
inline constexpr float most_look_radii = 12;    ///< bounds that, and so the cost of a fast agent
inline constexpr float warning_seconds = 1.2F;  ///< before a collision, at which a sidestep begins
inline constexpr float berth = 1.15F;           ///< the distance to pass at, over that of touching
inline constexpr float sidestep = 1.2F;
inline constexpr float side_bias = 0.15F;        ///< how strongly two that meet head on prefer one side
inline constexpr float headway_seconds = 0.25F;  ///< the gap to one ahead, over the speed of closing it
inline constexpr float braking = 0.9F;
inline constexpr float veer = 0.1F;          ///< to one side, for each that is coming the other way
inline constexpr float most_veer = 0.5F;     ///< as a share of the speed
inline constexpr float right_of_way = 0.6F;  ///< in standing, between two that meet head on
inline constexpr float deference = 0.5F;     ///< how far one that gives way heeds the other's wish
inline constexpr float habit = 0.2F;         ///< how far one's own velocity counts beside one's wish
inline constexpr float idle_standing = -0.2F;
inline constexpr float easing_seconds = 0.15F;  ///< over which a swerve builds up and fades
inline constexpr float cut_radii = 8;           ///< from a corner, within which the next may be made for

/// Of two that meet head on, the one that is going more this way has the right of way. It favours neither
/// axis, because doors and corridors mostly lie along those.
inline constexpr float favoured_x = 0.8F;
inline constexpr float favoured_z = 0.6F;

}  // namespace wits::detail::tuning

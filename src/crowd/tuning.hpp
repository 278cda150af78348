#pragma once

/// How agents avoid each other. Lengths are in radii or seconds of travel, so that they suit any scale.
namespace wits::detail::tuning {

inline constexpr float glance_seconds = 0.11F;   ///< at most, between looks at the others
inline constexpr float round_seconds = 0.27F;    ///< at most, between rounds of turns
inline constexpr float look_seconds = 0.8F;      ///< of travel at top speed, within which others are noticed
inline constexpr float most_look_radii = 12;     ///< bounds that, and so the cost of a fast agent
inline constexpr float most_noticed = 12;        ///< with more than this in sight, it looks less far
inline constexpr float warning_seconds = 0.85F;  ///< before a collision, at which a sidestep begins
inline constexpr float berth = 1.2F;             ///< the distance to pass at, over that of touching
inline constexpr float sidestep = 1.75F;
inline constexpr float side_bias = 0.13F;        ///< how strongly two that meet head on prefer one side
inline constexpr float headway_seconds = 0.19F;  ///< the gap to one ahead, over the speed of closing it
inline constexpr float braking = 0.73F;
inline constexpr float veer = 0.3F;           ///< to one side, for each that is coming the other way
inline constexpr float jam_veer = 0.26F;      ///< the same for each that hems in one that is hindered
inline constexpr float most_veer = 1;         ///< as a share of the speed
inline constexpr float right_of_way = 0.45F;  ///< in standing, between two that meet head on
inline constexpr float deference = 0.49F;     ///< how far one that gives way heeds the other's wish
inline constexpr float habit = 0.19F;         ///< how far one's own velocity counts beside one's wish
/// The share of its speed below which one asks others to hang back.
inline constexpr float hindered_pace = 0.25F;
inline constexpr float first_demand = 0.08F;  ///< how firmly it asks at first, out of 1
inline constexpr float demand_growth = 1.5F;  ///< for each second that it counts as stalled
inline constexpr float hanging_back = 1.2F;   ///< the share of their speed that they then give up
inline constexpr float yield_veer = 0.31F;    ///< the share that they move aside at
inline constexpr float yield_fade = 0.06F;    ///< for each agent that passes the request on
inline constexpr float yield_seconds = 2;     ///< over which it is forgotten
inline constexpr float idle_standing = -0.2F;
inline constexpr float aside_standing = 0.2F;  ///< of one that is making way
/// For each metre that others have carried one back, so that no stream sweeps it far off its way.
inline constexpr float swept_standing = 0.04F;
inline constexpr float most_swept_standing = 0.25F;
inline constexpr float backing_pace = 0.25F;   ///< the share of its speed at which one backs off
inline constexpr float easing_seconds = 0.1F;  ///< over which a swerve builds up and fades
inline constexpr float cut_radii = 8;          ///< from a corner, within which the next may be made for

/// Of two that meet head on, the one with more favour has the right of way. Those who go the same way pool
/// theirs, so that a whole stream yields or none of it does. Having more than those who oppose one earns 1,
/// so any small lead grows, whichever way the streams go.
inline constexpr float favour_seconds = 5;  ///< over which it is earned
inline constexpr float pace_favour = 1.6F;  ///< for going at full speed
inline constexpr float lot_favour = 0.11F;  ///< the most that an agent has by chance
/// The seconds of `Progress::stalled` after which waiting earns it too.
inline constexpr float patient_stall = 2.5F;

}  // namespace wits::detail::tuning

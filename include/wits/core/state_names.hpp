#pragma once

#include <string_view>

/// The states of the kits, and the activities of the crowd, as `state`, `set_state` and `activity` have them.
namespace wits::state_names {

// Guards, and soldiers too but for `chase`, `attack` and `obey`.
inline constexpr std::string_view obey = "obey";
inline constexpr std::string_view patrol = "patrol";
inline constexpr std::string_view chase = "chase";
inline constexpr std::string_view attack = "attack";
inline constexpr std::string_view search = "search";
inline constexpr std::string_view flee = "flee";
inline constexpr std::string_view dead = "dead";

// Soldiers.
inline constexpr std::string_view idle = "idle";
inline constexpr std::string_view camp = "camp";
inline constexpr std::string_view sleep = "sleep";
inline constexpr std::string_view alert = "alert";
inline constexpr std::string_view combat = "combat";
inline constexpr std::string_view combat_transition = "combat_transition";
inline constexpr std::string_view take_cover = "take_cover";
inline constexpr std::string_view retreat = "retreat";
inline constexpr std::string_view grenade = "grenade";
inline constexpr std::string_view evade_grenade = "evade_grenade";
inline constexpr std::string_view wounded = "wounded";
inline constexpr std::string_view kill_wounded = "kill_wounded";

// Monsters.
inline constexpr std::string_view charge = "charge";
inline constexpr std::string_view stalk = "stalk";
inline constexpr std::string_view leap = "leap";
inline constexpr std::string_view psi_attack = "psi_attack";

// The crowd's agents, which may also be `idle`.
inline constexpr std::string_view planning = "planning";
inline constexpr std::string_view moving = "moving";
inline constexpr std::string_view link = "link";
inline constexpr std::string_view arrived = "arrived";
inline constexpr std::string_view unreachable = "unreachable";
inline constexpr std::string_view paused = "paused";

}  // namespace wits::state_names

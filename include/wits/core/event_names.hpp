#pragma once

#include <string_view>

/// The `name` of each event that wits raises. A slip in one of these does not compile, where one in a string
/// never matches.
namespace wits::event_names {

// Senses.
inline constexpr std::string_view spotted = "spotted";
inline constexpr std::string_view lost = "lost";
inline constexpr std::string_view heard = "heard";

// Maps and crowds.
inline constexpr std::string_view baked = "baked";
inline constexpr std::string_view obstacle_moved = "obstacle_moved";
inline constexpr std::string_view arrived = "arrived";
inline constexpr std::string_view unreachable = "unreachable";
inline constexpr std::string_view replanned = "replanned";
inline constexpr std::string_view link_started = "link_started";
inline constexpr std::string_view link_finished = "link_finished";
inline constexpr std::string_view style_changed = "style_changed";

// Mistakes in a definition or a callback.
inline constexpr std::string_view bad_force = "bad_force";
inline constexpr std::string_view state_runaway = "state-runaway";
inline constexpr std::string_view unknown_input = "unknown_input";

// Places, orders and squads.
inline constexpr std::string_view place_locked = "place_locked";
inline constexpr std::string_view place_denied = "place_denied";
inline constexpr std::string_view place_lapsed = "place_lapsed";
inline constexpr std::string_view order_given = "order_given";
inline constexpr std::string_view order_done = "order_done";
inline constexpr std::string_view order_failed = "order_failed";
inline constexpr std::string_view order_cancelled = "order_cancelled";
inline constexpr std::string_view squad_command = "squad_command";
inline constexpr std::string_view squad_leader = "squad_leader";
inline constexpr std::string_view pack_alert = "pack_alert";

// Characters, guards and actions.
inline constexpr std::string_view died = "died";
inline constexpr std::string_view zone_entered = "zone_entered";
inline constexpr std::string_view zone_left = "zone_left";
inline constexpr std::string_view state_changed = "state_changed";
inline constexpr std::string_view attack = "attack";
inline constexpr std::string_view gave_up = "gave_up";

// Creatures.
inline constexpr std::string_view scared = "scared";
inline constexpr std::string_view calmed = "calmed";
inline constexpr std::string_view action_changed = "action_changed";

// Soldiers.
inline constexpr std::string_view shot = "shot";
inline constexpr std::string_view reloading = "reloading";
inline constexpr std::string_view melee_hit = "melee_hit";
inline constexpr std::string_view grenade_thrown = "grenade_thrown";
inline constexpr std::string_view healed = "healed";
inline constexpr std::string_view body_found = "body_found";
inline constexpr std::string_view ate = "ate";
inline constexpr std::string_view helped = "helped";
inline constexpr std::string_view searching = "searching";
inline constexpr std::string_view stood_down = "stood_down";
inline constexpr std::string_view psi_started = "psi_started";
inline constexpr std::string_view opacity = "opacity";
inline constexpr std::string_view morale = "morale";
inline constexpr std::string_view voice = "voice";
inline constexpr std::string_view animation = "animation";

// A scenario's referee, fighters, travellers and villagers.
inline constexpr std::string_view hurt = "hurt";
inline constexpr std::string_view exploded = "exploded";
inline constexpr std::string_view hit = "hit";
inline constexpr std::string_view ambush = "ambush";
inline constexpr std::string_view charge = "charge";
inline constexpr std::string_view summon = "summon";
inline constexpr std::string_view spawned = "spawned";
inline constexpr std::string_view phase_changed = "phase_changed";
inline constexpr std::string_view encounter = "encounter";
inline constexpr std::string_view encounter_ended = "encounter_ended";
inline constexpr std::string_view slot_changed = "slot_changed";
inline constexpr std::string_view activity = "activity";
inline constexpr std::string_view transferred = "transferred";
inline constexpr std::string_view unscheduled = "unscheduled";

// Replication.
inline constexpr std::string_view agent_joined = "agent_joined";
inline constexpr std::string_view agent_left = "agent_left";
inline constexpr std::string_view peer_left = "peer_left";
inline constexpr std::string_view authority_changed = "authority_changed";
inline constexpr std::string_view command_refused = "command_refused";
inline constexpr std::string_view style_missing = "style_missing";

}  // namespace wits::event_names

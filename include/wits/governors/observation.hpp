#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <wits/core/archive.hpp>

namespace wits {

/// The governed character.
struct GovernorActor {
  Vec3 position{};  ///< metres
  double hp = 1;
  double max_hp = 1;               ///< 0 or more; at 0 its health counts as 0
  double resource = 0;             ///< mana, stamina or the like
  bool heal_available = false;     ///< it carries something to heal with
  bool guarding = false;           ///< its guard is up
  bool movement_available = true;  ///< false while it is rooted, stunned or mid-action
  Vector<Name> abilities{};        ///< what it has learned, such as "knight-rush"
  /// The policy's actions that the game would accept now, such as "knight_strike". No list means all.
  std::optional<Vector<Name>> ready_actions{};
  bool regenerates = false;  ///< its health comes back by itself, so there is a point in getting away

  [[nodiscard]] bool has_ability(const Name& ability) const {
    return std::find(abilities.begin(), abilities.end(), ability) != abilities.end();
  }
  [[nodiscard]] bool is_ready(const Name& action) const {
    return !ready_actions ||
           std::find(ready_actions->begin(), ready_actions->end(), action) != ready_actions->end();
  }

  void fields(Archive& archive) {
    archive.field("position", position, limits::coordinate);
    archive.field("hp", hp);
    archive.field("max_hp", max_hp, Limits::at_least(0));
    archive.field("resource", resource);
    archive.field("heal_available", heal_available);
    archive.field("guarding", guarding);
    archive.field("movement_available", movement_available);
    archive.field("abilities", abilities);
    archive.field("ready_actions", ready_actions);
    archive.field("regenerates", regenerates, limits::any.optional());
  }
};

struct GovernorEnemy {
  Name id{};
  Vec3 position{};  ///< metres
  double hp = 1;    ///< dead, and ignored, at 0 or below
  double max_hp = 1;
  bool telegraphing = false;  ///< it is winding up an attack
  bool line_of_sight = true;
  /// The enemies around it, itself included. Left out, it is the number living within `group_radius` of it.
  std::optional<std::uint32_t> cluster_size{};

  void fields(Archive& archive) {
    archive.field("id", id, limits::name.required());
    archive.field("position", position, limits::coordinate);
    archive.field("hp", hp);
    archive.field("max_hp", max_hp);
    archive.field("telegraphing", telegraphing);
    archive.field("line_of_sight", line_of_sight);
    archive.field("cluster_size", cluster_size);
  }
};

/// A place to go to and, perhaps, something to do there.
struct GovernorObjective {
  Vec3 position{};                 ///< metres
  Name action{};                   ///< the game's action; without one, the actor stops on arrival
  Value payload{};                 ///< sent as it is; left out, it is `{"targetId": id}`
  std::optional<float> radius{};   ///< metres within which it can be used; left out, `interaction_radius`
  std::optional<Vec3> waypoint{};  ///< the next point on the game's path there; left out, go straight
  bool ready = true;               ///< whether the game would accept the action now
  Name id{};  ///< the game's name for it; with neither this nor a payload, the action has none

  void fields(Archive& archive) {
    archive.field("position", position, limits::coordinate);
    archive.field("action", action);
    archive.field("payload", payload);
    archive.field("radius", radius, limits::distance);
    archive.field("waypoint", waypoint, limits::coordinate);
    archive.field("ready", ready);
    archive.field("id", id, limits::any.optional());
  }
};

/// All that a governor knows when it decides.
struct GovernorObservation {
  GovernorActor actor{};
  Vector<GovernorEnemy> enemies{};
  std::optional<GovernorObjective> recovery{};      ///< a healer or cache, for when health is low
  std::optional<GovernorObjective> interactable{};  ///< used in passing, never walked to; needs an action
  std::optional<GovernorObjective> objective{};
  Vector<Vec3> exploration_targets{};  ///< the first is used

  void fields(Archive& archive) {
    archive.field("actor", actor);
    archive.field("enemies", enemies);
    archive.field("recovery", recovery);
    archive.field("interactable", interactable);
    archive.field("objective", objective);
    archive.field("exploration_targets", exploration_targets, limits::coordinate);
    archive.require(!interactable || !interactable->action.empty(), "interactable", "needs an action");
  }
};

namespace detail {

Result<void> validate_observation(const GovernorObservation& seen);

inline bool is_sound(const std::optional<GovernorObjective>& place) {
  if (!place) return true;
  const float radius = place->radius.value_or(0);
  return is_in_world(place->position) && is_in_world(place->waypoint.value_or(Vec3{})) &&
         math::is_finite(radius) && radius >= 0 && radius <= world_extent;
}

/// Checks what a decision relies on, and walks the field list only to word a refusal, since that walk costs
/// more than the decision. Text and payloads merely pass through, and `CommandAdapter` checks those.
inline Result<void> check_observation(const GovernorObservation& seen) {
  const auto is_sound_body = [](const auto& body) {
    return is_in_world(body.position) && math::is_finite(body.hp) && math::is_finite(body.max_hp);
  };
  const auto is_sound_enemy = [&](const GovernorEnemy& enemy) {
    return is_sound_body(enemy) && !enemy.id.empty();
  };
  const bool sound =
      is_sound_body(seen.actor) && seen.actor.max_hp >= 0 && math::is_finite(seen.actor.resource) &&
      std::all_of(seen.enemies.begin(), seen.enemies.end(), is_sound_enemy) && is_sound(seen.recovery) &&
      is_sound(seen.interactable) && is_sound(seen.objective) &&
      (!seen.interactable || !seen.interactable->action.empty()) &&
      std::all_of(seen.exploration_targets.begin(), seen.exploration_targets.end(), is_in_world);
  return sound ? Result<void>{} : validate_observation(seen);
}

}  // namespace detail

}  // namespace wits

#pragma once

#include <optional>
#include <utility>
#include <wits/core/function.hpp>
#include <wits/core/intent.hpp>
#include <wits/governors/observation.hpp>

namespace wits {

/// The game's action that stands for one of a policy's.
struct ActionBinding {
  Name action{};
  Value payload{};  ///< an object, or null

  void fields(Archive& archive) {
    archive.field("action", action, limits::name.required());
    archive.field("payload", payload);
    archive.require(payload.is_null() || payload.is_object(), "payload", "must be an object or null");
  }
};

/// Something that a class can do.
struct ClassAction {
  Name name{};              ///< what rules, bindings and `ready_actions` call it
  ActionBinding binding{};  ///< used unless the game binds another
  bool aimed = true;        ///< whether the enemy's id goes into the payload, as `targetId`

  void fields(Archive& archive) {
    archive.field("name", name, limits::name);
    archive.field("binding", binding);
    archive.field("aimed", aimed);
  }
};

/// What a rule looks at.
struct CombatSituation {
  const GovernorObservation& observation;
  const GovernorActor& actor;
  /// The nearest living enemy, or the threat if the rule has a `threat_radius`. Null only for a defence
  /// rule with no `threat_radius`, when no enemy lives.
  const GovernorEnemy* enemy = nullptr;
  float distance = math::infinity;  ///< metres to that enemy, on the ground
  bool group = false;               ///< whether its cluster has at least `group_size` members
};

/// One line of a policy. It applies when each of its conditions holds, and then gives either its `action`
/// or its `intent`.
struct ClassRule {
  Name name{};                                        ///< for explanations
  Function<bool(const CombatSituation&)> when{};      ///< empty means always
  std::optional<float> threat_radius{};               ///< metres within which an enemy must be telegraphing
  Name ability{};                                     ///< one that the actor must have
  Name action{};                                      ///< one of the policy's, which must be ready
  Function<Intent(const CombatSituation&)> intent{};  ///< a move or a wait

  void fields(Archive& archive) {
    archive.field("name", name, limits::name);
    archive.field("threat_radius", threat_radius, limits::distance);
    archive.field("ability", ability);
    archive.field("action", action);
    archive.require(action.empty() == static_cast<bool>(intent), {},
                    "needs an action or an intent, and not both");
  }
};

/// How one class fights. In each list, the first rule that applies wins.
struct ClassPolicy {
  Name name{};
  Vector<ClassAction> actions{};  ///< every class also has "heal", unless it lists its own
  Vector<ClassRule> defense{};    ///< tried before all else but a heal, whatever the goal
  Vector<ClassRule> combat{};

  void fields(Archive& archive) {
    archive.field("name", name, limits::name);
    archive.field("actions", actions);
    archive.field("defense", defense);
    archive.field("combat", combat);
  }
};

/// For a rule's `intent`. With no enemy, these two wait.
inline Function<Intent(const CombatSituation&)> approach_enemy(std::optional<double> speed = {}) {
  return [speed](const CombatSituation& now) {
    return now.enemy != nullptr ? Intent::move_to(now.enemy->position, speed) : Intent::wait("no-enemy");
  };
}

inline Function<Intent(const CombatSituation&)> retreat_from_enemy(std::optional<double> speed = {}) {
  return [speed](const CombatSituation& now) {
    return now.enemy != nullptr ? Intent::move_away(now.enemy->position, speed) : Intent::wait("no-enemy");
  };
}

inline Function<Intent(const CombatSituation&)> wait_because(Name reason) {
  return [reason = std::move(reason)](const CombatSituation&) { return Intent::wait(reason); };
}

}  // namespace wits

#pragma once

#include <optional>
#include <wits/core/blackboard.hpp>
#include <wits/core/task_context.hpp>

namespace wits {

/// All that a combat brain knows of a fight. Give one to `TaskContext::with`, or to an agent's `decide`.
struct CombatObservation {
  Vec3 position{};               ///< metres, within ±10⁹
  std::optional<Vec3> target{};  ///< metres; empty if it has nobody to fight
  Name target_id{};              ///< the game's name for the target, for the payload of an attack
  double health = 1;             ///< the share that is left, 0 to 1
  bool target_visible = true;
  bool alerted = false;  ///< engages a target that is unseen or far away, and springs an ambush
  bool attack_ready = true;
  bool charge_ready = true;
  bool ranged_ready = true;  ///< a boss's barrage
  bool summon_ready = true;

  void fields(Archive& archive) {
    archive.field("position", position, limits::coordinate);
    archive.field("target", target, limits::coordinate);
    archive.field("target_id", target_id);
    archive.field("health", health, limits::fraction);
    archive.field("target_visible", target_visible);
    archive.field("alerted", alerted);
    archive.field("attack_ready", attack_ready);
    archive.field("charge_ready", charge_ready);
    archive.field("ranged_ready", ranged_ready);
    archive.field("summon_ready", summon_ready);
  }
};

/// These two tell a brain in a `BrainRegistry` of its fight, through its blackboard. Empty takes the
/// target away, and health is 0 to 1.
Result<void> set_target_position(Blackboard& blackboard, std::optional<Vec3> target);
Result<void> set_health(Blackboard& blackboard, double health);

/// The observation given to `with`; failing that, one made of the agent's body and blackboard.
CombatObservation observe_combat(const TaskContext& context);

}  // namespace wits

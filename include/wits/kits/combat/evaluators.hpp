#pragma once

#include <wits/goals/think.hpp>
#include <wits/kits/combat/combat_observation.hpp>

/// Evaluators for a `Think`, which score what `observe_combat` gives. They have no goal until the game
/// sets one. Distances are in three dimensions, and with no target those that need one score 0. A level or
/// threshold out of range asserts.
namespace wits {

/// "chase": 0.1 under 2 m, 0.7 under 15 m, and 0.3 beyond.
GoalEvaluator chase_evaluator(double bias = 1);
/// "melee_attack": 0.9 under 2 m, and 0 beyond.
GoalEvaluator melee_attack_evaluator(double bias = 1);
/// "keep_distance": 0.8 under 6 m, 0.5 up to 15 m, and 0.3 beyond.
GoalEvaluator keep_distance_evaluator(double bias = 1);
/// "wander": always 0.2.
GoalEvaluator wander_evaluator(double bias = 1);
/// "flee": 0.95 under a fifth of its health, 0.5 under two fifths, and 0 above.
GoalEvaluator flee_evaluator(double bias = 1);

/// Reads a share of health, 0 to 1, from the game's own data.
using HealthGetter = Function<double(const TaskContext&)>;

struct AggressionOptions {
  double level = 0.7;                               ///< its score, 0 to 1
  double bias = 1;                                  ///< as in `GoalEvaluator`
  Function<bool(const TaskContext&)> has_target{};  ///< empty reads the observation
};
/// "aggression": `level` while there is a target.
GoalEvaluator aggression_evaluator(AggressionOptions options = {});

struct SurvivalOptions {
  double threshold = 0.3;  ///< a share of health, 0 to 1
  double bias = 1;         ///< as in `GoalEvaluator`
  HealthGetter health{};   ///< empty reads the observation
};
/// "survival": 1 - health at or under the threshold, and 0 above.
GoalEvaluator survival_evaluator(SurvivalOptions options = {});
/// "boss_phase": the same, for a phase that begins at `threshold`. Rename each to have several in one brain.
GoalEvaluator boss_phase_evaluator(double threshold, double bias = 1, HealthGetter health = {});

}  // namespace wits

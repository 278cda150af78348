#pragma once

#include <optional>
#include <utility>
#include <wits/kits/combat/presets.hpp>

namespace wits {
namespace detail {

inline BlackboardKey<Vec3> target_position_key() { return {"target_position"}; }
inline BlackboardKey<double> health_key() { return {"health", 1}; }

inline GoalEvaluator scored_by_distance(Name name, double bias, double (*score)(float metres)) {
  const auto desirability = [score](const TaskContext& context) {
    const CombatObservation seen = observe_combat(context);
    return seen.target ? score(distance(seen.position, *seen.target)) : 0.0;
  };
  return {.name = std::move(name), .desirability = desirability, .bias = bias};
}

inline GoalEvaluator scored_by_wounds(Name name, SurvivalOptions options) {
  validate("threshold", options.threshold, limits::fraction).value();
  const double bias = options.bias;
  auto desirability = [given = std::move(options)](const TaskContext& context) {
    const double health = given.health ? given.health(context) : observe_combat(context).health;
    return health <= given.threshold ? 1 - health : 0.0;
  };
  return {.name = std::move(name), .desirability = std::move(desirability), .bias = bias};
}

inline Vector<GoalEvaluator> preset_evaluators(AIType type) {
  switch (type) {
    case AIType::melee:
      return {chase_evaluator(0.7), melee_attack_evaluator(), wander_evaluator(0.2), flee_evaluator(0.5)};
    case AIType::ranged:
      return {keep_distance_evaluator(0.8), wander_evaluator(0.2), flee_evaluator(0.6)};
    case AIType::pack:
      return {chase_evaluator(0.9), melee_attack_evaluator(), wander_evaluator(0.1)};
    case AIType::ambush:
      return {wander_evaluator(0.6), melee_attack_evaluator()};
    case AIType::boss:
      return {chase_evaluator(0.5), melee_attack_evaluator()};
    case AIType::passive:
      break;
  }
  return {wander_evaluator()};
}

}  // namespace detail

WITS_IMPL Result<void> set_target_position(Blackboard& blackboard, std::optional<Vec3> target) {
  WITS_TRY(validate("target", target, limits::coordinate));
  if (target) return blackboard.set(detail::target_position_key(), *target);
  blackboard.erase(detail::target_position_key().name);
  return {};
}

WITS_IMPL Result<void> set_health(Blackboard& blackboard, double health) {
  WITS_TRY(validate("health", health, limits::fraction));
  return blackboard.set(detail::health_key(), health);
}

WITS_IMPL CombatObservation observe_combat(const TaskContext& context) {
  if (const auto* given = context.find<CombatObservation>()) return *given;
  CombatObservation seen;
  if (const auto* blackboard = context.find<Blackboard>()) {
    seen.target = blackboard->find(detail::target_position_key());
    seen.health = math::clamp(blackboard->get(detail::health_key()), 0.0, 1.0);
  }
  if (seen.target) seen.position = context.body().position;
  return seen;
}

WITS_IMPL GoalEvaluator chase_evaluator(double bias) {
  return detail::scored_by_distance("chase", bias, [](float gap) {
    return gap < 2 ? 0.1 : gap < 15 ? 0.7 : 0.3;
  });
}

WITS_IMPL GoalEvaluator melee_attack_evaluator(double bias) {
  return detail::scored_by_distance("melee_attack", bias, [](float gap) { return gap < 2 ? 0.9 : 0.0; });
}

WITS_IMPL GoalEvaluator keep_distance_evaluator(double bias) {
  return detail::scored_by_distance("keep_distance", bias, [](float gap) {
    return gap < 6 ? 0.8 : gap > 15 ? 0.3 : 0.5;
  });
}

WITS_IMPL GoalEvaluator wander_evaluator(double bias) {
  return {.name = "wander", .desirability = [](const TaskContext&) { return 0.2; }, .bias = bias};
}

WITS_IMPL GoalEvaluator flee_evaluator(double bias) {
  const auto desirability = [](const TaskContext& context) {
    const double health = observe_combat(context).health;
    return health < 0.2 ? 0.95 : health < 0.4 ? 0.5 : 0.0;
  };
  return {.name = "flee", .desirability = desirability, .bias = bias};
}

WITS_IMPL GoalEvaluator aggression_evaluator(AggressionOptions options) {
  validate("level", options.level, limits::fraction).value();
  const double bias = options.bias;
  auto desirability = [given = std::move(options)](const TaskContext& context) {
    const bool has_target =
        given.has_target ? given.has_target(context) : observe_combat(context).target.has_value();
    return has_target ? given.level : 0.0;
  };
  return {.name = "aggression", .desirability = std::move(desirability), .bias = bias};
}

WITS_IMPL GoalEvaluator survival_evaluator(SurvivalOptions options) {
  return detail::scored_by_wounds("survival", std::move(options));
}

WITS_IMPL GoalEvaluator boss_phase_evaluator(double threshold, double bias, HealthGetter health) {
  return detail::scored_by_wounds("boss_phase", {threshold, bias, std::move(health)});
}

WITS_IMPL ThinkOptions preset_options(AIType type) {
  return {.evaluators = detail::preset_evaluators(type), .interval = 0};
}

WITS_IMPL Result<Task> create_brain_for_type(AIType type, Vector<BossPhase> boss_phases) {
  WITS_TRY(validate("type", type));
  if (type != AIType::boss || boss_phases.empty()) return Task(*Think::create(preset_options(type)));
  const Result<BossBrain> boss = BossBrain::create({.phases = std::move(boss_phases)});
  WITS_TRY(boss);
  return Task(*boss);
}

}  // namespace wits

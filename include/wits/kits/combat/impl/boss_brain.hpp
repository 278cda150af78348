#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <wits/core/detail/name_book.hpp>
#include <wits/kits/combat/boss_brain.hpp>

namespace wits {
namespace detail {

inline constexpr auto boss_behavior_names = enum_names(BossBehavior{});

/// By behaviour, and then by phase. Later phases repeat the last.
inline constexpr std::array<std::array<double, 3>, 5> boss_phase_factors{
    {{1, 0.4, 0.1}, {0.3, 0.7, 0.9}, {0.1, 0.8, 0.5}, {0.6, 0.5, 0.3}, {0, 0.2, 1}}};

inline double enrage_base(double health) {
  return health < 0.15 ? 0.95 : health < 0.25 ? 0.7 : health < 0.4 ? 0.3 : 0;
}

inline double band_score(float gap, Vec2 inner, double inside, Vec2 outer, double around) {
  if (gap >= inner.x && gap <= inner.y) return inside;
  return gap >= outer.x && gap <= outer.y ? around : 0.1;
}

inline double boss_base_score(BossBehavior behavior, const CombatObservation& seen) {
  if (behavior == BossBehavior::enrage) return enrage_base(seen.health);
  if (!seen.target) return 0;
  const float gap = distance(seen.position, *seen.target);
  if (behavior == BossBehavior::circle_strafe) return band_score(gap, {5, 10}, 0.7, {3, 12}, 0.4);
  if (behavior == BossBehavior::ranged_barrage) return band_score(gap, {8, 14}, 0.8, {5, 16}, 0.5);
  if (behavior == BossBehavior::aggressive_chase) return gap <= 2 ? 0.3 : gap < 15 ? 0.6 : 0.2;
  return gap < 4 ? 0.7 : gap < 8 ? 0.4 : 0.1;
}

inline GoalEvaluator boss_evaluator(BossBehavior behavior, double bias) {
  const auto index = static_cast<std::size_t>(behavior);
  const auto desirability = [behavior, index](const TaskContext& context) {
    const std::uint32_t phase = math::smaller(context.get<BossBrain>().phase(), 2U);
    return boss_base_score(behavior, context.get<CombatObservation>()) * boss_phase_factors[index][phase];
  };
  return {.name = boss_behavior_names[index], .desirability = desirability, .bias = bias};
}

inline Vector<GoalEvaluator> boss_evaluators(const Vector<BossPhase>& phases) {
  const auto count_in = [](const BossPhase& phase, const Name& type) {
    return std::ranges::count(phase.attacks, type, &BossAttack::type);
  };
  const auto has = [&](const Name& type) {
    return std::ranges::any_of(phases, [&](const BossPhase& phase) { return count_in(phase, type) > 0; });
  };
  const auto melee = count_in(phases.front(), "melee");
  const bool is_brawler = 2 * melee >= std::ssize(phases.front().attacks);
  Vector<GoalEvaluator> evaluators{boss_evaluator(BossBehavior::circle_strafe, 0.7),
                                   boss_evaluator(BossBehavior::aggressive_chase, is_brawler ? 0.9 : 0.6)};
  if (has("summon")) evaluators.push_back(boss_evaluator(BossBehavior::retreat_and_summon, 0.8));
  if (has("ranged")) evaluators.push_back(boss_evaluator(BossBehavior::ranged_barrage, 0.7));
  evaluators.push_back(boss_evaluator(BossBehavior::enrage, 1));
  return evaluators;
}

inline Result<void> check_attack_types(const BossBrainOptions& options) {
  const Value phases = to_value(options.phases);
  NameList names;
  names.define(NameKind::attack, BossAttack::shaping_types);
  names.declare(options.names);
  Trail(&phases, {}, "phases").each("*/attacks/*/type", [&](const Trail& at) {
    names.note(at, NameKind::attack);
  });
  return NameBook().admit(names, {});
}

}  // namespace detail

WITS_IMPL void BossBrainOptions::fields(Archive& archive) {
  archive.field("phases", phases, limits::any.required().at_most_count(64));
  archive.require(!phases.empty(), "phases", "must not be empty");
  const auto rise = std::ranges::adjacent_find(phases, [](const BossPhase& a, const BossPhase& b) {
    return a.health_threshold <= b.health_threshold;
  });
  if (rise != phases.end()) {
    archive.refuse(ErrorCode::invalid_value, "phases",
                   detail::concat("the health_threshold of element ", rise - phases.begin() + 1,
                                  " must be under the one before it"));
  }
  archive.field("interval", interval, limits::duration.or_infinite());
}

WITS_IMPL Result<BossBrain> BossBrain::create(BossBrainOptions options) {
  WITS_TRY(validate(options));
  WITS_TRY(detail::check_attack_types(options));
  Vector<GoalEvaluator> evaluators = detail::boss_evaluators(options.phases);
  for (const auto& [name, goal] : options.goals) {
    const std::uint32_t index = detail::index_by_name(evaluators, name);
    if (index == detail::no_index)
      return Error(ErrorCode::unknown_name, "goals", detail::unknown_among(evaluators, name, "behaviour"));
    if (evaluators[index].goal)
      return Error(ErrorCode::duplicate, "goals", detail::quote(name) + " is given twice");
    evaluators[index].goal = goal;
  }
  const Result<Think> think =
      Think::create({.evaluators = std::move(evaluators), .interval = options.interval});
  WITS_TRY(think);
  const std::uint64_t hash = hash_of(options);
  return BossBrain(share(Definition{std::move(options), hash}), *think);
}

WITS_IMPL Status BossBrain::update(const TaskContext& context) {
  CombatObservation seen = observe_combat(context);
  const TaskContext observed = context.with(seen);
  const TaskContext inner = observed.with(*this);
  const Vector<BossPhase>& phases = options().phases;
  const std::uint32_t before = phase_;
  while (phase_ + 1 < phases.size() && seen.health <= phases[phase_ + 1].health_threshold) ++phase_;
  if (phase_ != before) {
    think_.rethink();
    for (const BossPhaseCallback& callback : options().on_phase_change) {
      if (callback) callback(inner, before, phase_);
    }
  }
  return think_.update(inner);
}

WITS_IMPL std::optional<BossBehavior> BossBrain::active_behavior() const {
  const Name choice = think_.choice();
  if (think_.score(choice).value_or(0) <= 0) return std::nullopt;
  return static_cast<BossBehavior>(std::ranges::find(detail::boss_behavior_names, choice.view()) -
                                   detail::boss_behavior_names.begin());
}

WITS_IMPL void BossBrain::fields(Archive& archive) {
  const auto last = static_cast<std::uint32_t>(options().phases.size() - 1);
  const bool patched = archive.definition("definition", definition_->hash);
  archive.field("phase", phase_, patched ? limits::any : Limits::between(0, last));
  if (archive.is_loading()) phase_ = math::smaller(phase_, last);
  archive.field("think", think_);
}

WITS_IMPL Value BossBrain::explain() const {
  const bool is_last = phase_ + 1 == options().phases.size();
  return Value::object(
      {{"phase", phase_},
       {"next_phase_at", is_last ? Value{} : Value(options().phases[phase_ + 1].health_threshold)},
       {"behavior", to_value(active_behavior())},
       {"think", think_.explain()}});
}

}  // namespace wits

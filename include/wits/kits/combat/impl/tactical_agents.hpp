#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/kits/combat/boss_tactical_agent.hpp>

namespace wits {
namespace detail {

inline constexpr auto tactical_behavior_names = enum_names(TacticalBehavior{});
/// The share of its preferred range inside which one that shoots backs away.
inline constexpr float too_close_share = 0.7F;

inline std::optional<float> gap_to_target(const CombatObservation& seen) {
  if (!seen.target) return std::nullopt;
  return ground_distance(seen.position, *seen.target);
}

/// One observation, in the terms of one agent's options.
struct TacticalSituation {
  const TacticalCombatOptions& options;
  const CombatObservation& seen;
  bool sprung = false;
  float gap = gap_to_target(seen).value_or(math::infinity);

  [[nodiscard]] bool is_engaged() const {
    return seen.target && (seen.alerted || (seen.target_visible && gap <= options.detection_range));
  }

  [[nodiscard]] bool springs() const {
    const float range =
        options.ambush_range.value_or(math::larger(options.detection_range / 2, options.attack_range));
    return options.tactic == CombatTactic::ambush && is_engaged() && (sprung || seen.alerted || gap <= range);
  }

  [[nodiscard]] bool allows(TacticalBehavior behavior) const {
    const float preferred = options.preferred_range.value_or(options.attack_range);
    switch (behavior) {
      case TacticalBehavior::flee:
        return seen.target && options.retreat_health > 0 && seen.health <= options.retreat_health;
      case TacticalBehavior::lurk:
        return options.tactic == CombatTactic::ambush && !sprung;
      case TacticalBehavior::dormant:
        return !is_engaged();
      case TacticalBehavior::charge:
        return options.tactic == CombatTactic::charge && seen.charge_ready && gap > options.attack_range &&
               gap <= preferred;
      case TacticalBehavior::retreat:
        return options.tactic == CombatTactic::ranged && gap < too_close_share * preferred;
      case TacticalBehavior::attack:
        return seen.attack_ready && gap <= options.attack_range;
      case TacticalBehavior::approach:
        return gap > options.attack_range;
      case TacticalBehavior::hold:
        break;
    }
    return true;
  }
};

/// Each behaviour that applies outscores all those after it.
inline Think tactical_think() {
  ThinkOptions options;
  for (std::size_t index = 0; index < tactical_behavior_names.size(); ++index) {
    const double rank = 1 - static_cast<double>(index) / tactical_behavior_names.size();
    const auto desirability = [index, rank](const TaskContext& context) {
      return context.get<TacticalSituation>().allows(static_cast<TacticalBehavior>(index)) ? rank : 0.0;
    };
    options.evaluators.push_back({.name = tactical_behavior_names[index], .desirability = desirability});
  }
  return *Think::create(std::move(options));
}

/// An eighth of a turn on from the present bearing, at the boss's own height.
inline Vec3 next_orbit_point(const CombatObservation& seen, const BossTacticalOptions& options) {
  Vec3 out = unit(on_ground(seen.position - *seen.target));
  if (length_squared(out) == 0) out = {1, 0, 0};
  const Vec3 along = Vec3{-out.z, 0, out.x} * static_cast<float>(options.orbit_sign);
  const Vec3 point = *seen.target + unit(out + along) * options.preferred_range;
  return {math::clamp(point.x, -world_extent, world_extent), seen.position.y,
          math::clamp(point.z, -world_extent, world_extent)};
}

}  // namespace detail

WITS_IMPL Intent detail::TargetedAction::make(const CombatIntentMaker& maker, std::string_view action,
                                              const CombatObservation& observation) {
  if (maker) return maker(observation);
  if (observation.target_id != target_id_) {
    target_id_ = observation.target_id;
    payload_ = target_id_.empty() ? Value{} : Value::object({{"targetId", target_id_}});
  }
  return Intent::action(action, payload_);
}

WITS_IMPL Result<TacticalCombatAgent> TacticalCombatAgent::create(TacticalCombatOptions options) {
  WITS_TRY(validate(options));
  WITS_TRY(validate("move_speed", options.move_speed, limits::speed));
  return TacticalCombatAgent(share(std::move(options)), detail::tactical_think());
}

WITS_IMPL Result<TacticalDecision> TacticalCombatAgent::decide(const CombatObservation& observation) {
  WITS_TRY(validate("observation", observation));
  seen_ = observation;
  detail::TacticalSituation situation{options(), seen_, sprung_};
  sprung_ = situation.springs();
  situation.sprung = sprung_;
  const TaskContext outer;
  think_.arbitrate(outer.with(situation));
  // Only a bias from an edited save can leave no winner, or one that does not apply.
  const std::uint32_t index = detail::index_by_name(think_.options().evaluators, think_.choice().view());
  const TacticalBehavior chosen =
      index != detail::no_index ? static_cast<TacticalBehavior>(index) : TacticalBehavior::hold;
  return TacticalDecision{chosen, intent_for(chosen), detail::gap_to_target(seen_)};
}

WITS_IMPL Intent TacticalCombatAgent::intent_for(TacticalBehavior behavior) {
  if (behavior == TacticalBehavior::lurk) return Intent::wait("ambush-wait");
  if (behavior == TacticalBehavior::dormant || !seen_.target) return Intent::wait("target-unseen");
  switch (behavior) {
    case TacticalBehavior::flee:
    case TacticalBehavior::retreat:
      return Intent::move_away(*seen_.target, options().move_speed);
    case TacticalBehavior::charge:
      return action_.make(options().charge_intent, "charge", seen_);
    case TacticalBehavior::attack:
      return action_.make(options().attack_intent, "attack", seen_);
    case TacticalBehavior::approach:
      return Intent::move_to(*seen_.target, options().move_speed);
    default:
      return Intent::wait("combat-hold");
  }
}

WITS_IMPL void TacticalCombatAgent::fields(Archive& archive) {
  archive.field("sprung", sprung_);
  archive.field("observation", seen_);
  archive.field("think", think_);
}

WITS_IMPL Value TacticalCombatAgent::explain() const {
  const detail::TacticalSituation situation{options(), seen_, sprung_};
  return Value::object({{"tactic", to_value(options().tactic)},
                        {"distance", seen_.target ? Value(situation.gap) : Value{}},
                        {"engaged", situation.is_engaged()},
                        {"sprung", sprung_},
                        {"observation", to_value(seen_)},
                        {"think", think_.explain()}});
}

WITS_IMPL Result<BossTacticalAgent> BossTacticalAgent::create(BossTacticalOptions options) {
  WITS_TRY(validate(options));
  WITS_TRY(validate("move_speed", options.move_speed, limits::speed));
  const Result<BossBrain> brain = BossBrain::create(options.brain);
  WITS_TRY(brain);
  return BossTacticalAgent(share(std::move(options)), *brain);
}

WITS_IMPL Result<BossDecision> BossTacticalAgent::decide(const CombatObservation& observation,
                                                         const TaskContext& context) {
  WITS_TRY(validate("observation", observation));
  seen_ = observation;
  brain_.update(context.with(seen_));
  const std::optional<BossBehavior> behavior = brain_.active_behavior();
  const std::optional<float> gap = detail::gap_to_target(seen_);
  if (!behavior || !gap) return BossDecision{{}, brain_.phase(), Intent::wait("target-unseen"), gap};
  return BossDecision{behavior, brain_.phase(), intent_for(*behavior), gap};
}

WITS_IMPL Intent BossTacticalAgent::intent_for(BossBehavior behavior) {
  const BossTacticalOptions& given = options();
  const Vec3 target = *seen_.target;
  const float gap = ground_distance(seen_.position, target);
  switch (behavior) {
    case BossBehavior::circle_strafe:
      return Intent::move_to(detail::next_orbit_point(seen_, given), given.move_speed);
    case BossBehavior::retreat_and_summon:
      return seen_.summon_ready && given.summon_intent ? given.summon_intent(seen_)
                                                       : Intent::move_away(target, given.move_speed);
    case BossBehavior::ranged_barrage:
      if (gap < detail::too_close_share * given.preferred_range)
        return Intent::move_away(target, given.move_speed);
      if (gap > given.ranged_range) return Intent::move_to(target, given.move_speed);
      return seen_.ranged_ready && given.ranged_intent ? given.ranged_intent(seen_)
                                                       : Intent::wait("boss-ranged-cooldown");
    case BossBehavior::aggressive_chase:
    case BossBehavior::enrage:
      break;
  }
  if (gap <= given.melee_range && seen_.attack_ready)
    return action_.make(given.melee_intent, "attack", seen_);
  return Intent::move_to(target, given.move_speed);
}

WITS_IMPL void BossTacticalAgent::fields(Archive& archive) {
  archive.field("observation", seen_);
  archive.field("brain", brain_);
}

WITS_IMPL Value BossTacticalAgent::explain() const {
  Value why = brain_.explain();
  why.append("observation", to_value(seen_));
  return why;
}

}  // namespace wits

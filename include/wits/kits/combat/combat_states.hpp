#pragma once

#include <string_view>
#include <wits/actions/hunting.hpp>
#include <wits/actions/obeying.hpp>
#include <wits/characters/detail/reach.hpp>
#include <wits/kits/combat/combatant.hpp>

/// The states of a combatant: shared actions, set up from its rules.
namespace wits {
namespace detail {

inline actions::Strike strike_of(const Combatant& self) {
  return {.range = self.rules.chase_range,
          .cooldown = self.rules.attack_cooldown,
          .damage = self.damage,
          .stands_at = self.rules.attack_range};
}

/// Whether its enemy is in view and in `attack_range`.
inline bool can_strike(const TaskContext& context, const Combatant& self) {
  return self.focus.in_view && self.focus.position &&
         reach_between(context.body().position, *self.focus.position) <= self.rules.attack_range;
}

}  // namespace detail

struct PatrolState : actions::Patrol {
  void start(const TaskContext& context) {
    const CombatRules& rules = context.get<Combatant>().rules;
    pace = rules.patrol_pace;
    radius = rules.patrol_radius;
    Patrol::start(context);
  }
};

/// Fails when there is nobody left to chase. The chart's arrows end it otherwise.
struct ChaseState : actions::Chase {
  void start(const TaskContext& context) {
    const auto& self = context.get<Combatant>();
    constexpr float least_slack = 2;  // metres
    reach = self.rules.attack_range;
    lose_range = self.has_senses ? math::infinity : self.rules.lose_range;
    slack = math::larger(self.rules.lose_range - self.rules.detection_range, least_slack);
  }
  Status update(const TaskContext& context) {
    const Focus& enemy = context.get<Character>().knows.enemy;
    if (!enemy.position) return Status::failed;
    if (!pursue(context, enemy)) (void)context.get<StateMachine>().fire("too_far", context);
    return Status::running;
  }
};

struct AttackState : actions::Strike {
  void start(const TaskContext& context) {
    static_cast<Strike&>(*this) = detail::strike_of(context.get<Combatant>());
  }
};

struct SearchState : actions::Investigate {
  static constexpr std::string_view kind = "search";

  void start(const TaskContext& context) {
    const CombatRules& rules = context.get<Combatant>().rules;
    seconds = rules.search_time;
    radius = rules.search_radius;
    search_pace = rules.patrol_pace;
    Investigate::start(context);
    // The game may ask for a search with nothing to go on.
    evidence_time = math::larger(evidence_time, 0.0);
  }
};

/// Succeeds beyond `safe_range`, and fails when there is nobody to flee from. It cowers while it is cornered.
struct FleeState : actions::FleeFrom {
  void start(const TaskContext& context) { safe_distance = context.get<Combatant>().rules.safe_range; }
  Status update(const TaskContext& context) {
    Focus& threat = context.get<Combatant>().focus;
    const Status status = FleeFrom::update(context.with(threat));
    return status == Status::failed && threat.position ? Status::running : status;
  }
};

struct ObeyState : actions::Obey {
  void start(const TaskContext& context) {
    const auto& self = context.get<Combatant>();
    strike = detail::strike_of(self);
    strike.range = self.rules.attack_range;
    safe_distance = self.rules.safe_range;
  }
};

/// The body is still and inactive until the state is left.
struct DeadState {
  static constexpr std::string_view kind = "dead";

  static void start(const TaskContext& context) {
    context.body().velocity = {};
    context.body().active = false;
  }
  static Status update(const TaskContext& /*context*/) { return Status::running; }
  static void stop(const TaskContext& context) { context.body().active = true; }
};

}  // namespace wits

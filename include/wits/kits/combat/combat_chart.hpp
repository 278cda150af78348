#pragma once

#include <wits/kits/combat/combat_states.hpp>

namespace wits {

/// The kit's machine, to copy and rewire. No arrow leads to "flee" or "dead": the game knows the health,
/// and either adds arrows or calls `CombatSystem::set_state`.
inline StateChart combat_chart() {
  const auto when = [](auto holds) -> StateChart::Condition {
    return [holds](const TaskContext& context) {
      const auto& self = context.get<Combatant>();
      return holds(self, self.distance_from(context.body()), context.now);
    };
  };
  const auto detected = when([](const Combatant& self, float distance, double) {
    return self.has_senses ? self.focus.in_view : distance <= self.rules.detection_range;
  });
  const auto suspicious = when([](const Combatant& self, float, double) {
    return self.has_senses && self.focus.position && self.sensed_at > self.gave_up_at;
  });
  const auto in_range = when([](const Combatant& self, float distance, double) {
    return self.focus.in_view && distance <= self.rules.attack_range;
  });
  const auto out_of_range = when([](const Combatant& self, float distance, double) {
    return !self.focus.in_view || distance > self.rules.chase_range;
  });
  const auto too_far = when([](const Combatant& self, float distance, double) {
    return !self.has_senses && distance > self.rules.lose_range;
  });
  // A moment behind a pillar does not end a chase.
  const auto out_of_sight = when([](const Combatant& self, float, double now) {
    constexpr double grace_seconds = 0.75;
    return self.has_senses && self.focus.position && !self.focus.in_view &&
           time_reached(now, self.seen_at + grace_seconds);
  });

  StateChart chart("combat");
  chart.state(state_names::patrol, PatrolState{})
      .state(state_names::chase, ChaseState{})
      .state(state_names::attack, AttackState{});
  chart.state(state_names::search, SearchState{})
      .state(state_names::flee, FleeState{})
      .state(state_names::dead, DeadState{});
  chart.arrow("patrol", "detected", "chase", detected).arrow("patrol", "suspicious", "search", suspicious);
  chart.arrow("chase", "in_range", "attack", in_range).arrow("chase", "too_far", "patrol", too_far);
  chart.arrow("chase", "out_of_sight", "search", out_of_sight).on_failure("chase", "patrol");
  chart.arrow("attack", "out_of_range", "chase", out_of_range).on_failure("attack", "patrol");
  chart.arrow("search", "detected", "chase", detected).on_success("search", "patrol");
  chart.on_success("flee", "patrol").on_failure("flee", "patrol");
  return chart;
}

}  // namespace wits

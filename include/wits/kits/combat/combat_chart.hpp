#pragma once

#include <wits/kits/combat/combat_states.hpp>

namespace wits {

/// The kit's machine, to copy and rewire. No arrow leads to "flee" or "dead": the game adds one or calls
/// `CombatSystem::set_state`, and a combatant that is killed goes to "dead".
inline StateChart combat_chart() {
  const auto when = [](auto holds) -> StateChart::Condition {
    return [holds](const TaskContext& context) {
      const auto& self = context.get<Combatant>();
      return holds(self, context.get<Character>().knows, self.distance_from(context.body()), context.now);
    };
  };
  const auto detected = [](const TaskContext& context) {
    const auto& self = context.get<Combatant>();
    const Knowledge& knows = context.get<Character>().knows;
    const bool notices = self.has_senses ? knows.enemy.in_view
                                         : self.distance_from(context.body()) <= self.rules.detection_range;
    return notices && (!knows.is_out_of_reach() || detail::can_strike(context, self));
  };
  const auto suspicious = when([](const Combatant& self, const Knowledge& knows, float, double) {
    return self.has_senses && knows.clue().has_value();
  });
  const auto in_range = [](const TaskContext& context) {
    return detail::can_strike(context, context.get<Combatant>());
  };
  const auto out_of_range = when([](const Combatant& self, const Knowledge& knows, float distance, double) {
    return !knows.enemy.in_view || distance > self.rules.chase_range;
  });
  const auto too_far = [](const TaskContext& context) {
    return context.get<Character>().knows.is_out_of_reach();
  };
  // A moment behind a pillar does not end a chase.
  const auto out_of_sight = when([](const Combatant& self, const Knowledge& knows, float, double now) {
    constexpr double grace_seconds = 0.75;
    return self.has_senses && knows.enemy.position && !knows.enemy.in_view &&
           time_reached(now, knows.seen_at + grace_seconds);
  });

  StateChart chart("combat");
  chart.state(state_names::patrol, PatrolState{})
      .state(state_names::chase, ChaseState{})
      .state(state_names::attack, AttackState{});
  chart.state(state_names::search, SearchState{})
      .state(state_names::flee, FleeState{})
      .state(state_names::dead, DeadState{})
      .state(state_names::obey, ObeyState{});
  for (const char* state : {"patrol", "chase", "attack", "search", "flee"})
    chart.arrow(state, "ordered", "obey", &actions::Obey::can_start);
  chart.on_success("obey", "patrol").on_failure("obey", "patrol");
  chart.arrow("patrol", "detected", "chase", detected).arrow("patrol", "suspicious", "search", suspicious);
  chart.arrow("chase", "in_range", "attack", in_range).arrow("chase", "too_far", "patrol", too_far);
  chart.arrow("chase", "out_of_sight", "search", out_of_sight).on_failure("chase", "patrol");
  chart.arrow("attack", "out_of_range", "chase", out_of_range).on_failure("attack", "patrol");
  chart.arrow("search", "detected", "chase", detected).on_success("search", "patrol");
  chart.on_success("flee", "patrol").on_failure("flee", "patrol");
  return chart;
}

}  // namespace wits

#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/kits/soldiers/detail/definition.hpp>
#include <wits/kits/soldiers/states.hpp>

namespace wits::soldiers {
namespace detail {

using namespace wits::detail;

using States = std::initializer_list<std::string_view>;

template <class Holds>
StateChart::Condition when(Holds holds) {
  return [holds = std::move(holds)](const TaskContext& context) -> bool {
    return holds(std::as_const(context.get<Self>()));
  };
}

inline bool sees_enemy(const Self& self) { return self.knows.enemy.in_view; }
inline bool is_afraid(const Self& self) { return self.is_afraid(); }
inline bool has_no_lead(const Self& self) { return !self.knows.enemy.position; }
inline bool is_sent_back(const Self& self) { return self.is_ordered_to(OrderKind::flee); }
/// One who is in no state to fight leaves hearsay and hunches to others.
inline bool grows_suspicious(const Self& self) { return self.is_fit() && self.follow_suspicion(); }
inline bool heeds_squad(const Self& self) {
  return self.knows.lead == Lead::squad && self.is_fit() &&
         self.now - self.knows.news_at <= self.kind.search.intel_age;
}
inline bool dodges(const Self& self) {
  return self.notices.near_grenade && std::ranges::count(self.kind.rules.order, CombatRule::explosive) > 0;
}

/// An elite has goals that need no enemy.
inline bool plans_escape(const Self& self) {
  return self.is_elite() && (self.notices.in_danger || self.notices.near_hazard);
}

inline bool wants_to_execute(const Self& self) {
  return self.notices.wounded_enemy && self.soldier.next.execution.ready(self.now) && self.is_fit() &&
         !self.must_move() && !self.is_ordered_to(OrderKind::hold);
}

inline bool rule_holds(const Self& self, CombatRule rule) {
  if (!self.kind.rules.holds(rule, self.situation())) return false;
  // There is nowhere safer to fall back to.
  if (rule == CombatRule::shaken) return !self.soldier.cover;
  if (rule == CombatRule::grenade) return self.can_throw();
  if (rule == CombatRule::wounded) return !self.has_lost_sight() || self.has_medkit_ready();
  if (rule != CombatRule::lost_sight) return true;
  // It is not lost to one who is behind a wall, or is to hold while others see it.
  const bool is_kept_informed = self.is_ordered_to(OrderKind::hold) &&
                                !time_reached(self.now - self.knows.news_at, self.kind.rules.lost_sight);
  return self.knows.enemy.position && !self.soldier.cover && !is_kept_informed && !is_sent_back(self);
}

/// Whether the ability could be of use from here, whatever the rules say.
inline bool is_possible(const Self& self, std::string_view ability) {
  if (ability == "stalk") return self.enemy_distance() > self.kind.stalk.reveal;
  if (ability == "psi_attack") return self.enemy_distance() <= self.kind.psi.range;
  return (ability != "leap" && ability != "charge") || self.is_line_clear(*self.knows.enemy.position);
}

class ChartMaker {
 public:
  explicit ChartMaker(const Kind& kind) : kind_(kind) {}

  Result<StateChart> make(std::optional<goap::PlanTask> plan) {
    chart_.state(state_names::idle, IdleState{})
        .state(state_names::patrol, PatrolState{})
        .state(state_names::dead, DeadState{});
    chart_.state(state_names::camp, RestState{}).state(state_names::sleep, RestState{{}, true});
    chart_.state(state_names::alert, AlertState{})
        .state(state_names::search, SearchState{})
        .state(state_names::flee, FleeState{});
    chart_.state(state_names::combat,
                 kind_.is_monster() ? Task(MeleeState{}) : Task(CombatState{std::move(plan)}));
    chart_.state(state_names::take_cover, TakeCoverState{}).state(state_names::retreat, RetreatState{});
    chart_.state(state_names::grenade, GrenadeState{}).state(state_names::evade_grenade, EvadeGrenadeState{});
    chart_.state(state_names::wounded, WoundedState{});
    add_calm();
    add_wary();
    kind_.is_monster() ? add_melee() : add_combat();
    add_cover();
    add_flight();
    if (kind_.preset == Preset::mutant) add_abilities();
    add_handlers();
    for (const Rerouting& change : kind_.arrows) WITS_TRY(reroute(change));
    return std::move(chart_);
  }

 private:
  template <class Holds>
  void arrow(States from, std::string_view name, std::string_view to, Holds holds) {
    const StateChart::Condition condition = when(std::move(holds));
    for (const std::string_view state : from) chart_.arrow(state, name, to, condition);
  }
  /// Arrows that the state's own task fires.
  void exits(std::string_view from, States names, std::string_view to) {
    for (const std::string_view name : names) chart_.arrow(from, name, to);
  }
  void add_dodge(States from) {
    if (!kind_.is_monster()) arrow(from, "explosive", "evade_grenade", dodges);
  }
  void add_rules(std::string_view from, std::initializer_list<CombatRule> but = {}) {
    for (const CombatRule rule : kind_.rules.order) {
      if (std::ranges::count(but, rule) > 0) continue;
      arrow({from}, word_of(rule), state_after(rule),
            [rule](const Self& self) { return rule_holds(self, rule); });
    }
  }

  void add_calm() {
    const States calm{"idle", "patrol"};
    const auto has_lead = [](Lead lead) {
      return [lead](const Self& self) { return self.knows.lead == lead; };
    };
    add_dodge({"idle", "patrol", "camp", "sleep"});
    arrow(calm, "enemy_seen", "alert", sees_enemy);
    arrow(calm, "panicked", "flee", is_afraid);
    arrow(calm, "ordered_back", "retreat", is_sent_back);
    arrow(calm, "hit", "alert", has_lead(Lead::hit));
    arrow(calm, "pack_alert", "alert",
          [](const Self& self) { return heeds_squad(self) && self.pack_level() != PackLevel::none; });
    arrow(calm, "squad_target", "alert",
          [](const Self& self) { return heeds_squad(self) && self.pack_level() == PackLevel::none; });
    arrow(calm, "told", "alert", [](const Self& self) {
      return (self.knows.lead == Lead::order && self.is_fit()) || self.knows.lead == Lead::game ||
             self.knows.lead == Lead::sight;
    });
    arrow(calm, "body_found", "alert",
          [](const Self& self) { return self.notices.found_body && grows_suspicious(self); });
    arrow(calm, "suspicious", "alert", grows_suspicious);
    arrow({"idle"}, "plans", "combat", plans_escape);
    arrow({"idle"}, "tired", "camp", [](const Self& self) {
      return self.soldier.conditions.is_above("stamina", self.kind.rest.fatigue) && !self.must_move() &&
             self.is_safe(self.body.position);
    });
    arrow({"idle"}, "on_duty", "patrol", PatrolState::is_due);
    exits("patrol", {"arrived"}, "idle");

    const States resting{"camp", "sleep"};
    arrow(resting, "in_zone", "alert", [](const Self& self) { return !self.is_safe(self.body.position); });
    arrow(resting, "ordered", "patrol", [](const Self& self) { return self.must_move(); });
    arrow(resting, "ordered_back", "retreat", is_sent_back);
    arrow(resting, "told", "alert", has_lead(Lead::order));
    exits("camp", {"woken"}, "combat");
    exits("sleep", {"woken"}, "alert");
  }

  void add_wary() {
    add_dodge({"alert", "search"});
    arrow({"alert", "search"}, "panicked", "flee", is_afraid);
    arrow({"alert", "search"}, "ordered_back", "retreat", is_sent_back);
    if (kind_.has(Handler::kill_wounded)) arrow({"alert"}, "enemy_wounded", "kill_wounded", wants_to_execute);
    arrow({"alert"}, "enemy_seen", "combat", sees_enemy);
    arrow({"alert"}, "hunting", "search", [](const Self& self) {
      return self.knows.enemy.position &&
             (self.pack_level() == PackLevel::combat || self.is_ordered_to(OrderKind::attack));
    });
    arrow({"alert"}, "timed_out", "patrol",
          [](const Self& self) { return time_reached(self.quiet_for(), self.kind.search.alert_time); });
    arrow({"search"}, "enemy_seen", "alert", sees_enemy);
    exits("search", {"gave_up"}, "idle");
  }

  void add_combat() {
    arrow({"combat"}, "no_enemy", "idle",
          [](const Self& self) { return has_no_lead(self) && !plans_escape(self); });
    add_rules("combat");
    arrow({"combat"}, "ordered_back", "retreat", is_sent_back);
    if (kind_.has(Handler::kill_wounded))
      arrow({"combat"}, "enemy_wounded", "kill_wounded", wants_to_execute);
    arrow({"combat"}, "cover_found", "take_cover",
          [](const Self& self) { return self.cover() != nullptr && !self.is_elite() && !self.must_move(); });
  }

  void add_melee() {
    arrow({"combat"}, "no_enemy", "idle", has_no_lead);
    arrow({"combat"}, "panicked", "flee", is_afraid);
    arrow({"combat"}, "ordered_back", "retreat", is_sent_back);
    arrow({"combat"}, "lost_sight", "search", [](const Self& self) { return self.has_lost_sight(); });
  }

  void add_cover() {
    arrow({"take_cover"}, "no_enemy", "idle", has_no_lead);
    add_rules("take_cover", {CombatRule::grenade, CombatRule::lost_sight});
    arrow({"take_cover"}, "ordered_back", "retreat", is_sent_back);
    arrow({"take_cover"}, "ordered", "combat", [](const Self& self) { return self.must_move(); });
    arrow({"take_cover"}, "grenade", "grenade", [](const Self& self) {
      return self.soldier.in_cover &&
             self.kind.grenade.should_throw(self.soldier.inventory.grenades, self.knows.visible_enemies,
                                            self.enemy_distance()) &&
             self.can_throw();
    });
    exits("take_cover", {"no_cover", "flanked", "out_of_range"}, "combat");
    exits("take_cover", {"lost_sight"}, "search");
    add_dodge({"grenade"});
    exits("grenade", {"thrown", "cannot_throw"}, "combat");
  }

  void add_flight() {
    arrow({"retreat"}, "panicked", "flee", is_afraid);
    if (!kind_.is_monster()) {
      add_rules("retreat", {CombatRule::no_ammo, CombatRule::panicked, CombatRule::shaken,
                            CombatRule::grenade, CombatRule::lost_sight});
      arrow({"retreat"}, "cover_found", "take_cover", [](const Self& self) {
        return self.cover() != nullptr && self.is_armed() && !is_sent_back(self) && !self.must_move();
      });
    }
    arrow({"retreat"}, "rallied", "combat", [](const Self& self) {
      const bool has_fallen_back = self.soldier.in_cover || !self.soldier.cover;
      return has_fallen_back && self.is_fit() && !is_sent_back(self) &&
             time_reached(self.time_in_state(), self.kind.flight.retreat_fire_interval);
    });
    exits("retreat", {"lost_sight", "timed_out"}, "search");
    exits("retreat", {"cornered"}, "combat");
    exits("retreat", {"helpless"}, "flee");

    arrow({"flee"}, "recovered", "alert", [](const Self& self) { return self.is_fit(); });
    arrow({"flee"}, "escaped", "patrol", [](const Self& self) {
      const FlightFigures& figures = self.kind.flight;
      return !self.is_afraid() && !sees_enemy(self) &&
             (self.enemy_distance() >= figures.safe_distance ||
              time_reached(self.quiet_for(), figures.safe_time));
    });
    arrow({"evade_grenade"}, "clear", "combat", [](const Self& self) {
      return !self.notices.near_grenade && time_reached(self.time_in_state(), self.kind.flight.evade_time);
    });

    arrow({"wounded"}, "healed", "combat",
          [](const Self& self) { return self.health() >= self.kind.rules.wounded_health; });
    arrow({"wounded"}, "timed_out", "flee",
          [](const Self& self) { return time_reached(self.time_in_state(), self.kind.wounded.time); });
    arrow({"wounded"}, "panicked", "flee",
          [](const Self& self) { return self.is_afraid() && self.soldier.inventory.medkits == 0; });
  }

  void add_abilities() {
    chart_.state(state_names::charge, ChargeState{}).state(state_names::stalk, StalkState{});
    chart_.state(state_names::leap, LeapState{}).state(state_names::psi_attack, PsiAttackState{});
    for (const AbilityRule& rule : kind_.abilities) {
      if (&*std::ranges::find(kind_.abilities, rule.ability, &AbilityRule::ability) != &rule) continue;
      arrow({"combat"}, rule.ability, rule.ability, [ability = rule.ability](const Self& self) {
        if (!sees_enemy(self) || self.must_move()) return false;
        const AbilityRule* chosen =
            choose_ability(self.kind.abilities, self.soldier.creature, self.enemy_distance(),
                           self.kind.combat.melee_range, self.soldier.next.attack.remaining(self.now));
        return chosen != nullptr && chosen->ability == ability && is_possible(self, ability);
      });
    }
    for (const std::string_view ability : {"charge", "leap", "psi_attack"})
      exits(ability, {"hit", "missed"}, "combat");
    exits("charge", {"lost_sight", "timed_out"}, "idle");
    exits("psi_attack", {"lost_sight"}, "idle");
    arrow({"stalk"}, "panicked", "flee", is_afraid);
    arrow({"stalk"}, "lost_sight", "search",
          [](const Self& self) { return has_no_lead(self) || self.has_lost_sight(); });
    arrow({"stalk"}, "close", "combat", [](const Self& self) {
      return sees_enemy(self) && self.enemy_distance() <= self.kind.stalk.reveal;
    });
  }

  void add_errand(std::string_view name, Task task) {
    chart_.state(name, std::move(task));
    add_dodge({name});
    arrow({name}, "panicked", "flee", is_afraid);
    arrow({name}, "enemy_seen", "alert", sees_enemy);
    arrow({name}, "hit", "alert", [](const Self& self) { return self.knows.lead == Lead::hit; });
  }

  void add_handlers() {
    if (kind_.has(Handler::investigate)) {
      add_errand("investigate", InvestigateState{});
      arrow({"investigate"}, "alarmed", "alert",
            [](const Self& self) { return self.follow_suspicion() || self.knows.lead == Lead::squad; });
      exits("investigate", {"timed_out", "nothing_found"}, "patrol");
    }
    if (kind_.has(Handler::help_wounded)) {
      add_errand("help_wounded", HelpWoundedState{});
      arrow({"idle", "patrol"}, "ally_wounded", "help_wounded", [](const Self& self) {
        return self.notices.wounded_ally && self.soldier.next.help.ready(self.now) && !self.must_move();
      });
      exits("help_wounded", {"helped", "timed_out", "not_needed"}, "patrol");
    }
    if (kind_.has(Handler::eat_corpse)) {
      add_errand("eat_corpse", EatCorpseState{});
      arrow({"idle", "patrol"}, "hungry", "eat_corpse", EatCorpseState::is_due);
      exits("eat_corpse", {"eaten", "no_corpse"}, "idle");
    }
    if (kind_.has(Handler::kill_wounded)) {
      chart_.state(state_names::kill_wounded, KillWoundedState{});
      add_dodge({"kill_wounded"});
      arrow({"kill_wounded"}, "panicked", "flee", is_afraid);
      exits("kill_wounded", {"timed_out", "fight_on"}, "combat");
      exits("kill_wounded", {"all_clear"}, "search");
    }
    if (kind_.has(Handler::combat_transition)) {
      chart_.state(state_names::combat_transition, CombatTransitionState{});
      arrow({"combat_transition"}, "no_enemy", "idle", has_no_lead);
      add_rules("combat_transition");
    }
  }

  Result<void> reroute(const Rerouting& change) {
    Vector<Name> sources;
    NearestName nearest(change.name);
    for (const StateChart::Arrow& known : chart_.arrows()) {
      nearest.consider(known.name);
      if (known.name == change.name) sources.push_back(known.from);
    }
    if (!change.from.empty()) sources.assign(1, change.from);
    if (sources.empty()) return Error(ErrorCode::unknown_name, "arrows", nearest.unknown("arrow"));
    for (const Name& from : sources)
      change.to ? chart_.reroute(from, change.name, *change.to) : chart_.disable(from, change.name);
    return {};
  }

  const Kind& kind_;
  StateChart chart_{"soldier"};
};

}  // namespace detail

WITS_IMPL Result<StateChart> soldier_chart(const Kind& kind, std::optional<goap::PlanTaskOptions> plan) {
  WITS_TRY(validate(kind));
  if (kind.is_monster()) return detail::ChartMaker(kind).make({});
  Result<goap::PlanTask> task = goap::PlanTask::create(plan ? std::move(*plan) : soldier_plan(kind));
  WITS_TRY(task);
  return detail::ChartMaker(kind).make(std::move(*task));
}

}  // namespace wits::soldiers

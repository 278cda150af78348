#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <wits/kits/soldiers/self.hpp>

/// A human's fight.
namespace wits::soldiers {

/// As `Self::engage`, but one whose squad directs the fight stops as soon as it can fire, because to walk on
/// would spoil its aim and take it from the others. An attack that the game has commanded is pressed home.
inline void fight_in_the_open(const TaskContext& context) {
  const auto& self = context.get<Self>();
  const Order* order = self.order();
  const Squad* squad = order != nullptr && order->tier == Order::squad_tier
                           ? context.get<SquadSystem>().squad_of(self.id)
                           : nullptr;
  const bool can_fire = self.knows.enemy.in_view && self.enemy_distance() <= self.reach();
  if (squad == nullptr || squad->is_forced || !can_fire || self.must_move()) {
    self.engage();
    return;
  }
  self.face(self.knows.enemy.position);
  self.stand();
  self.shoot_enemy();
}

/// Fights in the open while it looks for cover. An elite follows its plan instead.
struct CombatState {
  std::optional<goap::PlanTask> plan{};
  bool is_planning = false;
  std::uint32_t planned_for = 0;  ///< the goal and the facts that call for a new plan when they change

  void start(const TaskContext& context) {
    const auto& self = context.get<Self>();
    is_planning = plan && self.is_elite();
    if (self.knows.enemy.in_view) self.say(Voice::combat);
  }

  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    if (self.must_move()) {
      self.leave_cover();
    } else {
      self.seek_cover(CoverUse::fight);
    }
    if (!is_planning) {
      fight_in_the_open(context);
      return Status::running;
    }
    const PlanSituation now = self.plan_situation();
    auto outlook = static_cast<std::uint32_t>(choose_goal(now));
    for (const bool fact : {self.cover() != nullptr, self.has_medkit_ready(), now.enemy_wounded})
      outlook = 2 * outlook + (fact ? 1 : 0);
    if (std::exchange(planned_for, outlook) != outlook) plan->invalidate();
    plan->update(context);
    return Status::running;
  }

  void stop(const TaskContext& context) {
    if (is_planning) plan->stop(context);
    Drill::stop(context);
  }
  bool receive(const TaskContext& context, const Message& message) {
    return is_planning && plan->receive(context, message);
  }

  void fields(Archive& archive) {
    archive.field("is_planning", is_planning);
    archive.require(plan || !is_planning, "is_planning", "this kind has no planner");
    archive.field("planned_for", planned_for);
    if (is_planning && plan) archive.field("plan", *plan);
  }
  [[nodiscard]] Value explain() const {
    return is_planning ? Value::object({{"plan", plan->explain()}}) : Value{};
  }
};

/// Only follows the transition rules, for a game that moves and fires its soldiers itself.
struct CombatTransitionState {
  static Status update(const TaskContext& /*context*/) { return Status::running; }
};

struct GrenadeState {
  static Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.stand();
    self.face(self.knows.enemy.position);
    if (self.soldier.inventory.grenades == 0 || !self.knows.enemy.position) return self.fire("cannot_throw");
    if (!time_reached(self.time_in_state(), self.kind.grenade.wind_up)) return Status::running;
    if (!self.can_throw()) return self.fire("cannot_throw");
    self.throw_grenade();
    return self.fire("thrown");
  }
  static void stop(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.soldier.next.grenade.start(self.now, self.kind.grenade.interval);
    self.halt();
  }
};

/// Walks up to a wounded enemy, aims, taunts and fires.
struct KillWoundedState {
  EntityId victim{};
  std::optional<double> arrived_after{};  ///< seconds in the state
  std::optional<double> ended_after{};
  std::uint32_t shots = 0;
  bool has_taunted = false;

  void start(const TaskContext& context) { victim = context.get<Self>().notices.wounded_enemy; }

  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    const ExecutionFigures& figures = self.kind.kill_wounded;
    const double time = self.time_in_state();
    if (ended_after) return time_reached(time, *ended_after + figures.pause) ? leave(self) : Status::running;
    const Vehicle* target = self.living(victim);
    const bool is_seen = target != nullptr && context.get<PerceptionSystem>().sees(self.id, victim);
    if (!is_seen && shots == 0) return leave(self);
    const bool has_got_away =
        !is_seen || (arrived_after && ground_distance(self.body.position, target->position) > self.reach());
    if (has_got_away || shots >= figures.shots || !self.is_armed()) {
      ended_after = time;
      return Status::running;
    }
    self.face(target->position);
    if (arrived_after) return execute(self, target->position, time - *arrived_after);
    if (time_reached(time, figures.walk_limit)) return self.fire("timed_out");
    if (self.walk_to(target->position, 1, figures.range) == Status::succeeded) arrived_after = time;
    return Status::running;
  }

  static void stop(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.soldier.next.execution.start(self.now, self.kind.kill_wounded.cooldown);
    self.halt();
  }

  void fields(Archive& archive) {
    archive.field("victim", victim);
    archive.field("arrived_after", arrived_after, limits::duration);
    archive.field("ended_after", ended_after, limits::duration);
    archive.field("shots", shots);
    archive.field("has_taunted", has_taunted);
  }

 private:
  static Status leave(const Self& self) {
    return self.fire(self.knows.enemy.in_view ? "fight_on" : "all_clear");
  }

  Status execute(const Self& self, Vec3 target, double waited) {
    const ExecutionFigures& figures = self.kind.kill_wounded;
    self.stand();
    if (time_reached(waited, figures.aim) && !std::exchange(has_taunted, true)) self.say(Voice::remark);
    if (time_reached(waited, figures.aim + figures.taunt) && self.shoot(victim, target)) ++shots;
    return Status::running;
  }
};

/// Goes to a wounded ally and stays a while. It raises "helped", and the game does any healing.
struct HelpWoundedState {
  EntityId ally{};
  std::optional<double> arrived_after{};  ///< seconds in the state

  void start(const TaskContext& context) {
    const auto& self = context.get<Self>();
    ally = self.notices.wounded_ally;
    self.say(Voice::acknowledge);
  }

  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    const HelpFigures& figures = self.kind.help_wounded;
    if (!self.is_wounded(ally)) return self.fire("not_needed");
    const Vehicle& patient = *self.living(ally);
    const double time = self.time_in_state();
    const Status walk = self.walk_to(patient.position, 1,
                                     figures.reach + patient.bounding_radius + self.body.bounding_radius);
    if (!arrived_after && walk == Status::succeeded) {
      arrived_after = time;
      self.say(Voice::remark);
    }
    if (!arrived_after)
      return time_reached(time, figures.walk_limit) ? self.fire("timed_out") : Status::running;
    self.face(patient.position);
    if (!time_reached(time, *arrived_after + figures.time)) return Status::running;
    self.announce(event_names::helped, std::exchange(ally, {}));
    return self.fire("helped");
  }

  static void stop(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.soldier.next.help.start(self.now, self.kind.help_wounded.cooldown);
    self.halt();
  }

  void fields(Archive& archive) {
    archive.field("ally", ally);
    archive.field("arrived_after", arrived_after, limits::duration);
  }
};

}  // namespace wits::soldiers

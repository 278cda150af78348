#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <wits/kits/soldiers/self.hpp>

/// A monster's fight, its four abilities, and its meals.
namespace wits::soldiers {

struct MeleeState : Drill {
  static Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.face(self.knows.enemy.in_view ? self.knows.enemy.position : std::nullopt);
    self.chase();
    if (self.knows.enemy.in_view && self.soldier.next.attack.ready(self.now))
      self.strike(self.knows.enemy.entity, "melee", 1, self.kind.combat.melee_range);
    return Status::running;
  }
};

/// What charge, leap and psi_attack share: a victim and a point, fixed on entry, and the melee cooldown
/// after.
struct Ability {
  EntityId victim{};
  Vec3 point{};

  void start(const TaskContext& context) {
    const auto& self = context.get<Self>();
    victim = self.knows.enemy.entity;
    point = self.knows.enemy.position.value_or(self.body.position);
    self.stand();
    self.face(point);
  }
  static void stop(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.soldier.next.attack.start(self.now, self.kind.combat.melee_interval);
    self.halt();
  }
  void fields(Archive& archive) {
    archive.field("victim", victim);
    archive.field("point", point, limits::coordinate);
  }
};

struct ChargeState : Ability {
  Status update(const TaskContext& context) const {
    const auto& self = context.get<Self>();
    const ChargeFigures& figures = self.kind.charge;
    const double time = self.time_in_state();
    if (!time_reached(time, figures.wind_up))
      return self.knows.enemy.in_view ? Status::running : self.fire("lost_sight");
    self.face({});
    if (self.strike(victim, "charge", figures.damage, self.kind.combat.melee_range)) return self.fire("hit");
    if (time_reached(time, figures.wind_up + figures.time)) return self.fire("timed_out");
    return self.walk_to(point, figures.pace) == Status::running ? Status::running : self.fire("missed");
  }
};

struct StalkState {
  static void start(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.set_opacity(self.kind.stalk.opacity);
  }
  static Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.face(self.knows.enemy.position);
    self.walk_to(self.knows.enemy.position.value_or(self.body.position), self.kind.stalk.pace);
    return Status::running;
  }
  static void stop(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.set_opacity(1);
    self.halt();
  }
};

struct LeapState : Ability {
  bool is_airborne = false;

  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    const LeapFigures& figures = self.kind.leap;
    const double time = self.time_in_state();
    if (!time_reached(time, figures.wind_up)) return Status::running;
    auto& crowd = context.get<CrowdSystem>();
    if (!std::exchange(is_airborne, true)) {
      // It comes down beside its victim, not on top.
      const Vec3 way = on_ground(point - self.body.position);
      const float span = math::larger(length(way) - self.kind.combat.melee_range / 2, 0.0F);
      (void)crowd.drive(self.id, unit(way) * (span / static_cast<float>(figures.flight)),
                        {.at_once = true, .swerves = false});
      return Status::running;
    }
    if (!time_reached(time, figures.wind_up + figures.flight)) return Status::running;
    (void)crowd.teleport(self.id, self.body.position);
    return self.fire(self.strike(victim, "leap", figures.damage, self.kind.combat.melee_range) ? "hit"
                                                                                               : "missed");
  }
  void fields(Archive& archive) {
    Ability::fields(archive);
    archive.field("is_airborne", is_airborne);
  }
};

struct PsiAttackState : Ability {
  void start(const TaskContext& context) {
    Ability::start(context);
    context.get<Self>().announce(event_names::psi_started, victim, point);
  }
  static Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    if (!self.knows.enemy.in_view) return self.fire("lost_sight");
    self.face(self.knows.enemy.position);
    if (!time_reached(self.time_in_state(), self.kind.psi.channel)) return Status::running;
    if (self.enemy_distance() > self.kind.psi.range) return self.fire("missed");
    self.psi_blast();
    return self.fire("hit");
  }
};

struct EatCorpseState : Drill {
  EntityId corpse{};
  std::optional<double> arrived_after{};  ///< seconds in the state

  /// Thinks of food at each interval, so it draws a number and starts a cooldown.
  static bool is_due(const Self& self) {
    const MealFigures& figures = self.kind.eat_corpse;
    if (!self.soldier.next.meal.ready(self.now)) return false;
    self.soldier.next.meal.start(self.now, figures.interval);
    const bool eats = figures.creatures.empty() ||
                      std::ranges::find(figures.creatures, self.soldier.creature) != figures.creatures.end();
    return eats && self.health() <= figures.health && self.random().next() < figures.chance &&
           self.find_meal();
  }

  void start(const TaskContext& context) { corpse = context.get<Self>().find_meal(); }

  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    const MealFigures& figures = self.kind.eat_corpse;
    const Vehicle* remains = std::as_const(context.stage->entities()).find(corpse);
    if (remains == nullptr) return self.fire("no_corpse");
    const double time = self.time_in_state();
    if (!arrived_after) {
      const Status walk = self.walk_to(remains->position, 1, figures.reach);
      if (walk == Status::failed || time_reached(time, figures.walk_limit)) return self.fire("no_corpse");
      if (walk == Status::succeeded) arrived_after = time;
      return Status::running;
    }
    self.stand();
    if (!time_reached(time, *arrived_after + figures.time)) return Status::running;
    self.eat(std::exchange(corpse, {}));
    return self.fire("eaten");
  }

  void fields(Archive& archive) {
    archive.field("corpse", corpse);
    archive.field("arrived_after", arrived_after, limits::duration);
  }
};

}  // namespace wits::soldiers

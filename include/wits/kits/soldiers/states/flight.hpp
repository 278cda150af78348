#pragma once

#include <optional>
#include <wits/kits/soldiers/states/calm.hpp>
#include <wits/tactics/danger.hpp>

/// The states of a soldier that is getting away.
namespace wits::soldiers {

/// No distance is safe from an enemy that is in view.
inline void run_from_enemy(const Self& self, actions::FleeFrom& flight, float pace) {
  const float in_view = self.knows.enemy.in_view ? self.enemy_distance() + 1 : 0;
  flight.safe_distance = math::clamp(in_view, self.kind.flight.safe_distance, world_extent);
  self.run(flight, pace);
}

struct FleeState : Drill {
  actions::FleeFrom flight{};

  static void start(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.say(Voice::flee);
    // One that only runs with its pack must not keep the panic alive.
    if (self.pack_level() != PackLevel::panic)
      self.share_lead(self.kind.is_monster() ? PackLevel::panic : PackLevel::alerted);
  }
  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    const FlightFigures& figures = self.kind.flight;
    run_from_enemy(self, flight, figures.pace * (self.is_afraid() ? figures.panic_boost : 1));
    return Status::running;
  }
  void fields(Archive& archive) { flight.fields(archive); }
};

/// Falls back to far cover, or with none backs away, firing now and then.
struct RetreatState : Drill {
  actions::FleeFrom flight{};

  static void start(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.leave_cover();
    self.soldier.next.cover.clear();
  }

  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    const FlightFigures& figures = self.kind.flight;
    self.face(self.knows.enemy.position);
    self.shoot_enemy(figures.retreat_fire_interval);
    fall_back(self);
    const bool is_hidden = self.soldier.in_cover && self.has_lost_sight();
    const bool is_late = time_reached(self.time_in_state(), figures.retreat_time);
    if ((is_late || self.soldier.in_cover) && self.is_ordered_to(OrderKind::flee))
      context.get<OrderSystem>().finish(self.id);
    if (!is_hidden && !is_late) return Status::running;
    if (is_hidden) return self.fire("lost_sight");
    if (!self.knows.enemy.in_view) return self.fire("timed_out");
    // Held to its target, it is not shaken back into a retreat at once.
    self.knows.commitment.start(self.now, self.kind.combat.target_lock);
    return self.fire(self.is_armed() ? "cornered" : "helpless");
  }
  void fields(Archive& archive) { flight.fields(archive); }

 private:
  void fall_back(const Self& self) {
    self.seek_cover(CoverUse::hide);
    if (const Place* spot = self.cover()) {
      const Status walk = self.is_flanked() ? Status::failed : self.walk_to(spot->position);
      if (walk == Status::succeeded) self.soldier.in_cover = true;
      if (walk != Status::failed) return;
      self.soldier.failed_cover = self.soldier.cover;
      self.leave_cover();
    }
    run_from_enemy(self, flight, 1);
  }
};

/// Runs out of the blast by the shortest way, and then on from its middle.
struct EvadeGrenadeState : Drill {
  actions::FleeFrom flight{};
  std::optional<Vec3> exit{};

  void start(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.say(Voice::grenade_warning);
    flight.subject.target = self.body.position;
    float nearest = math::infinity;
    const ZoneSet& zones = context.get<NavSystem>().zones();
    for (const Zone& zone : zones.all()) {
      const float gap = ground_distance(zone.center, self.body.position);
      if (zone.kind != ZoneKind::danger || zone.tag != "grenade" || gap >= nearest) continue;
      const ZoneHeights storey = zones.heights(zone);
      if (self.body.position.y > storey.top || self.body.position.y + Zone::headroom < storey.underside)
        continue;
      nearest = gap;
      flight.subject.target = zone.center;
    }
  }

  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    const FlightFigures& figures = self.kind.flight;
    if (!self.notices.near_grenade) {
      exit.reset();
    } else if (!exit || !self.is_safe(*exit)) {
      exit = self.way_out();
    }
    flight.safe_distance = figures.grenade_distance;
    if (!exit) {
      self.run(flight, figures.pace);
    } else if (self.walk_to(*exit, figures.pace, 0.1F) != Status::running) {
      exit.reset();
    }
    return Status::running;
  }

  void fields(Archive& archive) {
    flight.fields(archive);
    archive.field("exit", exit, limits::coordinate);
  }
};

/// Uses a medkit if it has one, and otherwise crawls away and fires at whoever comes close.
struct WoundedState : Drill {
  actions::FleeFrom flight{};

  static void start(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.soldier.wounded_at = self.now;
    self.say(Voice::wounded);
  }
  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    if (self.has_medkit_ready() && self.kind.medkit.should_use(1, self.health(), true)) self.use_medkit();
    if (self.soldier.inventory.medkits == 0 && self.health() < self.kind.rules.wounded_health)
      self.say(Voice::help);
    const bool is_at_bay = self.enemy_distance() <= self.kind.wounded.last_stand;
    self.face(is_at_bay ? self.knows.enemy.position : std::nullopt);
    if (is_at_bay) self.shoot_enemy();
    run_from_enemy(self, flight, self.kind.wounded.pace);
    return Status::running;
  }
  void fields(Archive& archive) { flight.fields(archive); }
};

}  // namespace wits::soldiers

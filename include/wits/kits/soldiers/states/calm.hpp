#pragma once

#include <optional>
#include <wits/kits/soldiers/self.hpp>

/// The states of a soldier with no enemy in mind. All states need the context that `SoldierSystem` gives.
namespace wits::soldiers {

/// Walks out of forbidden and dangerous ground, and stops.
struct ZoneEscape {
  std::optional<Vec3> exit{};

  /// Returns whether it is on its way out.
  bool update(const Self& self) {
    if (self.soldier.next.zones.ready(self.now)) {
      self.soldier.next.zones.start(self.now, self.kind.rest.zone_check);
      if (const std::optional<Vec3> found = self.way_out()) exit = found;
    }
    if (exit && self.walk_to(*exit, self.kind.rest.hazard_pace, 0.1F) != Status::running) exit.reset();
    return exit.has_value();
  }
  void transfer(Archive& archive) { archive.value(exit, limits::coordinate); }
};

inline void tend_own_wounds(const Self& self) {
  if (self.has_medkit_ready() && self.kind.medkit.should_use(1, self.health(), false)) self.use_medkit();
}

struct DeadState {
  static void start(const TaskContext& context) { (void)context.get<SoldierSystem>().kill(context.self); }
  static Status update(const TaskContext& /*context*/) { return Status::running; }
};

struct IdleState : Drill {
  ZoneEscape escape{};

  static void start(const TaskContext& context) { context.get<Self>().stand_down(); }
  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    tend_own_wounds(self);
    const bool is_leaving = escape.update(self);
    self.face(is_leaving ? std::nullopt : self.soldier.watch);
    if (is_leaving) return Status::running;
    self.stand();
    if (self.time_in_state() > self.kind.search.time) self.say(Voice::idle);
    return Status::running;
  }
  void fields(Archive& archive) { archive.field("escape", escape); }
};

/// Walks where its order says, or else to its next waypoint, or else about its lair.
struct PatrolState : Drill {
  std::optional<Vec3> stroll{};

  /// Whether an idle soldier has somewhere to go.
  static bool is_due(const Self& self) {
    const Soldier& soldier = self.soldier;
    if (!soldier.next.walk.ready(self.now) || is_invalided(self) || !self.is_safe(self.body.position))
      return false;
    const auto is_away_from = [&](Vec3 place, float allowed) {
      constexpr float slack = 0.75F;  // so that a nudge does not set it walking
      const float gap = ground_distance(self.body.position, place);
      const bool has_tried = soldier.settled_for && ground_distance(*soldier.settled_for, place) <= slack;
      return gap > allowed + slack && !has_tried && self.is_safe(place);
    };
    const float radius = self.kind.patrol.waypoint_radius;
    if (const std::optional<Vec3> place = self.ordered_place()) {
      const Order& order = *self.order();
      if (order.kind != OrderKind::hold && order.kind != OrderKind::follow) return true;
      return is_away_from(*place, order.kind == OrderKind::hold ? order.distance : radius);
    }
    const Vector<Vec3>& route = self.character.route;
    return route.size() == 1 ? is_away_from(route[0], radius) : !route.empty() || soldier.lair;
  }

  void start(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.stand_down();
    const std::optional<Vec3>& lair = self.soldier.lair;
    if (!lair) return;
    const bool is_home = ground_distance(self.body.position, *lair) <= self.kind.lair.stay;
    stroll = context.get<CrowdSystem>().random_point_near(
        self.id, *lair, is_home ? self.kind.lair.patrol : self.kind.lair.stay / 2, self.random());
  }

  Status update(const TaskContext& context) const {
    const auto& self = context.get<Self>();
    tend_own_wounds(self);
    if (is_invalided(self)) return self.fire("arrived");
    const bool is_ordered = self.ordered_place().has_value();
    const Status walk = is_ordered ? self.carry_out_order() : walk_round(self);
    if (walk == Status::running) return walk;
    const PatrolFigures& figures = self.kind.patrol;
    const NavAgent* agent = context.get<CrowdSystem>().find(self.id);
    const bool is_crowded_out = walk == Status::succeeded && agent != nullptr && agent->reason == "taken";
    self.soldier.settled_for = is_crowded_out ? std::optional(agent->goal) : std::nullopt;
    const double pause = is_ordered ? 0 : figures.pause;
    self.soldier.next.walk.start(self.now, walk == Status::failed ? figures.retry : pause);
    const bool goes_on =
        !is_ordered && self.character.route.size() > 1 && self.soldier.next.walk.ready(self.now);
    return goes_on ? Status::running : self.fire("arrived");
  }
  void fields(Archive& archive) { archive.field("stroll", stroll, limits::coordinate); }

 private:
  /// A human who is too badly hurt to fight stays where it is, unless the game says otherwise.
  static bool is_invalided(const Self& self) {
    return !self.kind.is_monster() && self.health() < self.kind.rules.wounded_health &&
           (self.order() == nullptr || self.order()->tier == Order::squad_tier);
  }

  [[nodiscard]] Status walk_round(const Self& self) const {
    Character& own = self.character;
    const PatrolFigures& figures = self.kind.patrol;
    if (own.route.empty())
      return stroll ? self.walk_to(*stroll, figures.pace, figures.waypoint_radius) : Status::succeeded;
    const Vec3 waypoint = own.route[own.next_waypoint];
    const Status walk = self.is_safe(waypoint) ? self.walk_to(waypoint, figures.pace, figures.waypoint_radius)
                                               : Status::failed;
    if (walk != Status::running && ++own.next_waypoint == own.route.size()) own.next_waypoint = 0;
    return walk;
  }
};

/// Camp and sleep. A sighting or a hit wakes it after a delay that nothing cancels.
struct RestState : Drill {
  bool is_asleep = false;
  std::optional<double> wakes_at{};

  void start(const TaskContext& context) const {
    const auto& self = context.get<Self>();
    self.stand_down();
    self.stand();
    is_asleep ? self.set_opacity(self.kind.rest.sleep_opacity) : self.say(Voice::kamp_social);
  }
  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    const Lead lead = self.knows.lead;
    if (!wakes_at && (lead == Lead::sight || lead == Lead::hit || lead == Lead::game))
      wakes_at = self.now + (is_asleep ? self.kind.rest.sleep_reaction : self.kind.rest.camp_reaction);
    return wakes_at && time_reached(self.now, *wakes_at) ? self.fire("woken") : Status::running;
  }
  static void stop(const TaskContext& context) { context.get<Self>().set_opacity(1); }
  void fields(Archive& archive) { archive.field("wakes_at", wakes_at); }
};

}  // namespace wits::soldiers

#pragma once

#include <cstdint>
#include <string_view>
#include <wits/actions/roam.hpp>
#include <wits/actions/strike.hpp>
#include <wits/fsm/state_machine.hpp>
#include <wits/kits/combat/combatant.hpp>
#include <wits/steering/wander.hpp>

/// The states of a combatant: shared actions, set up from its rules.
namespace wits {

/// Walks its route; with none, roams round its home on a map and wanders on open ground.
struct PatrolState {
  static constexpr std::string_view kind = "patrol";

  bool roams = false;
  actions::Roam roam{};

  void start(const TaskContext& context) {
    const auto& self = context.get<Combatant>();
    if (!self.route.empty()) return;
    roams = context.get<CrowdSystem>().map() != nullptr;
    if (!roams) return detail::steer_by(context, Wander{});
    roam = {.center = self.home, .radius = self.rules.patrol_radius, .pace = self.rules.patrol_pace};
    roam.start(context);
  }

  Status update(const TaskContext& context) {
    if (roams) return roam.update(context);
    auto& self = context.get<Combatant>();
    if (self.route.empty()) return Status::running;
    const TripOptions trip{.tolerance = 0.5F, .pace = self.rules.patrol_pace};
    if (detail::walk_to(context, self.route[self.next_waypoint], trip) != Status::running) {
      self.next_waypoint = (self.next_waypoint + 1) % static_cast<std::uint32_t>(self.route.size());
    }
    return Status::running;
  }

  static void stop(const TaskContext& context) { actions::Roam::stop(context); }

  void fields(Archive& archive) {
    archive.field("roams", roams);
    if (roams) archive.field("roam", roam);
  }
};

/// Fails when there is nobody left to chase.
struct ChaseState {
  static constexpr std::string_view kind = "chase";

  static Status update(const TaskContext& context) {
    return actions::Follow{.trip = {.tolerance = 0}}.update(context);
  }
  static void stop(const TaskContext& context) { actions::Follow::stop(context); }
};

/// Fails when there is nobody left to attack.
struct AttackState {
  static constexpr std::string_view kind = "attack";

  actions::Strike strike{};

  void start(const TaskContext& context) {
    const CombatRules& rules = context.get<Combatant>().rules;
    strike = {.range = rules.chase_range, .cooldown = rules.attack_cooldown};
  }
  Status update(const TaskContext& context) { return strike.update(context); }
  static void stop(const TaskContext& context) { actions::Strike::stop(context); }
  void fields(Archive& archive) { strike.fields(archive); }
};

/// Goes to the last known position, looks around it for `search_time`, and succeeds by giving up. Each new
/// piece of evidence starts it again from there.
struct SearchState {
  static constexpr std::string_view kind = "search";

  Vec3 place{};
  double evidence_time = 0;
  bool has_arrived = false;
  double searched_for = 0;  ///< seconds
  actions::Roam roam{};

  void start(const TaskContext& context) {
    const auto& self = context.get<Combatant>();
    *this = {.place = self.focus.position.value_or(context.body().position), .evidence_time = self.sensed_at};
  }

  Status update(const TaskContext& context) {
    auto& self = context.get<Combatant>();
    if (self.focus.position && self.sensed_at > evidence_time) {
      if (has_arrived) stop(context);
      start(context);
    }
    if (!has_arrived) {
      if (detail::walk_to(context, place, {.tolerance = 0.75F}) == Status::running) return Status::running;
      has_arrived = true;
      roam = {.radius = self.rules.search_radius, .pace = self.rules.patrol_pace, .looks_first = true};
      roam.start(context);
    }
    searched_for += context.dt;
    if (!time_reached(searched_for, self.rules.search_time)) return roam.update(context);
    self.gave_up_at = context.now;
    (void)context.stage->raise(
        {.name = event_names::gave_up, .agent = context.self, .other = self.focus.entity, .position = place});
    return Status::succeeded;
  }

  static void stop(const TaskContext& context) { actions::Roam::stop(context); }

  void fields(Archive& archive) {
    archive.field("place", place, limits::coordinate);
    archive.field("evidence_time", evidence_time);
    archive.field("has_arrived", has_arrived);
    archive.field("searched_for", searched_for, limits::duration);
    if (has_arrived) archive.field("roam", roam);
  }
};

/// Succeeds beyond `safe_range`, and fails when there is nobody to flee from.
struct FleeState {
  static constexpr std::string_view kind = "flee";

  actions::FleeFrom flee{};

  void start(const TaskContext& context) {
    flee = {.safe_distance = context.get<Combatant>().rules.safe_range};
  }
  Status update(const TaskContext& context) { return flee.update(context); }
  static void stop(const TaskContext& context) { actions::FleeFrom::stop(context); }
  void fields(Archive& archive) { flee.fields(archive); }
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

#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/actions/fleeing.hpp>
#include <wits/actions/strike.hpp>
#include <wits/characters/detail/reach.hpp>
#include <wits/kits/creatures/detail/outlook.hpp>

namespace wits::detail::creature {

/// One creature's part of a step: what its behaviours can know, and the few moves that they are made of.
class Turn : public Outlook {
 public:
  Turn(Habitat& habitat, EntityId entity, Mind& thinker)
      : Outlook(habitat, entity, thinker, thinker.appraisal), mind(thinker) {}

  /// Where it believes the other to be. Only sight and touch give the true place.
  [[nodiscard]] Focus locate(EntityId other) const {
    const Vehicle* other_body = world.entities().find(other);
    const std::optional<Awareness> known = world.perception.awareness(self, other);
    if (other_body == nullptr || !other_body->active || !known || !is_in_world(known->position)) return {};
    if (!world.characters.is_alive(other)) return {};
    const bool in_view =
        known->stimulus > 0 && (known->sense == Sense::sight || known->sense == Sense::touch);
    return {other, in_view ? other_body->position : known->position, in_view};
  }

  /// Null on open ground.
  [[nodiscard]] const NavMap* map() const {
    return world.nav.maps().empty() ? nullptr : world.nav.find_map(world.nav.map_at(body.position));
  }

  [[nodiscard]] float distance_to(Vec3 point) const { return ground_distance(body.position, point); }

  /// Metres between the centres of its body and the other's, when they touch.
  [[nodiscard]] float contact_distance(EntityId other) const {
    const Vehicle* other_body = world.entities().find(other);
    return body.bounding_radius + (other_body != nullptr ? other_body->bounding_radius : 0);
  }

  [[nodiscard]] float reach_to(EntityId other) const {
    return species.attack_range + contact_distance(other);
  }

  [[nodiscard]] bool is_in_reach(const Focus& victim) const {
    return victim.position && victim.in_view &&
           blow_lands(world.stage, self, victim.entity, *victim.position, reach_to(victim.entity));
  }

  /// Whether a wall or a floor is between them, or the other is too far above or below.
  [[nodiscard]] bool is_walled_off(const Focus& other) const {
    if (!other.position) return false;
    return std::abs(body.position.y - other.position->y) > arms_height ||
           is_blow_stopped(world.stage, self, other.entity, *other.position);
  }

  /// `speed` is in metres a second.
  Status go(const TaskContext& context, Vec3 goal, float speed, float tolerance) const {
    if (speed <= 0 || body.max_speed <= 0) {
      halt();
      return distance_to(goal) <= tolerance ? Status::succeeded : Status::failed;
    }
    // A trip to a goal inside a wall ends beside it, and asking again would only start it afresh.
    const NavAgent* trip = world.crowd.find(self);
    if (trip != nullptr && trip->status == TripStatus::arrived && trip->goal == goal &&
        trip->trip.tolerance == tolerance)
      return Status::succeeded;
    const float pace = math::clamp(speed / body.max_speed, 1e-6F, 1.0F);
    return actions::GoTo{{.target = goal}, {.tolerance = tolerance, .pace = pace}}.update(context);
  }

  void halt() const {
    const NavAgent* agent = world.crowd.find(self);
    if (agent != nullptr && agent->order != MoveOrder::stop) world.crowd.stop(self);
  }

  /// Stands, and turns its body to what it attends to.
  void stand(std::optional<Animation> pose = {}) {
    halt();
    mind.pose = pose;
    facing = mind.shown.look_at;
  }

  void attend(const Focus& focus) const {
    mind.shown.focus = focus.entity;
    mind.shown.look_at = focus.position;
    if (!focus.position) return;
    const PerceivableOptions* seen = world.perception.target_options(focus.entity);
    mind.shown.look_at->y =
        math::smaller(focus.position->y + (seen != nullptr ? seen->height : 0), world_extent);
  }

  /// Attacks one that `is_in_reach`, if the cooldown is over, and returns whether it did. The cooldown is the
  /// creature's, so that changing action never shortens it.
  bool strike(const TaskContext& context, const Focus& victim) {
    constexpr double pose_seconds = 0.4;
    facing = victim.position;
    if (context.dt <= 0) return false;
    const Result<BlowOutcome> bite =
        world.characters.strike({self, victim.entity, BlowKind::melee, species.attack_damage},
                                {reach_to(victim.entity), species.attack_cooldown, true});
    if (!bite || *bite != BlowOutcome::struck) return false;
    mind.attack_pose.start(now(), pose_seconds);
    return true;
  }

  /// Leaves the action, or just the place, alone for a while.
  Status give_up(const Plan& plan, double seconds, PlaceId place = {}) const {
    mind.give_up(plan.name, place, now() + seconds);
    return Status::failed;
  }

  void raise(std::string_view event, EntityId other, Vec3 position, Name detail = {}) const {
    if (world.entities().contains(self))
      (void)world.stage.raise({event, self, other, position, std::move(detail)});
  }

  Mind& mind;
  std::span<const double> lessons;  ///< for each of the policy's actions, while it thinks
  std::optional<Vec3> facing;
  double persistence = 0;
};

/// What every built-in behaviour has.
struct Behavior {
  std::uint32_t plan_index = 0;

  [[nodiscard]] const Plan& plan(const Turn& turn) const { return turn.mind.breed->plans[plan_index]; }
  static void stop(const TaskContext& context) { context.get<Turn>().halt(); }
};

}  // namespace wits::detail::creature

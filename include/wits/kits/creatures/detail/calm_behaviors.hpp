#pragma once

#include <cmath>
#include <optional>
#include <string_view>
#include <wits/kits/creatures/detail/turn.hpp>

/// What a creature does when it is left in peace.
namespace wits::detail::creature {

struct Idle : Behavior {
  static constexpr std::string_view kind = "idle";
  static constexpr bool stateless = true;

  static Status update(const TaskContext& context) {
    context.get<Turn>().stand();
    return Status::running;
  }
};

/// Strolls in short legs that bend towards its herd, and heads home when it has strayed.
struct Stroll : Behavior {
  static constexpr std::string_view kind = "wander";

  Vec3 goal{};
  Regulator next_leg{};

  Status update(const TaskContext& context) {
    constexpr double legs_a_second = 0.4;
    Turn& turn = context.get<Turn>();
    if (next_leg.ready(context.now, legs_a_second)) goal = pick_goal(turn);
    turn.go(context, goal, 0.8F * turn.species.walk_speed, 0.5F);
    return Status::running;
  }

  void fields(Archive& archive) {
    archive.field("goal", goal);
    archive.field("next_leg", next_leg);
  }

 private:
  static Vec3 pick_goal(Turn& turn) {
    const Vec3 here = turn.body.position;
    const float leg = 1 + 3 * turn.species.walk_speed;
    const float strayed = turn.distance_to(turn.mind.shown.home) - turn.species.home_radius;
    if (strayed > 0) return turn.mind.shown.home;

    Vec3 way = direction_of_yaw(yaw_of(turn.body.heading) + turn.mind.random.between(-1.2, 1.2));
    way += herd_pull(turn);
    if (strayed > -leg) way += unit(on_ground(turn.mind.shown.home - here)) * (1 + strayed / leg) * 2.0F;
    const Vec3 ahead = here + unit(way) * leg;
    const NavMap* map = turn.map();
    const float radius = turn.body.bounding_radius;
    if (map == nullptr) return ahead;
    if (const NavHit hit = map->clear_line(here, ahead, radius); hit.fraction > 0.6F) return hit.point;
    return map->random_point_near(here, leg, turn.mind.random, radius).value_or(here);
  }

  static Vec3 herd_pull(const Turn& turn) {
    const Herd& herd = turn.appraisal.herd;
    if (!herd.is_near || !herd.center) return {};
    const Herding& weights = turn.species.flock;
    const auto sociability = static_cast<float>(turn.mind.mood(Source::sociability));
    const Vec3 inwards =
        truncate(on_ground(*herd.center - turn.body.position) / turn.species.flock_radius, 1);
    const Vec3 along = truncate(herd.velocity / math::larger(turn.species.walk_speed, 0.01F), 1);
    return (inwards * (4 * weights.cohesion) + along * weights.alignment) * sociability +
           herd.push * weights.separation;
  }
};

/// Goes to a place, if it needs one, and lowers a need there.
struct Satisfy : Behavior {
  static constexpr std::string_view kind = "satisfy";

  PlaceId place{};
  std::optional<Vec3> shore{};  ///< where to stand, if the middle of the place is a pond or a trough
  float depth = 1;     ///< the share of the place's radius to go in to, so that a herd spreads over it
  double held_up = 0;  ///< seconds for which others have kept it out
  bool is_there = false;
  bool is_sated = false;

  void start(const TaskContext& context) {
    Turn& turn = context.get<Turn>();
    place = turn.nearest_place(plan(turn).places);
    depth = static_cast<float>(turn.mind.random.between(0.4, 1));
    const Place* spot = turn.world.places.find(place);
    const NavMap* map = turn.map();
    if (spot == nullptr || map == nullptr || map->is_walkable(spot->position)) return;
    const Vec3 edge = spot->position + truncate(on_ground(turn.body.position - spot->position), spot->radius);
    shore = map->nearest_point(edge, turn.body.bounding_radius, spot->radius + turn.body.bounding_radius);
    if (shore && ground_distance(*shore, spot->position) > spot->radius + turn.body.bounding_radius)
      shore = map->nearest_point(spot->position, turn.body.bounding_radius);
  }

  Status update(const TaskContext& context) {
    Turn& turn = context.get<Turn>();
    const Plan& errand = plan(turn);
    if (place) {
      const Status reached = reach_place(context, turn);
      if (reached != Status::succeeded) return reached;
    } else if (!errand.places.empty() && !turn.grazes_anywhere(errand.places)) {
      return Status::failed;
    }
    turn.stand(pose_of(errand.manner));
    (void)turn.mind.needs.lower(errand.need, errand.relief * context.dt);
    is_sated = is_sated || !turn.mind.needs.is_above(errand.need);
    // A meal is finished unless something matters more, or the creature would never leave the trough for
    // long.
    if (!is_sated && errand.relief > 0) turn.persistence = 0.4 * (1 - turn.mind.needs.level(errand.need));
    return Status::running;
  }

  void stop(const TaskContext& context) const {
    Behavior::stop(context);
    context.get<Turn>().world.places.release(place, context.self);
  }

  void fields(Archive& archive) {
    archive.field("place", place);
    archive.field("shore", shore);
    archive.field("depth", depth, limits::fraction);
    archive.field("held_up", held_up, limits::duration);
    archive.field("is_there", is_there);
    archive.field("is_sated", is_sated);
  }

  [[nodiscard]] Value explain() const {
    return Value::object({{"place", place.number}, {"is_there", is_there}});
  }

 private:
  static Animation pose_of(Manner manner) {
    if (manner == Manner::graze) return Animation::eat;
    if (manner == Manner::drink) return Animation::drink;
    return manner == Manner::rest ? Animation::rest : Animation::idle;
  }

  Status reach_place(const TaskContext& context, Turn& turn) {
    constexpr double patience = 8;
    constexpr double shunned_for = 30;
    PlaceSystem& places = turn.world.places;
    const Place* spot = places.find(place);
    if (spot == nullptr || !places.is_available(place, turn.self)) return Status::failed;
    const bool has_turn = spot->capacity == Place::unlimited || places.renew(place, turn.self);
    if (!has_turn) (void)places.claim(place, turn.self);

    // It need only get its mouth there. Once it has, a nudge does not send it back.
    const float mouth = turn.body.bounding_radius + 0.3F;
    const float away = turn.distance_to(spot->position);
    const bool is_level =
        turn.map() == nullptr || std::abs(spot->position.y - turn.body.position.y) < 2 + spot->radius;
    const bool is_inside = is_level && away <= spot->radius + mouth + (is_there ? 0.5F : 0);
    if (is_inside && (is_there || away <= depth * spot->radius + mouth)) {
      is_there = true;
    } else {
      const Status trip = turn.go(context, shore.value_or(spot->position), turn.species.walk_speed,
                                  shore ? 0.2F : depth * spot->radius);
      const bool is_slow = length(turn.body.velocity) < 0.3F * turn.species.walk_speed;
      is_there = is_inside && (trip != Status::running || is_slow);
      if (trip != Status::running) held_up += context.dt;
      if (!is_there && (trip == Status::failed || held_up > patience))
        return turn.give_up(plan(turn), shunned_for, place);
    }
    if (is_there && away > mouth && spot->radius < 3) turn.mind.shown.look_at = spot->position;
    return is_there && has_turn ? Status::succeeded : Status::running;
  }
};

struct Investigate : Behavior {
  static constexpr std::string_view kind = "investigate";

  Name subject{};  ///< the species
  bool is_close = false;

  Status update(const TaskContext& context) {
    Turn& turn = context.get<Turn>();
    const Focus thing = turn.locate(turn.appraisal.novelty.who);
    if (!thing.position) return Status::failed;
    turn.attend(thing);
    subject = turn.world.kind_of(thing.entity);
    turn.mind.grow_familiar(subject, context.dt, context.now);
    const float gap = math::larger(turn.species.investigate_distance, turn.contact_distance(thing.entity));
    is_close = turn.distance_to(*thing.position) <= gap + (is_close ? 1 : 0.3F);
    if (is_close) {
      turn.stand(Animation::sniff);
    } else if (turn.go(context, *thing.position, 0.7F * turn.species.walk_speed, gap) != Status::running) {
      turn.facing = thing.position;
    }
    return Status::running;
  }

  /// Once its interest has waned it does not come back for the dregs.
  void stop(const TaskContext& context) const {
    Behavior::stop(context);
    Mind& mind = context.get<Turn>().mind;
    if (mind.novelty_of(subject, context.now) < 1)
      mind.grow_familiar(subject, Familiarity::bored_at, context.now);
  }

  void fields(Archive& archive) {
    archive.field("subject", subject);
    archive.field("is_close", is_close);
  }
};

struct Watch : Behavior {
  static constexpr std::string_view kind = "watch";
  static constexpr bool stateless = true;

  static Status update(const TaskContext& context) {
    Turn& turn = context.get<Turn>();
    turn.attend(turn.locate(turn.appraisal.glimpse.who ? turn.appraisal.glimpse.who : turn.chief_concern()));
    turn.stand(Animation::alert);
    return Status::running;
  }
};

struct Regroup : Behavior {
  static constexpr std::string_view kind = "regroup";
  static constexpr bool stateless = true;

  [[nodiscard]] Status update(const TaskContext& context) const {
    constexpr double resigned_for = 20;
    Turn& turn = context.get<Turn>();
    if (!turn.appraisal.herd.center) return Status::failed;
    Vec3 center = *turn.appraisal.herd.center;
    if (const NavMap* map = turn.map())
      center =
          map->nearest_point(center, turn.body.bounding_radius, turn.species.flock_radius).value_or(center);
    const Status trip =
        turn.go(context, center, 1.3F * turn.species.walk_speed, turn.species.flock_radius / 4);
    return trip == Status::failed ? turn.give_up(plan(turn), resigned_for) : Status::running;
  }
};

}  // namespace wits::detail::creature

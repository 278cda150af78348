#pragma once

#include <string_view>
#include <wits/kits/creatures/detail/turn.hpp>

/// Running away and attacking, by choice or under orders.
namespace wits::detail::creature {

/// An order tells a creature where its target is.
inline Focus ordered_subject(const TaskContext& context, const Turn& turn) {
  const Order* order = turn.world.orders.current(turn.self);
  return order != nullptr ? Subject{order->target, order->position}.resolve(context) : Focus{};
}

struct Bolt : Behavior {
  static constexpr std::string_view kind = "flee";

  Vec3 refuge{};
  Regulator rethink{};
  Cooldown first_dash{};
  bool is_hemmed_in = false;  ///< no straight run takes it out of fear
  Escape escape{};

  void start(const TaskContext& context) {
    constexpr double dash_seconds = 2;
    first_dash.start(context.now, dash_seconds);
    Turn& turn = context.get<Turn>();
    const Focus danger = find_danger(context, turn);
    turn.raise(event_names::scared, danger.entity, danger.position.value_or(turn.body.position));
  }

  Status update(const TaskContext& context) {
    Turn& turn = context.get<Turn>();
    const Focus danger = find_danger(context, turn);
    if (!danger.position) return Status::failed;
    turn.attend(danger);
    if (plan(turn).obeys == OrderKind::flee &&
        turn.distance_to(*danger.position) > turn.species.fear_distance) {
      turn.world.orders.finish(turn.self);
      return Status::succeeded;
    }
    // One that stopped at the very edge of its fear would be scared again at once.
    if (!first_dash.ready(context.now)) turn.persistence = 1;
    // A new goal on a map may cost a search, so it is picked less often there.
    const bool is_cheap = turn.map() == nullptr || turn.distance_to(refuge) < 1.5F;
    if (rethink.ready(context.now, is_cheap ? 4 : 2)) {
      refuge = pick_refuge(turn, *danger.position);
      is_hemmed_in = turn.map() != nullptr && turn.species.run_speed > 0 &&
                     ground_distance(refuge, *danger.position) < turn.species.fear_distance;
    }
    const bool runs = is_hemmed_in
                          ? escape.run(context, *danger.position, turn.species.fear_distance, 1)
                          : turn.go(context, refuge, turn.species.run_speed, 0.3F) == Status::running;
    if (!runs) {
      turn.facing = danger.position;
      turn.mind.pose = Animation::alert;
    }
    return Status::running;
  }

  static void stop(const TaskContext& context) {
    Behavior::stop(context);
    const Turn& turn = context.get<Turn>();
    turn.raise(event_names::calmed, {}, turn.body.position);
  }

  void fields(Archive& archive) {
    archive.field("refuge", refuge);
    archive.field("rethink", rethink);
    archive.field("first_dash", first_dash);
    archive.field("is_hemmed_in", is_hemmed_in);
    archive.field("escape", escape);
  }

 private:
  [[nodiscard]] Focus find_danger(const TaskContext& context, const Turn& turn) const {
    return plan(turn).obeys ? ordered_subject(context, turn) : turn.locate(turn.threat());
  }

  /// Away, but with the herd, and not too far from home.
  static Vec3 escape_direction(const Turn& turn, Vec3 danger) {
    const Vec3 here = turn.body.position;
    Vec3 away = unit(on_ground(here - danger));
    if (length_squared(away) == 0) away = unit(on_ground(turn.body.heading));
    Vec3 bend{};
    if (const Herd& herd = turn.appraisal.herd; herd.is_near && herd.center) {
      const Herding& weights = turn.species.flock;
      const Vec3 along = truncate(herd.velocity / math::larger(turn.species.run_speed, 0.01F), 1);
      const Vec3 inwards = truncate(on_ground(*herd.center - here) * (2 / turn.species.flock_radius), 1);
      bend = (along * (2 * weights.alignment) + inwards * (2 * weights.cohesion)) *
                 static_cast<float>(turn.mind.mood(Source::sociability)) +
             herd.push * (0.2F * weights.separation);
    }
    if (turn.distance_to(turn.mind.shown.home) > 1.5F * turn.species.home_radius)
      bend += unit(on_ground(turn.mind.shown.home - here));
    return unit(away + truncate(bend * 0.6F, 0.8F));
  }

  /// On a map it fans out round walls.
  static Vec3 pick_refuge(const Turn& turn, Vec3 danger) {
    const Vec3 here = turn.body.position;
    const float flight = turn.species.fear_distance + 4;
    const Vec3 straight = escape_direction(turn, danger);
    const NavMap* map = turn.map();
    if (map == nullptr) return here + straight * flight;
    const double yaw = yaw_of(straight);
    Vec3 best = here;
    float best_score = -math::infinity;
    for (const int degrees : {0, 30, -30, 60, -60, 90, -90, 120, -120}) {
      const Vec3 end = here + direction_of_yaw(yaw + math::radians(degrees)) * flight;
      const NavHit hit = map->clear_line(here, end, turn.body.bounding_radius);
      if (degrees == 0 && hit.fraction > 0.95F) return hit.point;
      const float score = ground_distance(hit.point, danger) + 4 * hit.fraction -
                          0.05F * ground_distance(hit.point, turn.mind.shown.home);
      if (score > best_score) best = hit.point;
      best_score = math::larger(best_score, score);
    }
    return best;
  }
};

/// Fight, hunt and attack.
struct Chase : Behavior {
  static constexpr std::string_view kind = "chase";

  bool is_going_home = false;

  Status update(const TaskContext& context) {
    constexpr double baffled_for = 20;
    Turn& turn = context.get<Turn>();
    const Plan& aim = plan(turn);
    const Focus victim = find_victim(context, turn);
    if (!victim.position) return Status::failed;
    turn.attend(victim);
    if (aim.manner == Manner::fight && !aim.obeys && !turn.is_in_reach(victim) && has_strayed(turn)) {
      const Status trip = turn.go(context, turn.mind.shown.home, 1.3F * turn.species.walk_speed, 1);
      return trip == Status::failed ? turn.give_up(aim, baffled_for) : Status::running;
    }

    const float gap =
        victim.in_view ? turn.contact_distance(victim.entity) + turn.species.attack_range / 2 : 0.5F;
    const Status trip = take_stand(context, victim, turn.reach_to(victim.entity))
                            ? Status::running
                            : turn.go(context, meeting_point(turn, victim), turn.species.run_speed, gap);
    if (turn.is_in_reach(victim)) {
      if (turn.strike(context, victim) && !aim.need.empty())
        (void)turn.mind.needs.lower(aim.need, aim.relief);
    } else if (trip != Status::running && !aim.obeys) {
      // It can see the other, and has got as near as it can.
      if (trip == Status::failed || turn.is_walled_off(victim)) return turn.give_up(aim, baffled_for);
      turn.mind.pose = Animation::sniff;
    }
    return Status::running;
  }

  void fields(Archive& archive) { archive.field("is_going_home", is_going_home); }

 private:
  [[nodiscard]] Focus find_victim(const TaskContext& context, const Turn& turn) const {
    if (plan(turn).obeys) return ordered_subject(context, turn);
    return turn.locate(plan(turn).manner == Manner::hunt ? turn.appraisal.prey.who : turn.appraisal.foe.who);
  }

  bool has_strayed(const Turn& turn) {
    const float leash = turn.species.home_radius + (is_going_home ? 0 : turn.species.fear_distance);
    is_going_home = turn.distance_to(turn.mind.shown.home) > leash;
    return is_going_home;
  }

  /// Close up, it heads off one that it can see.
  static Vec3 meeting_point(const Turn& turn, const Focus& victim) {
    constexpr float pursuit_range = 4;
    const Vec3 there = victim.position.value_or(turn.body.position);
    const Vehicle* other = turn.world.entities().find(victim.entity);
    if (other == nullptr || !victim.in_view || turn.distance_to(there) > pursuit_range) return there;
    const float closing = math::larger(turn.species.run_speed + length(other->velocity), 0.01F);
    const Vec3 ahead =
        there + on_ground(other->velocity) * math::smaller(turn.distance_to(there) / closing, 1.5F);
    return turn.map() == nullptr || turn.map()->is_clear(there, ahead) ? ahead : there;
  }
};

}  // namespace wits::detail::creature

#pragma once

#include <cstdint>
#include <optional>
#include <wits/actions/waiting.hpp>
#include <wits/kits/soldiers/states/calm.hpp>

/// The states of a soldier that has a lead, but no enemy in view.
namespace wits::soldiers {

struct AlertState : Drill {
  ZoneEscape escape{};

  static void start(const TaskContext& context) {
    const auto& self = context.get<Self>();
    self.say(self.knows.enemy.in_view ? Voice::spotted_enemy : Voice::alert);
    self.share_lead(PackLevel::alerted);
  }
  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    if (self.follow_suspicion()) self.share_lead(PackLevel::alerted);
    if (escape.update(self)) return Status::running;
    const std::optional<Vec3>& lead = self.knows.enemy.position;
    if (!lead) self.stand();
    if (lead)
      self.advance_on(*lead, self.kind.search.pace, 2 * self.body.bounding_radius + self.kind.body.arrival);
    self.face(lead && self.enemy_distance() > self.kind.combat.melee_range && can_watch(context, *lead)
                  ? lead
                  : std::nullopt);
    return Status::running;
  }
  void fields(Archive& archive) { archive.field("escape", escape); }

 private:
  /// While its way there brushes a corner, it looks where it is going.
  static bool can_watch(const TaskContext& context, Vec3 lead) {
    const auto& self = context.get<Self>();
    return self.has_view_of(lead) &&
           (self.is_line_clear(lead) || !context.get<CrowdSystem>().is_line_clear(self.body.position, lead));
  }
};

/// Goes from one place round the last known position to the next, and looks about at each. The members of a
/// squad take a sector each.
struct SearchState : Drill {
  std::optional<Vec3> center{};
  std::optional<Vec3> place{};
  std::uint32_t leg = 0;
  bool is_looking = false;
  actions::LookAround look{};

  static void start(const TaskContext& context) {
    const auto& self = context.get<Self>();
    if (self.knows.lead == Lead::sight) self.say(Voice::lost_target);
  }

  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    if (self.follow_suspicion()) self.share_lead(PackLevel::alerted);
    const Vec3 lead = self.knows.enemy.position.value_or(center.value_or(self.body.position));
    if (!center || ground_distance(*center, lead) > self.kind.search.radius / 2) {
      *this = {{}, lead};
      self.face({});
    }
    is_looking ? look_about(context, self) : walk_on(context, self);
    // An order to attack is followed for however long the way is.
    const bool is_sent = leg == 0 && !is_looking && self.is_ordered_to(OrderKind::attack);
    if (is_sent || !time_reached(self.quiet_for(), self.kind.search.time)) return Status::running;
    if (self.is_ordered_to(OrderKind::attack)) context.get<OrderSystem>().fail(self.id, "not_found");
    return self.fire("gave_up");
  }

  void fields(Archive& archive) {
    archive.field("center", center, limits::coordinate);
    archive.field("place", place, limits::coordinate);
    archive.field("leg", leg);
    archive.field("is_looking", is_looking);
    archive.field("look", look);
  }
  [[nodiscard]] Value explain() const { return Value::object({{"place", to_value(place)}, {"leg", leg}}); }

 private:
  void walk_on(const TaskContext& context, const Self& self) {
    if (!place) {
      place = self.search_place(leg);
      if (place) self.announce(event_names::searching, self.knows.enemy.entity, place, {}, leg);
    }
    if (self.advance_on(place.value_or(*center), self.kind.search.pace) == Status::running) return;
    is_looking = true;
    look = {.seconds = self.kind.search.look_time};
    look.start(context);
  }

  void look_about(const TaskContext& context, const Self& self) {
    if (!self.must_move() && look.update(context) == Status::running) return;
    self.face({});
    is_looking = false;
    if (self.must_move()) return;
    place.reset();
    ++leg;
  }
};

/// Walks to the lead and turns on the spot.
struct InvestigateState : Drill {
  std::optional<double> arrived_after{};  ///< seconds in the state
  double ahead = 0;                       ///< the yaw on arrival

  static void start(const TaskContext& context) { context.get<Self>().say(Voice::remark); }
  Status update(const TaskContext& context) {
    const auto& self = context.get<Self>();
    const InvestigateFigures& figures = self.kind.investigate;
    if (!arrived_after) {
      if (time_reached(self.time_in_state(), figures.walk_limit)) return self.fire("timed_out");
      const Vec3 lead = self.knows.enemy.position.value_or(self.body.position);
      if (self.advance_on(lead, figures.pace, self.kind.patrol.waypoint_radius) == Status::running)
        return Status::running;
      self.stand();
      arrived_after = self.time_in_state();
      ahead = yaw_of(self.body.heading);
    }
    const double looked = self.time_in_state() - *arrived_after;
    if (time_reached(looked, figures.look_time)) return self.fire("nothing_found");
    const double yaw = ahead + math::two_pi * figures.turns * looked / figures.look_time;
    constexpr float gaze_distance = 100;
    self.face(self.body.position + direction_of_yaw(yaw) * gaze_distance);
    return Status::running;
  }
  void fields(Archive& archive) {
    archive.field("arrived_after", arrived_after, limits::duration);
    archive.field("ahead", ahead, Limits::between(-4, 4));
  }
};

}  // namespace wits::soldiers

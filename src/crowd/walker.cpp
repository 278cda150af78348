#include "walker.hpp"

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace wits::detail {
namespace {

/// As `list_if`.
template <class State>
void list_boxed(Archive& archive, std::string_view key, bool is_there, Boxed<State>& state) {
  if (archive.seldom(key, is_there)) {
    archive.field(key, state.edit());
  } else if (archive.is_loading()) {
    state.reset();
  }
}

}  // namespace

void Walker::head_for(std::uint32_t route_index) {
  const auto leg_to = [&](std::size_t index) {
    return leg_length(agent.route[index - 1].position, agent.route[index]);
  };
  if (route_index > 0 && route_index == agent.route_index + 1) {
    tail = math::larger(tail - leg_to(route_index), 0.0F);
  } else {
    tail = 0;
    for (std::size_t index = route_index + 1; index < agent.route.size(); ++index) tail += leg_to(index);
  }
  agent.route_index = route_index;
  if (is_on_last_leg()) tail = 0;
}

void Walker::drop_route() {
  if (!agent.route.empty()) ++agent.route_serial;
  agent.route.clear();
  agent.route_index = 0;
  tail = beyond = 0;
  route_end = RouteEnd::goal;
  lookout.reset();
  if (conduct.detour.kind == DetourKind::past) conduct.detour = {};
  if (passage == Passage::queueing) passage = Passage::none;
}

void Walker::plan_afresh() {
  if (agent.order == MoveOrder::follow_route || !is_under_way()) return;
  drop_route();
  if (plan_now == Replan::none) plan_now = Replan::link_changed;
}

std::uint64_t Walker::lift_call() const {
  if (ride->is_queued()) return std::uint64_t{1} << ride->from;
  return ride->is_on_link() && !agent.options.paused ? std::uint64_t{1} << ride->to : 0;
}

void Walker::leave_lift_at(std::uint32_t stop, Vec3 landing) {
  ride.edit().phase = RidePhase::leaving;
  ride.edit().is_past_gate = false;
  if (std::exchange(ride.edit().to, stop) == stop) return;
  ride.edit().is_diverted = true;
  crossing.edit().exit = landing;
}

void Walker::step_off_deck() {
  ride.reset();
  passage = Passage::none;
  is_placed = false;
  plan_afresh();
}

void Walker::end_trip(TripStatus status, const Name& reason) {
  agent.status = status;
  agent.reason = reason;
  // The game's own route cannot be planned again, so a retry needs it.
  if (agent.order != MoveOrder::follow_route || status == TripStatus::arrived) drop_route();
  plan_now = plan_soon = Replan::none;
  plan_wait = reason == "stuck" ? retry_seconds : 0;
  rests = !reason.empty();
  // A retry has that record to beat, and `explain` still names who was in the way.
  const bool is_stuck = reason == "stuck";
  progress = is_stuck ? Progress{.record = progress.record, .blocker = progress.blocker} : Progress{};
  if (is_stuck && !is_retrying && progress.record != Progress::unmeasured) measure_from(progress.record);
  progress.least_left = Progress::unmeasured;
  gear = {};
  stroke_left = 0;
  is_retrying = false;
  milestones.clear();
  conduct.end_turn();
  has_news = true;
}

void Walker::watch_progress(float left, float radius, float speed, float dt) {
  const float stride = math::smaller(0.25F * radius + 0.01F, 0.5F * speed);
  const float give = 4 * radius + (style->family == StyleFamily::vehicle ? 2 * style->turning_radius : 0);
  const float record = progress.record;
  const auto stalls = [&] {
    return static_cast<int>(progress.stalled / stall_seconds) +
           static_cast<int>(progress.doubt / (3 * stall_seconds));
  };
  const int stalls_before = stalls();
  progress.watch(left + beyond, stride, give, asked_for == Replan::none ? dt : 0, has_company);
  if (const float lost = left + beyond - progress.record; lost > give)
    progress.allow_from_now((style->family == StyleFamily::vehicle ? 4 : 1.5F) * lost /
                            math::larger(speed, 1e-3F));
  if (is_retrying && progress.record < record && record != Progress::unmeasured) {
    is_retrying = false;
    agent.status = TripStatus::under_way;
    agent.reason = {};
  }
  const bool has_just_tried = last_plan == Replan::stuck && plan_wait > 0;
  if (stalls() > stalls_before && progress.held > 1 && passage == Passage::none && !has_just_tried)
    plan_now = Replan::stuck;
}

void Walker::fields(Archive& archive) {
  constexpr Limits brief = Limits::between(0, 1000);
  constexpr Limits velocity = Limits::between(-1e7, 1e7);
  agent.fields(archive);
  archive.field("passage", passage);
  if (passage != Passage::none) archive.field("crossing", crossing.edit());
  archive.field("route_end", route_end);
  archive.field("plan_now", plan_now);
  archive.field("plan_soon", plan_soon);
  archive.field("asked_for", asked_for);
  archive.field("last_plan", last_plan);
  archive.field("is_placed", is_placed);
  archive.field("has_scraped", has_scraped);
  archive.field("has_company", has_company);
  archive.field("has_reported", has_reported);
  archive.field("rests", rests);
  archive.field("has_orders", has_orders);
  archive.field("is_airborne", is_airborne);
  archive.field("swerve", swerve, velocity);
  archive.field("urge", urge, velocity);
  archive.field("favour", favour, Limits::between(-100, 100));
  archive.field("yielding", yielding, limits::fraction);
  archive.field("flocking", flocking, velocity);
  archive.field("left_at", left_at, limits::coordinate);
  archive.field("room_center", room_center, limits::coordinate);
  archive.field("room", room, Limits::between(-1, 1e7));
  archive.field("tail", tail, Limits::between(0, 1e16));
  archive.field("least_left", progress.least_left, Limits::between(0, Progress::unmeasured));
  archive.field("stalled", progress.stalled, brief);
  archive.field("look_wait", look_wait, brief);
  archive.field("plan_wait", plan_wait, brief);
  archive.field("reversing", stroke_left, brief);
  archive.field("waypoint_radius", waypoint_radius, limits::distance);
  archive.field("planned_goal", planned_goal, limits::coordinate);
  archive.field("on_map", map);
  archive.field("blocker", progress.blocker);
  list_boxed(archive, "ride", ride->phase != RidePhase::none, ride);
  if (archive.seldom("trip_so_far", is_retrying || beyond > 0 || progress.is_begun())) {
    archive.object("trip_so_far", [&] {
      archive.field("is_retrying", is_retrying);
      archive.field("beyond", beyond, Limits::between(0, 1e16));
      progress.fields(archive);
    });
  } else if (archive.is_loading()) {
    is_retrying = false;
    beyond = 0;
    progress = {.least_left = progress.least_left, .stalled = progress.stalled, .blocker = progress.blocker};
  }
  if (archive.is_loading()) milestones.clear();
  if (archive.seldom("milestones", !milestones.empty()))
    archive.field("milestones", milestones, limits::any.at_most_count(Milestone::most));
  if (archive.is_loading()) post.reset();
  if (archive.seldom("post", post.has_value())) archive.field("post", post, limits::coordinate);
  if (archive.is_loading()) imposed = 0;
  if (archive.seldom("imposed", imposed > 0)) archive.field("imposed", imposed, brief);
  list_if(archive, "gear", gear.backs || gear.stroke != 0, gear);
  list_if(archive, "conduct", !conduct.is_plain(), conduct);
  list_boxed(archive, "lookout", !lookout->is_blank(), lookout);
  archive.require(!is_retrying || agent.status == TripStatus::unreachable, "status",
                  "must be \"unreachable\" while it tries again");
  archive.require(conduct.detour.kind != DetourKind::past || conduct.detour.rejoins_at == 0 ||
                      conduct.detour.rejoins_at < agent.route.size(),
                  "conduct", "its detour leads to no point of the route");
  archive.require((passage == Passage::carried) == (ride->phase == RidePhase::standing) &&
                      (!ride->is_on_link() || passage == Passage::crossing),
                  "passage", "does not fit its ride");
  archive.require(passage != Passage::queueing || nears_link(), "passage", "there is no link to queue for");
  archive.require(route_end == RouteEnd::goal || !agent.route.empty(), "route_end", "there is no route");
  archive.require(agent.options.remote || agent.link.empty() != (passage == Passage::crossing), "link",
                  "must be set exactly while a link is being crossed");
}

}  // namespace wits::detail

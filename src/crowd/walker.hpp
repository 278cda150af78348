#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/core/detail/prefetch.hpp>
#include <wits/crowd/agent.hpp>
#include <wits/crowd/style.hpp>

#include "boxed.hpp"
#include "conduct.hpp"
#include "lookout.hpp"
#include "mover.hpp"
#include "progress.hpp"
#include "ride.hpp"
#include "route_walk.hpp"

namespace wits::detail {

/// Why a route is planned.
enum class Replan : std::uint8_t {
  none,
  new_target,
  target_moved,
  blocked,
  obstacle_moved,
  link_changed,
  style_changed,
  stuck,
  map_baked,
  retry,
  route_continues,
  crowded,
  tight_turn,
};
constexpr std::array<std::string_view, 13> enum_names(Replan /*reason*/) {
  return {"none",          "new_target", "target_moved", "blocked", "obstacle_moved",  "link_changed",
          "style_changed", "stuck",      "map_baked",    "retry",   "route_continues", "crowded",
          "tight_turn"};
}

template <class Enum>
std::string_view name_of(Enum value) {
  return enum_names(value)[static_cast<std::size_t>(value)];
}

/// What the last point of a route is.
enum class RouteEnd : std::uint8_t {
  goal,
  beside_goal,    ///< as near as the body fits, which counts as there
  short_of_goal,  ///< as near as the map allows
  cut,            ///< the route goes on
};
constexpr std::array<std::string_view, 4> enum_names(RouteEnd /*end*/) {
  return {"goal", "beside_goal", "short_of_goal", "cut"};
}

/// A stretch that an agent does not simply walk.
enum class Passage : std::uint8_t {
  none,
  queueing,       ///< for the link that its route takes next
  crossing,       ///< that link
  stepping_out,   ///< of a wall, or down from the air, to `Crossing::exit`
  carried,        ///< by a deck that it stands on
  squeezing_out,  ///< of an obstacle, by way of `Crossing::exit`
};
constexpr std::array<std::string_view, 6> enum_names(Passage /*passage*/) {
  return {"none", "queueing", "crossing", "stepping_out", "carried", "squeezing_out"};
}

/// Kept apart from the route, which a new order may replace halfway over.
struct Crossing {
  Vec3 start{};  ///< where the agent stood
  Vec3 entrance{};
  Vec3 exit{};
  LinkKind kind = LinkKind::ramp;
  float seconds = 0;                   ///< spent queueing or stepping out
  float speed_limit = math::infinity;  ///< that of the slowest ahead of it
  bool is_exact = false;               ///< it is known to be clear only from its entrance

  void fields(Archive& archive) {
    archive.field("start", start, limits::coordinate);
    archive.field("entrance", entrance, limits::coordinate);
    archive.field("exit", exit, limits::coordinate);
    archive.field("kind", kind);
    archive.field("seconds", seconds, limits::duration);
    archive.field("speed_limit", speed_limit, Limits::at_least(0).or_infinite());
    is_exact = archive.seldom("is_exact", is_exact);
    if (is_exact) archive.field("is_exact", is_exact);
  }
};

struct DefinedStyle : MoveStyle {
  Name name;
  Name nav_profile;        ///< its profile's name in the `NavSystem`
  std::uint64_t hash = 0;  ///< of its name and figures
};

/// A point on the part of a long route that an agent does not keep. It plans from one to the next, which
/// costs far less than planning to its goal each time.
struct Milestone {
  static constexpr std::size_t most = 32;

  Vec3 position{};
  float left = 0;  ///< metres from there to the route's end

  void fields(Archive& archive) {
    archive.field("position", position, limits::coordinate);
    archive.field("left", left, Limits::between(0, 1e16));
  }
};

/// A `CrowdSystem`'s data for one agent. What each step reads comes first.
struct Walker {
  /// Seconds without progress between new plans.
  static constexpr float stall_seconds = 1.5F;
  static constexpr float retry_seconds = 3;
  /// One that has arrived makes up any distance that it has lost at a speed that would take this long.
  static constexpr float tagging_seconds = 0.3F;

  const DefinedStyle* style = nullptr;  ///< follows from the options
  Passage passage = Passage::none;
  RouteEnd route_end = RouteEnd::goal;
  Replan plan_now = Replan::none;
  Replan plan_soon = Replan::none;  ///< once `plan_wait` is over
  Replan asked_for = Replan::none;  ///< while a search is awaited
  Replan last_plan = Replan::none;
  bool is_placed = false;     ///< known to stand on its ground, unless it is no longer at `left_at`
  bool has_scraped = false;   ///< a wall, since it last looked ahead
  bool has_company = false;   ///< so that a wait is a queue, and no sign of being stuck
  bool has_reported = false;  ///< this goal as unreachable
  bool rests = false;         ///< it has arrived, and does not go back to its goal when pushed off it
  bool has_orders = false;    ///< of its own; a swarm member without any follows its leader
  bool is_airborne = false;
  bool is_retrying = false;  ///< it tries again, but counts as stuck until it gets farther than before
  Gear gear{};
  // These last for part of a step, and are not state.
  bool has_news = false;  ///< its status is yet to be announced
  bool has_moved = false;

  Vec3 swerve{};
  Vec3 urge{};
  float favour = 0;
  float yielding = 0;
  Vec3 flocking{};  ///< metres a second that its swarm adds
  Vec3 left_at{};
  Vec3 room_center{};
  float room = 0;         ///< metres from there that are clear of walls; negative until measured
  float tail = 0;         ///< metres of route beyond the point that it is heading for
  float beyond = 0;       ///< metres more, after a route that is cut
  float look_wait = 0;    ///< seconds until it next looks for a short cut
  float plan_wait = 0;    ///< seconds
  float stroke_left = 0;  ///< seconds
  float waypoint_radius = 0;
  Vec3 planned_goal{};
  Progress progress{};

  NavAgent agent{};
  /// Where it belongs while it is idle. One with no order has it from when it comes to rest, and any other
  /// only while it is away.
  std::optional<Vec3> post{};
  /// Seconds that it has spent on having others make way for its return, since a trip last moved it.
  float imposed = 0;
  Conduct conduct{};
  Name map{};  ///< the one that it stands on
  // `Crowd::equip` gets the memory for these ahead of need.
  Boxed<Crossing> crossing{};
  Boxed<Ride> ride{};
  Boxed<Lookout> lookout{};
  Vector<Milestone> milestones{};  ///< the next one last

  /// Asks for its memory, from its start up to one of its members.
  void prefetch_up_to(const void* member) const {
    prefetch_bytes(this, static_cast<std::size_t>(static_cast<const char*>(member) -
                                                  reinterpret_cast<const char*>(this)));
  }

  [[nodiscard]] bool is_under_way() const { return agent.status == TripStatus::under_way || is_retrying; }
  /// Whether the next round of turns must look at it, though it has no narrow place ahead.
  [[nodiscard]] bool has_dealings() const {
    return ((progress.is_held_up() || progress.blocker || is_retrying) && is_under_way()) ||
           !conduct.is_plain();
  }
  [[nodiscard]] bool is_off_footing() const {
    return passage == Passage::stepping_out || passage == Passage::squeezing_out;
  }
  [[nodiscard]] bool is_at_post(const Mover& body) const {
    return ground_distance(body.position, *post) < 0.5F * body.radius + 0.15F * body.turning_radius;
  }
  [[nodiscard]] bool is_away(const Mover& body) const {
    return post && (agent.has_goal() || !is_at_post(body));
  }
  [[nodiscard]] bool asks_way() const { return conduct.homing == Homing::asking; }
  [[nodiscard]] bool awaits_route() const { return asked_for != Replan::none || plan_now != Replan::none; }
  [[nodiscard]] std::span<const RoutePoint> route_ahead() const {
    return std::span(agent.route).subspan(agent.route_index);
  }
  /// Metres to the last point that it keeps. There must be a route.
  [[nodiscard]] float route_left(Vec3 position) const {
    return leg_length(position, agent.route[agent.route_index]) + tail;
  }
  [[nodiscard]] bool flies() const { return style->family == StyleFamily::air; }
  [[nodiscard]] bool is_on_last_leg() const { return agent.route_index + 1 >= agent.route.size(); }
  /// Whether the point that it is heading for is where a link begins.
  [[nodiscard]] bool nears_link() const {
    return !is_on_last_leg() && agent.route[agent.route_index + 1].ends_link();
  }
  /// A far goal may drift further than a near one before the route is planned again.
  [[nodiscard]] bool has_goal_moved(Vec3 here) const {
    return distance(agent.goal, planned_goal) > 0.3F + 0.1F * distance(here, agent.goal);
  }

  void head_for(std::uint32_t route_index);
  void drop_route();
  /// For one that is put down where its route does not lead.
  void plan_afresh();
  /// The bit of the stop at which it wants its lift, if it does.
  [[nodiscard]] std::uint64_t lift_call() const;
  void leave_lift_at(std::uint32_t stop, Vec3 landing);
  void step_off_deck();
  void expect_progress() { progress = {}; }
  /// Starts a new record at this many metres left. One that was stuck must beat it by some way.
  void measure_from(float left) {
    progress.least_left = left;
    progress.record = math::larger(left - (agent.reason == "stuck" ? 5 * style->profile.radius : 0), 0.0F);
  }
  /// Plans again from time to time while it makes no progress. `left` is in metres.
  void watch_progress(float left, float radius, float speed, float dt);
  /// Notes where one that is idle belongs, before others move it.
  void keep_post(Vec3 position) {
    if (post || agent.reason == "stuck") return;
    post = agent.status == TripStatus::arrived && !rests && agent.order == MoveOrder::go_to &&
                   agent.trip.tolerance < 1
               ? Vec3{agent.goal.x, position.y, agent.goal.z}
               : position;
  }
  void forget_post() {
    post.reset();
    imposed = 0;
    conduct.homing = Homing::straight;
    if (conduct.detour.kind == DetourKind::back) conduct.detour = {};
  }
  /// Safe on any thread; `Crowd::announce` must follow.
  void end_trip(TripStatus status, const Name& reason = {});

  void prefetch_held() const { prefetch_items(agent.route); }
  void fields(Archive& archive);
};

}  // namespace wits::detail

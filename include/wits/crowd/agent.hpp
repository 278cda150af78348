#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/nav/path.hpp>

namespace wits {

enum class TripStatus : std::uint8_t { none, under_way, arrived, unreachable };
constexpr std::array<std::string_view, 4> enum_names(TripStatus /*status*/) {
  return {"none", "under_way", "arrived", "unreachable"};
}

/// What an agent was last told, by the `CrowdSystem` call of the same name.
enum class MoveOrder : std::uint8_t { stop, go_to, follow, follow_route, drive, let_go };
constexpr std::array<std::string_view, 6> enum_names(MoveOrder /*order*/) {
  return {"stop", "go_to", "follow", "follow_route", "drive", "let_go"};
}

struct TripOptions {
  float tolerance = 0.3F;  ///< metres from the goal, over the ground, that count as there; 0 or more
  float pace = 1;          ///< the share of `max_speed` to go at, above 0 and at most 1

  friend bool operator==(const TripOptions&, const TripOptions&) = default;

  void fields(Archive& archive) {
    archive.field("tolerance", tolerance, limits::distance.about("How near to the goal counts as there."));
    archive.field("pace", pace, Limits::above(0, 1).about("The share of its top speed to go at."));
  }
};

struct VelocityOptions {
  float seconds = math::infinity;  ///< after which it stops; 0 or more
  bool at_once = false;            ///< takes on the velocity in one step, whatever its `max_force`
  bool swerves = true;             ///< false holds its line, though bodies still never overlap

  void fields(Archive& archive) {
    archive.field("seconds", seconds, limits::duration.or_infinite());
    archive.field("at_once", at_once);
    archive.field("swerves", swerves);
  }
};

/// A style and these options are written to the body's `max_speed`, `max_force`, `max_turn_rate`, `mass` and
/// `bounding_radius`. Each step reads the body, so the game may change those at any time.
struct NavAgentOptions {
  Name style = "walker";
  std::optional<float> speed{};      ///< metres a second, 0 to 10⁶; unset is the style's
  std::optional<float> radius{};     ///< metres, 0 to 1,000; unset is the style's
  std::optional<float> turn_rate{};  ///< radians a second, above 0; unset is the style's
  Name map{};                        ///< empty is the map under the agent
  Name group{};                      ///< the flock of a swarm; empty is a group like any other
  bool avoidance = true;             ///< false keeps to its path, though bodies still never overlap
  bool retry = true;                 ///< tries an unreachable goal again every 3 s
  bool paused = false;               ///< holds still, and is not pushed, without forgetting its order
  bool manual_links = false;  ///< the game moves it over ladders, jumps and teleporters; see `finish_link`
  bool remote = false;        ///< another peer moves it; here it is only avoided
  bool own_body = false;      ///< nothing is written to the body: the style gives only the manner of moving
  bool quiet = false;         ///< raises no events, and leaves `activity` to whatever gives it orders
  bool drawn = true;          ///< false leaves it out of debug drawing

  friend bool operator==(const NavAgentOptions&, const NavAgentOptions&) = default;

  void fields(Archive& archive) {
    archive.field("style", style, limits::name);
    archive.field("speed", speed, limits::speed);
    archive.field("radius", radius, NavProfile::radius_limits);
    archive.field("turn_rate", turn_rate, Limits::above(0).or_infinite());
    archive.field("map", map);
    archive.field("group", group);
    archive.field("avoidance", avoidance);
    archive.field("retry", retry);
    archive.field("paused", paused);
    archive.field("manual_links", manual_links);
    archive.field("remote", remote);
    archive.field("own_body", own_body);
    archive.field("quiet", quiet);
    archive.field("drawn", drawn);
  }
};

/// All that one peer must tell another about an agent, beside its body.
struct NavAgent {
  /// A longer route is cut here and planned again near its end, which bounds an agent's memory.
  static constexpr std::size_t max_planned_points = 20;
  static constexpr std::size_t max_route_points = 65536;

  MoveOrder order = MoveOrder::stop;
  TripStatus status = TripStatus::none;
  Vec3 goal{};  ///< metres; for `drive`, the velocity
  TripOptions trip{};
  VelocityOptions drive{};  ///< its `seconds` count down
  EntityId followed{};
  std::optional<Vec3> facing{};    ///< the point that it turns to; empty is the way it goes
  Vector<RoutePoint> route{};      ///< from where it was planned; empty where the way is straight
  std::uint32_t route_index = 0;   ///< the point that it is heading for
  std::uint32_t route_serial = 0;  ///< changes whenever `route` does
  float link_progress = 0;         ///< 0 to 1
  NavAgentOptions options{};
  Name link{};    ///< the id of the link that it is on, or empty
  Name reason{};  ///< why the goal is unreachable; "taken" if it arrived beside a goal that another has

  void fields(Archive& archive) {
    archive.field("order", order);
    archive.field("status", status);
    archive.field("goal", goal, order == MoveOrder::drive ? Limits::between(-1e6, 1e6) : limits::coordinate);
    archive.field("trip", trip);
    archive.field("drive", drive);
    archive.field("followed", followed);
    archive.field("facing", facing, limits::coordinate);
    archive.field("route", route, limits::any.at_most_count(max_route_points));
    archive.field("route_index", route_index);
    archive.field("route_serial", route_serial);
    archive.field("link_progress", link_progress, limits::fraction);
    archive.field("options", options);
    archive.field("link", link);
    archive.field("reason", reason);
    for (std::size_t index = 0; index < route.size() && archive.is_validating(); ++index)
      archive.require(is_in_world(route[index].position), "route", "has a point outside the world");
    archive.require(route_index == 0 || route_index < route.size(), "route_index", "is past the route's end");
    archive.require(has_goal() == (status != TripStatus::none), "status",
                    "must be \"none\" exactly when the order has no goal");
  }

  [[nodiscard]] bool has_goal() const {
    return order == MoveOrder::go_to || order == MoveOrder::follow || order == MoveOrder::follow_route;
  }
};

}  // namespace wits

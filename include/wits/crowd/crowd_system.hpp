#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/core/names.hpp>
#include <wits/crowd/agent.hpp>
#include <wits/crowd/lift.hpp>
#include <wits/crowd/style.hpp>
#include <wits/nav/nav_system.hpp>

namespace wits {

namespace detail {
class Crowd;
}  // namespace detail

struct CrowdOptions {
  float door_seconds = 0.5F;  ///< that a door takes to open or close, 0 to 1,000

  void fields(Archive& archive) { archive.field("door_seconds", door_seconds, Limits::between(0, 1000)); }
};

enum class DoorMode : std::uint8_t { automatic, open, closed };
constexpr std::array<std::string_view, 3> enum_names(DoorMode /*mode*/) {
  return {"automatic", "open", "closed"};
}

struct CrowdStats {
  std::size_t agents = 0;
  std::size_t remote = 0;
  std::size_t under_way = 0;
  std::size_t planning = 0;  ///< agents that wait for a route
  std::size_t on_links = 0;
  std::size_t bodies = 0;  ///< from `add_body`
  /// How often each event has been raised.
  std::uint64_t arrived = 0;
  std::uint64_t unreachable = 0;
  std::uint64_t replanned = 0;
  std::uint64_t link_started = 0;
  std::uint64_t link_finished = 0;
  std::uint64_t style_changed = 0;
};

/// Moves agents to their goals, over `NavSystem`'s maps or open ground, round each other and never through.
/// Where there is no room to pass, they take turns and make way.
/// It raises "arrived", "unreachable", "replanned", "link_started", "link_finished" and "style_changed".
///
/// An order to an entity that is no agent `adopt`s it. An inactive body is neither moved nor avoided. A call
/// about an entity that is gone is refused, or does nothing if it returns no `Result`.
class CrowdSystem final : public System {
 public:
  explicit CrowdSystem(Stage& stage, const CrowdOptions& options = {});

  Result<void> set_options(const CrowdOptions& options);
  [[nodiscard]] const CrowdOptions& options() const;

  /// Sets `NavSystem`'s default map. With no map the ground is open, but for its obstacle zones.
  void set_map(const Shared<NavMap>& map);
  void set_map(const Shared<const Grid>& grid) { set_map(grid ? make_nav_map(grid) : nullptr); }
  [[nodiscard]] const NavMap* map() const;
  /// The height of open ground, and of whatever a flier must clear. It is called on the stepping thread, and
  /// an answer that is not finite is ignored.
  void set_ground_height(Function<float(float x, float z)> height);

  /// Defining a name again replaces it, for the agents that have it too. To derive a style, copy one.
  Result<void> define_style(const Name& name, const MoveStyle& style);
  /// Reads an authored object of styles by name. Each starts from its `base`, which is "walker" by default.
  /// A file that is loaded again under the same name replaces what it gave before.
  Result<void> load_styles(std::string_view json, std::string_view file = {});
  /// The same for a parsed file.
  Result<void> load_styles_value(const Value& tree, std::string_view file = {});
  /// The same for the object that `archive` stands on.
  void load_styles(Archive& archive);
  /// Null if there is none.
  [[nodiscard]] const MoveStyle* find_style(std::string_view name) const;
  /// In order.
  [[nodiscard]] Vector<Name> style_names() const;

  Result<EntityId> spawn(Vec3 position, const NavAgentOptions& options = {});
  /// Makes the entity an agent, or gives an agent new options.
  Result<void> add(EntityId entity, const NavAgentOptions& options);
  /// Adds it with `own_body` and `quiet`, unless it is an agent already.
  Result<void> adopt(EntityId entity);
  /// Has agents avoid a body that the game moves, such as a player, by its `bounding_radius` and `velocity`.
  Result<void> add_body(EntityId entity, float height = 1.8F);
  [[nodiscard]] bool has_body(EntityId entity) const;
  /// Stops moving or avoiding the entity. Returns false, and does nothing, if it was doing neither.
  bool remove(EntityId entity);

  Result<void> set_style(EntityId agent, const Name& style);
  Result<void> set_paused(EntityId agent, bool paused);
  /// False takes the agent over: it plans from where its body is, and carries on with its order.
  Result<void> set_remote(EntityId agent, bool remote);

  /// Starts a trip, or moves the goal of the present one, which is cheap enough to do every step. The same
  /// goal again changes nothing. If the goal cannot be reached, the agent goes as near as it can.
  Result<void> go_to(EntityId agent, Vec3 goal, const TripOptions& trip = {});
  /// Keeps within `trip.tolerance` of the other, and arrives each time that it catches up. The order ends as
  /// unreachable, for "target_gone", when the other is removed.
  Result<void> follow(EntityId agent, EntityId other, const TripOptions& trip = {.tolerance = 2});
  /// Walks the game's own path, passing within `waypoint_radius` metres of each point. An empty one stops it.
  Result<void> follow_route(EntityId agent, std::span<const Vec3> waypoints, const TripOptions& trip = {},
                            float waypoint_radius = 0.5F);
  /// Holds a level velocity, which may be above `max_speed`, as far as walls and other bodies allow.
  Result<void> drive(EntityId agent, Vec3 velocity, const VelocityOptions& options = {});
  /// Drives it by the forces of its `SteeringSystem` behaviours, which under other orders have no effect.
  void let_go(EntityId agent);
  /// Forgets the order, and brakes to rest.
  void stop(EntityId agent);
  /// Turns it to a point whichever way it moves, until this is called with none. A vehicle cannot.
  Result<void> face(EntityId agent, std::optional<Vec3> point);
  /// Puts it there at rest. A trip that is under way goes on from there, and one that has ended is forgotten.
  Result<void> teleport(EntityId agent, Vec3 position);

  /// Says that the game has taken an agent with `manual_links` across, and puts it on the far end.
  Result<void> finish_link(EntityId agent);
  /// An automatic door opens for agents that come near. Unlike a locked one, a closed door is waited for.
  Result<void> set_door(std::string_view link, DoorMode mode);
  /// From 0 for shut to 1. Below a half, the door stops `NavSystem`'s rays.
  [[nodiscard]] float door_openness(std::string_view link) const;

  /// Adds a lift, with a link between each pair of its stops, or changes the one with its id. Other stops, a
  /// smaller capacity or another driver make it a new lift, as if the old one had been removed.
  Result<void> set_lift(const Lift& lift);
  Result<void> set_lift_locked(std::string_view id, bool locked);
  /// Its riders make for the nearest landing. Returns false, and does nothing, if there is no such lift.
  bool remove_lift(std::string_view id);
  /// Puts the middle of the deck there, for a car that the game moves. Whoever is on it follows in the next
  /// step.
  Result<void> move_lift(std::string_view id, Vec3 position);
  /// Says which landing has no walkable ground within a metre.
  [[nodiscard]] Result<void> check_lift(std::string_view id) const;
  /// Null if there is none. Valid until the lifts next change.
  [[nodiscard]] const Lift* find_lift(std::string_view id) const;
  /// None if there is no such lift. Takes time linear in the number of agents.
  [[nodiscard]] std::optional<LiftStatus> lift_status(std::string_view id) const;

  /// Null if the entity is no agent. Valid while it is one.
  [[nodiscard]] const NavAgent* find(EntityId agent) const;
  /// Gives the entity all that another peer's `find` gave, and raises no event. Unless that is `remote`, it
  /// then plans for itself.
  Result<void> assign(EntityId entity, const NavAgent& state);
  /// In id order.
  void for_each(FunctionRef<void(EntityId, const NavAgent&)> visit) const;
  [[nodiscard]] TripStatus status(EntityId agent) const;
  /// The points still ahead.
  [[nodiscard]] std::span<const RoutePoint> route(EntityId agent) const;
  /// Metres from the agent to the end of its route. None without a trip, or while it waits for a route.
  [[nodiscard]] std::optional<float> distance_left(EntityId agent) const;
  /// Whether it is waiting for a route.
  [[nodiscard]] bool is_planning(EntityId agent) const;
  /// Takes time linear in the number of agents.
  [[nodiscard]] CrowdStats stats() const;

  /// Whether a point could walk straight from one place on the default map's floor to the other.
  [[nodiscard]] bool is_line_clear(Vec3 from, Vec3 to) const {
    return map() == nullptr || map()->is_clear(from, to);
  }
  /// A place within `range` metres of `center` that the entity could walk to from there, or else `center`.
  Vec3 random_point_near(EntityId entity, Vec3 center, float range, Random& random) const;

  [[nodiscard]] std::string_view name() const override { return "crowd"; }
  void decide() override;
  void move() override;
  void commit() override;
  void prefetch(EntityId entity) const override;
  void forget(EntityId entity) override { remove(entity); }
  void free_holdings(EntityId entity) override;
  void fields(Archive& archive) override;
  void definitions(Archive& archive) override;
  /// "idle", "planning", "moving", "link", "arrived", "unreachable" or "paused".
  [[nodiscard]] Name activity(EntityId entity) const override;
  [[nodiscard]] bool only_carries_out() const override { return true; }
  [[nodiscard]] Value explain(EntityId entity) const override;
  /// On the layers "paths" and "steer", and lifts on "links".
  void draw(DebugDraw& draw) const override;

 private:
  Result<void> change_options(EntityId agent, FunctionRef<void(NavAgentOptions&)> change);

  Shared<detail::Crowd> crowd_;
};

}  // namespace wits

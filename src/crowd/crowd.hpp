#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/detail/layers.hpp>
#include <wits/core/detail/name_book.hpp>
#include <wits/crowd/crowd_system.hpp>
#include <wits/steering/steering_system.hpp>

#include "holdups.hpp"
#include "traffic.hpp"

namespace wits::detail {

inline float radius_of(const Vehicle& body) {
  return math::smaller(body.bounding_radius, static_cast<float>(NavProfile::radius_limits.high));
}

using StyleSet = OrderedMap<Name, MoveStyle>;

/// A body that the game moves.
struct Bystander {
  float height = 1.8F;

  void fields(Archive& archive) { archive.field("height", height, Limits::between(0.01F, 1000)); }
};

/// A door link that is not simply shut and automatic.
struct Door {
  Name link{};
  DoorMode mode = DoorMode::automatic;
  float openness = 0;
  bool is_wanted = false;  ///< in this step; not state

  void fields(Archive& archive) {
    archive.field("link", link, limits::name);
    archive.field("mode", mode);
    archive.field("openness", openness, limits::fraction);
  }
};

/// The velocity that takes it to its place beside the landing.
Vec3 wait_for_lift(Walker& walker, Mover& mover);

/// The state and the workings of a `CrowdSystem`. Each group of functions has its own file.
class Crowd {
 public:
  explicit Crowd(Stage& world);

  [[nodiscard]] const Vehicle& body_of(EntityId entity) const {
    return std::as_const(stage).entities()[entity];
  }
  /// Null for an entity that is gone, too.
  Walker* find(EntityId entity) { return stage.entities().contains(entity) ? walkers.find(entity) : nullptr; }
  void note_membership_changed() { roster_is_stale_ = true; }

  // styles.cpp
  void define_built_in_styles();
  Result<void> define_style(const Name& name, const MoveStyle& style);
  void dress(EntityId entity, const Walker& walker);
  /// Has the agents of a style follow its new figures.
  void refit_agents(const DefinedStyle& style);
  void list_style_notes(Archive& archive);
  static void restyle(Walker& walker);

  // planning.cpp
  void decide();
  void begin_trip(EntityId entity, Walker& walker, Replan reason);
  void aim(EntityId entity, Walker& walker, MoveOrder order, Vec3 goal, const TripOptions& trip);
  void abandon_trip(EntityId entity, Walker& walker, MoveOrder order);
  /// Returns whether the `NavSystem` took the request.
  bool request_route(EntityId entity, const Walker& walker, Vec3 from, Vec3 to, Replan reason);
  void announce(EntityId entity, Walker& walker, Vec3 position);
  void raise(EntityId entity, const Walker& walker, std::uint64_t& count, Event event);
  /// Null for open ground, and for one that flies.
  [[nodiscard]] const NavMap* map_of(const Walker& walker, Vec3 position) const;

  // doors.cpp
  Door& door(const Name& link);
  [[nodiscard]] float door_openness(std::string_view link) const;
  [[nodiscard]] bool is_held_closed(std::string_view link) const;
  /// As `map_of`, but one that flies has the map that it is over.
  [[nodiscard]] const NavMap* map_round(const Walker& walker, Vec3 position) const;

  // detour_links.cpp
  /// The nearest ways over links that a detour may take: those that the agent could also come back by.
  void list_hops(const Walker& walker, const Mover& mover, Vector<Scout::Hop>& hops) const;
  /// The link that its detour takes next. Null if that is gone.
  [[nodiscard]] const NavLink* link_of_detour(const Walker& walker, Vec3 position) const;

  // passages.cpp
  void leave_link(EntityId entity, Walker& walker);

  // lifts.cpp
  Car* find_car(std::string_view id);
  void lift_fields(Archive& archive);
  void draw_lifts(DebugDraw& draw) const;

  // motion.cpp
  void move();
  void commit();

  // reports.cpp
  void fields(Archive& archive);

  Stage& stage;
  NavSystem& nav;
  SteeringSystem& steering;
  Registry<Shared<DefinedStyle>> styles{"style"};
  std::uint64_t styles_hash = 0;
  Shared<NameBook> names = NameBook::of(stage);
  Layers<StyleSet> style_layers;
  Function<float(float x, float z)> ground_height;

  CrowdOptions options;
  EntityTable<Walker> walkers;
  EntityTable<Bystander> bystanders;
  Vector<Door> doors;  ///< in name order
  Vector<Car> cars;    ///< in name order
  Holdups holdups;
  CrowdStats counts;  ///< only those of events are kept up

 private:
  struct Swarm {
    Name group;
    EntityId leader;
    Vec3 position_sum{};
    Vec3 velocity_sum{};
    float size = 0;
  };

  /// Who is on a link. Index 1 is for those who go from its `from` to its `to`.
  struct LinkTraffic {
    std::array<float, 2> room{math::infinity, math::infinity};  ///< metres behind the last to enter
    EntityId user{};
    float slowest = math::infinity;  ///< metres a second
  };

  /// A link as one agent takes it. The pointers are null if it is gone.
  struct LinkUse {
    const NavLink* link = nullptr;
    LinkTraffic* traffic = nullptr;
    std::size_t side = 0;
  };

  struct LiftUser {
    const Car* car = nullptr;
    Ride* ride = nullptr;
    std::uint32_t index = 0;  ///< in the roster
  };
  using LiftUsers = std::span<const LiftUser>;  ///< of one lift, in the order of their tickets

  /// Where an agent was when this part of the step began.
  struct Departure {
    std::uint32_t index = 0;  ///< in the roster
    Vec3 from{};
  };

  void refresh_roster();
  void equip();
  [[nodiscard]] std::uint32_t index_of(const Mover& mover) const {
    return static_cast<std::uint32_t>(&mover - movers_.data());
  }
  [[nodiscard]] Throng throng() { return {roster_, bystander_ids_, movers_, &avoidance_}; }

  // doors.cpp
  [[nodiscard]] const Door* find_door(std::string_view link) const;
  [[nodiscard]] bool admits(std::string_view link, bool is_in_doorway) const;
  [[nodiscard]] bool has_door_leaves() const;
  void want_door(const Name& link, bool is_in_doorway);
  void want_linked_door(const Walker& walker, Vec3 position);
  void want_doors_ahead(const Walker& walker, const Vehicle& body);
  void want_doors();
  void swing_doors(float dt);
  [[nodiscard]] bool is_door_between(const Walker& walker, Vec3 from, Vec3 to) const;
  void wait_at_doors(Walker& walker, Mover& mover, Vec3 from);
  /// Where a move ends that no shut door lets by. `past_walls` says how far the level lets another move go.
  [[nodiscard]] Vec3 slide_along_doors(const Walker& walker, float radius, Vec3 from, Vec3 to,
                                       FunctionRef<Vec3(Vec3)> past_walls) const;
  void approach_doors(float dt);

  // lift_turns.cpp
  void move_cars(float dt);
  void run_lifts(float dt);
  void call_lift(std::uint32_t index);
  [[nodiscard]] Vec3 waiting_spot(const Car& car, std::uint32_t index, Vec3 landing) const;
  void serve(Car& car, LiftUsers users, float dt);
  bool let_out(const Car& car, LiftUsers users);
  bool let_in(Car& car, LiftUsers users, float dt);
  static void give_seats(Car& car, LiftUsers users, std::uint64_t calls);
  static std::optional<std::uint32_t> free_seat(const Car& car, LiftUsers users, std::uint32_t kept);

  // riding.cpp
  void find_decks(bool are_movers_loaded);
  void carry(const Car& car, const Member& member, Mover& mover, float dt);
  void clear_aisle(const Car& car, LiftUsers users, float dt);
  void stand_on_deck(const Car& car, const Member& member, Mover& mover, float dt);

  // planning.cpp
  void notice(const NavChange& change, Walker& walker, Vec3 position) const;
  void keep_up(EntityId entity, Walker& walker);
  void plan(EntityId entity, Walker& walker);
  void take_answers();
  void take_path(EntityId entity, Walker& walker, const PathAnswer& answer);

  // swarms.cpp
  void steer_swarms();
  Swarm& swarm_of(const Walker& walker);

  // ground.cpp
  void find_footing(Walker& walker, Mover& mover) const;
  void step_out(const Member& member, Mover& mover, float dt);
  void squeeze_out(Walker& walker, Mover& mover, float dt);
  [[nodiscard]] float ground_under(EntityId entity, Vec3 position, float otherwise) const;

  // passages.cpp
  void run_passages(float dt);
  LinkUse use_of(const Walker& walker, const Name& link, Vec3 entrance, Vec3 exit);
  /// Returns whether it has begun to cross the link that leads to `next`.
  bool try_to_enter(const Member& member, Mover& mover, Vec3 entrance, const RoutePoint& next);
  void queue_for_link(const Member& member, Mover& mover, float dt);
  void take_detour_link(const Member& member, Mover& mover);
  void begin_crossing(const Member& member, const Name& link, const Crossing& crossing);
  void cross(const Member& member, Mover& mover, float dt);
  [[nodiscard]] std::optional<Vec3> free_exit(const Member& member, const Mover& mover,
                                              const Crossing& crossing);
  std::optional<std::uint32_t> body_in_the_way(const Mover& mover, Vec3 to, float share);
  bool are_bodies_sorted_ = false;  ///< in this part of the step

  // flight.cpp
  friend class Pilot;
  /// None unless it flies and its height matters to its goal.
  [[nodiscard]] std::optional<bool> has_flown_to(EntityId entity, const Walker& walker,
                                                 float tolerance) const;
  void plan_flight(EntityId entity, Walker& walker, Replan reason);
  void fly(const Member& member, Mover& mover, float dt);
  void confine_fliers(float dt);
  Vector<Departure> flights_;

  // motion.cpp
  void load(const Member& member, Mover& mover) const;
  void survey_walls(Walker& walker, Mover& mover, float dt) const;
  bool stand_on(const NavMap* map, Walker& walker, Mover& mover, float dt) const;
  void obey(const Member& member, Mover& mover, float dt) const;
  void choose_velocity(const Member& member, Mover& mover, float dt) const;
  void heed_contact(std::uint32_t own, std::uint32_t other);
  void heed_contacts();
  void advance(float dt, std::uint32_t part);

  // Scratch memory.
  Vector<Member> roster_;  ///< the agents, in id order
  bool roster_is_stale_ = true;
  bool are_equipped_for_walls_ = false;
  bool are_equipped_for_lifts_ = false;
  Vector<Mover> movers_;  ///< those of the roster, and then the bystanders
  Vector<EntityId> bystander_ids_;
  Vector<EntityId> awaiting_;
  Vector<Member> swarming_;
  Vector<Swarm> swarms_;  ///< in name order
  Vector<std::uint32_t> in_passage_;
  Vector<LinkTraffic> traffic_;  ///< on the game's links, and then on each map's own and its jumps
  Vector<LiftUser> lift_users_;
  Vector<std::pair<Vec3, float>> spots_taken_;  ///< by those who wait for lifts, with their radii
  const NavMap* only_map_ = nullptr;
  bool only_map_is_flat_ = false;
  bool has_planned_motion_ = false;
  Avoidance avoidance_;
  Traffic turns_{*this};
  PathRequest request_;
};

}  // namespace wits::detail

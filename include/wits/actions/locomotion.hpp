#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <wits/nav/nav_system.hpp>
#include <wits/steering/steering_system.hpp>

namespace wits {

enum class TripStatus : std::uint8_t { none, under_way, arrived, unreachable };

constexpr std::array<std::string_view, 4> enum_names(TripStatus /*status*/) {
  return {"none", "under_way", "arrived", "unreachable"};
}

struct TripOptions {
  float tolerance = 0.3F;  ///< metres from the goal, over the ground, that count as there; 0 or more
  float pace = 1;          ///< the share of `max_speed` to go at, above 0 and at most 1

  void fields(Archive& archive) {
    archive.field("tolerance", tolerance, limits::distance);
    archive.field("pace", pace, Limits::above(0, 1));
  }
};

/// Walks entities to places: straight there on open ground, and otherwise by paths on `NavSystem`'s default
/// map. It steers through `SteeringSystem`, so a walker's other behaviours still apply. It crosses no link.
class Locomotion final : public System {
 public:
  explicit Locomotion(Stage& stage);

  /// Sets the default map; null is open ground. Walkers replan when it is replaced or edited.
  void set_map(const Shared<NavMap>& map);
  void set_map(const Shared<const Grid>& grid) { set_map(grid ? make_nav_map(grid) : nullptr); }
  [[nodiscard]] const NavMap* map() const { return nav_.find_map(); }

  /// Keeps the entity out of walls, whatever steers it. `go_to` does this too.
  Result<void> add(EntityId entity);
  /// Starts a trip, or moves the goal of the present one, which is cheap enough to do every step. If the
  /// goal cannot be reached, the walker goes as near as it can.
  Result<void> go_to(EntityId entity, Vec3 goal, const TripOptions& options = {});
  /// Ends the trip, and brakes to rest.
  void stop(EntityId entity);
  /// Ends the trip, and leaves the steering to other behaviours.
  void let_go(EntityId entity);

  [[nodiscard]] TripStatus status(EntityId entity) const;
  /// The corners still ahead.
  [[nodiscard]] std::span<const Vec3> route(EntityId entity) const;
  /// Whether the entity is waiting for a search, or has one under way.
  [[nodiscard]] bool is_planning(EntityId entity) const { return nav_.is_pending(entity); }

  /// Whether a point could walk straight from one place on the floor to the other.
  [[nodiscard]] bool is_line_clear(Vec3 from, Vec3 to) const {
    return map() == nullptr || map()->is_clear(from, to);
  }
  /// A place within `range` metres of `centre` that the entity could walk to from there, or else `centre`.
  Vec3 random_point_near(EntityId entity, Vec3 centre, float range, Random& random) const;

  [[nodiscard]] std::string_view name() const override { return "locomotion"; }
  void decide() override;
  void move() override;
  void commit() override;
  void forget(EntityId entity) override;
  void fields(Archive& archive) override;
  [[nodiscard]] Value explain(EntityId entity) const override;
  void draw(DebugDraw& draw) const override;

 private:
  struct Walker {
    TripStatus status = TripStatus::none;
    Name reason{};  ///< why the goal is unreachable
    Vec3 goal{};
    TripOptions options{};
    Vector<Vec3> corners{};
    Vec3 planned_goal{};  ///< the goal that `corners` were planned for
    bool needs_plan = false;

    bool is_cut = false;      ///< the route goes on beyond `corners`
    bool ends_short = false;  ///< the corners stop as near as the map allows
    bool drives = false;
    double stalled_for = 0;     ///< seconds without getting nearer to the next corner
    float nearest_yet = 0;      ///< metres from the next corner
    std::uint32_t retries = 0;  ///< plans since a corner was last passed
    Vec3 before_step{};         ///< not state

    void fields(Archive& archive);
  };

  Walker& walker_for(EntityId entity);
  void end_trip(EntityId entity, TripStatus status, Name reason = {});
  void plan(EntityId entity, Walker& walker);
  void take_path(EntityId entity, Walker& walker, const PathAnswer& answer);
  void pass_corners(const Vehicle& body, Walker& walker) const;
  Vec3 wanted_velocity(EntityId entity, Walker& walker);
  [[nodiscard]] bool is_there(const Vehicle& body, const Walker& walker) const;

  Stage& stage_;
  NavSystem& nav_;
  SteeringSystem& steering_;
  EntityTable<Walker> walkers_;
  detail::SplitHash planned_on_{};  ///< the content of the map that the routes were planned on
};

}  // namespace wits

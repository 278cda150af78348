#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <wits/grid/search.hpp>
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

/// Walks entities to places: straight there on open ground, and by paths round the walls of a map. It
/// steers through `SteeringSystem`, so a walker's other behaviours, such as separation, still apply.
class Locomotion final : public System {
 public:
  explicit Locomotion(Stage& stage);

  /// Null is open ground. Walkers replan when the map is replaced or edited.
  void set_map(Shared<const Grid> map) { map_ = std::move(map); }
  [[nodiscard]] const Grid* map() const { return map_.get(); }
  /// The search work allowed in one step, shared first come, first served. 1 or more; 4,096 at first.
  Result<void> set_expansions_per_step(std::uint32_t expansions);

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
  [[nodiscard]] bool is_planning(EntityId entity) const;

  [[nodiscard]] bool is_line_clear(Vec3 from, Vec3 to) const;
  /// A place within `radius` of `centre` that a walker at `from` can reach; `from` if a few tries find none.
  Vec3 random_point_near(Vec3 centre, float radius, Vec3 from, Random& random) const;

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
    bool is_queued = false;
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
  void run_searches();
  void take_path(EntityId entity, const GridPath& path);
  void pass_corners(const Vehicle& body, Walker& walker) const;
  Vec3 wanted_velocity(EntityId entity, Walker& walker);
  [[nodiscard]] float clearance_of(const Vehicle& body) const;

  Stage& stage_;
  SteeringSystem& steering_;
  Shared<const Grid> map_;
  std::uint32_t expansions_per_step_ = 4096;

  EntityTable<Walker> walkers_;
  Vector<EntityId> queue_;  ///< the first is being searched for, if `search_` is searching
  GridSearch search_;
  std::uint32_t planned_on_ = 0;  ///< part of the hash of the map that the routes were planned on
  Vector<Vec3> scratch_;
};

}  // namespace wits

#pragma once

#include <cstdint>
#include <wits/core/entity_manager.hpp>
#include <wits/core/random.hpp>
#include <wits/steering/detail/obstacle_set.hpp>
#include <wits/steering/path.hpp>

namespace wits {

/// A summary of the other active entities within a vehicle's `neighborhood_radius`. All zero if none.
struct Neighborhood {
  float count = 0;
  Vec3 repulsion{};  ///< the sum of (own position - theirs) / distance², in 1/metres
  Vec3 mean_heading{};
  Vec3 to_center{};  ///< a unit vector towards their mean position; zero if that is the vehicle's own
};

/// Where a behaviour that arrives is taking its vehicle. The system brakes the vehicle in time for it.
struct Destination {
  Vec3 point{};            ///< metres
  Vec3 velocity{};         ///< of the point, in metres a second
  float deceleration = 3;  ///< seconds to the point at the wanted speed, above 0
  float tolerance = 0;     ///< metres within which the vehicle may rest, 0 or more
};

/// What a behaviour can see. Every body is as it was before the step.
class SteeringContext {
 public:
  /// What is the same for all vehicles in a step.
  struct Surroundings {
    const EntityManager* entities = nullptr;
    const detail::ObstacleSet* obstacles = nullptr;
    float dt = 0;
  };

  SteeringContext() = default;
  SteeringContext(const Surroundings& surroundings, std::uint32_t slot, const Vehicle& vehicle,
                  const Neighborhood& neighborhood, Random& random, Path* path)
      : surroundings_(&surroundings),
        slot_(slot),
        vehicle_(&vehicle),
        neighborhood_(&neighborhood),
        random_(&random),
        path_(path) {}

  [[nodiscard]] EntityId self() const { return entities().id_at(slot_); }
  [[nodiscard]] const Vehicle& vehicle() const { return *vehicle_; }
  [[nodiscard]] const EntityManager& entities() const { return *surroundings_->entities; }
  [[nodiscard]] float dt() const { return surroundings_->dt; }
  /// Filled in only for a behaviour that sets `uses_neighbors`.
  [[nodiscard]] const Neighborhood& neighborhood() const { return *neighborhood_; }
  /// The vehicle's own generator.
  [[nodiscard]] Random& random() const { return *random_; }
  /// Null if the vehicle has none.
  [[nodiscard]] Path* path() const { return path_; }

  /// Calls `visit(id, center, radius)` for at least the obstacles whose surface is within `reach` metres,
  /// in no set order and perhaps more than once.
  template <class Visit>
  void visit_obstacles(float reach, Visit visit) const {
    surroundings_->obstacles->visit_near(vehicle_->position, reach, visit);
  }

 private:
  const Surroundings* surroundings_;
  std::uint32_t slot_;
  const Vehicle* vehicle_;
  const Neighborhood* neighborhood_;
  Random* random_;
  Path* path_;
};

}  // namespace wits

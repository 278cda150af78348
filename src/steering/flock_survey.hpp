#pragma once

#include <span>
#include <wits/core/jobs.hpp>

#include "kernels.hpp"

namespace wits {

/// One entity's neighbourhood, through the entity manager's index. Not thread-safe.
Neighborhood survey_one(const EntityManager& entities, EntityId id, Vector<EntityId>& scratch);

/// Finds the neighbourhoods of many bodies at once, and keeps its memory from step to step.
class FlockSurvey {
 public:
  /// Starts a new list of at most `count` bodies.
  void reset(std::size_t count) {
    ground_.resize(count);
    rest_.resize(count);
  }

  /// A radius of 0 is for a body that is only somebody's neighbour.
  WITS_INLINE void set(std::size_t body, const Vehicle& vehicle, float radius) {
    ground_[body] = {vehicle.position.x, vehicle.position.z};
    rest_[body] = {vehicle.position.y, vehicle.heading, radius};
  }

  /// Surveys the first `slots.size()` bodies, whose entities are in those slots, if any of them has a radius.
  void run(std::span<const std::uint32_t> slots, const EntityManager& entities,
           const SteeringKernels& kernels, const ParallelFor& parallel_for);

  /// Only for a body with a radius.
  [[nodiscard]] const Neighborhood& found(std::size_t body) const { return found_[rank_[body]]; }

 private:
  struct Rest {
    float height = 0;
    Vec3 heading{};
    float radius = 0;
  };

  detail::CellOrder cells_;
  Vector<Vec2> ground_;
  Vector<Rest> rest_;
  Vector<float> columns_;

  Vector<std::uint32_t> rank_;
  Vector<Neighborhood> found_;
  Vector<EntityId> scratch_;
};

}  // namespace wits

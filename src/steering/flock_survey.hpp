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
  struct Rest {
    float height = 0;
    Vec3 heading{};
    float radius = 0;
  };

  struct Input {
    Vec2* ground;
    Rest* rest;

    /// A radius of 0 is for a body that is only somebody's neighbour.
    WITS_INLINE void set(std::size_t body, const Vehicle& vehicle, float radius) const {
      ground[body] = {vehicle.position.x, vehicle.position.z};
      rest[body] = {vehicle.position.y, vehicle.heading, radius};
    }
  };

  struct Output {
    const Neighborhood* found;
    const std::uint32_t* rank;

    /// Only for a body with a radius.
    [[nodiscard]] const Neighborhood& of(std::size_t body) const { return found[rank[body]]; }
  };

  /// Starts a new list of at most `count` bodies.
  Input reset(std::size_t count) {
    ground_.resize(count);
    rest_.resize(count);
    return {ground_.data(), rest_.data()};
  }

  /// Surveys the first `slots.size()` bodies, whose entities are in those slots, if any of them has a radius.
  void run(std::span<const std::uint32_t> slots, const EntityManager& entities,
           const SteeringKernels& kernels, const ParallelFor& parallel_for);

  [[nodiscard]] Output output() const { return {found_.data(), rank_.data()}; }

 private:
  detail::CellOrder cells_;
  Vector<Vec2> ground_;
  Vector<Rest> rest_;
  Vector<float> columns_;

  Vector<std::uint32_t> rank_;
  Vector<Neighborhood> found_;
  Vector<EntityId> scratch_;
};

}  // namespace wits

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/core/jobs.hpp>

#include "core/vehicle_pages.hpp"
#include "kernels.hpp"

namespace wits::detail {

/// One entity's neighbourhood, through the entity manager's index. Not thread-safe.
Neighborhood survey_one(const EntityManager& entities, EntityId id, Vector<EntityId>& scratch);

/// Finds the neighbourhoods of all bodies at once, and keeps its memory from step to step.
class FlockSurvey {
 public:
  /// `recipes` has one for each slot of each page.
  void run(const EntityManager& entities, std::span<const Recipe> recipes, const SteeringKernels& kernels,
           const ParallelFor& parallel_for);

  /// By slot. The count is negative for a slot with no active entity. Unless it is positive, the other
  /// members mean nothing.
  [[nodiscard]] const Neighborhood* found() const { return found_.data(); }
  /// Every flag that the recipe of an active entity in that page has.
  [[nodiscard]] std::uint32_t flags_in(std::size_t page) const { return extents_[page].flags; }

 private:
  /// What the active bodies of a page, or of all pages, span.
  struct Extent {
    Vec3 low{math::infinity, math::infinity, math::infinity};
    Vec3 high = -low;
    float steepest = 0;  ///< the largest upward or downward part of a heading
    float largest_radius = 0;
    double radius_total = 0;
    std::uint32_t flocking = 0;
    std::uint32_t bodies = 0;
    std::uint32_t flags = 0;

    void cover(Vec3 from, Vec3 to);
    void add(const Extent& other);
  };

  Extent copy_page(const VehiclePages& pages, std::size_t page, const Recipe* recipes);
  void sort_into_cells(const Extent& all, float reach, const ParallelFor& parallel_for);

  CellOrder cells_;
  Vector<Extent> extents_;
  Vector<float> columns_;
  /// Until a body is surveyed, its record holds what `FlockView::found` describes.
  Vector<Neighborhood> found_;
  Vector<EntityId> scratch_;
};

}  // namespace wits::detail

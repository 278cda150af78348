#include "flock_survey.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

namespace wits::detail {

Neighborhood survey_one(const EntityManager& entities, EntityId id, Vector<EntityId>& scratch) {
  entities.find_neighbors(id, scratch);
  Neighborhood found{.count = static_cast<float>(scratch.size())};
  if (scratch.empty()) return found;
  for (const EntityId other : scratch) {
    const Vec3 away = entities[id].position - entities[other].position;
    found.repulsion += away * (1 / math::larger(length_squared(away), closest_distance_squared));
    found.mean_heading += entities[other].heading;
    found.to_center -= away;
  }
  found.mean_heading /= found.count;
  found.to_center = unit(found.to_center);
  return found;
}

WITS_INLINE void FlockSurvey::Extent::cover(Vec3 from, Vec3 to) {
  low = {math::smaller(low.x, from.x), math::smaller(low.y, from.y), math::smaller(low.z, from.z)};
  high = {math::larger(high.x, to.x), math::larger(high.y, to.y), math::larger(high.z, to.z)};
}

void FlockSurvey::Extent::add(const Extent& other) {
  cover(other.low, other.high);
  steepest = math::larger(steepest, other.steepest);
  largest_radius = math::larger(largest_radius, other.largest_radius);
  radius_total += other.radius_total;
  flocking += other.flocking;
  bodies += other.bodies;
}

FlockSurvey::Extent FlockSurvey::copy_page(const VehiclePages& pages, std::size_t page,
                                           const Recipe* recipes) {
  Neighborhood* const records = &found_[page * VehiclePages::page_size];
  for (Neighborhood& record : std::span(records, VehiclePages::page_size)) record.count = -1;
  Extent extent;
  pages.for_each(page, [&](std::size_t place, const Vehicle& vehicle) {
    if (!vehicle.active) return;
    const std::uint32_t flags = recipes[place].flags;
    const float radius = (flags & Recipe::uses_neighbors) != 0 ? vehicle.neighborhood_radius : 0;
    extent.cover(vehicle.position, vehicle.position);
    extent.steepest = math::larger(extent.steepest, std::abs(vehicle.heading.y));
    extent.largest_radius = math::larger(extent.largest_radius, radius);
    extent.radius_total += radius;
    extent.flocking += radius > 0 ? 1 : 0;
    ++extent.bodies;
    extent.flags |= flags;
    records[place].count = radius;
    records[place].repulsion = vehicle.position;
    records[place].mean_heading = vehicle.heading;
  });
  return extent;
}

void FlockSurvey::sort_into_cells(const Extent& all, float reach, const ParallelFor& parallel_for) {
  cells_.lay_out({all.low.x, all.low.z}, {all.high.x, all.high.z}, all.bodies, reach * 1.001,
                 FlockView::columns_per_radius, 2 * FlockView::widest_block);
  std::uint32_t* const keys = cells_.keys_to_fill(found_.size()).data();
  for_each_chunk(parallel_for, found_.size(), 4096, [&](std::size_t begin, std::size_t end) {
    const CellOrder::Layout layout = cells_.layout();
    const Neighborhood* const records = found_.data();
    for (std::size_t slot = begin; slot < end; ++slot) {
      const Vec3& position = records[slot].repulsion;
      keys[slot] =
          records[slot].count < 0 ? layout.mask + 1 : layout.key_of(layout.cell_of(position.x, position.z));
    }
  });
  cells_.sort();
}

void FlockSurvey::run(const EntityManager& entities, std::span<const Recipe> recipes,
                      const SteeringKernels& kernels, const ParallelFor& parallel_for) {
  const VehiclePages pages(entities);
  found_.resize(recipes.size());
  extents_.resize(pages.count());
  for_each_chunk(parallel_for, pages.count(), 32, [&](std::size_t begin, std::size_t end) {
    for (std::size_t page = begin; page < end; ++page)
      extents_[page] = copy_page(pages, page, &recipes[page * VehiclePages::page_size]);
  });
  Extent all;
  for (const Extent& extent : extents_) all.add(extent);
  if (all.flocking == 0) return;

  // A few far-seeing bodies must not widen everyone's cells, so they are surveyed one by one.
  const auto reach =
      static_cast<float>(math::smaller<double>(all.largest_radius, 2 * all.radius_total / all.flocking));
  sort_into_cells(all, reach, parallel_for);

  const std::size_t padded = all.bodies + widest_lanes;
  columns_.resize(7 * padded);
  float* const columns = columns_.data();
  const FlockView flock{.cells = &cells_,
                        .position = {columns, columns + padded, columns + 2 * padded},
                        .heading = {columns + 3 * padded, columns + 4 * padded, columns + 5 * padded},
                        .radius_squared = columns + 6 * padded,
                        .reach = reach,
                        .is_level = all.low.y == all.high.y && all.steepest == 0,
                        .found = found_.data()};
  for (const auto pass : {kernels.fill_columns, kernels.survey}) {
    for_each_chunk(parallel_for, all.bodies, 1024, [&](std::size_t begin, std::size_t end) {
      pass(flock, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end));
    });
  }

  if (reach == all.largest_radius) return;
  entities.for_each([&](EntityId id, const Vehicle& vehicle) {
    if (vehicle.active && vehicle.neighborhood_radius > reach &&
        (recipes[id.index].flags & Recipe::uses_neighbors) != 0)
      found_[id.index] = survey_one(entities, id, scratch_);
  });
}

}  // namespace wits::detail

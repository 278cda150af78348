#include "flock_survey.hpp"

namespace wits {

Neighborhood survey_one(const EntityManager& entities, EntityId id, Vector<EntityId>& scratch) {
  entities.find_neighbors(id, scratch);
  Neighborhood found{.count = static_cast<float>(scratch.size())};
  if (scratch.empty()) return found;
  for (const EntityId other : scratch) {
    const Vec3 away = entities[id].position - entities[other].position;
    found.repulsion += away * (1 / math::larger(length_squared(away), closest_distance_squared));
    found.mean_heading += entities[other].heading;
    found.to_centre -= away;
  }
  found.mean_heading /= found.count;
  found.to_centre = unit(found.to_centre);
  return found;
}

void FlockSurvey::run(std::span<const std::uint32_t> slots, const EntityManager& entities,
                      const SteeringKernels& kernels, const ParallelFor& parallel_for) {
  const std::size_t count = slots.size();
  float largest_radius = 0;
  double radius_total = 0;
  std::uint32_t flocking = 0;
  float unevenness = 0;
  for (const Rest& body : std::span(rest_).first(count)) {
    unevenness += std::abs(body.height - rest_[0].height) + std::abs(body.heading.y);
    largest_radius = math::larger(largest_radius, body.radius);
    radius_total += body.radius;
    flocking += body.radius > 0 ? 1 : 0;
  }
  if (flocking == 0) return;
  // A few far-seeing bodies must not widen everyone's cells, so they are surveyed one by one.
  const auto reach = static_cast<float>(math::smaller<double>(largest_radius, 2 * radius_total / flocking));
  cells_.build(std::span(ground_).first(count), reach * 1.001, FlockView::columns_per_radius,
               2 * FlockView::widest_block);

  const std::size_t padded = count + widest_lanes;
  columns_.resize(7 * padded);

  rank_.resize(count);
  found_.resize(count);
  float* const columns = columns_.data();
  constexpr std::size_t grain = 1024;
  for_each_chunk(parallel_for, count, grain, [=, this](std::size_t begin, std::size_t end) {
    const std::uint32_t* const order = cells_.order().data();
    for (std::size_t at = begin; at < end; ++at) {
      const std::uint32_t index = order[at];
      const Vec2 ground = ground_[index];
      const Rest body = rest_[index];
      float* const column = columns + at;
      column[0] = ground.x;
      column[padded] = body.height;
      column[2 * padded] = ground.y;
      column[3 * padded] = body.heading.x;
      column[4 * padded] = body.heading.y;
      column[5 * padded] = body.heading.z;
      column[6 * padded] = body.radius > 0 && body.radius <= reach ? body.radius * body.radius : -1;
      rank_[index] = static_cast<std::uint32_t>(at);
    }
  });

  const FlockView flock{.cells = &cells_,
                        .position = {columns, columns + padded, columns + 2 * padded},
                        .heading = {columns + 3 * padded, columns + 4 * padded, columns + 5 * padded},
                        .radius_squared = columns + 6 * padded,

                        .is_level = unevenness == 0,
                        .found = found_.data()};
  for_each_chunk(parallel_for, count, grain / 4, [&](std::size_t begin, std::size_t end) {
    kernels.survey(flock, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end));
  });

  if (reach == largest_radius) return;
  for (std::size_t index = 0; index < count; ++index) {
    if (rest_[index].radius > reach)
      found_[rank_[index]] = survey_one(entities, entities.id_at(slots[index]), scratch_);
  }
}

}  // namespace wits

#include "steering_step.hpp"

#include <algorithm>

namespace wits {
namespace {

constexpr std::size_t grain = 512;

WITS_INLINE void put(MotionBatch::Vectors& columns, std::size_t lane, const Vec3& v) {
  columns[0][lane] = v.x;
  columns[1][lane] = v.y;
  columns[2][lane] = v.z;
}

WITS_INLINE Vec3 moved(const Vehicle& vehicle, Vec3 velocity, float dt) {
  if (vehicle.moved_by_game) return vehicle.position;
  const Vec3 to = vehicle.position + velocity * dt;
  if (std::abs(to.x) + std::abs(to.y) + std::abs(to.z) <= world_extent) return to;
  const auto within = [](float coordinate) { return math::clamp(coordinate, -world_extent, world_extent); };
  return {within(to.x), within(to.y), within(to.z)};
}

WITS_INLINE bool flocks(const Vehicle& vehicle, const detail::Steered* row) {
  return row != nullptr && row->uses_neighbors && vehicle.neighborhood_radius > 0;
}

}  // namespace

void SteeringStep::plan(EntityTable<detail::Steered>& steered, float dt) {
  const EntityManager& entities = stage_.entities();
  surroundings_ = {&entities, &obstacles_, dt};
  slots_.resize(entities.size());
  motions_.resize(entities.size());
  survey_.reset(entities.size());
  std::size_t count = 0;
  bool any_serial = false;
  entities.for_each([&](EntityId id, const Vehicle& vehicle) {
    if (!vehicle.active) return;
    detail::Steered* row = steered.find(id);
    any_serial |= row != nullptr && !row->thread_safe;
    survey_.set(count, vehicle, flocks(vehicle, row) ? vehicle.neighborhood_radius : 0);
    slots_[count] = id.index;
    motions_[count].vehicle = const_cast<Vehicle*>(&vehicle);
    motions_[count++].row = row;
  });
  bad_forces_.assign(count, 0);

  planning_ = true;
  survey_.run(std::span(slots_).first(count), entities, kernels_, stage_.parallel_for());
  for_each_chunk(stage_.parallel_for(), count, grain,
                 [&](std::size_t begin, std::size_t end) { plan_range(begin, end, true); });
  if (any_serial) plan_range(0, count, false);
  planning_ = false;
  planned_ = count;
}

void SteeringStep::plan_range(std::size_t begin, std::size_t end, bool thread_safe) {
  static constexpr Neighborhood alone{};
  detail::ForceRound round;
  MotionBatch batch;
  const EntityManager& entities = *surroundings_.entities;
  Members members{};
  while (begin < end) {
    std::size_t lane = 0;
    std::size_t most_behaviors = 0;
    for (; begin < end && lane < members.size(); ++begin) {
      detail::Steered* row = motions_[begin].row;
      if (row == nullptr || row->thread_safe != thread_safe) continue;
      const Vehicle& vehicle = *motions_[begin].vehicle;
      const Neighborhood& others = flocks(vehicle, row) ? survey_.found(begin) : alone;
      Path* path = row->extras && row->extras->path ? &*row->extras->path : nullptr;
      round.lanes[lane].context = {surroundings_, entities.id_at(slots_[begin]), vehicle, others, row->random,
                                   path};
      round.lanes[lane].behaviors = row->behaviors.data();
      round.lanes[lane].behavior_count = row->behaviors.size();
      most_behaviors = math::larger(most_behaviors, row->behaviors.size());
      // By the time the batch is full, these have arrived.
      WITS_PREFETCH(&others.count);
      WITS_PREFETCH(&others.to_centre.z);

      batch.max_force[lane] = vehicle.max_force;

      members[lane++] = static_cast<std::uint32_t>(begin);
    }
    round.count = lane;
    sum_forces(round, batch, members, most_behaviors);
    for (lane = 0; lane < round.count; ++lane) motions_[members[lane]].row->force = take(batch.force, lane);
  }
}

void SteeringStep::sum_forces(detail::ForceRound& round, MotionBatch& batch, const Members& members,
                              std::size_t most_behaviors) {
  batch.force = {};
  for (round.priority = 0; round.priority < most_behaviors; ++round.priority) {
    for (std::size_t lane = 0; lane < round.count;) {
      const detail::ForceRound::Lane& next = round.lanes[lane];
      if (round.priority < next.behavior_count && next.behaviors[round.priority].active_) {
        lane = next.behaviors[round.priority].ops_->ask(round, lane);
      } else {
        put(round.asked, lane++, {});
      }
    }
    if (!kernels_.add_force(batch, round.asked, round.count)) continue;
    for (std::size_t lane = 0; lane < round.count; ++lane) {
      if (!is_usable_force(take(round.asked, lane)))
        bad_forces_[members[lane]] = static_cast<std::uint8_t>(round.priority + 1);
    }
  }
}

void SteeringStep::cancel(EntityId vehicle) {
  const auto planned = std::span(slots_).first(planned_);
  const auto found = std::ranges::lower_bound(planned, vehicle.index);
  if (found != planned.end() && *found == vehicle.index)
    motions_[static_cast<std::size_t>(found - planned.begin())].row = nullptr;
}

void SteeringStep::apply_range(std::size_t begin, std::size_t end) const {
  const float dt = surroundings_.dt;
  MotionBatch batch;
  batch.mass.fill(1);
  std::array<Motion, detail::ForceRound::capacity> members;
  while (begin < end) {
    std::size_t count = 0;
    for (; begin < end && count < members.size(); ++begin) {
      const Motion motion = motions_[begin];
      if (motion.row == nullptr || !motion.vehicle->active) continue;
      put(batch.force, count, motion.row->force);
      put(batch.velocity, count, motion.vehicle->velocity);
      put(batch.heading, count, motion.vehicle->heading);
      batch.max_speed[count] = motion.vehicle->max_speed;
      batch.mass[count] = motion.vehicle->mass;
      members[count++] = motion;
    }
    kernels_.integrate(batch, count, dt);
    for (std::size_t lane = 0; lane < count; ++lane) {
      Vehicle& vehicle = *members[lane].vehicle;
      detail::SteeringExtras* extras = members[lane].row->extras.get();
      const Vec3 velocity = take(batch.velocity, lane);
      vehicle.velocity = velocity;
      vehicle.position = moved(vehicle, velocity, dt);
      if (extras == nullptr && !math::is_finite(vehicle.max_turn_rate)) {
        vehicle.heading = take(batch.heading, lane);
      } else {
        const Vec3 wanted = extras != nullptr ? extras->wanted_heading(vehicle.position, velocity)
                                              : take(batch.heading, lane);
        vehicle.heading = turn_towards(vehicle.heading, wanted, double{vehicle.max_turn_rate} * dt);
      }
    }
  }
}

void SteeringStep::apply() {
  const std::size_t count = std::exchange(planned_, 0);
  for_each_chunk(stage_.parallel_for(), count, 2 * grain,
                 [&](std::size_t begin, std::size_t end) { apply_range(begin, end); });
  for (std::size_t index = 0; index < count; ++index) {
    if (bad_forces_[index] == 0 || motions_[index].row == nullptr) continue;
    const Vector<Behavior>& behaviors = motions_[index].row->behaviors;
    const std::size_t place = bad_forces_[index] - 1U;
    (void)stage_.raise({.name = "bad_force",
                        .agent = stage_.entities().id_at(slots_[index]),
                        .position = motions_[index].vehicle->position,
                        .detail = place < behaviors.size() ? behaviors[place].kind() : std::string_view{}});
  }
}

}  // namespace wits

#include "steering_step.hpp"

#include <algorithm>

namespace wits {
namespace {

constexpr std::size_t grain = 512;

/// A large flock does not fit the inner caches, and waiting for memory is most of a step. So each pass asks
/// for what it will need this many vehicles on.
constexpr std::size_t look_ahead = 16;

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

void turn(Vehicle& vehicle, detail::SteeringExtras* extras, float dt) {
  Vec3 wanted = length_squared(vehicle.velocity) > resting_speed_squared ? vehicle.velocity : Vec3{};
  if (extras != nullptr) wanted = extras->wanted_heading(vehicle.position, vehicle.velocity);
  vehicle.heading = turn_towards(vehicle.heading, wanted, double{vehicle.max_turn_rate} * dt);
}

}  // namespace

WITS_INLINE void SteeringStep::prefetch_motion(const Motion& motion) {
  WITS_PREFETCH(motion.vehicle);
  WITS_PREFETCH(&motion.vehicle->active);
  WITS_PREFETCH(motion.row);
}

void SteeringStep::plan(EntityTable<detail::Steered>& steered, float dt) {
  const EntityManager& entities = stage_.entities();
  surroundings_ = {&entities, &obstacles_, dt};
  slots_.resize(entities.size());
  motions_.resize(entities.size());
  const FlockSurvey::Input input = survey_.reset(entities.size());
  std::uint32_t* const slots = slots_.data();
  Motion* const motions = motions_.data();
  std::size_t count = 0;
  bool any_serial = false;
  entities.for_each([&](EntityId id, const Vehicle& vehicle) {
    if (!vehicle.active) return;
    detail::Steered* row = steered.find(id);
    float radius = 0;
    if (row != nullptr) {
      any_serial |= !row->thread_safe;
      if (row->uses_neighbors) radius = vehicle.neighborhood_radius;
    }
    input.set(count, vehicle, radius);
    slots[count] = id.index;
    motions[count++] = {const_cast<Vehicle*>(&vehicle), row};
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

  const Motion* const motions = motions_.data();
  const FlockSurvey::Output found = survey_.output();
  detail::ForceRound round;
  MotionBatch batch;
  Members members{};
  while (begin < end) {
    std::size_t lane = 0;
    std::size_t most_behaviors = 0;
    for (; begin < end && lane < members.size(); ++begin) {
      prefetch_motion(motions[math::smaller(begin + look_ahead, end - 1)]);
      const auto [vehicle, row] = motions[begin];
      if (row == nullptr || row->thread_safe != thread_safe) continue;
      const Neighborhood& others =
          row->uses_neighbors && vehicle->neighborhood_radius > 0 ? found.of(begin) : alone;
      Path* path = row->extras && row->extras->path ? &*row->extras->path : nullptr;
      const std::span<Behavior> behaviors = row->behaviors;
      round.lanes[lane].context = {surroundings_, slots_[begin], *vehicle, others, row->random, path};
      round.lanes[lane].behaviors = behaviors.data();
      round.lanes[lane].behavior_count = behaviors.size();
      most_behaviors = math::larger(most_behaviors, behaviors.size());
      batch.max_force[lane] = vehicle->max_force;
      members[lane++] = static_cast<std::uint32_t>(begin);
      // By the time the batch is full, these have arrived.
      WITS_PREFETCH(&others.count);
      WITS_PREFETCH(&others.to_centre.z);
      for (const Behavior& behavior : behaviors) WITS_PREFETCH(&behavior.ops_);
    }
    round.count = lane;
    sum_forces(round, batch, members, most_behaviors);
    for (lane = 0; lane < round.count; ++lane) motions[members[lane]].row->force = take(batch.force, lane);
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
  const Motion* const motions = motions_.data();
  for (std::size_t index = begin; index < end; ++index) {
    prefetch_motion(motions[math::smaller(index + look_ahead, end - 1)]);
    const auto [body, row] = motions[index];
    if (row == nullptr || !body->active) continue;
    Vehicle& vehicle = *body;
    const Vec3 velocity = truncate(vehicle.velocity + row->force * (dt / vehicle.mass), vehicle.max_speed);
    vehicle.position = moved(vehicle, velocity, dt);
    vehicle.velocity = velocity;
    const float speed_squared = length_squared(velocity);
    if (row->extras || vehicle.max_turn_rate < math::infinity) [[unlikely]] {
      turn(vehicle, row->extras.get(), dt);
    } else if (speed_squared > resting_speed_squared) {
      vehicle.heading = velocity * (1 / std::sqrt(speed_squared));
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

#include "steering_step.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace wits::detail {
namespace {

constexpr std::size_t pages_a_job = 16;

WITS_INLINE void put(MotionBatch::Vectors& columns, std::size_t lane, const Vec3& v) {
  columns[0][lane] = v.x;
  columns[1][lane] = v.y;
  columns[2][lane] = v.z;
}

}  // namespace

PageView SteeringStep::view(std::size_t page) {
  const VehiclePages pages(stage_.entities());
  return {.bodies = pages.bodies(page),
          .next_bodies = pages.bodies_after(page),
          .recipes = &recipes_[page * page_size],
          .found = survey_.found() + page * page_size,
          .flags = survey_.flags_in(page)};
}

void SteeringStep::plan(float dt) {
  const EntityManager& entities = stage_.entities();
  surroundings_ = {&entities, &obstacles_, dt};
  const std::size_t pages = VehiclePages(entities).count();
  recipes_.resize(pages * page_size);

  planning_ = true;
  survey_.run(entities, recipes_, kernels_, stage_.parallel_for());
  for_each_chunk(stage_.parallel_for(), pages, pages_a_job, [&](std::size_t begin, std::size_t end) {
    for (std::size_t page = begin; page < end; ++page) {
      if (survey_.flags_in(page) == 0) continue;
      kernels_.sum_leading(view(page));
      add_rest(page, Recipe::has_threaded_rest);
    }
  });
  for (std::size_t page = 0; page < pages; ++page) add_rest(page, Recipe::has_serial_rest);
  planning_ = false;
  planned_pages_ = pages;
}

void SteeringStep::add_rest(std::size_t page, std::uint32_t kind_of_rest) {
  static constexpr Neighborhood alone{};
  if ((survey_.flags_in(page) & kind_of_rest) == 0) return;

  const PageView slots = view(page);
  ForceRound round;
  MotionBatch batch;
  Members members{};
  std::size_t most_behaviors = 0;
  for (std::size_t place = 0; place < page_size; ++place) {
    Recipe& recipe = slots.recipes[place];
    if ((recipe.flags & kind_of_rest) == 0 || recipe.outcome == 0) continue;
    const auto slot = static_cast<std::uint32_t>(page * page_size + place);
    const EntityId entity = stage_.entities().id_at(slot);
    steered_.prefetch(entity, 8);
    Steered* row = steered_.find(entity);
    if (row == nullptr) continue;
    const Neighborhood& others = slots.found[place].count > 0 ? slots.found[place] : alone;
    Path* path = row->extras && row->extras->path ? &*row->extras->path : nullptr;
    const std::span<Behavior> rest = std::span(row->behaviors).subspan(recipe.leading());
    const std::size_t lane = round.count++;
    round.lanes[lane] = {
        {surroundings_, slot, slots.bodies[place], others, row->random, path}, rest.data(), rest.size()};
    most_behaviors = math::larger(most_behaviors, rest.size());
    put(batch.force, lane, recipe.force);
    batch.max_force[lane] = slots.bodies[place].max_force;
    members[lane] = &recipe;
    // By the time the batch is full, these have arrived.
    for (const Behavior& behavior : rest) WITS_PREFETCH(static_cast<const void*>(&behavior.ops_));
  }
  sum_forces(round, batch, members, most_behaviors);
  for (std::size_t lane = 0; lane < round.count; ++lane) members[lane]->force = take(batch.force, lane);
}

void SteeringStep::sum_forces(ForceRound& round, MotionBatch& batch, const Members& members,
                              std::size_t most_behaviors) const {
  for (round.priority = 0; round.priority < most_behaviors; ++round.priority) {
    for (std::size_t lane = 0; lane < round.count;) {
      const ForceRound::Lane& next = round.lanes[lane];
      if (round.priority < next.behavior_count && next.behaviors[round.priority].active_) {
        lane = next.behaviors[round.priority].ops_->ask(round, lane);
      } else {
        put(round.asked, lane++, {});
      }
    }
    if (!kernels_.add_force(batch, round.asked, round.count)) continue;
    for (std::size_t lane = 0; lane < round.count; ++lane) {
      if (!is_usable_force(take(round.asked, lane)))
        members[lane]->outcome = static_cast<float>(2 + members[lane]->leading() + round.priority);
    }
  }
}

void SteeringStep::turn_slowly(std::size_t page) {
  const PageView slots = view(page);
  for (std::size_t place = 0; place < page_size; ++place) {
    Vehicle& vehicle = slots.bodies[place];
    if (slots.recipes[place].outcome == 0 || !vehicle.active) continue;
    const Steered* row =
        steered_.find(stage_.entities().id_at(static_cast<std::uint32_t>(page * page_size + place)));
    if (row == nullptr || (!row->extras && vehicle.max_turn_rate == math::infinity)) continue;
    Vec3 wanted = length_squared(vehicle.velocity) > resting_speed_squared ? vehicle.velocity : Vec3{};
    if (row->extras) wanted = row->extras->wanted_heading(vehicle.position, vehicle.velocity);
    vehicle.heading = turn_towards(vehicle.heading, wanted, double{vehicle.max_turn_rate} * surroundings_.dt);
  }
}

void SteeringStep::report_bad_forces(std::size_t page) {
  if ((survey_.flags_in(page) & (Recipe::has_threaded_rest | Recipe::has_serial_rest)) == 0) return;
  for (auto slot = static_cast<std::uint32_t>(page * page_size); slot < (page + 1) * page_size; ++slot) {
    if (recipes_[slot].outcome < 2) continue;
    const EntityId id = stage_.entities().id_at(slot);
    const Steered* row = steered_.find(id);
    if (row == nullptr) continue;
    const auto place = static_cast<std::size_t>(recipes_[slot].outcome - 2);
    (void)stage_.raise(
        {.name = event_names::bad_force,
         .agent = id,
         .position = stage_.entities()[id].position,
         .detail = place < row->behaviors.size() ? row->behaviors[place].kind() : std::string_view{}});
  }
}

void SteeringStep::apply() {
  const std::size_t pages = std::exchange(planned_pages_, 0);
  for_each_chunk(stage_.parallel_for(), pages, 2 * pages_a_job, [&](std::size_t begin, std::size_t end) {
    for (std::size_t page = begin; page < end; ++page) {
      if (survey_.flags_in(page) != 0 && kernels_.integrate(view(page), surroundings_.dt)) turn_slowly(page);
    }
  });
  for (std::size_t page = 0; page < pages; ++page) report_bad_forces(page);
}

}  // namespace wits::detail

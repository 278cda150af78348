#include "steering_step.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/steering/path_behaviors.hpp>

namespace wits::detail {
namespace {

constexpr std::size_t pages_a_job = 16;

WITS_INLINE void put(MotionBatch::Vectors& columns, std::size_t lane, const Vec3& v) {
  columns[0][lane] = v.x;
  columns[1][lane] = v.y;
  columns[2][lane] = v.z;
}

/// The part of a vehicle's blend that the kernels have worked out.
Blend leading_blend(const Steered& row, const Recipe& recipe) {
  Blend blend{.push = recipe.force, .on_path = {}, .on_path_weight = 0, .is_contested = false};
  for (const Behavior& behavior : std::span(row.behaviors).first(recipe.leading()))
    blend.is_contested |= behavior.is_directional() && behavior.is_active() && behavior.weight() != 0;
  return blend;
}

void blend_in(Blend& blend, const Behavior& behavior, Vec3 asked) {
  if (asked == Vec3{} || !is_usable_force(asked)) return;
  if (behavior.as<OnPath>() != nullptr && behavior.weight() > 0) {
    blend.on_path += asked;
    blend.on_path_weight += behavior.weight();
  } else {
    blend.push += asked;
    blend.is_contested |= behavior.is_directional();
  }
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
  std::array<Guided, page_size> guided;
  std::size_t guided_count = 0;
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
    if ((recipe.flags & Recipe::is_guided) != 0)
      guided[guided_count++] = {lane, row, Recipe::guide_of(rest), leading_blend(*row, recipe)};
    // By the time the batch is full, these have arrived.
    for (const Behavior& behavior : rest) WITS_PREFETCH(static_cast<const void*>(&behavior.ops_));
  }
  sum_forces(round, batch, members, std::span(guided).first(guided_count), most_behaviors);
  for (std::size_t lane = 0; lane < round.count; ++lane) members[lane]->force = take(batch.force, lane);
  for (const Guided& vehicle : std::span(guided).first(guided_count))
    guide(vehicle, round.lanes[vehicle.lane].context, *members[vehicle.lane]);
}

void SteeringStep::guide(const Guided& vehicle, const SteeringContext& context, Recipe& recipe) const {
  const Behavior& behavior = *vehicle.guide;
  const Guidance guidance(context.vehicle(), vehicle.row->remainder, recipe.force, behavior.weight(),
                          vehicle.blend, context.dt());
  const std::optional<Destination> end = behavior.ops_->destination(behavior.object(), context);
  const auto* follower = behavior.as<FollowPath>();
  Guidance::Plan plan{.force = recipe.force};
  if (end) {
    plan = guidance.arrive(*end, follower != nullptr ? Guidance::Goal::end_of_path : Guidance::Goal::place);
  } else if (follower != nullptr && context.path() != nullptr && !context.path()->waypoints.empty()) {
    plan = guidance.follow(*context.path(), follower->next_waypoint_distance, obstacles_);
  }
  // A destination of the game's own may be anything.
  if (!is_usable_force(plan.force)) plan = {.force = recipe.force};
  recipe.force = plan.force;
  recipe.flags &= ~(Recipe::stops | Recipe::keeps_remainder);
  recipe.flags |= (plan.stops ? Recipe::stops : 0) | (plan.keeps_remainder ? Recipe::keeps_remainder : 0);
  vehicle.row->remainder = plan.keeps_remainder ? guidance.remainder() : Vec3{};
}

void SteeringStep::sum_forces(ForceRound& round, MotionBatch& batch, const Members& members,
                              std::span<Guided> guided, std::size_t most_behaviors) const {
  for (round.priority = 0; round.priority < most_behaviors; ++round.priority) {
    for (std::size_t lane = 0; lane < round.count;) {
      const ForceRound::Lane& next = round.lanes[lane];
      if (round.priority < next.behavior_count && next.behaviors[round.priority].active_) {
        lane = next.behaviors[round.priority].ops_->ask(round, lane);
      } else {
        put(round.asked, lane++, {});
      }
    }
    for (Guided& vehicle : guided) {
      const ForceRound::Lane& own = round.lanes[vehicle.lane];
      if (round.priority < own.behavior_count && &own.behaviors[round.priority] != vehicle.guide)
        blend_in(vehicle.blend, own.behaviors[round.priority], take(round.asked, vehicle.lane));
    }
    if (!kernels_.add_force(batch, round.asked, round.count)) continue;
    for (std::size_t lane = 0; lane < round.count; ++lane) {
      if (!is_usable_force(take(round.asked, lane)))
        members[lane]->outcome = static_cast<float>(2 + members[lane]->leading() + round.priority);
    }
  }
}

bool SteeringStep::integrate(std::size_t page) {
  const PageView slots = view(page);
  if ((slots.flags & Recipe::is_guided) == 0) return kernels_.integrate(slots, surroundings_.dt);

  std::array<Vec3, page_size> positions;
  std::array<Vec3, page_size> headings;
  for (std::size_t place = 0; place < page_size; ++place) {
    positions[place] = slots.bodies[place].position;
    headings[place] = slots.bodies[place].heading;
  }
  const bool any_slow_turn = kernels_.integrate(slots, surroundings_.dt);
  // The kernel rounds, so it can neither stop a vehicle exactly nor move one by very little.
  for (std::size_t place = 0; place < page_size; ++place) {
    const Recipe& recipe = slots.recipes[place];
    Vehicle& body = slots.bodies[place];
    if (recipe.outcome == 0 || !body.active) continue;
    // More than rounding is left if another system has knocked the body since the plan.
    const bool has_stopped =
        length(body.velocity) <= 1e-4F * length(recipe.force) * surroundings_.dt / body.mass;
    if ((recipe.flags & Recipe::stops) != 0 && has_stopped) {
      body.position = positions[place];
      body.velocity = {};
      body.heading = headings[place];
    } else if ((recipe.flags & Recipe::keeps_remainder) != 0) {
      Steered* row =
          steered_.find(stage_.entities().id_at(static_cast<std::uint32_t>(page * page_size + place)));
      if (row == nullptr) continue;
      const Vec3 travel = body.velocity * surroundings_.dt + row->remainder;
      if (!is_in_world(positions[place] + travel)) continue;
      body.position = positions[place] + travel;
      row->remainder = travel - (body.position - positions[place]);
    }
  }
  return any_slow_turn;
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
      if (survey_.flags_in(page) != 0 && integrate(page)) turn_slowly(page);
    }
  });
  for (std::size_t page = 0; page < pages; ++page) report_bad_forces(page);
}

}  // namespace wits::detail

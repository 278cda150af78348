#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/steering.hpp>

#include "steering_step.hpp"

namespace wits {
namespace {

constexpr std::uint32_t max_smoothing_samples = 1000;
constexpr std::size_t max_behaviors = 255;

/// Gives a behaviour the one-argument `fields` that `validate` and `to_value` call.
struct Listed {
  Behavior& behavior;
  const Registry<Behavior>& kinds;

  void fields(Archive& archive) { behavior.fields(archive, kinds); }
};

}  // namespace

Vec3 detail::SteeringExtras::wanted_heading(Vec3 position, Vec3 velocity) {
  Vec3 travel = velocity;
  if (!recent_velocities.empty()) {
    recent_velocities[oldest_velocity] = velocity;
    oldest_velocity = (oldest_velocity + 1) % static_cast<std::uint32_t>(recent_velocities.size());
    travel = {};
    for (const Vec3 recent : recent_velocities) travel += recent;
  }
  const Vec3 wanted = facing_point ? *facing_point - position : travel;
  return length_squared(wanted) > detail::resting_speed_squared ? unit(wanted) : Vec3{};
}

void detail::SteeringExtras::fields(Archive& archive) {
  archive.field("path", path);
  archive.field("recent_velocities", recent_velocities,
                limits::coordinate.at_most_count(max_smoothing_samples));
  archive.field("oldest_velocity", oldest_velocity);
  archive.require(oldest_velocity == 0 || oldest_velocity < recent_velocities.size(), "oldest_velocity",
                  "is past the last of the recent velocities");
  archive.field("facing_point", facing_point, limits::coordinate);
}

SteeringSystem::SteeringSystem(Stage& stage)
    : stage_(stage), step_(make_shared_object<detail::SteeringStep>(stage, steered_)) {
  for (const Behavior& built_in : std::initializer_list<Behavior>{
           Seek{}, Flee{}, Arrive{}, Pursuit{}, Evade{}, OffsetPursuit{}, Interpose{}, Separation{},
           Alignment{}, Cohesion{}, Wander{}, FollowPath{}, OnPath{}, ObstacleAvoidance{}}) {
    register_behavior(built_in).value();
  }
}

Result<void> SteeringSystem::register_behavior(const Behavior& prototype) {
  const Behavior* known = kinds_.find(prototype.kind());
  if (known != nullptr && known->ops_ == prototype.ops_) return {};
  return kinds_.add(prototype.kind(), prototype);
}

detail::Steered& SteeringSystem::row_for(EntityId vehicle) {
  step_->assert_idle();
  if (detail::Steered* row = steered_.find(vehicle)) return *row;
  detail::Steered& row = steered_.emplace(vehicle, detail::Steered{});
  row.random = stage_.random_for(vehicle, "steering");
  step_->recipe(vehicle) = {.flags = detail::Recipe::is_steered};
  return row;
}

detail::SteeringExtras& SteeringSystem::extras_for(EntityId vehicle) {
  detail::Steered& row = row_for(vehicle);
  if (!row.extras) row.extras = make_owned<detail::SteeringExtras>();
  sum_up(vehicle);
  return *row.extras;
}

void SteeringSystem::sum_up(EntityId vehicle) { step_->recipe(vehicle).sum_up(*steered_.find(vehicle)); }

Result<void> SteeringSystem::manage(EntityId vehicle) {
  WITS_TRY(stage_.entities().expect(vehicle, "vehicle"));
  row_for(vehicle);
  return {};
}

bool SteeringSystem::release(EntityId vehicle) {
  step_->assert_idle();
  if (manages(vehicle)) step_->recipe(vehicle) = {};
  return steered_.erase(vehicle);
}

Result<void> SteeringSystem::admit(EntityId vehicle, Behavior& behavior) {
  WITS_TRY(stage_.entities().expect(vehicle, "vehicle"));
  WITS_TRY(validate(behavior.kind(), Listed{behavior, kinds_}));
  return register_behavior(behavior);
}

Result<BehaviorId> SteeringSystem::add(EntityId vehicle, Behavior behavior) {
  WITS_TRY(admit(vehicle, behavior));
  detail::Steered& row = row_for(vehicle);
  if (row.behaviors.size() == max_behaviors) {
    return Error(ErrorCode::limit_exceeded, "vehicle",
                 detail::concat("already has the limit of ", max_behaviors, " behaviors"));
  }
  behavior.id_ = {++row.behaviors_added};
  row.behaviors.reserve(4);
  row.behaviors.push_back(std::move(behavior));
  sum_up(vehicle);
  return row.behaviors.back().id_;
}

Result<BehaviorId> SteeringSystem::set(EntityId vehicle, Behavior behavior) {
  WITS_TRY(admit(vehicle, behavior));
  for (Behavior& old : row_for(vehicle).behaviors) {
    if (old.ops_ != behavior.ops_) continue;
    std::swap(old.storage_, behavior.storage_);
    sum_up(vehicle);
    return old.id_;
  }
  return add(vehicle, std::move(behavior));
}

Result<Behavior*> SteeringSystem::held(EntityId vehicle, BehaviorId behavior) {
  WITS_TRY(stage_.entities().expect(vehicle, "vehicle"));
  step_->assert_idle();
  for (const Behavior& candidate : behaviors(vehicle)) {
    if (candidate.id_ == behavior) return const_cast<Behavior*>(&candidate);
  }
  return Error(ErrorCode::not_found, "behavior", "the vehicle has no behavior with this id");
}

Result<void> SteeringSystem::set_weight(EntityId vehicle, BehaviorId behavior, float weight) {
  WITS_TRY(validate("weight", weight, Behavior::weight_limits));
  const Result<Behavior*> found = held(vehicle, behavior);
  WITS_TRY(found);
  (*found)->weight_ = weight;
  sum_up(vehicle);
  return {};
}

Result<void> SteeringSystem::set_active(EntityId vehicle, BehaviorId behavior, bool active) {
  const Result<Behavior*> found = held(vehicle, behavior);
  WITS_TRY(found);
  (*found)->active_ = active;
  sum_up(vehicle);
  return {};
}

std::size_t SteeringSystem::remove_if(EntityId vehicle, FunctionRef<bool(const Behavior&)> unwanted) {
  if (!manages(vehicle)) return 0;
  detail::Steered& row = row_for(vehicle);
  const std::size_t removed = std::erase_if(row.behaviors, unwanted);
  sum_up(vehicle);
  return removed;
}

std::span<const Behavior> SteeringSystem::behaviors(EntityId vehicle) const {
  const detail::Steered* row = steered_.find(vehicle);
  return row != nullptr ? row->behaviors : std::span<const Behavior>{};
}

Result<void> SteeringSystem::set_path(EntityId vehicle, std::optional<Path> path) {
  WITS_TRY(stage_.entities().expect(vehicle, "vehicle"));
  WITS_TRY(validate("path", path));
  extras_for(vehicle).path = std::move(path);
  return {};
}

const Path* SteeringSystem::path(EntityId vehicle) const {
  const detail::Steered* row = steered_.find(vehicle);
  return row != nullptr && row->extras && row->extras->path ? &*row->extras->path : nullptr;
}

Result<void> SteeringSystem::set_smoothing(EntityId vehicle, std::uint32_t samples) {
  WITS_TRY(stage_.entities().expect(vehicle, "vehicle"));
  WITS_TRY(validate("samples", samples, Limits::between(0, max_smoothing_samples)));
  detail::SteeringExtras& extras = extras_for(vehicle);
  extras.recent_velocities.assign(samples, Vec3{});
  extras.oldest_velocity = 0;
  return {};
}

Result<void> SteeringSystem::face(EntityId vehicle, std::optional<Vec3> point) {
  WITS_TRY(stage_.entities().expect(vehicle, "vehicle"));
  WITS_TRY(validate("point", point, limits::coordinate));
  extras_for(vehicle).facing_point = point;
  return {};
}

Result<void> SteeringSystem::add_obstacle(EntityId entity) {
  WITS_TRY(stage_.entities().expect(entity));
  obstacles_.emplace(entity);
  return {};
}

Vec3 SteeringSystem::force(EntityId vehicle) const {
  return manages(vehicle) ? step_->recipe(vehicle).force : Vec3{};
}

std::string_view SteeringSystem::kernel_name() const { return step_->kernels().name; }
std::uint32_t SteeringSystem::kernel_lanes() const { return step_->kernels().lanes; }

void SteeringSystem::collect_obstacles(detail::ObstacleSet& into) const {
  const EntityManager& entities = stage_.entities();
  into.clear();
  obstacles_.for_each(entities, [&](EntityId id, const Obstacle&) { into.add(id, entities[id]); });
  if (obstacles_.size() > 0) into.build_index();
}

void SteeringSystem::plan_motion(double dt) {
  if (dt == 0 || steered_.size() == 0) return;
  collect_obstacles(step_->obstacles());
  step_->plan(static_cast<float>(dt));
}

void SteeringSystem::move() { plan_motion(stage_.dt()); }
void SteeringSystem::commit() { step_->apply(); }

Result<void> SteeringSystem::update(double dt) {
  if (stage_.is_stepping()) return Error(ErrorCode::wrong_state, "update", "cannot be called during a step");
  WITS_TRY(validate("dt", dt, step_limits));
  WITS_TRY(stage_.entities().validate_vehicles(stage_.parallel_for()));
  stage_.entities().refresh_index();
  plan_motion(dt);
  commit();
  stage_.entities().refresh_index();
  return {};
}

void SteeringSystem::forget(EntityId entity) {
  if (steered_.erase(entity)) step_->recipe(entity) = {};
  obstacles_.erase(entity);
}

void SteeringSystem::list_row(Archive& archive, EntityId vehicle, detail::Steered& row) {
  archive.field("force", step_->recipe(vehicle).force);
  archive.field("random", row.random);
  archive.field("behaviors_added", row.behaviors_added);
  const auto each = [&](std::size_t index) {
    Behavior& behavior = row.behaviors[index];
    archive.as_object([&] {
      behavior.fields(archive, kinds_);
      archive.field("serial", behavior.id_);
      if (!archive.is_validating()) return;
      const auto has_same_id = [&](const Behavior& other) { return other.id_ == behavior.id_; };
      archive.require(behavior.id_.serial <= row.behaviors_added &&
                          std::ranges::none_of(std::span(row.behaviors).first(index), has_same_id),
                      "serial", "must differ from the others, and be at most \"behaviors_added\"");
    });
  };
  archive.list(
      "behaviors", row.behaviors.size(), [&](std::size_t count) { row.behaviors.resize(count); }, each,
      limits::any.at_most_count(max_behaviors));
  archive.member("extras", limits::any, [&] {
    if (!archive.present(row.extras != nullptr)) return row.extras.reset();
    if (!row.extras) row.extras = make_owned<detail::SteeringExtras>();
    archive.value(*row.extras);
  });
  if (archive.seldom("remainder", row.remainder != Vec3{})) {
    archive.field("remainder", row.remainder, limits::coordinate);
  } else if (archive.is_loading()) {
    row.remainder = {};
  }
  if (archive.is_loading() && archive.ok()) sum_up(vehicle);
}

void SteeringSystem::fields(Archive& archive) {
  if (archive.is_loading()) step_->forget_all();
  steered_.fields(archive, "vehicles", stage_.entities(),
                  [&](EntityId id, detail::Steered& row) { list_row(archive, id, row); });
  obstacles_.fields(archive, "obstacles", stage_.entities());
}

Value SteeringSystem::explain(EntityId entity) const {
  const detail::Steered* row = steered_.find(entity);
  const EntityManager& entities = stage_.entities();
  if (row == nullptr || !entities.contains(entity)) return {};

  // Forces are tried on copies, so that asking changes nothing.
  Random random = row->random;
  std::optional<Path> route = row->extras ? row->extras->path : std::nullopt;
  detail::ObstacleSet obstacles;
  collect_obstacles(obstacles);
  Vector<EntityId> scratch;
  const bool flocks = (step_->recipe(entity).flags & detail::Recipe::uses_neighbors) != 0;
  const Neighborhood others = flocks ? detail::survey_one(entities, entity, scratch) : Neighborhood{};
  const SteeringContext::Surroundings surroundings{&entities, &obstacles, 0};
  const SteeringContext context(surroundings, entity.index, entities[entity], others, random,
                                route ? &*route : nullptr);

  Value listed = Value::array();
  Vec3 total{};
  detail::ForceRound round{.lanes = {}, .count = 1};
  for (Behavior behavior : row->behaviors) {
    Value reason = to_value(Listed{behavior, kinds_});
    round.lanes[0] = {context, &behavior, 1};
    if (behavior.active_) behavior.ops_->ask(round, 0);
    const Vec3 asked = behavior.active_ ? detail::take(round.asked, 0) : Vec3{};
    const float room = math::larger(entities[entity].max_force - length(total), 0.0F);
    const Vec3 given = detail::is_usable_force(asked) ? truncate(asked, room) : Vec3{};
    total += given;
    listed.push_back(std::move(reason.set("asks", asked).set("gets", given)));
  }
  return Value::object({{"last_force", force(entity)}, {"neighbors", others.count}, {"behaviors", listed}});
}

void SteeringSystem::draw(DebugDraw& draw) const {
  const EntityManager& entities = stage_.entities();
  steered_.for_each(entities, [&](EntityId id, const detail::Steered&) {
    const Path* route = path(id);
    if (route == nullptr || route->waypoints.empty()) return;
    const DrawStyle style{.layer = "routes", .color = 0x8A93A6, .entity = id};
    draw.polyline(route->waypoints, style);
    if (route->loop) draw.line(route->waypoints.back(), route->waypoints.front(), style);
  });
  obstacles_.for_each(entities, [&](EntityId id, const Obstacle&) {
    draw.circle(entities[id].position, entities[id].bounding_radius,
                {.layer = "obstacles", .color = 0xB0855B, .entity = id});
  });
}

}  // namespace wits

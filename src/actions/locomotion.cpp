#include <algorithm>
#include <wits/actions/locomotion.hpp>
#include <wits/grid/geometry.hpp>

namespace wits {
namespace {

/// A longer route is cut here and planned again at its end, which bounds a walker's memory.
constexpr std::size_t max_corners = 32;
constexpr double stall_seconds = 2;
constexpr std::uint32_t max_retries = 3;

/// Takes on a velocity as fast as `max_force` allows.
struct Drive {
  static constexpr std::string_view kind = "drive";
  static constexpr bool thread_safe = true;

  Vec3 velocity{};

  [[nodiscard]] Vec3 force(const SteeringContext& context) const {
    const Vehicle& self = context.vehicle();
    return (velocity - self.velocity) * (self.mass / math::larger(context.dt(), 1e-4F));
  }
  void fields(Archive& archive) { archive.field("velocity", velocity, limits::coordinate); }
};

}  // namespace

Locomotion::Locomotion(Stage& stage) : stage_(stage), steering_(stage.add_system<SteeringSystem>()) {
  steering_.register_behavior(Drive{}).value();
}

Result<void> Locomotion::set_expansions_per_step(std::uint32_t expansions) {
  WITS_TRY(validate("expansions", expansions, Limits::at_least(1)));
  expansions_per_step_ = expansions;
  return {};
}

Locomotion::Walker& Locomotion::walker_for(EntityId entity) {
  if (Walker* walker = walkers_.find(entity)) return *walker;
  Walker& walker = walkers_.emplace(entity, Walker{});
  walker.corners.reserve(max_corners);
  walker.before_step = stage_.entities()[entity].position;
  queue_.reserve(std::bit_ceil(walkers_.size()));
  return walker;
}

Result<void> Locomotion::add(EntityId entity) {
  WITS_TRY(steering_.manage(entity));
  walker_for(entity);
  return {};
}

Result<void> Locomotion::go_to(EntityId entity, Vec3 goal, const TripOptions& options) {
  if (!is_in_world(goal)) WITS_TRY(validate("goal", goal, limits::coordinate));
  WITS_TRY(validate(options));
  WITS_TRY(add(entity));
  Walker& walker = walker_for(entity);
  const bool same_place = map_ ? map_->cell_at(goal) == map_->cell_at(walker.goal) : goal == walker.goal;
  walker.goal = goal;
  walker.options = options;
  walker.drives = true;
  const Vec3 here = std::as_const(stage_).entities()[entity].position;
  if (ground_distance(here, goal) <= options.tolerance && is_line_clear(here, goal)) {
    end_trip(entity, TripStatus::arrived);
  } else if (walker.status != TripStatus::under_way &&
             !(same_place && walker.status == TripStatus::unreachable)) {
    walker.status = TripStatus::under_way;
    walker.reason = {};
    walker.needs_plan = true;
    walker.retries = 0;
  }
  return {};
}

void Locomotion::end_trip(EntityId entity, TripStatus status, Name reason) {
  Walker* walker = walkers_.find(entity);
  if (walker == nullptr) return;
  walker->status = status;
  walker->reason = std::move(reason);
  walker->corners.clear();
  walker->needs_plan = false;
  if (!std::exchange(walker->is_queued, false)) return;
  if (queue_.front() == entity) search_.cancel();
  std::erase(queue_, entity);
}

void Locomotion::stop(EntityId entity) {
  if (!add(entity)) return;
  end_trip(entity, TripStatus::none);
  walker_for(entity).drives = true;
}

void Locomotion::let_go(EntityId entity) {
  Walker* walker = walkers_.find(entity);
  if (walker == nullptr || !std::exchange(walker->drives, false)) return;
  end_trip(entity, TripStatus::none);
  steering_.remove_if(entity, [](const Behavior& behavior) { return behavior.as<Drive>() != nullptr; });
}

TripStatus Locomotion::status(EntityId entity) const {
  const Walker* walker = walkers_.find(entity);
  return walker != nullptr ? walker->status : TripStatus::none;
}

std::span<const Vec3> Locomotion::route(EntityId entity) const {
  const Walker* walker = walkers_.find(entity);
  return walker != nullptr ? walker->corners : std::span<const Vec3>{};
}

bool Locomotion::is_planning(EntityId entity) const {
  const Walker* walker = walkers_.find(entity);
  return walker != nullptr && walker->is_queued;
}

bool Locomotion::is_line_clear(Vec3 from, Vec3 to) const { return !map_ || line_of_sight(*map_, from, to); }

Vec3 Locomotion::random_point_near(Vec3 centre, float radius, Vec3 from, Random& random) const {
  constexpr int tries = 16;
  for (int attempt = 0; attempt < tries; ++attempt) {
    const Vec3 bearing = direction_of_yaw(random.between(0, math::two_pi));
    const Vec3 place = centre + bearing * (radius * static_cast<float>(std::sqrt(random.next())));
    if (!is_in_world(place)) continue;
    if (!map_) return place;
    if (map_->are_connected(map_->cell_at(from), map_->cell_at(place)))
      return map_->centre_of(map_->cell_at(place));
  }
  return from;
}

// Paths run through cell centres, so a body wider than a cell is treated as just fitting one.
float Locomotion::clearance_of(const Vehicle& body) const {
  return math::smaller(body.bounding_radius, 0.45F * map_->cell_size());
}

void Locomotion::plan(EntityId entity, Walker& walker) {
  const Vehicle& body = std::as_const(stage_).entities()[entity];
  const bool goal_moved = !map_ || map_->cell_at(walker.goal) != map_->cell_at(walker.planned_goal);
  if (walker.is_queued || (!walker.needs_plan && !goal_moved)) return;
  walker.needs_plan = false;
  walker.planned_goal = walker.goal;
  if (!map_ || (map_->is_uniform() && line_of_sight(*map_, body.position, walker.goal, clearance_of(body)))) {
    walker.corners.assign(1, walker.goal);
    walker.ends_short = false;
    walker.nearest_yet = world_extent;
  } else {
    walker.is_queued = true;
    queue_.push_back(entity);
  }
}

void Locomotion::run_searches() {
  std::size_t served = 0;
  for (std::uint32_t budget = expansions_per_step_; served < queue_.size() && budget > 0;) {
    const EntityId entity = queue_[served];
    Walker& walker = *walkers_.find(entity);
    if (!search_.is_searching()) {
      walker.planned_goal = walker.goal;
      const Vec3 here = std::as_const(stage_).entities()[entity].position;
      search_.start(nearest_walkable(*map_, here).value_or(GridCell{}), map_->cell_at(walker.goal),
                    {.partial = true, .corners_only = true});
    }
    const std::uint32_t before = search_.path().expansions;
    const GridPath& path = search_.resume(*map_, budget);
    if (search_.is_searching()) break;
    budget -= math::clamp(path.expansions - before, 1U, budget);
    walker.is_queued = false;
    take_path(entity, path);
    search_.cancel();
    ++served;
  }
  queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(served));
}

void Locomotion::take_path(EntityId entity, const GridPath& path) {
  if (path.cells.empty())
    return end_trip(entity, TripStatus::unreachable,
                    enum_names(path.reason)[static_cast<std::size_t>(path.reason)]);
  const Vehicle& body = std::as_const(stage_).entities()[entity];
  Walker& walker = *walkers_.find(entity);
  const std::size_t kept = math::smaller(path.cells.size(), max_corners);
  scratch_.reserve(max_corners + 1);
  scratch_.assign(1, body.position);
  for (const GridCell cell : std::span(path.cells).first(kept)) scratch_.push_back(map_->centre_of(cell));
  smooth_path(*map_, scratch_, clearance_of(body));
  walker.corners.assign(scratch_.begin() + (scratch_.size() > 1 ? 1 : 0), scratch_.end());
  walker.ends_short = path.status == PathStatus::partial && kept == path.cells.size();
  walker.reason = walker.ends_short ? enum_names(path.reason)[static_cast<std::size_t>(path.reason)] : "";
  walker.nearest_yet = world_extent;
}

void Locomotion::pass_corners(const Vehicle& body, Walker& walker) const {
  while (map_ && !walker.corners.empty()) {
    const float gap = ground_distance(body.position, walker.corners.front());
    const bool is_on_it =
        gap <= math::larger(0.25F * map_->cell_size(), body.max_speed * static_cast<float>(stage_.dt()));
    const bool can_cut = walker.corners.size() > 1 && gap <= 1.5F * map_->cell_size() &&
                         line_of_sight(*map_, body.position, walker.corners[1], clearance_of(body));
    if (!is_on_it && !can_cut) return;
    walker.corners.erase(walker.corners.begin());
    walker.nearest_yet = world_extent;
    walker.retries = 0;
  }
}

Vec3 Locomotion::wanted_velocity(EntityId entity, Walker& walker) {
  const Vehicle& body = std::as_const(stage_).entities()[entity];
  pass_corners(body, walker);
  const auto is_in_goal_cell = [&](Vec3 place) {
    return !map_ || map_->cell_at(place) == map_->cell_at(walker.goal);
  };
  const bool is_last_leg = walker.corners.size() <= 1 &&
                           is_in_goal_cell(walker.corners.empty() ? body.position : walker.corners[0]);
  if (walker.corners.empty() && !is_last_leg) {
    if (walker.is_queued) return {};
    if (walker.ends_short) end_trip(entity, TripStatus::unreachable, walker.reason);
    walker.needs_plan = walker.status == TripStatus::under_way;
    return {};
  }

  const Vec3 offset = on_ground((is_last_leg ? walker.goal : walker.corners.front()) - body.position);
  const float gap = length(offset);
  // A walker that keeps up with a moving goal is not stalled, and neither is one that is on it.
  const bool progresses = gap < walker.nearest_yet - 0.05F || gap < 0.05F || walker.is_queued;
  walker.stalled_for = progresses ? 0 : walker.stalled_for + stage_.dt();
  if (progresses) walker.nearest_yet = gap;
  if (walker.stalled_for > stall_seconds) {
    walker.stalled_for = 0;
    walker.needs_plan = true;
    if (++walker.retries > max_retries) end_trip(entity, TripStatus::unreachable, "stuck");
  }

  const auto dt = static_cast<float>(stage_.dt());
  float speed = math::smaller(body.max_speed * walker.options.pace, gap / dt);
  if (walker.corners.size() <= 1)
    speed = math::smaller(speed, std::sqrt(math::smaller(body.max_force / body.mass, 1e9F) * gap));
  return unit(offset) * speed;
}

void Locomotion::decide() {
  if (stage_.dt() == 0) return;
  const EntityManager& entities = stage_.entities();
  const auto map_now = static_cast<std::uint32_t>(map_ ? map_->hash() | 1U : 0);
  const bool map_changed = std::exchange(planned_on_, map_now) != map_now;
  if (map_changed) {
    queue_.clear();
    search_.cancel();
  }
  walkers_.for_each(entities, [&](EntityId entity, Walker& walker) {
    if (map_changed) {
      walker.is_queued = false;
      if (walker.status == TripStatus::unreachable) walker.status = TripStatus::under_way;
      walker.needs_plan = walker.status == TripStatus::under_way;
    }
    if (walker.status != TripStatus::under_way) return;
    const Vec3 here = entities[entity].position;
    if (ground_distance(here, walker.goal) <= walker.options.tolerance && is_line_clear(here, walker.goal)) {
      return end_trip(entity, TripStatus::arrived);
    }
    plan(entity, walker);
  });
  if (map_) run_searches();
  walkers_.for_each(entities, [&](EntityId entity, Walker& walker) {
    if (!walker.drives || !entities[entity].active) return;
    const Vec3 wanted = walker.status == TripStatus::under_way ? wanted_velocity(entity, walker) : Vec3{};
    (void)steering_.set(entity, Drive{wanted});
  });
}

void Locomotion::move() {
  const EntityManager& entities = stage_.entities();
  walkers_.for_each(entities,
                    [&](EntityId entity, Walker& walker) { walker.before_step = entities[entity].position; });
}

// Steering has moved the bodies by now. This takes back whatever part of that went into a wall.
void Locomotion::commit() {
  if (!map_ || stage_.dt() == 0) return;
  EntityManager& entities = stage_.entities();
  walkers_.for_each(entities, [&](EntityId entity, const Walker& walker) {
    Vehicle& body = entities[entity];
    if (!body.active || body.moved_by_game) return;
    const Vec3 wanted{body.position.x, walker.before_step.y, body.position.z};
    const Vec3 allowed = slide(*map_, walker.before_step, wanted, clearance_of(body));
    if (allowed == body.position) return;
    body.position = allowed;
    body.velocity =
        truncate((allowed - walker.before_step) / math::larger(static_cast<float>(stage_.dt()), 1e-6F),
                 length(body.velocity));
    body.heading =
        length_squared(on_ground(body.heading)) > 0 ? unit(on_ground(body.heading)) : Vec3{0, 0, 1};
  });
}

void Locomotion::forget(EntityId entity) {
  end_trip(entity, TripStatus::none);
  walkers_.erase(entity);
}

void Locomotion::Walker::fields(Archive& archive) {
  archive.field("status", status);
  archive.field("reason", reason);
  archive.field("goal", goal, limits::coordinate);
  options.fields(archive);
  archive.field("corners", corners, limits::coordinate.at_most_count(max_corners));
  archive.field("planned_goal", planned_goal, limits::coordinate);
  archive.field("needs_plan", needs_plan);
  archive.field("ends_short", ends_short);
  archive.field("drives", drives);
  archive.field("stalled_for", stalled_for, limits::duration);
  archive.field("nearest_yet", nearest_yet, Limits::at_least(0));
  archive.field("retries", retries, Limits::between(0, max_retries + 1));
  if (!archive.is_loading()) return;
  corners.reserve(max_corners);
  is_queued = false;
}

void Locomotion::fields(Archive& archive) {
  archive.definition("map", map_ ? map_->hash() : 0);
  archive.field("planned_on", planned_on_);
  walkers_.fields(archive, "walkers", stage_.entities());
  archive.field("queue", queue_);
  archive.field("search", search_);
  if (!archive.is_loading()) return;
  for (const EntityId entity : queue_) {
    Walker* walker = walkers_.find(entity);
    const bool is_new = walker != nullptr && !std::exchange(walker->is_queued, true);
    archive.require(is_new && walker->status == TripStatus::under_way, "queue",
                    "must list walkers that are under way, once each");
  }
  archive.require(!queue_.empty() || !search_.is_searching(), "search", "is under way for nobody");
}

Value Locomotion::explain(EntityId entity) const {
  const Walker* walker = walkers_.find(entity);
  if (walker == nullptr || walker->status == TripStatus::none) return {};
  Value reasons = to_value(*walker);
  if (walker->is_queued) reasons.set("searches_ahead", std::ranges::find(queue_, entity) - queue_.begin());
  return reasons;
}

void Locomotion::draw(DebugDraw& draw) const {
  walkers_.for_each(stage_.entities(), [&](EntityId entity, const Walker& walker) {
    if (walker.corners.empty()) return;
    const DrawStyle style{.layer = "paths", .color = 0x4FC3F7, .opacity = 0.8F, .entity = entity};
    draw.line(stage_.entities()[entity].position, walker.corners.front(), style);
    draw.polyline(walker.corners, style);
  });
}

}  // namespace wits

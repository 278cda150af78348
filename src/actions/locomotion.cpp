#include <algorithm>
#include <wits/actions/locomotion.hpp>

namespace wits {
namespace {

/// A longer route is cut here and planned again at its end, which bounds a walker's memory.
constexpr std::size_t max_corners = 32;
constexpr float corner_reach = 0.25F;  // metres within which a corner counts as passed
constexpr double stall_seconds = 2;
constexpr std::uint32_t max_retries = 3;

/// Takes on a velocity as fast as `max_force` allows. It would cancel a separation force in one step, so it
/// keeps its own distance from neighbours.
struct Drive {
  static constexpr std::string_view kind = "drive";
  static constexpr bool thread_safe = true;
  static constexpr bool uses_neighbors = true;

  Vec3 velocity{};

  [[nodiscard]] Vec3 force(const SteeringContext& context) const {
    const Vehicle& self = context.vehicle();
    const Neighborhood& others = context.neighborhood();
    Vec3 push = others.repulsion;
    // Bodies on one spot have no direction to part in, so they draw one.
    if (others.count > 0 && push == Vec3{})
      push = direction_of_yaw(context.random().between(0, math::two_pi));
    Vec3 aside = on_ground(push) * (self.bounding_radius * self.max_speed);
    // A body in the way is passed on the side that the walker is already on; one dead ahead, always on the
    // same side.
    if (dot(aside, velocity) < 0) {
      const Vec3 across{aside.z, 0, -aside.x};
      aside += across * (dot(across, velocity) < -0.01F ? -0.5F : 0.5F);
    }
    const Vec3 wanted = truncate(velocity + aside, self.max_speed);
    return (wanted - self.velocity) * (self.mass / math::larger(context.dt(), 1e-4F));
  }
  void fields(Archive& archive) { archive.field("velocity", velocity, limits::coordinate); }
};

float radius_of(const Vehicle& body) {
  return math::smaller(body.bounding_radius, static_cast<float>(NavProfile::radius_limits.high));
}

/// A far goal may drift further than a near one before the route is planned again.
bool has_moved(Vec3 goal, Vec3 planned_goal, Vec3 walker) {
  return distance(goal, planned_goal) > 0.3F + 0.1F * distance(walker, goal);
}

}  // namespace

Locomotion::Locomotion(Stage& stage)
    : stage_(stage), nav_(stage.add_system<NavSystem>()), steering_(stage.add_system<SteeringSystem>()) {
  steering_.register_behavior(Drive{}).value();
}

void Locomotion::set_map(const Shared<NavMap>& map) {
  if (!map) {
    nav_.remove_map("default");
  } else if (map.get() != nav_.find_map("default")) {
    nav_.set_map("default", map).value();
  }
}

Locomotion::Walker& Locomotion::walker_for(EntityId entity) {
  if (Walker* walker = walkers_.find(entity)) return *walker;
  Walker& walker = walkers_.emplace(entity, Walker{});
  walker.corners.reserve(max_corners);
  walker.before_step = stage_.entities()[entity].position;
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
  const Vehicle& body = std::as_const(stage_).entities()[entity];
  // Whatever a walker was stuck on may move away, so that verdict does not stand for long.
  if (walker.reason == "stuck") walker.stalled_for += stage_.dt();
  const bool same_place =
      !has_moved(goal, walker.planned_goal, body.position) && walker.stalled_for <= stall_seconds;
  walker.goal = goal;
  walker.options = options;
  walker.drives = true;
  if (is_there(body, walker)) {
    end_trip(entity, TripStatus::arrived);
  } else if (walker.status != TripStatus::under_way &&
             !(same_place && walker.status == TripStatus::unreachable)) {
    walker.status = TripStatus::under_way;
    walker.reason = {};
    walker.needs_plan = true;
    walker.retries = 0;
    walker.stalled_for = 0;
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
  nav_.cancel(entity);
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

Vec3 Locomotion::random_point_near(EntityId entity, Vec3 centre, float range, Random& random) const {
  if (const NavMap* ground = map()) {
    return ground
        ->random_point_near(centre, range, random, radius_of(std::as_const(stage_).entities()[entity]))
        .value_or(centre);
  }
  const Vec3 bearing = direction_of_yaw(random.between(0, math::two_pi));
  const Vec3 place = centre + bearing * (range * static_cast<float>(std::sqrt(random.next())));
  return is_in_world(place) ? place : centre;
}

bool Locomotion::is_there(const Vehicle& body, const Walker& walker) const {
  const auto is_at = [&](Vec3 place) {
    return ground_distance(body.position, place) <= walker.options.tolerance &&
           is_line_clear(body.position, place);
  };
  if (is_at(walker.goal)) return true;
  // A goal on the floor but too near a wall for the body is reached from the nearest place with room.
  const float radius = radius_of(body);
  if (map() == nullptr ||
      ground_distance(body.position, walker.goal) > walker.options.tolerance + 1.5F * radius)
    return false;
  return map()->height(walker.goal) && is_at(map()->nearest_point(walker.goal, radius).value_or(walker.goal));
}

void Locomotion::plan(EntityId entity, Walker& walker) {
  const Vehicle& body = std::as_const(stage_).entities()[entity];
  if (const PathAnswer* answer = nav_.take_answer(entity)) take_path(entity, walker, *answer);
  if (walker.status != TripStatus::under_way || is_planning(entity)) return;
  if (!std::exchange(walker.needs_plan, false) && !has_moved(walker.goal, walker.planned_goal, body.position))
    return;
  walker.planned_goal = walker.goal;
  walker.nearest_yet = world_extent;
  if (map() == nullptr) {
    walker.corners.clear();
    walker.is_cut = walker.ends_short = false;
  } else if (const Result<void> asked =
                 nav_.request(entity, {.from = body.position, .to = walker.goal, .radius = radius_of(body)});
             !asked) {
    end_trip(entity, TripStatus::unreachable, "no_map");
  }
}

void Locomotion::take_path(EntityId entity, Walker& walker, const PathAnswer& answer) {
  const NavPath& path = answer.path;
  const Name reason =
      path.reason != PathReason::none ? enum_names(path.reason)[static_cast<std::size_t>(path.reason)] : "";
  if (!path.has_route()) return end_trip(entity, TripStatus::unreachable, reason);
  const auto link = std::ranges::find_if(path.points, &RoutePoint::ends_link);
  const auto walked = static_cast<std::size_t>(link - path.points.begin());
  walker.corners.clear();
  for (const RoutePoint& point : std::span(path.points).first(math::smaller(walked, max_corners))) {
    if (is_in_world(point.position)) walker.corners.push_back(point.position);
  }
  // The first point is where the walker was when it asked.
  if (walker.corners.size() > 1) walker.corners.erase(walker.corners.begin());
  walker.is_cut = walked > max_corners;
  walker.ends_short = !walker.is_cut && (path.status == PathStatus::partial || link != path.points.end());
  walker.reason = link != path.points.end() ? "needs_link" : reason;
  walker.nearest_yet = world_extent;
}

void Locomotion::pass_corners(const Vehicle& body, Walker& walker) const {
  while (map() != nullptr && !walker.corners.empty()) {
    const float gap = ground_distance(body.position, walker.corners.front());
    const float stride = body.max_speed * static_cast<float>(stage_.dt());
    const bool is_on_it = gap <= corner_reach;
    const bool can_cut = walker.corners.size() > 1 && gap <= math::larger(6 * corner_reach, stride) &&
                         map()->is_clear(body.position, walker.corners[1], radius_of(body));
    if (!is_on_it && !can_cut) return;
    walker.corners.erase(walker.corners.begin());
    walker.nearest_yet = world_extent;
    if (!walker.corners.empty()) walker.retries = 0;
  }
}

Vec3 Locomotion::wanted_velocity(EntityId entity, Walker& walker) {
  const Vehicle& body = std::as_const(stage_).entities()[entity];
  pass_corners(body, walker);
  const bool is_waiting = is_planning(entity);
  if (walker.corners.empty() && is_waiting && !is_line_clear(body.position, walker.goal)) return {};
  if (walker.corners.empty() && !is_waiting && (walker.ends_short || walker.is_cut)) {
    walker.needs_plan = walker.is_cut;
    if (walker.ends_short) end_trip(entity, TripStatus::unreachable, walker.reason);
    return {};
  }

  const bool is_last_leg = walker.corners.empty();
  const Vec3 offset = on_ground((is_last_leg ? walker.goal : walker.corners.front()) - body.position);
  const float gap = length(offset);
  // A walker that keeps up with a moving goal is not stalled, and neither is one that is on it.
  const bool progresses = gap < walker.nearest_yet - 0.05F || gap < 0.05F || is_waiting;
  walker.stalled_for = progresses ? 0 : walker.stalled_for + stage_.dt();
  if (progresses) walker.nearest_yet = gap;
  if (walker.stalled_for > stall_seconds) {
    walker.stalled_for = 0;
    walker.needs_plan = true;
    walker.retries = math::smaller(walker.retries, max_retries) + 1;
    if (walker.retries > max_retries) end_trip(entity, TripStatus::unreachable, "stuck");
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
  const detail::SplitHash map_now = detail::split_hash(map() != nullptr ? map()->content_hash() : 0);
  const bool map_changed = std::exchange(planned_on_, map_now) != map_now;
  walkers_.for_each(entities, [&](EntityId entity, Walker& walker) {
    if (map_changed && walker.status == TripStatus::unreachable) walker.status = TripStatus::under_way;
    if (walker.status != TripStatus::under_way) return;
    if (is_there(entities[entity], walker)) return end_trip(entity, TripStatus::arrived);
    walker.needs_plan |= map_changed;
    plan(entity, walker);
  });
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
  const NavMap* ground = map();
  if (ground == nullptr || !ground->is_ready() || stage_.dt() == 0) return;
  EntityManager& entities = stage_.entities();
  walkers_.for_each(entities, [&](EntityId entity, const Walker& walker) {
    Vehicle& body = entities[entity];
    if (!body.active || body.moved_by_game) return;
    const Vec3 wanted{body.position.x, walker.before_step.y, body.position.z};
    body.position = ground->slide(walker.before_step, wanted, radius_of(body));
    if (on_ground(body.position) != on_ground(wanted)) {
      const float dt = math::larger(static_cast<float>(stage_.dt()), 1e-6F);
      body.velocity = truncate((body.position - walker.before_step) / dt, length(body.velocity));
    }
    body.velocity.y = 0;
    if (body.heading.y != 0) body.heading = direction_of_yaw(yaw_of(body.heading));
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
  archive.field("is_cut", is_cut);
  archive.field("ends_short", ends_short);
  archive.field("drives", drives);
  archive.field("stalled_for", stalled_for, limits::duration);
  archive.field("nearest_yet", nearest_yet, Limits::at_least(0));
  archive.field("retries", retries, Limits::between(0, max_retries + 1));
  if (archive.is_loading()) corners.reserve(max_corners);
}

void Locomotion::fields(Archive& archive) {
  archive.field("planned_on", planned_on_);
  walkers_.fields(archive, "walkers", stage_.entities());
}

Value Locomotion::explain(EntityId entity) const {
  const Walker* walker = walkers_.find(entity);
  if (walker == nullptr || walker->status == TripStatus::none) return {};
  return to_value(*walker);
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

// Getting back onto the ground: out of a wall or an obstacle, or down from the air.
#include <cmath>
#include <optional>
#include <wits/core/ask.hpp>

#include "crowd.hpp"

namespace wits::detail {
namespace {

constexpr float longest_step_out = 10;  // metres; from farther off it is simply put on the ground

/// The nearest place that is clear of every obstacle, among rings round this one.
Vec3 clear_of(const ZoneSet& obstacles, Vec3 position, float radius) {
  constexpr int directions = 16;
  float range = 0.1F;
  for (int ring = 0; ring < 80; ++ring, range *= 1.25F) {
    for (int turn = 0; turn < directions; ++turn) {
      const Vec3 place = position + direction_of_yaw(math::two_pi * turn / directions) * range;
      if (is_in_world(place) && !obstacles.sweep(place, place, radius + 0.03F)) return place;
    }
  }
  return position;
}

bool is_in_obstacle(const ZoneSet& zones, Vec3 place, float radius) {
  return zones.has(ZoneKind::obstacle) && zones.sweep(place, place, radius);
}

/// Ends at the nearest place that is clear of every obstacle.
class OpenQuest final : public Scout::Quest {
 public:
  explicit OpenQuest(const Mover& mover) : mover_(mover) {}

  [[nodiscard]] float end_cost(const Scout::Place& place) override {
    return is_in_obstacle(mover_.footing.zones(), place.at, 0.98F * mover_.radius) ? math::infinity : 0;
  }

 private:
  const Mover& mover_;
};

void regain_footing(Walker& walker, Mover& mover) {
  walker.passage = Passage::none;
  walker.is_airborne = walker.is_placed = false;
  mover.wanted = mover.velocity = {};
  if (walker.is_under_way() && walker.plan_now == Replan::none) walker.plan_now = Replan::blocked;
}

}  // namespace

/// For one that is new, or was moved by the game, or whose ground has changed.
void Crowd::find_footing(Walker& walker, Mover& mover) const {
  walker.is_placed = true;
  walker.room = -1;
  if (nav.maps().size() > 1 && walker.map.empty()) walker.map = nav.map_at(mover.position);
  const NavMap* map = mover.footing.map;
  const Vec3 here = mover.position;
  const ZoneSet& zones = map != nullptr ? map->zones() : nav.zones();
  const bool is_covered = is_in_obstacle(zones, here, 0.9F * mover.radius);
  if (!walker.is_airborne && (map == nullptr || map->height(here))) {
    if (!is_covered) return;
    walker.passage = Passage::squeezing_out;
    walker.crossing.edit() = {.exit = here};
    return;
  }
  const Vec3 refuge = map != nullptr ? map->nearest_point(here, mover.radius).value_or(here)
                      : is_covered   ? clear_of(zones, here, mover.radius)
                                     : here;
  if (ground_distance(here, refuge) > longest_step_out && !walker.is_airborne) {
    mover.position = refuge;
  } else if (walker.is_airborne || ground_distance(here, refuge) > 0.02F) {
    walker.passage = Passage::stepping_out;
    walker.crossing.edit() = {.exit = refuge};
  }
}

void Crowd::step_out(const Member& member, Mover& mover, float dt) {
  Walker& walker = *member.walker;
  const NavMap* map = map_of(walker, mover.position);
  if (map == nullptr && walker.is_airborne)
    walker.crossing.edit().exit.y = ground_under(member.entity, walker.crossing->exit, 0);
  const Vec3 refuge = walker.crossing->exit;
  const Vec3 offset = on_ground(refuge - mover.position);
  const float fall = 2 * walker.style->climb_speed * dt;
  const float drop = refuge.y - mover.position.y;
  const bool is_down = std::abs(drop) <= fall;
  mover.position.y = is_down ? refuge.y : mover.position.y + (drop < 0 ? -fall : fall);
  mover.climb = math::clamp(drop, -fall, fall) / dt;
  if (is_down) walker.crossing.edit().seconds += dt;

  const bool has_room =
      length(offset) < 0.02F ||
      (map != nullptr && map->is_walkable({mover.position.x, refuge.y, mover.position.z}, mover.radius));
  const float speed = math::smaller(math::sqrt(mover.acceleration * length(offset)), length(offset) / dt);
  mover.wanted = has_room ? Vec3{} : unit(offset) * math::smaller(speed, mover.top_speed);
  mover.standing += 1;
  mover.caution = mover.turning_radius = 0;
  const bool is_overdue = walker.crossing->seconds > 5;
  if (is_overdue) mover.position = refuge;
  if (!is_down || !(has_room || is_overdue)) return;
  regain_footing(walker, mover);
}

/// It walks out of the obstacles that are on it, and through nothing else. With no way out it stays.
void Crowd::squeeze_out(Walker& walker, Mover& mover, float dt) {
  constexpr float seconds_between_looks = 0.5F;
  const Footing& footing = mover.footing;
  if (!footing.has_walls() || !is_in_obstacle(footing.zones(), mover.position, 0.97F * mover.radius))
    return regain_footing(walker, mover);
  Crossing& crossing = walker.crossing.edit();
  const bool is_there =
      ground_distance(mover.position, crossing.exit) < 0.1F * mover.radius && crossing.start != crossing.exit;
  if (crossing.seconds == 0 || is_there) {
    const Vec3 nearest =
        footing.map != nullptr
            ? footing.map->nearest_point(mover.position, mover.radius).value_or(mover.position)
            : clear_of(footing.zones(), mover.position, mover.radius);
    crossing = {.start = mover.position, .exit = nearest, .seconds = seconds_between_looks};
    if (distance(footing.slide(mover.position, nearest, mover.radius), nearest) > 0.05F * mover.radius) {
      OpenQuest quest(mover);
      const std::optional<Detour> way =
          turns_.scout.search(footing, mover.radius, mover.position, quest, {Scout::most_places});
      crossing.exit = way ? way->points.front() : mover.position;
      crossing.seconds +=
          way ? ground_distance(mover.position, crossing.exit) / math::larger(mover.top_speed, 0.1F) : 2;
    }
  }
  crossing.seconds = math::larger(crossing.seconds - dt, 0.0F);
  const Vec3 offset = on_ground(crossing.exit - mover.position);
  const float speed = math::smaller(math::sqrt(mover.acceleration * length(offset)), length(offset) / dt);
  mover.wanted = unit(offset) * math::smaller(speed, mover.top_speed);
  mover.standing += 1;
  mover.caution = mover.turning_radius = 0;
  if (walker.is_under_way() && length(mover.velocity) < 0.1F * mover.top_speed) walker.progress.wait(dt);
}

float Crowd::ground_under(EntityId entity, Vec3 position, float otherwise) const {
  const float height =
      ask(stage, {"ground_height", entity}, ground_height, position.x, position.z).value_or(otherwise);
  return math::is_finite(height) ? math::clamp(height, -world_extent, world_extent) : otherwise;
}

}  // namespace wits::detail

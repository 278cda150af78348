#include <cstddef>
#include <cstdint>
#include <support/test.hpp>

#include "field.hpp"

using namespace wits;
using namespace wits::test;

namespace {

struct Tour {
  std::size_t passed = 0;
  float traveled = 0;     ///< metres
  float widest_miss = 0;  ///< the most metres from a waypoint at which it counted as passed
  float retreat = 0;      ///< the most metres that it drew away from a waypoint that it had come near
  bool rests = false;
};

/// Runs until the vehicle has stood still for ten steps, or has been twice round a loop.
Tour watch_tour(Field& field, EntityId id, double dt) {
  const Vehicle& body = field[id];
  const Path& path = *field.steering.path(id);
  const std::size_t count = path.waypoints.size();
  Tour seen;
  float first = distance(path.waypoints[0], body.position);
  float nearest = first;
  int still = 0;
  for (int step = 0; step * dt < 3000 && still < 10 && seen.passed < 2 * count; ++step) {
    const Vec3 from = body.position;
    std::size_t index = path.index;
    field.run(1, dt);
    seen.traveled += length(body.velocity) * static_cast<float>(dt);
    const float left = distance(path.waypoints[path.index], body.position);
    for (; index != path.index; index = (index + 1) % count) {
      const Vec3 offset = path.waypoints[index] - from;
      const float miss = distance(offset, closest_point_on_segment(offset, {}, body.position - from));
      seen.widest_miss = math::larger(seen.widest_miss, miss);
      ++seen.passed;
      first = nearest = left;
    }
    nearest = math::smaller(nearest, left);
    if (nearest < first / 2) seen.retreat = math::larger(seen.retreat, left - nearest);
    still = body.velocity == Vec3{} ? still + 1 : 0;
  }
  seen.rests = still == 10;
  return seen;
}

/// Has legs of up to `size` metres. It zigzags, doubles back, or is a curve of many short legs.
Path draw_path(Dice& dice, Vec3 start, float size) {
  Path path{.loop = dice.chance(0.3)};
  const bool is_curve = dice.chance(0.25);
  const bool doubles_back = dice.chance(0.4);
  Vec3 direction = dice.direction();
  Vec3 at = dice.chance(0.5) ? start : start - direction * size;
  for (std::uint32_t left = is_curve ? 40 : 3 + dice.random.below(5); left > 0; --left) {
    path.waypoints.push_back(at);
    if (is_curve) {
      direction = unit(direction + dice.direction() * 0.3F);
      at += direction * (0.05F * size);
    } else {
      direction = doubles_back && dice.chance(0.6) ? -direction : dice.direction();
      const bool repeats = left == 2 && path.waypoints.size() > 1 && dice.chance(0.2);
      if (!repeats) at += direction * (size * dice.between(0.4, 1));
    }
  }
  return path;
}

void check_seeded_tour(std::uint32_t seed) {
  INFO("seed " << seed);
  Dice dice{Random::mixed(seed, 3)};
  const Vehicle body = dice.vehicle();
  const float size = dice.scale(3, 40);
  const Path path = draw_path(dice, body.position, size);
  const float radius = dice.chance(0.1) ? 0 : dice.scale(0.01, size / 6);
  const std::size_t count = path.waypoints.size();
  const std::size_t waypoints = path.loop ? 2 * count : count;
  float whole = distance(body.position, path.waypoints[0]);
  for (std::size_t index = 1; index < waypoints; ++index)
    whole += distance(path.waypoints[(index - 1) % count], path.waypoints[index % count]);

  Field field;
  const EntityId id = field.add(body);
  const float on_path_weight = dice.chance(0.5) ? 1 : 0;
  REQUIRE_OK(follow_waypoints(
      field.steering, id, path.waypoints,
      {.loop = path.loop, .next_waypoint_distance = radius, .on_path_weight = on_path_weight}));
  const Tour seen = watch_tour(field, id, dice.step());
  const float gap = float_gap_at(body.position);
  CHECK(seen.passed + 1 >= waypoints);
  CHECK(seen.traveled <= 1.5F * whole);
  CHECK(seen.widest_miss <= radius + 0.1F * size + 2 * gap);
  // With `OnPath`, a slow vehicle may go back for a waypoint that it grazed.
  CHECK(seen.retreat <= 0.05F + 2 * gap + on_path_weight * 3 * radius);
  if (path.loop) return;
  CHECK(seen.rests);
  CHECK(distance(field[id].position, path.waypoints.back()) <= 0.002F + gap);
}

}  // namespace

TEST_CASE("a fast vehicle passes each corner once") {
  Field field;
  const EntityId id = field.add({.max_speed = 30, .max_force = 1000}, {FollowPath{0.1F}});
  REQUIRE_OK(field.steering.set_path(id, Path{{{0, 0, 0}, {0, 0, 13.3F}, {-7.7F, 0, 13.3F}, {-7.7F, 0, 2}}}));
  const Tour seen = watch_tour(field, id, 1.0 / 30);
  CHECK(seen.passed == 3);
  CHECK(seen.traveled < 1.15F * 32.3F);
  CHECK(seen.widest_miss < 0.1F);
  CHECK(seen.retreat == 0);
  CHECK(seen.rests);
  CHECK(field[id].position == Near{{-7.7F, 0, 2}, 0.002F});
}

TEST_CASE("seeded vehicles pass each waypoint once") {
  for (std::uint32_t seed = 1; seed <= 12; ++seed) check_seeded_tour(seed);
}

TEST_CASE("many seeded vehicles pass each waypoint once", "[slow]") {
  for (std::uint32_t seed = 13; seed <= 300; ++seed) check_seeded_tour(seed);
}

TEST_CASE("a step that is longer than the legs passes several waypoints at full speed") {
  Field field;
  Path path;
  for (int index = 1; index <= 1000; ++index)
    path.waypoints.emplace_back(0, 0, 0.25F * static_cast<float>(index));
  const EntityId id = field.add({.velocity = {0, 0, 40}, .max_speed = 40}, {FollowPath{0.1F}});
  REQUIRE_OK(field.steering.set_path(id, path));
  field.run(20, 0.1);
  CHECK(field[id].position == Near{{0, 0, 80}});
  CHECK(field.steering.path(id)->index >= 319);
  const Tour rest = watch_tour(field, id, 0.1);
  CHECK(rest.traveled == Approx(170).margin(0.05));
  CHECK(rest.rests);
}

TEST_CASE("a waypoint inside an obstacle is passed and not circled") {
  Field field;
  const Vec3 blocked{0, 0, 12};
  const EntityId rock =
      *field.world.entities().add({.position = blocked, .bounding_radius = 1.5F, .active = false});
  REQUIRE_OK(field.steering.add_obstacle(rock));
  const EntityId id =
      field.add({.max_speed = 3, .bounding_radius = 0.4F}, {ObstacleAvoidance{}, FollowPath{0.2F}});
  REQUIRE_OK(field.steering.set_path(id, Path{{{0, 0, 0}, blocked, {0, 0, 24}}}));
  const Tour seen = watch_tour(field, id, 0.05);
  CHECK(seen.widest_miss > 0.5F);
  CHECK(seen.retreat < 0.05F);
  CHECK(seen.traveled < 28);
  CHECK(seen.rests);
}

TEST_CASE("a loop with nowhere to go ends in rest") {
  const Vec3 spot{3, 0, 4};
  for (const Path& path : {Path{{spot}, true}, Path{{spot, spot + Vec3{0.2F, 0, 0}}, true}}) {
    Field field;
    const EntityId id = field.add({.max_speed = 5}, {FollowPath{}});
    REQUIRE_OK(field.steering.set_path(id, path));
    field.run(400);
    CHECK(field[id].velocity == Vec3{});
    CHECK(distance(field[id].position, spot) < 0.21F);
  }
}

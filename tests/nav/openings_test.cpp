#include <cmath>
#include <cstddef>
#include <cstdint>
#include <wits/crowd.hpp>
#include <wits/world.hpp>

#include "passages.hpp"

using namespace wits;
using namespace wits::test;

namespace {

constexpr float body_width = 0.8F;

/// Whether the way from z = -1.5 to z = 3.5 is open, through a door or up a stair between these two x.
bool is_opening_passed(bool is_stair, float left, float right, double degrees, float cell_size) {
  Level level;
  level.floor({-2, 0, -2.5F}, {2, 0, 4.5F});
  if (is_stair) {
    for (int step = 0; step < 8; ++step)
      level.box(Vec3(left, 0, 0.28 * step), Vec3(right, 0.18 * (step + 1), 0.28 * (step + 1)));
    level.box({-2, 0, 2.24F}, {2, 1.44F, 4.5F});
  } else {
    level.box({-2, 0, 0}, {left, 2.8F, 0.2F}).box({right, 0, 0}, {2, 2.8F, 0.2F});
  }
  const LocalFrame frame = local_frame(direction_of_yaw(math::radians(degrees)));
  for (Vec3& vertex : level.mesh.vertices) vertex = frame.to_world(vertex);
  const Shared<NavMap> map =
      bake_nav_map(level.mesh, {.kind = NavMapKind::multi_level, .cell_size = cell_size}).value();
  const Vec3 goal = frame.to_world({0, is_stair ? 1.44F : 0, 3.5F});
  return map->find_path(frame.to_world({0, 0, -1.5F}), goal, {.radius = body_width / 2}).status ==
         PathStatus::found;
}

Shared<NavMap> with_every_floor(const Level& level) {
  return bake_nav_map(level.mesh, {.kind = NavMapKind::multi_level}).value();
}

/// Staggers along the passage, and returns where that ends. The map's clearance must be the true one.
Vec3 stagger_through(const Passage& passage, const NavMap& map, float radius, Random& random) {
  Vec3 place = passage.middle.front();
  for (const Vec3 corner : passage.middle) {
    for (int step = 0; step < 60; ++step) {
      const Vec3 sway{random.between(-0.5, 0.5), 0, random.between(-0.5, 0.5)};
      place = map.slide(place, place + truncate(corner + (step < 40 ? sway : Vec3{}) - place, 0.15F), radius);
      const float room = passage.clearance(place);
      if (room < radius - 2e-3F || std::abs(map.clearance(place) - room) > 2e-3F)
        FAIL(to_json(place) << " has " << room << " and the map says " << map.clearance(place));
    }
  }
  return place;
}

bool agent_arrives(const Passage& passage, const Shared<NavMap>& map) {
  World world;
  auto& crowd = world.add_system<CrowdSystem>();
  crowd.set_map(map);
  const EntityId agent = crowd.spawn(passage.start).value();
  crowd.go_to(agent, passage.goal).value();
  while (crowd.status(agent) == TripStatus::under_way && world.tick() < 600) world.step(0.05).value();
  return crowd.status(agent) == TripStatus::arrived;
}

void check_passage(PassageKind kind, std::uint32_t seed, float width, float radius) {
  CAPTURE(kind, seed, width, radius);
  Random random = Random::mixed(seed, 40);
  const Passage passage(random, kind, width);
  const Shared<NavMap> map = with_every_floor(passage.level);
  const bool fits = width > 2 * radius;
  const NavPath path = map->find_path(passage.start, passage.goal, {.radius = radius});
  CHECK((path.status == PathStatus::found) == fits);
  float least = radius;
  for_each_step(path.points, [&](Vec3 place) { least = math::smaller(least, passage.clearance(place)); });
  CHECK(least >= radius - 2e-3F);
  for (std::size_t leg = 1; leg < passage.middle.size(); ++leg)
    CHECK(map->is_clear(passage.middle[leg - 1], passage.middle[leg], radius) == fits);
  CHECK((distance(stagger_through(passage, *map, radius, random), passage.middle.back()) < 0.1F) == fits);
  if (fits && radius == body_width / 2) CHECK(agent_arrives(passage, map));
}

void check_passages(std::uint32_t first_seed, std::uint32_t count) {
  for (std::uint32_t seed = first_seed; seed < first_seed + count; ++seed) {
    const auto kind = static_cast<PassageKind>(seed % 4);
    check_passage(kind, seed, 1, 0.4F);
    check_passage(kind, seed, 0.79F, 0.4F);
    check_passage(kind, seed, 1.4F, seed % 8 < 4 ? 0.6F : 0.71F);
  }
}

}  // namespace

TEST_CASE("doors and stairs are open at the widths that the manual gives") {
  const bool is_stair = GENERATE(false, true);
  const float cell_size = GENERATE(0.25F, 0.1F, 0.05F);
  Random random(7);
  for (int trial = 0; trial < static_cast<int>(std::lround(100 * cell_size)); ++trial) {
    const double degrees = trial < 2 ? 45 * trial : random.between(0, 360);
    const auto left = static_cast<float>(random.between(-1, -0.5));
    CAPTURE(is_stair, cell_size, degrees, left);
    CHECK(is_opening_passed(is_stair, left, left + 1, degrees, cell_size));
    CHECK_FALSE(is_opening_passed(is_stair, left, left + body_width - 0.05F, degrees, cell_size));
  }
}

TEST_CASE(
    "a disc passes doors and bent corridors and ledges that are 0.2 m wider and none that is narrower") {
  check_passages(5000, 8);
}

TEST_CASE("a disc passes many more of them", "[slow]") { check_passages(6000, 120); }

TEST_CASE("a body that starts over the edge of a drop is put back on the floor") {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    Random random = Random::mixed(seed, 41);
    const Passage passage(random, PassageKind::ledge, 1.2F);
    const Shared<NavMap> map = with_every_floor(passage.level);
    const auto& [from, to] = passage.outline.front();
    const Vec3 out = unit(from - passage.middle[1]);
    for (int step = 4; step < 16; ++step) {
      const Vec3 place = from + (to - from) * (static_cast<float>(step) / 20) + out * 0.03F;
      CAPTURE(seed, step);
      CHECK(map->clearance(place) == 0);
      CHECK_FALSE(map->is_walkable(place, 0.02F));
      CHECK(passage.clearance(map->slide(place, place, 0.4F)) >= 0.398F);
    }
  }
}

TEST_CASE("cracks between planks are no walls and the bounds of a map are") {
  Level level;
  for (int plank = 0; plank < 40; ++plank)
    level.floor(Vec3(0.25 * plank, 0, 0), Vec3(0.25 * plank + 0.21, 0, 1));
  const NavBounds bounds{{0, -1, -0.1F}, {8, 3, 2}};
  const Shared<NavMap> map =
      bake_nav_map(level.mesh, {.kind = NavMapKind::multi_level, .bounds = bounds}).value();
  CHECK(map->is_clear({0.5F, 0, 0.5F}, {7.5F, 0, 0.5F}, 0.45F));
  CHECK(map->clearance({7.7F, 0, 0.5F}) == Approx(0.3).margin(1e-3));
}

TEST_CASE("moving a wall within its columns changes the map as a fresh bake would") {
  const auto level_with = [](float jamb, double yaw) {
    Level level;
    level.box({-3, 0, 0}, {0, 3, 0.2F}).box({jamb, 0, 0}, {3, 3, 0.2F}).floor({-3, 0, -3}, {3, 0, 3});
    for (Vec3& vertex : level.mesh.vertices) vertex = local_frame(direction_of_yaw(yaw)).to_world(vertex);
    return level.floor({-9, -0.1F, -9}, {9, -0.1F, -6}).floor({-9, -0.1F, 6}, {9, -0.1F, 9});
  };
  for (const double yaw : {0.0, 0.4, 2.2, 3.9}) {
    const Shared<NavMap> map = with_every_floor(level_with(0.81F, yaw));
    const Vec3 before = local_frame(direction_of_yaw(yaw)).to_world({0.405F, 0, -1});
    const Vec3 after = before + direction_of_yaw(yaw) * 2.0F;
    CHECK(map->is_clear(before, after, 0.4F));
    const std::uint64_t changes = map->changes();
    REQUIRE_OK(map->change_level(level_with(0.79F, yaw).mesh));
    CHECK_FALSE(map->is_clear(before, after, 0.4F));
    CHECK(map->changed_since(changes).has_value());
    const Shared<NavMap> fresh = with_every_floor(level_with(0.79F, yaw));
    CHECK(map->hash() == fresh->hash());
    CHECK(hash_of(map->find_path(before, after, {.exposure = 2})) ==
          hash_of(fresh->find_path(before, after, {.exposure = 2})));
  }
}

TEST_CASE("a save that knows a bake by its floors keeps the changes that the game made again") {
  const NavBakeOptions options{
      .kind = NavMapKind::multi_level, .bounds = NavBounds{{0, -1, 0}, {4, 3, 4}}, .cell_size = 1};
  const Level changed = Level().floor({}, {2, 0, 4});
  // A bake from rays has those floors, and no true walls.
  World old;
  REQUIRE_OK(old.add_system<NavSystem>().set_map("yard", bake_nav_map(changed.rays(), options).value()));
  World world;
  const Shared<NavMap> map = bake_nav_map(Level().floor({}, {4, 0, 4}).mesh, options).value();
  REQUIRE_OK(world.add_system<NavSystem>().set_map("yard", map));
  REQUIRE_OK(map->change_level(changed.mesh));
  REQUIRE_OK(world.load(old.save()));
  CHECK_FALSE(map->is_walkable({3, 0, 2}));
}

TEST_CASE("a wall with no thickness is kept however near it is to the line between two columns") {
  const NavMapKind kind = GENERATE(NavMapKind::grid, NavMapKind::multi_level);
  for (int step = -20; step <= 20; ++step) {
    const float x = 1 + 1e-4F * static_cast<float>(step);
    const Level level = Level().floor({}, {2, 0, 1}).quad({x, 0, 0}, {x, 0, 1}, {x, 2, 1}, {x, 2, 0});
    CAPTURE(x);
    CHECK_FALSE(bake_nav_map(level.mesh, {.kind = kind}).value()->is_clear({0.2F, 0, 0.5F}, {1.8F, 0, 0.5F}));
  }
}

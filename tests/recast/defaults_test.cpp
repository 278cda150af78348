#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <wits/adapters/obj.hpp>

#include "buildings.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Returns on how many of them `multi_level` finds the way up.
int check_stairs(std::uint32_t first_seed, std::uint32_t count) {
  int climbed = 0;
  for (std::uint32_t seed = first_seed; seed < first_seed + count; ++seed) {
    Random random(seed * 2654435761U);
    const auto width =
        static_cast<float>(random.below(3) == 0 ? random.between(1.3, 2.6) : random.between(0.8, 1.3));
    const auto shape = static_cast<StairShape>(seed % 4);
    const Building stairs = make_stairs(random, shape, width);
    INFO("seed " << seed << ": " << stairs.description);
    const bool is_climbed = reaches(*bake_nav_map(stairs.mesh, {.kind = NavMapKind::multi_level}).value(),
                                    stairs.start, stairs.goal);
    climbed += is_climbed ? 1 : 0;
    // A spiral's landing may take the headroom from the turn below it, but the others are always passable.
    if (!is_climbed && (width < 1 || shape == StairShape::spiral)) continue;
    CHECK(is_climbed);
    // True walls pass a stair that is a hair wider than the agent, which no voxels do.
    if (width < 0.9F) continue;
    const Shared<NavMesh> map = bake_navmesh(stairs.mesh).value();
    CHECK(reaches(*map, stairs.start, stairs.goal));
    CHECK(reaches(*map, stairs.goal, stairs.start));
    const Walked up = walk(map, stairs.start, stairs.goal);
    CHECK(up.has_arrived);
    CHECK(up.end == Near{stairs.goal, 0.5F});
  }
  return climbed;
}

/// A room of 8 m, whose walls are as thick as given, with a room of 6 m on the next storey.
Building make_rooms(float thickness, float storey) {
  Level level;
  level.floor({-6, 0, -6}, {14, 0, 14}).floor({1, storey, 1}, {7, storey, 7});
  for (const auto& [low, high] : {std::pair{Vec3{0, 0, 0}, Vec3{8, storey, 8}},
                                  std::pair{Vec3{1, storey, 1}, Vec3{7, storey + 2.5F, 7}}}) {
    level.box(low - Vec3{thickness, 0, thickness}, {low.x, high.y, high.z + thickness});
    level.box({high.x, low.y, low.z - thickness}, high + Vec3{thickness, 0, thickness});
    level.box(low - Vec3{0, 0, thickness}, {high.x, high.y, low.z});
    level.box({low.x, low.y, high.z}, high + Vec3{0, 0, thickness});
  }
  return {level.mesh, {}, {}, "rooms"};
}

}  // namespace

TEST_CASE("the defaults climb the stairs that multi_level climbs") { CHECK(check_stairs(1, 32) >= 6); }

TEST_CASE("the defaults climb many more stairs that multi_level climbs", "[slow]") {
  CHECK(check_stairs(1000, 160) >= 60);
}

TEST_CASE("the defaults climb a narrow stair and a spiral, reach goals by walls, and work 20 km out") {
#ifdef WITS_HAS_OBJ
  const auto level = [](const std::string& name) {
    return bake_navmesh(
               read_obj(read_file(source_folder() + "/tests/recast/levels/" + name + ".obj")).value())
        .value();
  };
  CHECK(reaches(*level("narrow-stairs"), {2, 0, 2}, {17, 2.88F, 8}));
  CHECK(reaches(*level("spiral-stairs"), {6, 0, -6}, {6, 8.64F, 2}));
  const auto walled = level("goal-near-wall");
  CHECK(reaches(*walled, {3, 0, 5}, {9.8F, 0, 8}));
  CHECK(reaches(*walled, {3, 0, 5}, {0.4F, 0, 8}));
  CHECK_FALSE(reaches(*walled, {3, 0, 5}, {10.5F, 0, 8}));
  const Walked far = walk(level("far-from-origin"), {20003, 0, 20003}, {20017, 0, 20003}, 1 / 120.0);
  CHECK(far.has_arrived);
  CHECK(far.seconds == Approx(11).margin(1.5));
#else
  skip("the obj adapter is not built");
#endif
}

TEST_CASE("a door that the agent fits is open at any angle, and a narrower one is shut") {
  Random random(31);
  for (int trial = 0; trial < 24; ++trial) {
    const bool fits = trial % 2 == 0;
    const auto width = static_cast<float>(fits ? random.between(0.95, 1.1) : random.between(0.5, 0.68));
    const auto depth = static_cast<float>(random.between(0.05, 1));
    Level level;
    level.floor({-2, 0, -2}, {3, 0, 3}).box({0, 0, -2}, {depth, 3, 0}).box({0, 0, width}, {depth, 3, 3});
    Building door{level.mesh, {-1, 0, -1}, {2, 0, 2}, detail::concat(width, " m wide")};
    door.place(trial < 8 ? 0 : random.between(0, math::two_pi),
               {random.between(0, 13), 0, random.between(0, 13)});
    INFO(door.description);
    CHECK(reaches(*bake_navmesh(door.mesh).value(), door.start, door.goal) == fits);
  }
}

TEST_CASE("a path round a pillar keeps within a split cell of its radius from it") {
  Random random(35);
  float least = 1;
  for (int trial = 0; trial < 12; ++trial) {
    Level level;
    level.floor({-3, 0, -3}, {5, 0, 5}).box({0, 0, 0}, {2, 3, 2});
    const double yaw = random.between(0, math::two_pi);
    const Vec3 offset{random.between(0, 13), 0, random.between(0, 13)};
    const Building yard = Building{level.mesh, {-1, 0, 0.7F}, {3, 0, 0.7F}, {}}.place(yaw, offset);
    NavPath path = bake_navmesh(yard.mesh).value()->find_path(yard.start, yard.goal);
    CHECK(path.status == PathStatus::found);
    for (RoutePoint& point : path.points)
      point.position = Building{{}, point.position - offset, {}, {}}.place(-yaw, {}).start;
    least = math::smaller(least, gap_to(path, {0, 0}, {2, 2}));
  }
  CHECK(least >= 0.3F);
}

TEST_CASE("both bakes step onto a kerb and go round a table") {
  for (const float height : {0.2F, 0.45F, 0.55F, 0.75F}) {
    INFO(height << " m high");
    Level level;
    level.floor({0, 0, 0}, {12, 0, 10}).box({5, 0, 2}, {7, height, 8});
    const std::array<Shared<NavMap>, 2> maps{
        bake_navmesh(level.mesh).value(),
        bake_nav_map(level.mesh, {.kind = NavMapKind::multi_level}).value()};
    for (const Shared<NavMap>& map : maps) {
      const NavPath path = map->find_path({1, 0, 5}, {11, 0, 5});
      CHECK(path.status == PathStatus::found);
      CHECK((gap_to(path, {5, 2}, {7, 8}) > 0.2F) == (height > 0.45F));
    }
  }
}

TEST_CASE(
    "a goal on the floor by a wall or in a corner is found on its own storey, and one in the wall is not") {
  Random random(32);
  for (int trial = 0; trial < 6; ++trial) {
    const double yaw = trial == 0 ? 0 : random.between(0, math::two_pi);
    const Vec3 offset{random.between(-9, 9), 0, random.between(-9, 9)};
    const Shared<NavMesh> map =
        bake_navmesh(make_rooms(trial % 2 == 0 ? 1 : 0.1F, 2.7F).place(yaw, offset).mesh).value();
    const auto placed = [&](Vec3 start, Vec3 goal) {
      return Building{{}, start, goal, to_json(goal)}.place(yaw, offset);
    };
    for (int goal = 0; goal < 40; ++goal) {
      const auto gap = [&] { return static_cast<float>(random.between(0.05, 0.6)); };
      const bool is_upstairs = goal % 2 == 0;
      const float y = is_upstairs ? 2.7F : 0;
      const float wall = is_upstairs ? 7 : 8;
      const float x = wall - gap();
      const float z = goal % 4 < 2 ? wall - gap() : static_cast<float>(random.between(2, 6));
      const Building trip = placed({4, y, 4}, {x, y, z});
      INFO(trip.description);
      CHECK(reaches(*map, trip.start, trip.goal));
      CHECK(map->slide(trip.goal, trip.goal).y == Approx(y).margin(0.1));
      const Building from_outside = placed({-4, 0, -4}, {x, y, z});
      CHECK(map->find_path(from_outside.start, from_outside.goal).status == PathStatus::partial);
      const Building inside = placed({4, 0, 4}, {8.45F, 0, random.between(2, 6)});
      CHECK(map->find_path(inside.start, inside.goal).status == PathStatus::partial);
    }
  }
}

TEST_CASE("there is no floor inside a solid, but there is on it and in a room that faces inwards") {
  Level level;
  level.floor({0, 0, 0}, {40, 0, 20})
      .box({2, -1, 2}, {30, 4, 8})
      .box({4, 4, 3}, {8, 8, 7})
      .box({2, 0, 10}, {8, 3, 16});
  for (auto& corners : std::span(level.mesh.triangles).last(12)) std::swap(corners[1], corners[2]);
  const auto map = bake_navmesh(level.mesh).value();
  CHECK_FALSE(map->height({20, 0, 5}));
  CHECK_FALSE(map->height({6, 4, 5}));
  CHECK(map->height({20, 4, 5}).value() == Approx(4).margin(0.06));
  CHECK(map->height({6, 8, 5}).value() == Approx(8).margin(0.06));
  CHECK(map->is_walkable({5, 0, 13}));
}

TEST_CASE("a goal just inside an obstacle is blocked") {
  const auto map = baked(floor_of(20, 20));
  lay(*map, {}, {Zone::box("crate", ZoneKind::obstacle, {{9, 0, 9}, {11, 2, 11}})});
  CHECK(map->find_path({2, 0, 10}, {8.9F, 0, 10}).status == PathStatus::found);
  CHECK(map->find_path({2, 0, 10}, {9.1F, 0, 10}).reason == PathReason::goal_blocked);
}

TEST_CASE("an agent does not arrive under a goal that is by a wall upstairs") {
  Random random(33);
  const Shared<NavMesh> map = bake_navmesh(make_storeys(random, 2).mesh).value();
  const Walked up = walk(map, {14, 0, 11}, {14, 3, 11.9F});
  CHECK(up.has_arrived);
  CHECK(up.end == Near{{14, 3, 11.9F}, 0.9F});
}

TEST_CASE("a walk takes as long far from the origin as near it, with steps of any length") {
  Random random(34);
  for (int trial = 0; trial < 6; ++trial) {
    Building house = make_storeys(random, 2).place(random.between(0, math::two_pi), {});
    const double dt = std::array{1 / 60.0, 1 / 120.0, 1 / 240.0}[static_cast<std::size_t>(trial % 3)];
    const float pace = trial < 3 ? 1 : 0.6F;
    const Walked near = walk(bake_navmesh(house.mesh).value(), house.start, house.goal, dt, pace);
    house.place(0, direction_of_yaw(random.between(0, math::two_pi)) * 20000.0F);
    INFO(house.description << ", in steps of " << dt);
    const Walked far = walk(bake_navmesh(house.mesh).value(), house.start, house.goal, dt, pace);
    CHECK(near.has_arrived);
    CHECK(far.has_arrived);
    CHECK(far.seconds == Approx(near.seconds).epsilon(0.06));
  }
}

TEST_CASE("steps shorter than a millimetre cross from one polygon to the next") {
  const auto map = baked(floor_of(20, 20));
  Vec3 place{7.99F, 0, 10};
  for (int step = 0; step < 100; ++step) place = map->slide(place, place + Vec3{0.0005F, 0, 0});
  CHECK(place.x == Approx(8.04).margin(1e-3));
}

TEST_CASE("open ground is one polygon a tile, and a pit in it is kept") {
  TriangleMesh level;
  add_floor(level, {0, 0}, {45, 90});
  add_floor(level, {45.3F, 0}, {90, 90});
  const auto map = bake_navmesh(level).value();
  CHECK(map->find_path({5, 0, 5}, {40, 0, 85}).points.size() == 2);
  CHECK(map->find_path({5, 0, 5}, {85, 0, 85}).reason == PathReason::disconnected);
  int squares = 0;
  map->for_each_polygon([&](std::span<const Vec3> corners) {
    squares +=
        corners.size() == 4 && distance(corners[0], corners[2]) == Approx(12.8 * math::sqrt(2.0)) ? 1 : 0;
  });
  CHECK(squares >= 15);
}

TEST_CASE("the tiles of a first version's save load into a map with today's defaults") {
  const std::string bytes = read_file(source_folder() + "/tests/compat/1.0/files/deck.navmesh");
  const auto whole = read_navmesh(bytes).value();
  CHECK(whole->options().method == NavMeshMethod::plain_recast);
  CHECK(read_navmesh(whole->save()).value()->hash() == whole->hash());
  const auto streamed = make_navmesh().value();
  REQUIRE_OK(streamed->load_tiles(bytes));
  CHECK(reaches(*streamed, {3, 0, 3}, {20, 0, 3}));
}

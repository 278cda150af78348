#include <array>
#include <bench/levels_workload.hpp>
#include <cmath>
#include <cstdint>
#include <string>
#include <wits/adapters/obj.hpp>

#include "support.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE("real levels agree with Detour's answers", "[cases]") {
#ifdef WITS_HAS_OBJ
  for (const std::string& file : case_files("levels", ".json")) {
    const Value reference = parse_json(read_file(file)).value();
    for (const auto& [name, queries] : reference["levels"].members()) {
      const std::string folder = file.substr(0, file.find_last_of("/\\") + 1);
      const TriangleMesh level = read_obj(read_file(folder + name.str() + ".obj")).value();
      for (const std::uint32_t tile_cells : {0U, 64U}) {
        INFO(name.str() << " in tiles of " << tile_cells);
        NavMeshOptions options = bench::level_options(reference["settings"]);
        options.tile_cells = tile_cells;
        const Shared<NavMesh> map = bake_navmesh(level, options).value();
        double length = 0;
        double wanted = 0;
        for (const bench::LevelTrip& trip : bench::level_trips(queries)) {
          INFO(to_json(trip.start) << " to " << to_json(trip.goal));
          const NavPath path = map->find_path(trip.start, trip.goal);
          CHECK(path.has_route());
          CHECK(legs_are_clear(*map, path));
          // The reference is of one tile. Tiles have other outlines, and keep islands that touch a border.
          if (tile_cells == 0) CHECK((path.status == PathStatus::found) == trip.is_complete);
          if (!trip.is_complete || path.status != PathStatus::found) continue;
          length += path.length;
          wanted += trip.length;
        }
        CHECK(wanted > 0);
        CHECK(length == Approx(wanted).epsilon(0.03));
      }
      NavMeshOptions fitted = bench::level_options(reference["settings"]);
      fitted.method = NavMeshMethod::fitted;
      fitted.tile_cells = 64;
      const Shared<NavMesh> map = bake_navmesh(level, fitted).value();
      for (const bench::LevelTrip& trip : bench::level_trips(queries)) {
        INFO(name.str() << ", fitted: " << to_json(trip.start) << " to " << to_json(trip.goal));
        const NavPath path = map->find_path(trip.start, trip.goal);
        CHECK(legs_are_clear(*map, path));
        if (trip.is_complete) CHECK(path.status == PathStatus::found);
      }
    }
  }
#else
  skip("the obj adapter is not built");
#endif
}

TEST_CASE("an open floor of many polygons is crossed in one straight leg") {
  const auto map = baked(floor_of(20, 20));
  REQUIRE(map->tiles().size() == 25);
  const NavPath path = map->find_path({1, 0, 1}, {19, 0, 7});
  CHECK(path.status == PathStatus::found);
  CHECK(path.points.size() == 2);
  CHECK(path.length == Approx(18.974).margin(1e-3));
  CHECK(map->find_path({2, 0, 2}, {18, 0, 18}).points.size() == 2);
  CHECK(map->find_path({4, 0, 2}, {4, 0, 18}).points.size() == 2);
  CHECK(map->find_path({5, 0, 5}, {5, 0, 5}).points.size() == 1);
}

TEST_CASE("a goal that cannot be reached gives the nearest reachable point and a reason") {
  TriangleMesh level = floor_of(20, 20);
  add_wall(level, {9.5F, 8}, {10.5F, 12});
  add_floor(level, {24, 0}, {30, 20});
  const auto map = baked(level);
  const auto check = [&](Vec3 goal, PathReason reason, Vec3 end) {
    const NavPath path = map->find_path({2, 0, 2}, goal);
    REQUIRE(path.status == PathStatus::partial);
    CHECK(path.reason == reason);
    CHECK(path.points.back().position == Near{end, 0.35F});
    CHECK(legs_are_clear(*map, path));
    const NavPath strict = map->find_path({2, 0, 2}, goal, {}, {.partial = false});
    CHECK(strict.status == PathStatus::unreachable);
    CHECK(strict.points.empty());
  };
  check({9.8F, 0, 10}, PathReason::goal_blocked, {9, 0, 10});
  check({10, 0, 50}, PathReason::goal_outside, {10, 0, 19.4F});
  check({27, 0, 10}, PathReason::disconnected, {19.4F, 0, 10});
  CHECK(map->find_path({-30, 0, 0}, {2, 0, 2}).reason == PathReason::start_outside);
  CHECK(make_navmesh().value()->find_path({}, {1, 0, 1}).status == PathStatus::unreachable);
}

TEST_CASE("each size of agent takes the nearest gap that it fits and keeps its radius from the walls") {
  const std::array<std::array<Vec2, 2>, 3> walls{
      {{{{9.8F, 0}, {10.2F, 4}}}, {{{9.8F, 5}, {10.2F, 12}}}, {{{9.8F, 15}, {10.2F, 20}}}}};
  TriangleMesh level = floor_of(20, 20);
  for (const auto& [low, high] : walls) add_wall(level, low, high);
  for (const float radius : {0.3F, 0.8F}) {
    const auto map =
        bake_navmesh(level, {.agent_radius = radius, .cell_size = 0.05F, .margin_cells = 2}).value();
    const NavPath path = map->find_path({3, 0, 3}, {17, 0, 3});
    CHECK(path.status == PathStatus::found);
    CHECK(gap_to(path, {10, radius < 0.5F ? 4 : 12}, {10, radius < 0.5F ? 5 : 15}) < 0.02F);
    for (const auto& [low, high] : walls) CHECK(gap_to(path, low, high) >= radius);
  }
}

TEST_CASE("small floors stay whole and a hole stays a hole") {
  for (const int size : {2, 5}) {
    TriangleMesh level;
    for (int x = 0; x < size; ++x) {
      for (int z = 0; z < size; ++z) {
        if (x != 2 || z != 2) add_floor(level, {x, z}, {x + 1, z + 1});
      }
    }
    const auto map = bake_navmesh(level, {.agent_radius = 0, .cell_size = 0.05F, .tile_cells = 0}).value();
    Random random(20);
    for (int trial = 0; trial < 200; ++trial) {
      const Vec3 from{random.between(0.15, size - 0.15), 0, random.between(0.15, size - 0.15)};
      const float off_center = math::larger(std::abs(from.x - 2.5F), std::abs(from.z - 2.5F));
      if (off_center < 0.48F) CHECK_FALSE(map->is_walkable(from));
      if (off_center < 0.65F) continue;
      CHECK(map->is_walkable(from));
      const NavPath path = map->find_path(from, {0.5F, 0, 0.5F});
      CHECK(path.status == PathStatus::found);
      CHECK(gap_to(path, {2.05F, 2.05F}, {2.95F, 2.95F}) > 0);
    }
  }
}

TEST_CASE("lines and slides stop at walls and heights pick a floor") {
  TriangleMesh level = floor_of(20, 20);
  add_wall(level, {9.8F, 0}, {10.2F, 14});
  add_floor(level, {1, 1}, {7, 7}, 4);
  const auto map = baked(level);
  CHECK(map->height({3, 0, 3}).value() == Approx(0).margin(0.21));
  CHECK(map->height({3, 9, 3}).value() == Approx(4).margin(0.21));
  CHECK_FALSE(map->height({-3, 0, 3}));
  CHECK_FALSE(map->is_clear({3, 0, 3}, {4, 4, 4}));
  const NavHit hit = map->clear_line({6, 0, 9}, {14, 0, 9});
  CHECK_FALSE(hit.is_clear);
  CHECK(hit.point == Near{{9.3F, 0, 9}, 0.3F});
  CHECK(hit.normal == Near{{-1, 0, 0}, 0.1F});
  CHECK(map->slide({8, 0, 3}, {12, 0, 11}) == Near{{9.3F, 0, 11}, 0.3F});
  CHECK(map->clearance({8, 0, 9}) == Approx(1.8).margin(0.3));
  CHECK(map->clearance({5, 0, 12}, 2) == Approx(2));
  CHECK(map->nearest_point({-40, 0, 10}).value() == Near{{0.6F, 0, 10}, 0.3F});
  CHECK_FALSE(map->nearest_point({-40, 0, 10}, 0, 5));
  CHECK_FALSE(map->is_clear({std::nanf(""), 0, 0}, {3, 0, 3}));
  Random random(3);
  Vec3 place{3, 0, 10};
  for (int step = 0; step < 2000; ++step) {
    place = map->slide(place, place + direction_of_yaw(random.between(0, math::two_pi)) * 3.0F);
    REQUIRE(map->is_walkable(place));
    REQUIRE(place.y < 0.5F);
  }
  CHECK(ground_distance(map->random_point_near(place, 3, random).value(), place) <= 3.001F);
}

TEST_CASE("obstacles are walked round at the agent's radius and leave no trace") {
  const auto map = baked(floor_of(20, 20));
  Random random(5);
  const auto anywhere = [&] { return Vec3{random.between(1, 19), 0, random.between(1, 19)}; };
  int found = 0;
  for (int scene = 0; scene < 30; ++scene) {
    NavOverlay overlay;
    for (int index = 0; index < 8; ++index) {
      REQUIRE_OK(overlay.zones.set({.id = std::to_string(index),
                                    .kind = ZoneKind::obstacle,
                                    .center = anywhere(),
                                    .radius = index % 2 == 0 ? 0.8F : 0,
                                    .half_size = index % 2 == 0 ? Vec2{} : Vec2{1.5F, 0.3F},
                                    .yaw = static_cast<float>(random.between(0, 3))}));
    }
    map->apply(overlay);
    const auto fresh = read_navmesh(map->save()).value();
    fresh->apply(overlay);
    for (int trip = 0; trip < 10; ++trip) {
      const Vec3 from = anywhere();
      const Vec3 to = anywhere();
      const NavPath path = map->find_path(from, to);
      CHECK(legs_are_clear(*map, path, 0.4F));
      CHECK(hash_of(path) == hash_of(fresh->find_path(from, to)));
      if (map->is_clear(from, to, 0.6F)) CHECK(path.points.size() == 2);
      found += path.status == PathStatus::found ? 1 : 0;
    }
  }
  CHECK(found > 240);
  lay(*map, {}, {Zone::box("gate", ZoneKind::obstacle, {{9, 0, -1}, {10, 2, 21}})});
  CHECK(map->find_path({2, 0, 2}, {18, 0, 2}).reason == PathReason::disconnected);
  CHECK(map->nearest_point({9.2F, 0, 6}, 0.4F).value() == Near{{8.6F, 0.1F, 6}, 0.11F});
  lay(*map, {}, {Zone::box("gate", ZoneKind::obstacle, {{9, 3, -1}, {10, 5, 21}})});
  CHECK(map->find_path({2, 0, 2}, {18, 0, 2}).points.size() == 2);
}

TEST_CASE("profiles price and refuse baked areas and zones") {
  TriangleMesh level = floor_of(20, 20);
  const auto zoned = baked(level);
  lay(*zoned, {}, {{.id = "bog", .center = {10, 0, 7}, .half_size = {2, 7}, .label = "Mud"}});
  add_floor(level, {8, 0}, {12, 14});
  const auto painted = bake_navmesh({share(level), {0, 0, 1, 1}}, {.area_labels = {"", "Mud"}}).value();
  for (const auto& map : {zoned, painted}) {
    const auto path_for = [&](const NavProfile& profile) {
      return map->find_path({2, 0, 4}, {18, 0, 4}, profile);
    };
    CHECK(path_for({}).length == Approx(16));
    CHECK(path_for({.costs = {{"Mud", 1.5F}}}).cost == Approx(18).margin(0.3));
    CHECK(gap_to(path_for({.costs = {{"Mud", 20}}}), {8.3F, 0}, {11.7F, 13.7F}) > 0);
    CHECK(path_for({.refuses = {"Mud"}}).length == Approx(27.3).margin(0.7));
    CHECK(map->find_path({2, 0, 4}, {10, 0, 4}, {.refuses = {"Mud"}}).status == PathStatus::partial);
    CHECK(map->find_path({10, 0, 4}, {2, 0, 4}, {.refuses = {"Mud"}}).status == PathStatus::found);
  }
  lay(*zoned, {},
      {{.id = "fire", .kind = ZoneKind::keep_out, .center = {10, 0, 10}, .radius = 2},
       {.id = "pen", .kind = ZoneKind::keep_in, .center = {10, 0, 10}, .radius = 7}});
  const NavPath penned = zoned->find_path({5, 0, 10}, {19, 0, 10});
  REQUIRE(penned.status == PathStatus::partial);
  CHECK(penned.points.back().position == Near{{17, 0, 10}, 0.21F});
  for_each_step(penned.points, [&](Vec3 place) { REQUIRE(zoned->zones().is_accessible(place)); });
  CHECK(zoned->find_path({5, 0, 10}, {19, 0, 10}, {.obeys_restrictions = false}).length == Approx(14));
}

TEST_CASE("links are taken when they are open and worth it") {
  const auto map = baked(floor_of(40, 8));
  NavLink link{
      .id = "pad", .kind = LinkKind::teleporter, .from = {1, 0, 4}, .to = {38, 0, 4}, .bidirectional = false};
  lay(*map, {link});
  const NavPath path = map->find_path({6, 0, 4}, {35, 0, 4});
  CHECK(links_of(path) == "pad");
  CHECK(path.length == Approx(8));
  CHECK(links_of(map->find_path({35, 0, 4}, {6, 0, 4})).empty());
  CHECK(links_of(map->find_path({6, 0, 4}, {35, 0, 4}, {.refuses = {"Teleport"}})).empty());
  CHECK(links_of(map->find_path({6, 0, 4}, {35, 0, 4}, {.costs = {{"Teleport", 30}}})).empty());
  link.locked = true;
  lay(*map, {link});
  CHECK(map->find_path({6, 0, 4}, {35, 0, 4}).length == Approx(29));
}

TEST_CASE("a sliced search keeps its budget and ends on the same path without allocating") {
  TriangleMesh level = floor_of(20, 20);
  add_wall(level, {9.8F, 0}, {10.2F, 17});
  const auto map = baked(level);
  NavSearch search;
  const NavPath whole = search.find(*map, {2, 0, 2}, {18, 0, 2});
  REQUIRE(whole.expansions > 9);
  CHECK(count_allocations([&] { search.find(*map, {2, 0, 2}, {18, 0, 2}); }) == 0);
  REQUIRE_OK(search.start({2, 0, 2}, {18, 0, 2}));
  CHECK(search.resume(*map, 3).expansions == 3);
  const std::array<NavTile, 1> tile{};
  const std::string saved = map->save_tiles(tile);
  REQUIRE(map->unload_tile(tile[0]));
  REQUIRE_OK(map->load_tiles(saved));
  CHECK(search.resume(*map, 3).expansions == 6);
  NavSearch loaded = from_json<NavSearch>(to_json(search)).value();
  while (search.is_searching()) CHECK(hash_of(search.resume(*map, 3)) == hash_of(loaded.resume(*map, 3)));
  CHECK(hash_of(search.path()) == hash_of(whole));
}

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <wits/world.hpp>

#include "level.hpp"

#ifdef WITS_HAS_OBJ
#include <wits/adapters/obj.hpp>
#endif

using namespace wits;
using namespace wits::test;

namespace {

const NavBounds site{{0, -1, 0}, {20, 8, 20}};

Level ground() { return Level().floor({0, 0, 0}, {20, 0, 20}); }

/// A wall across z = 10 with a gap of 1 m at x = 4 and one of 3 m at x = 15.
Level two_gaps() {
  return ground().box({-1, 0, 10}, {4, 3, 11}).box({5, 0, 10}, {15, 3, 11}).box({18, 0, 10}, {21, 3, 11});
}

/// A balcony at 3 m over x = 12 to 20, up a ramp along z = 0 to 3.
Level house() { return ground().box({12, 2.8F, 0}, {20, 3, 20}).floor({4, 0, 0}, {12, 3, 3}); }

Shared<NavMap> bake(const Level& level, bool by_rays, NavBakeOptions options) {
  options.bounds = options.bounds.value_or(site);
  return (by_rays ? bake_nav_map(level.rays(), options) : bake_nav_map(level.mesh, options)).value();
}

NavMapKind any_kind() { return GENERATE(NavMapKind::grid, NavMapKind::waypoint, NavMapKind::multi_level); }

}  // namespace

TEST_CASE("an empty floor of uneven triangles gives two points") {
  Level level;
  level.quad({0, 0, 0}, {0, 0, 7}, {13, 0, 3}, {9, 0, 0})
      .quad({9, 0, 0}, {13, 0, 3}, {20, 0, 11}, {20, 0, 0});
  level.quad({0, 0, 7}, {0, 0, 20}, {6, 0, 20}, {13, 0, 3})
      .quad({13, 0, 3}, {6, 0, 20}, {20, 0, 20}, {20, 0, 11});
  const NavMapKind kind = any_kind();
  const NavPath path = bake(level, GENERATE(false, true), {.kind = kind})->find_path({1, 0, 1}, {19, 0, 7});
  CHECK(path.status == PathStatus::found);
  CHECK(path.points.size() == 2);
  CHECK(path.length == Approx(18.974).margin(1e-3));
}

TEST_CASE("one bake sends a small agent through the narrow gap and a large one through the wide") {
  const NavMapKind kind = any_kind();
  const Level level = two_gaps();
  const Shared<NavMap> map = bake(level, GENERATE(false, true), {.kind = kind});
  for (const float radius : {0.3F, 0.5F, 0.8F, 1.5F}) {
    const NavPath path = map->find_path({4.5F, 0, 5}, {3, 0, 16}, {.radius = radius});
    REQUIRE(path.status == PathStatus::found);
    CHECK((path.length < 13) == (radius <= 0.5F));
    float least = 9;
    for_each_step(path.points, [&](Vec3 place) {
      for (const NavBounds& wall : level.boxes) {
        const Vec3 nearest{math::clamp(place.x, wall.low.x, wall.high.x), 0,
                           math::clamp(place.z, wall.low.z, wall.high.z)};
        least = std::min(least, distance(place, nearest));
      }
    });
    CHECK(least >= radius - 1e-4F);
  }
  const NavPath too_wide = map->find_path({4.5F, 0, 5}, {3, 0, 16}, {.radius = 1.6F});
  CHECK(too_wide.status == PathStatus::partial);
  CHECK(too_wide.points.back().position.z < 10);
  CHECK_FALSE(map->is_walkable({8, 0, 10.5F}));
  CHECK(map->nearest_point({8, 0, 10.4F}, 0.4F).value() == Near{{8, 0, 9.6F}, 0.01F});
  const NavPath into_wall = map->find_path({8, 0, 5}, {8, 0, 10.4F});
  CHECK(into_wall.status == PathStatus::partial);
  CHECK(into_wall.points.back().position == Near{{8, 0, 9.6F}, 0.01F});
}

TEST_CASE("every point of a small floor is walkable and its hole is not") {
  const int side = GENERATE(2, 5);
  const NavMapKind kind = any_kind();
  Level level;
  for (int tile = 0; tile < side * side; ++tile) {
    const Vec3 middle = at(tile % side, tile / side);
    if (middle != at(2, 2)) level.floor(middle - at(0, 0), middle + at(0, 0));
  }
  const Shared<NavMap> map = bake_nav_map(level.mesh, {.kind = kind}).value();
  int wrong = 0;
  for (int probe = 0; probe < side * side * 100; ++probe) {
    const Vec3 point = at(probe % (side * 10), probe / (side * 10)) * 0.1F;
    wrong += map->is_walkable(point) == NavBounds{{2, 0, 2}, {3, 0, 3}}.covers(point) ? 1 : 0;
  }
  CHECK(wrong == 0);
  const NavPath path = map->find_path(at(0, 0), at(side - 1, side - 1), {.radius = 0.1F});
  CHECK(path.status == PathStatus::found);
  CHECK(level.fault_in(path.points, 0.1F, 1) == "none");
}

TEST_CASE("a multi-level map keeps floors apart and joins them by ramps and links") {
  const bool by_rays = GENERATE(false, true);
  const Level level = house();
  const Shared<NavMap> map = bake(level, by_rays, {.kind = NavMapKind::multi_level});
  const Vec3 below{16, 0, 15};
  const Vec3 above{16, 3, 15};
  CHECK(map->height(below + Vec3{0, 1, 0}).value() == Approx(0).margin(1e-4));
  CHECK(map->height({16, 30, 15}).value() == Approx(3));
  CHECK(map->height({8.1F, 2, 1}).value() == Approx(4.1 * 3 / 8));
  CHECK_FALSE(map->is_clear(below, above));
  CHECK(map->clearance({13, 3, 15}) == Approx(1));
  CHECK(map->clearance({13, 0, 15}) == 4);
  CHECK(map->slide({13, 3, 15}, {9, 3, 16}, 0.4F) == Near{{12.4F, 3, 16}});

  const NavPath walked = map->find_path(below, above);
  REQUIRE(walked.status == PathStatus::found);
  CHECK(walked.length > 35);
  CHECK(level.fault_in(walked.points, 0.7F, 1.5F) == "none");
  CHECK(level.fault_in({{below}, {above}}, 0.7F, 1.5F) == Has{"a wall"});
  CHECK(level.fault_in({{above}, {{9, 3, 15}}}, 0.7F, 1.5F) == Has{"no ground"});
  lay(*map, {{.id = "up", .kind = LinkKind::ladder, .from = {11, 0, 15}, .to = {12.2F, 3, 15}}});
  const NavPath climbed = map->find_path(below, above);
  CHECK(links_of(climbed) == "up");
  CHECK(climbed.length == Approx(5 + std::sqrt(1.4 * 1.4 + 9) + 3.6).margin(0.02));
  CHECK(links_of(map->find_path(below, above, {.refuses = {"Ladder"}})).empty());

  lay(*map, {}, {Zone::box("crate", ZoneKind::obstacle, {{14, 3, 9}, {18, 4, 11}})});
  CHECK(map->is_clear(below, {16, 0, 5}, 0.4F));
  CHECK_FALSE(map->is_clear(above, {16, 3, 5}, 0.4F));
  CHECK(bake(level, by_rays, {})->height(above).value() == Approx(0).margin(1e-4));
}

TEST_CASE("step and slope and headroom decide what is walked") {
  const bool by_rays = GENERATE(false, true);
  const auto crosses = [&](const Level& level, const NavBakeOptions& options, float end_height = 0) {
    return bake(level, by_rays, options)->find_path({1, 0, 10}, {19, end_height, 10}).status ==
           PathStatus::found;
  };
  const Level kerb = ground().box({8, -0.5F, 0}, {12, 0.6F, 20});
  CHECK_FALSE(crosses(kerb, {}));
  CHECK(crosses(kerb, {.max_step = 0.6F}));
  const Level hill =
      Level().floor({0, 0, 0}, {8, 0, 20}).floor({8, 0, 0}, {12, 3, 20}).floor({12, 3, 0}, {20, 3, 20});
  CHECK(crosses(hill, {.kind = NavMapKind::waypoint}, 3));
  CHECK_FALSE(crosses(hill, {.max_slope = 0.6F}, 3));
  const Level beam = ground().box({9, 1.5F, 0}, {11, 2, 20});
  CHECK_FALSE(crosses(beam, {}));
  CHECK(crosses(beam, {.agent_height = 1.4F}));
  const Level sheet = ground().quad({9.1F, 0, 0}, {9.1F, 0, 20}, {9.1F, 2, 20}, {9.1F, 2, 0});
  CHECK_FALSE(crosses(sheet, {}));
  CHECK(crosses(sheet, {.exclude = {1}}) == by_rays);
}

TEST_CASE("terrain is read where no collider answers and a route follows it over a hill") {
  const Level rock = Level().box({2, -1, 2}, {4, 3, 4});
  LevelRays level = rock.rays();
  const auto hill = [](float x) { return std::max(0.0F, 4 - std::abs(x - 10) * 0.5F); };
  level.terrain = [&](float x, float z) { return z < 18 ? std::optional(hill(x)) : std::nullopt; };
  const Shared<NavMap> map = bake_nav_map(level, {.bounds = site}).value();
  CHECK_FALSE(map->is_walkable({3, 0.5F, 3}));
  CHECK_FALSE(map->height({3, 0, 19}));
  float stray = 0;
  for_each_step(map->find_path({1, 0, 10}, {19, 0, 10}).points,
                [&](Vec3 place) { stray = std::max(stray, std::abs(place.y - hill(place.x))); });
  CHECK(stray < 0.3F);
  lay(*map, {}, {Zone::box("cairn", ZoneKind::obstacle, {{9, 3.5F, 9}, {11, 5, 11}})});
  CHECK(map->clear_line({1, 0, 10}, {19, 0, 10}).point.x == Approx(9).margin(0.01));
  CHECK(least_clearance(*map, map->find_path({1, 0, 10}, {19, 0, 10}).points) > 0.399F);
}

TEST_CASE("a local rebake reads only its area and equals a fresh bake") {
  const NavMapKind kind = any_kind();
  const bool by_rays = GENERATE(false, true);
  const NavBakeOptions options{.kind = kind, .bounds = NavBounds{{0, -1, 0}, {20, 8, 14}}};
  Level level = house();
  const auto mesh = make_shared_object<TriangleMesh>(level.mesh);
  NavBounds asked{};
  const auto raycast = [&](Vec3 origin, Vec3 direction, float reach) {
    asked.include(origin);
    return level.raycast(origin, direction, reach);
  };
  const Shared<NavMap> map =
      (by_rays ? bake_nav_map(LevelRays{raycast}, options) : bake_nav_map(mesh, options)).value();
  const std::uint64_t first_hash = map->hash();
  for (const NavBounds& wall :
       {NavBounds{{3, 0, 6}, {6, 2.5F, 7}}, NavBounds{{14.2F, 3, 9.1F}, {15.1F, 6, 12}}}) {
    *mesh = level.box(wall.low, wall.high).mesh;
    asked = wall;
    REQUIRE_OK(map->rebake(wall));
    CHECK(ground_distance(asked.low, asked.high) < ground_distance(wall.low, wall.high) + 8);
    const Shared<NavMap> fresh = bake(level, by_rays, options);
    CHECK(map->hash() == fresh->hash());
    const auto same_path = [&](const NavProfile& profile) {
      return map->find_path({4, 0, 12}, {19, 3, 11}, profile).points ==
             fresh->find_path({4, 0, 12}, {19, 3, 11}, profile).points;
    };
    CHECK((same_path({}) && same_path({.radius = 0.7F, .exposure = 3})));
  }
  const std::uint64_t changes = map->changes();
  REQUIRE_OK(map->rebake({{1, 0, 1}, {2, 0, 2}}));
  CHECK(map->changes() == changes);
  level = house();
  *mesh = level.mesh;
  REQUIRE_OK(map->rebake({{3, 0, 6}, {16, 0, 12}}));
  CHECK(map->hash() == first_hash);
  CHECK(map->changes() > changes);
}

TEST_CASE("requests wait for a spread bake and a link works whenever both ends have ground") {
  Level level = Level().floor({0, 0, 0}, {5, 0, 20});
  const Shared<NavMap> map = bake(level, true, {.spread = 200});
  World world;
  auto& nav = world.add_system<NavSystem>();
  REQUIRE_OK(nav.set_link({.id = "zip", .kind = LinkKind::jump, .from = {4, 0, 3}, .to = {16, 0, 3}}));
  REQUIRE_OK(nav.set_map("level", map));
  const EntityId agent = *world.entities().add({});
  const auto ask = [&] {
    nav.request(agent, {.from = {1, 0, 1}, .to = {18, 0, 9}}).value();
    while (nav.is_pending(agent)) world.step(0.05).value();
    return nav.take_answer(agent)->path;
  };
  CHECK_FALSE(map->is_ready());
  CHECK(ask().status == PathStatus::partial);
  CHECK(world.tick() >= 8);
  CHECK(world.events()[0].name == "baked");
  CHECK(map->hash() == bake(level, true, {})->hash());
  for (int round = 0; round < 2; ++round) {
    CHECK(refusal(nav.check_link("zip")) == Has{"to: link \"zip\" has no walkable ground"});
    level.floor({15, 0, 0}, {20, 0, 20});
    REQUIRE_OK(map->rebake({{15, 0, 0}, {20, 0, 10}}));
    map->update();
    REQUIRE_OK(map->rebake({{15, 0, 10}, {20, 0, 20}}));
    CHECK(map->is_walkable({1, 0, 1}));
    while (map->update()) continue;
    CHECK(map->hash() == bake(level, true, {})->hash());
    REQUIRE_OK(world.load(world.save()));
    REQUIRE_OK(nav.check_link("zip"));
    CHECK(links_of(ask()) == "zip");
    level.mesh.triangles.resize(2);
    REQUIRE_OK(map->rebake({{15, 0, 0}, {20, 0, 20}}));
    while (map->update()) continue;
    CHECK(ask().status == PathStatus::partial);
  }
}

TEST_CASE("a waypoint map is cheaper to search and nearly as direct") {
  Level level = Level().floor({0, 0, 0}, {120, 0, 120});
  level.box({0, 0, 60}, {100, 3, 61}).box({101, 0, 60}, {120, 3, 61}).box({40, 0, 20}, {42, 3, 60});
  const auto path_on = [&](NavMapKind kind) {
    return bake_nav_map(level.mesh, {.kind = kind, .cell_size = 1, .spacing = 6})
        .value()
        ->find_path({5, 0, 50}, {5, 0, 70});
  };
  const NavPath fine = path_on(NavMapKind::grid);
  const NavPath coarse = path_on(NavMapKind::waypoint);
  CHECK(coarse.status == PathStatus::found);
  CHECK(coarse.expansions * 15 < fine.expansions);
  CHECK(coarse.length < fine.length * 1.03);
}

TEST_CASE("bad levels and options are refused by name") {
  const TriangleMesh mesh = ground().mesh;
  CHECK(refusal(bake_nav_map(mesh, {.cell_size = 0})) == Has{"cell_size"});
  CHECK(refusal(bake_nav_map(mesh, {.max_step = 2})) == Has{"less than agent_height"});
  CHECK(refusal(bake_nav_map(mesh, {.bounds = NavBounds{{1, 0, 0}, {}}})) == Has{"bounds.high"});
  CHECK(refusal(bake_nav_map(mesh, {.bounds = NavBounds{{}, {1e4, 1, 1e4}}})) ==
        Has{"20000 by 20000 columns"});
  CHECK(refusal(bake_nav_map(mesh, {.bounds = NavBounds::around({1e7, 0, 0}, {8, 8, 8})})) ==
        Has{"too coarse"});
  CHECK(refusal(bake_nav_map(TriangleMesh{})) == Has{"no triangles"});
  CHECK(refusal(bake_nav_map(TriangleMesh{mesh.vertices, {{0, 1, 9}}})) ==
        Has{"triangles[0]: uses vertex 9"});
  CHECK(refusal(bake_nav_map(TriangleMesh{{{0, math::infinity, 0}}, {}})) == Has{"vertices[0]"});
  CHECK(refusal(bake_nav_map(LevelRays{}, {.bounds = site})) == Has{"needs a raycast"});
  CHECK(refusal(bake_nav_map(ground().rays(), {})) == Has{"bounds"});
  CHECK(refusal(map_of({"."})->change_level(mesh)) == Has{"not made from triangles"});

  const auto nonsense = [](Vec3, Vec3, float) { return LevelHit{std::nanf("")}; };
  const Shared<NavMap> empty = bake_nav_map(LevelRays{nonsense}, {.bounds = site}).value();
  CHECK(empty->find_path({1, 0, 1}, {2, 0, 2}).reason == PathReason::start_blocked);
  CHECK(empty->slide({1, 0, 1}, {2, 0, 2}) == Vec3{1, 0, 1});
}

TEST_CASE("the multi-level bake joins the reference pairs and keeps to the triangles", "[cases][slow]") {
#ifdef WITS_HAS_OBJ
  const std::vector<std::string> lists = case_files("levels", ".json");
  for (const std::string& list : lists) {
    const Value queries = parse_json(read_file(list)).value();
    const auto setting = [&](std::string_view key) {
      return static_cast<float>(queries["settings"][key].as_number());
    };
    for (const auto& [name, pairs] : queries["levels"].members()) {
      const Level level{
          read_obj(read_file(list.substr(0, list.rfind('/') + 1) + name.str() + ".obj")).value(), {}};
      const NavBakeOptions options{
          .kind = NavMapKind::multi_level,
          .cell_size = setting("cellSize"),
          .agent_height = setting("agentHeight"),
          .max_step = setting("maxClimb"),
          .max_slope = static_cast<float>(math::radians(setting("maxSlopeDegrees")))};
      const Shared<NavMap> map = bake_nav_map(level.mesh, options).value();
      NavSearch search;
      double complete = 0;
      double reached = 0;
      double length = 0;
      double reference_length = 0;
      for (const Value& pair : pairs.elements()) {
        INFO(name.str() << " " << pair.to_json());
        const NavPath& path =
            search.find(*map, *from_value<Vec3>(pair["start"]), *from_value<Vec3>(pair["goal"]),
                        {.radius = setting("agentRadius")});
        CHECK(level.fault_in(path.points, options.max_step + 0.3F, options.agent_height - 0.4F) == "none");
        complete += pair["complete"].as_bool() ? 1 : 0;
        if (!pair["complete"].as_bool() || path.status != PathStatus::found) continue;
        ++reached;
        reference_length += pair["lengthXZ"].as_number();
        for (std::size_t leg = 1; leg < path.points.size(); ++leg)
          length += ground_distance(path.points[leg - 1].position, path.points[leg].position);
      }
      INFO(name.str());
      CHECK(reached >= 0.95 * complete);
      CHECK(length <= 1.03 * reference_length);
    }
  }
#else
  skip("the OBJ adapter was not built");
#endif
}

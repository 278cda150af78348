#include <DetourNavMeshQuery.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "buildings.hpp"

using namespace wits;
using namespace wits::test;

namespace {

Shared<NavMesh> taken(const TriangleMesh& triangles, std::uint32_t tile_cells = 64) {
  return bake_navmesh(triangles, {.tile_cells = tile_cells, .method = NavMeshMethod::ready_made}).value();
}

/// As an editor exports a navmesh: loose triangles, wound either way, with numbers cut to millimetres.
TriangleMesh exported(const NavMap& map, Random& random) {
  TriangleMesh mesh;
  map.for_each_polygon([&](std::span<const Vec3> corners) {
    for (std::size_t last = 2; last < corners.size(); ++last) {
      const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
      for (const Vec3 at : {corners[0], corners[last - 1], corners[last]})
        mesh.vertices.push_back(
            Vec3{std::round(at.x * 1000), std::round(at.y * 1000), std::round(at.z * 1000)} / 1000.0F);
      const std::uint32_t flip = random.below(2);
      mesh.triangles.push_back({first, first + 1 + flip, first + 2 - flip});
    }
  });
  return mesh;
}

double area_of(const NavMap& map) {
  double area = 0;
  map.for_each_polygon([&](std::span<const Vec3> corners) {
    for (std::size_t last = 2; last < corners.size(); ++last)
      area += cross(corners[last - 1] - corners[0], corners[last] - corners[0]).y / 2;
  });
  return area;
}

}  // namespace

TEST_CASE("an exported navmesh is taken with all of its ground and all of its ways") {
  Random random(41);
  for (int trial = 0; trial < 8; ++trial) {
    Building house = trial % 2 == 0 ? make_storeys(random, 3) : make_stairs(random, StairShape::spiral, 1.2F);
    const auto original = bake_navmesh(house.mesh, {.tile_cells = 24}).value();
    const double length = original->find_path(house.start, house.goal).length;
    REQUIRE(reaches(*original, house.start, house.goal));
    house.mesh = exported(*original, random);
    if (trial >= 2) house.place(random.between(0, math::two_pi), Vec3{trial >= 6 ? 20000 : 3, 0, 7});
    for (const std::uint32_t tile_cells : {0U, 16U, 64U}) {
      INFO(house.description << ", in tiles of " << tile_cells);
      const auto map = read_navmesh(taken(house.mesh, tile_cells)->save()).value();
      CHECK(area_of(*map) == Approx(area_of(*original)).epsilon(0.003));
      CHECK(reaches(*map, house.start, house.goal));
      CHECK(map->find_path(house.start, house.goal).length == Approx(length).epsilon(0.08));
      CHECK(walk(map, house.start, house.goal).has_arrived);
    }
  }
}

TEST_CASE("ready-made strips are not shrunk, and are joined only where one can step") {
  TriangleMesh level;
  add_floor(level, {0, 0}, {20, 0.1F});
  add_floor(level, {3, 0.1F}, {3.1F, 9}, 0.3F);  // meets the middle of an edge, a step up
  add_floor(level, {6, 0.1F}, {7, 9}, 0.75F);    // too high
  add_floor(level, {9, 0.15F}, {10, 9});         // across a gap
  add_floor(level, {0, 0}, {20, 0.1F});          // listed twice
  level.triangles.push_back({0, 0, 1});          // of no size
  const auto map = taken(level);
  CHECK(area_of(*map) == Approx(2 + 0.89 + 8.9 + 8.85));
  const NavPath path = map->find_path({19, 0, 0.05F}, {3.05F, 0.3F, 8});
  CHECK(path.status == PathStatus::found);
  CHECK(path.points.back().position == Near{{3.05F, 0.3F, 8}});
  CHECK(map->find_path({19, 0, 0.05F}, {6.5F, 0.75F, 8}).reason == PathReason::disconnected);
  CHECK(map->find_path({19, 0, 0.05F}, {9.5F, 0, 8}).reason == PathReason::disconnected);
  lay(*map, {}, {{.id = "cart", .kind = ZoneKind::obstacle, .center = {3, 0, 4}, .radius = 0.2F}});
  CHECK(map->find_path({19, 0, 0.05F}, {3.05F, 0.3F, 8}).reason == PathReason::disconnected);
}

TEST_CASE("an agent gets round a hairpin that has no width") {
  Random random(42);
  for (int trial = 0; trial < 40; ++trial) {
    const auto notch = static_cast<float>(random.between(0.05, 3));
    Level level;
    level.quad({0, 0, notch}, {0, 0, 5}, {6, 0, 5}, {6, 0, 0})
        .quad({0, 0, -5}, {0, 0, -notch}, {6, 0, 0}, {6, 0, -5});
    level.floor({6, 0, -5}, {9, 0, 5});
    const Vec3 start{random.between(3, 5.8), 0, random.between(2, 4)};
    const Vec3 goal{random.between(3, 5.8), 0, -random.between(2, 4)};
    Building bend{level.mesh, start, goal, detail::concat("trial ", trial)};
    bend.place(random.between(0, math::two_pi), Vec3{trial % 4 == 3 ? 20000 : 0, 0, 0});
    INFO(bend.description);
    const Walked round = walk(taken(bend.mesh), bend.start, bend.goal, trial % 3 == 0 ? 0.05 : 1 / 60.0);
    CHECK(round.has_arrived);
    CHECK(round.seconds < 6);
  }
}

TEST_CASE("any heap of triangles gives a map that is safe to use") {
  Random random(43);
  for (int trial = 0; trial < 60; ++trial) {
    TriangleMesh heap;
    // Whole multiples of a tile's quarter put corners and edges on one another, and on the borders.
    const auto number = [&] { return trial % 3 == 0 ? random.between(-3, 3) : 0.8 * random.below(8) - 3.2; };
    for (int vertex = 0; vertex < 12; ++vertex) heap.vertices.emplace_back(number(), number() / 4, number());
    for (int face = 0; face < 20; ++face)
      heap.triangles.push_back({random.below(12), random.below(12), random.below(12)});
    const NavMeshMethod method = trial % 4 == 0 ? NavMeshMethod::fitted : NavMeshMethod::ready_made;
    const auto map =
        read_navmesh(bake_navmesh(heap, {.tile_cells = 16, .method = method}).value()->save()).value();
    REQUIRE_OK(map->to_detour());
    for (const Vec3 corner : heap.vertices) {
      REQUIRE_OK(validate(map->find_path(heap.vertices[0], corner)));
      REQUIRE(is_finite(map->slide(corner, heap.vertices[0])));
    }
  }
}

TEST_CASE("a ready-made navmesh has areas, changes by rebake, and serves Detour") {
  TriangleMesh level;
  for (const float x : {0.0F, 10.0F, 20.0F}) add_floor(level, {x, 0}, {x + 10, 2});
  const auto map = bake_navmesh({share(level), {0, 0, 1, 1, 0, 0}},
                                {.area_labels = {"", "Mud"}, .method = NavMeshMethod::ready_made})
                       .value();
  const Vec3 start{1, 0, 1};
  const Vec3 goal{29, 0, 1};
  CHECK(map->find_path(start, goal, {.costs = {{"Mud", 2}}}).cost == Approx(38).margin(0.5));

  const Shared<dtNavMesh> detour = map->to_detour().value();
  dtNavMeshQuery query;
  query.init(detour.get(), 256);
  const dtQueryFilter filter;
  const Vec3 extents{1};
  dtPolyRef first = 0;
  query.findNearestPoly(&start.x, &extents.x, &filter, &first, nullptr);
  dtRaycastHit hit{};
  REQUIRE(dtStatusSucceed(query.raycast(first, &start.x, &goal.x, &filter, 0, &hit)));
  CHECK(hit.t > 1);

  level.triangles.erase(level.triangles.begin() + 2, level.triangles.begin() + 4);
  REQUIRE_OK(map->set_level({share(level)}));
  REQUIRE_OK(map->rebake({{10, 0, 0}, {20, 0, 2}}));
  CHECK(map->find_path(start, goal).reason == PathReason::disconnected);
}

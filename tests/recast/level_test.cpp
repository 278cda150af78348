#include "nav/level.hpp"

#include <DetourAlloc.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <wits/nav/nav_system.hpp>
#include <wits/world.hpp>

#include "support.hpp"

using namespace wits;
using namespace wits::test;

namespace {

test::Level open_yard() { return test::Level().floor({0, 0, 0}, {20, 0, 8}); }
TriangleMesh walled_yard() { return open_yard().box({9, 0, 0}, {10, 3, 8}).mesh; }

/// Detour allocates once for each tile that is baked.
std::size_t count_baked_tiles(FunctionRef<void()> call) {
  static std::size_t count = 0;
  count = 0;
  dtAllocSetCustom(
      [](std::size_t size, dtAllocHint hint) {
        count += hint == DT_ALLOC_PERM ? 1 : 0;
        return std::malloc(size);
      },
      [](void* block) { std::free(block); });
  call();
  dtAllocSetCustom(nullptr, nullptr);
  return count;
}

}  // namespace

TEST_CASE("a baked navmesh's walls stop rays, and no navmesh hides someone in the open") {
  const TriangleMesh level = open_yard().box({9, 0, 0}, {10, 3, 4}).box({5, 0, 5}, {6, 0.9F, 7}).mesh;
  const auto map = baked(level);
  CHECK_FALSE(map->is_visible({2, 1.6F, 2}, {18, 1, 2}));
  CHECK(map->cast_ray({2, 1.6F, 2}, {18, 1.6F, 2})->distance == Approx(7));

  // An exported navmesh floats above the real floor.
  TriangleMesh exported;
  add_floor(exported, {0.4F, 0.4F}, {8.6F, 7.6F}, 0.3F);
  const std::array maps{map, read_navmesh(map->save()).value(),
                        adopt_navmesh(*map->to_detour().value()).value(),
                        baked(exported, {.method = NavMeshMethod::ready_made})};
  for (const Shared<NavMesh>& each : maps) {
    CHECK((each->triangles() != nullptr) == (each == map));
    for (const float height : {0.0F, 0.1F, 1.0F}) CHECK(each->is_visible({2, 1.6F, 2}, {8.7F, height, 2}));
    CHECK(each->is_visible({2, 1.6F, 6}, {8, 1, 6}));
  }
}

TEST_CASE("a navmesh follows any edit to its shared mesh, or refuses it whole") {
  const NavMeshOptions options{.cell_size = 0.5F,
                               .tile_cells = GENERATE(0U, 8U),
                               .method = GENERATE(NavMeshMethod::fitted, NavMeshMethod::plain_recast)};
  // Recast's result can depend on the order of triangles that touch, which these edits keep.
  const TriangleMesh hall = open_yard().box({2, -1, 1}, {18, 3, 7}).mesh;
  const auto mesh = make_shared_object<TriangleMesh>(hall);
  const auto map = bake_navmesh(NavMeshLevel{mesh}, options).value();
  const auto check = [&](const TriangleMesh& level) {
    CAPTURE(options.tile_cells, options.method, level.triangles.size());
    *mesh = level;
    REQUIRE_OK(map->rebake({}));
    CHECK(map->hash() == bake_navmesh(level, options).value()->hash());
  };
  // With a hole in one end, the box is no solid, and has a floor all through.
  TriangleMesh holed = hall;
  holed.triangles.erase(holed.triangles.begin() + 2);
  check(holed);
  check(open_yard().floor({-9, 0, 0}, {-5, 0, 5}).mesh);
  check(hall);

  const std::uint64_t hash = map->hash();
  mesh->vertices.resize(3);
  CHECK(refusal(map->rebake({})) == Has{"uses vertex 3"});
  CHECK(refusal(map->change_level(floor_of(1e8F, 1))) == Has{"from the origin"});
  CHECK(refusal(map->change_level(floor_of(4, 4), std::array<std::uint8_t, 2>{0, 63})) == Has{"areas[1]"});
  CHECK((map->hash() == hash && !map->is_visible({1, 1, 2}, {19, 1, 2})));
}

TEST_CASE("a blast bakes only the tiles near it, and playing it again bakes none") {
  const NavMeshOptions options{.tiles_per_update = GENERATE(0U, 2U)};
  const auto map = baked(walled_yard(), options);
  World world;
  world.add_system<NavSystem>().set_map("default", map).value();
  const auto settle = [&] {
    for (int tick = 0; tick < 20; ++tick) world.step(0.1).value();
  };
  const std::size_t whole = count_baked_tiles([&] { baked(walled_yard()); });
  settle();
  Checkpoint before;
  world.checkpoint(before);
  const auto blast = [&] {
    world.rewind(before);
    map->change_level(open_yard().mesh).value();
    settle();
  };
  const std::size_t first = count_baked_tiles(blast);
  CHECK((first > 0 && first <= whole / 2));
  const std::uint64_t hash = world.hash();
  CHECK(count_baked_tiles(blast) == 0);
  CHECK((world.hash() == hash && reaches(*map, {2, 0, 2}, {18, 0, 2})));
  world.rewind(before);
  CHECK_FALSE(reaches(*map, {2, 0, 2}, {18, 0, 2}));
}

TEST_CASE("a tile that is unloaded stays so through a change, and comes back as the level now is") {
  const auto map = baked(walled_yard());
  const Vec3 breach{9.5F, 0, 2};
  REQUIRE(map->unload_tile(map->tile_at(breach)));
  REQUIRE_OK(map->change_level(open_yard().mesh));
  CHECK((!map->is_walkable(breach) && map->is_walkable({9.5F, 0, 6})));
  REQUIRE_OK(map->rebake({breach, breach}));
  CHECK(map->hash() == baked(open_yard().mesh)->hash());
}

TEST_CASE("a saved navmesh takes a level") {
  const auto map = read_navmesh(baked(walled_yard())->save()).value();
  CHECK(refusal(map->change_level(open_yard().mesh)) == Has{"no level"});
  REQUIRE_OK(map->set_level({share(open_yard().mesh)}));
  CHECK(map->hash() == baked(open_yard().mesh)->hash());
  REQUIRE_OK(map->change_level(walled_yard()));
  CHECK_FALSE(map->is_visible({2, 1, 2}, {18, 1, 2}));
}

TEST_CASE("an obstacle with no height cuts only its own storey of a navmesh") {
  TriangleMesh level = floor_of(12, 4);
  add_floor(level, {0, 0}, {12, 4}, 3);
  const auto map = baked(level);
  lay(*map, {}, {{.id = "crates", .kind = ZoneKind::obstacle, .center = {6, 0, 2}, .radius = 2.5F}});
  CHECK_FALSE(reaches(*map, {1, 0, 2}, {11, 0, 2}));
  CHECK(reaches(*map, {1, 3, 2}, {11, 3, 2}));
}

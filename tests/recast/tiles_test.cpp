#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "support.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string saved_tile(const NavMesh& map, NavTile tile) { return map.save_tiles({&tile, 1}); }

/// Damage that the checksum does not show.
void reseal(std::string& bytes) {
  const std::size_t end = bytes.size() - 8;
  const std::uint64_t hash = hash_bytes(std::as_bytes(std::span(bytes).first(end)));
  for (std::size_t index = 0; index < 8; ++index) bytes[end + index] = static_cast<char>(hash >> (8 * index));
}

/// Two squares of 4 m with a gap of 2 m, and a one-way connection over it.
void build_two_squares(dtNavMesh& mesh) {
  constexpr std::array<std::uint16_t, 24> vertices{0, 0, 0, 0, 0, 4, 4,  0, 4, 4,  0, 0,
                                                   6, 0, 0, 6, 0, 4, 10, 0, 4, 10, 0, 0};
  constexpr std::uint16_t wall = 0xFFFF;
  constexpr std::array<std::uint16_t, 16> polygons{0, 1, 2, 3, wall, wall, wall, wall,
                                                   4, 5, 6, 7, wall, wall, wall, wall};
  constexpr std::array<std::uint16_t, 2> flags{1, 1};
  constexpr std::array<std::uint8_t, 2> areas{0, 1};
  constexpr std::array<float, 6> ends{3, 0, 2, 7, 0, 2};
  constexpr float reach = 0.5F;
  constexpr std::uint8_t one_way = 0;
  constexpr unsigned id = 7;
  dtNavMeshCreateParams params{};
  params.verts = vertices.data();
  params.vertCount = 8;
  params.polys = polygons.data();
  params.polyFlags = flags.data();
  params.polyAreas = areas.data();
  params.polyCount = 2;
  params.nvp = 4;
  params.offMeshConVerts = ends.data();
  params.offMeshConRad = &reach;
  params.offMeshConFlags = flags.data();
  params.offMeshConAreas = areas.data();
  params.offMeshConDir = &one_way;
  params.offMeshConUserID = &id;
  params.offMeshConCount = 1;
  params.bmax[0] = params.bmax[1] = params.bmax[2] = 10;
  params.cs = params.ch = params.walkableClimb = 1;
  params.walkableHeight = 2;
  params.buildBvTree = true;
  unsigned char* data = nullptr;
  int size = 0;
  REQUIRE(dtCreateNavMeshData(&params, &data, &size));
  REQUIRE(dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)));
}

}  // namespace

TEST_CASE("a link between far tiles works whenever both are loaded") {
  TriangleMesh level = floor_of(4, 4);
  add_floor(level, {24, 0}, {28, 4});
  const auto whole = baked(level);
  const std::array<NavTile, 2> ends{{{0, 0}, {6, 0}}};
  const NavLink zip{.id = "zip", .kind = LinkKind::jump, .from = {2, 0, 2}, .to = {26, 0, 2}};
  const auto crosses = [](const NavMap& map) {
    return links_of(map.find_path({1, 0, 1}, {27, 0, 3})) == "zip";
  };
  for (const std::size_t first : {0U, 1U}) {
    const auto map = read_navmesh(whole->save_tiles({})).value();
    lay(*map, {zip});
    REQUIRE_OK(map->load_tiles(saved_tile(*whole, ends[first])));
    CHECK_FALSE(crosses(*map));
    CHECK(map->check_link(zip).error().place.path == (first == 0 ? "to" : "from"));
    REQUIRE_OK(map->load_tiles(saved_tile(*whole, ends[1 - first])));
    CHECK(crosses(*map));
    CHECK(map->unload_tile(ends[first]));
    CHECK_FALSE(map->unload_tile(ends[first]));
    CHECK_FALSE(crosses(*map));
    REQUIRE_OK(map->load_tiles(saved_tile(*whole, ends[first])));
    CHECK(crosses(*map));
    const auto loaded = read_navmesh(map->save()).value();
    lay(*loaded, {zip});
    CHECK(crosses(*loaded));
  }
}

TEST_CASE("tiles streamed in any order give the same map and the same paths") {
  TriangleMesh level = floor_of(20, 20);
  add_wall(level, {9.8F, 0}, {10.2F, 15});
  const auto whole = baked(level);
  const auto map = read_navmesh(whole->save_tiles({})).value();
  for (const auto& each : {whole, map})
    lay(*each, {}, {{.id = "cart", .kind = ZoneKind::obstacle, .center = {8, 0, 12}, .radius = 1}});
  Random random(9);
  for (Vector<NavTile> left = whole->tiles(); !left.empty();) {
    const auto next = left.begin() + random.below(static_cast<std::uint32_t>(left.size()));
    const std::uint64_t changes = map->changes();
    REQUIRE_OK(map->load_tiles(saved_tile(*whole, *next)));
    CHECK(map->changes() > changes);
    left.erase(next);
  }
  CHECK(map->hash() == whole->hash());
  CHECK(map->save() == whole->save());
  CHECK(map->find_path({2, 0, 2}, {18, 0, 2}).status == PathStatus::found);
  CHECK(hash_of(map->find_path({2, 0, 2}, {18, 0, 2})) == hash_of(whole->find_path({2, 0, 2}, {18, 0, 2})));
  CHECK(refusal(map->load_tiles(baked(level, {.agent_radius = 1})->save())) == Has{"other options"});
  CHECK(map->hash() == whole->hash());
}

TEST_CASE("a changed level matches a fresh bake") {
  TriangleMesh level = floor_of(20, 20);
  add_wall(level, {9.8F, 0}, {10.2F, 20});
  const auto map = baked(level);
  CHECK(map->find_path({2, 0, 2}, {18, 0, 2}).status == PathStatus::partial);
  REQUIRE_OK(map->set_level({share(floor_of(20, 20))}));
  CHECK(map->is_clear({2, 0, 6}, {18, 0, 6}));
  CHECK(map->hash() == baked(floor_of(20, 20))->hash());
  const std::uint64_t changes = map->changes();
  REQUIRE_OK(map->rebake(map->bounds()));
  CHECK(map->changes() == changes);
  REQUIRE_OK(map->set_level({share(TriangleMesh{})}));
  REQUIRE_OK(map->rebake(map->bounds()));
  CHECK(map->tiles().empty());
  CHECK(refusal(read_navmesh(map->save()).value()->rebake({})) == Has{"no level"});
}

TEST_CASE("a bake can be spread over updates") {
  const auto map = baked(floor_of(20, 20), {.tiles_per_update = 4});
  CHECK(map->update());
  CHECK(map->tiles().size() <= 4);
  CHECK_FALSE(map->is_ready());
  while (map->update()) CHECK_FALSE(map->is_ready());
  CHECK(map->is_ready());
  REQUIRE_OK(map->bake_status());
  CHECK(map->hash() == baked(floor_of(20, 20))->hash());
}

TEST_CASE("bad levels and options are refused by name") {
  TriangleMesh level = floor_of(4, 4);
  CHECK(refusal(bake_navmesh(level, {.cell_size = 0})) == Has{"cell_size: "});
  CHECK(refusal(bake_navmesh(NavMeshLevel{})) == Has{"mesh: "});
  CHECK(refusal(bake_navmesh({share(level), {0, 63}})) == Has{"areas[1]: "});
  CHECK(refusal(bake_navmesh(floor_of(1e5F, 1e5F))) == Has{"tiles"});
  CHECK(refusal(bake_navmesh(floor_of(1e8F, 1))) == Has{"from the origin"});
  level.vertices[2].y = std::nanf("");
  CHECK(refusal(bake_navmesh(level)) == Has{"vertices[2]"});
  level.triangles[0][0] = 9;
  CHECK(refusal(bake_navmesh(level)) == "triangles[0]: there is no vertex 9");
}

TEST_CASE("a damaged save is refused or else is safe to use") {
  TriangleMesh level = floor_of(8, 4);
  add_wall(level, {3, 0}, {3.4F, 2});
  const std::string bytes = baked(level)->save();
  CHECK(looks_like_navmesh(bytes));
  CHECK(refusal(read_navmesh("v 0 0 0", "a.nav")) == Has{"a.nav"});
  int refused = 0;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    REQUIRE_FALSE(read_navmesh(std::string_view(bytes).substr(0, index)));
    std::string damaged = bytes;
    damaged[index] = static_cast<char>(~damaged[index]);
    REQUIRE_FALSE(read_navmesh(damaged));
    reseal(damaged);
    const auto loaded = read_navmesh(damaged);
    refused += loaded ? 0 : 1;
    if (!loaded) continue;
    NavMesh& map = **loaded;
    lay(map, {}, {{.id = "cart", .kind = ZoneKind::obstacle, .center = {5, 0, 1}, .radius = 0.2F}});
    REQUIRE_OK(validate(map.find_path({1, 0, 1}, {7, 0, 1})));
    REQUIRE(is_finite(map.slide({1, 0, 1}, {7, 0, 1})));
  }
  CHECK(refused > 400);
}

TEST_CASE("a game's Detour mesh is adopted with its areas and flags and connections") {
  dtNavMesh mesh;
  CHECK(refusal(adopt_navmesh(mesh)) == Has{"not been initialised"});
  build_two_squares(mesh);
  const auto map = adopt_navmesh(mesh, {.area_labels = {"", "Water"}, .exclude_flags = 2}).value();
  const NavPath path = map->find_path({1, 0, 2}, {9, 0, 2}, {.costs = {{"Water", 3}}});
  CHECK(links_of(path) == "detour:7");
  CHECK(path.cost == Approx(2 + 4 + 2 * 3));
  CHECK(map->find_path({9, 0, 2}, {1, 0, 2}).status == PathStatus::partial);
  CHECK(links_of(read_navmesh(map->save()).value()->find_path({1, 0, 2}, {9, 0, 2})) == "detour:7");
  mesh.setPolyFlags(mesh.getPolyRefBase(mesh.getTileAt(0, 0, 0)) + 1, 3);
  REQUIRE_OK(map->refresh(mesh));
  CHECK_FALSE(map->is_walkable({9, 0, 2}));
  CHECK(refusal(map->set_level({share(floor_of(4, 4))})) == Has{"adopted"});

  const auto tiled = baked(floor_of(20, 20));
  const auto adopted = adopt_navmesh(*tiled->to_detour().value()).value();
  CHECK(adopted->hash() == tiled->hash());
  CHECK(adopted->find_path({1, 0, 1}, {19, 0, 7}).points.size() == 2);
}

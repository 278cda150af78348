#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#ifdef WITS_HAS_TILE_CACHE
#include <DetourTileCache.h>
#include <DetourTileCacheBuilder.h>
#include <Recast.h>
#endif

#include <algorithm>
#include <cstring>

#include "buildings.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Off-mesh connections as Detour takes them, with no ids.
struct Connections {
  Vector<std::array<Vec3, 2>> ends;
  Vector<float> radii;
  Vector<std::uint16_t> flags;
  Vector<std::uint8_t> areas;
  Vector<std::uint8_t> directions;

  void add(Vec3 from, Vec3 to, bool both_ways, float radius = 0.5F) {
    ends.push_back({from, to});
    radii.push_back(radius);
    flags.push_back(1);
    areas.push_back(0);
    directions.push_back(both_ways ? 1 : 0);
  }

  void give_to(dtNavMeshCreateParams& params) const {
    params.offMeshConVerts = reinterpret_cast<const float*>(ends.data());
    params.offMeshConRad = radii.data();
    params.offMeshConFlags = flags.data();
    params.offMeshConAreas = areas.data();
    params.offMeshConDir = directions.data();
    params.offMeshConCount = static_cast<int>(ends.size());
  }
};

/// Three squares of 6 m along x, with gaps of 2 m.
Shared<NavMesh> adopted_islands(const Connections& connections) {
  Vector<std::uint16_t> vertices;
  Vector<std::uint16_t> polygons;
  for (const int island : {0, 1, 2}) {
    const int x = 8 * island;
    const int first = 4 * island;
    for (const int number : {x, 0, 0, x, 0, 6, x + 6, 0, 6, x + 6, 0, 0})
      vertices.push_back(static_cast<std::uint16_t>(number));
    for (const int number : {first, first + 1, first + 2, first + 3, -1, -1, -1, -1})
      polygons.push_back(static_cast<std::uint16_t>(number));
  }
  constexpr std::array<std::uint16_t, 3> flags{1, 1, 1};
  constexpr std::array<std::uint8_t, 3> areas{};
  dtNavMeshCreateParams params{};
  params.verts = vertices.data();
  params.vertCount = 12;
  params.polys = polygons.data();
  params.polyFlags = flags.data();
  params.polyAreas = areas.data();
  params.polyCount = 3;
  params.nvp = 4;
  params.bmax[0] = params.bmax[1] = params.bmax[2] = 22;
  params.cs = params.ch = params.walkableClimb = 1;
  params.walkableHeight = 2;
  connections.give_to(params);
  unsigned char* data = nullptr;
  int size = 0;
  REQUIRE(dtCreateNavMeshData(&params, &data, &size));
  dtNavMesh mesh;
  REQUIRE(dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)));
  return adopt_navmesh(mesh).value();
}

#ifdef WITS_HAS_TILE_CACHE

/// A level baked as a game with a tile cache bakes it. Its layers are stored as they are.
class CachedLevel final : dtTileCacheCompressor, dtTileCacheMeshProcess {
 public:
  CachedLevel(const TriangleMesh& level, int tile_cells, Connections connections)
      : connections_(std::move(connections)), tile_cells_(tile_cells) {
    rcCalcBounds(&level.vertices[0].x, static_cast<int>(level.vertices.size()), &box_.low.x, &box_.high.x);
    const float side = static_cast<float>(tile_cells) * cell;
    const dtTileCacheParams cached{{box_.low.x, box_.low.y, box_.low.z},
                                   cell,
                                   step,
                                   tile_cells,
                                   tile_cells,
                                   1.8F,
                                   0.4F,
                                   0.4F,
                                   1.3F,
                                   1024,
                                   8};
    const dtNavMeshParams tiled{{box_.low.x, box_.low.y, box_.low.z}, side, side, 1024, 1024};
    REQUIRE(dtStatusSucceed(cache.init(&cached, &memory_, this, this)));
    REQUIRE(dtStatusSucceed(mesh.init(&tiled)));
    const Vec3 tiles = (box_.high - box_.low) / side;
    for (int x = 0; x <= static_cast<int>(tiles.x); ++x) {
      for (int z = 0; z <= static_cast<int>(tiles.z); ++z) add_column(level, x, z);
    }
  }

  dtNavMesh mesh;
  dtTileCache cache;

 private:
  static constexpr float cell = 0.2F;
  static constexpr float step = 0.1F;

  void add_column(const TriangleMesh& level, int x, int z) {
    constexpr int border = 5;
    constexpr int height = 18;
    constexpr int climb = 4;
    const int width = tile_cells_ + 2 * border;
    const Vec3 low = box_.low + Vec3{x * tile_cells_ - border, 0, z * tile_cells_ - border} * cell;
    const Vec3 high = low + Vec3{width, 0, width} * cell + Vec3{0, box_.high.y - box_.low.y + 2, 0};
    const auto* corners = reinterpret_cast<const int*>(level.triangles.data());
    const auto count = static_cast<int>(level.triangles.size());
    const auto vertices = static_cast<int>(level.vertices.size());
    Vector<std::uint8_t> areas(level.triangles.size());
    rcContext context;
    rcHeightfield solid;
    rcCompactHeightfield open;
    rcHeightfieldLayerSet layers;
    rcMarkWalkableTriangles(&context, 45, &level.vertices[0].x, vertices, corners, count, areas.data());
    REQUIRE(rcCreateHeightfield(&context, solid, width, width, &low.x, &high.x, cell, step));
    REQUIRE(rcRasterizeTriangles(&context, &level.vertices[0].x, vertices, corners, areas.data(), count,
                                 solid, climb));
    rcFilterWalkableLowHeightSpans(&context, height, solid);
    REQUIRE(rcBuildCompactHeightfield(&context, height, climb, solid, open));
    REQUIRE(rcErodeWalkableArea(&context, 2, open));
    REQUIRE(rcBuildHeightfieldLayers(&context, open, border, height, layers));
    for (int index = 0; index < layers.nlayers; ++index) add_layer(layers.layers[index], x, z, index);
    REQUIRE(dtStatusSucceed(cache.buildNavMeshTilesAt(x, z, &mesh)));
  }

  void add_layer(const rcHeightfieldLayer& layer, int x, int z, int index) {
    const auto byte = [](int number) { return static_cast<std::uint8_t>(number); };
    dtTileCacheLayerHeader header{DT_TILECACHE_MAGIC,
                                  DT_TILECACHE_VERSION,
                                  x,
                                  z,
                                  index,
                                  {},
                                  {},
                                  static_cast<std::uint16_t>(layer.hmin),
                                  static_cast<std::uint16_t>(layer.hmax),
                                  byte(layer.width),
                                  byte(layer.height),
                                  byte(layer.minx),
                                  byte(layer.maxx),
                                  byte(layer.miny),
                                  byte(layer.maxy)};
    rcVcopy(header.bmin, layer.bmin);
    rcVcopy(header.bmax, layer.bmax);
    unsigned char* data = nullptr;
    int size = 0;
    REQUIRE(dtStatusSucceed(
        dtBuildTileCacheLayer(this, &header, layer.heights, layer.areas, layer.cons, &data, &size)));
    REQUIRE(dtStatusSucceed(cache.addTile(data, size, DT_COMPRESSEDTILE_FREE_DATA, nullptr)));
  }

  int maxCompressedSize(const int size) override { return size; }
  dtStatus compress(const unsigned char* from, const int size, unsigned char* to, const int /*room*/,
                    int* written) override {
    std::memcpy(to, from, static_cast<std::size_t>(size));
    *written = size;
    return DT_SUCCESS;
  }
  dtStatus decompress(const unsigned char* from, const int size, unsigned char* to, const int room,
                      int* written) override {
    return compress(from, size, to, room, written);
  }
  void process(dtNavMeshCreateParams* params, unsigned char* /*areas*/, unsigned short* flags) override {
    std::fill_n(flags, params->polyCount, std::uint16_t{1});
    connections_.give_to(*params);
  }

  Connections connections_;
  int tile_cells_;
  NavBounds box_;
  dtTileCacheAlloc memory_;
};

/// Asks both for paths between the middles of polygons. Returns how many of them change storey.
int compare_with_detour(const dtNavMesh& mesh, const NavMesh& map, Random& random) {
  Vector<std::pair<dtPolyRef, Vec3>> places;
  for (int index = 0; index < mesh.getMaxTiles(); ++index) {
    const dtMeshTile& tile = *mesh.getTile(index);
    for (int polygon = 0; tile.header != nullptr && polygon < tile.header->offMeshBase; ++polygon) {
      const std::span corners(tile.polys[polygon].verts, tile.polys[polygon].vertCount);
      Vec3 sum{};
      for (const std::size_t corner : corners)
        sum += Vec3{tile.verts[3 * corner], tile.verts[3 * corner + 1], tile.verts[3 * corner + 2]};
      places.emplace_back(mesh.getPolyRefBase(&tile) + static_cast<dtPolyRef>(polygon),
                          sum / static_cast<float>(corners.size()));
    }
  }
  dtNavMeshQuery query;
  query.init(&mesh, 4096);
  const dtQueryFilter filter;
  int climbs = 0;
  for (int pair = 0; pair < 100; ++pair) {
    const auto [first, start] = places[random.below(static_cast<std::uint32_t>(places.size()))];
    const auto [last, goal] = places[random.below(static_cast<std::uint32_t>(places.size()))];
    std::array<dtPolyRef, 512> corridor{};
    int count = 0;
    query.findPath(first, last, &start.x, &goal.x, &filter, corridor.data(), &count, 512);
    const bool is_joined = corridor.at(static_cast<std::size_t>(count) - 1) == last;
    INFO(to_json(start) << " to " << to_json(goal));
    const NavPath path = map.find_path(start, goal);
    CHECK((path.status == PathStatus::found) == is_joined);
    CHECK(legs_are_clear(map, path));
    climbs += is_joined && std::abs(start.y - goal.y) > 2 ? 1 : 0;
  }
  return climbs;
}

#endif

}  // namespace

TEST_CASE("a tile cache's layers are joined as Detour joins them") {
#ifdef WITS_HAS_TILE_CACHE
  Random random(51);
  int climbs = 0;
  for (int trial = 0; trial < 12; ++trial) {
    Building house =
        trial % 4 == 3 ? make_stairs(random, StairShape::spiral, 2.4F) : make_storeys(random, 2 + trial % 2);
    Connections drops;
    if (trial % 4 == 2) drops.add({1, 3, 3.2F}, {1, 0, 1}, false);
    if (trial % 4 == 1) house.place(random.between(0, math::two_pi), {});
    const int tile_cells = 32 + 16 * static_cast<int>(random.below(5));
    INFO(house.description << ", in tiles of " << tile_cells);
    CachedLevel level(house.mesh, tile_cells, drops);
    const auto map = adopt_navmesh(level.mesh).value();
    climbs += compare_with_detour(level.mesh, *map, random);
    CHECK(walk(map, house.start, house.goal).has_arrived == reaches(*map, house.start, house.goal));

    const Vec3 barrel = map->find_path(house.start, house.goal).points.at(1).position;
    REQUIRE(dtStatusSucceed(level.cache.addObstacle(&barrel.x, 1, 2, nullptr)));
    for (bool is_done = false; !is_done;)
      REQUIRE(dtStatusSucceed(level.cache.update(0, &level.mesh, &is_done)));
    REQUIRE_OK(map->refresh(level.mesh));
    compare_with_detour(level.mesh, *map, random);

    // Zones cut one layer, which the others of its column must follow.
    const auto fresh = read_navmesh(map->save()).value();
    const Zone mud{.id = "mud", .center = house.goal, .radius = 0.5F, .label = "Mud"};
    lay(*map, {}, {{.id = "mud", .center = house.start, .radius = 3, .label = "Mud"}});
    for (const auto& each : {map, fresh}) lay(*each, {}, {mud});
    CHECK(hash_of(map->find_path(house.start, house.goal)) ==
          hash_of(fresh->find_path(house.start, house.goal)));
  }
  CHECK(climbs > 400);
#else
  skip("DetourTileCache is not installed");
#endif
}

TEST_CASE("off-mesh connections with no ids are told apart, and need ground within their radius") {
  Connections connections;
  connections.add({5, 0, 1}, {9, 0, 1}, true);
  connections.add({13, 0, 5}, {17, 0, 5}, false);
  connections.add({17, 0, 1}, {14.8F, 0, 1}, false);
  const auto map = adopted_islands(connections);
  Vector<Name> ids;
  for (const RoutePoint& point : map->find_path({1, 0, 3}, {21, 0, 3}).points) {
    if (point.ends_link()) ids.push_back(point.link);
  }
  REQUIRE(ids.size() == 2);
  CHECK(ids[0] != ids[1]);
  CHECK(ids[0].view() == Has{"detour:0:"});
  CHECK(map->find_path({21, 0, 3}, {1, 0, 3}).reason == PathReason::disconnected);
}

TEST_CASE("crowd agents cross off-mesh connections both ways, and resume from a save in mid-air") {
  Connections connections;
  connections.add({5, 0, 1}, {9, 0, 1}, true);
  connections.add({13, 0, 5}, {17, 0, 5}, true);
  const auto map = adopted_islands(connections);
  World world;
  World resumed;
  auto& crowd = world.add_system<CrowdSystem>();
  crowd.set_map(map);
  resumed.add_system<CrowdSystem>().set_map(read_navmesh(map->save()).value());
  for (const float z : {1.0F, 3.0F, 5.0F}) {
    REQUIRE_OK(crowd.go_to(crowd.spawn({2, 0, z}).value(), {21, 0, z}));
    REQUIRE_OK(crowd.go_to(crowd.spawn({19, 0, z}).value(), {1, 0, z}));
  }
  for (int tick = 0; tick < 200 && crowd.stats().on_links == 0; ++tick) REQUIRE_OK(world.step(0.05));
  REQUIRE(crowd.stats().on_links > 0);
  REQUIRE_OK(resumed.load(world.save()));
  for (int tick = 0; tick < 700; ++tick) {
    world.step(0.05).value();
    resumed.step(0.05).value();
  }
  CHECK(crowd.stats().arrived == 6);
  CHECK(crowd.stats().link_finished == 12);
  CHECK(resumed.hash() == world.hash());
}

// The readers of maps and levels.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <support/gltf_writer.hpp>
#include <utility>
#include <vector>
#include <wits/grid.hpp>
#include <wits/nav.hpp>
#ifdef WITS_HAS_GLTF
#include <wits/adapters/gltf.hpp>
#endif
#ifdef WITS_HAS_LDTK
#include <wits/adapters/ldtk.hpp>
#endif
#ifdef WITS_HAS_OBJ
#include <wits/adapters/obj.hpp>
#endif
#ifdef WITS_HAS_RECAST
#include <wits/adapters/recast.hpp>
#endif
#ifdef WITS_HAS_TILED
#include <wits/adapters/tiled.hpp>
#endif

#include "reader.hpp"

namespace wits::fuzz {
namespace {

void walk_about(const NavMap& map) {
  Random random(5);
  const NavBounds bounds = map.bounds();
  const auto anywhere = [&] {
    const auto between = [&](float low, float high) { return static_cast<float>(random.between(low, high)); };
    const Vec3 point{between(bounds.low.x, bounds.high.x), between(bounds.low.y, bounds.high.y),
                     between(bounds.low.z, bounds.high.z)};
    return is_in_world(point) ? point : Vec3{};
  };
  for (int trip = 0; trip < 4; ++trip) {
    const Vec3 from = map.nearest_point(anywhere(), 0.3F).value_or(Vec3{});
    const Vec3 to = anywhere();
    if (!is_in_world(from)) continue;
    insist_ok(validate(map.find_path(from, to)), "a path is valid");
    insist(is_finite(map.slide(from, to, 0.3F)), "a slide ends somewhere");
    (void)map.clear_line(from, to, 0.3F);
    (void)map.clearance(from);
    (void)map.random_point_near(from, 5, random);
  }
  map.for_each_polygon(
      [](std::span<const Vec3> corners) { insist(corners.size() >= 3, "a polygon has corners"); });
}

void walk_about(Grid grid) {
  if (grid.width() == 0 || std::int64_t{grid.width()} * grid.height() > 1 << 16) return;
  const GridCell corner{grid.width() - 1, grid.height() - 1};
  const GridPath plain = astar(grid, {0, 0}, corner);
  const GridPath jumped = find_path(grid, {0, 0}, corner, {.method = GridMethod::jps});
  insist(plain.status == jumped.status, "the methods agree");
  walk_about(*make_nav_map(share(std::move(grid))));
}

bool use_map(std::string_view bytes) {
  Result<Grid> grid = read_moving_ai_map(bytes);
  if (!accepted(grid)) return false;
  walk_about(std::move(*grid));
  return true;
}

bool use_scen(std::string_view bytes) {
  static const Grid grid = *read_moving_ai_map(files_in("tests/fuzz/inputs/map", "room.map").at(0).second);
  const Result<Vector<MovingAIProblem>> problems = read_moving_ai_problems(bytes);
  if (!accepted(problems)) return false;
  for (const MovingAIProblem& problem : *problems)
    insist_ok(validate(astar(grid, problem.start, problem.goal)), "a path is valid");
  return true;
}

#if defined(WITS_HAS_TILED) || defined(WITS_HAS_LDTK)
const TiledOptions small_maps{.max_cells = 1U << 16U, .max_tiles = 1U << 20U};

/// The file that a map names follows the map, after a form feed.
template <class Options, class Read>
bool use_tiles(std::string_view bytes, const Options& options, Read read) {
  const std::size_t end = bytes.find('\f');
  const auto external = [&](std::string_view) -> Result<std::string> {
    return std::string(bytes.substr(end + 1));
  };
  Result<TiledMap> map = read(bytes.substr(0, end), "level", options, external);
  if (!accepted(map)) return false;
  for (const TiledObject& object : map->objects) {
    insist_ok(validate(object), "an object is valid");
    (void)map->route_of(object);
  }
  const GridCell corner{map->grid.width() - 1, map->grid.height() - 1};
  const GridPath path = find_path(*map, {0, 0}, corner);
  insist_ok(validate(path), "a path is valid");
  insist(path.status == PathStatus::found || !map->grid.are_connected({0, 0}, corner),
         "the grid crosses no fence");
  if (const Result<Level> level = make_level(*map); accepted(level) && !level->grid) walk_about(*level->map);
  walk_about(std::move(map->grid));
  return true;
}
#endif

#ifdef WITS_HAS_TILED
bool use_tiled(std::string_view bytes) { return use_tiles(bytes, small_maps, read_tiled); }
#endif

#ifdef WITS_HAS_LDTK
bool use_ldtk(std::string_view bytes) { return use_tiles(bytes, LdtkOptions{.map = small_maps}, read_ldtk); }
#endif

#if defined(WITS_HAS_OBJ) || defined(WITS_HAS_GLTF)
bool use_mesh(const Result<TriangleMesh>& mesh) {
  if (!accepted(mesh)) return false;
  for (const auto& triangle : mesh->triangles) {
    for (const std::uint32_t corner : triangle)
      insist(corner < mesh->vertices.size() && is_in_world(mesh->vertices[corner]),
             "a corner is in the world");
  }
  const auto map =
      bake_nav_map(*mesh, {.kind = NavMapKind::multi_level, .bounds = NavBounds{{-2, -4, -2}, {12, 8, 12}}});
  if (accepted(map)) walk_about(**map);
#ifdef WITS_HAS_RECAST
  // A bake's time follows the level's area, so a vast one would only look like a hang.
  if (std::ranges::any_of(mesh->vertices, [](Vec3 vertex) { return length(vertex) > 100; })) return true;
  const auto navmesh = bake_navmesh(*mesh, {.cell_size = 0.4F});
  if (accepted(navmesh)) walk_about(**navmesh);
  const auto ready_made = bake_navmesh(*mesh, {.method = NavMeshMethod::ready_made});
  if (accepted(ready_made)) walk_about(**ready_made);
#endif
  return true;
}
#endif

#ifdef WITS_HAS_OBJ
bool use_obj(std::string_view bytes) { return use_mesh(read_obj(bytes)); }
#endif

#ifdef WITS_HAS_GLTF
test::GltfWriter gltf_parts() {
  test::GltfWriter writer = test::gltf_floor();
  writer.vectors({0, 0, 0, 2, 0, 0});
  writer.vectors({0, 0, 0, 1, 0, 1, 0, 0}, 4);
  writer.accessor(
      "VEC3", 5126, 4,
      R"(, "sparse": {"count": 2, "indices": {"componentType": 5123, "bufferView": 1}, "values": {"bufferView": 2}})");
  writer.accessor("VEC3", 5120, 4,
                  R"(, "normalized": true)" +
                      test::GltfWriter::in_view(writer.view(
                          std::vector<std::int8_t>{0, 0, 0, 0, 0, 0, 127, 0, 127, 0, 0, 0, 127, 0, 127, 0},
                          R"(, "byteStride": 4)")));
  return writer;
}

Inputs gltf_files() {
  const std::string body =
      R"("scene": 0, "scenes": [{"nodes": [0]}], "extensionsRequired": ["KHR_mesh_quantization"], "nodes": [
    {"children": [1, 2], "translation": [1, 0, 1], "rotation": [0, 0, 0, 1], "scale": [2, 1, 2]},
    {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2, "ROTATION": 3}}}},
    {"mesh": 1, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 0, 0, 1]}], "meshes": [
    {"weights": [0.5], "primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "targets": [{"POSITION": 4}]}]},
    {"primitives": [{"attributes": {"POSITION": 5}, "mode": 5}, {"attributes": {"POSITION": 0}, "mode": 6}]}])";
  return {gltf_parts().embedded(body), gltf_parts().binary(body), gltf_parts().json(body, "a%20b.bin")};
}

bool use_gltf(std::string_view bytes) {
  const auto buffer = [](std::string_view) -> Result<std::string> { return gltf_parts().buffer; };
  return use_mesh(
      read_gltf(bytes, "level", {.mesh = {.max_vertices = 1U << 12U, .max_triangles = 1U << 12U}}, buffer));
}
#endif

#if defined(WITS_HAS_OBJ) && defined(WITS_HAS_RECAST)
Inputs navmeshes() {
  const TriangleMesh level = *read_obj(files_in("tests/fuzz/inputs/obj", "ramp.obj").at(0).second);
  return {(*bake_navmesh(level, {.tile_cells = 0}))->save(),
          (*bake_navmesh(level, {.tile_cells = 32}))->save()};
}

/// A navmesh ends with the hash of all that comes before.
void reseal_navmesh(std::string& bytes) {
  if (bytes.size() < sizeof(std::uint64_t)) return;
  const std::size_t end = bytes.size() - sizeof(std::uint64_t);
  const std::uint64_t hash = hash_bytes(std::as_bytes(std::span(bytes.data(), end)));
  std::memcpy(&bytes[end], &hash, sizeof(hash));
}

bool use_navmesh(std::string_view bytes) {
  const Result<Shared<NavMesh>> map = read_navmesh(bytes);
  if (!accepted(map)) return false;
  walk_about(**map);
  insist_ok(read_navmesh((*map)->save()), "a navmesh is read back");
  return true;
}
#endif

}  // namespace

std::vector<Reader> map_readers() {
  std::vector<Reader> readers{{"map", use_map}, {"scen", use_scen}};
#ifdef WITS_HAS_TILED
  readers.push_back({"tiled", use_tiled});
#endif
#ifdef WITS_HAS_LDTK
  readers.push_back({"ldtk", use_ldtk});
#endif
#ifdef WITS_HAS_GLTF
  readers.push_back({"gltf", use_gltf, gltf_files});
#endif
#ifdef WITS_HAS_OBJ
  readers.push_back({"obj", use_obj});
#endif
#if defined(WITS_HAS_OBJ) && defined(WITS_HAS_RECAST)
  readers.push_back({"navmesh", use_navmesh, navmeshes, reseal_navmesh});
#endif
  return readers;
}

}  // namespace wits::fuzz

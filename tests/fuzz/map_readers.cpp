// The readers of maps and levels.
#include <wits/grid.hpp>
#include <wits/nav.hpp>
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

#ifdef WITS_HAS_TILED
/// External tilesets and templates follow the map, after a form feed.
bool use_tiled(std::string_view bytes) {
  const std::size_t end = bytes.find('\f');
  const auto external = [&](std::string_view) -> Result<std::string> {
    return std::string(bytes.substr(end + 1));
  };
  Result<TiledMap> map =
      read_tiled(bytes.substr(0, end), "level", {.max_cells = 1U << 16U, .max_tiles = 1U << 20U}, external);
  if (!accepted(map)) return false;
  for (const TiledObject& object : map->objects) {
    insist_ok(validate(object), "an object is valid");
    (void)map->route_of(object);
  }
  walk_about(std::move(map->grid));
  return true;
}
#endif

#ifdef WITS_HAS_OBJ
bool use_obj(std::string_view bytes) {
  const Result<TriangleMesh> mesh = read_obj(bytes);
  if (!accepted(mesh)) return false;
  const auto map =
      bake_nav_map(*mesh, {.kind = NavMapKind::multi_level, .bounds = NavBounds{{-2, -4, -2}, {12, 8, 12}}});
  if (accepted(map)) walk_about(**map);
#ifdef WITS_HAS_RECAST
  // A bake's time follows the level's area, so a vast one would only look like a hang.
  if (std::ranges::any_of(mesh->vertices, [](Vec3 vertex) { return length(vertex) > 100; })) return true;
  const auto navmesh = bake_navmesh(*mesh, {.cell_size = 0.4F});
  if (accepted(navmesh)) walk_about(**navmesh);
#endif
  return true;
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
#ifdef WITS_HAS_OBJ
  readers.push_back({"obj", use_obj});
#endif
#if defined(WITS_HAS_OBJ) && defined(WITS_HAS_RECAST)
  readers.push_back({"navmesh", use_navmesh, navmeshes, reseal_navmesh});
#endif
  return readers;
}

}  // namespace wits::fuzz

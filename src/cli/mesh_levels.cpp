#include "mesh_levels.hpp"

#ifdef WITS_HAS_OBJ

#include <wits/adapters/obj.hpp>
#include <wits/nav/bake.hpp>
#ifdef WITS_HAS_RECAST
#include <wits/adapters/recast.hpp>
#endif

namespace wits::cli {
namespace {

enum class MeshKind : std::uint8_t { grid, waypoint, multi_level, navmesh };
constexpr std::array<std::string_view, 4> enum_names(MeshKind /*kind*/) {
  return {"grid", "waypoint", "multi_level", "navmesh"};
}

/// But for the radius, the defaults are those of Recast's own demo, which most people will have tried a level
/// in.
struct MeshOptions {
  MeshKind kind = MeshKind::multi_level;
  float radius = NavProfile{}.radius;
  float height = 2;
  float max_step = 0.9F;
  float max_slope = static_cast<float>(math::radians(45));
  ObjOptions file{};

  void fields(Archive& archive) {
    archive.field("kind", kind);
    archive.field("radius", radius, Limits::between(0, 100));
    archive.field("height", height, Limits::above(0));
    archive.field("max_step", max_step, Limits::at_least(0));
    archive.field("max_slope", max_slope, Limits::between(0, 1.5));
    file.fields(archive);
  }
};

Result<Shared<NavMap>> bake(TriangleMesh mesh, const MeshOptions& options, float cell_size) {
  if (options.kind != MeshKind::navmesh) {
    const NavMapKind kind = *from_value<NavMapKind>(to_value(options.kind));
    return bake_nav_map(std::move(mesh), {.kind = kind,
                                          .cell_size = cell_size,
                                          .agent_radius = options.radius,
                                          .agent_height = options.height,
                                          .max_step = options.max_step,
                                          .max_slope = options.max_slope});
  }
#ifdef WITS_HAS_RECAST
  const float cell_height = cell_size * 2 / 3;
  const Result<Shared<NavMesh>> baked = bake_navmesh(std::move(mesh), {.agent_radius = options.radius,
                                                                       .agent_height = options.height,
                                                                       .max_climb = options.max_step,
                                                                       .max_slope = options.max_slope,
                                                                       .cell_size = cell_size,
                                                                       .cell_height = cell_height,
                                                                       .tile_cells = 0,
                                                                       .min_region_cells = 64,
                                                                       .detail_spacing = 6 * cell_size,
                                                                       .detail_error = cell_height});
  WITS_TRY(baked);
  return *baked;
#else
  return missing_adapter("recast", {});
#endif
}

/// Null if the bytes are no saved navmesh.
Result<Shared<NavMap>> saved_navmesh([[maybe_unused]] std::string_view bytes,
                                     [[maybe_unused]] std::string_view file) {
#ifdef WITS_HAS_RECAST
  if (looks_like_navmesh(bytes)) {
    const Result<Shared<NavMesh>> loaded = read_navmesh(bytes, file);
    WITS_TRY(loaded);
    return *loaded;
  }
#endif
  return nullptr;
}

}  // namespace

bool is_mesh(std::string_view bytes) {
#ifdef WITS_HAS_RECAST
  if (looks_like_navmesh(bytes)) return true;
#endif
  return looks_like_obj(bytes) || looks_like_gltf(bytes);
}

Result<Level> read_mesh_level(const LevelSource& source) {
  const Result<MeshOptions> options = map_options<MeshOptions>(source);
  WITS_TRY(options);
  const Result<Shared<NavMap>> saved = saved_navmesh(source.bytes, source.file);
  WITS_TRY(saved);
  if (*saved) return Level{.map = *saved};
  Result<TriangleMesh> mesh = read_obj(source.bytes, source.file, options->file);
  WITS_TRY(mesh);
  const Result<Shared<NavMap>> map = bake(std::move(*mesh), *options, source.cell_size.value_or(0.3F));
  if (map) return Level{.map = *map};
  SourcePlace place = place_in_text({}, 0, source.file);
  place.path = map.error().place.path;
  return Error(map.error().code, place, map.error().cause);
}

Result<Value> summarise_mesh(std::string_view bytes, std::string_view file) {
  const Result<Shared<NavMap>> saved = saved_navmesh(bytes, file);
  WITS_TRY(saved);
  if (*saved) return Value::object({{"kind", "navmesh"}, {"bounds", to_value((*saved)->bounds())}});
  const Result<TriangleMesh> mesh = read_obj(bytes, file);
  WITS_TRY(mesh);
  return Value::object(
      {{"kind", "obj"}, {"vertices", mesh->vertices.size()}, {"triangles", mesh->triangles.size()}});
}

}  // namespace wits::cli

#else

namespace wits::cli {

bool is_mesh(std::string_view /*bytes*/) { return false; }
Result<Level> read_mesh_level(const LevelSource& source) { return missing_adapter("obj", source.file); }
Result<Value> summarise_mesh(std::string_view /*bytes*/, std::string_view file) {
  return missing_adapter("obj", file);
}

}  // namespace wits::cli

#endif

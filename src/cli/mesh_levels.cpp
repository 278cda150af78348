#include "mesh_levels.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#ifdef WITS_HAS_OBJ

#include <wits/adapters/obj.hpp>
#include <wits/nav/bake.hpp>
#ifdef WITS_HAS_RECAST
#include <wits/adapters/recast.hpp>
#endif

#include "triangle_levels.hpp"

namespace wits::cli {
namespace {

enum class MeshKind : std::uint8_t { grid, waypoint, multi_level, navmesh, plain_recast, ready_made };
constexpr std::array<std::string_view, 6> enum_names(MeshKind /*kind*/) {
  return {"grid", "waypoint", "multi_level", "navmesh", "plain_recast", "ready_made"};
}

/// What is not given is the library's default.
struct MeshOptions {
  MeshKind kind = MeshKind::multi_level;
  float radius = NavBakeOptions{}.agent_radius;
  float height = NavBakeOptions{}.agent_height;
  float max_step = NavBakeOptions{}.max_step;
  float max_slope = NavBakeOptions{}.max_slope;
  std::optional<float> cell_height{};
  std::optional<std::uint32_t> tile_cells{};
  std::optional<std::uint32_t> margin_cells{};
  JumpOptions jumps{};
  GltfOptions file{};

  [[nodiscard]] bool is_navmesh() const { return kind >= MeshKind::navmesh; }

  void fields(Archive& archive) {
    archive.field("kind", kind);
    archive.field("radius", radius, Limits::between(0, 100));
    archive.field("height", height, Limits::above(0));
    archive.field("max_step", max_step, Limits::at_least(0));
    archive.field("max_slope", max_slope, Limits::between(0, 1.5));
    const auto navmesh_field = [&](std::string_view key, auto& value) {
      archive.field(key, value);
      archive.require(!value || is_navmesh(), key, "is only for a navmesh; set `kind` to navmesh");
    };
    navmesh_field("cell_height", cell_height);
    navmesh_field("tile_cells", tile_cells);
    navmesh_field("margin_cells", margin_cells);
    archive.object("jumps", [&] {
      jumps.radius = math::smaller(radius, 10.0F);
      jumps.height = math::clamp(height, 0.05F, 100.0F);
      jumps.fields(archive);
    });
    file.fields(archive);
  }
};

/// The defaults under which wits 1.0 baked the level of a scenario that it recorded.
struct FirstMeshOptions : MeshOptions {
  FirstMeshOptions()
      : MeshOptions{.height = 2, .max_step = 0.9F, .max_slope = static_cast<float>(math::radians(45))} {}
};
constexpr float first_cell_size = 0.3F;

#ifdef WITS_HAS_RECAST
NavMeshOptions navmesh_options(const MeshOptions& given, const LevelSource& source) {
  NavMeshOptions options{.agent_radius = given.radius,
                         .agent_height = given.height,
                         .max_climb = given.max_step,
                         .max_slope = given.max_slope};
  if (source.is_from_1_0_recording) {
    options.cell_size = source.cell_size.value_or(first_cell_size);
    options.cell_height = options.detail_error = options.cell_size * 2 / 3;
    options.tile_cells = 0;
    options.min_region_cells = 64;
    options.detail_spacing = 6 * options.cell_size;
    options.method = NavMeshMethod::plain_recast;
    return options;
  }
  options.cell_size = source.cell_size.value_or(options.cell_size);
  options.tile_cells = given.tile_cells.value_or(options.tile_cells);
  options.margin_cells = given.margin_cells.value_or(options.margin_cells);
  // These give way only where they would not suit what was given.
  options.cell_height =
      given.cell_height.value_or(math::clamp(options.cell_height, given.height / 250, given.height / 3));
  options.detail_spacing = math::larger(options.detail_spacing, options.cell_size);
  if (given.kind == MeshKind::plain_recast) options.method = NavMeshMethod::plain_recast;
  if (given.kind == MeshKind::ready_made) options.method = NavMeshMethod::ready_made;
  return options;
}
#endif

Result<Shared<NavMap>> bake(TriangleMesh mesh, const MeshOptions& options, const LevelSource& source) {
  if (!options.is_navmesh()) {
    const NavMapKind kind = *from_value<NavMapKind>(to_value(options.kind));
    std::optional<float> cell_size = source.cell_size;
    if (source.is_from_1_0_recording) cell_size = cell_size.value_or(first_cell_size);
    return bake_nav_map(std::move(mesh), {.kind = kind,
                                          .cell_size = cell_size,
                                          .agent_radius = options.radius,
                                          .agent_height = options.height,
                                          .max_step = options.max_step,
                                          .max_slope = options.max_slope});
  }
#ifdef WITS_HAS_RECAST
  const Result<Shared<NavMesh>> baked = bake_navmesh(std::move(mesh), navmesh_options(options, source));
  WITS_TRY(baked);
  return *baked;
#else
  return missing_adapter("recast", {});
#endif
}

/// Turns the library's names for options into those that the user can write: a scenario's keys, or flags.
std::string in_users_words(std::string text, bool is_scenario) {
  constexpr std::array<std::array<std::string_view, 3>, 10> names{{
      {"jumps", "map.options.jumps", "jumps"},
      {"max_step", "map.options.max_step", "--max-step"},
      {"max_climb", "map.options.max_step", "--max-step"},
      {"max_slope", "map.options.max_slope", "--max-slope"},
      {"agent_radius", "map.options.radius", "--radius"},
      {"agent_height", "map.options.height", "--height"},
      {"cell_size", "map.cell_size", "--cell-size"},
      {"cell_height", "map.options.cell_height", "--cell-height"},
      {"tile_cells", "map.options.tile_cells", "--tile-cells"},
      {"margin_cells", "map.options.margin_cells", "--margin-cells"},
  }};
  for (const auto& [own, key, flag] : names) {
    if (const std::size_t at = text.find(own); at != std::string::npos)
      text.replace(at, own.size(), is_scenario ? key : flag);
  }
  return text;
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
  Result<MeshOptions> options = map_options<MeshOptions>(source);
  WITS_TRY(options);
  if (source.is_from_1_0_recording) *options = map_options<FirstMeshOptions>(source).value();
  const Result<Shared<NavMap>> saved = saved_navmesh(source.bytes, source.file);
  WITS_TRY(saved);
  Result<Shared<NavMap>> map = saved;
  if (!*saved) {
    Result<TriangleMesh> mesh = read_triangles(source, options->file);
    WITS_TRY(mesh);
    map = bake(std::move(*mesh), *options, source);
  }
  if (map) {
    const Result<void> found = (*map)->find_jumps(options->jumps);
    if (found) return Level{.map = *map};
    map = found.error();
  }
  SourcePlace place = place_in_text({}, 0, source.file);
  const bool is_scenario = !source.options_file.empty();
  place.path = in_users_words(map.error().place.path, is_scenario);
  return Error(map.error().code, place, in_users_words(map.error().cause, is_scenario));
}

Result<Value> summarise_mesh(std::string_view bytes, std::string_view file) {
  const Result<Shared<NavMap>> saved = saved_navmesh(bytes, file);
  WITS_TRY(saved);
  if (*saved) return Value::object({{"kind", "navmesh"}, {"bounds", to_value((*saved)->bounds())}});
  return summarise_triangles(bytes, file);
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

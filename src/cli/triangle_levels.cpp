#include "triangle_levels.hpp"

#include <string_view>

#ifdef WITS_HAS_OBJ

#include <algorithm>

#include "read_file.hpp"

namespace wits::cli {
namespace {

bool is_gltf(std::string_view bytes, std::string_view file) {
  if (looks_like_gltf(bytes)) return true;
  return (has_extension(file, ".gltf") || has_extension(file, ".glb")) && !looks_like_obj(bytes);
}

bool has_floor(const TriangleMesh& mesh) {
  return std::ranges::any_of(mesh.triangles, [&](const auto& corners) {
    const Vec3 first = mesh.vertices[corners[0]];
    return cross(mesh.vertices[corners[1]] - first, mesh.vertices[corners[2]] - first).y > 0;
  });
}

}  // namespace

Result<TriangleMesh> read_triangles(const LevelSource& source, const GltfOptions& options) {
  if (is_gltf(source.bytes, source.file)) {
#ifdef WITS_HAS_GLTF
    return read_gltf(source.bytes, source.file, options, source.read_file);
#else
    return missing_adapter("gltf", source.file);
#endif
  }
  if (options.scene.empty()) return read_obj(source.bytes, source.file, options.mesh);
  return Error(
      ErrorCode::unsupported, place_in_text({}, 0, source.file),
      R"(the option scene is for glTF, and this is OBJ; a script line leaves out its map's options with "options": null)");
}

Result<Value> summarise_triangles(std::string_view bytes, std::string_view file) {
  const Result<TriangleMesh> mesh =
      read_triangles({.bytes = bytes, .file = file, .read_file = scenario_options({}).read_file}, {});
  WITS_TRY(mesh);
  Value summary = Value::object({{"kind", is_gltf(bytes, file) ? "gltf" : "obj"},
                                 {"vertices", mesh->vertices.size()},
                                 {"triangles", mesh->triangles.size()}});
  if (has_floor(*mesh)) return summary;
  return summary.set(
      "notes",
      Value::array({"the level has no floor: no triangle faces up; if z is up in the file, set up to z"}));
}

}  // namespace wits::cli

#endif

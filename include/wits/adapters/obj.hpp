#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <wits/core/serialize.hpp>
#include <wits/nav/triangle_mesh.hpp>

/// Levels as Wavefront OBJ. Link `wits::obj`.
namespace wits {

enum class ObjUpAxis : std::uint8_t { y, z };

constexpr std::array<std::string_view, 2> enum_names(ObjUpAxis /*axis*/) { return {"y", "z"}; }

struct ObjOptions {
  /// With z, the file's (x, y, z) is our (x, z, y), as for `UnitConverter`, and floors still face up.
  ObjUpAxis up = ObjUpAxis::y;
  double scale = 1;                         ///< metres in one of the file's units, 10⁻⁶ to 10⁶
  std::uint32_t max_vertices = 1U << 24U;   ///< 1 to 2³⁰
  std::uint32_t max_triangles = 1U << 24U;  ///< 1 to 2³⁰
  std::uint32_t max_bytes = 1U << 30U;      ///< 1 to 2³⁰

  void fields(Archive& archive) {
    archive.field("up", up);
    archive.field("scale", scale, Limits::between(1e-6, 1e6));
    archive.field("max_vertices", max_vertices, Limits::between(1, 1U << 30U));
    archive.field("max_triangles", max_triangles, Limits::between(1, 1U << 30U));
    archive.field("max_bytes", max_bytes, Limits::between(1, 1U << 30U));
  }
};

/// Every face of every object, in file order; one of n corners gives n - 2 triangles. `file` only names the
/// source in errors: no material file is read.
Result<TriangleMesh> read_obj(std::string_view bytes, std::string_view file = {},
                              const ObjOptions& options = {});

/// Judges by the first statement alone, so that a damaged file still reaches its own reader.
bool looks_like_obj(std::string_view bytes);
/// Text or binary. `wits::gltf` has this too.
bool looks_like_gltf(std::string_view bytes);

}  // namespace wits

#pragma once

#include <string_view>
#include <wits/adapters/obj.hpp>

/// Levels as glTF 2, in text (`.gltf`) or binary (`.glb`). Link `wits::gltf`, which has `looks_like_gltf`
/// too.
namespace wits {

struct GltfOptions {
  Name scene{};  ///< by its name; empty for the one that the file chooses, or else the first
  /// The axes, scale and limits, as for OBJ. `max_bytes` holds for the file, and for its other buffers
  /// together.
  ObjOptions mesh{};

  void fields(Archive& archive) {
    archive.field("scene", scene);
    mesh.fields(archive);
  }
};

/// The triangles of one scene, each moved by its nodes. `file` is named in errors. `resolve` is asked once
/// for each external buffer that holds some of them, by its path joined to the folder of `file`. No image is
/// read.
Result<TriangleMesh> read_gltf(std::string_view bytes, std::string_view file = {},
                               const GltfOptions& options = {}, const FileResolver& resolve = {});

}  // namespace wits

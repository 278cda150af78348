#pragma once

#include <string_view>
#include <wits/adapters/gltf.hpp>

#include "levels.hpp"

/// Files of triangles, OBJ or glTF, for the tool. It needs the OBJ adapter, which needs no package.
namespace wits::cli {

/// `options.scene` is refused for OBJ.
Result<TriangleMesh> read_triangles(const LevelSource& source, const GltfOptions& options);
Result<Value> summarise_triangles(std::string_view bytes, std::string_view file);

}  // namespace wits::cli

#pragma once

#include <string_view>
#include <wits/adapters/tiled.hpp>

/// Projects (`.ldtk`) and single levels (`.ldtkl`) of the LDtk editor. Link `wits::ldtk`.
namespace wits {

struct LdtkOptions {
  /// A level or a world, by its identifier or iid. Empty for the first world. A world gives all the levels at
  /// the depth of its first, joined, or only the first if they do not lie side by side on one map.
  Name level{};
  /// `wall_tiles` are IntGrid values, and `layer_costs` may name such values too.
  TiledOptions map{};

  void fields(Archive& archive) {
    archive.field("level", level);
    map.fields(archive);
  }
};

/// Tile (0, 0) is the top left of the first level that is read. `file` is named in errors. `resolve` is asked
/// for each level that is read and has a file of its own, by its path joined to the folder of `file`.
Result<TiledMap> read_ldtk(std::string_view bytes, std::string_view file = {},
                           const LdtkOptions& options = {}, const FileResolver& resolve = {});

/// Judges by the outermost keys alone, so that a damaged file still reaches its own reader.
bool looks_like_ldtk(std::string_view bytes);

}  // namespace wits

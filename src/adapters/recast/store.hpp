#pragma once

#include <span>
#include <string>
#include <string_view>

#include "graph.hpp"

/// Tiles on their way to and from bytes, and Detour.
namespace wits::detail::navmesh {

/// What all the tiles of one map have in common.
struct Setup {
  NavMeshOptions options;
  Tiling tiling;
  bool is_adopted = false;
  bool is_first_version = false;  ///< it was read from a save of version 1

  void fields(Archive& archive);
};

struct TileSet {
  Setup setup;
  Vector<Owned<Tile>> tiles;  ///< by key, with none repeated
};

std::string write_save(const Setup& setup, std::span<const Tile* const> tiles);
Result<TileSet> read_save(std::string_view bytes, std::string_view file);

Result<TileSet> read_detour(const dtNavMesh& mesh, const NavMeshOptions& options);
Result<Shared<dtNavMesh>> write_detour(const Tiling& tiling, std::span<const Owned<Tile>> tiles);

}  // namespace wits::detail::navmesh

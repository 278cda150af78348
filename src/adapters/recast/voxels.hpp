#pragma once

#include <span>
#include <string>

#include "polygons.hpp"

/// Recast's stages for one tile.
namespace wits::detail::navmesh {

inline constexpr float most_cells_across = 4096;

/// Cells round a tile that are baked with it, so that its edges match its neighbours'.
int border_cells(const NavMeshOptions& options);

/// Detour's data for the tile. `box` is the tile with its border, from the lowest face to the highest.
Result<std::string> bake_voxels(std::span<const Face> faces, NavTile tile, NavBounds box,
                                const NavMeshOptions& options, bool is_open_ground);

}  // namespace wits::detail::navmesh

#pragma once

#include <cstddef>
#include <string>
#include <wits/nav/detail/mesh_level.hpp>

#include "bake.hpp"

namespace wits::detail::navmesh {

/// Detour's data for one column, which `read_tile` accepts.
struct BakedColumn {
  NavTile column;
  Shared<const std::string> data;
};

/// A level's tiles. Those that a change did not reach are shared with the surface before it.
struct TileSurface final : Surface {
  Vector<BakedColumn> columns;  ///< in order
  std::size_t own_bytes = 0;

  [[nodiscard]] std::size_t bytes() const override { return own_bytes; }
  /// Null if the column has no ground.
  [[nodiscard]] const std::string* find(NavTile column) const;
};

void sort_columns(Vector<NavTile>& columns);

/// Bakes the columns that the order's areas can alter, and makes a `TileSurface`.
Result<Shared<SurfaceJob>> begin_tile_job(BakeOrder order, const NavMeshOptions& options);

}  // namespace wits::detail::navmesh

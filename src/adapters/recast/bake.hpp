#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <wits/nav/detail/mesh_level.hpp>

#include "graph.hpp"

namespace wits::detail::navmesh {

/// Tiles start from the world's origin, so that they stay where they are when the level grows.
Tiling tiling_of(const NavMeshOptions& options);

/// The options that version 1 of a save has, which is all but the method.
void list_first_options(Archive& archive, NavMeshOptions& options);

/// What `Tile::rim` is for a tile of such a map.
float rim_of(const NavMeshOptions& options, bool is_adopted, const Tile& tile);

/// The first and last tile that a change in the area can alter.
std::array<NavTile, 2> reach_of(const NavBounds& area, const NavMeshOptions& options);
/// How many tiles that is.
double tiles_reached(const NavBounds& area, const NavMeshOptions& options);

/// Refuses a level that is malformed, or too large for the options. Returns the box round its triangles.
Result<NavBounds> check_level(const TriangleMesh& mesh, std::span<const std::uint8_t> areas,
                              const NavMeshOptions& options);

/// Makes a level's tiles, one at a time.
class Baker {
 public:
  /// Refuses what `check_level` does.
  static Result<Baker> make(Shared<const MarkedMesh> level, const NavMeshOptions& options);

  [[nodiscard]] const NavBounds& bounds() const { return bounds_; }
  [[nodiscard]] std::span<const std::uint8_t> is_closed() const { return is_closed_; }
  /// Detour's data for the tile; empty if it has no ground.
  [[nodiscard]] Result<std::string> bake(NavTile tile) const;

 private:
  Baker(Shared<const MarkedMesh> level, NavMeshOptions options)
      : level_(std::move(level)), options_(std::move(options)) {}

  Shared<const MarkedMesh> level_;
  NavMeshOptions options_;
  NavBounds bounds_;
  Vector<std::uint8_t> is_closed_;  ///< for each triangle; empty unless the bake is fitted
  std::int32_t first_row_ = 0;
  Vector<Vector<std::uint32_t>> rows_;  ///< the triangles that reach each row of tiles
};

}  // namespace wits::detail::navmesh

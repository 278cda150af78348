#pragma once

#include "graph.hpp"

namespace wits::detail::navmesh {

/// Tiles start from the world's origin, so that they stay where they are when the level grows.
Tiling tiling_of(const NavMeshOptions& options);

/// The options that version 1 of a save has, which is all but the method.
void list_first_options(Archive& archive, NavMeshOptions& options);

/// What `Tile::rim` is for a tile of such a map.
float rim_of(const NavMeshOptions& options, bool is_adopted, const Tile& tile);

/// Makes a level's tiles, one at a time.
class Baker {
 public:
  /// Refuses a level that is malformed, or too large for the options.
  static Result<Baker> make(NavMeshLevel level, const NavMeshOptions& options);

  [[nodiscard]] const NavBounds& bounds() const { return bounds_; }
  /// The first and last tile that a change in the area can alter.
  [[nodiscard]] std::array<NavTile, 2> reach_of(const NavBounds& area) const;
  /// Detour's data for the tile; empty if it has no ground.
  [[nodiscard]] Result<std::string> bake(NavTile tile) const;

 private:
  Baker(NavMeshLevel level, NavMeshOptions options)
      : level_(std::move(level)), options_(std::move(options)) {}

  [[nodiscard]] NavBounds box_of(std::uint32_t triangle) const;
  [[nodiscard]] Result<void> check_size() const;

  NavMeshLevel level_;
  NavMeshOptions options_;
  NavBounds bounds_;
  Vector<std::uint8_t> is_closed_;  ///< for each triangle; empty unless the bake is fitted
  std::int32_t first_row_ = 0;
  Vector<Vector<std::uint32_t>> rows_;  ///< the triangles that reach each row of tiles
};

}  // namespace wits::detail::navmesh

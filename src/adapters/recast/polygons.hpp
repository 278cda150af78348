#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "graph.hpp"

struct dtNavMeshCreateParams;  // NOLINT(readability-identifier-naming): Detour's name.

/// Polygons on their way into Detour's data for a tile. The data is empty if there are none.
namespace wits::detail::navmesh {

/// One of a level's triangles.
struct Face {
  std::array<Vec3, 3> corners{};
  std::uint8_t area = 0;
  bool is_closed = false;  ///< it is part of a surface with no holes
};

inline constexpr std::size_t most_corners = 6;

/// Adds the tile's place and the agent to `params`, which has the rest.
Result<std::string> write_tile(dtNavMeshCreateParams& params, NavTile tile, const NavMeshOptions& options);

/// The parts of the faces that lie in the tile, as they are.
Result<std::string> write_faces(std::span<const Face> faces, NavTile tile, const NavMeshOptions& options);

/// A level floor over the whole tile.
Result<std::string> write_square(float height, std::uint8_t area, NavTile tile,
                                 const NavMeshOptions& options);

}  // namespace wits::detail::navmesh

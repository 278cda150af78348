#pragma once

#include <cstdint>
#include <span>

#include "polygons.hpp"

/// Recast sees only surfaces, so it takes the ground inside a thick wall for a room. These tell the two
/// apart.
namespace wits::detail::navmesh {

/// For each triangle, 1 if it is part of a surface with no holes.
Vector<std::uint8_t> find_closed_surfaces(const TriangleMesh& mesh);

/// Whether closed surfaces that face outwards hold the point. `faces` must have all that lie under it.
bool is_in_solid(std::span<const Face> faces, Vec3 point);

}  // namespace wits::detail::navmesh

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <wits/adapters/tiled.hpp>

namespace wits::detail::tiled {

/// Keeps those of `sides` that part two walkable cells of the map's grid, and blocks one of each two.
void lay_fences(TiledMap& map, Vector<std::uint8_t> sides);

/// The ground in smaller cells, with each fence as a thin wall. None if there is no fence, or if that grid
/// would be too large.
std::optional<Grid> fine_grid(const TiledFences& fences);

}  // namespace wits::detail::tiled

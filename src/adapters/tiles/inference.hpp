#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "canvas.hpp"

/// Settles the layers whose names mean one thing in some games and the opposite in others, by what else the
/// map holds, and says when a map cannot be trusted as a level.
namespace wits::detail::tiled {

/// Something that was put on the map and is no wall. It tells where the floor must be.
struct Foothold {
  Point at{};
  bool is_actor = false;
};

/// What painting a tile layer found. Cells are the canvas's indices.
struct LayerFacts {
  Name name{};
  Name path{};
  std::size_t cells = 0;
  std::size_t unexplained = 0;  ///< cells whose tiles say nothing of walls or costs
  bool is_mask = false;         ///< it is called "walkable"
  /// Of a mask, all its cells. Of another layer, those that are walls unless it is a backdrop.
  Vector<std::uint32_t> pending{};
};

struct Evidence {
  Vector<LayerFacts> layers{};  ///< the lowest first
  Vector<Foothold> footholds{};
  bool has_unexplained_shapes = false;
  std::size_t area = 0;  ///< the cells that lie in the map's rooms
};

/// Blocks the pending cells that turn out to be walls, and adds a note for each such decision.
void settle_layers(const Evidence& evidence, Canvas& canvas, Vector<Name>& notes);

/// Notes that a map has no floor or no walls, and sets `usable`.
void judge_level(const Evidence& evidence, const TiledOptions& options, std::string_view file, TiledMap& map);

}  // namespace wits::detail::tiled

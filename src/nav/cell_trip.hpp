#pragma once

#include <optional>

#include "terrain.hpp"

namespace wits::detail {

/// What a search over a map of cells is asked for.
struct CellTrip {
  Node start = no_node;
  Node goal = no_node;  ///< none searches all that can be reached
  Vec3 wanted{};        ///< failing the goal, the search ends nearest to this
  bool diagonal = true;
  const WaypointNetwork* waypoints = nullptr;
  const Tolls* tolls = nullptr;  ///< not with waypoints

  [[nodiscard]] std::optional<GridCell> goal_cell(const CellMap& map) const {
    return goal != no_node ? std::optional(map.cell_of(goal)) : std::nullopt;
  }
};

}  // namespace wits::detail

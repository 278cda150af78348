#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <wits/grid/cell.hpp>

namespace wits {

enum class PathStatus : std::uint8_t {
  found,
  partial,  ///< it ends as near to the goal as can be reached
  unreachable,
  searching,  ///< the budget ran out first
};
constexpr std::array<std::string_view, 4> enum_names(PathStatus /*status*/) {
  return {"found", "partial", "unreachable", "searching"};
}

/// Why a path does not reach its goal.
enum class PathReason : std::uint8_t {
  none,
  start_outside,
  start_blocked,
  goal_outside,
  goal_blocked,
  disconnected,
  no_map,
};
constexpr std::array<std::string_view, 7> enum_names(PathReason /*reason*/) {
  return {"none", "start_outside", "start_blocked", "goal_outside", "goal_blocked", "disconnected", "no_map"};
}

/// All find a cheapest path. The last two need equal costs and diagonal moves.
enum class GridMethod : std::uint8_t {
  astar,
  jps,      ///< jump point search; the grid may change at any time
  indexed,  ///< the fastest, after `Grid::build_index`
};
constexpr std::array<std::string_view, 3> enum_names(GridMethod /*method*/) {
  return {"astar", "jps", "indexed"};
}

/// Why a search did not use the method that was asked for.
enum class GridFallback : std::uint8_t {
  none,
  unequal_costs,  ///< it used A*
  four_way,       ///< it used A*
  no_index,       ///< it used jump point search
};
constexpr std::array<std::string_view, 4> enum_names(GridFallback /*fallback*/) {
  return {"none", "unequal_costs", "four_way", "no_index"};
}

struct GridPathOptions {
  bool diagonal = true;       ///< false allows only the four straight moves
  bool partial = false;       ///< go to the nearest reachable cell if the goal cannot be reached
  bool corners_only = false;  ///< list the two ends and the turns, not every cell
  GridMethod method = GridMethod::astar;

  friend bool operator==(const GridPathOptions&, const GridPathOptions&) = default;

  void fields(Archive& archive) {
    archive.field("diagonal", diagonal);
    archive.field("partial", partial);
    archive.field("corners_only", corners_only);
    archive.field("method", method);
  }
};

/// The answer to a search, and its reasons.
struct GridPath {
  PathStatus status = PathStatus::unreachable;
  PathReason reason = PathReason::none;
  Vector<GridCell> cells{};  ///< from the start to the end, both included; empty unless found or partial
  double length = 0;         ///< cells; times `cell_size` for metres
  double cost = 0;           ///< each move's length times the cost of the cell it enters
  std::uint32_t expansions = 0;
  GridMethod method = GridMethod::astar;  ///< the one that ran
  GridFallback fallback = GridFallback::none;

  void fields(Archive& archive) {
    archive.field("status", status);
    archive.field("reason", reason);
    archive.field("cells", cells, limits::any.at_most_count(std::size_t{1} << 26U));
    archive.field("length", length, Limits::at_least(0));
    archive.field("cost", cost, Limits::at_least(0));
    archive.field("expansions", expansions);
    archive.field("method", method);
    archive.field("fallback", fallback);
    archive.require(cells.empty() != (status == PathStatus::found || status == PathStatus::partial), "cells",
                    "a found or partial path has cells, and no other does");
  }
};

}  // namespace wits

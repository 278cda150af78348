#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "grid/moves.hpp"
#include "link_edges.hpp"

namespace wits::detail {

/// A search's costs as whole numbers, so that equal routes tie exactly, and the least that can remain of a
/// route from any cell, links included.
class RouteEstimate {
 public:
  /// `prices` are for one cell of the cheapest ground. With `is_any_angle`, moves are not only from cell to
  /// cell. With no goal, every estimate is 0.
  void set(const Terrain& terrain, std::span<const LinkEdge> links, std::optional<GridCell> goal,
           MovePrices prices, bool is_any_angle = false);

  /// Of a cost in metres of plain ground.
  [[nodiscard]] std::uint64_t in_units(double cost, double most = 0x1p37) const {
    return static_cast<std::uint64_t>(math::smaller(cost * units_ + 0.5, most));  // NOLINT(*-roundings)
  }
  [[nodiscard]] std::uint64_t toll_in_units(double cost) const { return in_units(cost, 0x1p50); }
  [[nodiscard]] double in_metres(std::uint64_t units) const { return static_cast<double>(units) / units_; }

  /// Of the shortest walk over the cheapest open ground.
  [[nodiscard]] WITS_INLINE std::uint64_t between(GridCell a, GridCell b) const {
    return is_any_angle_ ? straight_between(a, b) : prices_.between(a, b);
  }
  [[nodiscard]] WITS_INLINE std::uint64_t from(GridCell cell) const {
    std::uint64_t least = math::smaller(between(cell, goal_), most_);
    for (const Shortcut& shortcut : shortcuts_) {
      if (shortcut.rest >= least) break;
      least = math::smaller(least, between(cell, shortcut.entry) + shortcut.rest);
    }
    return least;
  }

 private:
  /// A link that beats walking.
  struct Shortcut {
    GridCell entry;
    GridCell exit;
    std::uint64_t cost = 0;
    std::uint64_t rest = 0;  ///< the least that remains from its entry by taking it
  };

  [[nodiscard]] std::uint64_t straight_between(GridCell a, GridCell b) const;
  void chain_shortcuts();

  MovePrices prices_;
  bool is_any_angle_ = false;
  double units_ = 1;  ///< for each metre of plain ground
  GridCell goal_;
  std::uint64_t most_ = 0;      ///< no estimate is higher
  Vector<Shortcut> shortcuts_;  ///< those that lead nearer to the goal, by their `rest`
  Vector<Shortcut> candidates_;
};

}  // namespace wits::detail

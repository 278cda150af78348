#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "grid/open_list.hpp"
#include "link_edges.hpp"

namespace wits::detail {

/// A* over the nodes of a map of cells: from cell to cell or from waypoint to waypoint, and over links.
/// Costs are whole numbers, so that equal routes tie exactly.
class GraphSearch {
 public:
  struct Trip {
    Node start = no_node;
    Node goal = no_node;  ///< none searches all that can be reached
    Vec3 wanted{};        ///< failing the goal, the search ends nearest to this
    bool diagonal = true;
    const WaypointNetwork* waypoints = nullptr;
    const Tolls* tolls = nullptr;  ///< not with waypoints
  };

  /// Gets the memory for a search of so many nodes beforehand.
  void make_room(std::size_t nodes) {
    records_.reserve(nodes);
    open_.reset(0, 0);
  }
  /// `links` are in the order of their `from`. They and the terrain must last as long as the search.
  void begin(const Terrain& terrain, std::span<const LinkEdge> links, const Trip& trip);
  /// Returns whether the search has ended. Adds to `expansions`, up to `limit`.
  bool run(std::uint32_t& expansions, std::uint32_t limit);

  /// The goal, or else the nearest node reached.
  [[nodiscard]] Node end() const { return end_; }
  [[nodiscard]] double cost() const { return static_cast<double>(records_[end_].cost) / units_; }
  /// Appends the places from the start to the end.
  void write(Vector<RoutePoint>& points) const;

 private:
  struct Record {
    std::uint64_t cost = 0;
    std::uint32_t parent = 0;        ///< a node, or `by_link` and a link's index
    std::uint32_t stamp : 31 = 0;    ///< the search's if it has been seen, and one more once expanded
    std::uint32_t is_tight : 1 = 0;  ///< as in `Standing`
    float price = 0;                 ///< for each metre of a move that ends here; 0 if there is no room
    float height = 0;
  };
  static constexpr std::uint32_t stamp_bits = (1U << 31U) - 1;
  static constexpr std::uint32_t by_link = 1U << 31U;

  void find_shortcuts();
  [[nodiscard]] std::uint64_t span(GridCell a, GridCell b) const;
  [[nodiscard]] std::uint64_t estimate(GridCell cell) const;
  [[nodiscard]] std::uint64_t in_units(double cost) const;
  [[nodiscard]] std::uint64_t toll_units(double cost) const;
  [[nodiscard]] double toll_of(const LinkEdge& edge) const;
  Record& look_at(Node node, GridCell cell) {
    return records_[node].stamp >= stamp_ ? records_[node] : discover(node, cell);
  }
  Record& discover(Node node, GridCell cell);
  [[nodiscard]] bool is_tight(Node node) const { return records_[node].is_tight != 0; }
  /// Of a node that has been looked at.
  [[nodiscard]] Vec3 place_at(Node node, GridCell cell) const {
    return is_tight(node) ? terrain_->map.place_of(node, terrain_->stance)
                          : terrain_->frame.point_in(cell, terrain_->stance.inset(), records_[node].height);
  }
  void step(Node from, Vec3 place, Node to, GridCell cell, std::uint64_t cost, Tolls::Set tolls);
  void offer(Node node, GridCell cell, std::uint64_t cost, std::uint32_t parent);
  void expand_cells(Node node, GridCell cell, Vec3 place);
  void expand_waypoints(Node node, GridCell cell, Vec3 place);
  void expand_links(Node node);

  const Terrain* terrain_ = nullptr;
  std::span<const LinkEdge> links_;
  Trip trip_;
  GridCell goal_cell_;
  float ample_room_ = 0;   ///< metres at a node, beyond which more makes no difference
  double least_room_ = 0;  ///< the same, less rounding
  bool is_even_ = true;
  double least_cost_ = 1;
  double units_ = 1;                 ///< for each metre of plain ground
  Vector<GridCell> shortcuts_;       ///< the entries of links that beat walking
  std::uint64_t past_shortcut_ = 0;  ///< the least that remains from any of them
  Node end_ = no_node;
  float end_gap_ = 0;
  std::uint32_t stamp_ = 0;
  Vector<Record> records_;
  OpenList open_;
};

}  // namespace wits::detail

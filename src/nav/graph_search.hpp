#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "cell_trip.hpp"
#include "grid/open_list.hpp"
#include "route_estimate.hpp"

namespace wits::detail {

/// A* over the nodes of a map of cells: from cell to cell or from waypoint to waypoint, and over links.
class GraphSearch {
 public:
  /// Gets the memory for a search of so many nodes beforehand.
  void make_room(std::size_t nodes) {
    records_.reserve(nodes + page_size);
    is_page_cleared_.reserve(nodes / page_size + 1);
    open_.reset(0, 0);
  }
  /// `links` are in the order of their `from`. They and the terrain must last as long as the search.
  void begin(const Terrain& terrain, std::span<const LinkEdge> links, const CellTrip& trip);
  /// Returns whether the search has ended. Adds to `expansions`, up to `limit`.
  bool run(std::uint32_t& expansions, std::uint32_t limit);

  /// The goal, or else the nearest node reached.
  [[nodiscard]] Node end() const { return end_; }
  [[nodiscard]] double cost() const { return estimate_.in_metres(records_[end_].cost); }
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
  /// Records are cleared a page at a time as searches come to them, so that none pays for the whole map.
  struct RawMemory : Allocator<Record> {
    template <class>
    struct rebind {             // NOLINT(readability-identifier-naming)
      using other = RawMemory;  // NOLINT(readability-identifier-naming)
    };
    static void construct(Record* /*record*/) {}
  };
  static constexpr std::size_t page_size = 64;
  static constexpr std::uint32_t stamp_bits = (1U << 31U) - 1;
  static constexpr std::uint32_t by_link = 1U << 31U;

  Record& look_at(Node node, GridCell cell) {
    if (is_page_cleared_[node / page_size] == 0) [[unlikely]]
      clear_page(node / page_size);
    return records_[node].stamp >= stamp_ ? records_[node] : discover(node, cell);
  }
  void clear_page(std::size_t page);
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
  CellTrip trip_;
  GridCell goal_cell_;
  float ample_room_ = 0;   ///< metres at a node, beyond which more makes no difference
  double least_room_ = 0;  ///< the same, less rounding
  bool is_even_ = true;
  double least_cost_ = 1;
  RouteEstimate estimate_;
  Node end_ = no_node;
  float end_gap_ = 0;
  std::uint32_t stamp_ = 0;
  std::vector<Record, RawMemory> records_;
  Vector<std::uint8_t> is_page_cleared_;
  OpenList open_;
};

}  // namespace wits::detail

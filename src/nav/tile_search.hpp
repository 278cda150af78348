#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "grid/open_list.hpp"
#include "route_estimate.hpp"

namespace wits::detail {

/// A coarse A* across a large plain grid, which finds the corridor that a long route lies in. Its nodes are
/// the connected parts of square tiles. It works them out as it comes to them, so nothing is built
/// beforehand.
class TileSearch {
 public:
  /// All that is given must last as long as the search.
  void begin(const CellMap& map, const GridStorage& cells, std::span<const LinkEdge> links,
             const RouteEstimate& estimate, GridCell start, GridCell goal);
  [[nodiscard]] bool has_ended() const { return has_arrived_ || open_.empty(); }
  /// Expands one part, and returns the work since the last call, in expansions of a fine search.
  std::uint32_t expand_next();

  /// False at the end means that there is no route.
  [[nodiscard]] bool has_arrived() const { return has_arrived_; }
  /// After it has arrived: whether the cell's tile is on the way or beside it.
  [[nodiscard]] bool is_in_corridor(GridCell cell) const { return tiles_[tile_of(cell)].is_in_corridor; }

 private:
  static constexpr std::int32_t side = 64;  ///< cells

  /// One row of a tile, and the like rows after it. A run is a stretch of its open cells.
  struct Row {
    std::uint64_t open = 0;
    std::uint32_t first_run = 0;
    std::int32_t y = 0;  ///< in the tile

    [[nodiscard]] std::uint32_t run_at(unsigned x) const;
  };
  struct Tile {
    std::uint32_t first_row = 0;
    std::uint32_t end_row = 0;  ///< 0 until it has been read
    std::uint32_t first_part = 0;
    std::uint32_t end_part = 0;
    bool is_in_corridor = false;
  };
  struct Part {
    std::array<std::uint64_t, 4> edges{};  ///< its cells on the tile's edge in each straight direction
    std::uint64_t cost = UINT64_MAX;
    GridCell entry{};  ///< where the best way so far comes in
    std::uint32_t parent = 0;
    bool is_closed = false;
  };
  struct TileLink {
    std::size_t tile = 0;
    std::uint32_t link = 0;

    friend auto operator<=>(const TileLink&, const TileLink&) = default;
  };

  [[nodiscard]] std::size_t tile_of(GridCell cell) const {
    const std::int32_t index = cell.y / side * tiles_across_ + cell.x / side;
    return static_cast<std::size_t>(index);
  }
  const Tile& tile_at(GridCell cell);
  void read_rows(GridCell corner);
  void join(std::uint32_t run, std::uint32_t other);
  void number_parts(std::uint32_t first_run);
  void trace_edges(std::span<const Row> rows);
  std::uint32_t part_at(GridCell cell);
  void offer(std::uint32_t part, GridCell entry, std::uint64_t cost, std::uint32_t parent);
  void cross_edge(std::uint32_t part, unsigned direction);
  void take_links(std::uint32_t part);
  void mark_corridor(std::uint32_t last);

  const CellMap* map_ = nullptr;
  const GridStorage* cells_ = nullptr;
  std::span<const LinkEdge> links_;
  const RouteEstimate* estimate_ = nullptr;
  std::int32_t tiles_across_ = 0;
  std::uint32_t goal_part_ = 0;
  bool has_arrived_ = false;
  std::uint32_t work_ = 0;
  Vector<Tile> tiles_;
  Vector<Row> rows_;
  Vector<std::uint32_t>
      runs_;  ///< each one's part; while its tile is read, an earlier run that it is joined to
  Vector<Part> parts_;
  Vector<TileLink> tile_links_;  ///< in order
  OpenList open_;
};

}  // namespace wits::detail

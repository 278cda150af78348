#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "cell_table.hpp"
#include "cell_trip.hpp"
#include "grid/jump_scan.hpp"
#include "laid_grid.hpp"
#include "tile_search.hpp"

namespace wits::detail {

/// Jump point search on a plain grid, through its zones, links and tolls. On a large grid, a search that does
/// not end soon starts again, inside the corridor that a coarse search finds.
class JumpSearch {
 public:
  /// It needs a grid of one cost, and an agent that fits in a cell, takes diagonals and minds no exposure.
  static bool suits(const Terrain& terrain, const CellTrip& trip);

  // These are as in `GraphSearch`.
  void begin(const Terrain& terrain, std::span<const LinkEdge> links, const CellTrip& trip);
  bool run(std::uint32_t& expansions, std::uint32_t limit);
  [[nodiscard]] Node end() const { return terrain_->map.nodes_in(end_.cell).first; }
  [[nodiscard]] double cost() const { return estimate_.in_metres(end_.cost); }
  void write(Vector<RoutePoint>& points) const;

 private:
  enum class Stage : std::uint8_t {
    nearby,    ///< on a large grid, with no corridor yet
    coarse,    ///< for a corridor
    corridor,  ///< inside it
    whole,
    nearest,  ///< the goal cannot be reached, so every cell that a run passes over is a place to end
    ended,
  };

  /// Arrivals below 8 are directions.
  static constexpr std::uint32_t at_start = 8;
  static constexpr std::uint32_t by_first_link = 9;

  struct Stop {
    std::uint64_t cost = UINT64_MAX;
    std::uint32_t cell = 0;  ///< packed
    std::uint32_t parent = 0;
    float price = 0;  ///< of its ground, as a multiple of the cheapest; 0 until it is known
    std::uint32_t arrival : 31 = at_start;
    std::uint32_t is_closed : 1 = 0;
  };

  /// Where the route ends: at a stop, or on a run from it.
  struct End {
    GridCell cell{};
    std::uint32_t stop = 0;
    std::uint64_t cost = 0;
    float gap = math::infinity;  ///< the square of the metres from where it was wanted
  };

  template <bool is_laid, bool seeks_nearest>
  struct Scan;

  void start_stage(Stage stage);
  void expand_next();
  void arrive(std::uint32_t stop);
  template <bool is_laid, bool seeks_nearest>
  void jump_from(std::uint32_t stop, unsigned moves);
  unsigned step_from(std::uint32_t stop);
  void take_links(std::uint32_t stop);
  void offer(std::uint32_t stop, std::uint64_t cost, std::uint32_t parent, std::uint32_t arrival);
  void consider_end(GridCell cell, std::uint32_t stop);
  std::uint32_t priced_stop_at(GridCell cell);
  [[nodiscard]] bool is_in_reach(GridCell cell) const {
    return stage_ != Stage::corridor || tiles_.is_in_corridor(cell);
  }
  [[nodiscard]] std::uint64_t cost_between(GridCell from, GridCell to, float price) const;
  [[nodiscard]] Vec3 place_of(GridCell cell) const { return terrain_->frame.point_in(cell, 0.5, level_); }

  const Terrain* terrain_ = nullptr;
  std::span<const LinkEdge> links_;
  CellTrip trip_;
  float level_ = 0;
  double least_cost_ = 1;
  GridCell start_;
  GridCell goal_;
  GridCell wanted_;
  const GridStorage* cells_ = nullptr;
  const LaidGrid* laid_ = nullptr;  ///< null if there is nothing to lay
  Stage stage_ = Stage::ended;
  std::uint32_t done_ = 0;  ///< expansions' worth of work in all
  std::uint32_t owed_ = 0;  ///< how much of that has yet to be counted against a limit
  End end_;
  RouteEstimate estimate_;
  CellTable<Stop> stops_;
  OpenList open_;
  Vector<GridJump> scan_room_;
  std::array<Owned<LaidGrid>, LaidGrid::radius_classes> laid_grids_;
  TileSearch tiles_;
};

}  // namespace wits::detail

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <wits/grid/detail/label.hpp>
#include <wits/grid/search.hpp>

#include "corners.hpp"
#include "jump_scan.hpp"
#include "moves.hpp"
#include "open_list.hpp"

namespace wits::detail {

/// One way to a jump point. A cheaper way found later is a new visit.
struct GridVisit {
  std::uint64_t price = 0;
  std::uint32_t cell = 0;    ///< packed
  std::uint32_t parent = 0;  ///< the visit before; visit 0 is the start
  std::uint32_t node = 0;    ///< 4 times its label's number, plus the straight direction that it arrives in
};

/// A search's working memory, and the question that it is part-way through.
struct GridWork {
  /// Each search counts its prices from a base lower than the last by `ceiling`, the most that a path can
  /// cost. Old labels then lose to any new one, and need no clearing until the bases run out.
  void renew_labels(std::size_t count, std::uint64_t ceiling) {
    if (base < ceiling) {
      std::fill(labels.begin(), labels.end(), GridLabel{});
      base = GridLabel{}.price();
    }
    if (labels.size() < count) labels.resize(count);
    base -= ceiling;
  }

  void prepare_jumps(const GridStorage& storage, std::size_t node_count) {
    constexpr std::size_t usual_visits = 4096;
    renew_labels(node_count, storage.costs.size() * uniform_prices.diagonal);
    scan_room.resize(scan_capacity(storage));
    goal_links.reserve(scan_capacity(storage));
    visits.reserve(usual_visits);
    visits.clear();
  }

  WITS_INLINE void visit(const GridVisit& way, std::uint64_t estimate_left) {
    open.push(way.price - base + estimate_left, static_cast<std::uint32_t>(visits.size()));
    visits.push_back(way);
  }

  /// Appends the corners from a visit back to the start. Returns true.
  bool trace_visits(std::uint32_t last) {
    for (; last != 0; last = visits[last].parent) corners.push_back(unpack_cell(visits[last].cell));
    corners.push_back(request.from);
    return true;
  }

  bool is_live = false;
  GridRequest request;
  GridMethod method = GridMethod::astar;
  std::uint64_t grid_hash = 0;
  std::uint32_t expansions = 0;
  GridCell goal;  ///< always reachable: for a partial path, the cell that stands in
  PathReason reason = PathReason::none;

  MovePrices estimate;
  CostScale scale;
  std::uint64_t base = 0;
  Vector<GridLabel> labels;
  Vector<GridVisit> visits;
  Vector<GridCell> corners;  ///< of the finished path, goal first; each leg takes its diagonal moves first
  OpenList open;

  Vector<GridJump> scan_room;
  Vector<GridCell> goal_links;
  LandmarkPrices goal_landmarks;
};

void begin_astar(const Grid& grid, GridWork& work);
void begin_jps(const Grid& grid, GridWork& work);
void begin_indexed(const Grid& grid, GridWork& work);

/// These expand until `work.expansions` is `limit`. They return whether they have set the corners.
bool run_astar(const Grid& grid, GridWork& work, std::uint32_t limit);
bool run_jps(const Grid& grid, GridWork& work, std::uint32_t limit);
bool run_indexed(const Grid& grid, GridWork& work, std::uint32_t limit);

}  // namespace wits::detail

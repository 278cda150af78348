// A* from tile to tile on a map with fences, which the searches of `grid` cannot see.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <queue>
#include <utility>
#include <wits/adapters/tiled.hpp>
#include <wits/grid/search.hpp>

namespace wits {
namespace {

constexpr double diagonal_length = 1.4142135623730951;

class FencedSearch {
 public:
  FencedSearch(const TiledFences& fences, GridCell goal, const GridPathOptions& options)
      : fences_(fences), goal_(goal), options_(options), labels_(fences.sides.size()) {
    for (std::size_t index = 0; index < labels_.size(); ++index)
      cheapest_ = math::smaller<double>(cheapest_, fences.ground.cost(cell_at(index)));
  }

  /// Gives the goal, or else the nearest cell to it that can be reached.
  GridCell run(GridCell start, std::uint32_t& expansions) {
    GridCell nearest = start;
    reach(start, start, 0);
    while (!open_.empty() && nearest != goal_) {
      const GridCell cell = cell_at(open_.top().second);
      open_.pop();
      if (std::exchange(label(cell).is_closed, true)) continue;
      ++expansions;
      if (gap_to_goal(cell) < gap_to_goal(nearest)) nearest = cell;
      expand(cell);
    }
    return nearest;
  }

  void trace_back(GridCell end, GridPath& path) {
    path.cost = label(end).cost;
    path.cells.push_back(end);
    GridCell heading{};
    for (GridCell cell = end, before = label(cell).before; before != cell; before = label(cell).before) {
      const GridCell step{cell.x - before.x, cell.y - before.y};
      path.length += step.x != 0 && step.y != 0 ? diagonal_length : 1;
      if (options_.corners_only && step == heading) path.cells.pop_back();
      path.cells.push_back(before);
      heading = step;
      cell = before;
    }
    std::reverse(path.cells.begin(), path.cells.end());
  }

 private:
  struct Label {
    double cost = math::infinity;
    GridCell before{};
    bool is_closed = false;
  };
  using Entry = std::pair<double, std::size_t>;

  [[nodiscard]] std::size_t index_of(GridCell cell) const {
    return static_cast<std::size_t>(std::int64_t{cell.y} * fences_.ground.width() + cell.x);
  }
  [[nodiscard]] GridCell cell_at(std::size_t index) const {
    const auto width = static_cast<std::size_t>(fences_.ground.width());
    return {static_cast<std::int32_t>(index % width), static_cast<std::int32_t>(index / width)};
  }
  Label& label(GridCell cell) { return labels_[index_of(cell)]; }

  [[nodiscard]] std::array<double, 2> offset_to_goal(GridCell cell) const {
    return {std::abs(static_cast<double>(goal_.x) - cell.x), std::abs(static_cast<double>(goal_.y) - cell.y)};
  }
  [[nodiscard]] double gap_to_goal(GridCell cell) const {
    const auto [x, y] = offset_to_goal(cell);
    return x * x + y * y;
  }

  void reach(GridCell cell, GridCell before, double cost) {
    if (label(cell).is_closed || cost >= label(cell).cost) return;
    label(cell) = {cost, before};
    const auto [x, y] = offset_to_goal(cell);
    const double left = math::larger(x, y) + (diagonal_length - 1) * math::smaller(x, y);
    open_.emplace(cost + left * cheapest_, index_of(cell));
  }

  void expand(GridCell cell) {
    for (const std::int32_t down : {-1, 0, 1}) {
      for (const std::int32_t right : {-1, 0, 1}) {
        const GridCell next{cell.x + right, cell.y + down};
        const bool is_diagonal = right != 0 && down != 0;
        if ((options_.diagonal || !is_diagonal) && fences_.allows(cell, next))
          reach(next, cell,
                label(cell).cost + fences_.ground.cost(next) * (is_diagonal ? diagonal_length : 1));
      }
    }
  }

  const TiledFences& fences_;
  GridCell goal_;
  const GridPathOptions& options_;
  double cheapest_ = math::infinity;
  Vector<Label> labels_;
  std::priority_queue<Entry, Vector<Entry>, std::greater<>> open_;
};

}  // namespace

GridPath find_path(const TiledMap& map, GridCell from, GridCell to, const GridPathOptions& options) {
  const Grid& ground = map.fences.ground;
  if (map.fences.empty()) return find_path(map.grid, from, to, options);
  if (!ground.is_walkable(from) || (!options.partial && !ground.are_connected(from, to)))
    return find_path(ground, from, to, options);
  FencedSearch search(map.fences, to, options);
  GridPath path;
  const GridCell end = search.run(from, path.expansions);
  if (end != to) {
    path.reason = !ground.contains(to)     ? PathReason::goal_outside
                  : ground.is_walkable(to) ? PathReason::disconnected
                                           : PathReason::goal_blocked;
    if (!options.partial) return path;
  }
  path.status = end == to ? PathStatus::found : PathStatus::partial;
  search.trace_back(end, path);
  return path;
}

}  // namespace wits

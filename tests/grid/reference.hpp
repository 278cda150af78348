#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <queue>
#include <string>
#include <support/test.hpp>
#include <tuple>
#include <vector>
#include <wits/core/random.hpp>
#include <wits/grid.hpp>

template <>
struct Catch::StringMaker<wits::GridCell> {
  static std::string convert(wits::GridCell cell) { return wits::to_json(cell); }
};

/// Random grids, and slow plain answers to check the quick ones by.
namespace wits::test {

using Cells = Vector<GridCell>;

inline constexpr std::array all_methods{GridMethod::astar, GridMethod::jps, GridMethod::indexed};
inline constexpr double no_way = std::numeric_limits<double>::infinity();

inline int below(Random& random, int count) {
  return static_cast<int>(random.below(static_cast<std::uint32_t>(count)));
}

inline GridCell any_cell(Random& random, const Grid& grid) {
  return {below(random, grid.width()), below(random, grid.height())};
}

inline Cells all_cells(const Grid& grid) {
  Cells cells;
  for (int y = 0; y < grid.height(); ++y) {
    for (int x = 0; x < grid.width(); ++x) cells.push_back({x, y});
  }
  return cells;
}

inline std::size_t index_of(const Grid& grid, GridCell cell) {
  const int index = cell.y * grid.width() + cell.x;
  return static_cast<std::size_t>(index);
}

/// Scattered blocks, from nearly none to many, of single cells or of rectangles.
inline Grid random_grid(Random& random, int width, int height, const GridPlacement& placement = {}) {
  Grid grid = Grid::create(width, height, placement).value();
  const int largest = random.below(2) == 0 ? 1 : 7;
  for (int left = below(random, 2 + width * height * 2 / 5); left > 0;) {
    const GridCell corner = any_cell(random, grid);
    const GridCell size{1 + below(random, largest), 1 + below(random, largest)};
    for (int at = 0; at < size.x * size.y; ++at, --left)
      grid.set_walkable({(corner.x + at % size.x) % width, (corner.y + at / size.x) % height}, false).value();
  }
  return grid;
}

inline void scatter_costs(Random& random, Grid& grid, double low, double high) {
  for (const GridCell cell : all_cells(grid)) {
    const double cost = math::exp(random.between(math::log(low), math::log(high)));
    if (random.below(3) != 0) grid.set_cost(cell, static_cast<float>(cost)).value();
  }
}

/// Infinite unless the move is allowed.
inline double move_cost(const Grid& grid, GridCell from, GridCell to, bool diagonal) {
  const int dx = std::abs(to.x - from.x);
  const int dy = std::abs(to.y - from.y);
  if (std::max(dx, dy) != 1 || (dx == dy && !diagonal)) return no_way;
  if (!grid.is_walkable(from) || !grid.is_walkable({from.x, to.y}) || !grid.is_walkable({to.x, from.y}))
    return no_way;
  return grid.cost(to) * std::sqrt(dx + dy);
}

inline double walk_cost(const Grid& grid, const Cells& cells, bool diagonal = true) {
  double cost = 0;
  for (std::size_t at = 1; at < cells.size(); ++at)
    cost += move_cost(grid, cells[at - 1], cells[at], diagonal);
  return cost;
}

/// The cost from `source` to each cell, or with `inwards` from each cell to `source`.
inline std::vector<double> dijkstra(const Grid& grid, GridCell source, bool diagonal, bool inwards = false) {
  std::vector<double> costs(index_of(grid, {0, grid.height()}), no_way);
  std::priority_queue<std::tuple<double, int, int>> open;
  if (grid.is_walkable(source)) open.emplace(0, source.x, source.y);
  while (!open.empty()) {
    const auto [negated, x, y] = open.top();
    open.pop();
    if (costs[index_of(grid, {x, y})] != no_way) continue;
    costs[index_of(grid, {x, y})] = -negated;
    for (int around = 0; around < 9; ++around) {
      const GridCell next{x + around % 3 - 1, y + around / 3 - 1};
      const double step =
          inwards ? move_cost(grid, next, {x, y}, diagonal) : move_cost(grid, {x, y}, next, diagonal);
      if (step != no_way && costs[index_of(grid, next)] == no_way)
        open.emplace(negated - step, next.x, next.y);
    }
  }
  return costs;
}

inline bool is_close(double a, double b) { return a == b || std::abs(a - b) <= 1e-5 + 1e-9 * std::min(a, b); }

}  // namespace wits::test

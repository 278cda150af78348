#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <queue>
#include <string>
#include <utility>
#include <vector>
#include <wits/nav.hpp>

namespace wits::bench {

/// Its cost zones are "mud", at three times the price.
inline NavProfile wader() { return {.costs = {{"mud", 3}}}; }

inline Vec3 open_cell(const Grid& grid, Random& random) {
  for (;;) {
    const auto x = static_cast<std::int32_t>(random.below(static_cast<std::uint32_t>(grid.width())));
    const GridCell cell{x,
                        static_cast<std::int32_t>(random.below(static_cast<std::uint32_t>(grid.height())))};
    if (grid.is_walkable(cell)) return grid.center_of(cell);
  }
}

/// Crates and barrels of 0.5 to 3 m, patches of mud of 2 to 8 m in radius, and jumps of up to 30 m.
inline NavOverlay clutter(const Grid& grid, Random& random, int obstacles, int patches, int links) {
  NavOverlay overlay;
  const auto between = [&](double low, double high) { return static_cast<float>(random.between(low, high)); };
  for (int number = 0; number < obstacles + patches; ++number) {
    Zone zone{"zone " + std::to_string(number), ZoneKind::obstacle, open_cell(grid, random)};
    if (number >= obstacles) {
      zone.kind = ZoneKind::cost;
      zone.label = "mud";
      zone.radius = between(2, 8);
    } else if (number % 2 == 0) {
      zone.radius = between(0.25, 1.5);
    } else {
      zone.half_size.x = between(0.25, 1.5);
      zone.half_size.y = between(0.25, 1.5);
      zone.yaw = between(0, 3);
    }
    overlay.zones.set(zone).value();
  }
  for (int number = 0; number < links;) {
    const Vec3 from = open_cell(grid, random);
    const Vec3 to = open_cell(grid, random);
    if (distance(from, to) > 30 || from == to) continue;
    overlay.links.set({"link " + std::to_string(number++), LinkKind::jump, from, to}).value();
  }
  return overlay;
}

/// Dijkstra's search from cell to cell, which knows the map only by its public tests.
class CheapestRoutes {
 public:
  CheapestRoutes(const NavMap& map, const Grid& grid) : grid_(grid), moves_(index_of({0, grid.height()})) {
    const float radius = wader().radius;
    for (std::int32_t y = 0; y < grid.height(); ++y) {
      for (std::int32_t x = 0; x < grid.width(); ++x) {
        if (map.is_walkable(grid.center_of({x, y}), radius)) add_steps_to(map, {x, y});
      }
    }
    for (const NavLink& link : map.links().all()) {
      if (link.locked || !map.is_walkable(link.from, radius) || !map.is_walkable(link.to, radius)) continue;
      for (const auto& [from, to] : {std::pair(link.from, link.to), std::pair(link.to, link.from)})
        moves_[index_of(grid.cell_at(from))].emplace_back(distance(from, to), index_of(grid.cell_at(to)));
    }
  }

  /// Infinite if there is no route.
  [[nodiscard]] double cost(Vec3 from, Vec3 to) const {
    std::vector<bool> is_closed(moves_.size());
    std::priority_queue<Move, std::vector<Move>, std::greater<>> open;
    for (open.emplace(0, index_of(grid_.cell_at(from))); !open.empty();) {
      const auto [so_far, cell] = open.top();
      open.pop();
      if (cell == index_of(grid_.cell_at(to))) return so_far;
      if (is_closed[cell]) continue;
      is_closed[cell] = true;
      for (const auto& [more, next] : moves_[cell]) {
        if (!is_closed[next]) open.emplace(so_far + more, next);
      }
    }
    return math::infinity;
  }

 private:
  using Move = std::pair<double, std::size_t>;

  [[nodiscard]] std::size_t index_of(GridCell cell) const {
    const std::int32_t index = cell.y * grid_.width() + cell.x;
    return static_cast<std::size_t>(index);
  }

  void add_steps_to(const NavMap& map, GridCell cell) {
    const Vec3 place = grid_.center_of(cell);
    double price = 1;
    for (const Zone& zone : map.zones().all()) {
      if (zone.kind == ZoneKind::cost && distance(zone.center, place) <= zone.radius)
        price = wader().cost_of(zone.label);
    }
    for (int around = 0; around < 9; ++around) {
      const GridCell from{cell.x + around % 3 - 1, cell.y + around / 3 - 1};
      const bool is_open = grid_.is_walkable(from) && grid_.is_walkable({from.x, cell.y}) &&
                           grid_.is_walkable({cell.x, from.y});
      if (from != cell && is_open && map.is_clear(grid_.center_of(from), place, wader().radius))
        moves_[index_of(from)].emplace_back(price * distance(grid_.center_of(from), place), index_of(cell));
    }
  }

  const Grid& grid_;
  std::vector<std::vector<Move>> moves_;
};

}  // namespace wits::bench

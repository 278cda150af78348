// A grid has no walls between its cells, so these are the ways to honour a fence with one.
#include "fences.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

namespace wits {
namespace detail::tiled {
namespace {

/// Round a cell, with the straight neighbours at the even places.
constexpr std::array<GridCell, 8> ring{
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

GridCell round_cell(GridCell cell, std::size_t place) {
  return {cell.x + ring[place % ring.size()].x, cell.y + ring[place % ring.size()].y};
}

std::size_t index_in(const Grid& grid, GridCell cell) {
  return static_cast<std::size_t>(std::int64_t{cell.y} * grid.width() + cell.x);
}

Vector<float> costs_of(const Grid& grid) {
  Vector<float> costs;
  for (std::int32_t y = 0; y < grid.height(); ++y) {
    for (std::int32_t x = 0; x < grid.width(); ++x)
      costs.push_back(grid.is_walkable({x, y}) ? grid.cost({x, y}) : 0);
  }
  return costs;
}

/// Chooses, for each fence, the side that the map can best do without.
class FenceLayer {
 public:
  explicit FenceLayer(const TiledMap& map)
      : fences_(map.fences), costs_(costs_of(map.grid)), has_spawn_(costs_.size()) {
    for (const TiledObject& spawn : map.spawns) {
      const GridCell cell = map.grid.cell_at(spawn.position);
      if (map.grid.contains(cell)) has_spawn_[index_in(map.grid, cell)] = true;
    }
  }

  /// Fences with room on one side go first, since the cells that they take may settle the others.
  std::span<const float> lay() {
    for (const bool may_cut : {false, true}) {
      for (std::int32_t y = 0; y < fences_.ground.height(); ++y) {
        for (std::int32_t x = 0; x < fences_.ground.width(); ++x) {
          const std::uint8_t sides = fences_.sides[index_in(fences_.ground, {x, y})];
          if ((sides & TiledFences::left) != 0) settle({x - 1, y}, {x, y}, may_cut);
          if ((sides & TiledFences::top) != 0) settle({x, y - 1}, {x, y}, may_cut);
        }
      }
    }
    return costs_;
  }

 private:
  [[nodiscard]] bool is_open(GridCell cell) const {
    return fences_.ground.contains(cell) && costs_[index_in(fences_.ground, cell)] > 0;
  }
  [[nodiscard]] bool joins(GridCell a, GridCell b) const {
    return is_open(a) && is_open(b) && fences_.allows(a, b);
  }

  /// Whether its neighbours would lose the short way to each other without it.
  [[nodiscard]] bool is_passage(GridCell cell) const {
    int groups = 0;
    for (std::size_t place = 0; place < ring.size(); place += 2) {
      const GridCell side = round_cell(cell, place);
      const GridCell corner = round_cell(cell, place + 1);
      const GridCell next = round_cell(cell, place + 2);
      if (joins(cell, side) && !(joins(cell, next) && joins(side, corner) && joins(corner, next))) ++groups;
    }
    return groups > 1;
  }

  /// The lower, the better it can be spared.
  [[nodiscard]] auto worth(GridCell cell) const {
    int closed_sides = 0;
    for (std::size_t place = 0; place < ring.size(); place += 2)
      closed_sides += fences_.allows(cell, round_cell(cell, place)) ? 0 : 1;
    return std::tuple<bool, bool, int>(is_passage(cell), has_spawn_[index_in(fences_.ground, cell)],
                                       closed_sides);
  }

  void settle(GridCell before, GridCell after, bool may_cut) {
    if (!is_open(before) || !is_open(after)) return;
    const GridCell spared = worth(before) < worth(after) ? before : after;
    if (may_cut || !is_passage(spared)) costs_[index_in(fences_.ground, spared)] = 0;
  }

  const TiledFences& fences_;
  Vector<float> costs_;
  Vector<bool> has_spawn_;
};

}  // namespace

void lay_fences(TiledMap& map, Vector<std::uint8_t> sides) {
  const Grid& grid = map.grid;
  bool has_any = false;
  for (std::size_t index = 0; index < sides.size(); ++index) {
    const auto width = static_cast<std::size_t>(grid.width());
    const GridCell cell{static_cast<std::int32_t>(index % width), static_cast<std::int32_t>(index / width)};
    const unsigned parted = (grid.is_walkable({cell.x - 1, cell.y}) ? TiledFences::left : 0U) |
                            (grid.is_walkable({cell.x, cell.y - 1}) ? TiledFences::top : 0U);
    sides[index] &= static_cast<std::uint8_t>(grid.is_walkable(cell) ? parted : 0);
    has_any |= sides[index] != 0;
  }
  if (!has_any) return;
  map.fences = {grid, std::move(sides)};
  map.grid = Grid::from_costs(grid.width(), grid.height(), FenceLayer(map).lay(), grid.placement()).value();
}

std::optional<Grid> fine_grid(const TiledFences& fences) {
  // A lane between two fences is then five sixths of a tile wide, which lets the default body through a
  // metre.
  constexpr std::int32_t parts = 6;
  constexpr std::int64_t most_cells = 1 << 24;
  const Grid& ground = fences.ground;
  const std::int64_t width = std::int64_t{ground.width()} * parts;
  const std::int64_t height = std::int64_t{ground.height()} * parts;
  if (fences.empty() || width * height > most_cells) return std::nullopt;
  Vector<float> costs;
  costs.reserve(static_cast<std::size_t>(width * height));
  for (std::int32_t y = 0; y < height; ++y) {
    for (std::int32_t x = 0; x < width; ++x) {
      const GridCell cell{x / parts, y / parts};
      const unsigned edges =
          (x % parts == 0 ? TiledFences::left : 0U) | (y % parts == 0 ? TiledFences::top : 0U);
      const bool is_open = ground.is_walkable(cell) && (fences.sides[index_in(ground, cell)] & edges) == 0;
      costs.push_back(is_open ? ground.cost(cell) : 0);
    }
  }
  Result<Grid> fine =
      Grid::from_costs(width, height, costs, {ground.cell_size() / parts, ground.placement().origin});
  return fine ? std::optional(std::move(*fine)) : std::nullopt;
}

}  // namespace detail::tiled

bool TiledFences::allows(GridCell from, GridCell to) const {
  if (!ground.is_walkable(from) || !ground.is_walkable(to)) return false;
  if (std::abs(to.x - from.x) > 1 || std::abs(to.y - from.y) > 1) return false;
  if (from.x != to.x && from.y != to.y) {
    return allows(from, {to.x, from.y}) && allows({to.x, from.y}, to) && allows(from, {from.x, to.y}) &&
           allows({from.x, to.y}, to);
  }
  const GridCell after{math::larger(from.x, to.x), math::larger(from.y, to.y)};
  return from == to || (sides[detail::tiled::index_in(ground, after)] & (from.x != to.x ? left : top)) == 0;
}

}  // namespace wits

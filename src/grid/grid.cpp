#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <wits/core/serialize.hpp>
#include <wits/grid/grid.hpp>

#include "moves.hpp"
#include "plane.hpp"

namespace wits {
namespace {

using detail::concat;

constexpr Limits cost_limits = Limits::between(0.001, Grid::max_cost);
constexpr double total_cost_unit = 1024;

/// The grid's hash is the sum of these, so an edit changes one term.
std::uint64_t cell_hash(std::uint32_t slot, float cost) {
  std::uint64_t bits = std::uint64_t{slot} << 32U | std::bit_cast<std::uint32_t>(cost);
  bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31U;
}

std::uint64_t share_of_total(float cost) { return static_cast<std::uint64_t>(cost * total_cost_unit) + 1; }

void update_moves(detail::GridStorage& storage, GridCell cell) {
  detail::set_moves(storage, cell, false, [&](std::uint32_t slot) { return storage.costs[slot] > 0; });
}

std::int32_t whole_cells(double coordinate) {
  if (math::is_nan(coordinate)) return INT32_MIN;
  return static_cast<std::int32_t>(std::floor(math::clamp<double>(coordinate, INT32_MIN, INT32_MAX)));
}

}  // namespace

detail::CostScale::CostScale(const Grid& grid) {
  const GridStorage& storage = detail::Internals::storage(grid);
  const auto total_bits = static_cast<unsigned>(std::bit_width(storage.total_cost));
  const unsigned finer_bits = math::smaller(20U, 57 - total_bits);
  const double unit = total_cost_unit * static_cast<double>(1U << finer_bits);
  factors_ = {unit, unit * root_two};
  ceiling = (storage.total_cost + 1) << (finer_bits + 1);
  const std::uint64_t mean = (storage.total_cost << finer_bits) / math::larger(storage.walkable_count, 1U);
  bucket_shift = static_cast<unsigned>(std::bit_width(mean >> 8U));
}

Result<void> Grid::check_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) {
    return Error(ErrorCode::invalid_value, SourcePlace{},
                 concat("a grid needs at least one cell, but this is ", width, " by ", height));
  }
  if (width > max_side || height > max_side || width * height > max_cells) {
    return Error(ErrorCode::limit_exceeded, SourcePlace{},
                 concat("a grid of ", width, " by ", height, " is too large; the limits are ", max_side,
                        " a side and ", max_cells, " cells"));
  }
  return {};
}

Result<Grid> Grid::create(std::int64_t width, std::int64_t height, const GridPlacement& placement) {
  WITS_TRY(check_size(width, height));
  return from_costs(width, height, Vector<float>(static_cast<std::size_t>(width * height), 1), placement);
}

Result<Grid> Grid::from_costs(std::int64_t width, std::int64_t height, std::span<const float> costs,
                              const GridPlacement& placement) {
  WITS_TRY(check_size(width, height));
  if (costs.size() != static_cast<std::size_t>(width * height)) {
    return Error(
        ErrorCode::invalid_value, "costs",
        concat("has ", costs.size(), " values, but ", width, " by ", height, " needs ", width * height));
  }
  Grid grid;
  detail::GridStorage& storage = grid.storage_;
  storage.width = static_cast<std::int32_t>(width);
  storage.height = static_cast<std::int32_t>(height);
  storage.stride = static_cast<std::uint32_t>(width + 2);
  WITS_TRY(grid.set_placement(placement));
  storage.costs.assign(static_cast<std::size_t>((width + 2) * (height + 2)), -1);
  storage.moves.resize(storage.costs.size());
  storage.jumps.reset(storage.width, storage.height);
  std::size_t index = 0;
  for (std::int32_t y = 0; y < height; ++y) {
    for (std::int32_t x = 0; x < width; ++x, ++index) {
      const float cost = costs[index];
      if (cost == 0 || cost == math::infinity) continue;
      if (!(cost >= min_cost && cost <= max_cost))
        return validate(concat("costs[", index, ']'), cost, cost_limits).error();
      storage.costs[storage.slot({x, y})] = cost;
    }
  }
  for (std::int32_t y = 0; y < height; ++y) {
    for (std::int32_t x = 0; x < width; ++x) update_moves(storage, {x, y});
  }
  storage.regions.build(storage.costs, storage.stride);
  grid.count_all();
  grid.changes_ = 0;
  return grid;
}

Result<Grid> Grid::from_rows(std::span<const std::string_view> rows, const GridPlacement& placement) {
  const auto width = static_cast<std::int64_t>(rows.empty() ? 0 : rows.front().size());
  const auto height = static_cast<std::int64_t>(rows.size());
  WITS_TRY(check_size(width, height));
  Vector<float> costs;
  for (std::size_t y = 0; y < rows.size(); ++y) {
    for (std::size_t x = 0; x < rows[y].size(); ++x) {
      const char letter = rows[y][x];
      const bool is_digit = letter >= '1' && letter <= '9';
      costs.push_back(is_digit ? static_cast<float>(letter - '0')
                               : detail::moving_ai_cost(letter == '#' || letter == '~' ? '@' : letter));
      if (costs.back() >= 0) continue;
      return Error(ErrorCode::syntax, concat("rows[", y, "][", x, ']'),
                   concat("unknown cell ", detail::quote(rows[y].substr(x, 1)),
                          "; use . for floor, # for a wall, or a cost from 1 to 9"));
    }
    if (rows[y].size() != rows.front().size()) {
      return Error(ErrorCode::invalid_value, concat("rows[", y, ']'),
                   concat("has ", rows[y].size(), " cells, but the first row has ", width));
    }
  }
  Result<Grid> grid = from_costs(width, height, costs, placement);
  WITS_TRY(grid);
  for (std::size_t y = 0; y < rows.size(); ++y) {
    for (std::size_t x = rows[y].find('~'); x != std::string_view::npos; x = rows[y].find('~', x + 1))
      WITS_TRY(grid->set_see_through({static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)}, true));
  }
  grid->changes_ = 0;
  return grid;
}

Result<void> Grid::check_inside(GridCell cell) const {
  if (contains(cell)) return {};
  return Error(ErrorCode::invalid_value, "cell",
               concat('(', cell.x, ", ", cell.y, ") is outside the ", width(), " by ", height(), " grid"));
}

Result<void> Grid::set_walkable(GridCell cell, bool walkable) {
  WITS_TRY(check_inside(cell));
  const float cost = std::abs(storage_.costs[storage_.slot(cell)]);
  write(cell, walkable ? cost : -cost);
  return {};
}

Result<void> Grid::set_cost(GridCell cell, float cost) {
  WITS_TRY(check_inside(cell));
  WITS_TRY(validate("cost", cost, cost_limits));
  write(cell, is_walkable(cell) ? cost : -cost);
  return {};
}

Result<void> Grid::set_see_through(GridCell cell, bool see_through) {
  WITS_TRY(check_inside(cell));
  if (is_see_through(cell) == see_through) return {};
  const std::uint32_t slot = storage_.slot(cell);
  storage_.see_through.resize(storage_.costs.size());
  storage_.see_through[slot] = see_through ? 1 : 0;
  marks_hash_ ^= cell_hash(slot, 0);
  ++changes_;
  return {};
}

Result<void> Grid::set_placement(const GridPlacement& placement) {
  WITS_TRY(validate(placement));
  const double size = placement.cell_size;
  const auto reach = [&](double origin, double cells) {
    return math::larger(std::abs(origin), std::abs(origin + cells * size));
  };
  const double farthest =
      math::larger(reach(placement.origin.x, width()), reach(placement.origin.z, height()));
  if (farthest > world_extent) {
    return Error(ErrorCode::invalid_value, "cell_size",
                 concat("the grid would reach ", farthest, " m out, past the edge of the world"));
  }
  // Within this, every cell is at least two floats wide.
  if (farthest > size * (1U << 22U)) {
    return Error(ErrorCode::invalid_value, "origin",
                 concat("is too far out for floats to tell cells of ", placement.cell_size, " m apart"));
  }
  placement_ = {placement.cell_size, placement.origin + Vec3{}};  // The sum turns -0 into 0.
  const std::uint64_t hash = hash_of(placement_) + hash_of(GridCell{width(), height()});
  if (hash != frame_hash_) ++changes_;
  frame_hash_ = hash;
  return {};
}

void Grid::write(GridCell cell, float stored_cost) {
  const std::uint32_t slot = storage_.slot(cell);
  const float before = storage_.costs[slot];
  if (before == stored_cost) return;
  ++changes_;
  count_out(slot);
  storage_.costs[slot] = stored_cost;
  count_in(slot);
  if (storage_.cheapest_count == 0) count_all();
  if ((before > 0) == (stored_cost > 0)) return;

  storage_.index = nullptr;
  update_moves(storage_, cell);
  for (unsigned direction = 0; direction < 8; ++direction) {
    if (const GridCell next = detail::stepped(cell, direction); contains(next)) update_moves(storage_, next);
  }
  if (stored_cost > 0) {
    storage_.regions.open(slot);
  } else {
    storage_.regions.block(slot);
  }
}

void Grid::count_in(std::uint32_t slot) {
  const float cost = storage_.costs[slot];
  if (cost < 0) return;
  if (storage_.walkable_count++ == 0 || cost < storage_.cheapest) {
    storage_.cheapest = cost;
    storage_.cheapest_count = 0;
  }
  if (cost == storage_.cheapest) ++storage_.cheapest_count;
  storage_.total_cost += share_of_total(cost);
  cells_hash_ += cell_hash(slot, cost);
}

void Grid::count_out(std::uint32_t slot) {
  const float cost = storage_.costs[slot];
  if (cost < 0) return;
  --storage_.walkable_count;
  if (cost == storage_.cheapest) --storage_.cheapest_count;
  storage_.total_cost -= share_of_total(cost);
  cells_hash_ -= cell_hash(slot, cost);
}

void Grid::count_all() {
  storage_.walkable_count = 0;
  storage_.total_cost = 0;
  cells_hash_ = 0;
  for (std::uint32_t slot = 0; slot < storage_.costs.size(); ++slot) count_in(slot);
}

GridCell Grid::cell_at(Vec3 position) const {
  const detail::GridPoint point = detail::to_plane(*this, position);
  return {whole_cells(point.x), whole_cells(point.y)};
}

Vec3 Grid::center_of(GridCell cell) const {
  return detail::to_world(*this, detail::to_plane(*this, cell), placement_.origin.y);
}

}  // namespace wits

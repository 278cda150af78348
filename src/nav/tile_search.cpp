#include "tile_search.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <utility>

namespace wits::detail {
namespace {

constexpr std::uint64_t run_starts(std::uint64_t cells) { return cells & ~(cells << 1U); }
/// Bits 0 to `last`.
constexpr std::uint64_t bits_up_to(std::int32_t last) {
  return UINT64_MAX >> static_cast<unsigned>(63 - last);
}

/// The set bit that is nearest to a place from 0 to 63. There must be one.
std::int32_t nearest_bit(std::uint64_t bits, std::int32_t place) {
  const std::uint64_t below = bits & bits_up_to(place);
  const std::int32_t lower = 63 - std::countl_zero(below);
  const std::int32_t higher = std::countr_zero(bits & ~below);
  return below == bits || (below != 0 && place - lower <= higher - place) ? lower : higher;
}

}  // namespace

std::uint32_t TileSearch::Row::run_at(unsigned x) const {
  const int runs = std::popcount(run_starts(open) & bits_up_to(static_cast<std::int32_t>(x)));
  return first_run + static_cast<std::uint32_t>(runs) - 1;
}

void TileSearch::begin(const CellMap& map, const GridStorage& cells, std::span<const LinkEdge> links,
                       const RouteEstimate& estimate, GridCell start, GridCell goal) {
  map_ = &map;
  cells_ = &cells;
  links_ = links;
  estimate_ = &estimate;
  tiles_across_ = (cells.width + side - 1) / side;
  tiles_.assign(tile_of({cells.width - 1, cells.height - 1}) + 1, {});
  rows_.clear();
  runs_.clear();
  parts_.clear();
  tile_links_.clear();
  for (std::uint32_t link = 0; link < links.size(); ++link)
    tile_links_.push_back({tile_of(map.cell_of(links[link].from)), link});
  std::sort(tile_links_.begin(), tile_links_.end());
  work_ = static_cast<std::uint32_t>(links.size());
  has_arrived_ = false;
  constexpr unsigned part_bucket_shift = 17;
  open_.reset(estimate.from(start), part_bucket_shift);
  const std::uint32_t first = part_at(start);
  goal_part_ = part_at(goal);
  offer(first, start, 0, first);
}

void TileSearch::join(std::uint32_t run, std::uint32_t other) {
  const auto root_of = [&](std::uint32_t at) {
    for (; runs_[at] != at; at = runs_[at]) runs_[at] = runs_[runs_[at]];
    return at;
  };
  const std::uint32_t a = root_of(run);
  const std::uint32_t b = root_of(other);
  runs_[math::larger(a, b)] = math::smaller(a, b);
}

void TileSearch::read_rows(GridCell corner) {
  const std::uint64_t on_grid = bits_up_to(math::smaller(cells_->width - corner.x, side) - 1);
  for (std::int32_t y = 0; y < math::smaller(cells_->height - corner.y, side); ++y) {
    const Row above = y > 0 ? rows_.back() : Row{};
    const Row row{cells_->jumps.open_from(cells_->slot({corner.x, corner.y + y})) & on_grid,
                  static_cast<std::uint32_t>(runs_.size()), y};
    if (y > 0 && row.open == above.open) continue;
    rows_.push_back(row);
    for (std::uint64_t starts = run_starts(row.open); starts != 0; starts &= starts - 1)
      runs_.push_back(static_cast<std::uint32_t>(runs_.size()));
    for (std::uint64_t starts = run_starts(row.open & above.open); starts != 0; starts &= starts - 1) {
      const auto x = static_cast<unsigned>(std::countr_zero(starts));
      join(row.run_at(x), above.run_at(x));
    }
  }
}

void TileSearch::number_parts(std::uint32_t first_run) {
  for (std::uint32_t run = first_run; run < runs_.size(); ++run) {
    if (runs_[run] != run) {
      runs_[run] = runs_[runs_[run]];
    } else {
      runs_[run] = static_cast<std::uint32_t>(parts_.size());
      parts_.emplace_back();
    }
  }
}

void TileSearch::trace_edges(std::span<const Row> rows) {
  const auto edge = [&](std::uint32_t run, int dx, int dy) -> std::uint64_t& {
    return parts_[runs_[run]].edges[direction_of(dx, dy)];
  };
  std::uint64_t rows_left = UINT64_MAX;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const Row& row = rows[index];
    const std::uint64_t alike = rows_left & bits_up_to(index + 1 < rows.size() ? rows[index + 1].y - 1 : 63);
    rows_left &= ~alike;
    if ((row.open & 1U) != 0) edge(row.first_run, -1, 0) |= alike;
    if (row.open >> 63U != 0) edge(row.run_at(63), 1, 0) |= alike;
  }
  for (const int dy : {-1, 1}) {
    const Row& row = dy < 0 ? rows.front() : rows.back();
    std::uint32_t run = row.first_run;
    for (std::uint64_t left = row.open; left != 0;) {
      const std::uint64_t later = left & (left + (left & (0 - left)));
      edge(run++, 0, dy) |= left ^ later;
      left = later;
    }
  }
}

const TileSearch::Tile& TileSearch::tile_at(GridCell cell) {
  Tile& tile = tiles_[tile_of(cell)];
  if (tile.end_row != 0) return tile;
  const auto first_run = static_cast<std::uint32_t>(runs_.size());
  tile.first_row = static_cast<std::uint32_t>(rows_.size());
  tile.first_part = static_cast<std::uint32_t>(parts_.size());
  read_rows({cell.x / side * side, cell.y / side * side});
  number_parts(first_run);
  trace_edges(std::span(rows_).subspan(tile.first_row));
  tile.end_row = static_cast<std::uint32_t>(rows_.size());
  tile.end_part = static_cast<std::uint32_t>(parts_.size());
  constexpr std::uint32_t reading_work = 4;
  constexpr std::uint32_t runs_for_one = 8;
  work_ += reading_work + (static_cast<std::uint32_t>(runs_.size()) - first_run) / runs_for_one;
  return tile;
}

/// The cell must be open.
std::uint32_t TileSearch::part_at(GridCell cell) {
  const Tile& tile = tile_at(cell);
  const auto rows = std::span(rows_).subspan(tile.first_row, tile.end_row - tile.first_row);
  const Row& row = *(std::ranges::upper_bound(rows, cell.y % side, {}, &Row::y) - 1);
  return runs_[row.run_at(static_cast<unsigned>(cell.x % side))];
}

void TileSearch::offer(std::uint32_t part, GridCell entry, std::uint64_t cost, std::uint32_t parent) {
  Part& known = parts_[part];
  const std::uint64_t whole = cost + estimate_->from(entry);
  if (known.is_closed || (known.cost != UINT64_MAX && whole >= known.cost + estimate_->from(known.entry)))
    return;
  known.cost = cost;
  known.entry = entry;
  known.parent = parent;
  open_.push(math::larger(whole, open_.key()), part);
}

/// Into each part beyond, by the open cells nearest to where a straight walk and the two diagonals lead.
void TileSearch::cross_edge(std::uint32_t part, unsigned direction) {
  const Part here = parts_[part];
  const GridCell step = grid_steps[direction];
  const GridCell corner{here.entry.x / side * side, here.entry.y / side * side};
  const auto beyond = [&](std::int32_t along) {
    const std::int32_t across = step.x + step.y > 0 ? side : -1;
    return step.x != 0 ? GridCell{corner.x + across, corner.y + along}
                       : GridCell{corner.x + along, corner.y + across};
  };
  const GridCell first = beyond(0);
  if (here.edges[direction] == 0 || first.x < 0 || first.y < 0 || first.x >= cells_->width ||
      first.y >= cells_->height)
    return;
  const std::int32_t abreast = (step.x != 0 ? here.entry.y : here.entry.x) % side;
  const std::int32_t ahead = std::abs(step.x != 0 ? first.x - here.entry.x : first.y - here.entry.y);
  const Tile& tile = tile_at(first);
  constexpr std::uint32_t parts_for_one = 128;
  work_ += (tile.end_part - tile.first_part) / parts_for_one;
  // A tile's last row stands for any that the grid is too short for.
  const std::int32_t length = math::smaller(step.x != 0 ? cells_->height - corner.y : side, side);
  for (std::uint32_t next = tile.first_part; next < tile.end_part; ++next) {
    const std::uint64_t gaps =
        here.edges[direction] & parts_[next].edges[direction ^ 1U] & bits_up_to(length - 1);
    if (gaps == 0 || parts_[next].is_closed) continue;
    for (const std::int32_t aside : {0, -ahead, ahead}) {
      const GridCell entry = beyond(nearest_bit(gaps, math::clamp(abreast + aside, 0, side - 1)));
      offer(next, entry, here.cost + estimate_->between(here.entry, entry), part);
    }
  }
}

void TileSearch::take_links(std::uint32_t part) {
  const Part here = parts_[part];
  for (const TileLink& near :
       std::ranges::equal_range(tile_links_, tile_of(here.entry), {}, &TileLink::tile)) {
    ++work_;
    const LinkEdge& link = links_[near.link];
    const GridCell entry = map_->cell_of(link.from);
    const GridCell exit = map_->cell_of(link.to);
    if (part_at(entry) != part) continue;
    offer(part_at(exit), exit,
          here.cost + estimate_->between(here.entry, entry) + estimate_->in_units(link.cost), part);
  }
}

void TileSearch::mark_corridor(std::uint32_t last) {
  for (std::uint32_t part = last;; part = parts_[part].parent) {
    const GridCell middle = parts_[part].entry;
    for (const std::int32_t down : {-side, 0, side}) {
      for (const std::int32_t across : {-side, 0, side}) {
        const GridCell beside{math::clamp(middle.x + across, 0, cells_->width - 1),
                              math::clamp(middle.y + down, 0, cells_->height - 1)};
        tiles_[tile_of(beside)].is_in_corridor = true;
      }
    }
    if (parts_[part].parent == part) return;
  }
}

std::uint32_t TileSearch::expand_next() {
  const std::uint32_t part = open_.pop();
  if (!std::exchange(parts_[part].is_closed, true)) {
    ++work_;
    has_arrived_ = part == goal_part_;
    if (has_arrived_) mark_corridor(part);
    for (unsigned direction = 0; direction < 4 && !has_arrived_; ++direction) cross_edge(part, direction);
    take_links(part);
  }
  return std::exchange(work_, 0);
}

}  // namespace wits::detail

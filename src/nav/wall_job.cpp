#include "wall_job.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace wits::detail {
namespace {

TrueWall side_of(const Floor& floor, GridCell out) {
  const auto one_if = [](bool holds) { return holds ? 1.0F : 0.0F; };
  return {one_if(out.x > 0),
          one_if(out.y > 0),
          one_if(out.x == 0),
          one_if(out.y == 0),
          1,
          floor.sample.height,
          floor.x,
          floor.z};
}

/// Of a cell's side.
std::optional<TrueWall> part_beyond(const TrueWall& bank, TrueWall side) {
  constexpr double rounding = 1e-3;
  const double first = bank.along().cross(side.from() - bank.from()) - rounding;
  const double last = first + bank.along().cross(side.along());
  if (first >= 0 && last >= 0) return {};
  if (first < 0 && last < 0) return side;
  const auto share = static_cast<float>(first / (first - last));
  side.length = first < 0 ? share : 1 - share;
  if (first >= 0) (side.along_x > 0 ? side.from_x : side.from_z) = share;
  return side;
}

}  // namespace

TrueWalls no_walls_yet(const BakePlan& plan) {
  // Some step is always allowed, or each crease in the floor would be a wall.
  constexpr float least_step = 0.02F;
  constexpr float rounding = 1e-3F;
  return {.all = {},
          .starts = {0},
          .blocks_in_row = (plan.frame.width - 1) / TrueWalls::block + 1,
          .step = math::larger(plan.options.max_step, least_step) + rounding,
          .knee = plan.knee()};
}

void WallJob::follow(std::int32_t read_row, ChangeTest is_near_change) {
  const bool is_last = read_row + 1 == plan_.frame.depth;
  while (noted_rows_ < read_row + (is_last ? 1 : 0)) note_sites(noted_rows_++, is_near_change);
  while (filled_rows_ < noted_rows_ - (is_last ? 0 : search_depth)) fill_row(filled_rows_++, is_near_change);
}

void WallJob::note_sites(std::int32_t row, ChangeTest is_near_change) {
  for (Node node = made_.in({0, row}).first; node < made_.in({plan_.frame.width - 1, row}).end; ++node) {
    const Floor& floor = made_.nodes[node];
    for (std::size_t side = 0; side < 4; ++side) {
      if (floor.next[side] == no_node && is_near_change({floor.x, floor.z}, wall_reach + search_depth))
        note_side(floor, cell_moves[side]);
    }
  }
}

void WallJob::note_side(const Floor& floor, GridCell out) {
  for (std::int32_t ahead = 0; ahead <= search_depth; ++ahead) {
    for (std::int32_t aside = -1; aside <= 1; ++aside) {
      const GridCell cell{floor.x + out.x * ahead + out.y * aside, floor.z + out.y * ahead + out.x * aside};
      if (!plan_.frame.contains(cell)) continue;
      // Neighbours mostly name the same sites.
      Vector<Site>& sites = sites_in(cell.y);
      const Site site{cell.x, floor.sample.height};
      const auto latest = std::span(sites).last(math::smaller<std::size_t>(sites.size(), 3));
      if (std::ranges::find(latest, site) == latest.end()) sites.push_back(site);
    }
  }
}

void WallJob::fill_row(std::int32_t row, ChangeTest is_near_change) {
  Vector<Site>& all_sites = sites_in(row);
  std::ranges::sort(all_sites, {}, &Site::x);
  auto site = all_sites.begin();
  const std::span<const TrueWall> old_walls = old_.walls.in(row, 0, plan_.frame.width - 1);
  auto old = old_walls.begin();
  TrueWalls& walls = made_.walls;
  for (std::int32_t x = 0; x < plan_.frame.width; ++x) {
    const auto first_site = site;
    const auto first_old = old;
    while (site != all_sites.end() && site->x == x) ++site;
    while (old != old_walls.end() && old->x == x) ++old;
    if (first_old != old && !is_near_change({x, row}, wall_reach))
      walls.all.insert(walls.all.end(), first_old, old);
    if (first_site != site && is_near_change({x, row}, wall_reach))
      trace_column({x, row}, {first_site, site});
    if ((x + 1) % TrueWalls::block == 0 || x + 1 == plan_.frame.width)
      walls.starts.push_back(static_cast<std::uint32_t>(walls.all.size()));
  }
  all_sites.clear();
}

void WallJob::trace_column(GridCell cell, std::span<const Site> sites) {
  const NodeRange column = made_.in(cell);
  TrueWalls& walls = made_.walls;
  const double climb = walls.step + (search_depth + 1) * plan_.frame.size;
  // Where a floor is open on all sides, no crack or bump in it, and nothing under it, is a wall.
  const auto is_wanted = [&](float height) {
    for (Node node = column.first; node < column.end; ++node) {
      const float rise = made_.nodes[node].sample.height - height;
      const auto is_open = [&](std::size_t side) { return made_.diagonal(node, side) != no_node; };
      if (rise > -walls.step && rise < plan_.options.agent_height && is_open(0) && is_open(1) && is_open(2) &&
          is_open(3))
        return false;
    }
    return std::ranges::any_of(sites,
                               [&](const Site& site) { return std::abs(site.height - height) <= climb; });
  };
  const std::size_t first_wall = walls.all.size();
  sampler_.trace_walls(cell, is_wanted, walls.all);
  widen_banks(column, first_wall);

  // The level may go on beyond the map's bounds.
  for (const GridCell out : std::span(cell_moves).first<4>()) {
    if (plan_.frame.contains({cell.x + out.x, cell.y + out.y})) continue;
    for (Node node = column.first; node < column.end; ++node)
      walls.all.push_back(side_of(made_.nodes[node], out));
  }
}

/// Rough ground has many small steep faces, which a body may overlap. So a bank takes nothing from a cell
/// that has a floor, and the closed sides beyond it stand in for it.
void WallJob::widen_banks(NodeRange column, std::size_t first_wall) {
  Vector<TrueWall>& walls = made_.walls.all;
  const auto floors = std::span(made_.nodes).subspan(column.first, column.end - column.first);
  for (std::size_t index = walls.size(); index-- > first_wall;) {
    const TrueWall bank = walls[index];
    const auto floor = std::ranges::find_if(floors, [&](const Floor& each) {
      return std::abs(each.sample.height - bank.height) <= made_.walls.step;
    });
    if (bank.kind != TrueWall::Kind::bank || floor == floors.end()) continue;
    walls.erase(walls.begin() + static_cast<std::ptrdiff_t>(index));
    for (std::size_t side = 0; side < 4; ++side) {
      if (floor->next[side] != no_node) continue;
      if (const std::optional<TrueWall> part = part_beyond(bank, side_of(*floor, cell_moves[side])))
        walls.push_back(*part);
    }
  }
}

}  // namespace wits::detail

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <wits/nav/search.hpp>
#include <wits/scenario/detail/scatter.hpp>

namespace wits::detail {

WITS_IMPL std::size_t Scatterer::index_of(GridCell cell) const {
  return static_cast<std::size_t>(cell.y) * static_cast<std::size_t>(level_.grid->width()) +
         static_cast<std::size_t>(cell.x);
}

WITS_IMPL Vector<Scatterer::Reached> Scatterer::flood(GridCell start,
                                                      FunctionRef<bool(std::span<const Reached>)> is_enough) {
  Vector<Reached> reached;
  const auto visit = [&](GridCell cell, std::uint32_t steps) {
    if (level_.grid->is_walkable(cell) && std::exchange(is_marked_[index_of(cell)], 1) == 0)
      reached.push_back({cell, steps});
  };
  visit(start, 0);
  for (std::size_t next = 0; next < reached.size() && !is_enough(reached); ++next) {
    const auto [cell, steps] = reached[next];
    for (const GridCell step : std::array<GridCell, 4>{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}})
      visit({cell.x + step.x, cell.y + step.y}, steps + 1);
  }
  return reached;
}

WITS_IMPL void Scatterer::find_largest_region() {
  const Grid& grid = *level_.grid;
  is_marked_.assign(index_of({0, grid.height()}), 0);
  for (std::int32_t y = 0; y < grid.height(); ++y) {
    for (std::int32_t x = 0; x < grid.width(); ++x) {
      Vector<Reached> region = flood({x, y}, [](std::span<const Reached>) { return false; });
      if (region.size() > region_.size()) region_ = std::move(region);
    }
  }
  std::ranges::fill(is_marked_, 0);
  ranks_.assign(is_marked_.size(), 0);
  std::uint32_t rank = 0;
  for (const Reached& reached : region_) ranks_[index_of(reached.cell)] = ++rank;
}

/// Looks in ever larger squares, until one holds every cell that could be as near as its best.
WITS_IMPL GridCell Scatterer::nearest_in_region(Vec3 point) const {
  const Grid& grid = *level_.grid;
  const GridCell under = grid.cell_at(point);
  const GridCell middle{math::clamp(under.x, 0, grid.width() - 1),
                        math::clamp(under.y, 0, grid.height() - 1)};
  for (std::int32_t reach = 2;; reach *= 2) {
    std::pair<float, std::uint32_t> best{math::infinity, 1};
    for (std::int32_t y = math::larger(middle.y - reach, 0);
         y < math::smaller(middle.y + reach + 1, grid.height()); ++y) {
      for (std::int32_t x = math::larger(middle.x - reach, 0);
           x < math::smaller(middle.x + reach + 1, grid.width()); ++x) {
        if (const std::uint32_t rank = ranks_[index_of({x, y})]; rank != 0)
          best = (std::min)(best, {ground_distance(grid.center_of({x, y}), point), rank});
      }
    }
    if (best.first < static_cast<float>(reach) * grid.cell_size() ||
        reach >= math::larger(grid.width(), grid.height()))
      return region_[best.second - 1].cell;
  }
}

WITS_IMPL Vector<Scatterer::Reached> Scatterer::ring(const Scatter& scatter, std::size_t count) {
  const auto metres = [&](const Reached& reached) {
    return static_cast<float>(reached.steps) * level_.grid->cell_size();
  };
  const float radius = scatter.radius.value_or(math::infinity);
  const Vector<Reached> near =
      flood(nearest_in_region(*scatter.center), [&](std::span<const Reached> reached) {
        return metres(reached.back()) > radius && reached.size() > count &&
               metres(reached[reached.size() - 1 - count]) >= scatter.min_radius;
      });
  for (const Reached& reached : near) is_marked_[index_of(reached.cell)] = 0;
  auto first = std::ranges::lower_bound(near, scatter.min_radius, {}, metres);
  auto last = std::ranges::upper_bound(near, radius, {}, metres);
  const auto wanted = static_cast<std::ptrdiff_t>(count);
  if (last - first < wanted) last = first + math::smaller(wanted, near.end() - first);
  if (last - first < wanted) first = last - math::smaller(wanted, last - near.begin());
  return {first, last};
}

WITS_IMPL Result<Vector<Vec3>> Scatterer::places_on_grid(const Scatter& scatter, std::size_t count,
                                                         Random& random) {
  if (ranks_.empty()) find_largest_region();
  if (region_.empty()) return Error(ErrorCode::invalid_value, "scatter", "the map has no walkable cell");
  Vector<Reached> in_ring = scatter.center ? ring(scatter, count) : Vector<Reached>{};
  Vector<Reached>& cells = scatter.center ? in_ring : region_;
  Vector<Vec3> found;
  Vector<std::size_t> drawn;
  while (found.size() < count) {
    const std::size_t next = found.size() % cells.size();
    drawn.push_back(next + random.below(static_cast<std::uint32_t>(cells.size() - next)));
    std::swap(cells[next], cells[drawn.back()]);
    found.push_back(level_.grid->center_of(cells[next].cell) + Vec3{0, scatter.height, 0});
  }
  // The next group must find the region in its first order.
  for (std::size_t draw = count; draw-- > 0;) std::swap(cells[draw % cells.size()], cells[drawn[draw]]);
  return found;
}

/// A sample of the places in the largest connected part of a map that is no plain grid. It goes by area and
/// draws no numbers, so that every group finds the same part.
inline Vector<Vec3> largest_part(const NavMap& map) {
  constexpr int samples = 64;
  const float radius = NavProfile{}.radius;
  Vector<Vec3> centers;
  Vector<double> areas_so_far;
  map.for_each_polygon([&](std::span<const Vec3> corners) {
    Vec3 sum{};
    for (const Vec3 corner : corners) sum += corner;
    centers.push_back(sum / static_cast<float>(corners.size()));
    double area = areas_so_far.empty() ? 0 : areas_so_far.back();
    for (std::size_t at = 2; at < corners.size(); ++at)
      area += length(cross(corners[at - 1] - corners[0], corners[at] - corners[0])) / 2;
    areas_so_far.push_back(area);
  });
  NavSearch search;
  Vector<Vector<Vec3>> parts;
  for (int sample = 0; sample < samples && !centers.empty(); ++sample) {
    const auto picked =
        std::ranges::lower_bound(areas_so_far, areas_so_far.back() * (sample + 0.5) / samples);
    const auto place =
        map.nearest_point(centers[static_cast<std::size_t>(picked - areas_so_far.begin())], radius);
    if (!place) continue;
    auto part = std::ranges::find_if(parts, [&](const Vector<Vec3>& known) {
      return search.find(map, *place, known.front(), {}, {.partial = false, .smooth = false}).status ==
             PathStatus::found;
    });
    (part != parts.end() ? *part : parts.emplace_back()).push_back(*place);
  }
  return parts.empty() ? Vector<Vec3>{} : *std::ranges::max_element(parts, {}, &Vector<Vec3>::size);
}

/// The best of a few tries: the one whose walk from the centre is nearest to the ring.
inline Vec3 place_on_mesh(const NavMap& map, const Scatter& scatter, Vec3 center, NavSearch& search,
                          Random& random) {
  constexpr int tries = 12;
  const float outer = scatter.radius.value_or(ground_distance(map.bounds().low, map.bounds().high));
  Vec3 best = center;
  double least_miss = scatter.min_radius > 0 ? scatter.min_radius : outer;
  for (int attempt = 0; attempt < tries && least_miss > 0; ++attempt) {
    const Vec3 place = map.random_point_near(center, outer, random, NavProfile{}.radius).value_or(center);
    const double walk = scatter.radius || scatter.min_radius > 0 ? search.find(map, center, place).length : 0;
    const double miss = (std::max)({scatter.min_radius - walk, walk - outer, 0.0});
    if (miss < least_miss) best = place;
    least_miss = math::smaller(least_miss, miss);
  }
  return best;
}

WITS_IMPL Result<Vector<Vec3>> Scatterer::places_on_mesh(const Scatter& scatter, std::size_t count,
                                                         Random& random) {
  const NavMap& map = *level_.map;
  if (!largest_part_) largest_part_ = largest_part(map);
  if (largest_part_->empty())
    return Error(ErrorCode::invalid_value, "scatter", "the map has no walkable ground");
  Vec3 center = largest_part_->front();
  if (scatter.center) {
    const NavPath& approach = search_.find(map, center, map.nearest_point(*scatter.center).value_or(center));
    if (approach.has_route()) center = approach.points.back().position;
  }
  Vector<Vec3> found;
  while (found.size() < count)
    found.push_back(place_on_mesh(map, scatter, center, search_, random) + Vec3{0, scatter.height, 0});
  return found;
}

WITS_IMPL Result<Vector<Vec3>> Scatterer::places(const Scatter& scatter, std::size_t count, Random& random) {
  Vector<Vec3> found;
  if (count == 0) return found;
  if (level_.grid) return places_on_grid(scatter, count, random);
  if (level_.map) return places_on_mesh(scatter, count, random);
  const double inner = scatter.min_radius;
  const double outer = scatter.radius.value_or(math::larger(10.0F, scatter.min_radius));
  while (found.size() < count) {
    const Vec3 bearing = direction_of_yaw(random.between(0, math::two_pi));
    const auto reach = static_cast<float>(math::sqrt(random.between(inner * inner, outer * outer)));
    found.push_back(scatter.center.value_or(Vec3{}) + bearing * reach + Vec3{0, scatter.height, 0});
  }
  return found;
}

}  // namespace wits::detail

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

struct Reached {
  GridCell cell;
  std::uint32_t steps;
};

class Flood {
 public:
  explicit Flood(const Grid& grid)
      : grid_(grid),
        seen_(static_cast<std::size_t>(grid.width()) * static_cast<std::size_t>(grid.height())) {}

  /// The cells not yet seen that straight steps reach from `start`, nearest first.
  Vector<Reached> from(GridCell start) {
    Vector<Reached> reached;
    visit(start, 0, reached);
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const auto [cell, steps] = reached[next];
      for (const GridCell step : std::array<GridCell, 4>{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}}) {
        visit({cell.x + step.x, cell.y + step.y}, steps + 1, reached);
      }
    }
    return reached;
  }

 private:
  void visit(GridCell cell, std::uint32_t steps, Vector<Reached>& reached) {
    if (!grid_.is_walkable(cell)) return;
    const std::size_t index = static_cast<std::size_t>(cell.y) * static_cast<std::size_t>(grid_.width()) +
                              static_cast<std::size_t>(cell.x);
    if (std::exchange(seen_[index], 1) == 0) reached.push_back({cell, steps});
  }

  const Grid& grid_;
  Vector<std::uint8_t> seen_;
};

inline Vector<Reached> largest_region(const Grid& grid) {
  Flood flood(grid);
  Vector<Reached> largest;
  for (std::int32_t y = 0; y < grid.height(); ++y) {
    for (std::int32_t x = 0; x < grid.width(); ++x) {
      Vector<Reached> region = flood.from({x, y});
      if (region.size() > largest.size()) largest = std::move(region);
    }
  }
  return largest;
}

inline Vector<Reached> candidates(const Grid& grid, const Scatter& scatter, std::size_t count) {
  Vector<Reached> region = largest_region(grid);
  if (!scatter.center || region.empty()) return region;
  const auto gap = [&](const Reached& reached) {
    return ground_distance(grid.center_of(reached.cell), *scatter.center);
  };
  region = Flood(grid).from(std::ranges::min_element(region, {}, gap)->cell);
  const auto metres = [&](const Reached& reached) {
    return static_cast<float>(reached.steps) * grid.cell_size();
  };
  auto first = std::ranges::lower_bound(region, scatter.min_radius, {}, metres);
  auto last = std::ranges::upper_bound(region, scatter.radius.value_or(math::infinity), {}, metres);
  const auto wanted = static_cast<std::ptrdiff_t>(count);
  if (last - first < wanted) last = first + math::smaller(wanted, region.end() - first);
  if (last - first < wanted) first = last - math::smaller(wanted, last - region.begin());
  return {first, last};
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

inline Result<Vector<Vec3>> places_on_mesh(const NavMap& map, const Scatter& scatter, std::size_t count,
                                           Random& random) {
  const Vector<Vec3> part = largest_part(map);
  if (part.empty()) return Error(ErrorCode::invalid_value, "scatter", "the map has no walkable ground");
  NavSearch search;
  Vec3 center = part.front();
  if (scatter.center) {
    const NavPath& approach = search.find(map, center, map.nearest_point(*scatter.center).value_or(center));
    if (approach.has_route()) center = approach.points.back().position;
  }
  Vector<Vec3> found;
  while (found.size() < count)
    found.push_back(place_on_mesh(map, scatter, center, search, random) + Vec3{0, scatter.height, 0});
  return found;
}

WITS_IMPL Result<Vector<Vec3>> Scatter::places(const Level& level, std::size_t count, Random& random) const {
  if (level.map && !level.grid) return places_on_mesh(*level.map, *this, count, random);
  Vector<Vec3> found;
  if (!level.grid) {
    const double inner = min_radius;
    const double outer = radius.value_or(math::larger(10.0F, min_radius));
    while (found.size() < count) {
      const Vec3 bearing = direction_of_yaw(random.between(0, math::two_pi));
      const auto reach = static_cast<float>(math::sqrt(random.between(inner * inner, outer * outer)));
      found.push_back(center.value_or(Vec3{}) + bearing * reach + Vec3{0, height, 0});
    }
    return found;
  }
  Vector<Reached> cells = candidates(*level.grid, *this, count);
  if (cells.empty() && count > 0)
    return Error(ErrorCode::invalid_value, "scatter", "the map has no walkable cell");
  while (found.size() < count) {
    const std::size_t next = found.size() % cells.size();
    std::swap(cells[next], cells[next + random.below(static_cast<std::uint32_t>(cells.size() - next))]);
    found.push_back(level.grid->center_of(cells[next].cell) + Vec3{0, height, 0});
  }
  return found;
}

}  // namespace wits::detail

#include "replay_map.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>
#include <wits/nav/detail/level.hpp>

#include "replay_packing.hpp"

namespace wits::cli {
namespace {

constexpr std::size_t most_floors = 16;
/// Metres. Surfaces closer than this, one above the other, are the same surface.
constexpr float least_headroom = 1;

/// Heights of the walkable surface at the centres of square cells.
struct HeightSamples {
  Vec3 origin{};
  float cell_size = 1;
  float height_step = 0.05F;
  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<std::pair<std::size_t, float>> by_cell{};  ///< sorted

  [[nodiscard]] static std::size_t clamped(float cells, std::size_t count) {
    return static_cast<std::size_t>(std::clamp(cells, 0.0F, static_cast<float>(count - 1)));
  }

  void add_triangle(Vec3 a, Vec3 b, Vec3 c) {
    const float area = cross(b - a, c - a).y;
    if (area == 0) return;
    const auto [left, right] = std::minmax({a.x, b.x, c.x});
    const auto [top, bottom] = std::minmax({a.z, b.z, c.z});
    const auto column = [&](float x) { return clamped((x - origin.x) / cell_size, width); };
    const auto row = [&](float z) { return clamped((z - origin.z) / cell_size, height); };
    for (std::size_t z = row(top); z <= row(bottom); ++z) {
      for (std::size_t x = column(left); x <= column(right); ++x) {
        const Vec3 point =
            origin + Vec3{static_cast<float>(x) + 0.5F, 0, static_cast<float>(z) + 0.5F} * cell_size;
        const float of_a = cross(c - b, point - b).y / area;
        const float of_b = cross(a - c, point - c).y / area;
        const float of_c = 1 - of_a - of_b;
        if (std::min({of_a, of_b, of_c}) > -1e-3F)
          by_cell.emplace_back(z * width + x, a.y * of_a + b.y * of_b + c.y * of_c);
      }
    }
  }
};

HeightSamples sample_heights(const NavMap& map) {
  const NavBounds bounds = map.bounds();
  const Vec3 size = bounds.high - bounds.low;
  if (!(size.x > 0 && size.z > 0)) return {};
  HeightSamples samples{.origin = bounds.low,
                        .cell_size = std::max({size.x / 1024, size.z / 1024, 0.05F}),
                        .height_step = std::max(size.y / 60000, 0.05F)};
  samples.width = static_cast<std::size_t>(size.x / samples.cell_size) + 1;
  samples.height = static_cast<std::size_t>(size.z / samples.cell_size) + 1;
  map.for_each_polygon([&](std::span<const Vec3> corners) {
    for (std::size_t last = 2; last < corners.size(); ++last)
      samples.add_triangle(corners[0], corners[last - 1], corners[last]);
  });
  std::ranges::sort(samples.by_cell);
  return samples;
}

/// The fewest heights at which to cut the level so that every surface is on top in some cut. The last is
/// infinite.
std::vector<float> ceilings_of(const HeightSamples& samples) {
  std::vector<std::pair<float, float>> gaps;
  for (std::size_t index = 1; index < samples.by_cell.size(); ++index) {
    const auto [cell, upper] = samples.by_cell[index];
    const auto [cell_before, lower] = samples.by_cell[index - 1];
    if (cell == cell_before && upper - lower > least_headroom) gaps.emplace_back(upper, lower);
  }
  std::ranges::sort(gaps);
  std::vector<float> ceilings;
  for (const auto& [upper, lower] : gaps) {
    if ((ceilings.empty() || ceilings.back() <= lower) && ceilings.size() + 1 < most_floors)
      ceilings.push_back(upper - least_headroom / 4);
  }
  ceilings.push_back(std::numeric_limits<float>::infinity());
  return ceilings;
}

Value packed_runs(const std::vector<std::uint16_t>& cells) {
  std::string runs;
  for (auto run = cells.begin(); run != cells.end();) {
    const auto end = std::find_if(run, cells.end(), [&](std::uint16_t cell) { return cell != *run; });
    append_varint(runs, *run);
    append_varint(runs, static_cast<std::uint64_t>(end - run));
    run = end;
  }
  return pack(runs);
}

Value floors_of(const HeightSamples& samples) {
  Value floors = Value::array();
  for (const float ceiling : ceilings_of(samples)) {
    std::vector<std::uint16_t> cells(samples.width * samples.height);
    for (const auto& [cell, height] : samples.by_cell) {
      const float steps = std::clamp((height - samples.origin.y) / samples.height_step, 0.0F, 65000.0F);
      if (height < ceiling) cells[cell] = static_cast<std::uint16_t>(1 + std::lround(steps));
    }
    floors.push_back(packed_runs(cells));
  }
  return floors;
}

Value floors_of(const Grid& grid) {
  std::vector<std::uint16_t> cells;
  for (std::int32_t y = 0; y < grid.height(); ++y) {
    for (std::int32_t x = 0; x < grid.width(); ++x) cells.push_back(grid.is_walkable({x, y}) ? 1 : 0);
  }
  return Value::array({packed_runs(cells)});
}

Value map_data(const Level& level) {
  const Grid* grid = level.grid ? detail::KeptLevel::of(*level.map)->geometry().grid.get() : nullptr;
  const HeightSamples samples = grid != nullptr
                                    ? HeightSamples{.origin = grid->placement().origin,
                                                    .cell_size = grid->cell_size(),
                                                    .width = static_cast<std::size_t>(grid->width()),
                                                    .height = static_cast<std::size_t>(grid->height())}
                                    : sample_heights(*level.map);
  if (samples.width * samples.height == 0) return {};
  return Value::object({{"width", samples.width},
                        {"height", samples.height},
                        {"cellSize", samples.cell_size},
                        {"heightStep", samples.height_step},
                        {"origin", samples.origin},
                        {"blocksSight", grid != nullptr},
                        {"floors", grid != nullptr ? floors_of(*grid) : floors_of(samples)}});
}

}  // namespace

void ReplayMaps::record(const Level& level, std::uint64_t tick) {
  if (!level.map || hash_ == level.map->hash()) return;
  hash_ = level.map->hash();
  const auto [known, is_new] = indices_.try_emplace(*hash_, indices_.size());
  if (is_new) maps_.push_back(map_data(level));
  changes_.push_back(Value::array({tick, known->second}));
}

}  // namespace wits::cli

#include "ground.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/replay/detail/camera.hpp>

#include "packing.hpp"

namespace wits::detail::inspector {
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
  std::size_t cells_tried = 0;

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
    cells_tried += (row(bottom) - row(top) + 1) * (column(right) - column(left) + 1);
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

HeightSamples sample_heights(ByteReader& in) {
  // No real level comes near these, and a recording may hold anything.
  constexpr std::size_t most_samples = std::size_t{1} << 24U;
  constexpr std::size_t most_cells_tried = std::size_t{1} << 28U;
  const NavBounds bounds{in.take<Vec3>(), in.take<Vec3>()};
  if (!is_in_world(bounds.low) || !is_in_world(bounds.high)) return {};
  const Vec3 size = bounds.high - bounds.low;
  if (!(size.x > 0 && size.z > 0)) return {};
  HeightSamples samples{.origin = bounds.low,
                        .cell_size = std::max({size.x / 1024, size.z / 1024, 0.05F}),
                        .height_step = std::max(size.y / 60000, 0.05F)};
  samples.width = static_cast<std::size_t>(size.x / samples.cell_size) + 1;
  samples.height = static_cast<std::size_t>(size.z / samples.cell_size) + 1;
  std::array<double, 3> at{};
  const auto take_corner = [&] {
    for (double& part : at) part = std::clamp(part + static_cast<double>(in.take_signed()), -1e12, 1e12);
    return Vec3(at[0] / 100, at[1] / 100, at[2] / 100);
  };
  while (!in.at_end()) {
    std::array<Vec3, 3> fan{};
    for (std::uint64_t corner = 0, count = in.take_count(); corner < count && in.ok(); ++corner) {
      if (corner > 2) fan[1] = fan[2];
      fan[static_cast<std::size_t>(std::min<std::uint64_t>(corner, 2))] = take_corner();
      if (corner >= 2 && samples.by_cell.size() < most_samples && samples.cells_tried < most_cells_tried)
        samples.add_triangle(fan[0], fan[1], fan[2]);
    }
  }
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

Value floors_of(const HeightSamples& samples, bool deflates) {
  Value floors = Value::array();
  for (const float ceiling : ceilings_of(samples)) {
    std::vector<std::uint16_t> cells(samples.width * samples.height);
    for (const auto& [cell, height] : samples.by_cell) {
      const float steps = std::clamp((height - samples.origin.y) / samples.height_step, 0.0F, 65000.0F);
      if (height < ceiling) cells[cell] = static_cast<std::uint16_t>(1 + std::lround(steps));
    }
    ByteWriter runs;
    for (auto run = cells.begin(); run != cells.end();) {
      const auto end = std::find_if(run, cells.end(), [&](std::uint16_t cell) { return cell != *run; });
      runs.put_count(*run);
      runs.put_count(static_cast<std::uint64_t>(end - run));
      run = end;
    }
    floors.push_back(pack(runs.view(), deflates));
  }
  return floors;
}

HeightSamples frame_of_grid(ByteReader& in) {
  constexpr std::uint64_t most_cells = std::uint64_t{1} << 28U;
  const HeightSamples frame{.origin = in.take<Vec3>(),
                            .cell_size = in.take<float>(),
                            .width = static_cast<std::size_t>(std::min(in.take_count(), most_cells)),
                            .height = static_cast<std::size_t>(std::min(in.take_count(), most_cells))};
  const bool is_sound = is_in_world(frame.origin) && frame.cell_size > 0 &&
                        math::is_finite(frame.cell_size) &&
                        std::uint64_t{frame.width} * frame.height <= most_cells;
  return is_sound ? frame : HeightSamples{};
}

Value floor_of_grid(ByteReader& in, bool deflates) {
  ByteWriter runs;
  for (std::uint64_t is_open = 0; !in.at_end(); is_open ^= 1U) {
    runs.put_count(is_open);
    runs.put_count(in.take_count());
  }
  return Value::array({pack(runs.view(), deflates)});
}

}  // namespace

Value map_data(std::string_view picture, bool deflates) {
  ByteReader in(picture);
  const bool is_grid = in.take<Ground>() == Ground::grid;
  const HeightSamples samples = is_grid ? frame_of_grid(in) : sample_heights(in);
  if (samples.width * samples.height == 0) return {};
  return Value::object({{"width", samples.width},
                        {"height", samples.height},
                        {"cellSize", samples.cell_size},
                        {"heightStep", samples.height_step},
                        {"origin", samples.origin},
                        {"blocksSight", is_grid},
                        {"floors", is_grid ? floor_of_grid(in, deflates) : floors_of(samples, deflates)}});
}

}  // namespace wits::detail::inspector

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <wits/core/spatial_index.hpp>

namespace wits {
namespace {

/// A cell size that holds a few points, judged from the middle half of a sample, so that strays far
/// from the rest do not count.
double fitting_cell_size(std::span<const Vec2> points) {
  constexpr std::size_t sample_size = 64;
  const std::size_t count = std::min(points.size(), sample_size);
  if (count < 2) return 1;
  const auto spread = [&](int axis) {
    std::array<float, sample_size> sample{};
    for (std::size_t index = 0; index < count; ++index)
      sample[index] = points[index * points.size() / count][axis];
    std::sort(sample.begin(), sample.begin() + static_cast<std::ptrdiff_t>(count));
    return 2.0 * (sample[count * 3 / 4] - sample[count / 4]);
  };
  const double width = spread(0);
  const double depth = spread(1);
  const double share = 3 / static_cast<double>(points.size());
  return std::max({math::sqrt(width * depth * share), std::max(width, depth) * share, 0.25});
}

constexpr std::size_t few_points = 96;

/// Puts each index at its rank, which takes no branch. Leaves `sorted` empty and returns false if one
/// repeats.
bool sort_few(std::span<const std::uint32_t> indices, Vector<std::uint32_t>& sorted) {
  sorted.resize(indices.size());
  std::size_t rank_sum = 0;
  for (const std::uint32_t index : indices) {
    std::uint32_t rank = 0;
    for (const std::uint32_t other : indices) rank += other < index ? 1U : 0U;
    sorted[rank] = index;
    rank_sum += rank;
  }
  if (2 * rank_sum + indices.size() == indices.size() * indices.size()) return true;
  sorted.clear();
  return false;
}

}  // namespace

void SpatialIndex::build(std::span<const Vec3> points) {
  usable_.clear();
  ground_.clear();
  for (std::uint32_t index = 0; index < points.size(); ++index) {
    if (!is_in_world(points[index])) continue;
    usable_.push_back(index);
    ground_.emplace_back(points[index].x, points[index].z);
  }
  cells_.build(ground_, fitting_cell_size(ground_), 1, 0);
  sorted_.clear();
  for (const std::uint32_t at : cells_.order()) sorted_.push_back({points[usable_[at]], usable_[at]});
}

template <class Visit>
void SpatialIndex::scan(Vec3 center, float radius, Visit visit) const {
  if (sorted_.empty() || !is_in_world(center) || !(radius >= 0)) return;
  const auto test = [&](std::uint32_t begin, std::uint32_t end) {
    if (begin < end) visit(std::span(sorted_).subspan(begin, end - begin));
  };
  // A little wider than the radius, for the rounding of the distance test.
  const double reach = std::min(radius * 1.0001 + 1e-18, 4.0 * world_extent);
  const detail::CellOrder::Cell first = cells_.cell_of(center.x - reach, center.z - reach);
  const detail::CellOrder::Cell last = cells_.cell_of(center.x + reach, center.z + reach);
  const std::int64_t columns = last.column - first.column + 1;
  if (static_cast<double>(columns) * static_cast<double>(last.row - first.row + 1) >=
      static_cast<double>(sorted_.size())) {
    test(0, static_cast<std::uint32_t>(sorted_.size()));
  } else {
    const auto count = static_cast<std::uint32_t>(std::min<std::int64_t>(columns, cells_.key_count()));
    for (std::int64_t row = first.row; row <= last.row; ++row) {
      for (const auto [begin, end] : cells_.runs(cells_.key_of({first.column, row}), count)) test(begin, end);
    }
  }
}

void SpatialIndex::visit_near(Vec3 center, float radius, FunctionRef<void(std::uint32_t)> visit) const {
  scan(center, radius, [&](std::span<const Entry> run) {
    for (const Entry& entry : run) {
      if (distance_squared(entry.position, center) <= radius * radius) visit(entry.index);
    }
  });
}

void SpatialIndex::query(Vec3 center, float radius, Vector<std::uint32_t>& found) const {
  found.clear();
  // Each point is written, and kept only if it is near, because a branch on that is guessed wrong half the
  // time.
  std::array<std::uint32_t, few_points> kept;
  std::size_t count = 0;
  scan(center, radius, [&](std::span<const Entry> run) {
    for (const Entry& entry : run) {
      if (count == kept.size())
        found.insert(found.end(), kept.begin(),
                     kept.begin() + static_cast<std::ptrdiff_t>(std::exchange(count, 0)));
      kept[count] = entry.index;
      count += distance_squared(entry.position, center) <= radius * radius ? 1U : 0U;
    }
  });
  if (found.empty() && sort_few(std::span(kept).first(count), found)) return;
  found.insert(found.end(), kept.begin(), kept.begin() + static_cast<std::ptrdiff_t>(count));
  // Rows that share keys find a point twice.
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
}

}  // namespace wits

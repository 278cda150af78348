#include "canvas.hpp"

#include <algorithm>

namespace wits::detail::tiled {
namespace {

constexpr std::uint64_t max_work = std::uint64_t{1} << 30U;

/// Where the outline crosses a line that runs along one axis, in order. Each pair is a stretch inside it.
void find_crossings(const Outline& outline, std::size_t along, double line, Vector<double>& crossings) {
  const std::size_t across = 1 - along;
  const std::size_t count = outline.points.size();
  crossings.clear();
  for (std::size_t index = outline.closed ? 0 : 1; index < count; ++index) {
    Point low = outline.points[index == 0 ? count - 1 : index - 1];
    Point high = outline.points[index];
    if (low[across] > high[across]) std::swap(low, high);
    if (line < low[across] || line > high[across] || low[across] == high[across]) continue;
    if (outline.closed && line == high[across]) continue;
    const double at =
        low[along] + (high[along] - low[along]) * ((line - low[across]) / (high[across] - low[across]));
    crossings.insert(crossings.end(), outline.closed ? 1 : 2, at);
  }
  std::sort(crossings.begin(), crossings.end());
}

}  // namespace

Canvas::Canvas(GridCell first, std::int32_t width, std::int32_t height, bool needs_floor)
    : first_{first.x, first.y},
      size_{width, height},
      costs_(static_cast<std::size_t>(size_[0] * size_[1]), 1),
      has_floor_(needs_floor ? costs_.size() : 0) {}

void Canvas::paint(std::int64_t x, std::int64_t y, const Paint& paint) {
  x -= first_[0];
  y -= first_[1];
  if (x < 0 || y < 0 || x >= size_[0] || y >= size_[1]) return;
  const auto index = static_cast<std::size_t>(y * size_[0] + x);
  if (paint.cost && costs_[index] > 0) costs_[index] = *paint.cost;
  if (paint.is_floor) has_floor_[index] = true;
}

/// To one cell outside the canvas.
std::int64_t Canvas::clip(double coordinate, std::size_t axis) const {
  return static_cast<std::int64_t>(math::clamp(std::floor(coordinate), static_cast<double>(first_[axis] - 1),
                                               static_cast<double>(first_[axis] + size_[axis])));
}

bool Canvas::scan(const Outline& outline, std::size_t along, const Paint& paint) {
  const std::size_t across = 1 - along;
  const auto [lowest, highest] =
      std::minmax_element(outline.points.begin(), outline.points.end(),
                          [&](const Point& a, const Point& b) { return a[across] < b[across]; });
  bool met = false;
  const std::int64_t last_line = clip((*highest)[across], across);
  for (std::int64_t line = clip((*lowest)[across], across); line <= last_line && work_ <= max_work; ++line) {
    find_crossings(outline, along, static_cast<double>(line) + 0.5, crossings_);
    work_ += outline.points.size() + crossings_.size() * 16;
    for (std::size_t pair = 0; pair + 1 < crossings_.size(); pair += 2) {
      double from = std::ceil(crossings_[pair] - 0.5);
      double to = std::ceil(crossings_[pair + 1] - 0.5) - 1;
      const bool is_thin = from > to;
      if (is_thin) from = to = (crossings_[pair] + crossings_[pair + 1]) / 2;
      met = true;
      if (!is_thin && along == 1) continue;  // The rows have covered these centres.
      for (std::int64_t cell = clip(from, along), last = clip(to, along); cell <= last; ++cell, ++work_)
        this->paint(along == 0 ? cell : line, along == 0 ? line : cell, paint);
    }
  }
  return met;
}

bool Canvas::paint(const Outline& outline, const Paint& paint) {
  if (!paint || outline.points.empty()) return true;
  const bool met_row = scan(outline, 0, paint);
  const bool met_column = scan(outline, 1, paint);
  if (!met_row && !met_column) {
    Point sum{};
    for (const Point& point : outline.points) sum = {sum[0] + point[0], sum[1] + point[1]};
    const auto count = static_cast<double>(outline.points.size());
    this->paint(clip(sum[0] / count, 0), clip(sum[1] / count, 1), paint);
  }
  return work_ <= max_work;
}

std::span<const float> Canvas::finish() {
  for (std::size_t index = 0; index < has_floor_.size(); ++index) {
    if (!has_floor_[index]) costs_[index] = 0;
  }
  return costs_;
}

}  // namespace wits::detail::tiled

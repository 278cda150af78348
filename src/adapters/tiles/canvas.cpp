#include "canvas.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace wits::detail::tiled {
namespace {

constexpr std::uint64_t max_work = std::uint64_t{1} << 30U;
/// In tiles: how far a line that was drawn freehand along a border may stray from it.
constexpr double border_slack = 0.25;

}  // namespace

Canvas::Canvas(const Area& area, bool needs_floor)
    : first_{area.first.x, area.first.y},
      size_{area.width, area.height},
      costs_(static_cast<std::size_t>(size_[0] * size_[1]), 1),
      has_floor_(needs_floor ? costs_.size() : 0) {}

std::optional<std::size_t> Canvas::index_of(std::int64_t x, std::int64_t y) const {
  x -= first_[0];
  y -= first_[1];
  if (x < 0 || y < 0 || x >= size_[0] || y >= size_[1]) return std::nullopt;
  return static_cast<std::size_t>(y * size_[0] + x);
}

std::optional<std::size_t> Canvas::index_of(Point point) const {
  return index_of(clip(point[0], 0), clip(point[1], 1));
}

void Canvas::paint(std::int64_t x, std::int64_t y, const Paint& paint) {
  const std::optional<std::size_t> index = index_of(x, y);
  if (!index) return;
  if (paint.cost && costs_[*index] > 0) costs_[*index] = *paint.cost;
  if (paint.is_floor) has_floor_[*index] = true;
}

/// To one cell outside the canvas.
std::int64_t Canvas::clip(double coordinate, std::size_t axis) const {
  return static_cast<std::int64_t>(math::clamp(std::floor(coordinate), static_cast<double>(first_[axis] - 1),
                                               static_cast<double>(first_[axis] + size_[axis])));
}

/// Where the outline crosses a line that runs along one axis, in order. Each pair is a stretch inside it.
void Canvas::find_crossings(const Outline& outline, std::size_t along, double line) {
  const std::size_t across = 1 - along;
  const std::size_t count = outline.points.size();
  crossings_.clear();
  for (std::size_t index = outline.closed ? 0 : 1; index < count; ++index) {
    Point low = outline.points[index == 0 ? count - 1 : index - 1];
    Point high = outline.points[index];
    if (low[across] > high[across]) std::swap(low, high);
    if (line < low[across] || line > high[across] || low[across] == high[across]) continue;
    if (outline.closed && line == high[across]) continue;
    const double at =
        low[along] + (high[along] - low[along]) * ((line - low[across]) / (high[across] - low[across]));
    const double stray =
        math::larger(std::abs(low[along] - std::round(at)), std::abs(high[along] - std::round(at)));
    crossings_.insert(crossings_.end(), outline.closed ? 1 : 2, {at, stray <= border_slack});
  }
  std::sort(crossings_.begin(), crossings_.end(), [](Crossing a, Crossing b) {
    return a.at != b.at ? a.at < b.at : !a.is_on_border && b.is_on_border;
  });
}

void Canvas::paint_stretch(Crossing start, Crossing end, std::size_t along, std::int64_t line,
                           const Paint& paint) {
  double from = std::ceil(start.at - 0.5);
  double to = std::ceil(end.at - 0.5) - 1;
  const bool is_thin = from > to;
  if (is_thin && paint.cost == 0 && start.is_on_border && end.is_on_border) {
    const std::int64_t after = clip(from, along);
    if (const auto index = along == 0 ? index_of(after, line) : index_of(line, after)) {
      fences_.resize(costs_.size());
      fences_[*index] |= along == 0 ? TiledFences::left : TiledFences::top;
    }
    return;
  }
  if (is_thin) from = to = (start.at + end.at) / 2;
  if (!is_thin && along == 1) return;  // The rows have covered these centres.
  for (std::int64_t cell = clip(from, along), last = clip(to, along); cell <= last; ++cell, ++work_)
    this->paint(along == 0 ? cell : line, along == 0 ? line : cell, paint);
}

bool Canvas::scan(const Outline& outline, std::size_t along, const Paint& paint) {
  const std::size_t across = 1 - along;
  const auto [lowest, highest] =
      std::minmax_element(outline.points.begin(), outline.points.end(),
                          [&](const Point& a, const Point& b) { return a[across] < b[across]; });
  bool met = false;
  const std::int64_t last_line = clip((*highest)[across], across);
  for (std::int64_t line = clip((*lowest)[across], across); line <= last_line && work_ <= max_work; ++line) {
    find_crossings(outline, along, static_cast<double>(line) + 0.5);
    work_ += outline.points.size() + crossings_.size() * 16;
    met |= crossings_.size() > 1;
    for (std::size_t pair = 0; pair + 1 < crossings_.size(); pair += 2)
      paint_stretch(crossings_[pair], crossings_[pair + 1], along, line, paint);
  }
  return met;
}

bool Canvas::paint(const Outline& outline, const Paint& paint) {
  if (!paint || outline.points.empty()) return true;
  const bool met_row = scan(outline, 0, paint);
  const bool met_column = scan(outline, 1, paint);
  if (!met_row && !met_column) {
    const Point mean = outline.mean();
    this->paint(clip(mean[0], 0), clip(mean[1], 1), paint);
  }
  return work_ <= max_work;
}

void Canvas::block_bare_cells() {
  for (std::size_t index = 0; index < has_floor_.size(); ++index) {
    if (!has_floor_[index]) costs_[index] = 0;
  }
}

Point Outline::mean() const {
  Point sum{};
  for (const Point& point : points) sum = {sum[0] + point[0], sum[1] + point[1]};
  const auto count = static_cast<double>(points.size());
  return {sum[0] / count, sum[1] / count};
}

Point Outline::extent() const {
  Point low = points.front();
  Point high = low;
  for (const Point& point : points) {
    low = {math::smaller(low[0], point[0]), math::smaller(low[1], point[1])};
    high = {math::larger(high[0], point[0]), math::larger(high[1], point[1])};
  }
  return {high[0] - low[0], high[1] - low[1]};
}

}  // namespace wits::detail::tiled

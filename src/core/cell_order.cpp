#include <bit>
#include <wits/core/detail/cell_order.hpp>

namespace wits::detail {

void CellOrder::build(std::span<const Vec2> points, double row_height, std::uint32_t columns_per_height,
                      std::uint32_t spare_keys) {
  // A millimetre at least, so that the cell of any point in the world fits in 64 bits.
  rows_per_metre_ = 1 / math::larger(row_height, 1e-3);
  columns_per_metre_ = rows_per_metre_ * columns_per_height;

  Vec2 low = points.empty() ? Vec2{} : points.front();
  Vec2 high = low;
  for (const Vec2 point : points) {
    low = {math::smaller(low.x, point.x), math::smaller(low.y, point.y)};
    high = {math::larger(high.x, point.x), math::larger(high.y, point.y)};
  }
  origin_ = cell_of(low.x, low.y);
  const Cell last = cell_of(high.x, high.y);
  const auto columns =
      static_cast<double>(last.column - origin_.column + 1 + 2 * std::int64_t{columns_per_height});
  const auto rows = static_cast<double>(last.row - origin_.row + 3);

  // The table is linear in the number of points. When the bounds need more, rows overlap on a stride
  // that is odd, so that a line of points along z spreads over the whole table.
  const double budget = 2.0 * static_cast<double>(points.size()) + 64;
  const bool fits = columns * rows <= budget;
  stride_ = fits ? static_cast<std::uint32_t>(columns)
                 : static_cast<std::uint32_t>(std::sqrt(budget * columns_per_height)) | 1U;
  const auto wanted = static_cast<std::uint32_t>(fits ? columns * rows : budget);
  mask_ = std::bit_ceil(math::larger(wanted, 3 * stride_ + spare_keys)) - 1;

  // Counted two places up, so that placing the points leaves each cell's start in its own place.
  // Room for the largest table is kept, so that points which spread out do not allocate.
  starts_.reserve(std::bit_ceil(static_cast<std::uint32_t>(budget) + spare_keys) + 2);
  starts_.assign(key_count() + 2, 0);
  keys_.resize(points.size());
  order_.resize(points.size());
  for (std::size_t index = 0; index < points.size(); ++index) {
    keys_[index] = key_of(cell_of(points[index].x, points[index].y));
  }
  for (const std::uint32_t key : keys_) ++starts_[key + 2];
  std::uint32_t total = 0;
  for (std::uint32_t& start : starts_) {
    total += start;
    start = total;
  }
  for (std::uint32_t index = 0; index < points.size(); ++index) order_[starts_[keys_[index] + 1]++] = index;
}

}  // namespace wits::detail

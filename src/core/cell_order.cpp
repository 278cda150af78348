#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/core/detail/cell_order.hpp>

namespace wits::detail {

void CellOrder::build(std::span<const Vec2> points, double row_height, std::uint32_t columns_per_height,
                      std::uint32_t spare_keys) {
  Vec2 low = points.empty() ? Vec2{} : points.front();
  Vec2 high = low;
  for (const Vec2 point : points) {
    low = {math::smaller(low.x, point.x), math::smaller(low.y, point.y)};
    high = {math::larger(high.x, point.x), math::larger(high.y, point.y)};
  }
  lay_out(low, high, points.size(), row_height, columns_per_height, spare_keys);
  const Layout cells = layout_;
  const std::span<std::uint32_t> keys = keys_to_fill(points.size());
  for (std::size_t index = 0; index < points.size(); ++index)
    keys[index] = cells.key_of(cells.cell_of(points[index].x, points[index].y));
  sort();
}

void CellOrder::lay_out(Vec2 low, Vec2 high, std::size_t point_count, double row_height,
                        std::uint32_t columns_per_height, std::uint32_t spare_keys) {
  // A millimetre at least, so that the cell of any point in the world fits in 51 bits.
  layout_.rows_per_meter = 1 / math::larger(row_height, 1e-3);
  layout_.columns_per_meter = layout_.rows_per_meter * columns_per_height;
  layout_.origin = cell_of(low.x, low.y);
  const Cell last = cell_of(high.x, high.y);
  const auto columns =
      static_cast<double>(last.column - layout_.origin.column + 1 + 2 * std::int64_t{columns_per_height});
  const auto rows = static_cast<double>(last.row - layout_.origin.row + 3);

  // The table is linear in the number of points. When the bounds need more, rows overlap on a stride
  // that is odd, so that a line of points along z spreads over the whole table.
  const double budget = 2.0 * static_cast<double>(point_count) + 64;
  const bool fits = columns * rows <= budget;
  layout_.stride = fits ? static_cast<std::uint32_t>(columns)
                        : static_cast<std::uint32_t>(math::sqrt(budget * columns_per_height)) | 1U;
  const auto wanted = static_cast<std::uint32_t>(fits ? columns * rows : budget);
  layout_.mask = std::bit_ceil(math::larger(wanted, 3 * layout_.stride + spare_keys)) - 1;
  // Room for the largest table is kept, so that points which spread out do not allocate.
  starts_.reserve(std::bit_ceil(static_cast<std::uint32_t>(budget) + spare_keys) + 3);
}

void CellOrder::sort() {
  // Counted two places up, so that placing the points leaves each cell's start in its own place.
  starts_.assign(key_count() + 3, 0);
  order_.resize(keys_.size());
  std::uint32_t* const starts = starts_.data();
  for (const std::uint32_t key : keys_) ++starts[key + 2];
  std::uint32_t total = 0;
  for (std::uint32_t& start : starts_) {
    total += start;
    start = total;
  }
  std::uint32_t index = 0;
  for (const std::uint32_t key : keys_) order_[starts[key + 1]++] = index++;
  order_.resize(starts[key_count()]);
}

}  // namespace wits::detail

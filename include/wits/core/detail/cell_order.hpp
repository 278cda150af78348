#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/core/memory.hpp>
#include <wits/core/vec.hpp>

namespace wits::detail {

/// A counting sort of points into cells of the ground plane, with no bounds on where they lie.
///
/// Cell (column, row) has the key `column + row * stride`, wrapped to the table's size. So a row of
/// cells is one run of the sorted order, and far-apart cells may share a key, which costs a distance
/// test but never an answer. Within a cell the input order holds.
class CellOrder {
 public:
  struct Cell {
    std::int64_t column = 0;
    std::int64_t row = 0;
  };

  struct Run {
    std::uint32_t begin;
    std::uint32_t end;
  };

  /// Where cells lie, and how they are numbered.
  struct Layout {
    Cell origin;
    double columns_per_meter = 1;
    double rows_per_meter = 1;
    std::uint32_t stride = 1;
    std::uint32_t mask = 0;

    [[nodiscard]] WITS_INLINE Cell cell_of(double x, double z) const {
      return {nearest_int(x * columns_per_meter), nearest_int(z * rows_per_meter)};
    }
    [[nodiscard]] WITS_INLINE std::uint32_t key_of(Cell cell) const {
      const auto column = static_cast<std::uint32_t>(cell.column - origin.column);
      const auto row = static_cast<std::uint32_t>(cell.row - origin.row);
      return (column + row * stride) & mask;
    }
  };

  /// Cells are `row_height` metres along z, and `columns_per_height` times narrower along x.
  /// The table has room for three rows plus `spare_keys` without wrapping onto itself.
  void build(std::span<const Vec2> points, double row_height, std::uint32_t columns_per_height,
             std::uint32_t spare_keys);

  /// `build` in three steps, for a caller that knows its bounds and works out the keys on its own threads.
  /// A point with the key `key_count()` is left out of the order.
  void lay_out(Vec2 low, Vec2 high, std::size_t point_count, double row_height,
               std::uint32_t columns_per_height, std::uint32_t spare_keys);
  std::span<std::uint32_t> keys_to_fill(std::size_t count) {
    keys_.resize(count);
    return keys_;
  }
  void sort();

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] Cell cell_of(double x, double z) const { return layout_.cell_of(x, z); }
  [[nodiscard]] std::uint32_t key_of(Cell cell) const { return layout_.key_of(cell); }

  /// The sorted positions in `count` keys from `first_key`, which may lie outside the table. `count` is at
  /// most `key_count()`. The second run is empty unless the keys wrap.
  [[nodiscard]] WITS_INLINE std::array<Run, 2> runs(std::uint32_t first_key, std::uint32_t count) const {
    const std::uint32_t from = first_key & layout_.mask;
    const std::uint32_t before_wrap = math::smaller(count, key_count() - from);
    return {Run{starts_[from], starts_[from + before_wrap]}, Run{0, starts_[count - before_wrap]}};
  }

  [[nodiscard]] std::uint32_t key_count() const { return layout_.mask + 1; }
  [[nodiscard]] std::uint32_t stride() const { return layout_.stride; }
  /// The input index at each sorted position.
  [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }
  /// The key of each input point.
  [[nodiscard]] std::span<const std::uint32_t> keys() const { return keys_; }

 private:
  /// For |x| below 2⁵¹: the sum's last bits are the nearest whole number.
  WITS_INLINE static std::int64_t nearest_int(double x) {
    constexpr double shift = 0x1.8p52;
    return std::bit_cast<std::int64_t>(x + shift) - std::bit_cast<std::int64_t>(shift);
  }

  Vector<std::uint32_t> keys_;
  Vector<std::uint32_t> starts_;
  Vector<std::uint32_t> order_;
  Layout layout_;
};

}  // namespace wits::detail

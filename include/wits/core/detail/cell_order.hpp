#pragma once

#include <array>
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

  /// Cells are `row_height` metres along z, and `columns_per_height` times narrower along x.
  /// The table has room for three rows plus `spare_keys` without wrapping onto itself.
  void build(std::span<const Vec2> points, double row_height, std::uint32_t columns_per_height,
             std::uint32_t spare_keys);

  [[nodiscard]] Cell cell_of(double x, double z) const {
    return {floor_to_int(x * columns_per_metre_), floor_to_int(z * rows_per_metre_)};
  }
  [[nodiscard]] std::uint32_t key_of(Cell cell) const {
    const auto column = static_cast<std::uint32_t>(cell.column - origin_.column);
    const auto row = static_cast<std::uint32_t>(cell.row - origin_.row);
    return (column + row * stride_) & mask_;
  }

  /// The sorted positions in `count` keys from `first_key`, which may lie outside the table. `count` is at
  /// most `key_count()`. The second run is empty unless the keys wrap.
  [[nodiscard]] WITS_INLINE std::array<Run, 2> runs(std::uint32_t first_key, std::uint32_t count) const {
    const std::uint32_t from = first_key & mask_;
    const std::uint32_t before_wrap = math::smaller(count, key_count() - from);
    return {Run{starts_[from], starts_[from + before_wrap]}, Run{0, starts_[count - before_wrap]}};
  }

  [[nodiscard]] std::uint32_t key_count() const { return mask_ + 1; }
  [[nodiscard]] std::uint32_t stride() const { return stride_; }
  /// The input index at each sorted position.
  [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }
  /// The key of each input point.
  [[nodiscard]] std::span<const std::uint32_t> keys() const { return keys_; }

 private:
  static std::int64_t floor_to_int(double x) {
    const auto whole = static_cast<std::int64_t>(x);
    return whole - (static_cast<double>(whole) > x ? 1 : 0);
  }

  Vector<std::uint32_t> keys_;
  Vector<std::uint32_t> starts_;
  Vector<std::uint32_t> order_;
  Cell origin_;
  double columns_per_metre_ = 1;
  double rows_per_metre_ = 1;
  std::uint32_t stride_ = 1;
  std::uint32_t mask_ = 0;
};

}  // namespace wits::detail

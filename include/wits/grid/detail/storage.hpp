#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <wits/core/memory.hpp>
#include <wits/grid/cell.hpp>
#include <wits/grid/detail/stop_lines.hpp>

namespace wits::detail {

/// Labels the connected parts of a grid, and keeps the labels exact through edits. A diagonal move
/// needs both cells beside it, so four-way and eight-way moves connect the same cells.
class GridRegions {
 public:
  /// `costs` is positive where a cell is walkable.
  void build(const Vector<float>& costs, std::uint32_t stride);
  void open(std::uint32_t slot);
  void block(std::uint32_t slot);

  /// 0 for a blocked cell. The numbers depend on the order of edits, so only compare them.
  [[nodiscard]] std::uint32_t of(std::uint32_t slot) const { return labels_[slot]; }

 private:
  std::uint32_t new_label();
  void relabel(std::uint32_t seed, std::uint32_t label);
  bool split(std::uint32_t a, std::uint32_t b);

  std::uint32_t stride_ = 0;
  Vector<std::uint32_t> labels_;
  Vector<std::uint32_t> sizes_;
  Vector<std::uint32_t> spare_labels_;
  std::array<Vector<std::uint32_t>, 2> floods_;
};

struct GridIndex;

/// Counts the maps over one grid, each of which holds `token`. A copy of the grid has a count of its own.
struct GridUsers {
  GridUsers() = default;
  GridUsers(const GridUsers& /*other*/) {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): nothing is copied.
  GridUsers& operator=(const GridUsers& /*other*/) { return *this; }

  Shared<const char> token = share('\0');
};

/// What searches read. Cells are kept row by row in slots, inside a border of blocked cells.
struct GridStorage {
  std::int32_t width = 0;
  std::int32_t height = 0;
  std::uint32_t stride = 0;
  Vector<float> costs;               ///< negated while a cell is blocked
  Vector<std::uint8_t> moves;        ///< a bit for each direction that can be taken from a cell
  Vector<std::uint8_t> see_through;  ///< 1 where a cell is so marked; empty until one is
  StopLines jumps;                   ///< marks the cells where a shortest path may leave a straight line
  GridRegions regions;
  Shared<const GridIndex> index;
  GridUsers users;

  std::uint32_t walkable_count = 0;
  std::uint32_t cheapest_count = 0;
  float cheapest = 1;
  std::uint64_t total_cost = 0;  ///< in 1024ths, each cell rounded up

  [[nodiscard]] std::uint32_t slot(GridCell cell) const {
    return static_cast<std::uint32_t>(cell.y + 1) * stride + static_cast<std::uint32_t>(cell.x + 1);
  }
};

}  // namespace wits::detail

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "moves.hpp"

namespace wits::detail {

/// The open cells at the outer corners of walls. Two cells are linked if every shortest way between them
/// across open ground is free and passes no other corner. Some shortest path between any two cells is a
/// chain of links (Uras, Koenig and Hernández, subgoal graphs).
class GridCorners {
 public:
  explicit GridCorners(const Grid& grid);

  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(cells_.size()); }
  [[nodiscard]] GridCell cell_of(std::uint32_t corner) const { return unpack_cell(cells_[corner]); }
  [[nodiscard]] bool is_corner(GridCell cell) const { return stops_.is_marked(stops_.position(cell, 0)); }
  [[nodiscard]] std::uint32_t corner_at(GridCell cell) const { return corner_at_[stops_.position(cell, 0)]; }
  [[nodiscard]] std::size_t bytes() const {
    return stops_.bytes() + (corner_at_.capacity() + cells_.capacity()) * sizeof(std::uint32_t);
  }

  /// Lists the corners linked to any walkable cell.
  void find_links(const GridStorage& storage, GridCell cell, Vector<GridCell>& found) const;

 private:
  StopLines stops_;
  Vector<std::uint32_t> corner_at_;
  Vector<std::uint32_t> cells_;
};

/// The prices of the ways from one cell to the landmarks of its region. No path between two cells is
/// cheaper than the difference of their prices to any landmark.
struct alignas(64) LandmarkPrices {
  static constexpr std::size_t count = 16;
  /// Dearer ways are cut to this, which keeps the bound true.
  static constexpr std::int32_t dearest = INT32_MAX;

  static std::int32_t cut(std::uint64_t price) {
    return static_cast<std::int32_t>(math::smaller<std::uint64_t>(price, dearest));
  }

  std::array<std::int32_t, count> to{};
};

/// By corner.
Vector<LandmarkPrices> place_landmarks(const GridStorage& storage, const GridCorners& corners);

}  // namespace wits::detail

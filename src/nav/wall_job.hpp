#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>

#include "sampler.hpp"

namespace wits::detail {

TrueWalls no_walls_yet(const BakePlan& plan);

/// The part of a bake that gathers true walls. It asks for them only round closed sides, so it follows a few
/// rows behind the joining of floors.
class WallJob {
 public:
  using ChangeTest = FunctionRef<bool(GridCell cell, std::int32_t reach)>;

  WallJob(const BakePlan& plan, const Floors& old, Floors& made, Sampler& sampler)
      : plan_(plan), old_(old), made_(made), sampler_(sampler) {}

  /// Call it after reading each row. Walls that are not near a change are copied from the old surface.
  void follow(std::int32_t read_row, ChangeTest is_near_change);

 private:
  /// Columns beyond a closed side in which its wall is looked for.
  static constexpr std::int32_t search_depth = 2;

  /// A column that is near a closed side, and the height of the floor that has the side.
  struct Site {
    std::int32_t x = 0;
    float height = 0;

    friend auto operator<=>(const Site&, const Site&) = default;
  };

  Vector<Site>& sites_in(std::int32_t row) { return sites_[static_cast<std::size_t>(row) % sites_.size()]; }
  void note_sites(std::int32_t row, ChangeTest is_near_change);
  void note_side(const Floor& floor, GridCell out);
  void fill_row(std::int32_t row, ChangeTest is_near_change);
  void trace_column(GridCell cell, std::span<const Site> sites);
  void widen_banks(NodeRange column, std::size_t first_wall);

  const BakePlan& plan_;
  const Floors& old_;
  Floors& made_;
  Sampler& sampler_;
  std::int32_t noted_rows_ = 0;
  std::int32_t filled_rows_ = 0;
  std::array<Vector<Site>, 2 * search_depth + 2> sites_;  ///< a ring of rows
};

}  // namespace wits::detail

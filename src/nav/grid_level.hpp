#pragma once

#include <cstdint>
#include <wits/nav/detail/level.hpp>

namespace wits::detail {

struct CellState {
  GridCell cell{};
  float cost = 1;  ///< negated while it is blocked
  bool see_through = false;

  static CellState in(const GridStorage& storage, GridCell cell);
  Result<void> write_to(Grid& grid) const;
  /// Whether `Grid::from_costs` cannot make it.
  [[nodiscard]] bool is_odd() const { return see_through || (cost < 0 && cost != -1); }

  friend bool operator==(const CellState&, const CellState&) = default;

  void fields(Archive& archive);
};

/// A grid, as its difference from the one that the map was made with.
struct GridChange {
  GridPlacement placement{};
  GridCell size{};
  bool indexed = false;
  SplitHash hash{};           ///< the grid's
  Vector<CellState> cells{};  ///< row by row

  [[nodiscard]] bool has_frame_of(const GridChange& other) const {
    return size == other.size && placement.cell_size == other.placement.cell_size &&
           placement.origin == other.placement.origin;
  }
  friend bool operator==(const GridChange& a, const GridChange& b) {
    return a.has_frame_of(b) && a.indexed == b.indexed && a.cells == b.cells;
  }

  void fields(Archive& archive);
};

/// The level of a map over a grid. The game may edit the grid itself, so changes are found by comparing.
class GridLevel final : public KeptLevel {
 public:
  GridLevel(NavMap& map, Shared<const Grid> grid);

  /// The pointer changes when a grid that other maps share has to be edited.
  [[nodiscard]] const Shared<const Grid>& grid() const { return grid_; }
  [[nodiscard]] std::uint64_t changes() const { return grid_->changes() + earlier_changes_; }
  [[nodiscard]] Value contents() const;

  using KeptLevel::change_level;
  Result<void> change_level(const Grid& grid) override;
  Result<void> rebake(const NavBounds& area) override;
  [[nodiscard]] std::uint64_t first_hash() const override { return first_hash_; }
  [[nodiscard]] Geometry geometry() const override { return {.grid = grid_}; }
  void catch_up() override;

 private:
  [[nodiscard]] bool is_changed() const override { return now_ != first_ || told_ != first_; }
  void change_fields(Archive& archive) override;
  void undo_changes() override;
  [[nodiscard]] std::uint64_t unchanged_hash() const override { return first_hash_; }
  void gather_news() override;

  [[nodiscard]] CellState first_state(GridCell cell) const;
  void compare(const Grid& grid, GridChange& change) const;
  [[nodiscard]] NavBounds area_between(const GridChange& one, const GridChange& other) const;
  [[nodiscard]] Result<Grid> build(const GridChange& change) const;
  Result<void> become(const GridChange& change);
  Grid& editable_grid();
  void note_grid();

  Shared<const Grid> grid_;
  Shared<const char> user_;  ///< counts this map among the grid's
  std::uint64_t earlier_changes_ = 0;
  bool is_edited_ = false;

  GridChange first_;  ///< with no cells
  std::uint64_t first_hash_ = 0;
  GridStorage first_cells_;  ///< only the size, costs, marks and index

  GridChange now_;
  GridChange told_;  ///< at the last `take_news`
  GridChange scratch_;
  std::uint64_t seen_changes_ = 0;
  std::uint64_t seen_hash_ = 0;
};

}  // namespace wits::detail

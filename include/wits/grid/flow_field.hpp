#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <wits/grid/detail/label.hpp>
#include <wits/grid/grid.hpp>
#include <wits/grid/search.hpp>

namespace wits {

struct FlowFieldOptions {
  bool diagonal = true;              ///< false allows only the four straight moves
  double max_cost = math::infinity;  ///< 0 or more; cells whose way costs more are left out

  friend bool operator==(const FlowFieldOptions&, const FlowFieldOptions&) = default;

  void fields(Archive& archive) {
    archive.field("diagonal", diagonal);
    archive.field("max_cost", max_cost, Limits::at_least(0).or_infinite());
  }
};

/// The cheapest way from every cell to the nearest of some goals, for many agents at once. It follows
/// from the grid and the goals alone, so there is nothing to save. Any number of threads may ask it.
class FlowField {
 public:
  /// Does nothing if the grid, goals and options are those of the last call, so call it every step.
  /// Goals that are blocked or outside attract nobody.
  Result<void> update(const Grid& grid, std::span<const GridCell> goals,
                      const FlowFieldOptions& options = {});
  Result<void> update(const Grid& grid, GridCell goal, const FlowFieldOptions& options = {}) {
    return update(grid, std::span(&goal, 1), options);
  }

  /// Whether the last `update` saw the grid as it is now. The questions below assert this.
  [[nodiscard]] bool is_current(const Grid& grid) const { return grid_hash_ == grid.hash(); }

  /// Of the way to a goal; infinite if there is none.
  [[nodiscard]] double cost(const Grid& grid, GridCell cell) const;
  /// The cell to move to. A goal gives itself, and a cell with no way gives none.
  [[nodiscard]] std::optional<GridCell> next(const Grid& grid, GridCell cell) const;
  /// A level unit vector towards the centre of the next cell; zero in a goal, or with no way.
  [[nodiscard]] Vec3 direction(const Grid& grid, Vec3 position) const;

 private:
  void flood(const Grid& grid);

  std::optional<std::uint64_t> grid_hash_;
  Vector<GridCell> goals_;
  FlowFieldOptions options_;
  double cost_per_price_ = 0;
  Vector<detail::GridLabel> labels_;
  detail::GridWorkHolder work_;
};

}  // namespace wits

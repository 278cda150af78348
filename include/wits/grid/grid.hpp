#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <wits/core/detail/internals.hpp>
#include <wits/core/result.hpp>
#include <wits/core/vec.hpp>
#include <wits/grid/detail/storage.hpp>

namespace wits {

/// Where a grid lies. Cell (x, y) covers x to x + 1 and z = y to y + 1, times `cell_size`, from `origin`.
struct GridPlacement {
  float cell_size = 1;  ///< metres, 0.001 to 10⁶
  Vec3 origin{};        ///< metres; its y is the height of the floor

  void fields(Archive& archive) {
    archive.field("cell_size", cell_size, Limits::between(0.001, 1e6));
    archive.field("origin", origin, limits::coordinate);
  }
};

/// A flat map of square cells, each blocked or walkable at a cost. All that lies outside is blocked.
/// Any number of threads may read a grid while none edits it.
class Grid {
 public:
  static constexpr std::int32_t max_side = 65535;
  static constexpr std::int64_t max_cells = std::int64_t{1} << 26U;
  static constexpr float min_cost = 0.001F;
  static constexpr float max_cost = 1e6F;

  /// No cells.
  Grid() = default;

  /// Every cell is walkable at cost 1.
  static Result<Grid> create(std::int64_t width, std::int64_t height, const GridPlacement& placement = {});
  /// One cost for each cell, row by row. 0 or infinity is a blocked cell.
  static Result<Grid> from_costs(std::int64_t width, std::int64_t height, std::span<const float> costs,
                                 const GridPlacement& placement = {});
  /// `.`, `G` and `S` cost 1, and the digits 1 to 9 cost that much. `#`, `@`, `O`, `T` and `W` are blocked,
  /// and `~` is blocked but see-through.
  static Result<Grid> from_rows(std::span<const std::string_view> rows, const GridPlacement& placement = {});
  static Result<Grid> from_rows(std::initializer_list<std::string_view> rows,
                                const GridPlacement& placement = {}) {
    return from_rows(std::span(rows.begin(), rows.size()), placement);
  }
  /// From any container of strings.
  template <class Rows>
  static Result<Grid> from_rows(const Rows& rows, const GridPlacement& placement = {}) {
    const Vector<std::string_view> views(std::begin(rows), std::end(rows));
    return from_rows(std::span(views), placement);
  }
  /// `rows[y][x]` is 0 where a cell is walkable, as in yuka-kit.
  template <class Rows = std::initializer_list<std::initializer_list<int>>>
  static Result<Grid> from_ints(const Rows& rows, const GridPlacement& placement = {}) {
    Vector<std::string> text;
    for (const auto& row : rows) {
      text.emplace_back();
      for (const auto value : row) text.back() += value == 0 ? '.' : '#';
    }
    return from_rows(text, placement);
  }
  /// Refuses what no grid can hold. A reader asks this before it allocates.
  static Result<void> check_size(std::int64_t width, std::int64_t height);

  [[nodiscard]] std::int32_t width() const { return storage_.width; }
  [[nodiscard]] std::int32_t height() const { return storage_.height; }
  [[nodiscard]] std::size_t walkable_count() const { return storage_.walkable_count; }
  [[nodiscard]] bool contains(GridCell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < width() && cell.y < height();
  }
  [[nodiscard]] WITS_INLINE bool is_walkable(GridCell cell) const {
    return contains(cell) && storage_.jumps.is_open(storage_.slot(cell));
  }
  /// What a straight move into the cell costs; a diagonal one costs √2 times that. Infinite if blocked.
  [[nodiscard]] WITS_INLINE float cost(GridCell cell) const {
    const float stored = contains(cell) ? storage_.costs[storage_.slot(cell)] : 0;
    return stored > 0 ? stored : math::infinity;
  }
  /// Whether the cell is marked to let sight through while it is blocked, as water or a fence does.
  [[nodiscard]] bool is_see_through(GridCell cell) const {
    return !storage_.see_through.empty() && contains(cell) && storage_.see_through[storage_.slot(cell)] != 0;
  }
  /// Whether all walkable cells cost the same.
  [[nodiscard]] bool is_uniform() const { return storage_.cheapest_count == storage_.walkable_count; }
  /// Whether a path joins two cells. Takes constant time.
  [[nodiscard]] bool are_connected(GridCell a, GridCell b) const {
    return is_walkable(a) && contains(b) &&
           storage_.regions.of(storage_.slot(a)) == storage_.regions.of(storage_.slot(b));
  }

  /// A cell keeps its cost while it is blocked.
  Result<void> set_walkable(GridCell cell, bool walkable);
  /// From `min_cost` to `max_cost`. A blocked cell stays blocked.
  Result<void> set_cost(GridCell cell, float cost);
  /// A cell keeps the mark while it is walkable.
  Result<void> set_see_through(GridCell cell, bool see_through);
  /// Refuses a place so far out that floats could not tell the cells apart.
  Result<void> set_placement(const GridPlacement& placement);

  /// Prepares for `GridMethod::indexed`. Opening or blocking a cell drops the index; copies share it.
  void build_index();
  [[nodiscard]] bool has_index() const { return storage_.index != nullptr; }
  [[nodiscard]] std::size_t index_bytes() const;

  /// Goes up with each edit that changes something.
  [[nodiscard]] std::uint64_t changes() const { return changes_; }
  /// Of the size, placement, walls, marks and costs, however they came about. Takes constant time.
  [[nodiscard]] std::uint64_t hash() const { return frame_hash_ + cells_hash_ + marks_hash_; }

  [[nodiscard]] const GridPlacement& placement() const { return placement_; }
  [[nodiscard]] float cell_size() const { return placement_.cell_size; }
  /// The cell under a position, which may be outside the grid. NaN is outside.
  [[nodiscard]] GridCell cell_at(Vec3 position) const;
  /// At the height of the floor.
  [[nodiscard]] Vec3 center_of(GridCell cell) const;

 private:
  friend struct detail::Internals;

  Result<void> check_inside(GridCell cell) const;
  void write(GridCell cell, float stored_cost);
  void count_in(std::uint32_t slot);
  void count_out(std::uint32_t slot);
  void count_all();

  detail::GridStorage storage_;
  GridPlacement placement_;
  std::uint64_t changes_ = 0;
  std::uint64_t frame_hash_ = 0;
  std::uint64_t cells_hash_ = 0;
  std::uint64_t marks_hash_ = 0;
};

}  // namespace wits

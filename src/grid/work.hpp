#pragma once

#include <algorithm>
#include <wits/grid/search.hpp>

#include "moves.hpp"
#include "open_list.hpp"

namespace wits::detail {

inline std::uint32_t pack_cell(GridCell cell) {
  return static_cast<std::uint32_t>(cell.y) << 16U | static_cast<std::uint32_t>(cell.x);
}
inline GridCell unpack_cell(std::uint32_t packed) {
  return {static_cast<std::int32_t>(packed & 0xFFFFU), static_cast<std::int32_t>(packed >> 16U)};
}

/// The best known way to a node: its price, the direction it arrives in, and whether it is settled.
class Label {
 public:
  Label() = default;
  Label(std::uint64_t price, unsigned arrival) : bits_(price << 4U | arrival) {}

  [[nodiscard]] std::uint64_t price() const { return bits_ >> 4U; }
  [[nodiscard]] unsigned arrival() const { return static_cast<unsigned>(bits_ & 7U); }
  [[nodiscard]] bool is_closed() const { return (bits_ & 8U) != 0; }
  void close() { bits_ |= 8U; }

 private:
  std::uint64_t bits_ = UINT64_MAX;
};

/// A search's working memory, and the question that it is part-way through.
struct GridWork {
  /// Each search counts its prices from a base lower than the last by `ceiling`, the most that a path can
  /// cost. Old labels then lose to any new one, and need no clearing until the bases run out.
  void renew_labels(std::size_t count, std::uint64_t ceiling) {
    if (base < ceiling) {
      std::fill(labels.begin(), labels.end(), Label{});
      base = Label{}.price();
    }
    if (labels.size() < count) labels.resize(count);
    base -= ceiling;
  }

  bool is_live = false;
  GridRequest request;
  std::uint64_t grid_hash = 0;
  std::uint32_t expansions = 0;
  GridCell goal;  ///< always reachable: for a partial path, the cell that stands in
  PathReason reason = PathReason::none;

  MovePrices estimate;
  CostScale scale;
  std::uint64_t base = 0;
  Vector<Label> labels;
  Vector<GridCell> corners;  ///< of the finished path, goal first, joined by straight or diagonal lines
  OpenList open;
};

void begin_astar(const Grid& grid, GridWork& work);
/// Expands until `work.expansions` is `limit`. Returns whether it reached the goal and set the corners.
bool run_astar(const Grid& grid, GridWork& work, std::uint32_t limit);

}  // namespace wits::detail

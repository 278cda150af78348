#include "corners.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "open_list.hpp"

namespace wits::detail {
namespace {

bool is_at_corner(unsigned moves) {
  return std::any_of(grid_steps.begin() + 4, grid_steps.end(), [&](GridCell step) {
    const unsigned sides = move_bit(step.x, 0) | move_bit(0, step.y);
    return (moves & (sides | move_bit(step.x, step.y))) == sides;
  });
}

/// Gives each region its own landmarks, each as far as can be from those before it.
class LandmarkPlacer {
 public:
  LandmarkPlacer(const GridStorage& storage, const GridCorners& corners)
      : prices_(corners.count(), unreached), remoteness_(corners.count(), unreached), first_link_(1, 0) {
    Vector<GridCell> found;
    for (std::uint32_t corner = 0; corner < corners.count(); ++corner) {
      const GridCell cell = corners.cell_of(corner);
      corners.find_links(storage, cell, found);
      for (const GridCell end : found)
        links_.push_back({corners.corner_at(end), LandmarkPrices::cut(uniform_prices.between(cell, end))});
      first_link_.push_back(links_.size());
      if (room_.size() < found.size()) room_.resize(found.size());
    }
  }

  Vector<LandmarkPrices> place_all() {
    Vector<LandmarkPrices> table(prices_.size());
    Vector<std::uint32_t> region;
    for (std::uint32_t seed = 0; seed < prices_.size(); ++seed) {
      if (remoteness_[seed] != unreached) continue;
      flood(seed);
      region = reached_;
      std::sort(region.begin(), region.end());
      for (std::size_t column = 0;; ++column) {
        const std::uint32_t remotest = record(region, column, table);
        if (column + 1 == math::smaller(LandmarkPrices::count, region.size())) break;
        flood(remotest);
      }
    }
    return table;
  }

 private:
  static constexpr std::uint64_t unreached = UINT64_MAX;

  struct Link {
    std::uint32_t corner = 0;
    std::int32_t price = 0;
  };

  // Prices less than one move apart cannot improve each other, so the keys drop their low bits.
  void flood(std::uint32_t source) {
    constexpr auto coarse = static_cast<unsigned>(std::bit_width(uniform_prices.straight) - 1);
    const std::span improved(room_);
    reached_.clear();
    prices_[source] = 0;
    open_.reset(0, 0);
    open_.push(0, source);
    while (!open_.empty()) {
      const std::uint32_t corner = open_.pop();
      const std::uint64_t before = prices_[corner];
      if (before >> coarse != open_.key()) continue;
      reached_.push_back(corner);
      std::size_t count = 0;
      for (std::size_t at = first_link_[corner]; at < first_link_[corner + 1]; ++at) {
        const Link link = links_[at];
        const std::uint64_t price = before + static_cast<std::uint32_t>(link.price);
        const std::uint64_t known = prices_[link.corner];
        prices_[link.corner] = math::smaller(known, price);
        improved[count] = link.corner;
        count += price >> coarse < known >> coarse ? 1 : 0;
      }
      for (const std::uint32_t next : improved.first(count)) {
        WITS_PREFETCH(links_.data() + first_link_[next]);
        open_.push(prices_[next] >> coarse, next);
      }
    }
  }

  /// Moves the flood's prices into a column, and returns the next landmark.
  std::uint32_t record(const Vector<std::uint32_t>& region, std::size_t column,
                       Vector<LandmarkPrices>& table) {
    std::uint32_t remotest = region.front();
    for (const std::uint32_t corner : region) {
      const std::uint64_t price = std::exchange(prices_[corner], unreached);
      table[corner].to[column] = LandmarkPrices::cut(price);
      remoteness_[corner] = math::smaller(remoteness_[corner], price);
      if (remoteness_[corner] > remoteness_[remotest]) remotest = corner;
    }
    return remotest;
  }

  Vector<std::uint64_t> prices_;
  Vector<std::uint64_t> remoteness_;  ///< the price to the nearest landmark so far
  Vector<std::size_t> first_link_;
  Vector<Link> links_;
  Vector<std::uint32_t> reached_;
  Vector<std::uint32_t> room_;  ///< as long as the most links of one corner
  OpenList open_;
};

}  // namespace

GridCorners::GridCorners(const Grid& grid) {
  const GridStorage& storage = Internals::storage(grid);
  stops_.reset(grid.width(), grid.height());
  corner_at_.resize(storage.costs.size());
  for (std::int32_t y = 0; y < grid.height(); ++y) {
    for (std::int32_t x = 0; x < grid.width(); ++x) {
      if (!grid.is_walkable({x, y})) continue;
      const bool is_marked = is_at_corner(storage.moves[storage.slot({x, y})]);
      for (unsigned direction = 0; direction < 4; ++direction) stops_.set({x, y}, direction, true, is_marked);
      if (!is_marked) continue;
      corner_at_[stops_.position({x, y}, 0)] = count();
      cells_.push_back(pack_cell({x, y}));
    }
  }
}

// Walks out along each diagonal, and looks along the two straight directions beside it from every cell.
// Each look reaches no farther than the one before, or a wall or corner would lie on some shortest way.
void GridCorners::find_links(const GridStorage& storage, GridCell cell, Vector<GridCell>& found) const {
  const auto look = [&](GridCell from, std::uint32_t bit, unsigned direction, std::int32_t reach) {
    const StopLines::Run run = stops_.run_from(bit);
    if (run.steps < reach && run.marks != 0) found.push_back(stepped(from, direction, run.steps));
    return math::smaller(reach, run.steps);
  };
  found.clear();
  std::array<std::int32_t, 4> reaches{};
  for (unsigned direction = 0; direction < 4; ++direction)
    reaches[direction] = look(cell, stops_.position(cell, direction), direction, INT32_MAX);
  for (unsigned diagonal = 4; diagonal < 8; ++diagonal) {
    const GridCell step = grid_steps[diagonal];
    const unsigned across = direction_of(step.x, 0);
    const unsigned down = direction_of(0, step.y);
    std::int32_t across_reach = reaches[across];
    std::int32_t down_reach = reaches[down];
    std::uint32_t slot = storage.slot(cell);
    std::uint32_t across_bit = stops_.position(cell, across);
    std::uint32_t down_bit = stops_.position(cell, down);
    const std::uint32_t slot_step = stops_.offset(step, 0);
    const std::uint32_t across_step = stops_.offset(step, across);
    const std::uint32_t down_step = stops_.offset(step, down);
    for (GridCell at = cell; (storage.moves[slot] & 1U << diagonal) != 0;) {
      at = {at.x + step.x, at.y + step.y};
      slot += slot_step;
      across_bit += across_step;
      down_bit += down_step;
      if (stops_.is_marked(across_bit)) {
        found.push_back(at);
        break;
      }
      across_reach = look(at, across_bit, across, across_reach);
      down_reach = look(at, down_bit, down, down_reach);
    }
  }
}

Vector<LandmarkPrices> place_landmarks(const GridStorage& storage, const GridCorners& corners) {
  return make_owned<LandmarkPlacer>(storage, corners)->place_all();
}

}  // namespace wits::detail

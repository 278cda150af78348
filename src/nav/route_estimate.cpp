#include "route_estimate.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace wits::detail {

std::uint64_t RouteEstimate::straight_between(GridCell a, GridCell b) const {
  const double across = a.x - b.x;
  const double down = a.y - b.y;
  return static_cast<std::uint64_t>(math::sqrt(across * across + down * down) *
                                    static_cast<double>(prices_.straight));
}

void RouteEstimate::set(const Terrain& terrain, std::span<const LinkEdge> links, std::optional<GridCell> goal,
                        MovePrices prices, bool is_any_angle) {
  prices_ = prices;
  is_any_angle_ = is_any_angle;
  units_ = static_cast<double>(prices.straight) / (terrain.least_cost() * terrain.frame.size);
  goal_ = goal.value_or(GridCell{});
  most_ = goal ? UINT64_MAX : 0;
  shortcuts_.clear();
  candidates_.clear();
  shortcuts_.reserve(links.size());
  candidates_.reserve(links.size());
  for (const LinkEdge& link : links) {
    const GridCell entry = terrain.map.cell_of(link.from);
    const GridCell exit = terrain.map.cell_of(link.to);
    const std::uint64_t cost = in_units(link.cost);
    // A short link at a slant beats the cells' moves by less than smoothing will.
    if (goal && cost + prices.straight / 2 < between(entry, exit))
      candidates_.push_back({entry, exit, cost, cost + between(exit, goal_)});
  }
  // With more than this, the estimate takes one to be at hand.
  constexpr std::size_t most_chained = 64;
  if (candidates_.size() <= most_chained) return chain_shortcuts();
  most_ = std::ranges::min(candidates_, {}, &Shortcut::rest).rest;
}

void RouteEstimate::chain_shortcuts() {
  while (!candidates_.empty()) {
    Shortcut& least = *std::ranges::min_element(candidates_, {}, &Shortcut::rest);
    const Shortcut settled = least;
    least = candidates_.back();
    candidates_.pop_back();
    if (settled.rest >= from(settled.entry)) continue;
    shortcuts_.push_back(settled);
    for (Shortcut& other : candidates_)
      other.rest = math::smaller(other.rest, other.cost + between(other.exit, settled.entry) + settled.rest);
  }
}

}  // namespace wits::detail

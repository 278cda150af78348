#include "jump_search.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace wits::detail {
namespace {

/// A grid with more cells than this is large.
constexpr std::size_t most_cells_searched_whole = 1U << 20U;
/// Expansions after which a search on a large grid looks for a corridor.
constexpr std::uint32_t nearby_work = 4096;
/// A corridor minds only walls and links. Where prices add more than this to its route, another may be
/// better.
constexpr double most_corridor_surcharge = 1.02;
/// A run takes as long to begin as to pass over this many cells, and an expansion as long as this many runs.
constexpr std::uint32_t cells_for_one_run = 256;
constexpr std::uint32_t runs_for_one_expansion = 64;

}  // namespace

template <bool is_laid, bool seeks_nearest>
struct JumpSearch::Scan {
  [[nodiscard]] WITS_INLINE bool halts_at(std::uint32_t slot) const {
    return is_laid && search.laid_->halts_at(slot);
  }

  WITS_INLINE void passed(std::uint32_t from, unsigned direction, std::int32_t steps) {
    cells += cells_for_one_run + static_cast<std::uint32_t>(steps);
    if constexpr (seeks_nearest) {
      const GridCell first = unpack_cell(from);
      const GridCell way = grid_steps[direction];
      const std::int32_t abreast =
          (search.wanted_.x - first.x) * way.x + (search.wanted_.y - first.y) * way.y;
      search.consider_end(stepped(first, direction, math::clamp(abreast, 0, steps - 1)), stop);
    }
  }

  JumpSearch& search;
  std::uint32_t stop = 0;
  std::uint32_t cells = 0;
};

bool JumpSearch::suits(const Terrain& terrain, const CellTrip& trip) {
  const Grid* grid = terrain.map.plain_grid();
  return grid != nullptr && grid->is_uniform() && trip.diagonal && terrain.profile.exposure == 0 &&
         2 * terrain.profile.radius <= terrain.frame.size;
}

void JumpSearch::begin(const Terrain& terrain, std::span<const LinkEdge> links, const CellTrip& trip) {
  terrain_ = &terrain;
  links_ = links;
  trip_ = trip;
  const Grid& grid = *terrain.map.plain_grid();
  level_ = grid.placement().origin.y;
  least_cost_ = terrain.least_cost();
  start_ = terrain.map.cell_of(trip.start);
  goal_ = trip.goal_cell(terrain.map).value_or(start_);
  wanted_ = terrain.frame.nearest_cell(trip.wanted);
  estimate_.set(terrain, links, trip.goal_cell(terrain.map), uniform_prices);
  cells_ = &Internals::storage(grid);
  laid_ = nullptr;
  if (terrain.map.zones().has_active() || !links.empty() || trip.tolls != nullptr) {
    Owned<LaidGrid>& kept = laid_grids_[LaidGrid::class_of(terrain)];
    if (!kept) kept = make_owned<LaidGrid>();
    LaidGrid& laid = *kept;
    laid.lay(terrain, links, trip.tolls);
    laid_ = &laid;
    cells_ = &laid.cells();
  }
  scan_room_.resize(scan_capacity(*cells_));
  done_ = 0;
  owed_ = 0;
  const bool is_large = terrain.map.node_count() > most_cells_searched_whole;
  start_stage(trip.goal == no_node ? Stage::nearest : is_large ? Stage::nearby : Stage::whole);
}

void JumpSearch::start_stage(Stage stage) {
  stage_ = stage;
  if (stage == Stage::coarse) return tiles_.begin(terrain_->map, *cells_, links_, estimate_, start_, goal_);
  stops_.clear();
  open_.reset(estimate_.from(start_), jump_bucket_shift);
  offer(priced_stop_at(start_), 0, 0, at_start);
  end_ = {start_};
}

std::uint32_t JumpSearch::priced_stop_at(GridCell cell) {
  const std::uint32_t stop = stops_.number_of(pack_cell(cell));
  if (stops_[stop].price == 0) {
    const float cost = terrain_->cost_at(place_of(cell), [](float limit) { return limit; });
    stops_[stop].price = static_cast<float>(cost / least_cost_);
  }
  return stop;
}

WITS_INLINE std::uint64_t JumpSearch::cost_between(GridCell from, GridCell to, float price) const {
  const std::uint64_t least = uniform_prices.between(from, to);
  return price == 1 ? least : static_cast<std::uint64_t>(static_cast<double>(least) * price);
}

WITS_INLINE void JumpSearch::offer(std::uint32_t stop, std::uint64_t cost, std::uint32_t parent,
                                   std::uint32_t arrival) {
  Stop& known = stops_[stop];
  if (cost >= known.cost || known.is_closed != 0) return;
  known.cost = cost;
  known.parent = parent;
  known.arrival = arrival & (UINT32_MAX >> 1U);
  open_.push(math::larger(cost + estimate_.from(unpack_cell(known.cell)), open_.key()), stop);
}

void JumpSearch::consider_end(GridCell cell, std::uint32_t stop) {
  const float gap = distance_squared(place_of(cell), trip_.wanted);
  if (gap > end_.gap) return;
  const Stop& from = stops_[stop];
  const std::uint64_t cost = from.cost + cost_between(unpack_cell(from.cell), cell, from.price);
  if ((gap < end_.gap || cost < end_.cost) && terrain_->may_stand(place_of(cell)))
    end_ = {cell, stop, cost, gap};
}

/// No run crosses an outline, so the ground has one price all the way.
template <bool is_laid, bool seeks_nearest>
void JumpSearch::jump_from(std::uint32_t stop, unsigned moves) {
  const Stop here = stops_[stop];
  const GridCell cell = unpack_cell(here.cell);
  Scan<is_laid, seeks_nearest> scan{*this, stop};
  for (const GridJump jump : scan_jumps(*cells_, cell, moves, goal_, scan_room_.data(), scan)) {
    const GridCell next = unpack_cell(jump.cell);
    if (!is_in_reach(next)) continue;
    const std::uint32_t found = stops_.number_of(jump.cell);
    stops_[found].price = here.price;
    offer(found, here.cost + cost_between(cell, next, here.price), stop, jump.entry);
  }
  owed_ += scan.cells / (cells_for_one_run * runs_for_one_expansion);
}

/// From a cell that halts runs to each such neighbour. Returns the moves that lead to them.
unsigned JumpSearch::step_from(std::uint32_t stop) {
  const Stop here = stops_[stop];
  const GridCell cell = unpack_cell(here.cell);
  const Vec3 place = place_of(cell);
  const std::uint32_t slot = cells_->slot(cell);
  const bool needs_tests = laid_->needs_tests(slot) || !terrain_->profile.refuses.empty();
  const unsigned moves =
      (needs_tests ? Internals::storage(*terrain_->map.plain_grid()) : *cells_).moves[slot];
  unsigned to_halts = 0;
  for (unsigned direction = 0; direction < 8; ++direction) {
    const GridCell next = stepped(cell, direction);
    if ((moves >> direction & 1U) == 0 || !laid_->halts_at(cells_->slot(next))) continue;
    to_halts |= 1U << direction;
    if (!is_in_reach(next)) continue;
    const std::uint32_t found = priced_stop_at(next);
    const auto thin_price = static_cast<float>(terrain_->thin_cost(place, place_of(next)) / least_cost_);
    std::uint64_t cost = here.cost + cost_between(cell, next, math::larger(stops_[found].price, thin_price));
    if (cost >= stops_[found].cost || (needs_tests && !terrain_->zones_allow(place, place_of(next))))
      continue;
    if (trip_.tolls != nullptr)
      cost += estimate_.toll_in_units(trip_.tolls->cost_of(trip_.tolls->entered(place, place_of(next))));
    offer(found, cost, stop, direction);
  }
  return to_halts;
}

void JumpSearch::take_links(std::uint32_t stop) {
  const Node node = terrain_->map.nodes_in(unpack_cell(stops_[stop].cell)).first;
  for (const LinkEdge& link : std::ranges::equal_range(links_, node, {}, &LinkEdge::from)) {
    const GridCell exit = terrain_->map.cell_of(link.to);
    if (!is_in_reach(exit)) continue;
    const double toll = trip_.tolls != nullptr ? link.toll(*terrain_, *trip_.tolls) : 0;
    const std::uint64_t cost =
        stops_[stop].cost + estimate_.in_units(link.cost) + estimate_.toll_in_units(toll);
    offer(priced_stop_at(exit), cost, stop,
          by_first_link + static_cast<std::uint32_t>(&link - links_.data()));
  }
}

void JumpSearch::arrive(std::uint32_t stop) {
  end_ = {goal_, stop, stops_[stop].cost};
  std::uint64_t unpriced = 0;
  for (std::uint32_t at = stop; at != 0 && stage_ == Stage::corridor; at = stops_[at].parent) {
    const Stop& before = stops_[stops_[at].parent];
    unpriced += stops_[at].arrival >= by_first_link
                    ? stops_[at].cost - before.cost
                    : uniform_prices.between(unpack_cell(before.cell), unpack_cell(stops_[at].cell));
  }
  if (stage_ == Stage::corridor &&
      static_cast<double>(end_.cost) > most_corridor_surcharge * static_cast<double>(unpriced))
    return start_stage(Stage::whole);
  stage_ = Stage::ended;
}

void JumpSearch::expand_next() {
  const std::uint32_t stop = open_.pop();
  Stop& here = stops_[stop];
  if (here.is_closed != 0) return;
  here.is_closed = 1;
  owed_ = 1;
  const GridCell cell = unpack_cell(here.cell);
  if (cell == goal_ && stage_ != Stage::nearest) return arrive(stop);
  const std::uint32_t slot = cells_->slot(cell);
  unsigned moves = cells_->moves[slot];
  if (here.arrival < at_start &&
      (laid_ == nullptr || !laid_->is_by_barred(slot, !terrain_->profile.refuses.empty())))
    moves = onward_moves[here.arrival][moves];
  if (laid_ != nullptr && laid_->halts_at(slot)) {
    moves &= ~step_from(stop);
    if (laid_->is_for_trip(slot)) take_links(stop);
  }
  if (stage_ != Stage::nearest)
    return laid_ != nullptr ? jump_from<true, false>(stop, moves) : jump_from<false, false>(stop, moves);
  consider_end(cell, stop);
  laid_ != nullptr ? jump_from<true, true>(stop, moves) : jump_from<false, true>(stop, moves);
}

bool JumpSearch::run(std::uint32_t& expansions, std::uint32_t limit) {
  while (true) {
    const std::uint32_t paid = math::smaller(owed_, limit - math::smaller(expansions, limit));
    expansions += paid;
    done_ += paid;
    owed_ -= paid;
    if (owed_ == 0 && stage_ == Stage::ended) return true;
    if (expansions >= limit) return false;
    if (stage_ == Stage::coarse) {
      if (!tiles_.has_ended()) {
        owed_ = tiles_.expand_next();
      } else {
        start_stage(tiles_.has_arrived() ? Stage::corridor : Stage::nearest);
      }
    } else if (!open_.empty()) {
      stage_ == Stage::nearby&& done_ >= nearby_work ? start_stage(Stage::coarse) : expand_next();
    } else if (stage_ == Stage::nearest) {
      stage_ = Stage::ended;
    } else {
      start_stage(stage_ == Stage::corridor ? Stage::whole : Stage::nearest);
    }
  }
}

/// From the end back, and each leg takes its diagonal moves first.
void JumpSearch::write(Vector<RoutePoint>& points) const {
  const auto first = static_cast<std::ptrdiff_t>(points.size());
  GridCell at = end_.cell;
  const auto walk_back_to = [&](GridCell cell) {
    for (const GridCell turn : {bend_between(cell, at), cell}) {
      const GridCell step{sign_of(turn.x - at.x), sign_of(turn.y - at.y)};
      for (; at != turn; at = {at.x + step.x, at.y + step.y}) points.push_back({place_of(at)});
    }
  };
  for (std::uint32_t stop = end_.stop;; stop = stops_[stop].parent) {
    walk_back_to(unpack_cell(stops_[stop].cell));
    if (stop == 0) break;
    if (stops_[stop].arrival < by_first_link) continue;
    const LinkEdge& link = links_[stops_[stop].arrival - by_first_link];
    points.insert(points.end(), {{place_of(at)}, link.arrival(terrain_->map), {link.from_place}});
    at = terrain_->map.cell_of(link.from);
  }
  points.push_back({place_of(at)});
  std::reverse(points.begin() + first, points.end());
}

}  // namespace wits::detail

#include "graph_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace wits::detail {
namespace {

/// The cost of crossing one cell of the cheapest ground.
constexpr std::uint64_t straight_units = 1U << 16U;
constexpr std::uint64_t diagonal_units = 92682;
constexpr unsigned bucket_shift = 10;

}  // namespace

void GraphSearch::begin(const Terrain& terrain, std::span<const LinkEdge> links, const CellTrip& trip) {
  terrain_ = &terrain;
  links_ = links;
  trip_ = trip;
  is_even_ = terrain.is_even();
  ample_room_ = terrain.frame.has_true_walls ? terrain.stance.roomy(terrain.frame) : terrain.stance.radius;
  least_room_ = ample_room_ - (terrain.frame.has_true_walls ? 0 : terrain.frame.slack());
  least_cost_ = terrain.least_cost();
  estimate_.set(terrain, links, trip.goal_cell(terrain.map),
                {straight_units, trip.diagonal ? diagonal_units : 2 * straight_units},
                trip.waypoints != nullptr);
  goal_cell_ = trip.goal_cell(terrain.map).value_or(terrain.map.cell_of(trip.start));
  stamp_ = (stamp_ + 2) & stamp_bits;
  if (records_.size() < terrain.map.node_count() || stamp_ == 0) {
    is_page_cleared_.assign(terrain.map.node_count() / page_size + 1, 0);
    records_.clear();
    records_.resize(is_page_cleared_.size() * page_size);
    stamp_ = 2;
  }
  end_ = trip.start;
  end_gap_ = math::infinity;
  const GridCell cell = terrain.map.cell_of(trip.start);
  open_.reset(estimate_.from(cell), bucket_shift);
  look_at(trip.start, cell);
  offer(trip.start, cell, 0, trip.start);
}

void GraphSearch::clear_page(std::size_t page) {
  std::fill_n(&records_[page * page_size], page_size, Record{});
  is_page_cleared_[page] = 1;
}

GraphSearch::Record& GraphSearch::discover(Node node, GridCell cell) {
  Record& record = records_[node];
  const Terrain& terrain = *terrain_;
  record = {.cost = UINT64_MAX,
            .stamp = stamp_ & stamp_bits,
            .height = terrain.map.floor_of(node, terrain.stance.inset())};
  const auto room = [&](float limit) { return terrain.map.room_at(node, terrain.stance.on_corner, limit); };
  if (room(ample_room_) < least_room_) {
    const std::optional<Standing> standing =
        terrain.frame.has_true_walls ? terrain.map.standing_at(node, terrain.stance) : std::nullopt;
    if (!standing) return record;
    record.is_tight = standing->is_tight ? 1 : 0;
  }
  record.price = is_even_ ? static_cast<float>(least_cost_) : terrain.cost_at(place_at(node, cell), room);
  return record;
}

void GraphSearch::offer(Node node, GridCell cell, std::uint64_t cost, std::uint32_t parent) {
  Record& record = records_[node];
  if (cost >= record.cost || record.stamp != stamp_) return;
  record.cost = cost;
  record.parent = parent;
  open_.push(math::larger(cost + estimate_.from(cell), open_.key()), node);
}

/// A move that tolls, zones or true walls may have a say in.
void GraphSearch::step(Node from, Vec3 place, Node to, GridCell cell, std::uint64_t cost, Tolls::Set tolls) {
  const Vec3 there = place_at(to, cell);
  if (tolls != 0)
    cost += estimate_.toll_in_units(trip_.tolls->cost_of(trip_.tolls->entered(place, there, tolls)));
  if (cost >= records_[to].cost || !terrain_->zones_allow(place, there)) return;
  if ((is_tight(from) || is_tight(to)) &&
      !terrain_->map.surface_is_clear(place, there, terrain_->stance.radius))
    return;
  offer(to, cell, cost, from);
}

void GraphSearch::expand_cells(Node node, GridCell cell, Vec3 place) {
  const Terrain& terrain = *terrain_;
  const std::array<Node, 8> around = terrain.map.neighbours(node);
  const std::uint64_t so_far = records_[node].cost;
  const Tolls::Set tolls =
      trip_.tolls != nullptr ? trip_.tolls->within(place, static_cast<float>(3 * terrain.frame.size)) : 0;
  const bool is_plain = tolls == 0 && !terrain.map.zones().has_active() && !is_tight(node);
  std::array<bool, 8> has_room{};
  const auto may_slant = [&](std::size_t move) {
    return terrain.frame.has_true_walls || (has_room[move % 4] && has_room[(move + 1) % 4]);
  };
  for (std::size_t move = 0; move < (trip_.diagonal ? 8U : 4U); ++move) {
    if (around[move] == no_node || (move >= 4 && !may_slant(move))) continue;
    const GridCell next{cell.x + cell_moves[move].x, cell.y + cell_moves[move].y};
    const Record& record = look_at(around[move], next);
    has_room[move] = record.price > 0;
    if (!has_room[move] || record.stamp != stamp_) continue;
    std::uint64_t cost = so_far + (move < 4 ? straight_units : diagonal_units);
    if (cost >= record.cost) continue;
    if (const double rise = record.height - place.y; rise != 0 || !is_even_) {
      const double flat_squared = terrain.frame.size * terrain.frame.size * (move < 4 ? 1 : 2);
      const float price = math::larger(record.price, terrain.thin_cost(place, place_at(around[move], next)));
      cost = so_far + estimate_.in_units(math::sqrt(flat_squared + rise * rise) * price);
    }
    if (cost >= record.cost) continue;
    is_plain && !is_tight(around[move]) ? offer(around[move], next, cost, node)
                                        : step(node, place, around[move], next, cost, tolls);
  }
}

void GraphSearch::expand_waypoints(Node node, GridCell cell, Vec3 place) {
  const Terrain& terrain = *terrain_;
  const auto walk_to = [&](Node other) {
    const GridCell next = terrain.map.cell_of(other);
    const Record& record = look_at(other, next);
    if (record.price == 0 || record.stamp != stamp_) return;
    const Vec3 there = terrain.frame.point_in(next, terrain.stance.inset(), record.height);
    const std::uint64_t least =
        records_[node].cost + estimate_.in_units(distance(place, there) * least_cost_);
    if (least >= record.cost || !terrain.may_walk(place, there)) return;
    offer(other, next,
          is_even_ ? least : records_[node].cost + estimate_.in_units(terrain.cost_of_walk(place, there)),
          node);
  };
  trip_.waypoints->for_each_near(cell, walk_to);
  if (trip_.waypoints->are_near(cell, goal_cell_)) walk_to(trip_.goal);
  for (const LinkEdge& link : links_) {
    if (trip_.waypoints->are_near(cell, terrain.map.cell_of(link.from))) walk_to(link.from);
  }
}

void GraphSearch::expand_links(Node node) {
  for (auto link = std::ranges::lower_bound(links_, node, {}, &LinkEdge::from);
       link != links_.end() && link->from == node; ++link) {
    const GridCell exit = terrain_->map.cell_of(link->to);
    look_at(link->to, exit);
    const std::uint64_t toll =
        trip_.tolls != nullptr ? estimate_.toll_in_units(link->toll(*terrain_, *trip_.tolls)) : 0;
    offer(link->to, exit, records_[node].cost + estimate_.in_units(link->cost) + toll,
          by_link | static_cast<std::uint32_t>(link - links_.begin()));
  }
}

bool GraphSearch::run(std::uint32_t& expansions, std::uint32_t limit) {
  const Terrain& terrain = *terrain_;
  while (expansions < limit && !open_.empty()) {
    const Node node = open_.pop();
    Record& record = records_[node];
    if (record.stamp != stamp_) continue;
    record.stamp = (stamp_ + 1) & stamp_bits;
    ++expansions;
    if (node == trip_.goal) {
      end_ = node;
      return true;
    }
    const GridCell cell = terrain.map.cell_of(node);
    const Vec3 place = place_at(node, cell);
    if (const float gap = distance_squared(place, trip_.wanted); gap < end_gap_ && terrain.may_stand(place)) {
      end_ = node;
      end_gap_ = gap;
    }
    trip_.waypoints != nullptr ? expand_waypoints(node, cell, place) : expand_cells(node, cell, place);
    if (!links_.empty()) expand_links(node);
  }
  return open_.empty();
}

void GraphSearch::write(Vector<RoutePoint>& points) const {
  const auto first = static_cast<std::ptrdiff_t>(points.size());
  for (Node node = end_;;) {
    points.push_back({terrain_->map.place_of(node, terrain_->stance)});
    if (node == trip_.start) break;
    node = records_[node].parent;
    if ((node & by_link) == 0) continue;
    const LinkEdge& edge = links_[node & ~by_link];
    points.push_back(edge.arrival(terrain_->map));
    points.push_back({edge.from_place});
    node = edge.from;
  }
  std::reverse(points.begin() + first, points.end());
}

}  // namespace wits::detail

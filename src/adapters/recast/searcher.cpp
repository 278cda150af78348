#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "toll_gates.hpp"
#include "walk.hpp"

namespace wits::detail::navmesh {
namespace {

/// The place on a portal that makes the way from one point to another shortest, seen from above.
Vec3 best_crossing(const Portal& portal, Vec3 from, Vec3 to) {
  const Vec3 along = on_ground(portal.right - portal.left);
  const float from_off = std::abs(turn(portal.left, portal.right, from));
  const float to_off = std::abs(turn(portal.left, portal.right, to));
  const float weight = (from_off + to_off) * length_squared(along);
  if (!(weight > 0)) return closest_from_above(portal.left, portal.right, from);
  const float share =
      (dot(from - portal.left, along) * to_off + dot(to - portal.left, along) * from_off) / weight;
  return share > 0 ? between(portal.left, portal.right, share) : portal.left;
}

/// A* over the pieces. Its nodes are the pieces, then the far end of each hop, then the goal. If the route
/// pays a toll, a second search minds the tolls, and has a further node for each gate.
class GraphSearcher final : public NavSearcher {
 public:
  GraphSearcher(const Graph& graph, const ZoneSet& zones) : graph_(graph), zones_(zones) {}

  void begin(const NavQuery& query) override {
    query_ = &query;
    revision_ = graph_.revision();
    expansions_ = 0;
    reason_ = PathReason::none;
    minds_tolls_ = false;
    is_refused_ = !place_start() || !place_goal();
    if (is_refused_) return;
    open_start();
    if (end_ && query.options.smooth && shortcut_ == math::infinity &&
        is_even_walk(start_, end_->at, least_)) {
      open_.clear();
      offer(finish_node_,
            {.spot = *end_, .cost = least_ * distance(start_.at, end_->at), .parent = node_of(start_.cell)},
            0);
    }
  }

  void run(std::uint32_t limit, NavPath& path) override {
    // A tile that went and came back leaves the map's hash as it was, but not its addresses.
    if (revision_ != graph_.revision()) begin(*query_);
    if (is_refused_) return path.reset(PathStatus::unreachable, reason_);
    search(limit, path);
    if (minds_tolls_ || query_->tolls.empty() || !path.has_route()) return;
    tolls_.set(query_->tolls, start_.at);
    if (!pays_toll(path.points)) return;
    minds_tolls_ = true;
    reason_ = path.reason;
    end_ = nodes_[finish_node_].spot;
    aim_ = end_->at;
    gates_.reset(graph_.node_count());
    open_start();
    path.reset(PathStatus::searching);
    search(limit, path);
  }

 private:
  /// What ground that a profile may not be on costs while it is getting out.
  static constexpr float escape_price = 10;

  struct SearchNode {
    Place spot;
    const Portal* portal = nullptr;  ///< that it was entered by
    float cost = 0;
    float total = 0;
    std::uint32_t parent = 0;
    bool is_closed = false;
    std::uint16_t paid = 0;  ///< the set of tolls on the way here
    std::uint64_t stamp = 0;
  };

  void open_start() {
    open_.clear();
    closed_.clear();
    price_hops();
    finish_node_ = graph_.node_count() + static_cast<std::uint32_t>(graph_.hops().size());
    if (nodes_.size() <= finish_node_) nodes_.resize(std::size_t{finish_node_} + 1);
    ++stamp_;
    const std::uint32_t first = node_of(start_.cell);
    offer(first, {.spot = start_, .parent = first}, 0);
  }

  void search(std::uint32_t limit, NavPath& path) {
    while (!open_.empty()) {
      const auto node = static_cast<std::uint32_t>(open_.front());
      if (node == finish_node_) break;
      const bool is_new = !nodes_[node].is_closed;
      if (is_new && expansions_ >= limit) {
        path.expansions = expansions_;
        return;
      }
      std::ranges::pop_heap(open_, std::greater{});
      open_.pop_back();
      if (is_new) minds_tolls_ ? expand<true>(node) : expand<false>(node);
    }
    path.expansions = expansions_;
    finish(!open_.empty(), path);
  }

  /// The dearest of the piece's labels; infinite if the profile may not be there.
  [[nodiscard]] float price_of(CellRef place) const {
    const Cell& cell = place.tile->cut.cells[place.index];
    if (cell.is_restricted && query_->profile.obeys_restrictions) return math::infinity;
    if (cell.mark == Mark::none) return 1;
    float dearest = 0;
    for (std::uint32_t mark = cell.mark; mark != Mark::none; mark = place.tile->marks[mark].next)
      dearest = math::larger(dearest, query_->profile.cost_of(place.tile->marks[mark].label));
    return dearest;
  }

  [[nodiscard]] bool is_even_walk(const Place& from, Vec3 to, float price) const {
    const auto is_cheap = [&](CellRef cell) { return price_of(cell) <= price; };
    return is_cheap(from.cell) && trace_line(View::cut, from, to, is_cheap).is_clear;
  }

  bool place_start() {
    const std::optional<Place> start =
        nearest_spot(graph_, View::cut, query_->from, query_->options.snap_distance);
    if (start) start_ = *start;
    if (!start)
      reason_ = graph_.bounds().covers(query_->from) ? PathReason::start_blocked : PathReason::start_outside;
    return start.has_value();
  }

  /// The mesh stops short of walls, so a goal on the floor between counts as reached from the mesh's edge.
  bool place_goal() {
    const auto may_stand = [&](Place& spot) { return price_of(spot.cell) < math::infinity; };
    const Vec3 goal = query_->to;
    const float snap = query_->options.snap_distance;
    end_ = storey_of(graph_, View::cut, goal, may_stand);
    if (end_ && std::abs(end_->at.y - goal.y) <= snap && ground_distance(end_->at, goal) == 0) {
      aim_ = end_->at;
      return true;
    }
    end_ = nearest_spot(graph_, View::cut, goal, math::infinity, may_stand);
    aim_ = end_ ? end_->at : goal;
    if (end_ && std::abs(aim_.y - goal.y) <= snap && zones_.is_accessible(goal) &&
        is_on_rim(graph_, View::cut, *end_, goal)) {
      const std::optional<Place> barred = floor_under(graph_, View::cut, goal);
      if (!barred || std::abs(barred->at.y - aim_.y) > barred->cell.tile->step() ||
          price_of(barred->cell) < math::infinity)
        return true;
    }
    reason_ = graph_.bounds().covers(goal) ? PathReason::goal_blocked : PathReason::goal_outside;
    return query_->options.partial;
  }

  /// A link that beats walking caps the estimate, which would otherwise be too high.
  void price_hops() {
    least_ = 1;
    for (const Named<float>& cost : query_->profile.costs) least_ = math::smaller(least_, cost.value);
    shortcut_ = math::infinity;
    hop_costs_.clear();
    for (const Hop& hop : graph_.hops()) {
      const float cost =
          hop.link->cost_for(query_->profile) +
          least_ * (distance_to_ends(hop.from, *hop.link) + distance_to_ends(hop.to.at, *hop.link));
      hop_costs_.push_back(cost);
      if (cost < 0.999F * least_ * distance(hop.from, hop.to.at))
        shortcut_ = math::smaller(shortcut_, cost + least_ * distance(hop.to.at, aim_));
    }
  }

  static float distance_to_ends(Vec3 place, const NavLink& link) {
    return math::smaller(ground_distance(place, link.from), ground_distance(place, link.to));
  }

  [[nodiscard]] float estimate(Vec3 from) const {
    return math::smaller(least_ * distance(from, aim_), shortcut_);
  }

  void offer(std::uint32_t index, const SearchNode& offered, float remaining) {
    SearchNode& node = nodes_[index];
    const float total = offered.cost + remaining;
    if (node.stamp == stamp_ && (node.is_closed || node.total <= total)) return;
    node = offered;
    node.total = total;
    node.stamp = stamp_;
    open_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(total)} << 32U | index);
    std::ranges::push_heap(open_, std::greater{});
  }

  /// A leg is straight only from above, so this follows the floor.
  [[nodiscard]] Tolls::Set tolls_on_walk(Vec3 from, Vec3 to) const {
    const Tolls::Set crossed = crossed_from_above(tolls_, Tolls::every, from, to);
    if (crossed == 0) return 0;
    Tolls::Set entered = 0;
    const auto walk_to = [&](Vec3 point) {
      entered |= tolls_.entered(std::exchange(from, point), point, crossed);
    };
    follow_on(graph_, from, to, walk_to);
    walk_to(to);
    return entered;
  }

  [[nodiscard]] bool pays_toll(std::span<const RoutePoint> route) const {
    const auto pays = [&](const RoutePoint& from, const RoutePoint& to) {
      return (to.ends_link() ? tolls_.entered_on_leg(from.position, to)
                             : tolls_on_walk(from.position, to.position)) != 0;
    };
    return std::ranges::adjacent_find(route, pays) != route.end();
  }

  /// The tolls whose discs hold a node's spot.
  [[nodiscard]] Tolls::Set held_at(std::uint32_t index) const {
    return index > finish_node_ ? gates_[index - finish_node_ - 1].held
                                : tolls_.holding(nodes_[index].spot.at);
  }

  void pay(SearchNode& node, Tolls::Set tolls) const {
    node.cost += static_cast<float>(tolls_.cost_of(tolls));
    node.paid = static_cast<std::uint16_t>(node.paid | tolls);
  }

  template <bool MindsTolls>
  void expand(std::uint32_t index) {
    ++expansions_;
    nodes_[index].is_closed = true;
    closed_.push_back(index);
    const Place spot = nodes_[index].spot;
    const bool is_escaping = price_of(spot.cell) == math::infinity;
    const float price = is_escaping ? escape_price : price_of(spot.cell);
    // Walks to `at` in this cell, where the discs of `held()` lie, and makes that the way to `next`.
    const auto walk = [&](Vec3 at, const Place& next, auto held) {
      const SearchNode& node = nodes_[index];
      SearchNode reached{.spot = next, .cost = node.cost + price * distance(spot.at, at), .parent = index};
      if constexpr (MindsTolls) {
        reached.paid = node.paid;
        pay(reached, gates_.owed(spot, held_at(index), at, held()));
      }
      return reached;
    };
    const auto may_enter = [&](CellRef cell) { return is_escaping || price_of(cell) < math::infinity; };
    const auto cross = [&](const Portal& portal, std::uint32_t next, Tolls::Set held) {
      if ((nodes_[next].stamp == stamp_ && nodes_[next].is_closed) || !may_enter(portal.to)) return;
      const Vec3 at = best_crossing(portal, spot.at, aim_);
      SearchNode reached = walk(at, {portal.to, at}, [&] { return held; });
      reached.portal = next < finish_node_ ? &portal : nullptr;
      offer(next, reached, estimate(at));
    };
    if (end_ && spot.cell == end_->cell)
      offer(finish_node_, walk(end_->at, *end_, [&] { return tolls_.holding(end_->at); }), 0);

    const Layer& layer = spot.cell.tile->cut;
    for (const Portal& portal : layer.portals_of(layer.cells[spot.cell.index])) {
      if (!MindsTolls || gates_.tolls_in(portal.to) == 0) cross(portal, node_of(portal.to), 0);
    }
    if constexpr (MindsTolls) for_each_gate(index, cross);

    const std::span<const Hop> hops = graph_.hops();
    const std::uint32_t here = node_of(spot.cell);
    for (auto hop = std::ranges::lower_bound(hops, here, {}, &Hop::from_node);
         hop != hops.end() && hop->from_node == here; ++hop) {
      const auto number = static_cast<std::uint32_t>(hop - hops.begin());
      if (hop_costs_[number] == math::infinity || !may_enter(hop->to.cell)) continue;
      SearchNode reached = walk(hop->from, hop->to, [&] { return tolls_.holding(hop->from); });
      reached.cost += hop_costs_[number];
      if constexpr (MindsTolls)
        pay(reached, tolls_.entered_on_leg(hop->from, {hop->to.at, hop->link->id, hop->link->kind}));
      offer(graph_.node_count() + number, reached, estimate(hop->to.at));
    }
  }

  /// Visits the gates out of a node's cell, bar the one that leads straight back.
  void for_each_gate(std::uint32_t index, FunctionRef<void(const Portal&, std::uint32_t, Tolls::Set)> visit) {
    const Place spot = nodes_[index].spot;
    const CellRef before = nodes_[nodes_[index].parent].spot.cell;
    const auto [first, end] = gates_.out_of(spot.cell);
    if (nodes_.size() <= finish_node_ + end) nodes_.resize(std::size_t{finish_node_} + end + 1);
    for (std::uint32_t gate = first; gate < end; ++gate) {
      const Portal& portal = gates_[gate].portal;
      const float gap = ground_distance(closest_from_above(portal.left, portal.right, spot.at), spot.at);
      if (portal.to != before || gap > seam + tolerance_at(spot.at))
        visit(portal, finish_node_ + 1 + gate, gates_[gate].held);
    }
  }

  /// Ends the route at the place nearest to the goal, of all that were reached.
  void settle_for_nearest() {
    SearchNode best{.spot = start_, .parent = node_of(start_.cell)};
    float best_squared = math::infinity;
    for (const std::uint32_t index : closed_) {
      const SearchNode& node = nodes_[index];
      const CellRef cell = node.spot.cell;
      if (distance_squared_to(cell.tile->cut.cells[cell.index].box, query_->to) >= best_squared ||
          price_of(cell) == math::infinity)
        continue;
      const Vec3 at = closest_in(View::cut, cell, query_->to);
      if (distance_squared(at, query_->to) >= best_squared) continue;
      best_squared = distance_squared(at, query_->to);
      best = {.spot = {cell, at},
              .cost = node.cost + price_of(cell) * distance(node.spot.at, at),
              .parent = index};
    }
    nodes_[finish_node_] = best;
  }

  void finish(bool has_arrived, NavPath& path) {
    path.reason = has_arrived || reason_ != PathReason::none ? reason_ : PathReason::disconnected;
    if (path.reason != PathReason::none && !query_->options.partial) {
      path.status = PathStatus::unreachable;
      return;
    }
    path.status = path.reason == PathReason::none ? PathStatus::found : PathStatus::partial;
    if (!has_arrived) settle_for_nearest();
    path.cost = nodes_[finish_node_].cost;

    chain_.clear();
    for (std::uint32_t node = nodes_[finish_node_].parent; nodes_[node].parent != node;
         node = nodes_[node].parent)
      chain_.push_back(node);
    path.points.push_back({start_.at});
    Place from = start_;
    portals_.clear();
    for (std::size_t left = chain_.size(); left-- > 0;) {
      const SearchNode& node = nodes_[chain_[left]];
      const bool is_gate = chain_[left] > finish_node_;
      if (is_gate || node.portal != nullptr) {
        portals_.push_back(is_gate ? &gates_[chain_[left] - finish_node_ - 1].portal : node.portal);
        continue;
      }
      const Hop& hop = graph_.hops()[chain_[left] - graph_.node_count()];
      add_walk(from, {nodes_[node.parent].spot.cell, hop.from}, path);
      path.points.push_back({hop.to.at, hop.link->id, hop.link->kind});
      from = hop.to;
    }
    add_walk(from, nodes_[finish_node_].spot, path);
  }

  /// Uses up `portals_`. A corner is skipped only over ground as cheap as any that the walk crossed.
  void add_walk(const Place& from, const Place& to, NavPath& path) {
    walk_.pull(from, portals_, to);
    float price = math::smaller(price_of(from.cell), 1000.0F);
    for (const Portal* portal : portals_) price = math::smaller(price, price_of(portal->to));
    portals_.clear();
    const auto is_cheap = [&](CellRef cell) { return price_of(cell) <= price; };
    const auto is_paid_for = [&](Vec3 here, Vec3 there) {
      return !minds_tolls_ || (tolls_on_walk(here, there) & ~Tolls::Set{nodes_[finish_node_].paid}) == 0;
    };
    if (query_->options.smooth) walk_.tighten(graph_, is_cheap, is_paid_for);
    for (const Place& corner : walk_.corners().subspan(1)) path.points.push_back({corner.at});
  }

  const Graph& graph_;
  const ZoneSet& zones_;
  const NavQuery* query_ = nullptr;
  std::uint64_t revision_ = 0;
  std::uint64_t stamp_ = 0;
  std::uint32_t expansions_ = 0;
  std::uint32_t finish_node_ = 0;
  PathReason reason_ = PathReason::none;
  bool is_refused_ = false;
  bool minds_tolls_ = false;
  Place start_;
  std::optional<Place> end_;  ///< the place nearest to the goal where the profile may stand
  Vec3 aim_{};
  float least_ = 1;     ///< no ground is cheaper
  float shortcut_ = 0;  ///< no way to the goal by a link that beats walking costs less
  Vector<float> hop_costs_;
  Vector<SearchNode> nodes_;
  Vector<std::uint64_t> open_;  ///< a heap of totals, each above its node's number
  Vector<std::uint32_t> closed_;
  Vector<std::uint32_t> chain_;
  Vector<const Portal*> portals_;
  Walk walk_;
  Tolls tolls_;
  TollGates gates_{tolls_};
};

}  // namespace

Shared<NavSearcher> make_graph_searcher(const Graph& graph, const ZoneSet& zones) {
  return make_shared_object<GraphSearcher>(graph, zones);
}

}  // namespace wits::detail::navmesh

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "graph_search.hpp"
#include "held_map.hpp"
#include "jump_search.hpp"
#include "route_mender.hpp"

namespace wits::detail {
namespace {

constexpr std::size_t usual_corners = 32;

/// Puts a query's ends on the map, picks the quickest search that can answer it, and shapes the route.
/// Only if that route pays a toll is there a second search, which minds the tolls.
class CellSearcher final : public HoldingSearcher {
 public:
  explicit CellSearcher(const CellMap& map) : own_map_(map), held_map_(map), map_(&map) {
    // Room for a usual route, so that each one that is a little longer than the last does not allocate.
    constexpr std::size_t usual_cells = 512;
    route_.reserve(usual_cells);
    costs_.reserve(usual_cells);
    // On a small map, neither does the first query whose tolls need a search.
    constexpr std::size_t small_map = 1U << 14U;
    first_path_.points.reserve(usual_corners);
    if (map.node_count() <= small_map) graph_search_.make_room(map.node_count());
  }

  void begin(const NavQuery& query) override {
    query_ = &query;
    terrain_.emplace(*map_, query.profile);
    expansions_ = 0;
    reason_ = PathReason::none;
    method_ = Method::refuse;
    if (!place_start() || !place_goal()) return;
    links_ = link_edges_.of(*terrain_);
    if (end_ && is_straight_walk_best()) {
      method_ = Method::straight;
      return;
    }
    trip_ = {terrain_->entrance(start_), end_ ? terrain_->entrance(*end_) : no_node, wanted_,
             query.options.diagonal};
    if (trip_.start == no_node) {
      reason_ = PathReason::start_blocked;
      return;
    }
    if (links_.empty() && trip_.goal != no_node && !map_->are_joined(trip_.start, trip_.goal)) {
      if (reason_ == PathReason::none) reason_ = PathReason::disconnected;
      if (!query.options.partial) return;
      end_.reset();
      trip_.goal = map_->nearest_node(
          wanted_, terrain_->stance, endless, [&](Vec3 at) { return terrain_->may_stand(at); }, trip_.start);
    }
    method_ = Method::search;
    if (trip_.goal != no_node) trip_.waypoints = map_->waypoints();
    begin_search();
  }

  void run(std::uint32_t limit, NavPath& path) override {
    if (method_ == Method::refuse) return path.reset(PathStatus::unreachable, reason_);
    route_.assign(1, {start_});
    if (method_ == Method::tolled) return run_tolled(limit, path);
    if (method_ == Method::straight) {
      path.cost = distance(start_, *end_) * terrain_->least_cost();
      finish(true, path);
    } else {
      run_untolled(limit, path);
    }
    if (!query_->tolls.empty() && path.has_route() && begin_tolled(path)) run_tolled(limit, path);
  }

  void search_under(const HeldOverlay* held, SplitHash content) override {
    if (held != nullptr) held_map_.hold(*held, content);
    const CellMap* wanted = held != nullptr ? &held_map_ : &own_map_;
    // A search under way points at the terrain, which stays where it is.
    if (std::exchange(map_, wanted) != wanted && terrain_) terrain_.emplace(*map_, terrain_->profile);
  }

  bool mend(NavPath& path) override {
    map_ = &own_map_;
    return mender_.mend(own_map_, *this, *query_, path);
  }

 private:
  enum class Method : std::uint8_t { refuse, straight, search, tolled };

  bool place_start() {
    const std::optional<Vec3> start =
        map_->nearest_point(query_->from, query_->profile.radius, query_->options.snap_distance);
    if (start) start_ = *start;
    if (!start)
      reason_ = map_->bounds().covers(query_->from) ? PathReason::start_blocked : PathReason::start_outside;
    return start.has_value();
  }

  /// A goal on the floor counts as reached when the disc covers it, even if its centre cannot get there.
  bool place_goal() {
    wanted_ = query_->to;
    if (map_->plain_grid() != nullptr) wanted_.y = start_.y;
    const std::optional<float> floor = map_->height(wanted_);
    const bool has_floor = floor && std::abs(*floor - wanted_.y) <= query_->options.snap_distance;
    if (has_floor) wanted_.y = *floor;
    const float radius = query_->profile.radius;
    end_ = map_->surface_nearest(wanted_, radius, math::infinity,
                                 [&](Vec3 at) { return terrain_->may_stand(at); });
    constexpr float in_a_corner = 1.5F;
    if (has_floor && end_ && ground_distance(*end_, wanted_) <= in_a_corner * radius &&
        map_->is_clear(*end_, wanted_) &&
        (!query_->profile.obeys_restrictions || map_->zones().is_accessible(wanted_))) {
      return true;
    }
    reason_ = map_->bounds().covers(wanted_) ? PathReason::goal_blocked : PathReason::goal_outside;
    return query_->options.partial;
  }

  [[nodiscard]] bool is_straight_walk_best() const {
    const auto beats_walking = [&](const LinkEdge& edge) {
      return edge.cost < distance(edge.from_place, edge.to_place) * terrain_->least_cost();
    };
    return query_->options.smooth && (terrain_->is_even() || terrain_->is_flat_and_uniform()) &&
           std::ranges::none_of(links_, beats_walking) && terrain_->may_walk(start_, *end_) &&
           (terrain_->is_even() ||
            terrain_->is_least_possible(terrain_->cost_of_walk(start_, *end_), start_, *end_));
  }

  /// Calls `use` with whichever search has the trip.
  template <class Use>
  auto with_search(Use use) {
    return jumps_ ? use(jump_search_) : use(graph_search_);
  }

  void begin_search() {
    jumps_ = JumpSearch::suits(*terrain_, trip_);
    with_search([&](auto& search) { search.begin(*terrain_, links_, trip_); });
  }
  bool run_search(std::uint32_t limit) {
    return with_search([&](auto& search) { return search.run(expansions_, limit); });
  }
  [[nodiscard]] bool has_reached_goal() {
    return with_search([](auto& search) { return search.end(); }) == trip_.goal;
  }
  /// Adds what the search found to `route_`, and returns its cost.
  double take_route() {
    return with_search([&](auto& search) {
      search.write(route_);
      return search.cost();
    });
  }

  void run_untolled(std::uint32_t limit, NavPath& path) {
    bool has_ended = run_search(limit);
    if (has_ended && trip_.waypoints != nullptr && !has_reached_goal()) {
      // Waypoints can miss a narrow way that the cells beneath them have.
      trip_.waypoints = nullptr;
      begin_search();
      has_ended = run_search(limit);
    }
    path.expansions = expansions_;
    if (!has_ended) return;
    path.cost = take_route();
    finish(has_reached_goal(), path);
  }

  /// Adds its tolls to the first route's cost. If a better one may exist, takes that route out of `path`.
  bool begin_tolled(NavPath& path) {
    tolls_.set(query_->tolls, start_);
    const double paid = tolls_.cost_of(path.points);
    if (paid == 0) return false;
    path.cost += paid;
    const Vec3 end = path.points.back().position;
    trip_ = {.start = terrain_->entrance(start_, tolls_, false),
             .goal = terrain_->entrance(end, tolls_, true),
             .wanted = end,
             .diagonal = query_->options.diagonal,
             .tolls = &tolls_};
    if (trip_.start == no_node || trip_.goal == no_node) return false;
    method_ = Method::tolled;
    first_path_ = path;
    path.reset(PathStatus::searching);
    route_.assign(1, {start_});
    begin_search();
    return true;
  }

  /// A straight walk or a waypoint can pass a slanting gap that cells cannot, so the first route may stand.
  void run_tolled(std::uint32_t limit, NavPath& path) {
    if (run_search(limit)) {
      const bool has_arrived = has_reached_goal();
      if (has_arrived) {
        const double cost = take_route();
        route_.push_back({trip_.wanted});
        path.reset(first_path_.status, first_path_.reason);
        path.cost = cost + cost_of_ends() + tolls_.cost_of(std::span(route_).first(2)) +
                    tolls_.cost_of(std::span(route_).last(2));
        shape(&tolls_, path);
      }
      if (!has_arrived || least_cost_of(path.points) > first_path_.cost + 0.01) path = first_path_;
    }
    path.expansions = expansions_;
  }

  [[nodiscard]] double least_cost_of(std::span<const RoutePoint> points) const {
    double walked = 0;
    for (std::size_t index = 1; index < points.size(); ++index) {
      if (!points[index].ends_link())
        walked += ground_distance(points[index - 1].position, points[index].position);
    }
    return walked * terrain_->least_cost() + tolls_.cost_of(points);
  }

  /// Of the walks to the route's first node and from its last.
  [[nodiscard]] double cost_of_ends() const {
    return terrain_->cost_of_walk(start_, route_[1].position) +
           terrain_->cost_of_walk(route_[route_.size() - 2].position, route_.back().position);
  }

  void finish(bool reached_end, NavPath& path) {
    path.reason = reached_end || reason_ != PathReason::none ? reason_ : PathReason::disconnected;
    if (path.reason != PathReason::none && !query_->options.partial) {
      path.status = PathStatus::unreachable;
      path.cost = 0;
      return;
    }
    path.status = path.reason == PathReason::none ? PathStatus::found : PathStatus::partial;
    const Vec3 last = route_.back().position;
    route_.push_back({reached_end && end_
                          ? *end_
                          : map_->edge_towards(last, wanted_, query_->profile.radius, [&](Vec3 at) {
                              return terrain_->may_stand(at) && terrain_->zones_allow(last, at);
                            })});
    if (method_ != Method::straight) path.cost += cost_of_ends();
    shape(nullptr, path);
  }

  /// Makes the path's points from `route_`.
  void shape(const Tolls* tolls, NavPath& path) {
    const auto repeats = [](const RoutePoint& kept, const RoutePoint& next) {
      return !next.ends_link() && kept.position.x == next.position.x && kept.position.z == next.position.z;
    };
    route_.erase(std::unique(route_.begin(), route_.end(), repeats), route_.end());
    if (query_->options.smooth) pull_string(*terrain_, tolls, route_, costs_);
    path.points.reserve(usual_corners);
    for (const RoutePoint& point : route_) {
      if (!path.points.empty() && !point.ends_link())
        map_->follow_ground(path.points.back().position, point.position,
                            [&](Vec3 between) { path.points.push_back({between}); });
      path.points.push_back(point);
    }
  }

  const CellMap& own_map_;
  HeldMap held_map_;
  const CellMap* map_;  ///< one of those two
  const NavQuery* query_ = nullptr;
  std::optional<Terrain> terrain_;
  Method method_ = Method::refuse;
  PathReason reason_ = PathReason::none;
  Vec3 start_{};
  Vec3 wanted_{};
  std::optional<Vec3> end_;  ///< the walkable place nearest to the goal
  CellTrip trip_;
  std::uint32_t expansions_ = 0;
  LinkEdges link_edges_;
  std::span<const LinkEdge> links_;
  Vector<RoutePoint> route_;
  Vector<double> costs_;
  Tolls tolls_;
  NavPath first_path_;  ///< found without regard to the tolls
  bool jumps_ = false;  ///< which of the two is searching
  JumpSearch jump_search_;
  GraphSearch graph_search_;
  RouteMender mender_;
};

}  // namespace

Shared<NavSearcher> CellMap::make_searcher() const { return make_shared_object<CellSearcher>(*this); }

}  // namespace wits::detail

#include "route_mender.hpp"

#include <cstddef>

namespace wits::detail {

/// From the path's last point. Only the last detour may end short, and then so does the path.
void RouteMender::search_detour(NavSearcher& searcher, Vec3 from, Vec3 to) {
  query_.from = from;
  query_.to = to;
  searcher.begin(query_);
  detour_.reset(PathStatus::searching);
  searcher.run(most_expansions - expansions_, detour_);
}

bool RouteMender::add_detour(NavSearcher& searcher, Vec3 to, bool is_last, NavPath& path) {
  search_detour(searcher, path.points.back().position, to);
  expansions_ += detour_.expansions;
  if (!detour_.has_route() || (!is_last && detour_.status != PathStatus::found)) return false;
  path.points.back().position = detour_.points.front().position;
  path.points.insert(path.points.end(), detour_.points.begin() + 1, detour_.points.end());
  if (is_last) {
    path.status = detour_.status;
    path.reason = detour_.reason;
  }
  return true;
}

bool RouteMender::mend(const CellMap& map, NavSearcher& searcher, const NavQuery& query, NavPath& path) {
  query_ = query;
  expansions_ = 0;
  if (path.has_route() && !go_round(map, searcher, query, path)) return false;
  if (path.status != PathStatus::found) go_further(searcher, query, path);
  return true;
}

void RouteMender::go_further(NavSearcher& searcher, const NavQuery& query, NavPath& path) {
  search_detour(searcher, path.has_route() ? path.points.back().position : query.from, query.to);
  if (detour_.status != PathStatus::found) return;
  path.points.insert(path.points.end(), detour_.points.begin() + (path.has_route() ? 1 : 0),
                     detour_.points.end());
  path.cost += detour_.cost;
  path.status = PathStatus::found;
  path.reason = PathReason::none;
}

bool RouteMender::go_round(const CellMap& map, NavSearcher& searcher, const NavQuery& query, NavPath& path) {
  const Terrain terrain(map, query.profile);
  old_points_ = path.points;
  path.points.resize(1);
  for (std::size_t next = 1; next < old_points_.size(); ++next) {
    const RoutePoint& point = old_points_[next];
    if (point.ends_link()) {
      const NavLink* link = map.links().find(point.link);
      const auto is_at = [&](Vec3 end) {
        return distance(end, point.position) <= link->snap_distance + 0.01F;
      };
      if (link == nullptr || !math::is_finite(link->cost_for(query.profile)) ||
          !terrain.may_stand(point.position) ||
          !(is_at(link->to) || (link->bidirectional && is_at(link->from))))
        return false;
    } else if (!terrain.zones_allow(path.points.back().position, point.position)) {
      const auto is_last = [&] { return next + 1 == old_points_.size(); };
      while (!is_last() && !terrain.may_stand(old_points_[next].position)) {
        if (old_points_[++next].ends_link()) return false;
      }
      const bool goes_to_goal = is_last() && path.status == PathStatus::found;
      if (!add_detour(searcher, goes_to_goal ? query.to : old_points_[next].position, goes_to_goal, path))
        return false;
      continue;
    }
    path.points.push_back(point);
  }
  return true;
}

}  // namespace wits::detail

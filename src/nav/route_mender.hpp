#pragma once

#include <cstddef>
#include <cstdint>

#include "terrain.hpp"

namespace wits::detail {

/// Leads a route round the zones that have come into its way since it was searched for, and on past those
/// that have left it.
class RouteMender {
 public:
  /// `searcher` is the map's. Returns false, with the path spoilt, if a link has gone or a detour is long.
  bool mend(const CellMap& map, NavSearcher& searcher, const NavQuery& query, NavPath& path);

 private:
  /// For all the detours of one route.
  static constexpr std::uint32_t most_expansions = 2048;

  bool go_round(const CellMap& map, NavSearcher& searcher, const NavQuery& query, NavPath& path);
  void go_further(NavSearcher& searcher, const NavQuery& query, NavPath& path);
  void search_detour(NavSearcher& searcher, Vec3 from, Vec3 to);
  bool add_detour(NavSearcher& searcher, Vec3 to, bool is_last, NavPath& path);

  std::uint32_t expansions_ = 0;
  Vector<RoutePoint> old_points_;
  NavQuery query_;
  NavPath detour_;
};

}  // namespace wits::detail

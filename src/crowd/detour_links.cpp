// The links that a detour may take.
#include <algorithm>
#include <optional>
#include <span>

#include "crowd.hpp"

namespace wits::detail {

void Crowd::list_hops(const Walker& walker, const Mover& mover, Vector<Scout::Hop>& hops) const {
  const NavMap* map = mover.footing.map;
  hops.clear();
  // The game's own route cannot be planned again from the far side.
  if (map == nullptr || (walker.agent.order == MoveOrder::follow_route && walker.is_under_way())) return;
  const auto metres_to = [&](const Scout::Hop& hop) { return distance(hop.entrance, mover.position); };
  const auto add = [&](const NavLink& link, Vec3 near_end, Vec3 far_end) {
    if (hops.size() == Scout::most_hops && metres_to({near_end}) >= metres_to(hops.back())) return;
    const std::optional<Vec3> entrance = map->nearest_point(near_end, mover.radius, link.snap_distance);
    const std::optional<Vec3> exit = map->nearest_point(far_end, mover.radius, link.snap_distance);
    if (!entrance || !exit || !mover.footing.has_room(*exit, 0.5F * mover.radius)) return;
    if (hops.size() == Scout::most_hops) hops.pop_back();
    const Scout::Hop hop{*entrance, *exit, link.kind};
    hops.insert(std::ranges::upper_bound(hops, metres_to(hop), {}, metres_to), hop);
  };
  for (const std::span<const NavLink> links : {map->links().all(), map->own_links()}) {
    for (const NavLink& link : links) {
      if (!link.bidirectional || link.kind == LinkKind::lift || mover.radius > link.max_radius ||
          !math::is_finite(link.cost_for(walker.style->profile)) || is_held_closed(link.id))
        continue;
      add(link, link.from, link.to);
      add(link, link.to, link.from);
    }
  }
}

const NavLink* Crowd::link_of_detour(const Walker& walker, Vec3 position) const {
  const Detour& detour = walker.conduct.detour;
  const NavMap* map = map_of(walker, position);
  if (map == nullptr) return nullptr;
  const Vec3 entrance = detour.points[detour.link_end - 1U];
  const Vec3 exit = detour.points[detour.link_end];
  const NavLink* nearest = nullptr;
  float least = math::infinity;
  for (const std::span<const NavLink> links : {map->links().all(), map->own_links()}) {
    for (const NavLink& link : links) {
      const float forwards = math::larger(distance(link.from, entrance), distance(link.to, exit));
      const float backwards = math::larger(distance(link.to, entrance), distance(link.from, exit));
      const float gap = link.bidirectional ? math::smaller(forwards, backwards) : forwards;
      if (link.kind != detour.via || link.locked || !link.enabled || gap >= least ||
          gap > 2 * link.snap_distance + 0.01F)
        continue;
      least = gap;
      nearest = &link;
    }
  }
  return nearest;
}

}  // namespace wits::detail

#include "link_edges.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace wits::detail {
namespace {

void attach(const Terrain& terrain, std::uint32_t index, Vector<LinkEdge>& edges) {
  const CellMap& map = terrain.map;
  const NavLink& link = map.links().all()[index];
  const float cost = link.cost_for(terrain.profile);
  if (!math::is_finite(cost)) return;
  const std::optional<Vec3> from = map.nearest_point(link.from, terrain.profile.radius, link.snap_distance);
  if (!from) return;
  const std::optional<Vec3> to = map.nearest_point(link.to, terrain.profile.radius, link.snap_distance);
  if (!to) return;
  LinkEdge edge{terrain.entrance(*from), terrain.entrance(*to), *from, *to, cost, index};
  if (edge.from == no_node || edge.to == no_node || edge.from == edge.to) return;
  edge.cost += terrain.cost_of_walk(*from, map.place_of(edge.from, terrain.stance)) +
               terrain.cost_of_walk(*to, map.place_of(edge.to, terrain.stance));
  if (terrain.may_stand(*to)) edges.push_back(edge);
  if (link.bidirectional && terrain.may_stand(*from))
    edges.push_back({edge.to, edge.from, *to, *from, edge.cost, index});
}

}  // namespace

std::span<const LinkEdge> LinkEdges::of(const Terrain& terrain) {
  const std::size_t count = terrain.map.links().all().size();
  if (count == 0) return {};
  profile_.capture(terrain.profile);
  const std::uint64_t profile_hash = profile_.hash();
  const std::uint64_t map_hash = terrain.map.content_hash();
  for (Attached& attached : recent_) {
    if (attached.map_hash == map_hash && attached.profile_hash == profile_hash) return attached.edges;
    attached.edges.reserve(2 * count);
  }
  Attached& made = recent_[oldest_++ % recent_.size()];
  made.map_hash = map_hash;
  made.profile_hash = profile_hash;
  made.edges.clear();
  for (std::uint32_t index = 0; index < count; ++index) attach(terrain, index, made.edges);
  std::ranges::sort(made.edges, {}, [](const LinkEdge& edge) { return std::pair(edge.from, edge.link); });
  return made.edges;
}

}  // namespace wits::detail

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "terrain.hpp"

namespace wits::detail {

/// One direction of a link that the profile may use, with its ends on the map.
struct LinkEdge {
  Node from = no_node;
  Node to = no_node;
  Vec3 from_place{};
  Vec3 to_place{};
  double cost = 0;  ///< from node to node
  std::uint32_t link = 0;

  /// The point of a route that it leads to.
  [[nodiscard]] RoutePoint arrival(const NavMap& map) const {
    return {to_place, map.links().all()[link].id, map.links().all()[link].kind};
  }
  /// What it pays from node to node, in metres of plain ground.
  [[nodiscard]] double toll(const Terrain& terrain, const Tolls& tolls) const {
    return tolls.cost_of(std::array<RoutePoint, 4>{{{terrain.map.place_of(from, terrain.stance)},
                                                    {from_place},
                                                    arrival(terrain.map),
                                                    {terrain.map.place_of(to, terrain.stance)}}});
  }
};

/// Attaches one map's links, and remembers the results for the last few profiles.
class LinkEdges {
 public:
  /// In the order of their `from`. Valid until the next call.
  std::span<const LinkEdge> of(const Terrain& terrain);

 private:
  struct Attached {
    std::optional<std::uint64_t> map_hash;
    std::uint64_t profile_hash = 0;
    Vector<LinkEdge> edges;
  };

  std::array<Attached, 8> recent_;
  std::size_t oldest_ = 0;
  Checkpoint profile_;
};

}  // namespace wits::detail

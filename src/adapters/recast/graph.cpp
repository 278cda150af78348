#include "graph.hpp"

#include <DetourNavMesh.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace wits::detail::navmesh {
namespace {

/// By half of Detour's number for the direction.
constexpr std::array<NavTile, 4> tile_steps{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

struct Edge {
  Vec3 from;
  Vec3 to;
};

Edge edge_of(const Layer& layer, const Cell& cell, std::uint32_t index) {
  const std::span<const Corner> corners = layer.corners_of(cell);
  return {corners[index].at, corners[(index + 1) % corners.size()].at};
}

/// The part of `own` that an edge on the same line, running the other way, lies against.
std::optional<Edge> shared_part(const Edge& own, const Edge& other) {
  const Edge part{closest_from_above(own.from, own.to, other.to),
                  closest_from_above(own.from, own.to, other.from)};
  if (dot(part.to - part.from, unit(on_ground(own.to - own.from))) <= tolerance_at(own.from)) return {};
  return part;
}

void add_portal(Layer& layer, const Cell& cell, std::uint32_t edge, const Edge& part, CellRef to,
                std::uint32_t far_side) {
  Corner& corner = layer.corners[cell.first_corner + edge];
  corner.is_open = true;
  layer.portals.push_back({part.from, part.to, to, corner.side, far_side});
}

/// The same for edges that may be anywhere: none unless they meet, and one can step from `own` to `other`.
std::optional<Edge> meeting_part(const Tile& tile, const Edge& own, const Edge& other) {
  const std::optional<Edge> part = shared_part(own, other);
  if (!part) return {};
  const Vec3 first = closest_from_above(other.from, other.to, part->from) - part->from;
  const Vec3 last = closest_from_above(other.from, other.to, part->to) - part->to;
  if (math::larger(length(on_ground(first)), length(on_ground(last))) > seam + tolerance_at(own.from))
    return {};
  // Detour's rule is that the two cross, or come within two climbs of each other.
  const bool is_level = tile.is_ready_made
                            ? math::larger(std::abs(first.y), std::abs(last.y)) <= tile.climb + 1e-3F
                            : first.y * last.y < 0 || math::smaller(std::abs(first.y), std::abs(last.y)) <=
                                                          2 * tile.climb + 1e-3F;
  return is_level ? part : std::nullopt;
}

/// Ready-made polygons may meet along an edge without sharing its corners.
void join_loose(Tile& tile, const Cell& cell, std::uint32_t side) {
  Layer& ground = tile.ground;
  const Edge own = edge_of(ground, cell, side);
  NavBounds reach{own.from, own.from};
  reach.include(own.to);
  Vector<std::uint32_t> nearby;
  ground.for_each_cell(tile.box, grown(reach, seam + tolerance_at(own.from)),
                       [&](std::uint32_t index) { nearby.push_back(index); });
  std::ranges::sort(nearby);
  nearby.erase(std::unique(nearby.begin(), nearby.end()), nearby.end());
  for (const std::uint32_t index : nearby) {
    const Cell& other = ground.cells[index];
    for (std::uint32_t far_side = 0; far_side < other.corner_count && &other != &cell; ++far_side) {
      const std::uint32_t neighbour = tile.neighbours[other.first_corner + far_side];
      if (neighbour != 0 && (neighbour & DT_EXT_LINK) == 0) continue;
      if (const std::optional<Edge> part = meeting_part(tile, own, edge_of(ground, other, far_side)))
        add_portal(ground, cell, side, *part, {&tile, index}, far_side);
    }
  }
}

/// Gives every cell the portals that `join(cell, edge)` adds.
template <class Join>
void join_edges(Layer& layer, Join join) {
  layer.portals.clear();
  for (Corner& corner : layer.corners) corner.is_open = false;
  for (Cell& cell : layer.cells) {
    cell.first_portal = static_cast<std::uint32_t>(layer.portals.size());
    for (std::uint32_t edge = 0; edge < cell.corner_count; ++edge) join(cell, edge);
    cell.portal_count = static_cast<std::uint32_t>(layer.portals.size()) - cell.first_portal;
  }
}

/// Joins one edge of a piece to those pieces of a polygon that have a side against it.
void join_to_pieces(Tile& tile, const Cell& cell, std::uint32_t edge, CellRef polygon,
                    std::uint32_t far_side) {
  const Tile& other = *polygon.tile;
  const Edge own = edge_of(tile.cut, cell, edge);
  const NavBounds reach = grown(cell.box, seam + 4 * tolerance_at(own.from));
  for (std::uint32_t index = other.first_piece[polygon.index]; index < other.first_piece[polygon.index + 1];
       ++index) {
    const Cell& piece = other.cut.cells[index];
    if (!piece.box.overlaps(reach)) continue;
    for (std::uint32_t far_edge = 0; far_edge < piece.corner_count; ++far_edge) {
      if (other.cut.corners_of(piece)[far_edge].side != far_side) continue;
      if (const std::optional<Edge> part = shared_part(own, edge_of(other.cut, piece, far_edge)))
        add_portal(tile.cut, cell, edge, *part, {&other, index}, far_side);
    }
  }
}

void join_cut(Tile& tile) {
  join_edges(tile.cut, [&](const Cell& cell, std::uint32_t edge) {
    const std::uint32_t side = tile.cut.corners_of(cell)[edge].side;
    if (side >= Corner::first_cut) return join_to_pieces(tile, cell, edge, {&tile, cell.polygon}, side ^ 1U);
    for (const Portal& portal : tile.ground.portals_of(tile.ground.cells[cell.polygon])) {
      if (portal.side == side) join_to_pieces(tile, cell, edge, portal.to, portal.far_side);
    }
  });
}

}  // namespace

NavTile Tiling::tile_at(Vec3 point) const {
  if (size.x == 0 || !is_finite(point)) return {};
  const auto line = [](double offset, double width) {
    return static_cast<std::int32_t>(std::floor(math::clamp(offset / width, -0x1p30, 0x1p30)));
  };
  return {line(double{point.x} - origin.x, size.x), line(double{point.z} - origin.z, size.y)};
}

std::span<const Owned<Tile>> Graph::tiles_in(NavTile column) const {
  const auto first = first_from(column);
  return {first, std::find_if(first, tiles_.end(),
                              [&](const Owned<Tile>& tile) { return tile->key.column != column; })};
}

void Graph::mark_around(NavTile column, bool has_ground_changed) {
  const auto mark = [&](NavTile step) {
    for (const Owned<Tile>& tile : tiles_in({column.x + step.x, column.z + step.z})) {
      tile->needs_cut_portals = true;
      tile->needs_ground_portals = tile->needs_ground_portals || has_ground_changed;
    }
  };
  mark({});
  for (const NavTile step : tile_steps) mark(step);
}

void Graph::replace(std::span<const NavTile> columns, Vector<Owned<Tile>> tiles) {
  for (const NavTile column : columns) mark_around(column, true);
  std::erase_if(
      tiles_, [&](const Owned<Tile>& tile) { return std::ranges::binary_search(columns, tile->key.column); });
  for (Owned<Tile>& tile : tiles) tiles_.push_back(std::move(tile));
  std::ranges::sort(tiles_, {}, [](const Owned<Tile>& tile) { return tile->key; });
  gather_connections();
}

void Graph::zones_changed(const ZoneSet& zones, std::span<const NavBounds> areas) {
  cutter_.set_zones(zones);
  for (const NavBounds& area : areas) {
    // A zone's outline is a polygon round it, and an obstacle's is wider by the agent.
    const float bevel = 0.02F * ground_distance(area.low, area.high);
    for (const Owned<Tile>& tile : tiles_) {
      const float spare = 16 * (tolerance_at(tile->box.low) + tolerance_at(tile->box.high));
      if (grown(area, bevel + 2 * tile->radius + spare + 0.1F).overlaps(tile->box))
        tile->needs_cutting = true;
    }
  }
}

/// A tile cache's layers meet within a column too, along borders that may lie anywhere in it.
void Graph::join_border(Tile& tile, const Cell& cell, std::uint32_t side, std::uint32_t facing) const {
  const Edge own = edge_of(tile.ground, cell, side);
  for (const NavTile step : {tile_steps[facing / 2], NavTile{}}) {
    for (const Owned<Tile>& other : tiles_in({tile.key.column.x + step.x, tile.key.column.z + step.z})) {
      if (other.get() == &tile) continue;
      for (const Border& border : other->borders) {
        if (border.facing != (facing ^ 4U)) continue;
        const Edge theirs = edge_of(other->ground, other->ground.cells[border.polygon], border.side);
        if (const std::optional<Edge> part = meeting_part(tile, own, theirs))
          add_portal(tile.ground, cell, side, *part, {other.get(), border.polygon}, border.side);
      }
    }
  }
}

void Graph::join_ground(Tile& tile) const {
  Layer& ground = tile.ground;
  join_edges(ground, [&](const Cell& cell, std::uint32_t side) {
    const std::uint32_t neighbour = tile.neighbours[cell.first_corner + side];
    const bool is_border = (neighbour & DT_EXT_LINK) != 0;
    if (is_border) join_border(tile, cell, side, neighbour & 7U);
    if (is_border || neighbour == 0) return tile.is_ready_made ? join_loose(tile, cell, side) : void();
    // Two polygons may share more than one edge, so match the corners too.
    const Edge own = edge_of(ground, cell, side);
    const Cell& other = ground.cells[neighbour - 1];
    for (std::uint32_t far_side = 0; far_side < other.corner_count; ++far_side) {
      const Edge theirs = edge_of(ground, other, far_side);
      if (theirs.from == own.to && theirs.to == own.from)
        return add_portal(ground, cell, side, own, {&tile, other.polygon}, far_side);
    }
  });
}

void Graph::measure() {
  bounds_ = tiles_.empty() ? NavBounds{} : tiles_.front()->box;
  overhang_ = widest_rim_ = 0;
  hash_ = 0;
  node_count_ = 0;
  for (const Owned<Tile>& tile : tiles_) {
    tile->first_node = node_count_;
    node_count_ += static_cast<std::uint32_t>(tile->cut.cells.size());
    hash_ += tile->hash;
    widest_rim_ = math::larger(widest_rim_, tile->rim);
    bounds_.include(tile->box.low);
    bounds_.include(tile->box.high);
    const Vec3 size{tiling_.size.x, 0, tiling_.size.y};
    const Vec3 low = tiling_.origin + size * Vec3{tile->key.column.x, 0, tile->key.column.z};
    for (const Vec3 out : {low - tile->box.low, tile->box.high - low - size})
      overhang_ = math::larger(overhang_, math::larger(out.x, out.z) + tolerance_at(low));
  }
}

/// A game need not give its connections ids. Those that share one are told apart by a hash of what they are,
/// which stays the same whatever else is loaded.
void Graph::gather_connections() {
  Vector<Connection> all;
  for (const Owned<Tile>& tile : tiles_)
    all.insert(all.end(), tile->connections.begin(), tile->connections.end());
  const auto id_of = [](const Connection& each) -> const Name& { return each.link.id; };
  const auto order_of = [](const Connection& each) { return std::pair(each.link.id.view(), each.radius); };
  const auto is_same = [](const Connection& a, const Connection& b) { return a.link == b.link; };
  std::ranges::sort(all, {}, order_of);
  for (auto first = all.begin(); first != all.end();) {
    const auto sharing = std::ranges::equal_range(first, all.end(), first->link.id, {}, id_of);
    // A tile cache puts one connection into each layer that it may start in.
    if (!std::ranges::all_of(sharing, [&](const Connection& each) { return is_same(each, *first); })) {
      for (Connection& each : sharing)
        each.link.id = concat(each.link.id.view(), ":", to_hex(hash_of(each.link)));
    }
    first = sharing.end();
  }
  std::ranges::sort(all, {}, order_of);
  all.erase(std::unique(all.begin(), all.end(), is_same), all.end());
  own_links_.clear();
  own_radii_.clear();
  for (const Connection& each : all) {
    own_links_.push_back(each.link);
    own_radii_.push_back(each.radius);
  }
}

/// `radius` is how far, seen from above, each end may be from the ground.
void Graph::attach(const NavLink& link, float radius) {
  if (!link.enabled || link.locked) return;
  const auto ground_at = [&](Vec3 end) {
    return nearest_spot(*this, View::cut, end, link.snap_distance, [&](Place& spot) {
      return ground_distance(spot.at, end) <= radius + tolerance_at(end);
    });
  };
  const std::optional<Place> from = ground_at(link.from);
  const std::optional<Place> to = ground_at(link.to);
  if (!from || !to) return;
  const auto order = static_cast<std::uint32_t>(hops_.size());
  hops_.push_back({node_of(from->cell), order, from->at, *to, &link});
  if (link.bidirectional) hops_.push_back({node_of(to->cell), order + 1, to->at, *from, &link});
}

void Graph::settle(const LinkSet& links) {
  for (const Owned<Tile>& tile : tiles_) {
    if (!std::exchange(tile->needs_cutting, false)) continue;
    cutter_.cut(*tile);
    tile->needs_cut_portals = true;
    mark_around(tile->key.column, false);
  }
  for (const Owned<Tile>& tile : tiles_) {
    if (std::exchange(tile->needs_ground_portals, false)) join_ground(*tile);
    if (std::exchange(tile->needs_cut_portals, false)) join_cut(*tile);
  }
  measure();
  hops_.clear();
  for (const NavLink& link : links.all()) attach(link, math::infinity);
  for (std::size_t index = 0; index < own_links_.size(); ++index)
    attach(own_links_[index], own_radii_[index]);
  std::ranges::sort(hops_, {}, [](const Hop& hop) { return std::pair(hop.from_node, hop.order); });
  ++revision_;
}

}  // namespace wits::detail::navmesh

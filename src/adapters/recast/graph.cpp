#include "graph.hpp"

#include <DetourNavMesh.h>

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
  const NavBounds reach = grown(cell.box, 4 * tolerance_at(own.from));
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
  for (const NavTile step : tile_steps) {
    for (const Owned<Tile>& tile : tiles_in({column.x + step.x, column.z + step.z})) {
      tile->needs_cut_portals = true;
      tile->needs_ground_portals = tile->needs_ground_portals || has_ground_changed;
    }
  }
}

void Graph::replace(std::span<const NavTile> columns, Vector<Owned<Tile>> tiles) {
  for (const NavTile column : columns) mark_around(column, true);
  std::erase_if(
      tiles_, [&](const Owned<Tile>& tile) { return std::ranges::binary_search(columns, tile->key.column); });
  for (Owned<Tile>& tile : tiles) tiles_.push_back(std::move(tile));
  std::ranges::sort(tiles_, {}, [](const Owned<Tile>& tile) { return tile->key; });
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

void Graph::join_border(Tile& tile, const Cell& cell, std::uint32_t side, std::uint32_t facing) const {
  const Edge own = edge_of(tile.ground, cell, side);
  const NavTile step = tile_steps[facing / 2];
  for (const Owned<Tile>& other : tiles_in({tile.key.column.x + step.x, tile.key.column.z + step.z})) {
    for (const Border& border : other->borders) {
      if (border.facing != (facing ^ 4U)) continue;
      const Edge theirs = edge_of(other->ground, other->ground.cells[border.polygon], border.side);
      const std::optional<Edge> part = shared_part(own, theirs);
      if (!part) continue;
      // Detour's rule: the two edges cross, or come within two climbs of each other.
      const float first = closest_from_above(theirs.from, theirs.to, part->from).y - part->from.y;
      const float last = closest_from_above(theirs.from, theirs.to, part->to).y - part->to.y;
      if (first * last < 0 || math::smaller(std::abs(first), std::abs(last)) <= 2 * tile.climb + 1e-3F)
        add_portal(tile.ground, cell, side, *part, {other.get(), border.polygon}, border.side);
    }
  }
}

void Graph::join_ground(Tile& tile) const {
  Layer& ground = tile.ground;
  join_edges(ground, [&](const Cell& cell, std::uint32_t side) {
    const std::uint32_t neighbour = tile.neighbours[cell.first_corner + side];
    if ((neighbour & DT_EXT_LINK) != 0) return join_border(tile, cell, side, neighbour & 7U);
    if (neighbour == 0) return;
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
  overhang_ = 0;
  hash_ = 0;
  node_count_ = 0;
  for (const Owned<Tile>& tile : tiles_) {
    tile->first_node = node_count_;
    node_count_ += static_cast<std::uint32_t>(tile->cut.cells.size());
    hash_ += tile->hash;
    bounds_.include(tile->box.low);
    bounds_.include(tile->box.high);
    const Vec3 size{tiling_.size.x, 0, tiling_.size.y};
    const Vec3 low = tiling_.origin + size * Vec3{tile->key.column.x, 0, tile->key.column.z};
    for (const Vec3 out : {low - tile->box.low, tile->box.high - low - size})
      overhang_ = math::larger(overhang_, math::larger(out.x, out.z) + tolerance_at(low));
  }
}

void Graph::attach(const NavLink& link) {
  if (!link.enabled || link.locked) return;
  const std::optional<Place> from = nearest_spot(*this, View::cut, link.from, link.snap_distance);
  const std::optional<Place> to = nearest_spot(*this, View::cut, link.to, link.snap_distance);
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
  for (const NavLink& link : links.all()) attach(link);
  for (const Owned<Tile>& tile : tiles_) {
    for (const NavLink& link : tile->links) attach(link);
  }
  std::ranges::sort(hops_, {}, [](const Hop& hop) { return std::pair(hop.from_node, hop.order); });
  ++revision_;
}

}  // namespace wits::detail::navmesh

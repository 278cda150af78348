#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "tile.hpp"

namespace wits::detail::navmesh {

/// Where the tiles lie, seen from above.
struct Tiling {
  Vec3 origin{};
  Vec2 size{};  ///< zero if one tile holds everything

  [[nodiscard]] NavTile tile_at(Vec3 point) const;

  friend bool operator==(const Tiling&, const Tiling&) = default;
};

/// A place, and the cell that holds it.
struct Place {
  CellRef cell;
  Vec3 at{};
};

/// One direction of a link whose ends both have ground.
struct Hop {
  std::uint32_t from_node = 0;
  std::uint32_t order = 0;
  Vec3 from{};
  Place to;
  const NavLink* link = nullptr;
};

inline std::uint32_t node_of(CellRef cell) { return cell.tile->first_node + cell.index; }

/// The loaded tiles, joined up. What it holds depends on the tiles, links and zones alone, never on the
/// order in which they came. After any change, call `settle` before the next query.
class Graph {
 public:
  explicit Graph(const Tiling& tiling) : tiling_(tiling) {}

  /// Puts these in the place of whatever the columns held. The columns are sorted.
  void replace(std::span<const NavTile> columns, Vector<Owned<Tile>> tiles);
  void zones_changed(const ZoneSet& zones, std::span<const NavBounds> areas);
  void settle(const LinkSet& links);

  [[nodiscard]] std::span<const Owned<Tile>> tiles() const { return tiles_; }
  [[nodiscard]] std::span<const Owned<Tile>> tiles_in(NavTile column) const;
  [[nodiscard]] std::span<const Hop> hops() const { return hops_; }  ///< by their first node
  /// The tiles' off-mesh connections, in the order of their ids, which differ.
  [[nodiscard]] std::span<const NavLink> own_links() const { return own_links_; }
  [[nodiscard]] float widest_rim() const { return widest_rim_; }
  [[nodiscard]] const NavBounds& bounds() const { return bounds_; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }
  [[nodiscard]] std::uint32_t node_count() const { return node_count_; }
  /// Goes up whenever references into the graph may have gone stale.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  /// Visits each cell whose box overlaps the area from above, some more than once.
  template <class Visit>
  void for_each_cell(View view, const NavBounds& area, Visit visit) const {
    const NavBounds reach = grown(area, overhang_);
    const NavTile first = tiling_.tile_at(reach.low);
    const NavTile last = tiling_.tile_at(reach.high);
    for (auto at = first_from(first); at != tiles_.end() && (*at)->key.column.x <= last.x;) {
      const NavTile column = (*at)->key.column;
      if (column.z < first.z || column.z > last.z) {
        at = first_from({column.z < first.z ? column.x : column.x + 1, first.z});
        continue;
      }
      const Tile& tile = **at++;
      if (!tile.box.overlaps(area)) continue;
      const Layer& layer = tile.layer(view);
      layer.for_each_cell(tile.box, area,
                          [&](std::uint32_t index) { visit(CellRef{&tile, index}, layer.cells[index]); });
    }
  }

 private:
  [[nodiscard]] Vector<Owned<Tile>>::const_iterator first_from(NavTile column) const {
    return std::partition_point(tiles_.begin(), tiles_.end(),
                                [&](const Owned<Tile>& tile) { return tile->key.column < column; });
  }
  void mark_around(NavTile column, bool has_ground_changed);
  void join_ground(Tile& tile) const;
  void join_border(Tile& tile, const Cell& cell, std::uint32_t side, std::uint32_t facing) const;
  void measure();
  void gather_connections();
  void attach(const NavLink& link, float radius);

  Tiling tiling_;
  Vector<Owned<Tile>> tiles_;  ///< by key
  Vector<Hop> hops_;
  Vector<NavLink> own_links_;
  Vector<float> own_radii_;  ///< of each of those
  Cutter cutter_;
  NavBounds bounds_;
  float overhang_ = 0;  ///< metres by which any tile's polygons leave its column
  float widest_rim_ = 0;
  std::uint64_t hash_ = 0;
  std::uint64_t revision_ = 0;
  std::uint32_t node_count_ = 0;
};

/// Whether a spot will do. It may move the spot within its cell.
using SpotTest = FunctionRef<bool(Place&)>;
inline constexpr auto any_spot = [](Place& /*spot*/) { return true; };

/// The cell's place nearest to the point, seen from above.
Vec3 closest_in(View view, CellRef cell, Vec3 point);
float distance_squared_to(const NavBounds& box, Vec3 point);

/// The floor that something at the point stands on or would fall to.
std::optional<Place> floor_under(const Graph& graph, View view, Vec3 point, SpotTest accepts = any_spot);
std::optional<Place> nearest_spot(const Graph& graph, View view, Vec3 point, float max_distance,
                                  SpotTest accepts = any_spot);

/// Whether the point is on the floor that the bake left between this place, the nearest to it, and a wall.
bool is_on_rim(const Graph& graph, View view, const Place& edge, Vec3 point);
/// As `floor_under`, but a point on the rim of an upper storey gives that storey's edge, not the floor below.
std::optional<Place> storey_of(const Graph& graph, View view, Vec3 point, SpotTest accepts = any_spot);

/// How far a straight walk gets.
struct Trace {
  bool is_clear = false;
  float fraction = 0;
  CellRef cell;  ///< where it stops
  Vec3 normal{};
};
Trace trace_line(View view, const Place& from, Vec3 to, FunctionRef<bool(CellRef)> may_enter);

NavHit line_on(const Graph& graph, Vec3 from, Vec3 to);
Vec3 slide_on(const Graph& graph, Vec3 from, Vec3 to);
void follow_on(const Graph& graph, Vec3 from, Vec3 to, FunctionRef<void(Vec3)> visit);
float clearance_on(const Graph& graph, Vec3 point, float limit);

Shared<NavSearcher> make_graph_searcher(const Graph& graph, const ZoneSet& zones);

}  // namespace wits::detail::navmesh

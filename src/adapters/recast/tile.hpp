#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <wits/adapters/recast.hpp>

namespace wits::detail::navmesh {

struct Tile;

/// Metres within which two places near `point` count as one.
inline float tolerance_at(Vec3 point) {
  return 1e-3F + math::larger(std::abs(point.x), std::abs(point.z)) * 0x1p-21F;
}

/// Metres between two edges that still lie on one line, as in Detour.
inline constexpr float seam = 0.01F;

/// Positive if the three run the way that a cell's corners do, seen from above.
inline float turn(Vec3 a, Vec3 b, Vec3 c) { return (c.x - a.x) * (b.z - a.z) - (b.x - a.x) * (c.z - a.z); }

/// Exact at both ends.
inline Vec3 between(Vec3 from, Vec3 to, float share) { return share >= 1 ? to : from + (to - from) * share; }

/// How far along a line, seen from above, the foot of `point` is; from 0 to 1.
inline float share_along(Vec3 from, Vec3 to, Vec3 point) {
  const Vec3 along = on_ground(to - from);
  const float size_squared = length_squared(along);
  return size_squared > 0 ? math::clamp(dot(point - from, along) / size_squared, 0.0F, 1.0F) : 0;
}

inline Vec3 closest_from_above(Vec3 from, Vec3 to, Vec3 point) {
  return between(from, to, share_along(from, to, point));
}

inline NavBounds grown(const NavBounds& box, float metres) {
  return {box.low - Vec3{metres}, box.high + Vec3{metres}};
}

/// A corner, and the edge from it to the next.
struct Corner {
  /// Sides below this are a polygon's own edges. The two faces of a cut differ only in the lowest bit.
  static constexpr std::uint32_t first_cut = 8;

  Vec3 at{};
  std::uint32_t side = 0;
  float in_x = 0;  ///< the unit normal, inwards
  float in_z = 0;
  bool is_open = false;  ///< some of the edge is a portal

  [[nodiscard]] float depth_of(Vec3 point) const { return (point.x - at.x) * in_x + (point.z - at.z) * in_z; }
};

struct CellRef {
  const Tile* tile = nullptr;
  std::uint32_t index = 0;

  friend bool operator==(const CellRef&, const CellRef&) = default;
};

struct Portal {
  Vec3 left{};
  Vec3 right{};
  CellRef to;
  std::uint32_t side = 0;
  std::uint32_t far_side = 0;
};

/// One of a chain of the labels that a cell bears.
struct Mark {
  static constexpr std::uint32_t none = UINT32_MAX;

  Name label;
  std::uint32_t next = none;
};

/// A convex polygon, or a piece of one. A polygon that is filtered out has no corners.
struct Cell {
  NavBounds box;
  std::uint32_t first_corner = 0;
  std::uint32_t corner_count = 0;
  std::uint32_t first_portal = 0;
  std::uint32_t portal_count = 0;
  std::uint32_t polygon = 0;
  std::uint32_t mark = Mark::none;
  bool is_restricted = false;
};

struct Layer {
  Vector<Cell> cells;
  Vector<Corner> corners;
  Vector<Portal> portals;
  /// A square grid over the tile, with the cells that touch each bucket.
  std::uint32_t buckets_across = 1;
  Vector<std::uint32_t> bucket_ends;
  Vector<std::uint32_t> bucketed;

  [[nodiscard]] std::span<const Corner> corners_of(const Cell& cell) const {
    return {corners.data() + cell.first_corner, cell.corner_count};
  }
  [[nodiscard]] std::span<const Portal> portals_of(const Cell& cell) const {
    return {portals.data() + cell.first_portal, cell.portal_count};
  }
  /// Works out the cell's normals, and grows its box round its corners.
  void add(Cell cell, std::span<const Corner> outline);
  void fill_buckets(const NavBounds& box);

  /// Calls `visit` with a number for each bucket that `area` touches.
  template <class Visit>
  void for_each_bucket(const NavBounds& box, const NavBounds& area, Visit visit) const {
    const auto across = static_cast<float>(buckets_across);
    const auto line = [&](float value, int axis) {
      const float share = (value - box.low[axis]) / (box.high[axis] - box.low[axis] + 1e-3F);
      return static_cast<std::uint32_t>(math::clamp(share * across, 0.0F, across - 1));
    };
    const std::uint32_t first_x = line(area.low.x, 0);
    const std::uint32_t last_x = line(area.high.x, 0);
    const std::uint32_t last_z = line(area.high.z, 2);
    for (std::uint32_t z = line(area.low.z, 2); z <= last_z; ++z) {
      for (std::uint32_t x = first_x; x <= last_x; ++x) visit(z * buckets_across + x);
    }
  }

  /// Calls `visit` with the index of each cell whose box overlaps `area` from above, some more than once.
  template <class Visit>
  void for_each_cell(const NavBounds& box, const NavBounds& area, Visit visit) const {
    for_each_bucket(box, area, [&](std::uint32_t bucket) {
      for (std::uint32_t entry = bucket == 0 ? 0 : bucket_ends[bucket - 1]; entry < bucket_ends[bucket];
           ++entry) {
        if (cells[bucketed[entry]].box.overlaps(area)) visit(bucketed[entry]);
      }
    });
  }
};

/// The polygons as they were baked, or as zones have cut them.
enum class View : std::uint8_t { ground, cut };

struct TileKey {
  NavTile column;
  std::int32_t floor = 0;

  friend auto operator<=>(const TileKey&, const TileKey&) = default;
};

/// An edge on the tile's border.
struct Border {
  std::uint32_t polygon = 0;
  std::uint32_t side = 0;
  std::uint32_t facing = 0;  ///< Detour's: 0 is +x, 2 is +z, 4 is -x and 6 is -z
};

/// One of Detour's off-mesh connections.
struct Connection {
  NavLink link;
  float radius = 0;  ///< metres, seen from above, that an end may be from the ground
};

struct Tile {
  TileKey key;
  std::string data;  ///< Detour's, as it is before being linked
  std::uint64_t hash = 0;
  NavBounds box;
  float radius = 0;
  float climb = 0;
  float cell = 0;  ///< metres, of the bake that made it
  float rim = 0;   ///< the most metres of floor between the polygons and a straight wall or drop
  bool is_ready_made = false;

  Layer ground;
  Vector<std::uint16_t> neighbours;  ///< Detour's, for each corner of `ground`
  Vector<Border> borders;
  Vector<std::array<Vec3, 3>> triangles;  ///< the heights within polygons
  Vector<std::uint32_t> first_triangle;   ///< for each polygon, and one past the last
  Vector<Connection> connections;
  Vector<Mark> marks;
  std::size_t ground_marks = 0;

  Layer cut;
  Vector<std::uint32_t> first_piece;  ///< for each polygon, and one past the last
  std::uint32_t first_node = 0;       ///< numbers the pieces of all tiles, in the order of their keys

  bool needs_cutting = true;
  bool needs_ground_portals = true;
  bool needs_cut_portals = true;

  [[nodiscard]] const Layer& layer(View view) const { return view == View::ground ? ground : cut; }
  /// Metres by which a position may be under the floor that it stands on.
  [[nodiscard]] float step() const { return climb + 0.5F; }
  [[nodiscard]] float height_on(std::uint32_t polygon, Vec3 point) const;
};

/// Reads Detour's tile data, checking every count, index and number.
Result<Owned<Tile>> read_tile(std::string_view data, const NavMeshOptions& options);

/// Cuts polygons along the outlines of zones, so that each piece is wholly in or out of every zone.
class Cutter {
 public:
  void set_zones(const ZoneSet& zones);
  /// Fills `tile.cut`, bar its portals.
  void cut(Tile& tile);

 private:
  struct Shape {
    const Zone* zone = nullptr;
    NavBounds box;
    ZoneHeights heights;
    float sine = 0;
    float cosine = 1;
  };
  struct Piece {
    std::size_t first = 0;
    std::size_t count = 0;
    std::uint32_t mark = Mark::none;
    bool is_restricted = false;
  };

  void cut_piece(Tile& tile, std::uint32_t polygon, Piece piece, const Shape& shape);
  Piece keep_side(const Piece& piece, const Corner& line, float tolerance);
  bool trim(Piece& piece, const Shape& shape, float reach);

  Vector<Shape> shapes_;
  Vector<const Shape*> nearby_;
  Vector<Corner> corners_;
  Vector<Piece> pieces_;
  Vector<Piece> next_pieces_;
  std::uint32_t next_side_ = 0;
};

}  // namespace wits::detail::navmesh

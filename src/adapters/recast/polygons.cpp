#include "polygons.hpp"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "bake.hpp"

namespace wits::detail::navmesh {
namespace {

std::tuple<float, float, float> order_of(Vec3 point) { return {point.x, point.z, point.y}; }

/// One of a tile's four sides.
struct TileSide {
  int axis = 0;
  float at = 0;
  float inwards = 1;

  [[nodiscard]] float depth_of(Vec3 point) const { return (point[axis] - at) * inwards; }
};

/// The part of a convex outline on the tile's side of the line.
Vector<Vec3> clipped(std::span<const Vec3> outline, const TileSide& side) {
  Vector<Vec3> kept;
  for (std::size_t index = 0; index < outline.size(); ++index) {
    Vec3 from = outline[index];
    Vec3 to = outline[(index + 1) % outline.size()];
    if (side.depth_of(from) >= 0) kept.push_back(from);
    if (side.depth_of(from) * side.depth_of(to) >= 0) continue;
    // Whichever way an edge runs, it is cut at the same point.
    if (order_of(to) < order_of(from)) std::swap(from, to);
    Vec3 cut = between(from, to, (side.at - from[side.axis]) / (to[side.axis] - from[side.axis]));
    cut[side.axis] = side.at;
    kept.push_back(cut);
  }
  return kept;
}

/// Gathers convex polygons, and joins those that share two corners.
class PolygonTile {
 public:
  PolygonTile(NavTile tile, const NavMeshOptions& options) : tile_(tile), options_(options) {
    if (options.tile_cells == 0) return;
    const auto line = [&](std::int32_t count) {
      return static_cast<float>(count) * tiling_of(options).size.x;
    };
    sides_ = {
        {0, line(tile.x), 1}, {2, line(tile.z + 1), -1}, {0, line(tile.x + 1), -1}, {2, line(tile.z), 1}};
  }

  /// Takes the part that is in the tile, unless that has no width.
  void add(Vector<Vec3> outline, std::uint8_t area) {
    for (const TileSide& side : sides_) outline = clipped(outline, side);
    outline.erase(
        std::unique(outline.begin(), outline.end(), [](Vec3 a, Vec3 b) { return a.x == b.x && a.z == b.z; }),
        outline.end());
    if (outline.size() > 1 && on_ground(outline.front()) == on_ground(outline.back())) outline.pop_back();
    float twice_area = 0;
    float span = 0;
    for (std::size_t index = 1; index + 1 < outline.size(); ++index) {
      twice_area += turn(outline[0], outline[index], outline[index + 1]);
      span +=
          ground_distance(outline[index], outline[index + 1]) + ground_distance(outline[0], outline[index]);
    }
    constexpr float least_width = 1e-4F;  // metres
    if (twice_area <= least_width * span) return;
    while (outline.size() > most_corners) {
      polygons_.push_back({{outline[0], outline[1], outline[2]}, area});
      outline.erase(outline.begin() + 1);
    }
    polygons_.push_back({std::move(outline), area});
  }

  void add_square(float height, std::uint8_t area) {
    add({{sides_[0].at, height, sides_[3].at},
         {sides_[0].at, height, sides_[1].at},
         {sides_[2].at, height, sides_[1].at},
         {sides_[2].at, height, sides_[3].at}},
        area);
  }

  Result<std::string> write() {
    if (polygons_.empty()) return std::string();
    for (const Polygon& polygon : polygons_)
      vertices_.insert(vertices_.end(), polygon.outline.begin(), polygon.outline.end());
    std::ranges::sort(vertices_, {}, order_of);
    vertices_.erase(std::unique(vertices_.begin(), vertices_.end()), vertices_.end());
    NavBounds box{vertices_.front(), vertices_.front()};
    for (const Vec3 vertex : vertices_) box.include(vertex);
    const Vector<std::uint16_t> table = make_table();
    const Vector<std::uint16_t> flags(polygons_.size(), 1);
    Vector<std::uint8_t> areas;
    for (const Polygon& polygon : polygons_) areas.push_back(polygon.area);
    // Detour takes vertices as whole cells, so they are put in afterwards.
    const Vector<std::uint16_t> blanks(3 * vertices_.size());
    dtNavMeshCreateParams params{};
    params.verts = blanks.data();
    params.vertCount = static_cast<int>(vertices_.size());
    params.polys = table.data();
    params.polyFlags = flags.data();
    params.polyAreas = areas.data();
    params.polyCount = static_cast<int>(polygons_.size());
    std::memcpy(params.bmin, &box.low, sizeof(Vec3));
    std::memcpy(params.bmax, &box.high, sizeof(Vec3));
    params.cs = options_.cell_size;
    params.ch = options_.cell_height;
    Result<std::string> data = write_tile(params, tile_, options_);
    if (data)
      std::memcpy(data->data() + sizeof(dtMeshHeader), vertices_.data(), vertices_.size() * sizeof(Vec3));
    return data;
  }

 private:
  static constexpr std::uint16_t nothing = 0xFFFF;

  struct Polygon {
    Vector<Vec3> outline;
    std::uint8_t area = 0;
  };
  struct Side {
    std::array<std::uint16_t, 2> ends{};
    std::size_t entry = 0;  ///< of its neighbour, in the table
  };

  [[nodiscard]] std::uint16_t index_of(Vec3 vertex) const {
    return static_cast<std::uint16_t>(std::ranges::lower_bound(vertices_, order_of(vertex), {}, order_of) -
                                      vertices_.begin());
  }

  /// Recast's mark for an edge on the tile's border; `nothing` for any other.
  [[nodiscard]] std::uint16_t border_of(Vec3 from, Vec3 to) const {
    const float close = seam + tolerance_at(from);
    for (std::size_t index = 0; index < sides_.size(); ++index) {
      const TileSide& side = sides_[index];
      const bool faces_out = (side.axis == 0 ? to.z - from.z : from.x - to.x) * side.inwards > 0;
      if (faces_out && side.depth_of(from) <= close && side.depth_of(to) <= close)
        return static_cast<std::uint16_t>(DT_EXT_LINK | index);
    }
    return nothing;
  }

  /// Each polygon's corners and then its neighbours, as Recast lists them.
  [[nodiscard]] Vector<std::uint16_t> make_table() const {
    constexpr std::size_t row = 2 * most_corners;
    Vector<std::uint16_t> table(polygons_.size() * row, nothing);
    Vector<Side> all;
    for (std::size_t index = 0; index < polygons_.size(); ++index) {
      const Vector<Vec3>& outline = polygons_[index].outline;
      for (std::size_t corner = 0; corner < outline.size(); ++corner) {
        const Vec3 to = outline[(corner + 1) % outline.size()];
        all.push_back({{index_of(outline[corner]), index_of(to)}, index * row + most_corners + corner});
        table[index * row + corner] = all.back().ends[0];
        table[all.back().entry] = border_of(outline[corner], to);
      }
    }
    std::ranges::sort(all, {}, &Side::ends);
    for (const Side& side : all) {
      const auto twins =
          std::ranges::equal_range(all, std::array{side.ends[1], side.ends[0]}, {}, &Side::ends);
      if (twins.size() == 1 && std::ranges::equal_range(all, side.ends, {}, &Side::ends).size() == 1)
        table[side.entry] = static_cast<std::uint16_t>(twins.front().entry / row);
    }
    return table;
  }

  NavTile tile_;
  const NavMeshOptions& options_;
  Vector<TileSide> sides_;  ///< in the order of Recast's directions
  Vector<Polygon> polygons_;
  Vector<Vec3> vertices_;
};

}  // namespace

Result<std::string> write_tile(dtNavMeshCreateParams& params, NavTile tile, const NavMeshOptions& options) {
  params.nvp = most_corners;
  params.tileX = tile.x;
  params.tileY = tile.z;
  params.walkableHeight = options.agent_height;
  params.walkableRadius = options.agent_radius;
  params.walkableClimb = options.max_climb;
  unsigned char* bytes = nullptr;
  int size = 0;
  // Detour gives a neighbour 15 bits.
  if (params.polyCount >= DT_EXT_LINK || !dtCreateNavMeshData(&params, &bytes, &size)) {
    return Error(ErrorCode::limit_exceeded, "",
                 options.tile_cells == 0 ? "has too many polygons; set `tile_cells` to 64"
                                         : "has too many polygons; lower `tile_cells`");
  }
  std::string data(reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size));
  dtFree(bytes);
  return data;
}

Result<std::string> write_faces(std::span<const Face> faces, NavTile tile, const NavMeshOptions& options) {
  // Exporters wind faces either way, and some list each for both.
  Vector<Face> distinct(faces.begin(), faces.end());
  for (Face& face : distinct) {
    std::ranges::sort(face.corners, {}, order_of);
    if (turn(face.corners[0], face.corners[1], face.corners[2]) < 0)
      std::swap(face.corners[1], face.corners[2]);
  }
  std::ranges::sort(distinct, {}, [](const Face& face) {
    return std::tuple(order_of(face.corners[0]), order_of(face.corners[1]), order_of(face.corners[2]),
                      -face.area);
  });
  distinct.erase(std::ranges::unique(distinct, {}, &Face::corners).begin(), distinct.end());
  PolygonTile polygons(tile, options);
  for (const Face& face : distinct) polygons.add({face.corners.begin(), face.corners.end()}, face.area);
  return polygons.write();
}

Result<std::string> write_square(float height, std::uint8_t area, NavTile tile,
                                 const NavMeshOptions& options) {
  PolygonTile polygons(tile, options);
  polygons.add_square(height, area);
  return polygons.write();
}

}  // namespace wits::detail::navmesh

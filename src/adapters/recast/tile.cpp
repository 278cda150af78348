#include "tile.hpp"

#include <DetourNavMesh.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace wits::detail::navmesh {
namespace {

/// An array within tile data, which need not be aligned.
template <class T>
struct Section {
  std::size_t offset = 0;
  std::size_t count = 0;

  [[nodiscard]] T at(std::string_view data, std::size_t index) const {
    T item;
    std::memcpy(static_cast<void*>(&item), data.data() + offset + index * sizeof(T), sizeof(T));
    return item;
  }
};

Error bad_tile(std::string_view part, std::string cause) {
  return {ErrorCode::invalid_value, part, std::move(cause)};
}

class TileReader {
 public:
  TileReader(std::string_view data, const NavMeshOptions& options) : data_(data), options_(options) {}

  Result<Owned<Tile>> read() {
    WITS_TRY(read_header());
    WITS_TRY(check_arrays());
    area_marks_.fill(Mark::none);
    for (std::uint32_t index = 0; index < details_.count; ++index) WITS_TRY(read_polygon(index));
    tile_->first_triangle.push_back(static_cast<std::uint32_t>(tile_->triangles.size()));
    for (std::size_t index = 0; index < connections_.count; ++index) WITS_TRY(read_connection(index));
    tile_->ground_marks = tile_->marks.size();
    tile_->ground.fill_buckets(tile_->box);
    keep_unlinked_data();
    return std::move(tile_);
  }

 private:
  template <class T>
  void place(Section<T>& section, int count) {
    // A negative count becomes one that no data can hold.
    section = {static_cast<std::size_t>(size_), static_cast<std::uint32_t>(count)};
    size_ += (std::uint64_t{section.count} * sizeof(T) + 3) / 4 * 4;
  }

  Result<void> read_header() {
    if (data_.size() < sizeof(dtMeshHeader)) return bad_tile("header", "is cut short");
    const dtMeshHeader header = Section<dtMeshHeader>{}.at(data_, 0);
    if (header.magic != DT_NAVMESH_MAGIC || header.version != DT_NAVMESH_VERSION)
      return Error(ErrorCode::unsupported, "header", "is not of this Detour's version and byte order");
    place(vertices_, header.vertCount);
    place(polygons_, header.polyCount);
    place(links_, header.maxLinkCount);
    place(details_, header.detailMeshCount);
    place(detail_vertices_, header.detailVertCount);
    place(detail_triangles_, header.detailTriCount);
    place(tree_, header.bvNodeCount);
    place(connections_, header.offMeshConCount);
    if (size_ != data_.size() || details_.count == 0 || vertices_.count == 0 || links_.count == 0 ||
        header.offMeshBase != header.detailMeshCount ||
        details_.count + connections_.count != polygons_.count)
      return bad_tile("header", "its counts do not match the data");
    constexpr int most = 1 << 24;
    const auto is_size = [](float value) { return value >= 0 && value <= 1e6F; };
    if (math::larger(header.x, header.y) > most || math::smaller(header.x, header.y) < -most ||
        !is_size(header.walkableRadius) || !is_size(header.walkableClimb) || !is_size(header.bvQuantFactor) ||
        !is_in_world({header.bmin[0], header.bmin[1], header.bmin[2]}) ||
        !is_in_world({header.bmax[0], header.bmax[1], header.bmax[2]}))
      return bad_tile("header", "has a number out of range");
    tile_->key = {{header.x, header.y}, header.layer};
    tile_->radius = header.walkableRadius;
    tile_->climb = header.walkableClimb;
    tile_->cell = header.bvQuantFactor > 0.01F ? 1 / header.bvQuantFactor : 100;
    return {};
  }

  Result<void> check_arrays() const {
    for (const Section<Vec3>& section : {vertices_, detail_vertices_}) {
      for (std::size_t index = 0; index < section.count; ++index) {
        if (!is_in_world(section.at(data_, index))) return bad_tile("vertices", "one is out of range");
      }
    }
    for (std::size_t index = 0; index < tree_.count; ++index) {
      const std::int64_t target = tree_.at(data_, index).i;
      if (std::cmp_greater_equal(target, details_.count) || std::cmp_greater(-target, tree_.count - index))
        return bad_tile("tree", "a node points outside the tile");
    }
    return {};
  }

  [[nodiscard]] bool counts(const dtPoly& polygon) const {
    return (polygon.flags & options_.include_flags) != 0 && (polygon.flags & options_.exclude_flags) == 0;
  }

  [[nodiscard]] Name label_of(const dtPoly& polygon) const {
    return polygon.getArea() < options_.area_labels.size() ? options_.area_labels[polygon.getArea()] : Name{};
  }

  Result<void> read_polygon(std::uint32_t index) {
    const dtPoly polygon = polygons_.at(data_, index);
    if (polygon.getType() != DT_POLYTYPE_GROUND || polygon.vertCount < 3 ||
        polygon.vertCount > DT_VERTS_PER_POLYGON)
      return bad_tile("polygons", "one is not ground with 3 to 6 corners");
    std::array<Corner, DT_VERTS_PER_POLYGON> outline;
    for (std::uint32_t side = 0; side < polygon.vertCount; ++side) {
      const std::uint16_t neighbour = polygon.neis[side];
      const bool is_border = (neighbour & DT_EXT_LINK) != 0;
      if (polygon.verts[side] >= vertices_.count || (!is_border && neighbour > details_.count))
        return bad_tile("polygons", "one points outside the tile");
      outline[side] = {vertices_.at(data_, polygon.verts[side]), side};
      if (!counts(polygon)) continue;
      tile_->neighbours.push_back(neighbour);
      if (is_border) tile_->borders.push_back({index, side, neighbour & 7U});
    }
    std::uint32_t& mark = area_marks_[polygon.getArea()];
    if (mark == Mark::none && !label_of(polygon).empty()) {
      mark = static_cast<std::uint32_t>(tile_->marks.size());
      tile_->marks.push_back({label_of(polygon)});
    }
    Cell cell{.box = {outline[0].at, outline[0].at}, .polygon = index, .mark = mark};
    WITS_TRY(read_heights(cell, {outline.data(), polygon.vertCount}));
    tile_->ground.add(cell, {outline.data(), counts(polygon) ? polygon.vertCount : std::size_t{0}});
    if (index == 0) tile_->box = cell.box;
    tile_->box.include(tile_->ground.cells.back().box.low);
    tile_->box.include(tile_->ground.cells.back().box.high);
    return {};
  }

  Result<void> read_heights(Cell& cell, std::span<const Corner> outline) {
    const dtPolyDetail detail = details_.at(data_, cell.polygon);
    if (std::uint64_t{detail.vertBase} + detail.vertCount > detail_vertices_.count ||
        std::uint64_t{detail.triBase} + detail.triCount > detail_triangles_.count ||
        tile_->triangles.size() + detail.triCount > detail_triangles_.count)
      return bad_tile("details", "one points outside the tile");
    tile_->first_triangle.push_back(static_cast<std::uint32_t>(tile_->triangles.size()));
    for (std::size_t index = 0; index < detail.triCount; ++index) {
      const auto corners = detail_triangles_.at(data_, detail.triBase + index);
      std::array<Vec3, 3>& triangle = tile_->triangles.emplace_back();
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const std::size_t vertex = corners[corner];
        if (vertex >= outline.size() + detail.vertCount)
          return bad_tile("details", "a triangle points outside its polygon");
        triangle[corner] = vertex < outline.size()
                               ? outline[vertex].at
                               : detail_vertices_.at(data_, detail.vertBase + vertex - outline.size());
        cell.box.include(triangle[corner]);
      }
    }
    return {};
  }

  Result<void> read_connection(std::size_t index) {
    const dtOffMeshConnection connection = connections_.at(data_, index);
    const dtPoly polygon = polygons_.at(data_, details_.count + index);
    if (connection.poly != details_.count + index || polygon.getType() != DT_POLYTYPE_OFFMESH_CONNECTION ||
        polygon.vertCount != 2 || math::larger(polygon.verts[0], polygon.verts[1]) >= vertices_.count)
      return bad_tile("connections", "one does not match its polygon");
    const NavLink link{.id = concat("detour:", connection.userId),
                       .kind = LinkKind::jump,
                       .from = {connection.pos[0], connection.pos[1], connection.pos[2]},
                       .to = {connection.pos[3], connection.pos[4], connection.pos[5]},
                       .bidirectional = (connection.flags & DT_OFFMESH_CON_BIDIR) != 0,
                       .label = label_of(polygon),
                       .snap_distance = math::smaller(connection.rad + tile_->climb, 100.0F)};
    WITS_TRY(validate("connections", link));
    if (counts(polygon)) tile_->connections.push_back({link, connection.rad});
    return {};
  }

  /// Detour writes its links into the data, in an order that depends on when each tile was added.
  void keep_unlinked_data() {
    std::string& data = tile_->data = data_;
    std::memset(data.data() + links_.offset, 0, links_.count * sizeof(dtLink));
    for (std::size_t index = 0; index < polygons_.count; ++index)
      std::memset(data.data() + polygons_.offset + index * sizeof(dtPoly), 0, sizeof(dtPoly::firstLink));
    for (std::size_t index = 0; index < connections_.count; ++index) {
      const dtOffMeshConnection connection = connections_.at(data_, index);
      const dtPoly polygon = polygons_.at(data_, connection.poly);
      for (std::size_t end = 0; end < 2; ++end)
        std::memcpy(data.data() + vertices_.offset + polygon.verts[end] * sizeof(Vec3),
                    &connection.pos[end * 3], sizeof(Vec3));
    }
    tile_->hash = hash_bytes(std::as_bytes(std::span(data)));
  }

  std::string_view data_;
  const NavMeshOptions& options_;
  Owned<Tile> tile_ = make_owned<Tile>();
  std::uint64_t size_ = sizeof(dtMeshHeader);
  Section<Vec3> vertices_;
  Section<dtPoly> polygons_;
  Section<dtLink> links_;
  Section<dtPolyDetail> details_;
  Section<Vec3> detail_vertices_;
  Section<std::array<std::uint8_t, 4>> detail_triangles_;
  Section<dtBVNode> tree_;
  Section<dtOffMeshConnection> connections_;
  std::array<std::uint32_t, DT_MAX_AREAS> area_marks_{};
};

}  // namespace

Result<Owned<Tile>> read_tile(std::string_view data, const NavMeshOptions& options) {
  return TileReader(data, options).read();
}

void Layer::add(Cell cell, std::span<const Corner> outline) {
  cell.first_corner = static_cast<std::uint32_t>(corners.size());
  cell.corner_count = static_cast<std::uint32_t>(outline.size());
  for (std::size_t index = 0; index < outline.size(); ++index) {
    const Corner& corner = outline[index];
    const Vec3 along = unit(on_ground(outline[(index + 1) % outline.size()].at - corner.at));
    corners.push_back({corner.at, corner.side, along.z, -along.x});
    cell.box.include(corner.at);
  }
  cells.push_back(cell);
}

void Layer::fill_buckets(const NavBounds& box) {
  buckets_across = 1;
  while (buckets_across < 32 && std::size_t{buckets_across} * buckets_across < cells.size()) ++buckets_across;
  const auto for_each_entry = [&](auto visit) {
    for (std::uint32_t index = 0; index < cells.size(); ++index) {
      if (cells[index].corner_count > 0)
        for_each_bucket(box, cells[index].box, [&](std::uint32_t bucket) { visit(bucket, index); });
    }
  };
  bucket_ends.assign(std::size_t{buckets_across} * buckets_across, 0);
  for_each_entry([&](std::uint32_t bucket, std::uint32_t /*cell*/) { ++bucket_ends[bucket]; });
  std::uint32_t total = 0;
  for (std::uint32_t& end : bucket_ends) total += std::exchange(end, total);
  bucketed.resize(total);
  for_each_entry([&](std::uint32_t bucket, std::uint32_t cell) { bucketed[bucket_ends[bucket]++] = cell; });
}

float Tile::height_on(std::uint32_t polygon, Vec3 point) const {
  const NavBounds& range = ground.cells[polygon].box;
  if (range.low.y == range.high.y) return range.low.y;
  // On an edge, rounding may leave the point outside every triangle, so take the one that it is least out of.
  float best = -math::infinity;
  float height = (range.low.y + range.high.y) / 2;
  for (std::uint32_t index = first_triangle[polygon]; index < first_triangle[polygon + 1]; ++index) {
    const auto& [a, b, c] = triangles[index];
    const float area = turn(a, b, c);
    if (std::abs(area) < 1e-9F) continue;
    const float of_b = turn(c, a, point) / area;
    const float of_c = turn(a, b, point) / area;
    const float least = math::smaller(1 - of_b - of_c, math::smaller(of_b, of_c));
    if (!(least > best)) continue;
    best = least;
    height = a.y + (b.y - a.y) * of_b + (c.y - a.y) * of_c;
    if (least >= 0) break;
  }
  return math::is_finite(height) ? math::clamp(height, range.low.y, range.high.y) : range.low.y;
}

}  // namespace wits::detail::navmesh

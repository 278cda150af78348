#include "bake.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "polygons.hpp"
#include "solids.hpp"
#include "voxels.hpp"

namespace wits {

void detail::navmesh::list_first_options(Archive& archive, NavMeshOptions& options) {
  constexpr Limits cell = Limits::between(0.001F, 100);
  archive.field("agent_radius", options.agent_radius, Limits::between(0, 100));
  archive.field("agent_height", options.agent_height, Limits::above(0, 1000));
  archive.field("max_climb", options.max_climb, Limits::between(0, 1000));
  archive.field("max_slope", options.max_slope, Limits::above(0, 1.57F));
  archive.field("cell_size", options.cell_size, cell);
  archive.field("cell_height", options.cell_height, cell);
  archive.field("tile_cells", options.tile_cells, Limits::between(0, 4096));
  archive.field("min_region_cells", options.min_region_cells, Limits::between(0, 1e6));
  archive.field("merge_region_cells", options.merge_region_cells, Limits::between(0, 1e6));
  archive.field("max_edge_length", options.max_edge_length, Limits::between(0, 1e4));
  archive.field("max_edge_error", options.max_edge_error, Limits::between(0, 100));
  archive.field("detail_spacing", options.detail_spacing, Limits::between(0, 1e4));
  archive.field("detail_error", options.detail_error, Limits::between(0, 100));
  archive.field("tiles_per_update", options.tiles_per_update);
  archive.field("area_labels", options.area_labels, limits::any.at_most_count(64));
  archive.field("include_flags", options.include_flags);
  archive.field("exclude_flags", options.exclude_flags);
  archive.field("margin_cells", options.margin_cells, Limits::between(0, 16));
  archive.require(options.tile_cells == 0 || options.tile_cells >= 8, "tile_cells",
                  "must be 0, or at least 8");
  archive.require(options.agent_radius <= 100 * options.cell_size, "agent_radius",
                  "must be at most 100 times `cell_size`");
  archive.require(options.agent_height >= 2.999F * options.cell_height &&
                      options.agent_height <= 255 * options.cell_height,
                  "agent_height", "must be 3 to 255 times `cell_height`");
  archive.require(options.max_climb < options.agent_height, "max_climb", "must be less than `agent_height`");
  archive.require(options.detail_spacing == 0 || options.detail_spacing >= options.cell_size,
                  "detail_spacing", "must be 0, or at least `cell_size`");
}

void NavMeshOptions::fields(Archive& archive) {
  detail::navmesh::list_first_options(archive, *this);
  archive.field("method", method);
}

namespace detail::navmesh {
namespace {

Result<void> check_triangles(const TriangleMesh& mesh, std::span<const std::uint8_t> areas) {
  if (!areas.empty() && areas.size() != mesh.triangles.size())
    return Error(ErrorCode::invalid_value, "areas", "must be empty, or have one for each triangle");
  for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
    if (!areas.empty() && areas[index] > 62)
      return Error(ErrorCode::invalid_value, concat("areas[", index, "]"), "must be from 0 to 62");
    for (const std::uint32_t vertex : mesh.triangles[index]) {
      if (vertex >= mesh.vertices.size())
        return Error(ErrorCode::invalid_value, concat("triangles[", index, "]"),
                     concat("there is no vertex ", vertex));
      if (!is_in_world(mesh.vertices[vertex]))
        return validate(concat("vertices[", vertex, "]"), mesh.vertices[vertex], limits::coordinate);
    }
  }
  return {};
}

NavBounds box_of(const TriangleMesh& mesh, std::size_t triangle) {
  const auto& [a, b, c] = mesh.triangles[triangle];
  NavBounds box{mesh.vertices[a], mesh.vertices[a]};
  box.include(mesh.vertices[b]);
  box.include(mesh.vertices[c]);
  return box;
}

bool crosses(const NavBounds& box, Vec3 from, Vec3 to) {
  NavBounds extent{from, from};
  extent.include(to);
  if (!extent.overlaps(box)) return false;
  const auto [least, most] =
      std::minmax({turn(from, to, box.low), turn(from, to, {box.low.x, 0, box.high.z}),
                   turn(from, to, box.high), turn(from, to, {box.high.x, 0, box.low.z})});
  return least <= 0 && most >= 0;
}

/// Whether the box has no wall or cliff, no edge of a floor and no change of area.
bool is_open_ground(std::span<const Face> faces, const NavBounds& box) {
  using Side = std::array<float, 6>;
  Vector<Side> forwards;
  Vector<Side> backwards;
  constexpr float least_upright = 0.25F;  // the cosine of about 75°
  for (const Face& face : faces) {
    const std::array<Vec3, 3>& corners = face.corners;
    const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (face.area != faces.front().area || normal.y <= least_upright * length(normal)) return false;
    Vec3 from = corners.back();
    for (const Vec3 to : corners) {
      if (crosses(box, from, to)) {
        forwards.push_back({from.x, from.y, from.z, to.x, to.y, to.z});
        backwards.push_back({to.x, to.y, to.z, from.x, from.y, from.z});
      }
      from = to;
    }
  }
  std::ranges::sort(forwards);
  std::ranges::sort(backwards);
  return forwards == backwards;
}

bool lies_over(const Face& face, Vec3 point) {
  const auto& [a, b, c] = face.corners;
  return turn(a, b, point) >= 0 && turn(b, c, point) >= 0 && turn(c, a, point) >= 0;
}

/// `box` is the tile with its border, and from the lowest of the faces to the highest.
Result<std::string> bake_faces(std::span<const Face> faces, NavTile tile, const NavBounds& box,
                               const NavMeshOptions& options) {
  if (options.method == NavMeshMethod::ready_made) return write_faces(faces, tile, options);
  const bool is_open =
      options.method == NavMeshMethod::fitted && options.tile_cells != 0 && is_open_ground(faces, box);
  if (is_open && box.low.y == box.high.y) {
    // With no edge in the box, the floor covers all of it or none.
    const Vec3 middle = between(box.low, box.high, 0.5F);
    if (std::ranges::any_of(faces, [&](const Face& face) { return lies_over(face, middle); }))
      return write_square(box.low.y, faces.front().area, tile, options);
  }
  return bake_voxels(faces, tile, box, options, is_open);
}

}  // namespace

Tiling tiling_of(const NavMeshOptions& options) {
  return {{}, Vec2{static_cast<float>(options.tile_cells) * options.cell_size}};
}

float rim_of(const NavMeshOptions& options, bool is_adopted, const Tile& tile) {
  if (!is_adopted && options.method == NavMeshMethod::ready_made) return tile.radius;
  const float error = (is_adopted ? NavMeshOptions{} : options).max_edge_error;
  // The radius is rounded to cells, a wall fills the cell that it touches, and an outline strays.
  const float stray = tile.cell * (1.5F + error);
  const float margin = is_adopted ? 0 : static_cast<float>(options.margin_cells) * options.cell_size;
  // A mesh that was not baked may state any cell.
  return tile.radius + margin + (is_adopted ? math::smaller(stray, 1.5F * tile.radius) : stray);
}

std::array<NavTile, 2> reach_of(const NavBounds& area, const NavMeshOptions& options) {
  const NavBounds reach = grown(area, static_cast<float>(border_cells(options)) * options.cell_size);
  return {tiling_of(options).tile_at(reach.low), tiling_of(options).tile_at(reach.high)};
}

double tiles_reached(const NavBounds& area, const NavMeshOptions& options) {
  const auto [first, last] = reach_of(area, options);
  return (1.0 + last.x - first.x) * (1.0 + last.z - first.z);
}

Result<NavBounds> check_level(const TriangleMesh& mesh, std::span<const std::uint8_t> areas,
                              const NavMeshOptions& options) {
  WITS_TRY(check_triangles(mesh, areas));
  NavBounds bounds = mesh.triangles.empty() ? NavBounds{} : box_of(mesh, 0);
  for (std::size_t triangle = 1; triangle < mesh.triangles.size(); ++triangle)
    bounds.include(box_of(mesh, triangle));
  const auto refuse = [](const char* cause) { return Error(ErrorCode::limit_exceeded, "mesh", cause); };
  const Vec3 size = bounds.high - bounds.low;
  for (const float reach : {-bounds.low.x, -bounds.low.z, bounds.high.x, bounds.high.z}) {
    if (reach > 0x1p20F * options.cell_size)
      return refuse("reaches more than 1,048,576 cells from the origin; move it, or raise `cell_size`");
  }
  if (options.tile_cells == 0 && math::larger(size.x, size.z) > most_cells_across * options.cell_size)
    return refuse("is more than 4,096 cells wide, which is too much for one tile; set `tile_cells` to 64");
  if (tiles_reached(bounds, options) > 0x1p20)
    return refuse("covers more than 1,048,576 tiles; raise `tile_cells` or `cell_size`");
  return bounds;
}

Result<Baker> Baker::make(Shared<const MarkedMesh> level, const NavMeshOptions& options) {
  const Result<NavBounds> bounds = check_level(level->mesh, level->areas, options);
  WITS_TRY(bounds);
  Baker baker(std::move(level), options);
  const TriangleMesh& mesh = baker.level_->mesh;
  const auto count = static_cast<std::uint32_t>(mesh.triangles.size());
  baker.bounds_ = *bounds;
  if (options.method == NavMeshMethod::fitted) baker.is_closed_ = find_closed_surfaces(mesh);
  const auto [first, last] = reach_of(*bounds, options);
  baker.first_row_ = first.z;
  baker.rows_.resize(static_cast<std::size_t>(std::int64_t{last.z} - first.z) + 1);
  for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
    const auto [from, to] = reach_of(box_of(mesh, triangle), options);
    for (std::int32_t z = from.z; z <= to.z; ++z)
      baker.rows_[static_cast<std::size_t>(std::int64_t{z} - first.z)].push_back(triangle);
  }
  return baker;
}

Result<std::string> Baker::bake(NavTile tile) const {
  const auto row = static_cast<std::size_t>(std::int64_t{tile.z} - first_row_);
  if (row >= rows_.size()) return std::string();
  NavBounds box = bounds_;
  if (options_.tile_cells != 0) {
    const float size = tiling_of(options_).size.x;
    box = grown({Vec3{tile.x, 0, tile.z} * size, Vec3{tile.x + 1, 0, tile.z + 1} * size},
                static_cast<float>(border_cells(options_)) * options_.cell_size);
  }
  Vector<Face> faces;
  box.low.y = math::infinity;
  box.high.y = -math::infinity;
  for (const std::uint32_t triangle : rows_[row]) {
    const NavBounds extent = box_of(level_->mesh, triangle);
    if (!extent.overlaps(box)) continue;
    const auto& [a, b, c] = level_->mesh.triangles[triangle];
    const Vector<Vec3>& vertices = level_->mesh.vertices;
    faces.push_back({{vertices[a], vertices[b], vertices[c]},
                     level_->areas.empty() ? std::uint8_t{0} : level_->areas[triangle],
                     !is_closed_.empty() && is_closed_[triangle] != 0});
    box.low.y = math::smaller(box.low.y, extent.low.y);
    box.high.y = math::larger(box.high.y, extent.high.y);
  }
  if (faces.empty()) return std::string();
  Result<std::string> baked = bake_faces(faces, tile, box, options_);
  if (baked) return baked;
  return baked.error().within(concat("tile (", tile.x, ", ", tile.z, ")"));
}

}  // namespace detail::navmesh
}  // namespace wits

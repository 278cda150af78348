#include "bake.hpp"

#include <DetourNavMeshBuilder.h>
#include <Recast.h>

namespace wits {

void NavMeshOptions::fields(Archive& archive) {
  constexpr Limits cell = Limits::between(0.001F, 100);
  archive.field("agent_radius", agent_radius, Limits::between(0, 100));
  archive.field("agent_height", agent_height, Limits::above(0, 1000));
  archive.field("max_climb", max_climb, Limits::between(0, 1000));
  archive.field("max_slope", max_slope, Limits::above(0, 1.57F));
  archive.field("cell_size", cell_size, cell);
  archive.field("cell_height", cell_height, cell);
  archive.field("tile_cells", tile_cells, Limits::between(0, 4096));
  archive.field("min_region_cells", min_region_cells, Limits::between(0, 1e6));
  archive.field("merge_region_cells", merge_region_cells, Limits::between(0, 1e6));
  archive.field("max_edge_length", max_edge_length, Limits::between(0, 1e4));
  archive.field("max_edge_error", max_edge_error, Limits::between(0, 100));
  archive.field("detail_spacing", detail_spacing, Limits::between(0, 1e4));
  archive.field("detail_error", detail_error, Limits::between(0, 100));
  archive.field("tiles_per_update", tiles_per_update);
  archive.field("area_labels", area_labels, limits::any.at_most_count(64));
  archive.field("include_flags", include_flags);
  archive.field("exclude_flags", exclude_flags);
  archive.field("margin_cells", margin_cells, Limits::between(0, 16));
  archive.require(tile_cells == 0 || tile_cells >= 8, "tile_cells", "must be 0, or at least 8");
  archive.require(agent_radius <= 100 * cell_size, "agent_radius", "must be at most 100 times `cell_size`");
  archive.require(agent_height >= 2.999F * cell_height && agent_height <= 255 * cell_height, "agent_height",
                  "must be 3 to 255 times `cell_height`");
  archive.require(max_climb < agent_height, "max_climb", "must be less than `agent_height`");
  archive.require(detail_spacing == 0 || detail_spacing >= cell_size, "detail_spacing",
                  "must be 0, or at least `cell_size`");
}

namespace detail::navmesh {
namespace {

// Both forgive the rounding in a size that is meant as a whole number of cells.
int cells_to_cover(float metres, float cell) { return static_cast<int>(std::ceil(metres / cell - 1e-4F)); }
int cells_within(float metres, float cell) { return static_cast<int>(std::floor(metres / cell + 1e-4F)); }

int eroded_cells(const NavMeshOptions& options) {
  return cells_to_cover(options.agent_radius, options.cell_size) + static_cast<int>(options.margin_cells);
}

/// Cells round a tile that are baked with it, so that its edges match its neighbours'.
int border_cells(const NavMeshOptions& options) {
  return options.tile_cells == 0 ? 0 : eroded_cells(options) + 3;
}

/// Recast's stages for one tile. It keeps Recast's last complaint.
class TileBake final : public rcContext {
 public:
  TileBake(const NavMeshOptions& options, const NavBounds& box)
      : options_(options),
        box_(box),
        height_(cells_to_cover(options.agent_height, options.cell_height)),
        climb_(cells_within(options.max_climb, options.cell_height)) {}

  bool rasterize(const NavMeshLevel& level, std::span<const std::uint32_t> triangles) {
    int width = static_cast<int>(options_.tile_cells) + 2 * border_cells(options_);
    int depth = width;
    if (options_.tile_cells == 0)
      rcCalcGridSize(&box_.low.x, &box_.high.x, options_.cell_size, &width, &depth);
    if (!rcCreateHeightfield(this, solid_, math::larger(width, 1), math::larger(depth, 1), &box_.low.x,
                             &box_.high.x, options_.cell_size, options_.cell_height))
      return false;
    const auto degrees = static_cast<float>(options_.max_slope * 180 / math::pi);
    for (const std::uint32_t triangle : triangles) {
      constexpr std::array<int, 3> order{0, 1, 2};
      std::array<float, 9> corners{};
      for (std::size_t corner = 0; corner < 3; ++corner)
        std::memcpy(&corners[corner * 3], &level.mesh->vertices[level.mesh->triangles[triangle][corner]],
                    sizeof(Vec3));
      unsigned char area = RC_NULL_AREA;
      rcMarkWalkableTriangles(this, degrees, corners.data(), 3, order.data(), 1, &area);
      // Recast keeps 0 for what cannot be walked.
      if (area != RC_NULL_AREA)
        area = static_cast<unsigned char>(level.areas.empty() ? 1 : level.areas[triangle] + 1);
      if (!rcRasterizeTriangles(this, corners.data(), &area, 1, solid_, climb_)) return false;
    }
    rcFilterLowHangingWalkableObstacles(this, climb_, solid_);
    rcFilterLedgeSpans(this, height_, climb_, solid_);
    rcFilterWalkableLowHeightSpans(this, height_, solid_);
    return true;
  }

  bool make_polygons() {
    if (rcGetHeightFieldSpanCount(this, solid_) == 0) return true;
    rcCompactHeightfield open;
    rcContourSet contours;
    return heights_ != nullptr && rcBuildCompactHeightfield(this, height_, climb_, solid_, open) &&
           rcErodeWalkableArea(this, eroded_cells(options_), open) && rcBuildDistanceField(this, open) &&
           rcBuildRegions(this, open, border_cells(options_), static_cast<int>(options_.min_region_cells),
                          static_cast<int>(options_.merge_region_cells)) &&
           rcBuildContours(this, open, options_.max_edge_error,
                           cells_within(options_.max_edge_length, options_.cell_size), contours) &&
           (contours.nconts == 0 || (rcBuildPolyMesh(this, contours, most_corners, polygons_) &&
                                     rcBuildPolyMeshDetail(this, polygons_, open, options_.detail_spacing,
                                                           options_.detail_error, *heights_)));
  }

  bool write(NavTile tile, std::string& data) {
    if (polygons_.npolys == 0) return true;
    // Detour gives a neighbour 15 bits.
    if (polygons_.npolys >= 0x8000) return false;
    for (int index = 0; index < polygons_.npolys; ++index) {
      polygons_.flags[index] = 1;
      --polygons_.areas[index];
    }
    dtNavMeshCreateParams params{};
    params.verts = polygons_.verts;
    params.vertCount = polygons_.nverts;
    params.polys = polygons_.polys;
    params.polyFlags = polygons_.flags;
    params.polyAreas = polygons_.areas;
    params.polyCount = polygons_.npolys;
    params.nvp = polygons_.nvp;
    params.detailMeshes = heights_->meshes;
    params.detailVerts = heights_->verts;
    params.detailVertsCount = heights_->nverts;
    params.detailTris = heights_->tris;
    params.detailTriCount = heights_->ntris;
    params.tileX = tile.x;
    params.tileY = tile.z;
    rcVcopy(params.bmin, polygons_.bmin);
    rcVcopy(params.bmax, polygons_.bmax);
    params.walkableHeight = options_.agent_height;
    params.walkableRadius = options_.agent_radius;
    params.walkableClimb = options_.max_climb;
    params.cs = options_.cell_size;
    params.ch = options_.cell_height;
    params.buildBvTree = true;
    unsigned char* bytes = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &bytes, &size)) return false;
    data.assign(reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size));
    dtFree(bytes);
    return true;
  }

  [[nodiscard]] const std::string& complaint() const { return complaint_; }

 private:
  static constexpr int most_corners = 6;

  void doLog(const rcLogCategory category, const char* message, const int /*length*/) override {
    if (category == RC_LOG_ERROR) complaint_ = message;
  }

  const NavMeshOptions& options_;
  NavBounds box_;
  int height_;
  int climb_;
  rcHeightfield solid_;
  rcPolyMesh polygons_;
  std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> heights_{rcAllocPolyMeshDetail(),
                                                                              rcFreePolyMeshDetail};
  std::string complaint_ = "too many polygons for one tile; lower `tile_cells`";
};

Result<void> check_level(const NavMeshLevel& level) {
  if (!level.mesh) return Error(ErrorCode::invalid_value, "mesh", "must not be null");
  const TriangleMesh& mesh = *level.mesh;
  if (!level.areas.empty() && level.areas.size() != mesh.triangles.size())
    return Error(ErrorCode::invalid_value, "areas", "must be empty, or have one for each triangle");
  for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
    if (!level.areas.empty() && level.areas[index] > 62)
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

}  // namespace

Tiling tiling_of(const NavMeshOptions& options) {
  return {{}, Vec2{static_cast<float>(options.tile_cells) * options.cell_size}};
}

NavBounds Baker::box_of(std::uint32_t triangle) const {
  const auto& [a, b, c] = level_.mesh->triangles[triangle];
  NavBounds box{level_.mesh->vertices[a], level_.mesh->vertices[a]};
  box.include(level_.mesh->vertices[b]);
  box.include(level_.mesh->vertices[c]);
  return box;
}

std::array<NavTile, 2> Baker::reach_of(const NavBounds& area) const {
  const NavBounds reach = grown(area, static_cast<float>(border_cells(options_)) * options_.cell_size);
  return {tiling_of(options_).tile_at(reach.low), tiling_of(options_).tile_at(reach.high)};
}

Result<void> Baker::check_size() const {
  const auto refuse = [](const char* cause) { return Error(ErrorCode::limit_exceeded, "mesh", cause); };
  const Vec3 size = bounds_.high - bounds_.low;
  for (const float reach : {-bounds_.low.x, -bounds_.low.z, bounds_.high.x, bounds_.high.z}) {
    if (reach > 0x1p20F * options_.cell_size)
      return refuse("reaches more than 1,048,576 cells from the origin; move it, or raise `cell_size`");
  }
  if (size.y / options_.cell_height > RC_SPAN_MAX_HEIGHT - 4)
    return refuse("is more than 8,187 cells tall; raise `cell_height`");
  if (options_.tile_cells == 0 && math::larger(size.x, size.z) > 4096 * options_.cell_size)
    return refuse("is more than 4,096 cells wide, which is too much for one tile; set `tile_cells`");
  const auto [first, last] = reach_of(bounds_);
  if ((last.x - first.x + 1.0) * (last.z - first.z + 1.0) > 0x1p20)
    return refuse("covers more than 1,048,576 tiles; raise `tile_cells` or `cell_size`");
  return {};
}

Result<Baker> Baker::make(NavMeshLevel level, const NavMeshOptions& options) {
  WITS_TRY(check_level(level));
  Baker baker(std::move(level), options);
  const auto count = static_cast<std::uint32_t>(baker.level_.mesh->triangles.size());
  for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
    const NavBounds box = baker.box_of(triangle);
    if (triangle == 0) baker.bounds_ = box;
    baker.bounds_.include(box.low);
    baker.bounds_.include(box.high);
  }
  WITS_TRY(baker.check_size());
  const auto [first, last] = baker.reach_of(baker.bounds_);
  baker.first_row_ = first.z;
  baker.rows_.resize(static_cast<std::size_t>(std::int64_t{last.z} - first.z) + 1);
  for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
    const auto [from, to] = baker.reach_of(baker.box_of(triangle));
    for (std::int32_t z = from.z; z <= to.z; ++z)
      baker.rows_[static_cast<std::size_t>(std::int64_t{z} - first.z)].push_back(triangle);
  }
  return baker;
}

Result<std::string> Baker::bake(NavTile tile) const {
  std::string data;
  const auto row = static_cast<std::size_t>(std::int64_t{tile.z} - first_row_);
  if (row >= rows_.size()) return data;
  NavBounds box = bounds_;
  if (options_.tile_cells != 0) {
    const float size = tiling_of(options_).size.x;
    box = grown({Vec3{tile.x, 0, tile.z} * size, Vec3{tile.x + 1, 0, tile.z + 1} * size},
                static_cast<float>(border_cells(options_)) * options_.cell_size);
  }
  Vector<std::uint32_t> triangles;
  float low = math::infinity;
  float high = -math::infinity;
  for (const std::uint32_t triangle : rows_[row]) {
    const NavBounds extent = box_of(triangle);
    if (!extent.overlaps(box)) continue;
    triangles.push_back(triangle);
    low = math::smaller(low, extent.low.y);
    high = math::larger(high, extent.high.y);
  }
  if (triangles.empty()) return data;
  if (options_.tile_cells != 0) {
    // Every tile rounds heights to the same steps.
    box.low.y = math::smaller(std::floor(low / options_.cell_height) * options_.cell_height, low);
    box.high.y = high + options_.cell_height;
  }
  TileBake stages(options_, box);
  if (stages.rasterize(level_, triangles) && stages.make_polygons() && stages.write(tile, data)) return data;
  return Error(ErrorCode::limit_exceeded, concat("tile (", tile.x, ", ", tile.z, ")"), stages.complaint());
}

}  // namespace detail::navmesh
}  // namespace wits

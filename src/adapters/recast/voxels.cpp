#include "voxels.hpp"

#include <DetourNavMeshBuilder.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>

#include "erosion.hpp"
#include "solids.hpp"

namespace wits::detail::navmesh {
namespace {

constexpr float most_cells_tall = RC_SPAN_MAX_HEIGHT - 4;

// Both forgive the rounding in a size that is meant as a whole number of cells.
int cells_to_cover(float metres, float cell) { return static_cast<int>(std::ceil(metres / cell - 1e-4F)); }
int cells_within(float metres, float cell) { return static_cast<int>(std::floor(metres / cell + 1e-4F)); }

int eroded_cells(const NavMeshOptions& options) {
  return cells_to_cover(options.agent_radius, options.cell_size) + static_cast<int>(options.margin_cells);
}

/// The columns that a tile is baked in.
struct VoxelGrid {
  NavBounds box;
  int splits = 1;  ///< columns along a side of one of the options' cells
  float cell = 0;
  float cell_height = 0;
};

/// It keeps Recast's last complaint.
class TileBake final : public rcContext {
 public:
  TileBake(const NavMeshOptions& options, const VoxelGrid& grid)
      : options_(options),
        grid_(grid),
        is_fitted_(options.method == NavMeshMethod::fitted),
        border_(border_cells(options) * grid.splits),
        // Floors are rounded up and ceilings down, which a fitted bake makes up for.
        height_(
            math::larger(cells_to_cover(options.agent_height, grid.cell_height) - (is_fitted_ ? 1 : 0), 3)),
        climb_(cells_within(options.max_climb, grid.cell_height)) {}

  Result<std::string> run(std::span<const Face> faces, NavTile tile) {
    if (!rasterize(faces)) return refusal();
    if (rcGetHeightFieldSpanCount(this, solid_) == 0) return std::string();
    if (!find_floors(faces) || !make_polygons()) return refusal();
    return polygons_->npolys == 0 ? std::string() : write(tile);
  }

 private:
  [[nodiscard]] Error refusal() const {
    return {ErrorCode::limit_exceeded, "",
            concat("Recast cannot bake it (", complaint_, "); ",
                   options_.tile_cells == 0 ? "set `tile_cells` to 64" : "lower `tile_cells`")};
  }

  bool rasterize(std::span<const Face> faces) {
    const NavBounds& box = grid_.box;
    int width = static_cast<int>(options_.tile_cells) * grid_.splits + 2 * border_;
    int depth = width;
    if (options_.tile_cells == 0) rcCalcGridSize(&box.low.x, &box.high.x, grid_.cell, &width, &depth);
    if (!rcCreateHeightfield(this, solid_, math::larger(width, 1), math::larger(depth, 1), &box.low.x,
                             &box.high.x, grid_.cell, grid_.cell_height))
      return false;
    const auto degrees = static_cast<float>(options_.max_slope * 180 / math::pi);
    for (const Face& face : faces) {
      constexpr std::array<int, 3> order{0, 1, 2};
      std::array<float, 9> corners{};
      std::memcpy(corners.data(), face.corners.data(), sizeof(corners));
      unsigned char area = RC_NULL_AREA;
      rcMarkWalkableTriangles(this, degrees, corners.data(), 3, order.data(), 1, &area);
      // Recast keeps 0 for what cannot be walked.
      if (area != RC_NULL_AREA) area = static_cast<unsigned char>(face.area + 1);
      if (!rcRasterizeTriangles(this, corners.data(), &area, 1, solid_, climb_)) return false;
    }
    rcFilterLowHangingWalkableObstacles(this, climb_, solid_);
    // This takes a cell off each side of a stair, and all of one whose risers are over half the climb.
    if (!is_fitted_) rcFilterLedgeSpans(this, height_, climb_, solid_);
    rcFilterWalkableLowHeightSpans(this, height_, solid_);
    return true;
  }

  bool find_floors(std::span<const Face> faces) {
    if (!rcBuildCompactHeightfield(this, height_, climb_, solid_, open_)) return false;
    if (is_fitted_) {
      const float metres =
          options_.agent_radius + static_cast<float>(options_.margin_cells) * options_.cell_size;
      erode_to_fit(solid_, open_, metres / grid_.cell, border_ > 0);
      if (std::ranges::any_of(faces, &Face::is_closed))
        remove_buried_floors(open_, [&](Vec3 point) { return is_in_solid(faces, point); });
    } else if (!rcErodeWalkableArea(this, eroded_cells(options_), open_)) {
      return false;
    }
    return rcBuildDistanceField(this, open_);
  }

  bool outline(decltype(&rcBuildRegions) build_regions, float edge_error) {
    const auto columns = [&](std::uint32_t cells) {
      return static_cast<int>(cells) * grid_.splits * grid_.splits;
    };
    rcContourSet contours;
    has_complained_ = false;
    polygons_ = make_owned<rcPolyMesh>();
    return build_regions(this, open_, border_, columns(options_.min_region_cells),
                         columns(options_.merge_region_cells)) &&
           rcBuildContours(this, open_, edge_error, cells_within(options_.max_edge_length, grid_.cell),
                           contours) &&
           (contours.nconts == 0 || rcBuildPolyMesh(this, contours, most_corners, *polygons_));
  }

  /// Watershed regions make the best polygons, but one can wind over itself up a spiral, and a loose outline
  /// can cut a narrow way in two. Monotone regions and tighter outlines are for those tiles.
  bool make_polygons() {
    const auto is_spoiled = [&] {
      return is_fitted_ && (has_complained_ || !keeps_floors_whole(open_, *polygons_));
    };
    const float error = options_.max_edge_error;
    bool is_made = outline(rcBuildRegions, error);
    for (const float tighter : {error, error * 0.6F, 0.0F}) {
      if (!is_made || !is_spoiled()) break;
      is_made = outline(rcBuildRegionsMonotone, tighter);
    }
    return is_made && heights_ != nullptr &&
           (polygons_->npolys == 0 || rcBuildPolyMeshDetail(this, *polygons_, open_, options_.detail_spacing,
                                                            options_.detail_error, *heights_));
  }

  Result<std::string> write(NavTile tile) {
    for (int index = 0; index < polygons_->npolys; ++index) {
      polygons_->flags[index] = 1;
      --polygons_->areas[index];
    }
    dtNavMeshCreateParams params{};
    params.verts = polygons_->verts;
    params.vertCount = polygons_->nverts;
    params.polys = polygons_->polys;
    params.polyFlags = polygons_->flags;
    params.polyAreas = polygons_->areas;
    params.polyCount = polygons_->npolys;
    params.detailMeshes = heights_->meshes;
    params.detailVerts = heights_->verts;
    params.detailVertsCount = heights_->nverts;
    params.detailTris = heights_->tris;
    params.detailTriCount = heights_->ntris;
    rcVcopy(params.bmin, polygons_->bmin);
    rcVcopy(params.bmax, polygons_->bmax);
    params.cs = grid_.cell;
    params.ch = grid_.cell_height;
    params.buildBvTree = true;
    return write_tile(params, tile, options_);
  }

  void doLog(const rcLogCategory category, const char* message, const int /*length*/) override {
    has_complained_ = has_complained_ || category != RC_LOG_PROGRESS;
    if (category == RC_LOG_ERROR) complaint_ = message;
  }

  const NavMeshOptions& options_;
  VoxelGrid grid_;
  bool is_fitted_;
  int border_;
  int height_;
  int climb_;
  rcHeightfield solid_;
  rcCompactHeightfield open_;
  Owned<rcPolyMesh> polygons_;
  std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> heights_{rcAllocPolyMeshDetail(),
                                                                              rcFreePolyMeshDetail};
  bool has_complained_ = false;
  std::string complaint_ = "out of memory";
};

/// Into how many a bake splits each side of a cell, away from open ground.
int splits_of(const NavMeshOptions& options) {
  const bool is_fine = options.cell_size <= math::larger(options.agent_radius / 4, 0.05F);
  return options.method == NavMeshMethod::fitted && !is_fine ? 2 : 1;
}

}  // namespace

int border_cells(const NavMeshOptions& options) {
  if (options.tile_cells == 0 || options.method == NavMeshMethod::ready_made) return 0;
  // A fitted erosion looks up to eight of its own cells beyond the radius.
  return eroded_cells(options) + (options.method == NavMeshMethod::fitted ? 8 / splits_of(options) : 3);
}

Result<std::string> bake_voxels(std::span<const Face> faces, NavTile tile, NavBounds box,
                                const NavMeshOptions& options, bool is_open_ground) {
  const Vec3 size = box.high - box.low;
  if (size.y / options.cell_height > most_cells_tall)
    return Error(ErrorCode::limit_exceeded, "", "is more than 8,187 cells tall; raise `cell_height`");
  const bool is_fitted = options.method == NavMeshMethod::fitted;
  const bool is_vast = 2 * math::larger(size.x, size.z) > most_cells_across * options.cell_size;
  const int splits = is_open_ground || is_vast ? 1 : splits_of(options);
  const bool halves_height = is_fitted && 2 * size.y <= most_cells_tall * options.cell_height &&
                             2 * options.agent_height <= 255 * options.cell_height;
  const float step = options.cell_height / (halves_height ? 2.0F : 1.0F);
  if (is_fitted || options.tile_cells != 0) {
    // Every tile rounds heights to the same steps. Fitted ones lie just over round heights, so that a floor
    // there is neither lifted by a whole step nor at the mercy of rounding.
    const float steps = std::floor(box.low.y / step) - (is_fitted ? 0.98F : 0);
    box.low.y = math::smaller(steps * step, box.low.y);
    box.high.y += step;
  }
  return TileBake(options, {box, splits, options.cell_size / static_cast<float>(splits), step})
      .run(faces, tile);
}

}  // namespace wits::detail::navmesh

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "store.hpp"
#include "tile_job.hpp"

namespace wits {
namespace detail::navmesh {
namespace {

Vector<NavTile> columns_of(std::span<const Owned<Tile>> tiles) {
  Vector<NavTile> columns;
  for (const Owned<Tile>& tile : tiles) columns.push_back(tile->key.column);
  sort_columns(columns);
  return columns;
}

/// Moves a spot towards the middle of its piece until it is accepted, as a disc wider than the bake's needs.
bool back_off(Place& spot, FunctionRef<bool(Vec3)> accepts) {
  if (accepts(spot.at)) return true;
  const Layer& layer = spot.cell.tile->cut;
  const std::span<const Corner> corners = layer.corners_of(layer.cells[spot.cell.index]);
  Vec3 inwards{};
  for (const Corner& corner : corners) inwards += (corner.at - spot.at) / static_cast<float>(corners.size());
  for (const float share : {0x1p-5F, 0x1p-4F, 0x1p-3F, 0.25F, 0.5F, 1.0F}) {
    const Vec3 tried = closest_in(View::cut, spot.cell, spot.at + inwards * share);
    if (!accepts(tried)) continue;
    spot.at = tried;
    return true;
  }
  return false;
}

class TiledMesh final : public NavMesh, private SurfaceBaker {
 public:
  explicit TiledMesh(TileSet set) : setup_(std::move(set.setup)), graph_(setup_.tiling) {
    const NavMeshOptions& given = setup_.options;
    reading_hash_ =
        hash_of(given.area_labels) ^ (std::uint64_t{given.include_flags} << 16U | given.exclude_flags);
    const Vector<NavTile> columns = columns_of(set.tiles);
    replace(columns, std::move(set.tiles));
  }

  /// Gives a map that has no level its first. `source` may be null.
  Result<void> start_level(MarkedMesh level, Shared<const TriangleMesh> source) {
    const Result<NavBounds> box = check_level(level.mesh, level.areas, setup_.options);
    WITS_TRY(box);
    first_bounds_ = *box;
    const Result<Shared<MeshLevel>> kept =
        MeshLevel::create(*this, *this, std::move(level), std::move(source), hash_of(setup_));
    WITS_TRY(kept);
    level_ = kept->get();
    keep_level(*kept);
    return {};
  }

  [[nodiscard]] std::string_view kind() const override { return "navmesh"; }
  [[nodiscard]] NavBounds bounds() const override { return graph_.bounds(); }
  [[nodiscard]] std::uint64_t hash() const override { return graph_.hash() + reading_hash_; }
  [[nodiscard]] const NavMeshOptions& options() const override { return setup_.options; }
  [[nodiscard]] Result<void> bake_status() const override {
    return level_ != nullptr ? level_->status() : Result<void>{};
  }
  [[nodiscard]] NavTile tile_at(Vec3 point) const override { return setup_.tiling.tile_at(point); }
  [[nodiscard]] Vector<NavTile> tiles() const override { return columns_of(graph_.tiles()); }
  [[nodiscard]] std::span<const NavLink> own_links() const override { return graph_.own_links(); }
  [[nodiscard]] Shared<NavSearcher> make_searcher() const override {
    return make_graph_searcher(graph_, zones());
  }
  [[nodiscard]] Result<Shared<dtNavMesh>> to_detour() const override {
    return write_detour(setup_.tiling, graph_.tiles());
  }

  [[nodiscard]] std::optional<float> height(Vec3 point) const override {
    const std::optional<Place> floor = floor_under(graph_, View::ground, point);
    return floor ? std::optional(floor->at.y) : std::nullopt;
  }

  void for_each_polygon(FunctionRef<void(std::span<const Vec3>)> visit) const override {
    for (const Owned<Tile>& tile : graph_.tiles()) {
      for (const Cell& cell : tile->ground.cells) {
        std::array<Vec3, Corner::first_cut> corners{};
        std::ranges::transform(tile->ground.corners_of(cell), corners.begin(), &Corner::at);
        if (cell.corner_count > 0) visit({corners.data(), cell.corner_count});
      }
    }
  }

  Result<void> set_level(NavMeshLevel level) override {
    if (setup_.is_adopted)
      return Error(ErrorCode::unsupported, "level", "an adopted mesh is baked by the game; use `refresh`");
    if (!level.mesh) return Error(ErrorCode::invalid_value, "mesh", "must not be null");
    if (level_ == nullptr) return start_level({*level.mesh, std::move(level.areas)}, level.mesh);
    WITS_TRY(change_level(*level.mesh, level.areas));
    level_->set_source(std::move(level.mesh), std::move(level.areas));
    return {};
  }

  /// It also streams the level's tiles back in.
  Result<void> rebake(const NavBounds& area) override {
    WITS_TRY(NavMap::rebake(area));
    const std::array<NavTile, 2> reach = reach_of(area, setup_.options);
    const auto is_outside = [&](NavTile tile) {
      return tile.x < reach[0].x || tile.x > reach[1].x || tile.z < reach[0].z || tile.z > reach[1].z;
    };
    Vector<NavTile> columns = tiles();
    columns.insert(columns.end(), unloaded_.begin(), unloaded_.end());
    std::erase_if(columns, is_outside);
    std::erase_if(unloaded_, [&](NavTile tile) { return !is_outside(tile); });
    sort_columns(columns);
    if (is_ready()) load_from_surface(columns);
    return {};
  }

  bool unload_tile(NavTile tile) override {
    if (graph_.tiles_in(tile).empty()) return false;
    if (level_ != nullptr) unloaded_.insert(std::ranges::lower_bound(unloaded_, tile), tile);
    replace({&tile, 1}, {});
    return true;
  }

  Result<void> load_tiles(std::string_view bytes, std::string_view file) override {
    Result<TileSet> set = read_save(bytes, file);
    WITS_TRY(set);
    set->setup.options.tiles_per_update = setup_.options.tiles_per_update;
    if (set->setup.is_first_version) {
      // The defaults of these were others then, so the same program must not be refused for them.
      set->setup.options.method = setup_.options.method;
      set->setup.options.max_climb = setup_.options.max_climb;
      set->setup.options.max_slope = setup_.options.max_slope;
    }
    if (hash_of(set->setup) != hash_of(setup_))
      return Error(ErrorCode::conflict, SourcePlace{.path = "options", .file = std::string(file)},
                   "these tiles are of a map with other options or another tiling");
    const Vector<NavTile> columns = columns_of(set->tiles);
    std::erase_if(unloaded_, [&](NavTile tile) { return std::ranges::binary_search(columns, tile); });
    replace(columns, std::move(set->tiles));
    return {};
  }

  [[nodiscard]] std::string save_tiles(std::span<const NavTile> wanted) const override {
    Vector<NavTile> columns(wanted.begin(), wanted.end());
    sort_columns(columns);
    Vector<const Tile*> saved;
    for (const NavTile column : columns) {
      for (const Owned<Tile>& tile : graph_.tiles_in(column)) saved.push_back(tile.get());
    }
    return write_save(setup_, saved);
  }

  Result<void> refresh(const dtNavMesh& mesh) override {
    Result<TileSet> set = read_detour(mesh, setup_.options);
    WITS_TRY(set);
    if (!setup_.is_adopted || set->setup.tiling != setup_.tiling)
      return Error(ErrorCode::conflict, "mesh", "this map was not adopted from a mesh with that tiling");
    Vector<NavTile> columns = tiles();
    for (const Owned<Tile>& tile : set->tiles) columns.push_back(tile->key.column);
    sort_columns(columns);
    replace(columns, std::move(set->tiles));
    return {};
  }

 private:
  [[nodiscard]] bool is_level_solid() const override {
    return setup_.options.method != NavMeshMethod::ready_made;
  }

  [[nodiscard]] Result<void> vet(const TriangleMesh& mesh,
                                 std::span<const std::uint8_t> areas) const override {
    WITS_TRY(check_level(mesh, areas, setup_.options));
    return {};
  }

  [[nodiscard]] Result<std::uint32_t> updates_for(std::span<const NavBounds> areas) const override {
    if (setup_.options.tiles_per_update == 0) return 0U;
    double count = areas.empty() ? tiles_reached(first_bounds_, setup_.options) : 0;
    for (const NavBounds& area : areas) count += tiles_reached(area, setup_.options);
    if (setup_.options.tile_cells == 0) count = 1;
    return static_cast<std::uint32_t>(
        std::ceil(math::smaller(count, 0x1p20) / setup_.options.tiles_per_update));
  }

  [[nodiscard]] Result<Shared<SurfaceJob>> begin_bake(BakeOrder order) const override {
    return begin_tile_job(std::move(order), setup_.options);
  }

  /// Columns that the game has unloaded stay so.
  std::optional<NavBounds> show(const Shared<const Surface>& surface) override {
    const Shared<const TileSurface> old = std::exchange(
        surface_, surface ? std::static_pointer_cast<const TileSurface>(surface) : share(TileSurface{}));
    Vector<NavTile> columns;
    for (const TileSurface* each : {old.get(), surface_.get()}) {
      for (const BakedColumn& baked : each->columns) {
        if (old->find(baked.column) != surface_->find(baked.column) &&
            !std::ranges::binary_search(unloaded_, baked.column))
          columns.push_back(baked.column);
      }
    }
    sort_columns(columns);
    return load_from_surface(columns);
  }

  std::optional<NavBounds> load_from_surface(std::span<const NavTile> columns) {
    Vector<NavTile> changed;
    Vector<Owned<Tile>> incoming;
    for (const NavTile column : columns) {
      const std::string* data = surface_->find(column);
      const std::span<const Owned<Tile>> held = graph_.tiles_in(column);
      if (data != nullptr && held.size() == 1 && held.front()->data == *data) continue;
      changed.push_back(column);
      if (data != nullptr) incoming.push_back(read_tile(*data, setup_.options).value());
    }
    return replace(changed, std::move(incoming));
  }

  /// Both lists are sorted. A column that would stay the same is left alone. Returns a box round the others.
  std::optional<NavBounds> replace(std::span<const NavTile> columns, Vector<Owned<Tile>> incoming) {
    const auto column_of = [](const Owned<Tile>& tile) { return tile->key.column; };
    const auto hash_in = [](const Owned<Tile>& tile) { return tile->hash; };
    Vector<NavTile> changed;
    for (const NavTile column : columns) {
      if (!std::ranges::equal(graph_.tiles_in(column),
                              std::ranges::equal_range(incoming, column, {}, column_of), {}, hash_in,
                              hash_in))
        changed.push_back(column);
    }
    if (changed.empty()) return {};
    std::erase_if(incoming, [&](const Owned<Tile>& tile) {
      return !std::ranges::binary_search(changed, column_of(tile));
    });
    std::optional<NavBounds> area;
    const auto include = [&](const Owned<Tile>& tile) {
      if (!area) area = tile->box;
      area->include(tile->box);
    };
    for (const NavTile column : changed) std::ranges::for_each(graph_.tiles_in(column), include);
    for (const Owned<Tile>& tile : incoming) {
      include(tile);
      tile->rim = rim_of(setup_.options, setup_.is_adopted, *tile);
      tile->is_ready_made = !setup_.is_adopted && setup_.options.method == NavMeshMethod::ready_made;
    }
    graph_.replace(changed, std::move(incoming));
    graph_.settle(links());
    ++changes_;
    return area;
  }

  void overlay_changed(std::span<const NavBounds> areas) override {
    graph_.zones_changed(zones(), areas);
    graph_.settle(links());
  }

  [[nodiscard]] std::uint64_t surface_changes() const override { return changes_; }
  [[nodiscard]] float surface_clearance(Vec3 point, float limit) const override {
    return clearance_on(graph_, point, limit);
  }
  [[nodiscard]] std::optional<Vec3> surface_nearest(Vec3 point, float /*radius*/, float max_distance,
                                                    FunctionRef<bool(Vec3)> accepts) const override {
    const std::optional<Place> nearest = nearest_spot(graph_, View::cut, point, max_distance,
                                                      [&](Place& spot) { return back_off(spot, accepts); });
    return nearest ? std::optional(nearest->at) : std::nullopt;
  }
  [[nodiscard]] NavHit surface_line(Vec3 from, Vec3 to, float /*radius*/) const override {
    return line_on(graph_, from, to);
  }
  [[nodiscard]] Vec3 surface_slide(Vec3 from, Vec3 to, float /*radius*/) const override {
    return slide_on(graph_, from, to);
  }
  void follow_ground(Vec3 from, Vec3 to, FunctionRef<void(Vec3)> visit) const override {
    follow_on(graph_, from, to, visit);
  }

  Setup setup_;
  Graph graph_;
  std::uint64_t reading_hash_ = 0;  ///< of the options that give the tiles' data its meaning
  std::uint64_t changes_ = 0;
  MeshLevel* level_ = nullptr;  ///< null until the map is given one
  NavBounds first_bounds_;      ///< of that first level
  Shared<const TileSurface> surface_ = share(TileSurface{});
  Vector<NavTile> unloaded_;  ///< sorted
};

Result<Shared<NavMesh>> mesh_of(Result<TileSet> set) {
  WITS_TRY(set);
  return make_shared_object<TiledMesh>(std::move(*set));
}

Result<TileSet> empty_set(const NavMeshOptions& options) {
  WITS_TRY(validate(options));
  return TileSet{{options, tiling_of(options)}, {}};
}

}  // namespace
}  // namespace detail::navmesh

Result<Shared<NavMesh>> make_navmesh(const NavMeshOptions& options) {
  return detail::navmesh::mesh_of(detail::navmesh::empty_set(options));
}

Result<Shared<NavMesh>> bake_navmesh(NavMeshLevel level, const NavMeshOptions& options) {
  Result<Shared<NavMesh>> mesh = make_navmesh(options);
  WITS_TRY(mesh);
  WITS_TRY((*mesh)->set_level(std::move(level)));
  return mesh;
}

Result<Shared<NavMesh>> bake_navmesh(TriangleMesh level, const NavMeshOptions& options) {
  Result<Shared<NavMesh>> mesh = make_navmesh(options);
  WITS_TRY(mesh);
  WITS_TRY(static_cast<detail::navmesh::TiledMesh&>(**mesh).start_level({std::move(level)}, nullptr));
  return mesh;
}

Result<Shared<NavMesh>> adopt_navmesh(const dtNavMesh& mesh, const NavMeshOptions& options) {
  return detail::navmesh::mesh_of(detail::navmesh::read_detour(mesh, options));
}

Result<Shared<NavMesh>> read_navmesh(std::string_view bytes, std::string_view file) {
  return detail::navmesh::mesh_of(detail::navmesh::read_save(bytes, file));
}

}  // namespace wits

#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <wits/nav/bake.hpp>

class dtNavMesh;  // NOLINT(readability-identifier-naming): Detour's name.

/// Navmeshes that Recast bakes, or that the game already holds in Detour. Link `wits::recast`.
namespace wits {

/// How triangles become a navmesh.
enum class NavMeshMethod : std::uint8_t {
  fitted,        ///< by Recast, keeping every stair and gap that the agent fits
  plain_recast,  ///< by Recast's stages as its own demo runs them, which closes narrow places
  ready_made,    ///< they are a navmesh already, and are taken as they are
};
constexpr std::array<std::string_view, 3> enum_names(NavMeshMethod /*method*/) {
  return {"fitted", "plain_recast", "ready_made"};
}

/// The agent's four figures default to those of `bake_nav_map`.
struct NavMeshOptions {
  float agent_radius = NavBakeOptions{}.agent_radius;  ///< metres, 0 to 100, and at most 100 cells
  float agent_height = NavBakeOptions{}.agent_height;  ///< metres, 3 to 255 cell heights
  float max_climb = NavBakeOptions{}.max_step;         ///< metres, from 0 to below `agent_height`
  float max_slope = NavBakeOptions{}.max_slope;        ///< radians, above 0 and up to 1.57
  float cell_size = 0.2F;                              ///< metres, 0.001 to 100
  float cell_height = 0.1F;                            ///< metres, 0.001 to 100
  std::uint32_t tile_cells = 64;           ///< along a tile's side, 8 to 4,096; 0 bakes the level as one tile
  std::uint32_t min_region_cells = 8;      ///< smaller islands are dropped; 0 to 10⁶
  std::uint32_t merge_region_cells = 400;  ///< smaller regions join their neighbours; 0 to 10⁶
  float max_edge_length = 12;              ///< metres along a wall, 0 to 10⁴; 0 is no limit
  float max_edge_error = 1.3F;             ///< cells that an outline may stray, 0 to 100
  float detail_spacing = 1.2F;             ///< metres between height samples, a cell to 10⁴; 0 takes none
  float detail_error = 0.1F;               ///< metres that heights may stray, 0 to 100
  std::uint32_t tiles_per_update = 0;      ///< spreads bakes over `update` calls; 0 bakes at once
  /// The label, for profiles to price, of each area number from 0 to 63. Empty is plain ground.
  Vector<Name> area_labels{};
  /// As in Detour's filter, a polygon counts if it has one of these flags and none of the next. A bake
  /// gives every polygon the flags 1.
  std::uint16_t include_flags = 0xFFFF;
  std::uint16_t exclude_flags = 0;
  /// Cells kept from walls beyond the radius, 0 to 16. With none, Recast's outlines cut a little off corners.
  std::uint32_t margin_cells = 0;
  NavMeshMethod method = NavMeshMethod::fitted;

  void fields(Archive& archive);
};

/// What a navmesh is baked from.
struct NavMeshLevel {
  Shared<const TriangleMesh> mesh{};
  /// One area number for each triangle, 0 to 62; empty is all 0. Where floors overlap, the higher wins.
  Vector<std::uint8_t> areas{};
};

/// A column of the map, with all of its floors.
struct NavTile {
  std::int32_t x = 0;
  std::int32_t z = 0;

  friend auto operator<=>(const NavTile&, const NavTile&) = default;
};

/// Convex polygons that hold every place where the centre of one size of agent can be. So its queries
/// ignore their radius, bar the tests against obstacle zones that `NavMap` makes itself.
class NavMesh : public NavMap {
 public:
  [[nodiscard]] virtual const NavMeshOptions& options() const = 0;

  /// As `change_level`, and has later calls of `rebake` read this mesh. A map that has no level yet takes it
  /// as its first, and bakes all of it.
  virtual Result<void> set_level(NavMeshLevel level) = 0;
  /// Why the last bake that was spread over frames kept the old tiles, if it did.
  [[nodiscard]] virtual Result<void> bake_status() const = 0;

  [[nodiscard]] virtual NavTile tile_at(Vec3 point) const = 0;
  /// Those that are loaded and have ground, in order.
  [[nodiscard]] virtual Vector<NavTile> tiles() const = 0;
  /// Returns false if it was not loaded.
  virtual bool unload_tile(NavTile tile) = 0;
  /// Adds or replaces the tiles in a save, which must be of a map with the same options and tiling.
  virtual Result<void> load_tiles(std::string_view bytes, std::string_view file = {}) = 0;

  /// The options and the geometry, for `read_navmesh`. Links and zones are the world's to save.
  [[nodiscard]] std::string save() const { return save_tiles(tiles()); }
  /// The same for some tiles only. With none, it loads as an empty map to stream tiles into.
  [[nodiscard]] virtual std::string save_tiles(std::span<const NavTile> wanted) const = 0;

  /// Catches up with the Detour mesh that it was adopted from: tiles, areas and flags.
  virtual Result<void> refresh(const dtNavMesh& mesh) = 0;
  /// A copy for Detour's own queries and crowds, without wits's links and zones.
  [[nodiscard]] virtual Result<Shared<dtNavMesh>> to_detour() const = 0;
};

Result<Shared<NavMesh>> bake_navmesh(NavMeshLevel level, const NavMeshOptions& options = {});
Result<Shared<NavMesh>> bake_navmesh(TriangleMesh level, const NavMeshOptions& options = {});

/// A map with no tiles, to load or bake them into.
Result<Shared<NavMesh>> make_navmesh(const NavMeshOptions& options = {});

/// Copies the game's mesh, with its off-mesh connections. Only the labels and flags of `options` apply.
Result<Shared<NavMesh>> adopt_navmesh(const dtNavMesh& mesh, const NavMeshOptions& options = {});

/// `file` only names the source in errors.
Result<Shared<NavMesh>> read_navmesh(std::string_view bytes, std::string_view file = {});
/// Judges by the first bytes alone, so that a damaged file still reaches its own reader.
bool looks_like_navmesh(std::string_view bytes);

}  // namespace wits

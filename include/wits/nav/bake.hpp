#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/nav/map.hpp>
#include <wits/nav/triangle_mesh.hpp>

namespace wits {

enum class NavMapKind : std::uint8_t {
  grid,         ///< the lowest floor of each column
  waypoint,     ///< the same, searched over a sparse network of points
  multi_level,  ///< every floor
};
constexpr std::array<std::string_view, 3> enum_names(NavMapKind /*kind*/) {
  return {"grid", "waypoint", "multi_level"};
}

struct NavBakeOptions {
  NavMapKind kind = NavMapKind::grid;
  std::optional<NavBounds> bounds{};  ///< unset is all of the triangles; a bake from rays needs it
  /// Metres, 0.01 to 100. Unset is 0.5, or 1 for waypoints, or 0.25 for `multi_level` from triangles.
  std::optional<float> cell_size{};
  float agent_radius = 0.4F;  ///< metres, 0 to 1,000; only places waypoints and tints drawings
  float agent_height = 1.8F;  ///< metres of headroom that a floor needs, 0.05 to 1,000
  float max_step = 0.45F;     ///< metres, from 0 to under `agent_height`
  float max_slope = static_cast<float>(math::radians(42));  ///< radians, 0 to 1.5
  float spacing = 3.5F;                                     ///< metres between waypoints, 0.01 to 1,000
  Vector<std::uint64_t> exclude{};                          ///< colliders that rays pass through
  /// 0 bakes at once. Otherwise each `NavMap::update` works on about this many columns, in whole rows.
  std::uint32_t spread = 0;

  void fields(Archive& archive) {
    archive.field("kind", kind);
    archive.field("bounds", bounds);
    archive.field("cell_size", cell_size, Limits::between(0.01F, 100));
    archive.field("agent_radius", agent_radius, NavProfile::radius_limits);
    archive.field("agent_height", agent_height, Limits::between(0.05F, 1000));
    archive.field("max_step", max_step, Limits::at_least(0));
    archive.field("max_slope", max_slope, Limits::between(0, 1.5));
    archive.field("spacing", spacing, Limits::between(0.01F, 1000));
    archive.field("exclude", exclude);
    archive.field("spread", spread);
    archive.require(max_step < agent_height, "max_step", "must be less than agent_height");
  }
};

struct LevelHit {
  float distance = 0;          ///< metres along the ray
  Vec3 normal{0, 1, 0};        ///< of the surface, of any length
  std::uint64_t collider = 0;  ///< the game's own id, for `exclude`
};

/// A level as the game's physics knows it. Leave out whatever moves: obstacle zones are for that.
struct LevelRays {
  /// The first hit along a unit direction. A ray that starts inside a solid should hit at distance 0;
  /// otherwise ground that a tall solid covers is baked as an island.
  Function<std::optional<LevelHit>(Vec3 origin, Vec3 direction, float max_distance)> raycast{};
  /// The height of ground that has no collider, if there is any at this x and z.
  Function<std::optional<float>(float x, float z)> terrain{};
  /// A number that is equal only while the colliders and the terrain are. With it, a `rebake` that is played
  /// again after a rewind casts no rays.
  Function<std::uint64_t()> version{};
};

/// A level with no floor yet is no error. The limit is 2²⁴ columns. Triangles are copied, and a shared mesh
/// is copied again by each `NavMap::rebake`. The raycast also answers the map's rays.
Result<Shared<NavMap>> bake_nav_map(TriangleMesh mesh, const NavBakeOptions& options = {});
Result<Shared<NavMap>> bake_nav_map(Shared<const TriangleMesh> mesh, const NavBakeOptions& options = {});
Result<Shared<NavMap>> bake_nav_map(const LevelRays& level, const NavBakeOptions& options);

}  // namespace wits

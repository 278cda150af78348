#pragma once

#include <optional>
#include <wits/nav/nav_system.hpp>
#include <wits/tactics/detail/ground.hpp>

namespace wits {

/// Metres above the feet, for whoever gives no figures of its own. They match the defaults of the senses.
namespace stature {
inline constexpr float eye = 1.6F;        ///< where one who stands looks and shoots from
inline constexpr float standing = 1;      ///< where rays aim at one who stands
inline constexpr float crouching = 0.6F;  ///< and at one who crouches
}  // namespace stature

namespace detail {

inline Vec3 raised(Vec3 feet, float height) {
  return {feet.x, math::smaller(feet.y + height, world_extent), feet.z};
}

/// Whether it is a navmesh that came without its level, so that rays pass through its walls.
inline bool has_only_floors(const NavMap* map) {
  return map != nullptr && map->triangles() == nullptr && map->kind() == "navmesh";
}

/// Rays through a world's `NavSystem`, which a recording keeps, or else on a bare map. Either may be null.
struct Sight {
  const NavMap* map = nullptr;
  const NavSystem* nav = nullptr;
  bool edges_are_walls = false;

  /// On a map with only floors, this takes their edges for walls. That guess picks cover, and hides nobody.
  static Sight for_cover(const NavMap* map, const NavSystem* nav) { return {map, nav, has_only_floors(map)}; }

  [[nodiscard]] bool is_clear(Vec3 from, Vec3 to) const {
    if (edges_are_walls && stops_feet(*map, on_floor(map, from), on_floor(map, to))) return false;
    if (nav != nullptr) return nav->is_visible(from, to);
    return map == nullptr || map->is_visible(from, to);
  }
  [[nodiscard]] std::optional<RayHit> cast(Vec3 from, Vec3 to) const {
    if (edges_are_walls) {
      const NavHit edge = map->clear_line(on_floor(map, from), on_floor(map, to));
      if (edge.fraction < 1) return RayHit{ground_distance(from, edge.point), edge.point, edge.normal};
    }
    if (nav != nullptr) return nav->cast_ray(from, to);
    return map != nullptr ? map->cast_ray(from, to) : std::nullopt;
  }
  /// Both places are at the feet.
  [[nodiscard]] bool sees(Vec3 looker, Vec3 target, float height = stature::standing,
                          float eye = stature::eye) const {
    return is_clear(raised(looker, eye), raised(target, height));
  }
};

}  // namespace detail
}  // namespace wits

#pragma once

#include <optional>
#include <wits/nav/nav_system.hpp>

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

/// Rays through a world's `NavSystem`, which a recording keeps, or else on a bare map. Either may be null.
struct Sight {
  const NavMap* map = nullptr;
  const NavSystem* nav = nullptr;

  [[nodiscard]] bool is_clear(Vec3 from, Vec3 to) const {
    if (nav != nullptr) return nav->is_visible(from, to);
    return map == nullptr || map->is_visible(from, to);
  }
  [[nodiscard]] std::optional<RayHit> cast(Vec3 from, Vec3 to) const {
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

#pragma once

#include <cmath>
#include <optional>
#include <wits/crowd/crowd_system.hpp>
#include <wits/nav/nav_system.hpp>
#include <wits/perception.hpp>

namespace wits {

/// Has a map's walls stop feet, stop the ray from eye to target, and muffle sound to `sound_through_walls`
/// (0 to 1). Null is open ground. Callbacks that the game gives `PerceptionSystem`, before or after, count
/// instead of the walls.
inline Result<void> use_map(Stage& stage, const Shared<NavMap>& map, double sound_through_walls = 0.5) {
  WITS_TRY(validate("sound_through_walls", sound_through_walls, limits::fraction));
  auto& perception = stage.add_system<PerceptionSystem>();
  stage.note_redefinition(&perception);
  auto& walls = detail::Internals::walls(perception);
  stage.add_system<CrowdSystem>().set_map(map);
  const NavSystem& nav = stage.add_system<NavSystem>();
  walls.line_of_sight = [&nav](const SightLine& line) { return nav.is_visible(line.from, line.to); };
  walls.share = [&nav] { return nav.share_rays(); };
  walls.occlusion = [&nav, sound_through_walls](Vec3 from, Vec3 to, const NoiseEvent&) {
    // Feet on a baked floor may be a little inside the real one, and a kerb muffles no footstep.
    constexpr float knee = 0.5F;
    const NavMap* ground = nav.find_map(nav.map_at(from));
    const std::optional<float> floor = ground != nullptr ? ground->height(from) : std::nullopt;
    if (floor && std::abs(from.y - *floor) < knee) from.y = *floor + knee;
    return nav.is_visible(from, to) ? 1 : sound_through_walls;
  };
  return {};
}

}  // namespace wits

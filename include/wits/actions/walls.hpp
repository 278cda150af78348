#pragma once

#include <utility>
#include <wits/crowd/crowd_system.hpp>
#include <wits/perception.hpp>

namespace wits {

/// Has a map's walls stop feet and sight, and muffle sound to `sound_through_walls` (0 to 1). Null is open
/// ground. Callbacks that the game gives `PerceptionSystem`, before or after, count instead of the walls.
inline Result<void> use_map(Stage& stage, const Shared<NavMap>& map, double sound_through_walls = 0.5) {
  WITS_TRY(validate("sound_through_walls", sound_through_walls, limits::fraction));
  auto& walls = detail::Internals::walls(stage.add_system<PerceptionSystem>());
  auto& crowd = stage.add_system<CrowdSystem>();
  crowd.set_map(map);
  walls.line_of_sight = [&crowd, &entities = std::as_const(stage).entities()](const SightLine& line) {
    return crowd.is_line_clear(entities[line.observer].position, entities[line.target].position);
  };
  walls.occlusion = [&crowd, sound_through_walls](Vec3 from, Vec3 to, const NoiseEvent&) {
    return crowd.is_line_clear(from, to) ? 1 : sound_through_walls;
  };
  return {};
}

}  // namespace wits

#pragma once

#include <cstdint>
#include <wits/core/archive.hpp>

namespace wits {

/// The body of an entity. The game may read and write it freely between steps.
struct Vehicle {
  Vec3 position{};                       ///< metres, within ±10⁹
  Vec3 velocity{};                       ///< metres a second, within ±2·10⁶
  Vec3 heading{0, 0, 1};                 ///< a unit vector; `EntityManager::add` normalises it
  float mass = 1;                        ///< kilograms, 10⁻⁶ to 10⁹
  float max_speed = 1;                   ///< metres a second, 0 to 10⁶
  float max_force = 100;                 ///< newtons, 0 to infinity
  float max_turn_rate = math::infinity;  ///< radians a second that the heading may turn, 0 to infinity
  float bounding_radius = 0;             ///< metres, 0 to 10⁹
  float neighborhood_radius = 1;         ///< metres within which it flocks, 0 (off) to 10⁹
  /// An inactive entity does not move or sense, and is nobody's neighbour.
  bool active = true;
  /// The game's physics owns the position: wits writes the wanted `velocity` and the game moves it.
  bool moved_by_game = false;
  std::uint64_t user_id = 0;  ///< the game's own id
  Name name{};                ///< for traces and explanations

  void fields(Archive& archive) {
    archive.field("name", name);
    archive.field("position", position, limits::coordinate);
    archive.field("heading", heading, limits::coordinate);
    list_motion(archive);
  }

  /// The fields but for who and where it is, for files that say that in their own way.
  void list_motion(Archive& archive) {
    archive.field("velocity", velocity, Limits::between(-2e6, 2e6));
    archive.field("mass", mass, Limits::between(1e-6, 1e9));
    archive.field("max_speed", max_speed, limits::speed);
    archive.field("max_force", max_force, Limits::at_least(0).or_infinite());
    archive.field("max_turn_rate", max_turn_rate, Limits::at_least(0).or_infinite());
    archive.field("bounding_radius", bounding_radius, limits::distance);
    archive.field("neighborhood_radius", neighborhood_radius, limits::distance);
    archive.field("active", active);
    archive.field("moved_by_game", moved_by_game);
    archive.field("user_id", user_id);
  }
};

}  // namespace wits

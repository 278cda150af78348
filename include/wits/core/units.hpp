#pragma once

#include <wits/core/vec.hpp>

namespace wits {

/// Converts at the boundary between a game's units and axes and wits's metres with y up.
struct UnitConverter {
  /// Game units in a metre, above 0: 100 for centimetres, or the pixels in a one-metre tile.
  float units_per_meter = 1;
  /// Whether the game's ground is its x-y plane. Its y is then our z, and its z our y.
  bool z_up = false;

  [[nodiscard]] Vec3 to_wits(Vec3 game) const { return swap_axes(game) / units_per_meter; }
  [[nodiscard]] Vec3 to_game(Vec3 meters) const { return swap_axes(meters) * units_per_meter; }

  /// A 2D game's (x, y) is our (x, 0, z).
  [[nodiscard]] Vec3 from_2d(Vec2 game) const { return Vec3{game.x, 0, game.y} / units_per_meter; }
  [[nodiscard]] Vec2 to_2d(Vec3 meters) const { return Vec2{meters.x, meters.z} * units_per_meter; }

  /// For distances and speeds.
  [[nodiscard]] float length_to_wits(float game) const { return game / units_per_meter; }
  [[nodiscard]] float length_to_game(float meters) const { return meters * units_per_meter; }

 private:
  [[nodiscard]] Vec3 swap_axes(Vec3 v) const { return z_up ? Vec3{v.x, v.z, v.y} : v; }
};

}  // namespace wits

#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

/// The names that level designers usually give to things.
namespace wits::detail::tiled {

using Words = std::initializer_list<std::string_view>;

/// In lower case, without spaces, `_` and `-`.
std::string folded(std::string_view name);
bool is_one_of(std::string_view word, Words words);

/// "Walls", "isSolid" and "Collision Layer 2" all are; "Wall shadows" is not.
bool is_usual_wall(std::string_view name);
/// Whether the wall word is "wall" itself, which can also mean a picture of a wall.
bool is_scenery_wall(std::string_view name);
bool is_usual_spawn(Words names);
bool is_usual_route(Words names);

enum class Sort : std::uint8_t {
  unknown,
  wall,
  fixture,  ///< such as a tree or a crate
  actor,
  marker,   ///< such as an exit or a pickup
  floor,    ///< never solid, such as a ladder
  terrain,  ///< a floor from above, and solid from the side
};

/// Judges by the last word, so "guard tower" is no actor and "Zombie_2" is one.
Sort sort_of(std::string_view name);

}  // namespace wits::detail::tiled

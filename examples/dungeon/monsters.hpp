// The monsters. Each marks the spot where the hero stands, winds up in plain sight, and then hits it.
#pragma once

#include <string_view>
#include <wits/core/name.hpp>
#include <wits/core/vec.hpp>

namespace dungeon {

struct MonsterKind {
  std::string_view name;
  int max_hp = 0;
  float stride = 0;  // metres a tick
  float reach = 0;   // metres from which it attacks
  float splash = 0;  // metres around the marked spot that the attack hits
  int damage = 0;
  int windup = 0;  // ticks
  int rest = 0;    // ticks after an attack
  int stun = 0;    // ticks that an unblocked hit costs the hero
  int worth = 0;   // of a room's budget
};

inline constexpr MonsterKind rat{"rat", 20, 0.34F, 1.2F, 1.2F, 5, 4, 12, 0, 1};
inline constexpr MonsterKind skeleton{"skeleton", 45, 0.24F, 1.5F, 1.6F, 13, 6, 14, 0, 2};
inline constexpr MonsterKind archer{"archer", 30, 0.2F, 7, 0.9F, 9, 8, 22, 0, 2};
inline constexpr MonsterKind ogre{"ogre", 100, 0.19F, 2, 2.2F, 28, 10, 18, 6, 4};
/// At two thirds and one third of its health it calls for help, and from then on moves faster.
inline constexpr MonsterKind bone_king{"bone-king", 480, 0.21F, 2.3F, 2.6F, 36, 9, 16, 5, 0};

struct Monster {
  const MonsterKind* kind = nullptr;
  wits::Name id{};
  wits::Vec3 position{};
  int hp = 0;
  wits::Vec3 marked{};
  int windup = 0;  // ticks left of each of these three
  int resting = 0;
  int rooted = 0;
  int phase = 0;
};

}  // namespace dungeon

// All that changes in a game, and how each room is filled.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "heroes.hpp"
#include "monsters.hpp"
#include "room.hpp"

namespace dungeon {

inline constexpr int room_count = 5;  // the last is the boss's

struct Hero {
  const HeroClass* kind = nullptr;
  int hp = 0;
  Vec3 position{};
  Vec3 stride{};  // this tick's step
  int energy = max_energy;
  int potions = 1;
  bool guarding = false;
  int ward = 0;  // damage that it can still absorb
  // Each of these is the tick at which something ends.
  int busy_until = 0;
  int ward_until = 0;
  int untouchable_until = 0;
  std::array<int, 4> cooling_until{};
};

struct State {
  wits::Random random{};
  Hero hero{};
  int tick = 0;
  int room_number = 0;  // from 1
  Room room{};
  std::vector<Monster> monsters{};
  int spawned = 0;
  int damage_taken = 0;
  bool escaped = false;
  std::vector<std::string> news{};  // what has happened in this tick, in words

  [[nodiscard]] bool is_over() const { return escaped || hero.hp <= 0; }

  /// The first of the nearest; null if the room is clear.
  [[nodiscard]] const Monster* nearest_monster(Vec3 point) const {
    const auto nearest =
        std::min_element(monsters.begin(), monsters.end(), [&](const auto& a, const auto& b) {
          return wits::distance(a.position, point) < wits::distance(b.position, point);
        });
    return nearest != monsters.end() ? &*nearest : nullptr;
  }

  /// From three quarters of `power` to five quarters.
  int roll_damage(int power) { return static_cast<int>(std::lround(power * random.between(0.75, 1.25))); }

  void spawn(const MonsterKind& kind) {
    monsters.push_back({.kind = &kind,
                        .id = std::string(kind.name) + '-' + std::to_string(++spawned),
                        .position = room.fit(room.random_point(random, 0.55, 0.95)),
                        .hp = kind.max_hp,
                        .resting = static_cast<int>(random.below(10))});
  }

  void enter_next_room() {
    room = random_room(random);
    hero.position = room.entrance();
    if (++room_number == room_count) spawn(bone_king);
    constexpr std::array kinds = {&rat, &rat, &skeleton, &skeleton, &archer, &ogre};
    for (int budget = room_number == room_count ? 0 : 4 + 2 * room_number; budget > 0;) {
      const MonsterKind& kind = *kinds[random.below(kinds.size())];
      if (kind.worth > budget) continue;
      budget -= kind.worth;
      spawn(kind);
    }
    std::string line = "enters room " + std::to_string(room_number) + ":";
    for (const Monster& monster : monsters) line += ' ' + monster.id.str();
    news.push_back(line);
  }
};

}  // namespace dungeon

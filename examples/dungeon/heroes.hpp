// The three heroes and their skills. Distances are metres, and times are ticks of a tenth of a second.
#pragma once

#include <array>
#include <span>
#include <string_view>

namespace dungeon {

inline constexpr int ticks_per_second = 10;
inline constexpr float hero_stride = 0.32F;  // metres a tick, at a walk
inline constexpr double fastest_pace = 1.2;  // a move's speed is a multiple of the walk
inline constexpr int max_energy = 100;
inline constexpr int ticks_per_energy = 2;

enum class Effect {
  hit,    // damages the target
  rush,   // leaps to the target, damages it and breaks off its attack
  sweep,  // damages all around the hero
  blast,  // damages all around the target
  snare,  // as a blast, and roots them
  leap,   // jumps to open ground, out of harm's way for a moment
  ward,   // absorbs damage for a while
};

struct Skill {
  std::string_view id;
  Effect effect = Effect::hit;
  float range = 0;   // to the target; 0 if it needs none
  float radius = 0;  // of an area, or the length of a leap
  int power = 0;     // damage dealt or absorbed
  int cost = 0;      // energy
  int cooldown = 0;
  int busy = 0;  // ticks in which the hero can do nothing else
};

struct HeroClass {
  std::string_view name;
  int max_hp = 0;
  bool has_shield = false;
  std::span<const Skill> skills;  // the first is the basic attack
};

inline constexpr std::array knight_skills = {
    Skill{.id = "strike", .range = 1.7F, .power = 16, .cooldown = 6, .busy = 2},
    Skill{.id = "rush",
          .effect = Effect::rush,
          .range = 3.6F,
          .power = 14,
          .cost = 10,
          .cooldown = 40,
          .busy = 2},
    Skill{.id = "whirlwind",
          .effect = Effect::sweep,
          .range = 2.5F,
          .radius = 3,
          .power = 22,
          .cost = 20,
          .cooldown = 30,
          .busy = 3}};

inline constexpr std::array hunter_skills = {
    Skill{.id = "shoot", .range = 8.5F, .power = 12, .cooldown = 7, .busy = 2},
    Skill{.id = "trap",
          .effect = Effect::snare,
          .range = 8.5F,
          .radius = 3,
          .power = 10,
          .cost = 15,
          .cooldown = 60,
          .busy = 2},
    Skill{.id = "roll", .effect = Effect::leap, .radius = 4, .cost = 5, .cooldown = 20, .busy = 2},
    Skill{.id = "rite", .range = 8.5F, .power = 55, .cost = 30, .cooldown = 70, .busy = 5}};

inline constexpr std::array mage_skills = {
    Skill{.id = "bolt", .range = 9.5F, .power = 15, .cooldown = 9, .busy = 3},
    Skill{.id = "firestorm",
          .effect = Effect::blast,
          .range = 9.5F,
          .radius = 3,
          .power = 24,
          .cost = 25,
          .cooldown = 40,
          .busy = 4},
    Skill{.id = "blink", .effect = Effect::leap, .radius = 7, .cost = 10, .cooldown = 45, .busy = 1},
    Skill{.id = "ward", .effect = Effect::ward, .power = 25, .cost = 15, .cooldown = 50, .busy = 1}};

inline constexpr std::array hero_classes = {HeroClass{"knight", 150, true, knight_skills},
                                            HeroClass{"hunter", 110, false, hunter_skills},
                                            HeroClass{"mage", 90, false, mage_skills}};

}  // namespace dungeon

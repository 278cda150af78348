// When the hero may use a skill, and what it does.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <wits/core/math.hpp>

#include "state.hpp"

namespace dungeon {

/// Empty if the hero is free to move or act.
inline std::string_view why_occupied(const State& state) {
  if (state.tick < state.hero.busy_until) return "busy";
  return state.hero.guarding ? "guarding" : "";
}

/// Empty if the hero may use the skill now.
inline std::string_view why_unusable(const State& state, std::size_t index, const Monster* target) {
  const Hero& hero = state.hero;
  const Skill& skill = hero.kind->skills[index];
  if (!why_occupied(state).empty()) return why_occupied(state);
  if (state.tick < hero.cooling_until[index]) return "cooling-down";
  if (hero.energy < skill.cost) return "no-energy";
  if (skill.range == 0) return "";
  if (target == nullptr) return "no-target";
  if (wits::distance(hero.position, target->position) > skill.range) return "out-of-range";
  return state.room.in_sight(hero.position, target->position) ? "" : "out-of-sight";
}

/// Of eight directions, the landing that is farthest from any monster.
inline Vec3 open_ground(const State& state, float length) {
  Vec3 best = state.hero.position;
  float best_gap = -1;
  for (int eighth = 0; eighth < 8; ++eighth) {
    const Vec3 landing =
        state.room.fit(state.hero.position + wits::direction_of_yaw(eighth * wits::math::pi / 4) * length);
    const Monster* nearest = state.nearest_monster(landing);
    const float gap = nearest != nullptr ? wits::distance(nearest->position, landing) : 0;
    if (gap > best_gap) {
      best = landing;
      best_gap = gap;
    }
  }
  return best;
}

inline void damage_area(State& state, const Skill& skill, Vec3 center) {
  for (Monster& monster : state.monsters) {
    if (wits::distance(monster.position, center) > skill.radius) continue;
    monster.hp -= state.roll_damage(skill.power);
    if (skill.effect == Effect::snare) monster.rooted = 30;
  }
}

inline void use_on_target(State& state, const Skill& skill, Monster& target) {
  Hero& hero = state.hero;
  if (skill.radius > 0)
    return damage_area(state, skill, skill.effect == Effect::sweep ? hero.position : target.position);
  target.hp -= state.roll_damage(skill.power);
  if (skill.effect != Effect::rush) return;
  hero.position = state.room.fit(target.position + wits::unit(hero.position - target.position));
  target.windup = 0;
  target.resting = std::max(target.resting, 8);
}

/// The skill must be usable.
inline void use_skill(State& state, std::size_t index, Monster* target) {
  Hero& hero = state.hero;
  const Skill& skill = hero.kind->skills[index];
  hero.energy -= skill.cost;
  hero.cooling_until[index] = state.tick + skill.cooldown;
  hero.busy_until = state.tick + skill.busy;
  if (skill.effect == Effect::leap) {
    hero.position = open_ground(state, skill.radius);
    hero.untouchable_until = state.tick + 3;
  } else if (skill.effect == Effect::ward) {
    hero.ward = skill.power;
    hero.ward_until = state.tick + 30;
  } else if (target != nullptr) {
    use_on_target(state, skill, *target);
  }
}

}  // namespace dungeon

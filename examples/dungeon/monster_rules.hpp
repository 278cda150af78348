// What the monsters do in a tick.
#pragma once

#include <algorithm>
#include <string>

#include "state.hpp"

namespace dungeon {

/// A shield stops four fifths of a blow and staggers an attacker within its reach; a ward absorbs one.
inline void land_attack(State& state, Monster& monster) {
  Hero& hero = state.hero;
  const MonsterKind& kind = *monster.kind;
  monster.resting = kind.rest;
  if (state.tick < hero.untouchable_until || wits::distance(hero.position, monster.marked) > kind.splash)
    return;
  int damage = state.roll_damage(kind.damage);
  if (hero.guarding) {
    damage /= 5;
    if (wits::distance(hero.position, monster.position) < 3) monster.resting += 8;
  }
  const int absorbed = state.tick < hero.ward_until ? std::min(hero.ward, damage) : 0;
  hero.ward -= absorbed;
  damage = std::min(damage - absorbed, hero.hp);
  hero.hp -= damage;
  state.damage_taken += damage;
  if (damage == 0) return;
  if (hero.hp == 0) {
    state.news.push_back("is killed by " + monster.id.str());
  } else if (kind.stun > 0 && !hero.guarding && absorbed == 0) {
    hero.busy_until = std::max(hero.busy_until, state.tick + kind.stun);
    state.news.push_back("is stunned by " + monster.id.str());
  }
}

inline void chase(const State& state, Monster& monster) {
  Vec3 heading = wits::unit(state.hero.position - monster.position);
  for (const Monster& other : state.monsters) {
    const Vec3 apart = monster.position - other.position;
    if (wits::length(apart) < 3 * body_radius) heading += wits::unit(apart) * 0.5F;
  }
  const float stride = monster.kind->stride * (1 + 0.15F * static_cast<float>(monster.phase));
  monster.position = state.room.walk(monster.position, wits::unit(heading) * stride);
}

inline void act(State& state, Monster& monster) {
  if (monster.rooted > 0) --monster.rooted;
  if (monster.windup > 0) {
    if (--monster.windup == 0) land_attack(state, monster);
  } else if (monster.resting > 0) {
    --monster.resting;
  } else if (wits::distance(monster.position, state.hero.position) <= monster.kind->reach &&
             state.room.in_sight(monster.position, state.hero.position)) {
    monster.marked = state.hero.position;
    monster.windup = monster.kind->windup;
  } else if (monster.rooted == 0) {
    chase(state, monster);
  }
}

inline void advance_boss_phase(State& state) {
  if (state.monsters.empty() || state.monsters.front().kind != &bone_king) return;
  Monster& king = state.monsters.front();
  if (king.hp * 3 > bone_king.max_hp * (2 - king.phase)) return;
  ++king.phase;
  state.news.push_back("hears " + king.id.str() + " call for help");
  for (const MonsterKind* kind : {&skeleton, &rat, &rat}) state.spawn(*kind);
}

inline void run_monsters(State& state) {
  const auto is_dead = [](const Monster& monster) { return monster.hp <= 0; };
  for (const Monster& monster : state.monsters) {
    if (is_dead(monster) && monster.kind->max_hp >= ogre.max_hp)
      state.news.push_back("slays " + monster.id.str());
  }
  if (std::erase_if(state.monsters, is_dead) > 0 && state.monsters.empty())
    state.news.emplace_back("clears the room");
  advance_boss_phase(state);
  for (Monster& monster : state.monsters) act(state, monster);
}

}  // namespace dungeon

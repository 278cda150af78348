// The game as a player meets it: a state to look at, commands to submit, and a tick. It knows no governor.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/commands.hpp>

#include "monster_rules.hpp"
#include "skill_rules.hpp"

namespace dungeon {

/// Takes one command a tick for the entity "hero": a move, which lasts that tick; a stop; or an action:
/// "combat:use" {actionId, targetId}, "guard" {active}, "use-heal" or "interact" {objectId}.
class Game {
 public:
  Game(const HeroClass& hero, std::uint64_t seed)
      : state_{.random = wits::Random::mixed(seed, 0), .hero = {.kind = &hero, .hp = hero.max_hp}} {
    state_.enter_next_room();
  }

  [[nodiscard]] const State& state() const { return state_; }

  wits::CommandResult submit(const wits::GameCommand& command) {
    const std::string_view refusal = carry_out(command);
    if (refusal.empty()) last_command_tick_ = state_.tick;
    return {refusal.empty(), state_.tick, refusal};
  }

  /// Returns what has happened since the last tick, in words.
  std::vector<std::string> tick() {
    Hero& hero = state_.hero;
    if (wits::length(hero.stride) > 0)
      hero.position = state_.room.walk(hero.position, std::exchange(hero.stride, {}));
    if (state_.tick % ticks_per_energy == 0) hero.energy = std::min(hero.energy + 1, max_energy);
    run_monsters(state_);
    ++state_.tick;
    return std::exchange(state_.news, {});
  }

 private:
  // Each of these returns why it refuses, or nothing.

  std::string_view carry_out(const wits::GameCommand& command) {
    if (command.entity_id != "hero") return "no-such-entity";
    if (state_.is_over()) return "game-over";
    if (last_command_tick_ == state_.tick) return "one-command-a-tick";
    if (command.type == wits::CommandType::stop) return "";
    if (command.action == "guard") return guard(command.payload["active"] == true);
    if (!why_occupied(state_).empty()) return why_occupied(state_);
    if (command.type == wits::CommandType::move) return move(command.vector, command.speed.value_or(1));
    if (command.action == "combat:use") return use(command.payload["actionId"], command.payload["targetId"]);
    if (command.action == "use-heal") return drink();
    if (command.action == "interact") return interact(command.payload["objectId"]);
    return "no-such-command";
  }

  std::string_view move(wits::Vec2 direction, double pace) {
    if (!(pace >= 0 && pace <= fastest_pace)) return "too-fast";
    state_.hero.stride = wits::unit({direction.x, 0, direction.y}) * (hero_stride * static_cast<float>(pace));
    return "";
  }

  std::string_view guard(bool active) {
    if (!state_.hero.kind->has_shield) return "no-shield";
    if (active && !why_occupied(state_).empty()) return why_occupied(state_);
    state_.hero.guarding = active;
    return "";
  }

  std::string_view use(const wits::Value& skill_id, const wits::Value& target_id) {
    Monster* target = nullptr;
    for (Monster& monster : state_.monsters) {
      if (target_id == monster.id) target = &monster;
    }
    for (std::size_t index = 0; index < state_.hero.kind->skills.size(); ++index) {
      if (skill_id != state_.hero.kind->skills[index].id) continue;
      const std::string_view refusal = why_unusable(state_, index, target);
      if (refusal.empty()) use_skill(state_, index, target);
      return refusal;
    }
    return "no-such-skill";
  }

  std::string_view drink() {
    if (state_.hero.potions == 0) return "no-potion";
    --state_.hero.potions;
    heal(40, "drinks a potion");
    return "";
  }

  std::string_view interact(const wits::Value& object) {
    Room& room = state_.room;
    const auto at_hand = [&](std::optional<Vec3> place) {
      return place && wits::distance(*place, state_.hero.position) <= arm_length;
    };
    if (object == "shrine" && at_hand(room.shrine)) {
      room.shrine.reset();
      heal(50, "prays at the shrine");
    } else if (object == "chest" && at_hand(room.chest)) {
      room.chest.reset();
      ++state_.hero.potions;
      state_.news.emplace_back("finds a potion in a chest");
    } else if (object == "door" && at_hand(room.door())) {
      if (!state_.monsters.empty()) return "door-barred";
      state_.escaped = state_.room_number == room_count;
      if (!state_.escaped) state_.enter_next_room();
    } else {
      return "not-at-hand";
    }
    return "";
  }

  void heal(int percent, const char* news) {
    Hero& hero = state_.hero;
    hero.hp = std::min(hero.hp + hero.kind->max_hp * percent / 100, hero.kind->max_hp);
    hero.busy_until = state_.tick + 4;
    state_.news.emplace_back(news);
  }

  State state_;
  int last_command_tick_ = -1;
};

}  // namespace dungeon

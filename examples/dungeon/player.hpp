// Puts a governor in the player's seat: all that a game writes to use one.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/governors.hpp>

#include "game.hpp"

namespace dungeon {

/// A skill of the game's, the governor's name for it, and the ability that the governor looks for.
struct SkillBinding {
  std::string_view skill;
  std::string_view action;
  std::string_view ability{};
};

inline const SkillBinding& binding_of(const Skill& skill) {
  static constexpr std::array<SkillBinding, 11> bindings = {{
      {"strike", "knight_strike"},
      {"rush", "knight_rush", "knight-rush"},
      {"whirlwind", "knight_area", "knight-area"},
      {"shoot", "hunter_shot"},
      {"trap", "hunter_trap", "trap"},
      {"roll", "hunter_roll", "hunter-roll"},
      {"rite", "hunter_rite", "hunter-rite"},
      {"bolt", "mage_bolt"},
      {"firestorm", "mage_area"},
      {"blink", "mage_blink", "blink"},
      {"ward", "mage_ward", "mage-ward"},
  }};
  return *std::find_if(bindings.begin(), bindings.end(),
                       [&](const auto& each) { return each.skill == skill.id; });
}

inline wits::ClassGovernorOptions governor_options(const HeroClass& hero) {
  using wits::Value;
  wits::ClassGovernorOptions options;
  for (const Skill& skill : hero.skills) {
    options.actions.push_back(
        {binding_of(skill).action, {"combat:use", Value::object({{"actionId", skill.id}})}});
  }
  if (hero.has_shield) {
    options.actions.push_back({"knight_block", {"guard", Value::object({{"active", true}})}});
    options.actions.push_back({"knight_unblock", {"guard", Value::object({{"active", false}})}});
  }
  return options;
}

inline void observe_hero(const State& state, wits::GovernorActor& actor) {
  const Hero& hero = state.hero;
  const bool is_free = why_occupied(state).empty();
  actor = {.position = hero.position,
           .hp = static_cast<double>(hero.hp),
           .max_hp = static_cast<double>(hero.kind->max_hp),
           .resource = static_cast<double>(hero.energy),
           .heal_available = hero.potions > 0,
           .guarding = hero.guarding,
           .movement_available = is_free};
  wits::Vector<wits::Name>& ready = actor.ready_actions.emplace();
  if (is_free) ready = {"heal", "knight_block"};
  if (hero.guarding) ready = {"knight_unblock"};
  for (std::size_t index = 0; index < hero.kind->skills.size(); ++index) {
    const SkillBinding& binding = binding_of(hero.kind->skills[index]);
    if (!binding.ability.empty()) actor.abilities.emplace_back(binding.ability);
    if (why_unusable(state, index, state.nearest_monster(hero.position)).empty())
      ready.emplace_back(binding.action);
  }
}

inline void observe(const State& state, wits::GovernorObservation& seen) {
  observe_hero(state, seen.actor);
  seen.enemies.clear();
  for (const Monster& monster : state.monsters) {
    const auto is_beside = [&](const Monster& other) {
      return wits::distance(other.position, monster.position) <= 3;
    };
    seen.enemies.push_back({.id = monster.id,
                            .position = monster.position,
                            .hp = static_cast<double>(monster.hp),
                            .max_hp = static_cast<double>(monster.kind->max_hp),
                            .telegraphing = monster.windup > 0,
                            .line_of_sight = state.room.in_sight(state.hero.position, monster.position),
                            .cluster_size = static_cast<std::uint32_t>(
                                std::count_if(state.monsters.begin(), state.monsters.end(), is_beside))});
  }
  const auto object = [&](const char* id,
                          std::optional<Vec3> place) -> std::optional<wits::GovernorObjective> {
    if (!place) return {};
    return wits::GovernorObjective{.position = *place,
                                   .action = "interact",
                                   .payload = wits::Value::object({{"objectId", id}}),
                                   .ready = seen.actor.movement_available};
  };
  const Room& room = state.room;
  seen.recovery = object("shrine", room.shrine);
  seen.interactable = object("chest", room.chest);
  // Between fights: the chest, the shrine if hurt, and then the door.
  const bool wants_shrine = room.shrine && state.hero.hp * 4 < state.hero.kind->max_hp * 3;
  seen.objective = room.chest     ? seen.interactable
                   : wants_shrine ? seen.recovery
                                  : object("door", room.door());
}

/// The yardstick: walks up to the nearest monster and uses the basic attack. It still has the governor's
/// goals, so it drinks potions, visits shrines and opens chests like the others.
inline wits::ClassPolicy brawler_policy(const HeroClass& hero) {
  const Skill& attack = hero.skills.front();
  const auto out_of_reach = [&attack](const wits::CombatSituation& now) {
    return now.distance > attack.range || !now.enemy->line_of_sight;
  };
  return {.name = "brawler",
          .actions = wits::class_policy(hero.name)->actions,
          .combat = {{.name = "approach", .when = out_of_reach, .intent = wits::approach_enemy()},
                     {.name = "strike", .action = binding_of(attack).action}}};
}

struct Run {
  wits::PlaythroughReport report;
  State end;
};

/// Told of each step, with the state after it and the news of it.
using Witness =
    wits::Function<void(const wits::GovernorDecision&, const State&, const std::vector<std::string>&)>;

inline wits::Result<Run> play(const HeroClass& hero, const wits::ClassPolicy& policy, std::uint64_t seed,
                              const Witness& witness = {}) {
  Game game(hero, seed);
  auto governor = wits::ClassGovernor::create(policy, governor_options(hero));
  if (!governor) return governor.error();
  const auto adapter =
      wits::CommandAdapter::create([&](const wits::GameCommand& command) { return game.submit(command); });
  if (!adapter) return adapter.error();

  wits::GovernorDecision decided;
  const auto advance = [&] {
    const std::vector<std::string> news = game.tick();
    if (witness) witness(decided, game.state(), news);
  };
  const auto progress = [&](const wits::GovernorObservation& seen) {
    auto key = static_cast<std::uint64_t>(game.state().room_number);
    for (const wits::GovernorEnemy& enemy : seen.enemies)
      key = key * 1009 + static_cast<std::uint64_t>(enemy.hp);
    return key;
  };
  auto report = wits::run_governed_playthrough(
      *governor, *adapter,
      {.entity_id = "hero",
       .observe = [&](wits::GovernorObservation& seen) { observe(game.state(), seen); },
       .advance = advance,
       .is_complete = [&](const wits::GovernorObservation&) { return game.state().is_over(); },
       .progress_key = progress,
       .on_step = [&](const auto&, const wits::PlaythroughStep& step) { decided = step.decision; }});
  if (!report) return report.error();
  return Run{std::move(*report), game.state()};
}

/// How one policy fared over a range of seeds.
struct Tally {
  int escaped = 0;
  int died = 0;
  int stuck = 0;  // stalled, or out of steps
  int rejected = 0;
  std::int64_t damage_taken = 0;
};

inline Tally survey(const HeroClass& hero, const wits::ClassPolicy& policy, std::uint64_t first_seed,
                    std::uint64_t count) {
  Tally tally;
  for (std::uint64_t index = 0; index < count; ++index) {
    const Run run = play(hero, policy, first_seed + index).value();
    tally.damage_taken += run.end.damage_taken;
    if (run.report.outcome == wits::PlaythroughOutcome::complete) {
      ++(run.end.escaped ? tally.escaped : tally.died);
    } else {
      ++(run.report.outcome == wits::PlaythroughOutcome::command_rejected ? tally.rejected : tally.stuck);
    }
  }
  return tally;
}

}  // namespace dungeon

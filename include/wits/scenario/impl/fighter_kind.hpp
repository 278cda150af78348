#pragma once

#include <optional>
#include <utility>
#include <wits/kits/combat/presets.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>
#include <wits/scenario/detail/fight_system.hpp>

namespace wits::detail {

inline CombatIntentMaker plain_action(const char* action) {
  return [action](const CombatObservation&) { return Intent::action(action); };
}

inline FighterMind read_fighter_mind(Archive& archive) {
  std::optional<AIType> preset;
  std::optional<TacticalCombatOptions> tactics;
  std::optional<BossTacticalOptions> boss;
  archive.field("preset", preset);
  archive.field("tactics", tactics);
  archive.field("boss", boss);
  archive.require((preset ? 1 : 0) + (tactics ? 1 : 0) + (boss ? 1 : 0) <= 1, {},
                  "takes only one of \"preset\", \"tactics\" and \"boss\"");
  if (!archive.ok()) return {};
  if (preset) return {.preset = *Think::create(preset_options(*preset))};
  if (boss) {
    // The scenario's review judges these, with its own `names`.
    for (const BossPhase& phase : boss->brain.phases) {
      for (const BossAttack& attack : phase.attacks) boss->brain.names.push_back(attack.type);
    }
    boss->ranged_intent = plain_action("shoot");
    boss->summon_intent = plain_action("summon");
    return {.boss = *BossTacticalAgent::create(*boss)};
  }
  TacticalCombatOptions options = tactics.value_or(TacticalCombatOptions{});
  if (options.tactic == CombatTactic::ranged) options.attack_intent = plain_action("shoot");
  return {.tactics = *TacticalCombatAgent::create(std::move(options))};
}

inline void read_summons(Archive& archive, const FightSystem& fights, FighterEntry& entry) {
  archive.object("summons", [&] {
    Name id;
    archive.field("fighter", id, limits::name.required());
    archive.field("count", entry.summon_count, Limits::between(1, 64));
    archive.field("times", entry.summon_times, Limits::between(0, 1000));
    archive.require(entry.mind.boss.has_value(), {}, "is only for a \"boss\"");
    const auto* found = fights.entries.find(id);
    if (found == nullptr) {
      return archive.refuse(ErrorCode::unknown_name, "fighter",
                            "must be listed earlier: " + fights.entries.unknown(id));
    }
    entry.summons = *found;
  });
}

WITS_IMPL Shared<const FighterEntry> read_fighter_entry(Archive& archive, const ScenarioSetup& setup) {
  CharacterSystem& characters = characters_of(setup);
  auto& fights = setup.world.add_system<FightSystem>();
  setup.world.add_system<Referee>();
  constexpr Limits cooldown_limits = Limits::between(0, 1e9);
  FighterEntry entry{.id = setup.entry};
  archive.field("team", entry.faction);
  archive.field("faction", entry.faction);
  archive.require(archive.source("team") == nullptr || archive.source("faction") == nullptr, "team",
                  "is another word for \"faction\", so give only one");
  archive.field("hit_points", entry.hit_points, Limits::above(0, 1e9));
  archive.field("damage", entry.damage, Limits::between(0, 1e9));
  archive.field("cooldown", entry.cooldown, cooldown_limits);
  archive.field("special_cooldown", entry.special_cooldown, cooldown_limits);
  archive.field("speed", entry.speed, Limits::between(0, 1e5));
  archive.field("radius", entry.radius, Limits::between(0, 1e6));
  archive.field("sight", entry.sight, limits::distance);
  read_route(archive, "route", setup.level, entry.route);
  entry.mind = read_fighter_mind(archive);
  read_summons(archive, fights, entry);
  if (!archive.ok()) return {};
  if (entry.mind.tactics) entry.melee_range = entry.mind.tactics->options().attack_range;
  if (entry.mind.boss) entry.melee_range = entry.mind.boss->options().melee_range;
  default_to_war(setup.world, entry.faction);
  const Senses all_round{.sight = {.range = entry.sight, .half_angle = math::pi},
                         .hearing = {.threshold = math::infinity},
                         .memory = {.capacity = 8},
                         .rate = math::infinity};  // so that no stagger decides who strikes first
  characters.perception().define_senses(concat("fighter/", entry.id), all_round).value();
  Shared<const FighterEntry> shared = share(std::move(entry));
  fights.entries.add(setup.entry, shared).value();
  return shared;
}

WITS_IMPL AgentMaker read_fighter(Archive& archive, const ScenarioSetup& setup) {
  return [entry = read_fighter_entry(archive, setup), &world = setup.world](EntityId entity) {
    return world.add_system<FightSystem>().enlist(entity, entry);
  };
}

}  // namespace wits::detail

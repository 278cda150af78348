#pragma once

// What all kinds of character share, and the kinds "agent" and "guard".
#include <cstdint>
#include <wits/kits/combat/combat_system.hpp>
#include <wits/scenario/detail/built_in_kinds.hpp>

namespace wits::detail {

WITS_IMPL CharacterSystem& characters_of(const ScenarioSetup& setup) {
  const bool is_first = setup.world.find<CharacterSystem>() == nullptr;
  auto& characters = setup.world.add_system<CharacterSystem>();
  if (is_first) characters.set_map(setup.level.map).value();
  return characters;
}

WITS_IMPL void default_to_war(World& world, const Name& faction) {
  auto& relations = world.add_system<Relations>();
  if (!faction.empty() && relations.find_group(faction) == nullptr)
    relations.define_group(faction, {.hostile_to = {"*"}}).value();
}

WITS_IMPL void read_factions(Archive& archive, const ScenarioSetup& setup) {
  Vector<Named<GroupRelations>> factions;
  archive.field("factions", factions, limits::any.at_most_count(4096));
  for (const auto& [name, lists] : factions) {
    if (archive.ok())
      refuse_unless(archive, "factions", characters_of(setup).relations().define_group(name, lists));
  }
}

WITS_IMPL void Side::read(Archive& archive, const ScenarioSetup& setup) {
  archive.field("faction", faction,
                limits::any.about("Its side. One that \"factions\" lacks is hostile to all."));
  archive.field("hit_points", toughness.hit_points,
                Limits::between(1e-6, 1e9).about("With none, nothing hurts it."));
  if (!archive.ok()) return;
  characters_of(setup);
  default_to_war(setup.world, faction);
  if (toughness.hit_points) setup.world.add_system<Referee>();
}

WITS_IMPL void Side::enrol(EntityId entity, World& world) const {
  if (auto* referee = world.find<Referee>()) referee->enrol(entity, toughness);
}

WITS_IMPL AgentMaker read_character(Archive& archive, const ScenarioSetup& setup) {
  CharacterSystem& characters = characters_of(setup);
  CharacterOptions options{.brain = concat("agent/", setup.entry)};
  Side side{.toughness = {100}};
  std::uint32_t attack_tokens = Character::default_attack_tokens;
  BrainOptions thinking;
  side.read(archive, setup);
  options.faction = side.faction;
  archive.field("accuracy", side.toughness.accuracy, limits::fraction);
  archive.field("species", options.species);
  archive.field("senses", options.senses);
  archive.field("perceivable", options.perceivable);
  archive.field("target", options.target);
  archive.field("squad", options.squad);
  archive.field("style", options.style, limits::name);
  archive.field("speed", options.speed, limits::speed);
  archive.field("radius", options.radius, NavProfile::radius_limits);
  archive.field("attack_tokens", attack_tokens, Limits::at_least(1));
  archive.field("think_rate", thinking.rate, Limits::at_least(1e-9).or_infinite());
  read_route(archive, "route", setup.level, options.route);
  archive.member("brain", limits::any.required(), [&] {
    setup.read_brain(archive);
    if (!archive.ok()) return;
    const BrainRegistry::Maker make = setup.maker_of(*archive.source());
    refuse_unless(archive, {},
                  characters.brains().define_from_files(options.brain, make, setup.read_file, thinking));
  });
  return [=, &characters, &world = setup.world](EntityId entity) -> Result<void> {
    side.enrol(entity, world);
    WITS_TRY(characters.add(entity, options));
    return characters.set_attack_tokens(entity, attack_tokens);
  };
}

WITS_IMPL AgentMaker read_guard(Archive& archive, const ScenarioSetup& setup) {
  characters_of(setup);
  auto& combat = setup.world.add_system<CombatSystem>();
  CombatantOptions options;
  Side side;
  options.list_character(archive);
  side.read(archive, setup);
  options.faction = side.faction;
  read_route(archive, "route", setup.level, options.route);
  return [=, &combat, &world = setup.world](EntityId entity) {
    side.enrol(entity, world);
    return combat.add(entity, options);
  };
}

}  // namespace wits::detail

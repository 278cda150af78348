#pragma once

// Hits and deaths, as the game reports them.
#include <cstdint>
#include <utility>
#include <wits/characters/character_system.hpp>

namespace wits {

WITS_IMPL Result<void> CharacterSystem::report_hit(EntityId victim, EntityId attacker, double health) {
  const Result<Character*> found = expect(victim, "victim");
  WITS_TRY(found);
  WITS_TRY(validate("health", health, limits::fraction));
  Character& hurt = **found;
  if (hurt.is_dead()) return {};
  Knowledge& knows = hurt.knows;
  knows.attacker = attacker ? attacker : EntityId{};
  knows.hit_at = stage_.now();
  if (health == 0) return kill(victim, attacker);
  hurt.health = health;
  const Vehicle* source = attacker != victim ? std::as_const(stage_).entities().find(attacker) : nullptr;
  if (source != nullptr && is_in_world(source->position) && hurt.rules.foes != Foes::none &&
      !knows.enemy.in_view && !relations_.is_friendly(victim, attacker)) {
    knows.take(Lead::hit, attacker, source->position, stage_.now());
  }
  if (detail::Kit* kit = kit_of(hurt)) kit->note_hit(victim, attacker);
  return {};
}

WITS_IMPL Result<void> CharacterSystem::set_health(EntityId character, double health) {
  const Result<Character*> found = expect(character);
  WITS_TRY(found);
  WITS_TRY(validate("health", health, limits::fraction));
  if (health == 0 || (*found)->is_dead()) return kill(character);
  (*found)->health = health;
  return {};
}

WITS_IMPL void CharacterSystem::leave_crowd(EntityId dead) {
  // The body does not move, so the index of bodies need not be built again for each death.
  if (crowd_.remove(dead)) const_cast<Vehicle&>(std::as_const(stage_).entities()[dead]).velocity = {};
}

WITS_IMPL Result<void> CharacterSystem::kill(EntityId character, EntityId killer) {
  const Result<Character*> found = expect(character);
  WITS_TRY(found);
  Character& dead = **found;
  if (dead.is_dead()) return {};
  dead.health = 0;
  dead.death = deaths_ = math::smaller(deaths_, UINT32_MAX - 1) + 1;
  if (killer) dead.knows.attacker = killer;
  for (const Named<detail::Kit*>& kit : kits_) kit.value->note_death(character, killer);
  report_death(stage_, character);
  (void)stage_.raise({event_names::died, character, killer ? killer : EntityId{},
                      std::as_const(stage_).entities()[character].position});
  dead.knows.drop();
  dead.knows.visible_enemies = 0;
  dead.assault = {};
  stage_.defer_removals([&] {
    if (detail::Kit* kit = kit_of(dead)) {
      kit->lay_to_rest(character);
    } else {
      brains_.remove(character);
    }
    (void)orders_.set_veto(character, state_names::dead);
    perception_.remove_observer(character);
    leave_crowd(character);
  });
  return {};
}

}  // namespace wits

#pragma once

// What the game tells its soldiers, and what they show it.
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/characters/detail/reach.hpp>
#include <wits/core/detail/definitions.hpp>
#include <wits/core/detail/name_book.hpp>
#include <wits/kits/soldiers/detail/definition.hpp>

namespace wits {

WITS_IMPL Result<SoldierSystem::Row*> SoldierSystem::expect_soldier(EntityId entity) {
  WITS_TRY(stage_.entities().expect(entity, "soldier"));
  if (Row* row = soldiers_.find(entity)) return row;
  return Error(ErrorCode::not_found, "soldier", "the entity is no soldier");
}

WITS_IMPL const soldiers::Soldier* SoldierSystem::find(EntityId soldier) const {
  const Row* row = soldiers_.find(soldier);
  return row != nullptr ? &row->soldier : nullptr;
}

WITS_IMPL const StateMachine* SoldierSystem::machine(EntityId soldier) const {
  return Brain::of(brains_, soldier);
}

WITS_IMPL Name SoldierSystem::state(EntityId soldier) const {
  const StateMachine* held = machine(soldier);
  return held != nullptr ? held->state() : Name{};
}

WITS_IMPL Status SoldierSystem::think(StateMachine& machine, const TaskContext& context) {
  if (context.get<soldiers::Self>().character.is_dead() && !machine.is_in(state_names::dead))
    (void)machine.change_to(state_names::dead, context);
  machine.update(context);
  return Status::running;
}

WITS_IMPL Result<void> SoldierSystem::set_state(EntityId soldier, std::string_view state) {
  WITS_TRY(expect_soldier(soldier));
  if (state == state_names::dead) return kill(soldier);
  if (actor(soldier)->is_dead()) return Error(ErrorCode::wrong_state, "soldier", "is dead");
  return Brain::change_state(brains_, soldier, state);
}

WITS_IMPL void SoldierSystem::shift_morale(EntityId entity, Row& row, double amount) {
  const soldiers::Kind& kind = row.definition->kind;
  if (!kind.uses.morale || actor(entity)->is_dead()) return;
  soldiers::Soldier& soldier = row.soldier;
  soldier.morale.adjust(amount);
  const soldiers::MoraleState nerve = soldier.morale.state(kind.morale);
  if (std::exchange(soldier.nerve, nerve) == nerve) return;
  (void)stage_.raise({event_names::morale,
                      entity,
                      {},
                      std::as_const(stage_).entities()[entity].position,
                      soldiers::word_of(nerve),
                      soldier.morale.value()});
}

WITS_IMPL void SoldierSystem::note_hit(EntityId victim, EntityId attacker) {
  Row* row = soldiers_.find(victim);
  if (row == nullptr) return;
  shift_morale(victim, *row, row->definition->kind.morale.hit);
  if (attacker != victim && relations_.is_friendly(victim, attacker))
    soldiers::speak(stage_, victim, row->soldier, row->definition->kind, soldiers::Voice::friendly_fire);
}

WITS_IMPL void SoldierSystem::lay_to_rest(EntityId dead) {
  Row* row = soldiers_.find(dead);
  if (row == nullptr) return;
  soldiers::speak(stage_, dead, row->soldier, row->definition->kind, soldiers::Voice::death);
  if (machine(dead) == nullptr || !machine(dead)->is_in(state_names::dead))
    (void)Brain::change_state(brains_, dead, state_names::dead);
}

WITS_IMPL void SoldierSystem::note_death(EntityId dead, EntityId killer) {
  if (Row* victor = soldiers_.find(killer);
      victor != nullptr && !actor(killer)->is_dead() && is_enmity(relations_.attitude(killer, dead))) {
    shift_morale(killer, *victor, victor->definition->kind.morale.enemy_killed);
    soldiers::speak(stage_, killer, victor->soldier, victor->definition->kind,
                    soldiers::Voice::kill_confirmed);
  }
  // A squad that gives orders keeps in touch. Anyone else must be near, with no wall between.
  const Squad* squad = squads_.squad_of(dead);
  const auto grieve = [&](EntityId mourner, Row& row) {
    const soldiers::MoraleOptions& morale = row.definition->kind.morale;
    const bool was_leader = squad != nullptr && squad->leader() == dead && squads_.squad_of(mourner) == squad;
    shift_morale(mourner, row, was_leader ? morale.leader_killed : morale.ally_killed);
  };
  const bool keeps_in_touch = squad != nullptr && squad->options.gives_orders;
  for (const SquadMember& member :
       keeps_in_touch ? std::span(squad->members) : std::span<const SquadMember>{}) {
    if (Row* row = soldiers_.find(member.entity)) grieve(member.entity, *row);
  }
  const EntityManager& entities = stage_.entities();
  const Vec3 place = entities[dead].position;
  entities.find_near(place, widest_witness_, nearby_);
  for (const EntityId other : nearby_) {
    Row* row = soldiers_.find(other);
    if (row == nullptr || (keeps_in_touch && squads_.squad_of(other) == squad)) continue;
    const Vec3 there = entities[other].position;
    if (distance(there, place) <= row->definition->kind.morale.witness_radius &&
        relations_.is_friendly(other, dead) && detail::has_line_to(stage_, other, dead, place)) {
      grieve(other, *row);
    }
  }
}

WITS_IMPL Result<void> SoldierSystem::add_suspicion(EntityId soldier, double amount,
                                                    std::optional<Vec3> position) {
  const Result<Row*> row = expect_soldier(soldier);
  WITS_TRY(row);
  WITS_TRY(validate("amount", amount));
  WITS_TRY(validate("position", position, limits::coordinate));
  const soldiers::Kind& kind = (*row)->definition->kind;
  if (kind.uses.suspicion) (*row)->soldier.suspicion.add(amount, position, kind.suspicion);
  return {};
}

WITS_IMPL Result<void> SoldierSystem::adjust_morale(EntityId soldier, double amount) {
  const Result<Row*> row = expect_soldier(soldier);
  WITS_TRY(row);
  WITS_TRY(validate("amount", amount));
  shift_morale(soldier, **row, amount);
  return {};
}

WITS_IMPL void SoldierSystem::surge() {
  soldiers_.for_each(stage_.entities(), [&](EntityId entity, Row& row) {
    shift_morale(entity, row, row.definition->kind.morale.surge);
  });
}

WITS_IMPL Result<void> SoldierSystem::adjust_condition(EntityId soldier, std::string_view name,
                                                       double amount) {
  const Result<Row*> row = expect_soldier(soldier);
  WITS_TRY(row);
  if (!(*row)->definition->kind.uses.conditions) return validate("amount", amount);
  WITS_TRY(names_->vet(detail::NameKind::condition, name, "name"));
  DriveBank& conditions = (*row)->soldier.conditions;
  return amount < 0 ? conditions.lower(name, -amount) : conditions.raise(name, amount);
}

WITS_IMPL Result<void> SoldierSystem::set_route(EntityId soldier, std::span<const Vec3> route) {
  const Result<Row*> row = expect_soldier(soldier);
  WITS_TRY(row);
  WITS_TRY(characters_.set_route(soldier, route));
  (*row)->soldier.next.walk.clear();
  return {};
}

namespace detail {

/// Has senses and shots aim lower at a soldier for as long as it crouches.
inline void show_stance(PerceptionSystem& perception, EntityId entity, soldiers::Soldier& soldier) {
  soldier.is_crouching = soldier.is_crouching && soldier.in_cover;
  if (soldier.is_crouching == soldier.standing_height.has_value()) return;
  const PerceivableOptions* shown = perception.target_options(entity);
  if (shown == nullptr) return;
  PerceivableOptions seen = *shown;
  if (soldier.is_crouching) {
    soldier.standing_height = std::exchange(seen.height, math::smaller(seen.height, stature::crouching));
  } else {
    seen.height = std::exchange(soldier.standing_height, std::nullopt).value_or(seen.height);
  }
  (void)perception.add_target(entity, seen);
}

}  // namespace detail

WITS_IMPL void SoldierSystem::commit() {
  const EntityManager& entities = stage_.entities();
  soldiers_.for_each(entities, [&](EntityId entity, Row& row) {
    soldiers_.prefetch(entity, 4);
    detail::show_stance(perception_, entity, row.soldier);
    const soldiers::Kind& kind = row.definition->kind;
    const StateMachine* held = kind.uses.animation ? machine(entity) : nullptr;
    if (held == nullptr) return;
    soldiers::Soldier& soldier = row.soldier;
    const Vehicle& body = entities[entity];
    constexpr float still = 0.2F;  // metres a second
    const Vec3 way = length(body.velocity) > still ? body.velocity : body.heading;
    const Name& weapon = soldier.inventory.slots[soldier.inventory.held].weapon;
    const soldiers::AnimationRequest wanted =
        kind.animation.request(held->state(), weapon.empty() ? "unarmed" : weapon.view(),
                               soldier.direction.resolve(way, kind.animation.turn_tolerance));
    if (soldier.animation.request(wanted, stage_.now(), kind.animation.priorities))
      (void)stage_.raise({event_names::animation, entity, {}, body.position, wanted.key, wanted.frame_rate});
  });
}

WITS_IMPL void SoldierSystem::list_row(Archive& archive, EntityId entity, Row& row, bool patched,
                                       bool is_version_1) {
  soldiers::Soldier& soldier = row.soldier;
  archive.require(actor(entity) != nullptr, "entity", "a soldier must be a character");
  if (!archive.ok()) return;
  archive.field("kind", soldier.kind, limits::name);
  if (archive.is_loading()) {
    const Shared<const Definition>* found = kinds_.find(soldier.kind);
    WITS_ASSERT(found != nullptr || archive.is_validating(), "the checkpoint has a kind that is not defined");
    if (found == nullptr)
      return archive.refuse(ErrorCode::unknown_name, "kind", kinds_.unknown(soldier.kind));
    if (std::exchange(row.definition, found->get()) != found->get())
      soldier.conditions = (*found)->conditions;
  }
  soldier.list(archive, is_version_1 ? &characters_.restore(entity, name()) : nullptr);
  if (archive.seldom("is_crouching", soldier.is_crouching || soldier.standing_height)) {
    archive.field("is_crouching", soldier.is_crouching);
    archive.field("standing_height", soldier.standing_height, Limits::between(0, 1e6));
  } else if (archive.is_loading()) {
    soldier.is_crouching = false;
    soldier.standing_height.reset();
  }
  if ((patched || is_version_1) && archive.ok()) refit(entity, row);
  for (const soldiers::WeaponSlot& slot : soldier.inventory.slots)
    row.definition->kind.armory.require_known(archive, "inventory", slot.weapon);
}

WITS_IMPL void SoldierSystem::load_actors_of_version_1(Archive& archive) {
  std::uint32_t deaths = 0;
  archive.field("deaths", deaths);
  EntityTable<bool>().fields(archive, "actors", stage_.entities(), [&](EntityId entity, bool&) {
    characters_.restore(entity, {}).list_health(archive);
  });
  characters_.restore_deaths(deaths);
}

WITS_IMPL void SoldierSystem::fields(Archive& archive) {
  const bool is_version_1 = archive.format("soldiers", 2) == 1;
  const bool patched = archive.definition("kinds", kinds_hash_) && archive.is_validating();
  if (is_version_1) load_actors_of_version_1(archive);
  soldiers_.fields(archive, "soldiers", stage_.entities(),
                   [&](EntityId entity, Row& row) { list_row(archive, entity, row, patched, is_version_1); });
  if (!is_version_1 || !archive.ok()) return;
  characters_.restore_blows(event_names::melee_hit, BlowKind::melee);
  characters_.restore_blows(event_names::shot, BlowKind::shot);
  characters_.restore_blows(event_names::grenade_thrown, BlowKind::blast, [&](Blow& blow) {
    const Row* thrower = soldiers_.find(blow.attacker);
    if (thrower == nullptr) return;
    blow.radius = thrower->definition->kind.grenade.radius;
    blow.delay = static_cast<float>(thrower->definition->kind.grenade.fuse);
  });
}

WITS_IMPL void SoldierSystem::definitions(Archive& archive) {
  if (!archive.is_validating()) return archive.value(kinds_hash_);
  detail::list_definitions(
      archive, "kinds", kinds_,
      [](const Shared<const Definition>& definition) -> const soldiers::Kind& { return definition->kind; },
      [&](const Name& name, const soldiers::Kind& kind) {
        // Another version's recording has that version's defaults, in the presets and in a scenario's kinds.
        return find_kind(name) != nullptr ? Result<void>{} : define_kind(name, kind);
      });
}

}  // namespace wits

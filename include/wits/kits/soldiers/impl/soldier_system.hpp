#pragma once

// What the game tells its soldiers, and what they show it.
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/actions/reach.hpp>
#include <wits/core/detail/definitions.hpp>
#include <wits/core/detail/name_book.hpp>
#include <wits/kits/soldiers/detail/definition.hpp>

namespace wits {

WITS_IMPL Result<SoldierSystem::Row*> SoldierSystem::expect_soldier(EntityId entity) {
  WITS_TRY(stage_.entities().expect(entity, "soldier"));
  if (Row* row = soldiers_.find(entity)) return row;
  return Error(ErrorCode::not_found, "soldier", "the entity is no soldier");
}

WITS_IMPL Result<soldiers::Actor*> SoldierSystem::expect_actor(EntityId entity) {
  WITS_TRY(stage_.entities().expect(entity, "actor"));
  if (soldiers::Actor* found = actors_.find(entity)) return found;
  return Error(ErrorCode::not_found, "actor", "the entity is no soldier or actor");
}

WITS_IMPL const soldiers::Soldier* SoldierSystem::find(EntityId soldier) const {
  const Row* row = soldiers_.find(soldier);
  return row != nullptr ? &row->soldier : nullptr;
}

WITS_IMPL const StateMachine* SoldierSystem::machine(EntityId soldier) const {
  const Brain* brain = brains_.find<Brain>(soldier);
  return brain != nullptr ? &brain->machine : nullptr;
}

WITS_IMPL Name SoldierSystem::state(EntityId soldier) const {
  const StateMachine* held = machine(soldier);
  return held != nullptr ? held->state() : Name{};
}

WITS_IMPL Result<void> SoldierSystem::change_state(EntityId entity, std::string_view state) {
  return brains_.visit<Brain>(entity, [&](Brain& brain, const TaskContext& context) {
    Result<void> outcome;
    brain.as_soldier(context,
                     [&](const TaskContext& inner) { outcome = brain.machine.change_to(state, inner); });
    return outcome;
  });
}

WITS_IMPL Result<void> SoldierSystem::set_state(EntityId soldier, std::string_view state) {
  const Result<Row*> row = expect_soldier(soldier);
  WITS_TRY(row);
  // Checked first, because visiting a brain starts it.
  const auto states = (*row)->definition->machine.chart().states();
  if (detail::index_by_name(states, state) == detail::no_index)
    return Error(ErrorCode::unknown_name, "state", detail::unknown_among(states, state, "state"));
  if (state == "dead") return kill(soldier);
  if (actor(soldier)->is_dead()) return Error(ErrorCode::wrong_state, "soldier", "is dead");
  return change_state(soldier, state);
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

WITS_IMPL Result<void> SoldierSystem::report_hit(EntityId victim, EntityId attacker, double health) {
  const Result<soldiers::Actor*> hurt = expect_actor(victim);
  WITS_TRY(hurt);
  WITS_TRY(validate("health", health, limits::fraction));
  if (health == 0 || (*hurt)->is_dead()) return kill(victim, attacker);
  (*hurt)->health = health;
  Row* row = soldiers_.find(victim);
  if (row == nullptr) return {};
  shift_morale(victim, *row, row->definition->kind.morale.hit);
  const Vehicle* source = attacker != victim ? std::as_const(stage_).entities().find(attacker) : nullptr;
  if (source == nullptr || !is_in_world(source->position)) return {};
  soldiers::Beliefs& knows = row->soldier.knows;
  if (relations_.is_friendly(victim, attacker)) {
    soldiers::speak(stage_, victim, row->soldier, row->definition->kind, soldiers::Voice::friendly_fire);
  } else if (!knows.enemy.in_view) {
    soldiers::set_lead(knows, soldiers::Lead::hit, attacker, source->position, stage_.now());
  }
  return {};
}

WITS_IMPL Result<void> SoldierSystem::set_health(EntityId actor, double health) {
  const Result<soldiers::Actor*> found = expect_actor(actor);
  WITS_TRY(found);
  WITS_TRY(validate("health", health, limits::fraction));
  if (health == 0 || (*found)->is_dead()) return kill(actor);
  (*found)->health = health;
  return {};
}

WITS_IMPL Result<void> SoldierSystem::kill(EntityId actor, EntityId killer) {
  const Result<soldiers::Actor*> found = expect_actor(actor);
  WITS_TRY(found);
  if ((*found)->is_dead()) return {};
  (*found)->health = 0;
  (*found)->death = deaths_ = math::smaller(deaths_, UINT32_MAX - 1) + 1;
  mourn(actor, killer);
  report_death(stage_, actor);
  Vehicle& body = stage_.entities()[actor];
  (void)stage_.raise({event_names::died, actor, killer, body.position});
  Row* row = soldiers_.find(actor);
  if (row == nullptr) return {};
  soldiers::speak(stage_, actor, row->soldier, row->definition->kind, soldiers::Voice::death);
  stage_.defer_removals([&] {
    if (machine(actor) != nullptr && !machine(actor)->is_in("dead")) (void)change_state(actor, "dead");
    soldiers::drop_lead(row->soldier.knows);
    perception_.remove_observer(actor);
    crowd_.remove(actor);
    body.velocity = {};
  });
  return {};
}

WITS_IMPL void SoldierSystem::mourn(EntityId dead, EntityId killer) {
  if (Row* victor = soldiers_.find(killer); victor != nullptr && !actor(killer)->is_dead() &&
                                            soldiers::is_enemy(relations_.attitude(killer, dead))) {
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

WITS_IMPL Result<void> SoldierSystem::alert(EntityId soldier, Vec3 position, EntityId enemy) {
  const Result<Row*> row = expect_soldier(soldier);
  WITS_TRY(row);
  WITS_TRY(validate("position", position, limits::coordinate));
  if (enemy != EntityId{}) WITS_TRY(stage_.entities().expect(enemy, "enemy"));
  soldiers::Beliefs& knows = (*row)->soldier.knows;
  if (!knows.enemy.in_view) soldiers::set_lead(knows, soldiers::Lead::game, enemy, position, stage_.now());
  return {};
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
  Vector<Vec3> waypoints(route.begin(), route.end());
  WITS_TRY(validate("route", waypoints, limits::coordinate.at_most_count(65536)));
  (*row)->soldier.route = std::move(waypoints);
  (*row)->soldier.next_waypoint = 0;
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

WITS_IMPL void SoldierSystem::list_row(Archive& archive, EntityId entity, Row& row, bool patched) {
  soldiers::Soldier& soldier = row.soldier;
  archive.require(actors_.find(entity) != nullptr, "entity", "a soldier must be among the actors");
  archive.field("kind", soldier.kind, limits::name);
  if (archive.is_loading()) {
    const Shared<const Definition>* found = kinds_.find(soldier.kind);
    WITS_ASSERT(found != nullptr || archive.is_validating(), "the checkpoint has a kind that is not defined");
    if (found == nullptr)
      return archive.refuse(ErrorCode::unknown_name, "kind", kinds_.unknown(soldier.kind));
    if (std::exchange(row.definition, found->get()) != found->get())
      soldier.conditions = (*found)->conditions;
  }
  soldier.fields(archive);
  if (archive.seldom("is_crouching", soldier.is_crouching || soldier.standing_height)) {
    archive.field("is_crouching", soldier.is_crouching);
    archive.field("standing_height", soldier.standing_height, Limits::between(0, 1e6));
  } else if (archive.is_loading()) {
    soldier.is_crouching = false;
    soldier.standing_height.reset();
  }
  if (patched && archive.ok()) refit(entity, row);
  for (const soldiers::WeaponSlot& slot : soldier.inventory.slots)
    row.definition->kind.armory.require_known(archive, "inventory", slot.weapon);
}

WITS_IMPL void SoldierSystem::fields(Archive& archive) {
  const bool patched = archive.definition("kinds", kinds_hash_) && archive.is_validating();
  archive.field("deaths", deaths_);
  actors_.fields(archive, "actors", stage_.entities());
  soldiers_.fields(archive, "soldiers", stage_.entities(),
                   [&](EntityId entity, Row& row) { list_row(archive, entity, row, patched); });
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

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/detail/spawn.hpp>
#include <wits/kits/combat.hpp>

namespace wits {
namespace detail {

/// The mask of a combatant that has no side. Others like it do not look for that, or they would all fight.
inline constexpr std::uint32_t sideless_mask = 1U << 31U;

inline Focus focus_of(const Knowledge& knows) {
  return knows.enemy.position || !knows.has_new_noise() ? knows.enemy : Focus{.position = knows.noise};
}

inline EnemyRules enemy_rules_of(EntityId target, bool has_faction, const CombatRules& rules) {
  // Nothing asks whether the target is in view until it is near enough to hit.
  return {.foes = has_faction ? Foes::hostile : Foes::strangers,
          .target = target,
          .sight_without_senses = math::larger(rules.chase_range, 1e-6F),
          .commitment = math::infinity};
}

}  // namespace detail

template <class Call>
void CombatSystem::as_own(const TaskContext& context, StateMachine& /*machine*/, Call call) {
  Combatant* self = combatants_.find(context.self);
  Character* character = characters_.edit(context.self);
  if (self == nullptr || character == nullptr) return;
  self->focus = detail::focus_of(character->knows);
  call(context.with(*self).with(*character).with(character->knows.enemy));
}

WITS_IMPL Status CombatSystem::think(StateMachine& machine, const TaskContext& context) {
  if (auto& self = context.get<Combatant>(); !self.is_shown) show(context.self, self);
  return context.get<Character>().is_dead() && !machine.is_in(state_names::dead) ? Status::running
                                                                                 : machine.update(context);
}

// One with no side costs perception nothing until somebody else might care.
WITS_IMPL void CombatSystem::show(EntityId entity, Combatant& combatant) {
  PerceptionSystem& perception = characters_.perception();
  const PerceivableOptions* shown = perception.target_options(entity);
  const bool has_side =
      !characters_.relations().group(entity).empty() || characters_.relations().team(entity) != 0;
  if (shown != nullptr && shown->mask != detail::sideless_mask) {
    combatant.is_shown = true;
  } else if (has_side) {
    combatant.is_shown = perception.add_target(entity).has_value();
  } else if (shown == nullptr && characters_.has_watchers()) {
    (void)perception.add_target(entity, {.mask = detail::sideless_mask});
  }
}

WITS_IMPL CombatSystem::CombatSystem(Stage& stage)
    : stage_(stage),
      characters_(stage.add_system<CharacterSystem>()),
      steering_(stage.add_system<SteeringSystem>()) {
  characters_.add_kit(name(), *this);
  stage.keep_definitions(this, [this] { return [this, machines = machines_] { machines_ = machines; }; });
  define_machine("combat", combat_chart()).value();
}

WITS_IMPL Result<void> CombatSystem::set_map(const Shared<NavMap>& map, double sound_through_walls) {
  return characters_.set_map(map, sound_through_walls);
}

WITS_IMPL Result<void> CombatSystem::define_machine(const Name& name, StateChart chart) {
  chart.listen([](const TaskContext& context, const Transition& transition) {
    (void)context.stage->raise({.name = event_names::state_changed,
                                .agent = context.self,
                                .other = context.get<Focus>().entity,
                                .position = context.body().position,
                                .detail = transition.to});
  });
  Result<StateMachine> built = chart.build();
  WITS_TRY(built);
  WITS_TRY(validate("name", name, limits::name));
  const Name brain = detail::concat("combat/", name);
  WITS_TRY(characters_.brains().define(brain, Brain{std::move(*built)}));
  if (machines_.find(name) != nullptr) return {};
  stage_.note_redefinition(this);
  return machines_.add(name, brain);
}

WITS_IMPL Result<void> CombatSystem::admit(const CombatantOptions& options) const {
  WITS_TRY(validate(options));
  if (machines_.find(options.machine) == nullptr)
    return Error(ErrorCode::unknown_name, "machine", machines_.unknown(options.machine));
  return characters_.can_enlist({}, {name(), options.faction, {}, {.target = options.target}});
}

WITS_IMPL Result<EntityId> CombatSystem::spawn(const CombatantOptions& options) {
  WITS_TRY(admit(options));
  return detail::spawn(stage_.entities(),
                       {.position = options.position,
                        .heading = options.heading,
                        .user_id = options.user_id,
                        .name = options.name},
                       [&](EntityId entity) { return add(entity, options); });
}

WITS_IMPL Result<void> CombatSystem::add(EntityId entity, const CombatantOptions& options) {
  const detail::Enlisting how{name(),
                              options.faction,
                              {},
                              detail::enemy_rules_of({}, !options.faction.empty(), options.rules),
                              options.route};
  WITS_TRY(stage_.entities().expect(entity));
  WITS_TRY(admit(options));
  WITS_TRY(characters_.can_enlist(entity, how));
  if (options.senses) {
    const bool is_undiscerning = options.faction.empty() && options.looks_for == ObserverOptions{}.looks_for;
    WITS_TRY(characters_.perception().add_observer(
        entity, *options.senses,
        {.looks_for = is_undiscerning ? ~detail::sideless_mask : options.looks_for, .expected_targets = 2}));
  }

  Vehicle& body = stage_.entities()[entity];
  body.mass = options.mass;
  body.max_speed = options.speed;
  body.max_force = options.max_force.value_or(2 * options.speed);
  body.max_turn_rate = options.max_turn_rate;
  body.bounding_radius = options.radius;
  body.neighborhood_radius = math::smaller(2.25F * options.radius, world_extent);
  characters_.enlist(entity, how);
  show(entity,
       combatants_.emplace(entity, Combatant{options.rules, options.damage, options.senses.has_value()}));
  WITS_TRY(add_base_behaviors(steering_, entity));
  WITS_TRY(characters_.crowd().adopt(entity));
  WITS_TRY(set_target(entity, options.target));
  return detail::give_brain(characters_.brains(), entity, *machines_.find(options.machine));
}

WITS_IMPL Result<void> CombatSystem::expect_combatant(EntityId entity) const {
  WITS_TRY(stage_.entities().expect(entity, "combatant"));
  if (find(entity) == nullptr) return Error(ErrorCode::not_found, "combatant", "the entity is no combatant");
  return {};
}

WITS_IMPL Result<void> CombatSystem::remove(EntityId combatant) {
  WITS_TRY(expect_combatant(combatant));
  return characters_.remove(combatant);
}

WITS_IMPL Result<void> CombatSystem::set_target(EntityId combatant, EntityId target) {
  WITS_TRY(expect_combatant(combatant));
  EnemyRules rules = characters_.find(combatant)->rules;
  rules.target = target;
  WITS_TRY(characters_.set_rules(combatant, rules));
  PerceptionSystem& perception = characters_.perception();
  const PerceivableOptions* shown =
      perception.is_observer(combatant) ? perception.target_options(target) : nullptr;
  return shown != nullptr && shown->mask == detail::sideless_mask ? perception.add_target(target)
                                                                  : Result<void>{};
}

WITS_IMPL Result<void> CombatSystem::set_state(EntityId combatant, std::string_view state) {
  WITS_TRY(expect_combatant(combatant));
  if (!characters_.is_alive(combatant) && state != state_names::dead)
    return Error(ErrorCode::wrong_state, "combatant", "has been killed");
  return Brain::change_state(characters_.brains(), combatant, state);
}

WITS_IMPL void CombatSystem::lay_to_rest(EntityId dead) {
  const StateMachine* held = machine(dead);
  if (held != nullptr && held->is_in(state_names::dead)) return;
  if (!Brain::change_state(characters_.brains(), dead, state_names::dead)) characters_.brains().remove(dead);
  clear_directional_behaviors(steering_, dead);
}

WITS_IMPL const Combatant* CombatSystem::find(EntityId combatant) const {
  Combatant* found = combatants_.find(combatant);
  const Character* character = characters_.find(combatant);
  if (found != nullptr && character != nullptr) found->focus = detail::focus_of(character->knows);
  return found;
}

WITS_IMPL const StateMachine* CombatSystem::machine(EntityId combatant) const {
  return Brain::of(characters_.brains(), combatant);
}

WITS_IMPL Name CombatSystem::state(EntityId combatant) const {
  const StateMachine* held = machine(combatant);
  return held != nullptr ? held->state() : Name{};
}

WITS_IMPL std::span<const Attack> CombatSystem::attacks() const {
  attacks_.clear();
  for (const Blow& blow : characters_.blows()) {
    if (blow.mind.empty() || blow.mind == name()) attacks_.push_back({blow.attacker, blow.target});
  }
  return attacks_;
}

WITS_IMPL void CombatSystem::dismiss(EntityId entity) {
  if (combatants_.erase(entity)) steering_.forget(entity);
}

// The brain stops here, while its states can still reach the combatant and its steering.
WITS_IMPL void CombatSystem::forget(EntityId entity) {
  if (combatants_.find(entity) == nullptr) return;
  characters_.brains().remove(entity);
  combatants_.erase(entity);
}

WITS_IMPL void CombatSystem::load_beliefs_of_version_1(Archive& archive, EntityId entity,
                                                       Combatant& combatant) {
  Character& character = characters_.restore(entity, name());
  EntityId target;
  Focus focus;
  double sensed_at = 0;
  Knowledge& knows = character.knows;
  archive.field("target", target);
  character.list_route(archive);
  archive.field("home", character.home, limits::coordinate);
  archive.field("focus", focus);
  archive.field("sensed_at", sensed_at, Limits::between(-1e15, 1e15));
  archive.field("seen_at", knows.seen_at, Limits::between(-1e15, 1e15));
  archive.field("gave_up_at", knows.gave_up_at, Limits::between(-1e15, 1e15));
  character.rules = detail::enemy_rules_of(target, false, combatant.rules);
  if (!focus.position || (combatant.has_senses && !focus.in_view && sensed_at <= knows.gave_up_at)) return;
  if (focus.entity) {
    knows.take(focus.in_view ? Lead::sight : Lead::memory, focus.entity, *focus.position, sensed_at);
    knows.enemy.is_known = focus.is_known;
  } else {
    knows.noise = focus.position;
    knows.noise_at = sensed_at;
  }
}

WITS_IMPL void CombatSystem::fields(Archive& archive) {
  const bool is_version_1 = archive.format("combatants", 2) == 1;
  combatants_.fields(archive, "combatants", stage_.entities(), [&](EntityId entity, Combatant& combatant) {
    if (is_version_1) combatant = {};
    archive.field("rules", combatant.rules);
    archive.field("has_senses", combatant.has_senses);
    if (is_version_1) return load_beliefs_of_version_1(archive, entity, combatant);
    archive.require(characters_.find(entity) != nullptr, "entity", "a combatant must be a character");
    archive.field("damage", combatant.damage, Limits::between(0, 1e9));
    archive.field("is_shown", combatant.is_shown);
  });
  if (is_version_1) characters_.restore_blows(event_names::attack, BlowKind::melee);
}

WITS_IMPL Value CombatSystem::explain(EntityId entity) const {
  const Combatant* combatant = find(entity);
  return combatant != nullptr ? Value::object({{"rules", to_value(combatant->rules)}}) : Value{};
}

}  // namespace wits

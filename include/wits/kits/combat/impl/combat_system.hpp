#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/actions/reach.hpp>
#include <wits/actions/walls.hpp>
#include <wits/core/detail/spawn.hpp>
#include <wits/kits/combat.hpp>

namespace wits {

/// Runs a combatant's machine, with what it believes in the context.
struct CombatSystem::Brain {
  StateMachine machine;

  template <class Call>
  static auto with_beliefs(const TaskContext& context, Call call) {
    auto& combat = context.get<CombatSystem>();
    // The brain may have been given to an entity that never enlisted.
    std::optional<Combatant> stand_in;
    Combatant* found = combat.combatants_.find(context.self);
    Combatant& self = found != nullptr ? *found : stand_in.emplace();
    combat.update_beliefs(context.self, self);
    return call(context.with(self).with(self.focus));
  }

  void start(const TaskContext& context) {
    with_beliefs(context, [&](const TaskContext& inner) { machine.start(inner); });
  }
  Status update(const TaskContext& context) {
    if (!context.body().active && !machine.is_in(DeadState::kind)) return Status::running;
    return with_beliefs(context, [&](const TaskContext& inner) { return machine.update(inner); });
  }
  void stop(const TaskContext& context) {
    with_beliefs(context, [&](const TaskContext& inner) { machine.stop(inner); });
  }
  bool receive(const TaskContext& context, const Message& message) {
    return with_beliefs(context, [&](const TaskContext& inner) { return machine.receive(inner, message); });
  }

  void fields(Archive& archive) { machine.fields(archive); }
  [[nodiscard]] Value explain() const { return machine.explain(); }
  [[nodiscard]] Name activity() const { return machine.state(); }
  [[nodiscard]] std::size_t nested_size() const { return machine.nested_size(); }
  void lend(std::span<std::byte> memory) { machine.lend(memory); }
};

WITS_IMPL CombatSystem::CombatSystem(Stage& stage)
    : stage_(stage),
      perception_(stage.add_system<PerceptionSystem>()),
      brains_(stage.add_system<BrainRegistry>()),
      steering_(stage.add_system<SteeringSystem>()),
      crowd_(stage.add_system<CrowdSystem>()) {
  stage.keep_definitions(this, [this] { return [this, machines = machines_] { machines_ = machines; }; });
  define_machine("combat", combat_chart()).value();
}

WITS_IMPL Result<void> CombatSystem::set_map(const Shared<NavMap>& map, double sound_through_walls) {
  return use_map(stage_, map, sound_through_walls);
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
  WITS_TRY(machines_.add(name, brain));
  stage_.note_redefinition(this);
  return brains_.define(brain, Brain{std::move(*built)});
}

WITS_IMPL Result<void> CombatSystem::admit(const CombatantOptions& options) const {
  WITS_TRY(validate(options));
  if (options.target != EntityId{}) WITS_TRY(stage_.entities().expect(options.target, "target"));
  if (machines_.find(options.machine) == nullptr)
    return Error(ErrorCode::unknown_name, "machine", machines_.unknown(options.machine));
  return {};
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
  WITS_TRY(stage_.entities().expect(entity));
  WITS_TRY(admit(options));
  if (find(entity) != nullptr) return Error(ErrorCode::duplicate, "entity", "is a combatant already");
  if (options.senses)
    WITS_TRY(perception_.add_observer(entity, *options.senses, {.looks_for = options.looks_for}));

  Vehicle& body = stage_.entities()[entity];
  body.mass = options.mass;
  body.max_speed = options.speed;
  body.max_force = options.max_force.value_or(2 * options.speed);
  body.max_turn_rate = options.max_turn_rate;
  body.bounding_radius = options.radius;
  body.neighborhood_radius = math::smaller(2.25F * options.radius, world_extent);
  combatants_.emplace(entity, Combatant{.rules = options.rules,
                                        .route = options.route,
                                        .home = body.position,
                                        .has_senses = options.senses.has_value()});
  WITS_TRY(add_base_behaviors(steering_, entity));
  WITS_TRY(crowd_.adopt(entity));
  WITS_TRY(set_target(entity, options.target));
  return brains_.assign(entity, *machines_.find(options.machine));
}

WITS_IMPL Result<void> CombatSystem::expect_combatant(EntityId entity) const {
  WITS_TRY(stage_.entities().expect(entity, "combatant"));
  if (find(entity) == nullptr) return Error(ErrorCode::not_found, "combatant", "the entity is no combatant");
  return {};
}

WITS_IMPL Result<void> CombatSystem::set_target(EntityId combatant, EntityId target) {
  WITS_TRY(expect_combatant(combatant));
  if (target != EntityId{}) WITS_TRY(stage_.entities().expect(target, "target"));
  Combatant& row = *combatants_.find(combatant);
  if (target && row.has_senses && !perception_.is_target(target)) WITS_TRY(perception_.add_target(target));
  row.target = target;
  return {};
}

WITS_IMPL Result<void> CombatSystem::set_state(EntityId combatant, std::string_view state) {
  WITS_TRY(expect_combatant(combatant));
  // Checked first, because visiting a brain starts it.
  if (const StateMachine* held = machine(combatant);
      held != nullptr && detail::index_by_name(held->chart().states(), state) == detail::no_index) {
    return Error(ErrorCode::unknown_name, "state",
                 detail::unknown_among(held->chart().states(), state, "state"));
  }
  return brains_.visit<Brain>(combatant, [&](Brain& brain, const TaskContext& context) {
    return Brain::with_beliefs(
        context, [&](const TaskContext& inner) { return brain.machine.change_to(state, inner); });
  });
}

WITS_IMPL const StateMachine* CombatSystem::machine(EntityId combatant) const {
  const Brain* brain = brains_.find<Brain>(combatant);
  return brain != nullptr ? &brain->machine : nullptr;
}

WITS_IMPL Name CombatSystem::state(EntityId combatant) const {
  const StateMachine* held = machine(combatant);
  return held != nullptr ? held->state() : Name{};
}

WITS_IMPL std::span<const Attack> CombatSystem::attacks() const {
  attacks_.clear();
  for (const Event& event : stage_.events()) {
    if (event.name == actions::Strike::kind) attacks_.push_back({event.agent, event.other});
  }
  return attacks_;
}

WITS_IMPL void CombatSystem::update_beliefs(EntityId entity, Combatant& combatant) const {
  const EntityManager& entities = stage_.entities();
  const Vec3 here = entities[entity].position;
  Focus& focus = combatant.focus;
  const EntityId previous = focus.entity;
  focus = {};
  if (!combatant.has_senses) {
    const Vehicle* target = entities.find(combatant.target);
    if (target == nullptr || !target->active) return;
    // Nothing asks whether it is in view until it is near enough to hit.
    const bool is_near = ground_distance(here, target->position) <= combatant.rules.chase_range;
    focus = {combatant.target, target->position,
             is_near && detail::has_line_to(stage_, entity, combatant.target, target->position), true};
    return;
  }

  // It stays with the one that it was after; failing that, it takes the nearest in view.
  for (const VisibleTarget& visible : perception_.visible_targets(entity)) {
    if ((combatant.target && visible.entity != combatant.target) ||
        (focus.in_view && focus.entity == previous))
      continue;
    if (!focus.in_view || visible.entity == previous ||
        distance(here, visible.position) < distance(here, *focus.position)) {
      focus = {visible.entity, visible.position, true};
    }
  }
  if (focus.in_view) {
    combatant.seen_at = combatant.sensed_at = stage_.now();
    return;
  }

  const PerceptionMemory* memory = perception_.memory(entity);
  if (memory == nullptr) return;
  const auto record =
      combatant.target ? memory->get(combatant.target, stage_.now()) : memory->strongest(stage_.now());
  if (record) {
    focus = {record->target.entity(), record->last_known.position};
    combatant.sensed_at = record->last_sensed_time;
  }
  // A noise that nobody is known to have made, such as a thrown stone, is a lead too.
  const std::optional<HeardNoise> noise = perception_.last_heard(entity);
  if (noise && !noise->event.source && noise->event.time > combatant.gave_up_at &&
      (!record || noise->event.time > record->last_sensed_time)) {
    focus = {.position = noise->event.position};
    combatant.sensed_at = noise->event.time;
  }
}

// The brain stops here, while its states can still reach the combatant and its steering.
WITS_IMPL void CombatSystem::forget(EntityId entity) {
  if (find(entity) == nullptr) return;
  brains_.remove(entity);
  combatants_.erase(entity);
}

WITS_IMPL Value CombatSystem::explain(EntityId entity) const {
  const Combatant* combatant = find(entity);
  if (combatant == nullptr) return {};
  Value reasons =
      Value::object({{"focus", to_value(combatant->focus)}, {"rules", to_value(combatant->rules)}});
  if (combatant->focus.position) reasons.set("distance", combatant->distance_from(stage_.entities()[entity]));
  if (combatant->focus.position && combatant->has_senses)
    reasons.set("evidence_age", stage_.now() - combatant->sensed_at);
  return reasons;
}

}  // namespace wits

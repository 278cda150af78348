#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <wits/adapters/entt/ai_bridge.hpp>
#include <wits/goals.hpp>
#include <wits/kits/combat.hpp>
#include <wits/perception.hpp>
#include <wits/world.hpp>

namespace wits {

/// Keeps every entity that has an `AIRef` in step with a `World`. Each frame, call `sync_from_entt()`, step
/// the world, and call `sync_to_entt()`. The world's result does not depend on the order of EnTT's storage.
template <class Position, class Velocity, class Health = void, class Ecs = entt::registry>
class AIWorldBridge : public AIBridge<Position, Velocity, Health, Ecs> {
  using Base = AIBridge<Position, Velocity, Health, Ecs>;

 public:
  using Entity = typename Base::Entity;
  using Base::sync_from_entt;
  using Base::sync_to_entt;

  /// The registry and the world must outlive the bridge.
  AIWorldBridge(Ecs& registry, World& world, AIBridgeOptions options = {})
      : Base(registry, std::move(options)), world_(world) {
    registry.template on_destroy<AIRef>().template connect<&AIWorldBridge::note_removal>(*this);
  }
  AIWorldBridge(const AIWorldBridge&) = delete;
  AIWorldBridge& operator=(const AIWorldBridge&) = delete;
  ~AIWorldBridge() { this->registry().template on_destroy<AIRef>().disconnect(this); }

  /// Adds a vehicle at the entity's position, and links the two. wits steers it, and the game moves it.
  Result<EntityId> add_agent(Entity entity, Vehicle vehicle = {}) {
    return add(entity, std::move(vehicle), false);
  }
  /// The same for an entity that the game steers too, such as a player.
  Result<EntityId> add_target(Entity entity, Vehicle vehicle = {}) {
    return add(entity, std::move(vehicle), true);
  }

  /// Links a vehicle that exists, such as one that a kit spawned or a save brought back. Unless it is
  /// `moved_by_game`, its position is written to the entity, now and at each `sync_to_entt`.
  Result<void> link(Entity entity, const AIRef& ref) {
    WITS_TRY(check_unlinked(entity));
    WITS_TRY(world_.entities().expect(ref.entity));
    if (entity_of(ref.entity) != entt::null)
      return Error(ErrorCode::conflict, Base::name_of(entity), "the vehicle is linked to another entity");
    std::erase(removed_, ref.entity);
    note_link(entity, ref.entity);
    this->registry().template emplace_or_replace<AIRef>(entity, ref);
    if (const Vehicle* body = world_.entities().find(ref.entity); body != nullptr && !body->moved_by_game)
      this->template write<Position>(entity, body->position);
    return {};
  }

  /// Null if the entity has no vehicle.
  [[nodiscard]] EntityId id_of(Entity entity) const {
    const auto* ref = this->template find<AIRef>(entity);
    return ref != nullptr && world_.entities().contains(ref->entity) ? ref->entity : EntityId{};
  }
  /// For the ids in events, intents and `AIAwareness`. `entt::null` if no entity is linked to it.
  [[nodiscard]] Entity entity_of(EntityId id) const {
    const Entity entity = id.index < entities_.size() ? entities_[id.index] : Entity{entt::null};
    return id && id_of(entity) == id ? entity : Entity{entt::null};
  }

  /// Called once each time that an entity's health falls to 0, after its machine has entered the dead state.
  void on_death(Function<void(Entity, EntityId)> listener) { on_death_ = std::move(listener); }

  /// Reads positions and targets' velocities, removes the vehicles of entities that have lost their `AIRef`,
  /// and settles deaths in id order. Refuses a bad position or velocity, and a dying machine without the dead
  /// state, before anything changes.
  Result<void> sync_from_entt() {
    const auto linked = this->registry().template view<AIRef>();
    for (const auto [entity, ref] : linked.each()) WITS_TRY(check_linked(entity, ref));
    dying_.clear();
    for (const auto [entity, ref] : linked.each()) {
      Vehicle* body = world_.entities().find(ref.entity);
      if (body == nullptr) continue;
      note_link(entity, ref.entity);
      this->template read<Position>(entity, body->position);
      if (ref.steered_by_game) this->template read<Velocity>(entity, body->velocity);
      if (this->is_dead(entity)) dying_.push_back(ref.entity);
      ref.is_dead = ref.is_dead && this->is_dead(entity);
    }

    // Hooks run from here on, and may change either side.
    std::sort(removed_.begin(), removed_.end(), [](EntityId a, EntityId b) { return b < a; });
    while (!removed_.empty()) {
      const EntityId id = removed_.back();
      removed_.pop_back();
      if (entity_of(id) == entt::null) world_.entities().remove(id);
    }
    std::sort(dying_.begin(), dying_.end());
    Result<void> outcome;
    for (const EntityId id : dying_) {
      if (Result<void> died = kill(id); outcome) outcome = std::move(died);
    }
    return outcome;
  }

  /// Writes velocities, states, goals and memories, in id order.
  void sync_to_entt() {
    for (const auto [entity, ref] : this->registry().template view<AIRef>().each()) {
      if (world_.entities().contains(ref.entity)) note_link(entity, ref.entity);
    }
    // A listener may add and destroy entities.
    for (std::uint32_t index = 0; index < world_.entities().slot_count(); ++index) {
      const EntityId id = world_.entities().id_at(index);
      if (const Entity entity = entity_of(id); entity != entt::null) publish(entity, id);
    }
  }

 private:
  Result<EntityId> add(Entity entity, Vehicle vehicle, bool steered_by_game) {
    WITS_TRY(check_unlinked(entity));
    WITS_TRY(Base::sync_from_entt(vehicle, entity));
    this->template read<Velocity>(entity, vehicle.velocity);
    vehicle.moved_by_game = true;
    if (vehicle.user_id == 0) vehicle.user_id = entt::to_integral(entity);
    Result<EntityId> id = world_.entities().add(std::move(vehicle));
    if (id) WITS_TRY(link(entity, {*id, steered_by_game}));
    return id;
  }

  Result<void> check_unlinked(Entity entity) {
    if (!this->registry().valid(entity))
      return Error(ErrorCode::not_found, "entity", "is not in the registry");
    if (id_of(entity)) return Error(ErrorCode::conflict, Base::name_of(entity), "has a vehicle already");
    return {};
  }

  Result<void> check_linked(Entity entity, const AIRef& ref) const {
    if (!world_.entities().contains(ref.entity)) return {};
    WITS_TRY(this->template check_component<Position>(entity, "position", limits::coordinate));
    if (ref.steered_by_game)
      WITS_TRY(this->template check_component<Velocity>(entity, "velocity", Limits::between(-2e6, 2e6)));
    const StateMachine* machine = this->is_dead(entity) ? machine_of(ref.entity) : nullptr;
    return machine != nullptr && this->must_die(*machine) ? this->check_dead_state(entity, *machine)
                                                          : Result<void>{};
  }

  void note_link(Entity entity, EntityId id) {
    if (id.index >= entities_.size()) entities_.resize(id.index + std::size_t{1}, Entity{entt::null});
    entities_[id.index] = entity;
  }

  /// Removal stops tasks, which must not run while EnTT is in the middle of a `destroy`.
  void note_removal(Ecs& from, Entity entity) { removed_.push_back(from.template get<AIRef>(entity).entity); }

  /// Null unless the entity is a combatant.
  [[nodiscard]] CombatSystem* combat_of(EntityId id) const {
    CombatSystem* combat = world_.find<CombatSystem>();
    return combat != nullptr && combat->machine(id) != nullptr ? combat : nullptr;
  }

  [[nodiscard]] const StateMachine* machine_of(EntityId id) const {
    if (const CombatSystem* combat = combat_of(id)) return combat->machine(id);
    const BrainRegistry* brains = world_.find<BrainRegistry>();
    return brains != nullptr ? brains->find<StateMachine>(id) : nullptr;
  }

  Result<void> enter_dead_state(EntityId id) {
    const Name& dead = this->options().dead_state;
    if (const StateMachine* machine = machine_of(id); machine == nullptr || !this->must_die(*machine))
      return {};
    if (CombatSystem* combat = combat_of(id)) return combat->set_state(id, dead);
    return world_.find<BrainRegistry>()->template visit<StateMachine>(
        id,
        [&](StateMachine& started, const TaskContext& context) { return started.change_to(dead, context); });
  }

  Result<void> kill(EntityId id) {
    Result<void> outcome = enter_dead_state(id);
    const Entity entity = entities_[id.index];
    if (this->template find<AIRef>(entity) == nullptr) return outcome;
    if (!std::exchange(this->registry().template get<AIRef>(entity).is_dead, true) && on_death_)
      on_death_(entity, id);
    return outcome;
  }

  void publish(Entity entity, EntityId id) const {
    const Vehicle& body = std::as_const(world_).entities()[id];
    const Vec3 position = body.position;
    const bool writes_position = !body.moved_by_game;
    if (!this->template find<AIRef>(entity)->steered_by_game)
      this->template write<Velocity>(entity, body.velocity);
    if (writes_position) this->template write<Position>(entity, position);

    const BrainRegistry* brains = world_.find<BrainRegistry>();
    if (this->template find<AIState>(entity) != nullptr) {
      const Name word =
          brains != nullptr && brains->contains(id) ? brains->activity(id) : world_.activity(id);
      this->store(entity, word.empty() ? AIState{} : AIState{word});
    }
    if (brains != nullptr && this->template find<AIIntent>(entity) != nullptr)
      publish_goal(entity, id, *brains);

    const PerceptionSystem* senses = world_.find<PerceptionSystem>();
    if (this->template find<AIPerceptionMemory>(entity) != nullptr) {
      this->sync_perception_memory(entity, world_.now());
    } else if (const PerceptionMemory* memory = senses != nullptr ? senses->memory(id) : nullptr) {
      this->mirror(entity, memory->strongest(world_.now()), senses->last_heard(id));
    }
  }

  /// The goal of a `Think` that is the brain, or a state of it. Any other brain's intent is the game's to
  /// write.
  void publish_goal(Entity entity, EntityId id, const BrainRegistry& brains) const {
    const StateMachine* machine = machine_of(id);
    const Think* think = machine != nullptr ? machine->state_as<Think>() : brains.find<Think>(id);
    const auto is_think = [](const Named<Task>& state) { return state.value.as<Think>() != nullptr; };
    if (think != nullptr) {
      this->write_intent(entity, think->choice());
    } else if (machine != nullptr &&
               std::any_of(machine->chart().states().begin(), machine->chart().states().end(), is_think)) {
      this->write_intent(entity, {});
    }
  }

  World& world_;
  Function<void(Entity, EntityId)> on_death_;
  Vector<Entity> entities_;  ///< by id index; an entry counts only while its `AIRef` agrees
  Vector<EntityId> removed_;
  Vector<EntityId> dying_;
};

}  // namespace wits

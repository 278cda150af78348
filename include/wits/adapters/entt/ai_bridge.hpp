#pragma once

#include <cmath>
#include <entt/entity/registry.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/adapters/entt/component_access.hpp>
#include <wits/adapters/entt/components.hpp>
#include <wits/core/units.hpp>
#include <wits/fsm.hpp>

namespace wits {

struct AIBridgeOptions {
  /// The game's units, 10⁻⁶ to 10⁶ in a metre, and its axes. A flat `Position` is always on the ground.
  UnitConverter units{};
  Name dead_state = "dead";  ///< what a machine enters at no health; empty for nothing

  void fields(Archive& archive) {
    archive.field("units_per_meter", units.units_per_meter, Limits::between(1e-6, 1e6));
    archive.field("z_up", units.z_up);
    archive.field("dead_state", dead_state);
  }
};

/// Copies between one of the game's entities and a vehicle, with or without a `World`. `Health` may be void.
///
/// A component that an entity lacks is skipped, and so is an entity that is gone. Writes go through
/// `patch`, and only when the value changes, so `on_update` listeners hear of changes alone.
template <class Position, class Velocity, class Health = void, class Ecs = entt::registry>
class AIBridge {
 public:
  using Entity = typename Ecs::entity_type;

  /// The registry must outlive the bridge. Asserts that the options are valid.
  explicit AIBridge(Ecs& registry, AIBridgeOptions options = {})
      : registry_(&registry), options_(std::move(options)) {
    validate(options_).value();
    if constexpr (requires { requires VectorAccess<Position>::is_flat; }) options_.units.z_up = true;
  }

  /// Takes the position that the game's physics settled on. Refuses one that is NaN or out of the world.
  Result<void> sync_from_entt(Vehicle& vehicle, Entity entity) const {
    WITS_TRY(check_component<Position>(entity, "position", limits::coordinate));
    read<Position>(entity, vehicle.position);
    return {};
  }

  /// The same, and at no health it has the machine enter the dead state, once. Refuses a machine without one.
  Result<void> sync_from_entt(Vehicle& vehicle, Entity entity, StateMachine& machine,
                              const TaskContext& context = {}) const {
    const bool dies = is_dead(entity) && must_die(machine);
    if (dies) WITS_TRY(check_dead_state(entity, machine));
    WITS_TRY(sync_from_entt(vehicle, entity));
    return dies ? machine.change_to(options_.dead_state, context.with(vehicle)) : Result<void>{};
  }

  /// Writes the velocity, and the machine's state into `AIState`: "idle" if there is none.
  void sync_to_entt(const Vehicle& vehicle, Entity entity, const StateMachine* machine = nullptr) const {
    write<Velocity>(entity, vehicle.velocity);
    store(entity, machine != nullptr ? AIState{machine->state()} : AIState{});
  }

  /// The position is in metres.
  void remember_sighting(Entity entity, Vec3 position, double time) const {
    store(entity, AIMemory{options_.units.to_game(position), time});
  }
  void remember_noise(Entity entity, const HeardNoise& heard) const {
    store(entity, AIHearing{options_.units.to_game(heard.event.position), heard.event.time, heard.perceived,
                            heard.event.kind});
  }
  void write_intent(Entity entity, Name goal) const { store(entity, AIIntent{std::move(goal)}); }

  /// Mirrors the strongest record of the entity's `AIPerceptionMemory`, and returns it: all of it into
  /// `AIAwareness`, which is cleared if there is none, and its last sighting and noise into `AIMemory` and
  /// `AIHearing`, which otherwise keep what they had.
  std::optional<MemoryRecord> sync_perception_memory(Entity entity, double now) const {
    const auto* held = find<AIPerceptionMemory>(entity);
    if (held == nullptr) return std::nullopt;
    std::optional<MemoryRecord> strongest = held->memory.strongest(now);
    mirror(entity, strongest);
    return strongest;
  }

  [[nodiscard]] const AIBridgeOptions& options() const { return options_; }

 protected:
  [[nodiscard]] Ecs& registry() const { return *registry_; }

  template <class Component>
  [[nodiscard]] const Component* find(Entity entity) const {
    return registry_->valid(entity) ? registry_->template try_get<Component>(entity) : nullptr;
  }

  [[nodiscard]] static std::string name_of(Entity entity) {
    return detail::concat("entity ", entt::to_entity(entity));
  }

  [[nodiscard]] bool is_dead([[maybe_unused]] Entity entity) const {
    if constexpr (std::is_void_v<Health>) {
      return false;
    } else {
      const auto* health = find<Health>(entity);
      return health != nullptr && HealthAccess<Health>::get(*health) <= 0;
    }
  }

  [[nodiscard]] bool must_die(const StateMachine& machine) const {
    return !options_.dead_state.empty() && !machine.is_in(options_.dead_state);
  }

  Result<void> check_dead_state(Entity entity, const StateMachine& machine) const {
    const std::span<const Named<Task>> states = machine.chart().states();
    if (detail::index_by_name(states, options_.dead_state) != detail::no_index) return {};
    return Error(ErrorCode::unknown_name, name_of(entity),
                 detail::unknown_among(states, options_.dead_state, "dead state"));
  }

  /// `range` is symmetric, in metres.
  template <class Component>
  Result<void> check_component(Entity entity, std::string_view what, const Limits& range) const {
    Vec3 metres{};
    read<Component>(entity, metres);
    const float longest =
        math::larger(std::abs(metres.x), math::larger(std::abs(metres.y), std::abs(metres.z)));
    if (is_finite(metres) && longest <= range.high) return {};
    return validate(what, metres, range).error().within(name_of(entity));
  }

  /// What the bridge itself wrote is not read back, so that rounding to the game's units adds no drift. A
  /// flat component leaves the height alone.
  template <class Component>
  void read(Entity entity, Vec3& metres) const {
    const auto* component = find<Component>(entity);
    if (component == nullptr) return;
    const Vec3 game = VectorAccess<Component>::get(*component);
    if (is_finite(game) && game == as_stored(*component, metres)) return;
    const float height = metres.y;
    metres = options_.units.to_wits(game);
    if constexpr (requires { requires VectorAccess<Component>::is_flat; }) metres.y = height;
  }

  template <class Component>
  void write(Entity entity, Vec3 metres) const {
    const auto* component = find<Component>(entity);
    if (component == nullptr || VectorAccess<Component>::get(*component) == as_stored(*component, metres))
      return;
    registry_->template patch<Component>(
        entity, [&](Component& held) { VectorAccess<Component>::set(held, options_.units.to_game(metres)); });
  }

  template <class Component>
  void store(Entity entity, const Component& value) const {
    const auto* component = find<Component>(entity);
    if (component != nullptr && *component != value)
      registry_->template patch<Component>(entity, [&](Component& held) { held = value; });
  }

  /// `latest` is the last noise heard, whoever made it.
  void mirror(Entity entity, const std::optional<MemoryRecord>& record,
              const std::optional<HeardNoise>& latest = {}) const {
    const UnitConverter& units = options_.units;
    const SensedAt* known = record ? &record->last_known : nullptr;
    store(entity, known != nullptr ? AIAwareness{record->target, record->confidence,
                                                 units.to_game(known->position), known->time, known->sense}
                                   : AIAwareness{});
    if (record && record->last_seen)
      remember_sighting(entity, record->last_seen->position, record->last_seen->time);
    const SensedAt* heard = record && record->last_heard ? &*record->last_heard : nullptr;
    if (heard != nullptr && (!latest || heard->time >= latest->event.time)) {
      store(entity, AIHearing{units.to_game(heard->position), heard->time, heard->loudness, heard->kind});
    } else if (latest) {
      remember_noise(entity, *latest);
    }
  }

 private:
  /// What the component would read as, once given this value. A game's own `set` is not tried on a copy,
  /// because it may write through a handle.
  template <class Component>
  [[nodiscard]] Vec3 as_stored([[maybe_unused]] const Component& component, Vec3 metres) const {
    if constexpr (std::is_trivially_copy_constructible_v<Component> &&
                  std::is_base_of_v<detail::MemberAccess<Component>, VectorAccess<Component>>) {
      Component copy = component;
      VectorAccess<Component>::set(copy, options_.units.to_game(metres));
      return VectorAccess<Component>::get(copy);
    } else {
      return options_.units.to_game(metres);
    }
  }

  Ecs* registry_;
  AIBridgeOptions options_;
};

}  // namespace wits

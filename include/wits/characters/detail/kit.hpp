#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <wits/characters/character.hpp>
#include <wits/fsm/state_machine.hpp>
#include <wits/goals/brain_registry.hpp>

/// What a system with characters of its own owes to `CharacterSystem`, and what such systems share.
namespace wits::detail {

class Kit {
 public:
  /// Drops all that the kit holds for the entity, which may be nothing.
  virtual void dismiss(EntityId entity) = 0;
  /// One of its own has been hit, and lives.
  virtual void note_hit(EntityId /*victim*/, EntityId /*attacker*/) {}
  /// Anyone has died. Its squad and its orders still stand.
  virtual void note_death(EntityId /*dead*/, EntityId /*killer*/) {}
  /// Ends what one of its own was doing, which has died.
  virtual void lay_to_rest(EntityId dead) = 0;

  int running_brains = 0;  ///< on the call stack, with references to the kit's rows

 protected:
  ~Kit() = default;
};

/// How a kit, or the layer itself, makes an entity a character.
struct Enlisting {
  Name mind{};
  Name faction{};
  Name species{};
  EnemyRules rules{};
  std::span<const Vec3> route{};
};

/// Assigns the brain, with room on its blackboard for the `character_keys`.
inline Result<void> give_brain(BrainRegistry& brains, EntityId entity, std::string_view brain) {
  constexpr std::size_t key_count = 3;
  WITS_TRY(brains.assign(entity, brain));
  if (Blackboard* board = brains.blackboard(entity)) board->reserve(key_count);
  return {};
}

/// Runs a kit's state machine as a brain. `Host::as_own(context, machine, call)` calls `call` with a context
/// that has what the states need, or does nothing for an entity that is not the kit's.
template <class Host>
struct MachineBrain {
  StateMachine machine;

  template <class Call>
  void run(const TaskContext& context, Call call) {
    auto& host = context.get<Host>();
    ++host.running_brains;
    host.as_own(context, machine, call);
    --host.running_brains;
  }

  void start(const TaskContext& context) {
    run(context, [&](const TaskContext& inner) { machine.start(inner); });
  }
  Status update(const TaskContext& context) {
    Status status = Status::running;
    if (context.body().active || machine.is_in(state_names::dead))
      run(context, [&](const TaskContext& inner) { status = context.get<Host>().think(machine, inner); });
    return status;
  }
  void stop(const TaskContext& context) {
    run(context, [&](const TaskContext& inner) { machine.stop(inner); });
  }
  bool receive(const TaskContext& context, const Message& message) {
    bool handled = false;
    run(context, [&](const TaskContext& inner) { handled = machine.receive(inner, message); });
    return handled;
  }

  void fields(Archive& archive) { machine.fields(archive); }
  [[nodiscard]] Value explain() const { return machine.explain(); }
  [[nodiscard]] Name activity() const { return machine.state(); }
  void for_each_task(TaskVisitor visit) const { machine.for_each_task(visit); }
  [[nodiscard]] std::size_t nested_size() const { return machine.nested_size(); }
  void lend(std::span<std::byte> memory) { machine.lend(memory); }

  /// Null if the entity has another brain, or none.
  static const StateMachine* of(const BrainRegistry& brains, EntityId entity) {
    const auto* brain = brains.find<MachineBrain>(entity);
    return brain != nullptr ? &brain->machine : nullptr;
  }

  /// Refuses an unknown state before the brain is started.
  static Result<void> change_state(BrainRegistry& brains, EntityId entity, std::string_view state) {
    const StateMachine* held = of(brains, entity);
    if (held != nullptr && index_by_name(held->chart().states(), state) == no_index)
      return Error(ErrorCode::unknown_name, "state", unknown_among(held->chart().states(), state, "state"));
    return brains.visit<MachineBrain>(entity, [&](MachineBrain& brain, const TaskContext& context) {
      Result<void> outcome;
      brain.run(context, [&](const TaskContext& inner) { outcome = brain.machine.change_to(state, inner); });
      return outcome;
    });
  }
};

}  // namespace wits::detail

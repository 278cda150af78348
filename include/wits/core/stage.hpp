#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/core/detail/definition_keeper.hpp>
#include <wits/core/detail/erased.hpp>
#include <wits/core/detail/internals.hpp>
#include <wits/core/detail/mailbox.hpp>
#include <wits/core/detail/outbox.hpp>
#include <wits/core/entity_manager.hpp>
#include <wits/core/intent.hpp>
#include <wits/core/jobs.hpp>
#include <wits/core/random.hpp>
#include <wits/core/serialize.hpp>
#include <wits/core/system.hpp>
#include <wits/core/time.hpp>

namespace wits {

namespace detail {
class NameBook;
class Tape;

template <class T>
[[deprecated(
    "a save or rewind would lose this system's members: list them in `void fields(wits::Archive&) override`, "
    "or declare that it has no state with `static constexpr bool stateless = true;`")]]
constexpr void system_lists_no_fields() {}

template <class T>
constexpr void check_system_type() {
  static_assert(std::is_base_of_v<System, T>);
  // A member that only hides one of System's would never be called.
  static_assert(
      requires(const T& system) { system.activity(EntityId{}); } ||
          !requires(T& system) { system.activity(EntityId{}); },
      "a system's activity() must be const, to override System's");
  static_assert(
      requires(const T& system) { system.explain(EntityId{}); } ||
          !requires(T& system) { system.explain(EntityId{}); },
      "a system's explain() must be const, to override System's");
  // It may well hold the stage.
  constexpr bool has_members = sizeof(T) > sizeof(System) + sizeof(void*);
  if constexpr (has_members && !Stateless<T> &&
                requires { requires std::is_same_v<decltype(class_of(&T::fields)), System*>; })
    system_lists_no_fields<T>();
}

}  // namespace detail

struct WorldOptions {
  std::uint64_t seed = 1;
  ParallelFor parallel_for{};  ///< empty keeps all work on the calling thread
  /// The widest vector kernel to use, in floats: 1 is the portable one, and 0 the CPU's quickest. Every
  /// width gives the same bits.
  std::uint32_t max_vector_lanes = 0;
};

/// What the systems and tasks of one world share: entities, time, randomness, mail and each other.
/// A `World` is a stage that also steps and saves itself.
class Stage {
 public:
  explicit Stage(WorldOptions options = {});
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  EntityManager& entities() { return entities_; }
  [[nodiscard]] const EntityManager& entities() const { return entities_; }

  /// Seconds of game time. During a step, the time at its end.
  [[nodiscard]] double now() const { return clock_.now(); }
  /// Steps so far, the present one included.
  [[nodiscard]] std::uint64_t tick() const { return clock_.tick(); }
  /// Seconds in the present step; 0 between steps.
  [[nodiscard]] double dt() const { return dt_; }
  [[nodiscard]] bool is_stepping() const { return entities_.stepping_; }

  /// The world's own generator, saved with it.
  Random& random() { return random_; }
  /// A new generator that depends only on the seed, the entity and the purpose. Keep it with the
  /// agent's state, so that one agent's draws never shift another's.
  [[nodiscard]] Random random_for(EntityId entity, std::string_view purpose) const;

  [[nodiscard]] const ParallelFor& parallel_for() const { return parallel_for_; }
  [[nodiscard]] std::uint32_t max_vector_lanes() const { return max_vector_lanes_; }

  /// Makes `T(stage, args...)`, or returns the system of that type if there is one already, which is how a
  /// system asks for those that it needs. One that exists is given the arguments by its `set_options`, and
  /// must have that call to be given any. Not during a step.
  template <class T, class... Args>
  T& add_system(Args&&... args) {
    detail::check_system_type<T>();
    if (T* existing = find<T>()) {
      if constexpr (sizeof...(Args) > 0 &&
                    requires { existing->set_options(std::forward<Args>(args)...).value(); }) {
        existing->set_options(std::forward<Args>(args)...).value();
      } else {
        WITS_ASSERT(sizeof...(Args) == 0,
                    "the system exists already, and has no set_options to take the arguments");
      }
      return *existing;
    }
    const Shared<T> system = make_shared_object<T>(*this, std::forward<Args>(args)...);
    adopt(system, detail::signature_of<T>());
    provide(*system);
    return *system;
  }

  /// Lets tasks and systems `find` one of the game's objects, which must outlive the stage's use of it.
  template <class T>
  void provide(T& object) {
    set_service(detail::type_key<T>(), &object);
  }

  /// The system or provided object of exactly this type, or null.
  template <class T>
  [[nodiscard]] T* find() const {
    for (const Service& service : services_) {
      if (service.type == detail::type_key<T>()) return static_cast<T*>(service.object);
    }
    return nullptr;
  }

  /// Has rewinds undo changes to the definitions of `owner`, which must last as long as the stage. A system
  /// calls it once, in its constructor. `copy` runs at the first checkpoint after each `note_redefinition`.
  void keep_definitions(const void* owner, CopyDefinitions copy) { keeper_.add(owner, std::move(copy)); }
  /// Call it with each change to those definitions.
  void note_redefinition(const void* owner);

  /// Runs `call`, and only then has the systems forget the entities that it removed. A system that runs
  /// tasks between steps does so in here, because a task may remove its own agent.
  void defer_removals(FunctionRef<void()> call);

  /// Adds to what `events()` lists once the present step, or else the next, has ended.
  Result<void> raise(Event event);
  /// Adds to `intents()` in the same way.
  Result<void> intend(EntityId agent, Intent intent);
  /// Delivers at the end of the first step that reaches `delay` seconds from now. A message sent during
  /// delivery waits for the next step, and one whose receiver is gone is dropped.
  Result<void> send(Message message, double delay = 0);

  /// What the last step raised, in id order. Valid until the next step or load.
  [[nodiscard]] std::span<const Event> events() const { return events_.published(); }
  [[nodiscard]] std::span<const AgentIntent> intents() const { return intents_.published(); }
  /// What the last step delivered, in the order it fell due.
  [[nodiscard]] std::span<const Message> messages() const { return mailbox_.delivered(); }

 protected:
  struct AddedSystem {
    Shared<System> system;
    Value as_added;  ///< what it loads as where a save is from before it, or one of its fields, existed
    bool is_built_in = false;
  };

  [[nodiscard]] std::span<const AddedSystem> systems() const { return systems_; }

  void begin_step(double dt);
  /// Delivers mail, has the systems forget removed entities, and publishes events and intents.
  void end_step();
  void shared_fields(Archive& archive);
  void event_link_fields(Archive& archive);
  [[nodiscard]] detail::DefinitionKeeper& definition_keeper() const { return keeper_; }

 private:
  friend struct detail::Internals;

  struct Service {
    detail::TypeKey type;
    void* object;
  };

  void adopt(Shared<System> system, std::string_view signature);
  void set_service(detail::TypeKey type, void* object);
  void forget_removed();

  std::uint64_t seed_;
  ParallelFor parallel_for_;
  std::uint32_t max_vector_lanes_;
  Clock clock_;
  double dt_ = 0;
  Random random_;
  EntityManager entities_;
  detail::Outbox<Event> events_;
  detail::Outbox<AgentIntent> intents_;
  detail::Mailbox mailbox_;
  Vector<Service> services_;
  Vector<AddedSystem> systems_;
  Vector<EntityId> removed_;
  bool forgetting_ = false;
  detail::Tape* tape_ = nullptr;
  Shared<detail::NameBook> names_;
  mutable detail::DefinitionKeeper keeper_;
};

}  // namespace wits

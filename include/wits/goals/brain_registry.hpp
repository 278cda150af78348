#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <wits/core/blackboard.hpp>
#include <wits/core/detail/dropped_tasks.hpp>
#include <wits/core/detail/reloading.hpp>
#include <wits/core/entity_table.hpp>
#include <wits/core/task_slot.hpp>

namespace wits {

class LevelOfDetail;

struct BrainOptions {
  /// Updates a second, above 0; infinity for every step. Agents take their turns at different times, and
  /// each update's `dt` is the time since the last.
  double rate = math::infinity;
  bool repeat = true;  ///< whether a brain that ends starts again on the next step

  void fields(Archive& archive) {
    archive.field("rate", rate, Limits::at_least(1e-9).or_infinite());
    archive.field("repeat", repeat);
  }
};

/// Runs one task for each agent in the decide phase, in id order: a `Think`, a state machine, a tree or
/// any other. The task's context has the agent's own `Random` and `Blackboard`, and both are saved.
/// A brain may call anything here; a change to its own agent is made when its hook returns.
class BrainRegistry final : public System {
 public:
  explicit BrainRegistry(Stage& stage);

  /// Names a brain. A world that loads a save needs the same names defined.
  /// A name that is taken has its brain replaced: its agents keep what still fits, and each task that does
  /// not is stopped at its agent's next update. Replacing is refused during a step and from inside a brain.
  Result<void> define(Name name, Task brain, const BrainOptions& options = {});
  /// Makes a brain from the files that it asks the resolver for.
  using Maker = Function<Result<Task>(const FileResolver& read_file)>;
  /// As `define`, and keeps the text of each file that `make` reads, so that `reload` can tell when one has
  /// changed and a recording can carry them. Both callbacks are kept.
  Result<void> define_from_files(Name name, Maker make, FileResolver read_file,
                                 const BrainOptions& options = {});
  /// Reads the brain's files again, and replaces it if any has changed. Returns whether one had. A refusal
  /// changes nothing.
  Result<bool> reload(std::string_view name);
  /// The brains that have files to reload, in name order.
  [[nodiscard]] Vector<Name> brains_from_files() const;

  [[nodiscard]] bool is_defined(std::string_view name) const { return brains_.find(name) != nullptr; }
  /// The same, with the nearest name that is.
  [[nodiscard]] Result<void> expect_defined(std::string_view name) const {
    return is_defined(name) ? Result<void>{} : Error(ErrorCode::unknown_name, "brain", brains_.unknown(name));
  }

  /// Gives the entity a fresh copy of the named brain, which starts on the next step, message or `visit`.
  /// A brain that it had is stopped; its blackboard and generator stay.
  Result<void> assign(EntityId entity, std::string_view brain);
  /// Stops the entity's brain and forgets its blackboard. Returns false, and does nothing, if it has none.
  bool remove(EntityId entity);
  /// Removes every entity's brain. The definitions stay.
  void reset();
  /// A paused brain gets no updates, time or messages.
  Result<void> set_paused(EntityId entity, bool paused);

  [[nodiscard]] bool contains(EntityId entity) const { return agents_.find(entity) != nullptr; }
  [[nodiscard]] std::size_t size() const { return agents_.size(); }
  /// The name that the entity's brain was defined under, or empty.
  [[nodiscard]] Name brain_of(EntityId entity) const {
    const Agent* agent = agents_.find(entity);
    return agent != nullptr ? agent->brain->name : Name{};
  }
  /// Null if the entity has no brain.
  Blackboard* blackboard(EntityId entity) {
    Agent* agent = agents_.find(entity);
    return agent != nullptr ? &agent->blackboard : nullptr;
  }

  /// Null unless the entity's brain is exactly a T. For calls that take a context, use `visit`.
  template <class T>
  T* find(EntityId entity) {
    Agent* agent = agents_.find(entity);
    return agent != nullptr ? agent->slot.as<T>() : nullptr;
  }
  template <class T>
  [[nodiscard]] const T* find(EntityId entity) const {
    return const_cast<BrainRegistry*>(this)->find<T>(entity);
  }

  /// Starts the entity's brain if need be and calls `call(T&, context)`, such as to force a change of
  /// state. Passes on a `Result<void>` that it returns. Refuses an entity whose brain is not a T.
  template <class T, class Call>
  Result<void> visit(EntityId entity, Call call) {
    if (find<T>(entity) == nullptr) return Error(ErrorCode::not_found, "entity", "has no brain of this type");
    Result<void> outcome;
    enter(entity, [&](TaskSlot& slot, const TaskContext& context) {
      slot.start_prepared(context);
      if constexpr (std::is_void_v<std::invoke_result_t<Call&, T&, const TaskContext&>>) {
        call(*slot.as<T>(), context);
      } else {
        outcome = call(*slot.as<T>(), context);
      }
    });
    return outcome;
  }

  [[nodiscard]] std::string_view name() const override { return "brains"; }
  void decide() override;
  bool receive(const Message& message) override;
  void forget(EntityId entity) override { remove(entity); }
  void fields(Archive& archive) override;
  void definitions(Archive& archive) override;
  [[nodiscard]] Name activity(EntityId entity) const override;
  [[nodiscard]] Value explain(EntityId entity) const override;

 private:
  struct Source {
    Maker make;
    FileResolver read_file;
    Value files{};  ///< each one's text, by its path
    std::uint64_t hash = 0;
  };

  struct Brain {
    Name name;
    Task task;
    BrainOptions options;
    std::uint64_t hash = 0;
    Vector<Task> retired{};  ///< those that it replaced and that may have a task left to stop, newest first
    Shared<const Source> source{};
  };
  struct Agent {
    Shared<const Brain> brain{};
    Shared<const Brain> next{};  ///< while `changing`; null for removal
    TaskSlot slot{};
    detail::DroppedTasks dropped{};
    Blackboard blackboard{};
    Regulator turn{};
    double waited = 0;  ///< seconds since its last update
    Random random{};
    Status last_outcome = Status::running;
    bool paused = false;
    bool changing = false;
    bool busy = false;

    void prefetch_held() const {
      slot.prefetch();
      detail::prefetch_items(detail::Internals::entries(blackboard));
    }
  };

  template <class Call>
  void run(EntityId entity, Agent& agent, double dt, Call call);
  void enter(EntityId entity, FunctionRef<void(TaskSlot&, const TaskContext&)> call);
  void prefetch_after(EntityId entity, const LevelOfDetail* slowing) const;
  void change(EntityId entity, Shared<const Brain> next);
  void install(EntityId entity, Agent& agent, Shared<const Brain> brain);
  void stagger(EntityId entity, Agent& agent);
  Result<void> put(Brain brain);
  Result<void> put_from(Name name, Source source, const FileResolver& read_file, BrainOptions options);
  void list_files(Archive& archive);
  void replace(Brain brain);
  void keep_version(const Brain& brain);
  void visit_retired(const Brain& brain, detail::TaskVisitor visit) const;
  void list_agent(Archive& archive, Agent& agent, bool patched);

  Stage& stage_;
  Registry<Shared<const Brain>> brains_{"brain"};
  std::uint64_t brains_hash_ = 0;
  EntityTable<Agent> agents_;
  detail::KnownTasks known_tasks_;
  detail::RetiredTasks retired_tasks_;
  /// Each version of a brain that was replaced before the first step, for a playback to choose among.
  Vector<Brain> versions_;
  bool is_entered_ = false;
};

}  // namespace wits

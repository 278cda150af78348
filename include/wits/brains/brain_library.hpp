#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/brains/detail/reading.hpp>
#include <wits/core/blackboard.hpp>
#include <wits/goals/brain_registry.hpp>

namespace wits {

/// Where a brain comes from, and how it reaches what it names.
struct BrainSource {
  std::string_view file{};  ///< named in errors
  /// Gives the text, as JSON, of a brain that is named by `{"file": …}`. The path is relative to the folder
  /// of `file`, also for a file that another nested file names.
  FileResolver read_file{};
  /// Turns the name that a file gives to an entity into its id.
  Function<Result<EntityId>(const Value& name)> find_entity{};
};

/// What a brain names, with the brains that are nested in it. Each list is sorted, and has a name once.
struct BrainSummary {
  Name schema{};  ///< of the outermost brain
  Vector<Name> tasks{};
  Vector<Name> conditions{};
  Vector<Name> inputs{};
  Vector<Name> targets{};
  Vector<Name> keys{};
  Vector<Name> files{};       ///< as they were given to `read_file`
  Vector<Name> activities{};  ///< all that the brain's `activity()` can give
};

/// All that brain files can name: tasks, conditions, inputs, sources of targets and blackboard keys. It
/// reads trees, state charts, utility sets and planners. A brain does not need the library once it is read.
///
/// Each `add` refuses an empty name, and one that its kind has already. `help` is a sentence for the
/// catalogue.
class BrainLibrary {
 public:
  /// Brains and states within one another.
  static constexpr std::uint32_t max_depth = 16;
  /// Nodes, conditions, states, arrows and actions in all, counting each use of a file or subtree anew.
  static constexpr std::uint32_t max_parts = 1U << 16U;

  /// A file sets what the task's `parameters` lists, or else its `fields`.
  Result<void> add_task(Name name, Task task, Name help = {});

  /// `condition` is `bool(const TaskContext&)`, or a copyable struct with `bool holds(const TaskContext&)
  /// const` and, if it has any, `void parameters(Archive&)`.
  template <class Condition>
    requires(std::is_invocable_r_v<bool, const Condition&, const TaskContext&> ||
             requires(const Condition& given, const TaskContext& context) { given.holds(context); })
  Result<void> add_condition(Name name, Condition condition, Name help = {}) {
    return add_reading(conditions_, std::move(name), detail::reading_of(std::move(condition)),
                       std::move(help));
  }

  /// `input` is `double(const TaskContext&)`, or a copyable struct with `double read(const TaskContext&)
  /// const` and, if it has any, `void parameters(Archive&)`. Either may also take a `const UtilityTarget&`.
  template <class Input>
  Result<void> add_input(Name name, Input input, Name help = {}) {
    return add_reading(inputs_, std::move(name), detail::reading_of(std::move(input)), std::move(help));
  }

  Result<void> add_targets(Name name, UtilityTargets targets, Name help = {});

  /// Lets every file use a key that the game writes or reads.
  template <class T>
  Result<void> declare_key(const BlackboardKey<T>& key, Name help = {}) {
    return keys_.add(key.name, {detail::entry_type_of<T>(), std::move(help)});
  }

  [[nodiscard]] const TaskRegistry& tasks() const { return tasks_; }
  /// "boolean", "integer", "number", "vector", "entity" or "text"; empty for a key that is not declared.
  [[nodiscard]] std::string_view type_of_key(std::string_view key) const {
    const auto* declared = keys_.find(key);
    return declared != nullptr ? detail::type_name(declared->value) : std::string_view{};
  }

  /// Reads a brain of any of the four formats, as people write it or already parsed. The task is a
  /// `BehaviorTree`, `StateMachine`, `UtilitySelector` or `goap::PlanTask`. Fills `summary`, if it succeeds.
  [[nodiscard]] Result<Task> read(std::string_view bytes, const BrainSource& source = {},
                                  BrainSummary* summary = nullptr) const;
  [[nodiscard]] Result<Task> from_value(const Value& brain, const BrainSource& source = {},
                                        BrainSummary* summary = nullptr) const;
  /// Reads `source.file` through `source.read_file`, and defines it so that `BrainRegistry::reload` and the
  /// live link follow its files. The registry keeps a copy of the library and of the callbacks.
  Result<void> define(BrainRegistry& brains, Name name, const BrainSource& source,
                      const BrainOptions& options = {}) const;
  /// Reads the current node of a larger authored file, which `source.file` names: a brain with its `schema`,
  /// `{"file": "orc.json"}`, or whatever else a brain takes as a task. A mistake refuses the archive.
  ///
  ///     archive.member("brain", limits::any.required(), [&] { brain = library.read_brain(archive, source);
  ///     });
  [[nodiscard]] Task read_brain(Archive& archive, const BrainSource& source,
                                BrainSummary* summary = nullptr) const;

  /// Checks a brain for a game whose library may have more than this one. Gives its counts, the names that
  /// it uses, and under `unknown` those that this library lacks.
  [[nodiscard]] Result<Value> examine(const Value& brain, const BrainSource& source = {}) const;

  /// Describes every node of the four formats and every entry of this library, with their parameters.
  [[nodiscard]] Value catalog() const;
  /// The JSON Schema of a format such as "wits-tree", with this library's names and parameters. If it is
  /// `open`, it also takes names that the library lacks.
  [[nodiscard]] Result<Value> json_schema(std::string_view format, bool open = false) const;

 private:
  friend class detail::BrainReader;

  template <class T>
  struct Entry {
    T value{};
    Name help{};
  };
  using Readings = Registry<Entry<detail::Reading>>;

  static Result<void> add_reading(Readings& readings, Name name, detail::Reading reading, Name help);

  TaskRegistry tasks_;
  Registry<Name> task_help_{"task"};
  Readings conditions_{"condition"};
  Readings inputs_{"input"};
  Registry<Entry<UtilityTargets>> targets_{"target source"};
  Registry<Entry<detail::EntryType>> keys_{"key"};
};

}  // namespace wits

#pragma once

#include <cstdint>
#include <string_view>
#include <wits/core/task_slot.hpp>

namespace wits::detail {

/// A task's slot as a save has it, to be fitted to a definition that may have been patched since.
///
/// Beside its `state` it may have `notes`: the name of its `type`, whether it has a `stop`, which
/// fields were still `as_defined`, its `parameters` if they are not its fields, and whether the type is
/// `exact`.
class SavedTask {
 public:
  explicit SavedTask(const Value& slot) : slot_(slot) {}

  /// The notes for a task with this state. Only one that is `tunable` has fields that are as defined.
  static Value notes_for(const Value& state, TaskRef task, bool tunable);

  /// Notes in each slot of a tree that no type has been renamed since, so another name is another task.
  static Value with_exact_types(const Value& tree);

  [[nodiscard]] bool has_started() const { return slot_["started"] == Value(true); }
  /// Whether it may hold something that only its `stop` frees.
  [[nodiscard]] bool needs_stop() const { return has_started() && slot_["notes"]["stop"] != Value(false); }
  /// Whether it runs other tasks under a definition of its own.
  [[nodiscard]] bool is_decider() const { return slot_["state"]["definition"].is_string(); }
  /// Whether it is known to have been of another type, where no `kind` says so.
  [[nodiscard]] bool was_of_other_type(TaskRef task) const;

  /// Loads it into a slot that holds a fresh `task`, with the new values of the fields that were as
  /// defined, and adds what it finds to the archive's report. Returns false if it must start afresh.
  bool resume(TaskSlot& slot, TaskRef task, Archive& archive) const;
  /// Whether `task` has other values for the fields that were as defined.
  [[nodiscard]] bool is_retuned(TaskRef task) const;
  /// Whether `task` has the figures and parameters, or the definition, that this was started with.
  [[nodiscard]] bool was_defined_as(TaskRef task) const;

  /// Loads it as it was, to be stopped, if it is of the type of `task`. That may be guessed from its keys
  /// if `has_its_name`.
  bool revive(TaskSlot& slot, TaskRef task, bool has_its_name) const;

  static Value state_of(TaskSlot& slot) {
    return write_tree([&](Archive& archive) { slot.list_state(archive); }, Notes::left_out);
  }
  static void for_each_task(TaskRef decider, TaskVisitor visit) {
    if (decider.ops_ != nullptr) decider.ops_->for_each_task(decider.object_, visit);
  }

 private:
  static Value starting_state(TaskRef task);
  static Value parameters_of(TaskRef task);
  static bool has_hooks(TaskRef task) {
    return task.ops_ != nullptr && (task.ops_->has_start || task.ops_->has_stop);
  }
  static Name type_of(TaskRef task);
  static std::string_view kind_of(TaskRef task) { return task.ops_ != nullptr ? task.ops_->object.kind : ""; }
  [[nodiscard]] bool is_earlier_form_of(TaskRef task, const Value& fresh) const;
  enum class Purpose : std::uint8_t { carry_on, restart_holders, stop };

  Result<LoadReport> load(TaskSlot& slot, TaskRef task, Value state, Purpose purpose) const;

  const Value& slot_;
};

}  // namespace wits::detail

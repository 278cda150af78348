#pragma once

#include <string_view>
#include <wits/core/task_slot.hpp>

namespace wits::detail {

/// Where to look for the type of a dropped task: one definition, and then those around it.
struct KnownTasks {
  Function<void(TaskVisitor)> for_each{};
  const KnownTasks* outer = nullptr;
};

/// The tasks that were running when a decider was saved, and that its patched definition cannot resume.
/// Loading calls no hook, so they are kept, as saved, until the decider next has a context to stop them in.
class DroppedTasks {
 public:
  /// Comes before the decider's slots are listed. From here on, its own keys are read strictly.
  void fields(Archive& archive);

  /// Lists a slot that runs `task` under `name`. If the definition is `patched` and the saved task cannot
  /// carry on as `task`, it is dropped, and the slot is left prepared to start afresh.
  void list_slot(Archive& archive, std::string_view key, TaskSlot& slot, TaskRef task, const Name& name,
                 bool patched);
  /// The same for the slot that runs all of an agent's tasks, which must be given this object in their
  /// context. If any that was dropped has no type left among those `known`, the agent's holdings must be
  /// freed. So every task that may hold something is stopped before that, and restarts after it.
  void list_root(Archive& archive, std::string_view key, TaskSlot& slot, TaskRef task, const Name& name,
                 bool patched, const KnownTasks& known);
  /// Passes over the saved slot under `key`, if there is one, and drops its task.
  void drop(Archive& archive, std::string_view key, const Name& name);
  /// Drops the task of a saved slot, and reports it by the path of `key`.
  void drop(Archive& archive, std::string_view key, const Name& name, const Value& slot);

  [[nodiscard]] bool empty() const { return tasks_ == nullptr; }

  /// Gives each its `stop`, on a task of its type from `definition`, which is a decider that is not in use,
  /// or from any other brain of the world. If none is left, the systems release what the agent holds.
  void stop_all(const TaskContext& context, TaskRef definition);

 private:
  struct Dropped {
    Name name{};
    Name slot{};  ///< as JSON

    void fields(Archive& archive) {
      archive.field("name", name);
      archive.field("slot", slot);
    }
  };

  void add(Dropped dropped);

  Shared<const Vector<Dropped>> tasks_;
};

}  // namespace wits::detail

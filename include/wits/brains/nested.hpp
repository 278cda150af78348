#pragma once

#include <cstdint>
#include <wits/core/task.hpp>

/// Parameters that are themselves parts of a brain. List one in `parameters`, as any other field, and not in
/// `fields`: it is part of the definition, and no save holds it.
namespace wits {

/// A parameter that a file gives as any condition.
struct ConditionParameter {
  Function<bool(const TaskContext&)> holds{};  ///< empty if the file gives none
  std::uint64_t hash = 0;                      ///< of what the file says

  void transfer(Archive& archive);
};

/// A parameter that a file gives as any task or brain. Run it in a `TaskSlot`, and list that slot in `fields`
/// with `slot.fields(archive, key, parameter.task)`.
struct TaskParameter {
  Task task{};  ///< empty if the file gives none

  void transfer(Archive& archive);
};

}  // namespace wits

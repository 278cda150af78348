#pragma once

#include <wits/core/detail/dropped_tasks.hpp>

/// Moving a running task from one definition to another, within one run of the program.
namespace wits::detail {

/// The definitions that an agent's dropped tasks were started under. A stage that provides this has them
/// searched before any other.
struct RetiredTasks {
  Function<void(EntityId, TaskVisitor)> for_each{};
};

/// Which definitions an agent still needs, so that its dropped tasks can be stopped.
struct Leftovers {
  bool of_last = false;     ///< the one that has just been replaced
  bool of_earlier = false;  ///< those that it had replaced
};

/// Fits the root `slot`, which runs `from`, to `to`, as a save of it would be loaded. It calls no hook.
Leftovers carry_over(TaskSlot& slot, DroppedTasks& dropped, TaskRef from, TaskRef to, const Name& name,
                     const KnownTasks& known);

}  // namespace wits::detail

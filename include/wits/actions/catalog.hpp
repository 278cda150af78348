#pragma once

#include <utility>
#include <wits/actions/roam.hpp>
#include <wits/actions/strike.hpp>
#include <wits/brains.hpp>

namespace wits::actions {

/// All that wits has ready for brain files. A game adds its own to the copy.
inline BrainLibrary library() {
  BrainLibrary ready;
  const auto add = [&](const Task& task, const char* help) {
    ready.add_task(task.kind(), task, help).value();
  };
  add(GoTo{}, "Walks to its subject. Succeeds on getting there, and fails if it cannot.");
  add(Follow{}, "Keeps after its subject, and never succeeds.");
  add(FleeFrom{}, "Runs from its subject, and succeeds at a safe distance.");
  add(Roam{}, "Wanders from place to place.");
  add(LookAround{}, "Brakes, and sweeps its gaze to one side, to the other and back.");
  add(Strike{}, "Closes in on its subject, and strikes it after each cooldown.");
  add(Wait{}, "Brakes, and succeeds when the time is up.");
  return ready;
}

/// Every action under its `kind`, for data files and saves. Refuses if one of the names is taken.
inline Result<void> register_all(TaskRegistry& tasks) {
  TaskRegistry extended = tasks;
  const BrainLibrary ready = library();
  for (const Named<Task>& task : ready.tasks().entries()) WITS_TRY(extended.add(task.name, task.value));
  tasks = std::move(extended);
  return {};
}

}  // namespace wits::actions

#pragma once

#include <wits/brains.hpp>
#include <wits/core/task.hpp>

namespace wits::actions {

/// All that wits has ready for brain files: tasks, conditions, inputs, targets and keys. A game adds its own
/// to the copy.
BrainLibrary library();

/// Adds the same to a game's library, where the names are free. So the game's own come first.
void add_ready_made(BrainLibrary& library);

/// The seven actions that need no character, each under its `kind`: "go_to", "follow", "flee", "roam",
/// "look_around", "attack" and "wait". Refuses if one of the names is taken.
Result<void> register_all(TaskRegistry& tasks);

}  // namespace wits::actions

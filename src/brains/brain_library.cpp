#include <utility>
#include <wits/brains.hpp>

namespace wits {

Result<void> BrainLibrary::add_task(Name name, Task task, Name help) {
  WITS_TRY(tasks_.add(name, std::move(task)));
  return task_help_.add(std::move(name), std::move(help));
}

Result<void> BrainLibrary::add_reading(Readings& readings, Name name, detail::Reading reading, Name help) {
  if (reading.read == nullptr) return Error(ErrorCode::invalid_value, name, "the callback is empty");
  return readings.add(std::move(name), {std::move(reading), std::move(help)});
}

Result<void> BrainLibrary::add_targets(Name name, UtilityTargets targets, Name help) {
  if (!targets) return Error(ErrorCode::invalid_value, name, "the callback is empty");
  return targets_.add(std::move(name), {std::move(targets), std::move(help)});
}

}  // namespace wits

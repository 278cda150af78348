#pragma once

#include <algorithm>
#include <string_view>
#include <wits/core/serialize.hpp>
#include <wits/core/task.hpp>

/// How data files name the game's tasks and callbacks. A null registry means that only the file's
/// structure is being checked, so any name will do.
namespace wits::detail {

/// The entry that was read under `key` as `name`, or `T{}`.
template <class T>
T look_up(Archive& archive, std::string_view key, const Name& name, const Registry<T>* registry) {
  if (registry == nullptr || !archive.ok()) return {};
  if (const T* found = registry->find(name)) return *found;
  archive.refuse(ErrorCode::unknown_name, key, registry->unknown(name));
  return {};
}

/// Applies the current object's `parameters`, if it has any, to a task from `look_up`.
inline void read_parameters(Archive& archive, Task& task, const TaskRegistry* registry) {
  if (registry != nullptr) {
    return archive.object("parameters", [&] { task = task.configured(archive); });
  }
  Vector<Named<Value>> unchecked;
  archive.field("parameters", unchecked);
}

/// Reads an authored object with the fields that `list_fields(archive)` visits.
template <class ListFields>
Result<void> read_authored(const Value& tree, std::string_view file, ListFields list_fields) {
  WITS_TRY(read_tree(tree, {.file = file, .authored = true},
                     [&](Archive& archive) { archive.as_object([&] { list_fields(archive); }); }));
  return {};
}

/// The names that a file uses, sorted and each once, for its summary.
inline Value name_set(Vector<Name> names) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return to_value(names);
}

}  // namespace wits::detail

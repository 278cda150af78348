#pragma once

#include <initializer_list>
#include <utility>
#include <wits/actions/roam.hpp>
#include <wits/actions/strike.hpp>

namespace wits::actions {

/// Every action under its `kind`, for data files and saves. Refuses if one of the names is taken.
inline Result<void> register_all(TaskRegistry& tasks) {
  TaskRegistry extended = tasks;
  for (const Task& task :
       std::initializer_list<Task>{GoTo{}, Follow{}, FleeFrom{}, Roam{}, LookAround{}, Strike{}, Wait{}}) {
    WITS_TRY(extended.add(task));
  }
  tasks = std::move(extended);
  return {};
}

}  // namespace wits::actions

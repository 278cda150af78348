#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <wits/brains.hpp>

#include "bindings.hpp"

/// The tasks, conditions and inputs that scripts add to a brain library.
namespace wits::detail::lua {

/// A parameter, or a part of a task's state.
struct ScriptField {
  Name name{};
  BoardEntry value{};  ///< the default
  double lowest = -math::infinity;
  double highest = math::infinity;
  bool is_required = false;
  Name unit{};
  Name help{};
};

struct Script {
  Name name{};
  Vector<ScriptField> fields{};  ///< the parameters, and then the state
  std::size_t parameter_count = 0;
  /// References in Lua's registry; below 0 for none. A condition or an input has only `update`.
  int update = -1;
  int start = -1;
  int stop = -1;
};

Result<void> add_script_task(const Shared<Context>& context, const Shared<const Script>& script,
                             const Name& help);
Result<void> add_script_condition(const Shared<Context>& context, const Shared<const Script>& script,
                                  const Name& help);
Result<void> add_script_input(const Shared<Context>& context, const Shared<const Script>& script,
                              const Name& help);

Value script_value(Context& context, const BoardEntry& entry);
Result<BoardEntry> entry_from_script(Context& context, const Value& value, EntryType type);

}  // namespace wits::detail::lua

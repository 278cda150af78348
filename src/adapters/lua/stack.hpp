#pragma once

#include <lua.hpp>
#include <string_view>

#include "bindings.hpp"

static_assert(LUA_VERSION_NUM == 504 || LUA_VERSION_NUM == 505, "the Lua adapter needs Lua 5.4 or 5.5");

/// Lua leaves a function by `longjmp`, on an error or for want of memory, and that runs no destructor. So a
/// call of Lua's that can fail is made only within `protect`, by code whose own variables have no
/// destructors.
namespace wits::detail::lua {

/// The free slots that `protect` and what it runs need on the stack.
inline constexpr int working_slots = 12;

/// Runs `body`, and returns its error with the script's file and line. The top `taken` values become the
/// body's whole stack, and on success the `kept` that it leaves on top take their place.
Result<void> protect(lua_State* state, int taken, int kept, FunctionRef<void()> body);

/// Pushes `file:line: what: path: cause` for the line of the script that is running, or nil for want of
/// memory.
void push_refusal(lua_State* state, std::string_view what, const Error& error);
/// Raises what `push_refusal` pushed.
int raise_refusal(lua_State* state);

/// The value there must be a string.
std::string_view text_at(lua_State* state, int index);

/// Copies a Lua value, in which any point becomes `[x, y, z]` and keys are sorted.
Result<Value> read_value(lua_State* state, int index);

// These three can fail.

inline void push_text(lua_State* state, std::string_view text) {
  lua_pushlstring(state, text.data(), text.size());
}
void push_value(lua_State* state, const Context& context, const Value& value);
/// Pushes the global at a path such as "hook.Run" and returns true, or pushes nothing if that is nil.
bool push_global(lua_State* state, std::string_view path);

}  // namespace wits::detail::lua

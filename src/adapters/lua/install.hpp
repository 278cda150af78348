#pragma once

#include "stack.hpp"

namespace wits::detail::lua {

/// Fills the tables with functions that share the context.
Result<void> install(lua_State* state, const Shared<Context>& context);

/// Lets Lua collect the functions in `released`. It cannot fail.
void release_functions(lua_State* state, Context& context);

}  // namespace wits::detail::lua

#pragma once

#include <string_view>

#include "stack.hpp"

/// The objects that scripts are given, on which a field that does not exist is an error. A handle, such as an
/// agent, is a userdata that stands for something in the world. A record, such as a path, is a table of
/// results. Each of these functions can fail.
namespace wits::detail::lua {

/// Pushes the table of a class's members, in which a method is its function and a field is `true`. Makes the
/// class if need be. `anchor` is the index of the userdata that holds the classes.
void push_members(lua_State* state, int anchor, std::string_view class_name);

/// Pops two functions, which read and assign those fields that a class's handles do not hold themselves.
void set_accessors(lua_State* state, int anchor, std::string_view class_name);

/// If the object names a class, turns the table on top, which holds its members, into a handle or a record.
void give_class(lua_State* state, const Context& context, const Value& object);

/// Whether the value on top is a handle or a record.
bool has_class(lua_State* state);

}  // namespace wits::detail::lua

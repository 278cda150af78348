#include "classes.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

namespace wits::detail::lua {
namespace {

// The keys of a class's metatable, which is the upvalue of its two metamethods.
constexpr const char* members_key = "wits_members";
constexpr const char* reader_key = "wits_read";
constexpr const char* writer_key = "wits_write";

// Their stack: what Lua passes, and then what `look_up_member` adds.
constexpr int object_slot = 1;
constexpr int key_slot = 2;
constexpr int value_slot = 3;
constexpr int name_slot = 4;
constexpr int members_slot = 5;

Error unknown_member(lua_State* state) {
  Vector<std::string_view> names;
  for (lua_pushnil(state); lua_next(state, members_slot) != 0; lua_pop(state, 1)) {
    if (lua_type(state, -2) == LUA_TSTRING) names.push_back(text_at(state, -2));
  }
  std::ranges::sort(names);
  NearestName nearest(text_at(state, key_slot));
  for (const std::string_view name : names) nearest.consider(name);
  return {ErrorCode::unknown_key, "", nearest.unknown("field")};
}

/// Pushes the member that the key names, or raises an error. The key is a string.
int look_up_member(lua_State* state) {
  lua_settop(state, value_slot);
  lua_getfield(state, lua_upvalueindex(1), "__name");
  if (lua_getfield(state, lua_upvalueindex(1), members_key) != LUA_TTABLE)
    luaL_error(state, "the class is damaged");
  lua_pushvalue(state, key_slot);
  if (const int type = lua_rawget(state, members_slot); type != LUA_TNIL) return type;
  push_refusal(state, text_at(state, name_slot), unknown_member(state));
  return raise_refusal(state);
}

/// Pushes what the handle itself holds under the key, and returns whether that is anything.
bool push_held(lua_State* state) {
  if (lua_type(state, object_slot) != LUA_TUSERDATA || lua_getiuservalue(state, object_slot, 1) != LUA_TTABLE)
    return false;
  lua_pushvalue(state, key_slot);
  return lua_rawget(state, -2) != LUA_TNIL;
}

int call_accessor(lua_State* state, const char* accessor, int arguments) {
  lua_settop(state, arguments);
  lua_getfield(state, lua_upvalueindex(1), accessor);
  lua_insert(state, 1);
  lua_call(state, arguments, 1);
  return 1;
}

int read_member(lua_State* state) {
  if (lua_type(state, key_slot) != LUA_TSTRING) return 0;
  if (look_up_member(state) == LUA_TFUNCTION || push_held(state)) return 1;
  return lua_istable(state, object_slot) ? 0 : call_accessor(state, reader_key, 2);
}

int assign_member(lua_State* state) {
  const bool is_named = lua_type(state, key_slot) == LUA_TSTRING;
  const bool is_method = is_named && look_up_member(state) == LUA_TFUNCTION;
  if (lua_istable(state, object_slot)) {
    lua_settop(state, value_slot);
    lua_rawset(state, object_slot);
    return 0;
  }
  if (!is_named) return luaL_error(state, "a field's name must be a string");
  if (!is_method && !push_held(state)) return call_accessor(state, writer_key, 3);
  push_refusal(state, text_at(state, name_slot),
               {ErrorCode::wrong_state, text_at(state, key_slot), "cannot be assigned"});
  return raise_refusal(state);
}

/// Pushes the class's metatable. A new class has a field for each member of `sample`.
void push_class(lua_State* state, int anchor, std::string_view name,
                std::span<const Value::Member> sample = {}) {
  lua_getiuservalue(state, anchor, 1);
  const int classes = lua_gettop(state);
  push_text(state, name);
  if (lua_rawget(state, classes) != LUA_TTABLE) {
    lua_pop(state, 1);
    lua_newtable(state);
    push_text(state, name);
    lua_setfield(state, -2, "__name");
    lua_pushvalue(state, -1);
    lua_pushcclosure(state, read_member, 1);
    lua_setfield(state, -2, "__index");
    lua_pushvalue(state, -1);
    lua_pushcclosure(state, assign_member, 1);
    lua_setfield(state, -2, "__newindex");
    lua_newtable(state);
    for (const Value::Member& member : sample) {
      if (is_class_key(member.name)) continue;
      push_text(state, member.name);
      lua_pushboolean(state, 1);
      lua_rawset(state, -3);
    }
    lua_setfield(state, -2, members_key);
    push_text(state, name);
    lua_pushvalue(state, -2);
    lua_rawset(state, classes);
  }
  lua_remove(state, classes);
}

}  // namespace

void push_members(lua_State* state, int anchor, std::string_view class_name) {
  push_class(state, anchor, class_name);
  lua_getfield(state, -1, members_key);
  lua_remove(state, -2);
}

void set_accessors(lua_State* state, int anchor, std::string_view class_name) {
  push_class(state, anchor, class_name);
  lua_insert(state, -3);
  lua_setfield(state, -3, writer_key);
  lua_setfield(state, -2, reader_key);
  lua_pop(state, 1);
}

void give_class(lua_State* state, const Context& context, const Value& object) {
  const bool is_handle = object[handle_key].is_string();
  const Value& name = object[is_handle ? handle_key : record_key];
  if (!name.is_string()) return;
  const int table = lua_gettop(state);
  if (lua_rawgeti(state, LUA_REGISTRYINDEX, context.anchor) != LUA_TUSERDATA) return lua_settop(state, table);
  if (is_handle) {
    lua_newuserdatauv(state, 0, 1);
    lua_pushvalue(state, table);
    lua_setiuservalue(state, -2, 1);
    lua_replace(state, table);
  }
  push_class(state, table + 1, name.as_string(), object.members());
  lua_setmetatable(state, table);
  lua_settop(state, table);
}

bool has_class(lua_State* state) {
  if (luaL_getmetafield(state, -1, members_key) == LUA_TNIL) return false;
  lua_pop(state, 1);
  return true;
}

}  // namespace wits::detail::lua

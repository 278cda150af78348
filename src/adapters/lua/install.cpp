#include "install.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "classes.hpp"

namespace wits::detail::lua {
namespace {

/// What the userdata holds that every bound function has as its first upvalue.
using Anchor = Shared<Context>;

Result<void> read_arguments(lua_State* state, const Binding& binding, Arguments& arguments) {
  const std::span<const Parameter> parameters = binding.used_parameters();
  int given = lua_gettop(state);
  while (given > 0 && lua_isnil(state, given)) --given;
  if (given > static_cast<int>(parameters.size())) {
    return Error(ErrorCode::invalid_value, "",
                 concat("takes at most ", parameters.size(), " arguments, but was given ", given));
  }
  for (int index = 1; index <= given; ++index) {
    const auto at = static_cast<std::size_t>(index - 1);
    if (parameters[at].type == Type::function && lua_isfunction(state, index)) continue;
    Result<Value> value = read_value(state, index);
    if (!value) return value.error().within(parameters[at].bare_name());
    arguments[at].value = *std::move(value);
  }
  return {};
}

/// A function's value becomes a reference to it.
Result<void> keep_function(lua_State* state, int index, Argument& argument) {
  int reference = LUA_NOREF;
  lua_pushvalue(state, index);
  WITS_TRY(protect(state, 1, 0, [&] { reference = luaL_ref(state, LUA_REGISTRYINDEX); }));
  argument.value = reference;
  return {};
}

/// What a script's task may do in a step, as one in C++ would.
bool is_order(const Binding& binding) {
  constexpr std::array<std::string_view, 5> orders{"setTarget", "follow", "followEntity", "stop", "setStyle"};
  return binding.owner != Owner::ai && std::ranges::find(orders, binding.name) != orders.end();
}

Answer run_binding(lua_State* state, Context& context, const Binding& binding) {
  Arguments arguments;
  // Reading may run the script's metamethods, and those anything, so the world is looked at only afterwards.
  WITS_TRY(read_arguments(state, binding, arguments));
  if (context.stage == nullptr) return Error(ErrorCode::wrong_state, "", "its world is gone");
  if (binding.access == Access::changes && context.stage->is_stepping() &&
      (context.thinking == nullptr || !is_order(binding)))
    return Error(ErrorCode::wrong_state, "", "cannot be called during a step");
  int index = 0;
  for (const Parameter& parameter : binding.used_parameters()) {
    Argument& argument = arguments[static_cast<std::size_t>(index++)];
    const bool is_function = parameter.type == Type::function && lua_isfunction(state, index);
    const Result<void> checked =
        is_function ? keep_function(state, index, argument) : check_argument(context, parameter, argument);
    if (checked) continue;
    if (parameter.name == "self")
      return Error(ErrorCode::wrong_type, "self", checked.error().cause + "; is a colon missing?");
    return checked.error().within(parameter.bare_name());
  }
  return binding.run(context, arguments);
}

/// Leaves the result on top, or else an error message, and says which.
bool answer_call(lua_State* state) {
  const Anchor context = *static_cast<const Anchor*>(lua_touserdata(state, lua_upvalueindex(1)));
  const auto& binding = *static_cast<const Binding*>(lua_touserdata(state, lua_upvalueindex(2)));
  const Answer result = context ? run_binding(state, *context, binding)
                                : Error(ErrorCode::wrong_state, "", "its world is gone");
  if (context) release_functions(state, *context);
  const Result<void> pushed =
      result ? protect(state, 0, 1, [&] { push_value(state, *context, *result); }) : result.error();
  if (pushed) return true;
  push_refusal(state, context ? full_name(binding, context->options) : std::string(binding.name),
               pushed.error());
  return false;
}

int call_binding(lua_State* state) { return answer_call(state) ? 1 : raise_refusal(state); }

int release_anchor(lua_State* state) {
  Anchor& anchor = *static_cast<Anchor*>(lua_touserdata(state, 1));
  if (anchor) anchor->state = nullptr;
  anchor.reset();
  return 0;
}

/// Pushes the table at that key of the one on top, making it if need be.
void push_subtable(lua_State* state, std::string_view key) {
  lua_pushlstring(state, key.data(), key.size());
  if (lua_rawget(state, -2) == LUA_TTABLE) return;
  lua_pop(state, 1);
  lua_newtable(state);
  lua_pushlstring(state, key.data(), key.size());
  lua_pushvalue(state, -2);
  lua_rawset(state, -4);
}

/// Its user value holds each class's metatable, by name.
void push_anchor(lua_State* state, const Anchor& context) {
  new (lua_newuserdatauv(state, sizeof(Anchor), 1)) Anchor();
  lua_newtable(state);
  lua_pushcfunction(state, release_anchor);
  lua_setfield(state, -2, "__gc");
  lua_setmetatable(state, -2);
  *static_cast<Anchor*>(lua_touserdata(state, -1)) = context;
  lua_newtable(state);
  lua_setiuservalue(state, -2, 1);
}

void push_owner(lua_State* state, int anchor, Owner owner, std::string_view name) {
  if (is_class(owner)) return push_members(state, anchor, name);
  lua_pushglobaltable(state);
  push_subtable(state, name);
}

void push_binding(lua_State* state, int anchor, const Binding& binding) {
  lua_pushvalue(state, anchor);
  lua_pushlightuserdata(state, const_cast<Binding*>(&binding));
  lua_pushcclosure(state, call_binding, 2);
}

void install_binding(lua_State* state, int anchor, const Binding& binding, std::string_view owner) {
  push_owner(state, anchor, binding.owner, owner);
  push_text(state, binding.name);
  push_binding(state, anchor, binding);
  lua_rawset(state, -3);
  lua_settop(state, anchor);
}

void install_field(lua_State* state, int anchor, std::string_view class_name, std::string_view field) {
  push_members(state, anchor, class_name);
  push_text(state, field);
  lua_pushboolean(state, 1);
  lua_rawset(state, -3);
  lua_settop(state, anchor);
}

void install_fields(lua_State* state, int anchor) {
  install_field(state, anchor, "Map", "name");
  install_field(state, anchor, "Map", "kind");
  install_field(state, anchor, "Agent", "id");
  for (const AgentField& field : agent_fields()) install_field(state, anchor, "Agent", field.name);
  for (const Binding& accessor : agent_accessors()) push_binding(state, anchor, accessor);
  set_accessors(state, anchor, "Agent");
  // All events are of one class, since one listener may hear them all.
  install_field(state, anchor, "Event", "event");
  for (const EventBinding& event : event_bindings()) {
    for (const EventField& field : event.fields) install_field(state, anchor, "Event", field.name);
  }
}

}  // namespace

Result<void> install(lua_State* state, const Shared<Context>& context) {
  const LuaOptions& options = context->options;
  const Value constants = options.nav_table.empty() ? Value{} : nav_constants(context->crowd);
  const auto tables = all_bindings();
  return protect(state, 0, 0, [&] {
    constexpr int anchor = 1;
    push_anchor(state, context);
    lua_pushvalue(state, anchor);
    context->anchor = luaL_ref(state, LUA_REGISTRYINDEX);
    for (const std::span<const Binding> table : tables) {
      for (const Binding& binding : table) {
        const std::string_view owner = name_of(binding.owner, options);
        if (!owner.empty()) install_binding(state, anchor, binding, owner);
      }
    }
    install_fields(state, anchor);
    for (const Value::Member& constant : constants.members()) {
      push_owner(state, anchor, Owner::nav, options.nav_table);
      lua_pushlstring(state, constant.name.view().data(), constant.name.view().size());
      push_value(state, *context, constant.value);
      lua_rawset(state, -3);
      lua_settop(state, anchor);
    }
  });
}

void release_functions(lua_State* state, Context& context) {
  for (const int function : context.released) luaL_unref(state, LUA_REGISTRYINDEX, function);
  context.released.clear();
}

}  // namespace wits::detail::lua

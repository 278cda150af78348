#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <wits/kits/creatures.hpp>

#include "install.hpp"

namespace wits {
namespace detail::lua {
namespace {

Result<void> expect_room(lua_State* state) {
  if (lua_checkstack(state, working_slots) != 0) return {};
  return Error(ErrorCode::limit_exceeded, "", "Lua is out of memory");
}

Result<void> expect_open(const Shared<Context>& context) {
  WITS_ASSERT(context, "the bridge has been moved from");
  if (context->state == nullptr) return Error(ErrorCode::wrong_state, "", "the Lua state has been closed");
  return expect_room(context->state);
}

/// A result that has no `Value`, such as a module's table of functions, is null.
Value take_result(lua_State* state) {
  const Result<Value> result = read_value(state, -1);
  lua_pop(state, 1);
  return result ? *result : Value{};
}

/// From Lua's `file:line: cause`, in which a long file is cut short.
Error syntax_error(std::string_view message, std::string_view file) {
  SourcePlace place{.file = std::string(file)};
  for (std::size_t colon = message.find(':'); colon != std::string_view::npos;
       colon = message.find(':', colon + 1)) {
    const char* const end = message.data() + message.size();
    const char* const stop = std::from_chars(&message[colon] + 1, end, place.line).ptr;
    const std::string_view rest(stop, static_cast<std::size_t>(end - stop));
    if (place.line > 0 && rest.starts_with(": "))
      return {ErrorCode::syntax, place, std::string(rest.substr(2))};
    place.line = 0;
  }
  return {ErrorCode::syntax, place, std::string(message)};
}

/// Calls the function on top with the event's payload, after its name if that is wanted.
void call_listener(lua_State* state, const Context& context, const Fired& event, bool with_name) {
  if (with_name) lua_pushlstring(state, event.name.data(), event.name.size());
  push_value(state, context, event.payload);
  lua_call(state, with_name ? 2 : 1, 0);
}

// Listeners may connect and disconnect, so each is found afresh. One that is new waits for the next event.
void fire(Context& context, const Fired& event, FunctionRef<void(const Result<void>&)> note) {
  lua_State* const state = context.state;
  const std::int64_t newest = context.last_serial;
  if (event.owner == Owner::ai) {
    note(protect(state, 0, 0, [&] {
      if (push_global(state, context.options.hook_function)) call_listener(state, context, event, true);
    }));
  }
  for (std::int64_t serial = 0;;) {
    const auto next = std::ranges::upper_bound(context.listeners, serial, {}, &Listener::serial);
    if (next == context.listeners.end() || next->serial > newest) return;
    serial = next->serial;
    const bool hears_all = next->event == "*";
    if (next->owner != event.owner || (!hears_all && next->event != event.name)) continue;
    const int function = next->function;
    note(protect(state, 0, 0, [&] {
      lua_rawgeti(state, LUA_REGISTRYINDEX, function);
      call_listener(state, context, event, hears_all);
    }));
  }
}

}  // namespace
}  // namespace detail::lua

Result<LuaBridge> LuaBridge::bind(lua_State* state, Stage& stage, LuaOptions options) {
  if (state == nullptr) return Error(ErrorCode::invalid_value, "state", "must not be null");
  if (lua_version(state) != LUA_VERSION_NUM) {
    return Error(ErrorCode::unsupported, "state",
                 detail::concat("wits was built with the headers of Lua ", LUA_VERSION_NUM,
                                ", but is linked to Lua ", lua_version(state)));
  }
  if (stage.is_stepping()) return Error(ErrorCode::wrong_state, "bind", "cannot be called during a step");
  if (options.ai_table == options.nav_table)
    return Error(ErrorCode::invalid_value, "nav_table", "must differ from ai_table");
  if (options.brains != nullptr &&
      (options.brain_table == options.ai_table || options.brain_table == options.nav_table))
    return Error(ErrorCode::invalid_value, "brain_table", "must differ from ai_table and nav_table");
  WITS_TRY(detail::lua::expect_room(state));
  LuaBridge bridge(make_shared_object<detail::lua::Context>());
  detail::lua::Context& context = *bridge.context_;
  // A coroutine may be collected, so events go to the main thread.
  lua_rawgeti(state, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
  context.state = lua_tothread(state, -1);
  lua_pop(state, 1);
  context.stage = &stage;
  context.options = std::move(options);
  if (!context.options.ai_table.empty()) context.creatures = &stage.add_system<CreatureSystem>();
  context.crowd = &stage.add_system<CrowdSystem>();
  context.nav = &stage.add_system<NavSystem>();
  WITS_TRY(detail::lua::install(state, bridge.context_));
  return bridge;
}

LuaBridge::~LuaBridge() {
  if (!context_) return;
  detail::lua::Context& context = *context_;
  context.stage = nullptr;
  for (const detail::lua::Listener& listener : context.listeners)
    context.released.push_back(listener.function);
  context.listeners.clear();
  context.released.insert(context.released.end(), context.script_functions.begin(),
                          context.script_functions.end());
  context.released.push_back(std::exchange(context.anchor, LUA_NOREF));
  if (context.state != nullptr && lua_checkstack(context.state, 1) != 0)
    detail::lua::release_functions(context.state, context);
}

Result<Value> LuaBridge::run(std::string_view script, std::string_view file) {
  WITS_TRY(detail::lua::expect_open(context_));
  lua_State* const state = context_->state;
  Result<std::string> text = decode_text(script, file);
  WITS_TRY(text);
  if (text->starts_with("#!")) text->replace(0, 2, "--");
  const int status =
      luaL_loadbufferx(state, text->data(), text->size(), detail::concat('@', file).c_str(), "t");
  if (status != LUA_OK) {
    const Error error = status == LUA_ERRMEM || lua_type(state, -1) != LUA_TSTRING
                            ? Error(ErrorCode::limit_exceeded, "", "Lua is out of memory")
                            : detail::lua::syntax_error(lua_tostring(state, -1), file);
    lua_pop(state, 1);
    return error;
  }
  WITS_TRY(detail::lua::protect(state, 1, 1, [&] { lua_call(state, 0, 1); }));
  return detail::lua::take_result(state);
}

Result<Value> LuaBridge::call(std::string_view function, std::initializer_list<Value> arguments) {
  WITS_TRY(detail::lua::expect_open(context_));
  const Shared<detail::lua::Context> context = context_;
  lua_State* const state = context->state;
  bool exists = false;
  WITS_TRY(detail::lua::protect(state, 0, 1, [&] {
    exists = detail::lua::push_global(state, function);
    if (!exists) return;
    for (const Value& argument : arguments) detail::lua::push_value(state, *context, argument);
    lua_call(state, static_cast<int>(arguments.size()), 1);
  }));
  Value result = detail::lua::take_result(state);
  if (exists) return result;
  return Error(ErrorCode::unknown_name, "function", "no script has defined " + detail::quote(function));
}

Result<void> LuaBridge::fire_events() {
  WITS_TRY(detail::lua::expect_open(context_));
  // A listener may have the game drop this bridge.
  const Shared<detail::lua::Context> context = context_;
  if (context->stage->is_stepping())
    return Error(ErrorCode::wrong_state, "fire_events", "cannot be called during a step");
  Result<void> first_failure = std::exchange(context->script_failure, {});
  for (const detail::lua::Fired& event : detail::lua::gather_events(*context)) {
    if (context->stage == nullptr) break;
    detail::lua::fire(*context, event, [&](const Result<void>& outcome) {
      if (first_failure) first_failure = outcome;
    });
  }
  return first_failure;
}

}  // namespace wits

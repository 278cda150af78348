#pragma once

#include <lua.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <wits/adapters/lua.hpp>
#include <wits/kits/creatures.hpp>
#include <wits/world.hpp>

#include "support/test.hpp"

namespace wits::test {

/// What an engine would supply.
inline constexpr std::string_view engine_script = R"(
  local Vector = {}
  function Vec(x, y, z) return setmetatable({x = x, y = y, z = z}, Vector) end
  function is_vec(value) return getmetatable(value) == Vector end
  local hooks = {}
  hook = {
    Add = function(event, id, listener) hooks[#hooks + 1] = {event, listener} end,
    Run = function(event, ...)
      for _, entry in ipairs(hooks) do if entry[1] == event then entry[2](...) end end
    end,
  }
  sounds = {}
  play = {sound = function(name) sounds[#sounds + 1] = name end, position = function(id) return ai.position(id) end}
  function near(a, b, metres) return math.sqrt((a.x - b[1])^2 + (a.z - b[3])^2) <= metres end
)";

using OwnedState = std::unique_ptr<lua_State, decltype(&lua_close)>;

inline OwnedState open_state(lua_State* state = luaL_newstate()) {
  luaL_openlibs(state);
  return {state, &lua_close};
}

struct Host {
  World world;
  OwnedState state;
  LuaBridge bridge;

  explicit Host(LuaOptions options = {}, OwnedState opened = open_state())
      : state(std::move(opened)), bridge(*LuaBridge::bind(state.get(), world, std::move(options))) {
    bridge.run(engine_script, "engine.lua").value();
  }

  /// The script's result as JSON, or its error.
  std::string run(std::string_view script) {
    const int top = lua_gettop(state.get());
    const Result<Value> result = bridge.run(script, "game.lua");
    REQUIRE(lua_gettop(state.get()) == top);
    return result ? result->to_json() : result.error().message;
  }
  std::string ask(std::string_view expression) { return run(detail::concat("return ", expression)); }

  void play(double seconds) {
    for (int tick = 0; tick < seconds * 30; ++tick) {
      world.step(1.0 / 30).value();
      bridge.fire_events().value();
    }
  }
};

}  // namespace wits::test

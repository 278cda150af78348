#include <cstdint>
#include <memory>
#include <string>

#include "sample_game.hpp"

#ifdef WITS_HAS_LUA
#include <lua.hpp>
#include <wits/adapters/lua.hpp>
#endif

TEST_CASE_METHOD(SampleGame, "brains.md reads and runs its brains") {
  auto& brains = world.add_system<wits::BrainRegistry>();
  const std::string bytes = sample("brains-1.json");
#include "brains-1.inc"
  const wits::EntityId agent = add();
  REQUIRE_OK(brains.assign(agent, "guard"));
  wits::Blackboard& board = *brains.blackboard(agent);
  REQUIRE_OK(board.set(wits::BlackboardKey<bool>{"alarm"}, true));
  REQUIRE_OK(board.set(wits::BlackboardKey<double>{"nerves"}, 0.2));
  play(1);
  CHECK(board.number("ammo") == 0);
  CHECK(brains.activity(agent) == "wait");
  for (const char* name : {"brains-2.json", "fsm-1.json", "goap-2.json"})
    REQUIRE_OK(library.read(sample(name)));
}

#ifdef WITS_HAS_LUA
TEST_CASE_METHOD(SampleGame, "lua.md adds to a brain library") {
  const std::unique_ptr<lua_State, decltype(&lua_close)> state(luaL_newstate(), &lua_close);
  wits::BrainLibrary library;
  auto lua = wits::LuaBridge::bind(state.get(), world, {.brains = &library});
  REQUIRE_OK(lua->run(sample("lua-2.lua")));
  auto& brains = world.add_system<wits::BrainRegistry>();
  const auto brain = library.read(
      R"({"schema": "wits-tree", "version": 1, "root": {"type": "sequence", "children": [{"all": ["is_empty"]}, "reload"]}})");
  REQUIRE_OK(brains.define("gunner", *brain));
  const wits::EntityId agent = add();
  REQUIRE_OK(brains.assign(agent, "gunner"));
  play(2.5);
  REQUIRE_OK(lua->fire_events());
  CHECK(brains.blackboard(agent)->number("ammo") == 6);
}
#endif

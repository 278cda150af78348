// Runs a script in which a dog herds sheep:  example-herding examples/lua/herding.lua [seed]
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <ios>
#include <iterator>
#include <lua.hpp>
#include <string>
#include <wits/adapters/lua.hpp>
#include <wits/world.hpp>

namespace {

/// Fails unless the script's `update` says within five minutes that it is done.
wits::Result<void> play(lua_State* state, const char* path, std::uint64_t seed) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return wits::Error(wits::ErrorCode::io, path, "cannot be read");

  wits::World world({.seed = seed});
  wits::Result<wits::LuaBridge> lua = wits::LuaBridge::bind(state, world);
  WITS_TRY(lua);
  WITS_TRY(lua->run(std::string(std::istreambuf_iterator<char>(file), {}), path));
  while (world.now() < 300) {
    WITS_TRY(world.step(1.0 / 30));
    WITS_TRY(lua->fire_events());
    const wits::Result<wits::Value> is_done = lua->call("update", {world.now()});
    WITS_TRY(is_done);
    if (*is_done == wits::Value(true)) return {};
  }
  return wits::Error(wits::ErrorCode::limit_exceeded, path, "time ran out");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: example-herding SCRIPT [SEED]\n", stderr);
    return 2;
  }
  lua_State* state = luaL_newstate();
  luaL_openlibs(state);
  const wits::Result<void> finished =
      play(state, argv[1], argc > 2 ? std::strtoull(argv[2], nullptr, 10) : 1);
  lua_close(state);
  if (finished) return 0;
  std::fprintf(stderr, "%s\n", finished.error().message.c_str());
  return 1;
}

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host.hpp"

using namespace wits;
using namespace wits::test;

namespace {

constexpr std::string_view cast = R"(ai.add(1, "sheep", {0, 0, 0}); ai.add("rex", "dog", {0, 0, 3})
  map = nav.bake{vertices = {{-9, 0, -9}, {-9, 0, 30}, {30, 0, -9}}, triangles = {{1, 2, 3}}, cellSize = 1}
  bot = nav.addAgent(2, {position = {5, 0, 5}}); link = nav.addLink{from = {0, 0, 0}, to = {4, 0, 4}})";

/// Refuses every allocation once `allowed` are used up.
struct Ration {
  std::int64_t allowed = INT64_MAX;
  bool has_refused = false;

  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
    if (size == 0) {
      std::free(block);
      return nullptr;
    }
    Ration& ration = *static_cast<Ration*>(self);
    if ((block != nullptr && size <= old_size) || ration.allowed-- > 0) return std::realloc(block, size);
    ration.has_refused = true;
    return nullptr;
  }

  lua_State* new_state() {
#if LUA_VERSION_NUM >= 505
    return lua_newstate(&allocate, this, 0);
#else
    return lua_newstate(&allocate, this);
#endif
  }
};

/// How many more of wits's blocks there are after `work` than before.
std::int64_t blocks_left_by(FunctionRef<void()> work) {
  std::int64_t live = 0;
  const auto allocate = [](std::size_t size, std::size_t alignment, void* count) {
    ++*static_cast<std::int64_t*>(count);
    return ::operator new(size, std::align_val_t{alignment});
  };
  const auto deallocate = [](void* block, std::size_t /*size*/, std::size_t alignment, void* count) {
    --*static_cast<std::int64_t*>(count);
    ::operator delete(block, std::align_val_t{alignment});
  };
  const AllocatorHooks usual = set_allocator({allocate, deallocate, &live});
  work();
  set_allocator(usual);
  return live;
}

}  // namespace

TEST_CASE_METHOD(Host, "a wrong call is refused with its line, and changes nothing") {
  REQUIRE(run(cast) == "null");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"ai.add(5, 'shep', {0, 0, 0})", "did you mean \"sheep\"?"},
      {"ai.add(1, 'shep', {9, 0, 0})", "did you mean \"sheep\"?"},
      {"ai.add(5, 'sheep')", "ai.add: thing: the game does not know where 5 is"},
      {"ai.add(1.5, 'sheep')", "thing: must be a thing's id or name, but is 1.5"},
      {"ai.follow(1, nil)", "ai.follow: leader: must be a thing's id or name, but is nil"},
      {"ai.follow(1, 'rexx')", "leader: unknown thing \"rexx\"; did you mean \"rex\"?"},
      {"ai.follow(99, 1)", "thing: the world has no thing 99"},
      {"ai.follow(1, 'rex', -1)", "distance: must be"},
      {"ai.setMood(1, 'bodlness', 1)", "did you mean \"boldness\"?"},
      {"ai.setNeed(1, 'hunger', 0/0)", "level: must be a number, but is NaN"},
      {"ai.setNeed(1, 'hunger', '1')", "level: must be a number, but is the string \"1\""},
      {"ai.setTeam(1, -1)", "team: must be"},
      {"ai.goTo(1, {1, 2})", "at: must be a point"},
      {"ai.goTo(1, Vec(1e300, 0, 0))", "at[0]"},
      {"ai.goTo(1, io.stdout)", "at: a userdata has no meaning here"},
      {"ai.goTo(1, setmetatable({}, {__index = function() error('no') end}))", "ai.goTo: at: no"},
      {"ai.free(1, 2)", "takes at most 1 arguments, but was given 2"},
      {"ai.setInput(1, '\\xff', 1)", "input: a string must be UTF-8"},
      {"ai.defineSpecies{id = 'wolf', runSped = 9}", "unknown key \"runSped\"; did you mean \"run_speed\"?"},
      {"ai.defineSpecies{id = 'wolf', senses = {smell = print}}",
       "species.senses.smell: a function has no meaning"},
      {"ai.defineSpecies{id = 'wolf', 'sheep'}", "a table must be a list with no gaps"},
      {"local t = {}; t.t = t; ai.defineSpecies(t)", "or one holds itself"},
      {"ai.on('Scraed', print)", "did you mean \"Scared\"?"},
      {"nav.on('arrived', 1)", "listener: must be a function"},
      {"nav.addAgent(5, {position = {0, 0, 0}, style = 'runer'})", "did you mean \"runner\"?"},
      {"nav.addAgent(bot, {speed = 9, follow = bot})", "follow: must be another thing"},
      {"nav.setTarget(1, {0, 0, 0}, -1)", "nav.setTarget: "},
      {"nav.addObstacle(5, {position = {0, 0, 0}, size = {0, 1, 0}})", "needs a radius or a half size"},
      {"nav.bake{kind = 'grdi'}", "did you mean \"grid\"?"},
      {"nav.bake{vertices = {{0, 0, 0}}, triangles = {{1, 1, 2}}}", "triangles[0][2]: must be"},
      {"nav.bake()", "the game has given no level"},
      {"nav.updateLink(link, {locked = true, cost = -1})", "cost: must be"},
      {"nav.find{kind = 'stlye'}", "did you mean \"style\"?"},
      {"map.heightAt({0, 0, 0})",
       "Map:heightAt: self: must be a map or its name, but is a table; is a colon missing?"},
      {"coroutine.wrap(function() assert(pcall(ai.free)) end)()", "ai.free: thing: must be"},
      {"error({})", "table: "},
      {"local function f() return 1 + f() end; f()", "stack overflow"},
      {"x = = 1", "unexpected symbol near '='"},
  };
  const std::uint64_t before = world.hash();
  for (const auto& [script, error] : cases) {
    const std::string said = run("-- a mistake\r\n" + script);
    INFO(script);
    CHECK(said == Has{error});
    CHECK(said.substr(0, 11) == "game.lua:2:");
    CHECK(world.hash() == before);
  }
}

TEST_CASE_METHOD(Host, "scripts are read as editors save them, and an error names a long path in full") {
  CHECK(run("\xEF\xBB\xBF#!/usr/bin/lua\r\nreturn 'é'") == "\"é\"");
  CHECK(run(std::string("\xFF\xFEr\0e\0t\0u\0r\0n\0 \0"
                        "1\0",
                        18)) == "1");
  CHECK(run("return {f = print}") == "null");
  CHECK(run("\x1bLua") == Has{"attempt to load a binary chunk"});
  const std::string path = "C:/" + std::string(100, 'x') + "/dog.lua";
  for (const char* script : {"\nai.free()", "\nerror('x')", "\nlocal"}) {
    const SourcePlace place = bridge.run(script, path).error().place;
    CHECK(place.file == path);
    CHECK(place.line == 2);
  }
  run("game = {add = function(a, b) return a + b.n end}");
  CHECK(*bridge.call("game.add", {1, Value::object({{"n", 2}})}) == Value(3));
  CHECK(refusal(bridge.call("game.sub")) == "function: no script has defined \"game.sub\"");
}

TEST_CASE_METHOD(Host, "the game's vector may be a userdata") {
  lua_newuserdatauv(state.get(), 0, 0);
  lua_setglobal(state.get(), "v");
  CHECK(run("debug.setmetatable(v, {__index = {x = 1, y = 2, z = 3}}); return nav.vec(v)") == "[1,2,3]");
  CHECK(run("Vec = nil; setmetatable(_G, {__index = error}); return getmetatable(nav.vec(v)) == nil") ==
        "true");
}

TEST_CASE_METHOD(Host, "a listener that fails, leaves or removes things does not disturb the rest") {
  REQUIRE(run(R"(ai.add(1, "sheep", {0, 0, 0}); ai.add(2, "sheep", {3, 0, 0}); log = ""
    hook.Add("Heard", "bad", function(e) return e.by.here end)
    first = ai.on("Heard", function(e) log = log .. "a" .. e.who; first:Disconnect(); first:Disconnect(); ai.remove(2)
      ai.on("Heard", function(e) log = log .. "c" .. e.who end) end)
    ai.on("Heard", function(e) log = log .. "b" .. e.who; coroutine.yield() end)
    ai.noise{0, 0, 0})") == "null");
  REQUIRE_OK(world.step(0.1));
  CHECK(refusal(bridge.fire_events()) == "game.lua:2: attempt to index a nil value (field 'by')");
  CHECK(ask("log") == "\"a1b1b2c2\"");
}

TEST_CASE_METHOD(Host, "during a step a script may ask but not change") {
  REQUIRE(run(cast) == "null");
  std::string said;
  world.add_system<PerceptionSystem>().set_light([&](Vec3) {
    said = ask("ai.need(1, 'hunger') > 0") + run("ai.remove(1)") + refusal(bridge.fire_events());
    return 1;
  });
  play(0.2);
  CHECK(said == Has{"truegame.lua:1"});
  CHECK(said == Has{"ai.remove: cannot be called during a stepfire_events: cannot"});
}

TEST_CASE("the bridge and the state may go in either order") {
  const auto check = [](bool bridge_first) {
    World world;
    OwnedState state = open_state();
    std::optional<LuaBridge> bridge = *LuaBridge::bind(state.get(), world);
    bridge->run("kept = setmetatable({}, {__gc = function() pcall(nav.stats) end}); nav.on('*', print)")
        .value();
    if (!bridge_first) {
      state.reset();
      return refusal(bridge->run("")) == "the Lua state has been closed" && !bridge->fire_events();
    }
    bridge.reset();
    const bool refused = luaL_dostring(state.get(), "nav.stats()") &&
                         lua_tostring(state.get(), -1) == Has{"nav.stats: its world is gone"};
    bridge = *LuaBridge::bind(state.get(), world);
    return refused && bridge->run("collectgarbage(); nav.stats()");
  };
  bool held = false;
  CHECK(blocks_left_by([&] { held = check(true) && check(false); }) == 0);
  CHECK(held);
}

TEST_CASE("Lua may run out of memory at any allocation, and nothing leaks or breaks") {
  int failures = 0;
  int broken = 0;
  bool has_finished = false;
  const std::int64_t leaked = blocks_left_by([&] {
    World world;
    for (std::int64_t allowed = 0; !has_finished; ++allowed) {
      Ration ration;
      const OwnedState state = open_state(ration.new_state());
      ration.allowed = allowed;
      Result<LuaBridge> bridge = LuaBridge::bind(state.get(), world);
      const bool worked = bridge && bridge->run(R"(ai.add(1, "sheep", {0, 0, 0}); ai.noise{0, 0, 1}
        pcall(ai.defineSpecies, {id = "a species with a name too long to be held in place", x = {{}, print}})
        pcall(function() return nav.addAgent(2, {position = {9, 0, 9}}).aFieldThatNoAgentHasEverHad end)
        ai.on("Heard", function(e) return nav.style("heavy"), ai.describe(e.who) end))") &&
                          world.step(0.1) && bridge->fire_events();
      has_finished = !ration.has_refused;
      failures += worked ? 0 : 1;
      ration.allowed = INT64_MAX;
      const bool is_sound = lua_gettop(state.get()) == 0 && (!bridge || bridge->run("return nav.stats()"));
      broken += is_sound && (worked || ration.has_refused) ? 0 : 1;
    }
  });
  CHECK(leaked == 0);
  CHECK(broken == 0);
  CHECK(failures > 200);
}

TEST_CASE_METHOD(Host, "no arguments to any function break the world") {
  REQUIRE(run(cast) == "null");
  REQUIRE(run(R"(
    local by_type = {
      ["wits.Thing"] = {1, 2, "rex", 3, bot}, ["wits.Point"] = {{1, 0, 1}, Vec(4, 0, 4), {1e9, -1e9, 1e9}},
      ["wits.Map|string"] = {map}, number = {0, 1, 1e9}, integer = {0, 3}, boolean = {true, false},
      string = {"sheep", "hunger", "rest", "flier", link, ""}, ["function"] = {function() end},
    }
    local odd = {-1, 0/0, math.huge, math.mininteger, "", "\0", {}, {{}}, {id = {}}, {name = 1}, print, false, map, bot,
                 {position = {2, 0, 2}, target = {6, 0, 6}}, {size = {1, 1, 1}}, {from = {0, 0, 0}, to = {0, 0, 0}}}
    local owners = {ai = ai, nav = nav, Map = map, Agent = bot, Connection = nav.on("*", function() end)}
    math.randomseed(1)
    accepted = 0
    function try(entry)
      local owner, colon, name = entry.name:match('(%a+)(%p)(%a+)')
      local arguments = {colon == ":" and owners[owner] or nil}
      local first = #arguments
      for index, parameter in ipairs(entry.parameters) do
        local pool = math.random(6) > 1 and (parameter.choices or by_type[parameter.type]) or odd
        arguments[first + index] = pool[math.random(#pool + (parameter.optional and 1 or 0))]
      end
      if pcall(owners[owner][name], table.unpack(arguments, 1, first + #entry.parameters)) then accepted = accepted + 1 end
    end)") == "null");
  const Value catalog = lua_catalog();
  for (int round = 0; round < 60; ++round) {
    for (const Value& function : catalog["functions"].elements()) {
      bridge.call("try", {function}).value();
      play(1.0 / 30);
    }
    REQUIRE_OK(world.load(world.save()));
    REQUIRE(run(cast) == "null");
  }
  CHECK(ask("accepted > 1500") == "true");
}

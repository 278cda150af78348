#include <string>
#include <string_view>
#include <wits/brains.hpp>
#include <wits/goals.hpp>

#include "host.hpp"

using namespace wits;
using namespace wits::test;

namespace {

constexpr std::string_view brain_script = R"(
  log = {}
  brain.declareKey("rounds", "integer", "What is left.")
  brain.addTask("count", {help = "Counts.", parameters = {to = {default = 3, min = 1, unit = "steps"}}, state = {n = 0}},
    function(task) task.n = task.n + 1; brain.set("rounds", task.n); return task.n >= task.to or nil end,
    function(task) log[#log + 1] = "start" end,
    function(task, agent, outcome) log[#log + 1] = outcome .. task.n end)
  brain.addTask("walk", {parameters = {to = {type = "vector", required = true}}},
    function(task, agent) nav.setTarget(agent, task.to) end)
  brain.addTask("leak", nil, function(task) task.stray = 1 end)
  brain.addCondition("fewer", {parameters = {than = 0}}, function(p) return (brain.get("rounds") or 0) < p.than end)
  brain.addInput("half", nil, function() return 0.5 end)
  nav.addAgent("bot", {position = {0, 0, 0}})
)";

struct Scripted {
  BrainLibrary library;
  Host host{{.brains = &library}};
  BrainRegistry& brains = host.world.add_system<BrainRegistry>();
  EntityId bot;

  explicit Scripted(const std::string& root) {
    REQUIRE(host.run(brain_script) == "null");
    bot = host.world.entities().find_by_name("bot");
    const Result<Task> brain = library.read(R"({"schema": "wits-tree", "version": 1, "root": )" + root + '}');
    REQUIRE_OK(brain);
    brains.define("brain", *brain).value();
    brains.assign(bot, "brain").value();
  }
  std::string log() { return host.ask("table.concat(log, ' ')"); }
};

}  // namespace

TEST_CASE("a script's task has parameters, the blackboard and state that is saved") {
  const std::string root =
      R"({"type": "sequence", "children": [{"type": "condition", "name": "fewer", "parameters": {"than": 1}},
    {"input": "half", "value": 0.5}, {"name": "count", "parameters": {"to": 5}}]})";
  Scripted game(root);
  game.host.play(0.09);
  Scripted loaded(root);
  REQUIRE_OK(loaded.host.world.load(game.host.world.save()));
  game.host.play(1);
  loaded.host.play(1);
  CHECK(game.log() == R"("start succeeded5")");
  CHECK(loaded.log() == R"("succeeded5")");
  CHECK(loaded.host.world.hash() == game.host.world.hash());
  CHECK(game.brains.blackboard(game.bot)->number("rounds") == 5);
  CHECK(game.library.catalog()["tasks"]["count"]["parameters"].to_json() ==
        R"({"to":{"type":"number","default":3,"unit":"steps","minimum":1}})");
  CHECK(
      refusal(game.library.read(
          R"({"schema": "wits-tree", "version": 1, "root": {"name": "count", "parameters": {"to": 0}}})")) ==
      Has{"must be at least 1"});
}

TEST_CASE("a script's task that a patch replaces gets its own stop, and the new one can give orders") {
  Scripted game(R"({"type": "task", "name": "count", "parameters": {"to": 50}})");
  game.host.play(0.09);
  Scripted patched(R"({"name": "walk", "parameters": {"to": [3, 0, 0]}})");
  REQUIRE_OK(patched.host.world.load(game.host.world.save()));
  patched.host.play(4);
  CHECK(patched.log() == R"("interrupted3")");
  CHECK(patched.host.ask("near(nav.agent('bot'):getState().position, {3, 0, 0}, 1)") == "true");
}

TEST_CASE("a mistake in a script's task fails it and is reported") {
  Scripted game(R"("leak")");
  game.host.world.step(0.1).value();
  CHECK(game.brains.explain(game.bot)["task"]["why_failed"] == Value("its script raised an error"));
  CHECK(refusal(game.host.bridge.fire_events()) == Has{"leak: unknown field \"stray\""});
  CHECK(game.host.run("brain.get('rounds')") == Has{"game.lua:1: brain.get: can be called only by a task"});
  CHECK(game.host.run("brain.addTask('count', nil, print)") == Has{"already registered"});
  CHECK(game.host.run("brain.addInput('i', {state = {n = 1}}, print)") == Has{"only a task has state"});
  CHECK(game.host.run("brain.addTask('t', {parameters = {n = {type = 'vector', default = 1}}}, print)") ==
        Has{"n: must be an array"});
  CHECK(game.host.run("brain.addTask('t', {})") == Has{"update: must be a function"});
  game.host.state.reset();
  game.host.world.step(0.1).value();
  CHECK(game.brains.explain(game.bot)["last_outcome"] == Value("failed"));
  CHECK(Host().ask("brain") == "null");
}

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <support/probe_task.hpp>
#include <support/test.hpp>
#include <vector>
#include <wits/fsm.hpp>
#include <wits/goals.hpp>
#include <wits/world.hpp>

using namespace wits;
using namespace wits::test;

namespace {

const BlackboardKey<std::int64_t> turns{"turns"};
const BlackboardKey<double> seconds{"seconds"};

Status count_turns(const TaskContext& context) {
  auto& board = context.get<Blackboard>();
  board.set(turns, board.get(turns) + 1).value();
  board.set(seconds, board.get(seconds) + context.dt).value();
  return Status::running;
}

struct Game {
  Trace trace;
  World world{{.seed = 3}};
  BrainRegistry& brains = world.add_system<BrainRegistry>();

  Game() { world.provide(trace); }

  EntityId spawn(const char* name, const Task& brain, const BrainOptions& options = {}) {
    if (!brains.is_defined(name)) brains.define(name, brain, options).value();
    const EntityId entity = *world.entities().add({});
    brains.assign(entity, name).value();
    return entity;
  }
  std::string step(int count = 1) {
    for (int index = 0; index < count; ++index) world.step(1.0 / 60).value();
    return trace.take();
  }
};

Task restless() {
  const auto whim = [](const TaskContext& context) { return context.random().next(); };
  const Think think = *Think::create({{{"a", whim, Probe{"a", 3}}, {"b", whim, Probe{"b", 5}}}});
  return *StateChart()
              .state("think", think)
              .state("rest", Probe{"rest", 4})
              .global(&count_turns)
              .arrow("think", "tired", "rest", StateMachine::after(0.9))
              .on_success("rest", "think")
              .build();
}

}  // namespace

TEST_CASE_METHOD(Game, "brains run in id order and repeat unless told not to") {
  const EntityId first = *world.entities().add({});
  const EntityId second = spawn("once", Probe{"once", 1}, {.repeat = false});
  REQUIRE_OK(brains.define("again", Probe{"again", 1}));
  REQUIRE_OK(brains.assign(first, "again"));
  CHECK(step(2) == "+again again -again +once once -once +again again -again");
  CHECK(world.explain(second)["brains"]["last_outcome"] == "succeeded");
  CHECK(refusal(brains.assign(first, "agian")) == Has{"did you mean \"again\""});
  CHECK(refusal(brains.assign({9, 9}, "again")) == Has{"entity"});
  CHECK(refusal(brains.define("slow", {}, {.rate = 0})) == Has{"rate"});
}

TEST_CASE_METHOD(Game, "an agent that removes others in its update runs once and each is stopped once") {
  const EntityId a =
      spawn("a", Probe{.name = "a", .on_stop = [](const TaskContext& inner) { (void)inner.body(); }});
  const EntityId b = spawn("b", Probe{"b"});
  EntityId d;
  const Probe::Hook purge = [&](const TaskContext& inner) {
    if (inner.stage->tick() < 2) return;
    for (const EntityId victim : {a, b, a, d}) world.entities().remove(victim);
  };
  spawn("c", Probe{.name = "c", .on_update = purge});
  d = spawn("d", Probe{"d"});
  step();
  CHECK(step() == "a b c !a !b !d");
  CHECK(spawn("b", {}).index == a.index);
  CHECK_FALSE(brains.contains(a));
  CHECK_FALSE(brains.remove(a));
  CHECK(step() == "+b b c");
}

TEST_CASE_METHOD(Game, "a brain can replace or remove itself") {
  REQUIRE_OK(brains.define("quitter", Probe{.name = "q", .on_update = [&](const TaskContext& inner) {
                                              brains.remove(inner.self);
                                            }}));
  spawn("first", Probe{.name = "f", .on_update = [&](const TaskContext& inner) {
                         brains.assign(inner.self, "quitter").value();
                       }});
  CHECK(step(3) == "+f f !f +q q !q");
  CHECK(brains.size() == 0);
}

TEST_CASE_METHOD(Game, "a forced change between steps may remove the agent") {
  const Probe dead{.name = "dead",
                   .on_start = [&](const TaskContext& inner) { world.entities().remove(inner.self); },
                   .on_stop = [](const TaskContext& inner) { (void)inner.body(); }};
  const EntityId agent =
      spawn("mortal", *StateChart().state("alive", Probe{"alive"}).state("dead", dead).build());
  CHECK(world.activity(agent) == "alive");
  const auto force = [&](const char* state) {
    return brains.visit<StateMachine>(agent, [=](StateMachine& machine, const TaskContext& inner) {
      return machine.change_to(state, inner);
    });
  };
  CHECK(refusal(force("daed")) == Has{"unknown state"});
  REQUIRE_OK(force("dead"));
  CHECK(trace.take() == "+alive !alive +dead !dead");
  CHECK(refusal(force("dead")) == Has{"no brain"});
}

TEST_CASE_METHOD(Game, "messages reach a brain unless it is paused and reset stops every brain") {
  const EntityId a = spawn("a", Probe{"a"});
  const EntityId b = spawn("b", Probe{"b"});
  step();
  REQUIRE_OK(brains.set_paused(b, true));
  for (const EntityId receiver : {a, b, EntityId{}})
    REQUIRE_OK(world.send({.name = "hello", .receiver = receiver}));
  CHECK(step() == "a ?a");
  brains.reset();
  CHECK(step() == "!a !b");
}

TEST_CASE_METHOD(Game, "a rate spreads agents over the steps and loses no time") {
  std::vector<EntityId> agents;
  agents.reserve(120);
  for (int count = 0; count < 120; ++count) agents.push_back(spawn("slow", &count_turns, {.rate = 10}));
  step();
  const auto early =
      std::ranges::count_if(agents, [&](EntityId id) { return brains.blackboard(id)->get(turns) > 0; });
  CHECK((early > 5 && early < 40));
  step(3599);
  for (const EntityId agent : agents) {
    REQUIRE(std::abs(brains.blackboard(agent)->get(turns) - 600) <= 1);
    REQUIRE(brains.blackboard(agent)->get(seconds) == Approx(60).margin(0.1));
  }
}

TEST_CASE_METHOD(Game, "only in a large world are systems told whose brain is about to think") {
  struct Hinted final : System {
    explicit Hinted(Stage& /*stage*/) {}
    [[nodiscard]] std::string_view name() const override { return "hinted"; }
    void prefetch(EntityId entity) const override { hints.push_back(entity); }
    void fields(Archive& /*archive*/) override {}
    mutable std::vector<EntityId> hints;
  };
  const std::vector<EntityId>& hints = world.add_system<Hinted>().hints;
  spawn("slow", &count_turns, {.rate = 10});
  step();
  CHECK(hints.empty());

  std::vector<EntityId> agents(3000);
  for (EntityId& agent : agents) agent = spawn("slow", &count_turns);
  world.entities().remove(agents[10]);
  step();
  std::erase_if(agents, [&](EntityId agent) {
    return !world.entities().contains(agent) || brains.blackboard(agent)->get(turns) == 0;
  });
  CHECK(std::ranges::includes(agents, hints));
  CHECK(hints.size() + 3 >= agents.size());
  CHECK(agents.size() > 300);
}

TEST_CASE("one agent's random draws do not shift another's") {
  std::array<Game, 2> games;
  std::array<EntityId, 2> watched;
  for (std::size_t index = 0; index < 2; ++index) {
    games[index].spawn("other", index == 0 ? restless() : Task{});
    watched[index] = games[index].spawn("restless", restless());
    games[index].step(100);
  }
  CHECK(games[0].world.explain(watched[0]) == games[1].world.explain(watched[1]));
  CHECK_FALSE(games[0].world.explain(watched[0])["brains"]["task"]["task"]["evaluators"].is_null());
}

TEST_CASE("a save loads into a world that has only the definitions and fires no hook") {
  for (int ticks = 0; ticks < 100; ticks += 7) {
    Game first;
    for (int count = 0; count < 4; ++count) first.spawn("restless", restless(), {.rate = 20});
    first.step(ticks);
    Game second;
    const std::uint64_t empty = second.world.hash();
    CHECK(refusal(second.world.load(first.world.save())) == Has{"unknown brain \"restless\""});
    CHECK(second.world.hash() == empty);
    REQUIRE_OK(second.brains.define("restless", restless(), {.rate = 20}));
    REQUIRE(second.world.load(first.world.save())->changed.empty());
    REQUIRE(first.step(120) == second.step(120));
    REQUIRE(first.world.hash() == second.world.hash());
  }
}

TEST_CASE_METHOD(Game, "a steady step and a rewind allocate nothing") {
  for (int count = 0; count < 10; ++count) spawn("restless", restless());
  trace.quiet = true;
  step(5);
  Checkpoint checkpoint;
  world.checkpoint(checkpoint);
  step(200);
  const std::uint64_t later = world.hash();
  world.rewind(checkpoint);
  const auto work = [&] {
    step(50);
    world.rewind(checkpoint);
    step(200);
  };
  CHECK(count_allocations(work) == 0);
  CHECK(world.hash() == later);
}

TEST_CASE("a blackboard keeps each entry's type and saves in name order") {
  const BlackboardKey<Name> mood{"mood", "calm"};
  const BlackboardKey<Vec3> home{"home"};
  const BlackboardKey<EntityId> foe{"foe"};
  Blackboard board;
  CHECK(board.get(mood) == "calm");
  REQUIRE_OK(board.set(turns, 3));
  REQUIRE_OK(board.set(mood, "angry"));
  REQUIRE_OK(board.set(home, {1, 2, 3}));
  REQUIRE_OK(board.set(foe, {}));
  CHECK(refusal(board.set(BlackboardKey<double>{"turns"}, 1)) == "turns: has the type integer, not number");
  CHECK(refusal(board.set(seconds, math::infinity)) == Has{"seconds: must be finite"});
  CHECK(refusal(board.set(BlackboardKey<bool>{}, true)) == Has{"must not be empty"});
  CHECK_FALSE(board.find(BlackboardKey<bool>{"turns"}));
  CHECK(board.number("turns") == 3.0);
  CHECK((board.is_true("mood") && !board.is_true("foe") && !board.is_true("absent")));
  CHECK(to_json(board) ==
        R"({"foe":{"entity":null},"home":{"vector":[1,2,3]},"mood":{"text":"angry"},"turns":{"integer":3}})");
  CHECK(hash_of(*from_json<Blackboard>(to_json(board))) == hash_of(board));
  CHECK(refusal(load_json(board, R"({"a":{"float":1}})")) == Has{"a: needs one of the keys"});
  CHECK(board.erase("mood"));
  CHECK_FALSE(board.erase("mood"));
  CHECK(board.size() == 3);
}

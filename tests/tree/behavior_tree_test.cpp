#include <cstdint>
#include <string>
#include <support/probe_task.hpp>
#include <support/test.hpp>
#include <wits/fsm.hpp>
#include <wits/goals.hpp>
#include <wits/tree.hpp>
#include <wits/world.hpp>

using namespace wits;
using namespace wits::test;

namespace {

using Node = TreeNode;

Node leaf(const char* name, int updates = -1, Status result = Status::succeeded) {
  return Node::task(name, Probe{name, updates, result});
}
Node failing(const char* name, int updates = 1) { return leaf(name, updates, Status::failed); }
Node flag(const bool& value) {
  return Node::condition("flag", [&value](const TaskContext&) { return value; });
}
BehaviorTree tree_of(const Node& root) { return *BehaviorTree::create(root); }

/// Such as "+a a -a = succeeded in 1".
std::string run_to_end(const Node& root) {
  Traced run;
  BehaviorTree tree = tree_of(root);
  for (int updates = 1; updates <= 100; ++updates) {
    if (const Status status = run.step(tree); status != Status::running) {
      return run.trace.text + "= " + to_value(status).as_string().str() + " in " + std::to_string(updates);
    }
  }
  return "endless";
}

Node random_node(Random& random, int depth) {
  const std::uint32_t pick = depth == 0 ? 11 + random.below(4) : random.below(15);
  const std::uint32_t small = random.below(4);
  Node::Children children;
  for (std::uint32_t count = pick < 5 ? 1 + random.below(3) : 1; count > 0 && pick < 11; --count) {
    children.push_back(random_node(random, depth - 1));
  }
  switch (pick) {
    case 0:
      return Node::sequence(children);
    case 1:
      return Node::selector(children);
    case 2:
      return Node::reactive_sequence(children, {small == 0});
    case 3:
      return Node::reactive_selector(children, {small < 2});
    case 4:
      return Node::parallel(children, small % 2);
    case 5:
      return Node::repeat(small, children[0]);
    case 6:
      return Node::retry(small, children[0]);
    case 7:
      return Node::invert(children[0]);
    case 8:
      return Node::timeout(0.3 * small, children[0]);
    case 9:
      return Node::cooldown(0.3 * small, children[0]);
    case 10:
      return Node::task(tree_of(children[0]));
    case 11:
      return Node::wait(0.1 * small, 0.3);
    case 12:
      return Node::condition("coin",
                             [](const TaskContext& context) { return context.random().below(3) > 0; });
    case 13:
      return leaf("wins", static_cast<int>(small));
    default:
      return failing("loses", static_cast<int>(small));
  }
}

Node random_root(std::uint64_t seed) {
  Random random = Random::mixed(seed, 0);
  const Node first = random_node(random, 4);
  return Node::parallel({first, random_node(random, 4)});
}

}  // namespace

TEST_CASE("sequences and selectors resume at their running child") {
  CHECK(run_to_end(Node::sequence({leaf("a", 1), leaf("b", 2)})) == "+a a -a +b b b -b = succeeded in 2");
  CHECK(run_to_end(Node::sequence({failing("a"), leaf("b")})) == "+a a -a = failed in 1");
  CHECK(run_to_end(Node::selector({failing("a"), leaf("b", 2), leaf("c")})) ==
        "+a a -a +b b b -b = succeeded in 2");
  CHECK(run_to_end(Node::selector({failing("a"), failing("b")})) == "+a a -a +b b -b = failed in 1");
}

TEST_CASE("a parallel ends as soon as its outcome is certain") {
  CHECK(run_to_end(Node::parallel({leaf("a", 1), leaf("b", 2)})) == "+a a -a +b b b -b = succeeded in 2");
  CHECK(run_to_end(Node::parallel({leaf("a"), failing("b"), leaf("c")})) == "+a a +b b -b !a = failed in 1");
  CHECK(run_to_end(Node::parallel({failing("a"), leaf("b", 2), leaf("c")}, 1)) ==
        "+a a -a +b b +c c b -b !c = succeeded in 2");
}

TEST_CASE("decorators change how their child ends") {
  CHECK(run_to_end(Node::invert(leaf("a", 2))) == Has{"failed in 2"});
  CHECK(run_to_end(Node::invert(failing("a"))) == Has{"succeeded in 1"});
  CHECK(run_to_end(Node::succeed(failing("a"))) == Has{"succeeded in 1"});
  CHECK(run_to_end(Node::fail(leaf("a", 1))) == Has{"failed in 1"});
  CHECK(run_to_end(Node::repeat(2, leaf("a", 1))) == "+a a -a +a a -a = succeeded in 2");
  CHECK(run_to_end(Node::repeat(Node::forever, leaf("a", 1))) == "endless");
  CHECK(run_to_end(Node::repeat(Node::forever, failing("a"))) == Has{"failed in 1"});
  CHECK(run_to_end(Node::retry(3, failing("a"))) == Has{"failed in 3"});
  CHECK(run_to_end(Node::retry(3, leaf("a", 1))) == Has{"succeeded in 1"});
  CHECK(run_to_end(Node::timeout(0.2, leaf("a"))) == "+a a a !a = failed in 2");
  CHECK(run_to_end(Node::timeout(0.2, leaf("a", 2))) == Has{"succeeded in 2"});
}

TEST_CASE("waits add up with no step counted twice") {
  CHECK(run_to_end(Node::sequence({Node::wait(1), Node::wait(1), Node::wait(0)})) == "= succeeded in 20");
  CHECK(run_to_end(Node::parallel({Node::wait(1), Node::wait(1)})) == "= succeeded in 10");
  CHECK(run_to_end(Node::sequence({leaf("a", 3), Node::wait(1)})) == Has{"in 13"});
  Traced run;
  const double expected = 1 + 2 * Random(run.random).next();
  BehaviorTree tree = tree_of(Node::wait(1, 2));
  run.step(tree);
  CHECK(tree.explain()["seconds_left"].as_number() == Approx(expected - 0.1));
  CHECK(tree.activity() == "wait");
}

TEST_CASE_METHOD(Traced,
                 "a reactive sequence halts a later branch once down to its leaves and restarts it afresh") {
  bool loaded = true;
  const Task reload = [&](const TaskContext&) { return loaded ? Status::succeeded : Status::running; };
  const Node shoot = Node::sequence({leaf("aim", 1), Node::parallel({leaf("fire"), leaf("yell")})});
  BehaviorTree tree = tree_of(Node::reactive_sequence({Node::task("reload", reload), shoot}));
  step(tree, 2);
  CHECK(trace.take() == "+aim aim -aim +fire fire +yell yell fire yell");
  CHECK_FALSE(tree.receive(context, {"hello"}));
  CHECK(tree.running_as<Probe>()->name == "fire");
  loaded = false;
  step(tree, 3);
  CHECK(trace.take() == "?fire ?yell !fire !yell");
  CHECK((tree.is_running("reload") && !tree.is_running("fire")));
  CHECK(tree.explain()["children"][1]["status"] == "interrupted");
  loaded = true;
  step(tree);
  CHECK(trace.take() == "+aim aim -aim +fire fire +yell yell");
}

TEST_CASE_METHOD(Traced, "a reactive selector halts the old branch before the new one starts") {
  for (const bool halt_first : {false, true}) {
    bool danger = false;
    BehaviorTree tree = tree_of(
        Node::reactive_selector({Node::sequence({flag(danger), leaf("flee")}), leaf("graze")}, {halt_first}));
    step(tree, 2);
    danger = true;
    step(tree);
    CHECK(trace.take() == "+graze graze graze !graze +flee flee");
  }
}

TEST_CASE("a repeated parallel runs its finished children again each time") {
  const Node round = Node::parallel({Node::wait(1), Node::sequence({leaf("aim", 1), leaf("fire", 1)})});
  const std::string once = "+aim aim -aim +fire fire -fire ";
  CHECK(run_to_end(Node::repeat(3, round)) == once + once + once + "= succeeded in 30");
}

TEST_CASE_METHOD(Traced, "a stop clears run state and keeps cooldowns and the blackboard") {
  Blackboard board;
  const BlackboardKey<std::int64_t> ammo{"ammo"};
  const TaskContext inner = context.with(board);
  const Node armed = Node::condition(ammo, [](std::int64_t count) { return count > 0; });
  BehaviorTree tree =
      tree_of(Node::cooldown(1, Node::sequence({Node::set(ammo, 3), armed, leaf("a", 1), leaf("b")})));
  CHECK(tree.update(inner) == Status::running);
  tree.stop(inner);
  CHECK(board.get(ammo) == 3);
  for (int count = 0; count < 9; ++count) CHECK(tree.update(inner) == Status::failed);
  CHECK(tree.explain()["seconds_left"].as_number() == Approx(0.1));
  CHECK(tree.update(inner) == Status::running);
  CHECK(trace.take() == "+a a -a +b b !b +a a -a +b b");
}

TEST_CASE_METHOD(Traced, "a child that fails at once does not start its cooldown") {
  bool ready = false;
  BehaviorTree tree = tree_of(Node::cooldown(9, flag(ready)));
  CHECK(step(tree) == Status::failed);
  ready = true;
  CHECK(step(tree) == Status::succeeded);
  CHECK(step(tree) == Status::failed);
}

TEST_CASE_METHOD(Traced, "a leaf can stop its own tree") {
  const Probe quitter{.name = "q",
                      .on_update = [](const TaskContext& inner) { inner.get<BehaviorTree>().stop(inner); }};
  BehaviorTree tree = tree_of(Node::parallel({leaf("a"), Node::task(quitter)}));
  CHECK(step(tree) == Status::failed);
  CHECK(trace.take() == "+a a +q q !a !q");
}

TEST_CASE_METHOD(Traced, "a state holds a tree that holds a state machine") {
  const StateMachine inner =
      *StateChart().state("x", Probe{"x", 1}).state("y", Probe{"y", 1}).on_success("x", "y").build();
  StateMachine outer = *StateChart()
                            .state("work", tree_of(Node::sequence({Node::task(inner), leaf("b", 1)})))
                            .state("rest", Probe{"rest"})
                            .on_success("work", "rest")
                            .build();
  step(outer);
  CHECK(outer.explain()["task"]["children"][0]["task"]["state"] == "y");
  step(outer);
  CHECK(trace.take() == "+x x -x +y y -y +b b -b +rest");
}

TEST_CASE("a tree with a mistake is refused with the path of the node") {
  CHECK(refusal(BehaviorTree::create(Node::selector({leaf("a"), Node::sequence({})}))) ==
        "selector/sequence: needs at least one child");
  CHECK(refusal(BehaviorTree::create(Node::sequence({Node::wait(1), Node::wait(-1)}))) ==
        Has{"sequence/wait#2: seconds: must be from 0"});
  CHECK(refusal(BehaviorTree::create(Node::parallel({leaf("a")}, 2))) == Has{"needed: must be from 0 to 1"});
  CHECK(refusal(BehaviorTree::create(Node::condition("c", {}))) == "c: the condition is empty");
  Node doubled = leaf("a");
  for (int level = 0; level < 40; ++level) doubled = Node::sequence({doubled, doubled});
  CHECK(refusal(BehaviorTree::create(doubled)) == Has{"at most 4096 nodes"});
}

TEST_CASE_METHOD(Traced, "a save loads under a patched tree, which stops the tasks that it cannot resume") {
  BehaviorTree saved = tree_of(Node::sequence({leaf("a", 1), leaf("b", 2)}));
  step(saved);
  const std::string save = to_json(saved);
  const auto resumed = [&](const Node& patched) {
    BehaviorTree tree = tree_of(patched);
    trace.take();
    if (const auto loaded = load_json(tree, save); !loaded) return refusal(loaded);
    step(tree);
    return trace.take();
  };
  CHECK(resumed(Node::sequence({leaf("new"), leaf("b", 9), leaf("c")})) == "b -b +c c");
  CHECK(resumed(Node::sequence({leaf("a", 1), Node::timeout(5, leaf("b"))})) == "!b +a a -a +b b");
  CHECK(resumed(Node::sequence({leaf("a"), Node::wait(1).named("b")})) == "!b +a a");
  CHECK(resumed(Node::sequence({leaf("a"), leaf("c")})) == "!b +a a");

  std::string damaged = save;
  damaged.replace(damaged.find("running"), 7, "failed");
  CHECK(refusal(load_json(saved, damaged)) == Has{"cannot be running"});
  CHECK(to_json(saved) == save);
}

TEST_CASE("random trees stop all they start and resume from a save or checkpoint at any tick") {
  int starts = 0;
  for (std::uint64_t seed = 1; seed <= 200; ++seed) {
    CAPTURE(seed);
    const BehaviorTree prototype = tree_of(random_root(seed));
    Traced first;
    BehaviorTree tree = prototype;
    first.step(tree, static_cast<int>(seed % 40));
    BehaviorTree loaded = prototype;
    REQUIRE_OK(load_json(loaded, to_json(tree)));
    REQUIRE(hash_of(loaded) == hash_of(tree));
    Checkpoint checkpoint;
    checkpoint.capture(tree);
    Traced second{.random = first.random};
    Traced third{.random = first.random};
    first.trace.take();
    first.step(tree, 50);
    second.step(loaded, 50);
    checkpoint.restore(loaded);
    third.step(loaded, 50);
    REQUIRE(first.trace.text == second.trace.text);
    REQUIRE(first.trace.text == third.trace.text);
    REQUIRE(to_json(tree) == to_json(loaded));
    tree.stop(first.context);
    REQUIRE(first.trace.open == 0);
    starts += first.trace.starts;
  }
  CHECK(starts > 2000);
}

TEST_CASE_METHOD(Traced, "updates and restarts allocate nothing") {
  trace.quiet = true;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Task tree = tree_of(random_root(seed));
    TaskSlot slot;
    slot.reserve(tree.size());
    const auto work = [&] {
      for (int update = 0; update < 100; ++update) {
        if (slot.is_empty()) slot.start(tree, context);
        step(slot);
      }
    };
    CHECK(count_allocations(work) == 0);
  }
}

TEST_CASE("a world saved in the middle of a wait continues bit for bit on game time") {
  struct Game {
    Trace trace;
    World world;
    BrainRegistry& brains = world.add_system<BrainRegistry>();

    Game() {
      world.provide(trace);
      const Node shoot = Node::sequence({Node::wait(2), leaf("fire", 1)});
      brains.define("gunner", tree_of(Node::selector({Node::cooldown(5, shoot), Node::wait(0, 0.3)})))
          .value();
    }
    void step(int count, double dt = 1.0 / 60) {
      for (int index = 0; index < count; ++index) world.step(dt).value();
    }
  };
  Game first;
  REQUIRE_OK(first.brains.assign(*first.world.entities().add({}), "gunner"));
  first.step(24);
  first.step(600, 0);
  Game second;
  REQUIRE_OK(second.world.load(first.world.save()));
  for (Game* game : {&first, &second}) {
    game->step(95);
    CHECK(game->trace.starts == 0);
    game->step(1);
    CHECK(game->trace.starts == 1);
    game->step(400);
    CHECK(game->trace.starts == 1);
    game->step(1400);
    CHECK(game->trace.starts == 5);
  }
  CHECK(first.world.hash() == second.world.hash());
}

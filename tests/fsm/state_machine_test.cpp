#include <array>
#include <cstdint>
#include <string>
#include <support/probe_task.hpp>
#include <support/test.hpp>
#include <wits/fsm.hpp>

using namespace wits;
using namespace wits::test;

namespace {

Probe::Hook asks_for(const char* state) {
  return [=](const TaskContext& context) { context.get<StateMachine>().change_to(state, context).value(); };
}

Probe::Hook fires(const char* arrow) {
  return [=](const TaskContext& context) { context.get<StateMachine>().fire(arrow, context).value(); };
}

StateChart abc() {
  return StateChart("abc").state("a", Probe{"a"}).state("b", Probe{"b"}).state("c", Probe{"c"});
}

StateChart::Condition reads(const bool& flag) {
  return [&flag](const TaskContext&) { return flag; };
}

TransitionListener writes_to(std::string& heard) {
  return [&heard](const TaskContext&, const Transition& transition) {
    heard += transition.from.str() + ">" + transition.to.str() + " ";
  };
}

StateChart random_chart(Random& random, int depth) {
  constexpr std::array names{"a", "b", "c", "d"};
  const auto any_state = [&] { return names[random.below(4)]; };
  const auto sometimes = [&](const char* state) -> Probe::Hook {
    return [=](const TaskContext& context) {
      if (context.random().below(8) == 0) context.get<StateMachine>().change_to(state, context).value();
    };
  };
  StateChart chart;
  for (const char* name : names) {
    if (depth > 0 && random.below(3) == 0) {
      chart.state(name, *random_chart(random, depth - 1).build());
    } else {
      chart.state(name,
                  Probe{name, static_cast<int>(random.below(6)), static_cast<Status>(1 + random.below(2)),
                        sometimes(any_state()), sometimes(any_state()), sometimes(any_state())});
    }
    chart.on_success(name, any_state());
    chart.arrow(name, "bored", any_state(), StateMachine::after(0.7));
  }
  chart.arrow(StateChart::any, "whim", StateChart::back,
              [](const TaskContext& context) { return context.random().below(20) == 0; });
  return chart.global(Probe{"global"});
}

}  // namespace

TEST_CASE_METHOD(Traced, "the global state runs first and gets the messages that the state declines") {
  StateMachine machine = *StateChart()
                              .state("a", Probe{.name = "a", .handles = "mine"})
                              .global(Probe{.name = "g", .handles = "ours"})
                              .build();
  step(machine);
  CHECK(trace.take() == "+g +a g a");
  CHECK(machine.receive(context, {"mine"}));
  CHECK(machine.receive(context, {"ours"}));
  CHECK_FALSE(machine.receive(context, {"theirs"}));
  CHECK(trace.take() == "?a ?a ?g ?a ?g");
  machine.stop(context);
  machine.stop(context);
  CHECK(trace.take() == "!a !g");
}

TEST_CASE_METHOD(Traced,
                 "conditions are tried before the state updates and those from any state come first") {
  bool seen = false;
  bool dead = false;
  StateMachine machine = *abc()
                              .arrow("a", "spotted", "b", reads(seen))
                              .arrow("b", "again", "a", reads(dead))
                              .arrow(StateChart::any, "died", "c", reads(dead))
                              .build();
  step(machine, 2);
  CHECK(machine.time_in_state() == Approx(0.2));
  CHECK_FALSE(machine.last_transition());
  seen = true;
  step(machine);
  CHECK(trace.take() == "+a a a !a +b");
  CHECK(machine.time_in_state() == 0);
  CHECK(machine.last_transition()->reason == "spotted");
  dead = true;
  step(machine, 3);
  CHECK(trace.take() == "!b +c c c");
  CHECK(machine.explain()["last_transition"] ==
        Value::object({{"from", "b"}, {"to", "c"}, {"reason", "died"}}));
  CHECK(machine.explain()["task"]["probe"] == "c");
}

TEST_CASE_METHOD(Traced, "arrows follow success and failure and named outcomes") {
  StateMachine machine = *StateChart()
                              .state("a", Probe{"a", 1})
                              .state("b", Probe{"b", 1, Status::failed})
                              .state("c", Probe{.name = "c", .on_update = fires("lost")})
                              .state("d", Probe{"d", 1, Status::failed})
                              .on_success("a", "b")
                              .on_failure("b", "c")
                              .arrow("c", "lost", "d")
                              .build();
  CHECK(step(machine, 3) == Status::running);
  CHECK(step(machine, 2) == Status::failed);
  CHECK(trace.take() == "+a a -a +b b -b +c c !c +d d -d");
  REQUIRE_OK(machine.change_to("c", context));
  CHECK(refusal(machine.fire("lsot", context)) == Has{"did you mean \"lost\""});
  CHECK(step(machine) == Status::running);
}

TEST_CASE_METHOD(Traced, "a timed arrow is taken on the update that reaches its time") {
  StateMachine machine = *abc().arrow("a", "bored", "b", StateMachine::after(1)).build();
  step(machine, 9);
  CHECK(machine.is_in("a"));
  step(machine);
  CHECK(machine.is_in("b"));
}

TEST_CASE_METHOD(Traced, "a copied chart is rewired without touching the original") {
  const bool always = true;
  const StateMachine original = *abc().arrow("a", "go", "b", reads(always)).build();
  const auto first_step = [&](const StateChart& chart) {
    StateMachine machine = *chart.build();
    step(machine);
    return trace.take();
  };
  const auto copy = [&] { return original.chart(); };
  CHECK(first_step(copy().reroute("a", "go", "c")) == "+a !a +c");
  CHECK(first_step(copy().redirect("b", "c")) == "+a !a +c");
  CHECK(first_step(copy().replace("b", Probe{"mine"})) == "+a !a +mine");
  CHECK(first_step(copy().disable("a", "go")) == "+a a");
  CHECK(first_step(copy().set_condition("a", "go", {})) == "+a a");
  CHECK(first_step(copy().initial("c")) == "+c c");
  CHECK(first_step(copy()) == "+a !a +b");
}

TEST_CASE("a chart with a mistake is refused by name") {
  CHECK(refusal(StateChart().build()) == Has{"at least one state"});
  CHECK(refusal(abc().state("a").build()) == Has{"\"a\" is given twice"});
  CHECK(refusal(abc().state("*").build()) == Has{"cannot be named"});
  CHECK(refusal(abc().initial("z").build()) == Has{"initial: unknown state \"z\""});
  CHECK(refusal(abc().arrow("a", "go", "z").build()) == Has{"arrows[\"a\"][\"go\"]: unknown state \"z\""});
  CHECK(refusal(abc().arrow("z", "go", "a").build()) == Has{"unknown state \"z\""});
  CHECK(refusal(abc().on_success("a", "b").on_success("a", "c").build()) == Has{"given twice"});
  CHECK(refusal(abc().arrow("a", "failed", "b", StateMachine::after(1)).build()) == Has{"no condition"});
  CHECK(refusal(abc().on_failure("a", "b").reroute("a", "faild", "c").build()) == Has{"mean \"failed\""});
  CHECK(refusal(abc().replace("z", {}).build()) == Has{"unknown state \"z\""});
}

TEST_CASE_METHOD(Traced, "forced changes re-enter the same state and revert goes one deep") {
  StateMachine machine = *abc().arrow("c", "done", StateChart::back).build();
  machine.start(context);
  CHECK(refusal(machine.revert(context)) == Has{"no previous state"});
  REQUIRE_OK(machine.change_to("a", context));
  REQUIRE_OK(machine.change_to("b", context));
  REQUIRE_OK(machine.revert(context));
  REQUIRE_OK(machine.revert(context));
  CHECK(trace.take() == "+a !a +a !a +b !b +a !a +b");
  REQUIRE_OK(machine.change_to("c", context));
  REQUIRE_OK(machine.fire("done", context));
  CHECK(machine.state() == "b");
  CHECK(machine.previous_state() == "c");
}

TEST_CASE_METHOD(Traced, "a forced change outranks an arrow asked for in the same hook") {
  const Probe::Hook both = [](const TaskContext& inner) {
    asks_for("c")(inner);
    fires("succeeded")(inner);
  };
  StateMachine machine =
      *abc().replace("a", Probe{.name = "a", .updates = 1, .on_update = both}).on_success("a", "b").build();
  step(machine);
  CHECK(trace.take() == "+a a -a +c");
}

TEST_CASE_METHOD(Traced, "an exit hook that asks for another state exits once and ends there") {
  StateMachine machine = *abc().replace("a", Probe{.name = "a", .on_stop = asks_for("c")}).build();
  machine.start(context);
  REQUIRE_OK(machine.change_to("b", context));
  CHECK(trace.take() == "+a !a +b !b +c");
  REQUIRE_OK(machine.change_to("a", context));
  machine.stop(context);
  CHECK(trace.open == 0);
}

TEST_CASE_METHOD(Traced, "listeners hear in order a change that an enter hook asks for") {
  std::string heard;
  StateMachine machine =
      *abc().replace("b", Probe{.name = "b", .on_start = asks_for("a")}).listen(writes_to(heard)).build();
  machine.start(context);
  REQUIRE_OK(machine.change_to("b", context));
  REQUIRE_OK(machine.change_to("b", context));
  CHECK(heard == "a>b b>a a>b b>a ");
}

TEST_CASE_METHOD(Traced, "listeners subscribe and leave while the machine runs") {
  TransitionListeners listeners;
  const TaskContext listened = context.with(listeners);
  std::string heard;
  std::uint64_t once = 0;
  once = listeners.add([&](const TaskContext&, const Transition&) {
    listeners.remove(once);
    heard += "once ";
  });
  listeners.add(writes_to(heard));
  StateMachine machine = *abc().build();
  machine.start(listened);
  REQUIRE_OK(machine.change_to("b", listened));
  REQUIRE_OK(machine.change_to("c", listened));
  CHECK(heard == "once a>b b>c ");
  CHECK_FALSE(listeners.remove(once));
}

TEST_CASE_METHOD(Traced, "enter hooks that ask for each other are cut off with an error") {
  StateMachine machine = *abc()
                              .replace("b", Probe{.name = "b", .on_start = asks_for("c")})
                              .replace("c", Probe{.name = "c", .on_start = asks_for("b")})
                              .arrow("a", "soon", "b", StateMachine::after(0))
                              .build();
  machine.start(context);
  CHECK(refusal(machine.change_to("b", context)) == Has{"after 32 in a row, the last from \"b\" to \"c\""});
  CHECK(trace.starts == 33);
  CHECK(trace.open == 1);
  REQUIRE_OK(machine.change_to("a", context));
  REQUIRE_OK(machine.runaway());
  CHECK(step(machine) == Status::running);
  CHECK(machine.runaway().error().code == ErrorCode::limit_exceeded);
}

TEST_CASE_METHOD(Traced, "asking for an unknown state leaves the present one untouched") {
  StateMachine machine = *abc().state("chase").build();
  machine.start(context);
  CHECK(refusal(machine.change_to("chsae", context)) ==
        "state: unknown state \"chsae\"; did you mean \"chase\"?");
  CHECK(machine.state() == "a");
  CHECK(trace.take() == "+a");
}

TEST_CASE_METHOD(Traced, "a nested machine passes its end and its unknown outcomes outwards") {
  const StateChart inner =
      StateChart().state("x", Probe{"x", 1}).state("y", Probe{.name = "y", .on_update = fires("alarm")});
  const StateChart outer = abc().on_success("a", "b").arrow("a", "alarm", "c");
  StateMachine ends = *StateChart(outer).replace("a", *inner.build()).build();
  step(ends);
  CHECK(trace.take() == "+x x -x +b");
  StateMachine alarmed =
      *StateChart(outer).replace("a", *StateChart(inner).on_success("x", "y").build()).build();
  step(alarmed);
  CHECK(alarmed.state_as<StateMachine>()->state() == "y");
  step(alarmed);
  CHECK(trace.take() == "+x x -x +y y !y +c");
}

TEST_CASE_METHOD(Traced, "the snapshot has yuka-kit's shape and restoring enters its state") {
  StateMachine machine = *abc().build();
  machine.start(context);
  CHECK(to_json(machine.snapshot()) == R"({"schema":"arcade-ai-yuka-fsm","version":1,"state":"a"})");
  REQUIRE_OK(machine.restore(machine.snapshot(), context));
  CHECK(trace.take() == "+a");
  const auto read = [](const std::string& rest) {
    return validate_fsm_snapshot_json(R"({"schema":"arcade-ai-yuka-fsm",)" + rest + "}");
  };
  REQUIRE_OK(machine.restore(*read(R"("version":1,"state":"b")"), context));
  CHECK(refusal(machine.restore({"z"}, context)) == Has{"unknown state \"z\""});
  CHECK(trace.take() == "!a +b");
  CHECK(refusal(read(R"("version":2,"state":"b")")) == Has{"version"});
  CHECK(refusal(read(R"("version":1,"state":"")")) == Has{"must not be empty"});
  CHECK(refusal(read(R"("version":1,"state":"b","more":1)")) == Has{"unknown key"});

  StateMachine fresh = *abc().build();
  REQUIRE_OK(fresh.restore({"c"}, context));
  step(fresh);
  CHECK(trace.take() == "+c c");
}

TEST_CASE_METHOD(Traced, "a save loads under a patched chart, which stops the task that it cannot resume") {
  StateMachine saved = *abc().replace("b", Probe{"b", 3}).initial("b").build();
  step(saved, 2);
  const std::string save = to_json(saved);
  trace.take();

  StateMachine reordered = *StateChart().state("new").state("b", Probe{"b", 9}).global(Probe{"g"}).build();
  CHECK(load_json(reordered, save)->changed == Vector<Name>{"definition"});
  CHECK(step(reordered) == Status::succeeded);
  CHECK(trace.take() == "+g g b -b");

  StateMachine replaced = *abc().replace("b", *abc().build()).build();
  REQUIRE_OK(load_json(replaced, save));
  step(replaced);
  CHECK(trace.take() == "!b +a a");

  StateMachine without = *StateChart().state("a", Probe{"a"}).build();
  CHECK(load_json(without, save)->restarted.at(0).task == "b");
  step(without);
  CHECK(trace.take() == "!b +a a");
  CHECK(refusal(load_value(saved, to_value(saved).set("state", "z"))) == Has{"state: unknown state \"z\""});
  CHECK(refusal(load_value(saved, to_value(saved).set("task", {}))) == Has{"exactly when"});
}

TEST_CASE("random nested machines stop all they start and resume from a save at any tick") {
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    CAPTURE(seed);
    Random random = Random::mixed(seed, 0);
    const StateMachine prototype = *random_chart(random, 2).on_failure(StateChart::any, "a").build();
    Traced first;
    Traced second;
    StateMachine machine = prototype;
    StateMachine loaded = prototype;
    first.step(machine, static_cast<int>(random.below(50)));
    REQUIRE_OK(load_json(loaded, to_json(machine)));
    first.trace.take();
    second.random = first.random;
    first.step(machine, 60);
    second.step(loaded, 60);
    REQUIRE(first.trace.take() == second.trace.take());
    REQUIRE(hash_of(machine) == hash_of(loaded));
    machine.stop(first.context);
    REQUIRE(first.trace.open == 0);
  }
}

TEST_CASE_METHOD(Traced, "transitions and restarts and rewinds allocate nothing") {
  const Task machine = *random_chart(random, 2).on_failure(StateChart::any, "a").build();
  trace.quiet = true;
  TaskSlot slot;
  slot.start(machine, context);
  Checkpoint checkpoint;
  step(slot, 5);
  checkpoint.capture(*slot.as<StateMachine>());
  const auto work = [&] {
    for (int run = 0; run < 5; ++run) {
      slot.start(machine, context);
      step(slot, 100);
      checkpoint.restore(*slot.as<StateMachine>());
    }
  };
  CHECK(count_allocations(work) == 0);
  CHECK(trace.starts > 100);
}

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <support/probe_task.hpp>
#include <support/test.hpp>
#include <vector>
#include <wits/goals.hpp>

using namespace wits;
using namespace wits::test;

namespace {

using Score = Function<double(const TaskContext&)>;

Score fixed(double score) {
  return [=](const TaskContext&) { return score; };
}
Score reads(const double& score) {
  return [&score](const TaskContext&) { return score; };
}

TaskRegistry probes() {
  TaskRegistry kinds;
  kinds.add(Probe{"plain", 1}).value();
  return kinds;
}

CompositeGoal sequence_of(const std::vector<Probe>& goals, std::uint32_t max_replans = 0) {
  return *CompositeGoal::create({.subgoals = probes(),
                                 .activate =
                                     [=](const TaskContext&, CompositeGoal& self) {
                                       for (const Probe& goal : goals) self.add(goal).value();
                                     },
                                 .capacity = 4,
                                 .max_replans = max_replans});
}

Name winner_of(std::initializer_list<double> scores) {
  ThinkOptions options;
  for (const double score : scores)
    options.evaluators.push_back({std::to_string(options.evaluators.size()), fixed(score)});
  Think think = *Think::create(options);
  think.update({});
  return think.choice();
}

Think random_think() {
  const auto errand = [](const TaskContext& context, CompositeGoal& self) {
    for (std::uint32_t left = context.random().below(4); left > 0; --left) {
      const auto updates = static_cast<int>(context.random().below(4));
      self.add(Probe{"step", updates, context.random().below(5) == 0 ? Status::failed : Status::succeeded})
          .value();
    }
  };
  const CompositeGoal inner =
      *CompositeGoal::create({.subgoals = probes(), .activate = errand, .max_replans = 1});
  TaskRegistry kinds = probes();
  kinds.add("errand", inner).value();
  const auto errands = [=](const TaskContext& context, CompositeGoal& self) {
    self.add("errand").value();
    errand(context, self);
  };
  const Score whim = [](const TaskContext& context) { return context.random().next(); };
  const auto appraise = [](const TaskContext& context, TaskSlot& goal) {
    goal.as<Probe>()->updates = static_cast<int>(context.random().below(9));
    return context.random().next();
  };
  return *Think::create(
      {.evaluators = {{"errands", whim, *CompositeGoal::create({kinds, errands})},
                      {.name = "near", .goal = Probe{"near"}, .appraise = appraise},
                      {.name = "far", .goal = Probe{"far"}, .restart = true, .appraise = appraise},
                      {.name = "tag", .desirability = whim, .bias = 0.5}},
       .interval = 0.5});
}

}  // namespace

TEST_CASE_METHOD(Traced, "subgoals run first in first out and one to an update") {
  CompositeGoal goal = sequence_of({{"a", 2}, {.name = "b", .updates = 1}});
  CHECK(step(goal) == Status::running);
  CHECK(goal.explain()["subgoals"] == Value::array({"probe", "probe"}));
  CHECK_FALSE(goal.receive(context, {"hello"}));
  CHECK(step(goal) == Status::running);
  CHECK(step(goal) == Status::succeeded);
  CHECK(trace.take() == "+a a ?a a -a +b b -b");
}

TEST_CASE_METHOD(Traced, "goals queued behind a failed one never run and replans are counted") {
  CompositeGoal goal = sequence_of({{"a", 1, Status::failed}, {"b", 1}}, 1);
  CHECK(step(goal) == Status::running);
  CHECK(goal.replans() == 1);
  CHECK(step(goal) == Status::failed);
  CHECK(trace.take() == "+a a -a +a a -a");
}

TEST_CASE_METHOD(Traced, "stopping a composite interrupts only the subgoal that started") {
  CompositeGoal goal = sequence_of({{"a"}, {"b"}});
  step(goal);
  goal.stop(context);
  CHECK(trace.take() == "+a a !a");
  CHECK(goal.size() == 0);
}

TEST_CASE_METHOD(Traced, "a subgoal can clear and refill its parent's queue") {
  const Probe::Hook change_plan = [](const TaskContext& inner) {
    inner.get<CompositeGoal>().clear(inner);
    inner.get<CompositeGoal>().add("probe").value();
  };
  CompositeGoal goal = sequence_of({{.name = "a", .on_update = change_plan}, {"b"}});
  CHECK(step(goal) == Status::running);
  CHECK(step(goal) == Status::succeeded);
  CHECK(trace.take() == "+a a !a +plain plain -plain");
}

TEST_CASE("a composite refuses a subgoal that it could not save or hold") {
  CompositeGoal goal = *CompositeGoal::create({.subgoals = probes(), .capacity = 1});
  CHECK(refusal(goal.add("porbe")) == Has{"did you mean \"probe\""});
  CHECK(refusal(goal.add("probe", goal)) == Has{"another type"});
  REQUIRE_OK(goal.add("probe"));
  CHECK(refusal(goal.add("probe")) == Has{"capacity is 1"});
  CHECK(refusal(CompositeGoal::create({.capacity = 0})) == Has{"capacity: must be from 1"});
  CompositeGoal other = *CompositeGoal::create({});
  CHECK(load_json(other, to_json(goal)).value().changed == Vector<Name>{"definition"});
  CHECK(other.size() == 0);
  const Value stranger = Value::array({Value(to_value(goal)["subgoals"][0]).set("name", "stranger")});
  CHECK(refusal(load_value(goal, to_value(goal).set("subgoals", stranger))) ==
        Has{"subgoals[0].name: unknown subgoal \"stranger\""});
  CHECK(other.size() == 0);
}

TEST_CASE("the highest score wins by Yuka's rules") {
  CHECK(winner_of({0.2, 0.7, 0.3}) == "1");
  CHECK(winner_of({0.5, 0.5}) == "1");
  CHECK(winner_of({0, -0.5}) == "0");
  CHECK(winner_of({-1, std::numeric_limits<double>::quiet_NaN()}) == "0");
  CHECK(winner_of({-1.5}).empty());
  CHECK(winner_of({}).empty());
}

TEST_CASE_METHOD(Traced, "a bias applies once and shifts for one agent alone") {
  const Think shared = *Think::create({{{"a", fixed(0.8), Probe{"a"}, 0.5}, {"b", fixed(0.3), Probe{"b"}}}});
  Think think = shared;
  step(think);
  CHECK(think.score("a") == 0.4);
  CHECK(think.explain()["evaluators"]["a"] == Value::object({{"score", 0.4}, {"bias", 0.5}}));
  REQUIRE_OK(think.set_bias("b", 2));
  step(think);
  think.rethink();
  step(think);
  CHECK(trace.take() == "+a a a !a +b b");
  CHECK(shared.bias("b") == 1);
  CHECK(refusal(think.set_bias("c", 1)) == Has{"unknown evaluator \"c\""});
  CHECK(refusal(think.set_bias("a", math::infinity)) == Has{"bias: must be finite"});
}

TEST_CASE_METHOD(Traced, "a Think chooses again when its goal ends or its interval passes") {
  double urge = 0;
  ThinkOptions options{{{"a", fixed(0.5), Probe{"a", 2, Status::failed}}, {"b", reads(urge), Probe{"b"}}}};
  Think think = *Think::create(options);
  step(think);
  urge = 1;
  CHECK(step(think, 2) == Status::running);
  CHECK(trace.take() == "+a a a -a +b b");
  CHECK(think.last_outcome() == Status::failed);

  options.interval = 0.2;
  think = *Think::create(options);
  step(think, 3);
  urge = 0;
  step(think, 2);
  CHECK(trace.take() == "+b b b b b !b +a a");

  options.once = true;
  think = *Think::create(options);
  CHECK(step(think, 2) == Status::failed);
}

TEST_CASE_METHOD(Traced, "an evaluator hands what it worked out to the goal and a running goal is kept") {
  int plans = 0;
  const auto plan = [&](const TaskContext&, TaskSlot& goal) {
    goal.as<Probe>()->name = "plan" + std::to_string(++plans);
    return 1.0;
  };
  ThinkOptions options{{{.name = "claim", .goal = Probe{}, .appraise = plan}}, 0};
  Think think = *Think::create(options);
  step(think, 2);
  CHECK(trace.take() == "+plan1 plan1 plan1");
  CHECK(plans == 2);
  options.evaluators[0].restart = true;
  think = *Think::create(options);
  step(think, 2);
  CHECK(trace.take() == "+plan3 plan3 !plan3 +plan4 plan4");
}

TEST_CASE_METHOD(Traced, "arbitration asked for by a goal waits for the next update") {
  double urge = 0;
  const Probe::Hook doubt = [&](const TaskContext& inner) {
    urge = 1;
    inner.get<Think>().arbitrate(inner);
  };
  Think think = *Think::create(
      {{{"a", fixed(0.5), Probe{.name = "a", .on_update = doubt}}, {"b", reads(urge), Probe{"b"}}}});
  step(think, 2);
  CHECK(trace.take() == "+a a !a +b b");
}

TEST_CASE("a Think with a bad evaluator is refused") {
  CHECK(refusal(Think::create({{{"a"}}})) == "evaluators[0]: needs either desirability or appraise");
  CHECK(refusal(Think::create({{{"a", fixed(1)}, {"a", fixed(1)}}})) == Has{"evaluators[1].name"});
  CHECK(refusal(Think::create({.interval = -1})) == Has{"interval"});
}

TEST_CASE_METHOD(Traced, "a Think loads under patched evaluators, even if its choice is gone") {
  Think saved = *Think::create({{{"a", fixed(1), Probe{"a", 2}}}});
  step(saved);
  Think patched = *Think::create({{{"new", fixed(2), Probe{"new"}}, {"a", fixed(1), Probe{"a", 9}, 0.25}}});
  CHECK(load_json(patched, to_json(saved))->changed.size() == 1);
  step(patched, 2);
  CHECK(trace.take() == "+a a a -a +new new");
  CHECK(patched.score("a") == 0.25);
  CHECK(refusal(load_value(saved, to_value(saved).set("choice", "new"))) == Has{"unknown evaluator \"new\""});
  trace.take();
  CHECK(load_json(saved, to_json(patched))->restarted.at(0).task == "new");
  step(saved);
  CHECK(trace.take() == "!new +a a");
}

TEST_CASE("nested goals stop all they start and resume from a save at any tick") {
  const Think prototype = random_think();
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    CAPTURE(seed);
    Traced first{.random = Random::mixed(seed, 0)};
    Traced second;
    Think think = prototype;
    Think loaded = prototype;
    first.step(think, static_cast<int>(seed));
    REQUIRE_OK(load_json(loaded, to_json(think)));
    first.trace.take();
    second.random = first.random;
    first.step(think, 60);
    second.step(loaded, 60);
    REQUIRE(first.trace.take() == second.trace.take());
    REQUIRE(hash_of(think) == hash_of(loaded));
    think.stop(first.context);
    REQUIRE(first.trace.open == 0);
  }
}

TEST_CASE_METHOD(Traced, "choosing and queueing and restarting allocate nothing") {
  const Task think = random_think();
  trace.quiet = true;
  TaskSlot slot;
  slot.reserve(think.size());
  const auto work = [&] {
    for (int run = 0; run < 5; ++run) {
      slot.start(think, context);
      step(slot, 100);
    }
  };
  CHECK(count_allocations(work) == 0);
  CHECK(trace.starts > 50);
}

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <support/probe_task.hpp>
#include <support/test.hpp>
#include <utility>
#include <wits/goals.hpp>
#include <wits/utility.hpp>
#include <wits/world.hpp>

using namespace wits;
using namespace wits::test;

namespace {

using Curve = ResponseCurve;

Consideration fixed(double input) {
  return {"fixed", [=](const TaskContext&) { return input; }};
}
Consideration reads(const double& input, const char* name = "urge") {
  return {name, [&input](const TaskContext&) { return input; }};
}
UtilityAction wants(const char* name, const Consideration& consideration, int updates = -1) {
  return {name, Probe{name, updates}, {consideration}};
}
UtilitySelector selector_of(UtilityOptions options) { return *UtilitySelector::create(std::move(options)); }

UtilitySelector random_selector(std::uint64_t seed) {
  Random random = Random::mixed(seed, 0);
  const Consideration whim{"whim", [](const TaskContext& context) { return context.random().next(); },
                           Curve::logistic()};
  const UtilityTargets three = [](const TaskContext& context, FunctionRef<void(const UtilityTarget&)> offer) {
    for (std::uint64_t id = context.random().below(4); id < 3; ++id)
      offer({.id = id, .position = {context.random().next(), 0, 0}});
  };
  UtilityOptions options{.interval = 0.1 * random.below(3)};
  for (const char* name : {"a", "b", "c", "d"}) {
    UtilityAction action = wants(name, whim, static_cast<int>(random.below(9)));
    action.cooldown = 0.4 * random.below(3);
    action.tier = static_cast<int>(random.below(2));
    action.min_score = 0.4;
    action.interruptible = random.below(3) > 0;
    if (random.below(2) == 0) action.targets = three;
    options.actions.push_back(action);
  }
  return selector_of(options);
}

UtilityLibrary library() {
  UtilityLibrary known;
  known.tasks.add("flee", Probe{"flee"}).value();
  known.inputs
      .add("threat", [](const TaskContext&, const UtilityTarget& target) { return target.position.x; })
      .value();
  known.targets
      .add("foes",
           [](const TaskContext&, FunctionRef<void(const UtilityTarget&)> offer) {
             offer({.id = 7, .position = {5, 0, 0}});
           })
      .value();
  return known;
}

std::string file_with(const std::string& actions) {
  return "{\"schema\": \"wits-utility\", \"version\": 1, \"actions\": [\n" + actions + "]}";
}

const std::string animal = file_with(R"(
  {"name": "back_off", "task": "flee", "parameters": {"name": "run"}, "weight": 2.5, "targets": "foes",
   "considerations": [
     {"blackboard": "stamina", "curve": "logistic", "mid": 0.3, "steepness": -9},  // out of breath
     {"input": "threat", "high": 10},
  ]},
  {"name": "idle", "task": null, "weight": 0.3, "minScore": 0.1},)");

}  // namespace

TEST_CASE("curves follow KKE's formulas") {
  for (int step = 1; step < 20; ++step) {
    const double x = step / 20.0;
    CHECK(Curve::linear(0.7, 0.3)(x) == Approx(0.7 * x + 0.3));
    CHECK(Curve::inverse()(x) == Approx(1 - x));
    CHECK(Curve::quadratic()(x) == Approx(x * x));
    CHECK(Curve{CurveShape::quadratic, 0.5, 3, 0.2, 0.1}(x) ==
          Approx(0.5 * std::pow(std::max(x - 0.2, 0.0), 3) + 0.1));
    CHECK(Curve::logistic(0.3, -12)(x) == Approx(1 / (1 + std::exp(12 * (x - 0.3)))));
    CHECK(Curve::logit()(x) == Approx(std::log(x / (1 - x)) / 10 + 0.5));
    CHECK(Curve::step()(x) == (step >= 10 ? 1 : 0));
    CHECK(Curve::constant(0.25).inverted()(x) == 0.75);
  }
  CHECK(Curve::linear(3)(0.5) == 1);
  CHECK(Curve::linear(0.5)(7) == 0.5);
  CHECK(Curve::linear()(math::infinity) == 0);
  CHECK(Curve::linear()(std::nan("")) == 0);
  CHECK(Curve::quadratic(-1)(0) == 0);
}

TEST_CASE("a logistic curve reaches its limits at the ends of its input") {
  CHECK(Curve::logistic(0.3, 12)(0) == 0);
  CHECK(Curve::logistic(0.3, -12)(1) == 0);
  CHECK(Curve::logistic().inverted()(1) == 0);
  CHECK(Curve::logistic(0)(0) == 0.5);
}

TEST_CASE_METHOD(Traced, "a score is the weight times the compensated product and the earliest wins a tie") {
  UtilitySelector selector = selector_of({{{"three", {}, {fixed(0.8), fixed(0.8), fixed(0.8)}},
                                           {.name = "none", .weight = 2},
                                           {.name = "same", .considerations = {fixed(0.5)}, .weight = 4}}});
  step(selector);
  CHECK(*selector.score("three") == Approx(0.6786).margin(1e-4));
  CHECK(selector.score("none") == 2);
  CHECK(selector.score("same") == 2);
  CHECK(selector.action() == "none");
  CHECK_FALSE(selector.score("unknown"));
}

TEST_CASE_METHOD(Traced, "momentum keeps the running action and nothing runs without a score") {
  double a = 0.5;
  double b = 0;
  UtilitySelector selector = selector_of({{wants("a", reads(a)), wants("b", reads(b, "fear"))}});
  step(selector);
  CHECK(selector.explain()["actions"]["b"]["weakest"] == "fear");
  b = 0.57;
  step(selector);
  CHECK_FALSE(selector.receive(context, {"hello"}));
  b = 0.58;
  step(selector);
  a = b = 0;
  CHECK(step(selector, 2) == Status::running);
  CHECK(trace.take() == "+a a a ?a !a +b b !b");
  CHECK(selector.action().empty());
}

TEST_CASE_METHOD(Traced, "a cooldown starts when an action ends or is interrupted") {
  UtilityAction bite = wants("bite", fixed(1), 2);
  bite.cooldown = 0.3;
  UtilitySelector selector = selector_of({{bite, wants("wait", fixed(0.1))}});
  step(selector, 5);
  CHECK(trace.take() == "+bite bite bite -bite +wait wait wait !wait +bite bite");
  selector.stop(context);
  CHECK(*selector.cooldown_left("bite") == Approx(0.3));
  CHECK(selector.explain()["actions"]["bite"]["cooldown_left"].is_number());
}

TEST_CASE_METHOD(Traced, "an order beats any want whatever its lean and momentum") {
  double ordered = 0;
  UtilityAction order = wants("order", reads(ordered));
  order.tier = 1;
  const auto lean = [](const TaskContext&, const UtilityAction& action) {
    return action.name == "order" ? 0 : 100;
  };
  UtilitySelector selector =
      selector_of({.actions = {wants("senseless", fixed(0)), wants("graze", fixed(1)), order}, .lean = lean});
  step(selector, 2);
  CHECK(*selector.score("graze") == Approx(101 * 1.15));
  CHECK(selector.score("senseless") == 0);
  ordered = 0.001;
  step(selector);
  CHECK(selector.action() == "order");
}

TEST_CASE_METHOD(Traced, "an action that cannot be interrupted yields only to a higher tier") {
  double rival = 0;
  double ordered = 0;
  UtilityOptions options{
      {wants("leap", fixed(0.1)), wants("rival", reads(rival)), wants("order", reads(ordered))}};
  options.actions[0].interruptible = false;
  options.actions[2].tier = 1;
  UtilitySelector selector = selector_of(options);
  step(selector);
  rival = 1;
  step(selector);
  ordered = 1;
  step(selector);
  CHECK(trace.take() == "+leap leap leap !leap +order order");
}

TEST_CASE_METHOD(Traced, "an interval spaces the scorings and once ends with the action") {
  double b = 0;
  UtilitySelector selector = selector_of({{wants("a", fixed(0.1)), wants("b", reads(b), 2)}, 0.3, true});
  step(selector);
  b = 1;
  CHECK(step(selector, 4) == Status::succeeded);
  CHECK(trace.take() == "+a a a a !a +b b b -b");
  b = 0;
  step(selector);
  b = 1;
  selector.rethink();
  step(selector);
  CHECK(selector.action() == "b");
  CHECK(selector_of({{wants("a", fixed(0))}, 0, true}).update(context) == Status::failed);
}

TEST_CASE_METHOD(Traced, "one action is scored against many targets and momentum holds its target") {
  std::array<float, 3> distances{4, 4, 8};
  UtilityAction attack =
      wants("attack",
            {"distance", [](const TaskContext&, const UtilityTarget& target) { return target.position.x; },
             Curve::inverse(), 0, 10});
  attack.cooldown = 9;
  attack.targets = [&](const TaskContext&, FunctionRef<void(const UtilityTarget&)> offer) {
    offer({.id = 9, .position = {math::infinity, 0, 0}});
    for (const std::size_t id : {2U, 1U, 0U}) offer({.id = id, .position = {distances[id], 0, 0}});
  };
  UtilitySelector selector = selector_of({{attack}});
  step(selector);
  CHECK(selector.target().id == 0);
  distances = {4.5F, 4, 8};
  step(selector);
  CHECK(selector.target().position.x == 4.5F);
  distances[2] = 1;
  step(selector);
  CHECK(selector.explain()["target"]["id"] == 2);
  CHECK(trace.take() == "+attack attack attack !attack +attack attack");

  const std::uint64_t before = hash_of(selector);
  const Value scores = selector.breakdown(context)["attack"];
  CHECK(scores.elements().size() == 3);
  CHECK(scores[1]["considerations"][0] ==
        Value::object({{"input", "distance"}, {"value", 4}, {"score", 0.6}}));
  CHECK(hash_of(selector) == before);
}

TEST_CASE_METHOD(Traced, "authored actions read named inputs and the blackboard") {
  Blackboard board;
  const TaskContext inner = context.with(board);
  UtilitySelector selector = *UtilitySelector::read(animal, library());
  REQUIRE_OK(board.set(BlackboardKey<double>{"stamina"}, 0.9));
  selector.update(inner);
  CHECK(selector.action() == "idle");
  REQUIRE_OK(board.set(BlackboardKey<double>{"stamina"}, 0.3));
  selector.update(inner);
  CHECK(*selector.score("back_off") == Approx(2.5 * (0.25 + 0.25 * 0.75 / 2)));
  CHECK(trace.take() == "+run run");
  CHECK(UtilitySelector::check_json(animal)->to_json() ==
        R"({"actions":2,"tasks":["flee"],"inputs":["threat"],"targets":["foes"]})");
}

TEST_CASE("a mistake in the actions gives its place and the nearest name") {
  const auto read = [](const std::string& actions) {
    return refusal(UtilitySelector::read(file_with(actions), library(), "u.json"));
  };
  const auto considering = [&](const std::string& keys) {
    return read(R"({"name": "flee", "considerations": [{)" + keys + "}]}");
  };
  CHECK(read(R"({"name": "fele"})") ==
        "u.json:2:10: actions[0].name: unknown task \"fele\"; did you mean \"flee\"?");
  CHECK(read(R"({"name": "flee", "wieght": 1})") == Has{"did you mean \"weight\""});
  CHECK(read(R"({"name": "flee", "targets": "fose"})") == Has{"did you mean \"foes\""});
  CHECK(read(R"({"name": "flee"}, {"name": "flee"})") ==
        Has{"2:28: actions[1].name: \"flee\" is given twice"});
  CHECK(considering(R"("input": "thraet")") == Has{"did you mean \"threat\""});
  CHECK(considering(R"("input": "threat", "curve": "logistc")") == Has{"did you mean \"logistic\""});
  CHECK(considering(R"("input": "threat", "m": 1, "slope": 2)") == Has{"means the same as \"slope\""});
  CHECK(considering(R"("input": "threat", "low": 1)") == Has{"must differ from low"});
  CHECK(refusal(UtilitySelector::check_json(file_with(R"({"name": "x", "weight": -1})"))) ==
        Has{"weight: must be from 0"});
  CHECK(refusal(UtilitySelector::create({{{.name = "a", .cooldown = std::nan("")}}})) ==
        Has{"actions[0].cooldown"});
}

TEST_CASE_METHOD(Traced, "a save loads under patched actions, even if the running one is gone") {
  UtilitySelector saved = selector_of({{wants("a", fixed(1), 2)}});
  step(saved);
  UtilitySelector patched = selector_of({{wants("new", fixed(0.1)), wants("a", fixed(0.5), 9)}});
  const std::string save_of_running = to_json(saved);
  CHECK(load_json(patched, save_of_running)->changed.size() == 1);
  step(patched);
  CHECK(trace.take() == "+a a a -a");
  CHECK(refusal(load_value(saved, to_value(saved).set("action", "new"))) == Has{"unknown action \"new\""});
  UtilitySelector without = selector_of({{wants("new", fixed(0.1))}});
  trace.take();
  CHECK(load_json(without, save_of_running)->restarted.at(0).task == "a");
  step(without);
  CHECK(trace.take() == "!a +new new");
}

TEST_CASE("a world saved in the middle of an action continues bit for bit and stops all it starts") {
  struct Game {
    Trace trace;
    World world;
    BrainRegistry& brains = world.add_system<BrainRegistry>();

    explicit Game(std::uint64_t seed) : world({.seed = seed}) {
      world.provide(trace);
      brains.define("animal", random_selector(seed)).value();
    }
    std::string step(std::uint64_t count) {
      for (; count > 0; --count) world.step(0.1).value();
      return trace.take();
    }
  };
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    CAPTURE(seed);
    Game first(seed);
    Game second(seed);
    for (int count = 0; count < 3; ++count)
      REQUIRE_OK(first.brains.assign(*first.world.entities().add({}), "animal"));
    first.step(seed - 1);
    REQUIRE_OK(second.world.load(first.world.save()));
    REQUIRE(first.world.hash() == second.world.hash());
    REQUIRE(first.step(80) == second.step(80));
    REQUIRE(first.world.hash() == second.world.hash());
    first.brains.reset();
    REQUIRE(first.trace.starts > 5);
    REQUIRE(first.trace.open == 0);
  }
}

TEST_CASE_METHOD(Traced, "scoring and restarting allocate nothing") {
  const Task selector = random_selector(5);
  trace.quiet = true;
  TaskSlot slot;
  slot.reserve(selector.size());
  const auto work = [&] {
    for (int run = 0; run < 5; ++run) {
      slot.start(selector, context);
      step(slot, 100);
    }
  };
  CHECK(count_allocations(work) == 0);
  CHECK(trace.starts > 20);
}

TEST_CASE("needs rise and conditions fall in one bank, within its limits") {
  DriveBank bank = *DriveBank::create({.drives = {{"hunger", 0.1, 0.3}, {"bleeding", -0.05}}});
  REQUIRE_OK(bank.raise("bleeding", 5));
  REQUIRE_OK(bank.raise("radiation", 0.5));
  REQUIRE_OK(bank.lower("hunger", -1));
  CHECK(count_allocations([&] { bank.update(2); }) == 0);
  CHECK(bank.level("hunger") == Approx(0.5));
  CHECK(bank.level("bleeding") == Approx(0.9));
  CHECK(bank.level("radiation") == Approx(0.48));
  bank.update(100);
  CHECK(bank.explain() == Value::object({{"hunger", 1}}));
  CHECK_FALSE(bank.is_above("bleeding"));

  const std::uint64_t before = hash_of(bank);
  CHECK(refusal(bank.raise("hunger", std::nan(""))) == Has{"amount"});
  CHECK(refusal(bank.raise("", 1)) == Has{"name"});
  CHECK(hash_of(bank) == before);
  CHECK(refusal(DriveBank::create({.drives = {{"a"}, {"a"}}})) == Has{"repeats"});
  CHECK(refusal(DriveBank::create({.drives = {{"a", 0, 2}}})) == Has{"max_level"});
}

TEST_CASE("a saved bank loads by name under changed drives") {
  DriveBank bank = *DriveBank::create({.drives = {{"hunger", 0.1, 0.8}, {"thirst", 0.2, 0.2}}});
  DriveBank patched = *DriveBank::create({.drives = {{"sleep", 0, 0.1}, {"thirst", 0.1}}, .max_level = 0.5});
  REQUIRE_OK(load_json(patched, to_json(bank)));
  patched.update(1);
  CHECK(patched.level("sleep") == Approx(0.1));
  CHECK(patched.level("thirst") == Approx(0.3));
  CHECK(patched.level("hunger") == Approx(0.49));
  CHECK(refusal(load_json(bank, R"({"hunger": -1})")) == Has{"hunger"});
}

TEST_CASE_METHOD(
    Traced, "an input that is a slip for a blackboard entry is refused, and one that is only unset is 0") {
  Blackboard board;
  board.set(BlackboardKey<double>{"hunger"}, 1).value();
  board.set(BlackboardKey<Name>{"mood"}, "calm").value();
  const auto outcome = [&](const Name& input, const TaskContext& given) {
    UtilitySelector selector = selector_of({{{"eat", Probe{"eat"}, {{input}}}}});
    const Status status = selector.update(given);
    CHECK((status == Status::failed) == !selector.mistake());
    return refusal(selector.mistake());
  };
  CHECK(outcome("hunger", context.with(board)) == "accepted");
  CHECK(outcome("thirst", context.with(board)) == "accepted");
  CHECK(outcome("hungr", context.with(board)) ==
        R"(inputs["hungr"]: is not on the blackboard; did you mean "hunger"?)");
  CHECK(outcome("mood", context.with(board)) == Has{"is not a number"});
  CHECK(outcome("hunger", context) == Has{"has no blackboard"});
}

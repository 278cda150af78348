#include <cstdint>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <vector>
#include <wits/fsm.hpp>
#include <wits/goals.hpp>
#include <wits/goap.hpp>
#include <wits/world.hpp>

using namespace wits;
using namespace wits::test;
using goap::Action;
using goap::PlanTask;
using goap::Setback;

namespace {

/// The game's side: what is true, and what has happened.
struct Game {
  goap::State facts{{"targetKnown", true}, {"nearTorch", true}, {"targetLit", true}, {"mana", 10}};
  std::string log;
  Name failing;
  Name fruitless;
  bool quiet = false;
  int senses = 0;

  void note(std::string_view mark, const Name& id) {
    if (!quiet) log += std::string(mark) + id.str() + ' ';
  }
};

/// Takes two updates, and then has its action's effects.
struct Perform {
  Shared<const Action> action;
  int left = 2;

  void start(const TaskContext& context) const { context.get<Game>().note("+", action->id()); }
  Status update(const TaskContext& context) {
    Game& game = context.get<Game>();
    if (game.failing == action->id()) return Status::failed;
    if (--left > 0) return Status::running;
    if (game.fruitless != action->id()) action->apply(game.facts);
    return Status::succeeded;
  }
  void stop(const TaskContext& context, Status outcome) const {
    if (outcome == Status::running) context.get<Game>().note("-", action->id());
  }
  void fields(Archive& archive) { archive.field("left", left, Limits::between(1, 2)); }
};

goap::RunnableAction performed(const Action& action) { return {action, Perform{share(action)}}; }

struct Companion {
  Companion() {
    actions->add(performed(Action("approach").cost(2).needs("targetKnown", true).sets("nearTarget", true)))
        .value();
    actions->add(performed(Action("extinguish").needs("nearTorch", true).sets("targetLit", false))).value();
    actions
        ->add(performed(Action("claim")
                            .needs("nearTarget", true)
                            .needs("targetLit", false)
                            .needs("mana", goap::at_least(10))
                            .sets("targetClaimed", true)))
        .value();
  }

  [[nodiscard]] PlanTask make() const { return PlanTask::create(options).value(); }

  template <class Runner>
  Status tick(Runner& runner, int updates = 1) {
    Status status = Status::running;
    for (; updates > 0 && status == Status::running; --updates) {
      context.now += context.dt;
      status = runner.update(context);
    }
    return status;
  }

  Game game;
  TaskContext root{.dt = 0.1};
  TaskContext context = root.with(game);
  Shared<goap::ActionRegistry> actions = make_shared_object<goap::ActionRegistry>();
  goap::RunnableAction pulse =
      performed(Action("pulse").cost(0.5).sets("targetLit", false).sets("nearTarget", true));
  goap::PlanTaskOptions options{.actions = actions,
                                .goals = {{goap::Goal("claim").needs("targetClaimed", true)}},
                                .sense = [](const TaskContext& inner, goap::State& state) {
                                  state = inner.get<Game>().facts;
                                  ++inner.get<Game>().senses;
                                }};
};

/// One companion in a world.
class CompanionSystem : public System {
 public:
  CompanionSystem(Stage& stage, std::uint32_t expansions) : stage_(stage) {
    companion.options.search.table_size = 0;
    companion.options.expansions_per_update = expansions;
    task_ = companion.make();
    slot.prepare(task_);
  }

  [[nodiscard]] std::string_view name() const override { return "companion"; }
  void decide() override { slot.update(TaskContext::of(stage_, {}).with(companion.game)); }
  void fields(Archive& archive) override {
    archive.field("facts", companion.game.facts);
    archive.field("actions", *companion.actions);
    slot.fields(archive, "task", task_);
  }

  Companion companion;
  TaskSlot slot;

 private:
  Stage& stage_;
  Task task_;
};

}  // namespace

TEST_CASE_METHOD(Companion, "a registry adds all or nothing and withdraws by source or receipt") {
  const auto ids = [&] { return to_json(actions->actions_for(context)); };
  CHECK(refusal(actions->contribute("staff", {pulse, performed(Action("claim"))})) ==
        "actions[1].id: \"claim\" is already registered, by \"base\"");
  CHECK(refusal(actions->contribute("staff", {pulse, performed(Action("x").cost(-1))})) ==
        Has{"actions[1].cost"});
  CHECK(refusal(actions->add(performed(Action("x").sets("mana", "full")))) == Has{"a key has one type"});
  CHECK(ids() == R"(["approach","claim","extinguish"])");

  const auto unequip = actions->contribute("item:sun-staff", {pulse}).value();
  CHECK(ids() == Has{"pulse"});
  CHECK(actions->undo(unequip) == 1);
  pulse.available = [](const TaskContext&) { return false; };
  REQUIRE_OK(actions->add(pulse, "item:sun-staff"));
  CHECK(actions->undo(unequip) == 0);
  CHECK((actions->contains("pulse") && ids() == R"(["approach","claim","extinguish"])"));
  CHECK(actions->revoke("base") == 3);
  CHECK(actions->domain().actions().size() == 1);
}

TEST_CASE_METHOD(Companion, "a plan runs one step at a time and shows its progress") {
  PlanTask task = make();
  CHECK(tick(task, 3) == Status::running);
  CHECK((task.plan().size() == 3 && task.step() == 1 && task.current_action() == "extinguish"));
  CHECK(task.activity() == "extinguish");
  CHECK(tick(task, 3) == Status::succeeded);
  CHECK(game.log == "+approach +extinguish +claim ");
  CHECK((task.replans() == 0 && task.current_action().empty()));
}

TEST_CASE_METHOD(Companion, "a setback makes it plan again until the limit") {
  REQUIRE_OK(actions->add(pulse, "staff"));
  PlanTask task = make();
  SECTION("a precondition no longer holds") {
    tick(task, 2);
    game.facts.set("targetLit", true);
    CHECK(tick(task, 20) == Status::succeeded);
    CHECK(game.log == "+pulse +pulse +claim ");
    CHECK((task.replans() == 1 && task.last_failure().setback == Setback::precondition));
  }
  SECTION("a withdrawn action stops at once") {
    tick(task);
    actions->revoke("staff");
    CHECK(refusal(load_json(task, to_json(task))) == "accepted");
    tick(task);
    CHECK(game.log == "+pulse -pulse +approach ");
    CHECK(to_json(task.last_failure()) == R"({"setback":"unavailable","detail":"pulse"})");
  }
  SECTION("an action replaced in mid-step stops, and its state is not saved as the new one's") {
    tick(task);
    actions->revoke("staff");
    pulse.task = [](const TaskContext&) { return Status::running; };
    REQUIRE_OK(actions->add(pulse, "axe"));
    PlanTask loaded = make();
    CHECK(refusal(load_json(loaded, to_json(task))) == "accepted");
    tick(task);
    CHECK(game.log == "+pulse -pulse ");
  }
  SECTION("a step keeps failing") {
    game.failing = "pulse";
    CHECK(tick(task, 20) == Status::failed);
    CHECK(game.log == "+pulse +pulse +pulse +pulse ");
    CHECK((task.replans() == 3 && task.last_failure().setback == Setback::replan_limit));
  }
  SECTION("the goal does not hold at the end") {
    game.fruitless = "claim";
    CHECK(tick(task, 4) == Status::running);
    CHECK(task.last_failure().setback == Setback::goal_not_met);
    game.fruitless = {};
    CHECK(tick(task, 2) == Status::succeeded);
  }
  SECTION("there is no plan") {
    game.facts.set("mana", 3);
    CHECK(tick(task) == Status::failed);
    CHECK(to_json(task.last_failure()) == R"({"setback":"no-plan","detail":"unreachable"})");
    CHECK(task.explain().to_json() == Has{"claim needs mana >= 10, but it is 3"});
  }
  SECTION("a sensed fact has the wrong type") {
    game.facts.set("mana", "plenty");
    CHECK(tick(task) == Status::failed);
    CHECK(task.last_failure().detail.view() == Has{"state.mana: "});
  }
}

TEST_CASE_METHOD(Companion, "bad options are refused by name") {
  const auto with = [&](auto change) {
    goap::PlanTaskOptions changed = options;
    change(changed);
    return refusal(PlanTask::create(changed));
  };
  CHECK(with([](auto& o) { o.sense = nullptr; }) == "sense: must be given");
  CHECK(with([](auto& o) { o.goals.push_back({goap::Goal("claim")}); }) == Has{"goals[1].id"});
  CHECK(with([](auto& o) { o.retry_interval = -1; }) == Has{"retry_interval"});
  CHECK(with([&](auto& o) { o.fallback = pulse.task; }) == Has{"keep_running"});
}

TEST_CASE_METHOD(Companion, "Think picks a goal only if it has a plan and keeps that plan") {
  const GoalEvaluator idle{.name = "idle", .desirability = [](const TaskContext&) { return 0.1; }};
  Think think =
      Think::create({.evaluators = {goap::evaluator(make(), [](const TaskContext&) { return 0.8; }), idle},
                     .interval = 0})
          .value();
  game.facts.set("mana", 0);
  tick(think);
  CHECK((think.choice() == "idle" && think.score("claim") == 0));
  game.facts.set("mana", 10);
  think.arbitrate(context);
  CHECK(think.goal_as<PlanTask>()->plan().size() == 3);
  tick(think, 6);
  CHECK(game.log == "+approach +extinguish +claim ");
  CHECK(game.facts.get<bool>("targetClaimed") == true);

  game.quiet = true;
  const goap::State fresh = Game().facts;
  const auto whole_plan = [&] {
    game.facts = fresh;
    tick(think, 7);
  };
  whole_plan();
  whole_plan();
  CHECK(count_allocations(whole_plan) == 0);
  CHECK(game.facts.get<bool>("targetClaimed") == true);
}

TEST_CASE_METHOD(Companion, "a snapshot has yuka-kit's shape and resumes at the start of its step") {
  PlanTask task = make();
  tick(task, 3);
  const std::string json = to_json(task.snapshot());
  CHECK(json == R"({"schema":"arcade-ai-yuka-goap-plan","version":1,"goalId":"claim",)"
                R"("plan":["approach","extinguish","claim"],"step":1,"replans":0,"status":"active"})");
  const auto edited = [&](const char* key, const Value& value) -> std::string {
    const auto snapshot = goap::validate_plan_snapshot_json(parse_json(json)->set(key, value).to_json());
    return snapshot ? refusal(task.restore(*snapshot, context)) : refusal(snapshot);
  };
  const std::uint64_t before = hash_of(task);
  CHECK(edited("step", 3) == Has{"must have a step left"});
  CHECK(edited("step", 4) == Has{"past the end"});
  CHECK(edited("extra", 1) == Has{"unknown key"});
  CHECK(edited("version", 2) == Has{"version"});
  CHECK(edited("status", "paused") == Has{"status"});
  CHECK(edited("goalId", "flee") == Has{"goalId: unknown goal"});
  CHECK(edited("plan", Value::array({"approach", "fly"})) == Has{"plan[1]: unknown action"});
  CHECK(edited("replans", 4) == Has{"replans: must be from 0 to 3"});
  CHECK(hash_of(task) == before);

  const int senses = game.senses;
  CHECK(edited("step", 1) == "accepted");
  CHECK((game.senses == senses && game.log == "+approach +extinguish -extinguish "));
  CHECK(tick(task, 4) == Status::succeeded);
  CHECK(game.log == Has{"-extinguish +extinguish +claim "});
  CHECK(goap::validate_plan_snapshot_json(to_json(task.snapshot()))->status == goap::PlanStatus::completed);
}

TEST_CASE("a world saved in a plan step or an unfinished search continues bit for bit") {
  bool saved_searching = false;
  bool saved_stepping = false;
  for (int saved_at = 0; saved_at < 11; ++saved_at) {
    World original;
    World loaded;
    auto& first = original.add_system<CompanionSystem>(1U);
    auto& second = loaded.add_system<CompanionSystem>(1U);
    for (int step = 0; step < saved_at; ++step) REQUIRE_OK(original.step(0.1));
    if (const PlanTask* task = first.slot.as<PlanTask>()) {
      saved_searching |= task->is_searching();
      saved_stepping |= !task->current_action().empty();
    }
    Checkpoint checkpoint;
    original.checkpoint(checkpoint);
    REQUIRE_OK(loaded.load(original.save()));
    first.companion.game.log.clear();
    for (int step = 0; step < 12; ++step) {
      REQUIRE(loaded.hash() == original.hash());
      REQUIRE_OK(original.step(0.1));
      REQUIRE_OK(loaded.step(0.1));
    }
    CHECK(second.companion.game.log == first.companion.game.log);
    CHECK(second.companion.game.facts.contains("targetClaimed"));

    first.companion.actions->revoke("base");
    original.rewind(checkpoint);
    for (int step = 0; step < 12; ++step) REQUIRE_OK(original.step(0.1));
    CHECK(loaded.hash() == original.hash());
  }
  CHECK((saved_searching && saved_stepping));
}

TEST_CASE_METHOD(Companion, "a save that cannot run is refused and changes nothing") {
  PlanTask task = make();
  tick(task, 3);
  const std::uint64_t before = hash_of(task);
  const auto edited = [&](const char* key, const Value& value) {
    return refusal(load_value(task, to_value(task).set(key, value)));
  };
  CHECK(edited("step", 9) == Has{"step"});
  CHECK(edited("step", 3) == Has{"must have a step left"});
  CHECK(edited("goal", "flee") == Has{"unknown goal"});
  CHECK(edited("plan", Value::array({"approach", "fly"})) == Has{"unknown action"});
  CHECK(hash_of(task) == before);
  CHECK(refusal(load_json(*actions, R"({"clam": "base"})")) == Has{"did you mean \"claim\""});
}

TEST_CASE_METHOD(Companion,
                 "a controller plans again on a timer and on demand and keeps a step that stays first") {
  bool asked = false;
  options.keep_running = true;
  options.replan_on = {"alarm"};
  options.should_replan = [&](const TaskContext&) { return asked; };
  const int trigger = GENERATE(0, 1, 2, 3, 4);
  if (trigger == 0) options.replan_interval = 0.1;
  const bool cheaper = GENERATE(false, true);
  PlanTask task = make();
  tick(task);
  if (cheaper) REQUIRE_OK(actions->add(pulse));
  if (trigger == 1) task.invalidate();
  if (trigger == 2) CHECK(task.receive(context, {.name = "alarm"}));
  asked = trigger == 3;
  tick(task);
  CHECK(game.log == (cheaper && trigger != 4 ? "+approach -approach +pulse " : "+approach "));
  CHECK(task.replans() == 0);
}

TEST_CASE_METHOD(Companion, "a controller pursues the first wanted goal that has a plan") {
  const auto is_hurt = [](const TaskContext&, const goap::State& state) {
    return state.get<bool>("hurt") == true;
  };
  options.goals.push_back({goap::Goal("heal").priority(5).needs("hurt", false), is_hurt});
  options.keep_running = true;
  PlanTask task = make();
  game.facts.set("hurt", true);
  tick(task);
  CHECK(task.goal() == "claim");
  REQUIRE_OK(actions->add(performed(Action("bandage").sets("hurt", false))));
  task.invalidate();
  CHECK(tick(task, 20) == Status::running);
  CHECK(game.log == "+approach -approach +bandage +approach +extinguish +claim ");
}

TEST_CASE_METHOD(Companion,
                 "an action on cooldown gives a reason and bounded retries and is used soon after") {
  actions->revoke("base");
  goap::RunnableAction claim = performed(Action("claim").sets("targetClaimed", true));
  claim.available = [](const TaskContext& inner) { return time_reached(inner.now, 1); };
  REQUIRE_OK(actions->add(claim));
  options.keep_running = true;
  options.fallback = [](const TaskContext& inner) {
    inner.get<Game>().facts.set("waited", true);
    return Status::running;
  };
  PlanTask task = make();
  context.dt = 1.0 / 60;
  CHECK(tick(task, 59) == Status::running);
  CHECK((task.last_failure().setback == Setback::no_plan && game.facts.contains("waited")));
  CHECK(task.explain()["no_plan"]["blockers"][0]["cause"] == "unavailable");
  CHECK(game.senses == 4);
  tick(task, 15);
  CHECK(game.log == "+claim ");
}

TEST_CASE_METHOD(Companion, "an action that turns unavailable stops only if it is watched") {
  bool ready = true;
  pulse.available = [&](const TaskContext&) { return ready; };
  REQUIRE_OK(actions->add(pulse));
  options.watch_availability = GENERATE(false, true);
  PlanTask task = make();
  tick(task);
  ready = false;
  tick(task);
  CHECK(game.log == (options.watch_availability ? "+pulse -pulse +extinguish " : "+pulse "));
}

TEST_CASE_METHOD(Companion, "a director is one state that skips steps with no task and plans on each entry") {
  actions->revoke("base");
  REQUIRE_OK(actions->contribute(
      "base", {{Action("aim").sets("aimed", true)},
               performed(Action("fire").needs("aimed", true).sets("targetClaimed", true))}));
  bool panicked = false;
  options.keep_running = true;
  options.check_preconditions = false;
  options.interrupts = {{[&](const TaskContext&) { return panicked; }, "flee"}};
  StateMachine machine = StateChart()
                             .state("combat", make())
                             .state("flee")
                             .arrow("flee", "calm", "combat", [&](const TaskContext&) { return !panicked; })
                             .build()
                             .value();
  tick(machine, 2);
  panicked = true;
  tick(machine);
  CHECK((machine.state() == "flee" && game.log == "+fire -fire "));
  panicked = false;
  tick(machine, 6);
  CHECK((machine.state() == "combat" && game.log == "+fire -fire +fire "));

  options.keep_running = false;
  PlanTask alone = make();
  panicked = true;
  CHECK(tick(alone) == Status::failed);
  CHECK(alone.last_failure().detail.view() == Has{"not in a state machine"});
}

TEST_CASE("pursue senses after every step and names why it stopped") {
  int coins = 0;
  int yield = 1;
  const std::vector<goap::PursuitStep> steps = {{Action("work").adds("coins", 1), [&]() -> Result<void> {
                                                   if (yield < 0)
                                                     return Error(ErrorCode::io, "", "the service is down");
                                                   coins += yield;
                                                   return {};
                                                 }}};
  const auto run = [&](int wanted, const goap::PursuitOptions& options = {}) {
    coins = 0;
    const auto sense = [&] { return goap::State{{"coins", coins}}; };
    const auto pursuit = goap::pursue(goap::Goal().needs("coins", wanted), steps, sense, options);
    if (!pursuit) return pursuit.error().message;
    CHECK(pursuit->last == sense());
    return to_value(pursuit->end).as_string().str() + ' ' + std::to_string(pursuit->steps.size());
  };
  int heard = 0;
  CHECK(run(4, {.on_step = [&](const Name&, const goap::State&) { ++heard; }}) == "reached 4");
  CHECK(heard == 4);
  CHECK(run(0) == "reached 0");
  CHECK(run(-1) == "no-plan 0");
  CHECK(run(4, {.max_steps = 2}) == "step-limit 2");
  CHECK(run(4, {.aborted = [&] { return coins == 1; }}) == "aborted 1");
  yield = 2;
  CHECK(run(4) == "reached 2");
  yield = 0;
  CHECK(run(4) == "stalled 3");
  yield = -1;
  CHECK(run(4) == "the service is down");
}

TEST_CASE("a plan whose goal or action a patch has taken away stops its step and plans again") {
  Companion before;
  PlanTask running = before.make();
  before.tick(running);
  REQUIRE(running.current_action() == "approach");

  Companion after;
  after.actions = make_shared_object<goap::ActionRegistry>();
  after.actions->add(after.pulse).value();
  after.options.actions = after.actions;
  after.options.goals = {{goap::Goal("darken").needs("targetLit", false)}};
  PlanTask patched = after.make();
  CHECK(load_json(patched, to_json(running)).value().restarted.at(0).task == "approach");
  CHECK(after.tick(patched, 3) == Status::succeeded);
  CHECK(after.game.log == "-pulse +pulse ");
}

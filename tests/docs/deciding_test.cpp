#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sample_game.hpp"

namespace {

#include "core-3.inc"

struct Wounded {
  double health = 1;
  wits::EntityId target{};
#include "saves-1.inc"
};

struct GoTo {
  static constexpr std::string_view kind = "go_to";
  wits::Vec3 target{};
  static wits::Status update(const wits::TaskContext& /*context*/) { return wits::Status::succeeded; }
  void fields(wits::Archive& archive) { archive.field("target", target); }
};

/// A game that has commands and little else.
struct CommandedGame {
  std::vector<wits::GameCommand> commands;
  int ticks = 0;

  wits::CommandResult submit(const wits::GameCommand& command) {
    commands.push_back(command);
    return {.accepted = true};
  }
  static void describe(wits::GovernorObservation& seen) {
    seen.enemies = {{.id = "orc", .position = {9, 0, 0}}};
  }
  void tick() { ++ticks; }
  [[nodiscard]] bool is_over() const { return ticks == 3; }
};

}  // namespace

TEST_CASE("core.md makes a world") {
  const wits::ParallelFor my_parallel_for;
  const double dt = -1;
  std::string logged;
  const auto log = [&](std::string_view text) { logged = text; };
#include "core-1.inc"
  CHECK(steering.name() == "steering");
  CHECK(logged == wits::test::Has{"dt"});
  CHECK(Reload{}.update({.dt = 2}) == wits::Status::succeeded);
}

TEST_CASE_METHOD(SampleGame, "core.md slows distant agents") {
  const wits::EntityId player = add();
#include "core-4.inc"
  CHECK(detail.rate_limit(add({50, 0, 0})) == 5);
}

TEST_CASE("saves.md lists fields and asks the game") {
  CHECK(wits::test::refusal(wits::validate(Wounded{0, {1, 1}})) == "target: the dead have no target");
  // NOLINTBEGIN(readability-identifier-naming): members in the sample.
  const wits::World stage_;
  const wits::Function<double(wits::Vec3)> light_at_ = [](wits::Vec3) { return 0.25; };
  // NOLINTEND(readability-identifier-naming)
  const wits::EntityId agent;
  const wits::EntityId target;
  const wits::Vec3 position{};
#include "saves-3.inc"
  CHECK(light == 0.25);
}

TEST_CASE("fsm.md builds and rewires a machine") {
  using Patrol = Busy;
  using Chase = Busy;
  using Search = Busy;
  using Flee = Busy;
  const auto sees_intruder = [](const wits::TaskContext&) { return true; };
#include "fsm-1.inc"
  CHECK(guard.state() == "chase");
#include "fsm-2.inc"
  coward->update({});
  CHECK(coward->state() == "flee");
}

TEST_CASE_METHOD(SampleGame, "goals.md thinks and queues subgoals") {
  using Wander = Busy;
  using Flee = Busy;
  using PickUp = Quick;
  const wits::EntityId rabbit = add();
  const auto danger = [](const wits::TaskContext&) { return 1.0; };
#include "goals-1.inc"
  play(1);
  CHECK(world.activity(rabbit) == "flee");
  static const auto nearest_apple = [](const wits::TaskContext&) { return wits::Vec3{1, 0, 0}; };
#include "goals-2.inc"
  CHECK(fetch->update({}) == wits::Status::running);
  CHECK(fetch->update({}) == wits::Status::succeeded);
}

TEST_CASE_METHOD(SampleGame, "goap.md plans and runs a plan") {
  using Approach = Quick;
  using Claim = Quick;
#include "goap-1.inc"
  CHECK(plan.actions == wits::Vector<wits::Name>{"walk", "chop", "chop"});
  CHECK(plan.cost == 5);
  const RunnableAction emit_pulse{Action("pulse")};
  static const auto is_near = [](wits::EntityId) { return false; };
  const auto how_greedy = [](const wits::TaskContext&) { return 1.0; };
#include "goap-2.inc"
  think->update({});
  CHECK(think->choice() == "claim");
  CHECK(read_problem(sample("goap-1.json"))->domain.actions().size() == 1);
  CHECK(validate_plan_snapshot_json(sample("goap-3.json"))->step == 1);
}

TEST_CASE("tree.md runs a tree") {
  using Throw = Busy;
  using Shoot = Busy;
  const wits::TaskContext context{.dt = 0.1};
#include "tree-1.inc"
  CHECK(soldier.activity() == "reload");
  REQUIRE_OK(wits::BehaviorTree::check_json(sample("tree-1.json")));
}

TEST_CASE_METHOD(SampleGame, "utility.md scores actions and drives") {
  using Graze = Busy;
  using Flee = Busy;
  using Heel = Busy;
  const auto hunger = [](const wits::TaskContext&) { return 0.9; };
  const auto fear = [](const wits::TaskContext&) { return 0.1; };
  const auto called = [](const wits::TaskContext&) { return 0.0; };
  const auto look_for_food = [&] { log("hungry"); };
#include "utility-1.inc"
  CHECK(sheep.action() == "graze");
#include "utility-2.inc"
  CHECK(bank.level("bleeding") == Approx(0.395));
  REQUIRE_OK(wits::UtilitySelector::check_json(sample("utility-1.json")));
}

TEST_CASE_METHOD(SampleGame, "commands.md sends intents, steering and proposals") {
  CommandedGame game;
  const wits::Vec3 position{};
  const auto sender = [&] {
#include "commands-1.inc"
    return adapter;
  };
  const wits::CommandAdapter adapter = sender();
  wits::Vehicle vehicle{.velocity = {1, 0, 0}};
  const wits::GameEntityState slime{.id = "slime"};
  const bool can_move = true;
#include "commands-2.inc"
  const wits::Name observation_digest = wits::sha256_hex("seen");
  const wits::Name rules_digest = wits::sha256_hex("rules");
  const std::int64_t tick = 4;
  const std::array proposals{wits::SemanticCommandProposal{.stream_id = "s",
                                                           .observation_digest = observation_digest,
                                                           .proposal_id = "p",
                                                           .goal_id = "g",
                                                           .binding_id = "forge",
                                                           .reason_code = "r"}};
  const struct {
    static wits::Name action_of(const wits::Name& binding) { return binding; }
  } catalog;
#include "commands-3.inc"
  CHECK(stream.view().starts_with("stream:"));
  REQUIRE(game.commands.size() == 3);
  CHECK(game.commands.back().action == "forge");
}

TEST_CASE("governors.md decides for a hunter") {
  const wits::Vec3 hero{};
#include "governors-1.inc"
  CHECK(decision->intent.payload.to_json() == R"({"actionId":"shoot","targetId":"orc"})");
}

TEST_CASE("governors.md plays a class of its own") {
  CommandedGame game;
  const auto adapter =
      *wits::CommandAdapter::create([&](const wits::GameCommand& command) { return game.submit(command); });
#include "governors-2.inc"
#include "governors-3.inc"
  CHECK(report->outcome == wits::PlaythroughOutcome::complete);
  CHECK(report->last_step->decision.rule == "approach");
}

TEST_CASE("encounters.md meets wolves") {
  const wits::Vec3 hero{};
  const auto is_walkable = [](wits::Vec3) { return true; };
  const auto spawn = [](const wits::Name&, wits::Vec3) {};
  const std::int64_t steps = 1;
#include "encounters-1.inc"
  CHECK(decision.chance == 0.1);
  CHECK(wits::EncounterTable::read(sample("encounters-1.json"))->entries().size() == 2);
}

TEST_CASE("routines.md sends the smith to work") {
  const wits::Vec3 here{12, 0, 8};
  const auto carry_out = [](const wits::Intent&) { return true; };
#include "routines-1.inc"
  CHECK(smith.has_completed(3, "forge-shift"));
  CHECK(wits::RoutineSchedule::read(sample("routines-1.json"))->entries.size() == 2);
}

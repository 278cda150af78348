#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "../../examples/dungeon/player.hpp"
#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// A walk to x = 10, a metre a tick.
struct Corridor {
  float x = 0;
  float velocity = 0;
  float wall = 100;
  float trap = 100;  ///< commands are rejected from here on
  std::string calls;
  ClassGovernor governor = ClassGovernor::create("knight").value();
  CommandAdapter adapter = CommandAdapter::create([this](const GameCommand& command) {
                             calls += 'd';
                             velocity = command.vector.x;
                             return x < trap ? CommandResult{true} : CommandResult{false, 0, "trapped"};
                           }).value();
  PlaythroughOptions options{
      .entity_id = "hero",
      .observe =
          [this](GovernorObservation& seen) {
            calls += 'o';
            seen.actor.position.x = x;
            seen.objective = GovernorObjective{.position = {20, 0, 0}};
          },
      .advance =
          [this] {
            calls += 'a';
            x = math::smaller(x + velocity, wall);
          },
      .is_complete = [](const GovernorObservation& seen) { return seen.actor.position.x >= 10; }};

  Result<PlaythroughReport> run() { return run_governed_playthrough(governor, adapter, options); }
};

void check_against_brawler(const dungeon::HeroClass& hero) {
  const dungeon::Tally governed = dungeon::survey(hero, class_policy(hero.name).value(), 1, 100);
  const dungeon::Tally brawled = dungeon::survey(hero, dungeon::brawler_policy(hero), 1, 100);
  CHECK(governed.escaped >= 95);
  CHECK(brawled.escaped <= 50);
  CHECK(brawled.damage_taken > 2 * governed.damage_taken);
  CHECK(brawled.died >= 50);  // It loses by fighting, not by a fault.
  CHECK(governed.rejected + brawled.rejected == 0);
}

}  // namespace

TEST_CASE("a playthrough observes and dispatches and advances until it is complete") {
  Corridor game;
  game.x = 8;
  game.options.max_steps = 2;
  game.options.on_step = [&](const GovernorObservation&, const PlaythroughStep& step) {
    game.calls += std::to_string(step.index);
  };
  const PlaythroughReport report = game.run().value();
  CHECK(report.outcome == PlaythroughOutcome::complete);
  CHECK(game.calls == "od0aod1ao");
  CHECK(report.steps == 2);
  CHECK(report.commands == 2);
  CHECK(report.last_observation.actor.position.x == 10);
  CHECK_FALSE(game.run()->last_step);
}

TEST_CASE("a playthrough stalls only by its progress key and otherwise runs out of steps") {
  Corridor game;
  game.wall = 4;
  PlaythroughReport report = game.run().value();
  CHECK(to_value(report.outcome) == "max-steps");
  CHECK(report.steps == 10'000);
  game.x = 0;
  game.options.progress_key = [](const GovernorObservation& seen) {
    return static_cast<std::uint64_t>(seen.actor.position.x);
  };
  report = game.run().value();
  CHECK(to_value(report.outcome) == "stalled");
  CHECK(report.steps == 4 + 300);
}

TEST_CASE("a rejected command ends a playthrough before the game advances") {
  Corridor game;
  game.trap = 1;
  const PlaythroughReport report = game.run().value();
  CHECK(to_value(report.outcome) == "command-rejected");
  CHECK(game.calls == "odaod");
  CHECK(report.last_step->dispatch.result->reason == "trapped");
  CHECK(report.last_step->decision.goal == GovernorGoal::objective);
}

TEST_CASE("a wait advances the game without a command and steady steps allocate nothing") {
  Corridor game;
  game.options.observe = [](GovernorObservation& seen) { seen.actor.movement_available = false; };
  game.options.max_steps = 3;
  CHECK(game.run()->commands == 0);
  CHECK(game.calls == "aaa");

  game.options.observe = [](GovernorObservation& seen) {
    seen.enemies.resize(1);
    seen.enemies[0].id = seen.enemies[0].id == "a" ? "b" : "a";
  };
  game.options.advance = [&] { game.calls.clear(); };
  REQUIRE(game.run()->commands == 3);
  const std::size_t for_few = count_allocations([&] { game.run().value(); });
  game.options.max_steps = 300;
  CHECK(count_allocations([&] { game.run().value(); }) == for_few);
}

TEST_CASE("a playthrough refuses bad options and names the step of a bad observation") {
  Corridor game;
  game.options.advance = [&] { game.x = -math::infinity; };
  CHECK(refusal(game.run()) == Has{"steps[1].observation.actor.position[0]: must be finite"});
  game.options.stall_limit = 0;
  CHECK(refusal(game.run()) == Has{"stall_limit: must be from 1"});
  game.options.observe = nullptr;
  CHECK(refusal(game.run()) == "observe: must not be empty");
}

TEST_CASE("the knight finishes the dungeon where a brawler does not", "[slow]") {
  check_against_brawler(dungeon::hero_classes[0]);
}
TEST_CASE("the hunter finishes the dungeon where a brawler does not", "[slow]") {
  check_against_brawler(dungeon::hero_classes[1]);
}
TEST_CASE("the mage finishes the dungeon where a brawler does not") {
  check_against_brawler(dungeon::hero_classes[2]);
}

TEST_CASE("every rule of every class is used in the dungeon and a seed repeats exactly") {
  for (const dungeon::HeroClass& hero : dungeon::hero_classes) {
    const ClassPolicy policy = class_policy(hero.name).value();
    const auto rules_used = [&](std::uint64_t first_seed) {
      std::vector<Name> rules;
      const auto witness = [&](const GovernorDecision& decision, const auto&, const auto&) {
        rules.push_back(decision.rule);
      };
      for (std::uint64_t seed = first_seed; seed < first_seed + 3; ++seed)
        dungeon::play(hero, policy, seed, witness).value();
      return rules;
    };
    const std::vector<Name> used = rules_used(1);
    CHECK((used == rules_used(1)));
    CHECK((used != rules_used(4)));
    for (const Vector<ClassRule>* rules : {&policy.defense, &policy.combat}) {
      for (const ClassRule& rule : *rules) {
        CAPTURE(hero.name, rule.name);
        // This game always lets a guard be dropped.
        CHECK((std::count(used.begin(), used.end(), rule.name) > 0) == (rule.name != "await-release"));
      }
    }
  }
}

TEST_CASE("the dungeon rejects what its rules forbid") {
  dungeon::Game game(dungeon::hero_classes[0], 1);
  const auto answer = [&](const char* action, const Value& payload = {}) {
    return game.submit(GameCommand::act("hero", action, payload)).reason;
  };
  const Value strike = Value::object({{"actionId", "strike"}, {"targetId", game.state().monsters[0].id}});
  CHECK(game.submit(GameCommand::transfer_map("hero", "exit", {})).reason == "no-such-command");
  CHECK(game.submit(GameCommand::move("hero", {1, 0}, 5)).reason == "too-fast");
  CHECK(answer("combat:use", strike) == "out-of-range");
  CHECK(answer("combat:use", Value::object({{"actionId", "bolt"}})) == "no-such-skill");
  CHECK(answer("interact", Value::object({{"objectId", "door"}})) == "not-at-hand");
  CHECK(answer("use-heal").empty());
  CHECK(answer("use-heal") == "one-command-a-tick");
  game.tick();
  CHECK(game.submit(GameCommand::move("hero", {1, 0})).reason == "busy");
  for (int tick = 0; tick < 3; ++tick) game.tick();
  CHECK(answer("use-heal") == "no-potion");
  CHECK(answer("guard", Value::object({{"active", true}})).empty());
  game.tick();
  CHECK(answer("combat:use", strike) == "guarding");

  // The same hero fails a playthrough if it does not ask what is ready.
  dungeon::Game fresh(dungeon::hero_classes[0], 1);
  ClassGovernor governor =
      ClassGovernor::create("knight", dungeon::governor_options(dungeon::hero_classes[0])).value();
  const auto careless = [&](GovernorObservation& seen) {
    dungeon::observe(fresh.state(), seen);
    seen.actor.ready_actions.reset();
  };
  const auto report = run_governed_playthrough(
      governor,
      CommandAdapter::create([&](const GameCommand& command) { return fresh.submit(command); }).value(),
      {.entity_id = "hero",
       .observe = careless,
       .advance = [&] { fresh.tick(); },
       .is_complete = [&](const GovernorObservation&) { return fresh.state().is_over(); }});
  CHECK(report->outcome == PlaythroughOutcome::command_rejected);
}

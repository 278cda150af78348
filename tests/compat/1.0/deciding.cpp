// core, world, the five deciders, commands, governors, encounters and routines, as 1.0 offers them.
#include <wits/commands.hpp>
#include <wits/core.hpp>
#include <wits/encounters.hpp>
#include <wits/fsm.hpp>
#include <wits/goals.hpp>
#include <wits/goap.hpp>
#include <wits/governors.hpp>
#include <wits/routines.hpp>
#include <wits/tree.hpp>
#include <wits/utility.hpp>

#include "game.hpp"

namespace {

struct Purse {
  std::int64_t coins = 0;
  double full = 0;

  void fields(wits::Archive& archive) {
    archive.field("coins", coins);
    archive.field("full", full, wits::limits::fraction);
    archive.require(coins > 0 || full == 0, "full", "an empty purse is not full");
  }
};

void use_core() {
  wits::EntityManager entities;
  const wits::EntityId cat = entities.add({.position = {3, 0, 4}, .name = "cat"}).value();
  EXPECT(entities.find_by_name("cat") == cat);
  EXPECT(wits::length(entities[cat].position) == 5);
  entities.remove(cat);
  EXPECT(entities.find(cat) == nullptr);

  const Purse purse{3, 0.5};
  EXPECT(wits::hash_of(wits::from_json<Purse>(wits::to_json(purse)).value()) == wits::hash_of(purse));
  EXPECT(!wits::validate(Purse{0, 1}));
  EXPECT(wits::from_json<Purse>(R"({"coins": "many"})").error().code == wits::ErrorCode::wrong_type);
  EXPECT(wits::parse_json(R"({"a": [1]})").value().to_json() == R"({"a":[1]})");
  EXPECT(wits::UnitConverter{.units_per_meter = 16}.from_2d({32, 16}) == wits::Vec3{2, 0, 1});
}

void use_world_and_goals() {
  wits::World world({.seed = 3});
  auto& brains = world.add_system<wits::BrainRegistry>();
  const auto late = [](const wits::TaskContext& context) { return context.now > 2 ? 1.0 : 0.0; };
  const auto always = [](const wits::TaskContext&) { return 0.5; };
  const auto think =
      wits::Think::create({.evaluators = {{.name = "work", .desirability = always, .goal = Chore{9}},
                                          {.name = "nap", .desirability = late, .goal = Chore{9}}},
                           .interval = 0.5});
  brains.define("clerk", think.value(), {.rate = 5}).value();
  const wits::EntityId clerk = world.entities().add({}).value();
  brains.assign(clerk, "clerk").value();
  pass(world, 1);
  wits::Checkpoint morning;
  world.checkpoint(morning);
  const std::string save = world.save();
  pass(world, 3);
  EXPECT(world.activity(clerk) == "nap");
  world.rewind(morning);
  EXPECT(world.activity(clerk) == "work");
  EXPECT(world.load(save).value().changed.empty());
  EXPECT(world.hash() == morning.hash());
  EXPECT(!world.step(-1));
}

void use_fsm_tree_and_utility() {
  const wits::TaskContext second{.dt = 1};
  wits::StateMachine door = wits::StateChart("door")
                                .state("opening", Chore{})
                                .state("open")
                                .on_success("opening", "open")
                                .build()
                                .value();
  door.update(second);
  EXPECT(door.is_in("open"));
  door.change_to("opening", second).value();
  EXPECT(door.state() == "opening");

  using wits::TreeNode;
  wits::BehaviorTree errand =
      wits::BehaviorTree::create(
          TreeNode::sequence({TreeNode::task("shop", Chore{}), TreeNode::task("cook", Chore{9})}))
          .value();
  errand.update(second);
  errand.update(second);
  EXPECT(errand.activity() == "cook");

  const auto thirst = [](const wits::TaskContext&) { return 0.8; };
  wits::UtilitySelector ox =
      wits::UtilitySelector::create(
          {.actions = {{.name = "stand", .task = Chore{9}, .weight = 0.1},
                       {.name = "drink", .task = Chore{9}, .considerations = {{"thirst", thirst}}}}})
          .value();
  ox.update(second);
  EXPECT(ox.action() == "drink");
  wits::DriveBank needs = wits::DriveBank::create({.drives = {{"thirst", 0.25}}}).value();
  needs.update(2);
  EXPECT(needs.level("thirst") == 0.5);
}

void use_goap() {
  namespace goap = wits::goap;
  const goap::Action mine = goap::Action("mine").cost(3).adds("ore", 1);
  const goap::Action smelt = goap::Action("smelt").needs("ore", goap::at_least(2)).sets("iron", true);
  const goap::Goal iron = goap::Goal("iron").needs("iron", true);
  const goap::State nothing{{"ore", 0}, {"iron", false}};
  EXPECT(goap::Planner().plan(goap::Domain::compile({mine, smelt}).value(), nothing, iron)->cost == 7);
  EXPECT(!goap::explain(goap::Domain::compile({smelt}).value(), nothing, iron)->describe().empty());

  const auto actions = wits::make_shared_object<goap::ActionRegistry>();
  actions->add({mine, Chore{9}}).value();
  actions->add({smelt, Chore{}}).value();
  goap::PlanTask task = goap::PlanTask::create({.actions = actions,
                                                .goals = {{iron}},
                                                .sense = [](const wits::TaskContext&,
                                                            goap::State& state) { state.set("ore", 1); }})
                            .value();
  EXPECT(task.update({.dt = 1}) == wits::Status::running);
  EXPECT(task.snapshot().plan.size() == 2);
}

void use_commands_and_governors() {
  int commands = 0;
  const auto adapter = wits::CommandAdapter::create([&](const wits::GameCommand&) {
                         ++commands;
                         return wits::CommandResult{.accepted = true};
                       }).value();
  auto governor = wits::ClassGovernor::create("hunter", {.actions = {{"hunter_shot", {"loose"}}}}).value();
  const auto decision =
      governor.decide({.actor = {.hp = 9, .max_hp = 10}, .enemies = {{.id = "rat", .position = {0, 0, 6}}}});
  EXPECT(decision->intent.name == "loose");
  EXPECT(!adapter.dispatch("ranger", {}, decision->intent)->rejected());
  EXPECT(commands == 1);
  EXPECT(wits::sha256_hex("abc").view().starts_with("ba7816bf"));
}

void use_encounters_and_routines() {
  const auto table = wits::EncounterTable::create({{.id = "bats", .formation = {.count = 4}}}).value();
  auto director = wits::EncounterDirector::create(wits::Random(5), {.base_chance = 1}).value();
  std::size_t bats = 0;
  for (std::int64_t step = 0; step < 200 && bats == 0; ++step) {
    const auto met = director.consider({.step = step, .map_id = "cave"}, table).value();
    if (met.plan) bats = wits::generate_formation(*met.plan)->positions.size();
  }
  EXPECT(bats == 4);

  const wits::RoutineSchedule day{
      .home = wits::RoutineDestination{.map_id = "inn"},
      .entries = {{.id = "dawn", .start_minute = 240, .end_minute = 420, .map_id = "inn", .action = "bake"}}};
  auto baker = wits::RoutineAgent::create(wits::share(day)).value();
  const auto chore = baker.decide({.day = 1, .minute_of_day = 300, .map_id = "inn"}).value();
  EXPECT(chore.intent.name == "bake");
  baker.acknowledge(chore, true).value();
  EXPECT(baker.has_completed(1, "dawn"));
}

}  // namespace

int main() {
  use_core();
  use_world_and_goals();
  use_fsm_tree_and_utility();
  use_goap();
  use_commands_and_governors();
  use_encounters_and_routines();
}

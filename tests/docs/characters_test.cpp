#include <optional>
#include <sstream>
#include <string>
#include <string_view>

#include "sample_game.hpp"

TEST_CASE("perception.md sees a hero") {
  static const auto hits_wall = [](wits::Vec3, wits::Vec3) { return false; };
  bool seen = false;
  const auto shoot = [&] { seen = true; };
  const auto search = [](wits::Vec3) {};
#include "perception-1.inc"
  wits::StateMachine machine = *wits::StateChart().state("patrol").state("chase").build();
  const wits::TaskContext context;
#include "perception-2.inc"
  CHECK(machine.state() == "chase");
  CHECK(wits::from_json<wits::Senses>(sample("perception-1.json"), {.authored = true})->sight.range == 8);
}

TEST_CASE_METHOD(SampleGame, "awareness.md notices a dog") {
  auto& perception = world.add_system<wits::PerceptionSystem>();
  const wits::Vec3 bark_at{0, 0, 2};
  const wits::EntityId sheep = add();
  const wits::EntityId dog = add(bark_at);
  const auto run_from = [&](wits::Vec3) { log("run"); };
#include "awareness-1.inc"
  CHECK(logged == "run");
}

TEST_CASE_METHOD(SampleGame, "relations.md makes enemies") {
  const wits::EntityId raider = add();
  const wits::EntityId hero = add();
  const auto open_fire = [&] { log("fire"); };
#include "relations-1.inc"
  CHECK(logged == "fire");
}

TEST_CASE_METHOD(SampleGame, "characters.md makes an enemy") {
  const wits::Shared<wits::NavMap> map = walled_yard();
  const wits::EntityId hero = add({4, 0, 11});
  const std::string_view orc_json = R"({"schema": "wits-tree", "version": 1, "root": "attack"})";
  const auto take_damage = [](wits::EntityId, double) { return 0.5; };
#include "characters-1.inc"
  CHECK(characters.find(hero)->health == 0.5);

  wits::Scenario scenario = wits::Scenario::read(sample("characters-1.json")).value();
  while (scenario.world().tick() < scenario.ticks()) scenario.step().value();
  CHECK(scenario.expectations()[0].status == wits::ExpectationStatus::met);
}

TEST_CASE_METHOD(SampleGame, "combat.md hunts a player") {
  const wits::EntityId player = add({0.5F, 0, 2.5F});
  const auto deal_damage = [](wits::EntityId) {};
#include "combat-1.inc"
  play(1);
  CHECK(combat.state(guard) == "attack");
#include "combat-2.inc"
  REQUIRE_OK(combat.spawn({.machine = "coward"}));
}

TEST_CASE_METHOD(SampleGame, "combat-brains.md shoots and chases") {
  const wits::Vec3 here{};
  const wits::Vec3 hero{8, 0, 0};
  const auto carry_out = [&](const wits::Intent& intent) { log(intent.name); };
#include "combat-brains-1.inc"
  CHECK(logged == "arrow");
  auto& brains = world.add_system<wits::BrainRegistry>();
  const wits::EntityId orc = add();
  const wits::Vec3 hero_position = hero;
#include "combat-brains-2.inc"
  play(1);
  CHECK(world.activity(orc) == "chase");
}

TEST_CASE_METHOD(SampleGame, "soldiers.md posts a bandit") {
  const wits::Shared<wits::NavMap> map = walled_yard();
  const wits::EntityId hero = add({4, 0, 13});
  const auto bullet_hits = [](const wits::Event&) { return true; };
  const auto take_damage = [](wits::EntityId, double) { return 0.5; };
#include "soldiers-1.inc"
  play(1);
  CHECK(world.find<wits::SquadSystem>()->find("camp")->target->target == hero);
  REQUIRE_OK(troops.define_roster(wits::soldiers::Roster::read(sample("soldiers-1.json")).value()));
}

TEST_CASE_METHOD(SampleGame, "creatures.md scares a sheep") {
  const wits::Shared<wits::NavMap> navmesh = walled_yard();
  const wits::Vec3 trough{12, 0, 12};
  const wits::Vec3 position{4, 0, 4};
  const wits::Vec3 velocity{};
  const double yaw = 0;
  const auto draw = [&](const wits::Vehicle&, wits::Animation, std::optional<wits::Vec3>) { log("*"); };
  const auto deal_damage = [](wits::EntityId, wits::EntityId) {};
#include "creatures-1.inc"
  CHECK(logged == "**");
  play(1);
  CHECK(world.activity(sheep) == "flee");
}

TEST_CASE("scenarios.md meets its expectation") {
  const auto read_shipped = [](std::string_view path) -> wits::Result<std::string> {
    return wits::test::read_file(wits::test::source_folder() + "/examples/scenarios/" + std::string(path));
  };
  wits::Scenario scenario =
      wits::Scenario::read(sample("scenarios-1.json"), {.read_file = read_shipped}).value();
  while (scenario.world().tick() < scenario.ticks()) scenario.step().value();
  CHECK(scenario.expectations()[0].status == wits::ExpectationStatus::met);
}

TEST_CASE("replay.md records and asks why") {
  std::string logged;
  const auto log = [&](std::string_view text) { logged += text; };
  const auto add_my_brains = [](wits::World&) { return wits::Result<void>{}; };
  std::ostringstream file;
  wits::EntityId guard;
  {
    wits::World world;
    guard = *world.add_system<wits::CombatSystem>().spawn({});
    const auto play = [&] {
      for (int tick = 0; tick < 4210; ++tick) world.step(0.02).value();
    };
#include "replay-1.inc"
    std::ostringstream last_seconds;
    const bool tester_pressed_f9 = true;
    std::swap(file, last_seconds);
#include "replay-2.inc"
    std::swap(file, last_seconds);
    CHECK(wits::Recording::read(last_seconds.str())->first_tick() > 7000);
  }
  const std::string bytes = file.str();
#include "replay-3.inc"
  CHECK(logged == wits::test::Has{"patrol"});
}

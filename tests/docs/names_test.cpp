#include <string>

#include "sample_game.hpp"

TEST_CASE_METHOD(SampleGame, "names.md declares a name in a file and in code") {
  std::string file = sample("names-1.json");
  REQUIRE_OK(wits::Scenario::read(file));
  file.replace(file.find("[\"Watch\"]"), 9, "[]");
  CHECK(wits::test::refusal(wits::Scenario::read(file)) == wits::test::Has{"did you mean \"watch\""});

  const wits::EntityId impostor = add();
#include "names-1.inc"
  CHECK(relations.group(impostor) == "Watch");
}

TEST_CASE_METHOD(SampleGame, "alife.md keeps a soldier's own data") {
  const wits::EntityId soldier = world.add_system<wits::SoldierSystem>().spawn({}).value();
#include "alife-1.inc"
  wits::World loaded;
  loaded.add_system<wits::SoldierSystem>();
  REQUIRE_OK(loaded.load(world.save()));
  CHECK(loaded.find<wits::BrainRegistry>()->blackboard(soldier)->get(bribes) == 30);
}

#include <cstdint>
#include <support/test.hpp>
#include <wits/wits.hpp>

using namespace wits;
using namespace wits::test;

namespace {

Shared<NavMap> two_yards() { return make_nav_map(share(*Grid::from_rows({"..#..", "..#..", "..#.."}))); }

EntityId add_player(World& world) {
  return world.entities().add({.position = {4.5F, 0, 1.5F}, .moved_by_game = true, .name = "player"}).value();
}

/// It faces the player, across the wall.
EntityId add_watcher(World& world, EntityId player) {
  const EntityId watcher = world.entities().add({.position = {0.5F, 0, 1.5F}, .heading = {1, 0, 0}}).value();
  auto& senses = world.add_system<PerceptionSystem>();
  senses.add_observer(watcher).value();
  senses.add_target(player, {.scent = 1}).value();
  return watcher;
}

}  // namespace

TEST_CASE("the game's raycast counts instead of a map's walls, whichever was set first") {
  World world;
  const EntityId player = add_player(world);
  const EntityId watcher = add_watcher(world, player);
  auto& senses = *world.find<PerceptionSystem>();
  const auto sight = [&] { return senses.report(watcher, player).value().sight.verdict; };

  senses.set_line_of_sight([](const SightLine&) { return true; });
  REQUIRE_OK(world.add_system<CreatureSystem>().set_map(two_yards()));
  CHECK(sight() == SenseVerdict::sensed);
  senses.set_line_of_sight({});
  CHECK(sight() == SenseVerdict::wall);
}

TEST_CASE("asking about one target tells of it alone, and of no sense that the observer lacks") {
  World world;
  const EntityId player = add_player(world);
  CHECK(refusal(describe(world, player, player)) == Has{"has no senses"});
  const EntityId watcher = add_watcher(world, player);
  REQUIRE_OK(use_map(world, two_yards()));
  for (int step = 0; step < 20; ++step) world.step(0.1).value();

  const Vector<Sentence> sentences = describe(world, watcher, player).value();
  REQUIRE(sentences.size() == 2);
  CHECK(sentences[0].text == "Does not see player: it is 4 m away, but a wall blocks the line of sight.");
  CHECK(sentences[1].text == Has{"Does not hear player"});
}

TEST_CASE("a brain's word is the activity, though the crowd and the orders were added later") {
  World world;
  auto& brains = world.add_system<BrainRegistry>();
  const EntityId agent = world.add_system<CrowdSystem>().spawn({}).value();
  REQUIRE_OK(world.add_system<OrderSystem>().give(agent, {.kind = OrderKind::move_to}));
  CHECK(world.activity(agent) == "move_to");
  REQUIRE_OK(brains.define("rest", actions::Wait{}));
  REQUIRE_OK(brains.assign(agent, "rest"));
  REQUIRE_OK(world.step(0.1));
  CHECK(world.activity(agent) == "wait");
}

TEST_CASE("a load says when the systems were added in another order") {
  World saved;
  saved.add_system<Relations>();
  saved.add_system<BrainRegistry>();
  World other;
  other.add_system<BrainRegistry>();
  other.add_system<Relations>();
  CHECK(other.load(saved.save()).value().changed == Vector<Name>{"system_names"});
  CHECK(saved.load(saved.save()).value().changed.empty());
}

TEST_CASE("an assert names the system that a task lacks, or the checkpoint that is empty") {
  World world;
  CHECK(broken_assert([&] { (void)TaskContext::of(world, {}).get<CrowdSystem>(); }) == Has{"CrowdSystem"});
  CHECK(broken_assert([&] { world.rewind(Checkpoint{}); }) == Has{"is empty"});
}

TEST_CASE("a callback may remove the observer or its target while they are being explained") {
  World world;
  const EntityId player = add_player(world);
  const EntityId watcher = add_watcher(world, player);
  const EntityId leaver = GENERATE(true, false) ? watcher : player;
  REQUIRE_OK(use_map(world, two_yards()));
  world.find<PerceptionSystem>()->set_light([&](Vec3) { return world.entities().remove(leaver), 1.0; });
  CHECK(world.explain(watcher)["perception"]["targets"].elements().size() == 1);
  CHECK(!world.entities().contains(leaver));
  CHECK(refusal(validate(world)) == "accepted");
}

// What every character has, through the calls of a game.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <support/test.hpp>
#include <wits/wits.hpp>

#include "tactics/house.hpp"

using namespace wits;
using namespace wits::test;

namespace {

struct Yard {
  Yard() {
    characters.brains().define("fight", actions::Strike{}).value();
    characters.brains().define("walk", actions::GoTo{{.target = Vec3{100, 0, 0}}}).value();
    characters.relations().define_group("red", {.hostile_to = {"blue", "player"}}).value();
  }

  EntityId body_at(Vec3 position) { return world.entities().add({.position = position}).value(); }
  /// Returns how many blows were dealt.
  std::size_t run(double seconds) {
    std::size_t blows = 0;
    for (int tick = 0; tick < seconds * 20; ++tick) {
      world.step(0.05).value();
      blows += characters.blows().size();
    }
    return blows;
  }

  World world;
  CharacterSystem& characters = world.add_system<CharacterSystem>();
};

}  // namespace

TEST_CASE_METHOD(Yard, "a guard strikes no team-mate and no friend, and still any stranger") {
  auto& combat = world.add_system<CombatSystem>();
  const EntityId guard = combat.spawn({.senses = Senses{}}).value();
  const EntityId other = body_at({0, 0, 2});
  characters.perception().add_target(other).value();
  Relations& relations = characters.relations();
  const int tie = GENERATE(0, 1, 2, 3);
  for (const EntityId one : {guard, other}) {
    if (tie == 1) relations.set_team(one, 7).value();
    if (tie == 2) relations.set_group(one, "red").value();
  }
  if (tie == 3) relations.set_attitude(guard, other, Attitude::ignore).value();
  CHECK((run(2) > 0) == (tie == 0));
}

TEST_CASE_METHOD(Yard, "guards with no side leave one another alone, whoever else is about") {
  auto& combat = world.add_system<CombatSystem>();
  const Senses all_round{.sight = {.half_angle = math::pi}};
  const EntityId first = combat.spawn({.senses = all_round}).value();
  const EntityId second = combat.spawn({.position = {0, 0, 2}, .senses = all_round}).value();
  characters.spawn({.position = {0, 0, 200}, .brain = "fight"}).value();
  CHECK(run(2) == 0);
  REQUIRE_OK(characters.relations().set_team(first, 1));
  REQUIRE_OK(characters.relations().set_team(second, 2));
  CHECK(run(4) >= 4);
}

TEST_CASE_METHOD(Yard, "no blow lands overhead, behind a slab or in the open") {
  const bool is_indoors = GENERATE(false, true);
  const float height = GENERATE(3.0F, 4.0F, 50.0F);
  if (is_indoors) characters.set_map(house()).value();
  const EntityId above = body_at({24, height, 10});
  characters.brains().define("up", actions::Strike{{above}, is_indoors ? 6.0F : 2.5F}).value();
  characters.spawn({.position = {24, 0, 10.5F}, .brain = "up"}).value();
  CHECK(run(3) == 0);
  world.entities()[above].position.y = 1;
  CHECK(run(3) > 0);
}

TEST_CASE_METHOD(Yard, "a blow asks the game's raycast") {
  bool is_clear = false;
  characters.perception().set_line_of_sight([&](const SightLine&) { return is_clear; });
  const Blow blow{body_at({}), body_at({1, 0, 0}), GENERATE(BlowKind::melee, BlowKind::shot), 7, "fist"};
  CHECK(characters.strike(blow).value() == BlowOutcome::stopped);
  is_clear = true;
  CHECK(characters.strike(blow, {.reach = 0.5F}).value() == BlowOutcome::out_of_reach);
  CHECK(refusal(characters.strike({blow.attacker, blow.target, blow.kind, -1})) == Has{"damage"});
  CHECK(characters.strike(blow).value() == BlowOutcome::struck);
  REQUIRE(run(0.05) == 1);
  CHECK(characters.blows()[0].damage == 7);
  CHECK(characters.blows()[0].position == Vec3{1, 0, 0});
  CHECK(world.events()[0].name == event_names::attack);
  CHECK(run(0.05) == 0);
}

TEST_CASE_METHOD(Yard, "each blow is listed once, and the combat kit lists no creature's bite") {
  auto& combat = world.add_system<CombatSystem>();
  auto& animals = world.add_system<CreatureSystem>();
  const EntityId dog = animals.spawn({.species = "dog"}).value();
  const EntityId hen = animals.spawn("chicken", {.position = {0, 0, 1}, .is_actor = true}).value();
  REQUIRE_OK(animals.order(dog, {.kind = OrderKind::attack, .target = hen}));
  std::ptrdiff_t events = 0;
  std::size_t blows = 0;
  for (int tick = 0; tick < 80; ++tick) {
    blows += run(0.05);
    events += std::ranges::count(world.events(), Name(event_names::attack), &Event::name);
    CHECK(combat.attacks().empty());
  }
  CHECK(blows >= 2);
  CHECK(static_cast<std::size_t>(events) == blows);
}

TEST_CASE_METHOD(Yard, "the player has a faction and a species, in either order, and keeps its figures") {
  auto& troops = world.add_system<SoldierSystem>();
  auto& animals = world.add_system<CreatureSystem>();
  Relations& relations = characters.relations();
  REQUIRE_OK(relations.define_group("player", {.hostile_to = {"red"}}));
  const EntityId hero = world.entities().add({.position = {0, 0, 5}, .bounding_radius = 0.33F}).value();
  const PerceivableOptions looks{.height = 1.4F, .footsteps_walk = 2};
  REQUIRE_OK(troops.add_actor(hero, "player", {.perceivable = looks}));
  REQUIRE_OK(animals.add_actor(hero, "player"));
  CHECK(refusal(animals.add_actor(hero, "unicorn")) == Has{"unknown species"});
  REQUIRE_OK(animals.load_species(R"({"id": "player", "radius": 2})"));
  REQUIRE_OK(animals.add_actor(hero, GENERATE("player", "dog")));
  REQUIRE_OK(animals.load_species(R"([{"id": "player", "radius": 3}, {"id": "dog", "radius": 3}])"));

  const EntityId red = troops.spawn({.faction = "red"}).value();
  CHECK(relations.is_hostile(hero, red));
  CHECK(relations.is_hostile(red, hero));
  CHECK(world.entities()[hero].bounding_radius == 0.33F);
  CHECK(to_value(*characters.perception().target_options(hero)) == to_value(looks));

  const EntityId dog = animals.spawn("dog", {.is_actor = true}).value();
  REQUIRE_OK(troops.add_actor(dog, "blue"));
  CHECK(relations.is_hostile(red, dog));
  CHECK(relations.attitude(animals.spawn("sheep").value(), dog) == Attitude::fear);
  CHECK(refusal(troops.add_actor(dog, "red")) == Has{"is in the faction \"blue\""});
}

TEST_CASE_METHOD(Yard, "an entity has one mind, and any other once that is removed") {
  auto& troops = world.add_system<SoldierSystem>();
  auto& animals = world.add_system<CreatureSystem>();
  auto& combat = world.add_system<CombatSystem>();
  const EntityId one = body_at({});
  const auto enlist = [&](int kit) {
    return kit == 0   ? troops.add(one, {.faction = "red", .squad = "camp"})
           : kit == 1 ? animals.add(one, "sheep")
           : kit == 2 ? combat.add(one, {.senses = Senses{}})
                      : characters.add(one, {.brain = "walk"});
  };
  const int first = GENERATE(0, 1, 2, 3);
  const int second = GENERATE(0, 1, 2, 3);
  if (first == second) return;
  REQUIRE_OK(enlist(first));
  run(0.5);
  CHECK(characters.brains().contains(one));
  const std::uint64_t before = world.hash();
  CHECK(refusal(enlist(second)) == Has{"has a mind already"});
  CHECK(world.hash() == before);

  REQUIRE_OK(first == 0   ? troops.remove(one)
             : first == 1 ? animals.remove(one)
             : first == 2 ? combat.remove(one)
                          : characters.remove(one));
  const Vec3 left_at = world.entities()[one].position;
  run(1);
  CHECK(world.entities()[one].position == left_at);
  CHECK(world.activity(one).empty());
  CHECK((characters.relations().group(one).empty() && !characters.perception().is_target(one)));
  REQUIRE_OK(enlist(second));
  run(0.5);
  REQUIRE_OK(validate(world));
}

TEST_CASE_METHOD(Yard, "whoever is killed stops, once, and is fought no more") {
  auto& troops = world.add_system<SoldierSystem>();
  const EntityId one = body_at({});
  const int kit = GENERATE(0, 1, 2, 3, 4);
  if (kit == 0) troops.add(one, {.route = {{100, 0, 0}, {0, 0, 100}}}).value();
  if (kit == 1) world.add_system<CreatureSystem>().add(one, "sheep").value();
  if (kit == 2) world.add_system<CombatSystem>().add(one, {}).value();
  if (kit == 3) characters.add(one, {.brain = "walk"}).value();
  if (kit == 4) {
    characters.brains().assign(one, "walk").value();
    troops.add_actor(one, "blue").value();
  }
  characters.relations().set_group(one, "blue").value();
  run(1);
  REQUIRE_OK(troops.kill(one));
  REQUIRE_OK(characters.report_hit(one, {}, 0));
  const Vec3 fell_at = world.entities()[one].position;
  characters.spawn({.position = fell_at - Vec3{0, 0, 1}, .brain = "fight", .faction = "red"}).value();
  run(0.05);
  CHECK(std::ranges::count(world.events(), Name(event_names::died), &Event::name) == 1);
  CHECK(run(3) == 0);
  CHECK(world.entities()[one].position == fell_at);
  CHECK(world.activity(one) == state_names::dead);
  CHECK(refusal(characters.orders().give(one, {})) == Has{"dead"});
  REQUIRE_OK(world.load(world.save()));
}

TEST_CASE_METHOD(Yard, "the enemy, its last place and the last noise are on the blackboard") {
  const EntityId hero = body_at({0, 0, 10});
  REQUIRE_OK(characters.add_actor(hero, {.faction = "player"}));
  characters.brains().define("idle", actions::Wait{math::infinity}).value();
  const EntityId orc = characters.spawn({.brain = "idle", .faction = "red"}).value();
  const Blackboard& board = *characters.brains().blackboard(orc);
  run(0.2);
  CHECK(board.get(character_keys::enemy()) == hero);
  world.entities()[hero].position = {0, 0, -10};
  REQUIRE_OK(characters.perception().make_noise({.position = {3, 0, 0}, .range = 10}));
  run(1);
  CHECK(board.get(character_keys::enemy_position()) == Vec3{0, 0, 10});
  CHECK(board.get(character_keys::noise_position()) == Vec3{3, 0, 0});
  CHECK_FALSE(characters.find(orc)->knows.enemy.in_view);
  REQUIRE_OK(characters.report_hit(orc, hero, 0.5));
  run(0.05);
  CHECK(board.get(character_keys::enemy_position()) == Vec3{0, 0, -10});
  REQUIRE_OK(characters.kill(hero));
  run(0.05);
  CHECK_FALSE(board.contains("enemy"));
}

TEST_CASE_METHOD(Yard, "a truce ends a fight") {
  const EntityId hero = body_at({0, 0, 2});
  REQUIRE_OK(characters.add_actor(hero, {.faction = "player"}));
  const EntityId orc = characters.spawn({.brain = "fight", .faction = "red"}).value();
  CHECK(run(2) > 0);
  REQUIRE_OK(characters.relations().set_group_attitude("red", "player", Attitude::ignore));
  CHECK(run(3) == 0);
  CHECK_FALSE(characters.find(orc)->knows.enemy.position);
}

TEST_CASE_METHOD(Yard, "a bad option is refused by name and changes nothing") {
  const std::uint64_t before = world.hash();
  CHECK(refusal(characters.spawn({.brain = "fihgt"})) == Has{"did you mean \"fight\""});
  CHECK(refusal(characters.spawn({.brain = "fight", .faction = "playre"})) == Has{"\"player\""});
  CHECK(refusal(characters.spawn({.brain = "fight", .style = "crab"})) == Has{"style"});
  CHECK(refusal(characters.spawn({.brain = "fight", .target = {9, 9}})) == Has{"target"});
  CHECK(refusal(characters.spawn({.brain = "fight", .speed = -1.0F})) == Has{"speed"});
  CHECK(refusal(characters.report_hit({9, 9}, {}, 1)) == Has{"victim"});
  CHECK(world.hash() == before);
}

TEST_CASE("a kind of soldier is changed while its soldiers fight, and a rewind changes it back") {
  World world;
  auto& troops = world.add_system<SoldierSystem>();
  soldiers::Kind kind = *troops.find_kind("human");
  REQUIRE_OK(troops.define_kind("grunt", kind));
  world.find<Relations>()->define_group("red", {.hostile_to = {"*"}}).value();
  const EntityId grunt = troops.spawn({.kind = "grunt", .faction = "red"}).value();
  REQUIRE_OK(troops.add_actor(world.entities().add({.position = {0, 0, 6}}).value(), "blue"));
  const auto next_damage = [&] {
    for (int tick = 0; tick < 400; ++tick) {
      world.step(0.05).value();
      for (const Blow& blow : world.find<CharacterSystem>()->blows()) {
        if (blow.kind == BlowKind::shot) return blow.damage;
      }
    }
    return 0.0;
  };
  const double damage = next_damage();
  REQUIRE(damage > 0);
  const Name state = troops.state(grunt);
  const Value inventory = to_value(troops.find(grunt)->inventory);
  Checkpoint before;
  world.checkpoint(before);

  for (soldiers::Weapon& weapon : kind.armory.weapons) weapon.damage *= 2;
  kind.body.radius = 0.3F;
  REQUIRE_OK(troops.define_kind("grunt", kind));
  CHECK(troops.state(grunt) == state);
  CHECK(to_value(troops.find(grunt)->inventory) == inventory);
  CHECK(world.entities()[grunt].bounding_radius == 0.3F);
  CHECK(next_damage() == 2 * damage);
  world.rewind(before);
  CHECK(next_damage() == damage);
}

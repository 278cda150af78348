#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "paddock.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Two pens, with no gate between them.
const Vector<Name> two_pens{"....#....", "....#....", "....#....", "....#....", "....#....", "....#...."};

/// Some of everything, on open ground.
void stock(Paddock& farm) {
  Random random(9);
  for (const Name& species : farm.ai.species_ids()) {
    for (int count = 0; count < 2; ++count) {
      const auto x = static_cast<float>(random.between(-20, 20));
      farm.add(species, x, static_cast<float>(random.between(-20, 20)));
    }
  }
  farm.ai.add_place("water", {5, 0, 5}).value();
  farm.ai.places().add({.kind = "grain", .position = {-5, 0, 5}}).value();
  farm.ai.add_obstacle({0, 0, -8}, 1).value();
  farm.ai.perception().set_wind({1, 0, 0}).value();
}

}  // namespace

TEST_CASE("attitudes come from feelings, teams, kind, lists and mood, in that order") {
  Paddock farm;
  const EntityId sheep = farm.add("sheep", 0, 0);
  const EntityId ram = farm.add("sheep", 2, 0);
  const EntityId dog = farm.add_actor("dog", 4, 0);
  const EntityId cow = farm.add("cow", 6, 0);
  CHECK(farm.ai.attitude(sheep, ram) == Attitude::friendly);
  CHECK(farm.ai.attitude(sheep, dog) == Attitude::fear);
  CHECK(farm.ai.attitude(sheep, cow) == Attitude::curious);
  farm.ai.set_mood(sheep, "aggression", 0.7).value();
  farm.ai.set_mood(sheep, "curiosity", 0.2).value();
  CHECK(farm.ai.attitude(sheep, dog) == Attitude::hostile);
  CHECK(farm.ai.attitude(sheep, cow) == Attitude::ignore);
  CHECK(farm.ai.attitude(ram, dog) == Attitude::fear);
  farm.ai.relations().set_team(sheep, 1).value();
  farm.ai.relations().set_team(ram, 2).value();
  CHECK(farm.ai.attitude(sheep, ram) == Attitude::hostile);
  farm.run(2);
  CHECK(farm.count("attack", sheep) >= 1);
  farm.ai.relations().set_attitude(sheep, ram, Attitude::fear).value();
  CHECK(farm.ai.attitude(sheep, ram) == Attitude::fear);
}

TEST_CASE("inputs follow their formulas, and the game's own values come first") {
  Paddock farm;
  const EntityId sheep = farm.add("sheep", 0, 0);
  farm.add_actor("sheep", 7, 0);
  const EntityId dog = farm.add_actor("dog", 0, 10.5F);
  farm.ai.perception().tell(sheep, dog, farm.at(dog), 0).value();
  CHECK(farm.input(sheep, "threat") == Approx(0.5));
  CHECK(farm.input(sheep, "fear") == Approx(1.4 * 0.5 * 0.88));
  CHECK(farm.input(sheep, "alone") == Approx(0.95 * 0.5));
  CHECK(farm.input(sheep, "food") == 1);
  CHECK(farm.input(sheep, "water") == 0);
  farm.ai.add_place("grass", {51, 0, 0}, 1.5F, 7).value();
  farm.ai.add_place("water", {49, 0, 0}).value();
  CHECK(farm.input(sheep, "food") == 0);
  CHECK(farm.input(sheep, "water") == 1);
  CHECK(farm.ai.remove_place(7));
  CHECK(farm.input(sheep, "food") == 1);
  farm.ai.order(sheep, {.kind = OrderKind::follow, .target = dog, .distance = 21}).value();
  CHECK(farm.input(sheep, "order_follow") == 1);
  CHECK(farm.input(sheep, "leader_far") == Approx(0.25));

  farm.ai.set_input(sheep, "hunger", 0.9).value();
  CHECK(farm.input(sheep, "hunger") == 0.9);
  farm.ai.set_input(sheep, "hunger", {}).value();
  CHECK(farm.input(sheep, "hunger") == 0.3);
  CHECK(refusal(farm.ai.input(sheep, "fera")) == Has{"did you mean \"fear\"?"});
}

TEST_CASE("a thirsty animal walks to water and drinks its fill, and takes turns at a bowl") {
  Paddock farm;
  const PlaceId bowl = farm.ai.places().add({.kind = "water", .position = {6, 0, 0}, .radius = 0.5F}).value();
  const std::array pigs{farm.add("pig", 0, 0), farm.add("pig", 0, 2)};
  for (const EntityId pig : pigs) farm.ai.set_need(pig, "thirst", 0.9).value();
  std::array<double, 2> least{1, 1};
  int most_at_once = 0;
  farm.run(90, [&] {
    int drinking = 0;
    for (std::size_t index = 0; index < 2; ++index) {
      least[index] = math::smaller(least[index], farm.need(pigs[index], "thirst"));
      if (farm.ai.find(pigs[index])->animation != Animation::drink) continue;
      ++drinking;
      REQUIRE(ground_distance(farm.at(pigs[index]), {6, 0, 0}) < 2);
    }
    most_at_once = math::larger(most_at_once, drinking);
  });
  CHECK(least == std::array{0.0, 0.0});
  CHECK(most_at_once == 1);
  CHECK(farm.ai.places().lock_count(bowl) == 0);
}

TEST_CASE("an animal gives up on water and prey that it cannot reach") {
  Paddock farm;
  farm.use_grid(two_pens);
  const EntityId fox = farm.add("fox", 3.5F, 0.5F, math::pi / 2);
  const EntityId hen = farm.add_actor("chicken", 5.3F, 0.5F);
  farm.ai.add_place("water", {6.5F, 0, 1.5F}, 0.5F).value();
  farm.ai.add_place("water", {0.5F, 0, 5.5F}, 0.5F).value();
  farm.ai.set_need(fox, "hunger", 1).value();
  farm.ai.set_need(fox, "thirst", 1).value();
  farm.run(45);
  CHECK(farm.count("attack", fox, hen) == 0);
  CHECK(farm.need(fox, "thirst") < 0.5);

  farm.ai.order(fox, {.kind = OrderKind::move_to, .position = {7.5F, 0, 3.5F}}).value();
  farm.run(10);
  CHECK(farm.count("order_failed", fox) == 1);
  CHECK(farm.count("arrived", fox) == 0);
}

TEST_CASE("a pond is drunk from its shore, and a stick in it is fetched from there") {
  const int seed = GENERATE(range(1, 6));
  Paddock farm(seed);
  farm.use_grid(
      {"..........", "..#####...", "..#####...", "..#####...", "..#####...", "..#####...", ".........."});
  const EntityId dog = farm.add("dog", 9.5F, 6.5F);
  farm.ai.add_place("water", {4.5F, 0, 3.5F}, 2.6F).value();
  farm.ai.set_need(dog, "thirst", 1).value();
  farm.run(20);
  CHECK(farm.need(dog, "thirst") < 0.2);
  const EntityId stick = farm.world.entities().add({.position = {2.2F, 0, 3.5F}}).value();
  farm.ai.order(dog, {.kind = OrderKind::interact, .target = stick}).value();
  farm.run(15);
  CHECK(farm.count("arrived", dog, stick) == 1);
}

TEST_CASE("hunting feeds, and a fed hunter leaves its prey alone") {
  Paddock farm;
  const EntityId fox = farm.add("fox", 0, 0);
  const EntityId hen = farm.add_actor("chicken", 0, 6);
  farm.ai.set_need(fox, "hunger", 0.9).value();
  bool showed_attack = false;
  farm.run(30, [&] { showed_attack = showed_attack || farm.ai.find(fox)->animation == Animation::attack; });
  CHECK(showed_attack);
  CHECK(farm.count("attack", fox, hen) == 2);
  CHECK(farm.need(fox, "hunger") < 0.2);
}

TEST_CASE("a hunter that only smells its prey goes to the trail, not to the prey") {
  Paddock farm;
  farm.ai
      .load_species(R"([{"id": "fox", "senses": {"sightRange": 40, "fov": 0, "hearing": 0}},
                           {"id": "chicken", "scent": 1}])")
      .value();
  const EntityId hen = farm.add_actor("chicken", 4, 4);
  farm.run(0.5);
  farm.ai.set_transform(hen, {-200, 0, 0}, {}, 0).value();
  const EntityId fox = farm.add("fox", 0, 0);
  farm.run(3);
  CHECK(farm.doing(fox) == "hunt");
  CHECK(ground_distance(farm.at(fox), {4, 0, 4}) < 1);
}

TEST_CASE("interest in a stranger wears off, however often it is interrupted") {
  Paddock farm;
  farm.ai.load_species(R"({"id": "cow", "needs": [], "homeRadius": 2})").value();
  const EntityId cow = farm.add("cow", 0, 0);
  farm.add_actor("pig", 0, 5);
  double investigated = 0;
  bool sniffed = false;
  for (int round = 0; round < 12; ++round) {
    farm.run(4, [&] {
      investigated += farm.doing(cow) == "investigate" ? Paddock::dt : 0;
      sniffed = sniffed || farm.ai.find(cow)->animation == Animation::sniff;
    });
    farm.ai.order(cow, {.kind = OrderKind::hold, .position = farm.at(cow)}).value();
    farm.run(0.2);
    farm.ai.clear_order(cow).value();
  }
  CHECK(sniffed);
  CHECK(investigated > 7.5);
  CHECK(investigated < 16.5);
}

TEST_CASE("the orders to attack, hold and flee") {
  Paddock farm;
  const EntityId dog = farm.add("dog", 0, 0);
  const EntityId pig = farm.add_actor("pig", 0, -40);
  farm.ai.order(dog, {.kind = OrderKind::attack, .target = pig}).value();
  farm.run(9);
  CHECK(farm.count("attack", dog, pig) == 3);

  farm.ai.order(dog, {.kind = OrderKind::flee, .target = pig}).value();
  farm.run(3);
  CHECK(farm.ai.orders().current(dog) == nullptr);
  CHECK(farm.apart(dog, pig) > 11);

  const Vec3 post = farm.at(dog);
  farm.ai.order(dog, {.kind = OrderKind::hold, .position = post}).value();
  const EntityId fox = farm.add_actor("fox", post.x + 6, post.z);
  farm.run(2, [&] { farm.walk(fox, {-1, 0, 0}); });
  CHECK(farm.ai.find(dog)->focus == fox);
  CHECK(farm.ai.find(dog)->look_at.value_or(Vec3{}) == Near{farm.at(fox), 1});
  CHECK(farm.count("attack", dog, fox) == 0);
  farm.run(2.5, [&] { farm.walk(fox, {-1, 0, 0}); });
  CHECK(farm.count("attack", dog, fox) == 1);
  CHECK(ground_distance(farm.at(dog), post) < 0.7);
}

TEST_CASE("a lesson beats neither an order nor strong fear, and never makes a creature flee from nothing") {
  Paddock farm;
  farm.ai.load_species(R"({"id": "sheep", "learnedWeight": 1000})").value();
  const EntityId sheep = farm.add("sheep", 0, 0);
  farm.ai.teach(sheep, "flee").value();
  farm.ai.learn("sheep").value();
  farm.run(2);
  CHECK(farm.count("scared", sheep) == 0);

  LearnedPolicy lessons =
      LearnedPolicy::create(farm.ai.policy("sheep")->features(), farm.ai.policy("sheep")->actions()).value();
  CHECK(refusal(farm.ai.set_policy("fox", lessons)) == Has{"features: the policy has"});
  REQUIRE_OK(farm.ai.set_policy("sheep", lessons));
  farm.ai.teach(sheep, "graze").value();
  farm.ai.learn("sheep").value();
  farm.run(1, [&] { farm.ai.set_need(sheep, "hunger", 1).value(); });
  CHECK(farm.doing(sheep) == "graze");
  farm.ai.order(sheep, {.kind = OrderKind::hold}).value();
  farm.step();
  CHECK(farm.doing(sheep) == "order_hold");
  farm.ai.clear_order(sheep).value();
  farm.step();
  CHECK(farm.doing(sheep) == "graze");
  farm.add_actor("dog", farm.at(sheep).x + 1, farm.at(sheep).z);
  farm.run(0.7);
  CHECK(farm.doing(sheep) == "flee");
  CHECK(refusal(farm.ai.teach(sheep, "grase")) == Has{"did you mean \"graze\"?"});
}

TEST_CASE("on open ground creatures keep out of obstacles and on the hills, or leave moving to the game") {
  Paddock farm;
  farm.ai.crowd().set_ground_height([](float x, float /*z*/) { return x / 4; });
  farm.ai.add_obstacle({5, 0, 0}, 1.5F).value();
  const EntityId dog = farm.add("dog", 0, 0);
  const EntityId puppet = farm.ai.spawn("dog", {.position = {0, 0, 20}, .moved_by_game = true}).value();
  farm.ai.order(dog, {.kind = OrderKind::move_to, .position = {10, 0, 0}}).value();
  farm.ai.order(puppet, {.kind = OrderKind::move_to, .position = {0, 0, 40}}).value();
  farm.run(1);
  CHECK(farm.at(puppet) == Vec3{0, 0, 20});
  CHECK(farm.world.entities()[puppet].velocity == Near{{0, 0, 1.5F}, 0.05F});
  float nearest = math::infinity;
  farm.run(11, [&] { nearest = math::smaller(nearest, ground_distance(farm.at(dog), {5, 0, 0})); });
  CHECK(nearest > 1.8);
  CHECK(farm.count("arrived", dog) == 1);
  CHECK(farm.at(dog).y == Approx(farm.at(dog).x / 4));
}

TEST_CASE("a disabled creature stands still, and then carries on") {
  Paddock farm;
  const EntityId dog = farm.ai.spawn("dog", {.user_id = 12}).value();
  farm.ai.order(dog, {.kind = OrderKind::move_to, .position = {6, 0, 0}}).value();
  farm.run(1);
  CHECK(farm.ai.describe(dog).value() ==
        "dog 12 order_moveto 3.45 fear 0.00 hunger 0.30 thirst 0.20 tiredness 0.10 walk");
  farm.ai.set_enabled(dog, false).value();
  const Vec3 dropped = farm.at(dog);
  const double hunger = farm.need(dog, "hunger");
  farm.run(5);
  CHECK(farm.at(dog) == dropped);
  CHECK(farm.need(dog, "hunger") == hunger);
  CHECK(farm.world.activity(dog) == "paused");
  farm.ai.set_enabled(dog, true).value();
  farm.run(4);
  CHECK(farm.count("arrived", dog) == 1);
}

TEST_CASE("creatures are found by the game's ids, and bad calls change nothing") {
  Paddock farm;
  const EntityId dog = farm.ai.spawn("dog", {.user_id = 12}).value();
  const EntityId player = farm.ai.spawn("farmer", {.user_id = 5, .is_actor = true}).value();
  const EntityId rock = farm.world.entities().add({}).value();
  CHECK(farm.ai.find_by_user_id(12) == dog);
  const std::uint64_t before = farm.world.hash();
  const double nan = std::numeric_limits<double>::quiet_NaN();
  CHECK(refusal(farm.ai.spawn("cat", {.user_id = 12})) == "user_id: another creature has the id 12");
  CHECK(refusal(farm.ai.spawn("cat", {.yaw = nan})) == Has{"yaw: must be a number"});
  CHECK(refusal(farm.ai.set_need(dog, "hunger", nan)) == Has{"level: must be a number"});
  CHECK(refusal(farm.ai.set_need(player, "tiredness", 1)) == Has{"it is an actor"});
  CHECK(refusal(farm.ai.set_mood(dog, "boldnes", 1)) == Has{"did you mean \"boldness\"?"});
  CHECK(refusal(farm.ai.set_input(dog, "health", nan)) == Has{"value: must be a number"});
  CHECK(refusal(farm.ai.set_transform(player, {}, {0, math::infinity, 0}, 0)) == Has{"velocity"});
  CHECK(refusal(farm.ai.order(rock, {})) == Has{"no creature"});
  CHECK(refusal(farm.ai.add_obstacle({}, -1)) == Has{"radius"});
  CHECK(refusal(farm.ai.learn("dog")) == Has{"there are none to learn from"});
  CHECK(farm.world.hash() == before);

  REQUIRE_OK(farm.ai.add_actor(dog, "dog"));
  CHECK(farm.ai.crowd().find(dog) == nullptr);
  CHECK(farm.ai.remove(dog));
  CHECK_FALSE(farm.ai.perception().is_target(dog));
  CHECK(farm.ai.find_by_user_id(12) == EntityId{});
  farm.world.entities().remove(player);
  CHECK(farm.ai.find_by_user_id(5) == EntityId{});
}

TEST_CASE("a game's own behaviour runs by name, and may remove its creature") {
  Paddock farm;
  EntityId dug_at;
  REQUIRE_OK(farm.ai.define_behavior("dig", [&](const TaskContext& context) {
    dug_at = context.get<Focus>().entity;
    farm.ai.set_pose(context.self, Animation::eat).value();
    if (context.now > 2) context.stage->entities().remove(context.self);
    return Status::running;
  }));
  REQUIRE_OK(farm.ai.load_species(R"({"id": "mole", "fears": ["*"], "actions": [
    {"name": "burrow", "behavior": "dig", "considerations": [{"input": "fear"}]}]})"));
  const EntityId mole = farm.add("mole", 0, 0);
  const EntityId cat = farm.add_actor("cat", 0, 3);
  farm.run(1);
  CHECK(dug_at == cat);
  CHECK(farm.ai.find(mole)->animation == Animation::eat);
  const Value why = farm.world.explain(mole)["creatures"];
  CHECK(why["action"] == Value("burrow"));
  CHECK(why["actions"]["burrow"]["score"].as_number() == Approx(why["inputs"]["fear"].as_number() * 1.15));
  CHECK(why["knows"][0]["attitude"] == Value("fear"));
  farm.run(2);
  CHECK(farm.ai.find(mole) == nullptr);
}

TEST_CASE("creatures resume and rewind bit for bit, and questions change nothing") {
  const int seed = GENERATE(1, 2, 3);
  Paddock farm(seed);
  stock(farm);
  const EntityId first = farm.world.entities().id_at(0);
  Checkpoint untaught;
  farm.world.checkpoint(untaught);
  const std::uint64_t at_start = farm.world.hash();
  for (int round = 0; round < 8; ++round) {
    farm.ai.teach(first, round % 2 == 0 ? "rest" : "wander").value();
    farm.ai.learn(farm.ai.find(first)->species).value();
    farm.run(2.3);
    Paddock resumed;
    CHECK(resumed.world.load(farm.world.save()).value().changed.empty());
    farm.run(2, [&] { (void)farm.world.explain(first); });
    resumed.run(2);
    REQUIRE(resumed.world.hash() == farm.world.hash());
  }
  farm.world.rewind(untaught);
  CHECK(farm.world.hash() == at_start);
  CHECK(farm.ai.policy(farm.ai.find(first)->species)->examples().empty());
}

TEST_CASE("a steady step of creatures allocates nothing") {
  Paddock farm;
  stock(farm);
  farm.ai.teach(farm.world.entities().id_at(0), "rest").value();
  farm.ai.learn(farm.ai.find(farm.world.entities().id_at(0))->species).value();
  const auto run = [&](int steps) {
    for (int step = 0; step < steps; ++step) farm.world.step(0.1).value();
  };
  // The same stretch twice, so that scratch memory has met its largest need.
  run(600);
  Checkpoint warm;
  farm.world.checkpoint(warm);
  run(300);
  farm.world.rewind(warm);
  CHECK(count_allocations([&] { run(300); }) == 0);
}

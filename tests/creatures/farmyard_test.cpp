// The eleven scenarios that KKE's own tests assert, each on 20 seeds.
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "paddock.hpp"

#ifdef WITS_HAS_RECAST
#include "recast/support.hpp"
#endif

using namespace wits;
using namespace wits::test;

namespace {

constexpr int seeds = 20;

std::vector<EntityId> six_sheep(Paddock& farm) {
  std::vector<EntityId> flock;
  for (const float z : {0.0F, 1.5F}) {
    for (const float x : {0.0F, 1.5F, 3.0F}) flock.push_back(farm.add("sheep", x, z, math::pi));
  }
  return flock;
}

}  // namespace

TEST_CASE("sheep scatter from a dog and regroup") {
  const int seed = GENERATE(range(1, seeds + 1));
  CAPTURE(seed);
  Paddock farm(seed);
  const std::vector<EntityId> flock = six_sheep(farm);
  const EntityId dog = farm.add_actor("dog", 1.5F, -14);
  farm.run(1);
  farm.run(70 * Paddock::dt, [&] { farm.walk(dog, {0, 0, 6}); });
  farm.run(2, [&] { farm.walk(dog, {}); });
  for (const EntityId sheep : flock) {
    CHECK(farm.count("scared", sheep, dog) >= 1);
    CHECK(farm.apart(sheep, dog) > 7);
  }
  farm.ai.set_transform(dog, {500, 0, 500}, {}, 0).value();
  farm.run(25);
  for (const EntityId sheep : flock) {
    CHECK(farm.doing(sheep) != "flee");
    CHECK(farm.count("calmed", sheep) == farm.count("scared", sheep));
    CHECK(farm.apart(sheep, flock.front()) < 12);
  }
}

TEST_CASE("a cow comes to look at a dog") {
  const int seed = GENERATE(range(1, seeds + 1));
  CAPTURE(seed);
  Paddock farm(seed);
  const EntityId cow = farm.add("cow", 0, 0);
  farm.ai.set_need(cow, "hunger", 0).value();
  farm.ai.set_need(cow, "thirst", 0).value();
  const EntityId dog = farm.add_actor("dog", 0, 8);
  farm.run(6);
  CHECK(farm.doing(cow) == "investigate");
  CHECK(farm.ai.find(cow)->focus == dog);
  CHECK(farm.apart(cow, dog) > 2);
  CHECK(farm.apart(cow, dog) < 6);
}

TEST_CASE("a goose attacks a dog") {
  const int seed = GENERATE(range(1, seeds + 1));
  CAPTURE(seed);
  Paddock farm(seed);
  const EntityId goose = farm.add("goose", 0, 0);
  const EntityId dog = farm.add_actor("dog", 0, 4);
  CHECK(farm.ai.attitude(goose, dog) == Attitude::hostile);
  farm.run(5);
  CHECK(farm.count("attack", goose, dog) >= 1);
  CHECK(farm.count("attack", goose, dog) <= 5);
}

TEST_CASE("a fox hunts a chicken and runs from the farmer") {
  const int seed = GENERATE(range(1, seeds + 1));
  CAPTURE(seed);
  Paddock farm(seed);
  const EntityId fox = farm.add("fox", 0, 0);
  farm.ai.set_need(fox, "hunger", 0.9).value();
  const EntityId chicken = farm.add("chicken", 0, 8, math::pi);
  farm.run(1);
  CHECK(farm.doing(fox) == "hunt");
  CHECK(farm.doing(chicken) == "flee");
  const EntityId farmer = farm.add_actor("farmer", 0, 16);
  farm.run(1.5, [&] { farm.walk(farmer, {0, 0, -1.4F}); });
  CHECK(farm.doing(fox) == "flee");
  CHECK(farm.ai.find(fox)->focus == farmer);
}

TEST_CASE("a dog goes where it is told, follows and fetches") {
  const int seed = GENERATE(range(1, seeds + 1));
  CAPTURE(seed);
  Paddock farm(seed);
  const EntityId dog = farm.add("dog", 0, 0);
  REQUIRE_OK(farm.ai.order(dog, {.kind = OrderKind::move_to, .position = {8, 0, 0}}));
  farm.run(10);
  CHECK(ground_distance(farm.at(dog), {8, 0, 0}) < 1.2);
  CHECK(farm.count("arrived", dog) == 1);
  CHECK(farm.ai.orders().current(dog)->kind == OrderKind::hold);
  CHECK(farm.doing(dog) == "order_hold");

  const EntityId farmer = farm.add_actor("farmer", 0, 0);
  REQUIRE_OK(farm.ai.order(dog, {.kind = OrderKind::follow, .target = farmer}));
  farm.run(10, [&] { farm.walk(farmer, {0, 0, 1.2F}); });
  CHECK(farm.apart(dog, farmer) < 4);

  const EntityId stick = farm.world.entities().add({.position = farm.at(dog) + Vec3{-6, 0, 2}}).value();
  REQUIRE_OK(farm.ai.order(dog, {.kind = OrderKind::interact, .target = stick}));
  farm.run(10, [&] { farm.walk(farmer, {}); });
  CHECK(farm.count("arrived", dog, stick) == 1);
  CHECK(farm.ai.orders().current(dog) == nullptr);
}

TEST_CASE("a follower is never in its leader's way") {
  const int seed = GENERATE(range(1, seeds + 1));
  CAPTURE(seed);
  Paddock farm(seed);
  const EntityId leader = farm.add_actor("farmer", 0, 0);
  const EntityId dog = farm.add("dog", 3, 4);
  REQUIRE_OK(farm.ai.order(dog, {.kind = OrderKind::follow, .target = leader, .distance = 1.8F}));
  int steps_in_the_way = 0;
  farm.run(15, [&] {
    farm.walk(leader, {0, 0, 1.35F});
    const Vec3 offset = farm.at(dog) - farm.at(leader);
    const bool is_in_path =
        offset.z > 0 && distance(offset, closest_point_on_segment(offset, {}, {0, 0, 2.025F})) < 0.9;
    if (farm.world.now() >= 5 && is_in_path) ++steps_in_the_way;
  });
  CHECK(steps_in_the_way == 0);
  CHECK(farm.apart(dog, leader) < 4);
  CHECK(farm.at(dog).z - farm.at(leader).z < 0.3);
}

TEST_CASE("a dog does not back away from the ball in its mouth") {
  const int seed = GENERATE(range(1, seeds + 1));
  const bool is_carried = GENERATE(true, false);
  CAPTURE(seed, is_carried);
  Paddock farm(seed);
  farm.ai.define_species({.id = "ball", .radius = 0.15F, .scent = 0}).value();
  const EntityId dog = farm.add("dog", 0, 0);
  const EntityId ball = farm.add_actor("ball", 0, 0.2F);
  farm.ai.set_enabled(ball, !is_carried).value();
  REQUIRE_OK(farm.ai.order(dog, {.kind = OrderKind::hold}));
  farm.run(2, [&] { farm.ai.set_transform(ball, farm.at(dog) + Vec3{0, 0, 0.2F}, {}, 0).value(); });
  CHECK((length(farm.at(dog)) < 0.2) == is_carried);
}

TEST_CASE("a bark is heard and remembered until the dog is removed") {
  const int seed = GENERATE(range(1, seeds + 1));
  CAPTURE(seed);
  Paddock farm(seed);
  const EntityId sheep = farm.add("sheep", 0, 0);
  const EntityId dog = farm.add_actor("dog", 0, -20);
  REQUIRE_OK(farm.ai.perception().make_noise({.position = farm.at(dog), .source = dog, .range = 25}));
  farm.run(0.3);
  CHECK(farm.count("heard", sheep, dog) == 1);
  CHECK(farm.ai.perception().recall(sheep, dog).has_value());
  farm.world.entities().remove(dog);
  CHECK(farm.ai.perception().memory(sheep)->size() == 0);
}

TEST_CASE("a dog goes round a wall on a navmesh") {
#ifdef WITS_HAS_RECAST
  TriangleMesh level;
  add_floor(level, {-12, -12}, {12, 12});
  const auto first = static_cast<std::uint32_t>(level.vertices.size());
  add_floor(level, {-7, -0.5F}, {7, 0.5F}, 0);
  add_floor(level, {-7, -0.5F}, {7, 0.5F}, 2);
  for (std::uint32_t side = 0; side < 4; ++side) {
    const std::uint32_t next = (side + 1) % 4;
    level.triangles.push_back({first + side, first + next, first + 4 + next});
    level.triangles.push_back({first + side, first + 4 + next, first + 4 + side});
  }
  const NavMeshOptions options{.agent_radius = 0.35F,
                               .agent_height = 1.6F,
                               .max_climb = 0.45F,
                               .cell_size = 0.25F,
                               .cell_height = 0.2F};
  const Shared<NavMesh> mesh = bake_navmesh(level, options).value();
  for (int seed = 1; seed <= seeds; ++seed) {
    CAPTURE(seed);
    Paddock farm(seed);
    farm.ai.crowd().set_map(mesh);
    const EntityId dog = farm.add("dog", 0, -6);
    REQUIRE_OK(farm.ai.order(dog, {.kind = OrderKind::move_to, .position = {0, 0, 6}}));
    int steps_in_wall = 0;
    farm.run(
        20, [&] { steps_in_wall += std::abs(farm.at(dog).x) < 7 && std::abs(farm.at(dog).z) < 0.5 ? 1 : 0; });
    CHECK(steps_in_wall == 0);
    CHECK(ground_distance(farm.at(dog), {0, 0, 6}) < 1.2);
  }
#else
  skip("the recast adapter is not built");
#endif
}

TEST_CASE("a seed fixes every position and action, and species survive a save and a load") {
  const int seed = GENERATE(range(1, seeds + 1));
  CAPTURE(seed);
  Paddock author;
  REQUIRE_OK(author.ai.load_species(R"({"id": "sheep", "walkSpeed": 0.9, "extraActions": [
    {"name": "doze", "behavior": "rest", "considerations": [{"input": "restless", "curve": "logit", "invert": true}]}]})"));
  const std::string species = author.ai.save_species();
  const auto after_ten_seconds = [&](int world_seed) {
    Paddock farm(world_seed);
    farm.ai.load_species(species).value();
    CHECK(farm.ai.save_species() == species);
    six_sheep(farm);
    farm.add("dog", 1.5F, -14);
    farm.run(10);
    std::string state;
    farm.ai.for_each(
        [&](EntityId id, const Creature& one) { state += to_json(farm.at(id)) + one.action.str(); });
    return state;
  };
  const std::string state = after_ten_seconds(seed);
  CHECK(after_ten_seconds(seed) == state);
  CHECK(after_ten_seconds(seed + 100) != state);
  CHECK(refusal(author.ai.load_species(R"({"id": "x", "actions": [
    {"name": "idle", "considerations": [{"input": "fear", "curve": "wiggly"}]}]})")) == Has{"\"wiggly\""});
}

TEST_CASE("lessons reverse an instinct, and unlearning restores it") {
  const int seed = GENERATE(range(1, seeds + 1));
  CAPTURE(seed);
  Paddock farm(seed);
  const EntityId cow = farm.add("cow", 0, 0);
  const auto feel = [&](double hunger, double tiredness) {
    farm.ai.set_need(cow, "hunger", hunger).value();
    farm.ai.set_need(cow, "tiredness", tiredness).value();
  };
  // The order takes away the momentum of its last choice.
  const auto choice = [&](double hunger, double tiredness) {
    farm.ai.order(cow, {.kind = OrderKind::hold}).value();
    farm.step();
    farm.ai.clear_order(cow).value();
    farm.run(1, [&] { feel(hunger, tiredness); });
    return farm.doing(cow);
  };
  REQUIRE(choice(0.9, 0.3) == "graze");
  REQUIRE(choice(0.2, 0.9) == "rest");
  Random random(seed);
  for (int lesson = 0; lesson < 20; ++lesson) {
    const double high = random.between(0.7, 1);
    const double low = random.between(0.1, 0.4);
    feel(high, low);
    REQUIRE_OK(farm.ai.teach(cow, "rest"));
    feel(low, high);
    REQUIRE_OK(farm.ai.teach(cow, "graze"));
  }
  CHECK(farm.ai.learn("cow").value() >= 0.9);
  CHECK(choice(0.2, 0.9) == "graze");
  CHECK(choice(0.9, 0.3) == "rest");
  REQUIRE_OK(farm.ai.unlearn("cow"));
  CHECK(choice(0.9, 0.3) == "graze");
  CHECK(farm.ai.policy("cow")->examples().size() == 40);
}

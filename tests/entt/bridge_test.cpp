#include <cstddef>
#include <cstdint>
#include <limits>
#include <support/test.hpp>
#include <utility>
#include <vector>
#include <wits/adapters/entt.hpp>
#include <wits/steering.hpp>

using namespace wits;
using namespace wits::test;

namespace {

struct Position {
  float x = 0, y = 0, z = 0;
};
struct Velocity {
  Vec3 value{};
};
struct Health {
  int current = 10;
};
struct Pixels {
  int x = 0, y = 0;
};
struct PixelSpeed {
  double x = 0, y = 0;
};
struct Transform {
  Vec3* translation = nullptr;
};

}  // namespace

template <>
struct wits::VectorAccess<Transform> {
  static Vec3 get(const Transform& transform) { return *transform.translation; }
  static void set(Transform& transform, Vec3 value) { *transform.translation = value; }
};

namespace {

using Bridge = AIBridge<Position, Velocity, Health>;
using WorldBridge = AIWorldBridge<Position, Velocity, Health>;

template <class... Components>
entt::entity spawn(entt::registry& registry, Components... components) {
  const entt::entity entity = registry.create();
  (registry.emplace<Components>(entity, std::move(components)), ...);
  return entity;
}

struct Counter {
  int count = 0;
  void add() { ++count; }
};

StateMachine guard(std::vector<EntityId>& deaths, const Name& last_state = "dead") {
  return *StateChart()
              .state("patrol")
              .state(last_state)
              .listen([&deaths](const TaskContext& context, const Transition&) {
                deaths.push_back(context.self);
              })
              .build();
}

HeardNoise footstep(Vec3 position, double time) {
  return {.event = {.position = position, .loudness = 2, .kind = "footstep", .time = time, .source = "thief"},
          .perceived = 0.25};
}

struct Game {
  entt::registry registry;
  World world;
  BrainRegistry& brains = world.add_system<BrainRegistry>();
  SteeringSystem& steering = world.add_system<SteeringSystem>();
  PerceptionSystem& senses = world.add_system<PerceptionSystem>();
  WorldBridge bridge{registry, world};

  /// With a wall at x = 3.
  void frame() {
    bridge.sync_from_entt().value();
    world.step(0.1).value();
    bridge.sync_to_entt();
    for (const auto [entity, position, velocity] : registry.view<Position, Velocity>().each()) {
      position.x = math::smaller(position.x + velocity.value.x * 0.1F, 3.0F);
      position.z += velocity.value.z * 0.1F;
    }
  }
};

}  // namespace

TEST_CASE("the corrected position goes in and the velocity and state come out") {
  entt::registry registry;
  const Bridge bridge(registry);
  const entt::entity entity = spawn(registry, Position{5, 0, 7}, Velocity{}, AIState{"old"});
  std::vector<EntityId> deaths;
  StateMachine machine = guard(deaths);
  Vehicle vehicle{.velocity = {1, 2, 3}};
  REQUIRE_OK(bridge.sync_from_entt(vehicle, entity, machine));
  CHECK(vehicle.position == Vec3{5, 0, 7});

  vehicle.position = {};
  bridge.sync_to_entt(vehicle, entity, &machine);
  CHECK(registry.get<Velocity>(entity).value == Vec3{1, 2, 3});
  CHECK(registry.get<Position>(entity).x == 5);
  CHECK(registry.get<AIState>(entity).state == "patrol");
  bridge.sync_to_entt(vehicle, entity);
  CHECK(registry.get<AIState>(entity).state == "idle");

  registry.get<Position>(entity).y = std::numeric_limits<float>::quiet_NaN();
  CHECK(refusal(bridge.sync_from_entt(vehicle, entity)) == Has{"entity 0.position[1]"});
  CHECK(vehicle.position == Vec3{});
}

TEST_CASE("no health enters the dead state once and with the frame's dt") {
  entt::registry registry;
  const Bridge bridge(registry);
  const entt::entity entity = spawn(registry, Position{1, 0, 0}, Health{1});
  std::vector<double> entered;
  StateMachine machine = *StateChart()
                              .state("patrol")
                              .state("dead")
                              .listen([&](const TaskContext& context, const Transition&) {
                                entered.push_back(context.dt + context.body().position.x);
                              })
                              .build();
  Vehicle vehicle;
  machine.start({});
  REQUIRE_OK(bridge.sync_from_entt(vehicle, entity, machine));
  CHECK(machine.is_in("patrol"));
  for (const int health : {0, -5}) {
    registry.get<Health>(entity).current = health;
    REQUIRE_OK(bridge.sync_from_entt(vehicle, entity, machine, {.dt = 0.25}));
  }
  CHECK(machine.is_in("dead"));
  CHECK(entered == std::vector<double>{1.25});

  std::vector<EntityId> deaths;
  StateMachine other = guard(deaths, "down");
  Vehicle untouched;
  CHECK(refusal(bridge.sync_from_entt(untouched, entity, other)) == Has{"unknown dead state \"dead\""});
  CHECK(untouched.position == Vec3{});
  REQUIRE_OK(AIBridge<Position, Velocity>(registry).sync_from_entt(vehicle, entity, other));
  REQUIRE_OK(Bridge(registry, {.dead_state = ""}).sync_from_entt(vehicle, entity, other));
  CHECK(other.is_in("patrol"));
  REQUIRE_OK(Bridge(registry, {.dead_state = "down"}).sync_from_entt(vehicle, entity, other));
  CHECK(other.is_in("down"));
}

TEST_CASE("missing components and entities are skipped") {
  entt::registry registry;
  const Bridge bridge(registry);
  const entt::entity bare = registry.create();
  const entt::entity gone = spawn(registry, Position{});
  registry.destroy(gone);
  for (const entt::entity entity : {bare, gone, entt::entity{entt::null}}) {
    Vehicle vehicle{.position = {9, 9, 9}};
    REQUIRE_OK(bridge.sync_from_entt(vehicle, entity));
    CHECK(vehicle.position == Vec3{9, 9, 9});
    bridge.sync_to_entt(vehicle, entity);
    bridge.remember_sighting(entity, {}, 1);
    bridge.remember_noise(entity, footstep({}, 1));
    bridge.write_intent(entity, "hunt");
    CHECK_FALSE(bridge.sync_perception_memory(entity, 1));
  }
  CHECK(registry.orphan(bare));
}

TEST_CASE("sightings and noises and intents are written and listeners hear only of changes") {
  entt::registry registry;
  const Bridge bridge(registry);
  const entt::entity entity =
      spawn(registry, AIMemory{}, AIHearing{}, AIIntent{}, EnemyType{"slime"}, BossType{"king"});
  Counter updates;
  registry.on_update<AIIntent>().connect<&Counter::add>(updates);
  bridge.remember_sighting(entity, {1, 2, 3}, 4);
  bridge.remember_noise(entity, footstep({5, 0, 6}, 7));
  for (const char* goal : {"hunt", "hunt", "flee"}) bridge.write_intent(entity, goal);
  CHECK(registry.get<AIMemory>(entity) == AIMemory{{1, 2, 3}, 4});
  CHECK(registry.get<AIHearing>(entity) == AIHearing{{5, 0, 6}, 7, 0.25, "footstep"});
  CHECK(registry.get<AIIntent>(entity).goal == "flee");
  CHECK(updates.count == 2);
  CHECK(registry.get<BossType>(entity).phase == 1);
}

TEST_CASE("the strongest record of a memory is mirrored and the memory stays the truth") {
  entt::registry registry;
  const Bridge bridge(registry);
  const entt::entity entity = spawn(registry, AIPerceptionMemory{}, AIAwareness{}, AIMemory{}, AIHearing{});
  PerceptionMemory& memory = registry.get<AIPerceptionMemory>(entity).memory;
  REQUIRE_OK(memory.record_sighting("rat", {9, 0, 9}, 2, 0.2));
  REQUIRE_OK(memory.record_sighting("thief", {1, 0, 1}, 0));
  CHECK(bridge.sync_perception_memory(entity, 8)->target == TargetId("thief"));
  CHECK(registry.get<AIAwareness>(entity) == AIAwareness{"thief", 0.5, {1, 0, 1}, 0, Sense::sight});
  CHECK_FALSE(registry.get<AIHearing>(entity).time);

  REQUIRE_OK(memory.record_noise(footstep({2, 0, 2}, 16)));
  const Value before = memory.snapshot();
  registry.get<AIMemory>(entity).position = {7, 7, 7};
  bridge.sync_perception_memory(entity, 16);
  CHECK(registry.get<AIAwareness>(entity) == AIAwareness{"thief", 0.5, {2, 0, 2}, 16, Sense::hearing});
  CHECK(registry.get<AIMemory>(entity) == AIMemory{{1, 0, 1}, 0});
  CHECK(registry.get<AIHearing>(entity) == AIHearing{{2, 0, 2}, 16, 0.25, "footstep"});

  CHECK_FALSE(bridge.sync_perception_memory(entity, 1000));
  CHECK(registry.get<AIAwareness>(entity) == AIAwareness{});
  CHECK(registry.get<AIMemory>(entity).time == 0);
  CHECK(memory.snapshot() == before);
}

TEST_CASE("components may be flat or whole or of any shape and in the game's units") {
  entt::registry registry;
  const AIBridge<Pixels, PixelSpeed> flat(registry, {.units = {.units_per_meter = 16}});
  const entt::entity sprite = spawn(registry, Pixels{32, 48}, PixelSpeed{}, AIMemory{});
  Vehicle vehicle{.velocity = {1, 0, -2}};
  REQUIRE_OK(flat.sync_from_entt(vehicle, sprite));
  CHECK(vehicle.position == Vec3{2, 0, 3});
  flat.sync_to_entt(vehicle, sprite);
  CHECK(registry.get<PixelSpeed>(sprite).y == -32);
  flat.remember_sighting(sprite, {1, 0, 2}, 0);
  CHECK(registry.get<AIMemory>(sprite).position == Vec3{16, 32, 0});

  const AIBridge<Transform, Velocity> tall(registry, {.units = {.units_per_meter = 100, .z_up = true}});
  Vec3 in_physics{100, 200, 300};
  REQUIRE_OK(tall.sync_from_entt(vehicle, spawn(registry, Transform{&in_physics})));
  CHECK(vehicle.position == Vec3{1, 3, 2});
  CHECK(in_physics == Vec3{100, 200, 300});
  CHECK(broken_assert([&] { Bridge(registry, {.units = {.units_per_meter = 0}}); }) ==
        Has{"units_per_meter"});
}

TEST_CASE("an agent is steered by wits and stopped by the game's wall") {
  Game game;
  const entt::entity player = spawn(game.registry, Position{2, 0, 5}, Velocity{{0, 0, 0.5F}});
  const entt::entity orc = spawn(game.registry, Position{}, Velocity{}, AIState{"old"});
  const EntityId player_id = *game.bridge.add_target(player);
  const EntityId orc_id = *game.bridge.add_agent(orc, {.max_speed = 2});
  REQUIRE_OK(game.steering.add(orc_id, Seek{.target = {10, 0, 0}}));
  for (int frame = 0; frame < 50; ++frame) game.frame();
  CHECK(game.world.entities()[orc_id].position == Vec3{3, 0, 0});
  CHECK(game.registry.get<Velocity>(orc).value == Near{{2, 0, 0}, 0.05F});
  CHECK(game.registry.get<AIState>(orc).state == "idle");
  game.registry.get<Velocity>(player).value.z = -1;
  game.frame();
  CHECK(game.world.entities()[player_id].velocity == Vec3{0, 0, -1});
  CHECK(game.world.entities()[player_id].position == Near{{2, 0, 7.5F}});
  CHECK(game.bridge.entity_of(orc_id) == orc);
  CHECK(game.bridge.id_of(player) == player_id);
  CHECK(count_allocations([&] { game.frame(); }) == 0);

  CHECK(refusal(game.bridge.add_agent(orc)) == "entity 1: has a vehicle already");
  CHECK(refusal(game.bridge.link(game.registry.create(), {orc_id})) == Has{"linked to another entity"});
  CHECK(refusal(game.bridge.add_agent(entt::null)) == "entity: is not in the registry");
  game.registry.get<Position>(orc).x = 1;
  game.registry.get<Velocity>(player).value.x = math::infinity;
  const std::uint64_t before = game.world.hash();
  CHECK(refusal(game.bridge.sync_from_entt()) == Has{"entity 0.velocity[0]"});
  CHECK(game.world.hash() == before);
}

TEST_CASE("a vehicle that wits moves keeps its fractions of a pixel and can be teleported") {
  entt::registry registry;
  World world;
  AIWorldBridge<Pixels, PixelSpeed> bridge(registry, world, {.units = {.units_per_meter = 16}});
  const EntityId id = *world.entities().add({.position = {1, 0, 0}, .velocity = {0.125F, 0, 0}});
  REQUIRE_OK(world.add_system<SteeringSystem>().manage(id));
  const entt::entity snail = spawn(registry, Pixels{});
  REQUIRE_OK(bridge.link(snail, {id}));
  for (int frame = 0; frame < 80; ++frame) {
    REQUIRE_OK(bridge.sync_from_entt());
    REQUIRE_OK(world.step(0.1));
    bridge.sync_to_entt();
  }
  CHECK(registry.get<Pixels>(snail).x == 32);
  registry.get<Pixels>(snail) = {160, 16};
  REQUIRE_OK(bridge.sync_from_entt());
  CHECK(world.entities()[id].position == Vec3{10, 0, 1});
}

TEST_CASE("deaths settle once and in id order and a destroyed entity takes its vehicle with it") {
  Game game;
  std::vector<EntityId> deaths;
  REQUIRE_OK(game.brains.define("guard", guard(deaths)));
  std::vector<EntityId> ids;
  for (int count = 0; count < 4; ++count) {
    ids.push_back(*game.bridge.add_agent(spawn(game.registry, Position{}, Health{}, AIState{})));
    REQUIRE_OK(game.brains.assign(ids.back(), "guard"));
  }
  std::vector<EntityId> told;
  game.bridge.on_death([&](entt::entity entity, EntityId id) {
    told.push_back(id);
    if (id == ids[0]) game.registry.destroy(entity);
  });
  game.frame();
  for (const std::size_t index : {2U, 0U, 1U})
    game.registry.get<Health>(game.bridge.entity_of(ids[index])).current = 0;
  game.frame();
  game.frame();
  CHECK(deaths == std::vector{ids[0], ids[1], ids[2]});
  CHECK(told == deaths);
  CHECK(game.registry.get<AIState>(game.bridge.entity_of(ids[1])).state == "dead");
  CHECK(game.registry.get<AIState>(game.bridge.entity_of(ids[3])).state == "patrol");
  CHECK_FALSE(game.world.entities().contains(ids[0]));
  CHECK((game.bridge.entity_of(ids[0]) == entt::null));

  const entt::entity orphan = game.bridge.entity_of(ids[3]);
  game.world.entities().remove(ids[3]);
  game.frame();
  CHECK_FALSE(game.bridge.id_of(orphan));
  REQUIRE_OK(game.bridge.add_agent(orphan));
  game.registry.clear();
  game.frame();
  CHECK(game.world.entities().size() == 0);
}

TEST_CASE("a world's goals and senses are mirrored") {
  Game game;
  const auto keep_on = [](const TaskContext&) { return Status::running; };
  const auto sees_anyone = [&](const TaskContext& context) {
    return game.senses.visible_targets(context.self).empty() ? 0.0 : 1.0;
  };
  const Think think =
      *Think::create({.evaluators = {{"rest", [](const TaskContext&) { return 0.5; }, keep_on},
                                     {"hunt", sees_anyone, keep_on}},
                      .interval = 0});
  REQUIRE_OK(game.brains.define("orc", *StateChart().state("alive", think).state("dead").build()));
  const entt::entity orc = spawn(game.registry, Position{}, Health{}, AIState{}, AIIntent{}, AIAwareness{},
                                 AIMemory{}, AIHearing{});
  const EntityId orc_id = *game.bridge.add_agent(orc);
  REQUIRE_OK(game.brains.assign(orc_id, "orc"));
  REQUIRE_OK(game.senses.add_observer(orc_id));
  REQUIRE_OK(game.senses.make_noise({.position = {1, 0, 0}, .kind = "door"}));
  game.frame();
  CHECK(game.registry.get<AIIntent>(orc).goal == "rest");
  CHECK(game.registry.get<AIHearing>(orc).kind == "door");
  CHECK_FALSE(game.registry.get<AIAwareness>(orc).target);

  const entt::entity player = spawn(game.registry, Position{0, 0, 4});
  REQUIRE_OK(game.senses.add_target(*game.bridge.add_target(player)));
  for (int frame = 0; frame < 10; ++frame) game.frame();
  const AIAwareness& awareness = game.registry.get<AIAwareness>(orc);
  CHECK(game.bridge.entity_of(awareness.target.entity()) == player);
  CHECK(awareness.sense == Sense::sight);
  CHECK(game.registry.get<AIMemory>(orc).position == Vec3{0, 0, 4});
  CHECK(game.registry.get<AIIntent>(orc).goal == "hunt");
  CHECK(game.registry.get<AIState>(orc).state == "alive");
  CHECK(count_allocations([&] { game.frame(); }) == 0);

  game.registry.get<Health>(orc).current = 0;
  game.frame();
  CHECK(game.registry.get<AIIntent>(orc).goal.empty());
}

TEST_CASE("a combatant chases the game's player and dies with its health") {
  Game game;
  CombatSystem& combat = game.world.add_system<CombatSystem>();
  const EntityId hero = *game.bridge.add_target(spawn(game.registry, Position{0, 0, 12}));
  const entt::entity orc = spawn(game.registry, Position{}, Velocity{}, Health{}, AIState{});
  const EntityId id = *game.bridge.add_agent(orc);
  REQUIRE_OK(combat.add(id, {.target = hero}));
  for (int frame = 0; frame < 10; ++frame) game.frame();
  CHECK(game.registry.get<AIState>(orc).state == "chase");
  CHECK(game.registry.get<Position>(orc).z > 0.5F);
  game.registry.get<Health>(orc).current = 0;
  game.frame();
  CHECK(game.registry.get<AIState>(orc).state == "dead");
  CHECK(game.registry.get<Velocity>(orc).value == Vec3{});
}

TEST_CASE("a registry outlives its bridge") {
  entt::registry registry;
  World world;
  const entt::entity entity = spawn(registry, Position{});
  REQUIRE_OK(WorldBridge(registry, world).add_agent(entity));
  WorldBridge second(registry, world);
  REQUIRE_OK(second.sync_from_entt());
  CHECK(second.entity_of(second.id_of(entity)) == entity);
  registry.destroy(entity);
  REQUIRE_OK(second.sync_from_entt());
  CHECK(world.entities().size() == 0);
}

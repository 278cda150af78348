
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "scene.hpp"

using namespace wits;
using namespace wits::test;

namespace {

Vec3 somewhere(Random& random, double reach) {
  const auto x = static_cast<float>(random.between(-reach, reach));
  return {x, 0, static_cast<float>(random.between(-reach, reach))};
}

/// Only what a loading game has: the system, its callbacks and its definitions.
struct Town : PerceptionScene {
  explicit Town(const Senses& guard = {.memory = {.half_life = 0.3, .capacity = 3}}) {
    perception.define_senses("guard", guard).value();
    perception.set_light([](Vec3 at) { return at.x / 10 + 0.5; });
    perception.set_line_of_sight([](const SightLine& line) { return (line.from.z > 0) == (line.to.z > 0); });
    perception.set_occlusion(
        [](Vec3 from, Vec3 to, const NoiseEvent&) { return from.z * to.z > 0 ? 1 : 0.5; });
  }

  void add_someone() {
    Random& random = world.random();
    const EntityId id = add_hero(somewhere(random, 12), {.mask = 1 + random.below(3)});
    const Senses own{.rate = 5.0 + random.below(2)};
    (random.below(2) == 0 ? perception.add_observer(id, "guard") : perception.add_observer(id, own, {1}))
        .value();
  }

  /// Every choice comes from the world's own generator, so a loaded town goes on alike.
  void live() {
    Random& random = world.random();
    while (world.entities().size() < 14) add_someone();
    step(1.0 / 30);
    const EntityId id = world.entities().id_at(random.below(14));
    body(id).position = somewhere(random, 12);
    body(id).active = random.below(8) != 0;
    perception.make_noise({.position = body(id).position, .source = id}).value();
    if (random.below(6) == 0) perception.make_noise({.source = "a bell with a very long name"}).value();
    if (random.below(10) == 0) world.entities().remove(id);
  }
};

bool heard_events_match(const World& world, EntityId observer, const Vector<HeardNoise>& heard) {
  std::size_t next = 0;
  for (const Event& event : world.events()) {
    if (event.agent != observer || event.name != "heard") continue;
    if (next == heard.size() || heard[next].event.position != event.position) return false;
    ++next;
  }
  return next == heard.size();
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace

TEST_CASE("a save loads into a fresh world and a checkpoint rewinds to the same future") {
  for (int pause = 1; pause < 90; pause += 11) {
    Town town;
    for (int tick = 0; tick < pause; ++tick) town.live();
    Checkpoint checkpoint;
    town.world.checkpoint(checkpoint);
    Town fresh;
    REQUIRE_OK(fresh.perception.define_senses("unused", {}));
    const Result<LoadReport> loaded = fresh.world.load(town.world.save());
    REQUIRE_OK(loaded);
    CHECK(loaded->changed.empty());
    REQUIRE(fresh.world.hash() == town.world.hash());
    for (int tick = 0; tick < 60; ++tick) {
      town.live();
      fresh.live();
    }
    CHECK(fresh.world.save() == town.world.save());
    town.world.rewind(checkpoint);
    for (int tick = 0; tick < 60; ++tick) town.live();
    CHECK(fresh.world.hash() == town.world.hash());
  }
}

TEST_CASE("a save made under other senses loads and reports the change") {
  Town before({.sight = {.range = 100, .min_range = 100}, .rate = 1e-3});
  const EntityId guard = *before.world.entities().add({});
  REQUIRE_OK(before.perception.add_observer(guard, "guard"));
  const EntityId hero = before.add_hero({0, 0, 0});
  for (const char* name : {"a", "b", "c"}) REQUIRE_OK(before.perception.tell(guard, name, {}, 0));

  Town patched({.memory = {.capacity = 2}});
  const Result<LoadReport> loaded = patched.world.load(before.world.save());
  REQUIRE_OK(loaded);
  CHECK(loaded->changed == Vector<Name>{"systems.perception.senses.guard"});
  CHECK(patched.perception.memory(guard)->size() == 2);
  patched.step(0.1);
  CHECK(patched.perception.sees(guard, hero));

  REQUIRE_OK(before.perception.define_senses("guard", {.memory = {.capacity = 2}}));
  before.step(0.1);
  CHECK(before.world.hash() == patched.world.hash());

  PerceptionScene bare;
  CHECK(refusal(bare.world.load(before.world.save())) ==
        Has{"observers[0].senses: unknown senses definition"});
}

TEST_CASE_METHOD(PerceptionScene, "a damaged save is refused and changes nothing") {
  add_guard();
  add_hero({0, 0, 5});
  step();
  const std::string save = world.save();
  step();
  const std::uint64_t before = world.hash();
  const std::string_view seen = R"("visible":[{"entity":[1,1],"position":[0,0,5]})";
  const std::vector<std::array<std::string_view, 3>> cases{
      {seen, R"("visible":[{"entity":[5,1],"position":[0,0,5]})", "visible: must list only"},
      {seen, R"("visible":[{"entity":[1,1],"position":[0,0,5]},{"entity":[1,1],"position":[0,0,5]})",
       "once each"},
      {R"("#1.1")", R"("#9.1")", "memory: remembers an entity"},
      {R"("range":10)", R"("range":-1)", "own_senses.sight.range"},
  };
  for (const auto& [from, to, error] : cases) {
    CHECK(refusal(world.load(replaced(save, from, to))) == Has{std::string(error)});
    CHECK(world.hash() == before);
  }
}

TEST_CASE("the system finds what the plain functions find when each pair is tried") {
  std::size_t sightings = 0;
  std::size_t hearings = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random = Random::mixed(seed, 1);
    PerceptionScene scene;
    const auto light = [](Vec3 at) { return at.x / 60 + 0.5; };
    scene.perception.set_light(light);
    std::vector<EntityId> all;
    std::vector<NoiseEvent> noises;
    for (int index = 0; index < 90; ++index) {
      Senses senses{.rate = std::numeric_limits<double>::infinity()};
      senses.sight = {static_cast<float>(random.between(1, 30)), random.between(0, math::pi), 1,
                      random.between(0.5, 2)};
      senses.hearing = {random.below(10) * 0.05,
                        {static_cast<DistanceModel>(random.below(3)), random.between(0.5, 3),
                         random.between(4, 40), random.below(6) * 0.5}};
      all.push_back(scene.add_guard(somewhere(random, 50), senses));
      scene.body(all.back()).heading = direction_of_yaw(random.between(0, 7));
      scene.perception.add_target(all.back()).value();
      noises.push_back({somewhere(random, 50), math::exp(random.between(-9, 5))});
      scene.perception.make_noise(noises.back()).value();
    }
    scene.step();
    int wrong = 0;
    for (const EntityId observer : all) {
      const Vehicle body = scene.body(observer);
      const Senses& senses = *scene.perception.senses_of(observer);
      for (const EntityId target : all) {
        const bool seen =
            target != observer &&
            in_lit_vision_cone(body.position, body.heading, scene.body(target).position, senses.sight, light);
        wrong += seen != scene.perception.sees(observer, target) ? 1 : 0;
        sightings += seen ? 1 : 0;
      }
      Vector<HeardNoise> heard;
      HearingSensor::create(senses.hearing)->hear(body.position, noises, heard).value();
      wrong += heard_events_match(scene.world, observer, heard) ? 0 : 1;
      hearings += heard.size();
    }
    CHECK(wrong == 0);
  }
  CHECK(sightings > 1000);
  CHECK(hearings > 1000);
}

TEST_CASE("a steady step and a warm rewind allocate nothing") {
  Town town;
  std::vector<EntityId> heroes{town.add_hero({}), town.add_hero({})};
  for (int index = 0; index < 50; ++index) {
    const EntityId guard = town.add_guard(somewhere(town.world.random(), 10), {});
    if (index % 2 == 0) town.perception.add_observer(guard, "guard").value();
  }
  std::size_t events = 0;
  const auto run = [&] {
    for (int tick = 0; tick < 240; ++tick) {
      for (const EntityId hero : heroes) {
        town.body(hero).position = direction_of_yaw(tick * math::two_pi / 120 + hero.index) * 8.0F;
        town.perception.make_noise({.position = town.body(hero).position, .source = hero}).value();
      }
      town.world.step(1.0 / 60).value();
      events += town.world.events().size();
    }
  };
  run();
  CHECK(count_allocations(run) == 0);
  CHECK(events > 1000);
  Checkpoint checkpoint;
  town.world.checkpoint(checkpoint);
  run();
  CHECK(count_allocations([&] { town.world.rewind(checkpoint); }) == 0);
}

TEST_CASE_METHOD(PerceptionScene, "an observer with four records takes under a kibibyte") {
  constexpr std::size_t count = 1024;
  std::vector<EntityId> guards(count);
  for (EntityId& guard : guards) guard = *world.entities().add({});
  const std::array heroes{add_hero({}), add_hero({}), add_hero({}), add_hero({})};
  std::size_t bytes = 0;
  const auto allocate = [](std::size_t size, std::size_t /*alignment*/, void* total) {
    *static_cast<std::size_t*>(total) += size;
    return ::operator new(size);
  };
  const auto deallocate = [](void* block, std::size_t, std::size_t, void*) { ::operator delete(block); };
  const AllocatorHooks usual = set_allocator({allocate, deallocate, &bytes});
  for (const EntityId guard : guards) {
    perception.add_observer(guard).value();
    for (const EntityId hero : heroes) perception.tell(guard, hero, {}, 0).value();
  }
  set_allocator(usual);
  CHECK(bytes / count < 1024);
  CHECK(bytes / count > 100);
}

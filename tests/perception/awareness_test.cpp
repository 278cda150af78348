#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include "scene.hpp"

using namespace wits;
using namespace wits::test;

namespace {

constexpr double every_step = std::numeric_limits<double>::infinity();
constexpr Senses sheep{.sight = {.range = 20, .half_angle = math::pi / 2, .graded = true},
                       .touch_range = 1.5,
                       .smell = 1,
                       .awareness = AwarenessOptions{}};
constexpr PerceivableOptions plain{.size = 1, .visibility = 1};

struct Field : PerceptionScene {
  std::string run(double seconds, double dt = 0.1) {
    std::string events;
    for (double left = seconds; left > dt / 2; left -= dt) events += step(dt);
    return events;
  }
  double level(EntityId observer, EntityId target) {
    return perception.awareness(observer, target).value_or(Awareness{}).level;
  }
  PerceptionReport report(EntityId observer, EntityId target) { return *perception.report(observer, target); }
};

/// Everything that it does comes from the world's own generator.
struct Farm : Field {
  Farm() {
    Senses senses = sheep;
    senses.memory.capacity = 4;
    perception.define_senses("sheep", senses).value();
  }
  void stock() {
    while (world.entities().size() < 12) {
      const EntityId id = add_hero({}, {.footsteps_walk = 3, .footsteps_run = 9, .scent = 1});
      body(id).position = direction_of_yaw(world.random().between(0, 7)) * 14.0F;
      perception.add_observer(id, "sheep").value();
    }
  }
  void wander() {
    Random& random = world.random();
    for (std::uint32_t index = 0; index < 12; ++index) {
      Vehicle& each = body(world.entities().id_at(index));
      if (random.below(30) == 0) each.heading = direction_of_yaw(random.between(0, 7));
      if (length(each.position) > 20) each.heading = -unit(each.position);
      each.velocity = each.heading * static_cast<float>(index % 4);
      each.position += each.velocity / 30.0F;
    }
    const EntityId barker = world.entities().id_at(random.below(12));
    perception.make_noise({.position = body(barker).position, .source = barker, .range = 25}).value();
    world.step(1.0 / 30).value();
  }
  void live() {
    stock();
    wander();
    Random& random = world.random();
    if (random.below(20) == 0) perception.set_wind(direction_of_yaw(random.between(0, 7))).value();
    if (random.below(40) == 0) world.entities().remove(world.entities().id_at(random.below(12)));
  }
};

}  // namespace

TEST_CASE_METHOD(Field, "graded sight falls off with distance and angle, and is blocked by walls") {
  const EntityId ewe = add_guard({}, sheep);
  const EntityId dog = add_hero({}, plain);
  const auto strength_at = [&](double degrees, float metres) {
    body(dog).position = direction_of_yaw(math::radians(degrees)) * metres;
    return report(ewe, dog).sight.strength;
  };
  CHECK(strength_at(0, 10) == 1);
  CHECK(strength_at(0, 15) == Approx(0.5));
  CHECK(strength_at(0, 21) == 0);
  CHECK(strength_at(59, 5) == 1);
  CHECK(strength_at(74.7, 5) == Approx(0.75));
  CHECK(strength_at(-90, 15) == Approx(0.25).margin(1e-5));
  CHECK(strength_at(91, 5) == 0);
  perception.set_line_of_sight([](const SightLine&) { return false; });
  CHECK(strength_at(0, 5) == 0);
}

TEST_CASE_METHOD(Field, "a big running target is seen from beyond the plain range") {
  const EntityId ewe = add_guard({}, sheep);
  const EntityId horse = add_hero({0, 0, 30});
  body(horse).bounding_radius = 0.9F;
  run(0.2);
  CHECK(report(ewe, horse).sight.range == Approx(20 * 1.4 * 0.75));
  CHECK_FALSE(perception.sees(ewe, horse));
  body(horse).velocity = {3, 0, 0};
  run(0.2);
  CHECK(report(ewe, horse).sight.range == Approx(20 * 1.4 * 1.25));
  CHECK(perception.sees(ewe, horse));
}

TEST_CASE("awareness rises and fades at the same pace at any frame rate") {
  Field field;
  Senses senses = sheep;
  senses.rate = GENERATE(10.0, every_step);
  const double dt = GENERATE(0.1, 1.0 / 240);
  const EntityId ewe = field.add_guard({}, senses);
  const EntityId dog = field.add_hero({0, 0, 15}, plain);
  CHECK(field.run(0.3, dt).empty());
  CHECK(field.perception.sees(ewe, dog));
  CHECK(field.level(ewe, dog) == Approx(0.3 * (2.5 * 0.25 * 3 - 0.1)));
  CHECK(field.run(0.7, dt) == "spotted:sight ");
  field.body(dog).position = {0, 0, -15};
  CHECK(field.run(4, dt).empty());
  CHECK(field.level(ewe, dog) == Approx(0.2).margin(1e-3));
  CHECK(field.perception.awareness(ewe, dog)->position == Vec3{0, 0, 15});
  CHECK(field.run(7.5, dt) == "lost:faded ");
  CHECK(field.perception.recall(ewe, dog));
  field.run(1, dt);
  CHECK(field.perception.memory(ewe)->size() == 0);
}

TEST_CASE_METHOD(Field, "a faint stimulus does not hold awareness up") {
  const EntityId ewe = add_guard({}, sheep);
  const EntityId dog = add_hero({0, 0, 5}, plain);
  CHECK(run(1) == "spotted:sight ");
  body(dog).position = {0, 0, 19};
  CHECK(run(6) == "lost:faded ");
  CHECK(perception.sees(ewe, dog));
}

TEST_CASE_METHOD(Field, "a spotted target is lost once, when it is long unsensed or removed") {
  Senses stubborn = sheep;
  stubborn.awareness = AwarenessOptions{.decay = 0, .memory_seconds = 2};
  add_guard({}, stubborn);
  const EntityId dog = add_hero({0, 0, 5});
  CHECK(run(1) == "spotted:sight ");
  body(dog).active = false;
  CHECK(run(1.9).empty());
  CHECK(run(5) == "lost:unsensed ");
  body(dog).active = true;
  CHECK(run(1) == "spotted:sight ");
  world.entities().remove(dog);
  CHECK(run(1) == "lost:removed ");
}

TEST_CASE_METHOD(Field, "touch and footsteps find what is behind") {
  const EntityId ewe = add_guard({}, sheep);
  const EntityId dog = add_hero({0, 0, -4}, {.footsteps_walk = 1.5, .footsteps_run = 12});
  body(dog).velocity = {0, 0, 1};
  CHECK(run(1).empty());
  CHECK(report(ewe, dog).footsteps.verdict == SenseVerdict::range);
  body(dog).velocity = {0, 0, 3};
  perception.set_occlusion([](Vec3, Vec3, const NoiseEvent&) { return 0.25; });
  CHECK(run(1).empty());
  CHECK(report(ewe, dog).footsteps.verdict == SenseVerdict::wall);
  perception.set_occlusion({});
  CHECK(run(1) == "spotted:hearing ");
  CHECK(perception.awareness(ewe, dog)->stimulus == Approx(0.8));
  CHECK(perception.recall(ewe, dog)->last_known.kind == "footstep");

  body(dog).velocity = {};
  CHECK(run(6) == "lost:faded ");
  body(dog).position = {0, 0, -1.125F};
  CHECK(report(ewe, dog).touch == Approx(0.5));
  CHECK(run(1) == "spotted:touch ");
  CHECK(perception.recall(ewe, dog)->last_known.position == body(dog).position);
}

TEST_CASE("a noise with a range has its own falloffs") {
  const auto level = [](float metres, const HearingOptions& ears) {
    const auto heard = perceive_noise({metres, 0, 0}, {.range = 25}, ears);
    return heard ? heard->perceived : -1;
  };
  CHECK(level(10, {.keenness = 1.2}) == 1);
  CHECK(level(20, {.keenness = 1.2}) == Approx(0.5));
  CHECK(level(24.5F, {}) > 0);
  CHECK(level(25.1F, {}) == -1);
  CHECK(level(5, {.falloff = RangeFalloff::linear}) == Approx(0.8));
  CHECK(level(5, {.max_range = 4}) == -1);
  CHECK(level(0, {.threshold = every_step}) == -1);
  CHECK(level(0, {.keenness = 0}) == -1);
}

TEST_CASE_METHOD(Field, "a bark is heard and remembered, and barking in every frame counts for its time") {
  const EntityId ewe = add_guard({}, sheep);
  const EntityId dog = add_hero({0, 0, -50 / 3.0F});
  const NoiseEvent bark{.position = body(dog).position, .kind = "bark", .source = dog, .range = 25};
  REQUIRE_OK(perception.make_noise({.position = {0, 0, 500}, .loudness = 10}));
  REQUIRE_OK(perception.make_noise(bark));
  CHECK(step(0) == "heard:bark ");
  CHECK(level(ewe, dog) == Approx(0.1875));
  for (int frame = 0; frame < 20; ++frame) {
    REQUIRE_OK(perception.make_noise(bark));
    step(0.005);
  }
  CHECK(level(ewe, dog) == Approx(0.36).margin(0.02));
  REQUIRE_OK(perception.tell(ewe, dog, {}, world.now(), 0.6));
  CHECK(run(0.1) == "spotted:sight ");
  CHECK(refusal(perception.make_noise({.range = -1})) == Has{"range"});
}

TEST_CASE_METHOD(Field, "scent carries downwind and not upwind") {
  Senses nose = sheep;
  nose.sight.range = 0;
  const EntityId downwind = add_guard({12, 0, 0}, nose);
  const EntityId upwind = add_guard({-3, 0, 0}, nose);
  const EntityId fox = add_hero({}, {.scent = 1});
  run(30);
  CHECK(perception.trail(fox).size() == 1);
  CHECK(report(upwind, fox).smell.strength == Approx(0.35));
  CHECK(perception.awareness(upwind, fox)->spotted);
  CHECK(report(downwind, fox).smell.verdict == SenseVerdict::range);

  REQUIRE_OK(perception.set_wind({3, 0, 0}));
  CHECK(run(8) == "spotted:smell lost:faded ");
  CHECK(perception.trail(fox).front().position == Near{{24, 0, 0}, 1e-3F});
  CHECK(perception.trail(fox).front().strength == Approx(1 - 8 * 0.08).margin(0.03));
  CHECK(perception.awareness(downwind, fox)->position.x > 5);
  CHECK(refusal(perception.set_wind({std::nanf(""), 0, 0})) == Has{"wind"});

  body(fox).active = false;
  run(13);
  CHECK(report(downwind, fox).smell.verdict == SenseVerdict::silent);
}

TEST_CASE_METHOD(Field, "a hunter follows a trail round a corner by smell alone") {
  const EntityId fox = add_hero({}, {.scent = 1});
  for (int tick = 0; tick < 60; ++tick) {
    body(fox).position += tick < 30 ? Vec3{0.5F, 0, 0} : Vec3{0, 0, 0.5F};
    step(0.1);
  }
  const EntityId hound = add_guard({0, 0, -1}, {.sight = {.range = 0}, .smell = 3});
  run(0.1);
  CHECK(perception.recall(hound, fox)->last_known.sense == Sense::smell);
  CHECK(distance(perception.recall(hound, fox)->last_known.position, body(fox).position) > 15);
  CHECK(PerceptionMemory::restore(perception.memory(hound)->snapshot())->size() == 0);
  for (int tick = 0; tick < 100; ++tick) {
    const Vec3 mark = perception.recall(hound, fox)->last_known.position;
    body(hound).position += truncate(mark - body(hound).position, 0.6F);
    step(0.1);
  }
  CHECK(distance(body(hound).position, body(fox).position) < 1.1F);
  world.entities().remove(fox);
  CHECK(perception.trail(fox).empty());
  run(0.2);
  CHECK(perception.memory(hound)->size() == 0);
}

TEST_CASE_METHOD(Field, "a herd does not crowd a wolf out of a small memory") {
  auto& relations = world.add_system<Relations>();
  REQUIRE_OK(relations.define_group("sheep", {.fears = {"wolf"}}));
  Senses senses = sheep;
  senses.memory.capacity = 3;
  const EntityId ewe = add_guard({}, senses);
  REQUIRE_OK(relations.set_group(ewe, "sheep"));
  for (int index = 0; index < 20; ++index) REQUIRE_OK(relations.set_group(add_hero({0, 0, 2}), "sheep"));
  CHECK(run(2) == "spotted:sight spotted:sight spotted:sight ");
  const EntityId wolf = add_hero({0, 0, 15}, plain);
  REQUIRE_OK(relations.set_group(wolf, "wolf"));
  CHECK(run(2) == "lost:crowded spotted:sight ");
  CHECK(perception.awareness(ewe, wolf)->spotted);
  CHECK(perception.memory(ewe)->size() == 3);
}

TEST_CASE("each look finds what the reports say, and spotted and lost take turns") {
  Farm farm;
  REQUIRE_OK(farm.perception.define_senses("sheep", [] {
    Senses senses = sheep;
    senses.rate = every_step;
    return senses;
  }()));
  farm.stock();
  REQUIRE_OK(farm.perception.set_wind({1, 0, 0.5F}));
  std::array<std::array<bool, 12>, 12> spotted{};
  int wrong = 0;
  int turns = 0;
  for (int tick = 0; tick < 1800; ++tick) {
    farm.wander();
    for (const Event& event : farm.world.events()) {
      if (event.name == "heard") continue;
      const bool now = event.name == "spotted";
      wrong += std::exchange(spotted[event.agent.index][event.other.index], now) == now ? 1 : 0;
      ++turns;
    }
    const EntityId observer = farm.world.entities().id_at(static_cast<std::uint32_t>(tick % 12));
    for (std::uint32_t index = 0; index < 12; ++index) {
      const PerceptionReport why = farm.report(observer, farm.world.entities().id_at(index));
      const double strongest =
          std::max({why.sight.strength, why.touch, why.footsteps.perceived, why.smell.strength});
      wrong += std::abs(why.memory.value_or(MemoryRecord{}).stimulus - strongest) > 1e-6 ? 1 : 0;
    }
  }
  CHECK(wrong == 0);
  CHECK(turns > 100);
}

TEST_CASE("awareness and scent resume from a save and a checkpoint bit for bit") {
  Farm farm;
  for (int tick = GENERATE(1, 50, 200); tick > 0; --tick) farm.live();
  Checkpoint checkpoint;
  farm.world.checkpoint(checkpoint);
  Farm fresh;
  REQUIRE_OK(fresh.world.load(farm.world.save()));
  for (int tick = 0; tick < 150; ++tick) {
    farm.live();
    fresh.live();
  }
  CHECK(fresh.world.save() == farm.world.save());
  farm.world.rewind(checkpoint);
  for (int tick = 0; tick < 150; ++tick) farm.live();
  CHECK(fresh.world.hash() == farm.world.hash());
}

TEST_CASE_METHOD(Farm, "a steady farm allocates nothing, and draws each sense on its layer") {
  stock();
  Checkpoint start;
  world.checkpoint(start);
  const auto graze = [&] {
    for (int tick = 0; tick < 600; ++tick) wander();
  };
  graze();
  world.rewind(start);
  CHECK(count_allocations(graze) == 0);

  struct Layers : DebugDraw {
    std::string seen;
    void line(Vec3 /*from*/, Vec3 /*to*/, const DrawStyle& style) override {
      if (seen.find(style.layer) == std::string::npos) seen += std::string(style.layer) + " ";
    }
  } layers;
  world.draw(layers);
  for (const char* layer : {"awareness", "touch", "footsteps", "scent", "noises"})
    CHECK(layers.seen == Has{layer});
  CHECK(world.explain(world.entities().id_at(0)).to_json() == Has{R"("smell":{"verdict")"});
}

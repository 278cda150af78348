#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scene.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE_METHOD(PerceptionScene, "range and cone and darkness and a wall each hide a target and are named") {
  const EntityId guard = add_guard();
  const EntityId hero = add_hero({0, 0, 5});
  perception.set_light([](Vec3 at) { return at.x < 0 ? 0.1 : 1; });
  perception.set_line_of_sight([](const SightLine& line) { return line.to.x <= 0; });
  const std::vector<std::pair<Vec3, std::string>> hiding_places{
      {{0, 0, 11}, "range"}, {{0, 0, -5}, "cone"}, {{-1, 0, 5}, "darkness"}, {{1, 0, 5}, "wall"}};
  for (const auto& [place, cause] : hiding_places) {
    body(hero).position = {0, 0, 5};
    CHECK(step() == "spotted:sight ");
    CHECK(world.events()[0].agent == guard);
    CHECK(world.events()[0].other == hero);
    CHECK(world.events()[0].amount == 5);
    CHECK(step().empty());
    CHECK(perception.sees(guard, hero));
    body(hero).position = place;
    CHECK(step() == "lost:" + cause + " ");
    CHECK(world.events()[0].position == Vec3{0, 0, 5});
    CHECK_FALSE(perception.sees(guard, hero));
    const std::uint64_t before = world.hash();
    CHECK(to_value(perception.report(guard, hero)->sight.verdict) == cause);
    CHECK(world.explain(guard)["perception"]["targets"][0]["sight"]["verdict"] == cause);
    CHECK(world.hash() == before);
  }
  CHECK(perception.explain(hero).is_null());
}

TEST_CASE_METHOD(PerceptionScene,
                 "a target that slips silently behind a wall is remembered where it was seen") {
  const EntityId guard = add_guard({5, 0, -4}, {.sight = {.range = 20}, .memory = {.half_life = 1}});
  const EntityId hero = add_hero({5, 0, 0});
  perception.set_line_of_sight([](const SightLine& line) { return line.to.z < 4; });
  step(0.1);
  body(hero).position = {5, 0, 8};
  for (int tick = 0; tick < 120; ++tick) step();
  CHECK(perception.recall(guard, hero)->last_known.position == Vec3{5, 0, 0});
  CHECK(perception.recall(guard, hero)->confidence == Approx(0.25));
  step(3);
  CHECK(perception.memory(guard)->size() == 0);
}

TEST_CASE_METHOD(PerceptionScene, "rays go from the eye to the target and only when the cheap tests pass") {
  const EntityId guard = add_guard({}, {.eye_height = 2, .rate = std::numeric_limits<double>::infinity()});
  const EntityId hero = add_hero({0, 0, 0.1F}, {.height = 0.5F});
  add_hero({0, 0, -3});
  add_hero({0, 0, 30});
  std::vector<SightLine> lines;
  perception.set_line_of_sight([&](const SightLine& line) { return lines.push_back(line), true; });
  CHECK(step() == "spotted:sight ");
  REQUIRE(lines.size() == 1);
  CHECK(lines[0].from == Vec3{0, 2, 0});
  CHECK(lines[0].to == Vec3{0, 0.5F, 0.1F});
  CHECK(lines[0].observer == guard);
  CHECK(lines[0].target == hero);
}

TEST_CASE_METHOD(PerceptionScene, "an observer seeks only the targets in its mask and never itself") {
  const EntityId guard = add_guard({}, keen, {.looks_for = 0b101});
  REQUIRE_OK(perception.add_target(guard));
  const EntityId hero = add_hero({0, 0, 2}, {.mask = 0b100});
  const EntityId fellow = add_hero({0, 0, 3}, {.mask = 0b010});
  const EntityId bird = *world.entities().add({.position = {0, 0, 4}});
  REQUIRE_OK(perception.make_noise({.kind = "cough", .source = fellow}));
  CHECK(step() == "spotted:sight heard:cough ");
  CHECK(perception.memory(guard)->size() == 1);
  for (const EntityId other : {guard, fellow, bird}) {
    CHECK(perception.report(guard, other)->sight.verdict == SenseVerdict::ignored);
  }
  REQUIRE_OK(perception.add_target(hero, {.mask = 0b010}));
  CHECK(step() == "lost:ignored ");
}

TEST_CASE_METHOD(PerceptionScene, "ten looks a second of game time are spread over the steps") {
  std::vector<int> looks(61);
  int this_step = 0;
  add_hero({0, 0, 5});
  for (int index = 0; index < 60; ++index) add_guard({}, {.rate = 10});
  perception.set_line_of_sight(
      [&](const SightLine& line) { return ++looks[line.observer.index], ++this_step > 0; });
  for (int tick = 0; tick < 100; ++tick) step(0);
  CHECK(this_step == 0);
  int busiest = 0;
  for (int tick = 0; tick < 3600; ++tick) {
    step();
    busiest = std::max(busiest, std::exchange(this_step, 0));
  }
  CHECK(std::all_of(looks.begin() + 1, looks.end(), [](int count) { return std::abs(count - 600) <= 1; }));
  CHECK(busiest <= 20);
}

TEST_CASE_METHOD(PerceptionScene, "each noise is heard once by each listener whatever its rate") {
  const EntityId dog = add_guard({}, {.hearing = {.threshold = 0.01}, .rate = 0});
  const EntityId digger = add_guard({}, {.hearing = {.threshold = 0.4}, .rate = 0.01});
  const EntityId hero = add_hero({0, 0, -10});
  REQUIRE_OK(perception.add_observer(hero));
  REQUIRE_OK(perception.make_noise({.position = {0, 0, -9}, .kind = "step", .source = hero}));
  REQUIRE_OK(
      perception.make_noise({.position = {0, 0, -10}, .loudness = 5, .kind = "crash", .source = hero}));
  CHECK(step() == "heard:crash heard:step heard:crash ");
  CHECK(world.events()[2].agent == digger);
  CHECK(world.events()[2].other == hero);
  CHECK(world.events()[2].amount == 0.5);
  CHECK(step().empty());
  CHECK(perception.recall(dog, hero)->last_heard->kind == "crash");
  CHECK(perception.recall(dog, hero)->confidence == Approx(0.5).margin(0.01));
  CHECK_FALSE(perception.sees(dog, hero));
  for (int index = 0; index < 1000; ++index) perception.make_noise({.loudness = 0.02}).value();
  step();
  CHECK(world.events().size() == 1000);
}

TEST_CASE_METHOD(PerceptionScene, "a noise with no source can be looked into and a named one is remembered") {
  const EntityId guard = add_guard();
  CHECK_FALSE(perception.last_heard(guard));
  step(2);
  REQUIRE_OK(perception.make_noise({.position = {3, 0, 0}, .kind = "stone"}));
  REQUIRE_OK(perception.make_noise({.position = {4, 0, 0}, .kind = "bell", .source = "tower"}));
  step();
  CHECK(perception.last_heard(guard)->event == NoiseEvent{.position = {3, 0, 0}, .kind = "stone", .time = 2});
  CHECK(perception.memory(guard)->size() == 1);
  CHECK(perception.recall(guard, "tower"));
}

TEST_CASE_METHOD(PerceptionScene, "a report says why a target was not heard") {
  const EntityId guard = add_guard();
  const EntityId hero = add_hero({0, 0, -5});
  perception.set_occlusion(
      [](Vec3 from, Vec3 to, const NoiseEvent&) { return from.x > 0 && to.y > 1 ? 0.1 : 1; });
  const auto verdict_after = [&](Vec3 position) {
    perception.make_noise({.position = position, .source = hero}).value();
    step();
    return perception.report(guard, hero)->hearing.verdict;
  };
  CHECK(verdict_after({0, 0, 50}) == SenseVerdict::range);
  CHECK(verdict_after({5, 0, 0}) == SenseVerdict::wall);
  CHECK(world.events().empty());
  CHECK(verdict_after({-5, 0, 0}) == SenseVerdict::sensed);
  CHECK(verdict_after({0, 0, 50}) == SenseVerdict::sensed);
  step(1.1);
  CHECK(perception.report(guard, hero)->hearing.verdict == SenseVerdict::silent);
}

TEST_CASE_METHOD(PerceptionScene, "inactive entities neither sense nor are seen") {
  const EntityId guard = add_guard({}, {.rate = 1});
  const EntityId hero = add_hero({0, 0, 5});
  for (const EntityId sleeper : {hero, guard}) {
    CHECK(step(1) == "spotted:sight ");
    body(sleeper).active = false;
    CHECK(step(0) == "lost:inactive ");
    REQUIRE_OK(perception.make_noise({}));
    CHECK(step(1) == (sleeper == hero ? "heard:noise " : ""));
    CHECK(perception.report(guard, hero)->sight.verdict == SenseVerdict::inactive);
    CHECK(perception.recall(guard, hero));
    body(sleeper).active = true;
  }
}

TEST_CASE_METHOD(PerceptionScene, "a target that goes inactive is lost again after a rewind") {
  add_guard({}, {.rate = 1});
  const EntityId hero = add_hero({0, 0, 5});
  step(1);
  body(hero).active = false;
  Checkpoint checkpoint;
  world.checkpoint(checkpoint);
  CHECK(step(0) == "lost:inactive ");
  world.rewind(checkpoint);
  CHECK(step(0) == "lost:inactive ");
}

TEST_CASE_METHOD(PerceptionScene, "a removed entity is forgotten and its slot starts clean") {
  const EntityId guard = add_guard();
  const EntityId hero = add_hero({0, 0, 5});
  REQUIRE_OK(perception.make_noise({.source = hero}));
  step();
  REQUIRE_OK(perception.make_noise({.source = hero}));
  world.entities().remove(hero);
  CHECK(perception.visible_targets(guard).empty());
  CHECK(perception.memory(guard)->size() == 0);
  CHECK_FALSE(perception.last_heard(guard)->event.source);
  CHECK_FALSE(perception.remove_target(hero));
  const EntityId newcomer = *world.entities().add({.position = {0, 0, 5}});
  CHECK(step() == "lost:removed heard:noise ");
  CHECK_FALSE(world.events()[1].other);
  CHECK_FALSE(perception.is_target(newcomer));
  world.entities().remove(guard);
  CHECK(perception.memory(guard) == nullptr);
}

TEST_CASE_METHOD(PerceptionScene, "callbacks may remove entities and make noises but not add observers") {
  const EntityId first = add_guard();
  const EntityId second = add_guard();
  const EntityId hero = add_hero({0, 0, 5});
  std::string refused;
  perception.set_line_of_sight([&](const SightLine&) {
    world.entities().remove(hero);
    world.entities().remove(first);
    refused = refusal(perception.add_observer(second));
    perception.make_noise({.source = hero}).value();
    return true;
  });
  step();
  CHECK(refused == "add_observer: cannot be called from a perception callback");
  CHECK(perception.visible_targets(second).empty());
  CHECK(perception.memory(second)->size() == 0);
  CHECK(step() == "heard:noise heard:noise ");
  REQUIRE_OK(world.load(world.save()));
}

TEST_CASE_METHOD(PerceptionScene, "an observer can be told of a target and can give one up") {
  const EntityId guard = add_guard();
  const EntityId hero = add_hero({0, 0, -50});
  REQUIRE_OK(perception.tell(guard, hero, {1, 0, 1}, 0, 0.7));
  CHECK(perception.recall(guard, hero)->confidence == 0.7);
  CHECK_FALSE(perception.sees(guard, hero));
  CHECK(perception.forget_target(guard, hero));
  CHECK_FALSE(perception.forget_target(guard, hero));
  CHECK(refusal(perception.tell(guard, hero, {}, 1)) == "time: must not be in the future");
  CHECK(refusal(perception.tell(guard, guard, {}, 0)) == Has{"target: the entity is not perceivable"});
  CHECK(refusal(perception.tell(hero, hero, {}, 0)) == Has{"observer: the entity has no senses"});
}

TEST_CASE_METHOD(PerceptionScene, "bad calls are refused by name and change nothing") {
  const EntityId guard = add_guard();
  const EntityId nobody{7, 1};
  REQUIRE_OK(perception.define_senses("guard", {}));
  const std::uint64_t before = world.hash();
  CHECK(refusal(perception.add_observer(guard, "gaurd")) == Has{"did you mean \"guard\""});
  CHECK(refusal(perception.add_observer(guard, {.rate = -1})) == Has{"senses.rate"});
  CHECK(refusal(perception.add_observer(nobody)) == Has{"does not exist"});
  CHECK(refusal(perception.add_target(guard, {.height = -1})) == Has{"height"});
  CHECK(refusal(perception.define_senses("guard", {.sight = {.half_angle = 60}})) == Has{"sight.half_angle"});
  CHECK(refusal(perception.define_senses("", {})) == Has{"needs a name"});
  CHECK(refusal(perception.make_noise({.loudness = std::nan("")})) == Has{"loudness"});
  CHECK(refusal(perception.make_noise({.source = nobody})) == Has{"source"});
  CHECK(refusal(perception.report(guard, nobody)) == Has{"target"});
  CHECK(world.hash() == before);
}

TEST_CASE("senses are read from a file as people write it") {
  const auto read = [](std::string_view text) {
    return from_json<Senses>(text, {.file = "dog.json", .authored = true});
  };
  const Senses dog = *read(R"({ // a dog
    "sight": {"range": 8, "minRange": 2}, "hearing": {"threshold": 0.01, "model": "exponential"},
    "memory": {"half_life": 20}, "eyeHeight": 0.5, })");
  CHECK(dog == Senses{.sight = {.range = 8, .min_range = 2},
                      .hearing = {.threshold = 0.01, .attenuation = {.model = DistanceModel::exponential}},
                      .memory = {.half_life = 20},
                      .eye_height = 0.5F});
  CHECK(refusal(read(R"({"sight": {"rnage": 8}})")) == Has{"dog.json:1:"});
}

TEST_CASE_METHOD(PerceptionScene, "cones and noises and last known positions are drawn on their layers") {
  struct Shape {
    std::string layer;
    Vec3 at;
    float size;
    EntityId entity;
  };
  struct Recorder : DebugDraw {
    std::vector<Shape> shapes;
    void line(Vec3 /*from*/, Vec3 /*to*/, const DrawStyle& /*style*/) override {}
    void circle(Vec3 center, float radius, const DrawStyle& style) override {
      shapes.push_back({std::string(style.layer), center, radius, style.entity});
    }
    void cone(Vec3 apex, Vec3 /*forward*/, float range, float /*half_angle*/,
              const DrawStyle& style) override {
      circle(apex, range, style);
    }
  } recorder;
  const EntityId guard = add_guard();
  const EntityId hero = add_hero({0, 0, -5});
  REQUIRE_OK(perception.make_noise({.position = {0, 0, -5}, .loudness = 2, .source = hero}));
  step();
  world.draw(recorder);
  REQUIRE(recorder.shapes.size() == 3);
  const std::array<Shape, 3> wanted{
      {{"vision", {}, 10, guard}, {"memory", {0, 0, -5}, 0.5F, guard}, {"noises", {0, 0, -5}, 20, hero}}};
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    CHECK(recorder.shapes[index].layer == wanted[index].layer);
    CHECK(recorder.shapes[index].at == wanted[index].at);
    CHECK(recorder.shapes[index].size == Approx(wanted[index].size));
    CHECK(recorder.shapes[index].entity == wanted[index].entity);
  }
}

#include <array>
#include <bench/crowd_workload.hpp>
#include <cli/thread_pool.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "layouts.hpp"

using namespace wits;
using namespace wits::bench;
using namespace wits::test;

namespace {

void check_scene(const CrowdScene& scene, double seconds, const Shared<NavMap>& map = {}) {
  INFO(scene.name);
  World world;
  auto& crowd = world.add_system<CrowdSystem>();
  crowd.set_map(map);
  scene.add_to(world);
  CrowdJudge judge(scene);
  while (!judge.all_arrived() && judge.seconds() < scene.limit) {
    world.step(CrowdScene::dt).value();
    judge.watch(world);
  }
  CHECK(judge.seconds() <= seconds);
  CHECK(judge.deepest_overlap <= 0.03F);
  CHECK(judge.mean_change() <= 3);
  CHECK(crowd.stats().unreachable == 0);
}

/// Finite, on the floor, apart and at rest.
void check_settled(Plaza& plaza) {
  CHECK(plaza.overlap() <= 0.05F);
  CHECK(plaza.crowd.stats().under_way == 0);
  int astray = 0;
  int moving = 0;
  plaza.world.entities().for_each([&](EntityId, const Vehicle& body) {
    const NavMap* map = plaza.crowd.map();
    astray += is_finite(body.position) && (map == nullptr || map->is_walkable(body.position, 0.38F)) ? 0 : 1;
    moving += length(body.velocity) < 0.01F ? 0 : 1;
  });
  CHECK(astray == 0);
  CHECK(moving == 0);
}

/// Every style, two links and a moving obstacle, in a small place.
void build_fair(Plaza& plaza) {
  plaza.measures_overlap = false;
  plaza.nav.set_options({.budget = 300}).value();
  plaza.nav.set_link({.id = "door", .kind = LinkKind::door, .from = {14, 0, 11}, .to = {16, 0, 11}}).value();
  plaza.nav.set_link({.id = "pads", .kind = LinkKind::teleporter, .from = {3, 0, 3}, .to = {27, 0, 17}})
      .value();
  const EntityId crate = *plaza.world.entities().add({.position = {10, 0, 2}, .bounding_radius = 0.3F});
  plaza.nav.set_zone({.id = "crate", .kind = ZoneKind::obstacle, .radius = 1, .follows = crate}).value();
  plaza.crowd.add_body(crate).value();
  const Vector<Name> styles = plaza.crowd.style_names();
  for (std::size_t index = 0; index < 40; ++index)
    plaza.crowd.spawn({2 + 3 * (index % 9), 0, 2 + 4 * (index / 9)}, {.style = styles[index % styles.size()]})
        .value();
}

/// Gives one random order, which may be refused.
void meddle(Plaza& plaza) {
  CrowdSystem& crowd = plaza.crowd;
  Random& random = plaza.world.random();
  const auto pick = [&] { return plaza.world.entities().id_at(1 + random.below(40)); };
  const EntityId agent = pick();
  const double x = random.between(-2, 32);
  const Vec3 place{x, 0, random.between(-2, 22)};
  plaza[plaza.world.entities().id_at(0)].position.z =
      static_cast<float>(10 + 8 * math::sin(plaza.world.now() / 4));
  switch (random.below(24)) {
    case 0:
      return crowd.stop(agent);
    case 1:
      return (void)crowd.follow(agent, pick());
    case 2:
      return (void)crowd.set_style(agent, crowd.style_names()[random.below(8)]);
    case 3:
      return (void)crowd.teleport(agent, place);
    case 4:
      return (void)crowd.set_paused(agent, random.below(4) == 0);
    case 5:
      return (void)crowd.drive(agent, place - Vec3{15, 0, 10}, {.seconds = 1});
    case 6:
      return (void)crowd.follow_route(agent, std::array{place, Vec3{5, 0, 5}});
    case 7:
      return (void)crowd.set_remote(agent, random.below(4) == 0);
    case 8:
      return (void)plaza.nav.set_locked("door", random.below(4) == 0);
    case 9:
      return (void)crowd.finish_link(agent);
    default:
      return (void)crowd.go_to(agent, place);
  }
}

}  // namespace

TEST_CASE("stacked agents part the same way on every run") {
  const auto part = [] {
    Plaza plaza;
    const EntityId one = *plaza.crowd.spawn({}, {.radius = 0.5F});
    const EntityId other = *plaza.crowd.spawn({}, {.radius = 0.5F});
    plaza.run(2);
    CHECK(distance(plaza[one].position, plaza[other].position) >= 1);
    return plaza[one].position;
  };
  const Vec3 first = part();
  CHECK(part() == first);

  Plaza plaza;
  const EntityId left = plaza.send({}, {20, 0, 0}, {.radius = 0.5F});
  plaza.send({0, 0, 1}, {20, 0, 1}, {.radius = 0.5F});
  plaza.run(4);
  CHECK(plaza[left].position.z == Approx(0).margin(0.1));
}

TEST_CASE("two that meet head on pass on one side unless they are on different floors") {
  Plaza plaza;
  const float height = GENERATE(0.0F, 3.0F);
  const bool avoidance = GENERATE(true, false);
  const EntityId one =
      plaza.send({-5, 0, 0}, {5, 0, 0}, {.speed = 2, .radius = 0.5F, .avoidance = avoidance});
  const EntityId other = plaza.send({5, height, 0}, {-5, height, 0}, {.speed = 2, .radius = 0.5F});
  REQUIRE(plaza.run_until(4, [&] { return plaza[one].position.x > plaza[other].position.x; }));
  if (height > 0) {
    CHECK((plaza[one].position.z == 0 && plaza[other].position.z == 0));
  } else {
    CHECK(plaza[one].position.z - plaza[other].position.z > 0.95F);
    CHECK((plaza[one].position.z < 0.15F) == !avoidance);
  }
  CHECK(plaza.all_end(4));
  CHECK(plaza.deepest < 0.02F);
}

TEST_CASE("idlers in a doorway give way") {
  Plaza plaza(two_doors());
  for (const float z : {4.5F, 5.5F, 6.5F}) plaza.crowd.spawn({15, 0, z}, {.radius = 0.48F}).value();
  CHECK(plaza.arrives(plaza.send({10, 0, 5.5F}, {20, 0, 5.5F}), 8));
  CHECK(plaza.deepest < 0.05F);
}

TEST_CASE("two files cross a narrow bridge without leaving it") {
  const float width = GENERATE(1.0F, 2.0F);
  Plaza plaza(floor_where(
      40, 10, [&](Vec3 at) { return !is_between(at.x, 12, 28) || is_between(at.z, 4, 4 + width); }));
  for (int index = 0; index < 10; ++index) {
    const Vec3 start{2 + index / 5 * 2, 0, 1 + index % 5 * 2};
    plaza.send(start, {38 - start.x, 0, start.z});
    plaza.send({40 - start.x, 0, start.z}, start);
  }
  CHECK(plaza.run_until(70, [&] {
    plaza.world.entities().for_each([&](EntityId, const Vehicle& body) {
      if (!plaza.crowd.map()->is_walkable(body.position, 0.39F)) FAIL("off the bridge");
    });
    return plaza.count("arrived") == 20;
  }));
  CHECK(plaza.deepest < 0.05F);
}

TEST_CASE("nine who start in one another and share three goals all arrive") {
  Plaza plaza(two_doors());
  for (int index = 0; index < 9; ++index) plaza.send({5, 0, 10}, {25, 0, 4 + index % 3 * 6});
  plaza.run(1);
  plaza.deepest = 0;
  plaza.run(20);
  CHECK(plaza.count("arrived") == 9);
  CHECK(plaza.count("arrived", "taken") >= 3);
  plaza.crowd.for_each(
      [&](EntityId agent, const NavAgent& state) { CHECK(distance(plaza[agent].position, state.goal) < 2); });
  CHECK(plaza.deepest < 0.05F);
  check_settled(plaza);
}

TEST_CASE("agents keep clear of a body that the game walks through them") {
  Plaza plaza;
  for (int index = 0; index < 25; ++index) plaza.crowd.spawn({index / 5, 0, index % 5}).value();
  const EntityId player =
      *plaza.world.entities().add({.position = {-3, 0, 2}, .velocity = {3, 0, 0}, .bounding_radius = 0.5F});
  REQUIRE_OK(plaza.crowd.add_body(player));
  plaza.measures_overlap = false;
  plaza.run(4, [&] {
    plaza[player].position.x += 0.15F;
    CHECK(plaza.overlap() < 0.05F);
  });
}

TEST_CASE("the standard scenes end in time smoothly and without overlap") {
  check_scene(circle_scene(8), 5);
  check_scene(circle_scene(250), 38);
  check_scene(door_scene(1), 40);
  check_scene(corridor_scene(1), 46);
  check_scene(cross_scene(1), 40);
}

TEST_CASE("the standard scenes hold on other seeds and at full size however they are turned", "[slow]") {
  for (std::uint32_t trial = 1; trial < (sweeps_all() ? 60U : 5U); ++trial) {
    const std::uint32_t seed = 1 + trial % 5;
    // Quarter turns at first, and then any angle.
    const double angle = trial < 20 && trial != 4 ? math::pi / 2 * (trial % 4) : 2.4 * trial;
    INFO("seed " << seed << " turned by " << angle);
    const auto check_turned = [&](CrowdScene scene, double seconds) {
      scene.turn(angle);
      check_scene(scene, seconds);
    };
    check_turned(door_scene(seed), 40);
    check_turned(corridor_scene(seed), 46);
    check_turned(cross_scene(seed), 40);
    check_turned(circle_scene(250), 38);
    if (trial % 12 != 4) continue;
    check_turned(circle_scene(1000), 130);
    check_turned(open_scene(seed), 32);
  }
}

TEST_CASE("a corridor clears whichever way it lies and whoever uses it", "[slow]") {
  const double angle = math::radians(GENERATE(90, 127, 160));
  const Vec3 along{math::cos(angle), 0, math::sin(angle)};
  const Vec3 across{-along.z, 0, along.x};
  const Vec3 center{40, 0, 40};
  CrowdScene scene = corridor_scene(1);
  scene.wall = 0;
  WorkloadRandom random;
  for (Pedestrian& person : scene.people) {
    person.radius = static_cast<float>(0.2 + 0.4 * random.next());
    for (Vec3* place : {&person.start, &person.goal}) *place = center + along * place->x + across * place->z;
  }
  check_scene(scene, 100, floor_where(80, 80, [&](Vec3 at) {
                return std::abs(dot(at - center, along)) > 5 || std::abs(dot(at - center, across)) < 1.8F;
              }));
}

TEST_CASE("piles and shared goals settle") {
  Plaza plaza;
  plaza.measures_overlap = false;
  const int accident = GENERATE(0, 1, 2);
  INFO(accident);
  WorkloadRandom random;
  const int count = accident == 2 ? 200 : 100;
  for (int index = 0; index < count; ++index) {
    const Vec3 slot{10 + 2 * (index / 10), 0, -9 + 2 * (index % 10)};
    if (accident < 2) plaza.send({}, accident == 0 ? Vec3{} : slot);
    if (accident == 2) plaza.send(jittered(slot.x - 40, slot.z, random), {25, 0, 0});
  }
  plaza.run(45);
  check_settled(plaza);
  CHECK(plaza.count("arrived") == count);
  plaza.crowd.for_each([&](EntityId agent, const NavAgent& state) {
    CHECK(distance(plaza[agent].position, state.goal) < (accident == 1 ? 0.5F : 11));
  });
}

TEST_CASE("the door scene survives odd steps bad starts and being far away", "[slow]") {
  const int accident = GENERATE(range(0, 5));
  INFO(accident);
  const Vec3 shift = accident == 4 ? Vec3{1e5F, 0, 1e5F} : Vec3{};
  CrowdScene scene = door_scene(1);
  Grid grid = *scene.grid();
  REQUIRE_OK(grid.set_placement({.cell_size = 0.5F, .origin = grid.placement().origin + shift}));
  if (accident == 3) {
    scene.people[0].start = {-37, 0, 0};
    scene.people[1].start = {0, 0, 8};
  }
  Plaza plaza(make_nav_map(share(std::move(grid))));
  plaza.measures_overlap = false;
  for (const Pedestrian& person : scene.people) plaza.send(person.start + shift, person.goal + shift);
  plaza.run(10);
  const Vec3 before = plaza[plaza.world.entities().id_at(0)].position;
  CHECK_FALSE(plaza.world.step(std::nan("")));
  for (int step = 0; step < 60; ++step) REQUIRE_OK(plaza.world.step(0));
  CHECK(plaza[plaza.world.entities().id_at(0)].position == before);
  REQUIRE_OK(plaza.world.step(std::array{1.0, 1000.0, 1e-30, 0.0, 0.0}[static_cast<std::size_t>(accident)]));
  CHECK(plaza.overlap() < 0.05F);
  plaza.run(70);
  check_settled(plaza);
  CHECK(plaza.crowd.stats().arrived == 200);
}

TEST_CASE("a hundred thousand agents run whether spread out or on one spot", "[slow]") {
  World world;
  auto& crowd = world.add_system<CrowdSystem>();
  const int spacing = GENERATE(2, 0);
  for (int index = 0; index < 100000; ++index) {
    const Vec3 start{spacing * (index / 316), 0, spacing * (index % 316)};
    crowd.go_to(crowd.spawn(start).value(), start + Vec3{0.5F, 0, 0}).value();
  }
  for (int step = 0; step < (spacing > 0 ? 10 : 2); ++step) REQUIRE_OK(world.step(0.05));
  std::size_t off_the_spot = 0;
  world.entities().for_each(
      [&](EntityId, const Vehicle& body) { off_the_spot += length(body.position) > 0 ? 1 : 0; });
  CHECK(off_the_spot == 100000);
  if (spacing > 0) CHECK(crowd.stats().arrived == 100000);
}

TEST_CASE("every vector width and thread count gives the same bits") {
  const auto hash_with = [](std::uint32_t lanes, unsigned threads) {
    cli::ThreadPool pool(threads);
    World world({.parallel_for = pool.parallel_for(), .max_vector_lanes = lanes});
    CrowdScene scene = open_scene(1, 2);
    for (std::size_t index = 0; index < scene.people.size(); ++index) {
      scene.people[index].start *= 0.6F;
      scene.people[index].radius = index % 3 == 0 ? 0.25F : 0.45F;
    }
    scene.add_to(world);
    for (int step = 0; step < 25; ++step) world.step(0.05).value();
    return world.hash();
  };
  const std::uint64_t portable = hash_with(1, 1);
  CHECK(hash_with(4, 1) == portable);
  CHECK(hash_with(0, 1) == portable);
  CHECK(hash_with(0, 3) == portable);
}

TEST_CASE("a crowd under random orders saves loads and rewinds bit for bit") {
  const auto seed = static_cast<std::uint64_t>(GENERATE(1, 2, 3));
  Plaza first(two_doors(), {.seed = seed});
  Plaza second(two_doors());
  build_fair(first);
  build_fair(second);
  Checkpoint checkpoint;
  for (int round = 0; round < 20; ++round) {
    first.world.checkpoint(checkpoint);
    if (round % 2 == 0) REQUIRE_OK(second.world.load(first.world.save()));
    if (round % 2 == 1) second.world.rewind(checkpoint);
    for (Plaza* plaza : {&first, &second}) {
      plaza->run(2, [&] {
        meddle(*plaza);
        validate(plaza->crowd).value();
      });
    }
    REQUIRE(first.world.hash() == second.world.hash());
    second.run(0.5);
  }
  CHECK(first.count("link_finished") > 0);
  CHECK(first.count("arrived") > 20);
}

TEST_CASE("a steady step of the door scene allocates nothing") {
  World world;
  door_scene(1).add_to(world);
  for (int step = 0; step < 20; ++step) world.step(0.05).value();
  const std::size_t allocations = count_allocations([&] {
    for (int step = 0; step < 400; ++step) world.step(0.05).value();
  });
  CHECK(allocations == 0);
}

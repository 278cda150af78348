// Nothing passes through anything.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "layouts.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE("no agent passes through another at any speed or step") {
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    INFO("seed " << seed);
    Random random = Random::mixed(seed, 24);
    // In a passage that fits one, they must stay in the order that they began in.
    Plaza plaza(floor_where(200, 1, [](Vec3) { return true; }));
    plaza.dt = std::pow(10, random.between(-2.2, 0.3));
    std::vector<EntityId> agents;
    for (int index = 0; index < 8; ++index) {
      const auto radius = static_cast<float>(random.between(0.3, 0.45));
      agents.push_back(
          plaza.crowd.spawn({60 + 10 * index, 0, 0.5F}, {.radius = radius, .paused = random.below(8) == 0})
              .value());
    }
    bool is_in_order = true;
    for (int round = 0; round < 4; ++round) {
      for (const EntityId agent : agents) {
        const double speed = std::pow(10, random.between(0, 3.5));
        REQUIRE_OK(plaza.crowd.drive(agent, {random.below(2) == 0 ? speed : -speed, 0, 0},
                                     {.at_once = true, .swerves = false}));
      }
      plaza.run(10 * plaza.dt, [&] {
        is_in_order = is_in_order && std::ranges::is_sorted(
                                         agents, {}, [&](EntityId agent) { return plaza[agent].position.x; });
      });
    }
    CHECK(is_in_order);
    CHECK(plaza.deepest <= 0.05F);
  }
}

TEST_CASE("two that are fast do not cross through one another") {
  const float speed = GENERATE(20.0F, 100.0F, 900.0F);
  Plaza plaza;
  const float start = -1.5F * speed * 0.05F;
  const EntityId one = plaza.crowd.spawn({start, 0, 0}).value();
  const EntityId other = plaza.crowd.spawn({0, 0, start}).value();
  REQUIRE_OK(plaza.crowd.drive(one, {speed, 0, 0}, {.at_once = true, .swerves = false}));
  REQUIRE_OK(plaza.crowd.drive(other, {0, 0, speed}, {.at_once = true, .swerves = false}));
  plaza.run(0.1);
  CHECK(plaza[one].position.x - plaza[other].position.x < 0);
  CHECK(plaza.deepest <= 0.05F);
}

TEST_CASE("an obstacle that lands on an agent or presses it leaves it on its own side of the wall") {
  for (std::uint32_t seed = 0; seed < 18; ++seed) {
    INFO("seed " << seed);
    Random random = Random::mixed(seed, 25);
    FloorPlan plan(41, 30);
    plan.cell = 0.5F;
    plan.dig({1, 1}, {19, 28});
    plan.dig({21, 1}, {39, 28});
    plan.yaw = seed % 3 == 0 ? 0 : random.between(0, math::two_pi);
    Plaza plaza(plan.map(static_cast<Ground>(seed % 3)));
    const Vec3 across = unit(plan.place(1, 0));
    const EntityId agent = plaza.crowd.spawn(plan.place(18.5, random.between(12, 18))).value();
    const bool presses = seed % 2 == 0;
    const Vec2 half_size{random.between(1, 3), random.between(1, 4)};
    float farthest = 0;
    plaza.run(12, [&] {
      const double face = presses ? std::min(15 + 2 * plaza.world.now(), 20.0) : 20;
      plaza.nav
          .set_zone({.id = "hut",
                     .kind = ZoneKind::obstacle,
                     .center = plan.place(face, 15) - across * half_size.x,
                     .half_size = half_size,
                     .yaw = static_cast<float>(plan.yaw)})
          .value();
      farthest = std::max(farthest, dot(plaza[agent].position, across));
    });
    CHECK(farthest < 10);
    CHECK(plaza.nav.zones().obstacle_distance(plaza[agent].position, 1) > 0.35F);
  }
}

TEST_CASE("a crush keeps out of a keep-out zone and within a keep-in zone on any ground") {
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    INFO("seed " << seed);
    Random random = Random::mixed(seed, 26);
    FloorPlan plan(40, 20);
    plan.dig({1, 1}, {38, 18});
    Plaza plaza(seed % 4 == 3 ? nullptr : plan.map(static_cast<Ground>(seed % 4)));
    plaza.dt = seed % 3 == 0 ? 0.25 : 0.05;
    const auto half_gap = static_cast<float>(random.between(1.2, 2.2));
    const bool keeps_in = seed >= 4;
    if (keeps_in)
      REQUIRE_OK(plaza.nav.set_zone(
          Zone::box("deck", ZoneKind::keep_in, {{0, -1, 10 - half_gap}, {40, 1, 10 + half_gap}})));
    for (const float side : {-1.0F, 1.0F}) {
      if (keeps_in) break;
      REQUIRE_OK(plaza.nav.set_zone({.id = side < 0 ? "north" : "south",
                                     .kind = ZoneKind::keep_out,
                                     .center = {20, 0, 10 + side * (half_gap + 5)},
                                     .half_size = {3, 5}}));
    }
    for (int index = 0; index < 15; ++index) {
      const Vec3 start{2 + index / 3 * 2, 0, 9 + index % 3};
      plaza.send(start, {39 - start.x, 0, start.z});
      plaza.send({40 - start.x, 0, start.z}, start + Vec3{1, 0, 0});
    }
    float farthest = 0;
    CHECK(plaza.run_until(120, [&] {
      plaza.world.entities().for_each([&](EntityId, const Vehicle& body) {
        if (keeps_in || std::abs(body.position.x - 20) < 3)
          farthest = std::max(farthest, std::abs(body.position.z - 10));
      });
      return plaza.count("arrived") == 30;
    }));
    CHECK(farthest <= half_gap);
    CHECK(plaza.count("unreachable") == 0);
  }
}

TEST_CASE("an agent's own order still takes it into a keep-out zone") {
  Plaza plaza(two_doors());
  REQUIRE_OK(
      plaza.nav.set_zone({.id = "lava", .kind = ZoneKind::keep_out, .center = {8, 0, 10}, .radius = 2}));
  const EntityId agent = plaza.crowd.spawn({2, 0, 10}).value();
  REQUIRE_OK(plaza.crowd.drive(agent, {3, 0, 0}, {.seconds = 2, .at_once = true}));
  plaza.run(3);
  CHECK(plaza[agent].position == Near{{8, 0, 10}, 0.1F});
  REQUIRE_OK(plaza.crowd.go_to(agent, {2, 0, 2}));
  CHECK(plaza.arrives(agent, 6));
}

TEST_CASE("nobody leaves a link through a body that cannot be moved") {
  const LinkKind kind = GENERATE(LinkKind::ramp, LinkKind::ladder, LinkKind::jump, LinkKind::teleporter);
  const bool comes_late = GENERATE(false, true);
  const bool goes_back = GENERATE(false, true);
  INFO(static_cast<int>(kind) << " late " << comes_late << " back " << goes_back);
  const float rise = kind == LinkKind::ladder ? 4 : 0;
  TriangleMesh mesh;
  add_floor(mesh, {0, 0, 0}, {10, 0, 10});
  add_floor(mesh, {11, rise, 0}, {21, rise, 10});
  Plaza plaza(bake_nav_map(mesh, {.kind = NavMapKind::multi_level}).value());
  const NavLink link{.id = "way", .kind = kind, .from = {9, 0, 5}, .to = {12, rise, 5}};
  REQUIRE_OK(plaza.nav.set_link(link));
  const Vec3 west{2, 0, 5};
  const Vec3 east{19, rise, 5};
  const EntityId agent = plaza.send(goes_back ? east : west, goes_back ? west : east);
  if (comes_late) REQUIRE(plaza.run_until(10, [&] { return plaza.count("link_started") == 1; }));
  const EntityId body = plaza.crowd.spawn(goes_back ? link.from : link.to, {.paused = true}).value();
  CHECK(plaza.all_end(30));
  CHECK(plaza.deepest <= 0.05F);
  if (plaza.count("unreachable") == 1) CHECK(plaza.crowd.explain(agent)["blocked_by"] == to_value(body));
  plaza.world.entities().remove(body);
  CHECK(plaza.arrives(agent, 15));
}

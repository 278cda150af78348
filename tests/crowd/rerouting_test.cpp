// Routes that mind the crowd, and what an agent does about a body that cannot be moved.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "layouts.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Two halls of 20 by 41 cells, with a door in row 10 and another of the same width this many rows on.
FloorPlan two_halls(int rows_on, int door_width) {
  FloorPlan plan(43, 43);
  plan.dig({1, 1}, {20, 41});
  plan.dig({22, 1}, {41, 41});
  for (const int row : {10, 10 + rows_on}) plan.dig({21, row}, {21, row + door_width - 1});
  return plan;
}

}  // namespace

TEST_CASE("a door that a paused agent or the player fills is gone round") {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    INFO("seed " << seed);
    Random random = Random::mixed(seed, 22);
    const int width = pick(random, 1, 3);
    FloorPlan plan = two_halls(pick(random, 6, 28), width);
    plan.yaw = seed % 3 == 0 ? 0 : random.between(0, math::two_pi);
    Plaza plaza(plan.map(static_cast<Ground>(seed % 3)));
    for (int row = 10; row < 10 + width; ++row) {
      const EntityId body = plaza.crowd.spawn(plan.center({21, row}), {.paused = true}).value();
      if (seed % 2 == 0) REQUIRE_OK(plaza.crowd.add_body(body));
    }
    const int count = pick(random, 1, 15);
    for (int index = 1; index <= count; ++index)
      plaza.send(plan.center({10, index}), plan.center({32, index}));
    CHECK(plaza.all_end(60));
    CHECK(plaza.count("arrived") == count);
    CHECK(plaza.count("unreachable") == 0);
  }
}

TEST_CASE("a crowded door is left for another when that is quicker and nobody dithers") {
  const auto ground = static_cast<Ground>(GENERATE(0, 1, 2));
  const int width = GENERATE(1, 2);
  INFO(static_cast<int>(ground) << " with doors of " << width);
  const auto cross = [&](int rows_on, int count) {
    const FloorPlan plan = two_halls(rows_on, width);
    Plaza plaza(plan.map(ground));
    plaza.measures_overlap = false;
    std::vector<EntityId> agents;
    agents.reserve(static_cast<std::size_t>(count));
    for (int index = 0; index < count; ++index)
      agents.push_back(plaza.send(plan.center({18 - index / 10, 3 + index % 10}),
                                  plan.center({40 - index / 10 * 3 / 2, 1 + index % 10 * 3 / 2})));
    std::vector<bool> took_other(agents.size());
    const auto have_all_arrived = [&] {
      for (std::size_t index = 0; index < agents.size() && rows_on > 0; ++index) {
        if (distance(plaza[agents[index]].position, plan.center({21, 10 + rows_on})) < 1.5F)
          took_other[index] = true;
      }
      return plaza.crowd.stats().arrived == agents.size();
    };
    CHECK(plaza.run_until(120, have_all_arrived));
    for (const EntityId agent : agents) {
      CHECK(std::ranges::count_if(plaza.events, [&](const Event& event) {
              return event.agent == agent && event.detail == "crowded";
            }) <= 1);
    }
    return std::pair(plaza.world.now(), std::ranges::count(took_other, true));
  };
  const auto [seconds, diverted] = cross(10, 100);
  CHECK(seconds < 0.9 * cross(0, 100).first);
  CHECK(diverted > 10);
  CHECK(diverted < 60);
  CHECK(cross(28, 10).second == 0);
}

TEST_CASE("a cart takes a longer way that it can turn through and a walker the short one") {
  // A passage 1.5 m wide zigzags between the halls, and a straight one lies 12 m off.
  FloorPlan plan(29, 20);
  plan.cell = 1.5F;
  plan.dig({1, 1}, {8, 18});
  plan.dig({20, 1}, {27, 18});
  plan.dig({9, 13}, {19, 15});
  const std::array<GridCell, 6> bends{{{8, 3}, {11, 3}, {11, 5}, {15, 5}, {15, 3}, {20, 3}}};
  for (std::size_t index = 1; index < bends.size(); ++index) plan.dig(bends[index - 1], bends[index]);
  const bool is_cart = GENERATE(true, false);
  Plaza plaza(plan.map(Ground::grid));
  const EntityId agent =
      plaza.send(plan.center({2, 3}), plan.center({26, 3}), {.style = is_cart ? "wheeled" : "walker"});
  float farthest = 0;
  CHECK(plaza.run_until(30, [&] {
    farthest = std::max(farthest, plaza[agent].position.z);
    return plaza.crowd.status(agent) == TripStatus::arrived;
  }));
  CHECK((farthest > 18) == is_cart);
}

TEST_CASE("a waypoint that a body or an obstacle covers is passed and not circled") {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    INFO("seed " << seed);
    Random random = Random::mixed(seed, 23);
    Plaza plaza(seed % 2 == 0 ? floor_where(40, 40, [](Vec3) { return true; }) : nullptr);
    plaza.dt = seed % 3 == 0 ? 1.0 / 60 : 1.0 / 20;
    const std::array<Vec3, 3> route{{{25, 0, 10}, {25 + random.between(-12, 8), 0, 30}, {5, 0, 32}}};
    const Vec3 place = route[random.below(2)] + direction_of_yaw(random.between(0, math::two_pi)) * 0.2F;
    const auto radius = static_cast<float>(random.between(0.4, 2));
    if (seed % 4 < 2) plaza.crowd.spawn(place, {.radius = radius, .paused = true}).value();
    if (seed % 4 >= 2)
      REQUIRE_OK(
          plaza.nav.set_zone({.id = "o", .kind = ZoneKind::obstacle, .center = place, .radius = radius}));
    const EntityId agent = plaza.crowd.spawn({5, 0, 10}, {.style = Layout::styles[random.below(7)]}).value();
    REQUIRE_OK(plaza.crowd.follow_route(agent, route));
    const float metres = 20 + distance(route[0], route[1]) + distance(route[1], route[2]);
    CHECK(plaza.arrives(agent, metres / plaza[agent].max_speed + 10));
    CHECK(plaza.count("unreachable") == 0);
  }
}

TEST_CASE("on open ground an agent finds its way out of a pocket of obstacles") {
  Plaza plaza;
  REQUIRE_OK(plaza.nav.set_zone(Zone::box("end", ZoneKind::obstacle, {{10, 0, -5}, {11, 2, 5}})));
  REQUIRE_OK(plaza.nav.set_zone(Zone::box("left", ZoneKind::obstacle, {{4, 0, -5}, {11, 2, -4}})));
  REQUIRE_OK(plaza.nav.set_zone(Zone::box("right", ZoneKind::obstacle, {{4, 0, 4}, {11, 2, 5}})));
  CHECK(plaza.arrives(plaza.send({0, 0, GENERATE(0.0F, 1.0F, -3.0F)}, {20, 0, 0}), 30));
  CHECK(plaza.count("unreachable") == 0);
}

TEST_CASE("a goal that is given at every step is reached once though others push the agent off it") {
  Plaza plaza(
      floor_where(40, 10, [](Vec3 at) { return !is_between(at.x, 10, 30) || is_between(at.z, 4, 5); }));
  const EntityId agent = plaza.crowd.spawn({12, 0, 4.5F}).value();
  const EntityId passer = plaza.send({2, 0, 2}, {38, 0, 8}, {.speed = 1.5F});
  float farthest = 0;
  plaza.run(50, [&] {
    plaza.crowd.go_to(agent, {15, 0, 4.5F}).value();
    farthest = std::max(farthest, distance(plaza[agent].position, {15, 0, 4.5F}));
  });
  CHECK(farthest > 5);
  CHECK(plaza.crowd.status(passer) == TripStatus::arrived);
  CHECK(plaza.count("arrived") == 2);
  CHECK(distance(plaza[agent].position, {15, 0, 4.5F}) <= 0.3F);
}

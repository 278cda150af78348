// Links that are laid through an open doorway.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "layouts.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Two rooms, with a doorway one cell wide at (10, 7).
FloorPlan rooms_with_doorway() {
  FloorPlan plan(21, 15);
  plan.dig({1, 1}, {9, 13});
  plan.dig({11, 1}, {19, 13});
  plan.dig({10, 7}, {10, 7});
  return plan;
}

void lay_doorway_link(Plaza& plaza, const FloorPlan& plan, LinkKind kind) {
  REQUIRE_OK(plaza.nav.set_link(
      {.id = "way", .kind = kind, .from = plan.center({9, 7}), .to = plan.center({11, 7}), .cost = 1}));
}

}  // namespace

TEST_CASE("nobody on a link cuts through the wall or the keep-out zone beside it") {
  const LinkKind kind = GENERATE(LinkKind::door, LinkKind::stairs, LinkKind::ramp, LinkKind::jump);
  for (std::uint32_t seed = 0; seed < (sweeps_all() ? 60U : 6U); ++seed) {
    INFO("kind " << static_cast<int>(kind) << ", seed " << seed);
    Random random = Random::mixed(seed, 25);
    const bool has_walls = seed % 3 != 0;
    FloorPlan plan = rooms_with_doorway();
    if (!has_walls) plan.dig({10, 1}, {10, 13});
    Plaza plaza(plan.map(Ground::grid));
    for (const float z : {3.5F, 11.5F}) {
      if (has_walls) break;
      REQUIRE_OK(plaza.nav.set_zone({.id = z < 7 ? "north" : "south",
                                     .kind = ZoneKind::keep_out,
                                     .center = {10.5F, 0, z},
                                     .half_size = {0.5F, 3.5F},
                                     .margin = 0}));
    }
    lay_doorway_link(plaza, plan, kind);
    std::vector<GridCell> west = plan.floor_cells(6, 10);
    std::vector<GridCell> east = plan.floor_cells(11, 15);
    shuffle(west, random);
    shuffle(east, random);
    std::vector<EntityId> agents;
    for (std::size_t index = 0; index < (seed % 2 == 0 ? 12U : 1U); ++index) {
      const Vec3 from = plan.center(west[index]);
      const Vec3 to = plan.center(east[index]);
      agents.push_back(index % 4 == 3 ? plaza.send(to, from) : plaza.send(from, to));
    }
    float least = math::infinity;
    CHECK(plaza.run_until(120, [&] {
      for (const EntityId agent : agents) {
        const Vec3 at = plaza[agent].position;
        const Vec3 outside{std::max(std::abs(at.x - 10.5F) - 0.5F, 0.0F), 0,
                           std::max(0.5F - std::abs(at.z - 7.5F), 0.0F)};
        least = std::min(least, length(outside));
      }
      return plaza.crowd.stats().under_way == 0;
    }));
    CHECK(least > (has_walls ? 0.34F : 0));
    CHECK(plaza.count("arrived") == std::ssize(agents));
    if (agents.size() > 1) CHECK(plaza.count("link_started") > 0);
  }
}

TEST_CASE("a door link is no wider than its open doorway") {
  const Ground ground = GENERATE(Ground::grid, Ground::multi_level, Ground::navmesh);
  const float width = GENERATE(1.0F, 1.4F, 1.8F);
  INFO("ground " << static_cast<int>(ground) << ", width " << width);
  FloorPlan plan = rooms_with_doorway();
  plan.cell = width;
  Plaza plaza(plan.map(ground));
  lay_doorway_link(plaza, plan, LinkKind::door);
  const EntityId walker = plaza.send(plan.center({7, 7}), plan.center({17, 2}));
  const EntityId heavy = plaza.send(plan.center({3, 7}), plan.center({14, 7}), {.style = "heavy"});
  CHECK(plaza.all_end(40));
  CHECK(plaza.crowd.status(walker) == TripStatus::arrived);
  // The floor of a navmesh takes every body for one of the radius that it was baked for.
  const auto is_heavys_link = [&](const Event& event) {
    return event.agent == heavy && event.name == "link_started";
  };
  CHECK(std::ranges::any_of(plaza.events, is_heavys_link) == (width > 1.6F));
  if (ground == Ground::navmesh) return;
  CHECK(plaza.crowd.status(heavy) == (width > 1.6F ? TripStatus::arrived : TripStatus::unreachable));
}

TEST_CASE("one that waits at a closed door names it") {
  const FloorPlan plan = rooms_with_doorway();
  Plaza plaza(plan.map(Ground::grid));
  lay_doorway_link(plaza, plan, LinkKind::door);
  REQUIRE_OK(plaza.crowd.set_door("way", DoorMode::closed));
  const EntityId agent = plaza.send(plan.center({7, 7}), plan.center({17, 2}));
  plaza.run(4);
  plaza.run(30, [&] { REQUIRE(plaza.crowd.explain(agent)["closed_door"] == Value("way")); });
  REQUIRE_OK(plaza.crowd.set_door("way", DoorMode::automatic));
  CHECK(plaza.arrives(agent, 15));
  CHECK(plaza.crowd.explain(agent)["closed_door"].is_null());
}

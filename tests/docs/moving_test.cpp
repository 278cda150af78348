#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "sample_game.hpp"

namespace {

#include "steering-2.inc"

}  // namespace

TEST_CASE_METHOD(SampleGame, "steering.md flies a bird") {
  const wits::EntityId bird = add();
  const wits::Vec3 nest{20, 0, 0};
#include "steering-1.inc"
  REQUIRE_OK(steering.add(bird, Hover{}));
  play(3);
  CHECK(world.entities()[bird].position.y > 0);
}

TEST_CASE("grid.md searches, slices and follows a field") {
#include "grid-1.inc"
  CHECK(quick.cost == path.cost);
  const wits::GridCell from{0, 0};
  const wits::GridCell to{4, 2};
  std::size_t followed = 0;
  const auto follow = [&](const wits::GridPath& found) { followed = found.cells.size(); };
#include "grid-2.inc"
  CHECK(followed > 4);
  wits::FlowField field;
  const wits::GridCell player_cell{0, 2};
  wits::Vec3 position{0.5F, 0, 0.5F};
  const float speed = 2;
  const float dt = 0.1F;
  const float radius = 0.3F;
#include "grid-3.inc"
  CHECK(position == wits::test::Near{{0.5F, 0, 0.7F}});
}

TEST_CASE_METHOD(SampleGame, "nav.md bakes a level and answers a request") {
  const wits::TriangleMesh level_triangles = square_floor();
  const wits::Vec3 start{2, 0, 2};
  const wits::Vec3 goal{8, 0, 8};
  const wits::EntityId crate = add({5, 0, 5});
  const wits::EntityId guard = add();
  std::size_t corners = 0;
  const auto follow = [&](const wits::Vector<wits::RoutePoint>& points) { corners = points.size(); };
#include "nav-1.inc"
  CHECK(path.points.size() == 2);
  CHECK(corners > 2);
}

TEST_CASE("nav-baking.md bakes from rays") {
  struct Hit {
    float distance;
    wits::Vec3 normal;
    std::uint64_t body_id;
  };
  const struct {
    static std::optional<Hit> cast_against_static(wits::Vec3 origin, wits::Vec3 direction, float reach) {
      if (direction.y >= 0 || origin.y < 0 || origin.y > reach) return {};
      return Hit{origin.y, {0, 1, 0}, 1};
    }
  } physics;
  const wits::NavBounds fallen_wall_bounds{{0, 0, 0}, {2, 2, 2}};
#include "nav-baking-1.inc"
  while (map->update()) continue;
  CHECK(map->is_clear({-20, 0, 0}, {20, 0, 0}));
}

TEST_CASE_METHOD(SampleGame, "crowd.md walks a runner") {
  const wits::Shared<wits::NavMap> map = walled_yard();
  const wits::EntityId player = add({10, 0, 10});
  const auto wave = [&](wits::EntityId) { log("wave"); };
#include "crowd-1.inc"
  play(8);
  CHECK(world.entities()[bot].position.z > 11);
  REQUIRE_OK(crowd.load_styles(sample("crowd-1.json")));
}

TEST_CASE_METHOD(SampleGame, "tactics.md takes cover") {
  const wits::Shared<wits::NavMap> map = walled_yard();
  const wits::Vec3 here{7, 0, 2};
  const wits::EntityId soldier = add(here);
  const std::array enemies{wits::Vec3{7, 0, 13}};
  std::optional<wits::Vec3> goal;
  const auto go_to = [&](wits::Vec3 where) { goal = where; };
#include "tactics-1.inc"
  REQUIRE(goal);
  CHECK_FALSE(map->is_clear(*goal, enemies[0]));
}

TEST_CASE_METHOD(SampleGame, "squads.md gives orders") {
  const std::array soldiers{add(), add({2, 0, 0}), add({4, 0, 0})};
  const wits::EntityId scout = soldiers[1];
  const wits::Vec3 seen_at{9, 0, 9};
  const wits::EntityId enemy = add(seen_at);
  const auto carry_out = [&](const wits::Order& order) { log(order.name); };
#include "squads-1.inc"
  CHECK(logged == "hold");
}

TEST_CASE_METHOD(SampleGame, "engines.md steps beside the game's physics") {
  struct Body {
    wits::Vec3 position{100, 200, 0};
    wits::Vec3 velocity{};
  } body;
  const wits::Vec3 clicked{900, 200, 0};
#include "engines-1.inc"
  CHECK(body.velocity.x > 0);
  CHECK(body.velocity.z == 0);
}

TEST_CASE("engines.md borrows the game's threads") {
  struct {
    int calls = 0;
    void run_and_wait(std::size_t count, wits::FunctionRef<void(std::size_t)> job) {
      ++calls;
      while (count-- > 0) job(count);
    }
  } jobs;
#include "engines-2.inc"
  for (int bird = 0; bird < 5000; ++bird) world.entities().add({}).value();
  world.step(0.1).value();
  CHECK(jobs.calls > 0);
}

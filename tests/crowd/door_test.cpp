#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "nav/level.hpp"
#include "support.hpp"

namespace wits::test {
namespace {

/// Two rooms under one ceiling, with a doorway from x = 5 to 7 in the wall along z = 0, turned about y.
struct TwoRooms {
  explicit TwoRooms(double yaw = 0, bool is_grid = false) : ahead(direction_of_yaw(yaw)) {
    Level level = Level().box({0, -0.2F, -6}, {12, 0, 6}).box({0, 2.8F, -6}, {12, 3, 6});
    level.box({0, 0, -0.1F}, {5, 2.8F, 0.1F}).box({7, 0, -0.1F}, {12, 2.8F, 0.1F});
    level.box({5, 2.2F, -0.1F}, {7, 2.8F, 0.1F});
    for (Vec3& vertex : level.mesh.vertices) vertex = at(vertex.x, vertex.y, vertex.z);
    if (is_grid) {
      middle = {0, 0, 6};
      plaza.crowd.set_map(floor_where(
          12, 12, [](Vec3 place) { return std::abs(place.z - 6) > 0.5F || is_between(place.x, 5, 7); }));
    } else {
      plaza.crowd.set_map(bake_nav_map(level.mesh, {.kind = NavMapKind::multi_level}).value());
    }
    plaza.nav.set_link({.id = "d", .kind = LinkKind::door, .from = at(6, 0, -1), .to = at(6, 0, 1)}).value();
  }

  [[nodiscard]] Vec3 at(float x, float y, float z) const {
    return middle + Vec3{ahead.z, 0, -ahead.x} * x + Vec3{0, y, 0} + ahead * z;
  }
  /// Metres beyond the wall.
  float beyond(EntityId agent) { return dot(plaza[agent].position - middle, ahead); }

  Vec3 ahead;
  Vec3 middle{};
  Plaza plaza;
};

TEST_CASE("a closed door in an open doorway is waited for, and an automatic one opens first") {
  Random random(16);
  for (int round = 0; round < 12; ++round) {
    const bool is_grid = round % 3 == 0;
    const bool flies = round % 3 == 1;
    const double yaw = is_grid ? 0 : random.between(0, math::two_pi);
    CAPTURE(round, yaw);
    TwoRooms rooms(yaw, is_grid);
    Plaza& plaza = rooms.plaza;
    const auto place = [&](float z) {
      return rooms.at(static_cast<float>(random.between(4, 8)), flies ? 1.2F : 0, z);
    };
    const Vec3 start = place(-4);
    const EntityId agent = plaza.send(start, place(4), {.style = flies ? "flier" : "walker"});
    if (round % 2 == 0) {
      REQUIRE_OK(plaza.crowd.set_door("d", DoorMode::closed));
      plaza.run(15);
      CHECK(is_between(rooms.beyond(agent), -2.5F, 0));
      CHECK(plaza.crowd.door_openness("d") == 0);
      CHECK(plaza.crowd.status(agent) == TripStatus::under_way);
      REQUIRE_OK(plaza.crowd.set_door("d", DoorMode::automatic));
    }
    REQUIRE(plaza.run_until(10, [&] { return rooms.beyond(agent) > 0; }));
    CHECK(plaza.crowd.door_openness("d") == 1);
    CHECK(plaza.arrives(agent, 10));
    CHECK(plaza.count("replanned") <= 1);
    plaza.run(1);
    CHECK(plaza.crowd.door_openness("d") == 0);
  }
}

TEST_CASE("no crush or drive gets through a closed door, and all pass once it opens") {
  TwoRooms rooms(0.5);
  Plaza& plaza = rooms.plaza;
  plaza.dt = GENERATE(0.05, 0.5);
  REQUIRE_OK(plaza.crowd.set_door("d", DoorMode::closed));
  std::vector<EntityId> agents;
  for (const float z : {3.0F, 4.0F, 5.0F}) {
    for (const float x : {3.0F, 5.0F, 7.0F, 9.0F})
      agents.push_back(plaza.send(rooms.at(x, 0, -z), rooms.at(x, 0, 8 - z)));
  }
  const EntityId driven = plaza.crowd.spawn(rooms.at(6, 0, -2)).value();
  REQUIRE_OK(plaza.crowd.drive(driven, rooms.ahead * 9.0F, {.seconds = 3}));
  float farthest = -9;
  plaza.run(10, [&] {
    farthest = std::max(farthest, rooms.beyond(driven));
    for (const EntityId agent : agents) farthest = std::max(farthest, rooms.beyond(agent));
  });
  CHECK(farthest < 0);
  CHECK(plaza.deepest < 0.05F);
  REQUIRE_OK(plaza.crowd.set_door("d", DoorMode::automatic));
  CHECK(plaza.all_end(40));
  CHECK(plaza.count("arrived") == 12);
}

TEST_CASE("a door does not shut on one in its doorway, and opens for a body that the game moves") {
  TwoRooms rooms;
  Plaza& plaza = rooms.plaza;
  const EntityId agent = plaza.send({6, 0, -4}, {6, 0, 4});
  REQUIRE(plaza.run_until(10, [&] { return rooms.beyond(agent) > -0.2F; }));
  REQUIRE_OK(plaza.crowd.set_door("d", DoorMode::closed));
  CHECK(plaza.arrives(agent, 10));
  plaza.run(1);
  CHECK(plaza.crowd.door_openness("d") == 0);
  const EntityId player = plaza.world.entities()
                              .add({.position = {6, 0, -2}, .velocity = {0, 0, 3}, .moved_by_game = true})
                              .value();
  REQUIRE_OK(plaza.crowd.add_body(player));
  REQUIRE_OK(plaza.crowd.set_door("d", DoorMode::automatic));
  plaza.run(0.6);
  CHECK(plaza.crowd.door_openness("d") == 1);
}

}  // namespace
}  // namespace wits::test

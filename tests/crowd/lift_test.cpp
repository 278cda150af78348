#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/replay.hpp>

#include "support.hpp"

namespace wits::test {
namespace {

constexpr float storey_height = 4;

/// Floors of 12 by 12 metres, one over another, with nothing between.
Shared<NavMap> stacked_floors(int count) {
  TriangleMesh mesh;
  for (int floor = 0; floor < count; ++floor) {
    const float y = storey_height * static_cast<float>(floor);
    add_floor(mesh, {0, y, 0}, {12, y, 12});
  }
  return bake_nav_map(mesh, {.kind = NavMapKind::multi_level, .cell_size = 0.5F}).value();
}

/// Its shaft stands outside the floors' high x edge.
Lift tower_lift(int floors, std::uint32_t capacity = 4) {
  Lift lift{.id = "tower", .capacity = capacity, .speed = 4, .dwell = 0.25F};
  for (int floor = 0; floor < floors; ++floor) {
    const float y = storey_height * static_cast<float>(floor);
    lift.stops.push_back({{13.5F, y, 6}, {11, y, 6}});
  }
  return lift;
}

struct Tower : Plaza {
  explicit Tower(int floors = 3, std::uint32_t capacity = 4) : Plaza(stacked_floors(floors)) {
    crowd.set_lift(tower_lift(floors, capacity)).value();
  }

  [[nodiscard]] LiftStatus car() const { return crowd.lift_status("tower").value(); }

  /// One that is a metre or two above the lowest floor, on its way to the third.
  EntityId rider() {
    const EntityId agent = send({8, 0, 6}, {3, 8, 6});
    REQUIRE(run_until(10, [&] { return (*this)[agent].position.y > 1; }));
    return agent;
  }
};

TEST_CASE("an agent calls a lift, rides it and leaves, and the events name it") {
  Tower tower;
  const EntityId agent = tower.send({2, 8, 2}, {2, 0, 10});
  bool was_explained = false;
  REQUIRE(tower.run_until(30, [&] {
    const Vec3 at = tower[agent].position;
    if (is_between(at.y, 0.1F, 7.9F)) CHECK(at == Near{tower.car().position, 0.61F});
    was_explained = was_explained || tower.crowd.explain(agent)["lift"]["phase"] == Value("waiting");
    return tower.crowd.status(agent) == TripStatus::arrived;
  }));
  CHECK(was_explained);
  CHECK(tower[agent].position.y == Approx(0).margin(0.01));
  CHECK(tower.count("link_started", "lift") == 1);
  CHECK(std::ranges::count(tower.events, Name("tower"), &Event::link) == 2);
}

TEST_CASE("crowds get through generated lifts within their capacity") {
  const std::uint32_t seed = GENERATE(1U, 2U, 3U, 4U, 5U, 6U, 7U, 8U);
  CAPTURE(seed);
  Random random(seed * 7919);
  const auto below = [&](int count) { return static_cast<int>(random.next() * count); };
  const int floors = 2 + below(4);
  const auto capacity = static_cast<std::uint32_t>(1 + below(6));
  Tower tower(floors, capacity);
  std::vector<std::pair<EntityId, Vec3>> trips;
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) {
      const int from = below(floors);
      const int to = (from + 1 + below(floors - 1)) % floors;
      const Vec3 goal{1 + 1.2F * static_cast<float>(column), storey_height * static_cast<float>(to),
                      2 + 2 * row};
      trips.emplace_back(tower.send({goal.x + 2, storey_height * static_cast<float>(from), goal.z + 1}, goal),
                         goal);
    }
  }
  std::size_t most_aboard = 0;
  REQUIRE(tower.run_until(300, [&] {
    most_aboard = std::max(most_aboard, tower.crowd.stats().on_links);
    return tower.crowd.stats().under_way == 0;
  }));
  CHECK(most_aboard <= capacity);
  CHECK(most_aboard >= std::min(capacity, 2U));
  CHECK(tower.count("unreachable") == 0);
  CHECK(tower.count("link_finished") == 16);
  CHECK(tower.deepest < 0.5F);
  for (const auto& [agent, goal] : trips) CHECK(tower[agent].position == Near{goal, 1});
}

TEST_CASE("a lift that is always full from the end floors still serves the middle one") {
  Tower tower(3, 1);
  std::vector<EntityId> commuters;
  for (int index = 0; index < 6; ++index) {
    const float y = index % 2 == 0 ? 0.0F : 8.0F;
    commuters.push_back(tower.send({8, y, 3 + index}, {8, 8 - y, 3 + index}));
  }
  const EntityId middle = tower.send({1, 4, 6}, {1, 8, 1});
  CHECK(tower.run_until(90, [&] {
    for (const EntityId agent : commuters) {
      const Vec3 goal = tower.crowd.find(agent)->goal;
      if (tower.crowd.status(agent) == TripStatus::arrived)
        tower.crowd.go_to(agent, {8, 8 - goal.y, goal.z}).value();
    }
    return tower.crowd.status(middle) == TripStatus::arrived;
  }));
}

TEST_CASE("a ferry crosses a grid, and routes weigh it against a walk") {
  Plaza plaza(floor_where(30, 20, [](Vec3 at) { return !is_between(at.x, 10, 20) || at.z > 17; }));
  const float speed = GENERATE(0.5F, 6.0F);
  REQUIRE_OK(plaza.crowd.set_lift(
      {.id = "ferry", .stops = {{{11, 0, 3}, {9, 0, 3}}, {{19, 0, 3}, {21, 0, 3}}}, .speed = speed}));
  const EntityId agent = plaza.send({5, 0, 3}, {25, 0, 3});
  REQUIRE(plaza.arrives(agent, 40));
  CHECK(plaza.count("link_finished", "lift") == (speed > 1 ? 1 : 0));
}

TEST_CASE("the game drives a lift by its calls") {
  Tower tower;
  Lift lift = tower_lift(3);
  CHECK(refusal(tower.crowd.move_lift("tower", {})) == Has{"moved_by_game"});
  lift.moved_by_game = true;
  REQUIRE_OK(tower.crowd.set_lift(lift));
  const EntityId agent = tower.send({8, 8, 6}, {3, 4, 6});
  tower.run(3);
  CHECK(tower.car().calls == 0b100);
  CHECK(tower.car().position.y == 0);
  CHECK(tower.run_until(30, [&] {
    const LiftStatus car = tower.car();
    if (car.goal)
      tower.crowd.move_lift("tower", car.position + truncate(lift.stops[*car.goal].car - car.position, 0.2F))
          .value();
    return tower.crowd.status(agent) == TripStatus::arrived;
  }));
  CHECK(tower[agent].position.y == Approx(4));
}

TEST_CASE("an agent rides a platform that the game moves, and steps off at another floor") {
  Plaza plaza(stacked_floors(2));
  Vec3 deck{10, 0, 6};
  REQUIRE_OK(plaza.crowd.set_lift({.id = "raft", .start = deck}));
  const EntityId agent = plaza.crowd.spawn({10.25F, 0, 6}).value();
  const bool game_moves_body = GENERATE(false, true);
  plaza.run(0.5);
  for (const Vec3 stride : {Vec3{0.075F, 0.025F, 0}, Vec3{0, 0.075F, 0}}) {
    plaza.run(2, [&] {
      CHECK(plaza[agent].position == Near{deck + Vec3{0.25F, 0, 0}, 0.01F});
      plaza.crowd.move_lift("raft", deck += stride).value();
      if (game_moves_body) plaza[agent].position += stride;
    });
  }
  plaza.run(1);
  CHECK(plaza[agent].position == Near{{13.25F, 4, 6}, 0.01F});
  plaza.crowd.go_to(agent, {2, 4, 2}).value();
  CHECK(plaza.arrives(agent, 15));
}

TEST_CASE("a ride that is disturbed ends on a floor") {
  Tower tower;
  const EntityId agent = tower.rider();
  SECTION("a removed rider frees its seat") {
    tower.world.entities().remove(agent);
    CHECK(tower.arrives(tower.send({8, 0, 6}, {3, 4, 6}), 30));
    CHECK(tower.car().riders == 0);
    return;
  }
  float floor = 8;
  SECTION("a paused rider stays aboard until it is resumed") {
    tower.crowd.set_paused(agent, true).value();
    CHECK(tower.arrives(tower.send({8, 4, 6}, {3, 0, 6}), 30));
    CHECK(tower[agent].position == Near{tower.car().position, 0.61F});
    tower.crowd.set_paused(agent, false).value();
  }
  SECTION("a new order is obeyed from the end of the ride") {
    tower.crowd.go_to(agent, {3, floor = 4, 3}).value();
  }
  SECTION("a locked lift lets out at its next stop") {
    REQUIRE_OK(tower.crowd.set_lift_locked("tower", true));
    floor = 4;
  }
  SECTION("a removed lift lets out at the nearest landing") {
    CHECK(tower.crowd.remove_lift("tower"));
    CHECK(tower.nav.links().all().empty());
    floor = 0;
  }
  CHECK(tower.all_end(40));
  CHECK(tower[agent].position.y == Approx(floor).margin(0.01));
  CHECK(tower.crowd.map()->is_walkable(tower[agent].position));
  CHECK(tower.count("link_started") == tower.count("link_finished"));
}

TEST_CASE("bad lifts are refused by field") {
  Tower tower;
  CHECK(refusal(tower.crowd.set_lift(tower_lift(1))) == Has{"stops"});
  CHECK(refusal(tower.crowd.set_lift(tower_lift(2, 0))) == Has{"capacity"});
  CHECK(refusal(tower.crowd.set_lift_locked("towr", true)) == Has{"\"tower\""});
  CHECK(tower.crowd.find_lift("tower")->stops.size() == 3);
  REQUIRE_OK(tower.crowd.set_lift(tower_lift(4)));
  CHECK(refusal(tower.crowd.check_lift("tower")) == Has{"no walkable ground"});
}

TEST_CASE("lifts save, rewind and play back to equal hashes, with the links of events") {
  Tower first(3, 2);
  Tower second(3, 2);
  for (int index = 0; index < 6; ++index)
    first.send({8, 4 * (index % 3), 3 + index}, {2, 4 * ((index + 1) % 3), 3 + index});
  std::string bytes;
  Recorder recorder = Recorder::start(first.world, {.write = [&](std::string_view more) -> Result<void> {
                                        bytes += more;
                                        return {};
                                      }})
                          .value();
  Checkpoint checkpoint;
  const auto has_link = [&] {
    return std::ranges::count(first.world.events(), Name("tower"), &Event::link) > 0;
  };
  for (int round = 0; round < 16; ++round) {
    if (round == 12) first.crowd.set_lift_locked("tower", true).value();
    first.run_until(2, has_link);
    first.world.checkpoint(checkpoint);
    if (round % 2 == 0) REQUIRE_OK(second.world.load(first.world.save()));
    if (round % 2 == 1) second.world.rewind(checkpoint);
    CHECK(std::ranges::equal(first.world.events(), second.world.events(), {}, &Event::link, &Event::link));
    first.run(0.5);
    second.run(0.5);
    REQUIRE(first.world.hash() == second.world.hash());
  }
  CHECK(first.count("link_finished") >= 4);
  REQUIRE_OK(recorder.finish());
  Playback playback = Playback::start(Recording::read(bytes, "lift.wits").value(), {}).value();
  REQUIRE_OK(playback.seek(first.world.tick() - 1));
  REQUIRE_OK(playback.seek(first.world.tick()));
  CHECK(playback.world().hash() == first.world.hash());
}

TEST_CASE("a shut door stops rays and an open one does not, with no new routes") {
  Plaza plaza(two_doors());
  plaza.nav.set_link({.id = "gate", .kind = LinkKind::door, .from = {14, 0, 5.5F}, .to = {16, 0, 5.5F}})
      .value();
  const auto sees = [&] { return plaza.nav.is_visible({12, 1.5F, 5.5F}, {18, 1.5F, 5.5F}); };
  CHECK_FALSE(sees());
  CHECK(plaza.nav.cast_ray({12, 1.5F, 5.5F}, {18, 1.5F, 5.5F}).value().point.x == Approx(15).margin(0.6));
  CHECK(plaza.nav.is_visible({12, 1.5F, 16}, {18, 1.5F, 16}));
  plaza.run(0.5);
  plaza.send({1, 0, 1}, {10, 0, 19});
  Checkpoint shut;
  plaza.world.checkpoint(shut);
  for (const DoorMode mode : {DoorMode::open, DoorMode::closed, DoorMode::open}) {
    plaza.crowd.set_door("gate", mode).value();
    plaza.run(1);
    CHECK(sees() == (mode == DoorMode::open));
  }
  CHECK(plaza.count("replanned") == 1);
  plaza.world.rewind(shut);
  CHECK_FALSE(sees());
}

}  // namespace
}  // namespace wits::test

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>
#include <wits/grid.hpp>
#include <wits/steering.hpp>

#include "support.hpp"

#ifdef WITS_HAS_RECAST
#include <wits/adapters/recast.hpp>
#endif

using namespace wits;
using namespace wits::test;

namespace {

/// Ground, a ledge 3 m up over its far half, and one ramp between them at the far end.
TriangleMesh ledge() {
  TriangleMesh mesh;
  add_floor(mesh, {0, 0, 0}, {50, 0, 20});
  add_floor(mesh, {0, 3, 10}, {35, 3, 20});
  add_floor(mesh, {35, 3, 14}, {43, 0, 20});
  return mesh;
}

/// Two platforms with nothing between them, the second this much higher.
Shared<NavMap> platforms(float rise, NavMapKind kind = NavMapKind::multi_level) {
  TriangleMesh mesh;
  add_floor(mesh, {0, 0, 0}, {10, 0, 10});
  add_floor(mesh, {11, rise, 0}, {21, rise, 10});
  return bake_nav_map(mesh, {.kind = kind}).value();
}

}  // namespace

TEST_CASE("an agent stops on its goal at any frame rate and stays there") {
  Plaza plaza;
  plaza.dt = 1.0 / GENERATE(10, 30, 60, 240);
  const EntityId agent =
      *plaza.world.entities().add({.max_speed = 5, .max_force = 10, .bounding_radius = 0.5F});
  REQUIRE_OK(plaza.crowd.go_to(agent, {20, 0, 0}, {.tolerance = GENERATE(0.0F, 0.3F)}));
  float farthest = 0;
  plaza.run(6, [&] { farthest = std::max(farthest, plaza[agent].position.x); });
  CHECK(is_between(farthest, 19.69F, 20.05F));
  CHECK(plaza[agent].velocity == Vec3{});
  const Vec3 rest = plaza[agent].position;
  plaza.run(2);
  CHECK(plaza[agent].position == rest);
  CHECK(plaza[agent].heading == Near{{1, 0, 0}});
}

TEST_CASE("a fast agent carries its step round a corner and stops at the end") {
  Plaza plaza;
  plaza.dt = 1.0 / 30;
  const EntityId agent = *plaza.world.entities().add({.max_speed = 30, .max_force = math::infinity});
  REQUIRE_OK(plaza.crowd.follow_route(agent, std::array<Vec3, 3>{{{}, {10.5F, 0, 0}, {10.5F, 0, 10}}},
                                      {.tolerance = 0.1F}, 0.1F));
  plaza.run(11.0 / 30);
  CHECK(plaza[agent].position == Near{{10.5F, 0, 0.5F}, 0.01F});
  plaza.run(1, [&] { CHECK(plaza[agent].position.x == Approx(10.5)); });
  CHECK(plaza[agent].position == Near{{10.5F, 0, 10}, 0.1F});
  CHECK(plaza[agent].velocity == Vec3{});
}

TEST_CASE("a wide waypoint radius is no arrival and arrival is reported once") {
  Plaza plaza;
  const EntityId agent = *plaza.crowd.spawn({});
  REQUIRE_OK(
      plaza.crowd.follow_route(agent, std::array<Vec3, 2>{{{5, 0, 1}, {10, 0, 0}}}, {.tolerance = 0.2F}, 2));
  REQUIRE(plaza.arrives(agent, 6));
  CHECK(distance(plaza[agent].position, {10, 0, 0}) <= 0.2F);
  plaza.run(5);
  CHECK(plaza.count("arrived") == 1);
  plaza.run(10, [&] { plaza.crowd.go_to(agent, {0, 0, 0}).value(); });
  CHECK(plaza.count("arrived") == 2);
}

TEST_CASE("an agent brakes to rest when it is stopped paused or handed an empty route") {
  Plaza plaza;
  const EntityId agent = plaza.send({}, {30, 0, 0});
  plaza.run(2);
  REQUIRE(length(plaza[agent].velocity) == Approx(3));
  const int way = GENERATE(0, 1, 2);
  if (way == 0) plaza.crowd.stop(agent);
  if (way == 1) REQUIRE_OK(plaza.crowd.follow_route(agent, {}));
  if (way == 2) REQUIRE_OK(plaza.crowd.set_paused(agent, true));
  plaza.run(0.5);
  CHECK(plaza[agent].velocity == Vec3{});
  CHECK(plaza.world.activity(agent) == (way == 2 ? "paused" : "idle"));
  REQUIRE_OK(plaza.crowd.set_paused(agent, false));
  CHECK(plaza.arrives(agent, 12) == (way == 2));
}

TEST_CASE("an agent slows for a tight corner and never leaves the floor") {
  Plaza plaza(floor_where(20, 20, [](Vec3 at) { return at.z < 1.5F || at.x > 18.5F; }));
  const EntityId agent = plaza.send({1, 0, 0.75F}, {19.25F, 0, 19}, {.style = "runner"});
  float slowest = 100;
  CHECK(plaza.run_until(10, [&] {
    const Vehicle& body = plaza[agent];
    if (!plaza.crowd.map()->is_walkable(body.position, 0.34F)) FAIL("off the floor");
    if (body.position.x > 10 && body.position.z < 10) slowest = std::min(slowest, length(body.velocity));
    return plaza.crowd.status(agent) == TripStatus::arrived;
  }));
  CHECK(is_between(slowest, 2, 5.5F));
}

TEST_CASE("chasers with a target that is set every step all find the ramp on every kind of map") {
  std::vector<Shared<NavMap>> maps{*bake_nav_map(ledge(), {.kind = NavMapKind::multi_level})};
#ifdef WITS_HAS_RECAST
  maps.push_back(*bake_navmesh(ledge()));
#endif
  for (const Shared<NavMap>& map : maps) {
    INFO(map->kind());
    Plaza plaza(map);
    REQUIRE_OK(plaza.nav.set_options({.budget = 400}));
    std::vector<EntityId> chasers;
    chasers.reserve(20);
    for (int index = 0; index < 20; ++index)
      chasers.push_back(*plaza.crowd.spawn({2 + index % 5, 3, 12 + index / 5 * 2}));
    plaza.run(60, [&] {
      for (const EntityId chaser : chasers)
        plaza.crowd.go_to(chaser, {6 + math::sin(plaza.world.now()), 0, 5}, {.tolerance = 4}).value();
    });
    for (const EntityId chaser : chasers) CHECK(distance(plaza[chaser].position, {6, 0, 5}) < 7);
    for (const EntityId chaser : chasers) CHECK(plaza[chaser].position.y < 0.5F);
    CHECK(plaza.deepest < 0.05F);
  }
}

TEST_CASE("agents of every ground style cross random mazes") {
  const auto seed = static_cast<std::uint32_t>(GENERATE(range(1, 9)));
  Random random = Random::mixed(seed, 2);
  Grid grid = *Grid::create(20, 20, {.cell_size = 3});
  for (int wall = 0; wall < 110; ++wall) {
    const auto cell = static_cast<std::int32_t>(random.below(400));
    REQUIRE_OK(grid.set_walkable({cell % 20, cell / 20}, false));
  }
  const GridCell from = *nearest_walkable(grid, GridCell{10, 10});
  const Vec3 goal =
      grid.center_of(*nearest_reachable(grid, from, {static_cast<std::int32_t>(seed % 3 * 9), 0}));
  for (const char* style : {"walker", "runner", "heavy", "swarm", "wheeled", "sneaker", "climber"}) {
    INFO(style << " on seed " << seed);
    Plaza plaza(make_nav_map(share(grid)));
    const EntityId agent = plaza.send(grid.center_of(from), goal, {.style = style});
    CHECK(plaza.arrives(agent, 120));
    CHECK(plaza.count("unreachable") == 0);
  }
}

TEST_CASE("a route with more corners than an agent keeps is planned in parts") {
  Plaza plaza(floor_where(80, 4, [](Vec3 at) {
    const int column = static_cast<int>(at.x);
    return column % 3 != 2 || (column % 2 == 0 ? at.z < 1.5F : at.z > 2.5F);
  }));
  CHECK(plaza.arrives(plaza.send({1, 0, 1}, {79, 0, 2}), 90));
  CHECK(plaza.count("replanned", "route_continues") > 0);
  CHECK(plaza.count("replanned", "blocked") == 0);
}

TEST_CASE("an agent goes round a box that appears and steps out of one that it is left in") {
  const bool has_map = GENERATE(true, false);
  Plaza plaza(has_map ? floor_where(30, 20, [](Vec3) { return true; }) : nullptr);
  const EntityId agent = plaza.send({2, 0, 10}, {28, 0, 10});
  plaza.run(1);
  REQUIRE_OK(plaza.nav.set_zone(Zone::box("box", ZoneKind::obstacle, {{12, 0, 7}, {15, 2, 13}})));
  CHECK(plaza.run_until(14, [&] {
    if (plaza.nav.zones().obstacle_distance(plaza[agent].position, 1) < 0.38F) FAIL("in the box");
    return plaza.crowd.status(agent) == TripStatus::arrived;
  }));
  CHECK(plaza.count("replanned", "obstacle_moved") == (has_map ? 1 : 0));

  REQUIRE_OK(plaza.crowd.teleport(agent, {13, 0, 10}));
  REQUIRE_OK(plaza.crowd.go_to(agent, {2, 0, 2}));
  plaza.run(0.1);
  CHECK(distance(plaza[agent].position, {13, 0, 10}) < 0.4F);
  CHECK(plaza.arrives(agent, 10));
}

TEST_CASE("an agent that starts far off the map gets onto it without giving up") {
  Plaza plaza(two_doors());
  CHECK(plaza.arrives(plaza.send({GENERATE(-6, -500), 0, 10}, {28, 0, 10}), 20));
  CHECK(plaza.count("unreachable") == 0);
}

TEST_CASE("a goal out of reach is reported once and reached when the way opens") {
  Plaza plaza(two_doors());
  REQUIRE_OK(plaza.nav.set_zone(Zone::box("gate", ZoneKind::obstacle, {{14, 0, 0}, {16, 2, 20}})));
  const bool retry = GENERATE(true, false);
  const EntityId agent = plaza.send({2, 0, 10}, {28, 0, 10}, {.retry = retry});
  plaza.run(15);
  CHECK(plaza.crowd.status(agent) == TripStatus::unreachable);
  CHECK(plaza.count("unreachable", "disconnected") == 1);
  CHECK(plaza[agent].position.x > 12.5F);
  plaza.nav.remove_zone("gate");
  CHECK(plaza.arrives(agent, 15) == retry);
  CHECK(plaza.count("unreachable") == 1);

  plaza.send({2, 0, 2}, {4, 0, 4}, {.map = "cellar"});
  plaza.run(0.1);
  CHECK(plaza.count("unreachable", "no_map") == 1);
}

TEST_CASE("an agent that is blocked says by whom and tries again") {
  Plaza plaza(floor_where(20, 1, [](Vec3) { return true; }));
  const EntityId player = *plaza.world.entities().add({.position = {10, 0, 0.5F}, .bounding_radius = 0.4F});
  REQUIRE_OK(plaza.crowd.add_body(player));
  const EntityId agent = plaza.send({1, 0, 0.5F}, {19, 0, 0.5F});
  REQUIRE(plaza.run_until(20, [&] { return plaza.crowd.status(agent) == TripStatus::unreachable; }));
  const Value reasons = plaza.world.explain(agent)["crowd"];
  CHECK(reasons["reason"] == Value("stuck"));
  CHECK(reasons["planned_because"] == Value("stuck"));
  CHECK(reasons["blocked_by"] == to_value(player));
  plaza.run(30);
  CHECK(plaza[player].position == Vec3{10, 0, 0.5F});
  plaza.world.entities().remove(player);
  CHECK(plaza.arrives(agent, 10));
  CHECK(plaza.count("unreachable") == 1);
  CHECK(plaza.deepest < 0.05F);
}

TEST_CASE("a follower keeps its distance through doors until its leader is gone") {
  Plaza plaza(two_doors());
  const EntityId leader = plaza.send({10, 0, 12}, {28, 0, 10}, {.speed = 2});
  const EntityId follower = *plaza.crowd.spawn({2, 0, 12});
  REQUIRE_OK(plaza.crowd.follow(follower, leader));
  plaza.run(20);
  CHECK(is_between(distance(plaza[leader].position, plaza[follower].position), 1.5F, 2.01F));
  CHECK(plaza.count("replanned", "target_moved") > 2);
  CHECK(plaza.count("arrived") == 2);
  plaza.world.entities().remove(leader);
  plaza.run(5);
  CHECK(plaza.count("unreachable", "target_gone") == 1);
}

TEST_CASE("driving facing steering and the game's physics all move an agent") {
  Plaza plaza(two_doors());
  const EntityId agent = *plaza.crowd.spawn({10, 0, 10}, {.turn_rate = 1});
  REQUIRE_OK(plaza.crowd.face(agent, Vec3{10, 0, -1000}));
  REQUIRE_OK(plaza.crowd.drive(agent, {10, 0, 0}, {.seconds = 0.2F, .at_once = true}));
  plaza.run(1);
  CHECK(plaza[agent].position == Near{{12, 0, 10}, 0.01F});
  CHECK(std::abs(yaw_of(plaza[agent].heading)) == Approx(1).margin(0.01));

  REQUIRE_OK(plaza.world.find<SteeringSystem>()->add(agent, Seek{.target = {25, 0, 10}}));
  plaza.run(1);
  CHECK(plaza[agent].position.x < 12.01F);
  plaza.crowd.let_go(agent);
  plaza.run(4);
  CHECK(plaza[agent].position == Near{{14.1F, 0, 10}, 0.01F});

  plaza[agent].moved_by_game = true;
  REQUIRE_OK(plaza.crowd.go_to(agent, {25, 0, 10}));
  plaza.run(1);
  CHECK(plaza[agent].position == Near{{14.1F, 0, 10}, 0.01F});
  plaza.run(12, [&] { plaza[agent].position += plaza[agent].velocity * 0.05F; });
  CHECK(plaza[agent].position == Near{{25, 0, 10}, 0.3F});
}

TEST_CASE("open ground follows the game's heights") {
  Plaza plaza;
  plaza.crowd.set_ground_height([](float x, float /*z*/) { return x > 8 ? std::nanf("") : x / 4; });
  const EntityId agent = plaza.send({}, {10, 0, 0});
  REQUIRE(plaza.arrives(agent, 5));
  CHECK(plaza[agent].position.y == Approx(2).margin(0.05));
}

TEST_CASE("each kind of link is crossed in its own way") {
  const LinkKind kind = GENERATE(LinkKind::ramp, LinkKind::stairs, LinkKind::ladder, LinkKind::jump,
                                 LinkKind::teleporter, LinkKind::door);
  const std::string_view name = enum_names(kind)[static_cast<std::size_t>(kind)];
  INFO(name);
  const float rise = kind == LinkKind::ladder ? 3 : 0;
  Plaza plaza(platforms(rise, GENERATE(NavMapKind::multi_level, NavMapKind::grid, NavMapKind::waypoint)));
  REQUIRE_OK(plaza.nav.set_link({.id = "way", .kind = kind, .from = {9, 0, 5}, .to = {12, rise, 5}}));
  const EntityId agent = plaza.send({2, 0, 5}, {19, rise, 5});
  float highest = 0;
  float speed_over_gap = 0;
  CHECK(plaza.run_until(12, [&] {
    const Vehicle& body = plaza[agent];
    highest = std::max(highest, body.position.y);
    if (is_between(body.position.x, 10, 11)) speed_over_gap = length(on_ground(body.velocity));
    if (kind == LinkKind::ladder && is_between(body.position.y, 0.01F, 2.99F))
      CHECK(body.position.x == Approx(9));
    if (kind == LinkKind::door && plaza.world.activity(agent) == "link")
      CHECK(plaza.crowd.door_openness("way") == 1);
    return plaza.crowd.status(agent) == TripStatus::arrived;
  }));
  CHECK(plaza.count("link_started", name) == 1);
  CHECK(plaza.count("link_finished", name) == 1);
  CHECK(speed_over_gap ==
        Approx(std::array{3.0, 2.1, 1.5, 4.0, 0.0, 3.0}[static_cast<std::size_t>(kind)]).margin(0.01));
  CHECK((highest > 0.5F) == (kind == LinkKind::ladder || kind == LinkKind::jump));
  CHECK(plaza.crowd.door_openness("way") == 0);
}

TEST_CASE("two crowds take turns on one link") {
  const LinkKind kind = GENERATE(LinkKind::ladder, LinkKind::jump, LinkKind::teleporter, LinkKind::door);
  INFO(static_cast<int>(kind));
  const float rise = kind == LinkKind::ladder ? 3 : 0;
  Plaza plaza(platforms(rise));
  plaza.measures_overlap = kind != LinkKind::teleporter;
  REQUIRE_OK(plaza.nav.set_link({.id = "way", .kind = kind, .from = {9, 0, 5}, .to = {12, rise, 5}}));
  for (int index = 1; index <= 8; ++index) {
    plaza.send({2, 0, index}, {19, rise, index}, {.speed = index % 2 == 0 ? 3.0F : 1.5F});
    plaza.send({19, rise, index}, {2, 0, index});
  }
  CHECK(plaza.all_end(120));
  CHECK(plaza.count("arrived") == 16);
  CHECK(plaza.deepest < 0.05F);
}

TEST_CASE("a closed door is waited for and the game may animate a ladder") {
  Plaza plaza(platforms(0));
  REQUIRE_OK(plaza.nav.set_link({.id = "way", .kind = LinkKind::door, .from = {9, 0, 5}, .to = {12, 0, 5}}));
  REQUIRE_OK(plaza.crowd.set_door("way", DoorMode::closed));
  const EntityId agent = plaza.send({2, 0, 5}, {19, 0, 5}, {.manual_links = true});
  CHECK_FALSE(plaza.arrives(agent, 20));
  CHECK(plaza.world.explain(agent)["crowd"]["passage"] == Value("queueing"));
  CHECK(refusal(plaza.crowd.finish_link(agent)) == Has{"not on a link"});
  REQUIRE_OK(plaza.crowd.set_door("way", DoorMode::automatic));
  CHECK(plaza.arrives(agent, 6));

  REQUIRE_OK(
      plaza.nav.set_link({.id = "way", .kind = LinkKind::ladder, .from = {9, 0, 5}, .to = {12, 0, 5}}));
  REQUIRE_OK(plaza.crowd.go_to(agent, {2, 0, 5}));
  REQUIRE(plaza.run_until(5, [&] { return plaza.count("link_started", "ladder") == 1; }));
  plaza[agent].position = {10.5F, 1, 5};
  plaza.run(5);
  CHECK(plaza[agent].position == Vec3{10.5F, 1, 5});
  REQUIRE_OK(plaza.crowd.finish_link(agent));
  CHECK(plaza.arrives(agent, 5));
}

TEST_CASE("bad orders and styles are refused by name and change nothing") {
  Plaza plaza(two_doors());
  CrowdSystem& crowd = plaza.crowd;
  const EntityId agent = plaza.send({2, 0, 2}, {9, 0, 9});
  const Vec3 nowhere{std::nanf(""), 0, 0};
  const std::uint64_t before = plaza.world.hash();
  CHECK(refusal(crowd.spawn(nowhere)) == Has{"position"});
  CHECK(refusal(crowd.spawn({}, {.radius = -1})) == Has{"radius"});
  CHECK(refusal(crowd.set_style(agent, "runer")) == Has{"did you mean \"runner\"?"});
  CHECK(refusal(crowd.go_to(agent, nowhere)) == Has{"goal"});
  CHECK(refusal(crowd.go_to(agent, {}, {.pace = 0})) == Has{"pace"});
  CHECK(refusal(crowd.go_to({7, 1}, {})) == Has{"agent"});
  CHECK(refusal(crowd.follow(agent, agent)) == Has{"itself"});
  CHECK(refusal(crowd.follow_route(agent, std::array{Vec3{}, nowhere})) == Has{"waypoints[1]"});
  CHECK(refusal(crowd.drive(agent, nowhere)) == Has{"velocity"});
  CHECK(refusal(crowd.face(agent, nowhere)) == Has{"point"});
  CHECK(refusal(crowd.teleport(agent, nowhere)) == Has{"position"});
  CHECK(refusal(crowd.add_body(agent, 0)) == Has{"height"});
  CHECK(refusal(crowd.set_door("gate", DoorMode::open)) == Has{"unknown door"});
  CHECK(refusal(crowd.assign(agent, {.route_index = 3})) == Has{"route_index"});
  CHECK(refusal(crowd.load_styles(R"({"a": {}, "b": {"base": "wlaker"}})", "styles.json")) ==
        Has{"styles.json:1:"});
  CHECK(refusal(crowd.load_styles(R"({"a": {"sped": 1}})")) == Has{"did you mean \"speed\"?"});
  CHECK(refusal(crowd.load_styles("[]")) == Has{"object"});
  CHECK(crowd.find_style("a") == nullptr);
  CHECK(plaza.world.hash() == before);
}

TEST_CASE("a remote agent stays where it is put until it is taken over") {
  Plaza owner(platforms(3));
  Plaza peer(platforms(3));
  for (Plaza* plaza : {&owner, &peer})
    REQUIRE_OK(
        plaza->nav.set_link({.id = "way", .kind = LinkKind::ladder, .from = {9, 0, 5}, .to = {12, 3, 5}}));
  const EntityId agent = owner.send({2, 0, 5}, {19, 3, 5});
  owner.run(GENERATE(1, 4));
  const EntityId puppet = *peer.world.entities().add(owner[agent]);
  NavAgent state = *owner.crowd.find(agent);
  state.options.remote = true;
  REQUIRE_OK(peer.crowd.assign(puppet, state));
  peer.run(1);
  CHECK(peer[puppet].position == owner[agent].position);
  REQUIRE_OK(peer.crowd.set_remote(puppet, false));
  CHECK(peer.arrives(puppet, 10));
}

TEST_CASE("paths are drawn unless an agent opts out") {
  struct Lines : DebugDraw {
    void line(Vec3 /*from*/, Vec3 /*to*/, const DrawStyle& style) override { owners.push_back(style.entity); }
    std::vector<EntityId> owners;
  } lines;
  Plaza plaza(two_doors());
  const EntityId shown = plaza.send({2, 0, 10}, {28, 0, 10});
  const EntityId hidden = plaza.send({2, 0, 12}, {28, 0, 12}, {.drawn = false});
  plaza.run(0.1);
  plaza.world.draw(lines);
  CHECK(std::ranges::count(lines.owners, shown) >= std::ssize(plaza.crowd.route(shown)));
  CHECK(plaza.crowd.route(shown).size() >= 2);
  CHECK(std::ranges::count(lines.owners, hidden) == 0);
}

TEST_CASE("a goal inside a wall that is given at every step is reached once") {
  Plaza plaza(floor_where(30, 20, [](Vec3 at) { return at.x < 14 || at.x > 24 || at.z > 15; }));
  const EntityId agent = *plaza.crowd.spawn({5, 0, 5}, {.radius = 0.25F});
  plaza.run(20, [&] { plaza.crowd.go_to(agent, {15.2F, 0, 5}, {.tolerance = 2}).value(); });
  CHECK(plaza.count("arrived") == 1);
}

TEST_CASE("two that meet in a dead end sort it out whichever way it faces") {
  const float way = GENERATE(1.0F, -1.0F);
  Plaza plaza(floor_where(40, 20, [&](Vec3 at) {
    const float along = way * (at.x - 20);
    return along < 0 || (along < 10 && at.z > 10 && at.z < 11);
  }));
  const EntityId leaver = plaza.send({20 + way * 9, 0, 10.5F}, {20 - way * 7, 0, 10.5F});
  const EntityId enterer = plaza.send({20 - way, 0, 10.5F}, {20 + way * 9.5F, 0, 10.5F});
  REQUIRE(plaza.all_end(90));
  CHECK(distance(plaza[leaver].position, {20 - way * 7, 0, 10.5F}) < 0.5F);
  CHECK(distance(plaza[enterer].position, {20 + way * 9.5F, 0, 10.5F}) < 0.5F);
}

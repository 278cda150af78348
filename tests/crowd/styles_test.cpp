#include <cmath>
#include <string>
#include <tuple>
#include <vector>

#include "support.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE("a flier crosses a wall and lands when its style changes") {
  Plaza plaza(two_doors());
  const EntityId agent = plaza.send({2, 0, 10}, {28, 0, 10}, {.style = "flier"});
  REQUIRE(plaza.run_until(5, [&] { return plaza[agent].position.x > 14.3F; }));
  CHECK(plaza[agent].position == Near{{14.5F, 3, 10}, 0.3F});
  REQUIRE_OK(plaza.crowd.set_style(agent, "walker"));
  plaza.run(0.2);
  CHECK(is_between(plaza[agent].position.y, 1, 2.9F));
  CHECK(plaza.arrives(agent, 15));
  CHECK(plaza[agent].position.y == 0);
  CHECK(plaza.count("style_changed", "walker") == 1);
  CHECK(plaza.count("replanned", "style_changed") == 1);
}

TEST_CASE("a cart never strafes or turns tighter than its circle") {
  Plaza plaza;
  const Vec3 goal = GENERATE(Vec3{0, 0, -10}, Vec3{2, 0, 0}, Vec3{-1, 0, -1}, Vec3{12, 0, 3});
  const EntityId cart = plaza.send({}, goal, {.style = "wheeled"});
  Vehicle before = plaza[cart];
  CHECK(plaza.run_until(15, [&] {
    const Vehicle& now = plaza[cart];
    if (length(cross(now.velocity, now.heading)) > 1e-3F) FAIL("strafes");
    if (angle_between(before.heading, now.heading) > distance(before.position, now.position) / 2.2F + 1e-3F)
      FAIL("turns too tightly");
    before = now;
    return plaza.crowd.status(cart) == TripStatus::arrived;
  }));
}

TEST_CASE("a swarm keeps together behind its leader") {
  Plaza plaza;
  const EntityId leader = plaza.send({}, {60, 0, 0}, {.style = "swarm"});
  const bool has_orders = GENERATE(true, false);
  std::vector<EntityId> members;
  for (int index = 0; index < 10; ++index) {
    members.push_back(*plaza.crowd.spawn({index % 3 - 1.5, 0, index - 4.5}, {.style = "swarm"}));
    if (has_orders) REQUIRE_OK(plaza.crowd.go_to(members.back(), {60, 0, 0}));
  }
  const EntityId stranger = *plaza.crowd.spawn({0, 0, 9}, {.style = "swarm", .group = "rats"});
  plaza.run(12);
  for (const EntityId member : members) {
    CHECK(distance(plaza[member].position, plaza[leader].position) < 4);
    CHECK(plaza[member].position.x < plaza[leader].position.x);
  }
  CHECK(plaza[stranger].position == Vec3{0, 0, 9});
  CHECK(plaza.all_end(20));
  CHECK(plaza.count("arrived") == (has_orders ? 11 : 1));
}

TEST_CASE("a sneaker keeps to the walls and a heavy keeps its line") {
  const auto mean_clearance = [](const char* style) {
    Plaza plaza(floor_where(30, 12, [](Vec3) { return true; }));
    const EntityId agent = plaza.send({1, 0, 6}, {29, 0, 6}, {.style = style});
    float sum = 0;
    plaza.run_until(40, [&] {
      sum += plaza.crowd.map()->clearance(plaza[agent].position) * 0.05F;
      return plaza.crowd.status(agent) == TripStatus::arrived;
    });
    return sum / plaza.world.now();
  };
  CHECK(mean_clearance("walker") > 3);
  CHECK(mean_clearance("sneaker") < 1);

  Plaza plaza;
  const EntityId heavy = plaza.send({-8, 0, 0}, {8, 0, 0}, {.style = "heavy"});
  for (int index = 0; index < 15; ++index) plaza.crowd.spawn({index / 5, 0, index % 5 - 2}).value();
  plaza.send({8, 0, 0}, {-8, 0, 0});
  plaza.run(13, [&] { CHECK(std::abs(plaza[heavy].position.z) < 0.3F); });
  CHECK(plaza.count("arrived") == 2);
  CHECK(plaza.deepest < 0.05F);
}

TEST_CASE("styles may come in any order, and a ring of bases is refused") {
  Plaza plaza;
  REQUIRE_OK(plaza.crowd.load_styles(
      R"({"captain": {"base": "sentry"}, "sentry": {"mass": 3}, "walker": {"base": "walker", "speed": 1.25}})"));
  CHECK(plaza.crowd.find_style("captain")->mass == 3);
  CHECK(plaza.crowd.find_style("captain")->speed == 1.25F);
  CHECK(refusal(plaza.crowd.load_styles(R"({"hen": {"base": "egg"}, "egg": {"base": "hen"}})")) ==
        Has{"egg.base: unknown style \"hen\""});
  REQUIRE_OK(plaza.crowd.load_styles(R"({"Cook": {"base": "cook", "speed": 1}, "cook": {"mass": 5}})"));
  CHECK(plaza.crowd.find_style("Cook")->mass == 5);
}

TEST_CASE("styles derive from others and the catalog finds them") {
  Plaza plaza;
  REQUIRE_OK(plaza.crowd.load_styles(R"({"spy": {"base": "sneaker", "speed": 2.5, "costs": {"Door": 0.5}},
                                         "oldSpy": {"base": "spy", "turnRate": 2, "tags": ["old"]}})"));
  const MoveStyle& style = *plaza.crowd.find_style("oldSpy");
  CHECK(std::tuple(style.speed, style.turn_rate, style.profile.cost_of("Door"),
                   style.profile.cost_of("Exposed")) == std::tuple(2.5F, 2.0F, 0.5F, 8.0F));
  const auto ids = [&](const CatalogQuery& query) {
    std::string found;
    for (const CatalogEntry& entry : catalog(plaza.crowd, query)) found += entry.id.str() + " ";
    return found;
  };
  CHECK(ids({.tags = {"old", "vehicle"}}) == "oldSpy wheeled ");
  CHECK(ids({.kinds = {CatalogKind::link}, .tags = {"building"}}) == "stairs ladder door ");
  CHECK(ids({.families = {"air", "group"}}) == "flier swarm ");

  const EntityId agent = *plaza.crowd.spawn({}, {.style = "spy"});
  REQUIRE_OK(plaza.crowd.define_style("spy", {.speed = 7}));
  CHECK(plaza[agent].max_speed == 7);
}

TEST_CASE("a file of styles that is loaded again gives what a fresh start does") {
  const auto start = [](Plaza& plaza, const char* first) {
    REQUIRE_OK(plaza.crowd.load_styles(first, "first.json"));
    REQUIRE_OK(plaza.crowd.load_styles(R"({"porter": {"mass": 3}})", "second.json"));
  };
  const char* edited = R"({"walker": {"height": 2}})";
  Plaza live;
  start(live, R"({"walker": {"speed": 5, "costs": {"Door": 2}}, "runner": {"base": "runner", "speed": 9}})");
  REQUIRE_OK(live.crowd.load_styles(edited, "first.json"));
  Plaza fresh;
  start(fresh, edited);
  CHECK(live.crowd.find_style("porter")->speed == 3);
  CHECK(live.world.save() == fresh.world.save());
}

TEST_CASE("a file of styles may declare a label that is a near miss") {
  Plaza plaza;
  CHECK(refusal(plaza.crowd.load_styles(R"({"a": {"refuses": ["ladder"]}})", "s.json")) ==
        Has{R"(s.json:1:20: a.refuses[0]: unknown label "ladder"; did you mean "Ladder")"});
  REQUIRE_OK(plaza.crowd.load_styles(R"({"names": ["ladder"], "a": {"refuses": ["ladder"]}})"));
}

TEST_CASE("a long step drops no time") {
  const double seconds = GENERATE(10.0, 200.0);
  Plaza plaza;
  const EntityId walker = plaza.send({}, {1000, 0, 0});
  REQUIRE_OK(plaza.world.step(seconds));
  CHECK(plaza.world.entities()[walker].position.x == Approx(3 * seconds).margin(1));
}

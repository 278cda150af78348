#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "support.hpp"

using namespace wits;
using namespace wits::test;

namespace {

Shared<NavMap> field() { return make_nav_map(share(Grid::create(30, 21).value())); }

float nearest_approach(const Vector<RoutePoint>& points, Vec3 center) {
  float least = math::infinity;
  for_each_step(points, [&](Vec3 place) { least = std::min(least, distance(place, center)); });
  return least;
}

}  // namespace

TEST_CASE("restricted circles say where one may be and which way is safe") {
  ZoneSet zones;
  REQUIRE_OK(
      zones.set({.id = "mine", .kind = ZoneKind::keep_out, .center = {10, 0, 0}, .radius = 2, .tag = "war"}));
  REQUIRE_OK(
      zones.set({.id = "fire", .kind = ZoneKind::danger, .center = {13, 0, 0}, .radius = 2, .tag = "war"}));
  CHECK_FALSE(zones.is_accessible({10, 0, 2.6F}));
  CHECK(zones.is_accessible({10, 0, 2.625F}));
  CHECK((zones.is_accessible({15, 0, 0}) && zones.is_dangerous({15, 0, 0}) &&
         !zones.is_dangerous({15.1F, 0, 0})));
  CHECK(zones.safe_direction({11.2F, 0, 0}).value() == Near{{1, 0, 0}});
  CHECK(zones.safe_direction({11.8F, 0, 0}).value() == Near{{-1, 0, 0}});
  CHECK(zones.safe_direction({10, 5, 0}).value() == Vec3{1, 0, 0});
  CHECK_FALSE(zones.safe_direction({}));

  REQUIRE_OK(zones.set({.id = "camp", .kind = ZoneKind::keep_in, .radius = 20}));
  REQUIRE_OK(zones.set({.id = "leash", .kind = ZoneKind::keep_in, .center = {20, 0, 0}, .radius = 20}));
  Vector<Vec3> waypoints{{-1, 0, 0}, {0, 0, 0}, {10, 0, 0}, {14, 0, 0}, {21, 0, 0}, {900, 0, 0}};
  zones.filter(waypoints);
  CHECK(waypoints == Vector<Vec3>{{0, 0, 0}, {14, 0, 0}});

  const ZoneSet loaded = from_json<ZoneSet>(to_json(zones)).value();
  CHECK((hash_of(loaded) == hash_of(zones) && !loaded.is_accessible({10, 0, 0})));
  REQUIRE_OK(zones.set({.id = "leash", .kind = ZoneKind::keep_in, .radius = 1, .active = false}));
  CHECK(zones.remove_tagged("war") == 2);
  CHECK((zones.is_accessible({10, 0, 0}) && zones.is_accessible({-5, 0, 0})));
  CHECK((zones.remove("camp") && !zones.remove("camp")));
  const std::string_view twice =
      R"([{"id": "a", "kind": "keepOut", "radius": 1}, {"id": "a", "kind": "danger", "radius": 1}])";
  CHECK(refusal(from_json<ZoneSet>(twice, {.authored = true})) == Has{"repeated"});
}

TEST_CASE("many turned boxes far apart answer as they would one by one") {
  Random random = Random::mixed(3, 0);
  const auto draw = [&](double size) { return static_cast<float>(random.between(-size, size)); };
  ZoneSet zones;
  for (int index = 0; index < 400; ++index) {
    zones
        .set({std::to_string(index % 150),
              ZoneKind::obstacle,
              {draw(300), 0, draw(300)},
              0.5F,
              {9, 2},
              1,
              draw(4)})
        .value();
  }
  for (int probe = 0; probe < 500; ++probe) {
    const Vec3 point{draw(300), 0, draw(300)};
    float least = 30;
    for (const Zone& zone : zones.all()) {
      const Vec3 local = local_frame(direction_of_yaw(zone.yaw)).to_local(point - zone.center);
      least = std::min(
          least,
          length({std::max(std::abs(local.x) - 9, 0.0F), 0, std::max(std::abs(local.z) - 2, 0.0F)}) - 0.5F);
    }
    REQUIRE(zones.obstacle_distance(point, 30) == Approx(std::max(least, 0.0F)).margin(1e-3));
  }
}

TEST_CASE("paths go round what a profile refuses or finds dear and out of where it should not be") {
  const Shared<NavMap> map = field();
  const Vec3 middle = at(15, 10);
  const auto approach = [&](const NavProfile& profile) {
    const NavPath path = map->find_path(at(1, 10), at(28, 10), profile);
    CHECK(path.status == PathStatus::found);
    return nearest_approach(path.points, middle);
  };
  lay(*map, {}, {{.id = "lawn", .center = middle, .radius = 4, .label = "Exposed"}});
  CHECK(approach({}) < 0.1F);
  CHECK(approach({.costs = {{"Exposed", 8}}}) > 3.8F);
  CHECK(approach({.refuses = {"Exposed"}}) > 3.999F);
  CHECK(approach({.exposure = 3.5F}) > 9);

  lay(*map, {}, {{.id = "mine", .kind = ZoneKind::keep_out, .center = middle, .radius = 4}});
  CHECK(approach({}) > 4.624F);
  CHECK(approach({.obeys_restrictions = false}) < 0.1F);
  const NavPath in = map->find_path(at(1, 10), at(13, 10));
  CHECK(in.reason == PathReason::goal_blocked);
  CHECK(distance(in.points.back().position, middle) == Approx(4.625).margin(0.05));
  const NavPath out = map->find_path(at(13, 10), at(28, 10));
  CHECK(out.status == PathStatus::found);
  CHECK(nearest_approach(out.points, middle) > 1.9F);

  lay(*map, {}, {{.id = "pen", .kind = ZoneKind::keep_in, .center = middle, .radius = 4}});
  CHECK(map->find_path(middle, at(28, 10)).points.back().position == Near{middle + Vec3{4, 0, 0}, 0.02F});
  CHECK(map->find_path(at(1, 1), middle).status == PathStatus::found);
}

TEST_CASE("a spline follows Catmull-Rom and its jitter follows the seed") {
  const Vector<RoutePoint> route{{{0, 0, 0}}, {{8, 0, 0}}, {{8, 0, 8}}, {{16, 0, 8}}};
  Vector<RoutePoint> plain;
  REQUIRE_OK(spline_route(nullptr, {}, route, plain));
  REQUIRE(plain.size() == 25);
  CHECK((plain[0] == route[0] && plain[8] == route[1] && plain[24] == route[3]));
  CHECK(plain[4].position == Near{{4, 0, -0.5F}});
  CHECK(plain[10].position == Near{{8.375F, 0, 1.625F}});
  const auto shaken = [&](std::uint64_t seed) {
    Vector<RoutePoint> curved;
    spline_route(nullptr, {}, route, curved, {.jitter = 0.3F, .seed = seed}).value();
    return curved;
  };
  CHECK((shaken(4) == shaken(4) && shaken(4) != shaken(5) && shaken(4)[8] == route[1]));
  for (std::size_t index = 0; index < plain.size(); ++index)
    CHECK(shaken(4)[index].position == Near{plain[index].position, 0.3F});
  CHECK(refusal(spline_route(nullptr, {}, route, plain, {.samples = 0})) == Has{"samples"});
  CHECK(refusal(round_corners(nullptr, {}, Vector<RoutePoint>{{Vec3{math::infinity}}}, plain)) ==
        Has{"route[0]"});
  CHECK(plain.size() == 25);
}

TEST_CASE("a rounded corner is the true fillet and shrinks to fit") {
  Vector<RoutePoint> curved;
  for (const float leg : {10.0F, 2.0F}) {
    REQUIRE_OK(round_corners(nullptr, {}, Vector<RoutePoint>{{{-leg, 0, 0}}, {{0, 0, 0}}, {{0, 0, leg}}},
                             curved, {.radius = 2}));
    const float radius = std::min(2.0F, leg / 2);
    REQUIRE(curved.size() == 8);
    CHECK(curved[1].position == Near{{-radius, 0, 0}});
    CHECK(curved[6].position == Near{{0, 0, radius}});
    for (std::size_t index = 1; index < 7; ++index)
      CHECK(distance(curved[index].position, {-radius, 0, radius}) == Approx(radius));
  }
  const Vector<RoutePoint> kept{{{0, 0, 0}}, {{9, 0, 1}}, {{18, 0, 0}}, {{18, 4, 1}, "up", LinkKind::ladder},
                                {{0, 4, 1}}, {{9, 4, 1}}};
  REQUIRE_OK(round_corners(nullptr, {}, kept, curved));
  CHECK(curved == kept);
}

TEST_CASE("curves never cross a wall or a forbidden zone and keep their links") {
  Random random = Random::mixed(8, 0);
  std::size_t added = 0;
  for (std::uint64_t round = 0; round < 60; ++round) {
    Grid grid = Grid::create(20, 20).value();
    for (int cell = 0; cell < 400; ++cell)
      grid.set_walkable({cell % 20, cell / 20}, random.next() > 0.2).value();
    const Shared<NavMap> map = make_nav_map(share(grid));
    lay(*map, {{.id = "hop", .kind = LinkKind::jump, .from = at(3, 8), .to = at(5, 12), .cost = 1}},
        {{.id = "mine", .kind = ZoneKind::keep_out, .center = at(10, 10), .radius = 1}});
    const NavProfile profile{.radius = 0.25F};
    const NavPath path = map->find_path(at(0, 0), at(19, 19), profile);
    NavPath splined;
    NavPath rounded;
    spline_route(map.get(), profile, path.points, splined.points, {.jitter = 0.5F, .seed = round}).value();
    round_corners(map.get(), profile, path.points, rounded.points, {.min_turn = 0.1F}).value();
    for (const NavPath* curved : {&splined, &rounded}) {
      REQUIRE(least_clearance(*map, curved->points) > 0.249F);
      REQUIRE(nearest_approach(curved->points, at(10, 10)) > 1.624F);
      REQUIRE(links_of(*curved) == links_of(path));
      added += curved->points.size() - path.points.size();
    }
  }
  CHECK(added > 2000);
}

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>
#include <wits/grid.hpp>

#include "level.hpp"

using namespace wits;
using namespace wits::test;

namespace {

constexpr NavPathOptions raw{.smooth = false};

float draw(Random& random, double low, double high) { return static_cast<float>(random.between(low, high)); }

Vec3 anywhere(const Grid& grid, Random& random) {
  const float x = draw(random, 0, grid.width());
  return grid.placement().origin + Vec3{x, 0, draw(random, 0, grid.height())};
}

Grid random_grid(Random& random, double walls, bool has_costs, Vec3 origin = {}) {
  const std::uint32_t width = 6 + random.below(18);
  Grid grid = Grid::create(width, 6 + random.below(18), {.origin = origin}).value();
  for (int index = 0; index < grid.width() * grid.height(); ++index) {
    const GridCell cell{index % grid.width(), index / grid.width()};
    if (has_costs) grid.set_cost(cell, draw(random, 0.2, 4)).value();
    grid.set_walkable(cell, random.next() >= walls).value();
  }
  return grid;
}

/// The same floor, baked from a tile for each walkable cell.
Shared<NavMap> baked(const Grid& grid, NavMapKind kind) {
  Level level;
  for (int index = 0; index < grid.width() * grid.height(); ++index) {
    const GridCell cell{index % grid.width(), index / grid.width()};
    if (grid.is_walkable(cell)) level.floor(grid.center_of(cell) - at(0, 0), grid.center_of(cell) + at(0, 0));
  }
  return bake_nav_map(level.mesh,
                      {.kind = kind, .bounds = make_nav_map(share(grid))->bounds(), .cell_size = 1})
      .value();
}

/// By trying every cell.
float true_clearance(const Grid& grid, Vec3 point) {
  point -= grid.placement().origin;
  float least = math::infinity;
  for (int index = 0; index < (grid.width() + 2) * (grid.height() + 2); ++index) {
    const GridCell cell{index % (grid.width() + 2) - 1, index / (grid.width() + 2) - 1};
    const Vec3 off = point - at(cell.x, cell.y);
    if (!grid.is_walkable(cell))
      least = std::min(
          least, length({std::max(std::abs(off.x) - 0.5F, 0.0F), 0, std::max(std::abs(off.z) - 0.5F, 0.0F)}));
  }
  return least;
}

/// Dijkstra over cell centres, with no estimate and no queue. `toll(cell)` is infinite where there is no
/// room.
template <class Toll>
double cheapest(const Grid& grid, Toll toll, std::span<const NavLink> links, Vec3 from, Vec3 to) {
  const auto index = [&](GridCell cell) {
    const int slot = cell.y * grid.width() + cell.x;
    return static_cast<std::size_t>(slot);
  };
  std::vector<double> open(index({0, grid.height()}), math::infinity);
  std::vector<bool> is_done(open.size());
  open[index(grid.cell_at(from))] = 0;
  for (;;) {
    const auto least = std::ranges::min_element(open);
    const int slot = static_cast<int>(least - open.begin());
    const GridCell cell{slot % grid.width(), slot / grid.width()};
    const double cost = std::exchange(*least, math::infinity);
    if (std::isinf(cost) || cell == grid.cell_at(to)) return cost;
    is_done[index(cell)] = true;
    const auto offer = [&](GridCell next, double more) {
      if (!is_done[index(next)]) open[index(next)] = std::min(open[index(next)], cost + more);
    };
    for (int move = 0; move < 9; ++move) {
      const GridCell next{cell.x + move % 3 - 1, cell.y + move / 3 - 1};
      if (std::isfinite(toll(next) + toll({next.x, cell.y}) + toll({cell.x, next.y})))
        offer(next, toll(next) * std::sqrt(move % 2 == 0 ? 2 : 1));
    }
    for (const NavLink& link : links) {
      if (grid.cell_at(link.from) == cell) offer(grid.cell_at(link.to), *link.cost);
      if (grid.cell_at(link.to) == cell && link.bidirectional) offer(grid.cell_at(link.from), *link.cost);
    }
  }
}

}  // namespace

TEST_CASE("a cheap teleporter behind the start and a cheap row are both found") {
  const Shared<NavMap> corridor = map_of({std::string_view("..............................")});
  lay(*corridor, {{.id = "pad", .kind = LinkKind::teleporter, .from = at(0, 0), .to = at(29, 0)}});
  const NavPath warped = corridor->find_path(at(3, 0), at(28, 0));
  CHECK(warped.cost == Approx(5));
  CHECK(warped.length == 4);
  CHECK(warped.points ==
        Vector<RoutePoint>{{at(3, 0)}, {at(0, 0)}, {at(29, 0), "pad", LinkKind::teleporter}, {at(28, 0)}});

  Grid grid = Grid::create(11, 3).value();
  const Shared<NavMap> zoned =
      GENERATE(false, true) ? baked(grid, NavMapKind::grid) : make_nav_map(share(grid));
  lay(*zoned, {}, {Zone::box("road", ZoneKind::danger, {{0, 0, 2}, {11, 0, 3}})});
  CHECK(zoned->find_path(at(0, 0), at(10, 0), {.costs = {{"Danger", 0.1F}}}, {.diagonal = false}).cost ==
        Approx(4.1));
  for (int x = 0; x < 11; ++x) grid.set_cost({x, 2}, 0.1F).value();
  const NavPath cheap = make_nav_map(share(grid))->find_path(at(0, 0), at(10, 0), {}, {.diagonal = false});
  CHECK(cheap.cost == Approx(4.1));
  CHECK(cheap.points[cheap.points.size() / 2].position.z == 2.5F);
}

TEST_CASE("a goal in a wall or outside or on an island is never found") {
  const Grid grid = Grid::from_rows({"......#..", "...#..#..", "......#.."}).value();
  const int kind = GENERATE(-1, 0, 1, 2);
  const Shared<NavMap> map =
      kind < 0 ? make_nav_map(share(grid)) : baked(grid, static_cast<NavMapKind>(kind));
  if (GENERATE(false, true)) lay(*map, {{.id = "stair", .from = at(0, 0), .to = at(1, 2)}});
  const auto check = [&](Vec3 goal, PathReason reason, Vec3 end) {
    const NavPath path = map->find_path(at(0, 1), goal);
    CHECK(path.status == PathStatus::partial);
    CHECK(path.reason == reason);
    CHECK(path.points.back().position == Near{end, 0.01F});
    const NavPath strict = map->find_path(at(0, 1), goal, {}, {.partial = false});
    CHECK((strict.status == PathStatus::unreachable && strict.reason == reason && strict.points.empty()));
  };
  check({3.2F, 0, 1.5F}, PathReason::goal_blocked, {2.6F, 0, 1.5F});
  check({4.7F, 0, 33}, PathReason::goal_outside, {4.7F, 0, 2.6F});
  check(at(8, 1), PathReason::disconnected, {5.6F, 0, 1.5F});
  CHECK(map->find_path({-9, 0, 1}, at(1, 1)).reason == PathReason::start_outside);
  CHECK(map->find_path(at(3, 1), at(1, 1), {}, {.snap_distance = 0.2F}).reason == PathReason::start_blocked);
  CHECK(map->find_path(at(3, 1), at(1, 1)).status == PathStatus::found);
  CHECK(map->find_path(at(1, 1), {0.1F, 0, 0.1F}).status == PathStatus::found);
  CHECK(map->find_path(at(1, 1), at(1, 1)).points.size() == 1);
}

TEST_CASE("on a plain grid each radius takes the nearest gap that it fits") {
  const Shared<NavMap> map =
      map_of({"................", "................", "................", "#.####..####...#",
              "................", "................", "................"});
  for (const auto& [radius, gap] : {std::pair{0.3F, 1.5F}, {0.8F, 7.0F}, {1.0F, 7.0F}, {1.2F, 13.5F}}) {
    const NavPath path = map->find_path({1.5F, 0, 1.5F}, {1.5F, 0, 5.5F}, {.radius = radius});
    CHECK(path.status == PathStatus::found);
    CHECK(std::ranges::max(path.points, {}, [](const RoutePoint& point) {
            return point.position.x;
          }).position.x == gap);
    CHECK(least_clearance(*map, path.points) >= radius - 1e-4F);
  }
}

TEST_CASE("links obey locks and direction and width and each kind's label") {
  const Shared<NavMap> map = map_of({"..#.."});
  const auto crosses = [&](const NavLink& link, const NavProfile& profile = {}, bool backwards = false) {
    lay(*map, {link});
    return map->find_path(at(backwards ? 4 : 0, 0), at(backwards ? 0 : 4, 0), profile).status ==
           PathStatus::found;
  };
  const auto kind = static_cast<LinkKind>(GENERATE(0, 1, 2, 3, 4, 5));
  const NavLink link{.id = "way", .kind = kind, .from = at(1, 0), .to = at(3, 0)};
  const auto with = [&](auto member, auto value) {
    NavLink changed = link;
    changed.*member = value;
    return changed;
  };
  CHECK((crosses(link) && crosses(link, {}, true)));
  CHECK(map->find_path(at(0, 0), at(4, 0), {.costs = {{default_label(kind), 3}}}).cost ==
        Approx(kind == LinkKind::teleporter ? 5 : 8));
  CHECK_FALSE(crosses(link, {.refuses = {default_label(kind)}}));
  CHECK(crosses(with(&NavLink::label, "Vent"), {.refuses = {default_label(kind)}}));
  CHECK((crosses(with(&NavLink::bidirectional, false)) &&
         !crosses(with(&NavLink::bidirectional, false), {}, true)));
  CHECK_FALSE(crosses(with(&NavLink::locked, true)));
  CHECK_FALSE(crosses(with(&NavLink::enabled, false)));
  CHECK_FALSE(crosses(with(&NavLink::max_radius, 0.3F)));
  CHECK_FALSE(crosses(with(&NavLink::map, "elsewhere")));
}

namespace {

Grid with_room_for(const Grid& grid, float radius) {
  Grid roomy = grid;
  for (int index = 0; index < grid.width() * grid.height(); ++index) {
    const GridCell cell{index % grid.width(), index / grid.width()};
    roomy.set_walkable(cell, true_clearance(grid, grid.center_of(cell)) >= radius).value();
  }
  return roomy;
}

}  // namespace

TEST_CASE("costs agree with Dijkstra on random maps with links and zones and radii") {
  Random random = Random::mixed(5, 0);
  NavSearch search;
  int found = 0;
  for (int round = 0; round < 90; ++round) {
    const bool is_baked = round % 3 == 0;
    const NavProfile profile{.radius = round % 5 == 0 ? 1.2F : 0.3F,
                             .costs = {{"Mud", draw(random, 0.1, 3)}}};
    const Grid grid = random_grid(random, profile.radius > 1 ? 0.02 : 0.3, !is_baked && round % 2 == 0);
    // Among true walls, a wide disc also passes gaps in which no cell's centre has room.
    const NavMapKind kind = profile.radius > 1 ? NavMapKind::grid : NavMapKind::multi_level;
    const Shared<NavMap> map = is_baked ? baked(grid, kind) : make_nav_map(share(grid));
    const Grid roomy = with_room_for(grid, profile.radius);
    const auto pick = [&] { return grid.center_of(nearest_walkable(roomy, anywhere(grid, random)).value()); };
    NavOverlay overlay;
    const Zone mud{.id = "mud", .center = pick(), .radius = 3.3F, .label = "Mud", .active = round % 4 != 1};
    overlay.zones.set(mud).value();
    for (int link = 0; link < (round % 7 == 0 ? 20 : round % 4 - 1); ++link) {
      overlay.links
          .set({.id = std::to_string(link),
                .from = pick(),
                .to = pick(),
                .bidirectional = link % 2 == 0,
                .cost = draw(random, 0, 9)})
          .value();
    }
    map->apply(overlay);
    const auto toll = [&](GridCell cell) {
      return double{roomy.cost(cell)} * (mud.active && distance(grid.center_of(cell), mud.center) < mud.radius
                                             ? profile.costs[0].value
                                             : 1);
    };
    for (int trip = 0; trip < 4; ++trip) {
      INFO("round " << round << " trip " << trip);
      const Vec3 from = pick();
      const Vec3 to = pick();
      const double best = cheapest(grid, toll, overlay.links.all(), from, to);
      const NavPath whole = search.find(*map, from, to, profile, raw);
      REQUIRE((whole.status == PathStatus::found) == std::isfinite(best));
      if (std::isfinite(best)) REQUIRE(whole.cost == Approx(best).epsilon(1e-4).margin(1e-4));
      found += std::isfinite(best) ? 1 : 0;
      search.start(from, to, profile, raw).value();
      while (search.is_searching()) search.resume(*map, 7);
      REQUIRE(hash_of(search.path()) == hash_of(whole));
    }
  }
  CHECK(found > 200);
}

TEST_CASE("routes and slides and clear lines keep any radius from walls and obstacles") {
  Random random = Random::mixed(6, 0);
  int found = 0;
  for (int round = 0; round < 120; ++round) {
    const bool is_far = round % 5 == 0;
    const float tolerance = is_far ? 0.006F : 3e-4F;
    const NavProfile profile{.radius = draw(random, 0.05, 1.3), .exposure = round % 7 == 0 ? 2.0F : 0};
    const float radius = profile.radius;
    const Grid grid =
        random_grid(random, radius < 0.5F ? 0.2 : 0.03, false, is_far ? Vec3{5000, 2, -7000} : Vec3{});
    const Shared<NavMap> map =
        round % 3 == 0 ? make_nav_map(share(grid)) : baked(grid, static_cast<NavMapKind>(round % 3));
    if (round % 4 == 0) {
      lay(*map, {},
          {{.id = "crate",
            .kind = ZoneKind::obstacle,
            .center = anywhere(grid, random),
            .radius = 0.1F,
            .half_size = {1.5F, 0.02F},
            .yaw = draw(random, 0, 3)}});
    }
    const auto room = [&](Vec3 place) {
      return map->zones().obstacle_distance(place, true_clearance(grid, place));
    };
    for (int trip = 0; trip < 12; ++trip) {
      INFO("round " << round << " trip " << trip << " radius " << radius);
      const Vec3 goal = anywhere(grid, random);
      REQUIRE(map->clearance(goal, 99) == Approx(room(goal)).margin(tolerance));
      const Vec3 from = map->nearest_point(anywhere(grid, random), radius).value();
      REQUIRE(room(from) >= radius - tolerance);

      const NavHit hit = map->clear_line(from, goal, radius);
      REQUIRE(hit.is_clear == map->is_clear(from, goal, radius));
      REQUIRE(hit.point == Near{from + (goal - from) * hit.fraction, 0.01F});
      REQUIRE(least_clearance(*map, {{from}, {hit.point}}) >= std::min(radius, 2.0F) - tolerance);
      if (!hit.is_clear) REQUIRE(room(hit.point) < radius + 0.01F);

      Vec3 walker = from;
      for (int step = 0; step < 25; ++step) {
        const Vec3 next = map->slide(walker, walker + truncate(goal - walker, 0.3F), radius);
        if (distance(next, walker) > 0.33F || !map->is_walkable(next, radius))
          FAIL(to_json(walker) << " to " << to_json(next));
        walker = next;
      }
      REQUIRE(room(walker) >= radius - tolerance);

      const NavPath path = map->find_path(from, goal, profile);
      INFO(to_json(path));
      REQUIRE(least_clearance(*map, path.points) >= radius - tolerance);
      found += path.status == PathStatus::found ? 1 : 0;
      const Vec3 roamed = map->random_point_near(from, 4, random, radius).value();
      REQUIRE((distance(roamed, from) <= 4.01F && room(roamed) >= radius - tolerance));
    }
  }
  CHECK(found > 700);
}

TEST_CASE("a slide keeps its speed along a wall and takes no harm from nonsense") {
  const Grid grid = Grid::create(40, 3).value();
  const Shared<NavMap> map =
      GENERATE(false, true) ? baked(grid, NavMapKind::grid) : make_nav_map(share(grid));
  CHECK(map->slide({1, 0, 0.4F}, {31, 0, -3}, 0.4F) == Near{{31, 0, 0.4F}, 1e-3F});
  CHECK(map->slide({1, 0, 0.1F}, {2, 0, 0.1F}, 0.4F) == Near{{2, 0, 0.4F}, 1e-3F});
  CHECK(map->is_walkable(map->slide({1, 0, -5}, {1, 0, -5}, 0.4F), 0.4F));
  CHECK(map->is_walkable(map->slide({1, 0, 1}, {-1e9, 0, 1e9}, 0)));
  const NavHit hit = map->clear_line({5, 0, 1.4F}, {7, 0, -0.6F}, 0.4F);
  CHECK(hit.fraction == Approx(0.5).margin(1e-3));
  CHECK(hit.normal == Near{{0, 0, 1}});
  lay(*map, {}, {Zone::box("crate", ZoneKind::obstacle, {{10, 0, 2}, {20, 1, 3}})});
  CHECK(map->slide({11, 0, 1}, {15, 0, 2.2F}, 0.4F) == Near{{15, 0, 1.6F}, 1e-3F});
  CHECK(map->slide({11, 0, 2.2F}, {11, 0, 1}, 0.4F) == Near{{11, 0, 1}});
  CHECK(map->find_path({11, 0, 2.2F}, {1, 0, 1}).status == PathStatus::found);

  const Vec3 nowhere{std::nanf("")};
  Random random;
  CHECK(map->slide({1, 0, 1}, nowhere, 0.4F) == Vec3{1, 0, 1});
  CHECK_FALSE((map->is_clear({1, 0, 1}, nowhere) || map->clear_line(nowhere, {}).is_clear ||
               map->height(nowhere) || map->nearest_point(nowhere) || map->clearance(nowhere) > 0 ||
               map->random_point_near(nowhere, 1, random)));
  CHECK(refusal(NavSearch().start({}, nowhere)) == Has{"to[0]"});
  CHECK(broken_assert([&] { (void)map->slide({}, {}, -1); }) == Has{"radius"});
}

TEST_CASE("warm queries allocate nothing and threads agree") {
  Random random = Random::mixed(7, 0);
  const Grid grid = random_grid(random, 0.15, false);
  const int kind = GENERATE(-1, 1, 2);
  const Shared<NavMap> map =
      kind < 0 ? make_nav_map(share(grid)) : baked(grid, static_cast<NavMapKind>(kind));
  lay(*map, {{.id = "hop", .from = at(1, 1), .to = at(5, 5)}},
      {{.id = "post", .kind = ZoneKind::obstacle, .center = at(3, 3), .radius = 1}});
  const auto ask = [&](NavSearch& search) {
    Random draws(9);
    double sum = 0;
    for (int trip = 0; trip < 50; ++trip) {
      const Vec3 from = anywhere(grid, draws);
      const Vec3 to = anywhere(grid, draws);
      sum += search.find(*map, from, to).length + map->slide(from, to, 0.4F).x +
             map->clear_line(from, to, 0.4F).fraction;
    }
    return sum;
  };
  NavSearch search;
  const double alone = ask(search);
  CHECK(count_allocations([&] { ask(search); }) == 0);
  double beside = 0;
  std::thread other([&, own = NavSearch()]() mutable { beside = ask(own); });
  const double together = ask(search);
  other.join();
  CHECK((beside == alone && together == alone));
}

TEST_CASE("polygons cover the floor and lines trace its edge") {
  struct Ruler final : DebugDraw {
    float edge = 0;
    void line(Vec3 from, Vec3 to, const DrawStyle& style) override {
      edge += style.layer == "map" ? distance(from, to) : 0;
    }
  } ruler;
  const Grid grid = Grid::from_rows({"....", ".#..", "...."}).value();
  const Shared<NavMap> map =
      GENERATE(false, true) ? baked(grid, NavMapKind::waypoint) : make_nav_map(share(grid));
  map->draw(ruler);
  CHECK(ruler.edge == 18);
  float area = 0;
  map->for_each_polygon([&](std::span<const Vec3> corners) {
    area += cross(corners[1] - corners[0], corners[2] - corners[1]).y;
  });
  CHECK(area == 11);
}

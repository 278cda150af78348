#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <queue>
#include <span>
#include <string>
#include <utility>
#include <vector>
#include <wits/world.hpp>

#include "toll_rooms.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// For a level walk.
double tolls_along(std::span<const NavToll> tolls, Vec3 from, Vec3 to) {
  double paid = 0;
  for (const NavToll& toll : tolls) {
    const float along = math::clamp(dot(toll.center - from, unit(to - from)), 0.0F, distance(from, to));
    if (distance(from, toll.center) >= toll.radius &&
        distance(from + unit(to - from) * along, toll.center) < toll.radius)
      paid += toll.cost;
  }
  return paid;
}

double tolls_along(std::span<const NavToll> tolls, const NavPath& path) {
  double paid = 0;
  for (std::size_t leg = 1; leg < path.points.size(); ++leg)
    paid += tolls_along(tolls, path.points[leg - 1].position, path.points[leg].position);
  return paid;
}

/// Dijkstra over the centres of cells.
double cheapest_with_tolls(const Grid& grid, std::span<const NavToll> tolls, GridCell from, GridCell to) {
  using Entry = std::pair<double, std::array<int, 2>>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  Grid unseen = grid;
  for (open.push({0, {from.x, from.y}}); !open.empty();) {
    const double cost = open.top().first;
    const GridCell cell{open.top().second[0], open.top().second[1]};
    open.pop();
    if (cell == to) return cost;
    if (!unseen.is_walkable(cell)) continue;
    unseen.set_walkable(cell, false).value();
    for (int move = 0; move < 9; ++move) {
      const GridCell next{cell.x + move % 3 - 1, cell.y + move / 3 - 1};
      if (!unseen.is_walkable(next) || !grid.is_walkable({next.x, cell.y}) ||
          !grid.is_walkable({cell.x, next.y}))
        continue;
      const Vec3 here = grid.center_of(cell);
      const Vec3 there = grid.center_of(next);
      open.push({cost + distance(here, there) * grid.cost(next) + tolls_along(tolls, here, there),
                 {next.x, next.y}});
    }
  }
  return math::infinity;
}

/// A plain grid with cells of 0.25 m, open where the triangles have floor.
Shared<NavMap> plain_map_under(const TriangleMesh& mesh) {
  const Shared<NavMap> floor = bake_nav_map(mesh, {.cell_size = 0.25F}).value();
  Grid grid = Grid::create(144, 144, {.cell_size = 0.25F, .origin = {-18, 0, -18}}).value();
  for (int index = 0; index < 144 * 144; ++index) {
    const GridCell cell{index % 144, index / 144};
    grid.set_walkable(cell, floor->height(grid.center_of(cell)).has_value()).value();
  }
  return make_nav_map(share(std::move(grid)));
}

}  // namespace

TEST_CASE("a leg enters a toll on its floor or by going deeper") {
  const NavToll toll{{5, 0, 0}, 1, 9};
  CHECK(toll.is_entered_by({0, 0, 0.9F}, {9, 0, 0.9F}));
  CHECK(toll.is_entered_by({0, 0, 0}, {4.1F, 0, 0}));
  CHECK(toll.is_entered_by({0, -9, 0}, {10, 9, 0}));
  CHECK(toll.is_entered_by({5, 9, 0}, {5, -9, 0}));
  CHECK(toll.is_entered_by({4.5F, 0, 0}, {9, 0, 0}));
  CHECK_FALSE(toll.is_entered_by({4.5F, 0, 0}, {0, 0, 0}));
  CHECK_FALSE(toll.is_entered_by({0, 0, 1.1F}, {9, 0, 1.1F}));
  CHECK_FALSE(toll.is_entered_by({0, 0, 0}, {3.9F, 0, 0}));
  CHECK_FALSE(toll.is_entered_by({0, 1.6F, 0}, {9, 1.6F, 0}));
  CHECK_FALSE(toll.is_entered_by({0, 0, 0}, {10, 5, 0}));
}

TEST_CASE("tolled costs agree with Dijkstra and smoothing adds no toll") {
  NavSearch search;
  int changed = 0;
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Random random = Random::mixed(seed, 18);
    Grid grid = Grid::create(20, 16).value();
    for (int index = 0; index < 20 * 16; ++index) {
      if (seed % 3 == 0) grid.set_cost({index % 20, index / 20}, drawn(random, 0.5F, 3)).value();
      grid.set_walkable({index % 20, index / 20}, random.next() >= 0.06 * (seed % 5)).value();
    }
    const auto somewhere = [&] {
      const float x = drawn(random, 0, 20);
      return Vec3{x, 0, drawn(random, 0, 16)};
    };
    const GridCell start = nearest_walkable(grid, somewhere()).value();
    const GridCell goal = nearest_walkable(grid, somewhere()).value();
    const Vec3 from = grid.center_of(start);
    const Vec3 to = grid.center_of(goal);
    Vector<NavToll> tolls(1 + random.below(16));
    for (NavToll& toll : tolls) toll = {somewhere(), drawn(random, 0.6F, 3), drawn(random, 0, 12)};
    Vector<NavToll> shrunk = tolls;
    for (NavToll& toll : shrunk) {
      if (distance(from, toll.center) < toll.radius) toll.radius = distance(from, toll.center) - 0.005F;
    }
    const Shared<NavMap> map = make_nav_map(share(grid));
    const NavPath plain = map->find_path(from, to, {}, {.smooth = false});
    const NavPath rough = search.find(*map, from, to, {}, {.smooth = false}, tolls);
    REQUIRE(rough.status == plain.status);
    REQUIRE(rough.points.back() == plain.points.back());
    if (seed % 8 == 0) check_sliced(*map, search);
    if (plain.status != PathStatus::found) continue;
    REQUIRE(rough.cost == Approx(cheapest_with_tolls(grid, shrunk, start, goal)).epsilon(1e-4).margin(1e-4));
    changed += rough.points != plain.points ? 1 : 0;
    const NavPath& smooth = search.find(*map, from, to, {}, {}, tolls);
    REQUIRE(tolls_along(shrunk, smooth) <= smooth.cost - smooth.length * (seed % 3 == 0 ? 0.5 : 1) + 1e-3);
    REQUIRE(smooth.cost <= rough.cost + 1e-3);
  }
  CHECK(changed > 50);
}

TEST_CASE("tolls choose between two doors at any angle on each map of cells") {
  const int kind = GENERATE(-1, 0, 1, 2);
  CAPTURE(kind);
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    check_two_doors(seed, kind == 0 ? 3 : 2, [&](const TriangleMesh& mesh) {
      if (kind < 0) return plain_map_under(mesh);
      return bake_nav_map(mesh,
                          {.kind = static_cast<NavMapKind>(kind), .cell_size = kind == 0 ? 0.5F : 0.25F})
          .value();
    });
  }
}

TEST_CASE("a toll does not shut a slanting gap that only a straight walk passes") {
  const Shared<NavMap> map =
      map_of({"....####", ".....###", "......##", "#......#", "##......", "###.....", "####...."});
  const std::array<NavToll, 1> jam{{{{4, 0, 3.5F}, 3, 7}}};
  int passed = 0;
  for (int step = 0; step < 40; ++step) {
    const NavProfile profile{.radius = 1.2F + 0.02F * static_cast<float>(step)};
    const NavPath plain = map->find_path({1.9F, 0, 1.9F}, {6.1F, 0, 5.1F}, profile);
    CHECK(NavSearch().find(*map, {1.9F, 0, 1.9F}, {6.1F, 0, 5.1F}, profile, {}, jam).status == plain.status);
    passed += plain.status == PathStatus::found ? 1 : 0;
  }
  CHECK(passed > 5);
}

TEST_CASE("requests keep their tolls through saves and rewinds and refuse bad ones") {
  struct Game {
    World world;
    NavSystem& nav = world.add_system<NavSystem>(NavOptions{.budget = 5});
    EntityId agent = *world.entities().add({});
    Game() { nav.set_map("level", map_of({".......", ".#####.", "......."})).value(); }
  } game;
  PathRequest request{.from = at(1, 0), .to = at(1, 2)};
  CHECK(to_json(request).find("tolls") == std::string::npos);
  request.tolls = {{at(0, 1), 0.6F, 20}};
  REQUIRE_OK(game.nav.request(game.agent, request));
  while (game.nav.is_pending(game.agent)) {
    Game loaded;
    REQUIRE_OK(loaded.world.load(game.world.save()));
    Checkpoint checkpoint;
    game.world.checkpoint(checkpoint);
    REQUIRE_OK(game.world.step(0.05));
    game.world.rewind(checkpoint);
    REQUIRE_OK(game.world.step(0.05));
    REQUIRE_OK(loaded.world.step(0.05));
    REQUIRE(loaded.world.hash() == game.world.hash());
  }
  CHECK(game.nav.take_answer(game.agent)->path.cost == Approx(12));

  request.options.flies = true;
  request.from.y = request.to.y = 1;
  PathRequest untolled = request;
  untolled.tolls.clear();
  const std::uint64_t flight = hash_of(*game.nav.find_path(untolled).value());
  CHECK(hash_of(*game.nav.find_path(request).value()) == flight);

  request.tolls.push_back({.cost = -1});
  CHECK(refusal(game.nav.request(game.agent, request)) == Has{"tolls[1].cost"});
  CHECK(refusal(NavSearch().start({}, {}, {}, {}, request.tolls)) == Has{"tolls[1].cost"});
  request.tolls.assign(17, {});
  CHECK(refusal(game.nav.request(game.agent, request)) == Has{"tolls"});
  CHECK(refusal(NavSearch().start({}, {}, {}, {}, request.tolls)) == Has{"tolls"});
}

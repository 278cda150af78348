#include <array>
#include <bench/routes_workload.hpp>
#include <bench/streets.hpp>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <wits/world.hpp>

#include "support.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Walls of all sizes at random, over about a fifth of the ground.
Shared<Grid> strewn_walls(std::uint32_t side, std::uint32_t longest, Random& random) {
  Grid grid = Grid::create(side, side).value();
  for (std::uint32_t laid = 0; laid < side * side / 5;) {
    const GridCell corner = grid.cell_at(bench::open_cell(grid, random));
    const auto length = static_cast<std::int32_t>(1 + random.below(longest));
    const auto thickness = static_cast<std::int32_t>(1 + random.below(longest / 6));
    const bool runs_across = random.below(2) == 0;
    for (std::int32_t cell = 0; cell < length * thickness; ++cell, ++laid) {
      const GridCell off =
          runs_across ? GridCell{cell % length, cell / length} : GridCell{cell / length, cell % length};
      (void)grid.set_walkable({corner.x + off.x, corner.y + off.y}, false);
    }
  }
  return make_shared_object<Grid>(std::move(grid));
}

bool is_clear_all_the_way(const NavMap& map, const NavPath& path) {
  for (std::size_t leg = 1; leg < path.points.size(); ++leg) {
    if (!path.points[leg].ends_link() &&
        !map.is_clear(path.points[leg - 1].position, path.points[leg].position,
                      0.95F * bench::wader().radius))
      return false;
  }
  return true;
}

/// A town with a river across it, and one bridge at the far end.
struct RiverTown {
  explicit RiverTown(std::uint32_t side, std::uint32_t budget)
      : streets(side), bank(static_cast<int>(side) / 24 * 12 + 2) {
    for (std::int32_t x = 0; x + 8 < static_cast<std::int32_t>(side); ++x)
      streets.grid()->set_walkable({x, bank}, false).value();
    nav.set_map("town", make_nav_map(streets.grid())).value();
    nav.set_options({.budget = budget}).value();
  }

  void ask(float radius) {
    nav.request(agent, {.from = at(2, bank - 2), .to = at(2, bank + 2), .radius = radius}).value();
  }

  /// Rolls a barrel along the road by the river.
  void step() {
    nav.set_zone({"barrel", ZoneKind::obstacle,
                  at(20, bank - 1) + Vec3{0.3F * static_cast<float>(world.tick()), 0, 0}, 0.8F})
        .value();
    world.step(0.05).value();
  }

  bench::Streets streets;
  int bank;
  World world;
  NavSystem& nav = world.add_system<NavSystem>();
  EntityId agent = *world.entities().add({});
};

}  // namespace

TEST_CASE("routes among obstacles, mud and links are clear, and within 3% of the cheapest") {
  NavSearch search;
  int found = 0;
  for (std::uint32_t seed = 1; seed <= 40; ++seed) {
    Random random = Random::mixed(seed, 0);
    const Shared<Grid> grid = strewn_walls(48 + seed, 6 + seed % 5 * 6, random);
    const Shared<NavMap> map = make_nav_map(grid);
    // Later lots change the zones or the walls in what the search has laid.
    for (int lot = 0; lot < 3; ++lot) {
      if (lot < 2) map->apply(bench::clutter(*grid, random, 40, 4, 3));
      for (std::size_t zone = 0; lot == 2 && zone < 12; ++zone) {
        const GridCell middle = grid->cell_at(map->zones().all()[zone].center);
        const GridCell beside{middle.x + 1, middle.y};
        (void)grid->set_walkable(beside, !grid->is_walkable(beside));
      }
      const bench::CheapestRoutes cheapest(*map, *grid);
      for (int trip = 0; trip < 10; ++trip) {
        const Vec3 from = bench::open_cell(*grid, random);
        const Vec3 to = bench::open_cell(*grid, random);
        if (!map->is_walkable(from, 0.5F) || !map->is_walkable(to, 0.5F)) continue;
        CAPTURE(seed, lot, trip);
        const NavPath path = search.find(*map, from, to, bench::wader());
        CHECK(path.points == map->find_path(from, to, bench::wader()).points);
        CHECK(is_clear_all_the_way(*map, path));
        const double least = cheapest.cost(from, to);
        if (!math::is_finite(least)) continue;
        ++found;
        CHECK(path.status == PathStatus::found);
        CHECK(path.cost <= 1.03 * least + 0.01);
      }
    }
  }
  CHECK(found > 400);
}

TEST_CASE("a long route on a large map takes a few steps, and is within 3% of the cheapest") {
  for (std::uint32_t seed = 1; seed <= 3; ++seed) {
    Random random = Random::mixed(seed, 1);
    const Shared<const Grid> grid = strewn_walls(1500, 12U << (2 * (seed - 1)), random);
    const Shared<NavMap> map = make_nav_map(grid);
    NavSearch search;
    GridSearch exact;
    for (int trip = 0; trip < 8; ++trip) {
      CAPTURE(seed, trip);
      const Vec3 from = bench::open_cell(*grid, random);
      const Vec3 to = bench::open_cell(*grid, random);
      const GridPath& cheapest =
          exact.find(*grid, grid->cell_at(from), grid->cell_at(to), {.method = GridMethod::jps});
      const NavPath& path = search.find(*map, from, to);
      REQUIRE((path.status == PathStatus::found) == (cheapest.status == PathStatus::found));
      if (path.status != PathStatus::found) continue;
      CHECK(path.cost <= 1.03 * cheapest.length);
      CHECK(path.expansions <= 3 * NavOptions{}.budget);
    }
  }
}

TEST_CASE("a search keeps to its budget while an obstacle moves, and its route is clear of that") {
  for (const float radius : {0.4F, 0.7F}) {
    CAPTURE(radius);
    RiverTown town(256, 100);
    town.ask(radius);
    int steps = 0;
    for (; town.nav.is_pending(town.agent) && steps < 1000; ++steps) {
      const std::uint64_t before = town.nav.stats().expansions;
      town.step();
      CHECK(town.nav.stats().expansions - before <= 100);
    }
    CHECK(steps > 3);
    const PathAnswer* answer = town.nav.take_answer(town.agent);
    REQUIRE(answer != nullptr);
    CHECK(answer->path.status == PathStatus::found);
    CHECK(is_clear_all_the_way(*town.nav.find_map(), answer->path));
  }
}

TEST_CASE("a search that an obstacle has moved under saves and rewinds exactly") {
  for (const std::uint32_t side : {128U, 1100U}) {
    const std::uint32_t budget = side / 4 + side * side / 1000;
    RiverTown town(side, budget);
    RiverTown loaded(side, budget);
    town.ask(0.4F);
    Checkpoint checkpoint;
    int steps = 0;
    for (; town.nav.is_pending(town.agent) && steps < 100; ++steps) {
      CAPTURE(side, steps);
      REQUIRE_OK(loaded.world.load(town.world.save()));
      town.world.checkpoint(checkpoint);
      town.step();
      const std::uint64_t hash = town.world.hash();
      loaded.step();
      CHECK(loaded.world.hash() == hash);
      town.step();
      town.world.rewind(checkpoint);
      town.step();
      CHECK(town.world.hash() == hash);
    }
    CHECK(steps > 2);
    CHECK(steps < 100);
  }
}

TEST_CASE("a zone inside a wall adds no work to a search") {
  bench::Streets streets(300);
  const Shared<NavMap> bare = make_nav_map(streets.grid());
  const Shared<NavMap> zoned = make_nav_map(streets.grid());
  lay(*zoned, {}, {{"crate", ZoneKind::obstacle, at(12, 9), 0.3F}});
  for (int trip = 0; trip < 20; ++trip) {
    const Vec3 from = streets.anywhere();
    const Vec3 to = streets.anywhere();
    CHECK(zoned->find_path(from, to).expansions == bare->find_path(from, to).expansions);
  }
}

TEST_CASE("zones that are set and removed one by one leave a map as it is when given them all at once") {
  for (std::uint32_t seed = 1; seed <= 6; ++seed) {
    Random random = Random::mixed(seed, 2);
    const Shared<const Grid> grid = strewn_walls(64, 12, random);
    World world;
    auto& nav = world.add_system<NavSystem>();
    nav.set_map("level", make_nav_map(grid)).value();
    nav.set_links(bench::clutter(*grid, random, 0, 0, 3).links.all()).value();
    const Shared<NavMap> at_once = make_nav_map(grid);
    for (int round = 0; round < 4; ++round) {
      const NavOverlay lot = bench::clutter(*grid, random, 100 + 30 * (round % 2), 30, 0);
      for (const Zone& zone : lot.zones.all())
        random.below(4) == 0 ? (void)nav.remove_zone(zone.id) : nav.set_zone(zone).value();
      NavOverlay whole{.links = nav.links()};
      whole.zones.set_all(nav.zones().all()).value();
      at_once->apply(whole);
      REQUIRE(nav.find_map()->content_hash() == at_once->content_hash());
      for (int probe = 0; probe < 300; ++probe) {
        const Vec3 place = bench::open_cell(*grid, random);
        CHECK(nav.find_map()->clearance(place) == at_once->clearance(place));
        CHECK(nav.zones().cost_at(place, bench::wader()) == whole.zones.cost_at(place, bench::wader()));
      }
    }
  }
}

TEST_CASE("jumps find every route past zones of every kind that a search from cell to cell finds") {
  const NavProfile profile{.costs = {{"Danger", 50}}, .refuses = {"lava"}};
  constexpr std::array kinds{ZoneKind::cost, ZoneKind::keep_out, ZoneKind::obstacle, ZoneKind::danger};
  for (std::uint32_t seed = 1; seed <= 200; ++seed) {
    Random random = Random::mixed(seed, 3);
    Grid grid = *strewn_walls(24, 6, random);
    for (const GridCell beside : {GridCell{0, 1}, GridCell{1, 0}}) grid.set_walkable(beside, false).value();
    grid.set_walkable({0, 0}, true).value();
    const Shared<NavMap> plain = make_nav_map(share(Grid(grid)));
    // A dear cell that cannot be reached changes only the kind of search.
    grid.set_cost({0, 0}, 2).value();
    const Shared<NavMap> uneven = make_nav_map(share(Grid(grid)));
    NavOverlay overlay;
    const auto between = [&](double low, double high) {
      return static_cast<float>(random.between(low, high));
    };
    for (const char* id : {"a", "b"}) {
      Zone zone{id,
                kinds[random.below(4)],
                {between(0, 24), 0, between(0, 24)},
                between(0.05, 0.5),
                {between(0, 3), between(0, 1)}};
      zone.yaw = seed % 2 == 0 ? 0 : between(0, 3);
      zone.label = zone.kind == ZoneKind::cost ? "lava" : "";
      overlay.zones.set(zone).value();
    }
    plain->apply(overlay);
    uneven->apply(overlay);
    NavSearch search;
    for (int trip = 0; trip < 20; ++trip) {
      CAPTURE(seed, trip);
      const Vec3 from = bench::open_cell(grid, random);
      const Vec3 to = bench::open_cell(grid, random);
      const NavPath wanted = search.find(*uneven, from, to, profile);
      if (wanted.status == PathStatus::found)
        CHECK(search.find(*plain, from, to, profile).status == PathStatus::found);
    }
  }
}

TEST_CASE("a route goes round a dear zone that is thinner than a cell") {
  Random random(4);
  for (int round = 0; round < 100; ++round) {
    CAPTURE(round);
    Grid grid = Grid::create(24, 24).value();
    if (round % 2 == 0) grid.set_cost({0, 0}, 2).value();
    const Shared<NavMap> map = make_nav_map(share(std::move(grid)));
    Zone fire{"fire", ZoneKind::danger, at(12, 12) + Vec3(0, 0, random.between(0, 1))};
    fire.half_size = Vec2(3, random.between(0.05, 0.7));
    fire.yaw = static_cast<float>(random.between(-1, 1));
    lay(*map, {}, {fire});
    const NavPath path = map->find_path(at(12, 4), at(12, 20), {.costs = {{"Danger", 1000}}});
    REQUIRE(path.status == PathStatus::found);
    bool is_burnt = false;
    for_each_step(path.points, [&](Vec3 place) { is_burnt = is_burnt || map->zones().is_dangerous(place); });
    CHECK(!is_burnt);
  }
}

TEST_CASE(
    "a barrier that goes while a search runs is not in its answer, though another obstacle keeps moving") {
  for (std::uint64_t goes_at = 1; goes_at < 100; goes_at += 3) {
    CAPTURE(goes_at);
    RiverTown town(96, 30);
    town.nav.set_zone({"gate", ZoneKind::obstacle, at(92, town.bank), 6}).value();
    town.ask(0.4F);
    while (town.nav.is_pending(town.agent)) {
      if (town.world.tick() == goes_at) town.nav.remove_zone("gate");
      town.step();
    }
    CHECK((town.nav.take_answer(town.agent)->path.status == PathStatus::found) ==
          (town.nav.zones().find("gate") == nullptr));
  }
}

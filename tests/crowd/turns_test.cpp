// Passages that are too narrow for two: everyone gets through, or else says so.
#include <algorithm>
#include <array>
#include <cli/thread_pool.hpp>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>
#include <wits/grid/moving_ai.hpp>

#include "layouts.hpp"

using namespace wits;
using namespace wits::test;

namespace {

Ground ground_for(std::uint32_t seed) { return static_cast<Ground>(seed % 3); }

void turn_at_random(FloorPlan& plan, Ground ground, Random& random) {
  plan.is_mirrored = random.below(2) == 0;
  plan.yaw = ground == Ground::grid ? math::pi / 2 * random.below(4) : random.between(0, math::two_pi);
}

/// A closed passage, one with a niche for too few, or rooms with a paused agent or a closed door between.
FloorPlan trap_plan(std::uint32_t trap, int size) {
  FloorPlan plan(size + 2, 13);
  plan.dig({1, 6}, {size, 6});
  if (trap == 1) plan.dig({size / 2, 5}, {size / 2, 5});
  if (trap >= 2) plan.dig({1, 1}, {size / 2 - 2, 11});
  if (trap >= 2) plan.dig({size / 2 + 2, 1}, {size, 11});
  return plan;
}

/// Notes when each agent last came half a metre nearer to its goal than ever before, and when it gave up.
struct Stopwatch {
  struct Lap {
    EntityId agent;
    float least = math::infinity;
    double gained = 0;
    double reported = -1;
  };

  void watch(Plaza& plaza) {
    for (Lap& lap : laps) {
      if (lap.reported >= 0) continue;
      const float left = distance(plaza[lap.agent].position, plaza.crowd.find(lap.agent)->goal);
      if (left < lap.least - 0.5F) lap = {lap.agent, left, plaza.world.now()};
      if (plaza.crowd.status(lap.agent) == TripStatus::unreachable) lap.reported = plaza.world.now();
    }
  }

  std::vector<Lap> laps;
};

/// Sends agents of every ground style between places that their bodies can get between.
void scatter_trips(Plaza& plaza, const Grid& grid, Random& random, std::size_t count, float range) {
  // The styles that are over a cell wide walk on the corners of cells.
  Grid corners = grid;
  for (int index = 0; index < grid.width() * grid.height(); ++index) {
    const GridCell at{index % grid.width(), index / grid.width()};
    corners
        .set_walkable(at, grid.is_walkable(at) && grid.is_walkable({at.x - 1, at.y}) &&
                              grid.is_walkable({at.x, at.y - 1}) && grid.is_walkable({at.x - 1, at.y - 1}))
        .value();
  }
  const auto anywhere = [&] {
    const int x = pick(random, 0, grid.width() - 1);
    return GridCell{x, pick(random, 0, grid.height() - 1)};
  };
  std::vector<std::array<Vec3, 2>> trips;
  while (trips.size() < count) {
    const Name style = Layout::styles[trips.size() % Layout::styles.size()];
    const float radius = plaza.crowd.find_style(style)->profile.radius;
    const std::array cells{anywhere(), anywhere()};
    const std::array ends{grid.center_of(cells[0]), grid.center_of(cells[1])};
    const Grid& walked = radius > 0.5F ? corners : grid;
    const auto is_close = [&](const std::array<Vec3, 2>& other) {
      return distance(other[0], ends[0]) < 1.7F || distance(other[1], ends[1]) < 1.7F;
    };
    if (distance(ends[0], ends[1]) > range || !walked.is_walkable(cells[0]) ||
        !walked.are_connected(cells[0], cells[1]) || !plaza.crowd.map()->is_walkable(ends[0], radius) ||
        !plaza.crowd.map()->is_walkable(ends[1], radius) || std::ranges::any_of(trips, is_close))
      continue;
    trips.push_back(ends);
    plaza.send(ends[0], ends[1], {.style = style, .group = std::to_string(trips.size())});
  }
}

}  // namespace

TEST_CASE("everyone arrives in generated passages mazes and rooms") {
  for (std::uint32_t seed = 10'000; seed < (sweeps_all() ? 11'000U : 10'027U); ++seed) {
    INFO("seed " << seed);
    const Layout layout(seed);
    Plaza plaza;
    layout.add_to(plaza);
    plaza.all_end(600);
    CHECK(plaza.count("arrived") ==
          std::ranges::count_if(layout.trips, [](const auto& trip) { return trip.goal.has_value(); }));
    CHECK(plaza.count("unreachable") == 0);
    CHECK(plaza.deepest <= 0.05F);
  }
}

TEST_CASE("two who meet in a passage take at most twice as long as one after the other") {
  for (std::uint32_t seed = 0; seed < (sweeps_all() ? 300U : 18U); ++seed) {
    INFO("seed " << seed);
    Random random = Random::mixed(seed, 18);
    FloorPlan plan = winding_passage(random);
    turn_at_random(plan, ground_for(seed), random);
    const std::array<int, 2> styles{pick(random, 0, 6), pick(random, 0, 6)};
    plan.cell = Layout::passage_width(std::max(styles[0], styles[1]));
    // Each starts in a room or in the passage, and goes to the far room.
    const std::array starts{plan.floor_cells(0, plan.width() / 2), plan.floor_cells(plan.width() / 2)};
    const std::array goals{plan.floor_cells(plan.width() - 4), plan.floor_cells(0, 4)};
    const auto among = [&](const std::vector<GridCell>& cells) {
      return plan.center(cells[random.below(static_cast<std::uint32_t>(cells.size()))]);
    };
    const std::array ends{among(starts[0]), among(starts[1]), among(goals[0]), among(goals[1])};
    const double dt = random.below(2) == 0 ? 1.0 / 20 : 1.0 / 60;
    const auto seconds_for = [&](std::size_t first, std::size_t end) {
      Plaza plaza(plan.map(ground_for(seed)));
      plaza.dt = dt;
      for (std::size_t who = first; who < end; ++who)
        plaza.send(
            ends[who], ends[who + 2],
            {.style = Layout::styles[static_cast<std::size_t>(styles[who])], .group = std::to_string(who)});
      plaza.all_end(600);
      CHECK(plaza.count("arrived") == static_cast<long>(end - first));
      return plaza.world.now();
    };
    const double apart = seconds_for(0, 1) + seconds_for(1, 2);
    CHECK(seconds_for(0, 2) <= 2 * apart);
  }
}

TEST_CASE("idle agents of any weight walk out of a passage and come back") {
  for (std::uint32_t seed = 0; seed < (sweeps_all() ? 150U : 12U); ++seed) {
    INFO("seed " << seed);
    Random random = Random::mixed(seed, 19);
    FloorPlan plan = winding_passage(random);
    turn_at_random(plan, ground_for(seed), random);
    const bool is_heavy = random.below(2) == 0;
    plan.cell = is_heavy ? 2 : 1;
    Plaza plaza(plan.map(ground_for(seed)));
    std::vector<GridCell> inside = plan.floor_cells(end_room_side + 1, plan.width() - end_room_side - 1);
    shuffle(inside, random);
    inside.resize(static_cast<std::size_t>(pick(random, 1, 3)));
    std::vector<EntityId> idlers;
    for (const GridCell post : inside) {
      idlers.push_back(
          plaza.crowd.spawn(plan.center(post), {.style = is_heavy ? "heavy" : "walker"}).value());
      if (random.below(2) == 0) REQUIRE_OK(plaza.crowd.go_to(idlers.back(), plan.center(post)));
    }
    const long there_at_once = static_cast<long>(plaza.crowd.stats().arrived);
    const EntityId mover = plaza.send(plan.center(plan.floor_cells(0, 2).front()),
                                      plan.center(plan.floor_cells(plan.width() - 2).back()));
    bool is_explained = false;
    CHECK(plaza.run_until(200, [&] {
      is_explained = is_explained || plaza.crowd.explain(idlers.front())["makes_way_for"] == to_value(mover);
      return plaza.crowd.status(mover) == TripStatus::arrived;
    }));
    CHECK(is_explained);
    CHECK(plaza.run_until(200, [&] {
      return std::ranges::equal(idlers, inside, [&](EntityId idler, GridCell post) {
        return distance(plaza[idler].position, plan.center(post)) < 0.5F;
      });
    }));
    CHECK(static_cast<long>(plaza.crowd.stats().arrived) == there_at_once + 1);
    CHECK(plaza.count("unreachable") == 0);
  }
}

TEST_CASE("a wait for a turn is no sign of being stuck and is not for ever") {
  // The passage takes a heavy 40 s, and a runner with a new goal each time would keep it busy for good.
  Plaza plaza(
      floor_where(90, 12, [](Vec3 at) { return !is_between(at.x, 15, 75) || is_between(at.z, 5, 7); }));
  const EntityId heavy = plaza.send({13, 0, 6}, {85, 0, 2}, {.style = "heavy"});
  plaza.run(15);
  const EntityId waiter = plaza.send({85, 0, 10}, {3, 0, 10}, {.radius = 0.6F});
  plaza.run(15);
  CHECK(plaza.crowd.explain(waiter)["waits_for_turn"] == Value(true));
  CHECK(plaza.crowd.explain(waiter)["blocked_by"] == to_value(heavy));
  int sent = 0;
  const auto sends_more_until_through = [&] {
    if (plaza.world.tick() % 40 == 0) {
      ++sent;
      plaza.send({3, 0, 2 + sent % 4 * 2}, {79 + sent % 5 * 2, 0, 1 + sent % 3 * 1.5}, {.radius = 0.6F});
    }
    return plaza.crowd.status(waiter) == TripStatus::arrived;
  };
  CHECK(plaza.run_until(90, sends_more_until_through));
  CHECK(plaza.count("unreachable") == 0);
}

TEST_CASE("where not all can get through each that is left says so once within 30 s of its last progress") {
  for (std::uint32_t seed = 0; seed < (sweeps_all() ? 240U : 24U); ++seed) {
    INFO("seed " << seed);
    Random random = Random::mixed(seed, 20);
    const std::uint32_t trap = seed / 3 % 4;
    const int size = pick(random, 12, 40);
    FloorPlan plan = trap_plan(trap, size);
    turn_at_random(plan, ground_for(seed), random);
    Plaza plaza(plan.map(ground_for(seed)));
    if (trap == 2) plaza.crowd.spawn(plan.center({size / 2, 6}), {.paused = true}).value();
    if (trap == 3) {
      REQUIRE_OK(plaza.nav.set_link({.id = "d",
                                     .kind = LinkKind::door,
                                     .from = plan.center({size / 2 - 1, 6}),
                                     .to = plan.center({size / 2 + 1, 6})}));
      REQUIRE_OK(plaza.crowd.set_door("d", DoorMode::closed));
    }
    Stopwatch stopwatch;
    const int pairs = trap >= 2 ? pick(random, 1, 11) : pick(random, 1, 3) + static_cast<int>(trap);
    for (int index = 0; index < 2 * pairs; ++index) {
      const GridCell near = trap >= 2 ? GridCell{1, 1 + index / 2} : GridCell{1 + index / 2, 6};
      const std::array ends{plan.center(near), plan.center({size + 1 - near.x, near.y})};
      const auto side = static_cast<std::size_t>(index % 2);
      stopwatch.laps.push_back(
          {plaza.send(ends[side], ends[1 - side], {.style = Layout::styles[random.below(4)]})});
    }
    plaza.run(trap <= 1 ? 180 : 60, [&] { stopwatch.watch(plaza); });
    for (const Stopwatch::Lap& lap : stopwatch.laps) {
      if (lap.reported < 0 && plaza.crowd.status(lap.agent) == TripStatus::arrived && trap <= 1) continue;
      CHECK(lap.reported >= 0);
      // In a passage with several, some get on while the others wait for them.
      const double last_gain = trap >= 2 || pairs == 1
                                   ? lap.gained
                                   : std::ranges::max(stopwatch.laps, {}, &Stopwatch::Lap::gained).gained;
      CHECK(lap.reported - last_gain <= 30);
      if (trap >= 2) CHECK(plaza.world.activity(lap.agent) == "unreachable");
    }
    CHECK(plaza.count("unreachable") ==
          std::ranges::count_if(stopwatch.laps, [](const auto& lap) { return lap.reported >= 0; }));
    CHECK(plaza.deepest <= 0.05F);
  }
}

TEST_CASE("streams take turns at a link whose exit an idle agent stands on") {
  const LinkKind kind =
      GENERATE(LinkKind::ramp, LinkKind::ladder, LinkKind::jump, LinkKind::teleporter, LinkKind::door);
  INFO(static_cast<int>(kind));
  const float rise = kind == LinkKind::ladder ? 3 : 0;
  TriangleMesh mesh;
  add_floor(mesh, {0, 0, 0}, {12, 0, 12});
  add_floor(mesh, {13, rise, 5.5F}, {19, rise, 6.5F});
  add_floor(mesh, {19, rise, 0}, {31, rise, 12});
  Plaza plaza(bake_nav_map(mesh, {.kind = NavMapKind::multi_level}).value());
  REQUIRE_OK(plaza.nav.set_link({.id = "way", .kind = kind, .from = {11.3F, 0, 6}, .to = {13.7F, rise, 6}}));
  const EntityId idler = plaza.crowd.spawn({13.7F, rise, 6}).value();
  for (int index = 1; index <= 10; ++index) {
    plaza.send({2, 0, index}, {29, rise, index}, {.style = index % 2 == 0 ? "walker" : "sneaker"});
    plaza.send({27, rise, index}, {4, 0, index}, {.style = index % 3 == 0 ? "runner" : "climber"});
  }
  CHECK(plaza.all_end(200));
  CHECK(plaza.count("arrived") == 20);
  CHECK(plaza.run_until(20, [&] { return distance(plaza[idler].position, {13.7F, rise, 6}) < 0.3F; }));
  CHECK(plaza.deepest <= 0.05F);
}

TEST_CASE("two who make for each other in a passage meet") {
  Plaza plaza(
      floor_where(40, 10, [](Vec3 at) { return !is_between(at.x, 8, 32) || is_between(at.z, 4, 5); }));
  const EntityId one = plaza.crowd.spawn({3, 0, 4.5F}).value();
  const EntityId other = plaza.crowd.spawn({37, 0, 4.5F}).value();
  const bool follows = GENERATE(true, false);
  plaza.run(10, [&] {
    for (const auto& [chaser, chased] : {std::pair{one, other}, std::pair{other, one}})
      (follows ? plaza.crowd.follow(chaser, chased, {.tolerance = 1.2F})
               : plaza.crowd.go_to(chaser, plaza[chased].position, {.tolerance = 1.2F}))
          .value();
  });
  CHECK(distance(plaza[one].position, plaza[other].position) < 1.3F);
  CHECK(is_between(plaza[one].position.x, 15, 25));
}

TEST_CASE("an idle agent in a bend of a dead end gets out past one that has the turn") {
  const FloorPlan plan({"###########", "#.#...#...#", "#.#.#.#.#.#", "#.#.#...#.#", "#.#.#####.#",
                        "#.#.....#.#", "#.#######.#", "#.#.......#", "#.#.#...#.#", "#...#.....#",
                        "###########"});
  for (std::uint32_t seed = 0; seed < (sweeps_all() ? 100U : 12U); ++seed) {
    INFO("seed " << seed);
    Random random = Random::mixed(seed, 26);
    Plaza plaza(plan.map(Ground::grid));
    const double x = random.between(5.4, 5.6);
    plaza.crowd.spawn(plan.place(x, random.between(2.2, 3.2))).value();
    CHECK(plaza.arrives(plaza.send(plan.center({7, 1}), plan.center({7, 5})), 60));
    CHECK(plaza.count("unreachable") == 0);
  }
}

TEST_CASE("one that is blocked plans again at most every 3 s and makes way for nobody who is paused") {
  FloorPlan plan(22, 9);
  plan.dig({1, 1}, {6, 7});
  plan.dig({7, 4}, {20, 4});
  Plaza plaza(plan.map(Ground::grid));
  const EntityId paused = plaza.crowd.spawn(plan.center({10, 4}), {.paused = true}).value();
  std::vector<EntityId> agents;
  for (int row = 1; row <= 7; ++row)
    agents.push_back(plaza.send(plan.center({2, row}), plan.center({13 + row, 4})));
  plaza.run(45, [&] {
    for (const EntityId agent : agents)
      REQUIRE(plaza.crowd.explain(agent)["makes_way_for"] != to_value(paused));
  });

  FloorPlan closed(17, 3);
  closed.dig({1, 1}, {15, 1});
  Plaza pair(closed.map(Ground::grid));
  const EntityId one = pair.send(closed.center({1, 1}), closed.center({15, 1}));
  pair.send(closed.center({15, 1}), closed.center({1, 1}));
  double last = -3;
  pair.run(60, [&] {
    for (const Event& event : pair.world.events()) {
      if (event.agent != one || event.name != "replanned" || event.detail != "stuck") continue;
      CHECK(pair.world.now() - std::exchange(last, pair.world.now()) > 2.9);
    }
  });
  CHECK(last > 0);
}

TEST_CASE("followers in a file do not arrive again and again as their leader sets off") {
  const int count = GENERATE(2, 3, 6);
  Plaza plaza;
  const EntityId leader = plaza.send({0, 0, 0}, {30, 0, 0});
  for (int place = 1; place <= count; ++place)
    REQUIRE_OK(plaza.crowd.follow(plaza.crowd.spawn({-place, 0, 0}).value(), leader));
  plaza.run(5);
  CHECK(plaza.count("arrived", "taken") == 0);
  CHECK(plaza.all_end(20));
}

TEST_CASE("turns and detours save load and rewind bit for bit") {
  const auto seed = static_cast<std::uint32_t>(GENERATE(range(20'000, 20'009)));
  INFO("seed " << seed);
  const Layout layout(seed);
  Plaza first;
  Plaza second;
  layout.add_to(first);
  layout.add_to(second);
  first.measures_overlap = second.measures_overlap = false;
  Checkpoint checkpoint;
  for (int round = 0; round < 16; ++round) {
    first.world.checkpoint(checkpoint);
    if (round % 2 == 0) REQUIRE_OK(second.world.load(first.world.save()));
    if (round % 2 == 1) second.world.rewind(checkpoint);
    first.run(1.35);
    second.run(1.35);
    REQUIRE(first.world.hash() == second.world.hash());
    second.run(0.55);
  }
}

TEST_CASE("turns are taken alike on any number of threads", "[slow]") {
  const auto hash_with = [](unsigned threads) {
    cli::ThreadPool pool(threads);
    Random random(3);
    const FloorPlan plan = joined_rooms(random, 12, 12, 6);
    Plaza plaza(plan.map(Ground::grid), {.parallel_for = pool.parallel_for()});
    plaza.measures_overlap = false;
    std::vector<GridCell> cells = plan.floor_cells();
    shuffle(cells, random);
    for (std::size_t index = 0; index < 1200; ++index)
      plaza.send(plan.center(cells[index]), plan.center(cells[index + 1200]));
    plaza.run(10);
    return plaza.world.hash();
  };
  CHECK(hash_with(3) == hash_with(1));
}

TEST_CASE("agents of every ground style all arrive on the benchmark maps", "[cases][slow]") {
  for (const std::string& file : case_files("movingai", ".map")) {
    const auto grid = share(read_moving_ai_map(read_file(file)).value());
    for (std::uint32_t seed = 1; seed <= (sweeps_all() ? 5U : 1U); ++seed) {
      INFO(file << " on seed " << seed);
      const std::size_t count = sweeps_all() ? 2000 : 35;
      Plaza plaza(make_nav_map(grid));
      plaza.measures_overlap = false;
      Random random = Random::mixed(seed, 21);
      scatter_trips(plaza, *grid, random, count, sweeps_all() ? math::infinity : 40);
      for (int second = 0; second < 10'000 && plaza.crowd.stats().under_way > 0; ++second) plaza.run(1);
      CHECK(plaza.crowd.stats().arrived == count);
      CHECK(plaza.count("unreachable") == 0);
    }
  }
}

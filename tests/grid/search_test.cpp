#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reference.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// What is wrong with a path, given the true costs from its start.
std::string fault_in(const GridPath& path, const Grid& grid, GridCell from, GridCell to, bool diagonal,
                     const std::vector<double>& costs) {
  if (!grid.is_walkable(from)) return path.status == PathStatus::unreachable ? "" : "left a wall";
  const bool is_reachable = costs[index_of(grid, to)] != no_way;
  if (path.status != (is_reachable ? PathStatus::found : PathStatus::partial)) return "wrong status";
  if (path.cells.front() != from || (is_reachable && path.cells.back() != to)) return "wrong ends";
  if (!is_close(walk_cost(grid, path.cells, diagonal), path.cost)) return "a bad move or a wrong sum";
  if (!is_close(path.cost, costs[index_of(grid, path.cells.back())])) return "not the cheapest";
  if (is_reachable) return "";
  const auto gap = [&](GridCell cell) {
    return (cell.x - to.x) * (cell.x - to.x) + (cell.y - to.y) * (cell.y - to.y);
  };
  for (const GridCell cell : all_cells(grid)) {
    if (costs[index_of(grid, cell)] != no_way && gap(cell) < gap(path.cells.back())) return "not the nearest";
  }
  return "";
}

void check_against_dijkstra(Random& random, const Grid& grid, GridSearch& search, bool diagonal) {
  const GridCell from = any_cell(random, grid);
  const std::vector<double> costs = dijkstra(grid, from, diagonal);
  for (int query = 0; query < 12; ++query) {
    const GridCell to = any_cell(random, grid);
    for (const GridMethod method : all_methods) {
      const GridPath& path =
          search.find(grid, from, to, {.diagonal = diagonal, .partial = true, .method = method});
      const std::string fault = fault_in(path, grid, from, to, diagonal, costs);
      if (!fault.empty())
        FAIL(fault << ": " << to_json(from) << " to " << to_json(to) << ' ' << to_json(path));
    }
  }
}

/// Walls across the grid with a gap at alternate ends, and pillars between them.
Grid winding_grid(int width, int height) {
  std::vector<float> costs;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const bool is_wall = y % 6 == 5 && x != (y % 12 == 5 ? width - 1 : 0);
      costs.push_back(is_wall || (y % 6 == 2 && x % 7 == 3) ? 0 : 1);
    }
  }
  Grid grid = Grid::from_costs(width, height, costs).value();
  grid.build_index();
  return grid;
}

}  // namespace

TEST_CASE("a path and its smoothing go round a corner") {
  Grid grid = Grid::from_ints({{0, 1, 0}, {0, 0, 0}, {0, 0, 0}}).value();
  grid.build_index();
  for (const GridMethod method : all_methods) {
    GridPath path = find_path(grid, {0, 0}, {1, 1}, {.method = method});
    CHECK(path.method == method);
    CHECK(path.length == 2);
    smooth_path(grid, path.cells);
    CHECK(path.cells == Cells{{0, 0}, {0, 1}, {1, 1}});
  }
}

TEST_CASE("a road that costs less than 1 is worth a detour") {
  Grid grid = Grid::create(11, 3).value();
  for (int x = 0; x < 11; ++x) REQUIRE_OK(grid.set_cost({x, 2}, 0.1F));
  GridPath path = astar(grid, {0, 0}, {10, 0}, {.diagonal = false, .corners_only = true});
  CHECK(path.cost == Approx(4.1));
  CHECK(path.length == 14);
  CHECK(path.cells == Cells{{0, 0}, {0, 2}, {10, 2}, {10, 0}});
  smooth_path(grid, path.cells);
  CHECK(path.cells == Cells{{0, 0}, {0, 2}, {10, 2}, {10, 0}});
}

TEST_CASE("a search says why it failed without expanding a cell") {
  const Grid grid = Grid::from_rows({"...#.", "...#.", "...#."}).value();
  const auto reason = [&](GridCell from, GridCell to) {
    const GridPath path = astar(grid, from, to);
    CHECK((path.status == PathStatus::unreachable && path.cells.empty() && path.expansions == 0));
    return path.reason;
  };
  CHECK(reason({-1, 0}, {0, 0}) == PathReason::start_outside);
  CHECK(reason({3, 0}, {0, 0}) == PathReason::start_blocked);
  CHECK(reason({0, 0}, {0, 3}) == PathReason::goal_outside);
  CHECK(reason({0, 0}, {3, 1}) == PathReason::goal_blocked);
  CHECK(reason({0, 0}, {4, 1}) == PathReason::disconnected);
  CHECK(astar(Grid{}, {0, 0}, {0, 0}, {.partial = true}).reason == PathReason::start_outside);
  CHECK(astar(grid, {1, 1}, {1, 1}).cells == Cells{{1, 1}});

  const GridPath partial = astar(grid, {0, 1}, {4, 1}, {.partial = true});
  CHECK((partial.status == PathStatus::partial && partial.reason == PathReason::disconnected));
  CHECK(partial.cells == Cells{{0, 1}, {1, 1}, {2, 1}});
  CHECK(astar(grid, {0, 0}, {INT32_MAX, 2}, {.partial = true}).cells.back() == GridCell{2, 2});
  CHECK(astar(grid, {2, 2}, {INT32_MIN, INT32_MIN}, {.partial = true}).cells.back() == GridCell{0, 0});
}

TEST_CASE("a method that cannot serve falls back and says why") {
  Grid grid = winding_grid(20, 20);
  const auto ran = [&](bool diagonal) {
    const GridPath path =
        find_path(grid, {0, 0}, {19, 19}, {.diagonal = diagonal, .method = GridMethod::indexed});
    CHECK(path.status == PathStatus::found);
    return to_json(path.method) + to_json(path.fallback);
  };
  CHECK(ran(true) == R"("indexed""none")");
  CHECK(ran(false) == R"("astar""four_way")");
  REQUIRE_OK(grid.set_cost({1, 1}, 2));
  CHECK(ran(true) == R"("astar""unequal_costs")");
  REQUIRE_OK(grid.set_cost({1, 1}, 1));
  CHECK(ran(true) == R"("indexed""none")");
  REQUIRE_OK(grid.set_walkable({1, 1}, false));
  CHECK(ran(true) == R"("jps""no_index")");
}

TEST_CASE("every method agrees with Dijkstra on awkward sizes with edits between queries") {
  const Cells sizes{{1, 1},   {1, 70}, {130, 1}, {2, 2},   {3, 65}, {62, 9},
                    {63, 14}, {64, 5}, {7, 126}, {17, 19}, {41, 37}};
  GridSearch search;
  for (std::size_t seed = 0; seed < 20 * sizes.size(); ++seed) {
    CAPTURE(seed);
    Random random = Random::mixed(1, seed);
    Grid grid = random_grid(random, sizes[seed % sizes.size()].x, sizes[seed % sizes.size()].y);
    for (int round = 0; round < 5; ++round) {
      if (round != 2) grid.build_index();
      check_against_dijkstra(random, grid, search, true);
      for (int edit = 0; edit < 6; ++edit)
        grid.set_walkable(any_cell(random, grid), random.below(2) == 0).value();
    }
  }
}

TEST_CASE("costs and four-way moves agree with Dijkstra") {
  const std::vector<std::pair<double, double>> ranges{{1, 1}, {0.1, 5}, {1, 1.001}, {0.0011, 9e5}};
  GridSearch search;
  for (std::size_t seed = 0; seed < 160; ++seed) {
    CAPTURE(seed);
    Random random = Random::mixed(2, seed);
    Grid grid = random_grid(random, 31, 23);
    scatter_costs(random, grid, ranges[seed % 4].first, ranges[seed % 4].second);
    check_against_dijkstra(random, grid, search, seed % 8 < 4);
  }
}

TEST_CASE("very long paths stay optimal") {
  Grid grid = winding_grid(1500, 200);
  const GridCell to{700, 199};
  const double best = dijkstra(grid, {0, 0}, true)[index_of(grid, to)];
  REQUIRE(best > 45000);
  for (const GridMethod method : all_methods)
    CHECK(find_path(grid, {0, 0}, to, {.method = method}).length == Approx(best).epsilon(1e-10));

  Grid strip = Grid::create(Grid::max_side, 3).value();
  REQUIRE_OK(strip.set_walkable({65000, 1}, false));
  strip.build_index();
  for (const GridMethod method : all_methods)
    CHECK(find_path(strip, {65534, 1}, {0, 1}, {.method = method}).length ==
          Approx(65532 + std::sqrt(8)).epsilon(1e-10));
}

TEST_CASE("every published length is matched by every method", "[cases][slow]") {
  for (const std::string& file : case_files("movingai", ".map")) {
    Grid grid = read_moving_ai_map(read_file(file), file).value();
    grid.build_index();
    const Vector<MovingAIProblem> problems = read_moving_ai_problems(read_file(file + ".scen")).value();
    REQUIRE(!problems.empty());
    GridSearch search;
    for (const GridMethod method : all_methods) {
      for (const MovingAIProblem& problem : problems) {
        const GridPath& path = search.find(grid, problem.start, problem.goal, {.method = method});
        CAPTURE(file, problem.line, method);
        REQUIRE(std::abs(path.length - problem.optimal_length) <= 0.01);
        REQUIRE((path.method == method && path.cells.front() == problem.start &&
                 path.cells.back() == problem.goal));
        REQUIRE(is_close(walk_cost(grid, path.cells), path.length));
      }
    }
  }
}

TEST_CASE("a budgeted search ends on the same call after a save or a rewind") {
  const Grid grid = winding_grid(40, 40);
  const GridPathOptions options{.method = GENERATE(GridMethod::astar, GridMethod::jps, GridMethod::indexed)};
  const GridPath whole = find_path(grid, {0, 0}, {39, 39}, options);
  GridSearch search;
  search.start({0, 0}, {39, 39}, options);
  std::vector<std::string> saves;
  std::vector<Checkpoint> checkpoints;
  while (search.is_searching()) {
    saves.push_back(to_json(search));
    checkpoints.emplace_back().capture(search);
    search.resume(grid, 3);
  }
  REQUIRE(saves.size() == (whole.expansions + 2) / 3);
  REQUIRE(saves.size() > 3);
  CHECK(to_json(search.path()) == to_json(whole));
  saves.push_back(to_json(search));

  for (std::size_t call = checkpoints.size(); call-- > 0;) {
    GridSearch loaded;
    REQUIRE_OK(load_json(loaded, saves[call]));
    CHECK(hash_of(loaded) == checkpoints[call].hash());
    checkpoints[call].restore(search);
    GridSearch copy = search;
    for (GridSearch* each : {&loaded, &search, &copy}) {
      each->resume(grid, 3);
      CHECK(to_json(*each) == saves[call + 1]);
    }
    CHECK(to_json(loaded.resume(grid)) == to_json(whole));
  }
}

TEST_CASE("an edit during or after a search never leaves a stale path") {
  Grid grid = winding_grid(40, 40);
  GridSearch search;
  search.start({0, 0}, {0, 6}, {.method = GENERATE(GridMethod::astar, GridMethod::jps, GridMethod::indexed)});
  REQUIRE(search.resume(grid, 1).status == PathStatus::searching);
  REQUIRE_OK(grid.set_walkable({0, 5}, true));
  CHECK(search.resume(grid).length == 6);
  REQUIRE_OK(grid.set_walkable({0, 5}, false));
  CHECK(search.resume(grid).length > 70);
  REQUIRE_OK(grid.set_walkable({39, 5}, false));
  CHECK(search.resume(grid, 0).reason == PathReason::disconnected);
  search.cancel();
  search.resume(grid);
  CHECK(hash_of(search) == hash_of(GridSearch{}));
}

TEST_CASE("a sliced search ends with a cheapest path though the grid changes before every call") {
  for (std::size_t seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    Random random = Random::mixed(4, seed);
    Grid grid = winding_grid(40, 40);
    const GridCell to{39, 39};
    GridSearch search;
    search.start({0, 0}, to, {.partial = true, .method = all_methods[seed % 3]});
    Checkpoint checkpoint;
    for (int call = 0; search.is_searching(); ++call) {
      REQUIRE(call < 16);
      const GridCell cell{1 + static_cast<int>(random.below(38)), 6 * static_cast<int>(random.below(6)) + 3};
      grid.set_walkable(cell, !grid.is_walkable(cell)).value();
      GridSearch loaded = from_json<GridSearch>(to_json(search)).value();
      GridSearch rewound;
      checkpoint.capture(search);
      checkpoint.restore(rewound);
      const std::uint32_t expansions = search.resume(grid, 2).expansions;
      if (call <= 3) CHECK(expansions <= 2);
      for (GridSearch* other : {&loaded, &rewound}) {
        other->resume(grid, 2);
        REQUIRE(hash_of(*other) == hash_of(search));
      }
    }
    CHECK(fault_in(search.path(), grid, {0, 0}, to, true, dijkstra(grid, {0, 0}, true)).empty());
  }
}

TEST_CASE("a damaged search is refused or runs to a true answer") {
  const Grid grid = winding_grid(20, 20);
  GridSearch search;
  search.start({0, 0}, {19, 19});
  search.resume(grid, 5);
  const std::string save = to_json(search);
  const auto load_with = [&](std::string_view old_text, std::string_view new_text) {
    return refusal(
        load_json(search, std::string(save).replace(save.find(old_text), old_text.size(), new_text)));
  };
  CHECK(load_with("searching", "found") == Has{"path.cells: a found or partial path has cells"});
  CHECK(load_with("\"started\":true", "\"started\":false") == Has{"started: must be true"});
  CHECK(load_with("astar", "dijkstra") == Has{"options.method"});
  CHECK(to_json(search) == save);
  CHECK(load_with("\"expansions\":5", "\"expansions\":4294967295") == "accepted");
  CHECK(search.resume(grid, 9).cells == astar(grid, {0, 0}, {19, 19}).cells);
}

TEST_CASE("warm searches and flow fields allocate nothing") {
  const Grid grid = winding_grid(90, 90);
  GridSearch search;
  FlowField field;
  Checkpoint checkpoint;
  const auto work = [&](GridCell to) {
    for (const GridMethod method : all_methods) {
      search.start({0, 0}, to, {.partial = true, .method = method});
      search.resume(grid, 3);
      checkpoint.capture(search);
      search.resume(grid);
      checkpoint.restore(search);
      search.resume(grid);
    }
    field.update(grid, to).value();
  };
  work({89, 88});
  checkpoint.capture(search);  // It too must have grown to hold a whole path.
  CHECK(count_allocations([&] {
          for (const GridCell to : {GridCell{40, 60}, GridCell{10, 5}, GridCell{-4, 30}}) work(to);
        }) == 0);
}

TEST_CASE("a flow field leads from every cell to the nearest goal by the cheapest way") {
  FlowField field;
  for (std::size_t seed = 0; seed < 90; ++seed) {
    CAPTURE(seed);
    Random random = Random::mixed(3, seed);
    Grid grid = random_grid(random, 27, 19);
    if (seed % 2 == 0) scatter_costs(random, grid, 0.2, 8);
    const FlowFieldOptions options{.diagonal = seed % 3 != 0, .max_cost = seed % 5 == 0 ? 9.5 : no_way};
    const Cells goals{any_cell(random, grid), any_cell(random, grid), {-1, 3}};
    REQUIRE_OK(field.update(grid, goals, options));
    const std::vector<double> first = dijkstra(grid, goals[0], options.diagonal, true);
    const std::vector<double> second = dijkstra(grid, goals[1], options.diagonal, true);
    for (const GridCell cell : all_cells(grid)) {
      const double best = std::min(first[index_of(grid, cell)], second[index_of(grid, cell)]);
      REQUIRE(is_close(field.cost(grid, cell), best <= options.max_cost ? best : no_way));
      const GridCell next = field.next(grid, cell).value_or(cell);
      if (next != cell)
        REQUIRE(is_close(move_cost(grid, cell, next, options.diagonal) + field.cost(grid, next), best));
    }
  }
}

TEST_CASE("a flow field steers a disc home and notices edits") {
  Grid grid = winding_grid(20, 20);
  FlowField field;
  REQUIRE_OK(field.update(grid, {19, 19}));
  Vec3 at{0.5F, 0, 0.5F};
  for (int step = 0; step < 500; ++step) at = slide(grid, at, at + field.direction(grid, at) * 0.3F, 0.45F);
  CHECK(grid.cell_at(at) == GridCell{19, 19});
  CHECK(field.direction(grid, at) == Vec3{});
  CHECK(refusal(field.update(grid, {0, 0}, {.max_cost = -1})) == Has{"max_cost"});
  CHECK(field.cost(grid, {19, 19}) == 0);

  REQUIRE_OK(grid.set_walkable({19, 5}, false));
  CHECK(broken_assert([&] { (void)field.next(grid, {0, 0}); }) == Has{"call update first"});
  REQUIRE_OK(field.update(grid, {19, 19}));
  CHECK(!field.next(grid, {0, 0}));
}

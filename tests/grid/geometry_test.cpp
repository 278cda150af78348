#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "reference.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// In cells, up to 2: how far a point is from the nearest wall.
double clearance(const Grid& grid, double x, double y) {
  double gap = 2;
  for (int around = 0; around < 25; ++around) {
    const GridCell cell{static_cast<int>(x) + around % 5 - 2, static_cast<int>(y) + around / 5 - 2};
    const double dx = std::max({cell.x - x, x - cell.x - 1, 0.0});
    const double dy = std::max({cell.y - y, y - cell.y - 1, 0.0});
    if (!grid.is_walkable(cell)) gap = std::min(gap, std::sqrt(dx * dx + dy * dy));
  }
  return gap;
}

double clearance_along(const Grid& grid, Vec3 from, Vec3 to) {
  double gap = 2;
  for (int sample = 0; sample <= 200; ++sample) {
    const Vec3 at = from + (to - from) * (static_cast<float>(sample) / 200);
    gap = std::min(gap, clearance(grid, at.x, at.z));
  }
  return gap;
}

/// The closed segment between two centres against each closed blocked cell, in whole numbers.
bool touches_wall(const Grid& grid, GridCell a, GridCell b) {
  const GridCell span{b.x - a.x, b.y - a.y};
  for (int y = std::min(a.y, b.y); y <= std::max(a.y, b.y); ++y) {
    for (int x = std::min(a.x, b.x); x <= std::max(a.x, b.x); ++x) {
      const int off_line = 2 * std::abs((x - a.x) * span.y - (y - a.y) * span.x);
      if (!grid.is_walkable({x, y}) && off_line <= std::abs(span.x) + std::abs(span.y)) return true;
    }
  }
  return false;
}

Vec3 any_offset(Random& random, double reach) {
  return Vec3{random.between(-reach, reach), 0, random.between(-reach, reach)};
}

}  // namespace

TEST_CASE("sight between cells obeys the corner rule wherever the grid lies") {
  for (std::size_t seed = 0; seed < 40; ++seed) {
    Random random = Random::mixed(4, seed);
    const Grid grid = random_grid(random, 14, 11, {.cell_size = 0.3F, .origin = {-17.1F, 2, 40.7F}});
    for (int pair = 0; pair < 200; ++pair) {
      const GridCell a = any_cell(random, grid);
      const GridCell b = any_cell(random, grid);
      CAPTURE(seed, a, b);
      REQUIRE(line_of_sight(grid, a, b) == !touches_wall(grid, a, b));
      REQUIRE(line_of_sight(grid, grid.center_of(a), grid.center_of(b)) == !touches_wall(grid, a, b));
    }
  }
}

TEST_CASE("sight with a radius keeps that far from every wall") {
  int clear_count = 0;
  for (std::size_t seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    Random random = Random::mixed(5, seed);
    const Grid grid = random_grid(random, 12, 12);
    const Vec3 from = Vec3{6, 0, 6} + any_offset(random, 3);
    const Vec3 to = from + any_offset(random, 2.9);
    const auto gap = static_cast<float>(clearance_along(grid, from, to));
    if (gap < 1.9F) REQUIRE(!line_of_sight(grid, from, to, gap + 0.001F));
    if (gap < 0.03F) continue;
    REQUIRE(line_of_sight(grid, to, from, gap - 0.02F));
    ++clear_count;
  }
  CHECK(clear_count > 300);

  const Grid corridor = Grid::create(9, 1, {.cell_size = 0.7F}).value();
  CHECK(line_of_sight(corridor, {0, 0}, {8, 0}, 0.35F));
  CHECK(!line_of_sight(corridor, {0, 0}, {8, 0}, 0.36F));
  CHECK(!line_of_sight(corridor, Vec3{0.3F, 0, 0.3F}, Vec3{NAN, 0, 0}));
  CHECK(broken_assert([&] { line_of_sight(corridor, {0, 0}, {1, 0}, -1); }) == Has{"radius"});
}

TEST_CASE("a ray stops at the first wall or the edge") {
  const Grid grid = Grid::from_rows({"...#", ".#..", "#..."}, {.cell_size = 2}).value();
  const GridHit hit = raycast(grid, {1, 5, 1}, {3, 0, 0}).value();
  CHECK(hit.distance == Approx(5));
  CHECK(hit.point == Near{{6, 5, 1}});
  CHECK(hit.normal == Vec3{-1, 0, 0});
  CHECK(hit.cell == GridCell{3, 0});
  CHECK(!raycast(grid, {1, 0, 1}, {1, 0, 0}, 4.9F));
  CHECK(raycast(grid, {1, 0, 1}, {4, 3, 0}).value().point == Near{{6, 3.75F, 1}});
  CHECK(raycast(grid, {1, 0, 1}, {0, 0, -1e-30F}).value().cell == GridCell{0, -1});
  CHECK(raycast(grid, {1, 0, 3}, {1, 0, 1}).value().distance == Approx(std::sqrt(2)));
  CHECK(raycast(grid, {3, 0, 3}, {1, 0, 0}).value().distance == 0);
  CHECK(!raycast(grid, {1, 0, 1}, {0, 1, 0}));
  CHECK(!raycast(grid, {1, 0, 1}, {NAN, 0, 1}));
}

TEST_CASE("the nearest walkable cell is the nearest") {
  for (std::size_t seed = 0; seed < 300; ++seed) {
    Random random = Random::mixed(6, seed);
    const Grid grid = random_grid(random, 16, 9);
    const Vec3 target = Vec3{8, 0, 4} + any_offset(random, seed % 2 == 0 ? 8 : 40);
    float best = math::infinity;
    for (const GridCell cell : all_cells(grid)) {
      if (grid.is_walkable(cell)) best = std::min(best, distance(grid.center_of(cell), target));
    }
    REQUIRE(distance(grid.center_of(nearest_walkable(grid, target).value()), target) == Approx(best));
  }
  CHECK(!nearest_walkable(Grid::from_rows({"##"}).value(), {0, 0}));
}

TEST_CASE("smoothing keeps its radius and stays out of dear cells") {
  for (std::size_t seed = 0; seed < 200; ++seed) {
    Random random = Random::mixed(7, seed);
    const Grid grid = random_grid(random, 25, 25);
    const GridCell from = any_cell(random, grid);
    const Cells path = astar(grid, from, any_cell(random, grid)).cells;
    Cells smooth = path;
    smooth_path(grid, smooth, 0.45F);
    REQUIRE(smooth.empty() == path.empty());
    if (path.empty()) continue;
    REQUIRE((smooth.front() == path.front() && smooth.back() == path.back()));
    for (std::size_t at = 1; at < smooth.size(); ++at) {
      REQUIRE(clearance_along(grid, grid.center_of(smooth[at - 1]), grid.center_of(smooth[at])) > 0.449);
      if (at > 1) REQUIRE(!line_of_sight(grid, smooth[at - 2], smooth[at], 0.45F));
    }
  }
  const Vector<Vec3> detour{{0.5F, 0, 0.5F}, {0.5F, 0, 1.5F}, {4.5F, 0, 1.5F}, {4.5F, 0, 0.5F}};
  Vector<Vec3> points = detour;
  smooth_path(Grid::from_rows({".222.", "....."}).value(), points);
  CHECK(points == detour);
  smooth_path(Grid::from_rows({".....", "..2.."}).value(), points);
  CHECK(points.size() == 2);
}

TEST_CASE("a disc slides along walls and round corners and through corridors") {
  const Grid grid = Grid::from_rows({"........", "........", "###.####", "###.####", "........"}).value();
  CHECK(slide(grid, {0.5F, 0, 0.5F}, {6.25F, 3, 1.25F}, 0.4F) == Vec3{6.25F, 3, 1.25F});
  CHECK(slide(grid, {4.5F, 0, 1.5F}, {7, 0, 4}, 0.4F) == Near{{7, 0, 1.6F}});
  CHECK(slide(grid, {4.5F, 0, 1.5F}, {7, 0, 4}) == Near{{7, 0, 2}});
  CHECK(slide(grid, {0.5F, 0, 0.5F}, {1e30F, 0, 0.5F}, 0.25F) == Near{{7.75F, 0, 0.5F}});
  CHECK(slide(grid, {0.5F, 0, 0.5F}, {NAN, 0, 0}, 0.25F) == Vec3{0.5F, 0, 0.5F});
  CHECK(slide(grid, {-30, 0, 0.5F}, {-31, 0, 0.5F}, 0.25F) == Near{{0.25F, 0, 0.5F}});

  const float stride = GENERATE(0.003F, 0.05F, 0.7F, 20.0F);
  const auto walk_down = [&](float x, float radius) {
    Vec3 at{x, 0, 1};
    for (int step = 0; step < 3000; ++step) at = slide(grid, at, at + Vec3{0, 0, stride}, radius);
    return at.z;
  };
  CHECK(walk_down(3.1F, 0.499F) == Approx(4.501));
  CHECK(walk_down(3.95F, 0.2F) == Approx(4.8));
  CHECK(walk_down(3.3F, 0.6F) < 1.7F);
}

TEST_CASE("a disc that starts somewhere too tight can still walk out") {
  const Grid grid = Grid::from_rows({"####...", ".......", "####..."}).value();
  CHECK(slide(grid, {1.5F, 0, 1.5F}, {5.5F, 0, 1.5F}, 0.7F) == Near{{5.5F, 0, 1.5F}, 0.3F});
}

TEST_CASE("a sliding disc never enters or crosses a wall") {
  const std::vector<GridPlacement> placements{
      {}, {0.37F, {-5, 0, 3}}, {1, {4e6F, 0, -4e6F}}, {1000, {-9e8F, 0, 9e8F}}};
  for (std::size_t seed = 0; seed < 160; ++seed) {
    Random random = Random::mixed(8, seed);
    const Grid grid = random_grid(random, 13, 13, placements[seed % 4]);
    const float radius = std::array{0.0F, 0.05F, 0.3F, 0.49F, 1.3F}[seed % 5];
    const GridCell home = nearest_walkable(grid, any_cell(random, grid)).value();
    Vec3 at = grid.center_of(home);
    for (int move = 0; move < 150; ++move) {
      const Vec3 offset =
          any_offset(random, std::array{0.1, 1.0, 8.0, 1e9}[random.below(4)] * grid.cell_size());
      at = slide(grid, at, at + offset, radius * grid.cell_size());
      CAPTURE(seed, move, at);
      REQUIRE(grid.are_connected(home, grid.cell_at(at)));
      if (seed % 4 == 0 && radius < 0.5F) REQUIRE(clearance(grid, at.x, at.z) > radius - 1e-4);
    }
  }
}

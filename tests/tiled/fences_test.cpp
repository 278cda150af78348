#include <algorithm>
#include <array>
#include <cstddef>
#include <set>
#include <string>
#include <vector>
#include <wits/core/random.hpp>
#include <wits/grid/search.hpp>

#include "samples.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string line_object(double x, double y, double right, double down) {
  return detail::concat("<object x=\"", x, "\" y=\"", y, "\"><polyline points=\"0,0 ", right, ',', down,
                        "\"/></object>");
}

/// Walls, mud and freehand fences, and a plain model of the steps that they leave.
struct FencedField {
  static constexpr int side = 8;

  explicit FencedField(Random& random) {
    for (int& cost : costs) cost = std::array{0, 3, 1, 1, 1, 1, 1, 1}[random.below(8)];
    std::string lines;
    for (int fence = 0; fence < 7; ++fence) {
      const auto [x, y] =
          std::array{static_cast<int>(random.below(side + 1)), static_cast<int>(random.below(side + 1))};
      const int length = 1 + static_cast<int>(random.below(5));
      const bool is_upright = random.below(2) == 0;
      for (int step = 0; step < length; ++step)
        fences.insert(is_upright ? std::array{x - 1, y + step, x, y + step}
                                 : std::array{x + step, y - 1, x + step, y});
      const auto shake = [&] { return random.between(-1.5, 1.5); };
      const std::array numbers{x * 16 + shake(), y * 16 + shake(), (is_upright ? 0 : length * 16) + shake(),
                               (is_upright ? length * 16 : 0) + shake()};
      lines += line_object(numbers[0], numbers[1], numbers[2], numbers[3]);
    }
    file = tmx(side, side,
               tileset(tile(1, property("cost", "int", "3"))) +
                   drawn_layer("mud", side, side, [&](int x, int y) { return cost({x, y}) == 3 ? 2 : 0; }) +
                   drawn_layer("solid", side, side, [&](int x, int y) { return cost({x, y}) == 0 ? 1 : 0; }) +
                   object_layer("Collisions", lines));
  }

  static std::size_t place(GridCell cell) { return static_cast<unsigned>(cell.y * side + cell.x); }
  static GridCell cell(int place) { return {place % side, place / side}; }
  [[nodiscard]] int cost(GridCell at) const {
    return at.x < 0 || at.y < 0 || at.x >= side || at.y >= side ? 0 : costs[place(at)];
  }

  [[nodiscard]] bool can_step(GridCell a, GridCell b) const {
    if (a.x != b.x && a.y != b.y)
      return can_step(a, {a.x, b.y}) && can_step({a.x, b.y}, b) && can_step(a, {b.x, a.y}) &&
             can_step({b.x, a.y}, b);
    return cost(a) > 0 && cost(b) > 0 && !fences.contains({a.x, a.y, b.x, b.y}) &&
           !fences.contains({b.x, b.y, a.x, a.y});
  }

  /// Relaxes every step until nothing changes.
  [[nodiscard]] std::vector<double> costs_from(GridCell start) const {
    std::vector<double> best(costs.size(), math::infinity);
    if (cost(start) > 0) best[place(start)] = 0;
    for (std::vector<double> before; before != best;) {
      before = best;
      for (int move = 0; move < side * side * 9; ++move) {
        const GridCell a = cell(move / 9);
        const GridCell b{a.x + move % 3 - 1, a.y + move % 9 / 3 - 1};
        if (best[place(a)] == math::infinity || !can_step(a, b)) continue;
        best[place(b)] = std::min(
            best[place(b)], best[place(a)] + cost(b) * (a.x != b.x && a.y != b.y ? math::sqrt(2.0) : 1));
      }
    }
    return best;
  }

  [[nodiscard]] bool can_follow(const GridPath& path) const {
    return std::ranges::adjacent_find(path.cells, [&](GridCell a, GridCell b) { return !can_step(a, b); }) ==
           path.cells.end();
  }

  std::array<int, std::size_t{side} * side> costs{};
  std::set<std::array<int, 4>> fences;
  std::string file;
};

}  // namespace

TEST_CASE("a fence blocks the step across it and nothing else") {
  Random random = Random::mixed(12, 0);
  for (int round = 0; round < 40; ++round) {
    const FencedField field(random);
    CAPTURE(field.file);
    const Result<TiledMap> map = read_tiled(field.file);
    REQUIRE_OK(map);
    const Level level = make_level(*map).value();
    const GridCell start = FencedField::cell(static_cast<int>(random.below(64)));
    const std::vector<double> best = field.costs_from(start);
    for (int place = round % 5; place < 64; place += 5) {
      const GridCell goal = FencedField::cell(place);
      const double wanted = best[FencedField::place(goal)];
      const GridPath path = find_path(*map, start, goal);
      REQUIRE((path.status == PathStatus::found ? path.cost : math::infinity) == Approx(wanted));
      REQUIRE(field.can_follow(path));
      REQUIRE(field.can_follow(find_path(*map, start, goal, {.diagonal = false, .partial = true})));
      REQUIRE(field.can_follow(find_path(map->grid, start, goal)));
      if (field.cost(start) == 0 || field.cost(goal) == 0 || place > 20) continue;
      // A body of the default size goes wherever steps do. Its goal is clear of a fence's strip.
      const Vec3 clear{0.08F, 0, 0.08F};
      const NavPath walk =
          level.map->find_path(map->grid.center_of(start) + clear, map->grid.center_of(goal) + clear);
      REQUIRE((walk.status == PathStatus::found) == (wanted != math::infinity));
    }
  }
}

TEST_CASE("on the plain grid a fence takes the cell that can be spared") {
  const auto laid = [](int width, int height, const std::string& lines, const std::string& more = "") {
    return picture(read_tiled(tmx(width, height, more + object_layer("Collisions", lines))));
  };
  CHECK(laid(5, 5, line_object(16, 32, 48, 0) + line_object(16, 48, 48, 0)) ==
        "...../.###./...../.###./.....");
  CHECK(laid(5, 5, line_object(32, 16, 0, 48) + line_object(48, 16, 0, 48)) ==
        "...../.#.#./.#.#./.#.#./.....");
  CHECK(laid(3, 1, line_object(0, 0, 48, 0) + line_object(0, 0, 0, 16) + line_object(0, 16, 48, 0)) == "...");
  CHECK(laid(2, 1, line_object(16, 0, 0, 16), csv_layer("solid", "1,0")) == "#.");
  CHECK(laid(2, 1, R"(<object x="14" width="4" height="16"/>)",
             object_layer("a", R"(<object x="24" y="8"><point/></object>)")) == "#.");
}

TEST_CASE("a path among fences can be partial or list only its corners") {
  const TiledMap map =
      read_tiled(tmx(5, 2, object_layer("walls", line_object(64, 0, 0, 32) + line_object(0, 16, 48, 0))))
          .value();
  const GridPath path = find_path(map, {0, 0}, {4, 1}, {.partial = true, .corners_only = true});
  CHECK(path.status == PathStatus::partial);
  CHECK(path.reason == PathReason::disconnected);
  CHECK(path.cells == Vector<GridCell>{{0, 0}, {3, 0}, {3, 1}});
  CHECK(path.length == 4);
  CHECK(find_path(map, {0, 0}, {9, 9}, {.partial = true}).reason == PathReason::goal_outside);
  CHECK(find_path(map, {-1, 0}, {0, 0}).reason == PathReason::start_outside);
}

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reference.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string utf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char letter : ascii) bytes.append({letter, '\0'});
  return bytes;
}

std::string map_error(std::string_view text) { return refusal(read_moving_ai_map(text, "a.map")); }
std::string problems_error(std::string_view text) { return refusal(read_moving_ai_problems(text, "a.scen")); }

}  // namespace

TEST_CASE("text and numbers and edits make the same grid") {
  const Grid text = Grid::from_rows({".#.", "..#"}).value();
  CHECK(Grid::from_rows(std::vector<std::string>{".@1", "GST"})->hash() == text.hash());
  CHECK(Grid::from_ints(std::vector<std::vector<int>>{{0, 7, 0}, {0, 0, -1}})->hash() == text.hash());
  CHECK(Grid::from_costs(3, 2, std::array{1.0F, 0.0F, 1.0F, 1.0F, 1.0F, math::infinity})->hash() ==
        text.hash());
  CHECK(Grid::from_rows({".#.", ".2#"})->hash() != text.hash());
  CHECK(Grid::from_rows({".#.", "..#", "###"})->hash() != text.hash());
  CHECK(Grid::from_rows({".#.", "..#"}, {.cell_size = 2})->hash() != text.hash());

  Grid edited = Grid::create(3, 2).value();
  REQUIRE_OK(edited.set_cost({1, 0}, 5));
  for (const GridCell wall : Cells{{1, 0}, {2, 1}, {2, 1}}) REQUIRE_OK(edited.set_walkable(wall, false));
  CHECK(edited.changes() == 3);
  CHECK(edited.hash() == text.hash());
  CHECK(edited.is_uniform());
  REQUIRE_OK(edited.set_walkable({1, 0}, true));
  CHECK(edited.cost({1, 0}) == 5);
}

TEST_CASE("cells and world positions convert both ways") {
  const Grid grid = Grid::create(4, 4, {.cell_size = 2, .origin = {-4, 1, 10}}).value();
  CHECK(grid.center_of({1, 2}) == Vec3{-1, 1, 15});
  CHECK(grid.cell_at({-2, 99, 15.9F}) == GridCell{1, 2});
  CHECK(grid.cell_at({-4.1F, 0, 18}) == GridCell{-1, 4});
  CHECK(!grid.contains(grid.cell_at({NAN, 0, 12})));
  CHECK(!grid.contains(grid.cell_at({0, 0, 1e30F})));
}

TEST_CASE("a bad grid or edit is refused and changes nothing") {
  CHECK(refusal(Grid::create(0, 4)) == Has{"at least one cell"});
  CHECK(refusal(Grid::create(60000, 60000)) == Has{"too large"});
  CHECK(refusal(Grid::create(INT64_MAX, INT64_MAX)) == Has{"too large"});
  CHECK(refusal(Grid::from_rows({"..", "."})) == "rows[1]: has 1 cells, but the first row has 2");
  CHECK(refusal(Grid::from_rows({"..", ".0"})) == Has{"rows[1][1]: unknown cell \"0\""});
  CHECK(refusal(Grid::from_costs(2, 1, std::array{1.0F})) == Has{"costs: has 1 values"});
  CHECK(refusal(Grid::from_costs(2, 1, std::array{1.0F, NAN})) == Has{"costs[1]: "});
  Grid grid = Grid::create(2, 2).value();
  const std::uint64_t hash = grid.hash();
  CHECK(refusal(grid.set_walkable({2, 0}, false)) == "cell: (2, 0) is outside the 2 by 2 grid");
  for (const float cost : {0.0F, -1.0F, NAN, 2e6F})
    CHECK(refusal(grid.set_cost({0, 0}, cost)) == Has{"cost: "});
  CHECK(refusal(grid.set_placement({.cell_size = 0})) == Has{"cell_size: "});
  CHECK(refusal(grid.set_placement({.origin = {1e8F, 0, 0}})) == Has{"origin: is too far out"});
  CHECK((grid.hash() == hash && grid.changes() == 0));
  REQUIRE_OK(grid.set_cost({0, 0}, Grid::min_cost));
  REQUIRE_OK(grid.set_cost({0, 0}, Grid::max_cost));
}

TEST_CASE("an edited grid answers as one built afresh") {
  Random random(9);
  Grid grid = Grid::create(9, 8).value();
  const Cells cells = all_cells(grid);
  for (int edit = 0; edit < 2000; ++edit) {
    grid.set_walkable(any_cell(random, grid), random.below(5) < 3).value();
    if (edit > 1000)
      grid.set_cost(any_cell(random, grid), static_cast<float>(1 + random.below(200)) / 8).value();
    const GridCell from = any_cell(random, grid);
    const std::vector<double> ways = dijkstra(grid, from, true);
    std::vector<float> costs;
    for (const GridCell cell : cells) {
      if (grid.are_connected(from, cell) != (ways[index_of(grid, cell)] != no_way))
        FAIL("after edit " << edit);
      costs.push_back(grid.cost(cell));
    }
    const Grid fresh = Grid::from_costs(9, 8, costs).value();
    const GridCell to = any_cell(random, grid);
    const GridPathOptions options{.partial = true, .method = GridMethod::jps};
    REQUIRE(fresh.hash() == grid.hash());
    REQUIRE(hash_of(find_path(fresh, from, to, options)) == hash_of(find_path(grid, from, to, options)));
  }
}

TEST_CASE("a map reads the same however it was saved") {
  const std::string plain = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";
  const std::uint64_t hash = Grid::from_rows({"...#", "###."})->hash();
  for (const std::string& text : std::vector<std::string>{
           plain, utf16(plain),
           "\xEF\xBB\xBFtype octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.GS@\r\nOTW.\r\n\r\n \r\n",
           "type octile\rheight 2\rwidth 4\rmap\r.GS@\rOTW.",
           "\nWIDTH\t4 \n Height  2\nType Octile\nMAP \n.GS@ \t\nOTW.  \n"}) {
    CAPTURE(text);
    CHECK(read_moving_ai_map(text).value().hash() == hash);
    CHECK(looks_like_moving_ai_map(text));
    CHECK(!looks_like_moving_ai_problems(text));
  }
  for (const char* other : {"", "{\"type\": 1}", "<map>", "version 1", "v 0 0 0", "type: map"})
    CHECK(!looks_like_moving_ai_map(other));
}

TEST_CASE("a broken map is refused with its line and column") {
  const std::string header = "type octile\nheight 2\nwidth 3\nmap\n";
  CHECK(map_error("") == Has{"a.map:1:1: the file ends before"});
  CHECK(map_error("type hex\n") == Has{"a.map:1:6: the map type must be"});
  CHECK(map_error("type octile\nheigth 2\n") == Has{"a.map:2:1: expected"});
  CHECK(map_error("height -2\n") == Has{"a.map:1:8: the height must be a whole number"});
  CHECK(map_error("height 99999999999999999999\n") == Has{"a.map:1:8: "});
  CHECK(map_error("height\n") == Has{"a.map:1:7: "});
  CHECK(map_error("height 2\nheight 2\n") == Has{"a.map:2:1: the height is given twice"});
  CHECK(map_error("height 2\nmap\n") == Has{"a.map:2:1: the header gives no width"});
  CHECK(map_error("height 60000\nwidth 60000\nmap\n") ==
        Has{"a.map:2:7: a grid of 60000 by 60000 is too large"});
  CHECK(map_error(header + "...\n..\n") == "a.map:6:3: this row has 2 cells, but the width is 3");
  CHECK(map_error(header + "....\n...\n") == Has{"a.map:5:4: this row has 4 cells"});
  CHECK(map_error(header + "...\r\n.é.\n") == Has{"a.map:6:2: unknown cell \"é\""});
  CHECK(map_error(header + "...\n") == "a.map:6:1: the file ends after 1 of the map's 2 rows");
  CHECK(map_error(header + "...\n...\n...\n") == Has{"a.map:7:1: there are more rows"});
}

TEST_CASE("problems read with tabs or spaces and broken ones are refused") {
  const std::string tabs = "version 1\n3\tmy maps/a.map\t9\t8\t1\t2\t3\t4\t2.82842712\n";
  for (const std::string& text : std::vector<std::string>{
           tabs, utf16(tabs), "Version 1.0\r3  my maps/a.map 9 8 1.0 2 3 4  2.82842712 \r\r"}) {
    CHECK(looks_like_moving_ai_problems(text));
    const Vector<MovingAIProblem> problems = read_moving_ai_problems(text).value();
    REQUIRE(problems.size() == 1);
    const MovingAIProblem& only = problems[0];
    CHECK((only.bucket == 3 && only.map == "my maps/a.map" && only.map_width == 9 && only.map_height == 8));
    CHECK((only.start == GridCell{1, 2} && only.goal == GridCell{3, 4} && only.line == 2));
    CHECK(only.optimal_length == 2.82842712);
  }
  CHECK(read_moving_ai_problems("version 1")->empty());
  CHECK(problems_error("") == Has{"a.scen:1:1: expected \"version 1\""});
  CHECK(problems_error("version 2\n") == Has{"a.scen:1:9: the version must be 1"});
  CHECK(problems_error("version 1\n0 a.map 9 8 1 2 3 4\n") == Has{"a.scen:2:1: a problem needs 9 fields"});
  CHECK(problems_error("version 1\n0 a.map 9 8 x 2 3 4 5\n") == Has{"a.scen:2:13: start x must be"});
  CHECK(problems_error("version 1\n0 a.map 9 8 1 2 3 4 2,5\n") == Has{"a.scen:2:21: the optimal length"});
  CHECK(problems_error("version 1\n0\ta.map\t9\t8\t1\t2\t3\t4\t5\t6\n") ==
        Has{"a.scen:2:1: a problem needs 9 fields"});
}

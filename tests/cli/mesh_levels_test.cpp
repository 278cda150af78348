#include <string>
#include <vector>

#include "tool.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string scenario_on(const std::string& map, const std::string& rest = {}) {
  return R"({"schema": "wits-scenario", "version": 1, "map": )" + map + rest + "}";
}

}  // namespace

TEST_CASE_METHOD(Tool, "path climbs narrow and spiral stairs by default on either kind of map") {
  const std::string levels = source_folder() + "/tests/recast/levels/";
  const std::string kind = GENERATE("multi_level", "navmesh");
  const Outcome narrow =
      run({"path", levels + "narrow-stairs.obj", "--from=2,0,2", "--to=17,2.88,8", "--kind", kind});
  if (narrow.errors == Has{"built without"}) return skip(narrow.errors);
  CHECK(narrow.status == 0);
  CHECK(
      run({"path", levels + "spiral-stairs.obj", "--from=6,0,-6", "--to=6,8.64,2", "--kind", kind}).status ==
      0);
}

TEST_CASE_METHOD(Tool, "every kind of bake goes round a table by default") {
  write("table.obj",
        "v 0 0 0\nv 0 0 10\nv 12 0 10\nv 12 0 0\nf 1 2 3 4\n"
        "v 5 0.75 2\nv 5 0.75 8\nv 7 0.75 8\nv 7 0.75 2\nf 5 6 7 8\n");
  const std::string kind = GENERATE("multi_level", "grid", "waypoint", "navmesh");
  std::vector<std::string> command{"path",   "table.obj", "--from=1,0,5", "--to=11,0,5",
                                   "--kind", kind,        "--json"};
  const Outcome unstated = run(command);
  if (unstated.errors == Has{"built without"}) return skip(unstated.errors);
  CHECK(unstated.json()["status"] == Value("found"));
  CHECK(unstated.json()["length"].as_number() > 12);
  command.emplace_back("--max-step=0.9");
  CHECK(run(command).json()["length"].as_number() < 11.6);
}

TEST_CASE_METHOD(Tool, "the advice in a refused bake can be followed") {
  write("floor.obj", "v 0 0 0\nv 0 0 2\nv 1500 0 2\nv 1500 0 0\nf 1 2 3 4\n");
  const auto checked = [&](const std::string& map) {
    write("s.json", scenario_on(R"({"file": "floor.obj", )" + map + "}"));
    return run({"check", "s.json"}).errors;
  };
  const std::string plain = checked(R"("options": {"kind": "navmesh"})");
  if (plain == Has{"built without"}) return skip(plain);
  CHECK(plain.empty());
  CHECK(checked(R"("cell_size": 0.36, "options": {"kind": "navmesh", "tile_cells": 0})") ==
        Has{"set `map.options.tile_cells` to 64"});
  CHECK(checked(R"("cell_size": 0.36, "options": {"kind": "navmesh", "tile_cells": 64})").empty());
  CHECK(checked(R"("options": {"tile_cells": 64})") == Has{"set `kind` to navmesh"});
  CHECK(checked(R"("cell_size": 0.001, "options": {"kind": "navmesh", "radius": 0})") ==
        Has{"raise `map.cell_size`"});
  CHECK(checked(R"("cell_size": 2, "options": {"kind": "navmesh"})").empty());
  CHECK(checked(R"("options": {"max_step": 2})") ==
        Has{"map.options.max_step: must be less than map.options.height"});

  write("tower.obj", "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nv 9 900 0\nf 1 2 3 4\nf 1 4 5\n");
  std::vector<std::string> command{"path", "tower.obj", "--from=2,0,2", "--to=7,0,7", "--kind=navmesh"};
  CHECK(run(command).errors == Has{"raise `--cell-height`"});
  command.emplace_back("--cell-height=0.2");
  CHECK(run(command).status == 0);
}

TEST_CASE_METHOD(Tool, "path and run take a ready-made navmesh as it is") {
  write("lanes.obj",
        "v 0 0 0\nv 0 0 0.3\nv 20 0 0.3\nv 20 0 0\nf 1 2 3 4\n"
        "v 15 0 0.3\nv 15 2 9\nv 15.3 2 9\nv 15.3 0 0.3\nf 5 6 7 8\n");
  const Outcome found =
      run({"path", "lanes.obj", "--from=1,0,0.1", "--to=15.1,2,9", "--kind=ready_made", "--json"});
  if (found.errors == Has{"built without"}) return skip(found.errors);
  CHECK(found.json()["status"] == Value("found"));
  CHECK(found.json()["length"].as_number() == Approx(22.93).margin(0.01));
  write("s.json",
        scenario_on(R"({"file": "lanes.obj", "options": {"kind": "ready_made"}})", R"(, "ticks": 900,
      "agents": [{"id": "ann", "kind": "nav", "position": [1, 0, 0.1], "target": [15.1, 2, 9]}])"));
  CHECK(run({"run", "s.json", "--json"}).json()["events"]["arrived"] == Value(1));
}

TEST_CASE_METHOD(Tool, "recordings of scenarios on meshes play under the defaults that they were made with") {
  const std::string kind = GENERATE("multi_level", "navmesh");
  const std::string levels = source_folder() + "/tests/recast/levels/";
  const Outcome first = run({"check", levels + "1.0-" + kind + ".wits", "--json"});
  if (first.errors == Has{"built without"}) return skip(first.errors);
  CHECK(first.json()["last_tick"] == Value(120));
  CHECK(first.json()["unplayed"].is_null());
  CHECK(drift_in(levels + "1.0-" + kind + ".wits", "ann") < 0.1F);

  write("level.obj", read_file(levels + "goal-near-wall.obj"));
  write("s.json",
        scenario_on(R"({"file": "level.obj", "options": {"kind": ")" + kind + R"("}})", R"(, "ticks": 20,
      "agents": [{"id": "ann", "kind": "nav", "position": [3, 0, 3], "target": [17, 0, 3]}])"));
  REQUIRE(run({"run", "s.json", "--record", "now.wits"}).status == 0);
  CHECK(run({"check", "now.wits", "--json"}).json()["unplayed"].is_null());
}

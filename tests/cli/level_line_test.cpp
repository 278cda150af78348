#include <string>
#include <support/gltf_writer.hpp>

#include "tool.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// A strip of 3 m, with a wall across it at x = 5 unless it is breached.
std::string strip_obj(bool is_breached) {
  const std::string floor =
      "v 0 0 0\nv 0 0 3\nv 5 0 3\nv 5 0 0\nv 7 0 3\nv 7 0 0\nv 12 0 3\nv 12 0 0\nf 1 2 3 4\nf 6 5 7 8\n";
  return floor + (is_breached ? "f 4 3 5 6\n" : "v 5 3 0\nv 5 3 3\nf 4 3 10 9\n");
}

/// The same in cells. `between` parts the cells of a row, and `after` the rows.
std::string strip_cells(bool is_breached, const std::string& floor, const std::string& wall,
                        const std::string& between, const std::string& after) {
  std::string text;
  for (int cell = 0; cell < 36; ++cell) {
    const bool is_wall = cell % 12 == 5 && (!is_breached || cell < 12);
    text += (cell == 0 ? "" : cell % 12 == 0 ? after : between) + (is_wall ? wall : floor);
  }
  return text;
}

std::string strip_file(const std::string& extension, bool is_breached) {
  if (extension == "obj") return strip_obj(is_breached);
  if (extension == "map")
    return "type octile\nheight 3\nwidth 12\nmap\n" + strip_cells(is_breached, ".", "@", "", "\n") + '\n';
  const std::string cells = strip_cells(is_breached, "0", "1", ",", ",");
  if (extension == "tmx") {
    return R"(<map orientation="orthogonal" width="12" height="3" tilewidth="16" tileheight="16">
      <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
      <layer name="Walls" width="12" height="3"><data encoding="csv">)" +
           cells + "</data></layer></map>";
  }
  return R"({"jsonVersion": "1.5.3", "defs": {"layers": [{"uid": 1, "identifier": "Walls", "__type": "IntGrid",
    "type": "IntGrid", "gridSize": 16, "intGridValues": [{"value": 1, "identifier": "wall"}]}]},
    "levels": [{"identifier": "Strip", "pxWid": 192, "pxHei": 48, "worldX": 0, "worldY": 0, "layerInstances": [
    {"__identifier": "Walls", "__type": "IntGrid", "__cWid": 12, "__cHei": 3, "__gridSize": 16, "layerDefUid": 1,
     "intGridCsv": [)" +
         cells + "]}]}]}";
}

std::string breach_scenario(const std::string& map, const std::string& file) {
  return R"({"schema": "wits-scenario", "version": 1, "dt": 0.1, "ticks": 90, "map": )" + map + R"(,
    "agents": [{"id": "ann", "kind": "nav", "position": [1.5, 0, 1.5], "target": [10.5, 0, 1.5]}],
    "script": [{"tick": 30, "do": "level", "file": ")" +
         file + R"("},
               {"tick": 35, "do": "send", "agent": "ann", "target": [10.5, 0, 1.5]}],
    "expect": [{"event": "unreachable", "by_tick": 29}, {"event": "arrived"}]})";
}

void check_breach(const Tool& tool, const std::string& map, const std::string& file) {
  CAPTURE(map, file);
  tool.write("s.json", breach_scenario(map, file));
  const Outcome whole = tool.run({"run", "s.json", "--record", "s.wits", "--json"});
  if (whole.errors == Has{"built without"}) return skip(whole.errors);
  INFO(whole.errors << whole.out);
  REQUIRE(whole.status == 0);
  for (const int tick : {20, 30}) {
    (void)tool.run({"run", "s.json", "--ticks", std::to_string(tick), "--save", "s.save"});
    CHECK(tool.run({"run", "s.json", "--load", "s.save", "--ticks", std::to_string(90 - tick), "--json"})
              .json()["hash"] == whole.json()["hash"]);
  }
  tool.write(file, "gone");
  const Value played = tool.run({"check", "s.wits", "--json"}).json();
  CHECK((played["unplayed"].is_null() && played["hash"] == whole.json()["hash"]));
}

}  // namespace

TEST_CASE_METHOD(Tool, "a level line changes each kind of map, through saves and recordings") {
  for (const std::string extension : {"map", "tmx", "ldtk"}) {
    write("whole." + extension, strip_file(extension, false));
    write("breached." + extension, strip_file(extension, true));
    check_breach(*this, R"({"file": "whole.)" + extension + "\"}", "breached." + extension);
  }
  write("breached.map", strip_file("map", true));
  check_breach(*this, R"({"rows": [".....#......", ".....#......", ".....#......"]})", "breached.map");
  write("whole.obj", strip_obj(false));
  for (const std::string kind :
       {"grid", "waypoint", "multi_level", "navmesh", "plain_recast", "ready_made"}) {
    write("breached.obj", strip_obj(true));
    check_breach(*this, R"({"file": "whole.obj", "options": {"kind": ")" + kind + "\"}}", "breached.obj");
  }
  write("breached.glb", gltf_floor().binary(floor_nodes(R"({"mesh": 0, "scale": [6, 6, 6]})")));
  check_breach(*this, R"({"file": "whole.obj"})", "breached.glb");
}

TEST_CASE_METHOD(Tool, "a level line that cannot work is refused with its place") {
  const auto refusal_of = [&](const std::string& map, const std::string& file) {
    write("s.json", breach_scenario(map, file));
    const Outcome checked = run({"check", "s.json"});
    CHECK(checked.status != 0);
    CHECK(checked.errors == Has{"s.json:3:"});
    return checked.errors;
  };
  const std::string grid = R"({"file": "whole.map"})";
  write("whole.map", strip_file("map", false));
  write("short.map", "type octile\nheight 3\nwidth 12\nmap\n..\n");
  CHECK(refusal_of(grid, "absent.map") == Has{"script[0].file: absent.map: "});
  CHECK(refusal_of(grid, "short.map") == Has{"short.map:5"});
  CHECK(refusal_of("null", "whole.map") == Has{"no \"map\" to change"});
  write("whole.obj", strip_obj(false));
  if (const Outcome read = run({"check", "whole.obj"}); read.status != 0) return skip(read.errors);
  CHECK(refusal_of(grid, "whole.obj") == Has{"is triangles, but the map was made from a grid"});
}

TEST_CASE_METHOD(Tool, "with another map, a level line changes that one") {
  write("other.map", strip_file("map", false));
  write("breached.map", strip_file("map", true));
  write("s.json", breach_scenario(R"({"rows": ["..."]})", "breached.map"));
  CHECK(run({"run", "s.json", "--map", "other.map"}).status == 0);
}

#include <string>
#include <support/gltf_writer.hpp>

#include "tool.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string kept_file(const std::string& path) { return read_file(source_folder() + "/tests/" + path); }

bool lacks_adapter(const Outcome& outcome) {
  const bool lacks = outcome.errors == Has{"built without"};
  if (lacks) skip(outcome.errors);
  return lacks;
}

std::string walk_on(const std::string& map, const std::string& target) {
  return R"({"schema": "wits-scenario", "version": 1, "ticks": 250, "map": )" + map +
         R"(, "agents": [{"id": "ann", "kind": "nav", "position": [0.5, 0, 0.5], "target": )" + target +
         R"(}], "expect": [{"event": "arrived"}]})";
}

}  // namespace

TEST_CASE_METHOD(Tool, "check and path and run and a recording take glTF by its content") {
  const GltfWriter writer = gltf_floor();
  const std::string body = floor_nodes(R"({"mesh": 0, "scale": [3, 3, 3]})");
  write("a.glb", writer.binary(body));
  if (lacks_adapter(run({"check", "a.glb"}))) return;
  write("b.dat", writer.binary(body));
  write("c.json", writer.json(body, "c.bin"));
  write("c.bin", writer.buffer);
  for (const std::string file : {"b.dat", "c.json"}) {
    CAPTURE(file);
    CHECK(run({"check", file, "--json"}).json().to_json() == R"({"kind":"gltf","vertices":4,"triangles":2})");
    CHECK(run({"path", file, "--from", "1,0,1", "--to", "9,0,1", "--scale", "2", "--json"})
              .json()["length"]
              .as_number() == Approx(8));
    write("s.json", walk_on(R"({"file": ")" + file + "\"}", "[5, 0, 5]"));
    CHECK(run({"run", "s.json", "--record", "s.wits"}).status == 0);
    CHECK(run({"check", "s.wits", "--json"}).json()["unplayed"].is_null());
  }
  write("upturned.glb", writer.binary(floor_nodes(R"({"mesh": 0, "scale": [1, -1, 1]})")));
  CHECK(run({"check", "upturned.glb"}).out == Has{"note: the level has no floor"});
  write("d.gltf", "{\"nodes\": [");
  CHECK(run({"check", "d.gltf"}).errors == Has{"d.gltf:1:12: "});
}

TEST_CASE_METHOD(Tool, "check and path and run take LDtk by its content") {
  const std::string both = kept_file("fuzz/inputs/ldtk/world.ldtk");
  write("a.ldtk", both.substr(0, both.find('\f')));
  write("Cellar.ldtkl", both.substr(both.find('\f') + 1));
  if (lacks_adapter(run({"check", "a.ldtk"}))) return;
  write("b.json", read("a.ldtk"));
  CHECK(run({"check", "b.json", "--json"}).json()["kind"] == Value("ldtk"));
  CHECK(run({"path", "b.json", "--from", "0,0", "--to", "5,0", "--json"}).json()["status"] == Value("found"));
  CHECK(run({"path", "b.json", "--level", "Cellar", "--from", "0,0", "--to", "5,0"}).out ==
        Has{"goal outside"});
  write("s.json", walk_on(R"({"file": "b.json"})", "\"Chest\""));
  CHECK(run({"run", "s.json"}).status == 0);
}

TEST_CASE_METHOD(Tool, "a map whose walls were not found passes the check with a note but is no level") {
  write("a.tmx", kept_file("tiled/maps/unknown-walls.tmx"));
  const Outcome checked = run({"check", "a.tmx"});
  if (lacks_adapter(checked)) return;
  CHECK(checked.status == 0);
  CHECK(checked.out == Has{"note: the map has no walls"});
  const Outcome refused = run({"path", "a.tmx", "--from", "0,0", "--to", "3,0"});
  CHECK(refused.status == 2);
  CHECK(refused.errors == Has{"\"Wände\", \"spawns\""});
  CHECK(refused.errors == Has{"--wall-layer"});
  CHECK(run({"path", "a.tmx", "--from", "0,0", "--to", "3,0", "--wall-layer", "Wände"}).out ==
        Has{"length 6.414"});
  CHECK(run({"path", "a.tmx", "--from", "0,0", "--to", "3,0", "--no-wall-layers"}).out ==
        Has{"length 3.000"});
  CHECK(run({"path", "a.tmx", "--from", "0,0", "--to", "3,0", "--floor-layer", "Wände"}).out ==
        Has{"start blocked"});
  write("s.json", walk_on(R"({"file": "a.tmx"})", "[3.5, 0, 0.5]"));
  CHECK(run({"run", "s.json"}).errors == Has{"set wall_layers"});
  write("s.json", walk_on(R"({"file": "a.tmx", "options": {"wall_layers": []}})", "[3.5, 0, 0.5]"));
  CHECK(run({"run", "s.json"}).status == 0);
}

TEST_CASE_METHOD(Tool, "paths and walkers use the cells on both sides of a fence") {
  write("a.tmx", kept_file("tiled/maps/fenced-lane.tmx"));
  if (lacks_adapter(run({"check", "a.tmx"}))) return;
  CHECK(run({"path", "a.tmx", "--from", "0,2", "--to", "9,2", "--method", "jps"}).out == Has{"length 9.000"});
  CHECK(run({"path", "a.tmx", "--from", "3,1", "--to", "6,1"}).out == Has{"length 3.000"});
  CHECK(run({"path", "a.tmx", "--from", "3,1", "--to", "3,2"}).out == Has{"disconnected"});
  write("s.json", walk_on(R"({"file": "a.tmx"})", "[9.5, 0, 4.5]"));
  CHECK(run({"run", "s.json"}).status == 0);
}

TEST_CASE_METHOD(Tool, "recordings of 1.0 play on the Tiled maps that it read otherwise") {
  for (const std::string name : {"unknown-walls", "fenced-lane"}) {
    write("a.wits", kept_file("tiled/maps/" + name + "-1.0.wits"));
    const Outcome played = run({"check", "a.wits", "--json"});
    if (lacks_adapter(played)) return;
    CHECK(played.json()["made_by"] == Value("1.0.0"));
    CHECK(played.json()["unplayed"].is_null());
    CHECK(drift_in("a.wits", "ann") < 0.1F);
  }
}

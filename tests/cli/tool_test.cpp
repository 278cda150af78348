#include "tool.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

using namespace wits;
using namespace wits::test;

namespace {

constexpr std::string_view small_map =
    "type octile\r\nheight 3\r\nwidth 5\r\nmap\r\n.@.@.\r\n...@.\r\n...@.\r\n";

std::string guards_file() { return source_folder() + "/examples/scenarios/guards.json"; }

std::string scenario_with(const std::string& members) {
  return R"({"schema": "wits-scenario", "version": 1, "ticks": 3, )" + members + '}';
}

}  // namespace

TEST_CASE_METHOD(Tool,
                 "a run saved in mid-chase ends on the same hash in a new process on any threads and lanes") {
  REQUIRE(run({"run", guards_file(), "--ticks", "600", "--trace", "trace.jsonl"}).status == 0);
  const std::string trace = read("trace.jsonl");
  const std::size_t chase = trace.find(R"("state":"chase")");
  REQUIRE(chase != std::string::npos);
  const std::size_t line = trace.rfind('\n', chase) + 1;
  const Value first_chase = *parse_json(trace.substr(line, trace.find('\n', chase) - line));
  CHECK(first_chase["agents"][0]["id"] == Value("intruder"));
  CHECK(first_chase["events"][0]["agent"].is_string());
  const std::uint64_t tick = *first_chase["tick"].to_uint64();

  REQUIRE(run({"run", guards_file(), "--ticks", std::to_string(tick), "--save", "chase.save"}).status == 0);
  const Value whole = run({"run", guards_file(), "--ticks", std::to_string(tick + 1800), "--json"}).json();
  CHECK(whole["tick"] == Value(tick + 1800));
  CHECK(whole["events"]["attack"].as_number() > 0);
  for (const auto& [threads, lanes] : {std::pair{"1", "1"}, {"2", "4"}, {"2", "16"}}) {
    const Outcome resumed = run({"run", guards_file(), "--load", "chase.save", "--ticks", "1800", "--threads",
                                 threads, "--lanes", lanes, "--json"});
    CHECK(resumed.errors.empty());
    CHECK(resumed.json()["hash"] == whole["hash"]);
  }
  CHECK(run({"check", "chase.save", "--json"}).json()["tick"] == Value(tick));
}

TEST_CASE_METHOD(Tool, "a refused run leaves earlier files whole and no others") {
  write("s.json", scenario_with(R"("agents": [{"id": "a"}])"));
  REQUIRE(run({"run", "s.json", "--save", "a.save"}).status == 0);
  const std::string save = read("a.save");
  write("cut.save", save.substr(0, save.size() / 2));
  const std::ptrdiff_t files = file_count();

  const Outcome damaged = run({"run", "s.json", "--load", "cut.save", "--save", "a.save", "--json"});
  CHECK(damaged.status == 2);
  CHECK(damaged.out.empty());
  CHECK(damaged.errors.starts_with("cut.save:1:"));
  CHECK(run({"check", "cut.save"}).status == 2);
  CHECK(run({"run", "s.json", "--ticks", "9", "--save", "a.save", "--html", "absent/a.html"}).errors ==
        Has{"absent/a.html:1:1: cannot write"});
  CHECK(run({"run", "s.json", "--save", "s.json"}).errors == Has{"is an input of this run"});
  write("s.json", scenario_with(R"("agents": [{"id": "b"}, {"id": "a"}])"));
  CHECK(run({"run", "s.json", "--load", "a.save"}).errors == Has{"its agents have changed"});
  CHECK(read("a.save") == save);
  CHECK(file_count() == files);
}

TEST_CASE_METHOD(Tool, "a run that is killed or out of room while it saves leaves the earlier save whole") {
  REQUIRE(run({"run", guards_file(), "--ticks", "1", "--save", "a.save"}).status == 0);
  const std::string save = read("a.save");
  const std::ptrdiff_t files = file_count();
  const std::vector<std::string> again{"run",     guards_file(), "--load", "a.save",
                                       "--ticks", "1",           "--save", "a.save"};
  // Past this limit on a file's size, a write kills the process; or fails, if the signal is ignored.
  const std::string small_files = "ulimit -c 0; ulimit -f 4;";
  const Outcome full = run(again, small_files + "trap '' XFSZ;");
  CHECK(full.status == 2);
  CHECK(full.errors == Has{"a.save:1:1: cannot write the file"});
  CHECK(file_count() == files);
  const int killed = run(again, small_files).status;
  CHECK((killed < 0 || killed > 128));
  CHECK(file_count() == files);
  CHECK(read("a.save") == save);
  CHECK(run(again).status == 0);
  CHECK(read("a.save") != save);
}

TEST_CASE_METHOD(Tool, "a failed expectation exits with 1 and bad usage with 2") {
  write("s.json", scenario_with(R"("agents": [{"id": "g", "kind": "guard"}],)"
                                "\n\"expect\": [{\"event\": \"attack\"}]"));
  const Outcome failed = run({"run", "s.json", "--json"});
  CHECK(failed.status == 1);
  CHECK(failed.json()["expect"][0]["status"] == Value("failed"));
  CHECK(failed.errors.starts_with("s.json:2:12: expect[0]: expected that"));
  CHECK(run({"run", "s.json", "--ticks", "2"}).status == 0);
  CHECK(run({"run", "s.json", "--ticks", "-1"}).status == 2);
  CHECK(run({"run", "s.json", "--threads", "0"}).status == 2);
  CHECK(run({"run", "s.json", "--map", "none.map"}).errors.starts_with("none.map:1:1: cannot read"));
  CHECK(run({"walk"}).status == 2);
}

TEST_CASE_METHOD(Tool, "names from a file stay text in the replay and on the terminal") {
  write("s.json",
        scenario_with(R"("title": "<!--", "agents": [{"id": "</script><b>"}], "names": ["\u001b[2J"],)"
                      R"("expect": [{"state": "\u001b[2J", "at_most": 0}])"));
  const Outcome outcome = run({"run", "s.json", "--html", "s.html"});
  REQUIRE(outcome.status == 0);
  CHECK(outcome.out.find('\x1b') == std::string::npos);
  const std::string page = read("s.html");
  const std::size_t from = page.find('{', page.find("application/json"));
  const Value data = *parse_json(page.substr(from, page.find('<', from) - from));
  CHECK(data["clips"][0]["agents"][0][0] == Value("</script><b>"));
  CHECK(data["clips"][0]["bodies"]["ticks"].elements().size() == 4);
}

TEST_CASE_METHOD(Tool, "path answers for one pair or a file of them") {
  write("level.txt", small_map);
  const std::string method = GENERATE("astar", "jps", "indexed");
  const Outcome found =
      run({"path", "level.txt", "--from", "0,0", "--to", "2,0", "--method", method, "--json"});
  CHECK(found.status == 0);
  CHECK(found.json()["length"] == Value(4));
  CHECK(found.json()["points"].to_json() == "[[0,0],[0,1],[1,1],[2,1],[2,0]]");
  const Outcome cut_off =
      run({"path", "level.txt", "--from", "0,0", "--to", "4,0", "--method", method, "--json"});
  CHECK(cut_off.status == 1);
  CHECK(cut_off.json()["status"] == Value("unreachable"));
  write("a.scen", "version 1\n0\tm\t5\t3\t0\t0\t2\t0\t4\n0\tm\t5\t3\t0\t0\t0\t2\t2\n");
  CHECK(run({"path", "level.txt", "--scen", "a.scen", "--method", method, "--json"})
            .json()["results"][1]["length"] == Value(2));
  CHECK(run({"path", "level.txt", "--from", "0;0", "--to", "2,0"}).errors == Has{"--from: must be a cell"});
}

TEST_CASE_METHOD(Tool, "check tells a file by its content") {
  write("level.txt", small_map);
  CHECK(run({"check", "level.txt", "--json"}).out ==
        "{\"kind\":\"map\",\"width\":5,\"height\":3,\"walkable\":11}\n");
  CHECK(run({"check", guards_file(), "--json"}).json()["kind"] == Value("scenario"));
  write("short.map", small_map.substr(0, small_map.size() - 4));
  CHECK(run({"check", "short.map"}).errors.starts_with("short.map:7:"));
  write("notes.txt", "hello");
  CHECK(run({"check", "notes.txt"}).status == 2);
}

TEST_CASE_METHOD(Tool, "check takes each of yuka-kit's snapshots and refuses a damaged one by its path") {
  const auto snapshot = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"fsm", R"("state": "chase")", R"("state": "")", "state: must not be empty"},
      {"routine", R"("completedActivities": ["1:forge"])", R"("completedActivities": [7])",
       "completedActivities[0]: must be a string"},
      {"goap-plan", R"("goalId": "g", "plan": ["a"], "step": 0, "replans": 0, "status": "active")",
       R"("goalId": "g", "plan": ["a"], "step": 2, "replans": 0, "status": "active")", "step: "},
      {"perception-memory",
       R"("halfLife": 8, "forgetBelow": 0.05, "capacity": 4, "hearingConfidence": 0.5, "records": [])",
       R"("halfLife": 0, "forgetBelow": 0.05, "capacity": 4, "hearingConfidence": 0.5, "records": [])",
       "halfLife: must be above 0"},
      {"encounters",
       R"("rngState": 1, "lastProbeStep": -1, "lastEncounterStep": null, "misses": 0, "history": [], "lastSpawnSteps": [])",
       R"("rngState": 0, "lastProbeStep": -1, "lastEncounterStep": null, "misses": 0, "history": [], "lastSpawnSteps": [])",
       "rngState: must be"},
  }));
  const std::string head = R"({"schema": "arcade-ai-yuka-)" + std::get<0>(snapshot) + R"(", "version": 1, )";
  write("good.json", head + std::get<1>(snapshot) + '}');
  CHECK(run({"check", "good.json", "--json"}).json()["kind"] == Value(std::get<0>(snapshot) + "-snapshot"));
  write("bad.json", head + std::get<2>(snapshot) + '}');
  const Outcome refused = run({"check", "bad.json"});
  CHECK(refused.status == 2);
  CHECK(refused.errors == Has{std::get<3>(snapshot)});
}

TEST_CASE_METHOD(Tool, "path and run take a Tiled map in its own coordinates") {
  write("level.xml",
        R"(<map orientation="orthogonal" width="9" height="9" tilewidth="16" tileheight="16" infinite="1">
    <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
    <layer name="walls" width="9" height="9"><data encoding="csv"><chunk x="-4" y="0" width="4" height="2">0,1,0,0,0,0,0,0</chunk></data></layer></map>)");
  const Outcome checked = run({"check", "level.xml", "--json"});
  if (checked.status != 0 && checked.errors == Has{"not a file that wits reads"})
    return skip("no Tiled adapter");
  CHECK(checked.json()["layers"].to_json() == R"([{"name":"walls","cells":1}])");
  CHECK(run({"path", "level.xml", "--from=-4,0", "--to", "-2,0", "--json"}).json()["points"].to_json() ==
        "[[-4,0],[-4,1],[-3,1],[-2,1],[-2,0]]");
  write("s.json", R"({"schema": "wits-scenario", "version": 1, "map": {"file": "level.xml"},
                      "agents": [{"id": "ann", "kind": "nav", "position": [-3.5, 0, 0.5], "target": [-0.5, 0, 0.5]}]})");
  CHECK(run({"run", "s.json", "--json"}).json()["events"]["arrived"] == Value(1));
}

TEST_CASE_METHOD(Tool, "path and run take an OBJ level by either bake") {
  write("bend.obj",
        "v 0 0 0\nv 0 0 20\nv 4 0 20\nv 4 0 0\nv 4 0 16\nv 20 3 20\nv 20 3 16\nf 1 2 3 4\nf 5 3 6 7\n");
  const std::string kind = GENERATE("multi_level", "navmesh");
  const Outcome found =
      run({"path", "bend.obj", "--from", "2,0,2", "--to", "18,2.6,18", "--kind", kind, "--json"});
  if (found.errors == Has{"built without"}) return skip(found.errors);
  CHECK(found.json()["status"] == Value("found"));
  CHECK(found.json()["length"].as_number() == Approx(29.5).margin(1.5));
  CHECK(run({"path", "bend.obj", "--from", "2,0,2", "--to", "18,0,2", "--kind", kind}).status == 1);
  write(
      "s.json",
      R"({"schema": "wits-scenario", "version": 1, "ticks": 900, "map": {"file": "bend.obj", "options": {"kind": ")" +
          kind + R"("}},
                      "agents": [{"id": "ann", "kind": "nav", "position": [2, 0, 2], "target": [18, 2.6, 18]}],
                      "expect": [{"event": "arrived"}, {"agent": "ann", "near": [18, 2.6, 18]}]})");
  CHECK(run({"run", "s.json"}).errors.empty());
  CHECK(run({"run", guards_file(), "--map", "bend.obj", "--ticks", "600"}).errors.empty());
  write("scene.gltf", R"({"asset": {"version": "2.0"}})");
  CHECK(run({"check", "scene.gltf"}).errors == Has{"glTF"});
}

TEST_CASE_METHOD(Tool, "a walker arrives at a goal that is too near a wall for its body") {
  write("s.json",
        R"({"schema": "wits-scenario", "version": 1, "map": {"rows": ["......", "......", "......"]},
                      "agents": [{"id": "ann", "kind": "nav", "radius": 0.8, "position": [1.5, 0, 1.5], "target": [5.5, 0, 2.5]}]})");
  CHECK(run({"run", "s.json", "--json"}).json()["events"]["arrived"] == Value(1));
}

TEST_CASE_METHOD(Tool, "guards give chase on every OBJ level", "[cases]") {
  for (const std::string& level : case_files("levels", ".obj")) {
    const Outcome outcome = run({"run", guards_file(), "--map", level, "--ticks", "600"});
    if (outcome.errors == Has{"built without"}) return skip(outcome.errors);
    CHECK(level + outcome.errors == level);
  }
}

TEST_CASE_METHOD(Tool, "the heist meets its expectations and resumes from the middle of its chase") {
  const std::string heist = source_folder() + "/examples/scenarios/heist.json";
  const Outcome whole = run({"run", heist, "--json"});
  if (whole.errors.find("adapter") != std::string::npos) return skip("the OBJ adapter is not built");
  REQUIRE(whole.status == 0);
  REQUIRE(run({"run", heist, "--ticks", "750", "--save", "heist.save"}).errors.empty());
  const Outcome resumed = run({"run", heist, "--load", "heist.save", "--ticks", "850", "--json"});
  CHECK(resumed.json()["hash"] == whole.json()["hash"]);
}

TEST_CASE_METHOD(Tool, "the gallery meets its expectations and resumes from halfway over its links") {
  const std::string gallery = source_folder() + "/examples/scenarios/gallery.json";
  const Outcome whole = run({"run", gallery, "--json"});
  if (whole.errors.find("adapter") != std::string::npos) return skip("the OBJ adapter is not built");
  REQUIRE(whole.status == 0);
  for (const int tick : {40, 75, 250}) {
    REQUIRE(run({"run", gallery, "--ticks", std::to_string(tick), "--save", "gallery.save"}).status == 0);
    const Outcome resumed = run({"run", gallery, "--load", "gallery.save", "--ticks",
                                 std::to_string(900 - tick), "--lanes", "1", "--json"});
    CHECK(resumed.json()["hash"] == whole.json()["hash"]);
  }
}

#include <string>

#include "tool.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE_METHOD(Tool, "check takes each kind of brain, with the files that it names") {
  write(
      "reload.json",
      R"({"schema": "wits-planner", "version": 1, "keys": {"loaded": "boolean"}, "facts": {"loaded": {"key": "loaded"}},
    "goals": [{"id": "ready", "conditions": {"loaded": true}}], "actions": [{"id": "reload", "effects": {"loaded": true}}]})");
  write("orc.json", R"({"schema": "wits-chart", "version": 1, "states": {
    "idle": {"task": "wait", "arrows": [{"when": "is_hungry", "to": "arm"}]}, "arm": {"task": {"file": "reload.json"}}}})");
  CHECK(run({"check", "reload.json", "--json"}).json()["kind"] == Value("planner"));
  const Value orc = run({"check", "orc.json", "--json"}).json();
  CHECK(orc["kind"] == Value("chart"));
  CHECK(orc["tasks"].to_json() == R"(["reload","wait"])");
  CHECK(orc["unknown"].to_json() == R"({"tasks":["reload"],"conditions":["is_hungry"]})");

  write("reload.json",
        "{\"schema\": \"wits-tree\", \"version\": 1,\n\"root\": {\"name\": \"wait\", \"parameters\": "
        "{\"seconds\": -1}}}");
  write(
      "orc.json",
      R"({"schema": "wits-utility", "version": 1, "actions": [{"name": "arm", "task": {"file": "reload.json"}}]})");
  const Outcome bad = run({"check", "orc.json"});
  CHECK(bad.status == 2);
  CHECK(bad.errors == Has{"reload.json:2:52: root.parameters.seconds: must be at least 0"});
#ifdef WITS_HAS_YAML
  write("reload.json", R"({"schema": "wits-tree", "version": 1, "root": "wait"})");
  write("orc.yaml", "schema: wits-chart\nversion: 1\nstates:\n  idle:\n    task: {file: reload.json}\n");
  CHECK(run({"check", "orc.yaml"}).out == Has{"a valid chart"});
#endif
}

TEST_CASE_METHOD(Tool, "check takes a game's own task that has the name of a ready one") {
  write("own.json", R"({"schema": "wits-tree", "version": 1, "root": {"type": "sequence", "children": [
    "take_aim", {"type": "task", "name": "attack", "parameters": {"burst": 3}}]}})");
  const Outcome checked = run({"check", "own.json"});
  CHECK(checked.status == 0);
  CHECK(checked.out == Has{"note: with the ready library it would be refused: own.json:2:"});
}

TEST_CASE_METHOD(Tool, "catalog describes the ready library") {
  CHECK(run({"catalog", "--json"}).json()["tasks"]["wait"]["parameters"]["seconds"]["unit"] ==
        Value("seconds"));
  CHECK(run({"catalog"}).out == Has{"  service: Runs a task at an interval"});
}

#include <string>

#include "tool.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string problem_with(const std::string& goal) {
  return R"({"state": {"axe": true, "rich": false}, "goal": )" + goal + R"(, "actions": [
    {"id": "walk", "cost": 1.5, "effects": {"at": "forest"}},
    {"id": "chop", "preconditions": {"at": "forest", "axe": true}, "effects": {"wood": {"op": "add", "value": 3}}},
    {"id": "build", "preconditions": {"rich": true}, "effects": {"house": true}}]})";
}

}  // namespace

TEST_CASE_METHOD(Tool, "plan prints the cheapest plan step by step and keeps to its limits") {
  write("p.json", problem_with(R"({"wood": 6})"));
  const Outcome found = run({"plan", "p.json", "--json"});
  CHECK(found.status == 0);
  CHECK(found.out ==
        "{\"found\":true,\"cost\":3.5,\"actions\":[\"walk\",\"chop\",\"chop\"],\"expanded\":3}\n");
  CHECK(run({"plan", "p.json"}).out == Has{"3. chop  cost 1      wood = 6\n"});

  const Outcome limited = run({"plan", "p.json", "--json", "--max-expansions", "1"});
  CHECK(limited.status == 1);
  CHECK(limited.out == "{\"found\":false,\"reason\":\"expansion-limit\",\"expanded\":1}\n");
  CHECK(run({"plan", "p.json", "--json", "--max-depth", "2"}).json()["reason"] == Value("depth-limit"));
  CHECK(run({"plan", "p.json", "--max-expansions", "-1"}).status == 2);
}

TEST_CASE_METHOD(Tool, "plan says why there is no plan and where a problem is wrong") {
  write("p.json", problem_with(R"({"house": true})"));
  const Outcome blocked = run({"plan", "p.json"});
  CHECK(blocked.status == 1);
  CHECK(blocked.out == Has{"build needs rich = true, but it is false and no action can make that true"});
  const Value json = run({"plan", "p.json", "--json"}).json();
  CHECK(json["reason"] == Value("unreachable"));
  CHECK(json["blockers"][1]["needed_by"] == Value("build"));

  write("p.json", problem_with(R"({"wood": "plenty"})"));
  for (const char* command : {"plan", "check"}) {
    const Outcome refused = run({command, "p.json", "--json"});
    CHECK((refused.status == 2 && refused.out.empty()));
    CHECK(refused.errors == Has{"p.json:1:58: goal.wood: "});
  }
}

TEST_CASE_METHOD(Tool, "check knows problem files and plan snapshots") {
  write("p.json", problem_with("{}"));
  CHECK(run({"check", "p.json", "--json"}).json()["kind"] == Value("problem"));
  const std::string snapshot =
      R"({"schema": "arcade-ai-yuka-goap-plan", "version": 1, "goalId": "g", "plan": ["a"],
                                   "replans": 0, "status": "active", "step": )";
  write("s.json", snapshot + "0}");
  CHECK(run({"check", "s.json", "--json"}).json()["kind"] == Value("goap-plan-snapshot"));
  write("s.json", snapshot + "2}");
  CHECK(run({"check", "s.json"}).errors == Has{"step: is past the end of the plan"});
}

TEST_CASE_METHOD(Tool, "plan, check and run read YAML, and point into it") {
#ifndef WITS_HAS_YAML
  return skip("the yaml adapter is not built");
#endif
  const std::string problem =
      "\xEF\xBB\xBF# a chore\r\nstate: {wood: 0}\r\ngoal: {wood: 2}\r\nactions:\r\n  - id: chop\r\n"
      "    effects: {wood: {op: add, value: 1}}\r\n";
  write("p.yaml", problem);
  write("no-extension", problem);
  write("bad.yml", problem + "    cots: 2\r\n");
  CHECK(run({"plan", "p.yaml", "--json"}).json()["cost"] == Value(2));
  CHECK(run({"check", "no-extension", "--json"}).json()["kind"] == Value("problem"));
  for (const char* command : {"plan", "check"}) {
    const Outcome refused = run({command, "bad.yml"});
    CHECK(refused.status == 2);
    CHECK(refused.errors == Has{"bad.yml:7:11: actions[0]: unknown key \"cots\"; did you mean \"cost\"?"});
  }
  write("s.yaml", "schema: wits-scenario\nversion: 1\nticks: 3\nagents: [{id: a, kind: vehicle}]\n");
  CHECK(run({"run", "s.yaml", "--json"}).json()["tick"] == Value(3));
}

TEST_CASE_METHOD(Tool, "lua prints the catalog and the annotations") {
#ifndef WITS_HAS_LUA
  return skip("the lua adapter is not built");
#endif
  CHECK(run({"lua", "catalog"}).json()["functions"][0]["name"] == Value("ai.add"));
  CHECK(run({"lua", "annotations"}).out == Has{"function ai.add(thing, species, at) end"});
  CHECK(run({"lua", "other"}).status == 2);
}

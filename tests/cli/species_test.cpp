#include <string>

#include "tool.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE_METHOD(Tool, "check knows species files in each of their shapes, and policies") {
  const std::string wolf =
      R"({"id": "wolf", "actions": [{"name": "flee", "considerations": [{"input": "fear"}]}]})";
  for (const std::string& file : {wolf, "[" + wolf + "]", R"({"species": [)" + wolf + "]}"}) {
    write("s.json", file);
    CHECK(run({"check", "s.json", "--json"}).json()["species"] == Value::array({"wolf"}));
  }
  write("s.json", "{\"id\": \"wolf\",\n \"runSped\": 9}");
  const Outcome refused = run({"check", "s.json"});
  CHECK(refused.status == 2);
  CHECK(refused.errors == Has{"s.json:2:13: unknown key \"runSped\"; did you mean \"run_speed\"?"});

  write("p.json", R"({"format": "kke.ai.policy", "version": 1, "features": ["fear"], "actions": ["flee"]})");
  CHECK(run({"check", "p.json", "--json"}).json()["kind"] == Value("policy"));
}

TEST_CASE_METHOD(Tool, "a recording of the farm explains a creature") {
  const std::string farm = source_folder() + "/examples/scenarios/farm.json";
  REQUIRE(run({"run", farm, "--ticks", "10", "--record", "farm.rec"}).status == 0);
  const Outcome why = run({"explain", "farm.rec", "--agent", "farmer", "--tick", "5"});
  CHECK(why.out == Has{"\"flee\" scores 0, because it has nothing to act on"});
}

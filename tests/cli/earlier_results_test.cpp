#include <string>

#include "tool.hpp"

using namespace wits;
using namespace wits::test;

// In this recording, a flier goes through a wall, as it no longer does.
TEST_CASE_METHOD(Tool, "a recording whose results a later version has mended still opens and explains") {
  const std::string recording = source_folder() + "/tests/cli/flier-1.0.wits";
  const auto checked = run({"check", recording, "--json"});
  CHECK(checked.status == 0);
  CHECK(checked.json()["inexact_from"].is_number());
  CHECK(checked.json()["last_tick"] == Value(60));

  const auto midway = run({"explain", recording, "--agent", "drone", "--tick", "30", "--json"});
  CHECK(midway.status == 0);
  CHECK(midway.json()["inexact_from"] == checked.json()["inexact_from"]);

  const auto last = run({"explain", recording, "--agent", "drone", "--json"});
  CHECK(last.json()["inexact_from"].is_null());
  CHECK(last.json()["position"][0].as_number() > 8);
}

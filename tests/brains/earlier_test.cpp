#include <string_view>
#include <wits/tree.hpp>

#include "mind.hpp"

using namespace wits;
using namespace wits::test;

namespace {

struct Countdown {
  static constexpr std::string_view kind = "chore";
  double seconds = 0.3;

  Status update(const TaskContext& context) {
    seconds -= context.dt;
    return seconds > 0 ? Status::running : Status::succeeded;
  }
  void fields(Archive& archive) { archive.field("seconds", seconds); }
};

constexpr std::string_view earlier_tree = R"(
    {"schema": "wits-tree", "version": 1, "root": {"type": "reactive_sequence", "children": [
    {"type": "condition", "name": "awake"},
    {"type": "set", "key": "ammo", "integer": 3},
    {"type": "set", "key": "home", "vector": [0.1, 0, 2]},
    {"type": "set", "key": "mood", "erase": true},
    {"type": "compare", "key": "ammo", "op": "gt", "value": 1.0},
    {"type": "compare", "key": "ammo"},
    {"type": "subtree", "name": "work"}]},
    "subtrees": {"work": {"type": "task", "name": "chore", "parameters": {"seconds": 0.75}}}})";

/// What wits 1.0 saved after one update of that tree.
constexpr std::string_view earlier_save = R"(
    {"definition":"fa93ca3293e574b3","clock":0.25,"nodes":{
    "reactive_sequence":{"name":"","status":"running","count":0,"due":0},
    "reactive_sequence/awake":{"name":"awake","status":"succeeded","count":0,"due":0},
    "reactive_sequence/ammo":{"name":"ammo","status":"succeeded","count":0,"due":0},
    "reactive_sequence/home":{"name":"home","status":"succeeded","count":0,"due":0},
    "reactive_sequence/mood":{"name":"mood","status":"succeeded","count":0,"due":0},
    "reactive_sequence/ammo#2":{"name":"ammo","status":"succeeded","count":0,"due":0},
    "reactive_sequence/ammo#3":{"name":"ammo","status":"succeeded","count":0,"due":0},
    "reactive_sequence/work":{"name":"work","status":"running","count":0,"due":0},
    "reactive_sequence/work/chore":{"name":"chore","status":"running","count":0,"due":0,
      "task":{"kind":"chore","started":true,"state":{"seconds":0.5}}}}})";

}  // namespace

TEST_CASE_METHOD(Mind, "a tree that 1.0 saved in mid-run loads as the same definition, and goes on") {
  REQUIRE_OK(library.add_task("chore", Countdown{}));
  REQUIRE_OK(library.add_condition("awake", [](const TaskContext&) { return true; }));
  BehaviorTree tree = *library.read(earlier_tree)->as<BehaviorTree>();
  const Result<LoadReport> report = load_json(tree, earlier_save);
  REQUIRE_OK(report);
  CHECK(report->changed.empty());
  inner.dt = 0.25;
  CHECK(tree.update(inner) == Status::running);
  CHECK(tree.update(inner) == Status::succeeded);
}

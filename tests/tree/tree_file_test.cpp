#include <string>
#include <support/probe_task.hpp>
#include <support/test.hpp>
#include <wits/tree.hpp>

using namespace wits;
using namespace wits::test;

namespace {

struct Shout {
  static constexpr bool stateless = true;
  Name word = "hey";

  void parameters(Archive& archive) { archive.field("word", word, limits::name); }
  [[nodiscard]] Status update(const TaskContext& context) const {
    context.get<Trace>().note("", word);
    return Status::succeeded;
  }
};

TreeLibrary library() {
  TreeLibrary known;
  known.tasks.add(Probe{"probe"}).value();
  known.tasks.add("shout", Shout{}).value();
  known.conditions.add("awake", [](const TaskContext&) { return true; }).value();
  return known;
}

std::string file_with(const std::string& root) {
  return "{\"schema\": \"wits-tree\", \"version\": 1, \"root\":\n" + root + "}";
}

std::string refusal_of(const std::string& root) {
  return refusal(BehaviorTree::read(file_with(root), library(), "t.json"));
}

const std::string guard =
    "\xEF\xBB\xBF"
    R"({
  "schema": "wits-tree", "version": 1.0,
  // Comments, trailing commas and either style of key.
  "root": {"type": "reactiveSelector", "haltFirst": true, "children": [
    {"type": "sequence", "children": [{"type": "compare", "key": "alert"}, {"type": "subtree", "name": "fight"}]},
    {"type": "sequence", "children": [
      {"type": "condition", "name": "awake"}, "shout", {"type": "wait", "seconds": 0.2},
      {"type": "set", "key": "alert", "boolean": true},
    ]},
  ]},
  "subtrees": {
    "fight": {"type": "repeat", "times": 2, "child": {"type": "subtree", "name": "strike"}},
    "strike": {"type": "parallel", "needed": 2, "children": [
      {"type": "task", "name": "shout", "parameters": {"word": "ha"}},
      {"type": "task", "name": "probe", "parameters": {"updates": 1}},
    ]},
  },
})";

}  // namespace

TEST_CASE_METHOD(Traced, "an authored tree runs with its subtrees and parameters") {
  Blackboard board;
  const TaskContext inner = context.with(board);
  BehaviorTree tree = *BehaviorTree::read(guard, library());
  std::string statuses;
  for (int count = 0; count < 5; ++count) statuses += tree.update(inner) == Status::running ? 'r' : 'e';
  CHECK(statuses == "rrere");
  CHECK(trace.take() == "hey ha +probe probe -probe ha +probe probe -probe");
}

TEST_CASE("a tree file is checked without a library") {
  CHECK(BehaviorTree::check_json(guard)->to_json() ==
        R"({"nodes":14,"subtrees":2,"tasks":["probe","shout"],"conditions":["awake"]})");
  CHECK(refusal(BehaviorTree::check_json(file_with(R"({"type": "task", "name": "x", "parameters": 3})"))) ==
        Has{"must be an object"});
  CHECK(refusal(BehaviorTree::check_json(R"({"schema": "wits-world", "version": 1})")) ==
        Has{"expected \"wits-tree\""});
}

TEST_CASE("a mistake in a tree file gives its line and column and the nearest name") {
  CHECK(refusal_of(R"("shuot")") == "t.json:2:1: root: unknown task \"shuot\"; did you mean \"shout\"?");
  CHECK(refusal_of(R"({"type": "sequnce"})") ==
        "t.json:2:10: root.type: unknown value \"sequnce\"; did you mean \"sequence\"?");
  CHECK(refusal_of(R"({"type": "condition", "name": "awke"})") ==
        Has{"2:31: root.name: unknown condition \"awke\"; did you mean"});
  CHECK(refusal_of(R"({"type": "task", "name": "shout", "parameters": {"wrod": "a"}})") ==
        Has{"did you mean \"word\""});
  CHECK(refusal_of(R"({"type": "task", "name": "probe", "parameters": {"updates": -5}})") ==
        Has{"root.parameters.updates: must be"});
  CHECK(refusal_of(R"({"type": "wait"})") == Has{"\"seconds\" is missing"});
  CHECK(refusal_of(R"({"type": "wait", "seconds": 1, "times": 2})") == Has{"unknown key \"times\""});
  CHECK(refusal_of(R"({"type": "invert", "child": {"type": "selector", "children": []}})") ==
        "t.json:2:29: root.child: needs at least one child");
  CHECK(refusal_of(R"({"type": "compare", "key": "a", "op": "lt", "value": "b"})") ==
        Has{"must be a number"});
  CHECK(refusal_of(R"({"type": "set", "key": "a"})") == Has{"needs one of the keys"});
  CHECK(refusal_of(R"({"type": "subtree", "name": "figth"}, "subtrees": {"fight": "shout"})") ==
        Has{"did you mean \"fight\""});
  CHECK(refusal_of(R"("shout", "subtrees": {"a": {"type": "subtree", "name": "a"}})") ==
        Has{"subtrees.a: the subtree \"a\" contains itself"});
  CHECK(refusal_of("[]") == Has{"root: must be an object"});
}

TEST_CASE_METHOD(Traced, "authored comparisons and writes use the blackboard") {
  Blackboard board;
  const TaskContext inner = context.with(board);
  const auto holds = [&](const std::string& type, const std::string& rest) {
    return BehaviorTree::read(file_with("{\"type\": \"" + type + "\", " + rest + "}"), {})->update(inner) ==
           Status::succeeded;
  };
  const auto against = [&](const char* key, const char* value) {
    std::string passed;
    for (const std::string op : {"eq", "neq", "lt", "lte", "gt", "gte"}) {
      if (holds("compare",
                std::string("\"key\": \"") + key + "\", \"op\": \"" + op + "\", \"value\": " + value))
        passed += op + " ";
    }
    return passed;
  };
  CHECK(holds("set", R"("key": "ammo", "integer": 3)"));
  CHECK_FALSE(holds("set", R"("key": "ammo", "text": "lots")"));
  CHECK(against("ammo", "3.0") == "eq lte gte ");
  CHECK(against("ammo", "3.5") == "neq lt lte ");
  CHECK(against("ammo", "2") == "neq gt gte ");
  CHECK(against("unset", "0") == "neq ");
  CHECK(against("ammo", "\"3\"") == "eq lte gte ");
  CHECK(holds("set", R"("key": "alert", "boolean": true)"));
  CHECK(holds("compare", R"("key": "alert", "value": "true")"));
  CHECK(holds("set", R"("key": "room", "text": "3")"));
  CHECK(holds("compare", R"("key": "room", "value": "3")"));
  CHECK_FALSE(holds("compare", R"("key": "room", "value": 3)"));
  CHECK(holds("set", R"("key": "mood", "text": "calm")"));
  CHECK(holds("compare", R"("key": "mood", "value": "calm")"));
  CHECK(holds("set", R"("key": "mood", "erase": true)"));
  CHECK_FALSE(holds("compare", R"("key": "mood", "op": "is_set")"));
}

TEST_CASE("a changed task parameter is reported when a save loads") {
  const auto shouting = [](const std::string& word) {
    const std::string root = R"({"type": "task", "name": "shout", "parameters": {"word": ")" + word + "\"}}";
    return *BehaviorTree::read(file_with(root), library());
  };
  BehaviorTree tree = shouting("ha");
  CHECK(load_json(tree, to_json(shouting("ha")))->changed.empty());
  CHECK(load_json(tree, to_json(shouting("ho")))->changed.size() == 1);
}

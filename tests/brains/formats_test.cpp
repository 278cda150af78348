#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <wits/fsm.hpp>
#include <wits/goap.hpp>
#include <wits/tree.hpp>

#include "mind.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Runs a task while a condition holds.
struct While {
  ConditionParameter condition{};
  TaskParameter body{};
  TaskSlot slot{};

  void start(const TaskContext& context) { slot.start(body.task, context); }
  Status update(const TaskContext& context) {
    return condition.holds(context) ? slot.update(context) : Status::succeeded;
  }
  void stop(const TaskContext& context) { slot.stop(context); }
  void parameters(Archive& archive) {
    archive.field("condition", condition, limits::any.required());
    archive.field("body", body, limits::any.required());
  }
  void fields(Archive& archive) { slot.fields(archive, "body", body.task); }
};

}  // namespace

TEST_CASE_METHOD(Mind, "a chart takes arrows on conditions, time, messages and endings") {
  begin("chart",
        R"('initial': 'idle', 'global': 'e', 'from_any': [{'to': 'flee', 'when': 'alarmed'}], 'states': {
    'flee': {'task': 'd', 'arrows': [{'to': '<back>', 'when': {'not': 'alarmed'}}]},
    'idle': {'task': 'a', 'arrows': [{'to': 'work', 'after': 0.2}]},
    'work': {'task': {'name': 'b', 'parameters': {'updates': 1}}, 'arrows': [{'on': 'success', 'to': 'rest'}]},
    'rest': {'task': 'c', 'arrows': [{'message': 'wake', 'when': {'key': 'level'}, 'to': 'done'}]},
    'done': {'end': 'failure'}})");
  CHECK(slot.as<StateMachine>() != nullptr);
  CHECK(run(3) == "+e +a e a e !a +b e b -b +c");
  put("alarm", true);
  CHECK(run(2) == "e !c +d e d");
  CHECK(slot.explain()["last_transition"]["reason"] == Value("alarmed"));
  put("alarm", false);
  CHECK(run() == "e !d +c");
  CHECK_FALSE(slot.receive(inner, {.name = "wake"}));
  put("level", 1.0);
  CHECK(run() == "e c");
  CHECK_FALSE(slot.receive(inner, {.name = "other"}));
  CHECK(slot.receive(inner, {.name = "wake"}));
  CHECK(run() == "!c e !e");
  CHECK(last == Status::failed);
  CHECK(summary.activities == Vector<Name>{"done", "flee", "idle", "rest", "work"});
  CHECK(summary.tasks == Vector<Name>{"a", "b", "c", "d", "e"});
}

TEST_CASE_METHOD(Mind, "parallel states all hear a message, and an arrow may leave the states around it") {
  begin("chart", R"('states': {
    'fight': {'parallel': {
      'legs': {'states': {'walk': {'task': 'a', 'arrows': [{'message': 'hit', 'to': 'limp'}]},
                          'limp': {'task': 'b', 'arrows': [{'when': 'alarmed', 'to': 'home'}]}}},
      'arms': {'states': {'aim': {'task': 'c', 'arrows': [{'message': 'hit', 'to': 'drop'}]}, 'drop': {'task': 'd'}}}}},
    'home': {'task': 'e'}})");
  CHECK(run() == "+a a +c c");
  CHECK(slot.receive(inner, {.name = "hit"}));
  CHECK(run() == "!a +b !c +d b d");
  put("alarm", true);
  CHECK(run(2) == "!b d !d +e e");
  CHECK(slot.activity() == "home");

  slot.start(brain, inner);
  put("alarm", false);
  CHECK(slot.receive(inner, {.name = "hit"}));
  CHECK(run() == "!e +a +c !a +b !c +d b d");
}

TEST_CASE_METHOD(Mind, "a mistake in a chart is refused with its line") {
  const auto state = [&](const std::string& keys) {
    return refused("chart", "'states': {'idle': {},\n'hunt': {" + keys + "}}");
  };
  CHECK(state("'arrows': [{'to': 'idel', 'after': 1}]") ==
        "ai/main.json:3:28: states.hunt.arrows[0].to: unknown state \"idel\"; did you mean \"idle\"?");
  CHECK(state("'arrows': [{'to': 'idle'}]") ==
        Has{"3:21: states.hunt.arrows[0]: needs one of the keys when, after"});
  CHECK(state("'arrows': [{'to': 'idle', 'on': 'success', 'after': 1}]") == Has{"takes no name, when"});
  CHECK(state("'arrows': [{'to': 'idle', 'on': 'success'}, {'to': 'hunt', 'on': 'success'}]") ==
        Has{"arrows[1]: the state has two arrows"});
  CHECK(state("'arrows': [{'to': 'idle', 'after': 1}, {'to': 'idle', 'after': 2}]") == "accepted");
  CHECK(state("'arrows': [{'to': 'idle', 'when': 'alarmd'}]") ==
        Has{"3:44: states.hunt.arrows[0].when: unknown condition"});
  CHECK(state("'states': {'x': {}}, 'initial': 'y'") == Has{"states.hunt.initial: unknown state"});
  CHECK(state("'states': {}") == Has{"needs at least one state"});
  CHECK(state("'parallel': {}") == Has{"3:9: states.hunt: needs at least one child"});
  CHECK(state("'parallel': {'x': {'arrows': []}}") == Has{"parallel states are left together"});
  CHECK(state("'task': 'a', 'end': 'success'") == Has{"a last state has no task"});
  CHECK(state("'tsak': 'a'") == Has{"did you mean \"task\""});
  CHECK(refused("chart", "'global': 'a'") == Has{"the key \"states\" is missing"});
  CHECK(refused("chrat", "'states': {}") == Has{"did you mean \"wits-chart\""});
  CHECK(refusal(library.read(R"({"schema": "wits-tree", "root": "a"})")) == Has{"\"version\" is missing"});
}

TEST_CASE_METHOD(Mind, "a planner senses keys, plans a reload, and turns to a higher goal") {
  begin("planner",
        R"('keys': {'ammo': {'type': 'integer', 'value': 0}, 'hits': 'integer', 'hidden': 'boolean'},
    'facts': {'ammo': {'key': 'ammo'}, 'hits': {'key': 'hits'}, 'hidden': {'key': 'hidden'}},
    'goals': [{'id': 'win', 'conditions': {'hits': {'op': 'gte', 'value': 2}}},
              {'id': 'hide', 'priority': 1, 'conditions': {'hidden': true}, 'when': 'alarmed'}],
    'actions': [
      {'id': 'reload', 'effects': {'ammo': 2}, 'task': {'name': 'a', 'parameters': {'updates': 1}}, 'apply_effects': true},
      {'id': 'shoot', 'preconditions': {'ammo': {'op': 'gt', 'value': 0}}, 'task': null,
       'effects': {'ammo': {'op': 'subtract', 'value': 1}, 'hits': {'op': 'add', 'value': 1}}},
      {'id': 'b', 'effects': {'hidden': true}}],
    'fallback': 'e')");
  CHECK(run() == "+a a -a");
  CHECK(slot.explain()["plan"].to_json() == R"(["reload","shoot","shoot"])");
  CHECK(run(3) == "+e e");
  CHECK(board.number("hits") == 2);
  CHECK(board.number("ammo") == 0);
  put("alarm", true);
  CHECK(run(3) == Has{"!e +b b"});
  // The higher goal is met, and so does not starve the lower.
  put("hidden", true);
  put("hits", std::int64_t{0});
  CHECK(run(6) == Has{"!b +a a -a"});
  CHECK(summary.activities == Vector<Name>{"b", "hide", "job", "reload", "shoot", "win"});
}

TEST_CASE_METHOD(Mind, "a planner works round an action that has failed, if it can") {
  const std::string goal = R"('keys': {'done': 'boolean'}, 'facts': {'done': {'key': 'done'}},
    'goals': [{'id': 'finish', 'conditions': {'done': true}}],
    'actions': [{'id': 'cheap', 'effects': {'done': true}, 'task': {'type': 'invert', 'child': {'name': 'a', 'parameters': {'updates': 1}}}})";
  begin("planner", goal + ", {'id': 'dear', 'cost': 5, 'effects': {'done': true}, 'task': 'b'}]");
  CHECK(run(2) == "+a a -a +b b");
  // It keeps to the dearer way when it plans again.
  CHECK(run(40).find_first_of("a!") == std::string::npos);

  begin("planner", goal + "]");
  CHECK(run(2) == Has{"+a a -a +a a -a"});
}

TEST_CASE_METHOD(Mind, "a mistake in a planner is refused with its line") {
  const auto with = [&](const std::string& goal, const std::string& actions) {
    return refused("planner", "'facts': {'loud': 'alarmed', 'depth': {'key': 'level'}},\n'goals': [" + goal +
                                  "],\n'actions': [" + actions + "]");
  };
  const std::string goal = "{'id': 'g', 'conditions': {'loud': true}}";
  CHECK(with("{'id': 'g', 'conditions': {'luod': true}}", "") ==
        "ai/main.json:3:46: goals[0].conditions.luod: unknown fact \"luod\"; did you mean \"loud\"?");
  CHECK(with(goal, "{'id': 'a', 'effects': {'depth': true}}") ==
        Has{"4:46: actions[0].effects.depth: the fact has the type number"});
  CHECK(with(goal, "{'id': 'a'}, {'id': 'a'}") == Has{"4:33: actions[1].id: \"a\" is given twice"});
  CHECK(with(goal, "{'id': 'dig'}") == Has{"4:20: actions[0].id: unknown task \"dig\""});
  CHECK(with(goal + ',' + goal, "") == Has{"goals[1].id: \"g\" is given twice"});
  CHECK(with("{'conditions': {}}", "") == Has{"the key \"id\" is missing"});
  CHECK(with("", "") == Has{"needs at least one goal"});
}

TEST_CASE_METHOD(Mind, "a utility action hands its chosen target to its task") {
  begin("utility",
        R"('actions': [{'name': 'go', 'targets': 'spots', 'considerations': [{'input': 'x', 'high': 10}],
    'task': {'type': 'sequence', 'children': [{'name': 'a', 'parameters': {'target': {'chosen': 'position'}, 'amount': {'input': 'x'}}}]}}])");
  CHECK(run() == "+a a=7");
  CHECK(why() == Has{R"("target":[7,0,0])"});
}

TEST_CASE_METHOD(Mind, "subtrees and files take parameters") {
  files["ai/parts/beat.json"] = brain_text("chart", R"('parameters': {'who': {}, 'pace': {'default': 2}},
    'states': {'walk': {'task': {'name': {'parameter': 'who'}, 'parameters': {'amount': {'parameter': 'pace'}}}}})");
  const std::string subtrees =
      R"('subtrees': {'twice': {'parameters': {'pace': {'default': 1}}, 'root': {'type': 'parallel', 'children': [
    {'file': 'parts/beat.json', 'parameters': {'who': 'a', 'pace': {'parameter': 'pace'}}},
    {'file': 'parts/beat.json', 'parameters': {'who': 'b'}}]}}}, 'root': )";
  begin("tree", subtrees + "{'type': 'subtree', 'name': 'twice', 'parameters': {'pace': {'key': 'level'}}}");
  put("level", 5.0);
  CHECK(run() == "+a a=5 +b b=2");
  CHECK(slot.activity() == "walk");
  CHECK(summary.files == Vector<Name>{"ai/parts/beat.json"});
  CHECK(refused("tree", subtrees + "{'type': 'subtree', 'name': 'twice', 'parameters': {'pase': 1}}") ==
        Has{"did you mean \"pace\""});
  CHECK(refused("tree", "'root': {'file': 'parts/beat.json'}") ==
        Has{"ai/main.json:2:9: root: the parameter \"who\" must be given"});
  CHECK(refused("tree", "'root': {'file': 'parts/beat.json', 'parameters': {'who': 'a', 'pace': 99}}") ==
        Has{"ai/parts/beat.json:3:89: states.walk.task.parameters.amount: must be from 0 to 50"});
  CHECK(refused("tree",
                "'parameters': {'pace': {'default': 1}},\n'root': {'type': 'wait', 'seconds': {'parameter': "
                "'pase'}}") == Has{"ai/main.json:3:51: unknown parameter \"pase\"; did you mean \"pace\"?"});
}

TEST_CASE_METHOD(Mind, "rings of files and brains past the limits are refused") {
  files["ai/x.json"] = brain_text("utility", "'actions': [{'name': 'u', 'task': {'file': './main.json'}}]");
  files["ai/torn.json"] = "{\n\"schema\" 1}";
  CHECK(refused("tree", "'root': {'file': 'x.json'}") ==
        Has{"ai/x.json:2:44: actions[0].task.file: the brain in \"ai/./main.json\" contains itself"});
  CHECK(refused("tree", "'root': {'file': 'y.json'}") ==
        "ai/main.json:2:18: root.file: ai/y.json: there is no such file");
  CHECK(refused("tree", "'root': {'file': 'torn.json'}") == Has{"ai/torn.json:2:"});
  for (int depth = 0; depth < 20; ++depth) {
    const std::string next = detail::concat("{'file': '", depth + 1, ".json'}");
    files[detail::concat("ai/", depth, ".json")] = brain_text("tree", "'root': " + next);
  }
  CHECK(refused("tree", "'root': {'file': '0.json'}") == Has{"nest at most 16 deep"});
  files["ai/20.json"] = brain_text("tree", "'root': 'a'");
  CHECK(refused("tree", "'root': {'file': '6.json'}") == "accepted");
}

TEST_CASE_METHOD(Mind, "a brain in a larger file keeps its own places") {
  files["ai/bad.json"] = brain_text("tree", "'root': 'jbo'");
  const auto within = [&](const std::string& text) {
    const Value file = parse_json(quoted_json("{'agent': {\n'brain': " + text + "}}")).value();
    return refusal(detail::read_tree(file, {.file = "ai/main.json", .authored = true}, [&](Archive& archive) {
      archive.as_object([&] {
        archive.object("agent", [&] {
          archive.member("brain", limits::any, [&] { brain = library.read_brain(archive, source()); });
        });
      });
    }));
  };
  CHECK(within("{'schema': 'wits-tree', 'root': 'a'}") == "accepted");
  CHECK(brain.as<BehaviorTree>() != nullptr);
  CHECK(within("{'schema': 'wits-tree', 'root': 'jbo'}") ==
        Has{"ai/main.json:2:42: agent.brain.root: unknown task"});
  CHECK(within("{'file': 'bad.json'}") ==
        "ai/bad.json:2:9: root: unknown task \"jbo\"; did you mean \"job\"?");
}

TEST_CASE_METHOD(Mind, "a game's task can take a condition and a task as parameters") {
  REQUIRE_OK(library.add_task("while", While{}));
  const auto looping = [](const std::string& bar) {
    return "'root': {'name': 'while', 'parameters': {'condition': {'key': 'level', 'op': 'lt', 'value': " +
           bar + "}, 'body': {'name': 'a', 'parameters': {'amount': {'key': 'level'}}}}}";
  };
  begin("tree", looping("3"));
  put("level", 2.0);
  CHECK(run() == "+a a=2");
  put("level", 3.0);
  CHECK(run() == "!a");
  CHECK(read("tree", looping("4"))->fingerprint() != brain.fingerprint());
  CHECK(library.catalog()["tasks"]["while"]["parameters"]["body"].to_json() ==
        R"({"type":"task","required":true})");
}

TEST_CASE_METHOD(Mind, "the catalogue has each parameter's type, default, unit, range, choices and help") {
  const Value catalog = library.catalog();
  CHECK(catalog["tasks"]["job"]["help"] == Value("Works."));
  const Value& job = catalog["tasks"]["job"]["parameters"];
  CHECK(job["amount"].to_json() ==
        R"({"type":"number","default":0,"unit":"metres","minimum":0,"maximum":50,"help":"How much."})");
  CHECK(job["target"]["type"] == Value("vector"));
  CHECK(job["other"]["type"] == Value("entity"));
  CHECK(job["done"].is_null());
  CHECK(catalog["tasks"]["b"]["parameters"]["name"]["default"] == Value("b"));
  CHECK(catalog["conditions"]["above"]["parameters"]["number"]["required"] == Value(true));
  CHECK(catalog["keys"]["alarm"].to_json() == R"({"help":"Whether it rings.","type":"boolean"})");
  CHECK(catalog["targets"].find("spots") != nullptr);
  CHECK(catalog["nodes"]["compare"]["parameters"]["op"]["choices"].elements().size() == 8);
  CHECK(catalog["parts"]["arrow"]["parameters"]["when"]["type"] == Value("condition"));
  for (const std::string_view section : {"formats", "nodes", "parts"}) {
    for (const auto& [name, entry] : catalog[section].members()) {
      for (const auto& [key, parameter] : entry["parameters"].members()) {
        INFO(name.view() << '.' << key.view());
        CHECK(parameter["help"].is_string());
      }
    }
  }
  CHECK(library.json_schema("wits-chart")->to_json() == Has{"How much. In metres."});
  CHECK(refusal(library.json_schema("wits-tre")) == Has{"did you mean \"wits-tree\""});
  CHECK(refusal(library.add_task("job", Job{})) == Has{"already registered"});
  CHECK(refusal(library.add_condition("none", TreeCondition{})) == Has{"the callback is empty"});
}

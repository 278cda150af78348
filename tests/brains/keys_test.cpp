#include <cstdint>
#include <string>
#include <string_view>
#include <wits/tree.hpp>

#include "mind.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE_METHOD(
    Mind, "a bound parameter follows its key, and an unset or unfit key fails the task with a reason") {
  begin("tree", "'root': {'name': 'a', 'parameters': {'amount': {'key': 'level'}, 'most': 20}}");
  CHECK(run().empty());
  CHECK(last == Status::failed);
  CHECK(slot.explain()["why_failed"] == Value("a needs amount, but the key \"level\" is not set"));
  put("level", 3.0);
  CHECK(run(2) == "+a a=3 a=3");
  put("level", 4.0);
  CHECK(run() == "a=4");
  put("level", 51.0);
  CHECK(run(2) == "!a");
  CHECK(why() == Has{"a needs amount to be from 0 to 50, but the key"});
  put("level", 21.0);
  CHECK(run().empty());
  put("level", 20.0);
  CHECK(run() == "+a a=20");
  board.erase("level");
  CHECK(run() == "!a");
}

TEST_CASE_METHOD(Mind,
                 "every type of parameter can be bound, and a new subject restarts a task that has a start") {
  begin("tree",
        R"('keys': {'word': {'type': 'text', 'value': 'hum'}, 'spot': {'type': 'vector', 'value': [1, 2, 3]},
                            'times': {'type': 'integer', 'value': 9}, 'sour': {'type': 'boolean', 'value': true}},
    'root': {'name': 'job', 'parameters': {'name': {'key': 'word'}, 'target': {'key': 'spot'}, 'updates': {'key': 'times'},
      'fails': {'key': 'sour'}, 'other': {'key': 'enemy'}, 'amount': {'input': 'twice', 'parameters': {'of': {'key': 'times'}}}}})");
  put("enemy", EntityId{});
  CHECK(run().empty());
  put("enemy", EntityId{4, 1});
  CHECK(run() == "+hum hum=18");
  CHECK(why() == Has{R"("fails":true,"amount":18,"most":100,"other":[4,1],"target":[1,2,3])"});
  put("word", Name("sing"));
  CHECK(run() == "!hum +sing sing=18");
  put("times", std::int64_t{2});
  CHECK(run() == "sing=4 -sing");
  CHECK(last == Status::failed);
}

TEST_CASE_METHOD(Mind, "the reason for a failure is told by each format, and through nested ones") {
  const std::string task = "{'name': 'a', 'parameters': {'amount': {'key': 'level'}}}";
  const std::string chart = "'states': {'s': {'task': " + task + "}}";
  const std::string utility = "'once': true, 'actions': [{'name': 'u', 'task': " + task + "}]";
  const std::string planner =
      "'facts': {'f': 'alarmed'}, 'goals': [{'id': 'g', 'conditions': {'f': true}}],"
      "'actions': [{'id': 'p', 'effects': {'f': true}, 'task': " +
      task + "}]";
  for (const std::string& nested :
       {"'wits-chart', " + chart, "'wits-utility', " + utility, "'wits-planner', " + planner}) {
    begin("chart", "'states': {'first': {'task': {'schema': " + nested +
                       "}, 'arrows': [{'on': 'failure', 'to': 'next'}]}, 'next': {}}");
    run(6);
    CHECK(slot.activity() == "next");
    CHECK(why() == Has{R"("why_failed":"a needs amount, but the key)"});
  }
  begin("tree",
        "'root': {'type': 'selector', 'children': [{'key': 'level', 'op': 'lt', 'value': 5}, {'key': "
        "'alarm'}, 'a']}");
  run();
  CHECK(slot.explain()["children"][0]["why_failed"] == Value("the key \"level\" is not set"));
  CHECK(slot.explain()["children"][1]["why_failed"] == Value("the key \"alarm\" is not set"));
}

TEST_CASE_METHOD(Mind, "conditions have one shape") {
  const auto holds = [&](const std::string& condition) {
    begin("tree", "'root': {'all': [" + condition + "]}");
    run();
    const bool in_tree = last == Status::succeeded;
    begin("chart", "'states': {'no': {'arrows': [{'to': 'yes', 'when': " + condition + "}]}, 'yes': {}}");
    run();
    CHECK((slot.activity() == "yes") == in_tree);
    begin("utility", "'actions': [{'name': 'a', 'when': " + condition + "}]");
    CHECK(run().empty() != in_tree);
    return in_tree;
  };
  put("level", 3.0);
  put("enemy", EntityId{2, 1});
  CHECK_FALSE(holds("'alarmed'"));
  CHECK(holds("{'not': {'type': 'condition', 'name': 'alarmed'}}"));
  CHECK(holds("{'name': 'above', 'parameters': {'number': {'key': 'level'}, 'bar': 2}}"));
  CHECK_FALSE(holds("{'name': 'above', 'parameters': {'number': 2, 'bar': {'key': 'level'}}}"));
  CHECK(holds("{'input': 'twice', 'parameters': {'of': 2}, 'op': 'gt', 'value': {'key': 'level'}}"));
  CHECK(holds("{'any': ['alarmed', {'key': 'level', 'value': 3}]}"));
  CHECK_FALSE(holds("{'all': [{'key': 'enemy'}, 'alarmed']}"));
  CHECK(holds("{'key': 'enemy', 'op': 'neq', 'value': 'self'}"));
}

TEST_CASE_METHOD(Mind, "set copies keys and does arithmetic, and a starting value comes back") {
  const std::string keys = "'keys': {'ammo': {'type': 'integer', 'value': 5}, 'rival': 'entity'}, ";
  const auto ammo_after = [&](const std::string& change) {
    begin("chart", keys + "'states': {'s': {'task': {'type': 'set', 'key': 'ammo', " + change + "}}}");
    run();
    return board.number("ammo").value_or(-99);
  };
  CHECK(ammo_after("'subtract': 1") == 4);
  CHECK(ammo_after("'add': {'key': 'ammo'}") == 8);
  CHECK(ammo_after("'multiply': 0.3") == 2);
  CHECK(ammo_after("'subtract': 7, 'at_least': 0") == 0);
  CHECK(ammo_after("'value': 9") == 9);
  CHECK(ammo_after("'erase': true") == 5);
  CHECK(ammo_after("'multiply': 1e300") == 5);
  CHECK(last == Status::failed);

  put("enemy", EntityId{3, 1});
  begin("utility", keys +
                       "'actions': [{'name': 'u', 'task': {'name': 'set', 'parameters': {'key': 'rival', "
                       "'value': {'key': 'enemy'}}}}]");
  run();
  CHECK(board.find(BlackboardKey<EntityId>{"rival"}) == EntityId{3, 1});
  begin("tree", "'root': {'type': 'set', 'key': 'level', 'add': 1}");
  run();
  CHECK(why() == Has{"is not set"});
}

TEST_CASE_METHOD(Mind, "a key that is not declared, or has the wrong type, is refused with its line") {
  const std::string keys = "'keys': {'ammo': 'integer', 'mood': 'text'},\n'root': ";
  CHECK(refused("tree", keys + "{'key': 'amo'}") ==
        "ai/main.json:3:17: root.key: unknown blackboard key \"amo\"; did you mean \"ammo\"?");
  CHECK(refused("tree", keys + "{'key': 'courage'}") == Has{"declare it under \"keys\""});
  CHECK(refused("tree", keys + "{'name': 'a', 'parameters': {'target': {'key': 'ammo'}}}") ==
        "ai/main.json:3:48: root.parameters.target: needs the type vector, but the key \"ammo\" has the type "
        "integer");
  CHECK(refused("tree", keys + "{'name': 'a', 'parameters': {'updates': {'key': 'level'}}}") ==
        Has{"needs the type integer"});
  CHECK(refused("tree", keys + "{'key': 'mood', 'op': 'lt', 'value': 1}") ==
        Has{"3:17: root.key: the key \"mood\" has the type text, which has no order"});
  CHECK(refused("tree", keys + "{'key': 'mood', 'value': 1}") == Has{"root.value: must be a string"});
  CHECK(refused("tree", keys + "{'type': 'set', 'key': 'ammo', 'text': 'x'}") ==
        Has{"has the type integer, not text"});
  CHECK(refused("tree", keys + "{'type': 'set', 'key': 'ammo', 'add': 0.5}") ==
        Has{"must be a whole number"});
  CHECK(refused("tree", keys + "{'type': 'set', 'key': 'mood', 'add': 1}") == Has{"which is not a number"});
  CHECK(refused("tree", keys + "{'type': 'set', 'key': 'ammo', 'add': 1, 'value': 2}") ==
        Has{"needs one of the keys"});
  CHECK(refused("tree", keys + "{'not': 'above'}") ==
        Has{"3:17: root.not: in the parameters of \"above\", the key \"number\" is missing"});
  CHECK(refused("tree", "'keys': {'alarm': 'text'}, 'root': 'a'") ==
        Has{"2:19: keys.alarm: the key \"alarm\" is declared elsewhere with the type boolean"});
  CHECK(refused("tree", "'keys': {'n': {'type': 'integer', 'value': 'x'}}, 'root': 'a'") ==
        Has{"keys.n.value: must be a whole number"});
  CHECK(
      refused("utility",
              "'keys': {'mood': 'text'}, 'actions': [{'name': 'a', 'considerations': [{'key': 'mood'}]}]") ==
      Has{"is not a number"});
  CHECK(refused("chart", "'states': {'s': {'task': {'key': 'courage'}}}") == Has{"unknown blackboard key"});
}

TEST_CASE_METHOD(Mind, "a nested brain has the keys around it, and keeps its own") {
  const std::string inside =
      "{'schema': 'wits-tree', 'keys': {'mine': 'boolean'}, 'root': {'all': [{'key': 'ours'}, {'key': "
      "'mine'}]}}";
  const std::string around =
      "'keys': {'ours': 'boolean'}, 'root': {'type': 'sequence', 'children': [" + inside;
  CHECK(refused("tree", around + "]}") == "accepted");
  CHECK(refused("tree", around + ", {'key': 'mine'}]}") ==
        Has{"root.children[1].key: unknown blackboard key \"mine\""});
}

TEST_CASE_METHOD(Mind, "a file that declares no keys may use the game's, but not a near miss of one") {
  const auto with = [&](const std::string& nodes) {
    return refused("tree", "'root': {'type': 'sequence', 'children': [\n" + nodes + "]}");
  };
  CHECK(with("{'type': 'compare', 'key': 'courage'}, {'type': 'set', 'key': 'waypoint', 'integer': 1}") ==
        "accepted");
  CHECK(with("{'type': 'compare', 'key': 'alarmm'}") ==
        Has{"3:28: root.children[0].key: unknown blackboard key \"alarmm\"; did you mean \"alarm\"?"});
  CHECK(with("{'type': 'compare', 'key': 'spoted'},\n{'type': 'set', 'key': 'spotted', 'boolean': true}") ==
        Has{"3:28: root.children[0].key: unknown blackboard key \"spoted\"; did you mean \"spotted\"?"});
  CHECK(with("{'name': 'a', 'parameters': {'amount': {'key': 'courage'}}}") ==
        Has{"unknown blackboard key \"courage\""});
  CHECK(refused("utility", "'actions': [{'name': 'a', 'considerations': [{'blackboard': 'levell'}]}]") ==
        Has{"did you mean \"level\""});
}

#include <string>
#include <wits/goals.hpp>
#include <wits/replay.hpp>
#include <wits/world.hpp>

#include "mind.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE_METHOD(Mind, "nested brains are explained in words") {
  const Result<Task> nested =
      read("chart", R"('states': {'idle': {'arrows': [{'after': 0, 'to': 'hunt'}]}, 'hunt': {'task': {
    'type': 'selector', 'children': [
      {'name': 'a', 'parameters': {'other': {'key': 'enemy'}}},
      {'schema': 'wits-utility', 'name': 'mood', 'actions': [{'name': 'prepare', 'task': {
        'schema': 'wits-planner', 'facts': {'loud': 'alarmed'}, 'goals': [{'id': 'warn', 'conditions': {'loud': true}}],
        'actions': [{'id': 'ring', 'effects': {'loud': true}, 'task': {'type': 'wait', 'seconds': 9}}]}}]}]}}})");
  World world;
  auto& brains = world.add_system<BrainRegistry>();
  const EntityId agent = *world.entities().add({});
  REQUIRE_OK(brains.define("orc", *nested));
  REQUIRE_OK(brains.assign(agent, "orc"));
  for (int tick = 0; tick < 2; ++tick) world.step(0.5).value();
  std::string words;
  for (const Sentence& sentence : describe(world, world.explain(agent)))
    words += std::string(sentence.depth, ' ') + sentence.text + '\n';
  CHECK(words == R"(Thinks with the brain "orc".
Has been in the state "hunt" for 0.5 s.
 Came from "idle" by the transition "time for hunt".
 The selector is running.
  The task "a" failed just now.
   That is because a needs other, but the key "enemy" is not set.
  The task "mood" is running.
   Chose "prepare".
    "prepare" scores 1.
    The plan for "warn" is ring.
     That goal is met once loud = true.
     Is at step 1, "ring".
     The wait is running.
      Seconds left 8.5.
)");
}

#include <cstddef>
#include <string>
#include <wits/fsm.hpp>
#include <wits/goals.hpp>
#include <wits/goap.hpp>
#include <wits/replay/describe.hpp>

#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string words(const World& world, const Value& reasons) {
  std::string text;
  for (const Sentence& sentence : describe(world, reasons))
    text += std::string(std::size_t{2} * sentence.depth, ' ') + sentence.text + '\n';
  return text;
}

struct Chore {
  static constexpr bool stateless = true;
  Status outcome = Status::running;

  [[nodiscard]] Status update(const TaskContext& /*context*/) const { return outcome; }
};

template <class Decider>
std::string words_after(int updates, Decider decider) {
  World world;
  Random random;
  Blackboard blackboard;
  for (int tick = 1; tick <= updates; ++tick) {
    const TaskContext root{.dt = 0.5, .now = 0.5 * tick};
    decider.update(root.with(random).with(blackboard));
  }
  return words(world, Value::object({{"brains", decider.explain()}}));
}

goap::PlanTask planner(const goap::Action& first, Status outcome) {
  const auto actions = make_shared_object<goap::ActionRegistry>();
  actions->add({first, Chore{outcome}}).value();
  actions->add({goap::Action("claim").needs("near", true).sets("claimed", true), Chore{}}).value();
  return *goap::PlanTask::create({.actions = actions,
                                  .goals = {{goap::Goal("loot").needs("claimed", true)}},
                                  .sense = [](const TaskContext&, goap::State&) {}});
}

}  // namespace

TEST_CASE("a machine tells of the transition that it took") {
  const std::string text = words_after(3, *StateChart("guard")
                                               .state("patrol", Chore{Status::succeeded})
                                               .state("chase", Chore{})
                                               .on_success("patrol", "chase")
                                               .build());
  CHECK(text == Has{"Has been in the state \"chase\""});
  CHECK(text == Has{"\n  Came from \"patrol\" by the transition"});
}

TEST_CASE("a scored choice tells of the winner and of each candidate's score") {
  const auto always = [](double score) { return [score](const TaskContext&) { return score; }; };
  const std::string text = words_after(
      1, *Think::create({.evaluators = {{.name = "eat", .desirability = always(0.25), .goal = Chore{}},
                                        {.name = "rest", .desirability = always(0.75), .goal = Chore{}}}}));
  CHECK(text == Has{"Chose \"rest\""});
  CHECK(text == Has{"\n  \"eat\" scores 0.25.\n  \"rest\" scores 0.75.\n"});
}

TEST_CASE("a planner tells of its plan or of what blocks one and of why it replanned") {
  const goap::Action approach = goap::Action("approach").sets("near", true);
  CHECK(words_after(1, planner(approach, Status::running)) ==
        Has{"The plan for \"loot\" is approach, claim.\n  That goal is met once claimed = true.\n  Is at "
            "step 1, \"approach\"."});
  CHECK(words_after(2, planner(approach, Status::failed)) == Has{"the step \"approach\" failed"});
  const std::string blocked =
      words_after(1, planner(goap::Action(approach).needs("has_boat", true), Status::running));
  CHECK(blocked == Has{"No plan reaches \"loot\": unreachable."});
  CHECK(blocked == Has{"has_boat"});
}

TEST_CASE("a game's own reasons are listed by their keys and entities by their names") {
  World world;
  const EntityId ann = world.entities().add({.name = "ann"}).value();
  const Value mood = Value::object({{"hit_points", 12.3456}, {"target", to_value(ann)}, {"unset", nullptr}});
  CHECK(words(world, Value::object({{"mood", mood}})) == "Mood: hit points 12.35; target ann.\n");
}

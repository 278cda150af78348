#include <array>
#include <cstdint>
#include <string_view>
#include <support/test.hpp>
#include <wits/fsm.hpp>
#include <wits/goals.hpp>
#include <wits/tree.hpp>
#include <wits/utility.hpp>
#include <wits/world.hpp>

using namespace wits;
using namespace wits::test;

namespace {

struct Chore {
  static constexpr std::string_view kind = "chore";
  int left = 3;

  Status update(const TaskContext& context) {
    if (left == 0) return context.random().below(3) > 0 ? Status::succeeded : Status::failed;
    context.get<Blackboard>().set(BlackboardKey<std::int64_t>{"left"}, --left).value();
    return Status::running;
  }
  void fields(Archive& archive) { archive.field("left", left, Limits::between(0, 9)); }
};

/// Each of the deciders, one inside the next.
Task all_deciders() {
  const auto whim = [](const TaskContext& context) { return context.random().next(); };
  TaskRegistry chores;
  chores.add(Chore{}).value();
  const auto queue_two = [](const TaskContext&, CompositeGoal& self) {
    for (const int left : {1, 2}) (void)self.add(Chore{left});
  };
  const Task errand = *CompositeGoal::create({chores, queue_two, 2, 1});
  const Task think =
      *Think::create({.evaluators = {{"a", whim, errand}, {"b", whim, Chore{}}}, .once = true});
  const Task utility = *UtilitySelector::create(
      {.actions = {{"a", think, {{"whim", whim}}, 1, 3, 0.3}, {"b", Chore{}, {{"whim", whim}}}},
       .once = true});
  const Task machine =
      *StateChart().state("a", utility).state("b", errand).on_success("a", "b").global(Chore{}).build();
  const TreeNode beside =
      TreeNode::reactive_sequence({TreeNode::cooldown(0.2, TreeNode::task(Chore{0})), TreeNode::task(think)});
  return *BehaviorTree::create(
      TreeNode::parallel({TreeNode::task(machine), TreeNode::retry(9, beside), TreeNode::wait(1)}));
}

struct Game {
  World world;
  BrainRegistry& brains = world.add_system<BrainRegistry>();

  explicit Game(const Task& brain) { brains.define("all", brain).value(); }
  void step(int count) {
    for (; count > 0; --count) world.step(0.1).value();
  }
};

/// Counts the nodes down in `skip`, and replaces the one at which it reaches 0.
Value damaged(const Value& node, int& skip, const Value& replacement) {
  if (skip-- == 0) return replacement;
  if (!node.is_object() && !node.is_array()) return node;
  Value copy = node.is_object() ? Value::object() : Value::array();
  for (const Value& element : node.elements()) copy.push_back(damaged(element, skip, replacement));
  for (const Value::Member& member : node.members())
    copy.append(member.name, damaged(member.value, skip, replacement));
  return copy;
}

}  // namespace

TEST_CASE("deciders nested in each other resume from a save at any tick and allocate nothing") {
  const Task brain = all_deciders();
  Game first(brain);
  REQUIRE_OK(first.brains.assign(*first.world.entities().add({}), "all"));
  for (int tick = 0; tick < 60; ++tick) {
    Game second(brain);
    REQUIRE_OK(second.world.load(first.world.save()));
    first.step(7);
    second.step(7);
    REQUIRE(first.world.hash() == second.world.hash());
  }
  CHECK(count_allocations([&] { first.step(300); }) == 0);
}

TEST_CASE("a damaged save of nested deciders is refused whole or else runs and saves again") {
  const Task brain = all_deciders();
  const std::array<Value, 10> replacements{nullptr, true, false,     0,        7,
                                           "a",     "b",  "running", "failed", "0000000000000000"};
  Game source(brain);
  Game target(brain);
  const EntityId agent = *source.world.entities().add({});
  REQUIRE_OK(source.brains.assign(agent, "all"));
  Random random = Random::mixed(1, 0);
  std::array<int, 2> outcomes{};
  for (int round = 0; round < 600; ++round) {
    source.step(1);
    Value save = to_value(source.world);
    int skip = static_cast<int>(random.below(110));
    const Value& replacement = replacements[random.below(10)];
    save.set("systems", damaged(save["systems"], skip, replacement));
    const std::uint64_t before = target.world.hash();
    const bool accepted = static_cast<bool>(target.world.load(save.to_json()));
    ++outcomes[accepted ? 1 : 0];
    if (!accepted) REQUIRE(target.world.hash() == before);
    (void)target.world.explain(agent);
    target.step(3);
    REQUIRE_OK(target.world.load(target.world.save()));
  }
  CHECK(outcomes[0] > 100);
  CHECK(outcomes[1] > 50);
}

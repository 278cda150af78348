// Several conditions, or several effects, on one key.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <support/test.hpp>
#include <type_traits>
#include <vector>
#include <wits/core/random.hpp>
#include <wits/goap.hpp>

using namespace wits;
using namespace wits::test;

namespace {

static_assert(std::is_same_v<decltype(goap::Goal("g").needs("k", 1).priority(1)), goap::Goal>);
static_assert(std::is_same_v<decltype(goap::Action("a").cost(1).needs("k", 1).adds("k", 1)), goap::Action>);
static_assert(std::is_same_v<decltype(goap::State().set("k", 1)), goap::State>);

goap::Condition any_small_condition(Random& random) {
  const auto comparison = static_cast<goap::Comparison>(1 + random.below(6));
  const int one = static_cast<int>(random.below(12));
  return {comparison, one, static_cast<int>(random.below(12))};
}

bool all_pass(const std::vector<goap::Condition>& conditions, int value) {
  const goap::Fact fact = value;
  return std::ranges::all_of(conditions, [&](const goap::Condition& each) { return each.holds(&fact); });
}

/// A change of one number, which stays within 0 to 11.
struct DialMove {
  std::vector<goap::Condition> needs{goap::between(0, 11)};
  goap::Effect effect{};
};

std::vector<goap::Condition> with_more_conditions(Random& random, std::vector<goap::Condition> conditions,
                                                  std::uint32_t count) {
  while (count > 0) {
    conditions.push_back(any_small_condition(random));
    bool can_hold = false;
    for (int value = 0; value < 12; ++value) can_hold = can_hold || all_pass(conditions, value);
    can_hold ? void(--count) : conditions.pop_back();
  }
  return conditions;
}

std::optional<std::size_t> fewest_dial_moves(int start, const std::vector<goap::Condition>& goal,
                                             const std::vector<DialMove>& moves) {
  std::map<int, std::size_t> steps{{start, 0}};
  std::vector<int> queue{start};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int value = queue[next];
    if (all_pass(goal, value)) return steps[value];
    for (const DialMove& move : moves) {
      const goap::Fact before = value;
      const int after = *move.effect.applied_to(&before).as<int>();
      if (all_pass(move.needs, value) && steps.emplace(after, steps[value] + 1).second)
        queue.push_back(after);
    }
  }
  return std::nullopt;
}

}  // namespace

TEST_CASE("at least 2 and then at most 5 both hold") {
  using namespace goap;
  const Goal goal = Goal("some").needs("wood", at_least(2)).needs("wood", at_most(5));
  const Action stack = Action("stack").needs("wood", at_most(5)).needs("wood", at_least(2));
  for (int wood = 0; wood < 8; ++wood) {
    CHECK(goal.is_met({{"wood", wood}}) == (wood >= 2 && wood <= 5));
    CHECK(stack.can_run({{"wood", wood}}) == (wood >= 2 && wood <= 5));
  }
  const std::vector actions{Action("fell").adds("wood", 9), Action("chop").cost(3).adds("wood", 1)};
  CHECK(find_plan({{"wood", 0}}, goal, actions)->actions == Vector<Name>{"chop", "chop"});

  const Goal reversed =
      Goal("some").needs("wood", at_most(5)).needs("wood", at_least(2)).needs("wood", at_most(5));
  CHECK(hash_of(reversed) == hash_of(goal));
  CHECK(hash_of(from_json<Goal>(to_json(Goal(goal).needs("wood", 3))).value()) ==
        hash_of(Goal(goal).needs("wood", 3)));
}

TEST_CASE("plans agree with breadth-first search when one key has many conditions") {
  int found = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Random random = Random::mixed(seed, 15);
    std::vector<DialMove> moves(5);
    std::vector<goap::Action> actions;
    for (DialMove& move : moves) {
      move.needs = with_more_conditions(random, move.needs, random.below(3));
      const auto operation = static_cast<goap::Operation>(seed % 3 == 0 ? 0 : random.below(3));
      move.effect = {operation,
                     static_cast<int>(1 + random.below(operation == goap::Operation::set ? 11 : 3))};
      goap::Action& action = actions.emplace_back(std::to_string(actions.size())).causes("dial", move.effect);
      for (const goap::Condition& need : move.needs) action.needs("dial", need);
    }
    const std::vector<goap::Condition> wanted = with_more_conditions(random, {}, 3);
    goap::Goal goal;
    for (const goap::Condition& need : wanted) goal.needs("dial", need);
    const auto start = static_cast<int>(random.below(12));
    const goap::Plan plan = goap::find_plan({{"dial", start}}, goal, actions, {.table_size = 256}).value();
    REQUIRE((plan.found() ? std::optional(plan.actions.size()) : std::nullopt) ==
            fewest_dial_moves(start, wanted, moves));
    found += plan.actions.empty() ? 0 : 1;
  }
  CHECK(found > 60);
}

TEST_CASE("conditions that exclude each other are refused") {
  using namespace goap;
  const auto compiled = [](const Condition& one, const Condition& other) {
    return refusal(Domain::compile({Action("go").needs("at", one).needs("at", other)}));
  };
  CHECK(compiled("camp", "fort") == Has{R"(actions[0].preconditions.at: every condition on a key must hold, )"
                                        R"(but no x has x = "camp" and x = "fort")"});
  CHECK(compiled(more_than(1), less_than(2)) == Has{"no x has"});
  CHECK(compiled(more_than(1.0), less_than(2.0)) == "accepted");
  CHECK(compiled(between(1, 2), other_than(1)) == "accepted");
  CHECK(compiled(other_than(true), other_than(false)) == "accepted");
  CHECK(refusal(find_plan({}, Goal().needs("open", true).needs("open", false), {})) ==
        Has{"goal.open: every"});
}

TEST_CASE("a problem file lists the conditions of one key") {
  const auto with_goal = [](const std::string& conditions) {
    return goap::read_problem(R"({"actions": [], "goal": {"heat": )" + conditions + "}}");
  };
  const goap::Goal goal = with_goal(R"([{"op": "gt", "value": 1}, {"op": "lt", "value": 2}])")->goal;
  CHECK((goal.is_met({{"heat", 1.5}}) && !goal.is_met({{"heat", 1}}) && !goal.is_met({{"heat", 2}})));
  CHECK(refusal(with_goal(R"([{"op": "gt", "value": 3}, {"op": "lt", "value": 2}])")) ==
        Has{"goal.heat: every"});
  CHECK(refusal(with_goal(R"([{"op": "gt", "value": 1}, 2])")) == Has{"goal.heat[1]: in a list"});
  CHECK(refusal(with_goal(R"(["low", "high"])")) == Has{"but is an array"});
  CHECK(refusal(with_goal("[]")) == Has{"but is an array"});
  CHECK(refusal(with_goal(R"(1, "heat": 2)")) == Has{"\"heat\""});
}

TEST_CASE("the effects on one key apply in the order given") {
  Random random("effects");
  for (int round = 0; round < 200; ++round) {
    goap::Action action("trade");
    goap::Fact expected = 7;
    for (std::uint32_t count = 2 + random.below(3); count > 0; --count) {
      const auto operation = static_cast<goap::Operation>(random.below(3));
      const goap::Effect effect{operation, static_cast<int>(random.below(21)) - 10};
      action.causes("gold", effect);
      expected = effect.applied_to(&expected);
    }
    goap::State state{{"gold", 7}};
    action.apply(state);
    REQUIRE(state.get<double>("gold") == static_cast<double>(expected.code()));
  }
  CHECK(refusal(goap::Domain::compile({goap::Action("a").sets("at", "camp").adds("at", 1)})) ==
        Has{R"("at" has the integer 1 after the string "camp")"});
  CHECK(broken_assert([] { (void)goap::State{{"a", 1}, {"a", 2}}; }) == Has{"given twice"});
}

TEST_CASE("a sliced search ends though its actions change on every call") {
  const goap::Action dig = goap::Action("dig").adds("depth", 1);
  const std::array domains{goap::Domain::compile({dig}).value(),
                           goap::Domain::compile({dig, goap::Action("rest").sets("fresh", true)}).value()};
  goap::Search search(goap::Planner(), domains[0]);
  REQUIRE_OK(search.begin({}, goap::Goal().needs("depth", 30)));
  for (std::size_t call = 0; call < 20; ++call) {
    search.use(domains[call % 2]);
    REQUIRE_OK(search.advance(2));
  }
  CHECK(search.plan().actions.size() == 30);
}

TEST_CASE("a receipt undoes its own actions after a load or a rewind") {
  const goap::RunnableAction zap{goap::Action("zap")};
  const goap::RunnableAction glow{goap::Action("glow")};
  goap::ActionRegistry actions;
  const auto staff = actions.add(zap, "items").value();
  REQUIRE_OK(actions.add(glow, "items"));

  goap::ActionRegistry loaded;
  REQUIRE_OK(loaded.add(glow, "catalog"));
  REQUIRE_OK(loaded.add(zap, "catalog"));
  REQUIRE_OK(load_json(loaded, to_json(actions)));
  CHECK(loaded.undo(from_json<goap::ActionRegistry::Receipt>(to_json(staff)).value()) == 1);
  CHECK((!loaded.contains("zap") && loaded.contains("glow")));

  Checkpoint before;
  before.capture(actions);
  REQUIRE(actions.undo(staff) == 1);
  REQUIRE_OK(actions.add(zap, "items"));
  before.restore(actions);
  CHECK(actions.undo(staff) == 1);
  CHECK(hash_of(actions) == hash_of(loaded));
}

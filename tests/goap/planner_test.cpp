#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <vector>
#include <wits/goap.hpp>

using namespace wits;
using namespace wits::goap;
using namespace wits::test;

namespace {

enum class Location : std::uint8_t { camp, forest };
constexpr std::array<std::string_view, 2> enum_names(Location /*location*/) { return {"camp", "forest"}; }
enum class Rank : std::uint8_t { low, high };

template <class T>
concept Orderable =
    requires(T bound) { at_least(bound); } || requires(T bound) { at_most(bound); } ||
    requires(T bound) { more_than(bound); } || requires(T bound) { less_than(bound); } ||
    requires(T bound) { between(bound, bound); } || requires(T amount) { Action().adds("x", amount); };
static_assert(Orderable<int> && Orderable<double> && Orderable<Fact>);
static_assert(!Orderable<const char*> && !Orderable<std::string> && !Orderable<bool> && !Orderable<Location>);

using Actions = std::vector<Action>;

/// Such as "walk chop = 3", an outcome's name, or an error's message.
std::string shown(const Result<Plan>& plan) {
  if (!plan) return plan.error().message;
  if (!plan->found()) return to_value(plan->outcome).as_string().str();
  std::string text;
  for (const Name& id : plan->actions) text += id.str() + ' ';
  return text + "= " + Value(plan->cost).to_json();
}

std::string planned(const goap::State& start, const Goal& goal, const Actions& actions,
                    const SearchOptions& options = {}) {
  return shown(find_plan(start, goal, actions, options));
}

std::string why(const goap::State& start, const Goal& goal, const Actions& actions,
                const SearchOptions& options = {}) {
  return explain(Domain::compile(actions).value(), start, goal, options)->describe();
}

/// Eight switches, which take many expansions without tables.
struct Switches {
  Switches() {
    Actions actions;
    for (int index = 0; index < 8; ++index) {
      const std::string key = "a switch with a long name " + std::to_string(index);
      actions.push_back(Action("flip " + key).cost(1 + index % 3).sets(key, true).adds("effort", 0.5));
      goal.needs(key, true);
    }
    domain = Domain::compile(actions).value();
    goal.needs("effort", at_least(1.0));
  }

  Domain domain;
  Goal goal{"all"};
  goap::State start{{"effort", 0.25}, {"count", INT64_MAX}, {"at", "home"}};
  SearchOptions options{.table_size = 0};
};

}  // namespace

TEST_CASE("a state holds typed facts and acts as a collection") {
  const goap::State state{
      {"has_tools", true}, {"materials", 10}, {"energy", 100.0}, {"location", "workshop"}};
  CHECK(state.get<double>("energy") == 100.0);
  CHECK(state.get<std::string>("location") == "workshop");
  CHECK(state.find("energy")->type() == FactType::decimal);
  CHECK((state.contains("materials") && state.size() == 4));
  CHECK_FALSE((state.get<int>("energy") || state.get<bool>("materials") || state.get<int>("absent")));

  goap::State current;
  current.set("energy", 50.0).merge(state).merge(std::map<std::string, int>{{"gold", 300}});
  CHECK(current.get<std::int64_t>("materials") == 10);
  CHECK_FALSE(current.get<std::uint8_t>("gold"));
  CHECK(current.erase("has_tools"));
  CHECK(current.to_value().to_json() == R"({"energy":100,"gold":300,"location":"workshop","materials":10})");

  current.set("location", Location::forest).set("rank", Rank::high);
  CHECK(current.get<Location>("location") == Location::forest);
  CHECK(current.get<Rank>("rank") == Rank::high);
  CHECK_FALSE(state.get<Location>("location"));
}

TEST_CASE("decimals are exact and unfit numbers are refused") {
  CHECK(Fact(0.1).plus(0.2) == Fact(0.3));
  CHECK(Fact(INT64_MAX).plus(1) == Fact(INT64_MAX));
  CHECK(Fact(-2).minus(INT64_MAX) == Fact(INT64_MIN));
  CHECK(refusal(Fact::from_number(1e16)) == Has{"must be from -9.2e15 to 9.2e15"});
  CHECK(broken_assert([] { (void)goap::State().set("x", std::nan("")); }) == Has{"a decimal must be"});
  const Fact step = Fact::from_number(1.5).value();
  CHECK(planned({{"heat", 0.0}}, Goal().needs("heat", 3.0),
                {Action("warm").needs("heat", at_most(step)).adds("heat", step)}) == "warm warm = 2");
}

TEST_CASE("conditions compare and a missing key passes only other_than") {
  const Goal ready = Goal("ready")
                         .needs("has_tools", true)
                         .needs("location", "workshop")
                         .needs("level", 5)
                         .needs("gold", at_least(100))
                         .needs("alert_level", at_most(0))
                         .needs("health", more_than(0))
                         .needs("weight", less_than(10.0))
                         .needs("temperature", between(24.0, 20.0))
                         .needs("weather", other_than("storm"));
  const goap::State good{{"has_tools", true}, {"location", "workshop"}, {"level", 5},
                         {"gold", 100},       {"alert_level", 0},       {"health", 1},
                         {"weight", 9.999},   {"temperature", 24.0}};
  CHECK(planned(good, ready, {}) == "= 0");
  const goap::State spoilers{{"has_tools", false}, {"location", "camp"},    {"level", 4},
                             {"gold", 99},         {"alert_level", 1},      {"health", 0},
                             {"weight", 10.0},     {"temperature", 24.001}, {"weather", "storm"}};
  for (const auto& [key, fact] : spoilers) {
    goap::State bad = good;
    CHECK_FALSE(ready.is_met(bad.set(key, fact)));
    CHECK(planned(bad, ready, {}) == "unreachable");
    bad.erase(key);
    CHECK(ready.is_met(bad) == (key == "weather"));
  }
}

TEST_CASE("effects set and add and subtract") {
  const Action craft = Action("craft_item")
                           .cost(2)
                           .needs("materials", at_least(5))
                           .needs("energy", at_least(50.0))
                           .sets("has_item", true)
                           .sets("location", "workshop")
                           .adds("items_crafted", 1)
                           .subtracts("materials", 5)
                           .adds("experience", 10.0)
                           .subtracts("energy", 25.0);
  goap::State state{{"materials", 12}, {"energy", 100.0}};
  CHECK(planned(state, Goal().needs("items_crafted", 2), {craft}) == "craft_item craft_item = 4");
  craft.apply(state);
  CHECK(state == goap::State{{"materials", 7},
                             {"energy", 75.0},
                             {"has_item", true},
                             {"location", "workshop"},
                             {"items_crafted", 1},
                             {"experience", 10.0}});
}

TEST_CASE("the cheapest plan is found and costs sum exactly") {
  const Actions actions = {
      Action("move_to_tree").sets("at_tree", true),
      Action("chop_tree").cost(2).needs("has_axe", true).needs("at_tree", true).sets("has_wood", true)};
  CHECK(planned({{"has_wood", false}, {"has_axe", true}, {"at_tree", false}},
                Goal("gather_wood").needs("has_wood", true), actions) == "move_to_tree chop_tree = 3");
  CHECK(find_plan({}, Goal().needs("n", 10), Actions{Action("a").cost(0.1).adds("n", 1)})->cost == 1.0);
  CHECK(planned({}, Goal().needs("n", 1), {Action("a").cost(1.23456).adds("n", 1)}) == "a = 1.235");
  CHECK(planned({}, Goal().needs("n", 2), {Action("a").cost(9e15).adds("n", 1)}) ==
        Has{"no plan costs less than"});
  CHECK(planned({}, Goal().needs("n", 1),
                {Action("\uFF21").adds("n", 1), Action("\U0001F600").adds("n", 1)}) == "\U0001F600 = 1");
}

TEST_CASE("goals are tried by priority") {
  const Domain domain =
      Domain::compile({Action("eat").sets("hungry", false), Action("nap").sets("tired", false)}).value();
  std::vector<Goal> goals = {Goal("rest").priority(1).needs("tired", false),
                             Goal("get_rich").priority(50).needs("gold", at_least(100)),
                             Goal("eat").priority(10).needs("hungry", false)};
  const Result<Plan> plan = Planner().plan_by_priority(domain, {{"hungry", true}, {"gold", 0}}, goals);
  CHECK(shown(plan) == "eat = 1");
  CHECK(plan->goal == 2);
  CHECK(shown(Planner().plan_by_priority(domain, {}, goals, {.max_expansions = 0})) == "expansion-limit");
  CHECK(shown(Planner().plan_by_priority(domain, {}, {})) == "unreachable");
}

TEST_CASE("bad definitions are refused before any search") {
  const auto with = [](const Action& action) {
    return planned({{"energy", 1.5}}, Goal(), {Action("ok"), action});
  };
  CHECK(with(Action("a").cost(-1)) == Has{"actions[1].cost: must be from 0 to"});
  CHECK(with(Action("a").cost(std::nan(""))) == Has{"NaN, in \"a\""});
  CHECK(with(Action("a").cost(std::numeric_limits<double>::infinity())) == Has{"must be finite"});
  CHECK(with(Action("a").cost(1e16)) == Has{"actions[1].cost"});
  CHECK(with(Action("ok")) == "actions[1].id: there is already an action \"ok\"");
  CHECK(with(Action()) == "actions[1].id: must not be empty");
  CHECK(with(Action("a").adds("energy", 5)) ==
        "state.energy: \"energy\" has the decimal 1.5 in the state, but the integer 5 in the effects of "
        "\"a\"; a key has one type");
  CHECK(with(Action("a").needs("x", true).sets("x", "yes")) == Has{"actions[1].effects.x: "});
  CHECK(with(Action("a").needs("x", at_least(Fact("high")))) ==
        Has{"preconditions.x.value: \"gte\" needs a number"});
  CHECK(with(Action("a").needs("x", between(Fact(1), Fact(2.5)))) == Has{"both integers or both decimals"});
  CHECK(with(Action("a").adds("x", Fact(true))) == Has{"\"add\" needs a number, but has the boolean true"});
  CHECK(planned({{"x", 1.0}}, Goal().needs("x", 1), {}) == Has{"the integer 1 in the goal"});
  CHECK(planned({}, Goal().needs("x", at_most(Fact("a"))), {}) == Has{"goal.x.value: "});
  CHECK(planned({}, Goal(), {Action("walk")}, {.without = {"wlak"}}) == Has{"did you mean \"walk\""});
  CHECK(planned({}, Goal(), {}, {.max_megabytes = 0}) == Has{"options.max_megabytes"});
}

TEST_CASE("a cost function sees earlier steps and is held to its minimum") {
  const auto dearer_when_tired = [](const goap::State& state) {
    return state.get<bool>("tired") == true ? 9.0 : 1.0;
  };
  Actions actions = {Action("dig").sets("dug", true).sets("tired", true),
                     Action("rest").cost(2).sets("tired", false),
                     Action("haul").needs("dug", true).cost(dearer_when_tired, 1).sets("done", true)};
  CHECK(planned({}, Goal().needs("done", true), actions) == "dig rest haul = 4");
  actions[2].cost(dearer_when_tired, 2);
  CHECK(planned({}, Goal().needs("done", true), actions) ==
        Has{"\"haul\" gave 1, but must give from its minimum of 2"});
}

TEST_CASE("a shortcut that spoils the finish is not taken in any order of registration") {
  Action finish = Action("finish").needs("p", true).needs("q", false);
  Action salvage = Action("salvage").cost(5).needs("p", true).needs("q", true);
  goap::State start;
  Goal goal;
  for (const char* key : {"p", "q", "r", "s", "t", "u"}) {
    start.set(key, false);
    goal.needs(key, true);
    finish.sets(key, true);
    salvage.sets(key, true);
  }
  Actions actions = {finish, Action("prime").cost(2).sets("p", true),
                     Action("rush").sets("p", true).sets("q", true), salvage};
  do {
    CHECK(planned(start, goal, actions) == "prime finish = 3");
  } while (std::ranges::next_permutation(actions, {}, &Action::id).found);
}

TEST_CASE("a step repeats when its product is used up and is shared when it is not") {
  CHECK(planned({}, Goal().needs("coin", true).needs("ammo", true),
                {Action("loot").cost(4).sets("coin", true),
                 Action("buy").needs("coin", true).sets("coin", false).sets("ammo", true)}) ==
        "loot buy loot = 9");
  CHECK(planned(
            {}, Goal().needs("gun", true).needs("vest", true),
            {Action("walk").cost(8).sets("there", true), Action("gun").needs("there", true).sets("gun", true),
             Action("vest").cost(2).needs("there", true).sets("vest", true)}) == "walk vest gun = 11");
}

TEST_CASE("an endless counter is planned over and ends within the limits") {
  const Action add = Action("add").cost(0.5).adds("x", 10);
  const Plan plan = find_plan({{"x", 0}}, Goal().needs("x", more_than(100)), Actions{add}).value();
  CHECK((plan.actions.size() == 11 && plan.cost == 5.5));
  CHECK(planned({{"x", 0}}, Goal().needs("x", 105), {add}) == "unreachable");

  const Actions both_ways = {add, Action("take").subtracts("x", 10)};
  const Plan endless = find_plan({{"x", 0}}, Goal().needs("x", 105), both_ways).value();
  CHECK((endless.outcome == Outcome::expansion_limit && endless.expanded == 2048));
  CHECK(planned({}, Goal().needs("x", 105), both_ways, {.max_expansions = unlimited, .max_megabytes = 1}) ==
        "memory-limit");
}

TEST_CASE("a depth limit gives the cheapest plan that is short enough") {
  const Actions actions = {Action("step").adds("x", 1), Action("jump").cost(5).adds("x", 2)};
  const Goal goal = Goal().needs("x", 4);
  CHECK(find_plan({}, goal, actions)->cost == 4);
  CHECK(find_plan({}, goal, actions, {.max_depth = 3})->cost == 7);
  CHECK(planned({}, goal, actions, {.max_depth = 1}) == "depth-limit");
}

TEST_CASE("with no plan it says which condition cannot be met and why") {
  const Actions actions = {Action("open").needs("has_key", true).sets("open", true),
                           Action("steal").needs("skill", at_least(3)).sets("has_key", true),
                           Action("buy_hat").needs("coin", true).sets("coin", false).sets("hat", true),
                           Action("buy_map").needs("coin", true).sets("coin", false).sets("map", true),
                           Action("earn").adds("gold", 10)};
  const goap::State start{{"skill", 1}, {"coin", true}, {"open", false}};
  CHECK(
      why(start, Goal().needs("open", true).needs("hat", true), actions) ==
      "the goal needs open = true, but it is false and open, which could make that true, can never run\n"
      "  open needs has_key = true, but it is missing and steal, which could make that true, can never run\n"
      "    steal needs skill >= 3, but it is 1 and no action can make that true\n");
  CHECK(why(start, Goal().needs("hat", true).needs("map", true).needs("gold", 10), actions) ==
        "the goal needs hat = true and map = true, which can never hold at the same time\n");
  CHECK(why(start, Goal().needs("gold", 15), actions) == Has{"earn can never bring it there"});
  CHECK(why(start, Goal().needs("hat", true), actions, {.without = {"buy_hat"}}) == Has{"is not available"});
  CHECK(why(start, Goal().needs("gold", 50), actions, {.max_expansions = 2}) == Has{"limit of 2 expansions"});

  const Value data = explain(Domain::compile(actions).value(), start, Goal().needs("open", true))->to_value();
  CHECK(data["expanded"] == 0);
  CHECK(data["blockers"][2]["cause"] == "no-action");
  CHECK(data["blockers"][2]["needed_by"] == "steal");
  CHECK(data["blockers"][2]["conditions"].to_json() == R"([{"key":"skill","op":"gte","value":3}])");
}

TEST_CASE_METHOD(Switches, "a search saved after every slice ends as one that was never stopped") {
  const Plan whole = Planner().plan(domain, start, goal, options).value();
  REQUIRE(whole.expanded > 100);
  Search search(Planner(), domain);
  REQUIRE_OK(search.begin(start, goal, options));
  while (search.is_searching()) {
    Search loaded(Planner(), domain);
    REQUIRE_OK(load_json(loaded, to_json(search)));
    REQUIRE(hash_of(loaded) == hash_of(search));
    const std::uint32_t before = search.plan().expanded;
    REQUIRE_OK(search.advance(17));
    REQUIRE_OK(loaded.advance(17));
    REQUIRE(search.plan().expanded <= before + 17);
    REQUIRE(hash_of(loaded) == hash_of(search));
  }
  CHECK(to_json(search.plan()) == to_json(whole));
}

TEST_CASE_METHOD(Switches, "a search saved under other actions starts again") {
  Search search(Planner(), domain);
  REQUIRE_OK(search.begin(start, goal, options));
  REQUIRE_OK(search.advance(5));
  Search patched(Planner(), Domain::compile({Action("other")}).value());
  CHECK(load_json(patched, to_json(search))->changed.size() == 1);
  CHECK(patched.plan().expanded == 0);
  REQUIRE_OK(patched.advance(5));
  CHECK(patched.explain()->outcome == Outcome::unreachable);
}

TEST_CASE_METHOD(Switches, "a warm plan allocates nothing and what a planner has seen changes no answer") {
  Planner planner(2);
  Plan plan;
  const auto again = [&] { planner.plan_into(plan, domain, start, goal).value(); };
  again();
  const std::string first = to_json(plan);
  CHECK(count_allocations(again) == 0);
  for (int level = 1; level < 5; ++level)
    REQUIRE(planner.plan(domain, {}, Goal().needs("effort", level * 0.5))->found());
  again();
  CHECK(to_json(plan) == first);
  start.set("a switch with a long name 0", true);
  CHECK(count_allocations(again) == 0);
  CHECK(plan.actions.size() == 7);
}

TEST_CASE("a problem file is read as people write it and 5 is 5.0") {
  const Result<Problem> problem = read_problem(
      "\xEF\xBB\xBF{ // heating\r\n"
      R"("state": {"heat": 0.5, "logs": 2.0}, "Goal": {"heat": {"op": "between", "min": 11, "max": 10}, "logs": 0},
         "actions": [{"id": "burn", "effects": {"heat": {"op": "add", "value": 5}, "logs": {"op": "subtract", "value": 1}},},]})");
  REQUIRE_OK(problem);
  Planner planner;
  CHECK(shown(planner.plan(problem->domain, problem->state, problem->goal)) == "burn burn = 2");
  CHECK(shown(planner.plan(problem->domain, {{"heat", 6}, {"logs", 1.0}}, problem->goal)) == "burn = 1");
  CHECK(shown(planner.plan(problem->domain, {{"heat", 6.001}, {"logs", 1}}, problem->goal)) == "unreachable");
}

TEST_CASE("an error in a problem file has its line and column") {
  const auto with = [](const std::string& state, const std::string& action) {
    return refusal(read_problem(
        "{\"state\": " + state + ",\n\"goal\": {\"x\": 1},\n\"actions\": [{\"id\": \"a\"},\n" + action + "]}",
        "p.json"));
  };
  CHECK(with("{}", R"({"id": "a"})") == "p.json:4:8: actions[1].id: there is already an action \"a\"");
  CHECK(with("{}", R"({"id": "b", "cost": -2})") == Has{"p.json:4:21: actions[1].cost: must be from 0"});
  CHECK(with("{}", R"({"id": "b", "efects": {}})") == Has{"did you mean \"effects\"?"});
  CHECK(with("{}", R"({"id": "b", "effects": {"x": {"op": "ad", "value": 1}}})") ==
        Has{"did you mean \"add\"?"});
  CHECK(with("{}", R"({"id": "b", "effects": {"x": {"op": "add"}}})") == Has{"\"value\" is missing"});
  CHECK(with("{}", R"({"id": "b", "effects": {"x": true}})") == Has{"p.json:2:15: goal.x: "});
  CHECK(with("{}", R"({"id": "b", "preconditions": {"a b": 1}, "effects": {"a b": ""}})") ==
        Has{"p.json:4:61: actions[1].effects[\"a b\"]: "});
  CHECK(with(R"({"x": "1"})", "") == Has{"p.json:1:17: state.x: "});
  CHECK(with(R"({"x": null})", "") == Has{"p.json:1:17: state.x: must be true, false, a number or a string"});
  CHECK(with(R"({"x": 1e30})", "") == Has{"does not fit"});
  CHECK(with(R"({"x": 1e18})", R"({"id": "b", "effects": {"x": 0.5}})") ==
        Has{"a key with fractions stays within"});
  CHECK(refusal(read_problem("{}")) == Has{"\"goal\" is missing"});
}

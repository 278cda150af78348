#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <support/test.hpp>
#include <utility>
#include <vector>
#include <wits/core/random.hpp>
#include <wits/goap.hpp>

using namespace wits;
using namespace wits::test;
using goap::Comparison;
using goap::FactType;
using goap::Operation;
using goap::Outcome;

namespace {

// A random problem and a plain uniform-cost search over it, which share no code with the planner.
// Decimals and costs are counted in quarters.
using Number = std::int64_t;
using Facts = std::vector<std::optional<Number>>;

struct Need {
  Comparison comparison;
  Number low;
  Number high;
};
struct Rule {
  std::map<std::size_t, Need> needs{};
  std::map<std::size_t, std::pair<Operation, Number>> effects{};
  Number cost = 0;
  std::optional<std::size_t> dearer_when_set{};  ///< a key that adds 3 to the cost while it is above 0
  bool hidden = false;
};
struct Puzzle {
  std::vector<FactType> types;
  Facts start;
  Rule goal;
  std::vector<Rule> rules;
  std::uint32_t max_depth = goap::unlimited;
};

struct Shape {
  std::uint32_t keys = 7;
  bool extreme = false;
};

bool meets(const Facts& facts, const Rule& rule) {
  return std::ranges::all_of(rule.needs, [&](const auto& entry) {
    const Need& need = entry.second;
    if (!facts[entry.first]) return need.comparison == Comparison::neq;
    const Number value = *facts[entry.first];
    const std::array answers = {value == need.low, value != need.low,
                                value<need.low, value <= need.low, value> need.low, value >= need.low,
                                value >= need.low && value <= need.high};
    return answers[static_cast<std::size_t>(need.comparison)];
  });
}

Number changed(Number value, Operation operation, Number amount) {
  if (operation == Operation::set) return amount;
  if (operation == Operation::add) {
    if (amount > 0) return value > INT64_MAX - amount ? INT64_MAX : value + amount;
    return value < INT64_MIN - amount ? INT64_MIN : value + amount;
  }
  if (amount > 0) return value < INT64_MIN + amount ? INT64_MIN : value - amount;
  return value > INT64_MAX + amount ? INT64_MAX : value - amount;
}

Facts after(Facts facts, const Rule& rule) {
  for (const auto& [key, effect] : rule.effects)
    facts[key] = changed(facts[key].value_or(0), effect.first, effect.second);
  return facts;
}

Number cost_in(const Facts& facts, const Rule& rule) {
  return rule.cost + (rule.dearer_when_set && facts[*rule.dearer_when_set].value_or(0) > 0 ? 12 : 0);
}

struct Verdict {
  bool decided = true;
  std::optional<Number> cost{};  ///< when undecided, a lower bound
};

Verdict uniform_cost(const Puzzle& puzzle) {
  using SourcePlace = std::pair<Facts, std::uint32_t>;
  std::set<std::pair<Number, SourcePlace>> open = {{0, {puzzle.start, 0}}};
  std::set<SourcePlace> closed;
  while (!open.empty()) {
    const auto [cost, place] = open.extract(open.begin()).value();
    if (meets(place.first, puzzle.goal)) return {true, cost};
    if (closed.size() == 60) return {false, cost};
    if (!closed.insert(place).second || place.second == puzzle.max_depth) continue;
    const std::uint32_t depth = puzzle.max_depth == goap::unlimited ? 0 : place.second + 1;
    for (const Rule& rule : puzzle.rules) {
      if (!rule.hidden && meets(place.first, rule))
        open.insert({cost + cost_in(place.first, rule), {after(place.first, rule), depth}});
    }
  }
  return {};
}

class Maker {
 public:
  Maker(std::uint64_t seed, Shape shape) : random_(Random::mixed(seed, shape.keys)), shape_(shape) {}

  Puzzle make() {
    const std::uint32_t keys = shape_.keys / 2 + random_.below(shape_.keys / 2 + 1);
    for (std::size_t key = 0; key < keys; ++key) {
      puzzle_.types.push_back(static_cast<FactType>(one_in(3) ? 0 : random_.below(4)));
      puzzle_.start.push_back(one_in(4) ? std::nullopt : std::optional(value_for(key)));
    }
    const bool has_cost_functions = one_in(6);
    Facts walked = puzzle_.start;
    for (std::uint32_t count = 6 + random_.below(6); count > 0; --count) {
      Rule rule = make_rule(walked);
      if (has_cost_functions && one_in(3)) rule.dearer_when_set = random_.below(keys);
      if (meets(walked, rule)) walked = after(walked, rule);
      puzzle_.rules.push_back(rule);
    }
    for (std::uint32_t count = 1 + random_.below(3); count > 0; --count) add_need(puzzle_.goal, walked, true);
    if (one_in(5)) puzzle_.max_depth = 1 + random_.below(4);
    return puzzle_;
  }

 private:
  bool one_in(std::uint32_t count) { return random_.below(count) == 0; }
  [[nodiscard]] bool is_number(std::size_t key) const {
    return puzzle_.types[key] == FactType::integer || puzzle_.types[key] == FactType::decimal;
  }

  Number value_for(std::size_t key) {
    if (!is_number(key))
      return random_.below(
          puzzle_.types[key] == FactType::boolean ? 2 : 2 + 4 * static_cast<std::uint32_t>(key % 4));
    constexpr std::array<Number, 8> extremes = {INT64_MAX,     INT64_MIN,     INT64_MAX - 1, INT64_MIN + 1,
                                                INT64_MAX / 2, INT64_MIN / 2, 1LL << 40,     -(1LL << 40)};
    if (shape_.extreme && puzzle_.types[key] == FactType::integer && one_in(2))
      return extremes[random_.below(8)];
    return (static_cast<Number>(random_.below(11)) - 4) * static_cast<Number>(1 + key % 3);
  }

  /// Mostly one that holds in `facts`, so that many problems have long plans.
  void add_need(Rule& rule, const Facts& facts, bool fails_at_start) {
    for (int tries = one_in(6) ? 1 : 60; tries > 0; --tries) {
      const std::size_t key = random_.below(static_cast<std::uint32_t>(facts.size()));
      const Number one = facts[key] && one_in(2) ? *facts[key] : value_for(key);
      const Number other = value_for(key);
      const auto comparison = static_cast<Comparison>(random_.below(is_number(key) ? 7 : 2));
      const Rule only{{{key, comparison == Comparison::between
                                 ? Need{comparison, std::min(one, other), std::max(one, other)}
                                 : Need{comparison, one, 0}}}};
      if (tries > 1 && (!meets(facts, only) || (fails_at_start && meets(puzzle_.start, only)))) continue;
      rule.needs.insert(*only.needs.begin());
      return;
    }
  }

  Rule make_rule(const Facts& walked) {
    Rule rule;
    for (std::uint32_t count = random_.below(3); count > 0; --count) add_need(rule, walked, one_in(2));
    for (std::uint32_t count = 1 + random_.below(3); count > 0; --count) {
      const std::size_t key = random_.below(static_cast<std::uint32_t>(walked.size()));
      const auto operation = static_cast<Operation>(is_number(key) ? random_.below(3) : 0);
      rule.effects[key] = {operation, value_for(key)};
    }
    rule.cost = one_in(5) ? 0 : 1 + random_.below(20);
    if (shape_.extreme && one_in(4)) rule.cost <<= 34;
    rule.hidden = one_in(20);
    return rule;
  }

  Random random_;
  Shape shape_;
  Puzzle puzzle_;
};

Name key_name(std::size_t key) { return "k" + std::to_string(key); }

goap::Fact fact_of(FactType type, Number value) {
  if (type == FactType::boolean) return value != 0;
  if (type == FactType::string) return std::string(static_cast<std::size_t>(value), 's');
  if (type == FactType::integer) return value;
  return goap::Fact::from_value(static_cast<double>(value) / 4).value();
}

template <class Builder>
Builder with_needs(Builder builder, const Puzzle& puzzle, const Rule& rule) {
  for (const auto& [key, need] : rule.needs)
    builder.needs(key_name(key), {need.comparison, fact_of(puzzle.types[key], need.low),
                                  fact_of(puzzle.types[key], need.high)});
  return builder;
}

goap::Action action_of(const Puzzle& puzzle, std::size_t index) {
  const Rule& rule = puzzle.rules[index];
  goap::Action action = with_needs(goap::Action(std::to_string(index)), puzzle, rule);
  for (const auto& [key, effect] : rule.effects)
    action.causes(key_name(key), {effect.first, fact_of(puzzle.types[key], effect.second)});
  const double cost = static_cast<double>(rule.cost) / 4;
  if (!rule.dearer_when_set) return action.cost(cost);
  const auto dearer = [cost, key = key_name(*rule.dearer_when_set)](const goap::State& state) {
    const goap::Fact* fact = state.find(key);
    return cost + (fact != nullptr && (fact->code() > 0 || !fact->text().empty()) ? 3 : 0);
  };
  return action.cost(dearer, cost);
}

goap::Plan solve(const Puzzle& puzzle, std::uint32_t table_size, bool reversed,
                 std::uint32_t max_expansions = 400) {
  goap::SearchOptions options{
      .max_expansions = max_expansions, .max_depth = puzzle.max_depth, .table_size = table_size};
  std::vector<goap::Action> actions;
  for (std::size_t index = 0; index < puzzle.rules.size(); ++index) {
    actions.push_back(action_of(puzzle, index));
    if (puzzle.rules[index].hidden) options.without.push_back(actions.back().id());
  }
  if (reversed) std::ranges::reverse(actions);
  goap::State start;
  for (std::size_t key = 0; key < puzzle.start.size(); ++key) {
    if (puzzle.start[key]) start.set(key_name(key), fact_of(puzzle.types[key], *puzzle.start[key]));
  }
  return goap::find_plan(start, with_needs(goap::Goal(), puzzle, puzzle.goal), actions, options).value();
}

/// What is wrong with the plan, or nothing.
std::string fault_in(const goap::Plan& plan, const Puzzle& puzzle, const Verdict& verdict) {
  if (!plan.found())
    return verdict.decided && (verdict.cost || plan.outcome == Outcome::expansion_limit) ? "gave up" : "";
  Facts facts = puzzle.start;
  Number cost = 0;
  for (const Name& id : plan.actions) {
    const Rule& rule = puzzle.rules[std::stoul(id.str())];
    if (rule.hidden || !meets(facts, rule)) return "a step cannot run";
    cost += cost_in(facts, rule);
    facts = after(facts, rule);
  }
  if (!meets(facts, puzzle.goal) || plan.actions.size() > puzzle.max_depth) return "not a plan";
  if (plan.cost * 4 != static_cast<double>(cost)) return "wrong sum";
  return verdict.cost && (verdict.decided ? cost == *verdict.cost : cost >= *verdict.cost)
             ? ""
             : "not the cheapest";
}

void agree(Shape shape, std::uint64_t problems, int fewest_solved, int fewest_refuted) {
  constexpr std::array<std::uint32_t, 4> table_sizes = {0, 16, 128, 1024};
  int solved = 0;
  int refuted = 0;
  for (std::uint64_t seed = 0; seed < problems; ++seed) {
    const Puzzle puzzle = Maker(seed, shape).make();
    const Verdict verdict = uniform_cost(puzzle);
    const std::uint32_t table_size = table_sizes[seed % 4];
    const goap::Plan plan = solve(puzzle, table_size, false);
    std::string fault = fault_in(plan, puzzle, verdict);
    if (seed % 5 == 0 && solve(puzzle, table_size, true).actions != plan.actions) fault = "depends on order";
    if (!fault.empty()) FAIL("seed " << seed << ": " << fault << ": " << to_json(plan));
    solved += verdict.decided && !plan.actions.empty() ? 1 : 0;
    refuted += verdict.decided && !plan.found() ? 1 : 0;
  }
  CHECK(solved >= fewest_solved);
  CHECK(refuted >= fewest_refuted);
}

/// Small problems in a row, each with keys of its own, so that the cheapest cost is the sum of theirs.
/// Key 0 counts the stages, and a free step between them wipes the keys of the last.
std::pair<Puzzle, Number> chain(std::uint64_t& seed, Number stages) {
  Puzzle whole{{FactType::integer}, {0}, {{{0, {Comparison::eq, stages, 0}}}}, {}};
  Number total = 0;
  for (Number stage = 0; stage < stages;) {
    Puzzle part = Maker(seed++, {.keys = 5}).make();
    part.max_depth = goap::unlimited;
    for (Rule& rule : part.rules) rule.dearer_when_set.reset();
    const Verdict verdict = uniform_cost(part);
    const Rule goal = std::exchange(part.goal, {{{0, {Comparison::between, 1, 0}}}});
    if (!verdict.cost || !uniform_cost(part).decided) continue;
    Rule& onward = part.rules.emplace_back(goal);
    for (std::size_t key = 0; key < part.types.size(); ++key) onward.effects[key] = {Operation::set, 0};
    for (const Rule& rule : part.rules) {
      Rule moved{{{0, {Comparison::eq, stage, 0}}}, {}, rule.cost, {}, rule.hidden};
      for (const auto& [key, need] : rule.needs) moved.needs[key + whole.types.size()] = need;
      for (const auto& [key, effect] : rule.effects) moved.effects[key + whole.types.size()] = effect;
      whole.rules.push_back(moved);
    }
    whole.rules.back().effects[0] = {Operation::set, ++stage};
    whole.types.insert(whole.types.end(), part.types.begin(), part.types.end());
    whole.start.insert(whole.start.end(), part.start.begin(), part.start.end());
    total += *verdict.cost;
  }
  return {whole, total};
}

bool replays(const goap::Problem& problem, const goap::Plan& plan) {
  goap::State state = problem.state;
  double cost = 0;
  for (const Name& id : plan.actions) {
    const goap::Action& action = *problem.domain.find(id);
    if (!action.can_run(state)) return false;
    action.apply(state);
    cost += action.min_cost();
  }
  return problem.goal.is_met(state) && cost == Approx(plan.cost);
}

}  // namespace

TEST_CASE("plans agree with uniform-cost search on random problems") { agree({}, 3200, 1000, 200); }

TEST_CASE("plans agree with uniform-cost search at the ends of the integers") {
  agree({.keys = 4, .extreme = true}, 2000, 500, 100);
}

TEST_CASE("plans agree with uniform-cost search with many keys and actions") {
  std::uint64_t seed = 0;
  for (const std::uint32_t table_size : {0U, 256U, 16384U}) {
    const auto [puzzle, cost] = chain(seed, 60);
    REQUIRE((puzzle.types.size() > 128 && puzzle.rules.size() > 256));
    CHECK(fault_in(solve(puzzle, table_size, false, 100'000), puzzle, {true, cost}).empty());
  }
}

TEST_CASE("every known problem gives its expected answer within the expansion targets", "[cases]") {
  const std::vector<std::string> tables = case_files("goap", "expected.json");
  if (tables.empty()) return;
  const Value expected = parse_json(read_file(tables.front())).value();
  const std::map<std::string, std::uint32_t> targets = {{"game-soldier-engage.json", 60},
                                                        {"game-soldier-full-mission.json", 1200},
                                                        {"game-soldier-unreachable-no-radio.json", 0},
                                                        {"game-counter-unbounded-unreachable.json", 0}};
  double competition_expanded = 0;
  double competition_blind = 0;
  for (const auto& [name, row] : expected.members()) {
    INFO(name.str());
    const std::string path = (std::filesystem::path(tables.front()).parent_path() / name.str()).string();
    const Result<goap::Problem> problem = goap::read_problem(read_file(path), path);
    REQUIRE_OK(problem);
    const goap::SearchOptions options{.max_expansions = 1'000'000};
    const goap::Plan plan =
        goap::Planner().plan(problem->domain, problem->state, problem->goal, options).value();
    if (row["cost"].is_number()) {
      CHECK(plan.found());
      CHECK(plan.cost == row["cost"].as_number());
      CHECK(replays(*problem, plan));
    } else {
      CHECK(plan.outcome == Outcome::unreachable);
      CHECK_FALSE(goap::explain(problem->domain, problem->state, problem->goal, options)->blockers.empty());
    }
    if (targets.contains(name.str())) CHECK(plan.expanded <= targets.at(name.str()));
    if (!name.view().starts_with("ipc-") || !row["blind_expansions"].is_number()) continue;
    competition_expanded += plan.expanded;
    competition_blind += row["blind_expansions"].as_number();
  }
  CHECK(competition_expanded * 3 <= competition_blind);
}

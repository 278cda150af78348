#include <fmt/format.h>

#include <algorithm>
#include <cli/read_file.hpp>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <queue>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>
#include <wits/goap.hpp>

#include "bench.hpp"

namespace wits::bench {
namespace {

/// A* as a game would write it by hand: states are maps from strings, seen states are in a hash table, the
/// open list is a binary heap, and the estimate is yuka-kit's.
class Baseline {
 public:
  explicit Baseline(const goap::Problem& problem) : goal_(convert(problem.goal.conditions())) {
    for (const auto& [key, fact] : problem.state) start_[key.str()] = convert(fact);
    for (const goap::Action& given : problem.domain.actions()) {
      Action action{given.id().str(), given.min_cost(), convert(given.preconditions()), {}};
      for (const auto& [key, effect] : given.effects())
        action.effects.push_back({key.str(), effect.operation, convert(effect.value)});
      actions_.push_back(std::move(action));
    }
  }

  struct Answer {
    double cost = -1;
    std::vector<std::string> actions;
    std::size_t expanded = 0;
  };

  [[nodiscard]] Answer plan() const {
    if (unmet(goal_, start_) == 0) return {0, {}, 0};
    const Estimate estimate = estimate_for_goal();
    std::unordered_map<State, double, Hash> best;
    std::vector<Node> nodes;
    std::priority_queue<Open, std::vector<Open>, std::greater<>> open;
    const auto reach = [&](State&& state, double cost, std::size_t parent, const Action* action) {
      const auto [known, is_new] = best.try_emplace(std::move(state), cost);
      if (!is_new && known->second <= cost) return;
      known->second = cost;
      open.emplace(cost + estimate.of(unmet(goal_, known->first)), -cost, nodes.size());
      nodes.push_back({&*known, cost, parent, action});
    };
    reach(State(start_), 0, 0, nullptr);
    Answer answer;
    while (!open.empty()) {
      std::size_t index = std::get<2>(open.top());
      open.pop();
      const Node node = nodes[index];
      const State& state = node.entry->first;
      if (node.cost > node.entry->second) continue;
      if (all_hold(goal_, state)) {
        answer.cost = node.cost;
        for (; index != 0; index = nodes[index].parent) answer.actions.push_back(nodes[index].action->id);
        std::ranges::reverse(answer.actions);
        break;
      }
      ++answer.expanded;
      for (const Action& action : actions_) {
        if (all_hold(action.preconditions, state))
          reach(after(action, state), node.cost + action.cost, index, &action);
      }
    }
    return answer;
  }

 private:
  using Fact = std::variant<bool, double, std::string>;
  using State = std::map<std::string, Fact>;
  using Open = std::tuple<double, double, std::size_t>;

  struct Condition {
    std::string key;
    goap::Comparison comparison;
    Fact value;
    Fact upper;
  };
  struct Effect {
    std::string key;
    goap::Operation operation;
    Fact value;
  };
  struct Action {
    std::string id;
    double cost;
    std::vector<Condition> preconditions;
    std::vector<Effect> effects;
  };
  struct Node {
    const std::pair<const State, double>* entry;
    double cost;
    std::size_t parent;
    const Action* action;
  };
  struct Hash {
    std::size_t operator()(const State& state) const {
      std::size_t hash = 0;
      for (const auto& [key, fact] : state)
        hash = (hash * 31 + std::hash<std::string>()(key)) * 1000003 + std::hash<Fact>()(fact);
      return hash;
    }
  };
  struct Estimate {
    std::size_t most_fixed = 1;
    double cheapest = std::numeric_limits<double>::infinity();

    [[nodiscard]] double of(std::size_t conditions) const {
      const std::size_t steps = (conditions + most_fixed - 1) / most_fixed;
      return static_cast<double>(steps) * cheapest;
    }
  };

  static Fact convert(const goap::Fact& fact) {
    if (fact.is_number()) return fact.to_value().as_number();
    return fact.type() == goap::FactType::boolean ? Fact(fact.code() != 0) : Fact(fact.text().str());
  }
  static std::vector<Condition> convert(std::span<const Named<goap::Condition>> conditions) {
    std::vector<Condition> converted;
    for (const auto& [key, condition] : conditions)
      converted.push_back(
          {key.str(), condition.comparison(), convert(condition.value()), convert(condition.upper())});
    return converted;
  }

  static bool holds(const Condition& condition, const State& state) {
    using enum goap::Comparison;
    const auto found = state.find(condition.key);
    if (found == state.end()) return condition.comparison == neq;
    const Fact& fact = found->second;
    if (condition.comparison == eq) return fact == condition.value;
    if (condition.comparison == neq) return fact != condition.value;
    if (condition.comparison == lt) return fact < condition.value;
    if (condition.comparison == lte) return fact <= condition.value;
    if (condition.comparison == gt) return fact > condition.value;
    return fact >= condition.value && (condition.comparison == gte || fact <= condition.upper);
  }
  static bool all_hold(const std::vector<Condition>& conditions, const State& state) {
    return std::ranges::all_of(conditions, [&](const Condition& each) { return holds(each, state); });
  }
  static std::size_t unmet(const std::vector<Condition>& conditions, const State& state) {
    return static_cast<std::size_t>(
        std::ranges::count_if(conditions, [&](const Condition& each) { return !holds(each, state); }));
  }

  static State after(const Action& action, State state) {
    for (const Effect& effect : action.effects) {
      Fact& fact = state.try_emplace(effect.key, 0.0).first->second;
      if (effect.operation == goap::Operation::set) {
        fact = effect.value;
      } else {
        std::get<double>(fact) +=
            (effect.operation == goap::Operation::add ? 1 : -1) * std::get<double>(effect.value);
      }
    }
    return state;
  }

  [[nodiscard]] Estimate estimate_for_goal() const {
    Estimate estimate;
    for (const Action& action : actions_) {
      const auto fixed = std::ranges::count_if(action.effects, [&](const Effect& effect) {
        return std::ranges::find(goal_, effect.key, &Condition::key) != goal_.end();
      });
      estimate.most_fixed = std::max(estimate.most_fixed, static_cast<std::size_t>(fixed));
      estimate.cheapest = std::min(estimate.cheapest, action.cost);
    }
    return estimate;
  }

  State start_;
  std::vector<Condition> goal_;
  std::vector<Action> actions_;
};

/// Gives a function that times a batch of about `seconds` and returns the time of one call.
template <class Work>
std::function<double()> timer(double seconds, Work work) {
  const auto batch = [work](int calls) {
    return cpu_seconds([&] {
      for (int call = 0; call < calls; ++call) work();
    });
  };
  int calls = 1;
  while (batch(calls) < seconds) calls *= 2;
  return [batch, calls] { return batch(calls) / calls; };
}

Result<Value> read_json(const std::filesystem::path& path) {
  const Result<std::string> bytes = cli::read_file(path);
  if (!bytes) return bytes.error();
  return parse_json(*bytes, {.file = path.string(), .authored = true});
}

bool replays(const goap::Problem& problem, const goap::Plan& plan) {
  goap::State state = problem.state;
  for (const Name& id : plan.actions) {
    if (!problem.domain.find(id)->can_run(state)) return false;
    problem.domain.find(id)->apply(state);
  }
  return plan.found() && problem.goal.is_met(state);
}

Result<Report> run(const Settings& settings) {
  const auto files = files_in(settings.cases / "goap", ".json");
  if (!files) return files.error();
  const Result<Value> expected = read_json(settings.cases / "goap" / "expected.json");
  if (!expected) return expected.error();

  Report report;
  report.method =
      "one plan for each solvable game problem, against A* over string-keyed maps with yuka-kit's estimate. "
      "Actions are compiled once and every call searches afresh. game_plans keeps the planner, and so the "
      "tables that it built for the goal; first_plans uses a new planner for each call.";
  report.table = {
      {"problem", "baseline expanded", "expanded", "baseline us", "wits us", "ratio", "first plan us"}};
  const goap::SearchOptions options{.max_expansions = 1'000'000};
  const double seconds = settings.full ? 0.2 : 0.02;
  std::vector<double> ratios;
  std::vector<double> first_ratios;
  for (const std::filesystem::path& file : *files) {
    const std::string name = file.filename().string();
    const Value& cost = (*expected)[name]["cost"];
    if (!name.starts_with("game-") || !cost.is_number()) continue;
    const Result<Value> tree = read_json(file);
    if (!tree) return tree.error();
    const Result<goap::Problem> problem = goap::problem_from_value(*tree, file.string());
    if (!problem) return problem.error();

    const Baseline baseline(*problem);
    Baseline::Answer answer = baseline.plan();
    goap::Planner planner;
    goap::Plan plan;
    const auto plan_with = [&](goap::Planner& chosen) {
      return chosen.plan_into(plan, problem->domain, problem->state, problem->goal, options);
    };
    WITS_TRY(plan_with(planner));
    if (!replays(*problem, plan) || plan.cost != cost.as_number() || std::abs(answer.cost - plan.cost) > 1e-6)
      return Error(ErrorCode::invalid_value, SourcePlace{.file = file.string()},
                   "a plan is not the expected one");

    const Comparison times = compare(5, timer(seconds, [&] { answer = baseline.plan(); }),
                                     timer(seconds, [&] { plan_with(planner).value(); }));
    const double first = timer(seconds, [&] {
      goap::Planner fresh;
      plan_with(fresh).value();
    })();
    ratios.push_back(times.ratio);
    first_ratios.push_back(times.baseline / first);
    report.table.push_back({file.stem().string(), std::to_string(answer.expanded),
                            std::to_string(plan.expanded), fmt::format("{:.2f}", times.baseline * 1e6),
                            fmt::format("{:.2f}", times.ours * 1e6), fmt::format("{:.1f}", times.ratio),
                            fmt::format("{:.0f}", first * 1e6)});
  }
  if (ratios.empty())
    return Error(ErrorCode::not_found, SourcePlace{.file = settings.cases.string()},
                 "no solvable goap/game-* problems");
  report.ratios = {{"game_plans", geometric_mean(ratios)}, {"first_plans", geometric_mean(first_ratios)}};
  return report;
}

const Registration registration("goap", run);

}  // namespace
}  // namespace wits::bench

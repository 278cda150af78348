#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <wits/goap.hpp>

#include "commands.hpp"
#include "read_file.hpp"
#include "terminal.hpp"

namespace wits::cli {
namespace {

constexpr std::uint32_t expansions_between_showings = 10'000;

/// The facts that an action changes, such as `wood = 3, at = "camp"`.
std::string changes_made(const goap::Action& action, goap::State& state) {
  const goap::State before = state;
  action.apply(state);
  std::string text;
  for (const auto& effect : action.effects()) {
    const goap::Condition now(*state.find(effect.name));
    if (!now.holds(before.find(effect.name))) text += (text.empty() ? "" : ", ") + now.describe(effect.name);
  }
  return text;
}

Answer show_plan(const goap::Problem& problem, const goap::Plan& plan) {
  Answer answer{.json = Value::object({{"found", true},
                                       {"cost", plan.cost},
                                       {"actions", to_value(plan.actions)},
                                       {"expanded", plan.expanded}})};
  const std::size_t steps = plan.actions.size();
  answer.text = steps == 0 ? "the goal holds already: no steps, cost 0\n"
                           : fmt::format("{} step{}, cost {} ({} expanded)\n", steps, steps == 1 ? "" : "s",
                                         plan.cost, plan.expanded);
  std::size_t width = 0;
  for (const Name& id : plan.actions) width = std::max(width, std::min<std::size_t>(id.view().size(), 40));
  goap::State state = problem.state;
  for (std::size_t step = 0; step < steps; ++step) {
    const goap::Action& action = *problem.domain.find(plan.actions[step]);
    answer.text +=
        fmt::format("{:>4}. {:<{}}  cost {:<5}  {}\n", step + 1, action.id().view(), width,
                    goap::Fact(action.min_cost()).to_value().as_number(), changes_made(action, state));
  }
  return answer;
}

Result<Answer> show_no_plan(const goap::Search& search) {
  const goap::Plan& plan = search.plan();
  Result<goap::Explanation> why = goap::Explanation{plan.outcome, plan.expanded};
  if (plan.outcome == goap::Outcome::unreachable) why = search.explain();
  WITS_TRY(why);
  const Value reason = to_value(plan.outcome);
  Answer answer{false, Value::object({{"found", false}, {"reason", reason}, {"expanded", plan.expanded}}),
                fmt::format("no plan: {} ({} expanded)\n{}", reason.as_string().view(), plan.expanded,
                            why->describe())};
  if (!why->blockers.empty()) answer.json.set("blockers", why->to_value()["blockers"]);
  return answer;
}

}  // namespace

Result<Answer> plan_command(const PlanOptions& options) {
  const Result<std::string> bytes = read_authored_file(options.problem);
  WITS_TRY(bytes);
  const Result<goap::Problem> problem = goap::read_problem(*bytes, options.problem);
  WITS_TRY(problem);

  goap::Search search(goap::Planner(), problem->domain);
  WITS_TRY(search.begin(problem->state, problem->goal,
                        {.max_expansions = static_cast<std::uint32_t>(
                             std::min<std::uint64_t>(options.max_expansions, goap::unlimited)),
                         .max_depth = options.max_depth,
                         .max_megabytes = options.max_megabytes}));
  for (Progress progress("expansions", options.max_expansions); search.is_searching();) {
    if (const Result<void> advanced = search.advance(expansions_between_showings); !advanced)
      return Error(advanced.error().code, place_in_text({}, 0, options.problem), advanced.error().cause);
    progress.show(search.plan().expanded);
  }
  if (search.plan().found()) return show_plan(*problem, search.plan());
  return show_no_plan(search);
}

}  // namespace wits::cli

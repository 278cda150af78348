#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <wits/core/serialize.hpp>
#include <wits/goap/pursue.hpp>

namespace wits::goap {
namespace {

Result<Domain> compile(std::span<const PursuitStep> steps) {
  Vector<Action> actions;
  for (const PursuitStep& step : steps) {
    if (!step.run)
      return Error(ErrorCode::missing_key, detail::concat("steps[", actions.size(), "].run"), "is empty");
    actions.push_back(step.action);
  }
  return Domain::compile(actions);
}

}  // namespace

Result<Pursuit> pursue(const Goal& goal, std::span<const PursuitStep> steps, FunctionRef<State()> sense,
                       const PursuitOptions& options) {
  WITS_TRY(validate("options", options));
  const Result<Domain> domain = compile(steps);
  if (!domain) return domain.error();

  Planner planner;
  Plan plan;
  Pursuit pursuit{.last = sense()};
  const auto ended = [&](PursuitEnd end) {
    pursuit.end = end;
    return std::move(pursuit);
  };
  for (std::uint32_t idle_steps = 0; !goal.is_met(pursuit.last);) {
    if (options.aborted && options.aborted()) return ended(PursuitEnd::aborted);
    if (pursuit.steps.size() >= options.max_steps) return ended(PursuitEnd::step_limit);
    WITS_TRY(planner.plan_into(plan, *domain, pursuit.last, goal, options.search));
    if (plan.actions.empty()) return ended(PursuitEnd::no_plan);

    const Name& id = plan.actions.front();
    WITS_TRY(std::find_if(steps.begin(), steps.end(), [&](const PursuitStep& step) {
               return step.action.id() == id;
             })->run());
    pursuit.steps.push_back(id);
    State sensed = sense();
    idle_steps = sensed == pursuit.last ? idle_steps + 1 : 0;
    pursuit.last = std::move(sensed);
    if (options.on_step) options.on_step(id, pursuit.last);
    if (idle_steps >= options.stall_limit) return ended(PursuitEnd::stalled);
  }
  return ended(PursuitEnd::reached);
}

}  // namespace wits::goap

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <wits/goap/search.hpp>

#include "a_star.hpp"

namespace wits::goap {
namespace {

// Engines are leased, so that a cost function may itself plan, and an idle `Search` holds no memory.
detail::AStar& lease_engine(detail::Lease<detail::AStar>& lease,
                            const Shared<detail::PlannerMemory>& memory) {
  return lease.acquire({memory, &memory->engines}, [] { return make_shared_object<detail::AStar>(); });
}

std::uint32_t saturating_sum(std::uint32_t a, std::uint32_t b) { return a + math::smaller(b, unlimited - a); }

void reset(Plan& plan, Outcome outcome) {
  plan.outcome = outcome;
  plan.actions.clear();
  plan.cost = 0;
  plan.expanded = 0;
  plan.goal = 0;
}

}  // namespace

Planner::Planner(std::uint32_t kept_goals) : memory_(make_shared_object<detail::PlannerMemory>(kept_goals)) {}

Result<void> Planner::plan_into(Plan& plan, const Domain& domain, const State& start, const Goal& goal,
                                const SearchOptions& options) {
  detail::Lease<detail::AStar> lease;
  detail::AStar& engine = lease_engine(lease, memory_);
  WITS_TRY(engine.begin(*memory_, domain, start, goal, options));
  return engine.run(unlimited, plan);
}

Result<Plan> Planner::plan(const Domain& domain, const State& start, const Goal& goal,
                           const SearchOptions& options) {
  Plan found;
  WITS_TRY(plan_into(found, domain, start, goal, options));
  return found;
}

Result<Plan> Planner::plan_by_priority(const Domain& domain, const State& start, std::span<const Goal> goals,
                                       const SearchOptions& options) {
  Vector<std::uint32_t> order(goals.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return goals[a].priority() != goals[b].priority() ? goals[a].priority() > goals[b].priority() : a < b;
  });
  Plan answer;
  std::uint32_t expanded = 0;
  for (const std::uint32_t index : order) {
    Result<Plan> tried = plan(domain, start, goals[index], options);
    if (!tried) return tried.error();
    expanded = saturating_sum(expanded, tried->expanded);
    tried->goal = index;
    if (tried->found() || (answer.outcome == Outcome::unreachable && tried->outcome != answer.outcome))
      answer = std::move(*tried);
    if (answer.found()) break;
  }
  answer.expanded = expanded;
  return answer;
}

Result<Plan> find_plan(const State& start, const Goal& goal, std::span<const Action> actions,
                       const SearchOptions& options) {
  const Result<Domain> domain = Domain::compile(actions);
  if (!domain) return domain.error();
  return Planner().plan(*domain, start, goal, options);
}

Result<void> Search::begin(const State& start, const Goal& goal, const SearchOptions& options) {
  detail::Lease<detail::AStar> lease;
  WITS_TRY(lease_engine(lease, planner_.memory_).begin(*planner_.memory_, domain_, start, goal, options));
  engine_ = std::move(lease);
  start_ = start;
  goal_ = goal;
  options_ = options;
  unanswered_ = true;
  reset(plan_, Outcome::searching);
  return {};
}

Result<void> Search::advance(std::uint32_t expansions) {
  if (!is_searching()) return {};
  Result<void> done;
  if (engine_.get() == nullptr)
    done = lease_engine(engine_, planner_.memory_).begin(*planner_.memory_, domain_, start_, goal_, options_);
  if (done) done = engine_.get()->run(saturating_sum(plan_.expanded, expansions), plan_);
  if (!done) cancel();
  if (!is_searching()) engine_.release();
  if (plan_.found()) unanswered_ = false;
  return done;
}

void Search::cancel() {
  engine_.release();
  unanswered_ = false;
  reset(plan_, Outcome::unreachable);
}

Result<Explanation> Search::explain() const {
  if (!unanswered_ || is_searching())
    return Error(ErrorCode::wrong_state, "", "no search has ended without a plan");
  return goap::explain(domain_, start_, goal_, options_);
}

void Search::use(const Domain& domain) {
  if (&detail::CompiledActions::of(domain) == &detail::CompiledActions::of(domain_)) return;
  const bool differs = domain.hash() != domain_.hash();
  domain_ = domain;
  engine_.release();
  if (differs) drop_unknown_actions();
}

void Search::drop_unknown_actions() {
  std::erase_if(options_.without, [&](const Name& id) { return domain_.find(id) == nullptr; });
}

void Search::fields(Archive& archive) {
  if (archive.is_loading()) engine_.release();
  archive.field("plan", plan_);
  archive.field("unanswered", unanswered_);
  archive.require(unanswered_ ? !plan_.found() : !is_searching(), "unanswered",
                  "is at odds with the plan's outcome");
  if (!unanswered_) return;
  archive.field("start", start_);
  archive.field("goal", goal_);
  archive.field("options", options_);
  archive.require(plan_.expanded <= options_.max_expansions, "plan", "has more expansions than the limit");
  if (!archive.definition("actions", domain_.hash())) return;
  if (is_searching()) plan_.expanded = 0;
  drop_unknown_actions();
}

}  // namespace wits::goap

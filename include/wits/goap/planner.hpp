#pragma once

#include <cstdint>
#include <span>
#include <wits/goap/domain.hpp>
#include <wits/goap/plan.hpp>

namespace wits::goap {

namespace detail {
class PlannerMemory;
}

/// Finds cheapest plans. It holds working memory, and the tables that it has built for recent goals, but
/// no plan and nothing that could change an answer. Copies share that memory, so one planner and its
/// copies belong to one thread at a time.
///
/// Finding no plan is an answer, given by `Plan::outcome`. The errors are a malformed goal or option, a
/// key used with two types, a cost function that breaks its limits, and a total cost beyond 9.2e15.
class Planner {
 public:
  /// Keeps the tables of the `kept_goals` most recent pairs of a domain and a goal; at least 2.
  explicit Planner(std::uint32_t kept_goals = 64);

  Result<Plan> plan(const Domain& domain, const State& start, const Goal& goal,
                    const SearchOptions& options = {});
  /// Allocates nothing once the planner has seen the goal, and both it and `plan` have grown to fit.
  Result<void> plan_into(Plan& plan, const Domain& domain, const State& start, const Goal& goal,
                         const SearchOptions& options = {});

  /// Plans for the goal of highest priority that has a plan; among equals, the first. Each goal has the
  /// whole of the limits, and `expanded` is their sum. With no plan, the outcome is `unreachable` only
  /// if that is proved of every goal.
  Result<Plan> plan_by_priority(const Domain& domain, const State& start, std::span<const Goal> goals,
                                const SearchOptions& options = {});

 private:
  friend class Search;

  Shared<detail::PlannerMemory> memory_;
};

/// Compiles the actions and plans once. To plan often, keep a `Domain` and a `Planner`.
Result<Plan> find_plan(const State& start, const Goal& goal, std::span<const Action> actions,
                       const SearchOptions& options = {});

}  // namespace wits::goap

#pragma once

#include <cstdint>
#include <wits/core/detail/decider.hpp>
#include <wits/core/task_slot.hpp>
#include <wits/goap/plan_task.hpp>
#include <wits/goap/search.hpp>

namespace wits::goap::detail {

/// Where one agent is in its plan. These are pooled, so that starting a task allocates nothing.
struct PlanRun {
  explicit PlanRun(const ActionRegistry& actions) : search(actions.planner(), actions.domain()) {}

  PlanStatus status = PlanStatus::inactive;
  std::uint32_t goal = 0;           ///< the rule that the plan is for
  std::uint32_t searched_goal = 0;  ///< the rule that the search is for
  Vector<Name> plan;
  std::uint32_t step = 0;
  std::uint32_t replans = 0;
  bool needs_plan = true;
  double since_plan = 0;  ///< seconds
  Failure failure;
  Search search;
  TaskSlot step_slot;           ///< holds the task of `plan[step]`, or nothing
  std::uint64_t step_hash = 0;  ///< of the action whose task is in `step_slot`
  TaskSlot fallback_slot;
  wits::detail::DroppedTasks dropped;
  wits::detail::LastFailure step_failure;
  Shared<const RunnableAction> failed_action;  ///< may own the text of `step_failure`, and be replaced

  // Working memory.
  State sensed;
  SearchOptions search_options;

  [[nodiscard]] bool has_ended() const { return status > PlanStatus::active; }
  [[nodiscard]] bool has_step() const { return !has_ended() && step < plan.size(); }

  void drop_plan() {
    plan.clear();
    step = 0;
  }

  /// Calls no hook, and keeps all memory.
  void reset() {
    status = PlanStatus::inactive;
    goal = searched_goal = replans = 0;
    drop_plan();
    needs_plan = true;
    since_plan = 0;
    failure = {};
    search.cancel();
    step_slot = TaskSlot{};
    fallback_slot = TaskSlot{};
    dropped = {};
    step_failure = {};
  }
};

struct PlanDefinition {
  PlanTaskOptions options;         ///< with the goals in order of priority
  Vector<Named<bool>> goal_names;  ///< the same order
  std::uint64_t hash = 0;
  PlanRun unstarted;
  Shared<Pool<PlanRun>> pool;
  Shared<const BrainFile> file;
};

}  // namespace wits::goap::detail

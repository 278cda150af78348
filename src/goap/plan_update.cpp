#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <wits/fsm.hpp>

#include "plan_run.hpp"

namespace wits::goap {

/// The work of one update.
class PlanTask::Update {
 public:
  Update(PlanTask& task, const TaskContext& outer, std::uint32_t expansions)
      : run_(task.run()),
        options_(task.options()),
        actions_(*options_.actions),
        context_(run_.step_failure.listen(outer, task)),
        expansions_left_(expansions),
        works_round_failures_(task.definition_->file != nullptr) {}

  void perform() {
    run_.status = PlanStatus::active;
    run_.since_plan = math::smaller(run_.since_plan + context_.dt, 1e15);
    if (is_interrupted()) return;
    if (!run_.search.is_searching() && wants_plan()) begin_search(0);
    search();
    while (is_active() && run_.has_step() && !try_step()) {
    }
    if (is_active() && !run_.has_step()) run_fallback();
  }

  /// Leaves the task as it was if there is no plan, so that its first update looks again.
  bool plan_ahead() {
    ahead_ = true;
    begin_search(0);
    search();
    run_.needs_plan = !run_.has_step();
    return found_;
  }

 private:
  [[nodiscard]] bool is_active() const { return run_.status == PlanStatus::active; }

  void sense() {
    run_.sensed.clear();
    options_.sense(context_, run_.sensed);
  }

  bool is_interrupted() {
    for (const Interrupt& interrupt : options_.interrupts) {
      if (!interrupt.when(context_)) continue;
      abandon_plan();
      run_.fallback_slot.stop(context_);
      run_.needs_plan = true;
      if (interrupt.state.empty()) {
        give_up({Setback::interrupted});
      } else if (const Result<void> changed = change_state(interrupt.state); changed) {
        run_.failure = {Setback::interrupted, interrupt.state};
      } else {
        give_up({Setback::error, changed.error().message});
      }
      return true;
    }
    return false;
  }

  [[nodiscard]] Result<void> change_state(const Name& state) const {
    auto* const machine = context_.find<StateMachine>();
    if (machine == nullptr)
      return Error(ErrorCode::wrong_state, "interrupts", "the plan is not in a state machine");
    return machine->change_to(state, context_);
  }

  [[nodiscard]] bool wants_plan() const {
    const double interval = run_.has_step() ? options_.replan_interval : options_.retry_interval;
    return run_.needs_plan || time_reached(run_.since_plan, interval) ||
           (options_.should_replan && options_.should_replan(context_));
  }

  /// Whether the action that `failure` names has failed on the way to the present goal.
  [[nodiscard]] bool shuns_failed_action() const {
    return works_round_failures_ && run_.replans > 0 && run_.failure.setback == Setback::step_failed &&
           actions_.is_available(run_.failure.detail, context_) &&
           std::ranges::count(options_.search.without, run_.failure.detail) == 0;
  }

  /// Searches for the first wanted goal from `first` on.
  void begin_search(std::uint32_t first, bool may_shun = true) {
    if (first == 0) run_.needs_plan = false;
    if (first < options_.goals.size()) sense();
    for (std::uint32_t index = first; index < options_.goals.size(); ++index) {
      const GoalRule& rule = options_.goals[index];
      if (rule.when && !rule.when(context_, run_.sensed)) continue;
      run_.searched_goal = index;
      run_.search_options = options_.search;
      std::erase_if(run_.search_options.without, [&](const Name& id) { return !actions_.contains(id); });
      actions_.list_unavailable(context_, run_.search_options.without);
      if ((may_shun || index > first) && shuns_failed_action())
        run_.search_options.without.push_back(run_.failure.detail);
      run_.search.use(actions_.domain());
      const Result<void> begun = run_.search.begin(run_.sensed, rule.goal, run_.search_options);
      if (!begun) give_up({Setback::error, begun.error().message});
      return;
    }
    const Outcome outcome = run_.search.plan().outcome;
    give_up(first == 0 ? Failure{Setback::no_goal}
                       : Failure{Setback::no_plan, enum_names(outcome)[static_cast<std::size_t>(outcome)]});
  }

  void search() {
    Search& search = run_.search;
    while (search.is_searching()) {
      search.use(actions_.domain());
      const std::uint32_t before = search.plan().expanded;
      if (const Result<void> advanced = search.advance(expansions_left_); !advanced)
        return give_up({Setback::error, advanced.error().message});
      if (expansions_left_ != unlimited)
        expansions_left_ -= math::larger(search.plan().expanded, before) - before;
      if (search.is_searching()) return;
      if (search.plan().found()) return adopt(search.plan().actions);
      // With no other way to this goal, it tries the action that failed again.
      const Vector<Name>& without = run_.search_options.without;
      const bool has_shunned =
          shuns_failed_action() && !without.empty() && without.back() == run_.failure.detail;
      begin_search(run_.searched_goal + (has_shunned ? 0 : 1), !has_shunned);
    }
  }

  void adopt(const Vector<Name>& plan) {
    const bool goes_on = run_.has_step() && !plan.empty() && plan.front() == run_.plan[run_.step];
    if (!goes_on) run_.step_slot.stop(context_);
    found_ = true;
    run_.plan = plan;
    run_.step = 0;
    run_.goal = run_.searched_goal;
    run_.since_plan = 0;
    run_.search.cancel();
    if (run_.plan.empty()) end(PlanStatus::completed);
  }

  /// Returns false if a setback came before the step could run, so that a new plan's may run in its place.
  bool try_step() {
    const Name id = run_.plan[run_.step];
    // Another source may have supplied this id since the step began.
    if (const auto* entry = actions_.known(id);
        entry != nullptr && std::exchange(run_.step_hash, entry->hash) != entry->hash)
      run_.step_slot.stop(context_);
    const bool is_new = run_.step_slot.is_empty();
    if (is_new && run_.search.is_searching()) return true;
    const bool asks = is_new || options_.watch_availability;
    if (!(asks ? actions_.is_available(id, context_) : actions_.contains(id)))
      return replan({Setback::unavailable, id});
    if (is_new) {
      const Shared<const RunnableAction> runnable = actions_.known(id)->runnable;
      if (options_.check_preconditions) {
        sense();
        if (!runnable->action.can_run(run_.sensed)) return replan({Setback::precondition, id});
      }
      run_.fallback_slot.stop(context_);
      if (runnable->task) run_.step_slot.prepare(runnable->task);
    }
    const Shared<const RunnableAction> action = actions_.known(id)->runnable;
    const Status status =
        run_.step_slot.is_empty() ? Status::succeeded : run_.step_failure.update(run_.step_slot, context_);
    if (status == Status::failed) run_.failed_action = action;
    if (is_active() && status == Status::failed) replan({Setback::step_failed, id});
    if (is_active() && status == Status::succeeded) finish_step(id);
    return true;
  }

  void finish_step(const Name& id) {
    if (run_.search.is_searching()) {
      // It began from the state before this step.
      run_.search.cancel();
      run_.needs_plan = true;
    }
    if (options_.keep_running) run_.replans = 0;
    if (run_.step + 1 < run_.plan.size()) {
      ++run_.step;
      return;
    }
    sense();
    if (!options_.goals[run_.goal].goal.is_met(run_.sensed)) {
      replan({Setback::goal_not_met, id});
      return;
    }
    run_.step = static_cast<std::uint32_t>(run_.plan.size());
    run_.needs_plan = options_.keep_running;
    end(PlanStatus::completed);
  }

  bool replan(Failure failure) {
    abandon_plan();
    if (run_.replans >= options_.max_replans) {
      give_up({Setback::replan_limit, failure.detail});
      return false;
    }
    run_.failure = std::move(failure);
    ++run_.replans;
    begin_search(0);
    search();
    return false;
  }

  void abandon_plan() {
    run_.step_slot.stop(context_);
    run_.drop_plan();
    run_.search.cancel();
  }

  void give_up(Failure failure) {
    run_.step_slot.stop(context_);
    run_.drop_plan();
    run_.failure = std::move(failure);
    end(PlanStatus::failed);
  }

  void end(PlanStatus status) {
    run_.since_plan = 0;
    if (ahead_) return;
    if (options_.keep_running) {
      run_.drop_plan();
      run_.replans = 0;
    } else {
      run_.status = status;
    }
  }

  void run_fallback() {
    const bool is_stuck = !run_.search.is_searching() && !run_.needs_plan;
    if (is_stuck && run_.fallback_slot.is_empty() && options_.fallback)
      run_.fallback_slot.prepare(options_.fallback);
    if (!run_.fallback_slot.is_empty()) run_.fallback_slot.update(context_);
  }

  detail::PlanRun& run_;
  const PlanTaskOptions& options_;
  const ActionRegistry& actions_;
  TaskContext context_;
  std::uint32_t expansions_left_;
  bool works_round_failures_;
  bool ahead_ = false;
  bool found_ = false;
};

Status PlanTask::update(const TaskContext& context) {
  stop_dropped(context);
  detail::give_starting_values(definition_->file, context);
  const detail::PlanRun& now = run();
  if (!now.has_ended()) Update(*this, context, options().expansions_per_update).perform();
  if (now.status == PlanStatus::active) return Status::running;
  if (now.status == PlanStatus::completed) return Status::succeeded;
  // The actions of a file are never replaced, so their texts last as long as the enclosing definition.
  return definition_->file != nullptr ? now.step_failure.pass_on(Status::failed, context) : Status::failed;
}

bool PlanTask::plan_now(const TaskContext& context) {
  WITS_ASSERT(!run().step_slot.is_busy(), "a step cannot replace its own plan: use invalidate");
  stop_dropped(context);
  detail::give_starting_values(definition_->file, context);
  if (run().has_ended()) run().reset();
  run().search.cancel();
  return Update(*this, context, unlimited).plan_ahead();
}

void PlanTask::stop(const TaskContext& context) {
  stop_dropped(context);
  detail::PlanRun& now = run();
  now.step_slot.stop(context.with(*this));
  now.fallback_slot.stop(context.with(*this));
  if (now.has_ended()) return;
  now.status = PlanStatus::inactive;
  now.drop_plan();
  now.replans = 0;
  now.needs_plan = true;
  now.search.cancel();
}

bool PlanTask::receive(const TaskContext& context, const Message& message) {
  const Vector<Name>& names = options().replan_on;
  const bool invalidates = std::find(names.begin(), names.end(), message.name) != names.end();
  if (invalidates) invalidate();
  const TaskContext inner = context.with(*this);
  return run().step_slot.receive(inner, message) || run().fallback_slot.receive(inner, message) ||
         invalidates;
}

}  // namespace wits::goap

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/goals.hpp>

#include "plan_run.hpp"

namespace wits::goap {
namespace {

using detail::concat;

Result<void> check(const PlanTaskOptions& options) {
  const auto missing = [](std::string_view path) {
    return Error(ErrorCode::missing_key, path, "must be given");
  };
  WITS_TRY(validate(options));
  if (!options.actions) return missing("actions");
  if (!options.sense) return missing("sense");
  if (options.goals.empty()) return missing("goals");
  if (options.fallback && !options.keep_running)
    return Error(ErrorCode::conflict, "fallback", "runs only with keep_running");
  for (std::size_t index = 0; index < options.interrupts.size(); ++index) {
    if (!options.interrupts[index].when) return missing(concat("interrupts[", index, "].when"));
  }
  for (std::size_t index = 0; index < options.goals.size(); ++index) {
    const Goal& goal = options.goals[index].goal;
    const std::string path = concat("goals[", index, ']');
    WITS_TRY(validate(path, goal));
    if (goal.id().empty()) return missing(path + ".id");
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
      if (options.goals[earlier].goal.id() == goal.id())
        return Error(ErrorCode::duplicate, path + ".id", detail::quote(goal.id()) + " is given twice");
    }
  }
  return {};
}

void sort_by_priority(Vector<GoalRule>& rules) {
  const auto higher = [](const GoalRule& a, const GoalRule& b) {
    return a.goal.priority() > b.goal.priority();
  };
  for (auto rule = rules.begin(); rule != rules.end(); ++rule)
    std::rotate(std::upper_bound(rules.begin(), rule, *rule, higher), rule, rule + 1);
}

}  // namespace

Result<PlanTask> PlanTask::create(PlanTaskOptions options, Shared<const detail::BrainFile> file) {
  WITS_TRY(check(options));
  sort_by_priority(options.goals);
  detail::DefinitionHash hash;
  hash.add(hash_of(options), options.fallback.fingerprint());
  Vector<Named<bool>> names;
  for (const GoalRule& rule : options.goals) {
    names.push_back({rule.goal.id()});
    hash.add(hash_of(rule.goal));
  }
  detail::add_to_hash(file, hash);
  detail::PlanRun unstarted(*options.actions);
  return PlanTask(
      share(detail::PlanDefinition{std::move(options), std::move(names), hash.value(), std::move(unstarted),
                                   make_shared_object<detail::Pool<detail::PlanRun>>(), std::move(file)}));
}

PlanTask& PlanTask::operator=(const PlanTask& other) {
  if (this == &other) return *this;
  release();
  definition_ = other.definition_;
  if (other.run_.get() != nullptr) run() = other.run();
  return *this;
}

PlanTask::~PlanTask() { release(); }

void PlanTask::release() {
  if (run_.get() != nullptr) run_.get()->reset();
  run_.release();
}

detail::PlanRun& PlanTask::run() {
  if (run_.get() != nullptr) return *run_.get();
  return run_.acquire(definition_->pool,
                      [&] { return make_shared_object<detail::PlanRun>(*options().actions); });
}

const detail::PlanRun& PlanTask::run() const {
  return run_.get() != nullptr ? *run_.get() : definition_->unstarted;
}

void PlanTask::invalidate() { run().needs_plan = true; }
PlanStatus PlanTask::status() const { return run().status; }
bool PlanTask::is_searching() const { return run().search.is_searching(); }
const Name& PlanTask::goal() const { return options().goals[run().goal].goal.id(); }
std::span<const Name> PlanTask::plan() const { return run().plan; }
std::uint32_t PlanTask::step() const { return run().step; }
Name PlanTask::current_action() const { return run().has_step() ? run().plan[run().step] : Name{}; }
std::uint32_t PlanTask::replans() const { return run().replans; }
Failure PlanTask::last_failure() const { return run().failure; }
const PlanTaskOptions& PlanTask::options() const { return definition_->options; }

Name PlanTask::activity() const {
  if (run().has_step()) return current_action();
  const Name idling = run().fallback_slot.activity();
  return idling.empty() ? goal() : idling;
}

PlanSnapshot PlanTask::snapshot() const {
  const detail::PlanRun& now = run();
  if (now.plan.size() > PlanSnapshot::max_steps) return {goal(), {}, 0, now.replans, now.status};
  return {goal(), now.plan, now.step, now.replans, now.status};
}

Result<void> PlanTask::restore(const PlanSnapshot& snapshot, const TaskContext& context) {
  WITS_TRY(validate(snapshot));
  const std::uint32_t rule = detail::index_by_name(definition_->goal_names, snapshot.goal_id);
  if (rule == detail::no_index)
    return Error(ErrorCode::unknown_name, "goalId",
                 detail::unknown_among(definition_->goal_names, snapshot.goal_id, "goal"));
  for (std::size_t index = 0; index < snapshot.plan.size(); ++index) {
    if (options().actions->contains(snapshot.plan[index])) continue;
    return Error(ErrorCode::unknown_name, concat("plan[", index, ']'),
                 options().actions->unknown(snapshot.plan[index]));
  }
  WITS_TRY(validate("replans", snapshot.replans, Limits::between(0, options().max_replans)));
  detail::PlanRun& now = run();
  if (now.step_slot.is_busy() || now.fallback_slot.is_busy())
    return Error(ErrorCode::wrong_state, "", "a plan cannot be restored from inside one of its steps");

  stop(context);
  now.reset();
  if (options().keep_running && snapshot.status > PlanStatus::active) return {};
  now.status = snapshot.status;
  now.goal = rule;
  now.plan = snapshot.plan;
  now.step = snapshot.step;
  now.replans = snapshot.replans;
  now.needs_plan = snapshot.plan.empty();
  return {};
}

void PlanTask::fields(Archive& archive) {
  if (run_.get() == nullptr && !archive.is_loading()) {
    // A definition is shared, so listing one must leave it untouched.
    PlanTask copy = *this;
    copy.run();
    return copy.fields(archive);
  }
  detail::PlanRun& now = run();
  const bool patched = archive.definition("definition", definition_->hash) && archive.is_validating();
  now.dropped.fields(archive);
  if (archive.is_loading()) now.step_failure = {};
  const auto list_goal = [&](std::string_view key, std::uint32_t& rule) {
    if (!detail::list_by_name(archive, key, rule, definition_->goal_names, "goal", patched, limits::name)
             .empty())
      rule = 0;
  };
  archive.field("status", now.status);
  list_goal("goal", now.goal);
  archive.field("plan", now.plan, limits::name);
  archive.field("step", now.step, Limits::between(0, static_cast<double>(now.plan.size())));
  archive.field("replans", now.replans, patched ? limits::any : Limits::between(0, options().max_replans));
  archive.field("needs_plan", now.needs_plan);
  archive.field("since_plan", now.since_plan, Limits::between(0, 1e15));
  archive.field("failure", now.failure);
  list_goal("searched_goal", now.searched_goal);
  now.search.use(options().actions->domain());
  archive.field("search", now.search);
  if (archive.ok()) list_step(archive, patched);
  now.dropped.list_slot(archive, "fallback", now.fallback_slot, options().fallback, "fallback", patched);
  if (!patched) return;
  if (!options().fallback) now.fallback_slot = TaskSlot{};
  now.replans = math::smaller(now.replans, options().max_replans);
  now.search.cancel();
  now.needs_plan = true;
}

void PlanTask::drop_saved_plan(Archive& archive) {
  detail::PlanRun& now = run();
  archive.definition("action", 0);
  now.dropped.drop(archive, "task", current_action());
  now.step_slot = TaskSlot{};
  now.step_hash = 0;
  now.drop_plan();
  now.needs_plan = true;
}

void PlanTask::list_step(Archive& archive, bool plan_is_patched) {
  detail::PlanRun& now = run();
  const ActionRegistry& actions = *options().actions;
  for (std::size_t index = 0; index < now.plan.size() && archive.is_validating(); ++index) {
    if (actions.known(now.plan[index]) != nullptr) continue;
    // The registry is no part of the definition, so a world's undamaged save is taken at its word.
    if (archive.is_loading() && (plan_is_patched || wits::detail::Internals::backend(archive)->trusts_keys))
      return drop_saved_plan(archive);
    return archive.refuse(ErrorCode::unknown_name, "plan", actions.unknown(now.plan[index]));
  }
  archive.require(now.has_ended() || now.has_step() || now.plan.empty(), "step",
                  "a plan that is to go on must have a step left");
  const ActionRegistry::Entry* entry = now.has_step() ? actions.known(now.plan[now.step]) : nullptr;
  const Task task = entry != nullptr ? entry->runnable->task : Task{};
  const std::uint64_t hash = entry != nullptr ? entry->hash : 0;
  const bool patched = archive.definition("action", hash);
  if (archive.is_loading()) now.step_hash = hash;
  // The task of an action that has since been replaced is about to stop, and is not saved as the new one's.
  TaskSlot replaced;
  TaskSlot& slot = now.step_hash == hash ? now.step_slot : replaced;
  now.dropped.list_slot(archive, "task", slot, task, current_action(), patched);
  if (patched && !task) slot = TaskSlot{};
  archive.require(task || slot.is_empty(), "task", "there is no step for it to carry out");
}

void PlanTask::for_each_task(wits::detail::TaskVisitor visit) const {
  for (const ActionRegistry::Entry& entry : options().actions->entries_)
    visit(entry.id(), entry.runnable->task);
  visit("fallback", options().fallback);
  detail::visit_library(definition_->file, visit);
}

void PlanTask::stop_dropped(const TaskContext& context) {
  if (!run().dropped.empty()) run().dropped.stop_all(context.with(*this), PlanTask(definition_));
}

Value PlanTask::explain() const {
  const detail::PlanRun& now = run();
  Value why = Value::object({{"status", to_value(now.status)},
                             {"goal", goal()},
                             {"plan", to_value(now.plan)},
                             {"step", now.step},
                             {"replans", now.replans}});
  const auto pursued =
      std::ranges::find(options().goals, goal(), [](const GoalRule& rule) { return rule.goal.id(); });
  if (pursued != options().goals.end()) {
    Value wants = Value::array();
    for (const auto& [key, condition] : pursued->goal.conditions()) wants.push_back(condition.describe(key));
    why.append("wants", std::move(wants));
  }
  if (now.failure.setback != Setback::none) why.append("last_failure", to_value(now.failure));
  now.step_failure.explain(why);
  if (now.search.is_searching()) {
    why.append("searching", Value::object({{"goal", options().goals[now.searched_goal].goal.id()},
                                           {"expanded", now.search.plan().expanded}}));
  } else if (const Result<Explanation> blocked = now.search.explain(); blocked) {
    why.append("no_plan", blocked->to_value().set("goal", options().goals[now.searched_goal].goal.id()));
  }
  const TaskSlot& slot = now.has_step() ? now.step_slot : now.fallback_slot;
  if (Value task = slot.explain(); !task.is_null()) why.append("task", std::move(task));
  return why;
}

GoalEvaluator evaluator(const PlanTask& task, Function<double(const TaskContext&)> desirability,
                        bool needs_plan) {
  GoalEvaluator made{.name = task.options().goals.front().goal.id(), .goal = task};
  if (!needs_plan || !desirability) {
    made.desirability = std::move(desirability);
    return made;
  }
  made.appraise = [desirability = std::move(desirability)](const TaskContext& context, TaskSlot& goal) {
    const double score = desirability(context);
    return score > 0 && !goal.as<PlanTask>()->plan_now(context) ? 0.0 : score;
  };
  return made;
}

}  // namespace wits::goap

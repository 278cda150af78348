#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <wits/core/detail/decider.hpp>
#include <wits/core/detail/internals.hpp>
#include <wits/core/level_of_detail.hpp>
#include <wits/goals/brain_registry.hpp>

namespace wits {

WITS_IMPL BrainRegistry::BrainRegistry(Stage& stage) : stage_(stage) {
  known_tasks_.for_each = [this](detail::TaskVisitor visit) {
    for (const Named<Shared<const Brain>>& brain : brains_.entries()) visit(brain.name, brain.value->task);
    for (const Named<Shared<const Brain>>& brain : brains_.entries()) visit_retired(*brain.value, visit);
    const auto* const provided = stage_.find<TaskRegistry>();
    if (provided == nullptr) return;
    for (const Named<Task>& task : provided->entries()) visit(task.name, task.value);
  };
  retired_tasks_.for_each = [this](EntityId entity, detail::TaskVisitor visit) {
    if (const Agent* agent = agents_.find(entity)) visit_retired(*agent->brain, visit);
  };
  stage_.provide(known_tasks_);
  stage_.provide(retired_tasks_);
  stage_.keep_definitions(this, [this] {
    return [this, brains = brains_, hash = brains_hash_] {
      agents_.for_each(stage_.entities(), [](EntityId, Agent& agent) { agent.brain = nullptr; });
      brains_ = brains;
      brains_hash_ = hash;
    };
  });
}

WITS_IMPL Result<void> BrainRegistry::define(Name name, Task brain, const BrainOptions& options) {
  return put({std::move(name), std::move(brain), options});
}

WITS_IMPL Result<void> BrainRegistry::put(Brain brain) {
  WITS_TRY(validate(brain.options));
  Name name = brain.name;
  detail::DefinitionHash hash;
  hash.add(name, brain.task.fingerprint(), brain.options.rate, brain.options.repeat);
  brain.hash = hash.value();
  const Shared<const Brain>* old = brains_.find(name);
  if (old == nullptr) {
    WITS_TRY(brains_.add(std::move(name), share(std::move(brain))));
    stage_.note_redefinition(this);
    brains_hash_ += hash.value();  // A sum, so that the order of definition does not count.
    return {};
  }
  if (stage_.is_stepping() || is_entered_) {
    return Error(ErrorCode::wrong_state, "name",
                 detail::concat("the brain ", detail::quote(name),
                                " cannot be replaced during a step or from inside a brain"));
  }
  if (stage_.tick() == 0) {
    keep_version(**old);
    keep_version(brain);
  }
  replace(std::move(brain));
  return {};
}

template <class Call>
void BrainRegistry::run(EntityId entity, Agent& agent, double dt, Call call) {
  const TaskContext context = TaskContext{.dt = dt, .now = stage_.now(), .self = entity, .stage = &stage_}
                                  .with(agent.random)
                                  .with(agent.dropped)
                                  .with(agent.blackboard);
  const bool was_busy = std::exchange(agent.busy, true);
  if (!agent.dropped.empty()) agent.dropped.stop_all(context, Task{});
  call(agent.slot, context);
  if (was_busy) return;
  if (agent.changing) agent.slot.stop(context);
  agent.busy = false;
  if (!std::exchange(agent.changing, false)) return;
  if (agent.next != nullptr) {
    install(entity, agent, std::exchange(agent.next, nullptr));
  } else {
    agents_.erase(entity);
  }
}

WITS_IMPL void BrainRegistry::enter(EntityId entity, FunctionRef<void(TaskSlot&, const TaskContext&)> call) {
  const bool was_entered = std::exchange(is_entered_, true);
  stage_.defer_removals([&] { run(entity, *agents_.find(entity), stage_.dt(), call); });
  is_entered_ = was_entered;
}

WITS_IMPL void BrainRegistry::change(EntityId entity, Shared<const Brain> next) {
  Agent& agent = *agents_.find(entity);
  agent.changing = true;
  agent.next = std::move(next);
  enter(entity, [](TaskSlot&, const TaskContext&) {});
}

WITS_IMPL void BrainRegistry::install(EntityId entity, Agent& agent, Shared<const Brain> brain) {
  agent.brain = std::move(brain);
  agent.slot.prepare(agent.brain->task);
  stagger(entity, agent);
  agent.waited = 0;
  agent.last_outcome = Status::running;
}

WITS_IMPL void BrainRegistry::stagger(EntityId entity, Agent& agent) {
  const double share_of_turn = stage_.random_for(entity, "brain turn").next();
  agent.turn = Regulator(stage_.now() + share_of_turn / agent.brain->options.rate);
}

WITS_IMPL Result<void> BrainRegistry::assign(EntityId entity, std::string_view brain) {
  WITS_TRY(stage_.entities().expect(entity));
  const Shared<const Brain>* found = brains_.find(brain);
  if (found == nullptr) return Error(ErrorCode::unknown_name, "brain", brains_.unknown(brain));
  if (contains(entity)) {
    change(entity, *found);
  } else {
    install(entity, agents_.emplace(entity, Agent{.random = stage_.random_for(entity, "brain")}), *found);
  }
  return {};
}

WITS_IMPL bool BrainRegistry::remove(EntityId entity) {
  if (!contains(entity)) return false;
  change(entity, nullptr);
  return true;
}

WITS_IMPL void BrainRegistry::reset() {
  agents_.for_each(stage_.entities(), [&](EntityId entity, Agent&) { remove(entity); });
}

WITS_IMPL Result<void> BrainRegistry::set_paused(EntityId entity, bool paused) {
  Agent* agent = agents_.find(entity);
  if (agent == nullptr) return Error(ErrorCode::not_found, "entity", "has no brain");
  agent->paused = paused;
  return {};
}

WITS_IMPL void BrainRegistry::prefetch_after(EntityId entity, const LevelOfDetail* slowing) const {
  const EntityId soon = stage_.entities().id_at(entity.index + 2);
  agents_.prefetch(entity, 4);
  const Agent* agent = agents_.find(soon);
  if (agent == nullptr || agent->paused || !LevelOfDetail::allows(slowing, soon)) return;
  if (!Regulator(agent->turn).ready(stage_.now(), agent->brain->options.rate)) return;
  agent->slot.prefetch();
  for (const auto& added : detail::Internals::systems(stage_)) added.system->prefetch(soon);
}

WITS_IMPL void BrainRegistry::decide() {
  if (detail::Internals::tape(stage_) == nullptr) versions_.clear();
  const LevelOfDetail* slowing = stage_.find<LevelOfDetail>();
  // Fewer than this stay in the cache from step to step.
  const bool is_large = agents_.size() >= 2048;
  agents_.for_each(stage_.entities(), [&](EntityId entity, Agent& agent) {
    if (is_large) prefetch_after(entity, slowing);
    if (agent.paused || agent.slot.is_empty()) return;
    const Brain& brain = *agent.brain;
    agent.waited += stage_.dt();
    if (!LevelOfDetail::allows(slowing, entity) || !agent.turn.ready(stage_.now(), brain.options.rate)) {
      if (agent.slot.is_running()) return;
      return run(entity, agent, stage_.dt(),
                 [](TaskSlot& slot, const TaskContext& context) { slot.start_prepared(context); });
    }
    run(entity, agent, std::exchange(agent.waited, 0), [&](TaskSlot& slot, const TaskContext& context) {
      const Status status = brain.options.repeat ? slot.update_repeating(context) : slot.update(context);
      if (status == Status::running) return;
      agent.last_outcome = status;
      if (brain.options.repeat && slot.is_empty()) slot.prepare(brain.task);
    });
  });
}

WITS_IMPL bool BrainRegistry::receive(const Message& message) {
  Agent* agent = agents_.find(message.receiver);
  if (agent == nullptr || agent->paused) return false;
  bool handled = false;
  enter(message.receiver, [&](TaskSlot& slot, const TaskContext& context) {
    slot.start_prepared(context);
    handled = slot.receive(context, message);
  });
  return handled;
}

WITS_IMPL void BrainRegistry::list_agent(Archive& archive, Agent& agent, bool patched) {
  Name name = agent.brain != nullptr ? agent.brain->name : Name{};
  archive.field("brain", name, limits::name);
  if (agent.brain == nullptr || agent.brain->name != name) {
    const Shared<const Brain>* found = brains_.find(name);
    WITS_ASSERT(found != nullptr || archive.is_validating(),
                "the checkpoint has a brain that is not defined");
    if (found == nullptr) return archive.refuse(ErrorCode::unknown_name, "brain", brains_.unknown(name));
    agent.brain = *found;
  }
  archive.field("paused", agent.paused);
  archive.field("turn", agent.turn);
  archive.field("waited", agent.waited, Limits::between(0, 1e15));
  archive.field("random", agent.random);
  archive.field("last_outcome", agent.last_outcome);
  archive.field("blackboard", agent.blackboard);
  agent.dropped.fields(archive);
  agent.dropped.list_root(archive, "task", agent.slot, agent.brain->task, name, patched, known_tasks_);
}

WITS_IMPL void BrainRegistry::fields(Archive& archive) {
  const bool patched = archive.definition("definitions", brains_hash_);
  agents_.fields(archive, "agents", stage_.entities(), [&](EntityId entity, Agent& agent) {
    LoadReport* const report =
        archive.source() != nullptr ? detail::Internals::backend(archive)->report() : nullptr;
    std::size_t restart = report != nullptr ? report->restarted.size() : 0;
    list_agent(archive, agent, patched);
    while (report != nullptr && restart < report->restarted.size())
      report->restarted[restart++].agent = entity;
  });
}

WITS_IMPL Name BrainRegistry::activity(EntityId entity) const {
  const Agent* agent = agents_.find(entity);
  return agent != nullptr ? agent->slot.activity() : Name{};
}

WITS_IMPL Value BrainRegistry::explain(EntityId entity) const {
  const Agent* agent = agents_.find(entity);
  if (agent == nullptr) return {};
  Value why = Value::object({{"brain", agent->brain->name}});
  if (agent->paused) why.append("paused", true);
  if (agent->last_outcome != Status::running) why.append("last_outcome", to_value(agent->last_outcome));
  if (agent->blackboard.size() > 0) why.append("blackboard", to_value(agent->blackboard));
  if (Value task = agent->slot.explain(); !task.is_null()) why.append("task", std::move(task));
  return why;
}

}  // namespace wits

#pragma once

#include <wits/goals/composite_goal.hpp>

namespace wits {

WITS_IMPL Result<CompositeGoal> CompositeGoal::create(CompositeGoalOptions options) {
  WITS_TRY(validate(options));
  Definition definition{std::move(options)};
  detail::DefinitionHash hash;
  hash.add(definition.options.capacity, definition.options.max_replans);
  for (const Named<Task>& subgoal : definition.options.subgoals.entries()) {
    definition.goal_size = math::larger(definition.goal_size, subgoal.value.size());
    hash.add(subgoal.name, subgoal.value.fingerprint());
  }
  definition.hash = hash.value();
  return CompositeGoal(share(std::move(definition)));
}

WITS_IMPL Error CompositeGoal::unknown(std::string_view name) const {
  return {ErrorCode::unknown_name, "goal", detail::unknown_among(subgoals(), name, "subgoal")};
}

WITS_IMPL Result<void> CompositeGoal::enqueue(std::uint32_t index, TaskRef goal) {
  if (count_ >= capacity()) {
    return Error(ErrorCode::limit_exceeded, "goal",
                 detail::concat("the queue is full; its capacity is ", capacity()));
  }
  queue_.make(capacity());
  Entry& entry = at(count_++);
  entry.kind = index;
  entry.slot.prepare(goal);
  return {};
}

WITS_IMPL void CompositeGoal::fields(Archive& archive) {
  const bool patched = archive.definition("definition", definition_->hash);
  archive.field("activated", activated_);
  archive.field("replans", replans_);
  const auto resize = [&](std::size_t count) {
    if (count > 0) queue_.make(capacity());
    while (count_ > count) at(--count_).slot = TaskSlot{};
    count_ = static_cast<std::uint32_t>(count);
  };
  const auto each = [&](std::size_t place) {
    archive.as_object([&] {
      Entry& entry = at(place);
      detail::list_by_name(archive, "name", entry.kind, subgoals(), "subgoal", limits::name);
      if (!archive.ok()) return;
      entry.slot.fields(archive, "task", subgoals()[entry.kind].value, patched);
      archive.require(!entry.slot.is_empty(), "task", "must be given");
      archive.require(place == 0 || !entry.slot.is_running(), "task",
                      "only the first subgoal can have started");
    });
  };
  archive.list("subgoals", count_, resize, each, limits::any.at_most_count(capacity()));
}

WITS_IMPL Value CompositeGoal::explain() const {
  Value names = Value::array();
  for (std::size_t place = 0; place < count_; ++place) names.push_back(subgoals()[at(place).kind].name);
  Value why = Value::object({{"subgoals", names}, {"replans", replans_}});
  if (Value task = count_ > 0 ? at(0).slot.explain() : Value{}; !task.is_null())
    why.append("task", std::move(task));
  return why;
}

}  // namespace wits

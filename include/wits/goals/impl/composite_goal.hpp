#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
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

WITS_IMPL bool CompositeGoal::can_queue(const Value* saved) const {
  const auto is_gone = [&](const Value& entry) {
    return entry["name"].is_string() &&
           detail::index_by_name(subgoals(), entry["name"].as_string()) == detail::no_index;
  };
  return saved == nullptr ||
         (saved->elements().size() <= capacity() && std::ranges::none_of(saved->elements(), is_gone));
}

// The rest of a queue makes no sense without one of its subgoals, so `activate` makes another.
WITS_IMPL void CompositeGoal::drop_saved_queue(Archive& archive) {
  archive.member("subgoals", limits::any, [&] {
    const Value& front = (*archive.source())[std::size_t{0}];
    if (front["name"].is_string()) dropped_.drop(archive, {}, front["name"].as_string(), front["task"]);
  });
  while (count_ > 0) at(--count_).slot = TaskSlot{};
  activated_ = false;
}

WITS_IMPL void CompositeGoal::fields(Archive& archive) {
  const bool patched = archive.definition("definition", definition_->hash) && archive.is_validating();
  dropped_.fields(archive);
  archive.field("activated", activated_);
  archive.field("replans", replans_);
  if (patched && !can_queue(archive.source("subgoals"))) return drop_saved_queue(archive);
  const auto resize = [&](std::size_t count) {
    if (count > 0) queue_.make(capacity());
    while (count_ > count) at(--count_).slot = TaskSlot{};
    count_ = static_cast<std::uint32_t>(count);
  };
  const auto each = [&](std::size_t place) {
    archive.as_object([&] {
      Entry& entry = at(place);
      detail::list_by_name(archive, "name", entry.kind, subgoals(), "subgoal", false, limits::name);
      if (!archive.ok()) return;
      dropped_.list_slot(archive, "task", entry.slot, subgoals()[entry.kind].value,
                         subgoals()[entry.kind].name, patched);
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

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/core/detail/dropped_tasks.hpp>
#include <wits/core/detail/reloading.hpp>

#include "saved_task.hpp"

namespace wits::detail {
namespace {

/// Looks through definitions, and those nested in them, for a task that can stand in for a saved one.
class Revival {
 public:
  Revival(const Name& name, const Value& saved) : name_(name), saved_(saved) {}

  /// One of the same name is likeliest to have the same callbacks, which no save holds.
  void search(const KnownTasks& innermost, TaskRef definition) {
    for (const Likeness needed : {Likeness::figures, Likeness::name, Likeness::type}) {
      needed_ = needed;
      for (const KnownTasks* known = &innermost; known != nullptr; known = known->outer)
        known->for_each([&](const Name& name, const Task& task) { consider(name, task); });
    }
    consider({}, definition);
  }

  [[nodiscard]] bool has_found() const { return has_found_; }
  TaskSlot& slot() { return slot_; }

 private:
  /// What a task shares with the saved one. Each includes those after it.
  enum class Likeness : std::uint8_t { figures, name, type };

  [[nodiscard]] bool is_alike(const Name& name, TaskRef task) const {
    if (needed_ == Likeness::type) return true;
    return name == name_ && (needed_ == Likeness::name || saved_.was_defined_as(task));
  }

  void consider(const Name& name, TaskRef task) {
    if (has_found_) return;
    if (is_alike(name, task)) has_found_ = saved_.revive(slot_, task, name == name_);
    SavedTask::for_each_task(task,
                             [&](const Name& inner_name, const Task& inner) { consider(inner_name, inner); });
  }

  const Name& name_;
  SavedTask saved_;
  TaskSlot slot_;
  Likeness needed_ = Likeness::figures;
  bool has_found_ = false;
};

/// Visits the name and JSON of each dropped task that a saved state lists, and each slot, but not what is in
/// those.
void for_each_within(const Value& state, const Name& name,
                     FunctionRef<void(const Name&, const Value&)> visit_slot,
                     FunctionRef<void(const Name&, const Value&)> visit_dropped) {
  const Value& given = state["name"];
  const Name& own_name = given.is_string() ? given.as_string() : name;
  if (state["started"].is_bool() && state["state"].is_object()) return visit_slot(name, state);
  if (state["slot"].is_string()) {
    const Result<Value> slot = parse_json(state["slot"].as_string());
    return visit_dropped(own_name, slot ? *slot : Value{});
  }
  for (const Value& element : state.elements()) for_each_within(element, own_name, visit_slot, visit_dropped);
  for (const Value::Member& member : state.members())
    for_each_within(member.value, own_name, visit_slot, visit_dropped);
}

/// Gives `stop` a slot for a dropped task or, if it was a decider of a kind that is gone, for each task that
/// it ran. Returns false if one of them has no type left.
bool revive(const Name& name, const Value& slot, const KnownTasks& known, TaskRef definition,
            FunctionRef<void(TaskSlot&)> stop) {
  Revival revival(name, slot);
  revival.search(known, definition);
  if (revival.has_found()) stop(revival.slot());
  if (revival.has_found() || !SavedTask(slot).is_decider()) return revival.has_found();
  bool has_all = true;
  const auto revive_inner = [&](const Name& inner_name, const Value& inner) {
    if (SavedTask(inner).needs_stop() && !revive(inner_name, inner, known, definition, stop)) has_all = false;
  };
  for_each_within(slot["state"], name, revive_inner, revive_inner);
  return has_all;
}

/// Whether every task that was dropped, here or in a slot within, can be given its stop.
bool can_stop_all(const Value& state, const KnownTasks& known) {
  bool can = true;
  const auto look_into = [&](const Name&, const Value& slot) {
    can = can && can_stop_all(slot["state"], known);
  };
  for_each_within(state, {}, look_into, [&](const Name& name, const Value& dropped) {
    // A decider that is revived may have to drop more.
    can =
        can &&
        revive(name, dropped, known, Task{},
               [&](TaskSlot& revived) { can = can && can_stop_all(SavedTask::state_of(revived), known); }) &&
        can;
  });
  return can;
}

bool has_dropped(const Value& state) {
  bool has = false;
  for_each_within(
      state, {}, [&](const Name&, const Value& slot) { has = has || has_dropped(slot["state"]); },
      [&](const Name&, const Value&) { has = true; });
  return has;
}

void release_holdings(const TaskContext& context) {
  if (context.stage == nullptr || !context.self) return;
  const auto& systems = Internals::systems(*context.stage);
  for (std::size_t index = systems.size(); index-- > 0;) systems[index].system->free_holdings(context.self);
}

}  // namespace

void DroppedTasks::fields(Archive& archive) {
  ArchiveBackend* const backend = Internals::backend(archive);
  if (backend != nullptr) backend->set_lenient(false);
  if (!archive.seldom("dropped", !empty())) {
    if (archive.is_loading()) tasks_ = nullptr;
    return;
  }
  Vector<Dropped> tasks = empty() ? Vector<Dropped>{} : *tasks_;
  archive.field("dropped", tasks);
  if (archive.is_loading())
    tasks_ = backend != nullptr && backend->restarts_holders ? nullptr : share(std::move(tasks));
}

void DroppedTasks::list_slot(Archive& archive, std::string_view key, TaskSlot& slot, TaskRef task,
                             const Name& name, bool patched) {
  if (!archive.is_validating()) return slot.fields(archive, key, task);
  archive.member(key, limits::any, [&] {
    if (!slot.list_presence(archive)) return;
    archive.as_object([&] {
      if (!slot.list_with_kind(archive, task, patched)) drop(archive, {}, name, *archive.source());
    });
  });
}

void DroppedTasks::list_root(Archive& archive, std::string_view key, TaskSlot& slot, TaskRef task,
                             const Name& name, bool patched, const KnownTasks& known) {
  if (archive.source() == nullptr) return list_slot(archive, key, slot, task, name, patched);
  ArchiveBackend& backend = *Internals::backend(archive);
  LoadReport& report = *backend.report();
  const std::size_t changed = report.changed.size();
  const std::size_t restarted = report.restarted.size();
  const Shared<const Vector<Dropped>> earlier = tasks_;
  list_slot(archive, key, slot, task, name, patched);
  const auto listed = [&] { return empty() ? Value{} : to_value(*tasks_); };
  // The save may itself hold dropped tasks, if it was made just after a load or a reload.
  const auto can_stop = [&] {
    if (report.restarted.size() == restarted) return can_stop_all(*archive.source(key), known);
    return can_stop_all(Value::array({listed(), SavedTask::state_of(slot)}), known);
  };
  if (archive.ok() && archive.source(key) != nullptr && !can_stop()) {
    report.changed.resize(changed);
    report.restarted.resize(restarted);
    tasks_ = earlier;
    // A copy of all that was saved is stopped first. No task is of the second's type, so it frees the
    // holdings.
    add({name, archive.source(key)->to_json()});
    add({name, "null"});
    backend.restarts_holders = true;
    list_slot(archive, key, slot, task, name, patched);
    backend.restarts_holders = false;
  }
}

void DroppedTasks::drop(Archive& archive, std::string_view key, const Name& name) {
  archive.member(key, limits::any.optional(), [&] { drop(archive, {}, name, *archive.source()); });
}

void DroppedTasks::drop(Archive& archive, std::string_view key, const Name& name, const Value& slot) {
  const SavedTask saved(slot);
  if (!saved.has_started()) return;
  Internals::backend(archive)->report()->restarted.push_back({.task = name, .path = archive.place(key).path});
  if (saved.needs_stop() && !Internals::backend(archive)->restarts_holders) add({name, slot.to_json()});
}

void DroppedTasks::add(Dropped dropped) {
  Vector<Dropped> tasks = empty() ? Vector<Dropped>{} : *tasks_;
  tasks.push_back(std::move(dropped));
  tasks_ = share(std::move(tasks));
}

void DroppedTasks::stop_all(const TaskContext& context, TaskRef definition) {
  const Shared<const Vector<Dropped>> tasks = std::exchange(tasks_, nullptr);
  if (tasks == nullptr) return;
  KnownTasks known{[&](TaskVisitor visit) { SavedTask::for_each_task(definition, visit); },
                   context.find<KnownTasks>()};
  const RetiredTasks* const retired = context.find<RetiredTasks>();
  const auto visit_retired = [&](TaskVisitor visit) {
    if (retired != nullptr) retired->for_each(context.self, visit);
  };
  const KnownTasks retired_first{visit_retired, &known};
  // Within a root, that has seen to it already.
  const DroppedTasks* root = context.find<DroppedTasks>();
  for (const Dropped& dropped : *tasks) {
    const Result<Value> slot = parse_json(dropped.slot);
    const auto stop = [&](TaskSlot& revived) { revived.stop(context.with(known)); };
    if (!revive(dropped.name, slot ? *slot : Value{}, retired_first, definition, stop) &&
        (root == nullptr || root == this))
      release_holdings(context);
  }
}

Leftovers carry_over(TaskSlot& slot, DroppedTasks& dropped, TaskRef from, TaskRef to, const Name& name,
                     const KnownTasks& known) {
  const Value saved = SavedTask::with_exact_types(write_tree([&](Archive& archive) {
    archive.as_object([&] { dropped.list_slot(archive, "task", slot, from, name, false); });
  }));
  Leftovers leftovers{.of_earlier = !dropped.empty() || has_dropped(saved)};
  // A task that does not fit is dropped, so nothing is refused.
  const Result<LoadReport> loaded = read_tree(saved, {}, [&](Archive& archive) {
    archive.as_object([&] { dropped.list_root(archive, "task", slot, to, name, true, known); });
  });
  leftovers.of_last = !loaded.value().restarted.empty() || !dropped.empty();
  return leftovers;
}

}  // namespace wits::detail

#include <cstddef>
#include <string_view>
#include <utility>
#include <wits/core/detail/dropped_tasks.hpp>

#include "saved_task.hpp"

namespace wits::detail {
namespace {

/// Looks through definitions, and those nested in them, for a task that can stand in for a saved one.
class Revival {
 public:
  Revival(const Name& name, const Value& saved) : name_(name), saved_(saved) {}

  /// One of the same name is likeliest to have the same callbacks, which no save holds.
  void search(const KnownTasks& innermost, TaskRef definition) {
    for (const bool needs_name : {true, false}) {
      needs_name_ = needs_name;
      for (const KnownTasks* known = &innermost; known != nullptr; known = known->outer)
        known->for_each([&](const Name& name, const Task& task) { consider(name, task); });
    }
    consider({}, definition);
  }

  [[nodiscard]] bool has_found() const { return has_found_; }
  TaskSlot& slot() { return slot_; }

 private:
  void consider(const Name& name, TaskRef task) {
    if (has_found_) return;
    if (name == name_ || !needs_name_) has_found_ = saved_.revive(slot_, task, name == name_);
    SavedTask::for_each_task(task,
                             [&](const Name& inner_name, const Task& inner) { consider(inner_name, inner); });
  }

  const Name& name_;
  SavedTask saved_;
  TaskSlot slot_;
  bool needs_name_ = true;
  bool has_found_ = false;
};

void release_holdings(const TaskContext& context) {
  if (context.stage == nullptr || !context.self) return;
  const auto& systems = Internals::systems(*context.stage);
  for (std::size_t index = systems.size(); index-- > 0;) systems[index].system->free_holdings(context.self);
}

}  // namespace

void DroppedTasks::fields(Archive& archive) {
  if (auto* const backend = Internals::backend(archive)) backend->set_lenient(false);
  if (!archive.seldom("dropped", !empty())) {
    if (archive.is_loading()) tasks_ = nullptr;
    return;
  }
  Vector<Dropped> tasks = empty() ? Vector<Dropped>{} : *tasks_;
  archive.field("dropped", tasks);
  if (archive.is_loading()) tasks_ = share(std::move(tasks));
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

void DroppedTasks::drop(Archive& archive, std::string_view key, const Name& name) {
  archive.member(key, limits::any.optional(), [&] { drop(archive, {}, name, *archive.source()); });
}

void DroppedTasks::drop(Archive& archive, std::string_view key, const Name& name, const Value& slot) {
  const SavedTask saved(slot);
  if (!saved.has_started()) return;
  Internals::backend(archive)->report()->restarted.push_back({.task = name, .path = archive.place(key).path});
  if (!saved.needs_stop()) return;
  Vector<Dropped> tasks = empty() ? Vector<Dropped>{} : *tasks_;
  tasks.push_back({name, slot.to_json()});
  tasks_ = share(std::move(tasks));
}

void DroppedTasks::stop_all(const TaskContext& context, TaskRef definition) {
  const Shared<const Vector<Dropped>> tasks = std::exchange(tasks_, nullptr);
  if (tasks == nullptr) return;
  KnownTasks known{[&](TaskVisitor visit) { SavedTask::for_each_task(definition, visit); },
                   context.find<KnownTasks>()};
  for (const Dropped& dropped : *tasks) {
    const Result<Value> parsed = parse_json(dropped.slot);
    const Value saved = parsed ? *parsed : Value{};
    Revival revival(dropped.name, saved);
    revival.search(known, definition);
    revival.has_found() ? revival.slot().stop(context.with(known)) : release_holdings(context);
  }
}

}  // namespace wits::detail

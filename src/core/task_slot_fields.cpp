// How a slot and its task are saved and loaded.
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <wits/core/task_slot.hpp>

#include "saved_task.hpp"

namespace wits {
namespace {

void pass_over(Archive& archive, std::string_view key, const Limits& limits = limits::any) {
  archive.member(key, limits, [] {});
}

}  // namespace

bool TaskSlot::list_presence(Archive& archive) {
  const bool present = archive.present(!is_empty());
  if (!present && archive.is_loading()) drop();
  return present;
}

void TaskSlot::list_start(Archive& archive, TaskRef task) {
  bool started = is_running();
  archive.field("started", started);
  if (archive.is_loading()) hold(task, started ? Phase::running : Phase::prepared);
  if (archive.source() != nullptr) pass_over(archive, "notes", limits::any.optional());
}

void TaskSlot::list_state(Archive& archive) {
  archive.as_object([&] {
    if (auto* const backend = detail::Internals::backend(archive)) backend->set_lenient(backend->trusts_keys);
    if (ops_ != nullptr) ops_->object.fields(memory_, archive);
  });
}

void TaskSlot::list_noted_state(Archive& archive, TaskRef task) {
  const auto* const backend = detail::Internals::backend(archive);
  if (backend == nullptr || !backend->takes_notes)
    return archive.member("state", limits::any, [&] { list_state(archive); });
  // A task that records a definition of its own sees to its own patches.
  bool tunable = true;
  Value state = detail::write_tree([&](Archive& apart) {
    list_state(apart);
    tunable = detail::Internals::backend(apart)->definitions_listed == 0;
  });
  Value notes = detail::SavedTask::notes_for(state, task, tunable);
  archive.field("state", state);
  archive.field("notes", notes);
}

void TaskSlot::fields(Archive& archive, std::string_view key, TaskRef task) {
  const auto list = [&] {
    list_start(archive, task);
    if (archive.source() != nullptr && archive.ok()) {
      const detail::SavedTask saved(*archive.source());
      if (saved.is_retuned(task) && saved.resume(*this, task, archive)) {
        detail::Internals::backend(archive)->report()->changed.emplace_back(archive.place().path);
        return pass_over(archive, "state");
      }
    }
    list_noted_state(archive, task);
  };
  archive.member(key, limits::any, [&] {
    if (list_presence(archive)) archive.as_object(list);
  });
}

bool TaskSlot::list_with_kind(Archive& archive, TaskRef task, bool patched) {
  const std::string_view wanted = task.ops_ != nullptr ? task.ops_->object.kind : std::string_view{};
  Name kind = wanted;
  archive.field("kind", kind);
  list_start(archive, task);
  if (archive.source() != nullptr && archive.ok()) {
    const detail::SavedTask saved(*archive.source());
    if (patched || saved.was_of_other_type(task) || detail::Internals::backend(archive)->restarts_holders) {
      pass_over(archive, "state");
      const bool resumes = saved.resume(*this, task, archive);
      if (!resumes) hold(task, Phase::prepared);
      return resumes;
    }
  }
  if (kind != wanted) {
    archive.refuse(ErrorCode::unknown_name, "kind",
                   detail::concat("expected ", detail::quote(wanted), ", found ", detail::quote(kind)));
  }
  list_noted_state(archive, task);
  return true;
}

void TaskSlot::transfer(Archive& archive, const TaskRegistry& kinds) {
  if (!list_presence(archive)) return;
  archive.as_object([&] {
    Name name = kind();
    archive.field("kind", name, limits::name);
    const Task* task = kinds.find(name);
    if (task == nullptr && archive.is_loading()) {
      WITS_ASSERT(archive.is_validating(),
                  "a running task's kind is not registered, so it cannot be rewound");
      return archive.refuse(ErrorCode::unknown_name, "kind", kinds.unknown(name));
    }
    list_start(archive, task != nullptr ? TaskRef(*task) : TaskRef(nullptr, nullptr));
    archive.member("state", limits::any, [&] { list_state(archive); });
  });
}

std::uint64_t Task::fingerprint() const {
  TaskSlot slot;
  slot.prepare(*this);
  const auto list = [&](Archive& archive) {
    archive.as_object([&] {
      archive.object("task", [&] { slot.list_with_kind(archive, *this, false); });
      archive.object("parameters", [&] { (void)configured(archive); });
    });
  };
  const std::string text = detail::write_tree(list, detail::Notes::left_out).to_json();
  return hash_bytes(std::as_bytes(std::span(text)));
}

}  // namespace wits

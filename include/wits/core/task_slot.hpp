#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/detail/prefetch.hpp>
#include <wits/core/task.hpp>

namespace wits {

namespace detail {
class DroppedTasks;
}

/// Runs one task at a time, and keeps the contract: each start is followed by exactly one stop. Every
/// decider is built from these. A slot keeps its memory, so only a task larger than any before it
/// allocates. A copy holds a copy of the task, running or not.
///
/// From inside one of the task's own hooks, `stop` takes effect when that hook returns, and anything
/// that replaces the task asserts; a decider defers such requests (see `is_busy`).
class TaskSlot {
 public:
  TaskSlot() = default;
  TaskSlot(const TaskSlot& other) { *this = other; }
  TaskSlot(TaskSlot&& other) noexcept { *this = std::move(other); }
  TaskSlot& operator=(const TaskSlot& other);
  TaskSlot& operator=(TaskSlot&& other) noexcept;
  ~TaskSlot();

  /// Stops the running task, if any, then starts a fresh copy of `task`.
  void start(TaskRef task, const TaskContext& context);

  /// Holds a fresh copy of `task`, which the next `update` starts. The slot must not be running.
  void prepare(TaskRef task);

  /// Starts a prepared task without updating it. Does nothing otherwise.
  void start_prepared(const TaskContext& context) {
    if (phase_ == Phase::prepared) begin(context);
  }

  /// A task that finishes is stopped at once, and the slot is empty again. An empty slot, or one whose
  /// task was stopped from inside, gives `failed`.
  Status update(const TaskContext& context) { return advance(context, false); }
  /// As `update`, but a `reusable` task that finishes stays in the slot, prepared to start again.
  Status update_repeating(const TaskContext& context) { return advance(context, true); }

  /// Interrupts the running task, or drops a prepared one. Does nothing to an empty slot.
  void stop(const TaskContext& context);

  /// Whether the running task handled the message.
  bool receive(const TaskContext& context, const Message& message);

  [[nodiscard]] bool is_empty() const { return phase_ == Phase::empty; }
  [[nodiscard]] bool is_running() const { return phase_ == Phase::running; }
  /// Whether one of the task's hooks is on the call stack.
  [[nodiscard]] bool is_busy() const { return depth_ > 0; }

  [[nodiscard]] std::string_view kind() const {
    return ops_ != nullptr ? ops_->object.kind : std::string_view{};
  }
  /// The task's own account of itself, or null.
  [[nodiscard]] Value explain() const { return ops_ != nullptr ? ops_->explain(memory_) : Value{}; }

  /// What the task is doing, in one word, or empty.
  [[nodiscard]] Name activity() const { return ops_ != nullptr ? ops_->activity(memory_) : Name{}; }

  /// Null unless the slot holds a T.
  template <class T>
  T* as() {
    return ops_ == &detail::task_ops<T> ? std::launder(reinterpret_cast<T*>(memory_)) : nullptr;
  }
  template <class T>
  [[nodiscard]] const T* as() const {
    return const_cast<TaskSlot*>(this)->as<T>();
  }

  /// Has the cache fetch the start of the task's state.
  void prefetch() const { detail::prefetch_bytes(memory_, math::smaller<std::size_t>(capacity_, 256)); }

  /// Offers memory, aligned to 16, that outlives the slot. A slot that already holds a task declines.
  void lend(std::span<std::byte> memory);
  /// Allocates now for tasks of up to `size` bytes. The slot must be empty.
  void reserve(std::size_t size);

  /// Lists the slot under `key`, when the owner knows which task it would be running. Loading fills a
  /// fresh copy of `task`, and calls no hook.
  void fields(Archive& archive, std::string_view key, TaskRef task);
  /// The current node is this slot, for a task chosen at run time: its `kind` is saved with it, and is
  /// looked up in `kinds` to load it.
  void transfer(Archive& archive, const TaskRegistry& kinds);

 private:
  friend class Task;
  friend struct detail::Internals;
  friend class detail::DroppedTasks;
  friend class detail::SavedTask;

  enum class Phase : std::uint8_t { empty, prepared, running };

  void hold(TaskRef task, Phase phase);
  void drop();
  void free_memory();
  void begin(const TaskContext& context);
  Status advance(const TaskContext& context, bool repeating);
  void finish(const TaskContext& context, Status outcome, bool keep = false);
  /// Carries out a stop that a hook asked for. Returns whether the task still runs.
  bool settle(const TaskContext& context);
  bool list_presence(Archive& archive);
  /// Lists the task with its `kind`. Returns false if the definition is `patched` and the saved task cannot
  /// carry on as `task`, which the slot then holds afresh.
  bool list_with_kind(Archive& archive, TaskRef task, bool patched);
  void list_start(Archive& archive, TaskRef task);
  void list_state(Archive& archive);
  void list_noted_state(Archive& archive, TaskRef task);

  const detail::TaskOps* ops_ = nullptr;  ///< null for an empty `Task` too
  std::byte* memory_ = nullptr;
  std::uint32_t capacity_ = 0;
  std::uint8_t depth_ = 0;
  Phase phase_ = Phase::empty;
  bool owns_memory_ = false;
  bool stop_asked_ = false;
};

}  // namespace wits

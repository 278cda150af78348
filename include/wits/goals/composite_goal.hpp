#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/detail/decider.hpp>

namespace wits {

class CompositeGoal;

struct CompositeGoalOptions {
  /// Every task that may become a subgoal. A save holds their names.
  TaskRegistry subgoals{};
  /// Queues the subgoals, at the start and for each replan. It may be empty.
  Function<void(const TaskContext&, CompositeGoal&)> activate{};
  std::uint32_t capacity = 8;     ///< subgoals queued at once, 1 to 1024
  std::uint32_t max_replans = 0;  ///< times that a failure leads to `activate` again

  void fields(Archive& archive) {
    archive.field("capacity", capacity, Limits::between(1, 1024));
    archive.field("max_replans", max_replans);
  }
};

/// A goal is any task. This one runs a queue of others, first in first out, and they reach it with
/// `context.get<CompositeGoal>()`. It succeeds when the queue is empty, and fails when a subgoal does.
class CompositeGoal {
 public:
  static constexpr std::string_view kind = "composite_goal";

  static Result<CompositeGoal> create(CompositeGoalOptions options);

  /// Queues a copy of the task registered under `name`. Each `add` refuses a name that is not registered
  /// and a full queue.
  Result<void> add(std::string_view name) {
    const std::uint32_t index = detail::index_by_name(subgoals(), name);
    if (index == detail::no_index) return unknown(name);
    return enqueue(index, subgoals()[index].value);
  }
  /// Queues `goal`, which must have the type registered under `name`. All that sets it apart from the
  /// registered one must be in its `fields`.
  template <TaskType T>
  Result<void> add(std::string_view name, const T& goal) {
    const std::uint32_t index = detail::index_by_name(subgoals(), name);
    if (index == detail::no_index) return unknown(name);
    if (subgoals()[index].value.template as<T>() == nullptr) {
      return Error(ErrorCode::wrong_type, "goal", detail::quote(name) + " is registered with another type");
    }
    return enqueue(index, goal);
  }
  template <TaskType T>
  Result<void> add(const T& goal) {
    return add(T::kind, goal);
  }

  /// Interrupts the running subgoal and drops the others, which never started and so are not stopped.
  void clear(const TaskContext& context) {
    stop_dropped(context);
    drop_waiting(context);
    if (count_ == 0) return;
    front_cleared_ = true;
    if (at(0).slot.is_busy()) return;
    settle(context.with(*this));
  }

  [[nodiscard]] std::size_t size() const { return count_ - (front_cleared_ ? 1 : 0); }
  /// The name of the subgoal at the front, or empty.
  [[nodiscard]] Name current() const { return count_ > 0 ? subgoals()[at(0).kind].name : Name{}; }
  [[nodiscard]] std::uint32_t replans() const { return replans_; }

  void start(const TaskContext& context) {
    stop_dropped(context);
    if (activated_) return;
    activated_ = true;
    if (definition_->options.activate) definition_->options.activate(context.with(*this), *this);
  }

  /// Updates the subgoal at the front. The next one starts on the next update.
  Status update(const TaskContext& context) {
    start(context);
    if (count_ == 0) return Status::succeeded;
    const TaskContext inner = context.with(*this);
    const Status status = at(0).slot.update(inner);
    const bool failed = status == Status::failed && !front_cleared_;
    settle(inner);
    if (!failed) return count_ > 0 ? Status::running : Status::succeeded;
    drop_all(inner);
    if (replans_ >= definition_->options.max_replans) return Status::failed;
    ++replans_;
    activated_ = false;
    return Status::running;
  }

  void stop(const TaskContext& context) {
    clear(context);
    drop_all(context);
    activated_ = false;
    replans_ = 0;
  }

  bool receive(const TaskContext& context, const Message& message) {
    if (count_ == 0) return false;
    const TaskContext inner = context.with(*this);
    const bool handled = at(0).slot.receive(inner, message);
    settle(inner);
    return handled;
  }

  void fields(Archive& archive);
  /// A data file can set nothing here.
  static void parameters(Archive& /*archive*/) {}
  [[nodiscard]] Value explain() const;
  [[nodiscard]] Name activity() const { return current(); }

  /// Visits each task of its definition, with the name that it has there.
  void for_each_task(detail::TaskVisitor visit) const {
    for (const Named<Task>& subgoal : subgoals()) visit(subgoal.name, subgoal.value);
  }
  [[nodiscard]] std::size_t nested_size() const {
    return Queue::bytes_for(capacity()) + capacity() * definition_->goal_size;
  }
  void lend(std::span<std::byte> memory) {
    if (!queue_.make(capacity(), detail::take_front(memory, Queue::bytes_for(capacity())))) return;
    for (std::size_t index = 0; index < capacity(); ++index) {
      queue_[index].slot.lend(detail::take_front(memory, definition_->goal_size));
    }
  }

 private:
  struct Definition {
    CompositeGoalOptions options;
    std::size_t goal_size = 0;
    std::uint64_t hash = 0;
  };
  struct Entry {
    TaskSlot slot;
    std::uint32_t kind = 0;
  };
  /// A ring, so that adding a subgoal never moves the one that is running.
  using Queue = detail::LentArray<Entry>;

  explicit CompositeGoal(Shared<const Definition> definition) : definition_(std::move(definition)) {}

  [[nodiscard]] std::span<const Named<Task>> subgoals() const {
    return definition_->options.subgoals.entries();
  }
  [[nodiscard]] std::uint32_t capacity() const { return definition_->options.capacity; }
  Entry& at(std::size_t place) { return queue_[(first_ + place) % capacity()]; }
  [[nodiscard]] const Entry& at(std::size_t place) const { return queue_[(first_ + place) % capacity()]; }

  [[nodiscard]] Error unknown(std::string_view name) const;
  Result<void> enqueue(std::uint32_t index, TaskRef goal);

  /// Whether a patched definition has room for a saved queue, and all of its subgoals.
  [[nodiscard]] bool can_queue(const Value* saved) const;
  void drop_saved_queue(Archive& archive);
  void stop_dropped(const TaskContext& context) {
    if (!dropped_.empty()) dropped_.stop_all(context.with(*this), CompositeGoal(definition_));
  }

  void drop_waiting(const TaskContext& context) {
    while (count_ > 1) at(--count_).slot.stop(context);
  }
  /// For when the front has ended, and what is left has not started.
  void drop_all(const TaskContext& context) {
    drop_waiting(context);
    if (count_ > 0 && !at(0).slot.is_busy()) at(--count_).slot.stop(context);
  }
  /// Removes the front if it has ended or was cleared.
  void settle(const TaskContext& inner) {
    if (count_ == 0 || at(0).slot.is_busy()) return;
    if (front_cleared_) at(0).slot.stop(inner);
    if (!at(0).slot.is_empty()) return;
    front_cleared_ = false;
    first_ = (first_ + 1) % capacity();
    --count_;
  }

  Shared<const Definition> definition_;
  Queue queue_;
  detail::DroppedTasks dropped_;
  std::uint32_t first_ = 0;
  std::uint32_t count_ = 0;
  std::uint32_t replans_ = 0;
  bool activated_ = false;
  bool front_cleared_ = false;
};

}  // namespace wits

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <wits/core/task_slot.hpp>

namespace wits {

TaskSlot::~TaskSlot() {
  drop();
  free_memory();
}

TaskSlot& TaskSlot::operator=(const TaskSlot& other) {
  if (this != &other) hold({other.ops_, other.memory_}, other.phase_);
  return *this;
}

TaskSlot& TaskSlot::operator=(TaskSlot&& other) noexcept {
  if (this == &other) return *this;
  WITS_ASSERT(!is_busy() && !other.is_busy(), "a task's slot cannot be moved from inside that task");
  if (!other.owns_memory_) {
    hold({other.ops_, other.memory_}, other.phase_);
    other.drop();
    return *this;
  }
  drop();
  std::swap(ops_, other.ops_);
  std::swap(phase_, other.phase_);
  // Memory that we own goes to the other slot, so that shuffling slots frees nothing.
  if (!owns_memory_) free_memory();
  std::swap(memory_, other.memory_);
  std::swap(capacity_, other.capacity_);
  std::swap(owns_memory_, other.owns_memory_);
  return *this;
}

void TaskSlot::lend(std::span<std::byte> memory) {
  if (!is_empty() || memory.size() <= capacity_) return;
  free_memory();
  memory_ = memory.data();
  capacity_ = static_cast<std::uint32_t>(memory.size());
}

void TaskSlot::reserve(std::size_t size) {
  WITS_ASSERT(is_empty(), "only an empty slot can grow");
  if (size <= capacity_) return;
  free_memory();
  memory_ = static_cast<std::byte*>(detail::allocate(size, detail::erased_alignment));
  capacity_ = static_cast<std::uint32_t>(size);
  owns_memory_ = true;
}

void TaskSlot::free_memory() {
  if (owns_memory_) detail::deallocate(memory_, capacity_, detail::erased_alignment);
  memory_ = nullptr;
  capacity_ = 0;
  owns_memory_ = false;
}

void TaskSlot::hold(TaskRef task, Phase phase) {
  WITS_ASSERT(!is_busy(), "a task cannot be replaced from inside itself");
  drop();
  if (task.ops_ != nullptr) {
    const std::size_t own_size = detail::aligned_task_size(task.ops_->object.size);
    const std::size_t size = task.size();
    reserve(size);
    task.ops_->object.copy(memory_, task.object_);
    task.ops_->lend(memory_, {memory_ + own_size, size - own_size});
  }
  ops_ = task.ops_;
  phase_ = phase;
}

void TaskSlot::drop() {
  if (ops_ != nullptr) ops_->object.destroy(memory_);
  ops_ = nullptr;
  phase_ = Phase::empty;
  stop_asked_ = false;
}

void TaskSlot::start(TaskRef task, const TaskContext& context) {
  stop(context);
  prepare(task);
  begin(context);
}

void TaskSlot::prepare(TaskRef task) {
  WITS_ASSERT(!is_running() || is_busy(), "stop the running task first");
  hold(task, Phase::prepared);
}

void TaskSlot::begin(const TaskContext& context) {
  phase_ = Phase::running;
  if (ops_ == nullptr) return;
  ++depth_;
  ops_->start(memory_, context);
  --depth_;
  settle(context);
}

Status TaskSlot::advance(const TaskContext& context, bool repeating) {
  WITS_ASSERT(!is_busy(), "a task cannot be updated from inside itself");
  if (phase_ == Phase::prepared) begin(context);
  if (!is_running()) return Status::failed;
  if (ops_ == nullptr) return Status::running;
  ++depth_;
  const Status status = ops_->update(memory_, context);
  --depth_;
  if (status == Status::running) return settle(context) ? Status::running : Status::failed;
  finish(context, status, repeating && ops_->reusable);
  return status;
}

void TaskSlot::stop(const TaskContext& context) {
  if (is_busy()) {
    stop_asked_ = true;
  } else {
    finish(context, Status::running);
  }
}

bool TaskSlot::receive(const TaskContext& context, const Message& message) {
  if (!is_running() || ops_ == nullptr) return false;
  ++depth_;
  const bool handled = ops_->receive(memory_, context, message);
  --depth_;
  settle(context);
  return handled;
}

bool TaskSlot::settle(const TaskContext& context) {
  if (stop_asked_ && !is_busy()) finish(context, Status::running);
  return is_running();
}

void TaskSlot::finish(const TaskContext& context, Status outcome, bool keep) {
  if (is_running() && ops_ != nullptr) {
    ++depth_;
    ops_->stop(memory_, context, outcome);
    --depth_;
  }
  if (keep && !stop_asked_) {
    phase_ = Phase::prepared;
  } else {
    drop();
  }
}

}  // namespace wits

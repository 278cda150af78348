#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <wits/core/registry.hpp>
#include <wits/core/task_context.hpp>

namespace wits {

enum class Status : std::uint8_t { running, succeeded, failed };

constexpr std::array<std::string_view, 3> enum_names(Status /*status*/) {
  return {"running", "succeeded", "failed"};
}

/// A task is any copyable struct with an `update`. One with data members also needs `fields`, or else says
/// `static constexpr bool stateless = true` because they never change. The other members are optional:
///
///     struct Reload {
///       static constexpr std::string_view kind = "reload";  // its name in a TaskRegistry
///       double left = 2;
///       bool can_start(const wits::TaskContext&) const;  // false if it would only fail at once
///       void start(const wits::TaskContext&);
///       wits::Status update(const wits::TaskContext&);
///       void stop(const wits::TaskContext&, wits::Status);  // `running` if it was interrupted
///       bool receive(const wits::TaskContext&, const wits::Message&);  // true if handled
///       void fields(wits::Archive&);  // all that changes while it runs
///       wits::Value explain() const;
///       wits::Name activity() const;  // what it is doing, in one word; its `kind` if left out
///       void parameters(wits::Archive&);  // what a data file may set; its `fields` if left out
///     };
///
/// Each run works on a fresh copy, and each `start` is followed by exactly one `stop`. Loading and
/// destruction call neither. A task with `static constexpr bool reusable = true` can start again after it
/// stops, and so keeps such things as cooldowns when it is repeated (see `TaskSlot::update_repeating`).
///
/// A tree asks `can_start` before it interrupts another task for this one. It must change nothing.
///
/// A task that runs others in `TaskSlot`s of its own can keep them in its own block of memory: it says
/// how much they need with `std::size_t nested_size() const`, and shares that out with `TaskSlot::lend`
/// in `void lend(std::span<std::byte>)`.
template <class T>
concept TaskType = requires(T& task, const TaskContext& context) {
  { task.update(context) } -> std::same_as<Status>;
};

class Task;

namespace detail {

class SavedTask;

/// Is shown each task of a decider's definition, with its name there.
using TaskVisitor = FunctionRef<void(const Name&, const Task&)>;

struct TaskOps {
  ObjectOps object;
  void (*start)(void*, const TaskContext&);
  Status (*update)(void*, const TaskContext&);
  void (*stop)(void*, const TaskContext&, Status);
  bool (*receive)(void*, const TaskContext&, const Message&);
  Value (*explain)(void*);
  std::size_t (*nested_size)(const void*);
  void (*lend)(void*, std::span<std::byte>);
  Name (*activity)(void*);
  Shared<const void> (*configure)(const void*, Archive&);
  void (*parameters)(void*, Archive&);
  bool (*can_start)(const void*, const TaskContext&);
  void (*for_each_task)(const void*, TaskVisitor);
  const char* (*signature)();
  bool reusable;
  bool has_start;
  bool has_stop;
  bool has_can_start;
};

/// Whether a pointer to a member of a task is to a function, static or not.
template <class Pointer>
concept HookPointer =
    std::is_member_function_pointer_v<Pointer> || std::is_function_v<std::remove_pointer_t<Pointer>>;

/// Supplies the members that T leaves out.
template <class T>
struct TaskAdapter {
  static constexpr bool reusable = requires { requires T::reusable; };

  static constexpr bool has_start =
      requires { &T::start; } || requires(T& task, const TaskContext& context) { task.start(context); };
  static constexpr bool stop_takes_outcome =
      requires(T& task, const TaskContext& context) { task.stop(context, Status::running); };
  static constexpr bool has_stop = stop_takes_outcome || requires { &T::stop; } ||
                                   requires(T& task, const TaskContext& context) { task.stop(context); };

  static constexpr bool has_can_start = requires { &T::can_start; };

  static T& self(void* task) { return *static_cast<T*>(task); }

  // A hook with the right name is called even if its signature is wrong, so that the call does not compile.
  static void start([[maybe_unused]] void* task, [[maybe_unused]] const TaskContext& context) {
    if constexpr (has_start) self(task).start(context);
  }
  static Status update(void* task, const TaskContext& context) { return self(task).update(context); }
  static void stop([[maybe_unused]] void* task, [[maybe_unused]] const TaskContext& context,
                   [[maybe_unused]] Status outcome) {
    if constexpr (stop_takes_outcome) {
      self(task).stop(context, outcome);
    } else if constexpr (has_stop) {
      self(task).stop(context);
    }
  }
  static bool receive([[maybe_unused]] void* task, [[maybe_unused]] const TaskContext& context,
                      [[maybe_unused]] const Message& message) {
    if constexpr (requires { &T::receive; } || requires { self(task).receive(context, message); }) {
      return self(task).receive(context, message);
    } else {
      return false;
    }
  }
  static Value explain([[maybe_unused]] void* task) {
    if constexpr (
        requires { requires HookPointer<decltype(&T::explain)>; } || requires { self(task).explain(); }) {
      return Value(self(task).explain());
    } else {
      return {};
    }
  }
  static std::size_t nested_size([[maybe_unused]] const void* task) {
    if constexpr (requires { &T::nested_size; }) {
      return static_cast<const T*>(task)->nested_size();
    } else {
      return 0;
    }
  }
  static void lend([[maybe_unused]] void* task, [[maybe_unused]] std::span<std::byte> memory) {
    if constexpr (requires { &T::nested_size; }) self(task).lend(memory);
  }
  static Name activity([[maybe_unused]] void* task) {
    if constexpr (
        requires { requires HookPointer<decltype(&T::activity)>; } || requires { self(task).activity(); }) {
      return Name(self(task).activity());
    } else {
      return object_ops<T>().kind;
    }
  }
  static bool can_start([[maybe_unused]] const void* task, [[maybe_unused]] const TaskContext& context) {
    if constexpr (has_can_start) {
      return static_cast<const T*>(task)->can_start(context);
    } else {
      return true;
    }
  }
  static void parameters(void* task, Archive& archive) {
    if constexpr (
        requires { requires HookPointer<decltype(&T::parameters)>; } ||
        requires { self(task).parameters(archive); }) {
      self(task).parameters(archive);
    } else {
      list_fields_of<T>(task, archive);
    }
  }
  static Shared<const void> configure(const void* task, Archive& archive) {
    T copy = *static_cast<const T*>(task);
    parameters(&copy, archive);
    return share(std::move(copy));
  }
  static void for_each_task([[maybe_unused]] const void* task, [[maybe_unused]] TaskVisitor visit) {
    if constexpr (requires(const T& decider) { decider.for_each_task(visit); })
      static_cast<const T*>(task)->for_each_task(visit);
  }
};

template <class T>
inline constexpr TaskOps task_ops = {object_ops<T>(),
                                     &TaskAdapter<T>::start,
                                     &TaskAdapter<T>::update,
                                     &TaskAdapter<T>::stop,
                                     &TaskAdapter<T>::receive,
                                     &TaskAdapter<T>::explain,
                                     &TaskAdapter<T>::nested_size,
                                     &TaskAdapter<T>::lend,
                                     &TaskAdapter<T>::activity,
                                     &TaskAdapter<T>::configure,
                                     &TaskAdapter<T>::parameters,
                                     &TaskAdapter<T>::can_start,
                                     &TaskAdapter<T>::for_each_task,
                                     &signature_of<T>,
                                     TaskAdapter<T>::reusable,
                                     TaskAdapter<T>::has_start,
                                     TaskAdapter<T>::has_stop,
                                     TaskAdapter<T>::has_can_start};

struct CallbackTask {
  static constexpr bool stateless = true;

  Function<Status(const TaskContext&)> callback;

  [[nodiscard]] Status update(const TaskContext& context) const { return callback(context); }
};

constexpr std::size_t aligned_task_size(std::size_t size) {
  return (size + erased_alignment - 1) / erased_alignment * erased_alignment;
}

}  // namespace detail

/// Borrows a task of any type, for the length of one call.
class TaskRef {
 public:
  template <TaskType T>
  TaskRef(const T& task) : ops_(&detail::task_ops<T>), object_(&task) {}
  TaskRef(const detail::TaskOps* ops, const void* object) : ops_(ops), object_(object) {}

  /// Bytes that one run needs, the tasks nested in it included. A multiple of 16.
  [[nodiscard]] std::size_t size() const {
    if (ops_ == nullptr) return 0;
    return detail::aligned_task_size(ops_->object.size) +
           detail::aligned_task_size(ops_->nested_size(object_));
  }

 private:
  friend class TaskSlot;
  friend class detail::SavedTask;

  const detail::TaskOps* ops_;
  const void* object_;
};

/// A task's definition, shared by every agent that runs it. An empty one runs for ever and does nothing.
class Task {
 public:
  Task() = default;

  template <TaskType T>
  Task(T prototype) : ops_(&detail::task_ops<T>), prototype_(share(std::move(prototype))) {}

  /// A task with no state of its own, from its `update`: `Status(const TaskContext&)`, and not `mutable`.
  template <class Update>
    requires(!TaskType<Update> && std::is_invocable_r_v<Status, Update&, const TaskContext&>)
  Task(Update update) : Task(detail::CallbackTask{std::move(update)}) {}

  explicit operator bool() const { return ops_ != nullptr; }
  operator TaskRef() const { return {ops_, prototype_.get()}; }

  [[nodiscard]] std::size_t size() const { return TaskRef(*this).size(); }
  [[nodiscard]] std::string_view kind() const {
    return ops_ != nullptr ? ops_->object.kind : std::string_view{};
  }

  /// What the task's own `can_start` says; true if it has none.
  [[nodiscard]] bool can_start(const TaskContext& context) const {
    return ops_ == nullptr || ops_->can_start(prototype_.get(), context);
  }

  /// A copy whose parameters are the members of the object that `archive` is reading.
  [[nodiscard]] Task configured(Archive& archive) const {
    Task copy = *this;
    if (ops_ != nullptr) copy.prototype_ = ops_->configure(prototype_.get(), archive);
    return copy;
  }

  /// A hash of its kind, parameters and starting fields, for the hash of a definition that holds it.
  [[nodiscard]] std::uint64_t fingerprint() const;

  /// Null unless the task is a T.
  template <class T>
  [[nodiscard]] const T* as() const {
    return ops_ == &detail::task_ops<T> ? static_cast<const T*>(prototype_.get()) : nullptr;
  }

 private:
  friend struct detail::Internals;

  const detail::TaskOps* ops_ = nullptr;
  Shared<const void> prototype_;
};

/// Tasks by name, for data files and for saves of tasks that were made at run time.
class TaskRegistry : public Registry<Task> {
 public:
  TaskRegistry() : Registry("task") {}

  using Registry::add;
  /// Registers a task under its own `kind`.
  Result<void> add(const Task& task) { return add(task.kind(), task); }
};

}  // namespace wits

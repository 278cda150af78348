#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>
#include <wits/core/assert.hpp>
#include <wits/core/memory.hpp>

namespace wits {

struct TaskContext;

namespace detail {
template <class Callable, class Return, class... Args>
Return call_erased(void* callable, Args... args) {
  return static_cast<Return>((*static_cast<Callable*>(callable))(std::forward<Args>(args)...));
}
}  // namespace detail

template <class Signature>
class FunctionRef;

/// Borrows a callable for the length of one call. Never allocates; never store one.
template <class Return, class... Args>
class FunctionRef<Return(Args...)> {
 public:
  template <class Callable>
    requires(!std::is_same_v<std::remove_cvref_t<Callable>, FunctionRef> &&
             std::is_invocable_r_v<Return, Callable&, Args...>)
  FunctionRef(Callable&& callable)  // NOLINT(bugprone-forwarding-reference-overload): constrained above.
      : callable_(const_cast<void*>(static_cast<const void*>(&callable))),
        call_(&detail::call_erased<std::remove_reference_t<Callable>, Return, Args...>) {}

  Return operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

 private:
  void* callable_;
  Return (*call_)(void*, Args...);
};

template <class Signature>
class Function;

/// A stored callback. Copies share the one callable, so copying never allocates. One that takes a
/// `TaskContext` serves every agent and is never saved, so it cannot be a `mutable` lambda.
template <class Return, class... Args>
class Function<Return(Args...)> {
 public:
  Function() = default;
  Function(std::nullptr_t) {}

  template <class Callable>
    requires(!std::is_same_v<Callable, Function> && std::is_invocable_r_v<Return, Callable&, Args...>)
  Function(Callable callable)
      : callable_(make_shared_object<Callable>(std::move(callable))),
        call_(&detail::call_erased<Callable, Return, Args...>) {
    static_assert(
        !(std::is_same_v<Args, const TaskContext&> || ...) || std::is_invocable_v<const Callable&, Args...>,
        "a mutable lambda would be shared by all agents and never saved: keep its state in the fields "
        "of a task, or on the blackboard");
  }

  explicit operator bool() const { return callable_ != nullptr; }

  Return operator()(Args... args) const {
    WITS_ASSERT(callable_, "the callback is empty");
    return call_(callable_.get(), std::forward<Args>(args)...);
  }

 private:
  Shared<void> callable_;
  Return (*call_)(void*, Args...) = nullptr;
};

}  // namespace wits

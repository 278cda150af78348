#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <wits/core/detail/erased.hpp>
#include <wits/core/stage.hpp>

namespace wits {
namespace detail {

/// Without RTTI, only the signature of the function that asked has the type's name.
std::string missing_from_context(std::string_view signature);

/// The objects that one chain of `with` calls gave a context, and those of the context that it began from.
struct GivenObjects {
  static constexpr std::size_t capacity = 6;

  struct Given {
    TypeKey type = nullptr;
    void* object = nullptr;
  };

  std::array<Given, capacity> given{};
  std::size_t count = 0;
  const GivenObjects* outer = nullptr;

  /// The innermost T that `accepts` takes, or null.
  template <class T, class Accepts>
  [[nodiscard]] T* find(Accepts accepts) const {
    for (const GivenObjects* link = this; link != nullptr; link = link->outer) {
      for (std::size_t index = link->count; index-- > 0;) {
        auto* const object = link->given[index].object;
        if (link->given[index].type == type_key<T>() && accepts(*static_cast<T*>(object)))
          return static_cast<T*>(object);
      }
    }
    return nullptr;
  }
};

}  // namespace detail

/// What a task can reach while it runs. Without a world, make one by hand: `TaskContext{.dt = dt}`.
struct TaskContext {
  double dt = 0;                   ///< seconds in this step
  double now = 0;                  ///< game time at the end of this step, in seconds
  EntityId self{};                 ///< the agent, if there is a world
  Stage* stage = nullptr;          ///< the world, if there is one
  detail::GivenObjects objects{};  ///< what `with` has added
  const char** failure = nullptr;  ///< where the enclosing decider hears `note_failure`

  /// The context for an agent in a world, at the world's present time.
  static TaskContext of(Stage& stage, EntityId agent) {
    return {.dt = stage.dt(), .now = stage.now(), .self = agent, .stage = &stage};
  }

  /// A context in which `find<T>()` gives `object`. It borrows both `object` and this context.
  template <class T>
  [[nodiscard]] TaskContext with(T& object) const& {
    TaskContext inner{.dt = dt,
                      .now = now,
                      .self = self,
                      .stage = stage,
                      .objects = {.outer = &objects},
                      .failure = failure};
    inner.add(object);
    return inner;
  }
  /// A temporary is copied and not borrowed, so the result of up to six calls in a row can be kept.
  template <class T>
  [[nodiscard]] TaskContext with(T& object) const&& {
    WITS_ASSERT(objects.count < objects.capacity,
                "after six calls of with() in a row, keep the context in a variable");
    TaskContext inner = *this;
    inner.add(object);
    return inner;
  }

  /// The innermost object of exactly this type given to `with`; failing that, the world's system or
  /// provided object of that type; failing that, null.
  template <class T>
  [[nodiscard]] T* find() const {
    if (T* given = objects.find<T>([](const T&) { return true; })) return given;
    return stage != nullptr ? stage->find<T>() : nullptr;
  }

  /// As `find`, but asserts that there is one.
  template <class T>
  [[nodiscard]] T& get() const {
    T* object = find<T>();
    WITS_ASSERT(object != nullptr, detail::missing_from_context(WITS_SIGNATURE));
    return *object;
  }

  /// The agent's body, or without a world the `Vehicle` given to `with`. It can still be read in the
  /// `stop` that follows the agent's removal.
  [[nodiscard]] Vehicle& body() const {
    return stage != nullptr && self ? stage->entities()[self] : get<Vehicle>();
  }

  /// The agent's own generator if its system gave one to `with`, otherwise the world's.
  [[nodiscard]] Random& random() const { return get<Random>(); }

  /// Says why the task or condition is about to fail, for the `explain` of the deciders around it. The text
  /// is not copied, so it must be a literal, or live as long as the task's definition.
  void note_failure(const char* why) const {
    if (failure != nullptr) *failure = why;
  }

 private:
  template <class T>
  void add(T& object) {
    static_assert(!std::is_const_v<T>, "tasks may change what they are given");
    objects.given[objects.count++] = {detail::type_key<T>(), &object};
  }
};

}  // namespace wits

#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <wits/core/detail/erased.hpp>
#include <wits/core/stage.hpp>

namespace wits {
namespace detail {

/// Without RTTI, only the signature of the function that asked has the type's name.
std::string missing_from_context(std::string_view signature);

}  // namespace detail

/// What a task can reach while it runs. Without a world, make one by hand: `TaskContext{.dt = dt}`.
struct TaskContext {
  double dt = 0;           ///< seconds in this step
  double now = 0;          ///< game time at the end of this step, in seconds
  EntityId self{};         ///< the agent, if there is a world
  Stage* stage = nullptr;  ///< the world, if there is one

  /// A link in the chain that `with` builds.
  struct Service {
    detail::TypeKey type = nullptr;
    void* object = nullptr;
    const Service* outer = nullptr;
  };
  Service service{};

  /// The context for an agent in a world, at the world's present time.
  static TaskContext of(Stage& stage, EntityId agent) {
    return {.dt = stage.dt(), .now = stage.now(), .self = agent, .stage = &stage};
  }

  /// A context in which `find<T>()` gives `object`. It borrows both `object` and this context.
  template <class T>
  [[nodiscard]] TaskContext with(T& object) const {
    static_assert(!std::is_const_v<T>, "tasks may change what they are given");
    TaskContext inner = *this;
    inner.service = {detail::type_key<T>(), &object, &service};
    return inner;
  }

  /// The innermost object of exactly this type given to `with`; failing that, the world's system or
  /// provided object of that type; failing that, null.
  template <class T>
  [[nodiscard]] T* find() const {
    for (const Service* link = &service; link != nullptr; link = link->outer) {
      if (link->type == detail::type_key<T>()) return static_cast<T*>(link->object);
    }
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
};

}  // namespace wits

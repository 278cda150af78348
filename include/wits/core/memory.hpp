#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace wits {

/// Where wits gets its memory. `allocate` must not return null, and both calls must be thread-safe if
/// the game uses wits from several threads.
struct AllocatorHooks {
  void* (*allocate)(std::size_t size, std::size_t alignment, void* user) = nullptr;
  void (*deallocate)(void* block, std::size_t size, std::size_t alignment, void* user) = nullptr;
  void* user = nullptr;
};

/// Returns the hooks that were in use; `{}` restores the defaults. A block is freed through the hooks
/// current at that time, so call this before making any wits object.
AllocatorHooks set_allocator(const AllocatorHooks& hooks);

namespace detail {
void* allocate(std::size_t size, std::size_t alignment);
void deallocate(void* block, std::size_t size, std::size_t alignment);
}  // namespace detail

/// A standard allocator over the hooks.
template <class T>
struct Allocator {
  using value_type = T;

  Allocator() = default;
  template <class U>
  Allocator(const Allocator<U>& /*other*/) {}

  // NOLINTBEGIN(bugprone-sizeof-expression): T may itself be a pointer.
  T* allocate(std::size_t count) { return static_cast<T*>(detail::allocate(count * sizeof(T), alignof(T))); }
  void deallocate(T* block, std::size_t count) {
    detail::deallocate(static_cast<void*>(block), count * sizeof(T), alignof(T));
  }
  // NOLINTEND(bugprone-sizeof-expression)

  friend bool operator==(Allocator, Allocator) { return true; }
};

template <class T>
using Vector = std::vector<T, Allocator<T>>;

/// How definitions and maps are shared between agents.
template <class T>
using Shared = std::shared_ptr<T>;

template <class T, class... Args>
Shared<T> make_shared_object(Args&&... args) {
  return std::allocate_shared<T>(Allocator<T>{}, std::forward<Args>(args)...);
}

/// Freezes a finished definition so that agents can share it.
template <class T>
Shared<const T> share(T definition) {
  return make_shared_object<T>(std::move(definition));
}

namespace detail {
template <class T>
struct HookDeleter {
  void operator()(T* object) const {
    object->~T();
    Allocator<T>{}.deallocate(object, 1);
  }
};
}  // namespace detail

/// Sole ownership of one object of exactly type T.
template <class T>
using Owned = std::unique_ptr<T, detail::HookDeleter<T>>;

template <class T, class... Args>
Owned<T> make_owned(Args&&... args) {
  return Owned<T>(::new (static_cast<void*>(Allocator<T>{}.allocate(1))) T(std::forward<Args>(args)...));
}

}  // namespace wits

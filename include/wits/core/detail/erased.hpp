#pragma once

#include <cstddef>
#include <new>
#include <string_view>
#include <wits/core/archive.hpp>

namespace wits::detail {

/// Tells types apart without RTTI. The tag is writable so that no linker folds two of them into one.
template <class T>
inline char type_tag = 0;

using TypeKey = const void*;

template <class T>
constexpr TypeKey type_key() {
  return &type_tag<T>;
}

/// The strictest alignment that a task or behaviour may have, on every platform.
inline constexpr std::size_t erased_alignment = 16;

/// How to copy, destroy and save an object whose type is known only where it was made.
struct ObjectOps {
  std::string_view kind;  ///< the type's `static constexpr std::string_view kind`, or empty
  std::size_t size;
  void (*copy)(void* to, const void* from);
  void (*destroy)(void* object);
  void (*fields)(void* object, Archive& archive);
};

template <class T>
constexpr ObjectOps object_ops() {
  static_assert(alignof(T) <= erased_alignment, "tasks and behaviours are aligned to at most 16 bytes");
  std::string_view kind;
  if constexpr (requires { std::string_view(T::kind); }) kind = T::kind;
  return {kind, sizeof(T), [](void* to, const void* from) { ::new (to) T(*static_cast<const T*>(from)); },
          [](void* object) { static_cast<T*>(object)->~T(); },
          []([[maybe_unused]] void* object, [[maybe_unused]] Archive& archive) {
            if constexpr (requires(T& self) { self.fields(archive); })
              static_cast<T*>(object)->fields(archive);
          }};
}

}  // namespace wits::detail

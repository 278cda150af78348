#pragma once

#include <cstddef>
#include <new>
#include <string_view>
#include <type_traits>
#include <wits/core/archive.hpp>
#include <wits/core/detail/type_identity.hpp>

namespace wits::detail {

/// The strictest alignment that a task or behaviour may have, on every platform.
inline constexpr std::size_t erased_alignment = 16;

/// How to copy, destroy and save an object whose type is known only where it was made.
struct ObjectOps {
  std::string_view kind;  ///< the type's `static constexpr std::string_view kind`, or empty
  TypeKey type;           ///< keeps a linker from folding the operations of two types that compile alike
  std::size_t size;
  void (*copy)(void* to, const void* from);
  void (*destroy)(void* object);
  void (*fields)(void* object, Archive& archive);
};

/// Whether the type says that its own members never change, so that a save need not hold them.
template <class T>
concept Stateless = requires { requires T::stateless; };

template <class Member, class Class>
Class* class_of(Member Class::*);

/// Whether the type has members beyond those of the class, itself or a base, that has its `fields`.
template <class T>
constexpr bool has_unlisted_members() {
  if constexpr (requires { class_of(&T::fields); }) {
    return !requires(T& self, Archive& archive) { self.fields(archive); } ||
           sizeof(T) > sizeof(*class_of(&T::fields));
  } else {
    return !std::is_empty_v<T> && !requires(T& self, Archive& archive) { self.fields(archive); } &&
           !requires(T& self, Archive& archive) { fields(archive, self); };
  }
}

template <class T>
void list_fields_of([[maybe_unused]] void* object, [[maybe_unused]] Archive& archive) {
  if constexpr (requires(T& self) { self.fields(archive); }) {
    static_cast<T*>(object)->fields(archive);
  } else if constexpr (requires(T& self) { fields(archive, self); }) {
    fields(archive, *static_cast<T*>(object));
  }
}

template <class T>
constexpr ObjectOps object_ops() {
  static_assert(alignof(T) <= erased_alignment, "tasks and behaviours are aligned to at most 16 bytes");
  static_assert(Stateless<T> || !has_unlisted_members<T>(),
                "a save or rewind would lose this task's or behaviour's members: list them in "
                "`void fields(wits::Archive&)`, or declare that it has no state with "
                "`static constexpr bool stateless = true;`");
  std::string_view kind;
  if constexpr (requires { std::string_view(T::kind); }) kind = T::kind;
  return {kind,
          type_key<T>(),
          sizeof(T),
          [](void* to, const void* from) { ::new (to) T(*static_cast<const T*>(from)); },
          [](void* object) { static_cast<T*>(object)->~T(); },
          &list_fields_of<T>};
}

}  // namespace wits::detail

#pragma once

#include <cstddef>
#include <wits/core/detail/compiler.hpp>

namespace wits::detail {

/// Asks for memory some turns before a pass reaches it. Nothing is read, so any address will do.
WITS_INLINE void prefetch_bytes(const void* first, std::size_t size) {
  constexpr std::size_t cache_line = 64;
  if (size == 0) return;
  const char* const bytes = static_cast<const char*>(first);
  for (std::size_t offset = 0; offset < size; offset += cache_line) WITS_PREFETCH(bytes + offset);
  WITS_PREFETCH(bytes + size - 1);  // the first may lie part of the way along a line
}

template <class T>
WITS_INLINE void prefetch_object(const T& object) {
  prefetch_bytes(&object, sizeof(T));
}

/// The start of a vector's items.
template <class Items>
WITS_INLINE void prefetch_items(const Items& items) {
  constexpr std::size_t most_bytes = 1024;
  const std::size_t size = items.size() * sizeof(*items.data());
  prefetch_bytes(items.data(), size < most_bytes ? size : most_bytes);
}

}  // namespace wits::detail

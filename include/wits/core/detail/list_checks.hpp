#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <wits/core/archive.hpp>

namespace wits::detail {

/// The first index whose `key_at(index)` an earlier one has too, or `count`. Keys are compared with `<`.
/// Allocates only for a long list.
template <class KeyAt>
std::size_t first_repeat(std::size_t count, KeyAt key_at) {
  constexpr std::size_t short_list = 32;
  if (count <= short_list) {
    for (std::size_t later = 1; later < count; ++later) {
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        if (key_at(earlier) == key_at(later)) return later;
      }
    }
    return count;
  }
  Vector<std::size_t> order(count);
  for (std::size_t index = 0; index < count; ++index) order[index] = index;
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return key_at(a) == key_at(b) ? a < b : key_at(a) < key_at(b);
  });
  std::size_t first = count;
  for (std::size_t at = 1; at < count; ++at) {
    if (key_at(order[at - 1]) == key_at(order[at])) first = math::smaller(first, order[at]);
  }
  return first;
}

/// Refuses the list under `key` if two of its items have the same `identity`: a data member, or a
/// function of the item. `what` is the word for it in the error.
template <class Items, class Identity>
void require_unique(Archive& archive, std::string_view key, const Items& items, Identity identity,
                    std::string_view what) {
  if (!archive.is_validating() || !archive.ok()) return;
  const std::size_t repeat = first_repeat(items.size(), [&](std::size_t index) -> decltype(auto) {
    if constexpr (std::is_member_object_pointer_v<Identity>) {
      return (items[index].*identity);
    } else {
      return identity(items[index]);
    }
  });
  if (repeat == items.size()) return;
  archive.refuse(ErrorCode::duplicate, key, concat("element ", repeat, " repeats an earlier ", what));
}

/// The same for a list of plain values.
template <class Items>
void require_unique(Archive& archive, std::string_view key, const Items& items) {
  require_unique(archive, key, items, [](const auto& item) -> const auto& { return item; }, "one");
}

/// A list that a file may leave out but not give empty, because an empty one stands for "any".
template <class T>
void list_or_any(Archive& archive, std::string_view key, Vector<T>& items, const Limits& limits) {
  if (!archive.is_validating()) return archive.field(key, items);
  if (archive.is_loading() && archive.source(key) == nullptr) items.clear();
  if (archive.is_loading() || !items.empty()) archive.field(key, items, limits.optional());
  archive.require(archive.source(key) == nullptr || !items.empty(), key,
                  "must not be empty: leave it out for any");
  require_unique(archive, key, items);
}

}  // namespace wits::detail

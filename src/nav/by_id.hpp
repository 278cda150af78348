#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <wits/core/serialize.hpp>

/// Lists of links or zones, kept in the order of their ids.
namespace wits::detail {

template <class Item>
std::size_t index_for_id(const Vector<Item>& items, std::string_view id) {
  const auto at = std::ranges::partition_point(items, [&](const Item& item) { return item.id.view() < id; });
  return static_cast<std::size_t>(at - items.begin());
}

template <class Item>
const Item* find_by_id(const Vector<Item>& items, std::string_view id) {
  const std::size_t index = index_for_id(items, id);
  return index < items.size() && items[index].id == id ? &items[index] : nullptr;
}

/// Returns where the item went.
template <class Item>
Result<std::size_t> set_by_id(Vector<Item>& items, const Item& item, std::size_t most) {
  WITS_TRY(validate(item));
  const std::size_t index = index_for_id(items, item.id);
  if (find_by_id(items, item.id) != nullptr) {
    if (items[index] != item) items[index] = item;  // So 0 never becomes -0, which no map would notice.
  } else if (items.size() < most) {
    items.insert(items.begin() + static_cast<std::ptrdiff_t>(index), item);
  } else {
    return Error(ErrorCode::limit_exceeded, "id", concat("the limit is ", most));
  }
  return index;
}

/// As `set_by_id` for each in turn, but all or none, and without moving the rest each time.
template <class Item>
Result<void> set_all_by_id(Vector<Item>& items, std::span<const Item> given, std::size_t most) {
  Vector<const Item*> order;
  for (const Item& item : given) {
    if (const Result<void> valid = validate(item); !valid)
      return valid.error().within(concat('[', order.size(), ']'));
    order.push_back(&item);
  }
  std::ranges::sort(order,
                    [](const Item* a, const Item* b) { return std::tie(a->id, a) < std::tie(b->id, b); });
  Vector<Item> merged;
  auto old = items.cbegin();
  for (const Item* item : order) {
    while (old != items.cend() && old->id <= item->id) merged.push_back(*old++);
    if (merged.empty() || merged.back().id != item->id) {
      merged.push_back(*item);
    } else if (merged.back() != *item) {
      merged.back() = *item;
    }
  }
  merged.insert(merged.end(), old, items.cend());
  if (merged.size() > most) return Error(ErrorCode::limit_exceeded, "id", concat("the limit is ", most));
  items = std::move(merged);
  return {};
}

/// An authored list may come in any order.
template <class Item>
void transfer_by_id(Archive& archive, Vector<Item>& items, std::size_t most) {
  archive.value(items, limits::any.at_most_count(most));
  if (!archive.is_validating() || !archive.ok()) return;
  if (archive.is_authored()) std::ranges::sort(items, {}, &Item::id);
  for (std::size_t index = 1; index < items.size(); ++index) {
    if (items[index - 1].id < items[index].id) continue;
    archive.refuse(ErrorCode::duplicate, {},
                   concat("id ", quote(items[index].id), " is repeated or out of order"));
  }
}

/// Visits each item that is in only one of the lists, and both forms of each that differs.
template <class Item, class Visit>
void for_each_difference(std::span<const Item> before, std::span<const Item> after, Visit visit) {
  while (!before.empty() || !after.empty()) {
    if (!before.empty() && !after.empty() && before.front() == after.front()) {
      before = before.subspan(1);
      after = after.subspan(1);
      continue;
    }
    auto& first =
        after.empty() || (!before.empty() && before.front().id <= after.front().id) ? before : after;
    visit(first.front());
    first = first.subspan(1);
  }
}

}  // namespace wits::detail

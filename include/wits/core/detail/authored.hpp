#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/text.hpp>
#include <wits/core/value.hpp>

namespace wits::detail {

/// Spreadsheets and forms put numbers and booleans in quotes, which an authored file may do.
inline Value unquoted(const Value& value) {
  if (!value.is_string()) return value;
  const Result<Value> inner = parse_json(value.as_string(), {.max_bytes = 64});
  return inner && (inner->is_number() || inner->is_bool()) ? *inner : value;
}

/// The member that an authored file may have spelt in any case or style. Null if there is none.
inline const Value::Member* authored_member(const Value& object, std::string_view key) {
  for (const Value::Member& member : object.members()) {
    if (same_key(member.name, key)) return &member;
  }
  return nullptr;
}

inline const Value* find_authored(const Value& object, std::string_view key) {
  const Value::Member* member = authored_member(object, key);
  return member != nullptr ? &member->value : nullptr;
}

/// The members of an authored object, each after the one that its "base" names, since editors sort keys.
/// A ring of bases is cut where it closes.
inline Vector<const Value::Member*> bases_first(std::span<const Value::Member> members,
                                                std::string_view default_base = {}) {
  Vector<const Value::Member*> by_name;
  for (const Value::Member& member : members) by_name.push_back(&member);
  const auto name_of = [](const Value::Member* member) { return member->name.view(); };
  std::ranges::sort(by_name, {}, name_of);
  Vector<std::uint8_t> is_placed(members.size());

  Vector<const Value::Member*> order;
  for (const Value::Member& member : members) {
    const auto chain = static_cast<std::ptrdiff_t>(order.size());
    for (std::string_view name = member.name;;) {
      const auto at = std::ranges::lower_bound(by_name, name, {}, name_of);
      if (at == by_name.end() || name_of(*at) != name) break;
      if (std::exchange(is_placed[static_cast<std::size_t>(at - by_name.begin())], 1) != 0) break;
      order.push_back(*at);
      const Value* base = find_authored((*at)->value, "base");
      name = base != nullptr && base->is_string() ? base->as_string().view() : default_base;
    }
    std::reverse(order.begin() + chain, order.end());
  }
  return order;
}

}  // namespace wits::detail

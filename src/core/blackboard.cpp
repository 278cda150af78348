#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/core/blackboard.hpp>

namespace wits {
namespace detail {

std::optional<double> BoardEntry::number() const {
  if (type == EntryType::number) return read<double>();
  if (type == EntryType::integer) return static_cast<double>(read<std::int64_t>());
  if (type == EntryType::boolean) return read<bool>() ? 1.0 : 0.0;
  return std::nullopt;
}

bool BoardEntry::is_true() const {
  if (type == EntryType::text) return !text.empty();
  if (type == EntryType::entity) return static_cast<bool>(read<EntityId>());
  return type == EntryType::vector || number() != 0.0;
}

void BoardEntry::fields(Archive& archive) {
  constexpr auto type_names = enum_names(EntryType{});
  auto index = static_cast<std::uint8_t>(type);
  if (!archive.is_validating()) {
    archive.value(index);
  } else if (archive.is_loading()) {
    index = 0;
    while (index < type_names.size() && archive.source(type_names[index]) == nullptr) ++index;
    if (index == type_names.size()) {
      return archive.refuse(ErrorCode::missing_key, {},
                            "needs one of the keys boolean, integer, number, vector, entity and text");
    }
  }
  if (archive.is_loading()) *this = {.type = static_cast<EntryType>(index)};
  with_entry_type(type, [&]<class T>(const T&) {
    T value = read<T>();
    archive.field(type_names[index], value);
    if (archive.is_loading()) write(value);
  });
}

}  // namespace detail

std::optional<double> Blackboard::number(const Name& name) const {
  const Entry* entry = entry_of(name);
  return entry != nullptr ? entry->number() : std::nullopt;
}

bool Blackboard::is_true(const Name& name) const {
  const Entry* entry = entry_of(name);
  return entry != nullptr && entry->is_true();
}

bool Blackboard::erase(const Name& name) {
  const auto at = std::ranges::find(entries_, name, &Named<Entry>::name);
  if (at == entries_.end()) return false;
  entries_.erase(at);
  return true;
}

void Blackboard::fill_from(const Blackboard& values) {
  for (const auto& [name, entry] : values.entries_) {
    // A reload may have given the key another type. Numbers, whole or not, serve for each other.
    const Entry* held = entry_of(name);
    if (held != nullptr && (held->type == entry.type || (held->number() && entry.number()))) continue;
    erase(name);
    insert(name, entry.type) = entry;
  }
}

Blackboard::Entry& Blackboard::insert(const Name& name, Type type) {
  const auto at = std::ranges::lower_bound(entries_, name, {}, &Named<Entry>::name);
  return entries_.insert(at, {name, {.type = type}})->value;
}

Error Blackboard::wrong_type(const Name& name, Type held, Type given) {
  return {ErrorCode::wrong_type, name,
          detail::concat("has the type ", type_name(held), ", not ", type_name(given))};
}

void Blackboard::transfer(Archive& archive) {
  archive.value(entries_);
  if (!archive.is_loading() || !archive.is_validating() || !archive.ok()) return;
  std::ranges::sort(entries_, {}, &Named<Entry>::name);
  archive.require(entries_.empty() || !entries_.front().name.empty(), {}, "an entry needs a name");
}

}  // namespace wits

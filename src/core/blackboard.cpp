#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/core/blackboard.hpp>

namespace wits {
namespace {

constexpr std::array<std::string_view, 6> type_names{"boolean", "integer", "number",
                                                     "vector",  "entity",  "text"};

}  // namespace

std::optional<double> Blackboard::number(const Name& name) const {
  const Entry* entry = entry_of(name);
  if (entry == nullptr) return std::nullopt;
  if (entry->type == Type::number) return entry->read<double>();
  if (entry->type == Type::integer) return static_cast<double>(entry->read<std::int64_t>());
  if (entry->type == Type::boolean) return entry->read<bool>() ? 1.0 : 0.0;
  return std::nullopt;
}

bool Blackboard::is_true(const Name& name) const {
  const Entry* entry = entry_of(name);
  if (entry == nullptr) return false;
  if (entry->type == Type::text) return !entry->text.empty();
  if (entry->type == Type::entity) return static_cast<bool>(entry->read<EntityId>());
  return entry->type == Type::vector || number(name) != 0.0;
}

bool Blackboard::erase(const Name& name) {
  const auto at = std::ranges::find(entries_, name, &Named<Entry>::name);
  if (at == entries_.end()) return false;
  entries_.erase(at);
  return true;
}

void Blackboard::fill_from(const Blackboard& values) {
  for (const auto& [name, entry] : values.entries_) {
    if (!contains(name)) insert(name, entry.type) = entry;
  }
}

Blackboard::Entry& Blackboard::insert(const Name& name, Type type) {
  const auto at = std::ranges::lower_bound(entries_, name, {}, &Named<Entry>::name);
  return entries_.insert(at, {name, {.type = type}})->value;
}

Error Blackboard::wrong_type(const Name& name, Type held, Type given) {
  return {ErrorCode::wrong_type, name,
          detail::concat("has the type ", type_names[static_cast<std::size_t>(held)], ", not ",
                         type_names[static_cast<std::size_t>(given)])};
}

void Blackboard::Entry::fields(Archive& archive) {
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
  if (archive.is_loading()) *this = {.type = static_cast<Type>(index)};
  const auto list = [&]<class T>(const T&) {
    if (type != type_of<T>()) return;
    T value = read<T>();
    archive.field(type_names[index], value);
    if (archive.is_loading()) write(value);
  };
  list(bool{});
  list(std::int64_t{});
  list(double{});
  list(Vec3{});
  list(EntityId{});
  list(Name{});
}

void Blackboard::transfer(Archive& archive) {
  archive.value(entries_);
  if (!archive.is_loading() || !archive.is_validating() || !archive.ok()) return;
  std::ranges::sort(entries_, {}, &Named<Entry>::name);
  archive.require(entries_.empty() || !entries_.front().name.empty(), {}, "an entry needs a name");
}

}  // namespace wits

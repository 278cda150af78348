#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>
#include <wits/core/archive.hpp>

namespace wits::detail {

enum class EntryType : std::uint8_t { boolean, integer, number, vector, entity, text };

constexpr std::array<std::string_view, 6> enum_names(EntryType /*type*/) {
  return {"boolean", "integer", "number", "vector", "entity", "text"};
}

constexpr std::string_view type_name(EntryType type) {
  return enum_names(type)[static_cast<std::size_t>(type)];
}

template <class T>
constexpr EntryType entry_type_of() {
  constexpr std::array matches{std::is_same_v<T, bool>,     std::is_same_v<T, std::int64_t>,
                               std::is_same_v<T, double>,   std::is_same_v<T, Vec3>,
                               std::is_same_v<T, EntityId>, std::is_same_v<T, Name>};
  static_assert(matches[0] || matches[1] || matches[2] || matches[3] || matches[4] || matches[5],
                "a blackboard holds bool, std::int64_t, double, Vec3, EntityId or Name");
  std::uint8_t index = 0;
  while (!matches[index]) ++index;
  return static_cast<EntryType>(index);
}

/// Calls `visit(T{})` for the T that has this type.
template <class Visit>
void with_entry_type(EntryType type, Visit visit) {
  switch (type) {
    case EntryType::boolean:
      return visit(bool{});
    case EntryType::integer:
      return visit(std::int64_t{});
    case EntryType::number:
      return visit(double{});
    case EntryType::vector:
      return visit(Vec3{});
    case EntryType::entity:
      return visit(EntityId{});
    default:
      return visit(Name{});
  }
}

/// One value of any type that a blackboard holds.
struct BoardEntry {
  Name text{};
  std::array<std::byte, sizeof(Vec3)> bytes{};
  EntryType type = EntryType::boolean;

  template <class T>
  static BoardEntry of(const T& value) {
    BoardEntry entry{.type = entry_type_of<T>()};
    entry.write(value);
    return entry;
  }

  template <class T>
  [[nodiscard]] T read() const {
    if constexpr (std::is_same_v<T, Name>) {
      return text;
    } else {
      T value{};
      std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
      return value;
    }
  }
  template <class T>
  void write(const T& value) {
    if constexpr (std::is_same_v<T, Name>) {
      text = value;
    } else {
      std::memcpy(bytes.data(), &value, sizeof value);
    }
  }

  /// A boolean (as 0 or 1), an integer or a number; empty for anything else.
  [[nodiscard]] std::optional<double> number() const;
  /// Whether it is something other than false, zero, empty text or a null entity.
  [[nodiscard]] bool is_true() const;

  void fields(Archive& archive);
  friend bool operator==(const BoardEntry&, const BoardEntry&) = default;
};

}  // namespace wits::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>
#include <wits/core/detail/board_entry.hpp>
#include <wits/core/serialize.hpp>

namespace wits {

/// The name and type of an entry in a `Blackboard`. T is bool, std::int64_t, double, `Vec3`, `EntityId`
/// or `Name`.
template <class T>
struct BlackboardKey {
  Name name{};
  T fallback{};  ///< what `get` gives while the entry is unset
};

/// What one agent's tasks tell each other, by name. An entry keeps its type until it is erased. Nothing
/// allocates but an entry beyond the most that the board has held.
class Blackboard {
 public:
  /// Refuses an empty name, NaN, infinity, malformed text and an entry of another type.
  template <class T>
  Result<void> set(const BlackboardKey<T>& key, const std::type_identity_t<T>& value) {
    if (!is_plainly_valid(value)) WITS_TRY(validate(key.name, value));
    auto* entry = const_cast<Entry*>(entry_of(key.name));
    if (entry == nullptr) {
      WITS_TRY(validate("key", key.name, limits::name));
      entry = &insert(key.name, detail::entry_type_of<T>());
    }
    if (entry->type != detail::entry_type_of<T>())
      return wrong_type(key.name, entry->type, detail::entry_type_of<T>());
    entry->write(value);
    return {};
  }

  /// Empty if the entry is unset, or cannot be read as a T. A boolean, an integer and a number can each be
  /// read as an integer or a number, as a C++ cast would have it.
  template <class T>
  [[nodiscard]] std::optional<T> find(const BlackboardKey<T>& key) const {
    const Entry* entry = entry_of(key.name);
    if (entry == nullptr) return std::nullopt;
    if (entry->type == detail::entry_type_of<T>()) return entry->read<T>();
    if constexpr (std::is_same_v<T, double> || std::is_same_v<T, std::int64_t>) {
      constexpr double most_whole = 0x1.fffffffffffffp62;
      if (const std::optional<double> held = number(key.name)) {
        return static_cast<T>(std::is_integral_v<T> ? math::clamp(*held, -most_whole, most_whole) : *held);
      }
    }
    return std::nullopt;
  }
  /// The key's fallback while the entry is unset. Asserts that one which is set can be read as a T.
  template <class T>
  [[nodiscard]] T get(const BlackboardKey<T>& key) const {
    if (std::optional<T> found = find(key)) return *std::move(found);
    WITS_ASSERT(!contains(key.name),
                wrong_type(key.name, entry_of(key.name)->type, detail::entry_type_of<T>()).message);
    return key.fallback;
  }

  /// A boolean (as 0 or 1), an integer or a number; empty for anything else.
  [[nodiscard]] std::optional<double> number(const Name& name) const;
  /// Whether the entry is set to something other than false, zero, empty text or a null entity.
  [[nodiscard]] bool is_true(const Name& name) const;

  [[nodiscard]] bool contains(const Name& name) const { return entry_of(name) != nullptr; }
  /// Returns false, and does nothing, if the entry is unset.
  bool erase(const Name& name);
  /// Copies the entries of `values` that are unset here.
  void fill_from(const Blackboard& values);
  void clear() { entries_.clear(); }
  /// Makes room for this many entries now, so that setting them later allocates nothing.
  void reserve(std::size_t count) { entries_.reserve(count); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  /// The name of each entry, from 0 to under `size()`, in name order.
  [[nodiscard]] const Name& name_at(std::size_t index) const { return entries_[index].name; }

  /// `{"ammo": {"integer": 3}}`, in name order.
  void transfer(Archive& archive);

 private:
  friend struct detail::Internals;

  using Type = detail::EntryType;
  using Entry = detail::BoardEntry;

  template <class T>
  static bool is_plainly_valid([[maybe_unused]] const T& value) {
    if constexpr (std::is_same_v<T, double>) {
      return math::is_finite(value);
    } else if constexpr (std::is_same_v<T, Vec3>) {
      return math::is_finite(value.x) && math::is_finite(value.y) && math::is_finite(value.z);
    } else {
      return !std::is_same_v<T, Name>;
    }
  }

  [[nodiscard]] const Entry* entry_of(const Name& name) const {
    for (const Named<Entry>& entry : entries_) {
      if (entry.name == name) return &entry.value;
    }
    return nullptr;
  }
  Entry& insert(const Name& name, Type type);
  static Error wrong_type(const Name& name, Type held, Type given);

  Vector<Named<Entry>> entries_;
};

}  // namespace wits

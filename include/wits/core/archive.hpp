#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>
#include <wits/core/detail/archive_backend.hpp>
#include <wits/core/detail/internals.hpp>
#include <wits/core/detail/parts.hpp>
#include <wits/core/entity_id.hpp>
#include <wits/core/text.hpp>

namespace wits {

/// Visits the fields of a stateful type. The type lists them once,
///
///     void fields(wits::Archive& archive) {
///       archive.field("health", health, wits::limits::fraction);
///       archive.field("target", target);
///       archive.require(health > 0 || !target, "target", "the dead have no target");
///     }
///
/// and that list writes JSON, reads and validates it, checkpoints and hashes (see `serialize.hpp`).
///
/// A field is a bool, number, `Name`, `Vec2`, `Vec3`, `EntityId` or `Value`; an enum with an
/// `enum_names(E)` function beside it; a type with `fields(Archive&)` as a member or
/// `fields(Archive&, T&)` beside it; a type with `transfer(Archive&)`, which picks its own JSON shape;
/// or a `std::optional`, `std::array`, `Vector` or `Vector<Named<T>>` (a JSON object) of these.
///
/// Loading happens in place. After a refusal the remaining fields are skipped, so code that indexes
/// by a loaded value must test `ok()` first.
class Archive {
 public:
  /// Appends to `bytes` from offset 0, growing it as needed; `bytes_used` tells how far it got.
  explicit Archive(Vector<std::byte>& bytes)
      : buffer_(&bytes), cursor_(bytes.data()), write_end_(bytes.data() + bytes.size()), read_end_(cursor_) {}
  /// Reads what the constructor above wrote.
  explicit Archive(std::span<const std::byte> bytes)
      : cursor_(const_cast<std::byte*>(bytes.data())),
        write_end_(cursor_),
        read_end_(cursor_ + bytes.size()),
        loading_(true) {}
  Archive(detail::ArchiveBackend& backend, bool loading) : backend_(&backend), loading_(loading) {}

  /// Whether fields are being overwritten, by a load or a rewind. Derived data is stale afterwards.
  [[nodiscard]] bool is_loading() const { return loading_; }
  /// False for a checkpoint, rewind or hash, where costly cross-field checks can be skipped.
  [[nodiscard]] bool is_validating() const { return backend_ != nullptr; }
  [[nodiscard]] bool is_authored() const { return backend_ != nullptr && backend_->is_authored(); }
  [[nodiscard]] bool ok() const { return backend_ == nullptr || backend_->ok(); }

  template <class T>
  WITS_INLINE void field(std::string_view key, T& value, const Limits& limits = limits::any) {
    // With a copy, limits that were made for this call need not be made for a checkpoint.
    if constexpr (is_plain<T>) {
      if (!copy_raw(value)) keyed(key, value, Limits(limits));
    } else if constexpr (std::is_same_v<T, Name>) {
      if (loading_ || value.is_long() || !copy_raw(value.bytes_)) keyed(key, value, Limits(limits));
    } else {
      keyed(key, value, limits);
    }
  }

  /// Groups the fields that `list_fields()` visits under one key.
  template <class ListFields>
  void object(std::string_view key, ListFields list_fields, const Limits& limits = limits::any) {
    member(key, limits, [&] { as_object(list_fields); });
  }

  /// A list kept in any container. When loading, `resize(count)` is called first. Then `each(index)`
  /// visits one element with `value`, `as_object` or `as_tuple`.
  template <class Resize, class Each>
  void list(std::string_view key, std::size_t count, Resize resize, Each each,
            const Limits& limits = limits::any) {
    member(key, limits, [&] { as_list(count, resize, each, limits); });
  }

  /// Stands on the value under `key` while `visit()` runs, for a shape of the caller's own.
  template <class Visit>
  WITS_INLINE void member(std::string_view key, const Limits& limits, Visit visit) {
    if (backend_ != nullptr && !backend_->enter_member(key, limits)) return;
    visit();
    if (backend_ != nullptr) backend_->leave();
  }

  /// The `schema` and `version` keys of a stored format. Returns the version to read, from 1 to
  /// `newest`; a migration is a branch on it. What a game saved before it listed these keys is version 1.
  std::uint32_t format(std::string_view schema, std::uint32_t newest);

  /// Records the hash of a map or other definition that the state was made under. Returns true when
  /// loading state that was made under another, which `World::load` also reports by its path.
  bool definition(std::string_view key, std::uint64_t hash);

  /// A cross-field check. An empty key blames the current object.
  void require(bool holds, std::string_view key, std::string_view cause) {
    if (!holds) refuse(ErrorCode::invalid_value, key, std::string(cause));
  }
  void refuse(ErrorCode code, std::string_view key, std::string cause) {
    if (backend_ != nullptr) backend_->refuse(code, key, std::move(cause));
  }
  /// Refuses with an error that keeps its own place, such as one in another file.
  void refuse(Error error) {
    if (backend_ != nullptr) backend_->refuse_with(std::move(error));
  }

  /// The JSON being read here, or under `key`; null if absent or if no JSON is being read.
  [[nodiscard]] const Value* source() const { return backend_ != nullptr ? backend_->source() : nullptr; }
  [[nodiscard]] const Value* source(std::string_view key) const {
    return backend_ != nullptr ? backend_->source_member(key) : nullptr;
  }
  /// For an error that can be found only after reading ends.
  [[nodiscard]] SourcePlace place(std::string_view key = {}) const {
    return backend_ != nullptr ? backend_->place(key) : SourcePlace{};
  }

  /// The current node is this value.
  template <class T>
  WITS_INLINE void value(T& value, const Limits& limits = limits::any) {
    if constexpr (is_plain<T>) {
      if (backend_ == nullptr) return raw(value);
      plain(value, limits);
    } else if constexpr (requires { value.transfer(*this); }) {
      value.transfer(*this);
    } else if constexpr (requires { value.fields(*this); }) {
      as_object([&] { value.fields(*this); });
    } else if constexpr (requires { fields(*this, value); }) {
      as_object([&] { fields(*this, value); });
    } else {
      composite(value, limits);
    }
  }

  /// The current node is an object with the fields that `list_fields()` visits.
  template <class ListFields>
  void as_object(ListFields list_fields) {
    if (backend_ != nullptr && !backend_->begin_object()) return;
    list_fields();
    if (backend_ != nullptr) backend_->end_object();
  }

  /// The current node is an array; see `list`.
  template <class Resize, class Each>
  void as_list(std::size_t count, Resize resize, Each each, const Limits& limits = limits::any) {
    count = backend_ != nullptr ? backend_->begin_array(count, 0, limits.max_count) : raw_count(count);
    if (!ok()) return;
    if (loading_) resize(count);
    elements(count, each);
  }

  /// The current node is an array of exactly `count` elements, each visited by `each(index)`.
  template <class Each>
  void as_tuple(std::size_t count, Each each) {
    if (backend_ != nullptr) backend_->begin_array(count, count, count);
    elements(count, each);
  }

  /// Whether to list `key`, for state that is seldom there. While it is not, it adds nothing to a save, a
  /// checkpoint or the hash.
  WITS_INLINE bool seldom(std::string_view key, bool is_there) {
    if (!loading_) return is_there && has_seldom(key);
    return (backend_ != nullptr || (cursor_ != read_end_ && *cursor_ == mark_byte(key))) && has_seldom(key);
  }

  /// The current node may be null. Returns whether it is not, and the caller then visits it.
  WITS_INLINE bool present(bool has_value) { return copy_raw(has_value) ? has_value : is_present(has_value); }

  [[nodiscard]] std::size_t bytes_used() const { return static_cast<std::size_t>(cursor_ - buffer_->data()); }
  [[nodiscard]] bool at_end() const { return cursor_ == read_end_; }

 private:
  friend struct detail::Internals;

  /// Whether a checkpoint holds its bytes as they are.
  template <class T>
  static constexpr bool is_plain = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Vec3> ||
                                   std::is_same_v<T, Vec2> || std::is_same_v<T, EntityId>;

  /// The current node is a part; see `PartMark`.
  template <class Visit>
  WITS_INLINE void part(const void* owner, std::uint32_t index, Visit visit) {
    if (backend_ != nullptr && !backend_->enter_part(owner, index)) return;
    const std::size_t mark = marks_ != nullptr ? open_mark(owner, index) : 0;
    visit();
    if (marks_ != nullptr) close_mark(mark);
    if (backend_ != nullptr) backend_->leave_part();
  }
  std::size_t open_mark(const void* owner, std::uint32_t index);
  void close_mark(std::size_t mark);

  template <class T>
  void keyed(std::string_view key, T& value, const Limits& limits) {
    if (backend_ != nullptr && !backend_->enter_member(key, limits)) return;
    this->value(value, limits);
    if (backend_ != nullptr) backend_->leave();
  }
  // The commonest are compiled once, rather than in every file that has a field list.
  void keyed(std::string_view key, bool& value, const Limits& limits);
  void keyed(std::string_view key, float& value, const Limits& limits);
  void keyed(std::string_view key, double& value, const Limits& limits);
  void keyed(std::string_view key, std::uint32_t& value, const Limits& limits);
  void keyed(std::string_view key, std::uint64_t& value, const Limits& limits);
  void keyed(std::string_view key, std::int64_t& value, const Limits& limits);
  void keyed(std::string_view key, Vec3& value, const Limits& limits);
  void keyed(std::string_view key, EntityId& value, const Limits& limits);
  void keyed(std::string_view key, Name& value, const Limits& limits);
  void keyed(std::string_view key, Value& value, const Limits& limits);
  void keyed(std::string_view key, std::optional<float>& value, const Limits& limits);
  void keyed(std::string_view key, std::optional<double>& value, const Limits& limits);
  void keyed(std::string_view key, std::optional<Vec3>& value, const Limits& limits);
  void keyed(std::string_view key, Vector<Name>& value, const Limits& limits);
  void keyed(std::string_view key, Vector<Vec3>& value, const Limits& limits);

  /// Returns false, and does nothing, if there is a backend or too little room.
  template <class T>
  WITS_INLINE bool copy_raw(T& value) {
    std::byte* const at = cursor_;
    if (write_end_ - at >= std::ptrdiff_t{sizeof(T)}) {
      std::memcpy(at, &value, sizeof(T));
    } else if (read_end_ - at >= std::ptrdiff_t{sizeof(T)}) {
      std::memcpy(static_cast<void*>(&value), at, sizeof(T));
    } else [[unlikely]] {
      return false;
    }
    cursor_ = at + sizeof(T);
    return true;
  }
  template <class T>
  WITS_INLINE void raw(T& value) {
    while (!copy_raw(value)) make_room(sizeof(T));
  }

  std::size_t raw_count(std::size_t count) {
    auto portable = static_cast<std::uint32_t>(count);
    raw(portable);
    return portable;
  }

  template <class Each>
  void elements(std::size_t count, Each& each) {
    for (std::size_t index = 0; index < count; ++index) {
      if (backend_ != nullptr && !backend_->enter_element(index)) return;
      each(index);
      if (backend_ != nullptr) backend_->leave();
    }
  }

  template <class T>
  void plain(T& value, const Limits& limits) {
    if constexpr (std::is_enum_v<T>) {
      const auto names = enum_names(value);
      const std::size_t index = choice(static_cast<std::size_t>(value), names);
      if (loading_) value = static_cast<T>(index);
    } else if constexpr (std::is_same_v<T, bool>) {
      backend_->scalar(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      backend_->scalar(value, limits);
    } else if constexpr (std::is_integral_v<T>) {
      Limits fitting = limits;
      fitting.low = math::larger(limits.low, static_cast<double>(std::numeric_limits<T>::lowest()));
      fitting.high = math::smaller(limits.high, static_cast<double>((std::numeric_limits<T>::max)()));
      std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t> wide = +value;
      backend_->scalar(wide, fitting);
      if (loading_) value = static_cast<T>(wide);
    } else if constexpr (std::is_same_v<T, EntityId>) {
      entity(value, limits);
    } else {
      if constexpr (std::is_same_v<T, Vec3>) {
        if (backend_->whole_vector(value, limits)) return;
      }
      as_tuple(T::length(),
               [&](std::size_t axis) { backend_->scalar(value[static_cast<int>(axis)], limits); });
    }
  }

  void composite(Name& name, const Limits& limits) {
    if (backend_ != nullptr) return backend_->scalar(name, limits);
    const bool stored_long = read_end_ - cursor_ >= std::ptrdiff_t{sizeof(Name)} &&
                             cursor_[sizeof(Name) - 1] == std::byte{Name::long_mark};
    if (name.is_long() || stored_long) return long_name(name);
    raw(name.bytes_);
  }

  void composite(Value& tree, const Limits& limits);

  template <class T>
  void composite(std::optional<T>& maybe, const Limits& limits) {
    if (!present(maybe.has_value())) {
      if (loading_) maybe.reset();
      return;
    }
    value(maybe ? *maybe : maybe.emplace(T{}), limits);
  }

  template <class T, std::size_t Count>
  void composite(std::array<T, Count>& items, const Limits& limits) {
    as_tuple(Count, [&](std::size_t index) { value(items[index], limits); });
  }

  template <class T, class Alloc>
  void composite(std::vector<T, Alloc>& items, const Limits& limits) {
    as_list(
        items.size(), [&](std::size_t count) { refit(items, count); },
        [&](std::size_t index) { value(items[index], limits); }, limits);
  }

  template <class T, class Alloc>
  void composite(std::vector<Named<T>, Alloc>& entries, const Limits& limits) {
    const std::size_t count = backend_ != nullptr
                                  ? backend_->begin_dictionary(entries.size(), limits.max_count)
                                  : raw_count(entries.size());
    if (!ok()) return;
    if (loading_) refit(entries, count);
    for (std::size_t index = 0; index < count; ++index) {
      if (backend_ == nullptr) {
        value(entries[index].name);
      } else if (!backend_->enter_entry(index, entries[index].name)) {
        return;
      }
      value(entries[index].value, limits);
      if (backend_ != nullptr) backend_->leave();
    }
  }

  /// An authored list replaces the old one, so what an element leaves out is the type's default.
  template <class Items>
  void refit(Items& items, std::size_t count) {
    if (is_authored()) items.clear();
    items.resize(count);
  }

  void make_room(std::size_t size);
  void long_name(Name& name);
  /// Stands in a checkpoint before such state, as unlikely to be met by chance as a collision of hashes.
  static constexpr std::uint64_t seldom_mark(std::string_view key) {
    // Keys that follow one another must leave different marks.
    std::uint64_t mark = 0xF9C4'1FE8'6BD3'FA57;
    for (std::size_t at = 0; at < 4 && at < key.size(); ++at)
      mark = (mark << 8U | mark >> 56U) ^ static_cast<unsigned char>(key[at]);
    return mark;
  }
  static constexpr std::byte mark_byte(std::string_view key) {
    return static_cast<std::byte>(seldom_mark(key));
  }
  bool has_seldom(std::string_view key);
  bool is_present(bool has_value);
  void entity(EntityId& id, const Limits& limits);
  std::size_t choice(std::size_t index, std::span<const std::string_view> names);

  detail::ArchiveBackend* backend_ = nullptr;  ///< null for raw bytes
  Vector<std::byte>* buffer_ = nullptr;
  std::byte* cursor_ = nullptr;
  // The one that does not apply is never past the cursor, so one comparison picks the mode and finds room.
  std::byte* write_end_ = nullptr;
  std::byte* read_end_ = nullptr;
  detail::PartMarks* marks_ = nullptr;
  bool loading_ = false;
};

}  // namespace wits

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/core/serialize.hpp>
#include <wits/replay/detail/bytes.hpp>

/// A save's tree as bytes: quick to write and to compare, and loaded with every check that a save has.
namespace wits::detail {

/// Starts each node. An array or object goes on with 32 bits of its length in bytes. `same` is only in a
/// patch, for parts that are as they were. It goes on with how many places later in their list they then
/// were, and 32 bits of how many they are.
enum class Tag : std::uint8_t {
  null,
  no,
  yes,
  single,
  real,
  natural,
  negative,
  text,
  json,
  array,
  object,
  same
};

constexpr bool is_container(Tag tag) { return tag == Tag::array || tag == Tag::object; }
/// A tag and a length.
inline constexpr std::size_t container_head = 5;

/// Returns where its contents start.
inline std::size_t open_container(ByteWriter& out, Tag tag) {
  out.put(tag);
  out.put(std::uint32_t{0});
  return out.size();
}
inline void close_container(ByteWriter& out, std::size_t start) {
  out.put_at(start - sizeof(std::uint32_t), static_cast<std::uint32_t>(out.size() - start));
}

/// Numbers the keys that a recording uses. It only grows, so a tree packs alike at any later time.
class KeyTable {
 public:
  /// In place of a number, this says that the key's text follows.
  static constexpr std::uint16_t spelt_out = 0xFFFF;

  /// Gives `spelt_out` once the table is full.
  std::uint16_t add(std::string_view key);
  [[nodiscard]] std::span<const Name> keys() const { return keys_; }

  /// Adds the key if it is new, unless the table is frozen.
  void put(ByteWriter& out, std::string_view key);
  /// Valid as long as the table and the reader's bytes.
  std::string_view take(ByteReader& in) const;
  void freeze() { is_frozen_ = true; }

 private:
  static constexpr std::size_t slot_count = 8192;

  [[nodiscard]] std::size_t slot_of(std::string_view key) const;

  Vector<Name> keys_;
  Vector<std::uint16_t> slots_ = Vector<std::uint16_t>(slot_count, spelt_out);
  bool is_frozen_ = false;
};

class UnchangedParts;

/// Appends what `to_value` would give, less its notes. With `unchanged`, it is a patch.
void pack_fields(ByteWriter& out, KeyTable& keys, Visit visit, UnchangedParts* unchanged = nullptr);
/// Appends a value with all its bits, NaN included. With `shortens`, a number that a float holds becomes one.
void pack_value(ByteWriter& out, KeyTable& keys, const Value& value, bool shortens = false);

/// Fails the reader on bytes that are not a tree.
Value take_value(ByteReader& in, const KeyTable& keys);
std::optional<Value> unpack(std::string_view packed, const KeyTable& keys);
/// The bytes of the next node, whatever it holds.
std::string_view take_node(ByteReader& in);

/// One child of a container, after its key if it has one.
struct Child {
  std::string_view key;
  std::string_view node;
};

class Children {
 public:
  /// `container` has at least its head.
  explicit Children(std::string_view container)
      : in_(container.substr(container_head)), has_keys_(static_cast<Tag>(container[0]) == Tag::object) {}

  [[nodiscard]] bool at_end() const { return in_.at_end(); }
  [[nodiscard]] bool ok() const { return in_.ok(); }
  Child take();
  [[nodiscard]] std::size_t count() const;
  /// What tells the next child from its neighbours: its key, or its own first child, such as a row's entity.
  [[nodiscard]] std::string_view next_identity() const;

 private:
  ByteReader in_;
  bool has_keys_;
};

/// Appends what turns one packed tree into another. `before` may be empty.
void put_delta(ByteWriter& out, std::string_view before, std::string_view after);
/// The bytes of one member of a packed object, which may be cut short after it. Empty if there is none.
std::string_view member_of(std::string_view object, std::string_view key, const KeyTable& keys);
/// Appends the tree after. Returns false if the delta does not fit, having appended as much as does.
bool apply_delta(ByteWriter& out, std::string_view before, std::string_view delta);

}  // namespace wits::detail

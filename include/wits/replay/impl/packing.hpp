#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <wits/replay/detail/packing.hpp>
#include <wits/replay/detail/patch.hpp>

namespace wits::detail {

inline constexpr std::uint32_t deepest_tree = 200;

inline void put_spelt_out(ByteWriter& out, std::string_view key) {
  out.put(KeyTable::spelt_out);
  out.put_text(key);
}

inline void put_whole(ByteWriter& out, std::int64_t number) {
  out.put(number < 0 ? Tag::negative : Tag::natural);
  out.put_count(static_cast<std::uint64_t>(number < 0 ? ~number : number));
}

class Packer final : public ArchiveBackend {
 public:
  Packer(ByteWriter& out, KeyTable& keys, UnchangedParts* unchanged)
      : out_(out), keys_(keys), unchanged_(unchanged) {
    open_.reserve(32);
    enter();
  }

  bool enter_member(std::string_view key, const Limits& /*limits*/) override {
    keys_.put(out_, key);
    return enter();
  }
  bool enter_element(std::size_t /*index*/) override { return enter(); }
  bool enter_entry(std::size_t /*index*/, Name& name) override {
    put_spelt_out(out_, name);
    return enter();
  }

  void leave() override {
    const std::size_t start = open_.back();
    open_.pop_back();
    if (std::exchange(has_joined_run_, false)) return;
    if (out_.size() == start) return out_.put(Tag::null);
    if (is_container(tag_at(start))) close_container(out_, start + container_head);
  }
  bool enter_part(const void* owner, std::uint32_t index) override {
    const std::optional<std::int64_t> shift =
        unchanged_ != nullptr ? unchanged_->find(owner, index) : std::nullopt;
    if (!shift) return true;
    // A playback finds the part's list again by keys alone.
    if (std::count_if(open_.begin(), open_.end() - 1, [&](std::size_t start) { return is_list(start); }) > 1)
      return true;
    put_same(*shift);
    return false;
  }

  bool begin_object() override {
    open_container(node(), Tag::object);
    return true;
  }
  void end_object() override {}
  std::size_t begin_array(std::size_t count, std::size_t /*fewest*/, std::size_t /*most*/) override {
    open_container(node(), Tag::array);
    return count;
  }
  std::size_t begin_dictionary(std::size_t count, std::size_t /*most*/) override {
    open_container(node(), Tag::object);
    return count;
  }

  void scalar(bool& value) override { node().put(value ? Tag::yes : Tag::no); }
  void scalar(float& value, const Limits& /*limits*/) override {
    node().put(Tag::single);
    out_.put(value);
  }
  void scalar(double& value, const Limits& /*limits*/) override {
    node().put(Tag::real);
    out_.put(value);
  }
  void scalar(std::int64_t& value, const Limits& /*limits*/) override { put_whole(node(), value); }
  void scalar(std::uint64_t& value, const Limits& /*limits*/) override {
    node().put(Tag::natural);
    out_.put_count(value);
  }
  void scalar(Name& value, const Limits& /*limits*/) override {
    node().put(Tag::text);
    out_.put_text(value);
  }
  // As text, like a checkpoint, so that states with one hash pack alike.
  void tree(Value& value) override {
    if (value.is_null()) return node().put(Tag::null);
    node().put(Tag::json);
    out_.put_text(value.to_json());
  }

  [[nodiscard]] SourcePlace place(std::string_view /*key*/) const override { return {}; }
  void refuse(ErrorCode /*code*/, std::string_view /*key*/, std::string /*cause*/) override {}
  [[nodiscard]] bool ok() const override { return true; }

 private:
  [[nodiscard]] Tag tag_at(std::size_t start) const { return static_cast<Tag>(out_.view()[start]); }
  void put_same(std::int64_t shift) {
    const std::size_t holder = open_[open_.size() - 2];
    has_joined_run_ =
        node().size() == run_.end && holder == run_.holder && shift == run_.shift && is_list(holder);
    if (has_joined_run_) return out_.put_at(run_.end - sizeof(run_.length), ++run_.length);
    out_.put(Tag::same);
    out_.put_signed(shift);
    out_.put(std::uint32_t{1});
    run_ = {holder, out_.size(), shift, 1};
  }
  [[nodiscard]] bool is_list(std::size_t start) const { return tag_at(start) == Tag::array; }
  bool enter() {
    open_.push_back(out_.size());
    return true;
  }
  /// As in a save, a node that is written twice keeps the second.
  ByteWriter& node() {
    out_.shrink_to(open_.back());
    return out_;
  }

  ByteWriter& out_;
  KeyTable& keys_;
  UnchangedParts* unchanged_;
  Vector<std::size_t> open_;  ///< where each node starts
  /// The last `Tag::same`, which the next element of its list joins if it is the same too.
  struct Run {
    std::size_t holder = 0;
    std::size_t end = 0;
    std::int64_t shift = 0;
    std::uint32_t length = 0;
  } run_;
  bool has_joined_run_ = false;
};

inline Value take_nested(ByteReader& in, const KeyTable& keys, std::uint32_t depth);

inline Value take_container(ByteReader& in, const KeyTable& keys, Tag tag, std::uint32_t depth) {
  ByteReader inner(in.take_bytes(in.take<std::uint32_t>()));
  Value container = tag == Tag::array ? Value::array() : Value::object();
  if (depth == deepest_tree) inner.fail();
  while (!inner.at_end()) {
    if (tag == Tag::array) {
      container.push_back(take_nested(inner, keys, depth + 1));
    } else {
      const std::string_view key = keys.take(inner);
      container.append(key, take_nested(inner, keys, depth + 1));
    }
  }
  if (!inner.ok()) in.fail();
  return container;
}

inline Value take_nested(ByteReader& in, const KeyTable& keys, std::uint32_t depth) {
  switch (const auto tag = in.take<Tag>()) {
    case Tag::null:
      return {};
    case Tag::no:
    case Tag::yes:
      return tag == Tag::yes;
    case Tag::single:
      return in.take<float>();
    case Tag::real:
      return in.take<double>();
    case Tag::natural:
      return in.take_count();
    case Tag::negative:
      return static_cast<std::int64_t>(~in.take_count());
    case Tag::text:
      return in.take_text();
    case Tag::json:
      if (Result<Value> parsed = parse_json(in.take_text())) {
        parsed->set_origin(0, 0);
        return std::move(*parsed);
      }
      break;
    case Tag::array:
    case Tag::object:
      return take_container(in, keys, tag, depth);
    case Tag::same:
      break;
  }
  in.fail();
  return {};
}

WITS_IMPL std::size_t KeyTable::slot_of(std::string_view key) const {
  std::size_t slot = key.size();
  if (!key.empty()) {
    for (const char letter : {key.front(), key[key.size() / 2], key.back()})
      slot = slot * 37 + static_cast<unsigned char>(letter);
  }
  for (slot %= slot_count; slots_[slot] != spelt_out && keys_[slots_[slot]] != key;)
    slot = (slot + 1) % slot_count;
  return slot;
}

WITS_IMPL std::uint16_t KeyTable::add(std::string_view key) {
  std::uint16_t& number = slots_[slot_of(key)];
  if (number == spelt_out && keys_.size() < slot_count / 2) {
    number = static_cast<std::uint16_t>(keys_.size());
    keys_.emplace_back(key);
  }
  return number;
}

WITS_IMPL void KeyTable::put(ByteWriter& out, std::string_view key) {
  std::uint16_t number = slots_[slot_of(key)];
  if (number == spelt_out && !is_frozen_) number = add(key);
  out.put(number);
  if (number == spelt_out) out.put_text(key);
}

WITS_IMPL std::string_view KeyTable::take(ByteReader& in) const {
  const auto number = in.take<std::uint16_t>();
  if (number == spelt_out) return in.take_text();
  if (number < keys_.size()) return keys_[number];
  in.fail();
  return {};
}

WITS_IMPL void pack_fields(ByteWriter& out, KeyTable& keys, Visit visit, UnchangedParts* unchanged) {
  Packer packer(out, keys, unchanged);
  Archive archive(packer, false);
  visit(archive);
  packer.leave();
}

WITS_IMPL void pack_value(ByteWriter& out, KeyTable& keys, const Value& value, bool shortens) {
  if (value.is_array() || value.is_object()) {
    const std::size_t start = open_container(out, value.is_array() ? Tag::array : Tag::object);
    for (const Value& element : value.elements()) pack_value(out, keys, element, shortens);
    for (const Value::Member& member : value.members()) {
      keys.put(out, member.name);
      pack_value(out, keys, member.value, shortens);
    }
    close_container(out, start);
  } else if (value.is_string()) {
    out.put(Tag::text);
    out.put_text(value.as_string());
  } else if (!value.is_number()) {
    out.put(value.is_null() ? Tag::null : value.as_bool() ? Tag::yes : Tag::no);
  } else if (value.to_uint64() && !std::signbit(value.as_number())) {
    out.put(Tag::natural);
    out.put_count(*value.to_uint64());
  } else if (value.to_int64().value_or(0) < 0) {
    put_whole(out, *value.to_int64());
  } else if (shortens && std::abs(value.as_number()) < 1e30 &&
             static_cast<double>(static_cast<float>(value.as_number())) == value.as_number()) {
    out.put(Tag::single);
    out.put(static_cast<float>(value.as_number()));
  } else {
    out.put(Tag::real);
    out.put(value.as_number());
  }
}

WITS_IMPL Value take_value(ByteReader& in, const KeyTable& keys) { return take_nested(in, keys, 0); }

WITS_IMPL std::optional<Value> unpack(std::string_view packed, const KeyTable& keys) {
  ByteReader in(packed);
  Value tree = take_value(in, keys);
  if (!in.ok() || !in.at_end()) return std::nullopt;
  return tree;
}

WITS_IMPL std::string_view take_node(ByteReader& in) {
  const std::string_view from = in.rest();
  const auto tag = in.take<Tag>();
  if (tag == Tag::single || tag == Tag::real) {
    in.take_bytes(tag == Tag::single ? sizeof(float) : sizeof(double));
  } else if (tag == Tag::natural || tag == Tag::negative || tag == Tag::same) {
    in.take_count();
    if (tag == Tag::same) in.take<std::uint32_t>();
  } else if (tag == Tag::text || tag == Tag::json) {
    in.take_text();
  } else if (is_container(tag)) {
    in.take_bytes(in.take<std::uint32_t>());
  }
  return from.substr(0, from.size() - in.rest().size());
}

}  // namespace wits::detail

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <wits/replay/detail/packing.hpp>

// A delta is a row of edits: bytes of the old tree to skip, bytes of it to copy, and new bytes to add. It
// only moves forward, so what it makes is never larger than the old tree and itself.
namespace wits::detail {

/// Bytes: up to a `Vec3`, a node costs less to write again than to edit.
inline constexpr std::size_t small_node = container_head + 15;
inline constexpr std::size_t shortest_copy = 4;

WITS_IMPL Child Children::take() {
  const std::string_view from = in_.rest();
  if (has_keys_ && in_.take<std::uint16_t>() == KeyTable::spelt_out) in_.take_text();
  const std::string_view key = from.substr(0, from.size() - in_.rest().size());
  return {key, take_node(in_)};
}

WITS_IMPL std::size_t Children::count() const {
  std::size_t found = 0;
  for (Children rest = *this; !rest.at_end(); rest.take()) ++found;
  return found;
}

WITS_IMPL std::string_view Children::next_identity() const {
  const Child next = Children(*this).take();
  if (has_keys_) return next.key;
  return static_cast<Tag>(next.node[0]) == Tag::object ? Children(next.node).take().node : next.node;
}

/// Walks the two trees side by side, so that a row which comes or goes does not put the rest out of step.
class DeltaWriter {
 public:
  DeltaWriter(ByteWriter& out, std::string_view before, std::string_view after)
      : out_(out), read_(before.data()), copy_from_(read_), added_from_(after.data()) {}

  void compare(std::string_view before, std::string_view after) {
    if (before == after) return keep(before, after);
    if (before.empty() || before[0] != after[0] || !is_container(static_cast<Tag>(after[0])) ||
        after.size() <= small_node) {
      return replace(before, after);
    }
    replace(before.substr(0, container_head), after.substr(0, container_head));
    Children old_ones(before);
    Children new_ones(after);
    auto surplus = before.size() == after.size()
                       ? std::ptrdiff_t{0}
                       : static_cast<std::ptrdiff_t>(old_ones.count() - new_ones.count());
    while (!old_ones.at_end() && !new_ones.at_end()) {
      if (surplus != 0 && old_ones.next_identity() != new_ones.next_identity()) {
        (surplus > 0 ? old_ones : new_ones).take();
        surplus += surplus > 0 ? -1 : 1;
        continue;
      }
      const Child old_one = old_ones.take();
      const Child new_one = new_ones.take();
      replace(old_one.key, new_one.key);
      compare(old_one.node, new_one.node);
    }
  }

  /// Ends an edit. All of the new tree from the last copy up to `until` is added.
  void flush(const char* until) {
    out_.put_count(static_cast<std::uint64_t>(copy_from_ - read_));
    out_.put_count(copy_size_);
    out_.put_text({added_from_, static_cast<std::size_t>(until - added_from_)});
    read_ = copy_from_ + copy_size_;
  }

 private:
  /// Keeps the bytes that the two start with in common.
  void replace(std::string_view before, std::string_view after) {
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
    keep(before.substr(0, same), after.substr(0, same));
  }

  void keep(std::string_view before, std::string_view after) {
    if (before.data() != copy_from_ + copy_size_ || after.data() != added_from_) {
      if (before.size() < shortest_copy) return;
      flush(after.data());
      copy_from_ = before.data();
      copy_size_ = 0;
    }
    copy_size_ += before.size();
    added_from_ = after.data() + after.size();
  }

  ByteWriter& out_;
  const char* read_;  ///< how far the edits so far have come through the old tree
  const char* copy_from_;
  std::size_t copy_size_ = 0;
  const char* added_from_;
};

WITS_IMPL void put_delta(ByteWriter& out, std::string_view before, std::string_view after) {
  DeltaWriter writer(out, before, after);
  writer.compare(before, after);
  writer.flush(after.data() + after.size());
}

WITS_IMPL std::string_view member_of(std::string_view object, std::string_view key, const KeyTable& keys) {
  ByteReader in(object);
  in.take_bytes(container_head);
  while (!in.at_end()) {
    const bool is_wanted = keys.take(in) == key;
    const std::string_view node = take_node(in);
    if (is_wanted) return node;
  }
  return {};
}

WITS_IMPL bool apply_delta(ByteWriter& out, std::string_view before, std::string_view delta) {
  ByteReader old_tree(before);
  ByteReader edits(delta);
  while (!edits.at_end()) {
    old_tree.take_bytes(edits.take_count());
    const std::uint64_t copied = edits.take_count();
    out.put_bytes(old_tree.rest().substr(0, static_cast<std::size_t>(copied)));
    old_tree.take_bytes(copied);
    out.put_bytes(edits.take_text());
  }
  return old_tree.ok() && edits.ok();
}

}  // namespace wits::detail

// A value is its kind, how far its line and column are from the last one's, and then its bits, its text, or
// the number of its children. A member's key comes before it.
#include "fold.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

namespace wits::detail {
namespace {

constexpr std::size_t most_packed_bytes = 10;  // of one number

std::byte* put_number(std::byte* at, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) *at++ = static_cast<std::byte>(number | 0x80U);
  *at = static_cast<std::byte>(number);
  return at + 1;
}

std::byte* put_text(std::byte* at, std::string_view text) {
  return std::ranges::copy(std::as_bytes(std::span(text)), put_number(at, text.size())).out;
}

}  // namespace

std::byte* Fold::Packer::room_for(std::size_t bytes) {
  const std::size_t wanted = size_ + bytes + 4 * most_packed_bytes;
  if (bytes_.size() < wanted) bytes_.resize(2 * wanted);
  return bytes_.data() + size_;
}

void Fold::Packer::add_key(std::string_view key, std::uint64_t hash) {
  const std::byte* const end = put_text(room_for(key.size()), key);
  size_ = static_cast<std::size_t>(end - bytes_.data());
  sum_of_keys_ += hash;
}

void Fold::Packer::add(const Value& value) {
  std::byte* at = room_for(value.text_.view().size());
  *at++ = static_cast<std::byte>(value.kind_);
  at = put_number(at, value.line_ - std::exchange(line_, value.line_));
  at = put_number(at, value.column_ - std::exchange(column_, value.column_));
  if (value.is_array() || value.is_object()) {
    counts_.push_back(static_cast<std::size_t>(at - bytes_.data()));
    at += sizeof(std::uint32_t);
  } else {
    at = value.is_string() ? put_text(at, value.text_) : put_number(at, value.bits_);
  }
  size_ = static_cast<std::size_t>(at - bytes_.data());
}

void Fold::Packer::close(std::uint32_t children) {
  std::memcpy(&bytes_[counts_.back()], &children, sizeof children);
  counts_.pop_back();
}

struct Fold::Unpacker {
  std::uint64_t take_number() {
    std::uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
      const auto byte = static_cast<std::uint64_t>(*at++);
      number |= (byte & 0x7FU) << shift;
      if (byte < 0x80) return number;
    }
  }

  void take_text(Name& name) {
    const auto size = static_cast<std::size_t>(take_number());
    const std::string_view text(reinterpret_cast<const char*>(at), size);
    at += size;
    if (name != text) name = text;
  }

  void take_head(Value& value) {
    const auto kind = static_cast<Value::Kind>(*at++);
    if (kind != value.kind_ || value.children_.use_count() > 1) value = {};
    value.kind_ = kind;
    line += static_cast<std::uint32_t>(take_number());
    column += static_cast<std::uint32_t>(take_number());
    value.set_origin(line, column);
  }

  template <class Child>
  Vector<Child>& take_children(Value& value) {
    std::uint32_t count = 0;
    std::memcpy(&count, at, sizeof count);
    at += sizeof count;
    if (!value.children_) value.children_ = make_shared_object<Vector<Child>>();
    auto& children = *static_cast<Vector<Child>*>(value.children_.get());
    children.resize(count);
    return children;
  }

  void take(Value& value) {
    take_head(value);
    if (value.is_array()) {
      for (Value& element : take_children<Value>(value)) take(element);
    } else if (value.is_object()) {
      for (Value::Member& member : take_children<Value::Member>(value)) {
        take_text(member.name);
        take(member.value);
      }
    } else if (value.is_string()) {
      take_text(value.text_);
    } else {
      value.bits_ = take_number();
    }
  }

  const std::byte* at = nullptr;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

Value Fold::Packer::take() {
  const Shared<Fold> fold = make_shared_object<Fold>();
  fold->bytes_.assign(bytes_.data(), bytes_.data() + std::exchange(size_, 0));
  fold->sum_of_keys_ = std::exchange(sum_of_keys_, 0);
  line_ = column_ = 0;
  Value object;
  Unpacker{fold->bytes_.data()}.take_head(object);
  object.children_ = fold;
  object.is_folded_ = true;
  return object;
}

void Fold::unfold_into(Value& object) const { Unpacker{bytes_.data()}.take(object); }

const Value& Fold::unfolded() {
  if (unfolded_.is_null()) unfold_into(unfolded_);
  return unfolded_;
}

std::uint64_t sum_of_keys(const Value& tree) {
  if (const Fold* fold = Fold::of(tree)) return fold->sum_of_keys();
  std::uint64_t sum = 0;
  for (const Value& element : tree.elements()) sum += sum_of_keys(element);
  for (const Value::Member& member : tree.members())
    sum += hash_of_key(member.name) + sum_of_keys(member.value);
  return sum;
}

}  // namespace wits::detail

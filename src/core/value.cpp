#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <wits/core/text.hpp>
#include <wits/core/value.hpp>

#include "fold.hpp"

namespace wits {
namespace {

const Value& null_value() {
  static const Value none;
  return none;
}

}  // namespace

Value::Value(Vec3 vector) : Value(array({vector.x, vector.y, vector.z})) {}

Value Value::array(std::initializer_list<Value> elements) {
  Value made;
  made.kind_ = Kind::array;
  if (elements.size() > 0) made.own_children<Value>(Kind::array).assign(elements);
  return made;
}

Value Value::object(std::initializer_list<Member> members) {
  Value made;
  made.kind_ = Kind::object;
  for (const Member& member : members) made.set(member.name, member.value);
  return made;
}

std::string_view Value::type_name() const {
  if (is_null()) return "null";
  if (is_bool()) return "a boolean";
  if (is_number()) return "a number";
  if (is_string()) return "a string";
  return is_array() ? "an array" : "an object";
}

bool Value::as_bool() const {
  WITS_ASSERT(is_bool(), "the value is not a boolean");
  return bits_ != 0;
}

double Value::as_number() const {
  WITS_ASSERT(is_number(), "the value is not a number");
  if (kind_ == Kind::natural) return static_cast<double>(bits_);
  if (kind_ == Kind::negative) return static_cast<double>(static_cast<std::int64_t>(bits_));
  return std::bit_cast<double>(bits_);
}

const Name& Value::as_string() const {
  WITS_ASSERT(is_string(), "the value is not a string");
  return text_;
}

std::optional<std::int64_t> Value::to_int64() const {
  if (kind_ == Kind::negative || (kind_ == Kind::natural && bits_ >> 63U == 0))
    return static_cast<std::int64_t>(bits_);
  if (!is_number()) return {};
  const double number = as_number();
  if (std::abs(number) < 0x1p63 && std::floor(number) == number) return static_cast<std::int64_t>(number);
  return {};
}

std::optional<std::uint64_t> Value::to_uint64() const {
  if (kind_ == Kind::natural) return bits_;
  if (!is_number()) return {};
  const double number = as_number();
  if (number >= 0 && number < 0x1p64 && std::floor(number) == number)
    return static_cast<std::uint64_t>(number);
  return {};
}

std::span<const Value> Value::elements() const {
  if (!is_array() || !children_) return {};
  return *static_cast<const Vector<Value>*>(children_.get());
}

std::span<const Value::Member> Value::members() const {
  if (!is_object() || !children_) return {};
  if (is_folded_) return detail::Fold::of(*this)->unfolded().members();
  return *static_cast<const Vector<Member>*>(children_.get());
}

const Value* Value::find(std::string_view key) const {
  for (const Member& member : members()) {
    if (member.name == key) return &member.value;
  }
  return nullptr;
}

const Value& Value::operator[](std::string_view key) const {
  const Value* found = find(key);
  return found != nullptr ? *found : null_value();
}

const Value& Value::operator[](std::size_t index) const {
  return index < elements().size() ? elements()[index] : null_value();
}

template <class T>
Vector<T>& Value::own_children(Kind kind) {
  WITS_ASSERT(kind_ == kind || is_null(), "the value is of another type");
  if (is_folded_) *this = Value(detail::Fold::of(*this)->unfolded());
  kind_ = kind;
  if (!children_) {
    children_ = make_shared_object<Vector<T>>();
  } else if (children_.use_count() > 1) {
    children_ = make_shared_object<Vector<T>>(*static_cast<const Vector<T>*>(children_.get()));
  }
  return *static_cast<Vector<T>*>(children_.get());
}

Value& Value::push_back(Value element) {
  own_children<Value>(Kind::array).push_back(std::move(element));
  return *this;
}

Value& Value::set(Name key, Value value) {
  for (Member& member : own_children<Member>(Kind::object)) {
    if (member.name == key) {
      member.value = std::move(value);
      return *this;
    }
  }
  return append(std::move(key), std::move(value));
}

Value& Value::append(Name key, Value value) {
  own_children<Member>(Kind::object).push_back({std::move(key), std::move(value)});
  return *this;
}

bool operator==(const Value& a, const Value& b) {
  if (a.is_number() && b.is_number()) {
    return a.as_number() == b.as_number() && a.to_int64() == b.to_int64() && a.to_uint64() == b.to_uint64();
  }
  if (a.kind_ != b.kind_ || a.bits_ != b.bits_ || a.text_ != b.text_) return false;
  const auto ours = a.members();
  const auto theirs = b.members();
  if (ours.size() != theirs.size()) return false;
  for (std::size_t index = 0; index < ours.size(); ++index) {
    const Value* other =
        ours[index].name == theirs[index].name ? &theirs[index].value : b.find(ours[index].name);
    if (other == nullptr || *other != ours[index].value) return false;
  }
  return std::ranges::equal(a.elements(), b.elements());
}

}  // namespace wits

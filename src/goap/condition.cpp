#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <wits/goap/condition.hpp>

#include "key_type.hpp"

namespace wits::goap {
namespace {

constexpr Limits must_be_given = limits::any.required();

/// Whether the JSON is a bare value rather than an object with an `op`.
bool is_bare(const Archive& archive, bool can_be_bare) {
  if (const Value* source = archive.source()) return !source->is_object();
  return archive.is_validating() && can_be_bare;
}

template <class Enum>
void require_number(Archive& archive, std::string_view key, Enum op, const Fact& fact) {
  if (fact.is_number()) return;
  archive.refuse(ErrorCode::wrong_type, key,
                 detail::concat(detail::quote(enum_names(op)[static_cast<std::size_t>(op)]),
                                " needs a number, but has ", detail::typed_text(fact)));
}

}  // namespace

Condition::Condition(Comparison comparison, Fact value, Fact upper)
    : value_(std::move(value)), comparison_(comparison) {
  if (comparison != Comparison::between) return;
  upper_ = std::move(upper);
  if (upper_ < value_) std::swap(value_, upper_);
}

bool Condition::holds(const Fact* fact) const {
  if (fact == nullptr) return comparison_ == Comparison::neq;
  switch (comparison_) {
    case Comparison::eq:
      return *fact == value_;
    case Comparison::neq:
      return *fact != value_;
    case Comparison::lt:
      return *fact < value_;
    case Comparison::lte:
      return *fact <= value_;
    case Comparison::gt:
      return *fact > value_;
    case Comparison::gte:
      return *fact >= value_;
    case Comparison::between:
      return *fact >= value_ && *fact <= upper_;
  }
  return false;
}

std::string Condition::describe(std::string_view key) const {
  constexpr std::array<std::string_view, 7> signs = {
      " = ", " != ", " < ", " <= ", " > ", " >= ", " between "};
  std::string text = detail::concat(detail::shown(key), signs[static_cast<std::size_t>(comparison_)],
                                    detail::fact_text(value_));
  if (comparison_ == Comparison::between) text += " and " + detail::fact_text(upper_);
  return text;
}

void Condition::transfer(Archive& archive) {
  if (archive.is_loading()) *this = {};
  if (is_bare(archive, comparison_ == Comparison::eq)) return archive.value(value_);
  transfer_in_full(archive);
}

void Condition::transfer_in_full(Archive& archive) {
  archive.as_object([&] {
    archive.field("op", comparison_, must_be_given);
    if (comparison_ != Comparison::between) {
      archive.field("value", value_, must_be_given);
      if (comparison_ > Comparison::neq) require_number(archive, "value", comparison_, value_);
      return;
    }
    archive.field("min", value_, must_be_given);
    archive.field("max", upper_, must_be_given);
    require_number(archive, "min", comparison_, value_);
    require_number(archive, "max", comparison_, upper_);
    if (!detail::can_share_key(value_, upper_)) {
      archive.refuse(ErrorCode::wrong_type, {},
                     "the ends of \"between\" must be both integers or both decimals");
    }
    if (archive.is_loading() && upper_ < value_) std::swap(value_, upper_);
  });
}

Fact Effect::applied_to(const Fact* fact) const {
  if (operation == Operation::set) return value;
  const Fact from = fact != nullptr && fact->is_number() ? *fact : value.minus(value);
  return operation == Operation::add ? from.plus(value) : from.minus(value);
}

bool Effect::may_satisfy(const Condition& condition) const {
  const Fact from_nothing = applied_to(nullptr);
  if (condition.holds(&from_nothing)) return true;
  if (operation == Operation::set || value.code() == 0) return false;
  const Comparison comparison = condition.comparison();
  if (from_nothing.code() > 0) return comparison != Comparison::lt && comparison != Comparison::lte;
  return comparison != Comparison::gt && comparison != Comparison::gte;
}

void Effect::transfer(Archive& archive) {
  if (archive.is_loading()) *this = {};
  if (is_bare(archive, operation == Operation::set)) return archive.value(value);
  archive.as_object([&] {
    archive.field("op", operation, must_be_given);
    archive.field("value", value, must_be_given);
    if (operation != Operation::set) require_number(archive, "value", operation, value);
  });
}

}  // namespace wits::goap

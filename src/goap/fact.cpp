#include <cmath>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <wits/goap/fact.hpp>

#include "ordinal.hpp"

namespace wits::goap {

using detail::thousand;

std::int64_t detail::to_thousandths(double number) {
  // Scaling the fraction alone keeps the whole part exact.
  const auto whole = static_cast<std::int64_t>(number);
  return whole * thousand + std::llround((number - static_cast<double>(whole)) * thousand);
}

Result<Fact> Fact::from_number(double number) {
  if (!math::is_finite(number) || std::abs(number) > detail::largest_decimal) {
    return Error(ErrorCode::invalid_value, "",
                 detail::concat("a decimal must be from -9.2e15 to 9.2e15, but is ", number));
  }
  Fact fact;
  fact.type_ = FactType::decimal;
  fact.code_ = detail::to_thousandths(number);
  return fact;
}

Result<Fact> Fact::from_value(const Value& value) {
  if (value.is_bool()) return Fact(value.as_bool());
  if (value.is_string()) return Fact(value.as_string());
  if (!value.is_number()) {
    return Error(ErrorCode::wrong_type, "",
                 detail::concat("must be true, false, a number or a string, but is ", value.type_name()));
  }
  const std::optional<std::int64_t> whole = value.to_int64();
  if (!whole && std::abs(value.as_number()) > detail::largest_decimal) {
    return Error(ErrorCode::invalid_value, "", value.to_json() + " does not fit a 64-bit signed integer");
  }
  Result<Fact> fact = whole ? Fact(*whole) : from_number(value.as_number());
  if (fact) fact->untyped_ = true;
  return fact;
}

std::optional<std::int64_t> Fact::whole() const {
  if (type_ == FactType::integer) return code_;
  if (untyped_ && code_ % thousand == 0) return code_ / thousand;
  return std::nullopt;
}

Fact Fact::moved(const Fact& amount, bool down) const {
  WITS_ASSERT(is_number() && amount.is_number(), "only numbers can be added and subtracted");
  const bool decimal = type_ == FactType::decimal || amount.type_ == FactType::decimal;
  const detail::Move move = detail::move_by(detail::scaled_code(amount, decimal), down);
  Fact result;
  result.type_ = decimal ? FactType::decimal : FactType::integer;
  result.untyped_ = untyped_ && amount.untyped_;
  result.code_ = detail::code_of(move.applied_to(detail::ordinal_of(detail::scaled_code(*this, decimal))));
  return result;
}

std::partial_ordering operator<=>(const Fact& a, const Fact& b) {
  if (a.type_ == b.type_) return a.type_ == FactType::string ? a.text_ <=> b.text_ : a.code_ <=> b.code_;
  if (!a.is_number() || !b.is_number()) return std::partial_ordering::unordered;
  const auto parts = [](const Fact& fact) {
    return fact.type_ == FactType::decimal ? std::pair(fact.code_ / thousand, fact.code_ % thousand)
                                           : std::pair(fact.code_, std::int64_t{0});
  };
  return parts(a) <=> parts(b);
}

Value Fact::to_value() const {
  if (type_ == FactType::boolean) return code_ != 0;
  if (type_ == FactType::string) return text_;
  if (type_ == FactType::integer) return code_;
  return static_cast<double>(code_) / thousand;
}

void Fact::transfer(Archive& archive) {
  const auto part = [&](std::size_t index) {
    if (index == 0) archive.value(type_);
    if (index == 1) archive.value(code_);
    if (index == 2) archive.value(untyped_);
  };
  if (!archive.is_validating()) {
    archive.as_tuple(3, part);
    return archive.value(text_);
  }
  if (const Value* source = archive.source()) {
    if (source->is_array() && !archive.is_authored()) {
      *this = {};
      archive.as_tuple(3, part);
      return archive.require(is_number(), {}, "only a number is saved with its type");
    }
    const Result<Fact> read = from_value(*source);
    if (!read) return archive.refuse(read.error().code, {}, read.error().cause);
    *this = *read;
    return;
  }
  Value plain = to_value();
  const Result<Fact> read_back = from_value(plain);
  if (read_back && read_back->is_identical(*this)) return archive.value(plain);
  archive.as_tuple(3, part);
}

}  // namespace wits::goap

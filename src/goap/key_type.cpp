#include "key_type.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "ordinal.hpp"

namespace wits::goap::detail {
namespace {

bool is_plain(std::string_view name) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  return !name.empty() && name.find_first_not_of(plain) == std::string_view::npos;
}

std::string origin(const Mention& mention) {
  const std::string of_action = mention.action.empty() ? "" : " of " + quote(mention.action);
  return concat(typed_text(mention.fact), " in the ", mention.part, of_action);
}

Error clash(const Name& key, const Mention& later, const Mention& earlier, std::string_view rule) {
  return {ErrorCode::wrong_type, later.path(key),
          concat(quote(key), " has ", origin(later), ", but ", origin(earlier), "; ", rule)};
}

}  // namespace

std::string shown(std::string_view name) { return is_plain(name) ? std::string(name) : quote(name); }

std::string fact_text(const Fact& fact) {
  return fact.type() == FactType::string ? quote(fact.text()) : fact.to_value().to_json();
}

std::string typed_text(const Fact& fact) {
  const std::string_view type = enum_names(fact.type())[static_cast<std::size_t>(fact.type())];
  return concat("the ", fact.is_untyped() ? "number" : type, ' ', fact_text(fact));
}

std::string member_path(std::string_view object, std::string_view key) {
  return is_plain(key) ? concat(object, object.empty() ? "" : ".", key)
                       : concat(object, '[', quote(key), ']');
}

std::string Mention::path(std::string_view key) const {
  return member_path(action.empty() ? std::string(part) : concat("actions[", action_index, "].", part), key);
}

Result<void> KeyType::add(const Name& key, const Mention& mention) {
  const Fact& fact = mention.fact;
  if (witness_.part.empty()) witness_ = mention;
  if (!can_share_key(fact, witness_.fact)) return clash(key, mention, witness_, "a key has one type");
  if (witness_.fact.is_untyped() && !fact.is_untyped()) witness_ = mention;

  const bool is_decimal = fact.type() == FactType::decimal;
  if (is_decimal && !decimal_) decimal_ = mention;
  if (!fits_decimal(fact) && !too_wide_) too_wide_ = mention;
  if (!decimal_ || !too_wide_) return {};
  return clash(key, mention, is_decimal ? *too_wide_ : *decimal_,
               "a key with fractions stays within ±9.2e15");
}

Result<void> KeyType::add(const Name& key, Mention where, const Condition& condition) {
  where.fact = condition.value();
  WITS_TRY(add(key, where));
  if (condition.comparison() != Comparison::between) return {};
  where.fact = condition.upper();
  return add(key, where);
}

Fact KeyType::number(std::int64_t code) const {
  Fact fact;
  fact.code_ = code;
  fact.type_ = is_decimal() ? FactType::decimal : FactType::integer;
  fact.untyped_ = witness_.fact.is_untyped() || witness_.fact.type() != fact.type_;
  return fact;
}

bool KeyType::admits_number(const Fact& fact) const {
  if (!can_share_key(fact, witness_.fact)) return false;
  return is_decimal() ? fits_decimal(fact) : fact.type() != FactType::decimal;
}

}  // namespace wits::goap::detail

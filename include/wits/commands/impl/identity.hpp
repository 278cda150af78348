#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <wits/commands/identity.hpp>

namespace wits {
namespace detail {

inline constexpr std::size_t max_identity_nesting = 64;

inline Result<void> append_identity_number(std::string& out, const Value& value) {
  const double number = value.as_number();
  const std::optional<std::int64_t> whole = value.to_int64();
  if (!whole || std::abs(number) > detail::max_safe_integer || (number == 0 && std::signbit(number))) {
    return Error(ErrorCode::invalid_value, "",
                 detail::concat("must be a whole number within 2^53 - 1 of zero, and not -0, but is ",
                                value.to_json()));
  }
  detail::append_number(out, *whole);
  return {};
}

inline Result<void> append_identity_component(std::string& out, const Value& value, std::size_t nesting) {
  if (value.is_number()) return append_identity_number(out, value);
  if (value.is_object()) {
    return Error(ErrorCode::wrong_type, "",
                 "must be null, a boolean, a whole number, a string or an array, but is an object");
  }
  if (value.is_string()) WITS_TRY(validate_nfc(value.as_string()));
  if (!value.is_array()) {
    out += value.to_json();
    return {};
  }
  if (nesting > max_identity_nesting) {
    return Error(ErrorCode::limit_exceeded, "",
                 detail::concat("nests deeper than the limit of ", max_identity_nesting));
  }
  out += '[';
  for (std::size_t index = 0; index < value.elements().size(); ++index) {
    if (index > 0) out += ',';
    const Result<void> appended = append_identity_component(out, value[index], nesting + 1);
    if (!appended) return appended.error().within(detail::concat('[', index, ']'));
  }
  out += ']';
  return {};
}

}  // namespace detail

WITS_IMPL Result<std::string> canonical_identity_tuple(IdentityKind kind, const Value& components) {
  const auto kinds = enum_names(kind);
  WITS_ASSERT(static_cast<std::size_t>(kind) < kinds.size(), "there is no such kind of identity");
  if (!components.is_array()) {
    return Error(ErrorCode::wrong_type, "components",
                 detail::concat("must be an array, but is ", components.type_name()));
  }
  std::string tuple =
      detail::concat("[\"", identity_schema, "\",\"", kinds[static_cast<std::size_t>(kind)], "\",");
  const Result<void> appended = detail::append_identity_component(tuple, components, 1);
  if (!appended) return appended.error().within("components");
  return tuple + ']';
}

WITS_IMPL Result<Name> derive_identity(IdentityKind kind, const Value& components) {
  const Result<std::string> tuple = canonical_identity_tuple(kind, components);
  if (!tuple) return tuple.error();
  return Name(detail::concat(enum_names(kind)[static_cast<std::size_t>(kind)], ':', sha256_hex(*tuple)));
}

WITS_IMPL Result<void> validate_identity(std::string_view identity, IdentityKind kind,
                                         const Value& components) {
  const Result<Name> derived = derive_identity(kind, components);
  if (!derived) return derived.error();
  if (*derived == identity) return {};
  return Error(ErrorCode::conflict, "identity",
               detail::concat("is ", detail::quote(identity), ", but its components give ", *derived));
}

}  // namespace wits

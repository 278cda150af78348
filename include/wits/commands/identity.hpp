#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <wits/core/text.hpp>
#include <wits/core/value.hpp>

namespace wits {

/// SHA-256, as 64 lower-case hexadecimal digits.
Name sha256_hex(std::string_view bytes);

/// Whether this build has utf8proc, and so can tell of any text whether it is in Unicode NFC.
bool can_check_nfc();

/// Refuses text that is not UTF-8 in NFC. Without utf8proc it also refuses, as `unsupported`, a
/// character whose form depends on its neighbours or that it does not know.
Result<void> validate_nfc(std::string_view text);

inline constexpr std::string_view identity_schema = "arcade-ai-yuka-identity/v1";

enum class IdentityKind : std::uint8_t { stream, proposal, receipt };

constexpr std::array<std::string_view, 3> enum_names(IdentityKind /*kind*/) {
  return {"stream", "proposal", "receipt"};
}

namespace detail {

/// The largest whole number that JavaScript tells apart from its neighbours.
inline constexpr double max_safe_integer = 0x1p53 - 1;
inline constexpr std::size_t max_identity_nesting = 64;

inline Result<void> append_identity_number(std::string& out, const Value& value) {
  const double number = value.as_number();
  const std::optional<std::int64_t> whole = value.to_int64();
  if (!whole || std::abs(number) > max_safe_integer || (number == 0 && std::signbit(number))) {
    return Error(
        ErrorCode::invalid_value, "",
        concat("must be a whole number within 2^53 - 1 of zero, and not -0, but is ", value.to_json()));
  }
  append_number(out, *whole);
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
                 concat("nests deeper than the limit of ", max_identity_nesting));
  }
  out += '[';
  for (std::size_t index = 0; index < value.elements().size(); ++index) {
    if (index > 0) out += ',';
    const Result<void> appended = append_identity_component(out, value[index], nesting + 1);
    if (!appended) return appended.error().within(concat('[', index, ']'));
  }
  out += ']';
  return {};
}

}  // namespace detail

/// The exact text that `derive_identity` hashes. `components` is an array of nulls, booleans, whole
/// numbers within ±(2⁵³ - 1), NFC strings and such arrays. Text is refused rather than normalised.
inline Result<std::string> canonical_identity_tuple(IdentityKind kind, const Value& components) {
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

/// `<kind>:<SHA-256 of the tuple>`, byte for byte as yuka-kit derives it.
inline Result<Name> derive_identity(IdentityKind kind, const Value& components) {
  const Result<std::string> tuple = canonical_identity_tuple(kind, components);
  if (!tuple) return tuple.error();
  return Name(detail::concat(enum_names(kind)[static_cast<std::size_t>(kind)], ':', sha256_hex(*tuple)));
}

/// Refuses an identity that was not derived from exactly this kind and these components.
inline Result<void> validate_identity(std::string_view identity, IdentityKind kind, const Value& components) {
  const Result<Name> derived = derive_identity(kind, components);
  if (!derived) return derived.error();
  if (*derived == identity) return {};
  return Error(ErrorCode::conflict, "identity",
               detail::concat("is ", detail::quote(identity), ", but its components give ", *derived));
}

}  // namespace wits

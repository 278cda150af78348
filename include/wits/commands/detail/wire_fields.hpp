#pragma once

#include <algorithm>
#include <string_view>
#include <wits/commands/identity.hpp>
#include <wits/core/serialize.hpp>

/// The kinds of field that proposals, envelopes and commands are made of.
namespace wits::detail {

inline constexpr Limits ordinal_limits = Limits::between(0, max_safe_integer).required();

/// A key that is in the JSON alone, and always holds the same text.
inline void constant_field(Archive& archive, std::string_view key, const Name& expected, ErrorCode code) {
  if (!archive.is_validating()) return;
  Name found = expected;
  archive.field(key, found, limits::any.required());
  if (found != expected)
    archive.refuse(code, key, concat("expected ", quote(expected), ", found ", quote(found)));
}

/// As `constant_field`, for text too long for a `Name` to hold without allocating.
inline void schema_field(Archive& archive, std::string_view schema) {
  if (archive.is_validating()) constant_field(archive, "schema", schema, ErrorCode::unsupported);
}

inline void check_identifier(Archive& archive, std::string_view key, std::string_view text) {
  if (!archive.is_validating() || !archive.ok()) return;
  const auto is_control = [](char byte) { return static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F; };
  if (std::any_of(text.begin(), text.end(), is_control)) {
    archive.refuse(ErrorCode::invalid_value, key, quote(text) + " holds a control character");
  } else if (const Result<void> normal = validate_nfc(text); !normal) {
    archive.refuse(normal.error().code, key, normal.error().cause);
  }
}

/// Non-empty NFC text without control characters.
inline void identifier_field(Archive& archive, std::string_view key, Name& text) {
  archive.field(key, text, limits::name.required());
  check_identifier(archive, key, text);
}

inline void digest_field(Archive& archive, std::string_view key, Name& digest) {
  archive.field(key, digest, limits::any.required());
  if (!archive.is_validating()) return;
  const std::string_view text = digest;
  const auto is_digit = [](char byte) {
    return (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'f');
  };
  archive.require(text.size() == 64 && std::all_of(text.begin(), text.end(), is_digit), key,
                  "must be a SHA-256 digest: 64 lower-case hexadecimal digits");
}

/// `{"x": …, "y": …}`.
inline void xy_field(Archive& archive, std::string_view key, Vec2& point) {
  archive.object(
      key,
      [&] {
        archive.field("x", point.x, limits::any.required());
        archive.field("y", point.y, limits::any.required());
      },
      limits::any.required());
}

/// A key that is left out of the JSON, rather than null, when it has no value. Returns whether it has one.
template <class T>
bool omissible_field(Archive& archive, std::string_view key, bool has_value, T& value, const Limits& limits) {
  if (!archive.is_validating()) {
    has_value = archive.present(has_value);
  } else if (archive.is_loading()) {
    archive.field(key, value, limits.optional());
    return archive.source(key) != nullptr;
  }
  if (has_value) archive.field(key, value, limits);
  return has_value;
}

}  // namespace wits::detail

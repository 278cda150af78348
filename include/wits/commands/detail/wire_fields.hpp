#pragma once

#include <string_view>
#include <wits/commands/identity.hpp>
#include <wits/core/serialize.hpp>

/// The kinds of field that proposals, envelopes and commands are made of.
namespace wits::detail {

inline constexpr Limits ordinal_limits = Limits::between(0, max_safe_integer).required();

/// A key that is in the JSON alone, and always holds the same text.
void constant_field(Archive& archive, std::string_view key, const Name& expected, ErrorCode code);

/// As `constant_field`, for text too long for a `Name` to hold without allocating.
void schema_field(Archive& archive, std::string_view schema);

void check_identifier(Archive& archive, std::string_view key, std::string_view text);

/// Non-empty NFC text without control characters.
void identifier_field(Archive& archive, std::string_view key, Name& text);

void digest_field(Archive& archive, std::string_view key, Name& digest);

/// `{"x": …, "y": …}`.
void xy_field(Archive& archive, std::string_view key, Vec2& point);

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

#pragma once

#include <algorithm>
#include <string_view>
#include <wits/commands/detail/wire_fields.hpp>

namespace wits::detail {

WITS_IMPL void constant_field(Archive& archive, std::string_view key, const Name& expected, ErrorCode code) {
  if (!archive.is_validating()) return;
  Name found = expected;
  archive.field(key, found, limits::any.required());
  if (found != expected)
    archive.refuse(code, key, concat("expected ", quote(expected), ", found ", quote(found)));
}

WITS_IMPL void schema_field(Archive& archive, std::string_view schema) {
  if (archive.is_validating()) constant_field(archive, "schema", schema, ErrorCode::unsupported);
}

WITS_IMPL void check_identifier(Archive& archive, std::string_view key, std::string_view text) {
  if (!archive.is_validating() || !archive.ok()) return;
  const auto is_control = [](char byte) { return static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F; };
  if (std::any_of(text.begin(), text.end(), is_control)) {
    archive.refuse(ErrorCode::invalid_value, key, quote(text) + " holds a control character");
  } else if (const Result<void> normal = validate_nfc(text); !normal) {
    archive.refuse(normal.error().code, key, normal.error().cause);
  }
}

WITS_IMPL void identifier_field(Archive& archive, std::string_view key, Name& text) {
  archive.field(key, text, limits::name.required());
  check_identifier(archive, key, text);
}

WITS_IMPL void digest_field(Archive& archive, std::string_view key, Name& digest) {
  archive.field(key, digest, limits::any.required());
  if (!archive.is_validating()) return;
  const std::string_view text = digest;
  const auto is_digit = [](char byte) {
    return (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'f');
  };
  archive.require(text.size() == 64 && std::all_of(text.begin(), text.end(), is_digit), key,
                  "must be a SHA-256 digest: 64 lower-case hexadecimal digits");
}

WITS_IMPL void xy_field(Archive& archive, std::string_view key, Vec2& point) {
  archive.object(
      key,
      [&] {
        archive.field("x", point.x, limits::any.required());
        archive.field("y", point.y, limits::any.required());
      },
      limits::any.required());
}

}  // namespace wits::detail

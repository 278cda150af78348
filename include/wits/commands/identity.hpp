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

}  // namespace detail

/// The exact text that `derive_identity` hashes. `components` is an array of nulls, booleans, whole
/// numbers within ±(2⁵³ - 1), NFC strings and such arrays. Text is refused rather than normalised.
Result<std::string> canonical_identity_tuple(IdentityKind kind, const Value& components);

/// `<kind>:<SHA-256 of the tuple>`, byte for byte as yuka-kit derives it.
Result<Name> derive_identity(IdentityKind kind, const Value& components);

/// Refuses an identity that was not derived from exactly this kind and these components.
Result<void> validate_identity(std::string_view identity, IdentityKind kind, const Value& components);

}  // namespace wits

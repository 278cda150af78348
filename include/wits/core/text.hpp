#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <wits/core/function.hpp>
#include <wits/core/result.hpp>

namespace wits {

/// Gives a reader the bytes of a file that another file names. The library opens no files itself.
using FileResolver = Function<Result<std::string>(std::string_view path)>;

/// Turns a file as editors save it (UTF-8 or UTF-16 of either byte order, with or without a BOM) into
/// UTF-8. Anything else is refused with its line and column.
Result<std::string> decode_text(std::string_view bytes, std::string_view file = {});

bool is_valid_utf8(std::string_view text);

/// The line and column of a byte offset. LF, CRLF and a lone CR each end a line.
SourcePlace place_in_text(std::string_view text, std::size_t offset, std::string_view file = {});

/// Finds the likeliest intended spelling of a name, for error messages.
class NearestName {
 public:
  explicit NearestName(std::string_view given) : given_(given) {}

  void consider(std::string_view known);

  /// Whether some known name is within a typing slip of the given one.
  [[nodiscard]] bool is_close() const;

  /// `unknown state "chsae"; did you mean "chase"?`, or the known names when none is close.
  [[nodiscard]] std::string unknown(std::string_view what) const;

 private:
  std::string given_;
  std::string nearest_;
  std::string listed_;
  std::size_t distance_ = SIZE_MAX;
  std::size_t count_ = 0;
};

namespace detail {

void append_number(std::string& out, double value);
void append_number(std::string& out, float value);
void append_number(std::string& out, std::int64_t value);
void append_number(std::string& out, std::uint64_t value);

template <class Part>
void append_part(std::string& out, const Part& part) {
  if constexpr (std::is_same_v<Part, char>) {
    out += part;
  } else if constexpr (std::is_floating_point_v<Part>) {
    append_number(out, part);
  } else if constexpr (std::is_integral_v<Part>) {
    append_number(out,
                  static_cast<std::conditional_t<std::is_signed_v<Part>, std::int64_t, std::uint64_t>>(part));
  } else {
    out += std::string_view(part);
  }
}

/// Joins text and numbers for a message, whatever the locale.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string out;
  (append_part(out, parts), ...);
  return out;
}

/// A user's text for a message: in quotes, with control characters escaped, and cut short if long.
std::string quote(std::string_view text);

std::string to_fixed(double value, int decimals);

/// Sixteen lower-case digits.
std::string to_hex(std::uint64_t value);

/// Takes one code point off the front of non-empty text. A malformed byte gives `invalid_code_point`.
char32_t take_code_point(std::string_view& text);
inline constexpr char32_t invalid_code_point = 0xFFFFFFFF;

/// Orders UTF-8 text by UTF-16 code units, as JavaScript does.
bool utf16_less(std::string_view a, std::string_view b);

/// Equal but for letter case, `_` and `-`, so that `maxSpeed` is `max_speed`.
bool same_key(std::string_view a, std::string_view b);

}  // namespace detail

}  // namespace wits

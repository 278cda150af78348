#include "decimal.hpp"

#include <charconv>
#include <optional>
#include <string_view>
#include <system_error>
#include <wits/core/text.hpp>
#include <wits/core/value.hpp>

namespace wits::detail {
namespace {

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// JSON wants one digit or more on each side of the point, and no plus sign or zero in front.
std::optional<double> read_as_json(std::string_view word) {
  const bool is_negative = word.starts_with('-');
  if (is_negative || word.starts_with('+')) word.remove_prefix(1);
  std::string_view whole = take_digits(word);
  if (word.starts_with('.')) word.remove_prefix(1);
  const std::string_view fraction = take_digits(word);
  const bool ends_well = word.empty() || ((word[0] == 'e' || word[0] == 'E') && word.back() > ' ');
  if ((whole.empty() && fraction.empty()) || !ends_well) return std::nullopt;
  while (whole.starts_with('0')) whole.remove_prefix(1);
  const Result<Value> number =
      parse_json(concat(is_negative ? "-" : "", whole.empty() ? "0" : whole, '.', fraction, '0', word));
  return number ? std::optional(number->as_number()) : std::nullopt;
}

}  // namespace

std::optional<double> read_decimal(std::string_view word) {
#ifdef __cpp_lib_to_chars
  double number = 0;
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (failure == std::errc{} && end == word.data() + word.size() && math::is_finite(number)) return number;
#endif
  // What `from_chars` leaves: a plus sign, a number that rounds to 0, and all numbers under libc++.
  return read_as_json(word);
}

}  // namespace wits::detail

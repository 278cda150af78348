#include "scalars.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <wits/core/text.hpp>

namespace wits::detail {
namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

bool take(std::string_view& text, std::string_view letters) {
  if (text.empty() || letters.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// The same number as JSON spells it, so that both notations round alike: `+.5` is `0.5`.
std::optional<std::string> as_json_number(std::string_view text) {
  std::string number = text.starts_with('-') ? "-" : "";
  take(text, "+-");
  std::string_view whole = take_digits(text);
  const bool has_point = take(text, ".");
  const std::string_view fraction = take_digits(text);
  if (whole.empty() && fraction.empty()) return {};
  whole.remove_prefix(std::min(whole.find_first_not_of('0'), whole.size()));
  number += whole.empty() ? "0" : whole;
  if (has_point) number += concat('.', fraction.empty() ? "0" : fraction);
  const std::string_view exponent = text;
  if (take(text, "eE")) {
    take(text, "+-");
    if (take_digits(text).empty()) return {};
  }
  if (!text.empty()) return {};
  return concat(number, exponent);
}

Error too_large(std::string_view text) {
  return {ErrorCode::invalid_value, "", concat("the number ", quote(text), " is too large")};
}

}  // namespace

Result<Value> resolve_plain_scalar(std::string_view text) {
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return Value{};
  if (is_one_of(text, {"true", "True", "TRUE"})) return Value(true);
  if (is_one_of(text, {"false", "False", "FALSE"})) return Value(false);
  if (is_one_of(text, {".nan", ".NaN", ".NAN"}))
    return Error(ErrorCode::invalid_value, "", "NaN is not allowed anywhere");
  std::string_view size = text;
  take(size, "+-");
  if (is_one_of(size, {".inf", ".Inf", ".INF"})) return Value(text.front() == '-' ? "-inf" : "inf");
  if (text.size() > 2 && (text.starts_with("0x") || text.starts_with("0o"))) {
    std::uint64_t whole = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, failure] = std::from_chars(&text[2], end, whole, text[1] == 'x' ? 16 : 8);
    if (stop != end) return Value(text);
    if (failure != std::errc{}) return too_large(text);
    return Value(whole);
  }
  const std::optional<std::string> number = as_json_number(text);
  if (!number) return Value(text);
  Result<Value> parsed = parse_json(*number);
  if (!parsed) return too_large(text);
  return parsed;
}

}  // namespace wits::detail

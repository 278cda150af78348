// Hashes are taken over this text, and saves record those hashes, so it may never change. fmt supplies the
// shortest digits that read back as the same number. The notation is ours, because fmt's differs between its
// versions.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <wits/core/math.hpp>
#include <wits/core/text.hpp>

namespace wits::detail {
namespace {

/// A positive number as d.ddd × 10^exponent, with no zero at either end of its digits.
struct Decimal {
  std::string_view digits{};
  int exponent = 0;
};

/// Takes a positive number in either notation. The digits are gathered in its own buffer.
Decimal decimal_of(char* begin, char* end) {
  char* const mark = std::find(begin, end, 'e');
  int exponent = 0;
  if (mark != end) std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
  exponent += static_cast<int>(std::find(begin, mark, '.') - begin) - 1;
  const std::string_view digits(begin, static_cast<std::size_t>(std::remove(begin, mark, '.') - begin));
  const std::size_t first = digits.find_first_not_of('0');
  return {digits.substr(first, digits.find_last_not_of('0') + 1 - first), exponent - static_cast<int>(first)};
}

/// Plain from 0.0001 to below 10¹⁶, and otherwise as in 1.5e-07.
void append_decimal(std::string& out, Decimal number) {
  const auto [digits, exponent] = number;
  const bool is_plain = exponent >= -4 && exponent < 16;
  if (is_plain && exponent < 0) {
    out.append("0.").append(static_cast<std::size_t>(-exponent - 1), '0').append(digits);
    return;
  }
  const std::size_t whole = is_plain ? static_cast<std::size_t>(exponent) + 1 : 1;
  if (digits.size() > whole) {
    out.append(digits.substr(0, whole)).append(1, '.').append(digits.substr(whole));
  } else {
    out.append(digits).append(whole - digits.size(), '0');
  }
  if (!is_plain) fmt::format_to(std::back_inserter(out), "e{:+03}", exponent);
}

template <class Real>
void append_real(std::string& out, Real value) {
  if (std::signbit(value)) out += '-';
  if (!math::is_finite(value)) {
    out += math::is_nan(value) ? "nan" : "inf";
    return;
  }
  std::array<char, 32> text{};
  const Real size = std::abs(value);
  char* const end = fmt::format_to(text.data(), FMT_COMPILE("{}"), size);
  // Zero is told by its text, since a thread that flushes small numbers would take them for it.
  const bool is_ours = end == text.data() + 1 || (size > 0.001F && size < 1e6F && end[-1] != '0');
  if (is_ours) {
    out.append(text.data(), static_cast<std::size_t>(end - text.data()));
  } else {
    append_decimal(out, decimal_of(text.data(), end));
  }
}

}  // namespace

void append_number(std::string& out, double value) { append_real(out, value); }
void append_number(std::string& out, float value) { append_real(out, value); }
void append_number(std::string& out, std::int64_t value) { out += fmt::format_int(value).c_str(); }
void append_number(std::string& out, std::uint64_t value) { out += fmt::format_int(value).c_str(); }

std::string to_fixed(double value, int decimals) { return fmt::format("{:.{}f}", value, decimals); }

std::string to_hex(std::uint64_t value) { return fmt::format("{:016x}", value); }

}  // namespace wits::detail

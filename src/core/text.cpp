#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <wits/core/math.hpp>
#include <wits/core/text.hpp>

#include "text_cursor.hpp"

namespace wits {
namespace {

void append_utf8(std::string& out, char32_t point) {
  const auto put = [&](char32_t byte) { out += static_cast<char>(byte); };
  if (point < 0x80) return put(point);
  const unsigned trailing = 1U + (point >= 0x800 ? 1U : 0U) + (point >= 0x10000 ? 1U : 0U);
  put((0xFF80U >> trailing & 0xFFU) | point >> (6 * trailing));
  for (unsigned left = trailing; left-- > 0;) put(0x80U | (point >> (6 * left) & 0x3FU));
}

Result<std::string> decode_utf16(std::string_view bytes, bool big_endian, std::string_view file) {
  std::string text;
  const auto unit_at = [&](std::size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first * 256U + second : second * 256U + first;
  };
  const auto refusal = [&](const char* cause) {
    return Error(ErrorCode::syntax, place_in_text(text, text.size(), file), cause);
  };
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    if (at + 1 == bytes.size()) return refusal("the UTF-16 text ends in half a character");
    char32_t point = unit_at(at);
    if (point >= 0xD800 && point < 0xDC00 && at + 3 < bytes.size() && unit_at(at + 2) >> 10U == 0x37) {
      point = 0x10000 + ((point - 0xD800) << 10U) + (unit_at(at + 2) - 0xDC00);
      at += 2;
    }
    if (point >= 0xD800 && point < 0xE000) return refusal("the UTF-16 text has an unpaired surrogate");
    append_utf8(text, point);
  }
  return text;
}

std::size_t first_invalid_utf8(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t at = text.size() - rest.size();
    if (static_cast<unsigned char>(rest.front()) < 0x80) {
      rest.remove_prefix(1);
    } else if (detail::take_code_point(rest) == detail::invalid_code_point) {
      return at;
    }
  }
  return std::string_view::npos;
}

char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + ('a' - 'A')) : letter;
}

/// Insertions, deletions, substitutions and swaps of neighbours, over at most the first 64 bytes.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  constexpr std::size_t longest = 64;
  a = a.substr(0, longest);
  b = b.substr(0, longest);
  std::array<std::array<std::size_t, longest + 1>, 3> rows{};
  for (std::size_t i = 0; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    const auto& two_above = rows[(i + 1) % 3];
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        row[j] = i + j;
        continue;
      }
      const std::size_t differs = lower_case(a[i - 1]) == lower_case(b[j - 1]) ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + differs});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

Result<std::string> decode_text(std::string_view bytes, std::string_view file) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
    return Error(ErrorCode::unsupported, place_in_text({}, 0, file), "the file is UTF-32; save it as UTF-8");
  }
  if (bytes.starts_with("\xFF\xFE")) return decode_utf16(bytes.substr(2), false, file);
  if (bytes.starts_with("\xFE\xFF")) return decode_utf16(bytes.substr(2), true, file);
  // Our formats start with an ASCII character, which in UTF-16 has one zero byte.
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0))
    return decode_utf16(bytes, bytes[0] == 0, file);
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (const std::size_t bad = first_invalid_utf8(bytes); bad != std::string_view::npos) {
    return Error(ErrorCode::syntax, place_in_text(bytes, bad, file),
                 fmt::format("byte 0x{:02X} is not UTF-8; save the file as UTF-8",
                             static_cast<unsigned char>(bytes[bad])));
  }
  return std::string(bytes);
}

bool is_valid_utf8(std::string_view text) { return first_invalid_utf8(text) == std::string_view::npos; }

SourcePlace place_in_text(std::string_view text, std::size_t offset, std::string_view file) {
  TextCursor cursor(text);
  cursor.advance_to(offset);
  return {.file = std::string(file), .line = cursor.line(), .column = cursor.column()};
}

void NearestName::consider(std::string_view known) {
  constexpr std::size_t most_listed = 16;
  if (count_ < most_listed && listed_.find(detail::quote(known)) != std::string::npos) return;
  if (++count_ <= most_listed) listed_ += detail::concat(count_ > 1 ? ", " : "", detail::quote(known));
  if (count_ == most_listed + 1) listed_ += " and more";
  const std::size_t distance = edit_distance(given_, known);
  const auto shared_start = [&](std::string_view name) {
    return std::ranges::mismatch(given_, name).in1 - given_.begin();
  };
  if (distance < distance_ || (distance == distance_ && shared_start(known) > shared_start(nearest_))) {
    distance_ = distance;
    nearest_ = known;
  }
}

bool NearestName::is_close() const { return distance_ <= 1 + given_.size() / 4; }

std::string NearestName::unknown(std::string_view what) const {
  const std::string start = detail::concat("unknown ", what, ' ', detail::quote(given_));
  if (is_close()) return detail::concat(start, "; did you mean ", detail::quote(nearest_), '?');
  if (count_ == 0) return start + "; none is known here";
  if (count_ == 1) return start + "; the only one is " + listed_;
  return detail::concat(start, "; the nearest is ", detail::quote(nearest_), ", of ", listed_);
}

namespace detail {

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::string out = "\"";
  while (!text.empty() && out.size() <= longest) {
    const auto first_byte = static_cast<unsigned char>(text.front());
    const char32_t point = take_code_point(text);
    if (point == invalid_code_point || point < 0x20 || point == 0x7F) {
      out += fmt::format("\\x{:02x}", first_byte);
    } else {
      append_utf8(out, point);
    }
  }
  return out + (text.empty() ? "\"" : "...\"");
}

char32_t take_code_point(std::string_view& text) {
  const char32_t lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const std::size_t trailing = 1U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < trailing) return invalid_code_point;
  char32_t point = lead & (0x3FU >> trailing);
  for (std::size_t at = 0; at < trailing; ++at) {
    const char32_t byte = static_cast<unsigned char>(text[at]);
    if (byte >> 6U != 2) return invalid_code_point;
    point = point << 6U | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 4> shortest{0, 0x80, 0x800, 0x10000};
  if (point < shortest[trailing] || point > 0x10FFFF || (point >= 0xD800 && point < 0xE000))
    return invalid_code_point;
  text.remove_prefix(trailing);
  return point;
}

// Byte order differs only in that U+E000 to U+FFFF, which start with 0xEE or 0xEF, follow the surrogates.
bool utf16_less(std::string_view a, std::string_view b) {
  const auto rank = [](char letter) {
    const unsigned byte = static_cast<unsigned char>(letter);
    return byte == 0xEE || byte == 0xEF ? byte + 0x100 : byte;
  };
  for (std::size_t at = 0; at < a.size() && at < b.size(); ++at) {
    if (a[at] != b[at]) return rank(a[at]) < rank(b[at]);
  }
  return a.size() < b.size();
}

bool same_key(std::string_view a, std::string_view b) {
  const auto take_letter = [](std::string_view& text) {
    text.remove_prefix(math::smaller(text.find_first_not_of("_-"), text.size()));
    if (text.empty()) return -1;
    const int letter = static_cast<unsigned char>(lower_case(text.front()));
    text.remove_prefix(1);
    return letter;
  };
  for (;;) {
    const int letter = take_letter(a);
    if (letter != take_letter(b)) return false;
    if (letter < 0) return true;
  }
}

}  // namespace detail

}  // namespace wits

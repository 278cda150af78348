#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <wits/commands/identity.hpp>

#ifdef WITS_HAS_UTF8PROC
#include <utf8proc.h>
#endif

namespace wits {
namespace {

/// Letters that normalisation leaves alone and that never join the letter before them, so that any text
/// made of them is in NFC. Unicode promises not to change that.
bool is_always_normal(char32_t point) {
  constexpr std::array<std::array<char32_t, 2>, 7> ranges = {{
      {0x0000, 0x02FF},  // Latin
      {0x03A3, 0x0482},  // most of Greek, and Cyrillic
      {0x0391, 0x03A1},  // the other Greek capitals
      {0x3041, 0x3096},  // hiragana
      {0x30A1, 0x30FF},  // katakana
      {0x4E00, 0x9FFF},  // unified ideographs
      {0xAC00, 0xD7A3},  // Hangul syllables
  }};
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](const auto& range) { return point >= range[0] && point <= range[1]; });
}

#ifdef WITS_HAS_UTF8PROC

constexpr bool has_utf8proc = true;

bool is_nfc(std::string_view text) {
  constexpr auto options = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE);
  // utf8proc 2.8 drops this vowel after a syllable. It combines with nothing, so a space can stand for it.
  constexpr char32_t hangul_o_yae = 0x11A7;

  std::string given;
  Vector<utf8proc_int32_t> points;
  utf8proc_propval_t last_class = 0;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t point = detail::take_code_point(text);
    given += point == hangul_o_yae ? " " : before.substr(0, before.size() - text.size());
    points.push_back(point == hangul_o_yae ? ' ' : static_cast<utf8proc_int32_t>(point));
    // Marks out of order settle it, and would take utf8proc quadratic time to sort.
    const utf8proc_propval_t mark_class = utf8proc_get_property(points.back())->combining_class;
    if (mark_class != 0 && mark_class < last_class) return false;
    last_class = mark_class;
  }

  // A character decomposes into at most four.
  Vector<utf8proc_int32_t> normal(4 * points.size());
  const auto room = static_cast<utf8proc_ssize_t>(normal.size());
  utf8proc_ssize_t count =
      utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(given.data()),
                         static_cast<utf8proc_ssize_t>(given.size()), normal.data(), room, options);
  if (count < 0 || count > room) return false;
  count = utf8proc_normalize_utf32(normal.data(), count, options);
  return count >= 0 && std::equal(points.begin(), points.end(), normal.begin(), normal.begin() + count);
}

Result<void> check_unusual(std::string_view text, char32_t /*first_unusual*/) {
  if (is_nfc(text)) return {};
  return Error(ErrorCode::invalid_value, "", detail::quote(text) + " is not in Unicode normal form C (NFC)");
}

#else

constexpr bool has_utf8proc = false;

Result<void> check_unusual(std::string_view text, char32_t first_unusual) {
  std::string digits = detail::to_hex(first_unusual);
  digits.erase(0, std::min<std::size_t>(digits.find_first_not_of('0'), 12));
  for (char& digit : digits) digit = digit >= 'a' ? static_cast<char>(digit - 'a' + 'A') : digit;
  return Error(ErrorCode::unsupported, "",
               detail::concat("cannot tell whether ", detail::quote(text), " is in NFC: it holds U+", digits,
                              ", and this wits was built without utf8proc"));
}

#endif

}  // namespace

bool can_check_nfc() { return has_utf8proc; }

Result<void> validate_nfc(std::string_view text) {
  const auto is_ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
  if (std::all_of(text.begin(), text.end(), is_ascii)) return {};
  if (!is_valid_utf8(text))
    return Error(ErrorCode::invalid_value, "", detail::quote(text) + " is not valid UTF-8");
  for (std::string_view rest = text; !rest.empty();) {
    const char32_t point = detail::take_code_point(rest);
    if (!is_always_normal(point)) return check_unusual(text, point);
  }
  return {};
}

}  // namespace wits

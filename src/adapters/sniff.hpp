#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

/// Tells formats apart without parsing them, so that damaged files are told too.
namespace wits::detail {

/// The first `most` ASCII characters, from the first that is not blank. UTF-16 and BOMs make no difference.
inline std::string ascii_start(std::string_view bytes, std::size_t most) {
  std::string text;
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    if (text.size() == most) break;
    if (code != 0 && code < 128 && (code > ' ' || !text.empty())) text += byte;
  }
  return text;
}

/// Whether the outermost JSON object in ASCII text has one of these keys.
inline bool has_outer_key(std::string_view text, std::initializer_list<std::string_view> keys) {
  int depth = 0;
  std::string_view last_string;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      const std::size_t start = ++at;
      while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2U : 1U;
      last_string = text.substr(start, at - start);
    } else if (text.substr(at, 2) == "//" || text.substr(at, 2) == "/*") {
      at = std::min(text.find(text[at + 1] == '/' ? "\n" : "*/", at + 2), text.size());
      if (text.substr(at, 1) == "*") ++at;
    } else if (letter == '{' || (letter == '[' && depth > 0)) {
      ++depth;
    } else if (depth == 0 && letter > ' ') {
      return false;
    } else if (letter == '}' || letter == ']') {
      --depth;
    } else if (letter == ':' && depth == 1 &&
               std::find(keys.begin(), keys.end(), last_string) != keys.end()) {
      return true;
    }
  }
  return false;
}

/// The same for a whole file in any encoding. Editors sort their keys, so the first of these may come last.
inline bool is_json_with_key(std::string_view bytes, std::initializer_list<std::string_view> keys) {
  const std::string first = ascii_start(bytes, 1);
  return (first == "{" || first == "/") && has_outer_key(ascii_start(bytes, bytes.size()), keys);
}

}  // namespace wits::detail

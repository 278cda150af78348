#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <wits/core/math.hpp>

namespace wits {

/// Counts lines and columns while moving forward through UTF-8 text.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : text_(text) {}

  void advance_to(std::size_t offset) {
    for (; offset_ < offset && offset_ < text_.size(); ++offset_) {
      const char byte = text_[offset_];
      if (byte == '\n' || (byte == '\r' && text_.substr(offset_ + 1, 1) != "\n")) {
        ++line_;
        column_ = 1;
      } else if (static_cast<unsigned char>(byte) >> 6U != 2) {
        ++column_;
      }
    }
  }

  /// Whether each byte is a column, up to any line break at the very end.
  static bool is_one_plain_line(std::string_view text) {
    signed char least = ' ';
    for (const char byte : text.substr(0, text.find_last_not_of("\r\n") + 1))
      least = math::smaller(least, static_cast<signed char>(byte));
    return least == ' ';
  }
  /// As `advance_to`, in such a text.
  void skip_to(std::size_t offset) {
    offset_ = offset;
    column_ = static_cast<std::uint32_t>(offset + 1);
  }

  [[nodiscard]] std::uint32_t line() const { return line_; }
  [[nodiscard]] std::uint32_t column() const { return column_; }

 private:
  std::string_view text_;
  std::size_t offset_ = 0;
  std::uint32_t line_ = 1;
  std::uint32_t column_ = 1;
};

}  // namespace wits

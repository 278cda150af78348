#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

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

  [[nodiscard]] std::uint32_t line() const { return line_; }
  [[nodiscard]] std::uint32_t column() const { return column_; }

 private:
  std::string_view text_;
  std::size_t offset_ = 0;
  std::uint32_t line_ = 1;
  std::uint32_t column_ = 1;
};

}  // namespace wits

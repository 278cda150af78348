#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace wits {

/// An immutable UTF-8 string that copies without allocating. Up to 23 bytes are held in place and
/// compare as three words; longer text is allocated once and shared. Ordered by bytes.
class Name {
 public:
  Name() = default;
  Name(std::string_view text) {
    if (text.size() > inline_capacity) {
      hold_long(text);
    } else if (!text.empty()) {
      std::memcpy(bytes_.data(), text.data(), text.size());
      bytes_.back() = static_cast<char>(text.size());
    }
  }
  Name(const char* text) : Name(std::string_view(text)) {}
  Name(const std::string& text) : Name(std::string_view(text)) {}

  Name(const Name& other) : bytes_(other.bytes_) {
    if (is_long()) retain();
  }
  Name(Name&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  Name& operator=(Name other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Name() {
    if (is_long()) release();
  }

  /// Valid while this object lives, unchanged and unmoved.
  [[nodiscard]] std::string_view view() const {
    return is_long() ? long_view() : std::string_view(bytes_.data(), static_cast<std::size_t>(bytes_.back()));
  }
  operator std::string_view() const& { return view(); }
  /// A view of a temporary would dangle. Keep the `Name` in a variable or, to pass it to a call, use
  /// `view()`.
  operator std::string_view() const&& = delete;
  [[nodiscard]] std::string str() const { return std::string(view()); }
  [[nodiscard]] bool empty() const { return bytes_.back() == 0; }

  friend bool operator==(const Name& a, const Name& b) {
    if (std::memcmp(a.bytes_.data(), b.bytes_.data(), sizeof(Bytes)) == 0) return true;
    return a.is_long() && b.is_long() && a.view() == b.view();
  }
  template <class Text>
    requires(!std::is_same_v<Text, Name> && std::is_convertible_v<const Text&, std::string_view>)
  friend bool operator==(const Name& a, const Text& b) {
    return a.view() == std::string_view(b);
  }
  friend std::strong_ordering operator<=>(const Name& a, const Name& b) {
    return a.view().compare(b.view()) <=> 0;
  }

 private:
  friend class Archive;

  static constexpr std::size_t inline_capacity = 23;
  static constexpr char long_mark = 127;
  /// The last byte is the length, or `long_mark` when the first bytes point to shared text.
  using Bytes = std::array<char, inline_capacity + 1>;

  [[nodiscard]] bool is_long() const { return bytes_.back() == long_mark; }
  [[nodiscard]] std::string_view long_view() const;
  void hold_long(std::string_view text);
  void retain() const;
  void release() const;

  alignas(void*) Bytes bytes_{};
};

/// One entry of a dictionary that keeps its order.
template <class T>
struct Named {
  Name name{};
  T value{};
};

}  // namespace wits

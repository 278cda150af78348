#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <wits/core/detail/compiler.hpp>
#include <wits/core/math.hpp>
#include <wits/core/memory.hpp>

/// Numbers are little-endian, as in checkpoints. A count has seven bits in each byte, lowest first.
namespace wits::detail {

class ByteWriter {
 public:
  template <class T>
  WITS_INLINE void put(T value) {
    std::memcpy(extend(sizeof(T)), &value, sizeof(T));
  }
  /// Fills in room that an earlier `put` left.
  template <class T>
  void put_at(std::size_t offset, T value) {
    std::memcpy(bytes_.data() + offset, &value, sizeof(T));
  }
  void put_count(std::uint64_t count) {
    for (; count >= 0x80; count >>= 7U) put(static_cast<std::uint8_t>(count | 0x80U));
    put(static_cast<std::uint8_t>(count));
  }
  /// As a count, with the sign in the lowest bit.
  void put_signed(std::int64_t number) {
    put_count(static_cast<std::uint64_t>(number) << 1U ^ (number < 0 ? UINT64_MAX : 0));
  }
  void put_bytes(std::string_view bytes) { bytes.copy(extend(bytes.size()), bytes.size()); }
  void put_text(std::string_view text) {
    put_count(text.size());
    put_bytes(text);
  }

  [[nodiscard]] std::string_view view() const { return {bytes_.data(), size_}; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Keeps the memory.
  void shrink_to(std::size_t size) { size_ = size; }

 private:
  void grow(std::size_t count) { bytes_.resize(math::larger(2 * size_, size_ + count + 64)); }

  WITS_INLINE char* extend(std::size_t count) {
    if (bytes_.size() - size_ < count) [[unlikely]] {
      grow(count);
    }
    size_ += count;
    return bytes_.data() + (size_ - count);
  }

  Vector<char> bytes_;
  std::size_t size_ = 0;
};

/// Reading past the end gives zeros, and makes `ok` false for good.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes = {}) : rest_(bytes) {}

  template <class T>
  T take() {
    T value{};
    const std::string_view bytes = take_bytes(sizeof(T));
    if (!bytes.empty()) std::memcpy(&value, bytes.data(), sizeof(T));
    return value;
  }
  std::uint64_t take_count() {
    std::uint64_t count = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto part = take<std::uint8_t>();
      count |= std::uint64_t{part & 0x7FU} << shift;
      if (part < 0x80) return count;
    }
    fail();
    return 0;
  }
  std::int64_t take_signed() {
    const std::uint64_t count = take_count();
    return static_cast<std::int64_t>(count >> 1U ^ ((count & 1U) != 0 ? UINT64_MAX : 0));
  }
  std::string_view take_bytes(std::uint64_t count) {
    if (count > rest_.size()) fail();
    const std::string_view bytes = rest_.substr(0, ok_ ? static_cast<std::size_t>(count) : 0);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }
  std::string_view take_text() { return take_bytes(take_count()); }

  void fail() {
    ok_ = false;
    rest_ = {};
  }
  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace wits::detail

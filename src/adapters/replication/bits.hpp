#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/core/math.hpp>
#include <wits/core/memory.hpp>

namespace wits::detail::net {

using Bytes = std::span<const std::byte>;

/// Packs values from the low bit of each byte upwards.
class BitWriter {
 public:
  void bits(std::uint64_t value, unsigned count) {
    for (; count > 0; --count, value >>= 1U) {
      if (used_ == 0) bytes_.emplace_back();
      bytes_.back() |= static_cast<std::byte>((value & 1U) << used_);
      used_ = (used_ + 1) % 8;
    }
  }
  /// Returns its argument, so that what it announces can follow in an `if`.
  bool flag(bool value) {
    bits(value ? 1 : 0, 1);
    return value;
  }
  /// An Exp-Golomb code, of one bit for 0. The value must be under 2³².
  void brief(std::uint64_t value) {
    unsigned width = 0;
    while (width < 32 && (value + 1) >> (width + 1) != 0) ++width;
    bits(std::uint64_t{1} << width, width + 1);
    bits(value + 1, width);
  }
  /// Seven bits to a byte.
  void number(std::uint64_t value) {
    for (; flag(value >= 128); value >>= 7U) bits(value, 7);
    bits(value, 7);
  }
  void signed_number(std::int64_t value) {
    const auto doubled = static_cast<std::uint64_t>(value) << 1U;
    if (flag(value != 0)) number(value < 0 ? ~doubled : doubled);
  }
  void real(float value) { bits(std::bit_cast<std::uint32_t>(value), 32); }
  /// Starts on a whole byte.
  void raw(Bytes more) {
    used_ = 0;
    bytes_.insert(bytes_.end(), more.begin(), more.end());
  }

  void clear() {
    bytes_.clear();
    used_ = 0;
  }
  [[nodiscard]] Bytes bytes() const { return bytes_; }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

 private:
  Vector<std::byte> bytes_;
  unsigned used_ = 0;  ///< bits of the last byte; 0 if it is full
};

/// Reads what a `BitWriter` wrote. After a fault every read gives 0, so a caller checks `ok` once.
class BitReader {
 public:
  explicit BitReader(Bytes bytes) : bytes_(bytes) {}

  [[nodiscard]] bool ok() const { return ok_; }
  bool require(bool holds) { return ok_ = ok_ && holds; }
  [[nodiscard]] std::size_t bits_left() const { return bytes_.size() * 8 - at_; }

  std::uint64_t bits(unsigned count) {
    if (!require(count <= bits_left())) return 0;
    std::uint64_t value = 0;
    for (unsigned done = 0; done < count;) {
      const auto used = static_cast<unsigned>(at_ % 8);
      const unsigned taken = math::smaller(count - done, 8 - used);
      value |= (std::to_integer<std::uint64_t>(bytes_[at_ / 8]) >> used & ((1U << taken) - 1)) << done;
      done += taken;
      at_ += taken;
    }
    return value;
  }
  bool flag() { return bits(1) != 0; }
  /// Each of these three fails on a value above `most`.
  std::uint32_t brief(std::uint64_t most) {
    unsigned width = 0;
    while (!flag() && require(width < 32)) ++width;
    return static_cast<std::uint32_t>(within((std::uint64_t{1} << width | bits(width)) - 1, most));
  }
  std::uint64_t number(std::uint64_t most) {
    std::uint64_t value = 0;
    bool has_more = true;
    for (unsigned shift = 0; has_more && require(shift < 64); shift += 7) {
      has_more = flag();
      value |= bits(7) << shift;
    }
    return within(value, most);
  }
  template <class Enum>
  Enum choice(Enum /*type*/) {
    return static_cast<Enum>(brief(enum_names(Enum{}).size() - 1));
  }
  std::uint32_t number32() { return static_cast<std::uint32_t>(number(UINT32_MAX)); }
  /// Within ±2⁴⁴.
  std::int64_t signed_number() {
    const std::uint64_t folded = flag() ? number(std::uint64_t{1} << 45U) : 0;
    return static_cast<std::int64_t>(folded % 2 != 0 ? ~(folded >> 1U) : folded >> 1U);
  }
  float real() { return std::bit_cast<float>(static_cast<std::uint32_t>(bits(32))); }
  Bytes raw(std::size_t count) {
    at_ = (at_ + 7) / 8 * 8;
    if (!require(count <= bits_left() / 8)) return {};
    at_ += count * 8;
    return bytes_.subspan(at_ / 8 - count, count);
  }

 private:
  std::uint64_t within(std::uint64_t value, std::uint64_t most) { return require(value <= most) ? value : 0; }

  Bytes bytes_;
  std::size_t at_ = 0;  ///< in bits
  bool ok_ = true;
};

}  // namespace wits::detail::net

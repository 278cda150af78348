#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <wits/core/archive.hpp>

namespace wits {

/// xorshift32, draw for draw as yuka-kit's `SeededRandom`. Take draws in separate statements: the
/// order of a call's arguments differs between compilers.
class Random {
 public:
  Random() = default;

  /// The seed is taken modulo 2³². Small seeds give small first draws; see `mixed`.
  template <class Integer>
    requires std::is_integral_v<Integer>
  explicit Random(Integer seed) : state_(non_zero(static_cast<std::uint32_t>(seed))) {}
  /// FNV-1a over the text's UTF-16 code units.
  explicit Random(std::string_view seed);
  /// Drops the fraction, as JavaScript does. Refuses NaN and infinity.
  static Result<Random> from_number(double seed);

  /// One of many unrelated generators from one seed, such as one for each agent.
  static Random mixed(std::uint64_t seed, std::uint64_t stream);

  /// Never 0.
  std::uint32_t next_uint32() {
    state_ ^= state_ << 13U;
    state_ ^= state_ >> 17U;
    state_ ^= state_ << 5U;
    return state_;
  }
  /// In (0, 1).
  double next() { return next_uint32() / 4294967296.0; }
  WITS_INLINE double between(double low, double high) { return low + (high - low) * next(); }
  /// In [0, count); 0 if `count` is 0.
  std::uint32_t below(std::uint32_t count) {
    return static_cast<std::uint32_t>((std::uint64_t{next_uint32()} * count) >> 32U);
  }

  /// In 1..4294967295.
  [[nodiscard]] std::uint32_t snapshot() const { return state_; }
  /// Refuses 0, from which xorshift never moves.
  Result<void> restore(std::uint32_t state);

  void transfer(Archive& archive) { archive.value(state_, state_limits); }

 private:
  static constexpr Limits state_limits = Limits::between(1, 4294967295.0);
  static constexpr std::uint32_t non_zero(std::uint32_t seed) { return seed != 0 ? seed : 0x6d2b79f5U; }

  std::uint32_t state_ = non_zero(0);
};

}  // namespace wits

#pragma once

#include <cstdint>
#include <wits/goap/fact.hpp>

namespace wits::goap::detail {

/// A fact's code shifted to be unsigned, in the same order, so that no difference overflows.
using Ordinal = std::uint64_t;

inline constexpr Ordinal zero_ordinal = Ordinal{1} << 63U;
inline constexpr Ordinal top_ordinal = UINT64_MAX;

constexpr Ordinal ordinal_of(std::int64_t code) { return static_cast<Ordinal>(code) ^ zero_ordinal; }
constexpr std::int64_t code_of(Ordinal ordinal) { return static_cast<std::int64_t>(ordinal ^ zero_ordinal); }

/// False for an integer that is too large to be held in thousandths.
inline bool fits_decimal(const Fact& fact) {
  constexpr std::int64_t largest = INT64_MAX / thousand;
  return fact.type() != FactType::integer || (fact.code() >= -largest && fact.code() <= largest);
}

/// The code, in thousandths if `decimal`. Saturates.
inline std::int64_t scaled_code(const Fact& fact, bool decimal) {
  if (!decimal || fact.type() != FactType::integer) return fact.code();
  if (fits_decimal(fact)) return fact.code() * thousand;
  return fact.code() < 0 ? INT64_MIN : INT64_MAX;
}

/// An addition or subtraction that stops at a bound.
struct Move {
  std::uint64_t distance = 0;
  Ordinal bound = top_ordinal;
  bool down = false;

  [[nodiscard]] Ordinal applied_to(Ordinal from) const {
    if (down) return from > bound && from - bound > distance ? from - distance : bound;
    return from < bound && bound - from > distance ? from + distance : bound;
  }
};

inline Move move_by(std::int64_t amount, bool subtract) {
  const auto bits = static_cast<std::uint64_t>(amount);
  const bool down = subtract != (amount < 0);
  return {amount < 0 ? 0 - bits : bits, down ? 0 : top_ordinal, down};
}

}  // namespace wits::goap::detail

#include <cmath>
#include <cstdint>
#include <string_view>
#include <wits/core/random.hpp>
#include <wits/core/serialize.hpp>

namespace wits {
namespace {

/// SplitMix64's output function.
std::uint64_t scramble(std::uint64_t x) {
  x += 0x9E3779B97F4A7C15U;
  x = (x ^ x >> 30U) * 0xBF58476D1CE4E5B9U;
  x = (x ^ x >> 27U) * 0x94D049BB133111EBU;
  return x ^ x >> 31U;
}

}  // namespace

Random::Random(std::string_view seed) {
  std::uint32_t hash = 0x811c9dc5U;
  const auto add_unit = [&](std::uint32_t unit) { hash = (hash ^ unit) * 0x01000193U; };
  while (!seed.empty()) {
    const char32_t point = detail::take_code_point(seed);
    if (point == detail::invalid_code_point) {
      add_unit(0xFFFD);
    } else if (point < 0x10000) {
      add_unit(point);
    } else {
      add_unit(0xD800 + ((point - 0x10000) >> 10U));
      add_unit(0xDC00 + (point & 0x3FFU));
    }
  }
  state_ = non_zero(hash);
}

Result<Random> Random::from_number(double seed) {
  WITS_TRY(validate("seed", seed));
  return Random(static_cast<std::int64_t>(std::fmod(seed, 4294967296.0)));
}

Random Random::mixed(std::uint64_t seed, std::uint64_t stream) {
  return Random(scramble(scramble(seed) ^ stream) >> 32U);
}

Result<void> Random::restore(std::uint32_t state) {
  WITS_TRY(validate("state", state, state_limits));
  state_ = state;
  return {};
}

}  // namespace wits

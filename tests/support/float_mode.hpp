#pragma once

#include <bit>
#include <cfenv>
#include <cstdint>
#if defined(__SSE__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace wits::test {

/// While it lives, the thread computes as an engine's might: with denormal numbers flushed to zero or, on a
/// CPU where this file cannot ask for that, rounding towards zero.
class EngineFloatMode {
 public:
  explicit EngineFloatMode(bool is_on = true) : is_on_(is_on) {
    std::fegetenv(&outer_);
    if (!is_on) return;
#if defined(__SSE__) || defined(_M_X64)
    _mm_setcsr(_mm_getcsr() | 0x8040U);
#else
    std::fesetround(FE_TOWARDZERO);
#endif
  }
  EngineFloatMode(const EngineFloatMode&) = delete;
  EngineFloatMode& operator=(const EngineFloatMode&) = delete;
  ~EngineFloatMode() { std::fesetenv(&outer_); }

  /// The smallest float in the standard mode, and zero in the engine's.
  static float tiny_product() {
    const volatile float small = 0x1p-100F;
    return small * 0x1.8p-50F;
  }
  [[nodiscard]] bool is_in_force() const {
    return (std::bit_cast<std::uint32_t>(tiny_product()) == 0) == is_on_;
  }

 private:
  std::fenv_t outer_{};
  bool is_on_;
};

}  // namespace wits::test

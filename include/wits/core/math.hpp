#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <wits/core/detail/compiler.hpp>

/// Scalar maths with the same bits on every platform. Floor and the four operations are exact under
/// IEEE 754 and need no replacement; the functions that libm approximates are our own.
namespace wits::math {

inline constexpr double pi = 3.141592653589793;
inline constexpr double two_pi = 2 * pi;
/// Made from its bits, because under fast-math Clang takes a call that gives infinity as undefined. For the
/// same reason a function outside `impl/` that may give it is `WITS_INLINE`.
inline constexpr float infinity = std::bit_cast<float>(0x7F800000U);

WITS_INLINE float sqrt(float x) { return std::sqrt(x); }
WITS_INLINE double sqrt(double x) {
#if defined(__MINGW32__) && defined(__SSE2__)
  // MinGW's own rounds twice, by way of the x87, and an unoptimised build calls it.
  __asm__("sqrtsd %0, %0" : "+x"(x));
  return x;
#else
  return std::sqrt(x);
#endif
}

/// Arguments beyond ±10⁷ stay reproducible but lose accuracy.
double sin(double radians);
double cos(double radians);
double atan2(double y, double x);
/// Clamps its argument to [-1, 1].
double acos(double x);
double exp(double x);
double log(double x);
double pow(double base, double exponent);

/// The same direction, in [-π, π].
double wrap_angle(double radians);

constexpr double radians(double degrees) { return degrees * (pi / 180); }

// These test the bits, because a game built with fast-math folds std::isfinite to true.
constexpr bool is_finite(float x) { return (std::bit_cast<std::uint32_t>(x) << 1U) < 0xFF000000U; }
constexpr bool is_finite(double x) { return (std::bit_cast<std::uint64_t>(x) << 1U) < 0xFFE0000000000000U; }
constexpr bool is_nan(double x) { return (std::bit_cast<std::uint64_t>(x) << 1U) > 0xFFE0000000000000U; }

// Not `min` and `max`, which windows.h defines as macros.
template <class T>
constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}
template <class T>
constexpr T larger(T a, T b) {
  return a < b ? b : a;
}
template <class T>
constexpr T clamp(T value, T low, T high) {
  return smaller(larger(value, low), high);
}

}  // namespace wits::math

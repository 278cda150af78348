// Each function reduces its argument to a small interval and sums a Taylor series there, in a fixed
// order of IEEE operations. The series run until the next term is below half a unit in the last place.
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <wits/core/math.hpp>
#include <wits/core/vec.hpp>

namespace wits::math {
namespace {

constexpr double not_a_number = std::bit_cast<double>(0x7FF8000000000000U);
constexpr double half_pi = pi / 2;
constexpr double half_pi_error = 0x1.1a62633145c07p-54;
// The high parts have few bits, so that their products with a whole number are exact.
constexpr std::array<double, 3> half_pi_parts{0x1.921fb54p+0, 0x1.10b46118p-30, 0x1.313198a2e037p-61};
constexpr double ln2_high = 0x1.62e42feep-1;
constexpr double ln2_low = 0x1.a39ef35793c76p-33;

/// sign^k / (first + k·step)!
template <std::size_t Count>
constexpr std::array<double, Count> factorial_series(int first, int step, double sign) {
  std::array<double, Count> terms{};
  double numerator = 1;
  for (std::size_t k = 0; k < Count; ++k) {
    double factorial = 1;
    for (int factor = 2; factor <= first + static_cast<int>(k) * step; ++factor) factorial *= factor;
    terms[k] = numerator / factorial;
    numerator *= sign;
  }
  return terms;
}

/// 1/3, 1/5, 1/7 and so on.
template <std::size_t Count>
constexpr std::array<double, Count> odd_reciprocals() {
  std::array<double, Count> terms{};
  for (std::size_t k = 0; k < Count; ++k) terms[k] = 1 / static_cast<double>(2 * k + 3);
  return terms;
}

template <std::size_t Count>
double polynomial(const std::array<double, Count>& terms, double x) {
  double sum = terms.back();
  for (std::size_t k = Count - 1; k-- > 0;) sum = sum * x + terms[k];
  return sum;
}

/// A number with twice the precision, as an unevaluated sum.
struct Wide {
  double high;
  double low;
};

Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

Wide exact_product(double a, double b) {
  const auto halves = [](double x) {
    const double scaled = x * (0x1p27 + 1);
    const double high = scaled - (scaled - x);
    return Wide{high, x - high};
  };
  const Wide x = halves(a);
  const Wide y = halves(b);
  const double product = a * b;
  return {product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

/// sin(radians + quarter_turns·π/2).
double shifted_sine(double radians, unsigned quarter_turns) {
  static constexpr auto sine_terms = factorial_series<8>(3, 2, -1);
  static constexpr auto cosine_terms = factorial_series<8>(4, 2, -1);
  if (!is_finite(radians)) return not_a_number;
  if (std::abs(radians) > 1e7) radians = std::fmod(radians, two_pi);
  const double turns = std::floor(radians * (2 / pi) + 0.5);
  const Wide rough = exact_sum(radians - turns * half_pi_parts[0], -turns * half_pi_parts[1]);
  const auto [x, x_low] = exact_sum(rough.high, rough.low - turns * half_pi_parts[2]);
  const unsigned quadrant = static_cast<unsigned>(static_cast<int>(turns)) + quarter_turns;
  const double square = x * x;
  const double value =
      (quadrant & 1U) == 0
          ? x + (x_low - x * square * polynomial(sine_terms, square))
          : 1 - (square / 2 - (square * square * polynomial(cosine_terms, square) - x * x_low));
  return (quadrant & 2U) == 0 ? value : -value;
}

/// For a ratio in [0, 1].
double arctangent(double ratio) {
  static constexpr auto terms = odd_reciprocals<9>();
  static constexpr std::array<double, 9> at_eighths{0,
                                                    0x1.fd5ba9aac2f6ep-4,
                                                    0x1.f5b75f92c80ddp-3,
                                                    0x1.6f61941e4def1p-2,
                                                    0x1.dac670561bb4fp-2,
                                                    0x1.1e00babdefeb4p-1,
                                                    0x1.4978fa3269ee1p-1,
                                                    0x1.700a7c5784634p-1,
                                                    0x1.921fb54442d18p-1};
  const auto eighths = static_cast<std::size_t>(ratio * 8);
  const double anchor = static_cast<double>(eighths) / 8;
  const double x = (ratio - anchor) / (1 + ratio * anchor);
  return at_eighths[eighths] + (x - x * x * x * polynomial(terms, -x * x));
}

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
}

double wide_exp(Wide x) {
  static constexpr auto terms = factorial_series<13>(2, 1, 1);
  if (x.high > 710) return infinity;
  if (x.high < -746) return 0;
  const double doublings = std::floor(x.high * 1.4426950408889634 + 0.5);
  const double rest = (x.high - doublings * ln2_high) + (x.low - doublings * ln2_low);
  const double value = 1 + (rest + rest * rest * polynomial(terms, rest));
  // In two steps, because the whole factor may not fit in a double.
  const int exponent = static_cast<int>(doublings);
  return value * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}

/// For a finite x above 0. With x = 2^e·m and s = (m - 1)/(m + 1), log x = e·log 2 + 2·artanh s.
Wide wide_log(double x) {
  static constexpr auto terms = odd_reciprocals<12>();
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < 0.7071067811865476) {
    mantissa *= 2;
    --exponent;
  }
  const Wide divisor = exact_sum(mantissa, 1);
  const double s = (mantissa - 1) / divisor.high;
  const Wide back = exact_product(s, divisor.high);
  const double s_low = (((mantissa - 1) - back.high) - back.low - s * divisor.low) / divisor.high;
  const double tail = s_low * (1 + s * s) + s * s * s * polynomial(terms, s * s);
  const Wide head = exact_sum(exponent * ln2_high, 2 * s);
  return exact_sum(head.high, head.low + (2 * tail + exponent * ln2_low));
}

/// For a base of 0 or more, and an exponent other than 0.
double positive_pow(double base, double exponent) {
  if (base == 1) return 1;
  if (base == 0 || !is_finite(base) || std::abs(exponent) > 1e300)
    return (base > 1) == (exponent > 0) ? infinity : 0;
  // The powers that games use most, correctly rounded.
  if (exponent == 1) return base;
  if (exponent == 2) return base * base;
  if (exponent == -1) return 1 / base;
  if (exponent == 0.5) return sqrt(base);
  const Wide logarithm = wide_log(base);
  const Wide product = exact_product(logarithm.high, exponent);
  return wide_exp({product.high, product.low + logarithm.low * exponent});
}

}  // namespace

double sin(double radians) { return radians == 0 ? radians : shifted_sine(radians, 0); }
double cos(double radians) { return shifted_sine(radians, 1); }

double atan2(double y, double x) {
  if (is_nan(x) || is_nan(y)) return not_a_number;
  const double across = std::abs(x);
  const double along = std::abs(y);
  double angle = 0;
  if (along > across) {
    angle = half_pi - (arctangent(across / along) - half_pi_error);
  } else if (along > 0) {
    angle = arctangent(along == across ? 1 : along / across);
  }
  if (std::signbit(x)) angle = pi - (angle - 2 * half_pi_error);
  return std::copysign(angle, y);
}

double acos(double x) {
  x = clamp(x, -1.0, 1.0);
  return atan2(sqrt((1 - x) * (1 + x)), x);
}

double exp(double x) { return is_nan(x) ? not_a_number : wide_exp({x, 0}); }

double log(double x) {
  if (is_nan(x) || x < 0) return not_a_number;
  if (x == 0) return -infinity;
  return is_finite(x) ? wide_log(x).high : x;
}

double pow(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (is_nan(base) || is_nan(exponent)) return not_a_number;
  const bool is_whole = std::floor(exponent) == exponent;
  if (base < 0 && is_finite(base) && !is_whole) return not_a_number;
  const double size = positive_pow(std::abs(base), exponent);
  const bool is_odd = is_whole && std::floor(exponent / 2) != exponent / 2;
  return is_odd ? std::copysign(size, base) : size;
}

double wrap_angle(double radians) {
  return is_finite(radians) ? std::remainder(radians, two_pi) : not_a_number;
}

}  // namespace wits::math

namespace wits {

bool detail::WITS_GLM_SETTINGS() noexcept { return true; }
bool detail::build_wits_and_this_file_alike_in_GLM_FORCE_SIZE_T_LENGTH(glm::length_t /*length*/) noexcept {
  return true;
}

double angle_between(Vec3 a, Vec3 b) {
  a = unit(a);
  b = unit(b);
  return math::atan2(length(cross(a, b)), dot(a, b) + 0.0F);  // Adding 0 turns -0, which gives π, into 0.
}

Vec3 turn_towards(Vec3 heading, Vec3 direction, double max_angle) {
  const Vec3 wanted = unit(direction);
  if (length_squared(wanted) == 0 || !(max_angle > 0)) return heading;
  if (angle_between(heading, wanted) <= max_angle) return wanted;
  const Vec3 across = wanted - heading * dot(wanted, heading);
  const Vec3 side = length_squared(across) > 1e-10F ? unit(across) : local_frame(heading).side;
  return unit(heading * static_cast<float>(math::cos(max_angle)) +
              side * static_cast<float>(math::sin(max_angle)));
}

}  // namespace wits

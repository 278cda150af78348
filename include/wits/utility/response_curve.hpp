#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <wits/core/archive.hpp>

namespace wits {

/// Later versions may add shapes, so give a `switch` a default.
enum class CurveShape : std::uint8_t { linear, inverse, quadratic, logistic, logit, step, constant };

constexpr std::array<std::string_view, 7> enum_names(CurveShape /*shape*/) {
  return {"linear", "inverse", "quadratic", "logistic", "logit", "step", "constant"};
}

/// Turns an input from 0 to 1 into a score from 0 to 1. Below, m is `slope`, k `exponent`, c `mid` and
/// b `shift`; each is from -10⁶ to 10⁶.
struct ResponseCurve {
  CurveShape shape = CurveShape::linear;
  double slope = 1;
  double exponent = 1;
  double mid = 0;
  double shift = 0;
  bool invert = false;  ///< gives 1 - y

  /// m(x - c) + b
  static constexpr ResponseCurve linear(double slope = 1, double shift = 0) {
    return {.slope = slope, .shift = shift};
  }
  /// 1 less the linear curve.
  static constexpr ResponseCurve inverse() { return {.shape = CurveShape::inverse}; }
  /// m·max(x - c, 0)ᵏ + b
  static constexpr ResponseCurve quadratic(double exponent = 2) {
    return {.shape = CurveShape::quadratic, .exponent = exponent};
  }
  /// k / (1 + e^(-m(x - c))) + b. At an input of exactly 0 or 1, a tail within 0.1 of its limit reaches it,
  /// so that no fear at all gives no urge to flee.
  static constexpr ResponseCurve logistic(double mid = 0.5, double steepness = 10) {
    return {.shape = CurveShape::logistic, .slope = steepness, .mid = mid};
  }
  /// ln(x / (1 - x)) / max(m, 0.001) + c + b, with x kept from 0.001 to 0.999.
  static constexpr ResponseCurve logit(double mid = 0.5, double steepness = 10) {
    return {.shape = CurveShape::logit, .slope = steepness, .mid = mid};
  }
  /// 1 from c up, and 0 below.
  static constexpr ResponseCurve step(double threshold = 0.5) {
    return {.shape = CurveShape::step, .mid = threshold};
  }
  /// b
  static constexpr ResponseCurve constant(double value = 0) {
    return {.shape = CurveShape::constant, .shift = value};
  }

  [[nodiscard]] constexpr ResponseCurve inverted() const {
    return {shape, slope, exponent, mid, shift, !invert};
  }

  /// The input and the result are clamped, and one that is not finite counts as 0.
  double operator()(double input) const;

  /// An authored curve starts from its shape's defaults, and may use KKE's other names for its keys.
  void fields(Archive& archive);
};

}  // namespace wits

#pragma once

#include <initializer_list>
#include <string_view>
#include <wits/utility/response_curve.hpp>

namespace wits {
namespace detail {

inline double clamp_score(double x) { return math::is_finite(x) ? math::clamp(x, 0.0, 1.0) : 0; }

inline double sigmoid(const ResponseCurve& curve, double x) {
  const double y = 1 / (1 + math::exp(-curve.slope * (x - curve.mid)));
  if (x > 0 && x < 1) return y;
  if (y < 0.1) return 0;
  return y > 0.9 ? 1 : y;
}

inline double unclamped(const ResponseCurve& curve, double x) {
  switch (curve.shape) {
    case CurveShape::quadratic: {
      const double base = math::larger(x - curve.mid, 0.0);
      return curve.slope * (curve.exponent == 2 ? base * base : math::pow(base, curve.exponent)) +
             curve.shift;
    }
    case CurveShape::logistic:
      return curve.exponent * sigmoid(curve, x) + curve.shift;
    case CurveShape::logit: {
      const double inside = math::clamp(x, 0.001, 0.999);
      return math::log(inside / (1 - inside)) / math::larger(curve.slope, 0.001) + curve.mid + curve.shift;
    }
    case CurveShape::step:
      return x >= curve.mid ? 1 : 0;
    case CurveShape::constant:
      return curve.shift;
    default:
      return curve.slope * (x - curve.mid) + curve.shift;
  }
}

inline ResponseCurve defaults_of(CurveShape shape) {
  if (shape == CurveShape::quadratic) return ResponseCurve::quadratic();
  if (shape == CurveShape::logistic) return ResponseCurve::logistic();
  if (shape == CurveShape::logit) return ResponseCurve::logit();
  if (shape == CurveShape::step) return ResponseCurve::step();
  return {.shape = shape};
}

/// The first key is the one that is written.
inline void list_number(Archive& archive, std::initializer_list<std::string_view> keys, double& number,
                        std::string_view help) {
  const Limits range = Limits::between(-1e6, 1e6).about(help);
  if (!archive.is_authored()) return archive.field(*keys.begin(), number, range);
  std::string_view given;
  for (const std::string_view key : keys) {
    if (archive.source(key) != nullptr) {
      if (!given.empty())
        archive.refuse(ErrorCode::duplicate, key, "means the same as " + detail::quote(given));
      given = key;
    }
    archive.field(key, number, range);
  }
}

}  // namespace detail

WITS_IMPL double ResponseCurve::operator()(double input) const {
  const double y = detail::clamp_score(detail::unclamped(*this, detail::clamp_score(input)));
  return invert != (shape == CurveShape::inverse) ? 1 - y : y;
}

WITS_IMPL void ResponseCurve::fields(Archive& archive) {
  archive.field("curve", shape,
                limits::any.about("The shape of the curve, which also sets the defaults of its numbers."));
  if (archive.is_authored() && archive.source("curve") != nullptr) *this = detail::defaults_of(shape);
  detail::list_number(archive, {"slope", "steepness", "m"}, slope, "How steep the curve is.");
  detail::list_number(archive, {"exponent", "k"}, exponent, "A quadratic's power, or a logistic's height.");
  detail::list_number(archive, {"mid", "threshold", "c"}, mid, "Moves the curve along its input.");
  detail::list_number(archive, {"shift", "value", "b"}, shift, "Is added to the score.");
  archive.field("invert", invert, limits::any.about("Gives 1 less the score."));
}

}  // namespace wits

#pragma once

#include <cmath>
#include <wits/perception/detail/sensing.hpp>

namespace wits {
namespace detail {

/// `light` is in [0, 1].
inline float lit_range(double light, const SightOptions& options) {
  if (light >= 1) return options.range;
  const double share = light == 0 || options.exponent == 1 ? light : math::pow(light, options.exponent);
  return static_cast<float>(options.min_range + (double{options.range} - options.min_range) * share);
}

}  // namespace detail

namespace detail {

WITS_IMPL VisionCone::VisionCone(double half_angle)
    : sin_(math::sin(math::smaller(half_angle, math::pi))),
      cos_(math::cos(math::smaller(half_angle, math::pi))) {}

// Tests the sine of the angle left to the edge, which unlike a cosine stays sharp for narrow cones.
WITS_IMPL bool VisionCone::contains(Vec3 forward, Vec3 offset) const {
  // Radians, for the rounding of a float position that is meant to be on the edge.
  constexpr double slack = 1e-6;
  const double along =
      double{forward.x} * offset.x + double{forward.y} * offset.y + double{forward.z} * offset.z;
  const double x = double{forward.y} * offset.z - double{forward.z} * offset.y;
  const double y = double{forward.z} * offset.x - double{forward.x} * offset.z;
  const double z = double{forward.x} * offset.y - double{forward.y} * offset.x;
  const double across = math::sqrt(x * x + y * y + z * z);
  const double scale = std::abs(along) + across;
  if (!(scale > 0) || !(sin_ * along - cos_ * across >= -slack * scale)) return false;
  return cos_ <= 0.5 || along > 0;
}

WITS_IMPL SightReport test_view(Vec3 origin, Vec3 forward, Vec3 target, const SightOptions& options,
                                const VisionCone& cone, FunctionRef<double(Vec3)> light_at) {
  SightReport report{.distance = static_cast<float>(precise_distance(origin, target)),
                     .range = options.range,
                     .half_angle = options.half_angle};
  if (!(report.distance <= options.range)) {
    report.verdict = SenseVerdict::range;
  } else if (report.distance > 0 && !cone.contains(forward, target - origin)) {
    report.verdict = SenseVerdict::cone;
  } else {
    report.light = fraction_or_zero(light_at(target));
    report.range = lit_range(*report.light, options);
    if (report.distance > report.range) report.verdict = SenseVerdict::darkness;
    report.strength = report.verdict == SenseVerdict::sensed ? 1 : 0;
  }
  return report;
}

}  // namespace detail

WITS_IMPL bool in_vision_cone(Vec3 origin, Vec3 forward, Vec3 target, float range, double half_angle) {
  const auto apart = static_cast<float>(detail::precise_distance(origin, target));
  if (!(apart <= range) || !(half_angle >= 0)) return false;
  return apart == 0 || detail::VisionCone(half_angle).contains(forward, target - origin);
}

WITS_IMPL Result<float> light_scaled_range(double light, const SightOptions& options) {
  WITS_TRY(validate(options));
  if (!math::is_finite(light)) WITS_TRY(validate("light", light));
  return detail::lit_range(detail::fraction_or_zero(light), options);
}

WITS_IMPL bool in_lit_vision_cone(Vec3 origin, Vec3 forward, Vec3 target, const SightOptions& options,
                                  FunctionRef<double(Vec3)> light_at) {
  validate(options).value();
  const detail::VisionCone cone(options.half_angle);
  return detail::test_view(origin, forward, target, options, cone, light_at).verdict == SenseVerdict::sensed;
}

WITS_IMPL Result<SightReport> explain_sight(Vec3 origin, Vec3 forward, Vec3 target,
                                            const SightOptions& options, FunctionRef<double(Vec3)> light_at) {
  WITS_TRY(validate(options));
  WITS_TRY(validate("origin", origin, limits::coordinate));
  WITS_TRY(validate("forward", forward, limits::coordinate));
  WITS_TRY(validate("target", target, limits::coordinate));
  double light = 0;
  SightReport report =
      detail::test_view(origin, forward, target, options, detail::VisionCone(options.half_angle),
                        [&](Vec3 at) { return light = light_at(at); });
  WITS_TRY(validate("light", light));
  report.angle = angle_between(forward, target - origin);
  return report;
}

}  // namespace wits

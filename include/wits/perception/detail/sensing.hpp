#pragma once

#include <cstdint>
#include <utility>
#include <wits/perception/senses.hpp>

/// The tests of sight and hearing, shared by the free functions and the system. Options are valid here.
namespace wits::detail {

/// Exact enough that a target placed on a limit is within it.
inline double precise_distance(Vec3 a, Vec3 b) {
  const double x = double{a.x} - b.x;
  const double y = double{a.y} - b.y;
  const double z = double{a.z} - b.z;
  return math::sqrt(x * x + y * y + z * z);
}

/// A callback's answer, as a fraction.
inline double fraction_or_zero(double value) {
  return math::is_finite(value) ? math::clamp(value, 0.0, 1.0) : 0;
}

/// An S from 1 at `t` = 0 to 0 at `t` = 1.
inline double fade(double t) {
  const double held = math::clamp(t, 0.0, 1.0);
  return 1 - held * held * (3 - 2 * held);
}

/// 1 for the first half of `range`, and 0 at its end and beyond.
inline double nearness(double distance, double range) {
  return distance < range ? fade(2 * distance / range - 1) : 0;
}

/// A radius for a `SpatialIndex`, which measures in floats, that misses nothing within `range`.
inline float widened(double range) {
  return static_cast<float>(math::smaller(range * 1.0001 + 1e-6, 4.0 * world_extent));
}

class VisionCone {
 public:
  explicit VisionCone(double half_angle);

  /// `offset` is not zero.
  [[nodiscard]] bool contains(Vec3 forward, Vec3 offset) const;

 private:
  double sin_;
  double cos_;
};

/// Tests range, cone and darkness. Leaves the report's `angle` at 0, since only explanations need it.
SightReport test_view(Vec3 origin, Vec3 forward, Vec3 target, const SightOptions& options,
                      const VisionCone& cone, FunctionRef<double(Vec3)> light_at);

/// `transmission` is called only if the noise would be heard without it.
HearingReport test_noise(Vec3 listener, const NoiseEvent& event, const HearingOptions& options,
                         FunctionRef<double()> transmission);

/// For a report whose verdict is `sensed`.
inline HeardNoise as_heard(const NoiseEvent& event, const HearingReport& report) {
  return {event, report.perceived, report.distance, *report.transmission};
}

/// Metres beyond which a noise is too quiet: infinite if it never is, and negative if it always is.
double audible_range(double loudness, const HearingOptions& options);

/// The same for a noise that carries `range` metres.
double carried_range(double range, const HearingOptions& options);

/// The share of its half angle within which graded sight has its full strength.
inline constexpr double sharp_share = 0.66;

/// Loudest, then newest, then by kind and source. Ties keep their order. Does not allocate when warm.
void sort_loudest_first(Vector<HeardNoise>& heard);

/// `validate(event)`, quickly.
Result<void> validate_noise(const NoiseEvent& event);

struct SensesDefinition {
  SensesDefinition(Name definition_name, const Senses& values)
      : name(std::move(definition_name)),
        senses(values),
        cone(values.sight.half_angle),
        sharp_cone(values.sight.half_angle * sharp_share) {}

  Name name;  ///< empty if saves hold the values
  Senses senses;
  VisionCone cone;
  VisionCone sharp_cone;
  std::uint64_t hash = 0;  ///< of a named one
};

}  // namespace wits::detail

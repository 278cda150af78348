#pragma once

#include <wits/perception/senses.hpp>

/// The tests of sight and hearing, shared by the free functions and the system. Options are valid here.
namespace wits::detail {

/// Exact enough that a target placed on a limit is within it.
inline double precise_distance(Vec3 a, Vec3 b) {
  const double x = double{a.x} - b.x;
  const double y = double{a.y} - b.y;
  const double z = double{a.z} - b.z;
  return std::sqrt(x * x + y * y + z * z);
}

/// A callback's answer, as a fraction.
inline double fraction_or_zero(double value) {
  return math::is_finite(value) ? math::clamp(value, 0.0, 1.0) : 0;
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
  return {event, report.level * *report.transmission, report.distance, *report.transmission};
}

/// Metres beyond which a noise is too quiet: infinite if it never is, and negative if it always is.
double audible_range(double loudness, const HearingOptions& options);

/// Loudest, then newest, then by kind and source. Ties keep their order. Does not allocate when warm.
void sort_loudest_first(Vector<HeardNoise>& heard);

/// `validate(event)`, quickly.
Result<void> validate_noise(const NoiseEvent& event);

struct SensesDefinition {
  SensesDefinition(Name definition_name, const Senses& values)
      : name(std::move(definition_name)), senses(values), cone(values.sight.half_angle) {}

  Name name;  ///< empty if saves hold the values
  Senses senses;
  VisionCone cone;
  std::uint64_t hash = 0;  ///< of a named one
};

}  // namespace wits::detail

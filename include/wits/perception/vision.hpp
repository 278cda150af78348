#pragma once

#include <optional>
#include <string_view>
#include <wits/core/serialize.hpp>
#include <wits/perception/verdict.hpp>

namespace wits {

struct SightOptions {
  float range = 15;                  ///< metres in full light, 0 to 10⁹
  double half_angle = math::pi / 3;  ///< radians to each side of the heading, 0 to π
  float min_range = 0;               ///< metres in the dark, 0 to `range`
  double exponent = 1;               ///< of the light level, above 0 and at most 1000
  /// For `PerceptionSystem`: big and running targets show from farther, and sight has a strength that falls
  /// off with distance and angle.
  bool graded = false;

  friend bool operator==(const SightOptions&, const SightOptions&) = default;

  void fields(Archive& archive) {
    archive.field("range", range, limits::distance);
    // Room for π rounded up, as a float or as someone would type it.
    archive.field("half_angle", half_angle, Limits::between(0, 3.1416));
    archive.field("min_range", min_range, limits::distance);
    archive.field("exponent", exponent, Limits::above(0, 1000));
    archive.field("graded", graded);
    archive.require(min_range <= range, "min_range", "must not be more than range");
  }
};

/// Why a target is or is not seen. The tests run in the order range, cone, darkness, wall.
struct SightReport {
  SenseVerdict verdict = SenseVerdict::sensed;
  float distance = 0;             ///< metres
  float range = 0;                ///< metres: scaled by the light, if that was asked for
  double angle = 0;               ///< radians off the heading
  double half_angle = 0;          ///< radians
  std::optional<double> light{};  ///< 0 to 1; empty if an earlier test failed
  double strength = 0;            ///< 0 to 1; for sight that is not graded, one or the other

  void fields(Archive& archive) {
    archive.field("verdict", verdict);
    archive.field("distance", distance);
    archive.field("range", range);
    archive.field("angle", angle);
    archive.field("half_angle", half_angle);
    archive.field("light", light);
    archive.field("strength", strength);
  }
};

/// In 3D, with both limits inclusive. `forward` may have any length. A target at `origin` is always
/// seen, and a zero `forward` sees no other. NaN sees nothing.
bool in_vision_cone(Vec3 origin, Vec3 forward, Vec3 target, float range, double half_angle);

/// `min_range + (range - min_range) * light ^ exponent`. `light` must be finite, and is clamped to [0, 1].
Result<float> light_scaled_range(double light, const SightOptions& options);

/// `in_vision_cone` with the range that `light_at(target)` allows. Asserts that the options are valid. A
/// light that is not finite counts as darkness.
bool in_lit_vision_cone(Vec3 origin, Vec3 forward, Vec3 target, const SightOptions& options,
                        FunctionRef<double(Vec3)> light_at);

/// The same test with its reasons. Refuses bad options, positions and light by name.
Result<SightReport> explain_sight(Vec3 origin, Vec3 forward, Vec3 target, const SightOptions& options,
                                  FunctionRef<double(Vec3)> light_at);

/// Calls `change_to(state_when_seen)` on a sighting, unless that is the current state already. Returns
/// whether it called. Any state machine fits, since `change_to` is the game's.
inline bool apply_perception(bool seen, std::string_view current_state, std::string_view state_when_seen,
                             FunctionRef<void(std::string_view)> change_to) {
  if (!seen || current_state == state_when_seen) return false;
  change_to(state_when_seen);
  return true;
}

}  // namespace wits

#pragma once

#include <optional>
#include <utility>
#include <wits/perception/vision.hpp>

namespace wits {

/// The game's physics: the first thing that a ray meets within `range` metres. `direction` has unit
/// length, and `Hit` is whatever the engine gives.
template <class Hit>
using VisionRaycast = Function<std::optional<Hit>(Vec3 origin, Vec3 direction, float range)>;

template <class Hit>
struct VisionSensorOptions {
  float range = 15;                        ///< metres, 0 to 10⁹
  Function<bool(const Hit&)> is_target{};  ///< required
};

/// Line of sight over any physics engine.
template <class Hit>
class VisionSensor {
 public:
  static Result<VisionSensor> create(VisionRaycast<Hit> raycast, VisionSensorOptions<Hit> options) {
    WITS_TRY(validate("range", options.range, limits::distance));
    if (!raycast) return Error(ErrorCode::invalid_value, "raycast", "must be set");
    if (!options.is_target) return Error(ErrorCode::invalid_value, "is_target", "must be set");
    return VisionSensor(std::move(raycast), std::move(options));
  }

  /// Whether the first thing along `direction`, of any length, is a target. A zero direction or NaN
  /// sees nothing and casts no ray.
  [[nodiscard]] bool sees_target(Vec3 origin, Vec3 direction) const {
    return sees_within(origin, direction, options_.range);
  }

 private:
  template <class>
  friend class LitVisionSensor;

  VisionSensor(VisionRaycast<Hit> raycast, VisionSensorOptions<Hit> options)
      : raycast_(std::move(raycast)), options_(std::move(options)) {}

  [[nodiscard]] bool sees_within(Vec3 origin, Vec3 direction, float range) const {
    if (!is_finite(origin) || !is_finite(direction)) return false;
    const Vec3 along = unit(direction);
    if (length_squared(along) == 0) return false;
    const std::optional<Hit> hit = raycast_(origin, along, range);
    return hit && options_.is_target(*hit);
  }

  VisionRaycast<Hit> raycast_;
  VisionSensorOptions<Hit> options_;
};

template <class Hit>
struct LitVisionSensorOptions {
  float range = 15;                        ///< metres in full light, 0 to 10⁹
  Function<bool(const Hit&)> is_target{};  ///< required
  Function<double(Vec3)> light_at{};       ///< required; finite, and clamped to [0, 1]
  float min_range = 0;                     ///< metres in the dark, 0 to `range`
  double exponent = 1;                     ///< of the light level, above 0 and at most 1000
};

/// Casts towards one target, as far as the light on it allows.
template <class Hit>
class LitVisionSensor {
 public:
  static Result<LitVisionSensor> create(VisionRaycast<Hit> raycast, LitVisionSensorOptions<Hit> options) {
    const SightOptions sight{
        .range = options.range, .min_range = options.min_range, .exponent = options.exponent};
    WITS_TRY(validate(sight));
    Result<VisionSensor<Hit>> sensor =
        VisionSensor<Hit>::create(std::move(raycast), {options.range, std::move(options.is_target)});
    if (!sensor) return sensor.error();
    if (!options.light_at) return Error(ErrorCode::invalid_value, "light_at", "must be set");
    return LitVisionSensor(*std::move(sensor), sight, std::move(options.light_at));
  }

  /// Metres. Refuses a light that is not finite.
  [[nodiscard]] Result<float> range_for(Vec3 target) const {
    return light_scaled_range(light_at_(target), sight_);
  }

  /// Casts no ray at a target out of range. One at `origin` is always seen. A light that is not finite
  /// counts as darkness.
  [[nodiscard]] bool sees_target(Vec3 origin, Vec3 target) const {
    if (!is_finite(origin) || !is_finite(target)) return false;
    const float apart = distance(origin, target);
    if (apart == 0) return true;
    if (apart > sight_.range) return false;
    const Result<float> lit = range_for(target);
    const float range = lit ? *lit : sight_.min_range;
    return apart <= range && sensor_.sees_within(origin, target - origin, range);
  }

 private:
  LitVisionSensor(VisionSensor<Hit> sensor, const SightOptions& sight, Function<double(Vec3)> light_at)
      : sensor_(std::move(sensor)), sight_(sight), light_at_(std::move(light_at)) {}

  VisionSensor<Hit> sensor_;
  SightOptions sight_;
  Function<double(Vec3)> light_at_;
};

}  // namespace wits

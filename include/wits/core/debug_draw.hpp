#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <wits/core/entity_id.hpp>
#include <wits/core/vec.hpp>

namespace wits {

struct DrawStyle {
  std::string_view layer{};        ///< what it shows, such as "vision", "paths" or "noises"
  std::uint32_t color = 0xFFFFFF;  ///< 0xRRGGBB
  float opacity = 1;               ///< 0 to 1
  EntityId entity{};               ///< whose it is, if anyone's
};

/// Debug drawing in world space. A renderer must supply `line`; the other shapes fall back on it.
class DebugDraw {
 public:
  virtual ~DebugDraw() = default;

  virtual void line(Vec3 from, Vec3 to, const DrawStyle& style) = 0;

  virtual void polyline(std::span<const Vec3> points, const DrawStyle& style) {
    for (std::size_t index = 1; index < points.size(); ++index) line(points[index - 1], points[index], style);
  }

  /// Level with the ground.
  virtual void circle(Vec3 center, float radius, const DrawStyle& style) {
    arc(center, radius, 0, math::two_pi, style);
  }

  /// A slice of a level circle, `half_angle` radians to each side of `forward`.
  virtual void cone(Vec3 apex, Vec3 forward, float range, float half_angle, const DrawStyle& style) {
    const double from = yaw_of(forward) - half_angle;
    const double to = yaw_of(forward) + half_angle;
    line(apex, apex + direction_of_yaw(from) * range, style);
    line(apex, apex + direction_of_yaw(to) * range, style);
    arc(apex, range, from, to, style);
  }

  /// Draws nothing unless overridden.
  virtual void text(Vec3 /*position*/, std::string_view /*text*/, const DrawStyle& /*style*/) {}

  /// False lets a system skip a costly layer, such as "map". It may still be drawn.
  [[nodiscard]] virtual bool wants(std::string_view /*layer*/) const { return true; }

 private:
  void arc(Vec3 center, float radius, double from_yaw, double to_yaw, const DrawStyle& style) {
    constexpr int segments = 24;
    const auto point = [&](int index) {
      return center + direction_of_yaw(from_yaw + (to_yaw - from_yaw) * index / segments) * radius;
    };
    for (int index = 0; index < segments; ++index) line(point(index), point(index + 1), style);
  }
};

}  // namespace wits

#pragma once

#include <cstdint>
#include <optional>
#include <wits/nav/nav_system.hpp>

namespace wits::detail {

/// What a flying ball can hit: the level and the obstacle zones. It is valid until either changes.
class Airspace {
 public:
  /// A smaller flier counts as this big, in metres.
  static constexpr float least_radius = 0.05F;

  /// The way out of the nearest solid.
  struct Gap {
    float metres = 0;  ///< negative inside a zone
    Vec3 normal{};
  };

  /// Where a moving ball is stopped.
  struct Touch {
    float fraction = 0;
    Vec3 normal{};
  };

  /// `map` may be null, and then `zones` are used. A zone that follows an entity and holds `home` is the
  /// flier's own body. The game's raycast is asked through `asker`, if there is one.
  Airspace(const NavMap* map, const ZoneSet& zones, Vec3 home, float radius,
           const NavSystem* asker = nullptr);

  [[nodiscard]] float radius() const { return radius_; }
  /// Metres that a planned place keeps between the ball and any solid.
  [[nodiscard]] float margin() const { return margin_; }
  /// Whether the map has walls or ceilings of a known height.
  [[nodiscard]] bool has_level() const { return tree_ != nullptr || casts_rays_; }
  /// Whether `nearest` misses nothing, which rays may.
  [[nodiscard]] bool is_exact() const { return !casts_rays_; }
  /// Holds the map and the zones that are near enough to a trip to matter.
  [[nodiscard]] NavBounds bounds(Vec3 from, Vec3 to) const;

  /// Against the level; zones may be left out.
  [[nodiscard]] std::optional<RayHit> ray(Vec3 from, Vec3 to) const;
  [[nodiscard]] bool is_visible(Vec3 from, Vec3 to) const;
  [[nodiscard]] std::optional<Gap> nearest(Vec3 point, float limit) const;
  /// One that starts too near a solid may move, but no nearer. `spare` is added to the radius.
  [[nodiscard]] std::optional<Touch> sweep(Vec3 from, Vec3 to, float spare = 0) const;
  /// Whether a zone with no height of its own, which cannot be hopped over, is in the way.
  [[nodiscard]] bool is_walled_off(Vec3 from, Vec3 to) const;
  /// Pushes a point away from solids until the ball fits there; none if it does not soon.
  [[nodiscard]] std::optional<Vec3> settle(Vec3 point) const;
  /// A point that lies on a floor, give or take rounding, is put just above it.
  [[nodiscard]] Vec3 off_floor(Vec3 point) const;
  /// Where the ball ends if it slides along whatever it meets.
  [[nodiscard]] Vec3 slide(Vec3 from, Vec3 to) const;

 private:
  template <class Visit>
  void for_each_obstacle(Vec3 from, Vec3 to, float reach, Visit visit) const;
  [[nodiscard]] Gap gap_from(const Zone& zone, Vec3 point) const;
  [[nodiscard]] std::optional<Touch> sweep_zone(const Zone& zone, Vec3 from, Vec3 to, float radius) const;
  [[nodiscard]] std::optional<Touch> sweep_level(Vec3 from, Vec3 to, float radius) const;
  [[nodiscard]] std::optional<Gap> nearest_by_rays(Vec3 point, float limit) const;

  const NavMap* map_;
  const ZoneSet* zones_;
  const NavSystem* asker_;
  const TriangleTree* tree_;
  Vec3 home_;
  float radius_;
  float margin_;
  bool casts_rays_ = false;
};

}  // namespace wits::detail

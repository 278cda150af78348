#pragma once

#include <optional>
#include <wits/nav/map.hpp>

namespace wits::detail {

/// The ground that one body is kept on: a map, or open ground with zones, or nothing at all.
struct Footing {
  /// The free ground on each side of a place, in metres that a body's centre can move.
  struct Breadth {
    float left = 0;
    float right = 0;

    [[nodiscard]] float whole() const { return left + right; }
  };

  const NavMap* map = nullptr;
  const ZoneSet* open_zones = nullptr;  ///< only without a map
  const NavProfile* bounded = nullptr;  ///< says which zones it keeps out of, or within; null for none
  bool leaves_obstacle = false;         ///< it moves freely in the obstacles that hold its centre

  /// On the map, or else among these zones.
  static Footing on(const NavMap* map, const ZoneSet& zones, const NavProfile& profile);

  [[nodiscard]] bool has_walls() const { return map != nullptr || open_zones != nullptr; }
  [[nodiscard]] const ZoneSet& zones() const { return map != nullptr ? map->zones() : *open_zones; }

  [[nodiscard]] Vec3 slide(Vec3 from, Vec3 to, float radius) const {
    return map != nullptr && bounded == nullptr && !leaves_obstacle ? map->slide(from, to, radius)
                                                                    : slide_among_zones(from, to, radius);
  }
  [[nodiscard]] bool is_clear(Vec3 from, Vec3 to, float radius) const;
  /// Whether a body could stand there.
  [[nodiscard]] bool has_room(Vec3 place, float radius) const;
  /// The share of a straight walk that is clear.
  [[nodiscard]] float clear_share(Vec3 from, Vec3 to, float radius) const;
  /// Whether the walk would take its centre out of bounds, or deeper.
  [[nodiscard]] bool trespasses(Vec3 from, Vec3 to) const {
    return bounded != nullptr && zones().sweep_bounds(from, to, *bounded);
  }
  /// Across a level unit direction, up to `most` metres in all. None where the body itself has no room.
  [[nodiscard]] std::optional<Breadth> breadth(Vec3 place, Vec3 direction, float radius, float most) const;

 private:
  [[nodiscard]] std::optional<ZoneHit> first_zone(Vec3 from, Vec3 to, float radius) const;
  [[nodiscard]] Vec3 slide_among_zones(Vec3 from, Vec3 to, float radius) const;
};

/// A quarter turn from a level direction, to the side that `Breadth` calls left.
inline Vec3 left_of(Vec3 direction) { return {direction.z, 0, -direction.x}; }

}  // namespace wits::detail

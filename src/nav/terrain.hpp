#pragma once

#include <utility>
#include <wits/nav/detail/tolls.hpp>

#include "cell_map.hpp"
#include "zone_shape.hpp"

namespace wits::detail {

/// Whether it is a priced zone that a move from one cell to the next could step over.
inline bool is_thin(const Zone& zone, const CellFrame& frame) {
  return is_priced(zone) &&
         2 * (math::smaller(zone.half_size.x, zone.half_size.y) + zone.radius) < 1.5 * frame.size;
}

/// A map of cells as one profile finds it: what each metre costs, and where it may not go.
class Terrain {
 public:
  /// What ground that is out of bounds costs one who starts there, so that it leaves by a short way.
  static constexpr float trespass_cost = 20;

  Terrain(const CellMap& cell_map, const NavProfile& nav_profile)
      : map(cell_map), profile(nav_profile), frame(map.frame()), stance(frame, profile.radius) {}

  /// Whether every place that can be walked on costs the same.
  [[nodiscard]] bool is_even() const {
    return profile.exposure == 0 && (grid_ == nullptr || grid_->is_uniform()) &&
           !map.zones().has(ZoneKind::cost) && !map.zones().has(ZoneKind::danger) &&
           !map.zones().has(ZoneKind::keep_in) && !map.zones().has(ZoneKind::keep_out);
  }

  /// No metre costs less.
  [[nodiscard]] double least_cost() const { return least_cost_; }

  /// Of a metre at a place on the floor. `room(limit)` gives the clearance there.
  template <class Room>
  [[nodiscard]] float cost_at(Vec3 place, Room room) const {
    float cost = grid_ != nullptr ? math::smaller(grid_->cost(grid_->cell_at(place)), Grid::max_cost) : 1;
    if (map.zones().has_active()) {
      const float zone = map.zones().cost_at(place, profile);
      cost *= math::is_finite(zone) ? zone : trespass_cost;
    }
    if (profile.exposure == 0) return cost;
    const float limit = profile.radius + profile.wall_range;
    const float to_wall = map.zones().obstacle_distance(place, math::smaller(room(limit), limit));
    return cost * (1 + profile.exposure * math::larger(to_wall - profile.radius, 0.0F) / profile.wall_range);
  }

  /// The multiplier of the dearest thin zone that a move touches, or 0 if none is dearer than plain ground.
  [[nodiscard]] float thin_cost(Vec3 from, Vec3 to) const {
    return has_thin_zones_ ? dearest_thin_zone(from, to) : 0;
  }

  /// Of a clear straight walk, sampled twice a cell.
  [[nodiscard]] double cost_of_walk(Vec3 from, Vec3 to) const;
  /// Whether only zones make one place dearer than another.
  [[nodiscard]] bool is_flat_and_uniform() const {
    return profile.exposure == 0 && grid_ != nullptr && grid_->is_uniform();
  }
  /// Whether a walk of this cost is as cheap as any between its ends could be.
  [[nodiscard]] bool is_least_possible(double cost, Vec3 from, Vec3 to) const {
    return cost <= distance(from, to) * least_cost() * (1 + 1e-6);
  }

  [[nodiscard]] bool may_stand(Vec3 place) const {
    return !map.zones().has_active() || math::is_finite(map.zones().cost_at(place, profile));
  }
  [[nodiscard]] bool zones_allow(Vec3 from, Vec3 to) const {
    return !map.zones().has_active() || map.zones().allows(from, to, profile);
  }
  [[nodiscard]] bool may_walk(Vec3 from, Vec3 to) const {
    // A baked map's legs get split, and even a point must then miss the corners that it passed.
    const float least_radius = grid_ != nullptr ? 0 : static_cast<float>(3 * frame.slack());
    bool is_allowed = map.surface_is_clear(from, to, math::larger(profile.radius, least_radius));
    if (!is_allowed || !map.zones().has_active()) return is_allowed;
    const auto walk_to = [&](Vec3 point) {
      is_allowed = is_allowed && zones_allow(std::exchange(from, point), point);
    };
    map.follow_ground(from, to, walk_to);
    walk_to(to);
    return is_allowed;
  }

  /// The nearest node that a straight walk from a walkable place reaches.
  [[nodiscard]] Node entrance(Vec3 place) const {
    const auto nearest = [&](auto accepts) {
      return map.nearest_node(place, stance, 3 * frame.size, accepts);
    };
    const bool trespasses = !may_stand(place);
    const Node node = nearest([&](Vec3 at) { return may_walk(place, at) && (trespasses || may_stand(at)); });
    // A nook where a disc has room, but from which it brushes a corner on the way to any node.
    return node != no_node ? node
                           : nearest([&](Vec3 at) { return map.is_clear(place, at) && may_stand(at); });
  }

  /// The nearest node that such a walk reaches, or with `is_end` comes from, without paying; failing that,
  /// any.
  [[nodiscard]] Node entrance(Vec3 place, const Tolls& tolls, bool is_end) const {
    const Node node = map.nearest_node(place, stance, 3 * frame.size, [&](Vec3 at) {
      return (is_end ? tolls.entered(at, place) : tolls.entered(place, at)) == 0 && may_walk(place, at) &&
             (may_stand(at) || !may_stand(place));
    });
    return node != no_node ? node : entrance(place);
  }

  const CellMap& map;
  const NavProfile& profile;
  const CellFrame frame;
  const Stance stance;

 private:
  [[nodiscard]] bool finds_thin_zones() const;
  [[nodiscard]] float dearest_thin_zone(Vec3 from, Vec3 to) const;

  const Grid* grid_ = map.plain_grid();
  double least_cost_ =
      double{map.zones().least_cost(profile)} * (grid_ != nullptr ? Internals::storage(*grid_).cheapest : 1);
  bool has_thin_zones_ = finds_thin_zones();
};

/// Drops the points that a straight walk can skip at no extra cost, and with no new toll. `tolls` may be
/// null, and `costs` is scratch.
void pull_string(const Terrain& terrain, const Tolls* tolls, Vector<RoutePoint>& points,
                 Vector<double>& costs);

}  // namespace wits::detail

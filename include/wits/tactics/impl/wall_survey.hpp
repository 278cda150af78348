#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <wits/tactics/detail/ground.hpp>
#include <wits/tactics/loopholes.hpp>
#include <wits/tactics/sight.hpp>
#include <wits/tactics/wall_cover.hpp>

namespace wits::detail {

/// Tries points all along the edges of a map, and then thins out those that are cover.
class WallSurvey {
 public:
  struct Found {
    Place spot;
    float step_out = math::infinity;  ///< metres to the nearest loophole
  };

  WallSurvey(const NavMap& map, const WallCoverOptions& options, const NavSystem* nav = nullptr)
      : map_(map),
        sight_(Sight::for_cover(&map, nav)),
        options_(options),
        stand_off_(options.radius + options.gap),
        has_jagged_edges_(is_baked_in_columns(map)) {}

  void whole_map() {
    map_.for_each_edge([&](Vec3 from, Vec3 to, Vec3 outward) { along_edge(from, to, outward); });
    for (const Zone& zone : map_.zones().all()) {
      if (zone.active && zone.kind == ZoneKind::obstacle) round_obstacle(zone);
    }
  }

  /// Feels for walls on every floor of an area, because a map lists its polygons only all at once.
  void within(const NavBounds& area) {
    constexpr float least_storey = 1.5F;  // metres
    const NavBounds whole = map_.bounds();
    const auto lines = [&](int axis) {
      const auto line = [](float metres) {
        return static_cast<std::int64_t>(std::floor(metres / sample_gap));
      };
      return std::pair(line(math::larger(area.low[axis], whole.low[axis])),
                       line(math::smaller(area.high[axis], whole.high[axis])));
    };
    const auto [first_column, last_column] = lines(0);
    const auto [first_row, last_row] = lines(2);
    for (std::int64_t row = first_row; row <= last_row; ++row) {
      for (std::int64_t column = first_column; column <= last_column; ++column) {
        Vec3 probe{static_cast<float>(column) * sample_gap, whole.high.y + least_storey,
                   static_cast<float>(row) * sample_gap};
        for (float above = math::infinity; probe.y >= whole.low.y - least_storey / 2;) {
          const std::optional<float> floor = map_.height(probe);
          if (!floor || *floor >= above) break;
          feel_from({probe.x, *floor, probe.z});
          above = *floor;
          probe.y = above - least_storey;
        }
      }
    }
  }

  /// What a point that was found before is now; none if it is cover no longer.
  [[nodiscard]] std::optional<Found> judge_again(const Place& spot) const {
    constexpr float most_settling = 0.5F;  // metres
    const Vec3 facing = unit(on_ground(spot.facing));
    std::optional<Found> found = judge(spot.position + facing * stand_off_, facing);
    if (found && std::abs(found->spot.position.y - spot.position.y) > most_settling) found.reset();
    return found;
  }

  /// Metres from a change within which cover may come or go: a loophole's step and view, or a wall's depth.
  [[nodiscard]] float influence() const { return stand_off_ + math::larger(options_.max_thickness, 4.0F); }
  /// Metres between points on one wall.
  [[nodiscard]] float spacing() const { return math::larger(options_.spacing, 2 * options_.radius); }

  /// The points found, but for those that would crowd each other or the ones that stay.
  [[nodiscard]] Vector<Place> thin_out(std::span<const Place> staying = {}) const {
    Vector<std::uint32_t> order(found_.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::sort(order, {},
                      [&](std::uint32_t index) { return std::pair(found_[index].step_out, index); });
    Vector<Vec3> points;
    for (const Found& found : found_) points.push_back(found.spot.position);
    SpatialIndex nearby;
    nearby.build(points);
    Vector<bool> is_crowded(points.size());
    const auto crowd_round = [&](const Place& spot) {
      nearby.visit_near(spot.position, spacing(), [&](std::uint32_t other) {
        const bool is_same_wall = dot(spot.facing, found_[other].spot.facing) > 0.5F;
        const float least = is_same_wall ? spacing() : 2 * options_.radius;
        if (distance(spot.position, points[other]) < least - 1e-3F) is_crowded[other] = true;
      });
    };
    for (const Place& spot : staying) crowd_round(spot);
    Vector<Place> kept;
    for (const std::uint32_t index : order) {
      if (!is_crowded[index]) crowd_round(kept.emplace_back(found_[index].spot));
    }
    return kept;
  }

 private:
  static constexpr float sample_gap = 0.25F;  // metres
  static constexpr float bake_slack = 1;      // metres by which a baked floor may end short of the real wall

  /// A plain grid is flat, and its cells are its walls.
  static bool is_baked_in_columns(const NavMap& map) {
    return map.kind() != "navmesh" && map.bounds().high.y > map.bounds().low.y;
  }

  void feel_from(Vec3 feet) {
    const float room = map_.clearance(feet, 2 * sample_gap);
    if (room < 0.5F * sample_gap || room >= 1.75F * sample_gap) return;
    for (const Vec3 way : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}}) {
      const NavHit hit = map_.clear_line(feet, feet + way * (2.5F * sample_gap));
      if (hit.fraction < 1) try_wall(hit.point, length_squared(hit.normal) > 0 ? -hit.normal : way);
    }
  }

  void round_obstacle(const Zone& zone) {
    const LocalFrame frame = local_frame(direction_of_yaw(zone.yaw));
    const Vec3 foot = zone.center - Vec3{0, math::is_finite(zone.half_height) ? zone.half_height : 0, 0};
    const auto outline = [&](int quarter, double turn) {
      const Vec3 corner{quarter < 2 ? zone.half_size.x : -zone.half_size.x, 0,
                        quarter % 3 == 0 ? zone.half_size.y : -zone.half_size.y};
      const Vec3 out = frame.to_world(direction_of_yaw((quarter + turn) * math::pi / 2));
      return std::pair{foot + frame.to_world(corner) + out * zone.radius, out};
    };
    const int arc_samples = samples_in(zone.radius * static_cast<float>(math::pi / 2));
    for (int quarter = 0; quarter < 4; ++quarter) {
      for (int sample = 1; sample < arc_samples; ++sample) {
        const auto [point, out] = outline(quarter, static_cast<double>(sample) / arc_samples);
        try_wall(point, -out);
      }
      const auto [from, out] = outline(quarter, 1);
      along_edge(from, outline((quarter + 1) % 4, 0).first, -out);
    }
  }

  static int samples_in(float metres) {
    return static_cast<int>(math::clamp(std::ceil(metres / sample_gap), 1.0F, 65536.0F));
  }

  void along_edge(Vec3 from, Vec3 to, Vec3 facing) {
    const int samples = samples_in(ground_distance(from, to));
    for (int sample = 0; sample < 2 * samples; sample += samples == 1 ? 1 : 2)
      try_wall(from + (to - from) * (static_cast<float>(sample) / static_cast<float>(2 * samples)), facing);
  }

  void try_wall(Vec3 edge, Vec3 facing) {
    if (const std::optional<Vec3> square = has_jagged_edges_ ? slant_of_wall(edge, facing) : std::nullopt) {
      facing = *square;
      edge = clear_of_jags(edge, facing);
    }
    if (std::optional<Found> found = judge(edge, facing)) found_.push_back(std::move(*found));
  }

  /// The edges of columns run along x and z, whichever way the wall behind them does. This is the way to face
  /// that wall squarely, if it is not the edge's own.
  [[nodiscard]] std::optional<Vec3> slant_of_wall(Vec3 edge, Vec3 facing) const {
    const Vec3 stand = on_floor(&map_, edge - facing * stand_off_);
    if (!stops_feet(map_, stand, edge + facing * 0.1F)) return {};
    const Vec3 chest = raised(stand, stature::crouching);
    const std::optional<RayHit> wall = sight_.cast(chest, chest + facing * (stand_off_ + bake_slack));
    if (!wall) return {};
    const Vec3 square = unit(on_ground(-wall->normal));
    const float alike = dot(square, facing);
    return alike > 0.1F && alike < 0.99999F ? std::optional(square) : std::nullopt;
  }

  /// Moves a point of an edge back until the corners of the columns leave the gap free and, if that can be
  /// had, let one step aside to a loophole.
  [[nodiscard]] Vec3 clear_of_jags(Vec3 edge, Vec3 facing) const {
    constexpr int tries = 12;
    constexpr float stride = 0.0625F;  // metres
    const Vec3 aside = local_frame(facing).side * 0.75F;
    std::optional<Vec3> nearest;
    for (int step = 0; step < tries; ++step) {
      const Vec3 moved = edge - facing * (stride * static_cast<float>(step));
      const Vec3 stand = on_floor(&map_, moved - facing * stand_off_);
      if (!map_.is_walkable(stand, stand_off_)) continue;
      if (map_.walk_straight(stand, stand + aside, options_.radius) &&
          map_.walk_straight(stand, stand - aside, options_.radius))
        return moved;
      if (!nearest) nearest = moved;
    }
    return nearest.value_or(edge);
  }

  /// Metres from one in cover to the end of the floor ahead, which is farther in a notch of a jagged edge.
  [[nodiscard]] std::optional<float> floor_ahead(Vec3 stand, Vec3 edge, Vec3 facing) const {
    if (stops_feet(map_, stand, edge + facing * 0.1F)) return stand_off_;
    if (!has_jagged_edges_ || facing.x == 0 || facing.z == 0) return {};
    const NavHit hit = map_.clear_line(stand, edge + facing * bake_slack);
    return hit.fraction < 1 ? std::optional(ground_distance(stand, hit.point)) : std::nullopt;
  }

  [[nodiscard]] std::optional<Found> judge(Vec3 edge, Vec3 facing) const {
    const Vec3 stand = on_floor(&map_, edge - facing * stand_off_);
    const std::optional<float> ahead = floor_ahead(stand, edge, facing);
    if (!ahead || !map_.is_walkable(stand, options_.radius)) return {};
    // The wall must hide the shoulders too.
    const Vec3 shoulder = local_frame(facing).side * (0.75F * options_.radius);
    for (const Vec3 from : {stand + shoulder, stand - shoulder}) {
      if (!stops_feet(map_, from, from + facing * (*ahead + options_.radius + 0.1F))) return {};
    }
    const std::optional<Vec3> behind = ground_behind(stand, facing, *ahead);
    if (!behind || (options_.is_solid && !options_.is_solid(stand, *behind))) return {};
    // Where edges are only taken for walls, ground far below shows that this one is a drop.
    if (sight_.edges_are_walls && behind->y <= stand.y - 0.5F) return {};
    const std::optional<float> height = height_of_wall(stand, facing, shoulder);
    if (!height) return {};
    Found found{{.position = stand, .facing = facing, .tag = options_.tag, .height = *height}};
    const Loopholes loopholes = wall_loopholes(map_, found.spot, options_.radius, {}, sight_.nav);
    for (const Loophole& loophole : loopholes.all())
      found.step_out = math::smaller(found.step_out, ground_distance(stand, loophole.position));
    if (options_.corners_only && loopholes.count == 0) return {};
    return found;
  }

  /// Up to the first gap, and infinite if it hides one who stands. None if it cannot hide one who crouches.
  [[nodiscard]] std::optional<float> height_of_wall(Vec3 stand, Vec3 facing, Vec3 shoulder) const {
    constexpr float least = 0.75F;  // metres
    constexpr float unevenness = 0.5F;
    const Vec3 chest = raised(stand, stature::crouching);
    const std::optional<RayHit> wall =
        sight_.cast(chest, chest + facing * (stand_off_ + options_.radius + bake_slack));
    if (!wall) return {};
    const Vec3 through = facing * (wall->distance + options_.radius + unevenness);
    const auto is_open = [&](Vec3 feet, float height) {
      return sight_.is_clear(raised(feet, height), raised(feet, height) + through);
    };
    if (is_open(stand + shoulder, stature::crouching) || is_open(stand - shoulder, stature::crouching) ||
        is_open(stand, 0.3F) || is_open(stand, 0.45F) || is_open(stand, least))
      return {};
    float shut = least;
    for (float open : {stature::standing, 1.2F, 1.4F, stature::eye}) {
      if (!is_open(stand, open)) {
        shut = open;
        continue;
      }
      for (int halving = 0; halving < 5; ++halving) {
        const float middle = (shut + open) / 2;
        (is_open(stand, middle) ? open : shut) = middle;
      }
      return shut;
    }
    return math::infinity;
  }

  /// The first ground beyond the wall, from which one might be shot.
  [[nodiscard]] std::optional<Vec3> ground_behind(Vec3 stand, Vec3 facing, float ahead) const {
    for (int sample = 1; sample <= samples_in(options_.max_thickness) + 1; ++sample) {
      const Vec3 behind = stand + facing * (ahead + (static_cast<float>(sample) - 0.5F) * sample_gap);
      if (map_.is_walkable(behind)) return on_floor(&map_, behind);
    }
    return {};
  }

  const NavMap& map_;
  Sight sight_;
  const WallCoverOptions& options_;
  float stand_off_;
  bool has_jagged_edges_;
  Vector<Found> found_;
};

/// The metres along which a survey would try points, which is what its time follows.
inline double length_of_edges(const NavMap& map) {
  double metres = 0;
  map.for_each_edge([&](Vec3 from, Vec3 to, Vec3) { metres += ground_distance(from, to); });
  for (const Zone& zone : map.zones().all()) {
    if (zone.active && zone.kind == ZoneKind::obstacle)
      metres += 4.0 * (zone.half_size.x + zone.half_size.y) + 2 * math::pi * zone.radius;
  }
  return metres;
}

}  // namespace wits::detail

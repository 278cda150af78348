#pragma once

#include <algorithm>
#include <numeric>
#include <wits/tactics/detail/ground.hpp>
#include <wits/tactics/loopholes.hpp>
#include <wits/tactics/wall_cover.hpp>

namespace wits {
namespace detail {

/// Tries points all along the edges of a map, and then thins out those that are cover.
class WallSurvey {
 public:
  WallSurvey(const NavMap& map, const WallCoverOptions& options)
      : map_(map), options_(options), stand_off_(options.radius + options.gap) {}

  void along_polygon(std::span<const Vec3> corners) {
    Vec3 middle{};
    for (const Vec3 corner : corners) middle += (corner - corners[0]) / static_cast<float>(corners.size());
    for (std::size_t index = 0; index < corners.size(); ++index) {
      const Vec3 from = corners[index];
      const Vec3 to = corners[(index + 1) % corners.size()];
      const Vec3 side = local_frame(unit(on_ground(to - from))).side;
      along_edge(from, to, dot(side, from - corners[0] - middle) > 0 ? side : -side);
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

  [[nodiscard]] Vector<Place> thin_out() const {
    Vector<std::uint32_t> order(points_.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::sort(order, {}, [&](std::uint32_t index) { return std::pair(steps_out_[index], index); });
    SpatialIndex nearby;
    nearby.build(points_);
    Vector<bool> is_crowded(points_.size());
    Vector<Place> kept;
    const float width = 2 * options_.radius;
    for (const std::uint32_t index : order) {
      if (is_crowded[index]) continue;
      kept.push_back({.position = points_[index], .facing = facings_[index], .tag = options_.tag});
      nearby.visit_near(points_[index], math::larger(options_.spacing, width), [&](std::uint32_t other) {
        const bool is_same_wall = dot(facings_[index], facings_[other]) > 0.5F;
        const float least = is_same_wall ? math::larger(options_.spacing, width) : width;
        if (distance(points_[index], points_[other]) < least - 1e-3F) is_crowded[other] = true;
      });
    }
    return kept;
  }

 private:
  static constexpr float sample_gap = 0.25F;  // metres

  static int samples_in(float metres) {
    return static_cast<int>(math::clamp(std::ceil(metres / sample_gap), 1.0F, 65536.0F));
  }

  void along_edge(Vec3 from, Vec3 to, Vec3 facing) {
    const int samples = samples_in(ground_distance(from, to));
    for (int sample = 0; sample < 2 * samples; sample += samples == 1 ? 1 : 2)
      try_wall(from + (to - from) * (static_cast<float>(sample) / static_cast<float>(2 * samples)), facing);
  }

  void try_wall(Vec3 edge, Vec3 facing) {
    const Vec3 stand = detail::on_floor(&map_, edge - facing * stand_off_);
    if (!detail::wall_between(map_, stand, edge + facing * 0.1F) || !map_.is_walkable(stand, options_.radius))
      return;
    // The wall must hide the shoulders too.
    const Vec3 shoulder = local_frame(facing).side * (0.75F * options_.radius);
    for (const Vec3 from : {stand + shoulder, stand - shoulder}) {
      if (!detail::wall_between(map_, from, from + facing * (stand_off_ + options_.radius + 0.1F))) return;
    }
    if (!has_ground_behind(stand, facing)) return;
    float step_out = math::infinity;
    const Loopholes loopholes = wall_loopholes(map_, {.position = stand, .facing = facing}, options_.radius);
    for (const Loophole& loophole : loopholes.all())
      step_out = math::smaller(step_out, ground_distance(stand, loophole.position));
    if (options_.corners_only && loopholes.count == 0) return;
    points_.push_back(stand);
    facings_.push_back(facing);
    steps_out_.push_back(step_out);
  }

  /// Ground far below is the foot of a drop, which hides nobody.
  [[nodiscard]] bool has_ground_behind(Vec3 stand, Vec3 facing) const {
    for (int sample = 1; sample <= samples_in(options_.max_thickness) + 1; ++sample) {
      const Vec3 behind = stand + facing * (stand_off_ + (static_cast<float>(sample) - 0.5F) * sample_gap);
      if (!map_.is_walkable(behind)) continue;
      return map_.height(behind).value_or(stand.y) > stand.y - 0.5F &&
             (!options_.is_solid || options_.is_solid(stand, behind));
    }
    return false;
  }

  const NavMap& map_;
  const WallCoverOptions& options_;
  float stand_off_;
  Vector<Vec3> points_;
  Vector<Vec3> facings_;
  Vector<float> steps_out_;  ///< metres to the nearest loophole
};

/// The metres along which a survey would try points, which is what its time follows.
inline double length_of_edges(const NavMap& map) {
  double metres = 0;
  map.for_each_polygon([&](std::span<const Vec3> corners) {
    for (std::size_t index = 0; index < corners.size(); ++index)
      metres += ground_distance(corners[index], corners[(index + 1) % corners.size()]);
  });
  for (const Zone& zone : map.zones().all()) {
    if (zone.active && zone.kind == ZoneKind::obstacle)
      metres += 4.0 * (zone.half_size.x + zone.half_size.y) + 2 * math::pi * zone.radius;
  }
  return metres;
}

}  // namespace detail

WITS_IMPL Result<Vector<Place>> find_wall_cover(const NavMap& map, const WallCoverOptions& options) {
  WITS_TRY(validate(options));
  if (!map.is_ready()) return Error(ErrorCode::wrong_state, "map", "is still being baked");
  constexpr int most_kilometres = 20'000;
  if (detail::length_of_edges(map) > most_kilometres * 1000.0)
    return Error(ErrorCode::limit_exceeded, "map",
                 detail::concat("has more than ", most_kilometres, " km of edges to search for wall cover"));
  detail::WallSurvey survey(map, options);
  map.for_each_polygon([&](std::span<const Vec3> corners) { survey.along_polygon(corners); });
  for (const Zone& zone : map.zones().all()) {
    if (zone.active && zone.kind == ZoneKind::obstacle) survey.round_obstacle(zone);
  }
  return survey.thin_out();
}

WITS_IMPL Result<std::size_t> add_wall_cover(PlaceRegistry& places, const NavMap& map,
                                             const WallCoverOptions& options) {
  const Result<Vector<Place>> found = find_wall_cover(map, options);
  WITS_TRY(found);
  std::size_t staying = 0;
  places.for_each([&](PlaceId, const Place& spot) { staying += spot.tag == options.tag ? 0 : 1; });
  if (staying + found->size() > PlaceRegistry::max_places)
    return Error(ErrorCode::limit_exceeded, "places",
                 detail::concat("has no room for ", found->size(), " more"));
  places.remove_tagged(options.tag);
  for (const Place& spot : *found) WITS_TRY(places.add(spot));
  return found->size();
}

}  // namespace wits

#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <wits/tactics/cover.hpp>
#include <wits/tactics/query_parts.hpp>

namespace wits {
namespace detail {

inline double fraction_of(double value) { return math::clamp(value, 0.0, 1.0); }

/// Level, and +x between two that coincide, as in alife.
inline Vec3 bearing(Vec3 from, Vec3 to) {
  return ground_distance(from, to) > 0 ? on_ground(to - from) : Vec3{1, 0, 0};
}

inline Vec3 centroid_of(std::span<const Vec3> points) {
  Vec3 sum{};
  for (const Vec3 point : points) sum += point;
  return sum / static_cast<float>(points.size());
}

inline double far_score(Vec3 point, std::span<const Vec3> threats, const CoverOptions& options) {
  double sum = 0;
  for (const Vec3 threat : threats) sum += ground_distance(point, threat);
  return fraction_of(sum / static_cast<double>(threats.size()) / options.far_range);
}

inline double safe_score(Vec3 point, std::span<const Vec3> threats, const CoverOptions& options) {
  constexpr double least_area = 1.0 / 1024;
  double exposure = 0;
  for (const Vec3 threat : threats)
    exposure += 1 / math::larger<double>(least_area, length_squared(on_ground(point - threat)));
  return 1 - fraction_of(options.safe_area * exposure);
}

inline double balanced_score(Vec3 self, Vec3 point, Vec3 facing, Vec3 enemy, const CoverOptions& options) {
  const double nearness = fraction_of(1 - double{ground_distance(self, point)} / options.balanced_range);
  const double remoteness = fraction_of(double{ground_distance(point, enemy)} / options.far_range);
  const double shelter =
      length_squared(on_ground(facing)) > 0
          ? 40 * fraction_of(1 - angle_between(bearing(point, enemy), on_ground(facing)) / math::radians(135))
          : 15;
  return (25 * nearness + 25 * remoteness + shelter) / 90;
}

inline double ambush_score(Vec3 self, Vec3 point, Vec3 enemy, const CoverOptions& options) {
  const double nearest = options.ambush_min_distance;
  const double farthest = options.ambush_max_distance;
  const double range = ground_distance(point, enemy);
  const double off_middle = std::abs(range - (nearest + farthest) / 2);
  if (range < nearest || range > farthest) return fraction_of(0.2 - off_middle / farthest);
  const double flank = angle_between(bearing(enemy, self), bearing(enemy, point));
  if (flank < options.ambush_min_angle) return 0.5 * flank / options.ambush_min_angle;
  if (flank > options.ambush_max_angle)
    return 0.5 * (math::pi - flank) / (math::pi - options.ambush_max_angle);
  return 0.7 + 0.3 * (1 - off_middle / (farthest - nearest));
}

}  // namespace detail

WITS_IMPL void CoverOptions::fields(Archive& archive) {
  constexpr Limits metres = Limits::above(0, 1e6);
  archive.field("search_range", search_range, metres);
  archive.field("min_score", min_score, limits::fraction);
  archive.field("close_range", close_range, metres);
  archive.field("far_range", far_range, metres);
  archive.field("balanced_range", balanced_range, metres);
  archive.field("safe_area", safe_area, Limits::between(0, 1e12));
  archive.field("ambush_min_distance", ambush_min_distance, metres);
  archive.field("ambush_max_distance", ambush_max_distance, metres);
  archive.field("ambush_min_angle", ambush_min_angle, Limits::above(0, math::pi));
  archive.field("ambush_max_angle", ambush_max_angle, Limits::above(0, math::pi));
  archive.field("in_cover_reach", in_cover_reach, metres);
  archive.field("must_be_safe", must_be_safe);
  archive.field("must_hide", must_hide);
  archive.field("max_path", max_path, Limits::between(0, 1e6));
  archive.field("critical_health", critical_health, limits::fraction);
  archive.field("healthy", healthy, limits::fraction);
  archive.field("demoralized", demoralized, Limits::between(-1, 1));
  archive.field("outnumbered_count", outnumbered_count, Limits::at_least(1));
  archive.require(ambush_max_distance > ambush_min_distance, "ambush_max_distance",
                  "must be above the minimum");
  archive.require(ambush_max_angle >= ambush_min_angle && ambush_max_angle < math::pi, "ambush_max_angle",
                  "must be from the minimum to under pi");
}

WITS_IMPL double cover_score(CoverType type, Vec3 self, Vec3 point, Vec3 facing,
                             std::span<const Vec3> threats, const CoverOptions& options) {
  switch (type) {
    case CoverType::closest:
      return detail::fraction_of(1 - double{ground_distance(self, point)} / options.close_range);
    case CoverType::farthest:
      return threats.empty() ? 0.5 : detail::far_score(point, threats, options);
    case CoverType::ambush:
      return threats.empty() ? 0 : detail::ambush_score(self, point, detail::centroid_of(threats), options);
    case CoverType::safe:
      return detail::safe_score(point, threats, options);
    default:
      return threats.empty()
                 ? 0.5
                 : detail::balanced_score(self, point, facing, detail::centroid_of(threats), options);
  }
}

WITS_IMPL Result<PositionQuery> cover_query(CoverType type, const CoverOptions& options) {
  WITS_TRY(validate("type", type));
  WITS_TRY(validate(options));
  PositionQuery made{.generators = {query::places("cover", options.search_range)},
                     .filters = {query::available()},
                     .min_score = options.min_score};
  made.scorers.push_back({enum_names(type)[static_cast<std::size_t>(type)],
                          [type, options](const Candidate& candidate, const QueryContext& context) {
                            return cover_score(type, context.origin, candidate.position, candidate.facing,
                                               context.threats, options);
                          }});
  if (options.must_be_safe) made.final_filters.push_back(query::safe());
  if (options.must_hide) made.final_filters.push_back(query::hidden_in_cover());
  if (options.max_path > 0) made.final_filters.push_back(query::reachable(options.max_path));
  return made;
}

}  // namespace wits

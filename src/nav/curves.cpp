#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <wits/nav/curves.hpp>

namespace wits {
namespace {

/// Adds stretches of curve to a route, and takes back any that cannot be walked.
class CurveWriter {
 public:
  CurveWriter(const NavMap* map, const NavProfile& profile, Vector<RoutePoint>& points)
      : map_(map), profile_(profile), points_(points) {}

  /// Adds `point_at(0)` to `point_at(count - 1)`, if they can be walked and then left for `next`, and enter
  /// no zone dearer than those at `landmarks`.
  template <class PointAt>
  bool add(std::uint32_t count, PointAt point_at, Vec3 next, std::initializer_list<Vec3> landmarks) {
    const std::size_t before = points_.size();
    float dearest = 1;
    for (const Vec3 landmark : landmarks) dearest = math::larger(dearest, cost_at(landmark));
    bool is_walkable = true;
    for (std::uint32_t index = 0; index < count && is_walkable; ++index) {
      Vec3 point = point_at(index);
      if (map_ != nullptr) point.y = map_->height(point).value_or(point.y);
      is_walkable = leads_to(point) && cost_at(point) <= dearest;
      if (distance_squared(point, points_.back().position) > 1e-10F) points_.push_back({point});
    }
    if (is_walkable && leads_to(next)) return true;
    points_.resize(before);
    return false;
  }

 private:
  [[nodiscard]] float cost_at(Vec3 point) const {
    return map_ != nullptr ? map_->zones().cost_at(point, profile_) : 1;
  }
  [[nodiscard]] bool leads_to(Vec3 point) const {
    const Vec3 from = points_.back().position;
    return map_ == nullptr ||
           (map_->is_clear(from, point, profile_.radius) && map_->zones().allows(from, point, profile_));
  }

  const NavMap* map_;
  const NavProfile& profile_;
  Vector<RoutePoint>& points_;
};

template <class Options>
Result<void> check_input(const NavProfile& profile, std::span<const RoutePoint> route,
                         const Vector<RoutePoint>& curved, const Options& options) {
  WITS_ASSERT(route.empty() || route.data() != curved.data(), "a route cannot be curved in place");
  WITS_TRY(validate("profile", profile));
  for (std::size_t index = 0; index < route.size(); ++index) {
    if (!is_in_world(route[index].position))
      return validate(detail::concat("route[", index, "]"), route[index].position, limits::coordinate);
  }
  return validate(options);
}

Vec3 catmull_rom(Vec3 before, Vec3 from, Vec3 to, Vec3 after, float u) {
  // Taken from `from`, so that a route far from the origin loses no precision.
  const Vec3 p0 = before - from;
  const Vec3 p2 = to - from;
  const Vec3 p3 = after - from;
  return from + ((p2 - p0) + ((p0 * 2.0F + p2 * 4.0F - p3) + (p3 - p0 - p2 * 3.0F) * u) * u) * (u / 2);
}

/// Returns whether it replaced the corner.
bool add_fillet(CurveWriter& writer, Vec3 before, Vec3 corner, Vec3 after, const CornerOptions& options) {
  const float leg_in = ground_distance(before, corner);
  const float leg_out = ground_distance(corner, after);
  if (leg_in == 0 || leg_out == 0) return false;
  const Vec3 in = on_ground(corner - before) / leg_in;
  const Vec3 out = on_ground(after - corner) / leg_out;
  const double turn = angle_between(in, out);
  constexpr double margin = 1e-3;  // radians; neither a straight nor an about-turn has an arc
  if (turn <= options.min_turn || turn < margin || turn > math::pi - margin) return false;
  const Vec3 inwards = unit(out - in * dot(in, out));
  const auto half_tangent = static_cast<float>(math::sin(turn / 2) / math::cos(turn / 2));
  float tangent = math::smaller(options.radius * half_tangent, math::smaller(leg_in, leg_out) / 2);
  constexpr int halvings = 4;
  for (int attempt = 0; attempt < halvings; ++attempt, tangent /= 2) {
    const Vec3 first = corner + (before - corner) * (tangent / leg_in);
    const Vec3 last = corner + (after - corner) * (tangent / leg_out);
    const auto point_at = [&](std::uint32_t index) {
      const float share = static_cast<float>(index) / static_cast<float>(options.points - 1);
      const Vec3 round = in * static_cast<float>(math::sin(turn * share)) +
                         inwards * static_cast<float>(1 - math::cos(turn * share));
      return first + round * (tangent / half_tangent) + Vec3{0, (last.y - first.y) * share, 0};
    };
    if (writer.add(options.points, point_at, after, {first, corner, last})) return true;
  }
  return false;
}

}  // namespace

Result<void> spline_route(const NavMap* map, const NavProfile& profile, std::span<const RoutePoint> route,
                          Vector<RoutePoint>& curved, const SplineOptions& options) {
  WITS_TRY(check_input(profile, route, curved, options));
  curved.clear();
  CurveWriter writer(map, profile, curved);
  Random random = Random::mixed(options.seed, 0);
  for (std::size_t leg = 0; leg < route.size(); curved.push_back(route[leg++])) {
    if (leg == 0 || route[leg].ends_link()) continue;
    const Vec3 from = route[leg - 1].position;
    const Vec3 to = route[leg].position;
    const Vec3 before = leg > 1 && !route[leg - 1].ends_link() ? route[leg - 2].position : from;
    const Vec3 after = leg + 1 < route.size() && !route[leg + 1].ends_link() ? route[leg + 1].position : to;
    for (const float freedom : {1.0F, 0.5F, 0.25F, 0.125F}) {
      const auto point_at = [&](std::uint32_t index) {
        const float u = static_cast<float>(index + 1) / static_cast<float>(options.samples);
        Vec3 point = catmull_rom(before, from, to, after, u);
        point.x += static_cast<float>(random.between(-options.jitter, options.jitter));
        point.z += static_cast<float>(random.between(-options.jitter, options.jitter));
        return point + (from + (to - from) * u - point) * (1 - freedom);
      };
      if (writer.add(options.samples - 1, point_at, to, {from, (from + to) * 0.5F, to})) break;
    }
  }
  return {};
}

Result<void> round_corners(const NavMap* map, const NavProfile& profile, std::span<const RoutePoint> route,
                           Vector<RoutePoint>& curved, const CornerOptions& options) {
  WITS_TRY(check_input(profile, route, curved, options));
  curved.clear();
  CurveWriter writer(map, profile, curved);
  for (std::size_t index = 0; index < route.size(); ++index) {
    const bool is_corner =
        index > 0 && index + 1 < route.size() && !route[index].ends_link() && !route[index + 1].ends_link();
    if (!is_corner || !add_fillet(writer, route[index - 1].position, route[index].position,
                                  route[index + 1].position, options))
      curved.push_back(route[index]);
  }
  return {};
}

}  // namespace wits

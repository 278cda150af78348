#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <optional>

#include "box_tree.hpp"

/// Rays, balls and points against one triangle. Doubles hold the difference of two floats without loss, so a
/// level far from the origin is tested as exactly as one at it.
namespace wits::detail {

struct Exact {
  double x = 0;
  double y = 0;
  double z = 0;

  static Exact between(Vec3 from, Vec3 to) {
    return {double{to.x} - from.x, double{to.y} - from.y, double{to.z} - from.z};
  }
  friend Exact operator+(Exact a, Exact b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Exact operator-(Exact a, Exact b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Exact operator*(Exact a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
  [[nodiscard]] double dot(Exact other) const { return x * other.x + y * other.y + z * other.z; }
  [[nodiscard]] Exact cross(Exact other) const {
    return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
  }
  [[nodiscard]] double squared() const { return dot(*this); }
  [[nodiscard]] double length() const { return math::sqrt(squared()); }
  [[nodiscard]] Vec3 added_to(Vec3 origin) const { return {origin.x + x, origin.y + y, origin.z + z}; }
  /// Zero stays zero.
  [[nodiscard]] Vec3 direction() const {
    return squared() > 0 ? (*this * (1 / length())).added_to({}) : Vec3{};
  }
};

WITS_INLINE Exact normal_of(const Facet& facet) {
  return Exact::between(facet.corners[0], facet.corners[1])
      .cross(Exact::between(facet.corners[0], facet.corners[2]));
}

/// The endless line through two points, the same whichever comes first.
class Line {
 public:
  WITS_INLINE Line(Vec3 from, Vec3 to) {
    const std::array<Point, 2> ends{std::bit_cast<Point>(from), std::bit_cast<Point>(to)};
    const Exact way = Exact::between(from, to);
    const std::array sizes{std::abs(way.x), std::abs(way.y), std::abs(way.z)};
    std::size_t longest = sizes[2] > sizes[0] ? 2 : 0;
    longest = sizes[1] > sizes[longest] ? 1 : longest;
    static constexpr std::array<std::array<std::size_t, 3>, 3> turns{{{1, 2, 0}, {2, 0, 1}, {0, 1, 2}}};
    axes_ = turns[longest];
    const auto first = static_cast<std::size_t>(ends[1][longest] < ends[0][longest]);
    origin_ = turned(ends[first]);
    way_ = turned(ends[1 - first]) - origin_;
  }

  /// Edges count. Each corner is flattened along the line by itself, and each edge is judged by its two
  /// corners alone, so neighbours leave no gap.
  [[nodiscard]] WITS_INLINE bool meets(const Facet& facet) const {
    const Exact a = flattened(facet.corners[0]);
    const Exact b = flattened(facet.corners[1]);
    const Exact c = flattened(facet.corners[2]);
    const double one = a.cross(b).z;
    const double two = b.cross(c).z;
    const double three = c.cross(a).z;
    return math::smaller(one, math::smaller(two, three)) * math::larger(one, math::larger(two, three)) >= 0;
  }

 private:
  using Point = std::array<float, 3>;

  /// With the line's longest axis as z.
  [[nodiscard]] WITS_INLINE Exact turned(const Point& point) const {
    return {point[axes_[0]], point[axes_[1]], point[axes_[2]]};
  }
  [[nodiscard]] WITS_INLINE Exact flattened(const Vec3& corner) const {
    const Exact off = turned(std::bit_cast<Point>(corner)) - origin_;
    return {off.x * way_.z - off.z * way_.x, off.y * way_.z - off.z * way_.y};
  }

  std::array<std::size_t, 3> axes_{};
  Exact origin_;
  Exact way_;
};

/// A segment that triangles may stop.
class Ray {
 public:
  WITS_INLINE Ray(Vec3 from, Vec3 to) : from_(from), to_(to), line_(from, to) {}

  /// The fraction of the way at which it is stopped.
  [[nodiscard]] WITS_INLINE std::optional<double> against(const Facet& facet) const {
    const Exact normal = normal_of(facet);
    const double start = normal.dot(Exact::between(facet.corners[0], from_));
    const double end = normal.dot(Exact::between(facet.corners[0], to_));
    const double touch_squared = double{facet.skin} * facet.skin * normal.squared();
    if (math::smaller(start * start, end * end) <= touch_squared) [[unlikely]] {
      // What is on a floor is above it, and so hidden from what is well below.
      const double deepest = math::smaller(start, end);
      const bool is_floor = normal.y > 0 && 2 * normal.y * normal.y >= normal.squared();
      if (!is_floor || deepest >= 0 || deepest * deepest <= touch_squared) return {};
      if (start * end >= 0) {
        const Vec3 foot = start > end ? from_ : to_;
        if (!Line({foot.x, 0, foot.z}, {foot.x, 1, foot.z}).meets(facet)) return {};
        return start > end ? 0 : 1;
      }
    }
    if (start * end > 0 || !line_.meets(facet)) return {};
    return start / (start - end);
  }

 private:
  Vec3 from_;
  Vec3 to_;
  Line line_;
};

/// A triangle as seen from some origin.
class LocalFacet {
 public:
  LocalFacet(const Facet& facet, Vec3 origin)
      : corners_{Exact::between(origin, facet.corners[0]), Exact::between(origin, facet.corners[1]),
                 Exact::between(origin, facet.corners[2])},
        normal_(normal_of(facet)) {}

  [[nodiscard]] Exact nearest_to(Exact point) const {
    if (is_over_face(point)) return point - normal_ * (normal_.dot(point - corners_[0]) / normal_.squared());
    Exact best = corners_[0];
    for (std::size_t index = 0; index < 3; ++index) {
      const Exact along = edge(index);
      if (along.squared() == 0) continue;
      const double share = math::clamp((point - corners_[index]).dot(along) / along.squared(), 0.0, 1.0);
      const Exact on_edge = corners_[index] + along * share;
      if ((on_edge - point).squared() < (best - point).squared()) best = on_edge;
    }
    return best;
  }

  /// The fraction of `way` at which a ball from the origin first touches it.
  [[nodiscard]] std::optional<double> stops_ball(Exact way, double radius) const {
    // The distance is convex along the way, so a ball that is not closing now never will.
    const Exact nearest = nearest_to({});
    if (nearest.dot(way) <= 1e-9 * nearest.length() * way.length()) return {};
    if (nearest.squared() <= radius * radius) return 0;
    double first = 2;
    if (const double closing = normal_.dot(way); closing != 0) {
      const double fraction =
          (normal_.dot(corners_[0]) - std::copysign(radius * normal_.length(), closing)) / closing;
      if (fraction >= 0 && is_over_face(way * fraction)) first = fraction;
    }
    for (std::size_t index = 0; index < 3; ++index) {
      first = math::smaller(first, time_to(corners_[index], way, radius));
      const Exact along = edge(index);
      if (along.squared() == 0) continue;
      const auto across = [&](Exact whole) { return whole - along * (whole.dot(along) / along.squared()); };
      const double fraction = time_to(across(corners_[index]), across(way), radius);
      const double share = (way * fraction - corners_[index]).dot(along) / along.squared();
      if (share >= 0 && share <= 1) first = math::smaller(first, fraction);
    }
    return first <= 1 ? std::optional(first) : std::nullopt;
  }

 private:
  [[nodiscard]] Exact edge(std::size_t index) const { return corners_[(index + 1) % 3] - corners_[index]; }

  [[nodiscard]] bool is_over_face(Exact point) const {
    for (std::size_t index = 0; index < 3; ++index) {
      if (edge(index).cross(point - corners_[index]).dot(normal_) < 0) return false;
    }
    return normal_.squared() > 0;
  }

  /// When the origin, moving by `way`, comes within `radius` of a point; above 1 if it never does.
  static double time_to(Exact point, Exact way, double radius) {
    const double closing = point.dot(way);
    const double spare = radius * radius * way.squared() - point.cross(way).squared();
    if (closing <= 0 || spare < 0 || point.squared() < radius * radius) return 2;
    return (point.squared() - radius * radius) / (closing + math::sqrt(spare));
  }

  std::array<Exact, 3> corners_;
  Exact normal_;
};

}  // namespace wits::detail

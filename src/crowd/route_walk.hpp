#pragma once

#include <cstddef>
#include <span>
#include <wits/nav/path.hpp>

namespace wits::detail {

inline Vec3 position_of(Vec3 point) { return point; }
inline Vec3 position_of(const RoutePoint& point) { return point.position; }

/// Whether one who takes such a link is at one end or the other, and never on the line between.
inline bool hops(LinkKind kind) { return kind == LinkKind::teleporter || kind == LinkKind::ladder; }
inline constexpr float hop_metres = 2;

/// The metres that a leg counts for. A link that is not walked has a length of its own, whatever it spans.
inline float leg_length(Vec3 from, Vec3 to) { return ground_distance(from, to); }
inline float leg_length(Vec3 from, const RoutePoint& to) {
  return to.ends_link() && hops(to.via) ? hop_metres : ground_distance(from, to.position);
}

/// Goes forwards along a line of points, which must not be empty.
template <class Point>
class RouteWalk {
 public:
  /// `hop` is the index of a point that a hop leads to, among points that cannot say so themselves.
  RouteWalk(Vec3 start, std::span<const Point> points, int hop = -1)
      : points_(points),
        hop_(hop),
        from_(start),
        size_(hop == 0 ? hop_metres : leg_length(start, points.front())) {}

  /// To this many metres from the start, or to the end.
  void go_to(float metres) {
    while (metres > passed_ + size_ && leg_ + 1 < points_.size()) {
      passed_ += size_;
      from_ = position_of(points_[leg_++]);
      size_ = static_cast<int>(leg_) == hop_ ? hop_metres : leg_length(from_, points_[leg_]);
    }
    share_ = size_ > 0 ? math::clamp((metres - passed_) / size_, 0.0F, 1.0F) : 1;
  }

  [[nodiscard]] Vec3 position() const {
    const Vec3 to = position_of(target());
    if (size_ != ground_distance(from_, to)) return share_ < 0.5F ? from_ : to;
    return from_ + (to - from_) * share_;
  }
  [[nodiscard]] Vec3 direction() const { return unit(position_of(target()) - from_); }
  /// The point that the present leg leads to, and its index.
  [[nodiscard]] const Point& target() const { return points_[leg_]; }
  [[nodiscard]] std::size_t leg() const { return leg_; }
  [[nodiscard]] bool is_at_end() const { return share_ == 1 && leg_ + 1 == points_.size(); }

 private:
  std::span<const Point> points_;
  int hop_;
  Vec3 from_;
  float size_;
  float passed_ = 0;
  float share_ = 0;
  std::size_t leg_ = 0;
};

/// Of a line of points, from `start`.
template <class Point>
float length_along(Vec3 start, std::span<const Point> points) {
  float metres = 0;
  for (const Point& point : points) {
    metres += leg_length(start, point);
    start = position_of(point);
  }
  return metres;
}

}  // namespace wits::detail

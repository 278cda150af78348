#include "triangulate.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

namespace wits::detail {

double Triangulator::turn(const Corner& a, const Corner& b, const Corner& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Drops the axis along which the face has the most area.
void Triangulator::flatten(std::span<const std::uint32_t> corners, const TriangleMesh& mesh) {
  const auto seen_along = [&](int axis, std::size_t index) {
    const Vec3 point = mesh.vertices[corners[index]];
    return Corner{point[(axis + 1) % 3], point[(axis + 2) % 3], corners[index]};
  };
  int best_axis = 0;
  double best_area = 0;
  for (int axis = 0; axis < 3; ++axis) {
    double area = 0;
    for (std::size_t index = 2; index < corners.size(); ++index)
      area += turn(seen_along(axis, 0), seen_along(axis, index - 1), seen_along(axis, index));
    if (std::abs(area) <= std::abs(best_area)) continue;
    best_axis = axis;
    best_area = area;
  }
  ring_.clear();
  for (std::size_t index = 0; index < corners.size(); ++index) {
    ring_.push_back(seen_along(best_axis, index));
    if (best_area < 0) ring_.back().x = -ring_.back().x;
  }
}

bool Triangulator::is_fan() const {
  for (std::size_t index = 2; index < ring_.size(); ++index) {
    if (turn(ring_[0], ring_[index - 1], ring_[index]) < 0) return false;
  }
  return true;
}

bool Triangulator::is_ear(const Corner& a, const Corner& b, const Corner& c) const {
  if (const double area = turn(a, b, c); area <= 0) return area == 0;
  // A face with a hole comes back to the same points along a slit, and those do not count as inside.
  const auto same_place = [](const Corner& p, const Corner& q) { return p.x == q.x && p.y == q.y; };
  return std::none_of(ring_.begin(), ring_.end(), [&](const Corner& p) {
    return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !same_place(p, a) &&
           !same_place(p, b) && !same_place(p, c);
  });
}

bool Triangulator::add(std::span<const std::uint32_t> corners, TriangleMesh& mesh) {
  constexpr std::uint64_t max_work = std::uint64_t{1} << 30U;
  if (corners.size() == 3) {
    mesh.triangles.push_back({corners[0], corners[1], corners[2]});
    return true;
  }
  flatten(corners, mesh);
  // A face that crosses itself runs out of ears, and the rest of it is then a fan too.
  std::size_t tries_left = is_fan() ? 0 : ring_.size();
  for (std::size_t at = 0; tries_left > 0 && ring_.size() > 3; at = (at + 1) % ring_.size()) {
    work_ += ring_.size();
    if (work_ > max_work) return false;
    const Corner& before = ring_[(at + ring_.size() - 1) % ring_.size()];
    const Corner& after = ring_[(at + 1) % ring_.size()];
    --tries_left;
    if (!is_ear(before, ring_[at], after)) continue;
    mesh.triangles.push_back({before.vertex, ring_[at].vertex, after.vertex});
    ring_.erase(ring_.begin() + static_cast<std::ptrdiff_t>(at));
    tries_left = ring_.size();
  }
  for (std::size_t index = 2; index < ring_.size(); ++index)
    mesh.triangles.push_back({ring_[0].vertex, ring_[index - 1].vertex, ring_[index].vertex});
  return true;
}

}  // namespace wits::detail

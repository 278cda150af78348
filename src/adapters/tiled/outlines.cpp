// The geometry of objects and of tiles' collision shapes.
#include "assets.hpp"

namespace wits::detail::tiled {
namespace {

constexpr std::uint32_t flipped_horizontally = 1U << 31U;
constexpr std::uint32_t flipped_vertically = 1U << 30U;

/// Exact at quarter turns, so that a turned wall stays on the grid lines that it was snapped to.
Point direction(double degrees) {
  constexpr std::array<Point, 4> quarters{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  if (const double turns = degrees / 90; turns == std::floor(turns))
    return quarters[static_cast<std::size_t>(static_cast<std::int64_t>(turns) & 3)];
  return {math::cos(math::radians(degrees)), math::sin(math::radians(degrees))};
}

/// A box from (0, 0) whose corners are quarter ellipses.
Vector<Point> rounded_box(Point size, Point radius) {
  constexpr int steps = 8;
  Vector<Point> points;
  for (int corner = 0; corner < 4; ++corner) {
    const Point center{corner == 0 || corner == 3 ? size[0] - radius[0] : radius[0],
                       corner < 2 ? size[1] - radius[1] : radius[1]};
    for (int step = 0; step <= steps; ++step) {
      const Point out = direction(90.0 * corner + 90.0 * step / steps);
      const Point point{center[0] + out[0] * radius[0], center[1] + out[1] * radius[1]};
      if (points.empty() || (point != points.back() && point != points.front())) points.push_back(point);
    }
  }
  return points;
}

/// The top left corner of an object's box, from its x and y and before it is turned.
Point corner_of(const ObjectDraft& object) {
  if (object.tile == nullptr) return {};
  const auto along = [&](std::size_t axis) {
    const double scale = object.tile->size[axis] > 0 ? object.size[axis] / object.tile->size[axis] : 1;
    return object.tile->offset[axis] * scale - object.tile->anchor[axis] * object.size[axis];
  };
  return {along(0), along(1)};
}

Outline placed(Outline outline, const ObjectDraft& object) {
  const auto [cosine, sine] = direction(object.degrees);
  for (Point& point : outline.points) {
    point = {object.at[0] + point[0] * cosine - point[1] * sine,
             object.at[1] + point[0] * sine + point[1] * cosine};
  }
  return outline;
}

}  // namespace

Outline Tile::shape_in(Outline shape, Point corner, Point box, std::uint32_t stored) {
  for (Point& point : shape.points) {
    if ((stored & flipped_diagonally) != 0) std::swap(point[0], point[1]);
    if ((stored & flipped_horizontally) != 0) point[0] = 1 - point[0];
    if ((stored & flipped_vertically) != 0) point[1] = 1 - point[1];
    point = {corner[0] + point[0] * box[0], corner[1] + point[1] * box[1]};
  }
  return shape;
}

Outline ObjectDraft::outline() const {
  if (shape == TiledShape::point) return {{at}, false};
  if (shape == TiledShape::polygon || shape == TiledShape::polyline)
    return placed({points, shape == TiledShape::polygon}, *this);
  if (shape == TiledShape::ellipse)
    return placed({rounded_box(size, {size[0] / 2, size[1] / 2}), true}, *this);
  if (shape == TiledShape::capsule) {
    const double radius = math::smaller(size[0], size[1]) / 2;
    return placed({rounded_box(size, {radius, radius}), true}, *this);
  }
  return placed(Tile::shape_in({{{0, 0}, {1, 0}, {1, 1}, {0, 1}}, true}, corner_of(*this), size, 0), *this);
}

Vector<Outline> ObjectDraft::tile_shapes() const {
  Vector<Outline> shapes;
  if (tile == nullptr) return shapes;
  for (const Outline& own : tile->shapes)
    shapes.push_back(placed(Tile::shape_in(own, corner_of(*this), size, stored_tile), *this));
  return shapes;
}

}  // namespace wits::detail::tiled

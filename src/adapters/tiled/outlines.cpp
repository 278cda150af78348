// The geometry of objects and of tiles' collision shapes.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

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

struct Box {
  Point corner{};  ///< the top left one
  Point size{};
};

/// What an object fills, from its x and y and before it is turned.
Box box_of(const ObjectDraft& object) {
  Box box{.size = object.size};
  if (object.tile == nullptr) return box;
  const Tile& tile = *object.tile;
  const auto stretch = [&](std::size_t axis) {
    return tile.size[axis] > 0 ? object.size[axis] / tile.size[axis] : 1;
  };
  for (const std::size_t axis : {0U, 1U}) {
    const bool is_fitted = tile.keeps_aspect && tile.size[0] > 0 && tile.size[1] > 0;
    const double scale = is_fitted ? math::smaller(stretch(0), stretch(1)) : stretch(axis);
    if (is_fitted) box.size[axis] = tile.size[axis] * scale;
    box.corner[axis] = tile.offset[axis] * scale - tile.anchor[axis] * object.size[axis] +
                       (object.size[axis] - box.size[axis]) / 2;
  }
  return box;
}

/// Takes screen pixels from the object's x and y. Tiled turns an object on the screen, and not on the ground.
Outline placed(Outline outline, const ObjectDraft& object, const Projection& projection) {
  const auto [cosine, sine] = direction(object.degrees);
  const Point at = projection.to_screen(object.at);
  for (Point& point : outline.points)
    point = {at[0] + point[0] * cosine - point[1] * sine, at[1] + point[0] * sine + point[1] * cosine};
  return outline;
}

/// The diamond at the foot of a picture.
Outline footprint(const Box& box, const Projection& projection) {
  const double depth = box.size[0] * projection.tile[1] / projection.tile[0];
  return Tile::shape_in({{{0.5, 0}, {1, 0.5}, {0.5, 1}, {0, 0.5}}, true},
                        {box.corner[0], box.corner[1] + box.size[1] - depth}, {box.size[0], depth}, 0);
}

/// In the pixels of its file, from its x and y.
Outline own_outline(const ObjectDraft& object) {
  const auto [width, height] = object.size;
  if (object.shape == TiledShape::point) return {{Point{}}, false};
  if (object.shape == TiledShape::polygon || object.shape == TiledShape::polyline)
    return {object.points, object.shape == TiledShape::polygon};
  if (object.shape == TiledShape::ellipse) return {rounded_box(object.size, {width / 2, height / 2}), true};
  if (object.shape == TiledShape::capsule) {
    const double radius = math::smaller(width, height) / 2;
    return {rounded_box(object.size, {radius, radius}), true};
  }
  const Box box = box_of(object);
  return Tile::shape_in({{{0, 0}, {1, 0}, {1, 1}, {0, 1}}, true}, box.corner, box.size, 0);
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

Outline ObjectDraft::outline(const Projection& projection) const {
  if (tile != nullptr && projection.isometric)
    return placed(footprint(box_of(*this), projection), *this, projection);
  Outline drawn = own_outline(*this);
  for (Point& point : drawn.points) point = projection.to_screen(point);
  return placed(std::move(drawn), *this, projection);
}

Vector<Outline> ObjectDraft::tile_shapes(const Projection& projection) const {
  Vector<Outline> shapes;
  if (tile == nullptr) return shapes;
  const Box box = box_of(*this);
  for (const Outline& own : tile->shapes)
    shapes.push_back(placed(Tile::shape_in(own, box.corner, box.size, stored_tile), *this, projection));
  return shapes;
}

}  // namespace wits::detail::tiled

#pragma once

#include <adapters/tiles/canvas.hpp>

namespace wits::detail::tiled {

/// How a map is drawn. Screen pixels count from the top corner of tile (0, 0). An isometric map keeps its
/// objects in pixels of its own, with `tile[1]` of them along each side of a tile.
struct Projection {
  Point tile{};  ///< pixels
  bool isometric = false;

  [[nodiscard]] Point to_screen(Point object_pixels) const {
    if (!isometric) return object_pixels;
    const auto [x, y] = object_pixels;
    return {(x - y) * tile[0] / (2 * tile[1]), (x + y) / 2};
  }

  /// From screen pixels, moved by `offset` of them.
  [[nodiscard]] Outline in_tiles(Outline outline, Point offset) const {
    for (Point& point : outline.points) {
      point = {(point[0] + offset[0]) / tile[0], (point[1] + offset[1]) / tile[1]};
      if (isometric) point = {point[1] + point[0], point[1] - point[0]};
    }
    return outline;
  }

  /// Where the bottom left corner of a tile's picture is drawn.
  [[nodiscard]] Point foot_of(GridCell cell) const {
    const auto x = static_cast<double>(cell.x);
    const auto y = static_cast<double>(cell.y);
    if (!isometric) return {x * tile[0], (y + 1) * tile[1]};
    return {(x - y - 1) * tile[0] / 2, (x + y + 2) * tile[1] / 2};
  }
};

}  // namespace wits::detail::tiled

#pragma once

#include <cstdint>
#include <span>

#include "rules.hpp"

namespace wits::detail::tiled {

/// Pixels or tiles, with y down.
using Point = std::array<double, 2>;

struct Outline {
  Vector<Point> points{};
  bool closed = false;
};

/// What covering a cell does to it. A wall stays a wall; otherwise the last cost wins.
struct Paint {
  std::optional<float> cost{};  ///< 0 for a wall
  bool is_floor = false;

  explicit operator bool() const { return cost || is_floor; }
};

/// The costs of a grid in the making. Its coordinates are Tiled's, in tiles, and it clips what it is given.
class Canvas {
 public:
  Canvas(GridCell first, std::int32_t width, std::int32_t height, bool needs_floor);

  void paint(std::int64_t x, std::int64_t y, const Paint& paint);
  /// Covers the cells whose centres are inside. Where the shape passes between two neighbouring centres, it
  /// covers the cell that it is in, so that no wall is too thin to block. Returns false, with the job half
  /// done, once shapes have taken an absurd amount of work.
  [[nodiscard]] bool paint(const Outline& outline, const Paint& paint);

  /// Row by row.
  std::span<const float> finish();

 private:
  /// Follows the lines of centres that run along one axis. Returns whether it met the shape.
  bool scan(const Outline& outline, std::size_t along, const Paint& paint);
  [[nodiscard]] std::int64_t clip(double coordinate, std::size_t axis) const;

  std::array<std::int64_t, 2> first_;
  std::array<std::int64_t, 2> size_;
  Vector<float> costs_;
  Vector<bool> has_floor_;
  Vector<double> crossings_;
  std::uint64_t work_ = 0;
};

}  // namespace wits::detail::tiled

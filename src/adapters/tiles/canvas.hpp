#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <wits/adapters/tiled.hpp>

namespace wits::detail::tiled {

/// Pixels or tiles, with y down.
using Point = std::array<double, 2>;

struct Outline {
  Vector<Point> points{};
  bool closed = false;

  /// Each needs a point.
  [[nodiscard]] Point mean() const;
  [[nodiscard]] Point extent() const;
};

/// What covering a cell does to it. A wall stays a wall; otherwise the last cost wins.
struct Paint {
  std::optional<float> cost{};  ///< 0 for a wall
  bool is_floor = false;

  explicit operator bool() const { return cost || is_floor; }
};

/// A rectangle of tiles.
struct Area {
  GridCell first{};
  std::int32_t width = 0;
  std::int32_t height = 0;
};

/// The costs of a grid in the making. Its coordinates are the map's, in tiles, and it clips what it is given.
class Canvas {
 public:
  Canvas(const Area& area, bool needs_floor);

  /// Row by row; none outside.
  [[nodiscard]] std::optional<std::size_t> index_of(std::int64_t x, std::int64_t y) const;
  [[nodiscard]] std::optional<std::size_t> index_of(Point point) const;

  void paint(std::int64_t x, std::int64_t y, const Paint& paint);
  /// Covers the cells whose centres are inside. Where the shape passes between two neighbouring centres, it
  /// covers the cell that it is in, so that no wall is too thin to block; but a wall that runs along their
  /// border is a fence. Returns false, with the job half done, once shapes have taken an absurd amount of
  /// work.
  [[nodiscard]] bool paint(const Outline& outline, const Paint& paint);
  /// Blocks the cells that no floor covers, if the map needs floors.
  void block_bare_cells();

  [[nodiscard]] std::span<float> costs() { return costs_; }
  /// As `TiledFences::sides`, those beside a wall included.
  [[nodiscard]] Vector<std::uint8_t>& fences() { return fences_; }

 private:
  struct Crossing {
    double at = 0;
    bool is_on_border = false;  ///< the whole edge runs along the nearest border between tiles
  };

  void find_crossings(const Outline& outline, std::size_t along, double line);
  /// Follows the lines of centres that run along one axis. Returns whether it met the shape.
  bool scan(const Outline& outline, std::size_t along, const Paint& paint);
  void paint_stretch(Crossing start, Crossing end, std::size_t along, std::int64_t line, const Paint& paint);
  [[nodiscard]] std::int64_t clip(double coordinate, std::size_t axis) const;

  std::array<std::int64_t, 2> first_;
  std::array<std::int64_t, 2> size_;
  Vector<float> costs_;
  Vector<bool> has_floor_;
  Vector<std::uint8_t> fences_;
  Vector<Crossing> crossings_;
  std::uint64_t work_ = 0;
};

}  // namespace wits::detail::tiled

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "cut_triangles.hpp"
#include "wall_job.hpp"

namespace wits::detail {

/// Finds the true walls in a column. A wall is an edge of a walkable triangle with no floor beyond it, or the
/// outline of whatever stands between a step and a head above one. Lengths are in cells.
class WallTracer {
 public:
  /// The triangles are in the order of their first rows by the time of the first `trace`.
  WallTracer(const BakePlan& plan, const Vector<CutTriangle>& triangles);

  /// As `Sampler::trace_walls`. The result does not depend on the order of the level's triangles.
  void trace(GridCell cell, FunctionRef<bool(float)> is_wanted, Vector<TrueWall>& walls);

 private:
  /// A number that changes evenly over the ground.
  struct Slope {
    Place rise{};
    double base = 0;

    [[nodiscard]] double at(Place spot) const { return base + rise.dot(spot); }
  };

  /// A triangle seen from above.
  struct Plate {
    const CutTriangle* triangle = nullptr;
    double winding = 0;  ///< 1 if it lies to the left of its edges, -1 to the right, 0 if it is upright
    std::array<Slope, 3> depths{};  ///< how far inside each edge
    Slope height{};                 ///< metres
    double low_y = 0;
    double high_y = 0;
    double low_x = 0;  ///< in and near the present row
    double high_x = 0;

    /// False only if it misses the square with this centre and half side.
    [[nodiscard]] bool comes_near(Place center, double half) const;
  };

  /// The part of a line between two distances along it.
  struct Stretch {
    Place origin{};
    Place along{};
    double first = 0;
    double last = 0;

    [[nodiscard]] bool is_empty() const { return !(first < last); }
    [[nodiscard]] Place at(double distance) const { return origin + along * distance; }
    [[nodiscard]] Stretch moved_left(double by) const {
      return {origin + along.left() * by, along, first, last};
    }
    /// Keeps the part where the number is at least `least`.
    void keep(const Slope& number, double least);
  };

  struct Found {
    Stretch line{};
    double height = 0;
    TrueWall::Kind kind = TrueWall::Kind::face;
  };

  static Plate plate_of(const CutTriangle& triangle);
  void begin_row(std::int32_t row);
  void trace_floor(const Plate& floor, Place center);
  void find_drops(const Plate& floor);
  void find_outline(const Plate& floor, const Plate& solid);
  void add_face(const Plate& floor, Place from, Place to);
  [[nodiscard]] Stretch in_column(Place from, Place to) const;
  static Stretch part_near(const Plate& floor, Stretch line, double low, double high, const Plate& other);
  bool strike_where(const Plate& floor, const Stretch& probe, double low, double high,
                    std::span<const Plate* const> others);
  [[nodiscard]] bool is_bank(const Plate& floor, const Stretch& line) const;
  bool strike_covered(const Plate& floor, const Stretch& line);
  void strike_overhang(const Plate& floor, const Stretch& probe);
  void keep_unstruck(const Plate& floor, Stretch line, TrueWall::Kind kind);
  void merge_found(Vector<TrueWall>& walls);

  const BakePlan& plan_;
  const Vector<CutTriangle>& triangles_;
  double step_;   ///< metres
  double hair_;   ///< how far beside a line the floor is probed
  double crack_;  ///< a gap or bevel in the floor that is narrower than this is walked over
  GridCell cell_{0, -1};
  std::size_t next_triangle_ = 0;
  Vector<Plate> row_plates_;  ///< by `low_x`
  std::size_t next_plate_ = 0;
  Vector<const Plate*> plates_;    ///< those whose x holds the column
  Vector<const Plate*> nearby_;    ///< of those, the ones in and near it
  Vector<const Plate*> walkable_;  ///< of those, the ones near one floor's height, bar the upright ones
  Vector<const Plate*> steep_;
  Vector<std::array<double, 2>> struck_;
  Vector<Found> found_;
};

}  // namespace wits::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <wits/core/random.hpp>
#include <wits/nav/search.hpp>
#include <wits/scenario/level.hpp>

namespace wits::detail {

/// Where the members of a group land.
struct Scatter {
  std::optional<Vec3> center{};   ///< metres; empty means anywhere on the map, or the origin without one
  std::optional<float> radius{};  ///< metres; on a map, of walking. Empty means no limit, or 10 without a map
  float min_radius = 0;           ///< metres, in the same way
  float height = 0;               ///< metres above the floor
};

/// Finds places on one level. It surveys the level once, and after that a group costs as much as its ring.
class Scatterer {
 public:
  /// The level must outlive it.
  explicit Scatterer(const Level& level) : level_(level) {}

  /// On a map, places are the centres of different cells while those last, all in its largest connected
  /// region. If the ring has too few, the cells nearest to it make up the number.
  Result<Vector<Vec3>> places(const Scatter& scatter, std::size_t count, Random& random);

 private:
  struct Reached {
    GridCell cell;
    std::uint32_t steps;
  };

  [[nodiscard]] std::size_t index_of(GridCell cell) const;
  /// Marks the unmarked cells that straight steps reach, and lists them nearest first, until `is_enough`.
  Vector<Reached> flood(GridCell start, FunctionRef<bool(std::span<const Reached>)> is_enough);
  void find_largest_region();
  [[nodiscard]] GridCell nearest_in_region(Vec3 point) const;
  Vector<Reached> ring(const Scatter& scatter, std::size_t count);
  Result<Vector<Vec3>> places_on_grid(const Scatter& scatter, std::size_t count, Random& random);
  Result<Vector<Vec3>> places_on_mesh(const Scatter& scatter, std::size_t count, Random& random);

  const Level& level_;
  Vector<std::uint8_t> is_marked_;  ///< for each cell; none is between floods
  Vector<Reached> region_;
  Vector<std::uint32_t> ranks_;  ///< for each cell, its place in the region from 1, or 0
  std::optional<Vector<Vec3>> largest_part_;
  NavSearch search_;
};

}  // namespace wits::detail

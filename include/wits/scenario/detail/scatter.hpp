#pragma once

#include <cstddef>
#include <optional>
#include <wits/core/random.hpp>
#include <wits/scenario/level.hpp>

namespace wits::detail {

/// Where the members of a group land.
struct Scatter {
  std::optional<Vec3> center{};   ///< metres; empty means anywhere on the map, or the origin without one
  std::optional<float> radius{};  ///< metres; on a map, of walking. Empty means no limit, or 10 without a map
  float min_radius = 0;           ///< metres, in the same way
  float height = 0;               ///< metres above the floor

  /// On a map, places are the centres of different cells while those last, all in its largest connected
  /// region. If the ring has too few, the cells nearest to it make up the number.
  [[nodiscard]] Result<Vector<Vec3>> places(const Level& level, std::size_t count, Random& random) const;
};

}  // namespace wits::detail

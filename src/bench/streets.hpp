#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>
#include <wits/core/random.hpp>
#include <wits/grid.hpp>

namespace wits::bench {

/// A square town in cells of 1 m, with a house of 8 by 6 m on each block of 16 by 12 m.
class Streets {
 public:
  explicit Streets(std::uint32_t side) : side_(side) {
    std::vector<float> costs(std::size_t{side_} * side_, 1);
    for (std::uint32_t cell = 0; cell < costs.size(); ++cell) {
      if (is_house(cell % side_, cell / side_)) costs[cell] = 0;
    }
    grid_ = make_shared_object<Grid>(*Grid::from_costs(side_, side_, costs));
  }
  static Streets of_area(double square_metres) {
    return Streets(static_cast<std::uint32_t>(std::sqrt(square_metres)));
  }

  [[nodiscard]] const Shared<Grid>& grid() const { return grid_; }

  /// A street cell within `range` metres on each axis, from a seeded sequence.
  Vec3 near(Vec3 center, std::uint32_t range) {
    const auto along = [&](float middle) {
      const auto at = static_cast<std::uint32_t>(middle);
      const std::uint32_t low = at - std::min(at, range);
      return low + random_.below(std::min(at + range, side_) - low);
    };
    for (;;) {
      const std::uint32_t x = along(center.x);
      const std::uint32_t z = along(center.z);
      if (!is_house(x, z)) return {static_cast<float>(x) + 0.5F, 0, static_cast<float>(z) + 0.5F};
    }
  }
  Vec3 anywhere() { return near({}, side_); }

 private:
  static bool is_house(std::uint32_t x, std::uint32_t z) { return x % 16 >= 8 && z % 12 >= 6; }

  std::uint32_t side_;
  Shared<Grid> grid_;
  Random random_ = Random::mixed(1, 0);
};

}  // namespace wits::bench

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <wits/grid/grid.hpp>

/// The `.map` and `.scen` files of the Moving AI benchmarks. `file` only names the source in errors.
namespace wits {

/// One line of a `.scen` file.
struct MovingAIProblem {
  std::int32_t bucket = 0;
  std::string map{};
  std::int32_t map_width = 0;
  std::int32_t map_height = 0;
  GridCell start{};
  GridCell goal{};
  double optimal_length = 0;  ///< cells
  std::uint32_t line = 0;     ///< in the file, from 1
};

/// `.`, `G` and `S` are walkable. `@`, `O`, `T` and `W` (water) are blocked.
Result<Grid> read_moving_ai_map(std::string_view bytes, std::string_view file = {},
                                const GridPlacement& placement = {});
Result<Vector<MovingAIProblem>> read_moving_ai_problems(std::string_view bytes, std::string_view file = {});

/// These judge by the first line alone, so that a damaged file still reaches its own reader.
bool looks_like_moving_ai_map(std::string_view bytes);
bool looks_like_moving_ai_problems(std::string_view bytes);

}  // namespace wits

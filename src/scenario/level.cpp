#include <wits/grid/moving_ai.hpp>
#include <wits/scenario/level.hpp>

namespace wits {

Result<Level> read_grid_level(const LevelSource& source) {
  Result<Grid> grid =
      read_moving_ai_map(source.bytes, source.file, {.cell_size = source.cell_size.value_or(1)});
  WITS_TRY(grid);
  return Level{.grid = share(std::move(*grid))};
}

}  // namespace wits

#pragma once

#include <string>
#include <utility>
#include <wits/grid/moving_ai.hpp>
#include <wits/scenario/level.hpp>

namespace wits {

WITS_IMPL Result<Level> read_grid_level(const LevelSource& source) {
  if (!source.options.is_null()) {
    const SourcePlace place{"map.options", std::string(source.options_file), source.options.line(),
                            source.options.column()};
    return Error(ErrorCode::unknown_key, place, "a Moving AI map takes no options");
  }
  Result<Grid> grid =
      read_moving_ai_map(source.bytes, source.file, {.cell_size = source.cell_size.value_or(1)});
  WITS_TRY(grid);
  return Level::of(std::move(*grid));
}

}  // namespace wits

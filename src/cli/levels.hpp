#pragma once

#include <cstdint>
#include <string_view>
#include <wits/scenario.hpp>

namespace wits::cli {

enum class MapFormat : std::uint8_t { unknown, moving_ai, tiled, ldtk, obj };

/// Told by the content, and failing that by the name. glTF and saved navmeshes count as OBJ.
MapFormat format_of(std::string_view bytes, std::string_view file);

/// What `wits check` says of a map. Its `notes`, if it has any, are sentences for the designer.
Result<Value> summarise_map(std::string_view bytes, std::string_view file);

/// Reads a map of any format that this build knows.
Result<Level> read_level(const LevelSource& source);
/// The same for a recording, which must play even if its map has no walls or no floor.
Result<Level> read_recorded_level(const LevelSource& source);

/// A map for paths from cell to cell.
struct CellLevel {
  Grid grid{};
  /// Set if the map has fences, which a search of the grid alone would give too much room.
  Function<GridPath(GridCell from, GridCell to, const GridPathOptions& options)> find_fenced_path{};
};

/// Reads a map of any format but OBJ.
Result<CellLevel> read_cell_level(const LevelSource& source);

Value summarise_grid(std::string_view kind, const Grid& grid);
Error missing_adapter(std::string_view adapter, std::string_view file);

template <class Options>
Result<Options> map_options(const LevelSource& source) {
  if (source.options.is_null()) return Options{};
  return from_value<Options>(source.options, {.file = source.options_file, .authored = true});
}

/// Has a scenario reach the disk and every map format.
ScenarioOptions scenario_options(std::string_view file);

}  // namespace wits::cli

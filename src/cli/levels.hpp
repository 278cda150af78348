#pragma once

#include <wits/scenario.hpp>

namespace wits::cli {

enum class MapFormat : std::uint8_t { unknown, moving_ai, tiled, obj };

/// Told by the content, and failing that by the name. glTF counts as OBJ, whose reader refuses it by name.
MapFormat format_of(std::string_view bytes, std::string_view file);

/// What `wits check` says of a map.
Result<Value> summarise_map(std::string_view bytes, std::string_view file);

/// Reads a map of any format that this build knows.
Result<Level> read_level(const LevelSource& source);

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

#include "levels.hpp"

#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/grid/moving_ai.hpp>

#include "mesh_levels.hpp"
#include "read_file.hpp"
#include "tiled_levels.hpp"

namespace wits::cli {
namespace {

bool is_of_tiles(MapFormat format) { return format == MapFormat::tiled || format == MapFormat::ldtk; }

}  // namespace

MapFormat format_of(std::string_view bytes, std::string_view file) {
  if (looks_like_moving_ai_map(bytes)) return MapFormat::moving_ai;
  if (is_ldtk(bytes)) return MapFormat::ldtk;
  if (is_tiled(bytes)) return MapFormat::tiled;
  if (is_mesh(bytes)) return MapFormat::obj;
  if (has_extension(file, ".tmx") || has_extension(file, ".tmj")) return MapFormat::tiled;
  if (has_extension(file, ".ldtk") || has_extension(file, ".ldtkl")) return MapFormat::ldtk;
  if (has_extension(file, ".obj") || has_extension(file, ".gltf") || has_extension(file, ".glb"))
    return MapFormat::obj;
  return has_extension(file, ".map") ? MapFormat::moving_ai : MapFormat::unknown;
}

Result<Level> read_level(const LevelSource& source) {
  const MapFormat format = format_of(source.bytes, source.file);
  if (is_of_tiles(format)) return read_tiled_level(source, format, Doubts::refuse);
  return format == MapFormat::obj ? read_mesh_level(source) : read_grid_level(source);
}

Result<Level> read_recorded_level(const LevelSource& source) {
  const MapFormat format = format_of(source.bytes, source.file);
  return is_of_tiles(format) ? read_tiled_level(source, format, Doubts::ignore) : read_level(source);
}

Result<CellLevel> read_cell_level(const LevelSource& source) {
  const MapFormat format = format_of(source.bytes, source.file);
  if (is_of_tiles(format)) return read_tiled_cells(source, format);
  const Result<Level> level = read_grid_level(source);
  WITS_TRY(level);
  return CellLevel{*level->grid};
}

Result<Value> summarise_map(std::string_view bytes, std::string_view file) {
  const MapFormat format = format_of(bytes, file);
  if (is_of_tiles(format)) return summarise_tiled(bytes, file, format);
  if (format == MapFormat::obj) return summarise_mesh(bytes, file);
  const Result<Grid> grid = read_moving_ai_map(bytes, file);
  WITS_TRY(grid);
  Value summary = summarise_grid("map", *grid);
  if (grid->walkable_count() == 0) return summary.set("notes", Value::array({"the map has no floor"}));
  if (std::cmp_equal(grid->walkable_count(), std::int64_t{grid->width()} * grid->height()))
    return summary.set("notes", Value::array({"the map has no walls"}));
  return summary;
}

Value summarise_grid(std::string_view kind, const Grid& grid) {
  return Value::object({{"kind", kind},
                        {"width", grid.width()},
                        {"height", grid.height()},
                        {"walkable", grid.walkable_count()}});
}

Error missing_adapter(std::string_view adapter, std::string_view file) {
  return {ErrorCode::unsupported, place_in_text({}, 0, file),
          detail::concat("this wits was built without its ", adapter, " adapter")};
}

ScenarioOptions scenario_options(std::string_view file) {
  return {.file = file,
          .read_file = [](std::string_view path) { return read_authored_file(path); },
          .read_level = &read_level};
}

}  // namespace wits::cli

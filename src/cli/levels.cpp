#include "levels.hpp"

#include <wits/grid/moving_ai.hpp>

#include "mesh_levels.hpp"
#include "read_file.hpp"
#include "tiled_levels.hpp"

namespace wits::cli {

MapFormat format_of(std::string_view bytes, std::string_view file) {
  if (looks_like_moving_ai_map(bytes)) return MapFormat::moving_ai;
  if (is_tiled(bytes)) return MapFormat::tiled;
  if (is_mesh(bytes)) return MapFormat::obj;
  if (has_extension(file, ".tmx") || has_extension(file, ".tmj")) return MapFormat::tiled;
  if (has_extension(file, ".obj") || has_extension(file, ".gltf") || has_extension(file, ".glb"))
    return MapFormat::obj;
  return has_extension(file, ".map") ? MapFormat::moving_ai : MapFormat::unknown;
}

Result<Level> read_level(const LevelSource& source) {
  const MapFormat format = format_of(source.bytes, source.file);
  if (format == MapFormat::tiled) return read_tiled_level(source);
  return format == MapFormat::obj ? read_mesh_level(source) : read_grid_level(source);
}

Result<Value> summarise_map(std::string_view bytes, std::string_view file) {
  const MapFormat format = format_of(bytes, file);
  if (format == MapFormat::tiled) return summarise_tiled(bytes, file);
  if (format == MapFormat::obj) return summarise_mesh(bytes, file);
  const Result<Grid> grid = read_moving_ai_map(bytes, file);
  WITS_TRY(grid);
  return summarise_grid("map", *grid);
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

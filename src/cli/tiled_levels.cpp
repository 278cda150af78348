#include "tiled_levels.hpp"

#ifdef WITS_HAS_TILED

#include <wits/adapters/tiled.hpp>

namespace wits::cli {

bool is_tiled(std::string_view bytes) { return looks_like_tiled(bytes); }

Result<Level> read_tiled_level(const LevelSource& source) {
  Result<TiledOptions> options = map_options<TiledOptions>(source);
  WITS_TRY(options);
  options->cell_size = source.cell_size.value_or(options->cell_size);
  Result<TiledMap> map = read_tiled(source.bytes, source.file, *options, source.read_file);
  WITS_TRY(map);
  Level level = Level::of(std::move(map->grid));
  for (const Vector<TiledObject>* objects : {&map->spawns, &map->objects}) {
    for (const TiledObject& object : *objects) {
      if (!object.name.empty()) level.points.push_back({object.name, object.position});
      if (!object.name.empty() && object.points.size() > 1)
        level.routes.push_back({object.name, object.points});
    }
  }
  return level;
}

Result<Value> summarise_tiled(std::string_view bytes, std::string_view file) {
  const Result<TiledMap> map = read_tiled(bytes, file, {}, scenario_options({}).read_file);
  WITS_TRY(map);
  Value layers = Value::array();
  for (const TiledLayer& layer : map->layers)
    layers.push_back(Value::object({{"name", layer.path}, {"cells", layer.cells}}));
  return summarise_grid("tiled", map->grid)
      .set("layers", layers)
      .set("objects", map->objects.size())
      .set("spawns", map->spawns.size())
      .set("routes", map->routes.size());
}

}  // namespace wits::cli

#else

namespace wits::cli {

bool is_tiled(std::string_view /*bytes*/) { return false; }
Result<Level> read_tiled_level(const LevelSource& source) { return missing_adapter("tiled", source.file); }
Result<Value> summarise_tiled(std::string_view /*bytes*/, std::string_view file) {
  return missing_adapter("tiled", file);
}

}  // namespace wits::cli

#endif

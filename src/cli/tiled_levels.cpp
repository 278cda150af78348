#include "tiled_levels.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/adapters/ldtk.hpp>
#include <wits/adapters/tiled.hpp>

namespace wits::cli {
namespace {

std::string_view adapter_for(MapFormat format) { return format == MapFormat::ldtk ? "ldtk" : "tiled"; }

}  // namespace

#ifdef WITS_HAS_TILED
bool is_tiled(std::string_view bytes) { return looks_like_tiled(bytes); }
#else
bool is_tiled(std::string_view /*bytes*/) { return false; }
#endif

#ifdef WITS_HAS_LDTK
bool is_ldtk(std::string_view bytes) { return looks_like_ldtk(bytes); }
#else
bool is_ldtk(std::string_view /*bytes*/) { return false; }
#endif

#if defined(WITS_HAS_TILED) || defined(WITS_HAS_LDTK)

namespace {

Result<TiledMap> read_tiles(const LevelSource& source, MapFormat format) {
#ifdef WITS_HAS_TILED
  if (format == MapFormat::tiled) {
    Result<TiledOptions> options = map_options<TiledOptions>(source);
    WITS_TRY(options);
    options->cell_size = source.cell_size.value_or(options->cell_size);
    return read_tiled(source.bytes, source.file, *options, source.read_file);
  }
#endif
#ifdef WITS_HAS_LDTK
  if (format == MapFormat::ldtk) {
    Result<LdtkOptions> options = map_options<LdtkOptions>(source);
    WITS_TRY(options);
    options->map.cell_size = source.cell_size.value_or(options->map.cell_size);
    return read_ldtk(source.bytes, source.file, *options, source.read_file);
  }
#endif
  return missing_adapter(adapter_for(format), source.file);
}

/// Says where the tool takes the options that the refusal names.
Result<void> check_usable(const TiledMap& map, std::string_view advice) {
  if (map.usable) return {};
  const Error& error = map.usable.error();
  return Error(error.code, error.place, detail::concat(error.cause, " (", advice, ')'));
}

}  // namespace

Result<Level> read_tiled_level(const LevelSource& source, MapFormat format, Doubts doubts) {
  Result<TiledMap> map = read_tiles(source, format);
  WITS_TRY(map);
  if (doubts == Doubts::ignore) map->usable = {};
  WITS_TRY(check_usable(*map, "in the \"options\" of the scenario's own \"map\""));
  return make_level(*map);
}

Result<CellLevel> read_tiled_cells(const LevelSource& source, MapFormat format) {
  Result<TiledMap> map = read_tiles(source, format);
  WITS_TRY(map);
  WITS_TRY(check_usable(*map, "here with --wall-layer, --no-wall-layers or --floor-layer"));
  if (map->fences.empty()) return CellLevel{std::move(map->grid)};
  const Shared<const TiledMap> fenced = share(std::move(*map));
  return CellLevel{fenced->grid, [fenced](GridCell from, GridCell to, const GridPathOptions& options) {
                     return find_path(*fenced, from, to, options);
                   }};
}

Result<Value> summarise_tiled(std::string_view bytes, std::string_view file, MapFormat format) {
  const Result<TiledMap> map =
      read_tiles({.bytes = bytes, .file = file, .read_file = scenario_options({}).read_file}, format);
  WITS_TRY(map);
  Value layers = Value::array();
  for (const TiledLayer& layer : map->layers)
    layers.push_back(Value::object({{"name", layer.path}, {"cells", layer.cells}}));
  Value summary = summarise_grid(adapter_for(format), map->fences.empty() ? map->grid : map->fences.ground)
                      .set("layers", layers)
                      .set("objects", map->objects.size())
                      .set("spawns", map->spawns.size())
                      .set("routes", map->routes.size());
  std::size_t fences = 0;
  for (const std::uint8_t sides : map->fences.sides) fences += static_cast<std::size_t>(std::popcount(sides));
  if (fences > 0) summary.set("fences", fences);
  Value notes;
  for (const Name& note : map->notes) notes.push_back(note);
  if (!notes.is_null()) summary.set("notes", notes);
  return summary;
}

#else

Result<Level> read_tiled_level(const LevelSource& source, MapFormat format, Doubts /*doubts*/) {
  return missing_adapter(adapter_for(format), source.file);
}
Result<CellLevel> read_tiled_cells(const LevelSource& source, MapFormat format) {
  return missing_adapter(adapter_for(format), source.file);
}
Result<Value> summarise_tiled(std::string_view /*bytes*/, std::string_view file, MapFormat format) {
  return missing_adapter(adapter_for(format), file);
}

#endif

}  // namespace wits::cli

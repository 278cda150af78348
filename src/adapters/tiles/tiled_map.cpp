#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <wits/adapters/tiled.hpp>

#include "fences.hpp"

namespace wits {
namespace {

std::int32_t saturated(std::int64_t value) {
  return static_cast<std::int32_t>(math::clamp<std::int64_t>(value, INT32_MIN, INT32_MAX));
}

template <class Item, class Fits>
const Item* first_that(const Vector<Item>& items, Fits fits) {
  const auto found = std::find_if(items.begin(), items.end(), fits);
  return found != items.end() ? &*found : nullptr;
}

}  // namespace

std::uint32_t TiledLayer::tile_at(GridCell tile) const {
  for (const TiledChunk& chunk : chunks) {
    const std::int64_t x = std::int64_t{tile.x} - chunk.first.x;
    const std::int64_t y = std::int64_t{tile.y} - chunk.first.y;
    if (x >= 0 && y >= 0 && x < chunk.width && y < chunk.height)
      return chunk.tiles[static_cast<std::size_t>(y * chunk.width + x)] & TiledChunk::id_mask;
  }
  return 0;
}

GridCell TiledMap::cell_of(GridCell tile) const {
  return {saturated(std::int64_t{tile.x} - first_tile.x), saturated(std::int64_t{tile.y} - first_tile.y)};
}

GridCell TiledMap::tile_of(GridCell cell) const {
  return {saturated(std::int64_t{cell.x} + first_tile.x), saturated(std::int64_t{cell.y} + first_tile.y)};
}

const TiledLayer* TiledMap::find_layer(std::string_view name) const {
  const TiledLayer* by_path = first_that(layers, [&](const TiledLayer& layer) { return layer.path == name; });
  return by_path != nullptr ? by_path
                            : first_that(layers, [&](const TiledLayer& layer) { return layer.name == name; });
}

const TiledObject* TiledMap::find_object(std::string_view name) const {
  return first_that(objects, [&](const TiledObject& object) { return object.name == name; });
}

const TiledObject* TiledMap::route_of(const TiledObject& object) const {
  for (const Value::Member& property : object.properties.members()) {
    if (!detail::same_key(property.name, "route") && !detail::same_key(property.name, "patrol")) continue;
    const TiledObject* found = first_that(routes, [&](const TiledObject& route) {
      return (route.id != 0 && property.value == Value(route.id)) ||
             (!route.name.empty() && property.value == Value(route.name));
    });
    if (found != nullptr) return found;
  }
  return nullptr;
}

Result<Level> make_level(const TiledMap& map) {
  WITS_TRY(map.usable);
  Level level;
  if (std::optional<Grid> fine = detail::tiled::fine_grid(map.fences)) {
    level.map = make_nav_map(share(std::move(*fine)));
  } else {
    level = Level::of(map.grid);
  }
  for (const Vector<TiledObject>* objects : {&map.spawns, &map.objects}) {
    for (const TiledObject& object : *objects) {
      if (!object.name.empty()) level.points.push_back({object.name, object.position});
      if (!object.name.empty() && object.points.size() > 1)
        level.routes.push_back({object.name, object.points});
    }
  }
  return level;
}

}  // namespace wits

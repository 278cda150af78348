#include <adapters/sniff.hpp>
#include <wits/adapters/tiled.hpp>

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

/// The name of the outermost element, less any namespace prefix.
std::string_view outer_element(std::string_view xml) {
  for (std::size_t at = 0; at < xml.size(); at = xml.find('<', at)) {
    const std::string_view tag = xml.substr(++at);
    if (tag.starts_with("!--")) at = xml.find("-->", at);
    if (tag.starts_with('!') || tag.starts_with('?')) continue;
    const std::string_view name = tag.substr(0, tag.find_first_of(" \t\r\n/>"));
    return name.substr(name.find(':') + 1);
  }
  return {};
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

bool looks_like_tiled(std::string_view bytes) {
  constexpr std::size_t longest_prologue = 1U << 16U;
  const std::string start = detail::ascii_start(bytes, longest_prologue);
  if (start.starts_with('<')) return outer_element(start) == "map";
  if (!start.starts_with('{') && !start.starts_with('/')) return false;
  // Tiled sorts its keys, so the first of these can follow all the tiles.
  return detail::has_outer_key(detail::ascii_start(bytes, bytes.size()),
                               {"infinite", "orientation", "tilesets", "renderorder"});
}

}  // namespace wits

#include "assets.hpp"

#include <adapters/tiles/words.hpp>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace wits::detail::tiled {
namespace {

constexpr double max_pixels = 1e12;

Value merged(const Source& source, const Value& at, Value base, const Value& own) {
  if (base.members().empty()) return own;
  if (own.members().empty() || !source.spend(at, base.members().size())) return base;
  for (const Value::Member& property : own.members()) base.set(property.name, property.value);
  return base;
}

Point anchor_of(const Source& source, const Value& tileset, Point usual) {
  constexpr std::array<std::string_view, 9> names{"topleft", "top",        "topright", "left",       "center",
                                                  "right",   "bottomleft", "bottom",   "bottomright"};
  constexpr std::array<double, 3> fractions{0, 0.5, 1};
  const Name alignment = source.text(tileset, "objectalignment");
  if (alignment.empty() || alignment == "unspecified") return usual;
  NearestName nearest(alignment);
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (alignment == names[index]) return {fractions[index % 3], fractions[index / 3]};
    nearest.consider(names[index]);
  }
  source.refuse(tileset["objectalignment"], nearest.unknown("object alignment"), ErrorCode::unknown_name);
  return {};
}

Vector<Point> read_points(const Source& source, const Value& node, std::string_view key) {
  const Value& given = node[key];
  Vector<Point> points;
  if (!given.is_string()) {
    for (const Value& point : source.list(node, key))
      points.push_back({source.number(point, "x", std::nullopt), source.number(point, "y", std::nullopt)});
  }
  const std::string_view text = given.is_string() ? given.as_string().view() : "";
  for (std::size_t at = text.find_first_not_of(blanks); at < text.size() && source.ok();) {
    const std::size_t comma = math::smaller(text.find(',', at), text.size() - 1);
    const std::size_t end = text.find_first_of(blanks, text.find_first_not_of(blanks, comma + 1));
    const std::optional<double> x = to_number(text.substr(at, comma - at));
    const std::optional<double> y = to_number(text.substr(comma + 1, end - comma - 1));
    if (!x || !y || std::abs(*x) > max_pixels || std::abs(*y) > max_pixels)
      source.refuse_within(
          given, at, concat("expected a point such as \"8,16\", found ", quote(text.substr(at, end - at))));
    points.push_back({x.value_or(0), y.value_or(0)});
    at = text.find_first_not_of(blanks, end);
  }
  if (points.empty()) source.refuse(given, concat("the ", key, " has no points"));
  return points;
}

void overlay_geometry(const Source& source, const Value& node, ObjectDraft& draft) {
  draft.at = {source.number(node, "x", draft.at[0]), source.number(node, "y", draft.at[1])};
  draft.size = {source.number(node, "width", draft.size[0]), source.number(node, "height", draft.size[1])};
  draft.degrees = source.number(node, "rotation", draft.degrees);
  for (const TiledShape shape : {TiledShape::point, TiledShape::ellipse, TiledShape::capsule}) {
    if (source.flag(node, enum_names(shape)[static_cast<std::size_t>(shape)])) draft.shape = shape;
  }
  for (const TiledShape shape : {TiledShape::polygon, TiledShape::polyline, TiledShape::text}) {
    const std::string_view key = enum_names(shape)[static_cast<std::size_t>(shape)];
    if (node[key].is_null()) continue;
    draft.shape = shape;
    if (shape != TiledShape::text) draft.points = read_points(source, node, key);
  }
}

std::uint32_t read_id(const Source& source, const Value& node, std::string_view key, double lowest) {
  return static_cast<std::uint32_t>(source.whole(node, key, std::nullopt, lowest, TiledChunk::id_mask));
}

std::uint32_t read_stored_tile(const Source& source, const Value& object) {
  return static_cast<std::uint32_t>(source.whole(object, "gid", 0, INT32_MIN, UINT32_MAX));
}

}  // namespace

Assets::Assets(const Source& map, Rules& rules, const Projection& projection) : map_(map), rules_(rules) {
  plain_.size = projection.tile;
  if (projection.isometric) plain_.anchor = {0.5, 1};
  for (const Value& reference : map.list(map.root(), "tilesets")) {
    const std::uint32_t first_id = read_id(map, reference, "firstgid", 1);
    Tileset& set = tileset(map, reference);
    set.first_id = first_id;
    // An empty tileset takes no ids, so the next one may start at the same place.
    by_first_id_[first_id] = &set;
  }
}

const Tile& Assets::Tileset::tile(std::uint32_t local_id) const {
  const auto found = tiles.find(local_id);
  return found != tiles.end() ? found->second : plain;
}

const Tile& Assets::tile(std::uint32_t id) const {
  auto set = by_first_id_.upper_bound(id);
  if (set == by_first_id_.begin()) return plain_;
  --set;
  return set->second->tile(id - set->first);
}

Assets::Tileset& Assets::tileset(const Source& source, const Value& reference) {
  const bool is_embedded = source.text(reference, "source").empty();
  const auto [entry, is_new] =
      tilesets_.try_emplace(is_embedded ? concat("//:", tilesets_.size())
                                        : source.path_to(source.text(reference, "source").view()));
  if (!is_new) return entry->second;
  entry->second.plain = plain_;
  if (is_embedded) {
    read_tileset(source, reference, entry->second);
  } else if (const std::optional<Source> file = source.open(reference, "source", "tileset")) {
    read_tileset(*file, file->root(), entry->second);
  }
  return entry->second;
}

void Assets::read_tileset(const Source& source, const Value& node, Tileset& into) {
  Tile& plain = into.plain;
  plain.size = {source.number(node, "tilewidth", plain.size[0], 0),
                source.number(node, "tileheight", plain.size[1], 0)};
  plain.offset = {source.number(node["tileoffset"], "x", 0), source.number(node["tileoffset"], "y", 0)};
  plain.anchor = anchor_of(source, node, plain.anchor);
  plain.fills_cell = source.text(node, "tilerendersize") == "grid";
  plain.keeps_aspect = source.text(node, "fillmode") == "preserve-aspect-fit";
  if (const Value& grid = node["grid"]; source.text(grid, "orientation") == "isometric") {
    plain.editor = {{source.number(grid, "width", std::nullopt, 1, 1e6),
                     source.number(grid, "height", std::nullopt, 1, 1e6)},
                    true};
  }
  plain.effect = rules_.effect_of(source, source.properties(node), source.text(node, "class"));

  const auto tile_with = [&](const Value& holder) -> Tile& {
    return into.tiles.try_emplace(read_id(source, holder, "id", 0), plain).first->second;
  };
  if (const Name name = source.text(node, "name"); is_usual_wall(name) && !is_scenery_wall(name))
    into.tiles.try_emplace(0, plain).first->second.is_first_mark = true;
  if (!node["tiles"].is_object()) {
    for (const Value& entry : source.list(node, "tiles")) read_tile(source, entry, tile_with(entry));
  }
  // Before 1.2, Tiled's JSON kept tiles and their properties in two objects, by id.
  for (const std::string_view key : {"tiles", "tileproperties"}) {
    for (const Value::Member& entry : node[key].members()) {
      Value id(entry.name);
      id.set_origin(entry.value.line(), entry.value.column());
      read_tile(source, key == "tiles" ? entry.value : Value::object({{"properties", entry.value}}),
                tile_with(Value::object({{"id", id}})));
    }
  }
}

void Assets::read_tile(const Source& source, const Value& node, Tile& tile) {
  if (const Name type = source.class_of(node); !type.empty()) tile.type = type;
  tile.properties = source.properties(node);
  tile.effect = rules_.effect_of(source, tile.properties, tile.type).over(tile.effect);
  for (const std::size_t axis : {0U, 1U}) {
    const std::string_view side = axis == 0 ? "width" : "height";
    double& size = tile.size[axis];
    size = source.number(node["image"], side, size, 0);
    size = source.number(node, concat("image", side), size, 0);
    size = source.number(node, side, size, 0);
  }
  if (!source.reading().options.collision_shapes || tile.size[0] < 1 || tile.size[1] < 1) return;
  for (const Value& object : source.list(node["objectgroup"], "objects")) {
    ObjectDraft shape;
    overlay_geometry(source, object, shape);
    // A point there marks a spot, such as where a shot starts.
    if (shape.shape == TiledShape::point || !source.ok()) continue;
    Outline drawn = shape.outline(tile.editor);
    // An isometric editor shows the tile standing on one cell, from whose top corner it measures.
    for (Point& point : tile.editor.isometric ? std::span(drawn.points) : std::span<Point>())
      point = {point[0] + tile.editor.tile[0] / 2, point[1] + tile.size[1] - tile.editor.tile[1]};
    tile.shapes.push_back(Tile::shape_in(std::move(drawn), {}, {1 / tile.size[0], 1 / tile.size[1]}, 0));
    source.spend(object, tile.shapes.back().points.size());
  }
}

void Assets::overlay(const Source& source, const Value& node, ObjectDraft& draft) {
  if (const Name name = source.text(node, "name"); !name.empty()) draft.name = name;
  if (const Name type = source.class_of(node); !type.empty()) draft.type = type;
  overlay_geometry(source, node, draft);
  const Value properties = source.properties(node);
  draft.properties = merged(source, node, draft.properties, properties);
  draft.effect = rules_.effect_of(source, properties, source.class_of(node)).over(draft.effect);
}

const ObjectDraft& Assets::object_template(const Value& node) {
  const auto [entry, is_new] = templates_.try_emplace(map_.path_to(map_.text(node, "template").view()));
  ObjectDraft& draft = entry->second;
  const std::optional<Source> file = is_new ? map_.open(node, "template", "template") : std::nullopt;
  if (!file) return draft;
  const Value& object = file->root()["object"];
  if (!object.is_object()) file->refuse(file->root(), "the template has no object", ErrorCode::missing_key);
  overlay(*file, object, draft);

  // A template numbers its tile from a tileset of its own.
  const std::uint32_t stored = read_stored_tile(*file, object);
  const std::uint32_t id = stored & TiledChunk::id_mask;
  if (id == 0) return draft;
  const Value& reference = file->root()["tileset"];
  if (!reference.is_object() || id < read_id(*file, reference, "firstgid", 1)) {
    file->refuse(object, "the template has no tileset for its tile", ErrorCode::missing_key);
    return draft;
  }
  const std::uint32_t local_id = id - read_id(*file, reference, "firstgid", 1);
  const Tileset& set = tileset(*file, reference);
  draft.tile = &set.tile(local_id);
  draft.stored_tile =
      (stored - id) | (set.first_id != 0 ? (set.first_id + local_id) & TiledChunk::id_mask : 0);
  return draft;
}

ObjectDraft Assets::object(const Value& node) {
  ObjectDraft draft = map_.text(node, "template").empty() ? ObjectDraft{} : object_template(node);
  overlay(map_, node, draft);
  if (const std::uint32_t stored = read_stored_tile(map_, node); (stored & TiledChunk::id_mask) != 0) {
    draft.stored_tile = stored;
    draft.tile = &tile(stored & TiledChunk::id_mask);
  }
  if (draft.tile != nullptr) {
    draft.shape = TiledShape::tile;
    if (draft.type.empty()) draft.type = draft.tile->type;
    if (draft.size == Point{}) draft.size = draft.tile->size;
    draft.properties = merged(map_, node, draft.tile->properties, draft.properties);
    draft.effect = draft.effect.over(draft.tile->effect);
  }
  if (draft.shape == TiledShape::rectangle && draft.size == Point{}) draft.shape = TiledShape::point;
  return draft;
}

}  // namespace wits::detail::tiled

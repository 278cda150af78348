// Lays the layers of the chosen levels on one lattice, and hands them to the builder.
#include <adapters/sniff.hpp>
#include <adapters/tiles/map_builder.hpp>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include "project.hpp"

namespace wits {
namespace detail::ldtk {
namespace {

using tiled::Area;
using tiled::ObjectSketch;
using tiled::Point;

/// A layer in one level.
struct Layer {
  const Document* document = nullptr;
  const Value* node = nullptr;
  std::size_t level = 0;
  Name kind{};
  tiled::LayerNames names{};
  tiled::LayerRole role{};
  const Palette* palette = nullptr;
  double pixels = 0;  ///< in a side of its cells
  Point offset{};     ///< pixels

  [[nodiscard]] tiled::Effect effect_of(std::uint32_t id) const {
    const auto found = palette->find(id);
    return found != palette->end() ? found->second : tiled::Effect{};
  }
};

class LevelsReader {
 public:
  LevelsReader(Project& project, tiled::Rules& rules)
      : project_(project), rules_(rules), builder_(project.document(), rules) {}

  TiledMap read() {
    TiledMap& map = builder_.map();
    levels_ = project_.choose_levels(map.notes);
    for (std::size_t level = 0; level < levels_.size(); ++level) list_layers(level);
    if (!project_.document().ok()) return {};
    pixels_ = choose_pixels();
    map.tile_pixels = {pixels_, pixels_};
    map.properties = fields_of(*levels_[0].document, *levels_[0].node);
    const Area area = place_rooms();
    for (const Layer& layer : layers_) {
      if (layer.kind != "Entities" && project_.document().ok())
        spend_tiles(layer, std::int64_t{rooms_[layer.level].width} * rooms_[layer.level].height);
    }
    // LDtk lists the topmost layer first.
    std::int64_t depth = 0;
    for (const Layer& layer : layers_) {
      if (!project_.document().ok()) return {};
      if (layer.kind == "Entities") {
        add_entities(layer, --depth);
      } else {
        add_cells(layer, --depth);
      }
    }
    return builder_.finish(area, rooms_);
  }

 private:
  void list_layers(std::size_t level) {
    const Document& document = *levels_[level].document;
    for (const Value& node : document.list(*levels_[level].node, "layerInstances")) {
      const Name name = document.text(node, "__identifier");
      // Each layer's path repeats the name of its level.
      if (!document.spend(node, levels_[level].name.view().size() / 16)) return;
      Layer layer{.document = &document,
                  .node = &node,
                  .level = level,
                  .kind = document.text(node, "__type"),
                  .names = {levels_.size() > 1 ? Name(concat(levels_[level].name, '/', name)) : name, name},
                  .palette = &project_.palette_of(document, node, rules_),
                  .pixels = document.number(node, "__gridSize", std::nullopt, 1, 1e6),
                  .offset = {document.number(node, "__pxTotalOffsetX", 0),
                             document.number(node, "__pxTotalOffsetY", 0)}};
      if (layer.kind != "IntGrid" && layer.kind != "Entities" && layer.kind != "Tiles" &&
          layer.kind != "AutoLayer") {
        document.refuse(
            node,
            concat("a layer's type must be IntGrid, Entities, Tiles or AutoLayer, not ", quote(layer.kind)),
            ErrorCode::unsupported);
      }
      layer.role = rules_.role_of(document, layer.names, {}, {});
      layer.role.may_be_backdrop &= layer.kind != "IntGrid";
      layers_.push_back(std::move(layer));
    }
  }

  /// The cells are those of the finest layer of walls, and an IntGrid counts before a layer of pictures.
  [[nodiscard]] double choose_pixels() const {
    std::map<const Palette*, bool> has_walls;
    const auto rank = [&](const Layer& layer) {
      const auto [known, is_new] = has_walls.try_emplace(layer.palette);
      if (is_new)
        known->second =
            std::ranges::any_of(*layer.palette, [](const auto& entry) { return entry.second.wall == true; });
      const bool is_int_grid = layer.kind == "IntGrid";
      const bool marks_walls = known->second || layer.role.effect.wall == true || layer.role.is_floor ||
                               (is_int_grid && !rules_.options().wall_tiles.empty());
      return std::tuple(layer.kind == "Entities", !marks_walls, !is_int_grid, marks_walls ? layer.pixels : 0);
    };
    const Document& project = project_.document();
    if (layers_.empty()) return project.number(project.root(), "defaultGridSize", 16, 1, 1e6);
    return std::ranges::min_element(layers_, {}, rank)->pixels;
  }

  /// Returns the area that holds them all.
  Area place_rooms() {
    Point low{};
    Point high{};
    Vector<std::array<Point, 2>> boxes;
    for (const ChosenLevel& level : levels_) {
      auto& [first, size] = boxes.emplace_back();
      for (const std::size_t axis : {0U, 1U}) {
        first[axis] = std::round(level.corner[axis] / pixels_);
        size[axis] = std::ceil(level.size[axis] / pixels_);
        low[axis] = math::smaller(low[axis], first[axis]);
        high[axis] = math::larger(high[axis], first[axis] + size[axis]);
      }
    }
    builder_.check_size(static_cast<std::int64_t>(high[0] - low[0]),
                        static_cast<std::int64_t>(high[1] - low[1]),
                        levels_.size() > 1 ? "; set level to read one level" : "");
    if (!project_.document().ok()) return {};
    const auto area_of = [](Point first, Point size) {
      return Area{{static_cast<std::int32_t>(first[0]), static_cast<std::int32_t>(first[1])},
                  static_cast<std::int32_t>(size[0]),
                  static_cast<std::int32_t>(size[1])};
    };
    for (const auto& [first, size] : boxes) rooms_.push_back(area_of(first, size));
    return area_of(low, {high[0] - low[0], high[1] - low[1]});
  }

  void spend_tiles(const Layer& layer, std::int64_t count) {
    tiles_ += count;
    if (tiles_ > rules_.options().max_tiles) {
      layer.document->refuse(*layer.node,
                             concat("with this one the layers hold ", tiles_, " tiles; max_tiles is ",
                                    rules_.options().max_tiles),
                             ErrorCode::limit_exceeded);
    }
  }

  /// Puts one cell of a layer on those of the map whose centres it covers, or else on the one that it is in.
  /// Of two in one place the later stays, unless only the earlier is a wall.
  void put(const Layer& layer, Point corner, std::uint32_t id, TiledChunk& chunk) {
    std::array<std::int64_t, 2> from{};
    std::array<std::int64_t, 2> end{};
    for (const std::size_t axis : {0U, 1U}) {
      const double start = (corner[axis] + layer.offset[axis]) / pixels_;
      double first = std::ceil(start - 0.5);
      double after = std::ceil(start + layer.pixels / pixels_ - 0.5);
      if (after <= first) after = (first = std::floor(start + layer.pixels / pixels_ / 2)) + 1;
      const double side = axis == 0 ? chunk.width : chunk.height;
      from[axis] = static_cast<std::int64_t>(math::clamp(first, 0.0, side));
      end[axis] = static_cast<std::int64_t>(math::clamp(after, 0.0, side));
    }
    if (from[0] == end[0] || from[1] == end[1]) return;
    const auto is_wall = [&](std::uint32_t value) {
      return layer.effect_of(value).over(layer.role.effect).wall == true ||
             (layer.kind == "IntGrid" && rules_.is_wall_tile(value));
    };
    std::int64_t stacked = 0;
    for (std::int64_t y = from[1]; y < end[1]; ++y) {
      for (std::int64_t x = from[0]; x < end[0]; ++x) {
        std::uint32_t& held = chunk.tiles[static_cast<std::size_t>(y * chunk.width + x)];
        stacked += held != 0 ? 1 : 0;
        if (held == 0 || !is_wall(held) || is_wall(id)) held = id;
      }
    }
    if (stacked > 0) spend_tiles(layer, stacked);
  }

  void read_int_grid(const Layer& layer, TiledChunk& chunk) {
    const Document& document = *layer.document;
    const Value& node = *layer.node;
    if (node.find("intGridCsv") == nullptr && node.find("intGrid") != nullptr) {
      return document.refuse(node["intGrid"],
                             "this IntGrid is from before LDtk 0.8; save the project with a later one",
                             ErrorCode::unsupported);
    }
    const std::int64_t width = document.whole(node, "__cWid", std::nullopt, 1, 1e9);
    const std::int64_t height = document.whole(node, "__cHei", std::nullopt, 1, 1e9);
    const std::span<const Value> values = document.array(node, "intGridCsv");
    if (std::ssize(values) != width * height) {
      document.refuse(node, concat("the layer ", quote(layer.names.name), " has ", values.size(),
                                   " values, but ", width, " by ", height, " needs ", width * height));
    }
    for (std::int64_t index = 0; index < std::ssize(values) && document.ok(); ++index) {
      const Value& given = values[static_cast<std::size_t>(index)];
      const std::uint64_t value = given.to_uint64().value_or(UINT64_MAX);
      const std::int64_t row = index / width;
      if (value > TiledChunk::id_mask) {
        document.refuse(given,
                        "an IntGrid value must be a whole number from 0 to 268435455, not " + shown(given));
      } else if (value != 0) {
        put(layer,
            {static_cast<double>(index % width) * layer.pixels, static_cast<double>(row) * layer.pixels},
            static_cast<std::uint32_t>(value), chunk);
      }
    }
  }

  static Point place_of(const Document& document, const Value& node) {
    Point place{};
    if (node.find("px") == nullptr) document.refuse(node, "\"px\" is missing", ErrorCode::missing_key);
    document.numbers(node, "px", place);
    return place;
  }

  void read_tiles(const Layer& layer, TiledChunk& chunk) {
    const Document& document = *layer.document;
    for (const Value& tile :
         document.list(*layer.node, layer.kind == "Tiles" ? "gridTiles" : "autoLayerTiles")) {
      const Point corner = place_of(document, tile);
      const std::int64_t id = document.whole(tile, "t", std::nullopt, 0, TiledChunk::id_mask - 1);
      if (!document.ok()) return;
      put(layer, corner, static_cast<std::uint32_t>(id + 1), chunk);
    }
  }

  void add_cells(const Layer& layer, std::int64_t depth) {
    const Area& room = rooms_[layer.level];
    const std::int64_t count = std::int64_t{room.width} * room.height;
    tiled::LayerSketch sketch{
        .blame = {layer.document, layer.node},
        .role = layer.role,
        .layer = {.name = layer.names.name, .path = layer.names.path, .properties = Value::object()},
        .depth = depth};
    sketch.meaning_of = [&layer](std::uint32_t id) {
      return tiled::TileMeaning{.effect = layer.effect_of(id), .is_numbered = layer.kind == "IntGrid"};
    };
    sketch.layer.chunks.push_back(
        {room.first, room.width, room.height, Vector<std::uint32_t>(static_cast<std::size_t>(count))});
    if (layer.kind == "IntGrid") {
      read_int_grid(layer, sketch.layer.chunks[0]);
    } else {
      read_tiles(layer, sketch.layer.chunks[0]);
    }
    builder_.add_layer(std::move(sketch));
  }

  [[nodiscard]] Point in_tiles(const Layer& layer, double x, double y) const {
    const GridCell first = rooms_[layer.level].first;
    return {first.x + (x + layer.offset[0]) / pixels_, first.y + (y + layer.offset[1]) / pixels_};
  }

  ObjectSketch entity_of(const Layer& layer, const Value& node) {
    const Document& document = *layer.document;
    const Name type = document.text(node, "__identifier");
    ObjectSketch sketch{.blame = {&document, &node},
                        .object = {.id = ++last_id_,
                                   .name = type,
                                   .type = type,
                                   .layer = layer.names.path,
                                   .shape = TiledShape::rectangle,
                                   .properties = fields_of(document, node)},
                        .is_entity = true};
    Value& properties = sketch.object.properties;
    for (const auto& [key, value] : properties.members()) {
      if (same_key(key, "name") && value.is_string() && !value.as_string().empty())
        sketch.object.name = value.as_string();
    }
    sketch.effect = rules_.effect_of(document, properties, type);
    for (const Value& tag : document.array(node, "__tags")) {
      if (tag.is_string())
        sketch.effect = sketch.effect.over(rules_.effect_of(document, {}, tag.as_string()));
    }
    if (properties.find("iid") == nullptr && node["iid"].is_string()) properties.append("iid", node["iid"]);

    Point pivot{};
    document.numbers(node, "__pivot", pivot, 1e3);
    const Point at = place_of(document, node);
    const double width = document.number(node, "width", layer.pixels, 0);
    const double height = document.number(node, "height", layer.pixels, 0);
    sketch.outline.closed = true;
    for (const auto& [right, down] : {Point{0, 0}, Point{1, 0}, Point{1, 1}, Point{0, 1}})
      sketch.outline.points.push_back(
          in_tiles(layer, at[0] + (right - pivot[0]) * width, at[1] + (down - pivot[1]) * height));
    return sketch;
  }

  /// A list of points is a route from its entity, which then refers to it as one of Tiled's objects would.
  ObjectSketch route_from(const Layer& layer, const Value& field, ObjectSketch& entity) {
    const Document& document = *layer.document;
    const Name key = document.text(field, "__identifier");
    document.spend(field, entity.object.name.view().size() / 16);
    ObjectSketch route{.blame = {&document, &field},
                       .object = {.id = ++last_id_,
                                  .name = concat(entity.object.name, '.', key),
                                  .type = key,
                                  .layer = layer.names.path,
                                  .shape = TiledShape::polyline,
                                  .properties = Value::object()},
                       .outline = {{entity.outline.mean()}},
                       .effect = {.wall = false}};
    for (const Value& point : field["__value"].elements()) {
      if (point.is_null()) continue;
      route.outline.points.push_back(
          in_tiles(layer, (document.number(point, "cx", std::nullopt) + 0.5) * layer.pixels,
                   (document.number(point, "cy", std::nullopt) + 0.5) * layer.pixels));
    }
    entity.object.properties.set(key, route.object.id);
    if (entity.object.properties.find("route") == nullptr)
      entity.object.properties.append("route", route.object.id);
    return route;
  }

  void add_entities(const Layer& layer, std::int64_t depth) {
    Vector<ObjectSketch> sketches;
    for (const Value& node : layer.document->list(*layer.node, "entityInstances")) {
      const std::size_t entity = sketches.size();
      sketches.push_back(entity_of(layer, node));
      for (const Value& field : layer.document->list(node, "fieldInstances")) {
        if (field["__type"] == Value("Array<Point>") && !field["__value"].elements().empty() &&
            layer.document->ok())
          sketches.push_back(route_from(layer, field, sketches[entity]));
      }
    }
    builder_.add_objects(std::move(sketches), layer.role, depth);
  }

  Project& project_;
  tiled::Rules& rules_;
  tiled::MapBuilder builder_;
  Vector<ChosenLevel> levels_;
  Vector<Area> rooms_;  ///< one for each level
  Vector<Layer> layers_;
  double pixels_ = 0;  ///< in a side of the map's cells
  std::int64_t tiles_ = 0;
  std::uint32_t last_id_ = 0;
};

}  // namespace
}  // namespace detail::ldtk

Result<TiledMap> read_ldtk(std::string_view bytes, std::string_view file, const LdtkOptions& options,
                           const FileResolver& resolve) {
  WITS_TRY(validate(options));
  detail::ReadingState state{resolve};
  detail::ldtk::Project project(state, bytes, file, options);
  WITS_TRY(state.outcome);
  detail::tiled::Rules rules(options.map);
  TiledMap map = detail::ldtk::LevelsReader(project, rules).read();
  WITS_TRY(state.outcome);
  WITS_TRY(rules.check_names(file));
  return map;
}

bool looks_like_ldtk(std::string_view bytes) {
  return detail::is_json_with_key(bytes, {"__header__", "jsonVersion", "layerInstances", "worldLayout"});
}

}  // namespace wits

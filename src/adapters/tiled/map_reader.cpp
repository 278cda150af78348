// Walks a map's layers, and hands them to the builder in tiles.
#include <adapters/tiles/map_builder.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "assets.hpp"

namespace wits {
namespace detail::tiled {
namespace {

Projection projection_of(const Source& source) {
  const Value& root = source.root();
  const Name orientation = source.text(root, "orientation");
  const bool isometric = same_key(orientation, "isometric");
  if (!orientation.empty() && !isometric && !same_key(orientation, "orthogonal")) {
    source.refuse(
        root["orientation"],
        concat("the map is ", quote(orientation), ", and only orthogonal and isometric maps are supported"),
        ErrorCode::unsupported);
  }
  return {{source.number(root, "tilewidth", std::nullopt, 1, 1e6),
           source.number(root, "tileheight", std::nullopt, 1, 1e6)},
          isometric};
}

class MapReader {
 public:
  MapReader(const Source& source, Rules& rules)
      : source_(source),
        rules_(rules),
        projection_(projection_of(source)),
        assets_(source, rules, projection_),
        builder_(source, rules) {}

  TiledMap read() {
    const Value& root = source_.root();
    TiledMap& map = builder_.map();
    map.tile_pixels = {projection_.tile[0], projection_.tile[1]};
    map.isometric = projection_.isometric;
    map.infinite = source_.flag(root, "infinite");
    map.properties = source_.properties(root);
    const Area header = map.infinite ? Area{} : area_by_header();
    read_layers(root, {});
    return builder_.finish(map.infinite ? area_by_chunks(map.layers) : header);
  }

 private:
  struct Group {
    Name path{};
    Point offset{};
    LayerRole role{};
  };

  [[nodiscard]] Area area_of(GridCell first, std::int64_t width, std::int64_t height) const {
    builder_.check_size(width, height);
    return {first, static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)};
  }

  [[nodiscard]] Area area_by_header() const {
    const std::int64_t width = source_.whole(source_.root(), "width", std::nullopt, 1, 1e15);
    return area_of({}, width, source_.whole(source_.root(), "height", std::nullopt, 1, 1e15));
  }

  [[nodiscard]] Area area_by_chunks(std::span<const TiledLayer> layers) const {
    GridCell low{INT32_MAX, INT32_MAX};
    GridCell high{INT32_MIN, INT32_MIN};
    for (const TiledLayer& layer : layers) {
      for (const TiledChunk& chunk : layer.chunks) {
        if (chunk.tiles.empty()) continue;
        low = {math::smaller(low.x, chunk.first.x), math::smaller(low.y, chunk.first.y)};
        high = {math::larger(high.x, chunk.first.x + chunk.width),
                math::larger(high.y, chunk.first.y + chunk.height)};
      }
    }
    if (low.x > high.x) return area_by_header();
    return area_of(low, std::int64_t{high.x} - low.x, std::int64_t{high.y} - low.y);
  }

  void read_layers(const Value& parent, const Group& outer) {
    for (const Value& node : source_.list(parent, "layers")) {
      const Name name = source_.text(node, "name");
      const Name kind = source_.text(node, "type");
      // Each layer's path repeats those of its groups.
      if (!source_.spend(node, outer.path.view().size() / 16)) return;
      if (kind == "imagelayer") continue;
      const Value properties = source_.properties(node);
      Group own{.path = &parent == &source_.root() ? name : Name(concat(outer.path, '/', name)),
                .offset = {outer.offset[0] + source_.number(node, "offsetx", 0),
                           outer.offset[1] + source_.number(node, "offsety", 0)}};
      own.role =
          rules_.role_of(source_, {own.path, name, source_.text(node, "class")}, properties, outer.role);
      if (kind == "group") {
        read_layers(node, own);
      } else if (kind == "objectgroup") {
        read_objects(node, own);
      } else if (kind == "tilelayer") {
        builder_.add_layer(
            {.blame = {&source_, &node},
             .role = own.role,
             .layer = {.name = name,
                       .path = own.path,
                       .properties = properties,
                       .chunks = read_chunks(source_, node)},
             .meaning_of = [this](std::uint32_t id) { return meaning_of(assets_.tile(id)); },
             .shapes_at = [this](GridCell at, std::uint32_t stored) { return shapes_at(at, stored); }});
      } else {
        source_.refuse(
            node,
            concat("a layer's type must be tilelayer, objectgroup, imagelayer or group, not ", quote(kind)),
            ErrorCode::unsupported);
      }
    }
  }

  void read_objects(const Value& layer_node, const Group& layer) {
    Vector<ObjectSketch> sketches;
    for (const Value& node : source_.list(layer_node, "objects")) {
      const ObjectDraft draft = assets_.object(node);
      ObjectSketch sketch{
          .blame = {&source_, &node},
          .object = {.id = static_cast<std::uint32_t>(source_.whole(node, "id", 0, 0, UINT32_MAX)),
                     .name = draft.name,
                     .type = draft.type,
                     .layer = layer.path,
                     .shape = draft.shape,
                     .tile = draft.stored_tile & TiledChunk::id_mask,
                     .rotation = math::radians(draft.degrees),
                     .properties = draft.properties},
          .outline = projection_.in_tiles(draft.outline(projection_), layer.offset),
          .effect = draft.effect};
      for (Outline& shape : draft.tile_shapes(projection_)) {
        source_.spend(node, shape.points.size());
        sketch.shapes.push_back(projection_.in_tiles(std::move(shape), layer.offset));
      }
      if (!source_.spend(node, sketch.outline.points.size())) return;
      sketches.push_back(std::move(sketch));
    }
    builder_.add_objects(std::move(sketches), layer.role);
  }

  /// An isometric tile that is only taller than its cell stands on that cell alone.
  [[nodiscard]] TileMeaning meaning_of(const Tile& tile) const {
    const bool is_taller = tile.size[1] > projection_.tile[1] && !projection_.isometric;
    return {.effect = tile.effect,
            .has_shapes = !tile.shapes.empty(),
            .is_large = !tile.fills_cell && (tile.size[0] > projection_.tile[0] || is_taller),
            .is_first_mark = tile.is_first_mark};
  }

  /// A tile larger than its cell grows up and to the right.
  [[nodiscard]] Vector<Outline> shapes_at(GridCell at, std::uint32_t stored) const {
    const Tile& tile = assets_.tile(stored & TiledChunk::id_mask);
    const Point box = (stored & flipped_diagonally) != 0 ? Point{tile.size[1], tile.size[0]} : tile.size;
    const Point foot = projection_.foot_of(at);
    Vector<Outline> shapes;
    for (const Outline& shape : tile.shapes) {
      shapes.push_back(
          projection_.in_tiles(Tile::shape_in(shape, {foot[0], foot[1] - box[1]}, box, stored), tile.offset));
    }
    return shapes;
  }

  const Source& source_;
  Rules& rules_;
  Projection projection_;
  Assets assets_;
  MapBuilder builder_;
};

}  // namespace
}  // namespace detail::tiled

Result<TiledMap> read_tiled(std::string_view bytes, std::string_view file, const TiledOptions& options,
                            const FileResolver& resolve) {
  using namespace detail::tiled;
  WITS_TRY(validate(options));
  Reading reading{{resolve}, options};
  const Source source(reading, bytes, file, "map");
  WITS_TRY(reading.outcome);
  Rules rules(options);
  TiledMap map = MapReader(source, rules).read();
  WITS_TRY(reading.outcome);
  WITS_TRY(rules.check_names(file));
  return map;
}

}  // namespace wits

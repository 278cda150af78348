// Walks a map's layers, and then paints them in order on a grid that holds them all.
#include <algorithm>

#include "assets.hpp"

namespace wits {
namespace detail::tiled {
namespace {

/// The paint of a tile or object, and whether its collision shapes are walls.
struct Verdict {
  Paint paint;
  bool shapes_block = false;
  bool is_wall = false;  ///< by its own word or its layer's, rather than by a cost of 0
};

class MapReader {
 public:
  MapReader(const Source& source, Rules& rules)
      : source_(source), options_(source.reading().options), rules_(rules), assets_(source, rules) {}

  TiledMap read() {
    const Value& root = source_.root();
    tile_pixels_ = assets_.tile(0).size;
    map_.tile_pixels = {tile_pixels_[0], tile_pixels_[1]};
    map_.infinite = source_.flag(root, "infinite");
    map_.properties = source_.properties(root);
    if (!map_.infinite) bound_by_header();
    read_layers(root, {});
    if (map_.infinite) bound_by_chunks();
    if (source_.ok()) make_grid();
    return std::move(map_);
  }

 private:
  struct Group {
    Name path{};
    Point offset{};
    LayerRole role{};
  };
  /// A tile layer, by its index, or else one shape.
  struct Stroke {
    const Value* node = nullptr;
    std::optional<std::size_t> layer{};
    LayerRole role{};
    Outline outline{};
    Paint paint{};
  };

  void bound(std::int64_t width, std::int64_t height) {
    if (const Result<void> fits = Grid::check_size(width, height); !fits) {
      source_.refuse(source_.root(), fits.error().cause, fits.error().code);
    } else if (width * height > options_.max_cells) {
      source_.refuse(
          source_.root(),
          concat("a map of ", width, " by ", height, " is too large; max_cells is ", options_.max_cells),
          ErrorCode::limit_exceeded);
    }
    size_ = {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)};
  }

  void bound_by_header() {
    const std::int64_t width = source_.whole(source_.root(), "width", std::nullopt, 1, 1e15);
    bound(width, source_.whole(source_.root(), "height", std::nullopt, 1, 1e15));
  }

  void bound_by_chunks() {
    GridCell low{INT32_MAX, INT32_MAX};
    GridCell high{INT32_MIN, INT32_MIN};
    for (const TiledLayer& layer : map_.layers) {
      for (const TiledChunk& chunk : layer.chunks) {
        if (chunk.tiles.empty()) continue;
        low = {math::smaller(low.x, chunk.first.x), math::smaller(low.y, chunk.first.y)};
        high = {math::larger(high.x, chunk.first.x + chunk.width),
                math::larger(high.y, chunk.first.y + chunk.height)};
      }
    }
    if (low.x > high.x) return bound_by_header();
    map_.first_tile = low;
    bound(std::int64_t{high.x} - low.x, std::int64_t{high.y} - low.y);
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
      own.role = rules_.role_of(source_, node, own.path, properties, outer.role);
      if (kind == "group") {
        read_layers(node, own);
      } else if (kind == "objectgroup") {
        for (const Value& object : source_.list(node, "objects")) read_object(object, own);
      } else if (kind == "tilelayer") {
        strokes_.push_back({.node = &node, .layer = map_.layers.size(), .role = own.role});
        map_.layers.push_back(
            {.name = name, .path = own.path, .properties = properties, .chunks = read_chunks(source_, node)});
      } else {
        source_.refuse(
            node,
            concat("a layer's type must be tilelayer, objectgroup, imagelayer or group, not ", quote(kind)),
            ErrorCode::unsupported);
      }
    }
  }

  /// A layer that says it is no wall overrules its contents. Otherwise they overrule it.
  [[nodiscard]] Verdict judge(const Effect& own, std::uint32_t tile, const LayerRole& layer) const {
    const Effect effect = own.over(layer.effect);
    const bool may_block = layer.effect.wall != false;
    const bool is_wall = may_block && (effect.wall == true || rules_.is_wall_tile(tile));
    return {.paint = {.cost = is_wall ? 0 : effect.cost, .is_floor = layer.is_floor},
            .shapes_block = may_block && own.wall != false,
            .is_wall = is_wall};
  }

  [[nodiscard]] Outline in_tiles(Outline outline, Point offset) const {
    for (Point& point : outline.points)
      point = {(point[0] + offset[0]) / tile_pixels_[0], (point[1] + offset[1]) / tile_pixels_[1]};
    return outline;
  }

  Vec3 in_metres(const Value& node, Point tiles) const {
    const double x = options_.origin.x + tiles[0] * options_.cell_size;
    const double z = options_.origin.z + tiles[1] * options_.cell_size;
    if (std::abs(x) <= world_extent && std::abs(z) <= world_extent) return {x, options_.origin.y, z};
    source_.refuse(node, "this lies past the edge of the world, 1e9 m out");
    return {};
  }

  void read_object(const Value& node, const Group& layer) {
    const ObjectDraft draft = source_.ok() ? assets_.object(node) : ObjectDraft{};
    Outline outline = in_tiles(draft.outline(), layer.offset);
    if (!source_.spend(node, outline.points.size())) return;
    TiledObject object{.id = static_cast<std::uint32_t>(source_.whole(node, "id", 0, 0, UINT32_MAX)),
                       .name = draft.name,
                       .type = draft.type,
                       .layer = layer.path,
                       .shape = draft.shape,
                       .tile = draft.stored_tile & TiledChunk::id_mask,
                       .rotation = math::radians(draft.degrees),
                       .properties = draft.properties};
    Point sum{};
    for (const Point& point : outline.points) {
      object.points.push_back(in_metres(node, point));
      sum = {sum[0] + point[0], sum[1] + point[1]};
    }
    const auto count = static_cast<double>(outline.points.size());
    object.position =
        object.is_closed() ? in_metres(node, {sum[0] / count, sum[1] / count}) : object.points.front();

    Verdict verdict = judge(draft.effect, object.tile, layer.role);
    const bool is_spawn = rules_.is_spawn(object, layer.role) && (options_.spawns || !verdict.is_wall);
    const bool is_route = rules_.is_route(object, layer.role) && (options_.routes || !verdict.is_wall);
    if (is_spawn) map_.spawns.push_back(object);
    if (is_route) map_.routes.push_back(object);
    map_.objects.push_back(std::move(object));
    // A spawn's tile stands for an agent, whose own collision shape must not wall it in.
    if (is_spawn || (is_route && verdict.is_wall) || draft.shape == TiledShape::text) return;

    for (Outline& shape : verdict.shapes_block ? draft.tile_shapes() : Vector<Outline>()) {
      source_.spend(node, shape.points.size());
      strokes_.push_back(
          {.node = &node, .outline = in_tiles(std::move(shape), layer.offset), .paint = {.cost = 0}});
      if (verdict.is_wall) verdict.paint.cost.reset();
    }
    if (verdict.paint)
      strokes_.push_back({.node = &node, .outline = std::move(outline), .paint = verdict.paint});
  }

  void paint_shape(Canvas& canvas, const Value& node, const Outline& outline, const Paint& paint) const {
    if (!canvas.paint(outline, paint))
      source_.refuse(node, "the map's shapes are too many and too large to lay on a grid",
                     ErrorCode::limit_exceeded);
  }

  /// A tile larger than its cell grows up and to the right.
  void paint_large_tile(Canvas& canvas, const Value& node, const Tile& tile, GridCell at,
                        std::uint32_t stored) const {
    const Point box = (stored & flipped_diagonally) != 0 ? Point{tile.size[1], tile.size[0]} : tile.size;
    const Point corner{at.x * tile_pixels_[0], (at.y + 1) * tile_pixels_[1] - box[1]};
    for (const Outline& shape : tile.shapes) {
      if (source_.ok())
        paint_shape(canvas, node, in_tiles(Tile::shape_in(shape, corner, box, stored), tile.offset),
                    {.cost = 0});
    }
  }

  struct TilePaint {
    std::uint32_t id = 0;
    Paint paint{};
    const Tile* large = nullptr;  ///< set if its collision shapes reach past its cell
  };

  [[nodiscard]] TilePaint paint_of(std::uint32_t id, const LayerRole& layer) const {
    const Tile& tile = assets_.tile(id);
    Verdict verdict = judge(tile.effect, id, layer);
    if (!verdict.shapes_block || tile.shapes.empty()) return {id, verdict.paint};
    const bool is_large =
        !tile.fills_cell && (tile.size[0] > tile_pixels_[0] || tile.size[1] > tile_pixels_[1]);
    if (!is_large) verdict.paint.cost = 0;
    if (is_large && verdict.is_wall) verdict.paint.cost.reset();
    return {id, verdict.paint, is_large ? &tile : nullptr};
  }

  void paint_layer(Canvas& canvas, const Stroke& stroke, TiledLayer& layer) const {
    std::array<TilePaint, 256> recent{};
    for (const TiledChunk& chunk : layer.chunks) {
      const std::uint32_t* stored = chunk.tiles.data();
      for (std::int32_t y = chunk.first.y; y < chunk.first.y + chunk.height && !chunk.tiles.empty(); ++y) {
        for (std::int32_t x = chunk.first.x; x < chunk.first.x + chunk.width; ++x, ++stored) {
          const std::uint32_t id = *stored & TiledChunk::id_mask;
          if (id == 0) continue;
          ++layer.cells;
          TilePaint& known = recent[id % recent.size()];
          if (known.id != id) known = paint_of(id, stroke.role);
          if (known.paint) canvas.paint(x, y, known.paint);
          if (known.large != nullptr) paint_large_tile(canvas, *stroke.node, *known.large, {x, y}, *stored);
        }
      }
    }
  }

  void make_grid() {
    Canvas canvas(map_.first_tile, size_.x, size_.y, !options_.floor_layers.empty());
    for (const Stroke& stroke : strokes_) {
      if (stroke.layer) paint_layer(canvas, stroke, map_.layers[*stroke.layer]);
      paint_shape(canvas, *stroke.node, stroke.outline, stroke.paint);
      if (!source_.ok()) return;
    }
    const Vec3 origin = in_metres(
        source_.root(), {static_cast<double>(map_.first_tile.x), static_cast<double>(map_.first_tile.y)});
    Result<Grid> grid = Grid::from_costs(size_.x, size_.y, canvas.finish(), {options_.cell_size, origin});
    if (!grid) return source_.refuse(source_.root(), grid.error().message, grid.error().code);
    map_.grid = std::move(*grid);
  }

  const Source& source_;
  const TiledOptions& options_;
  Rules& rules_;
  Assets assets_;
  TiledMap map_;
  Point tile_pixels_{};
  GridCell size_;
  Vector<Stroke> strokes_;
};

}  // namespace
}  // namespace detail::tiled

Result<TiledMap> read_tiled(std::string_view bytes, std::string_view file, const TiledOptions& options,
                            const FileResolver& resolve) {
  using namespace detail::tiled;
  WITS_TRY(validate(options));
  Reading reading{options, resolve};
  const Source source(reading, bytes, file, "map");
  if (const Name orientation = source.text(source.root(), "orientation");
      !orientation.empty() && !detail::same_key(orientation, "orthogonal")) {
    source.refuse(
        source.root()["orientation"],
        detail::concat("the map is ", detail::quote(orientation), ", and only orthogonal maps are supported"),
        ErrorCode::unsupported);
  }
  WITS_TRY(reading.outcome);
  Rules rules(options);
  TiledMap map = MapReader(source, rules).read();
  WITS_TRY(reading.outcome);
  WITS_TRY(rules.check_names(file));
  return map;
}

}  // namespace wits

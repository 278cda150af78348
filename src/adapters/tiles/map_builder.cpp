#include "map_builder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "fences.hpp"
#include "words.hpp"

namespace wits::detail::tiled {
namespace {

/// In tiles, with room for a box that was drawn freehand.
constexpr double small_extent = 1.01;

Sort sort_of(const TiledObject& object) {
  const Sort by_class = tiled::sort_of(object.type.view());
  return by_class != Sort::unknown ? by_class : tiled::sort_of(object.name.view());
}

/// Whether every object has a name or a class, and the walls have theirs. A game tells such objects by name.
bool names_its_walls(std::span<const ObjectSketch> sketches) {
  const auto is_bare = [](const ObjectSketch& sketch) {
    return sketch.object.name.empty() && sketch.object.type.empty();
  };
  const auto is_wall = [](const ObjectSketch& sketch) { return sort_of(sketch.object) == Sort::wall; };
  return std::none_of(sketches.begin(), sketches.end(), is_bare) &&
         std::any_of(sketches.begin(), sketches.end(), is_wall);
}

template <class Visit>
void for_each_tile(const TiledLayer& layer, Visit visit) {
  for (const TiledChunk& chunk : layer.chunks) {
    const std::uint32_t* stored = chunk.tiles.data();
    for (std::int32_t y = chunk.first.y; y < chunk.first.y + chunk.height && !chunk.tiles.empty(); ++y) {
      for (std::int32_t x = chunk.first.x; x < chunk.first.x + chunk.width; ++x, ++stored) {
        if ((*stored & TiledChunk::id_mask) != 0) visit(GridCell{x, y}, *stored);
      }
    }
  }
}

void paint_shape(Canvas& canvas, const Blame& blame, const Outline& outline, const Paint& paint) {
  if (!blame.document->ok() || canvas.paint(outline, paint)) return;
  blame.document->refuse(*blame.node, "the map's shapes are too many and too large to lay on a grid",
                         ErrorCode::limit_exceeded);
}

/// Returns how many cells are left.
std::size_t keep_rooms(Canvas& canvas, std::span<const Area> rooms) {
  const std::span<float> costs = canvas.costs();
  if (rooms.empty()) return costs.size();
  std::fill(costs.begin(), costs.end(), 0.0F);
  for (const Area& room : rooms) {
    for (std::int32_t y = 0; y < room.height; ++y)
      std::fill_n(&costs[*canvas.index_of(room.first.x, room.first.y + y)], room.width, 1.0F);
  }
  return static_cast<std::size_t>(std::count(costs.begin(), costs.end(), 1.0F));
}

}  // namespace

/// A layer that says it is no wall overrules its contents. Otherwise they overrule it.
MapBuilder::Verdict MapBuilder::judge(const Effect& own, std::uint32_t tile, const LayerRole& layer) const {
  const Effect effect = own.over(layer.effect);
  const bool may_block = layer.effect.wall != false;
  const bool is_wall = may_block && (effect.wall == true || rules_.is_wall_tile(tile));
  return {.paint = {.cost = is_wall ? 0 : effect.cost, .is_floor = layer.is_floor},
          .shapes_block = may_block && own.wall != false,
          .is_wall = is_wall,
          .by_layer = is_wall && !own.wall && !rules_.is_wall_tile(tile)};
}

Vec3 MapBuilder::in_metres(const Blame& blame, Point tiles) const {
  const TiledOptions& options = rules_.options();
  const double x = options.origin.x + tiles[0] * options.cell_size;
  const double z = options.origin.z + tiles[1] * options.cell_size;
  if (std::abs(x) <= world_extent && std::abs(z) <= world_extent) return {x, options.origin.y, z};
  blame.document->refuse(*blame.node, "this lies past the edge of the world, 1e9 m out");
  return {};
}

void MapBuilder::check_size(std::int64_t width, std::int64_t height, std::string_view advice) const {
  const std::uint32_t most = rules_.options().max_cells;
  if (const Result<void> fits = Grid::check_size(width, height); !fits) {
    document_.refuse(document_.root(), concat(fits.error().cause, advice), fits.error().code);
  } else if (width * height > most) {
    document_.refuse(document_.root(),
                     concat("a map of ", width, " by ", height, " is too large; max_cells is ", most, advice),
                     ErrorCode::limit_exceeded);
  }
}

void MapBuilder::add_layer(LayerSketch sketch) {
  has_fringe_ |= folded(sketch.layer.name) == "fringe";
  strokes_.push_back({.blame = sketch.blame, .depth = sketch.depth, .layer = map_.layers.size()});
  map_.layers.push_back(std::move(sketch.layer));
  sketches_.push_back(std::move(sketch));
}

void MapBuilder::add_objects(Vector<ObjectSketch> sketches, const LayerRole& role, std::int64_t depth) {
  const bool walls_are_named = role.effect.wall == true && names_its_walls(sketches);
  for (ObjectSketch& sketch : sketches) add_object(std::move(sketch), role, depth, walls_are_named);
}

void MapBuilder::add_object(ObjectSketch sketch, const LayerRole& role, std::int64_t depth,
                            bool walls_are_named) {
  const TiledOptions& options = rules_.options();
  TiledObject& object = sketch.object;
  for (const Point& point : sketch.outline.points) object.points.push_back(in_metres(sketch.blame, point));
  object.position =
      object.is_closed() ? in_metres(sketch.blame, sketch.outline.mean()) : object.points.front();

  // Actors and pickups are often put in the layer of the walls, which must not wall them in.
  const auto [width, height] = sketch.outline.extent();
  const Sort sort = object.shape == TiledShape::polyline ? Sort::fixture : sort_of(object);
  const bool is_stray =
      sort == Sort::unknown && walls_are_named && math::larger(width, height) <= small_extent;
  Verdict verdict = judge(sketch.effect, object.tile, role);
  const bool is_freed = verdict.by_layer && (sort == Sort::actor || sort == Sort::marker || is_stray);
  if (is_freed || (sort == Sort::actor && !verdict.is_wall))
    verdict = judge({.wall = false, .cost = sketch.effect.cost}, 0, role);

  const bool is_usual_spawn = !options.spawns && (sketch.is_entity || (is_freed && sort != Sort::marker));
  const bool is_spawn =
      (rules_.is_spawn(object, role) || is_usual_spawn) && (options.spawns || !verdict.is_wall);
  const bool is_route =
      rules_.is_route(object, role) && !sketch.is_entity && (options.routes || !verdict.is_wall);
  const bool is_text = object.shape == TiledShape::text;
  if (is_spawn) map_.spawns.push_back(object);
  if (is_route) map_.routes.push_back(object);
  map_.objects.push_back(std::move(object));

  const bool is_bare =
      !verdict.paint && !is_route && !is_text && (sketch.shapes.empty() || !verdict.shapes_block);
  if (is_bare && math::smaller(width, height) <= small_extent)
    evidence_.footholds.push_back({sketch.outline.mean(), sort == Sort::actor});
  evidence_.has_unexplained_shapes |= is_bare && !is_spawn && sort != Sort::actor && sort != Sort::marker &&
                                      !sketch.effect.over(role.effect).wall;
  // A spawn's tile stands for an agent, whose own collision shape must not wall it in.
  if ((is_spawn && !sketch.is_entity) || (is_spawn && verdict.is_wall) || (is_route && verdict.is_wall) ||
      is_text)
    return;
  add_strokes(std::move(sketch), verdict, depth);
}

void MapBuilder::add_strokes(ObjectSketch sketch, Verdict verdict, std::int64_t depth) {
  if (!verdict.shapes_block) sketch.shapes.clear();
  for (Outline& shape : sketch.shapes) {
    strokes_.push_back(
        {.blame = sketch.blame, .depth = depth, .outline = std::move(shape), .paint = {.cost = 0}});
    if (verdict.is_wall) verdict.paint.cost.reset();
  }
  if (!verdict.paint) return;
  strokes_.push_back(
      {.blame = sketch.blame, .depth = depth, .outline = std::move(sketch.outline), .paint = verdict.paint});
}

/// The Mana World and its kin, whose maps have a "Fringe", paint open ground with the first tile of their
/// collision set, and walls with the others. Most games block with that tile too.
bool MapBuilder::is_first_mark_open(const TiledLayer& layer, const LayerSketch& sketch) const {
  if (!has_fringe_ || sketch.role.effect.wall != true) return false;
  std::uint32_t lowest = UINT32_MAX;
  std::uint32_t highest = 0;
  for_each_tile(layer, [&](GridCell /*at*/, std::uint32_t stored) {
    lowest = math::smaller(lowest, stored & TiledChunk::id_mask);
    highest = math::larger(highest, stored & TiledChunk::id_mask);
  });
  return lowest < highest;
}

MapBuilder::TilePaint MapBuilder::paint_of(std::uint32_t id, const LayerSketch& sketch,
                                           bool first_mark_is_open) const {
  TileMeaning tile = sketch.meaning_of(id);
  if (tile.is_first_mark && first_mark_is_open && !tile.effect.wall) tile.effect.wall = false;
  const Verdict verdict = judge(tile.effect, tile.is_numbered ? id : 0, sketch.role);
  TilePaint found{
      .id = id, .paint = verdict.paint, .is_explained = verdict.paint || sketch.role.effect.wall == false};
  if (verdict.shapes_block && tile.has_shapes) {
    found.is_large = tile.is_large;
    if (!tile.is_large) found.paint.cost = 0;
    if (tile.is_large && verdict.is_wall) found.paint.cost.reset();
  } else if (verdict.by_layer && sketch.role.may_be_backdrop) {
    found.is_doubtful = true;
    found.paint.cost.reset();
  }
  return found;
}

void MapBuilder::paint_layer(Canvas& canvas, std::size_t index) {
  const LayerSketch& sketch = sketches_[index];
  TiledLayer& layer = map_.layers[index];
  const TiledOptions& options = rules_.options();
  LayerFacts facts{.name = layer.name,
                   .path = layer.path,
                   .is_mask = folded(layer.name) == "walkable" && !sketch.role.effect.wall &&
                              !sketch.role.effect.cost && !options.wall_layers &&
                              options.floor_layers.empty()};
  const bool first_mark_is_open = is_first_mark_open(layer, sketch);
  std::array<TilePaint, 256> recent{};
  for_each_tile(layer, [&](GridCell at, std::uint32_t stored) {
    const std::uint32_t id = stored & TiledChunk::id_mask;
    TilePaint& known = recent[id % recent.size()];
    if (known.id != id) known = paint_of(id, sketch, first_mark_is_open);
    ++layer.cells;
    if (known.paint) canvas.paint(at.x, at.y, known.paint);
    if (known.is_large && sketch.blame.document->ok()) {
      for (const Outline& shape : sketch.shapes_at(at, stored))
        paint_shape(canvas, sketch.blame, shape, {.cost = 0});
    }
    const std::optional<std::size_t> cell = canvas.index_of(at.x, at.y);
    if (!cell) return;
    ++facts.cells;
    facts.unexplained += known.is_explained ? 0 : 1;
    if (known.is_doubtful || facts.is_mask) facts.pending.push_back(static_cast<std::uint32_t>(*cell));
  });
  evidence_.layers.push_back(std::move(facts));
}

void MapBuilder::make_grid(Canvas& canvas, const Area& area) {
  const Vec3 origin = in_metres({&document_, &document_.root()},
                                {static_cast<double>(area.first.x), static_cast<double>(area.first.y)});
  Result<Grid> grid =
      Grid::from_costs(area.width, area.height, canvas.costs(), {rules_.options().cell_size, origin});
  if (!grid) return document_.refuse(document_.root(), grid.error().message, grid.error().code);
  map_.grid = std::move(*grid);
  lay_fences(map_, std::move(canvas.fences()));
  judge_level(evidence_, rules_.options(), document_.file(), map_);
}

TiledMap MapBuilder::finish(const Area& area, std::span<const Area> rooms) {
  if (!document_.ok()) return {};
  map_.first_tile = area.first;
  Canvas canvas(area, !rules_.options().floor_layers.empty());
  evidence_.area = keep_rooms(canvas, rooms);
  Vector<std::pair<std::int64_t, const Stroke*>> order;
  for (const Stroke& stroke : strokes_) order.emplace_back(stroke.depth, &stroke);
  std::sort(order.begin(), order.end());
  for (const auto& [depth, stroke] : order) {
    if (stroke->layer) paint_layer(canvas, *stroke->layer);
    paint_shape(canvas, stroke->blame, stroke->outline, stroke->paint);
    if (!document_.ok()) return {};
  }
  settle_layers(evidence_, canvas, map_.notes);
  canvas.block_bare_cells();
  make_grid(canvas, area);
  return std::move(map_);
}

}  // namespace wits::detail::tiled

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/core/serialize.hpp>
#include <wits/grid/grid.hpp>
#include <wits/grid/path.hpp>
#include <wits/scenario/level.hpp>

/// Orthogonal and isometric maps of the Tiled editor, as XML (`.tmx`) or JSON (`.tmj`). Link `wits::tiled`.
/// `wits::ldtk` gives the same `TiledMap`, and has all of this but `read_tiled` and `looks_like_tiled`.
namespace wits {

/// Names match whatever their letter case, spaces, `_` and `-`. A list that is not given stands for the usual
/// names (see docs/tiled.md); a name that is given must be in the map.
struct TiledOptions {
  using Names = std::optional<Vector<Name>>;

  float cell_size = 1;  ///< metres in a tile, 0.001 to 10⁶
  Vec3 origin{};        ///< metres: where the top left corner of tile (0, 0) lies
  /// Layers or groups, by name, path or class, whose tiles and objects are walls.
  Names wall_layers{};
  /// Properties that make a wall of a tile, tileset, object or layer, and classes of tiles and objects.
  Names wall_properties{};
  Vector<std::uint32_t> wall_tiles{};  ///< global tile ids
  bool collision_shapes = true;        ///< whether the shapes of Tiled's collision editor are walls
  /// If there are any, a cell that none of these layers covers is blocked.
  Vector<Name> floor_layers{};
  /// The property that holds a cost: 0 (a wall), or 0.001 to 10⁶. Empty for none.
  Name cost_property = "cost";
  Vector<Named<float>> layer_costs{};  ///< in the same range; replaces a layer's own cost
  Names spawns{};                      ///< the layers, classes or names of the objects that are spawn points
  Names routes{};                      ///< the same for patrol routes
  /// False reads the map without its external tilesets and templates, and so without what they say.
  bool external_files = true;
  std::uint32_t max_cells = 1U << 24U;  ///< of the grid, 1 to 2²⁶
  std::uint32_t max_tiles = 1U << 26U;  ///< of all tile layers together, empty ones included, 1 to 2³⁰
  std::uint32_t max_bytes = 1U << 26U;  ///< of each file, 1 to 2³⁰

  void fields(Archive& archive) {
    const Limits names = limits::name.at_most_count(1024);
    archive.field("cell_size", cell_size, Limits::between(0.001, 1e6));
    archive.field("origin", origin, limits::coordinate);
    archive.field("wall_layers", wall_layers, names);
    archive.field("wall_properties", wall_properties, names);
    archive.field("wall_tiles", wall_tiles, Limits::between(1, 0x0FFFFFFF));
    archive.field("collision_shapes", collision_shapes);
    archive.field("floor_layers", floor_layers, names);
    archive.field("cost_property", cost_property);
    archive.field("layer_costs", layer_costs, Limits::between(0, Grid::max_cost).at_most_count(1024));
    for (const Named<float>& cost : layer_costs) {
      archive.require(cost.value == 0 || cost.value >= Grid::min_cost, "layer_costs",
                      "a cost must be 0, or at least 0.001");
    }
    archive.field("spawns", spawns, names);
    archive.field("routes", routes, names);
    archive.field("external_files", external_files);
    archive.field("max_cells", max_cells, Limits::between(1, Grid::max_cells));
    archive.field("max_tiles", max_tiles, Limits::between(1, 1U << 30U));
    archive.field("max_bytes", max_bytes, Limits::between(1, 1U << 30U));
  }
};

/// A rectangle of tiles. A layer of a finite map is one chunk.
struct TiledChunk {
  /// What is left of a stored tile without its four flip bits.
  static constexpr std::uint32_t id_mask = 0x0FFFFFFF;

  GridCell first{};  ///< its top left tile, in Tiled's coordinates
  std::int32_t width = 0;
  std::int32_t height = 0;
  Vector<std::uint32_t> tiles{};  ///< row by row, with their flip bits
};

struct TiledLayer {
  Name name{};
  Name path{};            ///< the names of its groups and its own, with `/` between
  std::size_t cells = 0;  ///< how many are not empty
  Value properties{};     ///< an object, by name
  Vector<TiledChunk> chunks{};

  /// The global id of the tile at Tiled's coordinates, without flip bits; 0 if there is none.
  [[nodiscard]] std::uint32_t tile_at(GridCell tile) const;
};

/// Later versions may add shapes, so give a `switch` a default.
enum class TiledShape : std::uint8_t { point, rectangle, ellipse, capsule, polygon, polyline, tile, text };

constexpr std::array<std::string_view, 8> enum_names(TiledShape /*shape*/) {
  return {"point", "rectangle", "ellipse", "capsule", "polygon", "polyline", "tile", "text"};
}

/// An object, with what it inherits from its template and its tile.
struct TiledObject {
  std::uint32_t id = 0;
  Name name{};
  Name type{};   ///< its class
  Name layer{};  ///< the layer's path
  TiledShape shape = TiledShape::point;
  std::uint32_t tile = 0;  ///< a global id without flip bits, or 0
  Vec3 position{};         ///< metres: the mean of its outline, or the start of a polyline
  Vector<Vec3> points{};   ///< metres: its outline, turned and placed
  double rotation = 0;     ///< radians, clockwise as Tiled shows it
  Value properties{};      ///< an object, by name

  /// Whether the last point leads back to the first.
  [[nodiscard]] bool is_closed() const { return shape != TiledShape::point && shape != TiledShape::polyline; }

  void fields(Archive& archive) {
    archive.field("id", id);
    archive.field("name", name);
    archive.field("type", type);
    archive.field("layer", layer);
    archive.field("shape", shape);
    archive.field("tile", tile);
    archive.field("position", position, limits::coordinate);
    archive.field("points", points, limits::coordinate);
    archive.field("rotation", rotation);
    archive.field("properties", properties);
  }
};

/// Walls that run along the borders between tiles. Each blocks only the step across it.
struct TiledFences {
  static constexpr std::uint8_t left = 1;
  static constexpr std::uint8_t top = 2;

  Grid ground{};                 ///< the map without its fences; it has no cells if there are none
  Vector<std::uint8_t> sides{};  ///< for each cell of `ground`, row by row: `left`, `top`, both or 0

  [[nodiscard]] bool empty() const { return sides.empty(); }
  /// Whether one step, straight or diagonal, leads between two cells of `ground` and touches no wall or
  /// fence.
  [[nodiscard]] bool allows(GridCell from, GridCell to) const;
};

/// Every list is in file order, with groups flattened.
struct TiledMap {
  /// Tile (x, y) covers x to x + 1 and z = y to y + 1, times `cell_size`, from the options' `origin`. A
  /// grid has no walls between its cells, so here each fence takes one of the two cells beside it.
  Grid grid{};
  GridCell first_tile{};  ///< the tile that is the grid's cell (0, 0); it can be negative in an infinite map
  Vec2 tile_pixels{};
  bool infinite = false;
  Value properties{};           ///< an object, by name
  Vector<TiledLayer> layers{};  ///< the tile layers
  Vector<TiledObject> objects{};
  Vector<TiledObject> spawns{};
  Vector<TiledObject> routes{};
  bool isometric = false;
  TiledFences fences{};
  Vector<Name> notes{};  ///< for the level's designer: what the reader had to infer, or did not find
  /// A refusal if the map has no floor, or has no walls although it is more than one full layer of ground.
  Result<void> usable{};

  /// Between Tiled's coordinates and the grid's. Either may lie outside the map.
  [[nodiscard]] GridCell cell_of(GridCell tile) const;
  [[nodiscard]] GridCell tile_of(GridCell cell) const;

  /// The first with exactly this path or name, or null.
  [[nodiscard]] const TiledLayer* find_layer(std::string_view name) const;
  [[nodiscard]] const TiledObject* find_object(std::string_view name) const;
  /// The route that the object's `route` or `patrol` property gives, by reference or by name; or null.
  [[nodiscard]] const TiledObject* route_of(const TiledObject& object) const;
};

/// As `find_path` on the map's grid, and in its cells, but a fence takes no cell. With fences it is always
/// A*.
GridPath find_path(const TiledMap& map, GridCell from, GridCell to, const GridPathOptions& options = {});

/// The map for agents to move on, with its named objects as points and routes. Refused unless it is `usable`.
/// With fences, and up to 466,033 tiles, each tile is six by six cells, and the level's `grid` is null.
Result<Level> make_level(const TiledMap& map);

/// `file` is named in errors. `resolve` is asked once for each external tileset and template, by its path
/// joined to the folder of `file`.
Result<TiledMap> read_tiled(std::string_view bytes, std::string_view file = {},
                            const TiledOptions& options = {}, const FileResolver& resolve = {});

/// Judges by the outermost element or keys alone, so that a damaged map still reaches its own reader.
bool looks_like_tiled(std::string_view bytes);

}  // namespace wits

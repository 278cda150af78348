#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "inference.hpp"
#include "rules.hpp"

/// What a map of tiles means, whichever editor drew it. A reader hands over layers and objects, in tiles.
namespace wits::detail::tiled {

struct TileMeaning {
  Effect effect{};
  bool has_shapes = false;     ///< collision shapes
  bool is_large = false;       ///< its shapes can reach past its cell
  bool is_first_mark = false;  ///< the first tile of a tileset that is named for collisions
  bool is_numbered = true;     ///< whether `wall_tiles` applies to it
};

/// Where a layer or object is, for a refusal. Both outlive the builder.
struct Blame {
  const Document* document = nullptr;
  const Value* node = nullptr;
};

struct LayerSketch {
  Blame blame{};
  LayerRole role{};
  TiledLayer layer{};
  Function<TileMeaning(std::uint32_t id)> meaning_of{};
  /// The collision shapes of a large tile at a place.
  Function<Vector<Outline>(GridCell at, std::uint32_t stored)> shapes_at{};
  std::int64_t depth = 0;  ///< the lowest is painted first, and equals in the order given
};

struct ObjectSketch {
  Blame blame{};
  TiledObject object{};  ///< without its position and points
  Outline outline{};
  Vector<Outline> shapes{};  ///< the collision shapes of its tile
  Effect effect{};
  bool is_entity = false;  ///< like a point, it is a spawn point unless it is a wall
};

class MapBuilder {
 public:
  MapBuilder(const Document& document, Rules& rules) : document_(document), rules_(rules) {}

  [[nodiscard]] TiledMap& map() { return map_; }

  void add_layer(LayerSketch sketch);
  /// All the objects of one layer.
  void add_objects(Vector<ObjectSketch> sketches, const LayerRole& role, std::int64_t depth = 0);

  /// Refuses a size past the limits. `advice` ends that message.
  void check_size(std::int64_t width, std::int64_t height, std::string_view advice = {}) const;
  /// Paints it all. If there are `rooms`, what lies outside them is blocked.
  TiledMap finish(const Area& area, std::span<const Area> rooms = {});

 private:
  /// A tile layer, by its index, or else one shape.
  struct Stroke {
    Blame blame{};
    std::int64_t depth = 0;
    std::optional<std::size_t> layer{};
    Outline outline{};
    Paint paint{};
  };
  /// The paint of a tile or object, and whether its collision shapes are walls.
  struct Verdict {
    Paint paint;
    bool shapes_block = false;
    bool is_wall = false;   ///< by its own word or its layer's, rather than by a cost of 0
    bool by_layer = false;  ///< a wall only for being in a layer of walls
  };
  struct TilePaint {
    std::uint32_t id = 0;
    Paint paint{};
    bool is_large = false;
    bool is_doubtful = false;  ///< a wall unless its layer is a backdrop
    bool is_explained = false;
  };

  [[nodiscard]] Verdict judge(const Effect& own, std::uint32_t tile, const LayerRole& layer) const;
  [[nodiscard]] Vec3 in_metres(const Blame& blame, Point tiles) const;
  void add_object(ObjectSketch sketch, const LayerRole& role, std::int64_t depth, bool walls_are_named);
  void add_strokes(ObjectSketch sketch, Verdict verdict, std::int64_t depth);
  [[nodiscard]] TilePaint paint_of(std::uint32_t id, const LayerSketch& sketch,
                                   bool first_mark_is_open) const;
  void paint_layer(Canvas& canvas, std::size_t index);
  [[nodiscard]] bool is_first_mark_open(const TiledLayer& layer, const LayerSketch& sketch) const;
  void make_grid(Canvas& canvas, const Area& area);

  const Document& document_;
  Rules& rules_;
  TiledMap map_;
  Vector<Stroke> strokes_;
  Vector<LayerSketch> sketches_;
  Evidence evidence_;
  bool has_fringe_ = false;  ///< a layer of that name
};

}  // namespace wits::detail::tiled

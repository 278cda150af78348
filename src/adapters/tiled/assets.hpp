#pragma once

#include <adapters/tiles/rules.hpp>
#include <cstdint>
#include <map>
#include <string>

#include "projection.hpp"
#include "source.hpp"

namespace wits::detail::tiled {

/// A tile, with what it inherits from its tileset.
struct Tile {
  Name type{};
  Value properties{};
  Effect effect{};
  Point size{};                ///< pixels
  Point offset{};              ///< pixels that it is drawn from its place
  Point anchor{0, 1};          ///< the point of a tile object that its x and y give, as fractions of its size
  bool fills_cell = false;     ///< whether a tile layer scales it to the grid
  bool keeps_aspect = false;   ///< whether it is fitted into a tile object's box, and not stretched
  bool is_first_mark = false;  ///< as in `TileMeaning`
  Projection editor{};         ///< how the collision editor shows it
  Vector<Outline> shapes{};    ///< collision shapes, as fractions of its size

  /// A collision shape, for the tile drawn in a box with the flip bits of `stored`.
  [[nodiscard]] static Outline shape_in(Outline shape, Point corner, Point box, std::uint32_t stored);
};

inline constexpr std::uint32_t flipped_diagonally = 1U << 29U;

/// An object as its file has it, in pixels.
struct ObjectDraft {
  Name name{};
  Name type{};
  TiledShape shape = TiledShape::rectangle;
  Point at{};
  Point size{};
  double degrees = 0;
  Vector<Point> points{};         ///< of a polygon or polyline, from `at`
  std::uint32_t stored_tile = 0;  ///< with its flip bits
  const Tile* tile = nullptr;
  Value properties{};
  Effect effect{};

  /// In its layer's screen pixels. A tile on an isometric map gives the ground that it stands on.
  [[nodiscard]] Outline outline(const Projection& projection) const;
  /// The same for the collision shapes of its tile.
  [[nodiscard]] Vector<Outline> tile_shapes(const Projection& projection) const;
};

/// The tilesets and templates of one map. Each file is read once.
class Assets {
 public:
  Assets(const Source& map, Rules& rules, const Projection& projection);

  /// The tile with this global id. One that no tileset describes is plain.
  [[nodiscard]] const Tile& tile(std::uint32_t id) const;
  /// An object of the map, with what it inherits from its template and tile.
  ObjectDraft object(const Value& node);

 private:
  struct Tileset {
    Tile plain;
    std::map<std::uint32_t, Tile> tiles;
    std::uint32_t first_id = 0;  ///< in the map, or 0 if only a template uses it

    [[nodiscard]] const Tile& tile(std::uint32_t local_id) const;
  };

  Tileset& tileset(const Source& source, const Value& reference);
  void read_tileset(const Source& source, const Value& node, Tileset& into);
  void read_tile(const Source& source, const Value& node, Tile& tile);
  const ObjectDraft& object_template(const Value& node);
  /// Replaces what `node` gives.
  void overlay(const Source& source, const Value& node, ObjectDraft& draft);

  const Source& map_;
  Rules& rules_;
  Tile plain_;
  std::map<std::string, Tileset> tilesets_;
  std::map<std::uint32_t, const Tileset*> by_first_id_;
  std::map<std::string, ObjectDraft> templates_;
};

}  // namespace wits::detail::tiled

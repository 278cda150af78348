#pragma once

#include <cstddef>
#include <wits/nav/map.hpp>
#include <wits/tactics/places.hpp>

namespace wits {

struct WallCoverOptions {
  float radius = 0.4F;  ///< metres, 0.01 to 100, of those who will hide
  float gap = 0.1F;     ///< metres between them and the wall, 0 to 100
  float spacing = 2;    ///< metres between points along a wall, 0.1 to 1,000
  /// Metres, 0.1 to 1,000. A wall is cover only if there is ground this near behind it to be shot from.
  float max_thickness = 8;
  bool corners_only = false;  ///< only points from which `wall_loopholes` finds a way to look out
  Name tag = "walls";
  /// If set, this says whether something solid stands between two points on the ground. It is for what the
  /// map's rays do not know, such as a pit on a grid. A world keeps it for as long as it follows the level.
  Function<bool(Vec3 from, Vec3 to)> is_solid{};
  bool follows_level = true;  ///< whether a world finds this cover again where the map's level changes

  void fields(Archive& archive) {
    archive.field("radius", radius, Limits::between(0.01F, 100));
    archive.field("gap", gap, Limits::between(0, 100));
    archive.field("spacing", spacing, Limits::between(0.1F, 1000));
    archive.field("max_thickness", max_thickness, Limits::between(0.1F, 1000));
    archive.field("corners_only", corners_only);
    archive.field("tag", tag, limits::name);
    archive.field("follows_level", follows_level);
  }
};

/// Cover along the walls and obstacle zones of any kind of map, each point facing its wall and having its
/// height. Low walls and the ends of walls come first. Refuses a map that is still being baked.
Result<Vector<Place>> find_wall_cover(const NavMap& map, const WallCoverOptions& options = {});

/// Replaces the places that have the options' tag with those found. Returns how many there are. In a world
/// whose `NavSystem` has the map, they follow its level from then on. That is a definition, so call this
/// before a load too.
Result<std::size_t> add_wall_cover(PlaceRegistry& places, const NavMap& map,
                                   const WallCoverOptions& options = {});

/// Without a world: makes the places that have the options' tag fit a level that has changed in `area`. Those
/// that are still cover keep their ids and locks. Returns how many came, went or changed their height.
Result<std::size_t> update_wall_cover(PlaceRegistry& places, const NavMap& map, const NavBounds& area,
                                      const WallCoverOptions& options = {});

}  // namespace wits

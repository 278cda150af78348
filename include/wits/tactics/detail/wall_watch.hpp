#pragma once

#include <cstdint>
#include <wits/nav/nav_system.hpp>
#include <wits/tactics/wall_cover.hpp>

namespace wits::detail {

/// Keeps a world's wall cover in step with its level. What it watches is a definition, like the maps.
struct WallWatch {
  struct Walls {
    Name map{};            ///< empty is the default map
    SplitHash surveyed{};  ///< the map's hash when its cover was found
    WallCoverOptions options{};
    bool asks_game =
        false;  ///< whether the options had `is_solid`, whose answers a playback has in its place

    void fields(Archive& archive) {
      archive.field("map", map);
      archive.field("surveyed", surveyed);
      archive.field("options", options);
      archive.field("asks_game", asks_game);
    }
  };

  /// Does nothing for a registry that is in no world.
  static void start(PlaceRegistry& places, const NavMap& map, const WallCoverOptions& options);
  /// For a caller that may ask again and again: the hash of the options that it last gave, or 0.
  static std::uint64_t& last_asked(PlaceSystem& places) { return places.walls_->asked; }
  /// Takes up this step's changes to the level.
  static void follow(PlaceSystem& places);

  Vector<Walls> watched;  ///< one for each tag
  std::uint64_t asked = 0;
};

}  // namespace wits::detail

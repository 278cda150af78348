#pragma once

#include <memory>
#include <wits/nav/detail/level.hpp>

namespace wits::detail {

/// The time between two comings or goings of a system's maps. A checkpoint holds the levels of the maps that
/// the system had. Eras hold those of the others, so that a map which is added again after a rewind is as it
/// was the first time. Each leads to the present one, so an era lasts only while a checkpoint can reach it.
class MapEra {
 public:
  MapEra() = default;
  MapEra(const MapEra&) = delete;
  MapEra& operator=(const MapEra&) = delete;
  ~MapEra();

  /// Ends the present era, because this map is about to be added or removed.
  static void pass(Shared<MapEra>& present, const Shared<NavMap>& map);
  /// Gives each map that has come or gone since `wanted` the level that it had as it first did.
  static void go_to(Shared<MapEra>& present, const Shared<MapEra>& wanted);

 private:
  Shared<MapEra> next_;        ///< null in the present one
  std::weak_ptr<NavMap> map_;  ///< what comes or goes between the two
  Checkpoint level_;           ///< its level on this side
};

}  // namespace wits::detail

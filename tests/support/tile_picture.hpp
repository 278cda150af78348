#pragma once

#include <string>
#include <wits/adapters/tiled.hpp>

namespace wits::test {

/// Rows with `/` between: `#` is blocked, `.` costs 1, and a digit costs that much.
inline std::string picture(const Result<TiledMap>& map) {
  if (!map) return map.error().message;
  std::string rows;
  for (int y = 0; y < map->grid.height(); ++y) {
    if (y > 0) rows += '/';
    for (int x = 0; x < map->grid.width(); ++x) {
      const float cost = map->grid.cost({x, y});
      rows += !map->grid.is_walkable({x, y}) ? "#" : cost == 1 ? "." : detail::concat(cost);
    }
  }
  return rows;
}

inline std::string names_of(const Vector<TiledObject>& objects) {
  std::string names;
  for (const TiledObject& object : objects) names += object.name.str() + ";";
  return names;
}

}  // namespace wits::test

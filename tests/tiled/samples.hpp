#pragma once

#include <map>
#include <support/test.hpp>
#include <wits/adapters/tiled.hpp>

namespace wits::test {

/// A map of 16-pixel tiles, whose `body` starts on line 2.
inline std::string tmx(int width, int height, const std::string& body, const std::string& attributes = "") {
  return detail::concat(R"(<map orientation="orthogonal" tilewidth="16" tileheight="16" width=")", width,
                        R"(" height=")", height, "\" ", attributes, ">\n", body, "\n</map>\n");
}

inline std::string csv_layer(const std::string& name, const std::string& tiles,
                             const std::string& more = "") {
  return "<layer name=\"" + name + "\">" + more + "<data encoding=\"csv\">" + tiles + "</data></layer>";
}

inline std::string object_layer(const std::string& name, const std::string& objects) {
  return "<objectgroup name=\"" + name + "\">" + objects + "</objectgroup>";
}

inline std::string property(const std::string& name, const std::string& type, const std::string& value) {
  return "<properties><property name=\"" + name + "\" type=\"" + type + "\" value=\"" + value +
         "\"/></properties>";
}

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

/// Files in memory, and the paths that were asked for.
struct Files {
  std::map<std::string, std::string> contents{};
  std::vector<std::string> asked{};

  FileResolver resolver() {
    return [this](std::string_view path) -> Result<std::string> {
      asked.emplace_back(path);
      const auto found = contents.find(std::string(path));
      if (found == contents.end()) return Error(ErrorCode::io, SourcePlace{}, "no such file");
      return found->second;
    };
  }
};

}  // namespace wits::test

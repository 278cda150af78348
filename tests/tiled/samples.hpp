#pragma once

#include <string>
#include <support/memory_files.hpp>
#include <support/test.hpp>
#include <support/tile_picture.hpp>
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

inline std::string tile(int id, const std::string& body) {
  return detail::concat("<tile id=\"", id, "\">", body, "</tile>");
}

inline std::string tileset(const std::string& body, const std::string& attributes = "") {
  return "<tileset firstgid=\"1\" " + attributes + ">" + body + "</tileset>";
}

/// A layer whose tiles are `tile_at(x, y)`.
template <class TileAt>
std::string drawn_layer(const std::string& name, int width, int height, TileAt tile_at) {
  std::string tiles;
  for (int cell = 0; cell < width * height; ++cell)
    tiles += detail::concat(+tile_at(cell % width, cell / width), ',');
  return csv_layer(name, tiles);
}

}  // namespace wits::test

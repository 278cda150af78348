#include <array>
#include <cstddef>
#include <string>
#include <wits/core/random.hpp>

#include "samples.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// With tiles of 32 by 16 pixels, so its objects measure as those of `tmx` do.
std::string isometric(int width, int height, const std::string& body) {
  return detail::concat(R"(<map orientation="isometric" tilewidth="32" tileheight="16" width=")", width,
                        R"(" height=")", height, "\">", body, "</map>");
}

}  // namespace

TEST_CASE("an isometric map gives what the same orthogonal one does") {
  Random random = Random::mixed(13, 0);
  for (int round = 0; round < 60; ++round) {
    const auto pixels = [&] { return random.between(1, 90); };
    std::string objects;
    for (const char* shape : {"", "<ellipse/>", "<point/>", R"(<polygon points="0,0 41.3,7.1 9.2,33.7"/>)"}) {
      const std::array box{pixels(), pixels(), pixels() / 2, pixels() / 2};
      objects += detail::concat("<object x=\"", box[0], "\" y=\"", box[1], "\" width=\"", box[2],
                                "\" height=\"", box[3], "\">", shape, "</object>");
    }
    const std::string body = drawn_layer("solid", 7, 6, [&](int, int) { return random.below(8) / 7; }) +
                             object_layer("walls", objects);
    const TiledMap slanted = read_tiled(isometric(7, 6, body)).value();
    const TiledMap upright = read_tiled(tmx(7, 6, body)).value();
    REQUIRE(picture(slanted) == picture(upright));
    for (std::size_t object = 0; object < upright.objects.size(); ++object)
      REQUIRE(slanted.objects[object].position == Near{upright.objects[object].position});
  }
}

TEST_CASE("offsets and turns of an isometric map are on the screen") {
  CHECK(
      picture(read_tiled(isometric(
          3, 2,
          R"(<objectgroup name="walls" offsetx="32" offsety="16"><object width="16" height="16"/></objectgroup>)"))) ==
      "..#/...");
  // A line that points right on the screen is turned to point down, which is along both axes.
  const TiledMap map =
      read_tiled(
          isometric(3, 3,
                    object_layer("a", R"(<object rotation="90"><polyline points="0,0 16,-16"/></object>)")))
          .value();
  CHECK(map.routes.at(0).points.at(1) == Near{{2, 0, 2}});
}

TEST_CASE("a picture on an isometric map stands on the ground at its foot") {
  const TiledMap map = read_tiled(isometric(3, 2,
                                            tileset("", R"(tilewidth="32" tileheight="80")") +
                                                object_layer("walls", R"(<object gid="1" x="48" y="32"/>)")))
                           .value();
  CHECK(picture(map) == ".../..#");
  CHECK(map.objects[0].position == Near{{2.5F, 0, 1.5F}});

  const auto laid = [](const std::string& size, const std::string& grid, const std::string& shape) {
    return picture(
        read_tiled(isometric(3, 3,
                             tileset(grid + tile(0, "<objectgroup>" + shape + "</objectgroup>"), size) +
                                 csv_layer("a", "0,0,0,0,0,0,0,0,1"))));
  };
  CHECK(laid(R"(tilewidth="32" tileheight="80")", "", R"(<object width="32" height="80"/>)") ==
        ".../.../..#");
  const std::string wide = R"(tilewidth="64" tileheight="48")";
  const std::string centred = R"(<tileoffset x="-16" y="0"/>)";
  CHECK(laid(wide, centred, R"(<object><polygon points="32,16 64,32 32,48 0,32"/></object>)") ==
        ".../.##/.##");
  CHECK(laid(wide, centred + R"(<grid orientation="isometric" width="64" height="32"/>)",
             R"(<object width="32" height="16"/>)") == ".../.##/...");
}

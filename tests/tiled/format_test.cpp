#include <cli/read_file.hpp>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>
#include <wits/core/random.hpp>

#include "samples.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string packed(int width, int height, const std::string& compression, const std::string& data) {
  return tmx(width, height,
             "<layer name=\"walls\">\n<data encoding=\"base64\" compression=\"" + compression + "\">" + data +
                 "</data></layer>");
}

std::string tmj(const std::string& layer) {
  return R"({"width": 3, "height": 2, "tilewidth": 16, "tileheight": 16, "orientation": "orthogonal",
"layers": [{"type": "tilelayer", "name": "walls", "width": 3, "height": 2,
)" + layer +
         "}]}";
}

// The tiles 1, 0, 2 (flipped), 0, 300, 0.
const std::map<std::string, std::string> six_tiles = {
    {"", "AQAAAAAAAAACAACAAAAAACwBAAAAAAAA"},
    {"zlib", "eJxjZIAAJgaGBhCtwwjhAwAINwCx"},
    {"gzip", "H4sIAAAAAAACA2NkgAAmBoYGEK3DCOEDAN7TgA0YAAAA"},
    {"zstd", "KLUv/SAYwQAAAQAAAAAAAAACAACAAAAAACwBAAAAAAAA"}};
// 40,000 tiles, of which the last is 1.
const std::map<std::string, std::string> many_tiles = {
    {"zlib",
     "eNrtwwENAAAMAiDtX9o3eAHYSAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
     "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
     "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAfr0DcSIAAg=="},
    {"zstd", "KLUv/aAAcQIAVAAAEAAAAQD7/znAAmUAACgAAQAAAAEA+PAOhA=="}};

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    part.erase(0, part.find_first_not_of(' '));
    parts.push_back(part.substr(0, part.find_last_not_of(' ') + 1));
  }
  return parts;
}

struct ListedMap {
  std::string file;
  std::string orientation;
  std::vector<std::string> tile_layers{};  ///< "path count"
  std::map<std::string, int> objects{};
};

std::vector<ListedMap> listed_maps(const std::string& readme) {
  std::vector<ListedMap> maps;
  for (const std::string& line : split(readme, '\n')) {
    const std::vector<std::string> cells = split(line, '|');
    if (cells.size() < 7) continue;
    if (const std::size_t open = cells[1].find("` ("); open != std::string::npos)
      maps.push_back({cells[1].substr(1, open - 1), split(cells[1].substr(open + 3), ',')[0]});
    if (cells[3].starts_with("tiles")) maps.back().tile_layers.push_back(cells[2] + " " + cells[5]);
    if (cells[3] == "objects" && std::stoi(cells[5]) > 0)
      maps.back().objects[cells[2]] += std::stoi(cells[5]);
  }
  return maps;
}

}  // namespace

TEST_CASE("every encoding gives the same tiles from XML and JSON") {
  std::vector<std::string> files = {
      tmx(3, 2, csv_layer("walls", "\n1,0,2147483650,\n0,300,0\n")),
      tmx(3, 2, csv_layer("walls", "1, 0, -2147483646\r\n0 ,3e2,0.0,")),
      tmx(3, 2, csv_layer("walls", "1,0,<!-- flipped --><![CDATA[2147483650,0]]>,300,0")),
      tmx(3, 2,
          R"(<layer name="walls"><data><tile gid="1"/><tile/><tile gid="2147483650"/><tile gid="0"/><tile gid="300"/><tile/></data></layer>)"),
      tmj(R"("data": [1, 0, 2147483650, 0, 300.0, 0,], // saved by hand
      )")};
  for (const auto& [compression, data] : six_tiles) {
    files.push_back(packed(3, 2, compression, "\n  " + data + "\n "));
    files.push_back(
        tmj(R"("encoding": "base64", "compression": ")" + compression + R"(", "data": ")" + data + "\""));
  }
  for (const std::string& file : files) {
    CAPTURE(file);
    CHECK(looks_like_tiled(file));
    const Result<TiledMap> map = read_tiled(file);
    REQUIRE(picture(map) == "#.#/.#.");
    CHECK(map->layers[0].cells == 3);
    CHECK(map->layers[0].tile_at({2, 0}) == 2);
    CHECK(map->layers[0].tile_at({1, 1}) == 300);
  }
}

TEST_CASE("the top four bits of a tile are not part of its id") {
  const Result<TiledMap> map =
      read_tiled(tmx(5, 1,
                     csv_layer("a", "3758096387,1073741827,2147483651,536870915,268435456") +
                         object_layer("b", R"(<object gid="4026531843" x="0" y="16"/>)")));
  REQUIRE_OK(map);
  for (int x = 0; x < 4; ++x) CHECK(map->layers[0].tile_at({x, 0}) == 3);
  CHECK(map->layers[0].cells == 4);
  CHECK(map->objects[0].tile == 3);
}

TEST_CASE("an infinite map takes its bounds from its chunks and keeps negative cells") {
  const std::string chunks =
      R"(<chunk x="-3" y="-1" width="2" height="1">7,0</chunk><chunk x="0" y="0" width="1" height="2">0,8</chunk>)";
  const std::string file =
      tmx(100, 100, csv_layer("walls", chunks) + csv_layer("unused", ""), R"(infinite="1")");
  const Result<TiledMap> map = read_tiled(file, {}, {.cell_size = 2, .origin = {10, 1, 0}});
  REQUIRE(picture(map) == "#.../..../...#");
  CHECK(map->first_tile == GridCell{-3, -1});
  CHECK(map->layers[0].tile_at({-3, -1}) == 7);
  CHECK(map->layers[0].tile_at({-1, -1}) == 0);
  CHECK(map->grid.center_of(map->cell_of({-3, -1})) == Vec3{5, 1, -1});
  CHECK(map->tile_of(map->grid.cell_at({11, 0, 3})) == GridCell{0, 1});
  CHECK(picture(read_tiled(tmx(2, 1, csv_layer("walls", ""), R"(infinite="1")"))) == "..");
  CHECK(picture(read_tiled(
            tmx(1, 1, csv_layer("walls", chunks + R"(<chunk x="-1" y="1" width="2" height="1">0,0</chunk>)"),
                R"(infinite="1")"))) == Has{"this chunk overlaps another"});
}

TEST_CASE("a BOM and CRLF and UTF-16 change nothing") {
  for (const std::string& plain :
       {tmx(3, 2, csv_layer("walls", "\n1,0,1,\n0,1,0\n")), tmj(R"("data": [1,0,1,0,1,0])")}) {
    std::string windows = "\xEF\xBB\xBF";
    std::string wide = "\xFF\xFE";
    for (const char letter : plain) {
      windows += letter == '\n' ? "\r\n" : std::string(1, letter);
      wide += {letter, '\0'};
    }
    for (const std::string& file : {windows, wide}) {
      CHECK(looks_like_tiled(file));
      CHECK(picture(read_tiled(file)) == "#.#/.#.");
    }
  }
}

TEST_CASE("other files do not look like a Tiled map") {
  CHECK(looks_like_tiled(
      "<?xml version=\"1.0\"?>\n<!-- <old> -->\n<!DOCTYPE map SYSTEM \"map.dtd\">\n<map wid"));
  CHECK(looks_like_tiled(R"(/* mine */ { "height": 6, "infinite": false, "layers": [{"da)"));
  for (const char* other :
       {"", "<", "<!--", "<tileset/>", "<mapping/>", "type octile", "v 0 0 0", "{\"", R"([{"tilesets": []}])",
        R"({"schema": "wits-scenario", "map": {"orientation": 1}, "note": "tilesets"})"}) {
    CAPTURE(other);
    CHECK_FALSE(looks_like_tiled(other));
    CHECK_FALSE(read_tiled(other));
  }
}

TEST_CASE("other orientations are refused by name") {
  for (const std::string name : {"hexagonal", "oblique", "staggered"}) {
    const Result<TiledMap> map = read_tiled("<map\n  orientation=\"" + name + "\"/>", "a.tmx");
    CHECK(refusal(map) ==
          "a.tmx:2:16: the map is \"" + name + "\", and only orthogonal and isometric maps are supported");
    CHECK(map.error().code == ErrorCode::unsupported);
  }
}

TEST_CASE("a fault is given with its file and line and column") {
  const auto fault = [](const std::string& file) { return refusal(read_tiled(file, "m")); };
  CHECK(fault(tmx(3, 2, csv_layer("a", "\r\n1,0,1,\r\n0,x,0"))) ==
        "m:4:3: a tile must be a whole number from 0 to 4294967295, not \"x\"");
  CHECK(fault(tmx(3, 1, csv_layer("a", "1,,1"))) == Has{"m:2:40: a tile must be"});
  CHECK(fault(tmx(3, 1, csv_layer("a", "1,-1,1"))) == Has{"not \"-1\""});
  CHECK(fault(tmx(3, 2, csv_layer("a", "1,0"))) == "m:2:1: the layer \"a\" has 2 tiles, but 3 by 2 needs 6");
  CHECK(fault(tmj(R"("data": [1, 4294967296])")) == Has{"m:3:13: a tile must be"});
  CHECK(fault(tmj(R"("data": "1,2")")) == Has{"no \"encoding\" is given"});
  CHECK(fault(tmj(R"("data": "1,2", "encoding": "hex")")) == Has{"the encoding \"hex\" is not supported"});
  CHECK(fault(packed(3, 2, "lzma", "AAAA")) == Has{"m:3:38: the compression \"lzma\" is not supported"});
  CHECK(fault(packed(3, 2, "", "AA*A")) == "m:3:42: \"*\" does not belong in base64");
  CHECK(fault(packed(3, 2, "", "AAAA")) == Has{"has 3 bytes"});
  for (const std::string compression : {"zlib", "gzip", "zstd"}) {
    CHECK(fault(packed(3, 2, compression, six_tiles.at(compression).substr(0, 20))) ==
          Has{"damaged: it ends too soon"});
    CHECK(fault(packed(3, 2, compression, six_tiles.at(""))) == Has{"data is damaged"});
  }
  CHECK(fault(tmx(1, 1, "<layer></group>")) == Has{"m:2:10: the XML is malformed"});
  CHECK(fault(tmx(1, 1, "<layer>").substr(0, 60)) == Has{"the XML ends too soon"});
  CHECK(fault(tmx(1, 1, "") + "<map/>") == Has{"m:4:2: the file has a second outermost element"});
  CHECK(fault(tmx(1, 1, "", R"(width="2")")) == Has{"\"width\" is given twice"});
  CHECK(fault(tmx(1, 1, object_layer("a", "\n<object x=\"1,5\"/>"))) ==
        Has{"m:3:12: \"x\" must be a number"});
  CHECK(fault(tmx(1, 1, object_layer("a", "<object>\n<polygon points=\"0,0 4;4\"/></object>"))) ==
        Has{"m:3:22: expected a point"});
  CHECK(fault(tmx(1, 1, object_layer("a", R"(<object x="1e12"/>)"))) == Has{"past the edge of the world"});
  CHECK(fault(tmj(R"("data": [0,0,0,0,0,0], "x": null)")) == Has{"m:3:29: \"x\" must be a number"});
  CHECK(fault("<map/>") == "m:1:1: \"tilewidth\" is missing");
  CHECK(fault("<tileset/>") == "m:1:1: expected a Tiled map, found \"tileset\"");
}

TEST_CASE("absurd sizes and compression bombs are refused") {
  const auto code = [](const std::string& file, const TiledOptions& options = {}) {
    return read_tiled(file, {}, options).error().code;
  };
  CHECK(code(tmx(2000000000, 2000000000, "")) == ErrorCode::limit_exceeded);
  CHECK(refusal(read_tiled(tmx(8000, 8000, ""))) == Has{"8000 by 8000 is too large; max_cells is 16777216"});
  CHECK(refusal(read_tiled(tmx(1, 1, R"(<layer width="1000000" height="1000000"/>)"))) ==
        Has{"max_tiles is 67108864"});
  CHECK(code(tmx(2, 1, csv_layer("a", "0,0") + csv_layer("b", "0,0")), {.max_tiles = 3}) ==
        ErrorCode::limit_exceeded);
  CHECK(code(tmx(1, 1, ""), {.max_bytes = 20}) == ErrorCode::limit_exceeded);
  CHECK(
      code(tmx(
          1, 1,
          csv_layer(
              "a",
              R"(<chunk x="-1000000000" width="1" height="1">1</chunk><chunk x="1000000000" width="1" height="1">1</chunk>)"),
          R"(infinite="1")")) == ErrorCode::limit_exceeded);
  std::string nested;
  for (int depth = 0; depth < 2000; ++depth) nested = "<group>" + nested + "</group>";
  CHECK(code(tmx(1, 1, nested)) == ErrorCode::limit_exceeded);

  for (const auto& [compression, data] : many_tiles) {
    CHECK(refusal(read_tiled(packed(3, 2, compression, data))) ==
          Has{"expands to more than the 6 tiles declared"});
    CHECK(refusal(read_tiled(packed(4000, 4000, compression, data))) == Has{"has 40000 tiles"});
    const Result<TiledMap> map = read_tiled(packed(200, 200, compression, data));
    REQUIRE_OK(map);
    CHECK(map->layers[0].tile_at({199, 199}) == 1);
  }
  // A zstd frame that does not say how large it is.
  CHECK(refusal(read_tiled(packed(3, 2, "zstd", "KLUv/QA4AgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAMAEAA="))) ==
        Has{"expands to more"});
}

TEST_CASE("a damaged file is read or refused with a place") {
  const std::vector<std::string> files = {
      tmx(3, 2,
          R"(<tileset firstgid="1" tileheight="32"><tile id="0"><objectgroup><object width="9" height="9"><ellipse/></object></objectgroup></tile></tileset>)" +
              csv_layer("a", "1,0,2,0,3,0", property("cost", "int", "2")) +
              object_layer(
                  "walls",
                  R"(<object gid="1" x="4" y="20" rotation="30"/><object><polygon points="0,0 9,1 4,30"/></object>)")),
      tmx(1, 1, csv_layer("a", R"(<chunk x="-2" y="5" width="2" height="1">1,2</chunk>)"), R"(infinite="1")"),
      packed(3, 2, "zlib", six_tiles.at("zlib")), packed(3, 2, "zstd", six_tiles.at("zstd")),
      tmj(R"("data": [1,0,1,0,1,0])")};
  constexpr std::string_view letters = "0199-.e,\"<>/[]{} A";
  Random random = Random::mixed(1, 0);
  for (std::size_t round = 0; round < 5000; ++round) {
    std::string file = files[round % files.size()];
    const std::size_t at = random.below(static_cast<std::uint32_t>(file.size()));
    const std::size_t length = random.below(3);
    file.replace(at, length, 1, letters[random.below(letters.size())]);
    looks_like_tiled(file);
    const Result<TiledMap> map = read_tiled(file, "m");
    if (map ? map->grid.width() == 0 : map.error().place.line == 0) FAIL(file << refusal(map));
  }
}

TEST_CASE("the sample maps give the counts in their README", "[cases]") {
  for (const std::string& readme : case_files("tiled", "README.md")) {
    const std::vector<ListedMap> maps = listed_maps(read_file(readme));
    REQUIRE_FALSE(maps.empty());
    for (const ListedMap& listed : maps) {
      CAPTURE(listed.file);
      const std::string path = (std::filesystem::path(readme).parent_path() / listed.file).string();
      const std::string bytes = read_file(path);
      CHECK(looks_like_tiled(bytes));
      const Result<TiledMap> map =
          read_tiled(bytes, path, {}, [](std::string_view file) { return cli::read_file(file); });
      if (listed.orientation != "orthogonal" && listed.orientation != "isometric") {
        CHECK(refusal(map) == Has{'"' + listed.orientation + '"'});
        continue;
      }
      REQUIRE_OK(map);
      std::vector<std::string> tile_layers;
      for (const TiledLayer& layer : map->layers)
        tile_layers.push_back(detail::concat(layer.path, ' ', layer.cells));
      CHECK(tile_layers == listed.tile_layers);
      std::map<std::string, int> objects;
      for (const TiledObject& object : map->objects) ++objects[object.layer.str()];
      CHECK(objects == listed.objects);
    }
  }
}

#include <array>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <support/memory_files.hpp>
#include <support/test.hpp>
#include <support/tile_picture.hpp>
#include <wits/adapters/ldtk.hpp>
#include <wits/core/random.hpp>

using namespace wits;
using namespace wits::test;
using detail::concat;

namespace {

std::string layer(const std::string& name, const std::string& type, const std::string& rest,
                  int pixels = 16) {
  return concat(R"({"__identifier": ")", name, R"(", "__type": ")", type, R"(", "__gridSize": )", pixels,
                ", ", rest, '}');
}

std::string int_grid(const std::string& name, int width, int height, const std::string& values,
                     int pixels = 16, const std::string& more = "") {
  return layer(name, "IntGrid",
               concat(R"("layerDefUid": 1, "__cWid": )", width, R"(, "__cHei": )", height,
                      R"(, "intGridCsv": [)", values, ']', more),
               pixels);
}

std::string level(const std::string& name, int width, int height, const std::string& layers,
                  const std::string& more = "") {
  return concat(R"({"identifier": ")", name, R"(", "pxWid": )", width * 16, R"(, "pxHei": )", height * 16,
                more, R"(, "layerInstances": )", layers.empty() ? "null" : '[' + layers + ']', '}');
}

std::string at(int x, int y) { return concat(R"(, "worldX": )", x * 16, R"(, "worldY": )", y * 16); }

std::string project(const std::string& levels, const std::string& defs = "",
                    const std::string& layout = "Free") {
  return concat(R"({"jsonVersion": "1.5.3", "worlds": [], "worldLayout": ")", layout, R"(", "defs": {)", defs,
                "},\n", R"("levels": [)", levels, "]}");
}

/// The definition of the IntGrid, with a name for each value from 1.
std::string values(std::initializer_list<const char*> names) {
  std::string list;
  int value = 0;
  for (const char* name : names)
    list += concat(R"({"value": )", ++value, R"(, "identifier": )",
                   name != nullptr ? detail::quote(name) : "null", "},");
  return R"("layers": [{"uid": 1, "intGridValues": [)" + list + "]}]";
}

std::string row(const std::string& name, const std::string& defs, const LdtkOptions& options = {}) {
  return picture(read_ldtk(project(level("A", 4, 1, int_grid(name, 4, 1, "0,1,2,3")), defs), {}, options));
}

}  // namespace

TEST_CASE("an IntGrid is walls by the name of its layer or of its values") {
  CHECK(row("Collisions", "") == ".###");
  CHECK(row("Collisions", values({"dirt", "ladder", nullptr})) == ".#.#");
  CHECK(row("Collisions", values({"ground", "stone", "water"})) == ".###");
  CHECK(row("Collisions", values({"ground", "walls", "water"})) == "..##");
  CHECK(row("Terrain", values({"grass", "Stone_wall", "water"})) == "..#.");
  CHECK(row("Terrain", R"("layers": [{"uid": 1, "intGridValuesGroups": [{"uid": 4, "identifier": "Solid"}],
                           "intGridValues": [{"value": 3, "groupUid": 4}, {"value": 1, "groupUid": 0}]}])") ==
        "...#");
  const std::string named = values({"grass", "lava", "water"});
  CHECK(row("Terrain", named,
            {.map = {.wall_properties = Vector<Name>{"Lava"}, .layer_costs = {{"water", 5}}}}) == "..#5");
  CHECK(row("Terrain", named, {.map = {.wall_tiles = {1, 3}}}) == ".#.#");
  CHECK(row("Terrain", named, {.map = {.floor_layers = {"Terrain"}}}) == "#...");
  CHECK(row("Terrain", named, {.map = {.wall_layers = Vector<Name>{"Terain"}}}) ==
        Has{"did you mean \"Terrain\"?"});

  const TiledMap map =
      read_ldtk(project(level("A", 2, 1, int_grid("IntGrid", 2, 1, "0,7"))), "a.ldtk").value();
  CHECK(map.find_layer("IntGrid")->tile_at({1, 0}) == 7);
  CHECK(refusal(make_level(map)) ==
        Has{"a.ldtk:1:1: the map has no walls: no layer was taken for walls; its layers are \"IntGrid\""});
}

TEST_CASE("tiles are walls by their tags or their data and the topmost cost wins") {
  const std::string defs = R"("tilesets": [{"uid": 9, "enumTags": [{"enumValueId": "Solid", "tileIds": [0]}],
      "customData": [{"tileId": 1, "data": "{\"cost\": 4}"}, {"tileId": 2, "data": "wall"}, {"tileId": 3, "data": "{\"cost\": 6}"}]}])";
  const std::string top = layer(
      "Top", "Tiles", R"("__tilesetDefUid": 9, "gridTiles": [{"px": [0, 0], "t": 0}, {"px": [0, 0], "t": 5},
                                                   {"px": [16, 0], "t": 1}])");
  const std::string low =
      layer("Low", "AutoLayer", R"("__tilesetDefUid": 9, "autoLayerTiles": [{"px": [16, 0], "t": 3},
                                                       {"px": [32, 0], "t": 3}, {"px": [48, 0], "t": 2}, {"px": [-64, 900], "t": 0}])");
  const Result<TiledMap> map = read_ldtk(project(level("A", 5, 1, top + ',' + low), defs));
  REQUIRE(picture(map) == "#46#.");
  CHECK(map->layers[0].name == "Top");
  CHECK(map->layers[1].cells == 3);
}

TEST_CASE("the cells are those of the finest layer of walls") {
  const std::string coarse = int_grid("Walls", 2, 1, "1,0");
  CHECK(picture(read_ldtk(project(
            level("A", 2, 1, int_grid("Decor", 4, 2, "1,1,1,1,1,1,1,1", 8) + ',' + coarse)))) == "#.");
  CHECK(picture(read_ldtk(project(
            level("A", 2, 1, coarse + ',' + int_grid("Solid", 4, 2, "0,0,0,1,0,0,0,0", 8))))) == "##.#/##..");
  CHECK(picture(read_ldtk(project(
            level("A", 2, 1, int_grid("Walls", 2, 1, "1,0", 16, R"(, "__pxTotalOffsetX": 16)"))))) == ".#");
}

TEST_CASE("entities are spawn points or walls and their lists of points are routes") {
  const std::string entities = layer("Entities", "Entities", R"("entityInstances": [
      {"__identifier": "Mob", "iid": "m-1", "px": [24, 32], "__pivot": [0.5, 1], "width": 16, "height": 16, "fieldInstances": [
        {"__identifier": "name", "__type": "String", "__value": "orc"}, {"__identifier": "solid", "__type": "Bool", "__value": null},
        {"__identifier": "path", "__type": "Array<Point>", "__value": [{"cx": 3, "cy": 1}, {"cx": 0, "cy": 0}]}]},
      {"__identifier": "Crate", "__tags": ["solid"], "px": [32, 0], "__pivot": [0, 0], "width": 32, "height": 16},
      {"__identifier": "Chest", "px": [0, 16]}])");
  const Result<TiledMap> map = read_ldtk(
      project(level("A", 4, 2, entities, R"(, "fieldInstances": [{"__identifier": "fog", "__value": 2}])")),
      {}, {.map = {.cell_size = 2}});
  REQUIRE(picture(map) == "..##/....");
  REQUIRE(names_of(map->spawns) == "orc;Chest;");
  CHECK(map->spawns[0].type == "Mob");
  CHECK(map->spawns[0].position == Vec3{3, 0, 3});
  CHECK(map->spawns[0].properties["iid"] == Value("m-1"));
  REQUIRE(names_of(map->routes) == "orc.path;");
  CHECK(map->route_of(map->spawns[0])->points == Vector<Vec3>{{3, 0, 3}, {7, 0, 3}, {1, 0, 1}});
  CHECK(map->properties["fog"] == Value(2));
}

TEST_CASE("levels are joined as they lie in the world and may have files of their own") {
  Random random = Random::mixed(21, 0);
  for (int round = 0; round < 40; ++round) {
    // Rooms of three by two cells, in some of nine places.
    const std::array first{static_cast<int>(random.below(99)) - 50, static_cast<int>(random.below(99)) - 50};
    std::array<std::array<bool, 9>, 6> open{};
    std::string levels;
    Files files;
    for (const int place : {4, 0, 1, 2, 3, 5, 6, 7, 8}) {
      if (place != 4 && random.below(2) == 0) continue;
      std::string cells;
      for (int cell = 0; cell < 6; ++cell) {
        const bool is_open = random.below(3) > 0;
        open[static_cast<unsigned>(place / 3 * 2 + cell / 3)]
            [static_cast<std::size_t>(place % 3 * 3 + cell % 3)] = is_open;
        cells += is_open ? "0," : "1,";
      }
      const std::string name = concat("L", place);
      const std::string where = at(first[0] + place % 3 * 3, first[1] + place / 3 * 2);
      const std::string whole = level(name, 3, 2, int_grid("Collisions", 3, 2, cells), where);
      const bool is_external = random.below(2) == 0;
      if (is_external) files.contents["maps/world/" + name + ".ldtkl"] = whole;
      levels +=
          (is_external ? level(name, 3, 2, "", where + R"(, "externalRelPath": "world/)" + name + ".ldtkl\"")
                       : whole) +
          ',';
    }
    const Result<TiledMap> map = read_ldtk(project(levels), "maps/world.ldtk", {}, files.resolver());
    REQUIRE_OK(map);
    CHECK(files.asked.size() == files.contents.size());
    for (int cell = 0; cell < 54; ++cell) {
      REQUIRE(map->grid.is_walkable(map->cell_of({cell % 9 - 3, cell / 9 - 2})) ==
              open[static_cast<std::size_t>(cell / 9)][static_cast<std::size_t>(cell % 9)]);
    }
  }
}

TEST_CASE("one level is read if it is named or the levels do not lie on one map") {
  const auto two = [](const std::string& second_place) {
    return level("A", 2, 1, int_grid("Walls", 2, 1, "1,0"), at(0, 0)) + ',' +
           level("B", 2, 1, int_grid("Walls", 2, 1, "0,1"), second_place);
  };
  const Result<TiledMap> joined = read_ldtk(project(two(at(2, 0))));
  REQUIRE(picture(joined) == "#..#");
  CHECK(joined->layers[1].path == "B/Walls");
  CHECK(joined->notes.empty());
  CHECK(picture(read_ldtk(project(two(at(2, 0))), {}, {.level = "b"})) == ".#");
  CHECK(picture(read_ldtk(project(two(at(2, 0))), "m", {.level = "C"})) ==
        Has{"m: level: unknown level \"C\""});
  for (const std::string& file : {project(two(at(2, 0)), "", "LinearHorizontal"), project(two(at(1, 0))),
                                  project(two(at(2, 0) + R"(, "worldDepth": 1)"))}) {
    const Result<TiledMap> map = read_ldtk(file);
    REQUIRE(picture(map) == "#.");
    CHECK(map->notes.at(0).view() == Has{"only 1 of the 2 levels"});
  }
  CHECK(picture(read_ldtk(project(two(at(900000, 0))))) == Has{"set level to read one level"});

  const std::string lone = level("C", 3, 1, int_grid("Walls", 3, 1, "0,1,0"));
  const std::string worlds =
      R"({"jsonVersion": "1.5.3", "levels": [], "worldLayout": null, "worlds": [{"identifier": "Up", "levels": [)" +
      two(at(2, 0)) + R"(]}, {"identifier": "Down", "levels": [)" + lone + "]}]}";
  CHECK(picture(read_ldtk(worlds)) == "#..#");
  CHECK(picture(read_ldtk(worlds, {}, {.level = "Down"})) == ".#.");
  CHECK(picture(read_ldtk(worlds, {}, {.level = "C"})) == ".#.");
  CHECK(picture(read_ldtk(lone)) == ".#.");
  for (const std::string& file : {worlds, lone, "\xEF\xBB\xBF" + lone}) CHECK(looks_like_ldtk(file));
  for (const char* other :
       {"", "<map/>", R"({"schema": "wits-scenario", "levels": [], "a": {"jsonVersion": 1}})"})
    CHECK_FALSE(looks_like_ldtk(other));
}

TEST_CASE("a broken project is refused with its place and cause") {
  const auto fault = [](const std::string& layers, const LdtkOptions& options = {}) {
    return refusal(read_ldtk(project(level("A", 2, 1, '\n' + layers)), "m", options));
  };
  CHECK(fault(int_grid("W", 2, 1, "0")) == "m:3:1: the layer \"W\" has 1 values, but 2 by 1 needs 2");
  CHECK(fault(int_grid("W", 2, 1, "0,\n-1")) == Has{"m:4:1: an IntGrid value must be"});
  CHECK(fault(int_grid("W", 2, 1, "0,0", 0)) == Has{"\"__gridSize\" must be a number from 1"});
  CHECK(fault(layer("W", "Voxels", R"("a": 1)")) ==
        Has{"m:3:1: a layer's type must be IntGrid, Entities, Tiles or AutoLayer"});
  CHECK(fault(layer("W", "IntGrid", R"("intGrid": [])")) == Has{"before LDtk 0.8"});
  CHECK(fault(layer("W", "Tiles", R"("gridTiles": [{"px": [1], "t": 0}])")) ==
        Has{"\"px\" must have 2 numbers"});
  CHECK(fault(layer("W", "Entities", R"("entityInstances": [{"px": [1e12, 0]}])")) ==
        Has{"past the edge of the world"});
  CHECK(fault(int_grid("W", 2, 1, "0,0"), {.map = {.max_cells = 1}}) == Has{"max_cells is 1"});
  CHECK(fault(int_grid("W", 2, 1, "0,0"), {.map = {.max_tiles = 1}}) == Has{"max_tiles is 1"});
  CHECK(fault(int_grid("W", 2, 1, "0,0"), {.map = {.max_bytes = 9}}) == Has{"max_bytes is 9"});
  CHECK(refusal(read_ldtk(project(""), "m")) == "m:1:1: the file has no LDtk levels");

  const std::string external = project(level("A", 2, 1, "", R"(, "externalRelPath": "a.ldtkl")"));
  CHECK(refusal(read_ldtk(external, "m")) ==
        Has{"the map needs the level \"a.ldtkl\": no file resolver was given"});
  Files files{{{"a.ldtkl", "{\"layerInstances\": [\n7]}"}}};
  CHECK(refusal(read_ldtk(external, "m", {}, files.resolver())) ==
        Has{"a.ldtkl:2:1: each of \"layerInstances\" must be an object"});
  files.contents["a.ldtkl"] = "{}";
  CHECK(refusal(read_ldtk(external, "m", {}, files.resolver())) == Has{"a.ldtkl:1:1: this is no LDtk level"});
}

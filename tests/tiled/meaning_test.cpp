#include <string>
#include <vector>
#include <wits/core/random.hpp>

#include "samples.hpp"

using namespace wits;
using namespace wits::test;

namespace {

using Names = Vector<Name>;

std::string walls(int width, int height, const std::string& objects) {
  return picture(read_tiled(tmx(width, height, object_layer("Collision", objects))));
}

}  // namespace

TEST_CASE("layers with the usual names are walls") {
  for (const char* name : {"Walls", "wall", "COLLISION", "Collision Layer 2", "obstacles\u00A0", "blocked"})
    CHECK(picture(read_tiled(tmx(2, 1, csv_layer("Ground", "1,1") + csv_layer(name, "0,5")))) == ".#");
  for (const char* name : {"Tile Layer 1", "Wall shadows", "no collision", ""})
    CHECK(picture(read_tiled(tmx(2, 1, csv_layer(name, "0,5")))) == "..");
  CHECK(picture(read_tiled(tmx(2, 1, csv_layer("trees", "1,0", property("collides", "bool", "true"))))) ==
        "#.");
  CHECK(picture(read_tiled(tmx(2, 1, csv_layer("walls", "1,0", property("collides", "bool", "false"))))) ==
        "..");

  const Result<TiledMap> grouped =
      read_tiled(tmx(2, 1,
                     R"(<group name="Walls" visible="0"><group name="east">)" + csv_layer("low", "0,1") +
                         "</group></group>" + csv_layer("top", "1,1")));
  REQUIRE(picture(grouped) == ".#");
  CHECK(grouped->layers[0].path == "Walls/east/low");
  CHECK(grouped->find_layer("low") == grouped->layers.data());
  CHECK(grouped->find_layer("top")->cells == 2);
  CHECK(grouped->find_layer("Walls") == nullptr);
}

TEST_CASE("tiles are walls by property or class or collision shape") {
  const std::string tiles =
      tileset(tile(0, property("collides", "bool", "true")) + tile(1, property("walkable", "string", "no")) +
              R"(<tile id="2" type="Wall"/>)" +
              tile(3, R"(<objectgroup><object width="16" height="2"/></objectgroup>)") +
              tile(4, property("solid", "bool", "false") +
                          R"(<objectgroup><object width="9" height="9"/></objectgroup>)") +
              tile(5, R"(<objectgroup><object x="3" y="3"><point/></object></objectgroup>)")) +
      R"(<tileset firstgid="10">)" + property("solid", "bool", "true") + "</tileset>";
  const std::string row = "1,2,3,4,5,6,7,12";
  CHECK(picture(read_tiled(tmx(8, 1, tiles + csv_layer("ground", row)))) == "####...#");
  CHECK(picture(read_tiled(tmx(8, 1, tiles + csv_layer("walls", row)))) == "####.###");
  CHECK(picture(read_tiled(
            tmx(8, 1, tiles + csv_layer("roof", row, property("collides", "bool", "false"))))) == "........");
  CHECK(picture(read_tiled(
            tmx(8, 1, tiles + csv_layer("ground", row)), {},
            {.wall_properties = Names{"Collides"}, .wall_tiles = {7}, .collision_shapes = false})) ==
        "#.....#.");
}

TEST_CASE("a large tile blocks where its collision shapes are") {
  const std::string tree = tileset(tile(
      0,
      R"(<image width="32" height="32"/><objectgroup><object x="16" y="16" width="16" height="16"/></objectgroup>)"));
  CHECK(picture(read_tiled(tmx(2, 2, tree + csv_layer("a", "0,0,1,0")))) == "../.#");
  CHECK(picture(read_tiled(tmx(2, 2, tree + csv_layer("a", "0,0,1073741825,0")))) == ".#/..");
  CHECK(picture(read_tiled(tmx(2, 2, tree + object_layer("a", R"(<object gid="2147483649" y="32"/>)")))) ==
        "../#.");
  CHECK(picture(read_tiled(tmx(2, 2, tree + object_layer("walls", R"(<object gid="1" y="32"/>)")))) ==
        "../.#");
  CHECK(picture(read_tiled(
            tmx(4, 2, tree + object_layer("a", R"(<object gid="1" y="32" width="64" height="32"/>)")))) ==
        "..../..##");
}

TEST_CASE("the topmost cost wins and a wall stays a wall") {
  const std::string file = tmx(
      5, 1,
      tileset(tile(1, property("cost", "float", "3")) + tile(2, property("Cost", "string", "0"))) +
          csv_layer("ground", "1,2,2,3,1") + csv_layer("water", "0,0,1,1,0", property("cost", "int", "5")) +
          object_layer("zones", R"(<object x="64" width="16" height="16">)" + property("cost", "int", "7") +
                                    "</object>"));
  CHECK(picture(read_tiled(file)) == ".35#7");
  CHECK(picture(read_tiled(file, {}, {.layer_costs = {{"Water", 9}, {"ground", 2}}})) == "239#7");
  CHECK(picture(read_tiled(file, {}, {.cost_property = ""})) == ".....");
  CHECK(picture(read_tiled(file, {}, {.floor_layers = {"water", "zones"}})) == "##5#7");
  CHECK(picture(read_tiled(tmx(1, 1, csv_layer("a", "1", "\n" + property("cost", "int", "-2"))), "m")) ==
        Has{"m:3:53: the property \"cost\" must be 0 or a number"});
}

TEST_CASE("options come from an authored file and their names must be in the map") {
  const std::string file =
      tmx(3, 1, csv_layer("walls", "1,0,0") + csv_layer("Big Rocks", "0,1,0") + csv_layer("mud", "0,0,1"));
  const Result<TiledOptions> options = from_json<TiledOptions>(
      R"({"wallLayers": ["big_rocks"], "layer_costs": {"mud": 4}, "cellSize": 0.5,})", {.authored = true});
  REQUIRE_OK(options);
  CHECK(picture(read_tiled(file, {}, *options)) == ".#4");
  CHECK(read_tiled(file, {}, *options)->grid.cell_size() == 0.5F);
  CHECK(hash_of(*from_json<TiledOptions>(to_json(*options))) == hash_of(*options));
  CHECK(picture(read_tiled(file, {}, {.wall_layers = Names{}})) == "...");
  CHECK(picture(read_tiled(file, "m", {.wall_layers = Names{"wals"}})) ==
        "m: wall_layers: unknown layer \"wals\"; did you mean \"walls\"?");
  CHECK(picture(read_tiled(file, {}, {.cost_property = "speed"})) ==
        Has{"cost_property: unknown property \"speed\""});
  CHECK(picture(read_tiled(file, {}, {.cell_size = 0})) == Has{"cell_size: must be"});
  CHECK(picture(read_tiled(file, {}, {.layer_costs = {{"mud", 1e-5F}}})) == Has{"at least 0.001"});
}

TEST_CASE("objects are walls in their own shape") {
  CHECK(walls(4, 2, R"(<object x="14.5" y="-2" width="35" height="19"/>)") == ".##./....");
  CHECK(walls(3, 3, R"(<object x="32" width="48" height="16" rotation="90"/>)") == ".#./.#./.#.");
  CHECK(walls(4, 4, R"(<object width="64" height="64"><ellipse/></object>)") == ".##./####/####/.##.");
  CHECK(walls(6, 4, R"(<object width="96" height="64"><capsule/></object>)") ==
        ".####./######/######/.####.");
  CHECK(walls(3, 3, R"(<object><polygon points="0,0 48,0 48,48 32,48 32,16 0,16"/></object>)") ==
        "###/..#/..#");
  CHECK(walls(3, 3, R"(<object x="8" y="8"><polyline points="0,0 32,0 32,32"/></object>)") == "###/..#/..#");
  CHECK(walls(3, 2, R"(<object x="17" width="2" height="32"/>)") == ".#./.#.");
  CHECK(walls(3, 1, R"(<object x="1" y="1" width="2" height="2"/><object x="40" y="8"><point/></object>)") ==
        "#.#");
  CHECK(walls(2, 2, R"(<object gid="1" y="32" width="16" height="16"/>)") == "../#.");
  CHECK(walls(2, 1, R"(<object x="-1e9" y="-1e9" width="1000000016" height="2e9"/>)") == "#.");
  CHECK(walls(2, 1, R"(<object width="32" height="16"><text>note</text></object>)") == "..");
  CHECK(
      picture(read_tiled(tmx(
          3, 1,
          R"(<group offsetx="16"><objectgroup offsetx="16"><object class="wall" width="16" height="16"/></objectgroup></group>)"))) ==
      "..#");
  CHECK(picture(read_tiled(tmx(2, 2,
                               tileset("", R"(objectalignment="topright")") +
                                   object_layer("walls", R"(<object gid="1" x="32"/>)")))) == ".#/..");
}

TEST_CASE("no wall is too thin to block") {
  Random random = Random::mixed(2, 0);
  for (int round = 0; round < 300; ++round) {
    const double top = random.between(40, 150);
    const double bottom = random.between(40, 150);
    const double thickness = random.between(0.01, 6);
    const std::string line = detail::concat(top, ",-9 ", bottom, ",200");
    const std::string shape = round % 2 == 0
                                  ? "<polyline points=\"" + line
                                  : detail::concat("<polygon points=\"", line, ' ', bottom + thickness,
                                                   ",200 ", top + thickness, ",-9");
    const Result<TiledMap> map =
        read_tiled(tmx(12, 12, object_layer("walls", "<object>" + shape + "\"/></object>")));
    CAPTURE(shape);
    REQUIRE_OK(map);
    REQUIRE_FALSE(map->grid.are_connected({0, 5}, {11, 5}));
    REQUIRE(map->grid.walkable_count() >= 120);
  }
}

TEST_CASE("spawn points and patrol routes come from objects") {
  const std::string file = tmx(
      8, 8,
      object_layer("things", R"(<object id="1" name="guard" x="24" y="40">)" +
                                 property("route", "object", "3") + R"(<point/></object>
      <object id="2" name="hero" type="PlayerSpawn" x="32" y="0" width="32" height="16">)" +
                                 property("patrol", "string", "loop") + R"(</object>
      <object id="3" name="beat" x="16" y="16"><polyline points="0,0 32,0 32,48"/></object>
      <object id="4" name="loop" class="patrol"><polygon points="0,0 16,0 0,16"/></object>
      <object id="5" name="pond" type="despawn"><polygon points="0,0 16,0 0,16"/></object>)") +
          object_layer("walls", R"(<object name="fence" y="120"><polyline points="0,0 32,0"/></object>)"));
  const Result<TiledMap> map = read_tiled(file, {}, {.cell_size = 2});
  REQUIRE_OK(map);
  REQUIRE(names_of(map->spawns) == "guard;hero;");
  REQUIRE(names_of(map->routes) == "beat;loop;");
  CHECK(map->spawns[0].position == Vec3{3, 0, 5});
  CHECK(map->spawns[1].position == Vec3{6, 0, 1});
  CHECK(map->routes[0].points == Vector<Vec3>{{2, 0, 2}, {6, 0, 2}, {6, 0, 8}});
  CHECK_FALSE(map->routes[0].is_closed());
  CHECK(map->routes[1].is_closed());
  CHECK(map->route_of(map->spawns[0]) == map->routes.data());
  CHECK(map->route_of(map->spawns[1]) == &map->routes[1]);
  CHECK(map->route_of(*map->find_object("pond")) == nullptr);
  CHECK(map->grid.walkable_count() == 62);

  const Result<TiledMap> chosen = read_tiled(file, {}, {.spawns = Names{"hero"}, .routes = Names{"pond"}});
  CHECK(names_of(chosen->spawns) == "hero;");
  CHECK(names_of(chosen->routes) == "pond;");
}

TEST_CASE("properties keep their types") {
  const Result<TiledMap> map = read_tiled(tmx(1, 1,
                                              R"(<properties><property name="a" value="5 &amp; 6"/>
      <property name="b" type="int" value="-5"/><property name="c" type="float" value="0.5"/>
      <property name="d" type="bool" value="true"/><property name="e">two
lines</property><property name="f" type="class">)" +
                                                  property("g", "int", "1") + "</property></properties>"));
  REQUIRE_OK(map);
  CHECK(map->properties.to_json() == R"({"a":"5 & 6","b":-5,"c":0.5,"d":true,"e":"two\nlines","f":{"g":1}})");
}

TEST_CASE("list properties are arrays of their items in XML and JSON") {
  const Result<TiledMap> xml = read_tiled(tmx(1, 1,
                                              R"(<properties><property name="a" type="list">
      <item type="int" value="3"/><item>two
lines</item><item type="list"><item type="float" value=".5"/></item><item type="bool" value="false"/></property>
      <property name="b" type="list"/><property name="c" type="class"><properties><property name="d" type="list">
      <item type="class" propertytype="Loot">)" + property("e", "int", "1") +
                                                  R"(</item></property></properties></property>
      </properties>)"));
  const Result<TiledMap> json =
      read_tiled(R"({"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "properties": [
      {"name": "a", "type": "list", "value": [{"type": "int", "value": 3}, {"type": "string", "value": "two\nlines"},
        {"type": "list", "value": [{"type": "float", "value": 0.5}]}, {"type": "bool", "value": false}]},
      {"name": "b", "type": "list", "value": []},
      {"name": "c", "type": "class", "value": {"d": [{"type": "class", "propertytype": "Loot", "value": {"e": 1}}]}}]})");
  for (const Result<TiledMap>* map : {&xml, &json}) {
    REQUIRE_OK(*map);
    CHECK((*map)->properties.to_json() == R"({"a":[3,"two\nlines",[0.5],false],"b":[],"c":{"d":[{"e":1}]}})");
  }
}

TEST_CASE("a tile that keeps its aspect is fitted into the middle of its box") {
  const std::string shaped = tile(1, R"(<objectgroup><object width="16" height="16"/></objectgroup>)");
  const auto laid = [&](const std::string& mode, const std::string& layer, const std::string& object) {
    return picture(
        read_tiled(tmx(5, 3, tileset(shaped, "fillmode=\"" + mode + '"') + object_layer(layer, object))));
  };
  const std::string wide = R"(<object gid="1" y="16" width="80" height="16"/>)";
  CHECK(laid("stretch", "walls", wide) == "#####/...../.....");
  CHECK(laid("preserve-aspect-fit", "walls", wide) == "..#../...../.....");
  CHECK(laid("preserve-aspect-fit", "things", R"(<object gid="2" y="48" width="16" height="48"/>)") ==
        "...../#..../.....");
}

TEST_CASE("the JSON of Tiled 1.1 is read") {
  CHECK(picture(read_tiled(R"({"width": 3, "height": 1, "tilewidth": 8, "tileheight": 8,
      "tilesets": [{"firstgid": 1, "tiles": {"2": {"type": "wall"}}, "tileproperties": {"1": {"cost": "4"}}}],
      "layers": [{"type": "tilelayer", "data": [1, 2, 3], "properties": {"cost": 2}}]})")) == "24#");
}

TEST_CASE("external tilesets and templates are read once through the resolver") {
  Files files{{{"art/set.tsj", R"({"type": "tileset", "tilewidth": 16, "tileheight": 32, "tiles": [
                   {"id": 1, "properties": [{"name": "solid", "type": "bool", "value": true}]},
                   {"id": 2, "type": "spawn", "properties": [{"name": "hp", "type": "int", "value": 1},
                                                             {"name": "team", "value": "red"}]}]})"},
               {"maps/kit/orc.tx",
                R"(<template><tileset firstgid="1" source="..\..\art\set.tsj"/><object name="orc" gid="3">)" +
                    property("hp", "int", "2") + "</object></template>"},
               {"maps/kit/beat.tj",
                R"({"type": "template", "object": {"polyline": [{"x": 0, "y": 0}, {"x": 16, "y": 0}]}})"}}};
  const std::string file = tmx(
      2, 2,
      R"(<tileset firstgid="50" source="../art/set.tsj"/><tileset firstgid="90" source=":/automap-tiles.tsx"/>)" +
          csv_layer("a", "50,51,0,0") +
          object_layer(
              "b", R"(<object template="kit/orc.tx" y="32"/><object template="./kit/orc.tx" name="chief">)" +
                       property("hp", "int", "9") + R"(</object><object template="kit/beat.tj" y="16"/>)"));
  const Result<TiledMap> map = read_tiled(file, "maps/m.tmx", {}, files.resolver());
  REQUIRE(picture(map) == ".#/..");
  CHECK(files.asked == std::vector<std::string>{"art/set.tsj", "maps/kit/orc.tx", "maps/kit/beat.tj"});
  REQUIRE(names_of(map->spawns) == "orc;chief;");
  CHECK(map->spawns[0].tile == 52);
  CHECK(map->spawns[0].position == Vec3{0.5F, 0, 1});
  CHECK(map->spawns[0].properties.to_json() == R"({"hp":2,"team":"red"})");
  CHECK(map->spawns[1].properties["hp"] == Value(9));
  CHECK(map->routes.at(0).points == Vector<Vec3>{{0, 0, 1}, {1, 0, 1}});

  CHECK(picture(read_tiled(file, "m.tmx")) ==
        "m.tmx:2:32: the map needs the tileset \"../art/set.tsj\": no file resolver was given");
  CHECK(picture(read_tiled(file, "m.tmx", {.external_files = false})) == "../..");
  files.contents["maps/kit/beat.tj"] = "<template>\n<object x=\"left\"/></template>";
  CHECK(picture(read_tiled(file, "maps/m.tmx", {}, files.resolver())) ==
        Has{"maps/kit/beat.tj:2:12: \"x\" must be"});
  files.contents["art/set.tsj"] = file;
  CHECK(picture(read_tiled(file, "maps/m.tmx", {}, files.resolver())) ==
        "art/set.tsj:1:1: expected a Tiled tileset, found \"map\"");
  files.contents.clear();
  CHECK(picture(read_tiled(file, "maps/m.tmx", {}, files.resolver())) == Has{"set.tsj\": no such file"});
}

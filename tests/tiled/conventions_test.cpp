// The ways in which real games mark their walls.
#include <cstddef>
#include <string>
#include <wits/core/random.hpp>
#include <wits/grid/search.hpp>

#include "samples.hpp"

using namespace wits;
using namespace wits::test;

namespace {

Result<TiledMap> kept_map(const std::string& name, const TiledOptions& options = {}) {
  return read_tiled(read_file(source_folder() + "/tests/tiled/maps/" + name), name, options);
}

std::string box(const std::string& name, int x, int y, int side = 16) {
  return detail::concat("<object name=\"", name, "\" x=\"", x * 16, "\" y=\"", y * 16, "\" width=\"", side,
                        "\" height=\"", side, "\"/>");
}

/// Scattered walls, with one in the last cell and none in the first.
struct Scattered {
  explicit Scattered(Random& random)
      : width(3 + static_cast<int>(random.below(9))), height(3 + static_cast<int>(random.below(9))) {
    const double share = random.between(0.05, 0.8);
    for (int cell = 0; cell < width * height; ++cell) {
      if (cell > 0 && cell % width == 0) rows += '/';
      rows += cell == width * height - 1 || (cell > 0 && random.between(0, 1) < share) ? '#' : '.';
    }
  }

  [[nodiscard]] std::string layer(const std::string& name, int wall, int open) const {
    return drawn_layer(name, width, height, [&](int x, int y) {
      return rows[static_cast<unsigned>(y * (width + 1) + x)] == '#' ? wall : open;
    });
  }
  [[nodiscard]] std::string read(const std::string& body) const {
    const Result<TiledMap> map = read_tiled(tmx(width, height, body));
    return map && !map->usable ? "unusable" : picture(map);
  }

  int width;
  int height;
  std::string rows;
};

}  // namespace

TEST_CASE("each convention gives the walls that were drawn") {
  Random random = Random::mixed(11, 0);
  const std::string player = object_layer("things", box("player", 0, 0));
  const std::string marks = tileset("", R"(name="Collision")");
  for (int round = 0; round < 40; ++round) {
    const Scattered map(random);
    CAPTURE(map.rows);
    const std::string ground = map.layer("Ground", 7, 7);
    // "Walkable" marks walls in Andor's Trail, and the floor in most other games.
    CHECK(map.read(ground + map.layer("Objects", 0, 0) + map.layer("Walkable", 3, 0)) == map.rows);
    CHECK(map.read(ground + map.layer("walkable", 3, 0) + player) == map.rows);
    CHECK(map.read(ground + map.layer("walkable", 0, 3) + player) == map.rows);
    CHECK(map.read(map.layer("Walkable", 0, 3) + map.layer("trees", 4, 0)) == map.rows);
    CHECK(map.read(ground + map.layer("Walkable", 0, 3)) == "unusable");
    CHECK(map.read(ground + map.layer("Objects", 0, 0) + map.layer("Walkable", 0, 3) + player) == "unusable");
    // A backdrop, and a picture of walls that is none.
    CHECK(map.read(map.layer("wall", 1, 1) + map.layer("collision", 2, 0)) == map.rows);
    CHECK(map.read(map.layer("Walls 2", 2, 0) + map.layer("wall", 1, 1)) == map.rows);
    CHECK(map.read(map.layer("wall", 0, 1) + map.layer("collision", 2, 0) + player) == map.rows);
    CHECK(map.read(ground + map.layer("Walls", 1, 0) + map.layer("collision", 0, 0) + player) == map.rows);
    // The first tile of a collision set is open in The Mana World, and a wall in Flare.
    CHECK(map.read(marks + map.layer("Fringe", 0, 0) + map.layer("Collision", 2, 1)) == map.rows);
    CHECK(map.read(marks + map.layer("Collision", 2, 1)) == "unusable");
    CHECK(map.read(marks + ground + map.layer("collision", 1, 0)) == map.rows);
    CHECK(map.read(ground + map.layer("Non-walkable", 1, 0)) == map.rows);
  }
  CHECK(picture(read_tiled(
            tmx(3, 1, marks + csv_layer("Fringe", "0,0,0") + csv_layer("Collision", "0,1,2")))) == "..#");
  CHECK(picture(read_tiled(tmx(3, 1, marks + csv_layer("Collision", "0,1,2")))) == ".##");
}

TEST_CASE("walls and a collision layer both block unless the walls would bury the floor or the actors") {
  const std::string layers = csv_layer("Walls", "1,1,0,0") + csv_layer("Collision", "0,0,1,0");
  CHECK(picture(read_tiled(tmx(4, 1, layers))) == "###.");
  CHECK(read_tiled(tmx(4, 1, layers))->notes.at(0).view() == Has{"\"Walls\" blocks most of the floor"});
  CHECK(picture(read_tiled(tmx(4, 1, layers + object_layer("a", box("torch", 0, 0))))) == "###.");
  CHECK(picture(read_tiled(tmx(4, 1, layers + object_layer("a", box("player", 0, 0))))) == "..#.");

  const Result<TiledMap> map = kept_map("backdrop.tmx");
  REQUIRE_OK(map);
  CHECK(map->grid.walkable_count() == 40);
  CHECK(map->notes.at(0).view() == Has{"\"wall\" was taken for a backdrop"});
  CHECK(kept_map("backdrop.tmx", {.wall_layers = Vector<Name>{"wall"}})->grid.walkable_count() == 0);
}

TEST_CASE("actors and pickups in a layer of walls do not block") {
  const Result<TiledMap> map = kept_map("actors-in-obstacle-layer.tmx");
  REQUIRE_OK(map);
  CHECK(find_path(*map, {1, 1}, {8, 1}).length == 7);
  CHECK(map->grid.walkable_count() == 56);
  CHECK(names_of(map->spawns) == "player;zombie;");

  const auto beside = [](const std::string& other, const std::string& name, int side = 16) {
    return picture(
        read_tiled(tmx(3, 1, object_layer("Obstacles", box(other, 0, 0) + box(name, 1, 0, side)))));
  };
  for (const char* name : {"Player", "NPC", "zombie_2", "EnemySpawn", "player start", "health", "Exit 3"})
    CHECK(beside("", name, 32) == "#..");
  for (const char* name : {"guard tower", "player_wall", "BossDoor", "tree", "skeleton"})
    CHECK(beside("", name) == "##.");
  // Where the walls are told by name, a small thing with another name is no wall.
  CHECK(beside("wall", "skeleton") == "#..");
  CHECK(beside("wall", "crate") == "##.");
  CHECK(beside("wall", "chapel", 32) == "###");
  CHECK(picture(read_tiled(
            tmx(1, 1,
                object_layer("Obstacles", R"(<object name="guard" width="16" height="16">)" +
                                              property("solid", "bool", "true") + "</object>")))) == "#");
  CHECK(picture(read_tiled(
            tmx(2, 1,
                tileset(tile(0, R"(<objectgroup><object width="16" height="16"/></objectgroup>)")) +
                    object_layer(
                        "a", R"(<object name="hero" gid="1" y="16"/><object gid="1" x="16" y="16"/>)")))) ==
        ".#");
}

TEST_CASE("a map with no floor or with walls that were not found is no level") {
  const Result<TiledMap> map = kept_map("unknown-walls.tmx");
  REQUIRE_OK(map);
  CHECK(refusal(make_level(*map)) == Has{"unknown-walls.tmx:1:1: the map has no walls"});
  CHECK(refusal(make_level(*map)) == Has{"its layers are \"Wände\", \"spawns\"; set wall_layers"});
  const Result<Level> told =
      make_level(*kept_map("unknown-walls.tmx", {.wall_layers = Vector<Name>{"Wände"}}));
  REQUIRE_OK(told);
  CHECK(told->grid->walkable_count() == 10);
  CHECK(told->points.at(0).name == "rat");
  CHECK(make_level(*kept_map("unknown-walls.tmx", {.wall_layers = Vector<Name>{}})));

  const auto judged = [](const std::string& body) { return refusal(read_tiled(tmx(2, 1, body))->usable); };
  const std::string ground = csv_layer("ground", "1,2");
  CHECK(judged(csv_layer("wall", "1,1")) ==
        Has{"no floor: every cell is a wall; its layers are \"wall\"; set wall_layers"});
  CHECK(judged(ground + csv_layer("rocks", "0,1")) == Has{"no walls"});
  CHECK(judged(ground + object_layer("Hindernisse", box("", 1, 0))) == Has{"no walls"});
  for (const std::string& more :
       {std::string(), csv_layer("unused", "0,0"), object_layer("a", box("player", 0, 0)),
        csv_layer("mud", "0,1", property("cost", "int", "3"))})
    CHECK(judged(ground + more) == "accepted");
  CHECK(read_tiled(tmx(2, 1, ground))->notes.at(0).view() == Has{"no walls"});
}

TEST_CASE("the lane and the isometric map give their paths") {
  const Result<TiledMap> lane = kept_map("fenced-lane.tmx");
  REQUIRE_OK(lane);
  CHECK(find_path(*lane, {0, 2}, {9, 2}).length == 9);
  CHECK(find_path(lane->grid, {0, 2}, {9, 2}).length == 9);
  CHECK(find_path(*lane, {0, 2}, {4, 1}).reason == PathReason::disconnected);
  CHECK(make_level(*lane)->map->find_path({0.5F, 0, 0.5F}, {9.5F, 0, 4.5F}).status == PathStatus::found);

  const Result<TiledMap> isometric = kept_map("isometric.tmx");
  REQUIRE_OK(isometric);
  CHECK(isometric->isometric);
  CHECK(find_path(*isometric, {0, 0}, {4, 0}).length == 10);
}

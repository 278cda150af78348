#include <string>
#include <string_view>

#include "sample_game.hpp"

#if defined(WITS_HAS_GLTF) && defined(WITS_HAS_LDTK)
#include <support/gltf_writer.hpp>
#include <wits/adapters/gltf.hpp>
#include <wits/adapters/ldtk.hpp>

TEST_CASE_METHOD(SampleGame, "gltf.md reads a level") {
  static const wits::test::GltfWriter writer = wits::test::gltf_floor();
  const std::string bytes = writer.json(
      wits::test::floor_nodes(R"({"mesh": 0})") + R"(, "scenes": [{}, {"name": "Collision", "nodes": [0]}])",
      "keep.bin");
  static const auto my_read_file = [](std::string_view) -> wits::Result<std::string> {
    return writer.buffer;
  };
  [&] {
#include "gltf-1.inc"
    CHECK(mesh->triangles.size() == 2);
  }();
  CHECK(logged.empty());
}

TEST_CASE_METHOD(SampleGame, "ldtk.md makes a level") {
  const std::string bytes =
      R"({"levels": [{"identifier": "Cellar", "pxWid": 16, "pxHei": 8, "externalRelPath": "a.ldtkl"}]})";
  static const auto my_read_file = [](std::string_view) -> wits::Result<std::string> {
    return R"({"layerInstances": [{"__identifier": "Walls", "__type": "IntGrid", "__gridSize": 8, "__cWid": 2, "__cHei": 1,
                                   "intGridCsv": [0, 1]}]})";
  };
  [&] {
#include "ldtk-1.inc"
    CHECK(level->map->is_walkable({1, 0, 1}));
    CHECK_FALSE(level->map->is_walkable({3, 0, 1}));
  }();
  CHECK(logged.empty());
}
#else
TEST_CASE("gltf.md and ldtk.md") { wits::test::skip("an adapter is not built"); }
#endif

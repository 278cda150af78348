#include <array>
#include <cstdint>

#include "nav/toll_rooms.hpp"
#include "support.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE("tolls choose between two doors of a navmesh at any angle") {
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    check_two_doors(seed, 1.6F, [&](const TriangleMesh& mesh) -> Shared<NavMap> {
      return seed % 2 == 0 ? bake_navmesh(mesh).value() : baked(mesh);
    });
  }
}

TEST_CASE("a ring of tolls inside one polygon is paid once and a broken ring is not") {
  const Shared<NavMesh> map = bake_navmesh(floor_of(12, 12)).value();
  Vector<NavToll> ring;
  for (int index = 0; index < 8; ++index)
    ring.push_back({Vec3{8, 0, 8} + direction_of_yaw(index * math::two_pi / 8) * 2.0F, 0.9F, 50});
  NavSearch search;
  CHECK(search.find(*map, {1, 0, 1}, {8, 0, 8}, {}, {}, ring).cost == Approx(62).margin(5));
  ring.erase(ring.begin() + 1);
  CHECK(search.find(*map, {1, 0, 1}, {8, 0, 8}, {}, {}, ring).cost < 30);
}

TEST_CASE("a toll on top of a bridge is met by a leg that runs from foot to foot") {
  Level level;
  level.floor({-4, 0, 0}, {0, 0, 12}).floor({20, 0, 0}, {24, 0, 12}).floor({0, 0, 9}, {20, 0, 12});
  level.floor({0, 0, 0}, {10, 3, 3}).floor({10, 3, 0}, {20, 0, 3});
  const Shared<NavMesh> map = bake_navmesh(level.mesh).value();
  const std::array<NavToll, 1> jam{{{{10, 3, 1.5F}, 2, 50}}};
  NavSearch search;
  CHECK(search.find(*map, {-2, 0, 1.5F}, {22, 0, 1.5F}).length < 26);
  CHECK(search.find(*map, {-2, 0, 1.5F}, {22, 0, 1.5F}, {}, {}, jam).length > 34);
}

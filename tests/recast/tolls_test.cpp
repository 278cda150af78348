#include <array>
#include <cstdint>
#include <string>

#include "nav/toll_rooms.hpp"
#include "support.hpp"

#ifdef WITS_HAS_OBJ
#include <wits/adapters/obj.hpp>
#endif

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

TEST_CASE("among random tolls on hills a route keeps its end and stays on the floor", "[cases]") {
#ifdef WITS_HAS_OBJ
  Random random = Random::mixed(3, 17);
  NavSearch search;
  for (const std::string& file : case_files("levels", "undulating.obj")) {
    const Shared<NavMesh> map = bake_navmesh(read_obj(read_file(file)).value()).value();
    const auto spot_by = [&](Vec3 place, float range) {
      return map->random_point_near(place, range, random).value();
    };
    const Vec3 middle = map->nearest_point((map->bounds().low + map->bounds().high) / 2.0F).value();
    for (int trip = 0; trip < 150; ++trip) {
      CAPTURE(trip);
      const Vec3 from = spot_by(middle, 40);
      const Vec3 to = spot_by(from, 40);
      const NavPath plain = map->find_path(from, to);
      Vector<NavToll> tolls(1 + random.below(16));
      for (NavToll& toll : tolls)
        toll = {spot_by(random.below(2) == 0 ? from : to, 10), drawn(random, 0.6, 3), drawn(random, 0, 30)};
      const NavPath& path = search.find(*map, from, to, {}, {}, tolls);
      CHECK(path.status == plain.status);
      CHECK(path.points.back().position == Near{plain.points.back().position, 0.01F});
      CHECK(legs_are_clear(*map, path));
    }
  }
#else
  skip("the OBJ adapter was not built");
#endif
}

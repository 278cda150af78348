#include <span>
#include <wits/adapters/recast.hpp>
#include <wits/tactics.hpp>

#include "nav/level.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE("an adopted navmesh has cover at its walls but not at a drop, and that hides nobody") {
  test::Level level;
  level.floor({0, 0, 0}, {24, 0, 12}).box({3, 0, 5}, {9, 2.5F, 5.5F}).floor({15, 3, 3}, {21, 3, 9});
  const Shared<NavMesh> map = adopt_navmesh(*bake_navmesh(level.mesh).value()->to_detour().value()).value();
  const Vector<Place> found = find_wall_cover(*map, {.corners_only = true}).value();
  CHECK(found.size() >= 4);
  for (const Place& spot : found) {
    INFO(to_json(spot));
    CHECK(distance(spot.position, Vec3{6, 0, 5}) < 4.5F);
    CHECK_FALSE(spot.is_low());
    const Vec3 threat = spot.position + spot.facing * 4.0F;
    CHECK_FALSE(query::hidden().accepts({.position = spot.position},
                                        {.threats = std::span(&threat, 1), .map = map.get()}));
  }
}

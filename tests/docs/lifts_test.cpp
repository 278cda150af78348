#include "nav/level.hpp"
#include "sample_game.hpp"

TEST_CASE_METHOD(SampleGame, "lifts.md takes a porter upstairs") {
  const wits::TriangleMesh mesh =
      wits::test::Level().floor({0, 0, 0}, {20, 0, 10}).floor({0, 4, 0}, {20, 4, 10}).mesh;
  const auto two_floors = wits::bake_nav_map(mesh, {.kind = wits::NavMapKind::multi_level}).value();
#include "lifts-1.inc"
  play(15);
  CHECK(crowd.status(porter) == wits::TripStatus::arrived);
  CHECK(world.entities()[porter].position.y == Approx(4));
}

TEST_CASE("lifts.md's ferry does what its scenario expects") {
  wits::Scenario scenario = wits::Scenario::read(sample("lifts-1.json")).value();
  while (scenario.world().tick() < scenario.ticks()) REQUIRE_OK(scenario.step());
  REQUIRE(scenario.expectations().size() == 2);
  for (const auto& result : scenario.expectations()) CHECK(result.status == wits::ExpectationStatus::met);
}

#include "nav/level.hpp"
#include "sample_game.hpp"

TEST_CASE_METHOD(SampleGame, "levels.md breaches a wall and rewinds") {
  wits::test::Level level = wits::test::Level().floor({0, 0, 0}, {10, 0, 10});
  const wits::TriangleMesh breached_level = level.mesh;
  const wits::TriangleMesh whole_level = level.box({5, 0, 0}, {6, 3, 10}).mesh;
  const wits::Vec3 eye{1, 1.6F, 5};
  const wits::Vec3 target{9, 1, 5};
#include "levels-1.inc"
  CHECK(is_seen);
  CHECK_FALSE(nav.is_visible(eye, target));
}

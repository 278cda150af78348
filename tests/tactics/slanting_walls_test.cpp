#include <cmath>
#include <optional>
#include <wits/tactics.hpp>

#include "house.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE("a wall gives about the same cover at any angle") {
  const NavBakeOptions options = GENERATE(NavBakeOptions{.kind = NavMapKind::multi_level}, NavBakeOptions{});
  Random random(16);
  for (int trial = 0; trial < 10; ++trial) {
    const double degrees = trial < 2 ? 45 * trial : random.between(0, 360);
    CAPTURE(options.kind, degrees);
    const LocalFrame frame = local_frame(direction_of_yaw(math::radians(degrees)));
    const auto shift = static_cast<float>(random.between(0, 0.5));
    // The wall at the rim has no ground behind it, so it is no cover.
    test::Level level;
    level.floor({-8, 0, -4}, {8, 0, 4}).box({-5, 0, shift}, {5, 2.8F, shift + 0.2F});
    level.box({-8, 0, -4}, {8, 2.8F, -3.8F});
    for (Vec3& vertex : level.mesh.vertices) vertex = frame.to_world(vertex);
    const Shared<NavMap> map = bake_nav_map(level.mesh, options).value();

    const Vector<Place> cover = find_wall_cover(*map).value();
    CHECK(cover.size() >= 9);
    CHECK(cover.size() <= 12);
    for (const Place& spot : cover) {
      const float off_wall = dot(spot.position, frame.forward) - shift - 0.1F;
      CHECK(std::abs(off_wall) < 1.5F);
      CHECK(dot(spot.facing, frame.forward) * (off_wall > 0 ? -1.0F : 1.0F) > 0.99F);
      CHECK(map->is_walkable(spot.position, 0.4F));
    }
    CHECK(find_wall_cover(*map, {.corners_only = true}).value().size() >= 4);

    // A search of one area finds the wall too, and a second one leaves its points alone.
    PlaceRegistry places;
    const NavBounds middle{{-1, 0, -1}, {1, 1, 1}};
    CHECK(update_wall_cover(places, *map, middle, {.max_thickness = 4}).value() >= 7);
    CHECK(update_wall_cover(places, *map, middle, {.max_thickness = 4}).value() == 0);
  }
}

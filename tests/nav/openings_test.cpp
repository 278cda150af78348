#include <cmath>

#include "level.hpp"

using namespace wits;
using namespace wits::test;

namespace {

constexpr float body_width = 0.8F;

/// Whether the way from z = -1.5 to z = 3.5 is open, through a door or up a stair between these two x.
bool is_opening_passed(bool is_stair, float left, float right, double degrees, float cell_size) {
  Level level;
  level.floor({-2, 0, -2.5F}, {2, 0, 4.5F});
  if (is_stair) {
    for (int step = 0; step < 8; ++step)
      level.box(Vec3(left, 0, 0.28 * step), Vec3(right, 0.18 * (step + 1), 0.28 * (step + 1)));
    level.box({-2, 0, 2.24F}, {2, 1.44F, 4.5F});
  } else {
    level.box({-2, 0, 0}, {left, 2.8F, 0.2F}).box({right, 0, 0}, {2, 2.8F, 0.2F});
  }
  const LocalFrame frame = local_frame(direction_of_yaw(math::radians(degrees)));
  for (Vec3& vertex : level.mesh.vertices) vertex = frame.to_world(vertex);
  const Shared<NavMap> map =
      bake_nav_map(level.mesh, {.kind = NavMapKind::multi_level, .cell_size = cell_size}).value();
  const Vec3 goal = frame.to_world({0, is_stair ? 1.44F : 0, 3.5F});
  return map->find_path(frame.to_world({0, 0, -1.5F}), goal, {.radius = body_width / 2}).status ==
         PathStatus::found;
}

}  // namespace

TEST_CASE("doors and stairs are open at the widths that the manual gives") {
  const bool is_stair = GENERATE(false, true);
  const float cell_size = GENERATE(0.25F, 0.1F, 0.05F);
  Random random(7);
  for (int trial = 0; trial < static_cast<int>(std::lround(100 * cell_size)); ++trial) {
    const double degrees = trial < 2 ? 45 * trial : random.between(0, 360);
    const auto left = static_cast<float>(random.between(-1, -0.5));
    CAPTURE(is_stair, cell_size, degrees, left);
    const float spare = (trial == 0 ? 2.0F : 4.0F) * cell_size;
    CHECK(is_opening_passed(is_stair, left, left + body_width + spare, degrees, cell_size));
    if (!is_stair) CHECK_FALSE(is_opening_passed(false, left, left + body_width - 0.05F, degrees, cell_size));
  }
}

// Passes vectors to the library and back, which goes wrong if the two disagree on where a vector is held.
#include <wits/core/vec.hpp>

int main() {
  const glm::vec3 games_own(2, 0, 0);
  const wits::Vec3 turned = wits::turn_towards({0, 0, 1}, wits::Vec3(games_own), 2);
  const bool is_right_angle = wits::angle_between({0, 3, 0}, {0, 0, 5}) == wits::math::pi / 2;
  return turned == wits::Vec3(1, 0, 0) && is_right_angle ? 0 : 1;
}

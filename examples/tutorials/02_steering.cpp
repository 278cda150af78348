// Steering: each behaviour asks for a force, and earlier ones have first call on what the vehicle can give.
#include <cstdio>
#include <wits/steering.hpp>
#include <wits/world.hpp>

int main() {
  wits::World world;
  auto& steering = world.add_system<wits::SteeringSystem>();
  const wits::Vec3 roost{30, 0, 0};

  for (int index = 0; index < 20; ++index) {
    const wits::EntityId bird =
        world.entities()
            .add({.position = wits::Vec3(0, 0, index), .max_speed = 5, .neighborhood_radius = 2})
            .value();
    steering.add(bird, wits::Separation{}).value();
    steering.add(bird, wits::Arrive{.target = roost, .deceleration = 1}).value();
  }
  for (int frame = 0; frame < 900; ++frame) world.step(1.0 / 60).value();

  wits::Vector<wits::EntityId> roosting;
  world.entities().find_near(roost, 5, roosting);
  std::printf("%zu birds are within 5 m of the roost\n", roosting.size());
  return roosting.size() == 20 ? 0 : 1;
}

#include <cstdint>
#include <cstdio>
#include <string>
#include <wits/wits.hpp>

int main() {
  wits::World world({.seed = 7});
  auto& combat = world.add_system<wits::CombatSystem>();
  const wits::EntityId hero = world.entities().add({.position = {8, 0, 0}}).value();
  const wits::EntityId slime = combat.spawn({.speed = 3, .target = hero}).value();

  const std::string save = world.save();
  const auto play = [&] {
    int blows = 0;
    for (int frame = 0; frame < 300; ++frame) {
      world.step(1.0 / 60).value();
      for (const wits::Attack& attack : combat.attacks()) blows += attack.target == hero;
    }
    std::printf("slime: %s, %d blows\n", combat.state(slime).str().c_str(), blows);
    return world.hash();
  };

  const std::uint64_t first = play();
  if (const auto loaded = world.load(save); !loaded) std::puts(loaded.error().message.c_str());
  return play() == first ? 0 : 1;  // the same five seconds, bit for bit
}

#include <bit>
#include <wits/wits.hpp>

#ifdef WITS_HAS_TILED
#include <wits/adapters/tiled.hpp>
#endif

int main() {
  wits::World world;
  auto& combat = world.add_system<wits::CombatSystem>();
#ifdef WITS_HAS_TILED
  const auto map = wits::read_tiled(
      R"(<map orientation="orthogonal" width="9" height="9" tilewidth="8" tileheight="8"/>)");
  combat.set_map(wits::share(map->grid)).value();
#endif
  const wits::EntityId hero = world.entities().add({.position = {8, 0, 1}}).value();
  const wits::EntityId slime = combat.spawn({.position = {1, 0, 1}, .target = hero}).value();
  for (int frame = 0; frame < 300; ++frame) world.step(1.0 / 60).value();
  if (combat.state(slime) != "attack" || !world.load(world.save())) return 1;

  // This must hold under fast-math too, where the game's own test for NaN does not.
  world.entities()[hero].position.x = std::bit_cast<float>(0x7FC00000U);
  const wits::EntityManager empty;
  return !world.step(1.0 / 60) && empty.size() == 0 ? 0 : 2;
}

// Senses: an observer knows only what it has seen or heard, and remembers where that was.
#include <cstdio>
#include <optional>
#include <wits/perception.hpp>
#include <wits/world.hpp>

int main() {
  wits::World world;
  auto& perception = world.add_system<wits::PerceptionSystem>();
  const wits::EntityId guard = world.entities().add({.heading = {0, 0, 1}}).value();
  const wits::EntityId thief = world.entities().add({.position = {0, 0, 6}}).value();
  perception.add_observer(guard, wits::Senses{.sight = {.range = 10}}).value();
  perception.add_target(thief).value();
  // The game's raycast goes here. In this level, a wall hides all that lies beyond x = 2.
  perception.set_line_of_sight([](const wits::SightLine& line) { return line.to.x <= 2; });

  for (int frame = 0; frame < 300; ++frame) {
    world.entities()[thief].position.x += 1.0F / 60;
    world.step(1.0 / 60).value();
    for (const wits::Event& event : world.events())
      std::printf("%.1f s: %s\n", world.now(), event.name.str().c_str());
  }

  const std::optional<wits::MemoryRecord> known = perception.recall(guard, thief);
  if (!known || perception.sees(guard, thief)) return 1;
  std::printf("the thief is at x = 5, but was last seen at x = %.1f\n", known->last_known.position.x);
  return known->last_known.position.x <= 2 ? 0 : 1;
}

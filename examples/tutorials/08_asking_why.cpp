// Asking why: a recording plays back without the game, and any agent gives its reasons at any tick.
#include <cstdio>
#include <string>
#include <string_view>
#include <wits/kits/combat.hpp>
#include <wits/replay.hpp>

int main() {
  wits::World world;
  const wits::EntityId hero = world.entities().add({.position = {0, 0, -4}, .name = "hero"}).value();
  const wits::EntityId guard = world.add_system<wits::CombatSystem>()
                                   .spawn({.speed = 0, .target = hero, .senses = wits::Senses{}})
                                   .value();

  std::string bytes;
  const auto keep = [&](std::string_view more) -> wits::Result<void> {
    bytes += more;
    return {};
  };
  wits::Recorder recorder = wits::Recorder::start(world, {.write = keep}).value();
  for (int frame = 0; frame < 120; ++frame) world.step(1.0 / 60).value();
  recorder.finish().value();

  // Why did the guard not attack?
  wits::Playback playback = wits::Playback::start(wits::Recording::read(bytes).value()).value();
  playback.seek(60).value();
  const wits::Value reasons = playback.world().explain(guard);
  for (const wits::Sentence& sentence : wits::describe(playback.world(), reasons))
    std::puts(sentence.text.c_str());
  return reasons["perception"]["targets"][0]["sight"]["verdict"] == "cone" ? 0 : 1;
}

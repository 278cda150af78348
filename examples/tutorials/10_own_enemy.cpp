// An enemy that is made only of data, and whose file changes while it chases the player.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>
#include <wits/actions.hpp>
#include <wits/characters.hpp>
#include <wits/world.hpp>

int main(int argc, char** argv) {
  std::ifstream file(argc > 1 ? argv[1] : "examples/scenarios/heist-sentry.json");
  std::string text(std::istreambuf_iterator<char>(file), {});

  wits::World world;
  auto& characters = world.add_system<wits::CharacterSystem>();
  const wits::BrainLibrary library = wits::actions::library();
  characters.brains().define("sentry", library.read(text).value()).value();
  characters.relations().define_group("bank", {.hostile_to = {"player"}}).value();

  const wits::EntityId player = world.entities().add({.position = {0, 0, 14}, .moved_by_game = true}).value();
  characters.add_actor(player, {.faction = "player"}).value();
  const wits::EntityId sentry =
      characters.spawn({.brain = "sentry", .faction = "bank", .route = {{0, 0, 0}, {0, 0, 4}}}).value();
  const auto is_chasing = [&] { return characters.brains().activity(sentry) == "chase"; };

  while (!is_chasing() && world.now() < 20) world.step(1.0 / 60).value();

  // A designer saves the file with a stronger pistol. The sentry carries on from where it is.
  text.replace(text.find(R"("damage": 10)"), 12, R"("damage": 25)");
  characters.brains().define("sentry", library.read(text).value()).value();
  world.step(1.0 / 60).value();
  const bool carried_on = is_chasing();

  double hit_points = 100;
  int shots = 0;
  while (hit_points > 0 && world.now() < 60) {
    world.step(1.0 / 60).value();
    for (const wits::Blow& blow : characters.blows()) {
      hit_points -= blow.damage;
      characters.report_hit(blow.target, blow.attacker, static_cast<float>(hit_points / 100)).value();
      std::printf("%4.1f s: shot %d leaves %.0f hit points\n", world.now(), ++shots, hit_points);
    }
  }
  return carried_on && shots == 4 ? 0 : 1;
}

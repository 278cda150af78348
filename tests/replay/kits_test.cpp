#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <wits/actions.hpp>
#include <wits/kits/creatures.hpp>
#include <wits/kits/soldiers.hpp>
#include <wits/replay/detail/player.hpp>

#include "reel.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// Records 200 steps, with `game(tick)` called before each, and plays them with no set-up.
template <class Game>
void check_plays_back(World& world, Game game) {
  Reel reel(world, 64);
  std::size_t events = 0;
  while (world.tick() < 200) {
    game(world.tick());
    world.step(0.05).value();
    events += world.events().size();
  }
  CHECK(events > 0);
  Result<Playback> playback = Playback::start(reel.finish());
  REQUIRE_OK(playback);
  while (!playback->at_end()) REQUIRE_OK(playback->step());
  CHECK(playback->world().hash() == world.hash());
  CHECK(refusal(playback->seek(70)) == "accepted");
}

}  // namespace

TEST_CASE("a playback can make every system that the headers declare") {
  constexpr std::string_view marker = "name() const override { return \"";
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() + "/include/wits")) {
    const std::string path = entry.path().generic_string();
    // A scenario's own systems are made from its text, which its recording holds.
    const bool is_made_elsewhere =
        path.find("wits/adapters") != std::string::npos || path.find("wits/scenario") != std::string::npos;
    if (!entry.is_regular_file() || is_made_elsewhere) continue;
    const std::string text = read_file(path);
    if (text.find(marker) == std::string::npos) continue;
    const std::size_t start = text.find(marker) + marker.size();
    const std::string name = text.substr(start, text.find('"', start) - start);
    INFO(name << " belongs in wits/replay/impl/built_in_systems.hpp");
    World world;
    CHECK(detail::add_built_in_system(world, name));
    CHECK(to_value(world)["systems"].find(name) != nullptr);
    ++count;
  }
  CHECK(count > 5);
}

TEST_CASE("creatures play back over the game's terrain and through a change of species") {
  World world;
  auto& ai = world.add_system<CreatureSystem>();
  ai.crowd().set_ground_height([](float x, float z) { return 0.1F * x - 0.05F * z; });
  for (int sheep = 0; sheep < 5; ++sheep) ai.spawn("sheep", {.position = {sheep, 0, 2}}).value();
  const EntityId dog = ai.spawn("dog", {.position = {-9, 0, 0}, .is_actor = true}).value();
  check_plays_back(world, [&](std::uint64_t tick) {
    world.entities()[dog].position.x += 0.1F;
    if (tick != 100) return;
    Species ram = *ai.find_species("sheep");
    ram.id = "ram";
    ai.define_species(ram).value();
    ai.spawn("ram", {.position = {3, 0, 3}}).value();
  });
}

TEST_CASE("soldiers play back with the factions that the game defined, before and in play") {
  World world;
  auto& troops = world.add_system<SoldierSystem>();
  auto& relations = world.add_system<Relations>();
  relations.define_group("bandits", {.hostile_to = {"army"}}).value();
  troops.spawn({.heading = {1, 0, 0}, .faction = "bandits"}).value();
  troops.spawn({.position = {12, 0, 0}, .heading = {-1, 0, 0}, .faction = "army"}).value();
  check_plays_back(world, [&](std::uint64_t tick) {
    if (tick == 100) relations.define_group("army", {.hostile_to = {"*"}}).value();
  });
}

TEST_CASE("a set-up gives only the game's brains, and a playback puts the systems in order") {
  const auto define = [](World& world, double seconds) {
    return world.add_system<BrainRegistry>().define("rest", actions::Wait{.seconds = seconds});
  };
  World world;
  const EntityId agent = world.add_system<CrowdSystem>().spawn({}).value();
  define(world, 1).value();
  world.find<BrainRegistry>()->assign(agent, "rest").value();
  Reel reel(world, 64);
  while (world.tick() < 30) world.step(0.05).value();
  const Recording recording = reel.finish();

  Result<Playback> playback =
      Playback::start(recording, {.set_up = [&](World& made) { return define(made, 1); }});
  REQUIRE_OK(playback);
  REQUIRE_OK(playback->seek(30));
  CHECK(playback->world().hash() == world.hash());
  CHECK(refusal(Playback::start(recording, {.set_up = [&](World& made) { return define(made, 2); }})) ==
        Has{"systems.brains.definitions: is not defined as it was in the game"});
}

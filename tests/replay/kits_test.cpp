#include <filesystem>
#include <wits/kits/creatures.hpp>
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

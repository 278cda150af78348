// Recordings that 1.0 made, whose walkers this version moves in another way.
#include <cstdint>

#include "reel.hpp"

using namespace wits;
using namespace wits::test;

// Two guards chase a hero whom the game moves by 0.125 m a tick. It adds a barrel and removes a crate.
TEST_CASE("a game's own changes to bodies are kept when a recording of 1.0 parts from this version") {
  const Recording recording =
      Recording::read(read_file(source_folder() + "/tests/replay/chased-1.0.wits")).value();
  Playback playback = Playback::start(recording).value();
  for (std::uint64_t tick = 1; tick <= recording.last_tick(); ++tick) {
    INFO(tick);
    REQUIRE_OK(playback.seek(tick));
    const EntityManager& bodies = playback.world().entities();
    CHECK(bodies[bodies.find_by_name("hero")].position == Vec3{4, 0, 0.125F * static_cast<float>(tick)});
    CHECK(static_cast<bool>(bodies.find_by_name("barrel")) == (tick >= 40));
    CHECK(static_cast<bool>(bodies.find_by_name("crate")) == (tick < 60));
  }
}

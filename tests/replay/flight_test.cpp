#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <support/keep_game.hpp>
#include <support/test.hpp>
#include <wits/kits/combat.hpp>
#include <wits/replay.hpp>

#include "reel.hpp"

using namespace wits;
using namespace wits::test;

namespace {

void check_plays(const Recording& recording, const std::map<std::uint64_t, std::uint64_t>& hashes,
                 const PlaybackOptions& options = {}) {
  CHECK(recording.end() == RecordingEnd::whole);
  Result<Playback> playback = Playback::start(recording, options);
  REQUIRE_OK(playback);
  while (!playback->at_end()) {
    REQUIRE_OK(playback->step());
    REQUIRE(playback->world().hash() == hashes.at(playback->world().tick()));
  }
}

}  // namespace

TEST_CASE("a flight recorder holds the last seconds, beside a recorder, and changes no hash") {
  KeepGame game;
  KeepGame alone;
  game.run(7);
  alone.run(7);
  const FlightRecorder flight = FlightRecorder::start(game.world, {.seconds = 4}).value();
  std::map<std::uint64_t, std::uint64_t> hashes;
  const auto run = [&](int ticks) {
    for (int done = 0; done < ticks; ++done) {
      game.step();
      alone.step();
      hashes[alone.world.tick()] = alone.world.hash();
    }
  };
  run(13);
  Reel reel(game.world);
  for (const int ticks : {1, 150, 77}) {
    run(ticks);
    const Recording recording = Recording::read(flight.recording().value()).value();
    CHECK(recording.last_tick() == game.world.tick());
    const double seconds = static_cast<double>(recording.last_tick() - recording.first_tick()) * KeepGame::dt;
    CHECK(seconds == Approx(flight.seconds_held()));
    CHECK((ticks == 1 ? recording.first_tick() == 7 : seconds >= 4 - 1e-9 && seconds <= 5.1));
    check_plays(recording, hashes, {.set_up = KeepGame::add_code_as_shipped});
  }
  check_plays(reel.finish(), hashes, {.set_up = KeepGame::add_code_as_shipped});
  CHECK(game.world.hash() == alone.world.hash());
}

TEST_CASE("a flight recorder keeps within its memory whatever the game does, and what it holds plays") {
  const std::uint32_t seed = GENERATE(1U, 2U, 3U, 4U, 5U, 6U);
  Random random = Random::mixed(seed, 0);
  World world;
  auto& combat = world.add_system<CombatSystem>();
  const auto somewhere = [&] { return Vec3(random.between(0, 40), 0, random.between(0, 40)); };
  const EntityId hero = *world.entities().add({.moved_by_game = true});
  const std::size_t most = std::size_t{100000} * seed;
  const FlightRecorder flight = FlightRecorder::start(world, {.seconds = 1000, .max_bytes = most}).value();
  std::map<std::uint64_t, std::uint64_t> hashes;
  Checkpoint earlier;
  for (int tick = 0; tick < 900; ++tick) {
    const std::uint32_t roll = random.below(30);
    const EntityId anyone = world.entities().id_at(random.below(world.entities().slot_count()));
    if (roll < 4 && world.entities().size() < 10)
      combat.spawn({.position = somewhere(), .target = hero, .senses = Senses{}}).value();
    if (roll == 4 && anyone != hero) world.entities().remove(anyone);
    if (roll > 15) world.entities()[hero].position = somewhere();
    if (tick % 100 == 90) world.checkpoint(earlier);
    if (tick % 100 == 95) world.rewind(earlier);
    world.step(0.05).value();
    hashes[world.tick()] = world.hash();
    REQUIRE(flight.bytes_held() <= most);
  }
  const Recording recording = Recording::read(flight.recording().value()).value();
  CHECK(recording.last_tick() == world.tick());
  CHECK(flight.seconds_held() > 0);
  check_plays(recording, hashes);
}

TEST_CASE("a flight recorder refuses bad options, and a world that does not fit") {
  World world;
  CHECK(refusal(FlightRecorder::start(world, {.seconds = 0})) == Has{"seconds"});
  CHECK(refusal(FlightRecorder::start(world, {.max_bytes = 100})) == Has{"max_bytes"});
  const FlightRecorder flight = FlightRecorder::start(world, {.max_bytes = 65536}).value();
  Vector<EntityId> throng(2000);
  for (EntityId& body : throng) body = *world.entities().add({});
  for (int tick = 0; tick < 3; ++tick) world.step(0.1).value();
  CHECK(flight.bytes_held() <= 65536);
  CHECK(refusal(flight.recording()) == Has{"max_bytes"});
  CHECK(refusal(FlightRecorder::start(world, {.max_bytes = 65536})) == Has{"max_bytes"});
}

TEST_CASE("a brain reloads from its file, a bad file changes nothing, and a recording carries each version") {
  std::string text(warden_tree);
  KeepGame game([&](std::string_view) -> Result<std::string> { return text; });
  auto& brains = game.world.add_system<BrainRegistry>();
  CHECK(brains.brains_from_files() == Vector<Name>{"warden"});
  Reel reel(game.world);
  std::map<std::uint64_t, std::uint64_t> hashes;
  for (int tick = 0; tick < 200; ++tick) {
    if (tick == 30) CHECK(!brains.reload("warden").value());
    if (tick == 70) {
      const std::uint64_t before = game.world.hash();
      text.replace(text.find("ring_bell"), 9, "ring_bel");
      CHECK(refusal(brains.reload("warden")) == Has{"warden.json:7"});
      CHECK(game.world.hash() == before);
      text = warden_tree;
      text.replace(text.find(R"("add": 1)"), 8, R"("add": 100)");
      CHECK(brains.reload("warden").value());
    }
    game.step();
    hashes[game.world.tick()] = game.world.hash();
  }
  CHECK(game.world.explain(game.warden)["brains"]["blackboard"]["rings"]["integer"].as_number() >= 100);
  check_plays(reel.finish(), hashes, {.set_up = KeepGame::add_code_as_shipped});
}

TEST_CASE("a key that a reload gives another type takes its new starting value") {
  std::string text(warden_tree);
  text.replace(text.find(R"("rings": {)"), 0, R"("oil": {"type": "integer", "value": 3}, )");
  KeepGame game([&](std::string_view) -> Result<std::string> { return text; });
  game.run(3);
  text.replace(text.find(R"("integer", "value": 3)"), 21, R"("text", "value": "full")");
  REQUIRE_OK(game.world.add_system<BrainRegistry>().reload("warden"));
  game.run(3);
  CHECK(game.world.explain(game.warden)["brains"]["blackboard"]["oil"]["text"] == Value("full"));
}

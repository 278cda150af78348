#include <algorithm>
#include <cli/levels.hpp>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "reel.hpp"

using namespace wits;
using namespace wits::test;

namespace {

Scenario open(const std::string& path) {
  Result<Scenario> scenario = Scenario::read(read_file(path), cli::scenario_options(path));
  REQUIRE_OK(scenario);
  return std::move(*scenario);
}

/// A shipped scenario, and its hash at each tick of a run that nothing disturbed.
struct Undisturbed {
  std::string path;
  std::vector<std::uint64_t> hashes;

  [[nodiscard]] std::uint32_t ticks() const { return static_cast<std::uint32_t>(hashes.size() - 1); }

  /// Steps up to `tick`, or to the first on the way whose hash differs, and returns where it stopped.
  std::uint64_t follow(Scenario& scenario, std::uint64_t tick) const {
    const World& world = scenario.world();
    while (world.hash() == hashes[world.tick()]) {
      if (world.tick() == tick) return tick;
      scenario.step().value();
    }
    FAIL("the hash differs at tick " << world.tick());
    return world.tick();
  }
};

template <class Check>
void for_each_shipped(Check check) {
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() + "/examples/scenarios")) {
    // Maps, species and the like lie beside them.
    if (entry.path().extension() != ".json" ||
        read_file(entry.path().string()).find(Scenario::schema) == std::string::npos)
      continue;
    Undisturbed run{entry.path().string(), {}};
    INFO(run.path);
    Scenario scenario = open(run.path);
    run.hashes.push_back(scenario.world().hash());
    while (scenario.world().tick() < scenario.ticks()) {
      scenario.step().value();
      run.hashes.push_back(scenario.world().hash());
    }
    Random random = Random::mixed(run.hashes.back(), 0);
    check(run, random);
    ++count;
  }
  CHECK(count > 0);
}

}  // namespace

TEST_CASE("every shipped scenario goes on in a new world from a save at any tick", "[slow]") {
  for_each_shipped([](const Undisturbed& run, Random& random) {
    Scenario scenario = open(run.path);
    while (scenario.world().tick() < run.ticks()) {
      const std::uint64_t tick =
          std::min<std::uint64_t>(scenario.world().tick() + 1 + random.below(run.ticks() / 8), run.ticks());
      REQUIRE(run.follow(scenario, tick) == tick);
      const std::string save = scenario.world().save();
      scenario = open(run.path);
      const Result<LoadReport> loaded = scenario.world().load(save);
      REQUIRE_OK(loaded);
      CHECK(loaded->changed.empty());
    }
    CHECK(scenario.world().hash() == run.hashes.back());
  });
}

TEST_CASE("every shipped scenario rewinds from any tick to any other", "[slow]") {
  for_each_shipped([](const Undisturbed& run, Random& random) {
    Scenario scenario = open(run.path);
    World& world = scenario.world();
    std::vector<Checkpoint> kept;
    while (world.tick() < run.ticks()) {
      world.checkpoint(kept.emplace_back());
      world.rewind(kept[random.below(static_cast<std::uint32_t>(kept.size()))]);
      run.follow(scenario, std::min<std::uint64_t>(world.tick() + random.below(20), run.ticks()));
      world.rewind(kept.back());
      run.follow(scenario, std::min<std::uint64_t>(world.tick() + 1 + random.below(80), run.ticks()));
    }
    CHECK(world.hash() == run.hashes.back());
  });
}

TEST_CASE("recording and explaining a shipped scenario change nothing and it plays back from any tick",
          "[slow]") {
  for_each_shipped([](const Undisturbed& run, Random& random) {
    Scenario scenario = open(run.path);
    const World& world = scenario.world();
    Reel reel(scenario, 1 + random.below(200));
    std::vector<std::pair<std::uint64_t, std::string>> explained;
    const auto explain = [](const Scenario& from) {
      std::string text;
      for (const EntityId agent : from.agents()) {
        for (const Sentence& sentence : describe(from.world(), from.world().explain(agent)))
          text += sentence.text;
      }
      return text;
    };
    while (world.tick() < run.ticks()) {
      run.follow(scenario,
                 std::min<std::uint64_t>(world.tick() + 1 + random.below(run.ticks() / 6), run.ticks()));
      explained.emplace_back(world.tick(), explain(scenario));
    }
    CHECK(world.hash() == run.hashes.back());

    Result<Playback> playback = Playback::start(reel.finish(), {.read_level = &cli::read_level});
    REQUIRE_OK(playback);
    while (!playback->at_end()) playback->step().value();
    CHECK(playback->world().hash() == run.hashes.back());
    for (int seek = 0; seek < 6; ++seek) {
      const auto& [tick, text] = explained[random.below(static_cast<std::uint32_t>(explained.size()))];
      REQUIRE_OK(playback->seek(tick));
      CHECK(playback->world().hash() == run.hashes[tick]);
      CHECK_FALSE(text.empty());
      CHECK(explain(*playback->scenario()) == text);
    }
  });
}

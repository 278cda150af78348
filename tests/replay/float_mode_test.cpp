#include <cli/levels.hpp>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <support/float_mode.hpp>

#include "reel.hpp"

using namespace wits;
using namespace wits::test;

TEST_CASE("every shipped scenario gives one hash with denormal numbers flushed to zero", "[slow]") {
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() + "/examples/scenarios")) {
    const std::string path = entry.path().string();
    if (!path.ends_with(".json") || read_file(path).find(Scenario::schema) == std::string::npos) continue;
    const auto final_hash = [&](bool is_engine) {
      const EngineFloatMode mode(is_engine);
      Scenario scenario = Scenario::read(read_file(path), cli::scenario_options(path)).value();
      while (scenario.world().tick() < scenario.ticks()) scenario.step().value();
      CHECK(mode.is_in_force());
      return scenario.world().hash();
    };
    INFO(path);
    CHECK(final_hash(true) == final_hash(false));
    ++count;
  }
  CHECK(count > 0);
}

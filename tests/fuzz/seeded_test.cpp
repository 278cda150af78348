#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <ios>
#include <string>
#include <support/test.hpp>
#include <vector>

#include "reader.hpp"

using namespace wits;

namespace {

/// With WITS_FUZZ_LAST set, each input is first written to that file, where a crash leaves it.
bool use(const fuzz::Reader& reader, const std::string& bytes) {
  if (const char* path = std::getenv("WITS_FUZZ_LAST")) std::ofstream(path, std::ios::binary) << bytes;
  return reader.use(bytes);
}

/// Replays each kept input, and then tries `rounds` changed ones. A broken promise ends the program.
void try_readers(const std::vector<fuzz::Reader>& readers, std::uint32_t rounds) {
  for (const fuzz::Reader& reader : readers) {
    INFO(reader.name);
    fuzz::Inputs valid = reader.inputs();
    std::erase_if(valid, [&](const std::string& bytes) { return !use(reader, bytes); });
    REQUIRE(!valid.empty());
    Random random(reader.name);
    std::uint32_t taken = 0;
    for (std::uint32_t round = 0; round < rounds; ++round) {
      std::string bytes = fuzz::mutate(valid[round % valid.size()], random);
      if (reader.reseal != nullptr) reader.reseal(bytes);
      taken += use(reader, bytes) ? 1U : 0U;
    }
    CHECK(taken > 0);
    CHECK(taken < rounds);
  }
}

}  // namespace

TEST_CASE("changed snapshots, problems and tables are refused or work") {
  try_readers(fuzz::data_readers(), 400);
}

TEST_CASE("changed maps are refused or can be walked") { try_readers(fuzz::map_readers(), 300); }

TEST_CASE("changed recordings packets and YAML are refused or work") {
  try_readers(fuzz::stream_readers(), 300);
}

TEST_CASE("changed scenarios and saves are refused or step") { try_readers(fuzz::world_readers(), 150); }

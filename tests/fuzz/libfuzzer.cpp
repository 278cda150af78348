// One program serves every reader: WITS_READER names it. Without it, the readers are listed. If WITS_INPUTS
// names a folder, the reader's valid inputs are written there first.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <ios>
#include <string>
#include <utility>

#include "reader.hpp"

namespace {

wits::fuzz::Reader chosen;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("WITS_READER");
  for (const wits::fuzz::Reader& reader : wits::fuzz::all_readers()) {
    if (name == nullptr) std::puts(std::string(reader.name).c_str());
    if (name != nullptr && reader.name == name) chosen = reader;
  }
  if (name == nullptr) std::exit(0);
  wits::fuzz::insist(chosen.use != nullptr, "WITS_READER names a reader");
  const char* folder = std::getenv("WITS_INPUTS");
  if (folder == nullptr) return 0;
  int count = 0;
  for (const std::string& bytes : chosen.inputs())
    std::ofstream(wits::detail::concat(folder, "/valid-", ++count), std::ios::binary) << bytes;
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  wits::Random random = wits::Random::mixed(seed, 0);
  const bool is_ours = random.below(4) != 0;
  std::string bytes(reinterpret_cast<const char*>(data), is_ours ? size : LLVMFuzzerMutate(data, size, room));
  if (is_ours) bytes = wits::fuzz::mutate(std::move(bytes), random);
  bytes.resize(std::min(bytes.size(), room));
  if (chosen.reseal != nullptr) chosen.reseal(bytes);
  std::ranges::copy(bytes, data);
  return bytes.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen.use({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)

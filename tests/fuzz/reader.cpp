#include "reader.hpp"

#include <algorithm>
#include <cli/read_file.hpp>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace wits::fuzz {

std::vector<std::pair<std::string, std::string>> files_in(std::string_view folder, std::string_view suffix) {
  std::vector<std::pair<std::string, std::string>> files;
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::directory_iterator(std::filesystem::path(WITS_SOURCE_DIR) / folder, absent)) {
    const std::string name = entry.path().filename().string();
    if (entry.is_regular_file() && name.ends_with(suffix))
      files.emplace_back(name, cli::read_file(entry.path().string()).value());
  }
  std::ranges::sort(files);
  return files;
}

Inputs Reader::inputs() const {
  Inputs all = make_inputs != nullptr ? make_inputs() : Inputs{};
  for (auto& [file, bytes] : files_in("tests/fuzz/inputs/" + std::string(name)))
    all.push_back(std::move(bytes));
  return all;
}

std::vector<Reader> all_readers() {
  std::vector<Reader> all;
  for (const auto& group : {data_readers(), map_readers(), stream_readers(), world_readers()})
    all.insert(all.end(), group.begin(), group.end());
  return all;
}

void insist(bool holds, std::string_view promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", std::string(promise).c_str());
  std::abort();
}

}  // namespace wits::fuzz

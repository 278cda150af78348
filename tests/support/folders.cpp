#include <algorithm>
#include <cli/read_file.hpp>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "test.hpp"

namespace wits::test {
namespace {

std::filesystem::path cases_folder() {
  const std::filesystem::path source = source_folder();
  const char* chosen = std::getenv("WITS_CASES");
  const std::filesystem::path wanted = chosen != nullptr ? chosen : source.parent_path() / "shared" / "cases";
  return std::filesystem::exists(wanted) ? wanted : source / "tests" / "cases";
}

}  // namespace

std::string source_folder() { return WITS_SOURCE_DIR; }

std::string program_folder() { return WITS_PROGRAM_DIR; }

std::vector<std::string> case_files(std::string_view subfolder, std::string_view suffix) {
  const std::filesystem::path folder = cases_folder() / subfolder;
  std::vector<std::string> files;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    if (entry.path().filename().string().ends_with(suffix)) files.push_back(entry.path().string());
  }
  std::ranges::sort(files);
  if (files.empty()) skip("no *" + std::string(suffix) + " in " + folder.string());
  return files;
}

std::string read_file(const std::string& path) {
  const Result<std::string> bytes = cli::read_file(path);
  REQUIRE_OK(bytes);
  return *bytes;
}

void skip(std::string_view reason) { std::printf("WITS_SKIPPED: %s\n", std::string(reason).c_str()); }

}  // namespace wits::test

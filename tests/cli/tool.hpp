#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <ios>
#include <iterator>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <system_error>
#include <vector>

namespace wits::test {

/// Where the build puts its programs.
std::string program_folder();

struct Outcome {
  int status = 0;
  std::string out;
  std::string errors;

  [[nodiscard]] Value json() const {
    const Result<Value> parsed = parse_json(out);
    REQUIRE_OK(parsed);
    return *parsed;
  }
};

/// Runs the real `wits` in a new process, in a folder of its own.
class Tool {
 public:
  Tool() { std::filesystem::create_directories(folder_); }
  Tool(const Tool&) = delete;
  Tool& operator=(const Tool&) = delete;
  ~Tool() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  /// `first` is shell text to put before the command, such as a `ulimit` and a semicolon.
  [[nodiscard]] Outcome run(const std::vector<std::string>& arguments, const std::string& first = {}) const {
    std::string command =
        "cd " + quoted(folder_.string()) + " || exit;" + first + quoted(program_folder() + "/wits");
    for (const std::string& argument : arguments) command += ' ' + quoted(argument);
    // NOLINTNEXTLINE(bugprone-command-processor): the tests run the tool as a user's shell does.
    const int status = std::system((command + " >.out 2>.errors").c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".errors")};
  }

  /// Metres between where this version's run of a recording has an agent a step before the end, and where the
  /// recording has it at the end.
  [[nodiscard]] float drift_in(const std::string& recording, const std::string& agent) const {
    const auto place_in = [](const Value& told) {
      return from_json<Vec3>(told["position"].to_json()).value();
    };
    const Value recorded = run({"explain", recording, "--agent", agent, "--json"}).json();
    const std::string before = std::to_string(recorded["tick"].to_uint64().value_or(1) - 1);
    return distance(
        place_in(recorded),
        place_in(run({"explain", recording, "--agent", agent, "--tick", before, "--json"}).json()));
  }

  void write(const std::string& name, std::string_view bytes) const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    return read_file((folder_ / name).string());
  }
  [[nodiscard]] std::ptrdiff_t file_count() const {
    return std::distance(std::filesystem::directory_iterator(folder_), {});
  }

 private:
  static std::string quoted(const std::string& word) {
    std::string safe = "'";
    for (const char letter : word) safe += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return safe + '\'';
  }

  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("wits-test-" + std::to_string(getpid()));
};

}  // namespace wits::test

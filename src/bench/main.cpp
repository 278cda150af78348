#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <map>
#include <string>
#include <vector>
#include <wits/core/value.hpp>

#include "bench.hpp"

namespace wits::bench {
namespace {

std::map<std::string, Suite>& suites() {
  static std::map<std::string, Suite> registered;
  return registered;
}

std::filesystem::path cases_folder() {
  if (const char* chosen = std::getenv("WITS_CASES")) return chosen;
  const std::filesystem::path source = WITS_SOURCE_DIR;
  const std::filesystem::path shared = source.parent_path() / "shared" / "cases";
  return std::filesystem::exists(shared) ? shared : source / "tests" / "cases";
}

void print(const std::string& name, const Report& report) {
  fmt::print("{}: {}\n\n", name, report.method);
  std::vector<std::size_t> widths;
  for (const auto& row : report.table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  for (const auto& row : report.table) {
    fmt::print("  {:<{}}", row.front(), widths.front());
    for (std::size_t column = 1; column < row.size(); ++column)
      fmt::print("  {:>{}}", row[column], widths[column]);
    fmt::print("\n");
  }
  fmt::print("\n");
  for (const auto& [ratio, value] : report.ratios) fmt::print("  {} = {:.2f}\n", ratio, value);
  fmt::print("\n");
  std::fflush(stdout);
}

int run(int argc, char** argv) {
  Settings settings{.cases = cases_folder()};
  std::vector<std::string> chosen;
  bool json = false;
  CLI::App app("Times wits beside stated baselines. A ratio is the baseline's time over ours.", "wits-bench");
  app.add_option("suite", chosen, "The suites to run; all of them if none is named")
      ->check(CLI::IsMember(suites()));
  app.add_flag("--json", json, "Print only the ratios, as JSON");
  app.add_flag("--full", settings.full, "Time all of the work, not a sample");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& failure) {
    return app.exit(failure) == 0 ? 0 : 2;
  }
  const bool runs_all = chosen.empty();
  if (runs_all) {
    for (const auto& [name, suite] : suites()) chosen.push_back(name);
  }

  Value ratios = Value::object();
  int exit_code = 0;
  for (const std::string& name : chosen) {
    const Result<Report> report = suites().at(name)(settings);
    if (!report) {
      const bool skipped = runs_all && report.error().code == ErrorCode::not_found;
      fmt::print(stderr, "{}: {}{}\n", name, skipped ? "skipped: " : "", report.error().message);
      if (!skipped) exit_code = 2;
      continue;
    }
    if (!json) print(name, *report);
    for (const auto& [ratio, value] : report->ratios) ratios.set(ratio, value);
  }
  if (json && exit_code == 0) fmt::print("{}\n", Value::object({{"ratios", ratios}}).to_json());
  return exit_code;
}

}  // namespace

Registration::Registration(const char* name, Suite suite) { suites()[name] = suite; }

}  // namespace wits::bench

int main(int argc, char** argv) {
  try {
    return wits::bench::run(argc, argv);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "wits-bench: %s\n", failure.what());
    return 2;
  }
}

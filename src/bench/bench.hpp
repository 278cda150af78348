#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/core/result.hpp>

namespace wits::bench {

struct Settings {
  bool full = false;            ///< time all of the work, not the suite's stated sample
  std::filesystem::path cases;  ///< the folder of inputs with known answers
};

struct Report {
  std::string method;                           ///< what was timed, and against what
  std::vector<std::vector<std::string>> table;  ///< the first row is the heading
  std::vector<std::pair<std::string, double>> ratios;
};

/// A suite checks its answers first, and gives an error rather than a time if they are wrong.
using Suite = Result<Report> (*)(const Settings&);

/// One of these at namespace scope adds a suite to the program.
struct Registration {
  Registration(const char* name, Suite suite);
};

/// Seconds of this process's CPU time that `work` took.
double cpu_seconds(const std::function<void()>& work);
double wall_seconds(const std::function<void()>& work);

/// The most that `work` held at once through wits's allocator, and the input itself.
double peak_bytes(std::size_t input, const std::function<void()>& work);

struct Comparison {
  double baseline = 0;  ///< median seconds
  double ours = 0;      ///< median seconds
  double ratio = 0;     ///< the median of each round's baseline over ours
};

/// Runs the two in turn, `rounds` times. Each returns the seconds that its timed part took.
Comparison compare(int rounds, const std::function<double()>& baseline, const std::function<double()>& ours);

double geometric_mean(const std::vector<double>& values);

/// The files in a folder whose names end in `suffix`, sorted; an error if there are none.
Result<std::vector<std::filesystem::path>> files_in(const std::filesystem::path& folder,
                                                    std::string_view suffix);

}  // namespace wits::bench

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <ctime>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>
#include <wits/core/math.hpp>
#include <wits/core/memory.hpp>

#include "bench.hpp"

namespace wits::bench {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

double cpu_seconds(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double wall_seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double peak_bytes(std::size_t input, const std::function<void()>& work) {
  struct Tally {
    double held = 0;  // under 0 once it has freed what was there before
    double peak = 0;
  } tally;
  const auto allocate = [](std::size_t size, std::size_t /*alignment*/, void* user) {
    auto& counted = *static_cast<Tally*>(user);
    counted.peak = std::max(counted.peak, counted.held += static_cast<double>(size));
    return ::operator new(size);
  };
  const auto deallocate = [](void* block, std::size_t size, std::size_t /*alignment*/, void* user) {
    static_cast<Tally*>(user)->held -= static_cast<double>(size);
    ::operator delete(block);
  };
  const AllocatorHooks usual = set_allocator({allocate, deallocate, &tally});
  work();
  set_allocator(usual);
  return tally.peak + static_cast<double>(input);
}

Comparison compare(int rounds, const std::function<double()>& baseline, const std::function<double()>& ours) {
  std::vector<double> baseline_times;
  std::vector<double> our_times;
  std::vector<double> ratios;
  for (int round = 0; round < rounds; ++round) {
    baseline_times.push_back(baseline());
    our_times.push_back(ours());
    ratios.push_back(baseline_times.back() / our_times.back());
  }
  return {median(baseline_times), median(our_times), median(ratios)};
}

double geometric_mean(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += math::log(value);
  return math::exp(sum / static_cast<double>(values.size()));
}

Result<std::vector<std::filesystem::path>> files_in(const std::filesystem::path& folder,
                                                    std::string_view suffix) {
  std::vector<std::filesystem::path> files;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    if (entry.path().filename().string().ends_with(suffix)) files.push_back(entry.path());
  }
  if (files.empty()) {
    return Error(ErrorCode::not_found, SourcePlace{.file = folder.string()},
                 "no *" + std::string(suffix) + " files here; set WITS_CASES to the folder of cases");
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace wits::bench

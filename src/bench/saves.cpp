#include <fmt/format.h>

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>

#include "bench.hpp"
#include "quarter.hpp"

namespace wits::bench {
namespace {

Result<Report> run(const Settings& settings) {
  const int rounds = settings.full ? 11 : 5;
  const Shared<Quarter> town = Quarter::of(Folk::soldiers, 5000);
  World& world = town->world;
  const std::string text = world.save();
  const auto hash = world.hash();
  town->run(1);
  WITS_TRY(world.load(text));
  if (world.hash() != hash) return Error(ErrorCode::invalid_value, "save", "it did not load as it was");

  // Neither side is timed while it frees what it made.
  const auto time_making = [](auto make) {
    decltype(make()) made;
    return cpu_seconds([&] { made = make(); });
  };
  const nlohmann::json tree = nlohmann::json::parse(text);
  const Comparison save = compare(
      rounds, [&] { return time_making([&] { return tree.dump(); }); },
      [&] { return time_making([&] { return world.save(); }); });
  const Comparison load = compare(
      rounds, [&] { return time_making([&] { return nlohmann::json::parse(text); }); },
      [&] { return cpu_seconds([&] { world.load(text).value(); }); });
  // The text is no allocation of wits's. While it grows, it is held at most twice.
  const auto size = static_cast<double>(text.size());
  const double save_memory = peak_bytes(2 * text.size(), [&] { (void)world.save(); }) / size;
  const double load_memory = peak_bytes(text.size(), [&] { world.load(text).value(); }) / size;

  Report report;
  report.method = fmt::format(
      "5,000 soldiers in a town, {:.1f} MB, against nlohmann's dump and parse of the same text; medians of "
      "{} rounds. The memory ratio is four times the file over the higher peak",
      size / 1e6, rounds);
  report.table = {{"work", "nlohmann MB/s", "wits MB/s", "peak memory over the file"}};
  const auto add_row = [&](const char* work, const Comparison& times, double memory) {
    report.table.push_back({work, fmt::format("{:.0f}", size / 1e6 / times.baseline),
                            fmt::format("{:.0f}", size / 1e6 / times.ours), fmt::format("{:.1f}", memory)});
    report.ratios.emplace_back(work, times.ratio);
  };
  add_row("save", save, save_memory);
  add_row("load", load, load_memory);
  report.ratios.emplace_back("memory", 4 / math::larger(save_memory, load_memory));
  return report;
}

const Registration registration("saves", run);

}  // namespace
}  // namespace wits::bench

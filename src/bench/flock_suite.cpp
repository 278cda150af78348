#include <fmt/format.h>

#include <cli/thread_pool.hpp>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>
#include <wits/world.hpp>

#include "bench.hpp"
#include "flock_workload.hpp"

namespace wits::bench {
namespace {

constexpr int warm_up_steps = 20;

Result<void> check_first_step(const std::vector<Bird>& birds) {
  World world;
  add_birds(world, birds);
  WITS_TRY(world.step(Bird::dt));
  PlainFlock plain(birds);
  plain.step();
  for (std::uint32_t index = 0; index < birds.size(); ++index) {
    if (!(distance(world.entities()[world.entities().id_at(index)].velocity, plain.birds[index].velocity) <
          1e-3F)) {
      return Error(ErrorCode::invalid_value, fmt::format("bird {}", index), "wits and the baseline disagree");
    }
  }
  return {};
}

using Timer = double (*)(const std::function<void()>&);

double time_steps(Timer timer, int steps, const std::function<void()>& step) {
  for (int index = 0; index < warm_up_steps; ++index) step();
  return timer([&] {
    for (int index = 0; index < steps; ++index) step();
  });
}

double time_wits(const std::vector<Bird>& birds, int steps, Timer timer, unsigned threads) {
  cli::ThreadPool pool(threads);
  World world({.parallel_for = pool.parallel_for()});
  add_birds(world, birds);
  return time_steps(timer, steps, [&] { world.step(Bird::dt).value(); });
}

Result<Report> run(const Settings& settings) {
  World probe;
  const int large_steps = settings.full ? 100 : 40;
  Report report;
  report.method = fmt::format(
      "separation, alignment, cohesion and seek on the {} kernel, against an array-of-structs grid; {} steps "
      "of "
      "warm-up, then 100 timed ({} for 100,000 birds)",
      probe.add_system<SteeringSystem>().kernel_name(), warm_up_steps, large_steps);
  report.table = {{"birds", "baseline ns a bird", "wits ns a bird", "ratio"}};
  const auto add_row = [&](const std::string& label, const char* ratio, const Comparison& times,
                           double bird_steps) {
    const auto each = [&](double seconds) { return fmt::format("{:.1f}", seconds * 1e9 / bird_steps); };
    report.table.push_back(
        {label, each(times.baseline), each(times.ours), fmt::format("{:.2f}", times.ratio)});
    report.ratios.emplace_back(ratio, times.ratio);
  };

  for (const bool large : {false, true}) {
    const std::vector<Bird> birds = make_birds(large ? 100000 : 10000);
    const int steps = large ? large_steps : 100;
    const double bird_steps = static_cast<double>(birds.size()) * steps;
    WITS_TRY(check_first_step(birds));
    const auto time_plain = [&] {
      PlainFlock plain(birds);
      return time_steps(cpu_seconds, steps, [&] { plain.step(); });
    };
    add_row(large ? "100,000" : "10,000", large ? "flock_100k" : "flock_10k",
            compare(large ? 3 : 7, time_plain, [&] { return time_wits(birds, steps, cpu_seconds, 1); }),
            bird_steps);
    if (!large) continue;
    const auto on_threads = [&](unsigned threads) {
      return [&, threads] { return time_wits(birds, steps, wall_seconds, threads); };
    };
    add_row("100,000: one thread, then two", "flock_2_threads", compare(3, on_threads(1), on_threads(2)),
            bird_steps);
  }
  return report;
}

const Registration registration("flock", run);

}  // namespace
}  // namespace wits::bench

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/core/level_of_detail.hpp>
#include <wits/kits/combat.hpp>
#include <wits/replay.hpp>
#include <wits/world.hpp>

#include "bench.hpp"
#include "streets.hpp"

namespace wits::bench {
namespace {

/// Streets between houses, with one agent to 25 m². One in ten runs errands, and the rest are guards who
/// patrol, see runners, chase them round the houses and search when they lose them.
class Town {
 public:
  static constexpr double dt = 1.0 / 60;

  explicit Town(std::uint32_t agents) : streets_(Streets::of_area(25.0 * agents)) {
    combat_.set_map(streets_.grid()).value();
    // The default budget for each thousand agents, so that a larger town skips no work.
    world.add_system<NavSystem>().set_options({.budget = NavOptions{}.budget / 1000 * agents}).value();
    for (std::uint32_t index = 0; index < agents; ++index) {
      const Vec3 position = streets_.anywhere();
      if (index % 10 != 0) {
        guards_.push_back(*combat_.spawn({.position = position, .senses = Senses{}}));
      } else {
        runners_.push_back(*crowd_.spawn(position, {.speed = 4}));
        world.add_system<PerceptionSystem>().add_target(runners_.back()).value();
      }
    }
    run(300);
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) {
      for (const EntityId runner : runners_) {
        if (crowd_.status(runner) != TripStatus::under_way) send(runner, 40);
      }
      world.step(dt).value();
    }
  }

  /// As a game does with its players and its physics.
  void nudge_ten_bodies() {
    for (std::size_t index = 0; index < 10; ++index) {
      Vehicle& body = world.entities()[guards_[index * guards_.size() / 10]];
      body.position += Vec3{world.tick() % 2 == 0 ? 0.01F : -0.01F, 0, 0};
    }
  }

  /// Keeps the guards from giving orders of their own. They still sense.
  void stand_down() {
    for (const EntityId guard : guards_) world.add_system<BrainRegistry>().set_paused(guard, true).value();
  }
  void send_everyone() {
    for (const auto* group : {&guards_, &runners_}) {
      for (const EntityId agent : *group) crowd_.go_to(agent, streets_.anywhere()).value();
    }
  }

  void watch_from_one_corner() {
    world.add_system<LevelOfDetail>().add_viewer(*world.entities().add({.active = false})).value();
  }

  /// The share of the guards that are after somebody.
  [[nodiscard]] double hunting() const {
    const auto is_hunting = [&](EntityId guard) { return combat_.state(guard) != Name("patrol"); };
    return static_cast<double>(std::ranges::count_if(guards_, is_hunting)) /
           static_cast<double>(guards_.size());
  }
  [[nodiscard]] double planning() const {
    const CrowdStats stats = crowd_.stats();
    return static_cast<double>(stats.planning) / static_cast<double>(stats.agents);
  }

  World world;

 private:
  void send(EntityId agent, std::uint32_t range) {
    crowd_.go_to(agent, streets_.near(world.entities()[agent].position, range)).value();
  }

  Streets streets_;
  CombatSystem& combat_ = world.add_system<CombatSystem>();
  CrowdSystem& crowd_ = world.add_system<CrowdSystem>();
  std::vector<EntityId> guards_;
  std::vector<EntityId> runners_;
};

Error wrong(std::string cause) { return {ErrorCode::invalid_value, "town", std::move(cause)}; }

/// All ask at once for a path to anywhere in town. Each step's time is its least over five replays, which
/// leaves out the machine's own pauses.
Result<Comparison> time_burst() {
  Town town(1000);
  town.stand_down();
  town.send_everyone();
  Checkpoint asked;
  town.world.checkpoint(asked);
  int steps = 0;
  for (; town.planning() > 0.01 || steps == 0; ++steps) {
    if (steps == 3600) return wrong("paths were not found within a minute");
    town.world.step(Town::dt).value();
  }
  // The median is of steps after the rush, so that a rush that lasts cannot flatter it.
  std::vector<double> times(static_cast<std::size_t>(steps + 60), math::infinity);
  for (int replay = 0; replay < 5; ++replay) {
    town.world.rewind(asked);
    for (double& time : times) time = std::min(time, cpu_seconds([&] { town.world.step(Town::dt).value(); }));
  }
  const double worst = std::ranges::max(times);
  std::sort(times.end() - 60, times.end());
  const double median = *(times.end() - 30);
  return Comparison{3 * median, worst, 3 * median / worst};
}

/// Two towns take the same steps, and one of them is recorded with the default options. Each round is as long
/// as the recorder's interval between checkpoints, so that it pays for one.
Result<Comparison> time_recording(int rounds) {
  Town plain(1000);
  Town recorded(1000);
  std::string bytes;
  const auto keep = [&](std::string_view more) -> Result<void> {
    bytes += more;
    return {};
  };
  Result<Recorder> recorder = Recorder::start(recorded.world, {.write = keep});
  WITS_TRY(recorder);
  const auto each_step = [&](Town& town) {
    const std::uint32_t steps = RecorderOptions{}.checkpoint_interval;
    return cpu_seconds([&] {
             for (std::uint32_t step = 0; step < steps; ++step) {
               town.nudge_ten_bodies();
               town.run(1);
             }
           }) /
           steps;
  };
  const Comparison times =
      compare(rounds, [&] { return each_step(plain); }, [&] { return each_step(recorded); });
  WITS_TRY(recorder->finish());
  const Result<Recording> recording = Recording::read(std::move(bytes));
  WITS_TRY(recording);
  Result<Playback> playback = Playback::start(*recording);
  WITS_TRY(playback);
  WITS_TRY(playback->seek(recording->first_tick() + RecorderOptions{}.checkpoint_interval + 10));
  if (recording->hash_at(recording->last_tick()) != plain.world.hash()) return wrong("recording changed it");
  return times;
}

Result<Report> run(const Settings& settings) {
  const int steps = settings.full ? 200 : 20;
  Report report;
  report.method = fmt::format(
      "guards that sense, decide, find paths and avoid each other in a town, 25 m2 an agent, after 5 s of "
      "warm-up; medians of 7 rounds of {} steps (ten times that for 1,000 agents)",
      steps);
  report.table = {{"work", "baseline", "baseline us", "wits us", "ratio"}};
  const auto add_row = [&](const char* ratio, const char* work, const char* baseline,
                           const Comparison& times) {
    const auto micro = [](double seconds) { return fmt::format("{:.0f}", seconds * 1e6); };
    report.table.push_back(
        {work, baseline, micro(times.baseline), micro(times.ours), fmt::format("{:.2f}", times.ratio)});
    report.ratios.emplace_back(ratio, times.ratio);
  };
  const auto each_step = [](Town& town, int count) { return cpu_seconds([&] { town.run(count); }) / count; };

  Town small(1000);
  Town large(10000);
  add_row(
      "scale_10x", "a step of 10,000", "ten steps of 1,000",
      compare(7, [&] { return 10 * each_step(small, 10 * steps); }, [&] { return each_step(large, steps); }));
  if (std::min(small.hunting(), large.hunting()) < 0.2) return wrong("too few guards are hunting");
  if (large.planning() > small.planning() + 0.05) return wrong("the larger town is behind with its paths");

  Checkpoint checkpoint;
  const std::uint64_t hash = small.world.hash();
  small.world.checkpoint(checkpoint);
  small.run(10);
  small.world.rewind(checkpoint);
  if (small.world.hash() != hash) return wrong("a rewind did not restore it");
  const auto step_and_rewind = [&] {
    double seconds = 0;
    for (int round = 0; round < steps; ++round) {
      seconds += cpu_seconds([&] { small.world.checkpoint(checkpoint); });
      small.run(3);
      seconds += cpu_seconds([&] { small.world.rewind(checkpoint); });
      small.run(1);
    }
    return seconds / steps;
  };
  add_row("rewind", "a checkpoint and a rewind of 1,000", "three steps",
          compare(7, [&] { return 3 * each_step(small, 3 * steps); }, step_and_rewind));

  const Result<Comparison> recording = time_recording(settings.full ? 7 : 3);
  WITS_TRY(recording);
  add_row("recording", "a recorded step of 1,000, with ten bodies moved", "the same unrecorded", *recording);

  const Result<Comparison> burst = time_burst();
  WITS_TRY(burst);
  add_row("path_burst", "the worst step as 1,000 ask for paths", "three median steps", *burst);

  Town watched(10000);
  watched.watch_from_one_corner();
  add_row("detail", "10,000 with levels of detail", "without",
          compare(7, [&] { return each_step(large, steps); }, [&] { return each_step(watched, steps); }));
  return report;
}

const Registration registration("world", run);

}  // namespace
}  // namespace wits::bench

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>
#include <wits/kits/creatures.hpp>
#include <wits/tactics/wall_cover.hpp>

#include "bench.hpp"
#include "quarter.hpp"

namespace wits::bench {
namespace {

/// Sheep on open ground, in a disc with `area` m² for each.
struct Herd {
  Herd(std::uint32_t count, double area) {
    Random random(3);
    while (sheep.size() < count) {
      const Vec3 bearing = direction_of_yaw(random.between(0, math::two_pi));
      const auto reach = static_cast<float>(std::sqrt(random.between(0, area * count / math::pi)));
      sheep.push_back(*world.add_system<CreatureSystem>().spawn("sheep", {.position = bearing * reach}));
    }
    seconds_each(10);
  }

  double seconds_each(int steps) {
    return cpu_seconds([&] {
             for (int step = 0; step < steps; ++step) world.step(0.05).value();
           }) /
           steps / static_cast<double>(sheep.size());
  }

  World world;
  std::vector<EntityId> sheep;
};

double seconds_for_each_removal(std::uint32_t count) {
  Herd herd(count, 200);
  return cpu_seconds([&] {
           for (std::size_t index = 0; index < count; index += 2)
             herd.world.entities().remove(herd.sheep[index]);
         }) /
         (count / 2.0);
}

/// A minute of 1,000 of all folk, in sixteen groups across a town of 2,048 cells a side.
class BusyMinute {
 public:
  static constexpr int steps = 3600;

  BusyMinute() {
    for (int group = 0; group < 16; ++group) middles_.push_back(town_.streets.anywhere());
    while (spawned_ < 1000) spawn();
    for (std::size_t group = 0; group < middles_.size(); ++group) {
      const Vec3 door = town_.streets.near(middles_[group], 20);
      nav_.set_link({fmt::format("door {}", group), LinkKind::door, door, town_.streets.near(door, 2)})
          .value();
      const EntityId cart = *town_.world.entities().add({.position = middles_[group], .moved_by_game = true});
      nav_.set_zone({.id = fmt::format("cart {}", group),
                     .kind = ZoneKind::obstacle,
                     .radius = 0.8F,
                     .follows = cart})
          .value();
      carts_.push_back(cart);
      travellers_.push_back(*crowd_.spawn(town_.streets.near(middles_[group], 20)));
    }
    add_wall_cover(town_.world.add_system<PlaceSystem>(), *nav_.find_map(), {.corners_only = true}).value();
    town_.run(1);
  }

  /// The game's own calls count as part of the step.
  void step(int number) {
    const auto turn = static_cast<std::size_t>(number / 30);
    for (const EntityId cart : carts_)
      town_.world.entities()[cart].position.x += number / 300 % 2 == 0 ? 0.05F : -0.05F;
    if (number % 30 == 0) spawn();
    if (number % 30 == 10) town_.world.add_system<CharacterSystem>().kill(town_.characters[turn * 7]).value();
    if (number % 30 == 15 && turn > 0) town_.world.entities().remove(town_.characters[(turn - 1) * 7]);
    if (number % 120 == 20) nav_.set_locked(fmt::format("door {}", turn / 4 % 16), turn < 64).value();
    if (number % 120 == 50) crowd_.go_to(travellers_[turn / 4 % 16], town_.streets.anywhere()).value();
    if (number == steps / 2) breach(town_.streets.grid()->cell_at(middles_[1]));
    town_.run(1);
  }

  [[nodiscard]] std::uint64_t hash() const { return town_.world.hash(); }

 private:
  void spawn() {
    const std::uint32_t index = spawned_++;
    const std::uint32_t group = index / 10 % 16;
    town_.spawn(static_cast<Folk>(group % 4), index / 40 * 10 + index % 10,
                town_.streets.near(middles_[group], 40));
  }

  void breach(GridCell corner) {
    for (int cell = 0; cell < 16 * 3; ++cell)
      (void)town_.streets.grid()->set_walkable({corner.x + cell % 16, corner.y / 12 * 12 + 7 + cell / 16},
                                               true);
  }

  Quarter town_{Streets(2048), 1000};
  NavSystem& nav_ = town_.world.add_system<NavSystem>();
  CrowdSystem& crowd_ = town_.world.add_system<CrowdSystem>();
  std::vector<Vec3> middles_;
  std::vector<EntityId> carts_;
  std::vector<EntityId> travellers_;
  std::uint32_t spawned_ = 0;
};

/// Each step's time is its least in two fresh worlds, which leaves out the machine's own pauses.
Result<Comparison> time_worst_step() {
  std::vector<double> times(BusyMinute::steps, math::infinity);
  std::vector<std::uint64_t> hashes;
  for (int round = 0; round < 2; ++round) {
    BusyMinute minute;
    int number = 0;
    for (double& time : times) time = std::min(time, cpu_seconds([&] { minute.step(number++); }));
    hashes.push_back(minute.hash());
  }
  if (hashes[0] != hashes[1]) return Error(ErrorCode::invalid_value, "minute", "two runs differ");
  std::ranges::sort(times);
  const double allowed = 4 * times[times.size() / 2];
  return Comparison{allowed, times.back(), allowed / times.back()};
}

Result<Report> run(const Settings& settings) {
  constexpr std::uint32_t count = 5000;
  const int steps = settings.full ? 240 : 30;
  Report report;
  report.method = fmt::format(
      "microseconds of CPU time. Each folk is 5,000 in a town, one to 100 m2, after 5 s of warm-up: medians "
      "of 5 rounds of {} steps of 1/60 s",
      steps);
  report.table = {{"work", "baseline", "baseline us", "wits us", "ratio"}};
  const auto add_row = [&](const char* ratio, const std::string& work, const char* baseline,
                           const Comparison& times) {
    const auto micro = [](double seconds) { return fmt::format("{:.2f}", seconds * 1e6); };
    report.table.push_back(
        {work, baseline, micro(times.baseline), micro(times.ours), fmt::format("{:.2f}", times.ratio)});
    report.ratios.emplace_back(ratio, times.ratio);
  };
  const auto each = [&](Quarter& town) { return cpu_seconds([&] { town.run(steps); }) / steps / count; };

  const Shared<Quarter> guards = Quarter::of(Folk::guards, count);
  for (const auto& [folk, name] :
       {std::pair(Folk::soldiers, "soldier"), {Folk::creatures, "creature"}, {Folk::sentries, "sentry"}}) {
    const Shared<Quarter> town = Quarter::of(folk, count);
    const Comparison times = compare(5, [&] { return each(*guards); }, [&] { return each(*town); });
    if (town->roused() < 0.2 || guards->roused() < 0.2)
      return Error(ErrorCode::invalid_value, name,
                   fmt::format("too few are fighting or fleeing: {} {}", town->roused(), guards->roused()));
    add_row(fmt::format("{}_step", name).c_str(),
            fmt::format("a {}'s step, with {:.0f}% roused", name, 100 * town->roused()), "a guard's", times);
  }
  add_row("herd_10x", "a sheep's step among 1,000, at 4.5 m2 each", "among 100",
          compare(
              5, [] { return Herd(100, 4.5).seconds_each(50); },
              [] { return Herd(1000, 4.5).seconds_each(50); }));
  add_row(
      "removal_10x", "a removal, of half of 10,000 sheep", "of half of 1,000",
      compare(
          5, [] { return seconds_for_each_removal(1000); }, [] { return seconds_for_each_removal(10000); }));
  const Result<Comparison> worst = time_worst_step();
  WITS_TRY(worst);
  add_row("worst_step", "the worst step of a busy minute", "four median steps", *worst);
  return report;
}

const Registration registration("characters", run);

}  // namespace
}  // namespace wits::bench

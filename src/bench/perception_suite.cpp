#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <wits/perception.hpp>
#include <wits/world.hpp>

#include "bench.hpp"

namespace wits::bench {
namespace {

constexpr double step_seconds = 1.0 / 60;
constexpr double square_metres_each = 100;

struct Kind {
  const char* label;
  const char* ratio;
  Senses senses;
  PerceivableOptions target;
};

/// Everyone observes, is a target, and walks straight on over ground that wraps round.
class Throng {
 public:
  Throng(const Kind& kind, int count) : side_(static_cast<float>(std::sqrt(count * square_metres_each))) {
    Random random = Random::mixed(1, 1);
    for (int index = 0; index < count; ++index) {
      const auto x = static_cast<float>(random.between(0, side_));
      const auto z = static_cast<float>(random.between(0, side_));
      const Vec3 heading = direction_of_yaw(random.between(0, math::two_pi));
      const EntityId id =
          *world_.entities().add({.position = {x, 0, z}, .velocity = heading, .heading = heading});
      perception_.add_observer(id, kind.senses).value();
      perception_.add_target(id, kind.target).value();
    }
    run(300);
  }

  /// Seconds for each agent in a step.
  double run(int steps) {
    double seconds = 0;
    for (int step = 0; step < steps; ++step) {
      world_.entities().for_each([&](EntityId, Vehicle& body) {
        body.position += body.velocity * static_cast<float>(step_seconds);
        for (const int axis : {0, 2}) body.position[axis] -= std::floor(body.position[axis] / side_) * side_;
      });
      seconds += cpu_seconds([&] { world_.step(step_seconds).value(); });
    }
    return seconds / steps / static_cast<double>(world_.entities().size());
  }

  /// Stands everyone still, and holds the first 20 observers' looks against a report on each pair.
  Result<void> check() {
    WITS_TRY(world_.step(1));
    for (std::uint32_t index = 0; index < 20 * world_.entities().slot_count(); ++index) {
      const std::uint32_t count = world_.entities().slot_count();
      const Result<PerceptionReport> why =
          perception_.report(world_.entities().id_at(index / count), world_.entities().id_at(index % count));
      if (!why || why->visible != (why->sight.verdict == SenseVerdict::sensed))
        return Error(ErrorCode::invalid_value, "perception", "a look and a report disagree");
    }
    return {};
  }

 private:
  World world_;
  PerceptionSystem& perception_ = world_.add_system<PerceptionSystem>();
  float side_;
};

Result<Report> run(const Settings& settings) {
  const std::array kinds{Kind{"sight", "perception_10x", {}, {}},
                         Kind{"every sense",
                              "all_senses_10x",
                              {.sight = {.range = 20, .half_angle = 1.9, .graded = true},
                               .memory = {.capacity = 12},
                               .touch_range = 1.5F,
                               .smell = 1,
                               .awareness = AwarenessOptions{}},
                              {.footsteps_walk = 1.5F, .scent = 1}}};
  const int steps = settings.full ? 120 : 30;
  Report report;
  report.method =
      "a step of 1/60 s in which all look ten times a second and all are targets, one to 100 square metres";
  report.table = {{"senses", "ns an agent at 1,000", "at 10,000", "ratio"}};
  for (const Kind& kind : kinds) {
    Throng few(kind, 1000);
    Throng many(kind, 10000);
    WITS_TRY(Throng(kind, 1000).check());
    const Comparison times = compare(9, [&] { return few.run(10 * steps); }, [&] { return many.run(steps); });
    report.table.push_back({kind.label, fmt::format("{:.0f}", times.baseline * 1e9),
                            fmt::format("{:.0f}", times.ours * 1e9), fmt::format("{:.2f}", times.ratio)});
    report.ratios.emplace_back(kind.ratio, times.ratio);
  }
  return report;
}

const Registration registration("perception", run);

}  // namespace
}  // namespace wits::bench

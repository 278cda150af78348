#pragma once

#include <algorithm>
#include <cli/levels.hpp>
#include <cli/read_file.hpp>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>
#include <utility>
#include <wits/crowd.hpp>
#include <wits/perception.hpp>
#include <wits/steering.hpp>

namespace sandbox {

using wits::EntityId;
using wits::Result;
using wits::Vec3;

/// A scenario that can be changed as it runs, and wound to any tick that it has passed.
class Session {
 public:
  static Result<Session> open(const std::string& file) {
    const Result<std::string> bytes = wits::cli::read_authored_file(file);
    WITS_TRY(bytes);
    Result<wits::Scenario> scenario = wits::Scenario::read(*bytes, wits::cli::scenario_options(file));
    WITS_TRY(scenario);
    return Session(std::move(*scenario));
  }

  [[nodiscard]] const wits::Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const wits::World& world() const { return scenario_.world(); }
  [[nodiscard]] std::uint64_t first_tick() const { return kept_.begin()->first; }
  [[nodiscard]] std::uint64_t last_tick() const { return last_tick_; }

  /// A change drops the ticks that lay ahead, and a refused one leaves everything as it was.
  Result<void> change(wits::FunctionRef<Result<void>(wits::World&)> work) {
    wits::World& world = scenario_.world();
    world.checkpoint(before_change_);
    if (Result<void> done = work(world); !done) {
      world.rewind(before_change_);
      return done;
    }
    last_tick_ = world.tick();
    while (!kept_.empty() && kept_.rbegin()->first >= last_tick_) drop(std::prev(kept_.end()));
    keep();
    return {};
  }

  Result<void> step() {
    WITS_TRY(scenario_.step());
    const std::uint64_t tick = world().tick();
    last_tick_ = std::max(last_tick_, tick);
    // A checkpoint that lies ahead may hold a change that was made on its tick.
    if (const auto ahead = kept_.find(tick); ahead != kept_.end()) {
      scenario_.world().rewind(ahead->second);
    } else if (tick % ticks_per_checkpoint == 0) {
      keep();
    }
    return {};
  }

  /// Rewinds to the checkpoint before the tick, and runs on from there.
  Result<void> seek(std::uint64_t tick) {
    tick = std::clamp(tick, first_tick(), last_tick_);
    scenario_.world().rewind(std::prev(kept_.upper_bound(tick))->second);
    while (world().tick() < tick) WITS_TRY(step());
    return {};
  }

 private:
  using Checkpoints = std::map<std::uint64_t, wits::Checkpoint>;

  static constexpr std::uint64_t ticks_per_checkpoint = 20;
  static constexpr std::size_t most_kept_bytes = std::size_t{256} << 20U;

  /// A checkpoint fits only the systems that it was taken with, so all that a change may need are added now.
  explicit Session(wits::Scenario scenario) : scenario_(std::move(scenario)) {
    wits::World& world = scenario_.world();
    world.add_system<wits::PerceptionSystem>();
    world.add_system<wits::SteeringSystem>();
    auto& crowd = world.add_system<wits::CrowdSystem>();
    if (crowd.map() == nullptr) crowd.set_map(scenario_.level().map);
    keep();
  }

  void keep() {
    wits::Checkpoint& checkpoint = kept_[world().tick()];
    world().checkpoint(checkpoint);
    kept_bytes_ += checkpoint.bytes().size();
    while (kept_bytes_ > most_kept_bytes && kept_.size() > 1) drop(kept_.begin());
  }

  void drop(Checkpoints::iterator checkpoint) {
    kept_bytes_ -= checkpoint->second.bytes().size();
    kept_.erase(checkpoint);
  }

  wits::Scenario scenario_;
  Checkpoints kept_;
  std::size_t kept_bytes_ = 0;
  std::uint64_t last_tick_ = 0;
  wits::Checkpoint before_change_;
};

}  // namespace sandbox

#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <wits/world/world.hpp>

namespace wits {

class Scenario;

namespace detail {
class FlightLoop;
}

struct FlightRecorderOptions {
  double seconds = 30;  ///< of game time to keep, above 0 and up to 10⁶. It may hold a quarter more
  /// What it keeps never takes more than this, so it holds fewer seconds if it must; 64 KiB or more.
  std::size_t max_bytes = std::size_t{64} << 20U;
  double reasons_per_step = 2;  ///< as in `RecorderOptions`
};

/// Keeps the last seconds of a world in memory, so that a game can write them when something has gone wrong.
/// It may run beside a `Recorder`, and no result changes.
class FlightRecorder {
 public:
  /// Between steps. Refuses a world whose state alone is over `max_bytes`.
  static Result<FlightRecorder> start(World& world, const FlightRecorderOptions& options = {});
  /// The recording also holds the scenario's files.
  static Result<FlightRecorder> start(Scenario& scenario, const FlightRecorderOptions& options = {});

  FlightRecorder(FlightRecorder&&) = default;
  FlightRecorder& operator=(FlightRecorder&&) = default;
  ~FlightRecorder() = default;

  /// The bytes of a whole recording that ends with the last step. The recorder goes on. Refuses while the
  /// world has outgrown `max_bytes`, and during a step.
  [[nodiscard]] Result<std::string> recording() const;

  /// Of game time.
  [[nodiscard]] double seconds_held() const;
  [[nodiscard]] std::size_t bytes_held() const;

 private:
  explicit FlightRecorder(Shared<detail::FlightLoop> loop) : loop_(std::move(loop)) {}

  Shared<detail::FlightLoop> loop_;
};

}  // namespace wits

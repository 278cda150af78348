#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/world/world.hpp>

namespace wits {

class Scenario;

namespace detail {
class RecordingStream;
}

struct RecorderOptions {
  /// Takes the recording's next bytes: once at the start, once after each step, and once at the end.
  Function<Result<void>(std::string_view bytes)> write{};
  /// Steps between the stored states that a playback seeks from; 1 or more.
  std::uint32_t checkpoint_interval = 600;
  /// How many agents' reasons it keeps in a step, on average, for a tool that lacks the game's code; 0 to
  /// 10⁶. At 0 it keeps no debug drawing either.
  double reasons_per_step = 2;
};

/// Records every step of a world, all that the game changes between them, and what the world looked like. The
/// game goes on calling the world as before, and no result changes.
class Recorder {
 public:
  /// Between steps, and one at a time for each world.
  static Result<Recorder> start(World& world, RecorderOptions options);
  /// The recording also holds the scenario's files.
  static Result<Recorder> start(Scenario& scenario, RecorderOptions options);

  Recorder(Recorder&&) = default;
  Recorder& operator=(Recorder&&) = default;
  /// Finishes, and drops any error.
  ~Recorder() = default;

  /// The error with which `write` stopped the recording, if it did. The world steps on regardless.
  [[nodiscard]] Result<void> status() const;
  /// Marks the recording as whole, and lets go of the world. Returns `status()`. Not during a step.
  Result<void> finish();

 private:
  explicit Recorder(Shared<detail::RecordingStream> stream) : stream_(std::move(stream)) {}

  static Result<Recorder> start_with(World& world, const Scenario* scenario, RecorderOptions options);

  Shared<detail::RecordingStream> stream_;
};

}  // namespace wits

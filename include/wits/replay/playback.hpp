#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <wits/replay/recording.hpp>
#include <wits/scenario/scenario.hpp>

namespace wits {

namespace detail {
class Player;
}

struct PlaybackOptions {
  /// Gives a new world what a recording cannot hold: the game's own systems, tasks, brains and navmeshes.
  /// Built-in systems that it leaves out are added after it, and all are put in the game's order.
  Function<Result<void>(World&)> set_up{};
  LevelReader read_level{};              ///< as in `ScenarioOptions`, for a recording of a scenario
  const ScenarioKinds* kinds = nullptr;  ///< likewise; it must outlive the playback
  ParallelFor parallel_for{};            ///< as in `WorldOptions`
  std::uint32_t max_vector_lanes = 0;    ///< as in `WorldOptions`
};

/// Runs a recording's AI again without the game, and checks each tick against its recorded hash.
class Playback {
 public:
  /// Stands at the recording's first tick.
  static Result<Playback> start(const Recording& recording, PlaybackOptions options = {});

  Playback(Playback&&) = default;
  Playback& operator=(Playback&&) = default;
  ~Playback() = default;

  /// Goes to where that tick's step ended, forward or back. It is refused with `not_found` for a tick that
  /// the recording lacks, and with `conflict` at the first one that does not come out as recorded; the
  /// world is then left as it did come out. A recording by another version of wits plays on; see `parted_at`.
  Result<void> seek(std::uint64_t tick);
  /// Seeks the next tick.
  Result<void> step();
  [[nodiscard]] bool at_end() const;
  /// Empty while the world is exactly as recorded. Another version may have had other results: this is then
  /// the tick from which the world has been this version's own run, until the next recorded state.
  [[nodiscard]] std::optional<std::uint64_t> parted_at() const;

  /// Valid until a seek goes back. Asked to explain, it uses the game's recorded answers.
  [[nodiscard]] const World& world() const;
  /// Null unless a scenario was recorded.
  [[nodiscard]] const Scenario* scenario() const;

 private:
  explicit Playback(Shared<detail::Player> player) : player_(std::move(player)) {}

  Shared<detail::Player> player_;
};

}  // namespace wits

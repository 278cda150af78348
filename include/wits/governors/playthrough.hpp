#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <wits/commands/adapter.hpp>
#include <wits/governors/class_governor.hpp>

namespace wits {

enum class PlaythroughOutcome : std::uint8_t { complete, stalled, command_rejected, max_steps };

constexpr std::array<std::string_view, 4> enum_names(PlaythroughOutcome /*outcome*/) {
  return {"complete", "stalled", "command-rejected", "max-steps"};
}

struct PlaythroughStep {
  std::uint64_t index = 0;  ///< from 0
  GovernorDecision decision{};
  DispatchOutcome dispatch{};

  void fields(Archive& archive) {
    archive.field("index", index);
    archive.field("decision", decision);
    archive.field("dispatch", dispatch);
  }
};

struct PlaythroughOptions {
  Name entity_id{};  ///< the game's id of the governed character
  /// Brings the observation up to date. It is the same object each step, so its lists keep their memory.
  Function<void(GovernorObservation&)> observe{};
  Function<void()> advance{};  ///< runs the game's normal tick
  Function<bool(const GovernorObservation&)> is_complete{};
  /// Any number that changes when the game gets somewhere. Without one, no stall is detected.
  Function<std::uint64_t(const GovernorObservation&)> progress_key{};
  /// Optional; called after each dispatch, before the game advances.
  Function<void(const GovernorObservation&, const PlaythroughStep&)> on_step{};
  std::uint64_t max_steps = 10'000;  ///< 1 or more
  std::uint64_t stall_limit = 300;   ///< steps in a row that leave the progress key as it was; 1 or more

  void fields(Archive& archive) {
    archive.field("entity_id", entity_id, limits::name);
    archive.require(static_cast<bool>(observe), "observe", "must not be empty");
    archive.require(static_cast<bool>(advance), "advance", "must not be empty");
    archive.require(static_cast<bool>(is_complete), "is_complete", "must not be empty");
    archive.field("max_steps", max_steps, Limits::at_least(1));
    archive.field("stall_limit", stall_limit, Limits::at_least(1));
  }
};

struct PlaythroughReport {
  PlaythroughOutcome outcome = PlaythroughOutcome::complete;
  std::uint64_t steps = 0;                     ///< times that the game advanced
  std::uint64_t commands = 0;                  ///< sent, a rejected one included
  std::optional<PlaythroughStep> last_step{};  ///< holds the rejected command, and the game's reason
  GovernorObservation last_observation{};      ///< give it to `ClassGovernor::explain` to see why it stalled

  void fields(Archive& archive) {
    archive.field("outcome", outcome);
    archive.field("steps", steps);
    archive.field("commands", commands);
    archive.field("last_step", last_step);
    archive.field("last_observation", last_observation);
  }
};

/// Plays a game through its command boundary alone: observe, decide, dispatch, advance, until one of the
/// four outcomes. A malformed observation or intent is an error that names its step.
Result<PlaythroughReport> run_governed_playthrough(ClassGovernor& governor, const CommandAdapter& adapter,
                                                   const PlaythroughOptions& options);

}  // namespace wits

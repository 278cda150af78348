#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>
#include <wits/replay.hpp>
#include <wits/replay/detail/shot.hpp>

#include "commands.hpp"

namespace wits::cli {

struct PastEvent {
  std::uint64_t tick = 0;
  Event event;
  std::string words{};  ///< to follow the agent's name
};

/// What a recording has to say of one agent at one tick.
struct Account {
  detail::Shot shot{};  ///< of that tick
  EntityId agent{};
  Value reasons{};                              ///< null if the recording has none from so early
  std::optional<std::uint64_t> reasons_tick{};  ///< when they were given
  double reasons_time = 0;                      ///< seconds
  Value target{};                               ///< the `PerceptionReport` that was asked for, if any
  std::vector<PastEvent> events{};              ///< everyone's, from the last few seconds
  std::optional<std::uint64_t> parted_at{};     ///< as in `Playback`
  std::string unplayed{};                       ///< why it was not played, if it was not
};

/// Plays the recording to the tick if the tool can, and otherwise goes by what the recording shows.
Result<Account> account_of(const Recording& recording, const ExplainOptions& options);

}  // namespace wits::cli

#pragma once

#include <cstdint>
#include <string>
#include <wits/replay.hpp>

namespace wits {

struct PageOptions {
  Name title{};  ///< empty is the scenario's title, or else the name of the recording's file
  /// With a `set_up`, the page has the reasons of the game's own code, worked out afresh. A recording that
  /// then does not play is refused.
  PlaybackOptions playback{};
  Function<void(std::uint64_t ticks_done)> progress{};  ///< called after each tick; may be empty
};

/// One HTML file that shows a recording, with nothing to fetch. A recording that needs code which it has not
/// been given is shown with the reasons that it holds, and the page says how old they are. A page stays
/// within a few tens of megabytes.
Result<std::string> inspector_page(const Recording& recording, const PageOptions& options = {});

}  // namespace wits

#pragma once

#include <string>
#include <string_view>
#include <wits/replay.hpp>

namespace wits::cli {

/// Notes on standard error if it is not whole.
Result<Recording> open_recording(const std::string& path);

/// Lets a playback read every map format.
PlaybackOptions playback_options();

/// What `wits check` says of a recording, having played it through.
Result<Value> check_recording(std::string_view bytes, std::string_view file);

}  // namespace wits::cli

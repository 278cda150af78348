#pragma once

#include <string>

namespace wits::cli {

/// Has a half-written file removed if Ctrl-C, or a like signal, ends the program. Does nothing on Windows.
void remove_on_signal(const std::string& draft);
/// Takes that back, for a file that has been renamed or removed.
void keep_on_signal(const std::string& draft);

}  // namespace wits::cli

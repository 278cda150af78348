#pragma once

#include "json_checks.hpp"

namespace wits::cli {

/// Loads a save as far as that can be done without the game or scenario that it came from. The summary
/// lists the systems left `unchecked`, because they need definitions that the save only names.
Result<Value> check_save(const CheckedFile& file);

}  // namespace wits::cli

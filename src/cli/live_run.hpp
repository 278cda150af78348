#pragma once

#include <wits/scenario.hpp>

#include "commands.hpp"

namespace wits::cli {

/// Prints the address of the scenario's page, and calls `step` in real time until the program is told to
/// stop. With `options.ticks` it steps only that often, and then goes on serving.
Result<void> run_live(Scenario& scenario, const RunOptions& options, FunctionRef<Result<void>()> step);

}  // namespace wits::cli

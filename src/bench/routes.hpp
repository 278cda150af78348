#pragma once

#include "bench.hpp"

namespace wits::bench {

/// The time of agents' routes on each Moving AI map when it is bare, over that when it is cluttered: the
/// geometric mean.
Result<double> time_zoned_routes(const Settings& settings);

/// How many steps of the default budget the longest of some routes across a cluttered town of 4,096 cells a
/// side takes.
Result<double> count_steps_across_town();

}  // namespace wits::bench

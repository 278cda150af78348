#pragma once

#include <wits/scenario.hpp>

namespace wits::cli {

/// The walkable ground from above, floor by floor: `MapData` of viewer/types.ts, or null for open ground.
Value replay_map(const Level& level);

}  // namespace wits::cli

#pragma once

#include <string_view>
#include <wits/core/value.hpp>

namespace wits::detail::inspector {

/// The walkable ground from above, floor by floor: `MapData` of viewer/types.ts. `picture` is a camera's.
/// Null for one with no ground, and for one that is malformed.
Value map_data(std::string_view picture, bool deflates);

}  // namespace wits::detail::inspector

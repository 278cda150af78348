#pragma once

#include <wits/nav/map.hpp>

/// Maps as data, for recordings.
namespace wits::detail {

Value carry_grid(const Grid& grid, bool indexed);
Result<Shared<NavMap>> rebuild_mesh(const Value& contents);
Result<Shared<NavMap>> rebuild_rays(const Value& contents);
Result<Shared<NavMap>> rebuild_columns(const Value& contents);

/// From what `NavMap::contents` gave.
Result<Shared<NavMap>> rebuild_map(const Value& contents);

}  // namespace wits::detail
